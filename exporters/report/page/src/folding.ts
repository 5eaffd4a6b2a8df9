// A graph of thousands of nodes cannot be read, so nodes that play the same part share a box: those of one type
// that are fed by the same boxes.
import type { NodeData } from "./data";
import { groupBy } from "./lists";
import type { Edge } from "./run";

const mostBoxes = 40;
const mostStacks = 24;
const mostLinks = 150;

/** A number for each node; those with the same share a box. */
type Colouring = Map<NodeData, number>;

function colour(nodes: NodeData[], keyOf: (node: NodeData, index: number) => string): Colouring {
  const colours = new Map<string, number>();
  const colouring: Colouring = new Map();
  nodes.forEach((node, index) => {
    const key = keyOf(node, index);
    const known = colours.get(key) ?? colours.size;
    colours.set(key, known);
    colouring.set(node, known);
  });
  return colouring;
}

const boxCount = (colouring: Colouring) => new Set(colouring.values()).size;

/** The finest grouping that fits. The nodes of `apart` each get a box in any case. */
export function fold(edges: Edge[], apart: Set<NodeData>): NodeData[][] {
  const nodes = [...new Set(edges.flatMap((edge) => [edge.from.node, edge.to.node]))];
  const into = groupBy(edges, (edge) => edge.to.node);
  let best = colour(nodes, (node) => node.role);

  /** Splits the boxes by this key, if that makes more of them and they still fit. */
  const refine = (keyOf: (node: NodeData, index: number) => string | number, most: number): boolean => {
    if (boxCount(best) >= most) return false;
    const finer = colour(nodes, (node, index) => `${best.get(node)} ${keyOf(node, index)}`);
    const count = boxCount(finer);
    if (count === boxCount(best) || count > most) return false;
    const links = new Set(edges.map((edge) => `${finer.get(edge.from.node)} ${finer.get(edge.to.node)}`));
    if (links.size > mostLinks) return false;
    best = finer;
    return true;
  };
  const sourcesOf = (node: NodeData) =>
    [...new Set(into.get(node)?.map((edge) => best.get(edge.from.node)))].sort().join();

  if (nodes.length > mostBoxes || !refine((_, index) => index, mostBoxes)) {
    refine((node) => node.type, mostBoxes);
    // Each starts a row of boxes, and only a few rows can be seen at once.
    for (const role of ["timer", "sensor", "script"])
      refine((node, index) => (node.role === role ? index : ""), Math.min(boxCount(best) + 4, mostStacks));
    while (refine(sourcesOf, mostStacks));
  }
  return [...groupBy(nodes, (node) => (apart.has(node) ? node : best.get(node))).values()];
}
