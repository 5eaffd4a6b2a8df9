// What the panels share. They know this and the run, and not each other.
import type { NodeData } from "./data";
import type { Cause, Lane, Run } from "./run";

export class Signal<T> {
  private readonly watchers: ((value: T) => void)[] = [];

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set value(value: T) {
    if (value === this.current) return;
    this.current = value;
    for (const watcher of this.watchers) watcher(value);
  }

  /** Calls it now, and after each change. */
  watch(watcher: (value: T) => void): void {
    this.watchers.push(watcher);
    watcher(this.current);
  }
}

export interface Choice {
  lane: Lane;
  /** Undefined for a lane without events. */
  frame: number | undefined;
  causes: Cause[];
}

export class State {
  readonly frame = new Signal(0);
  /** The seconds that the plots show. */
  readonly span: Signal<{ min: number; max: number }>;
  /** Whether a `Node.field` passes the filter. */
  readonly matches = new Signal<(path: string) => boolean>(() => true);
  /** The timeline shows only the fields of these. */
  readonly focus = new Signal<Set<NodeData> | undefined>(undefined);
  readonly choice = new Signal<Choice | undefined>(undefined);

  constructor(readonly run: Run) {
    this.span = new Signal(this.wholeSpan());
  }

  wholeSpan(): { min: number; max: number } {
    return { min: 0, max: Math.max(this.run.lastFrame, 1) / this.run.fps };
  }

  /** The lane's last event up to the cursor, or else its first. */
  choose(lane: Lane): void {
    const frame = lane.events.lastBy(this.frame.value) ?? lane.events.nearest(0);
    this.choice.value = { lane, frame, causes: frame === undefined ? [] : this.run.causesOf(lane, frame) };
  }

  /** Any of the words, in any case, with `*` for any text. */
  filter(text: string): void {
    const patterns = text
      .toLowerCase()
      .trim()
      .split(/\s+/)
      .map((word) => word.split("*"));
    this.matches.value = (path) => patterns.some((pieces) => holdsInOrder(path.toLowerCase(), pieces));
  }
}

function holdsInOrder(text: string, pieces: string[]): boolean {
  let from = 0;
  return pieces.every((piece) => {
    const found = text.indexOf(piece, from);
    from = found + piece.length;
    return found >= 0;
  });
}
