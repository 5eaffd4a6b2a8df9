// What exporters/report writes into the page. A number that stands for a port, node, edge, frame set, series or
// cause is an index into that table of Data.

export interface Data {
  scene: string;
  fps: number;
  lastFrame: number;
  lanes: LaneData[];
  edges: EdgeData[];
  nodes: NodeData[];
  ports: PortData[];
  /** For each stretch of frames: how long after the end of the one before it starts, and then it ends. */
  frameSets: number[][];
  series: SeriesData[];
  causes: CauseData[];
  motion: { stride: number; parts: PartData[] };
  findings: FindingsData[];
  test: TestData | null;
  notes: string[];
}

export interface NodeData {
  name: string;
  type: string;
  role: "timer" | "sensor" | "script" | "behaviour" | "passive" | "missing";
  line: string;
}

export interface PortData {
  node: number;
  name: string;
  isMissing: boolean;
}

export interface EdgeData {
  from: number;
  to: number;
  kind: "route" | "is" | "implied" | "broken" | "waiting";
  isInCycle: boolean;
  line: string;
  fault: string;
  fired: number;
}

export interface LaneData {
  port: number;
  type: string;
  kind: "timer" | "sensor" | "discrete" | "curve";
  /** Of a list of numbers: the one that `values` follows. */
  element: number | null;
  events: number;
  values: number;
  chains: [first: number, last: number, cause: number][];
}

/** The frames in which a value changed, and what it became: either texts or components. */
export interface SeriesData {
  /** Above 1, only the extremes of every so many frames are kept. */
  window: number;
  /** Each frame, less the one before. */
  steps: number[];
  texts: string[];
  components: (number | null)[][];
}

export interface CauseData {
  port: number;
  how: "routed" | "own" | "sensed" | "played";
  edge: number | null;
  /** If relative, so many frames before the event that is explained. */
  frame: number;
  isRelative: boolean;
  /** Edges whose events came round a loop to this port. */
  cuts: number[];
  skipsRounds: boolean;
  /** Without one, a routed cause goes on with the chain of the lane that its edge leaves. */
  next: number | null;
}

export interface PartData {
  /** A box's points are a corner and its three neighbours. */
  kind: "skeleton" | "skin" | "box" | "point";
  /** Pairs of joints, or the corners of triangles. */
  indices: number[];
  origin: number[];
  unit: number;
  frames: number[];
  /** Coordinates in units from the origin, less those of the pose before. Empty while the part is hidden. */
  poses: number[][];
}

/** Those of one kind. */
export interface FindingsData {
  kind: string;
  isFault: boolean;
  count: number;
  first: { location: string; message: string; fix: string }[];
}

export interface TestData {
  file: string;
  failures: { location: string; message: string; explanation: string }[];
  /** It concerns the first lane. */
  mismatch: MismatchData | null;
}

export interface MismatchData {
  frame: number;
  traced: SeriesData;
  expectations: { first: number; last: number; value: SeriesData }[];
}

/** From deflated JSON in base 64. */
export function decode(text: string): Promise<Data> {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
