import { at, lastUpTo, runningSums } from "./lists";

/** The frames in which a field had an event, or a ROUTE fired. */
export class Frames {
  /** Of each stretch without a gap. */
  private readonly firsts: number[];
  private readonly lasts: number[];

  constructor(steps: number[]) {
    const ends = runningSums(steps);
    this.firsts = ends.filter((_, i) => i % 2 === 0);
    this.lasts = ends.filter((_, i) => i % 2 === 1);
  }

  get isEmpty(): boolean {
    return this.firsts.length === 0;
  }

  stretches(): [first: number, last: number][] {
    return this.firsts.map((first, i) => [first, at(this.lasts, i)]);
  }

  lastBy(frame: number): number | undefined {
    const stretch = lastUpTo(this.firsts, frame);
    return stretch < 0 ? undefined : Math.min(frame, at(this.lasts, stretch));
  }

  has(frame: number): boolean {
    return this.lastBy(frame) === frame;
  }

  nearest(frame: number): number | undefined {
    const before = this.lastBy(frame);
    const after = this.firsts[lastUpTo(this.firsts, frame) + 1];
    return before === undefined || (after !== undefined && after - frame < frame - before) ? after : before;
  }
}
