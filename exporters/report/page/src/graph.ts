// The route graph, with the ROUTEs that fire in the cursor's frame lit.
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { NodeData } from "./data";
import { byId, counted, onResize, svg } from "./dom";
import { fold } from "./folding";
import type { Frames } from "./frames";
import { type Box, headHeight, layOut, rowHeight, type Wire } from "./layout";
import { at, clamp } from "./lists";
import type { Edge } from "./run";
import type { State } from "./state";

/** Up to so many, those that never fire are shown from the start. */
const fewEdges = 24;
/** Of a long chain, only the last steps are unfolded. */
const mostUnfolded = 24;
const smallestLegibleScale = 0.7;

function listOf<T>(items: T[], describe: (item: T) => string): string {
  const most = 12;
  const lines = items.slice(0, most).map(describe);
  return (items.length > most ? [...lines, `and ${items.length - most} more`] : lines).join("\n");
}

function drawBox(box: Box, isChosen: boolean): SVGElement {
  const { width, height } = box;
  const text = (className: string, y: number, words: string) =>
    svg("text", { class: className, x: width / 2, y }, words);
  return svg(
    "g",
    {
      class: `box ${at(box.nodes, 0).role}${isChosen ? " chosen" : ""}`,
      transform: `translate(${box.x - width / 2} ${box.y - height / 2})`,
    },
    svg(
      "title",
      {},
      listOf(box.nodes, (node) => `${node.name}: ${node.type} ${node.line}`),
    ),
    ...(box.nodes.length > 1 ? [svg("rect", { x: 4, y: 4, width, height })] : []),
    svg("rect", { width, height }),
    svg("rect", { class: "head", width, height: headHeight }),
    text("title", 14, box.title),
    text("type", 28, box.type),
    ...box.rows.map((row, i) =>
      text(row.isMissing ? "absent" : "", headHeight + i * rowHeight + 13, row.name),
    ),
  );
}

function drawWire({ edges, path }: Wire): SVGElement {
  const describe = (edge: Edge) => `${edge.line}: ${edge.fault || `${edge.from.path} → ${edge.to.path}`}`;
  const cycle = edges.some((edge) => edge.isInCycle) ? " cycle" : "";
  return svg(
    "path",
    { class: `wire ${at(edges, 0).kind}${cycle}`, d: path },
    svg("title", {}, listOf(edges, describe)),
  );
}

export function addGraph(state: State): void {
  const canvas = byId<SVGSVGElement>("graph");
  const drawing = byId<SVGGElement>("drawing");
  const silent = byId<HTMLInputElement>("silent");
  const all = state.run.edges;
  const panning = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.1, 3])
    .on("zoom", ({ transform }) => drawing.setAttribute("transform", transform));
  select(canvas).call(panning);
  let lamps: { element: SVGElement; firings: Frames[] }[] = [];
  let chosenBoxes: Box[] = [];
  let chain: (Edge | undefined)[] | undefined;

  const light = () => {
    for (const { element, firings } of lamps)
      element.classList.toggle(
        "lit",
        firings.some((frames) => frames.has(state.frame.value)),
      );
  };

  /** All of it if that can be read; otherwise its start, or the chosen chain. */
  const fit = () => {
    const margin = 12;
    const whole = drawing.getBBox();
    const [width, height] = [canvas.clientWidth - 2 * margin, canvas.clientHeight - 2 * margin];
    const scale = clamp(Math.min(width / whole.width, height / whole.height) || 1, smallestLegibleScale, 1.1);
    const offset = (room: number, start: number, size: number, wanted: number[]) => {
      const spare = room - size * scale;
      const middle = wanted.length > 0 ? (Math.min(...wanted) + Math.max(...wanted)) / 2 : start;
      return (
        margin -
        start * scale +
        (spare >= 0 ? spare / 2 : clamp(room / 2 - (middle - start) * scale, spare, 0))
      );
    };
    const x = offset(
      width,
      whole.x,
      whole.width,
      chosenBoxes.map((box) => box.x),
    );
    const y = offset(
      height,
      whole.y,
      whole.height,
      chosenBoxes.map((box) => box.y),
    );
    select(canvas).call(panning.transform, zoomIdentity.translate(x, y).scale(scale));
  };

  const draw = () => {
    const matches = state.matches.value;
    const inChain = new Set(chain);
    const edges = all.filter(
      (edge) =>
        inChain.has(edge) ||
        ((silent.checked || !edge.fired.isEmpty || edge.kind === "broken") &&
          (matches(edge.from.path) || matches(edge.to.path))),
    );
    const chosen = new Set<NodeData>(
      chain?.slice(0, mostUnfolded).flatMap((edge) => (edge ? [edge.to.node, edge.from.node] : [])),
    );
    const { boxes, wires } = layOut(fold(edges, chosen), edges);
    chosenBoxes = boxes.filter((box) => chosen.has(at(box.nodes, 0)));
    lamps = wires.map((wire) => ({
      element: drawWire(wire),
      firings: [...new Set(wire.edges.map((edge) => edge.fired))],
    }));
    drawing.replaceChildren(
      ...wires
        .filter((wire) => wire.edges.some((edge) => inChain.has(edge)))
        .map((wire) => svg("path", { class: "halo", d: wire.path })),
      ...lamps.map((lamp) => lamp.element),
      ...boxes.map((box) => {
        const element = drawBox(box, chosenBoxes.includes(box));
        element.onclick = () => {
          state.focus.value = new Set(box.nodes);
        };
        return element;
      }),
    );
    byId("route-count").textContent =
      (edges.length < all.length ? `${edges.length.toLocaleString("en")} of ` : "") +
      counted(all.length, "connection") +
      (boxes.some((box) => box.nodes.length > 1) ? ", with like nodes stacked" : "");
    light();
    fit();
  };

  silent.checked = all.length <= fewEdges || all.every((edge) => edge.fired.isEmpty);
  silent.onchange = draw;
  state.matches.watch(draw);
  state.choice.watch((choice) => {
    // Dragging along a lane chooses one event after another, mostly with the same chain.
    const before = chain;
    chain = choice?.causes.map((cause) => cause.edge);
    if (chain?.length !== before?.length || chain?.some((edge, i) => edge !== before?.[i])) draw();
  });
  state.frame.watch(light);
  onResize(canvas.parentElement ?? canvas, fit);
}
