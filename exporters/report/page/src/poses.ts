import type { PartData } from "./data";
import { at, lastUpTo, runningSums } from "./lists";

/** A box's corners, as sums of its three edges, in pairs. */
const boxLines = [0, 1, 0, 2, 0, 4, 1, 3, 1, 5, 2, 3, 2, 6, 3, 7, 4, 5, 4, 6, 5, 7, 6, 7];
const boxTriangles = [
  0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5,
];

/** Turns a corner and its three neighbours, which begin at `start`, into all eight corners. */
function completeBox(points: Float32Array, start: number): void {
  for (let i = start; i < start + 3; i++) {
    const first = at(points, i);
    const x = at(points, i + 3) - first;
    const y = at(points, i + 6) - first;
    const z = at(points, i + 9) - first;
    for (let corner = 3; corner < 8; corner++)
      points[i + 3 * corner] = first + (corner & 1) * x + ((corner >> 1) & 1) * y + (corner >> 2) * z;
  }
}

/** A skeleton, skin, box or point through the run. */
export class Part {
  readonly kind: PartData["kind"];
  /** Three coordinates for each point of each pose, in one array since there can be 150,000 poses. */
  readonly coordinates: Float32Array;
  /** The points that it is drawn from, in ones, pairs and threes. */
  readonly dots: number[];
  readonly lines: number[];
  readonly triangles: number[];
  private readonly frames: number[];
  /** Where each pose ends among the coordinates. It has none while the part is hidden. */
  private readonly ends: number[];

  constructor(
    { kind, indices, origin, unit, frames, poses }: PartData,
    private readonly stride: number,
  ) {
    this.kind = kind;
    this.frames = frames;
    this.ends = runningSums(poses.map((steps) => steps.length * (kind === "box" ? 2 : 1)));
    this.coordinates = new Float32Array(this.ends.at(-1) ?? 0);
    const sums: number[] = [];
    poses.forEach((steps, pose) => {
      const start = this.ends[pose - 1] ?? 0;
      for (let i = 0; i < steps.length; i++) {
        const sum = (sums[i] ?? 0) + at(steps, i);
        sums[i] = sum;
        this.coordinates[start + i] = at(origin, i % 3) + unit * sum;
      }
      if (kind === "box" && steps.length > 0) completeBox(this.coordinates, start);
    });
    this.lines = kind === "box" ? boxLines : kind === "skeleton" ? indices : [];
    this.triangles = kind === "box" ? boxTriangles : kind === "skin" ? indices : [];
    this.dots = this.triangles.length > 0 ? [] : Array.from({ length: sums.length / 3 }, (_, i) => i);
  }

  get moves(): boolean {
    return this.frames.length > 1;
  }

  pointsAt(frame: number): Float32Array {
    const index = lastUpTo(this.frames, frame);
    const [pose, next] = [this.poseAt(index), this.poseAt(index + 1)];
    if (pose.length === 0 || next.length !== pose.length) return pose;
    // It held still until the last pose that was taken before the next.
    const end = at(this.frames, index + 1);
    const start = Math.floor((end - 1) / this.stride) * this.stride;
    const blend = (frame - start) / (end - start);
    return blend > 0 ? pose.map((value, i) => value + blend * (at(next, i) - value)) : pose;
  }

  /** Empty before the first and after the last. */
  private poseAt(index: number): Float32Array {
    return this.coordinates.subarray(this.ends[index - 1] ?? 0, this.ends[index] ?? 0);
  }
}
