import type { SeriesData } from "./data";
import { at, lastUpTo, runningSums } from "./lists";

export type Curves = [times: number[], ...components: (number | null)[][]];

/** The values of one field through the run. */
export class Series {
  /** Those in which it changed. */
  readonly frames: number[];

  constructor(
    private readonly data: SeriesData,
    private readonly type: string,
  ) {
    this.frames = runningSums(data.steps);
  }

  get width(): number {
    return this.data.components.length;
  }

  /** A word for each component, or one for a value that is no number. None before its first value. */
  wordsAt(frame: number, digits: number): string[] {
    const index = lastUpTo(this.frames, frame);
    if (index < 0) return [];
    if (this.width === 0) return [at(this.data.texts, index)];
    return this.data.components.map((component) => {
      const value = at(component, index);
      if (value === null) return "none";
      if (this.type === "SFBool") return value ? "TRUE" : "FALSE";
      // A time from 1970 would lose its seconds.
      return String(Math.abs(value) >= 10 ** (digits - 1) ? value : Number(value.toPrecision(digits)));
    });
  }

  isExactAt(frame: number): boolean {
    const index = lastUpTo(this.frames, frame);
    return (
      this.data.window === 1 || index < 0 || index === this.frames.length - 1 || this.frames[index] === frame
    );
  }

  /** A value holds until the frame before the next change, and the last until `lastFrame`. */
  curves(lastFrame: number, fps: number): Curves {
    const longestSlope = 2 * this.data.window - 1;
    const times: number[] = [];
    const indices: number[] = [];
    this.frames.forEach((frame, index) => {
      const next = this.frames[index + 1];
      const end = next === undefined ? lastFrame : next - frame > longestSlope ? next - 1 : frame;
      times.push(frame / fps);
      indices.push(index);
      if (end <= frame) return;
      times.push(end / fps);
      indices.push(index);
    });
    return [times, ...this.data.components.map((component) => indices.map((i) => component[i] ?? null))];
  }
}
