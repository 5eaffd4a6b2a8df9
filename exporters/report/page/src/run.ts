// The data, with references in place of indices.
import type { Data, EdgeData, LaneData, NodeData } from "./data";
import { Frames } from "./frames";
import { at } from "./lists";
import { Series } from "./series";

export interface Port {
  node: NodeData;
  name: string;
  /** `Node.field` */
  path: string;
  isMissing: boolean;
  lane?: Lane;
}

export interface Edge extends Omit<EdgeData, "from" | "to" | "fired"> {
  from: Port;
  to: Port;
  fired: Frames;
}

export interface Lane extends Omit<LaneData, "port" | "events" | "values"> {
  port: Port;
  events: Frames;
  values: Series;
}

export interface Cause {
  port: Port;
  frame: number;
  how: Data["causes"][number]["how"];
  edge: Edge | undefined;
  cuts: Edge[];
  skipsRounds: boolean;
}

export class Run {
  readonly fps: number;
  readonly lastFrame: number;
  readonly edges: Edge[];
  readonly lanes: Lane[];
  private readonly ports: Port[];

  constructor(private readonly data: Data) {
    this.fps = data.fps;
    this.lastFrame = data.lastFrame;
    const frameSets = data.frameSets.map((steps) => new Frames(steps));
    this.ports = data.ports.map((port) => {
      const node = at(data.nodes, port.node);
      return { ...port, node, path: `${node.name}.${port.name}` };
    });
    this.edges = data.edges.map((edge) => ({
      ...edge,
      from: at(this.ports, edge.from),
      to: at(this.ports, edge.to),
      fired: at(frameSets, edge.fired),
    }));
    this.lanes = data.lanes.map((lane) => ({
      ...lane,
      port: at(this.ports, lane.port),
      events: at(frameSets, lane.events),
      values: new Series(at(data.series, lane.values), lane.type),
    }));
    for (const lane of this.lanes) lane.port.lane = lane;
  }

  /** "1.25 s", with the decimals that tell frames apart. */
  timeOf(frame: number): string {
    return `${(frame / this.fps).toFixed(Math.max(2, Math.ceil(Math.log10(this.fps)) + 1))} s`;
  }

  /** From the event back to its origin, or as far as the page has it. */
  causesOf(lane: Lane, frame: number): Cause[] {
    const causes = this.ownCausesOf(lane, frame);
    for (let last = causes.at(-1); last?.edge?.from.lane; ) {
      const more = this.ownCausesOf(last.edge.from.lane, last.frame);
      causes.push(...more);
      last = more.at(-1);
    }
    // That a node sent what its ROUTE carried goes without saying.
    return causes.filter(
      (it, i) =>
        it.how !== "own" || it.skipsRounds || it.cuts.length > 0 || i === 0 || i === causes.length - 1,
    );
  }

  private ownCausesOf(lane: Lane, frame: number): Cause[] {
    const causes: Cause[] = [];
    let index = lane.chains.find(([first, last]) => first <= frame && frame <= last)?.[2] ?? null;
    while (index !== null) {
      const cause = at(this.data.causes, index);
      causes.push({
        ...cause,
        port: at(this.ports, cause.port),
        frame: cause.isRelative ? frame - cause.frame : cause.frame,
        edge: cause.edge === null ? undefined : at(this.edges, cause.edge),
        cuts: cause.cuts.map((cut) => at(this.edges, cut)),
      });
      index = cause.next;
    }
    return causes;
  }
}
