import type { PartData } from "./data";
import { at, lastUpTo } from "./lists";

/** A box's corners, as sums of its three edges, in pairs. */
const boxLines = [0, 1, 0, 2, 0, 4, 1, 3, 1, 5, 2, 3, 2, 6, 3, 7, 4, 5, 4, 6, 5, 7, 6, 7];
const boxTriangles = [
  0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5,
];

function cornersOf(points: Float32Array): Float32Array {
  return new Float32Array(24).map((_, i) => {
    const [corner, axis] = [Math.floor(i / 3), i % 3];
    const start = at(points, axis);
    return [0, 1, 2].reduce(
      (sum, edge) => sum + ((corner >> edge) & 1) * (at(points, 3 * edge + 3 + axis) - start),
      start,
    );
  });
}

/** A skeleton, skin, box or point through the run. */
export class Part {
  readonly kind: PartData["kind"];
  /** Three coordinates for each point; none while it is hidden. */
  readonly poses: Float32Array[];
  /** The points that it is drawn from, in ones, pairs and threes. */
  readonly dots: number[];
  readonly lines: number[];
  readonly triangles: number[];
  private readonly frames: number[];

  constructor(
    { kind, indices, origin, unit, frames, poses }: PartData,
    private readonly stride: number,
  ) {
    this.kind = kind;
    this.frames = frames;
    const sums: number[] = [];
    this.poses = poses.map((steps) => {
      const points = new Float32Array(steps.length);
      steps.forEach((step, i) => {
        const sum = (sums[i] ?? 0) + step;
        sums[i] = sum;
        points[i] = at(origin, i % 3) + unit * sum;
      });
      return kind === "box" && points.length > 0 ? cornersOf(points) : points;
    });
    this.lines = kind === "box" ? boxLines : kind === "skeleton" ? indices : [];
    this.triangles = kind === "box" ? boxTriangles : kind === "skin" ? indices : [];
    this.dots = this.triangles.length > 0 ? [] : Array.from({ length: sums.length / 3 }, (_, i) => i);
  }

  get moves(): boolean {
    return this.poses.length > 1;
  }

  pointsAt(frame: number): Float32Array {
    const index = lastUpTo(this.frames, frame);
    const [pose = new Float32Array(), next] = [this.poses[index], this.poses[index + 1]];
    if (next?.length !== pose.length) return pose;
    // It held still until the last pose that was taken before the next.
    const end = at(this.frames, index + 1);
    const start = Math.floor((end - 1) / this.stride) * this.stride;
    const blend = (frame - start) / (end - start);
    return blend > 0 ? pose.map((value, i) => value + blend * (at(next, i) - value)) : pose;
  }
}
