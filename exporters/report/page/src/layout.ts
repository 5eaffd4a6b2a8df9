// Where the boxes of the route graph go, and the wires between their rows.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { NodeData } from "./data";
import { counted } from "./dom";
import { at, groupBy } from "./lists";
import type { Edge, Port } from "./run";

export const headHeight = 34;
export const rowHeight = 18;
const mostRows = 12;
const mostLetters = 28;

export interface Box {
  id: string;
  nodes: NodeData[];
  title: string;
  type: string;
  rows: { name: string; isMissing: boolean }[];
  /** By field. The last row stands for all that do not fit. */
  rowOf: Map<string, number>;
  /** Of its centre. */
  x: number;
  y: number;
  width: number;
  height: number;
}

/** All the edges between two rows. */
export interface Wire {
  edges: Edge[];
  path: string;
}

const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
if (pen) pen.font = "bold 12px system-ui, sans-serif";

function shortened(text: string): string {
  const letters = [...text];
  if (letters.length > mostLetters) letters.splice(mostLetters / 2, letters.length - mostLetters, "…");
  return letters.join("");
}

function boxOf(id: string, nodes: NodeData[], ports: Port[]): Box {
  const first = at(nodes, 0);
  const fields = [...groupBy(ports, (port) => port.name)];
  const rows = fields.map(([name, same]) => ({
    name: shortened(name),
    isMissing: same.some((it) => it.isMissing),
  }));
  if (rows.length > mostRows)
    rows.splice(mostRows - 1, rows.length, {
      name: counted(rows.length - mostRows + 1, "more field"),
      isMissing: false,
    });
  const types = new Set(nodes.map((node) => node.type));
  const title = shortened(first.name) + (nodes.length > 1 ? ` +${nodes.length - 1}` : "");
  const type = types.size === 1 ? shortened(first.type) : counted(types.size, "type");
  const texts = [title, type, ...rows.map((row) => row.name)];
  return {
    id,
    nodes,
    title,
    type,
    rows,
    rowOf: new Map(fields.map(([name], row) => [name, Math.min(row, mostRows - 1)])),
    x: 0,
    y: 0,
    width: 10 + Math.max(60, ...texts.map((text) => pen?.measureText(text).width ?? 0)),
    height: headHeight + rows.length * rowHeight,
  };
}

/** On the right for 1, and on the left for -1. */
function endOf(box: Box, port: Port, side: number): Point {
  const down = headHeight + ((box.rowOf.get(port.name) ?? 0) + 0.5) * rowHeight;
  return { x: box.x + (side * box.width) / 2, y: box.y - box.height / 2 + down };
}

/** Level at each point. */
function curveThrough(points: Point[]): string {
  return points
    .map((to, i) => {
      const from = points[i - 1];
      if (!from) return `M${to.x} ${to.y}`;
      const middle = (from.x + to.x) / 2;
      return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
    })
    .join("");
}

function pathOf(edge: Edge, from: Box, to: Box, link: Point[]): string {
  if (from === to) {
    const [start, end] = [endOf(from, edge.from, 1), endOf(to, edge.to, 1)];
    return `M${start.x} ${start.y}C${start.x + 30} ${start.y + 12} ${end.x + 30} ${end.y - 12} ${end.x} ${end.y}`;
  }
  const side = Math.sign(to.x - from.x);
  // Dagre knows no rows, so only its way around other boxes is of use.
  const between = link.length > 3 ? link.slice(1, -1) : [];
  return curveThrough([endOf(from, edge.from, side), ...between, endOf(to, edge.to, -side)]);
}

export function layOut(groups: NodeData[][], edges: Edge[]) {
  const ports = new Set([...edges.map((edge) => edge.to), ...edges.map((edge) => edge.from)]);
  const portsOf = groupBy(ports, (port) => port.node);
  const boxes = groups.map((nodes, i) =>
    boxOf(
      `b${i}`,
      nodes,
      nodes.flatMap((node) => portsOf.get(node) ?? []),
    ),
  );
  const positions = new Map(groups.flatMap((nodes, i) => nodes.map((node) => [node, i] as const)));
  const holderOf = (port: Port) => at(boxes, positions.get(port.node) ?? -1);
  const bundles = groupBy(edges, ({ from, to, kind }) =>
    [kind, ...[from, to].flatMap((port) => [holderOf(port).id, holderOf(port).rowOf.get(port.name)])].join(),
  );

  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 8, ranksep: 44 });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const bundle of bundles.values())
    graph.setEdge(holderOf(at(bundle, 0).from).id, holderOf(at(bundle, 0).to).id, {});
  if (boxes.length > 0) layout(graph);
  for (const box of boxes) {
    const { x = 0, y = 0 } = graph.node(box.id);
    Object.assign(box, { x, y });
  }

  const wires = [...bundles.values()].map((bundle): Wire => {
    const edge = at(bundle, 0);
    const [from, to] = [holderOf(edge.from), holderOf(edge.to)];
    return { edges: bundle, path: pathOf(edge, from, to, graph.edge(from.id, to.id).points ?? []) };
  });
  return { boxes, wires };
}
