// A failed test: its messages, and the expected curves over the actual ones.
import uPlot from "uplot";
import type { MismatchData, TestData } from "./data";
import { byId, html, onResize } from "./dom";
import { at } from "./lists";
import { colourOf, TimePlot, timeAxis, valueAt } from "./plot";
import type { Lane } from "./run";
import { type Curves, Series } from "./series";
import type { State } from "./state";

interface Layer {
  curves: Curves;
  look: (colour: string) => uPlot.Series;
}

/** From the mismatch's frame on. */
function shade(plot: uPlot, time: number): void {
  const { left, top, width, height } = plot.bbox;
  const from = Math.max(plot.valToPos(time, "x", true), left);
  if (from > left + width) return;
  plot.ctx.save();
  plot.ctx.fillStyle = "#c6282812";
  plot.ctx.fillRect(from, top, left + width - from, height);
  plot.ctx.restore();
}

function addPlot(state: State, lane: Lane, frame: number, layers: Layer[]): void {
  const { width } = lane.values;
  const holder = byId("comparison-plot");
  const plot = new TimePlot(state, holder, uPlot.join(layers.map((layer) => layer.curves)), {
    padding: [6, 16, 0, 0],
    axes: [
      timeAxis,
      { font: timeAxis.font, stroke: timeAxis.stroke, size: 56, grid: { width: 1 }, values: (_, all) => all },
    ],
    series: [
      {},
      ...layers.flatMap(({ look }) => Array.from({ length: width }, (_, i) => look(colourOf(i, width)))),
    ],
    hooks: { drawAxes: [(it) => shade(it, frame / state.run.fps)] },
  });
  plot.onPointer((event) => {
    state.frame.value = plot.frameAt(event.clientX);
    state.choose(lane);
  });
  state.frame.watch(() => plot.moveCursor());
  state.span.watch(() => plot.refit());
  onResize(holder, () => plot.refit());
}

function addComparison(state: State, lane: Lane, mismatch: MismatchData): void {
  const { fps, lastFrame } = state.run;
  const traced = new Series(mismatch.traced, lane.type);
  const expectations = mismatch.expectations.map((it) => ({ ...it, value: new Series(it.value, lane.type) }));
  const name = lane.port.path + (lane.element === null ? "" : `[${lane.element}]`);

  state.frame.watch((frame) => {
    const entry = (label: string, series: Series) =>
      html("span", "", `${label} `, html("span", "value", ...valueAt(series, frame, 7)));
    byId("comparison-key").replaceChildren(
      html("b", "", `${name} first differs at ${state.run.timeOf(mismatch.frame)}`),
      entry("━ actual", lane.values),
      ...(traced.frames.length > 0 ? [entry("╍ in the trace", traced)] : []),
      ...expectations
        .filter(({ first, last }) => first <= frame && frame <= last)
        .map(({ value }) => entry("○ expected", value)),
    );
  });
  if (lane.values.width === 0) return;

  const paths = lane.kind === "curve" ? undefined : uPlot.paths.stepped?.({ align: 1 });
  const line = { points: { show: false }, ...(paths && { paths }) };
  const layers: Layer[] = [
    { curves: lane.values.curves(lastFrame, fps), look: (stroke) => ({ ...line, stroke, width: 1.5 }) },
  ];
  if (traced.frames.length > 0)
    layers.push({
      curves: traced.curves(lastFrame, fps),
      look: (stroke) => ({ ...line, stroke: `${stroke}90`, width: 3, dash: [6, 5] }),
    });
  for (const { value, last } of expectations) {
    layers.push({
      curves: value.curves(last, fps),
      look: (stroke) => ({
        stroke,
        width: 2,
        dash: [2, 4],
        points: { show: true, size: 9, width: 2, fill: "white" },
      }),
    });
  }
  addPlot(state, lane, mismatch.frame, layers);
}

export function addFailure(state: State, { file, failures, mismatch }: TestData): void {
  byId("failure").hidden = false;
  byId("comparison").hidden = !mismatch;
  byId("test-file").textContent = file;
  for (const { location, message, explanation } of failures)
    byId("failures").append(
      html("p", "", html("b", "", message), " ", html("small", "", location)),
      html("pre", "", explanation),
    );
  if (!mismatch) return;
  const lane = at(state.run.lanes, 0);
  state.frame.value = mismatch.frame;
  state.choose(lane);
  addComparison(state, lane, mismatch);
}
