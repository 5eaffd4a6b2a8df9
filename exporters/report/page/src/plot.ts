// What the timeline's plots and a failed test's have in common.
import uPlot from "uplot";
import { html } from "./dom";
import { at, clamp } from "./lists";
import type { Series } from "./series";
import type { State } from "./state";

const colours = ["#d13b3b", "#1c8a43", "#2563eb", "#a16207"];

/** x, y and z are red, green and blue. */
export const colourOf = (component: number, width: number) =>
  at(colours, width === 1 ? 2 : component % colours.length);

/** Coloured as its curves are. */
export function valueAt(series: Series, frame: number, digits: number): HTMLElement[] {
  const words = series.wordsAt(frame, digits).map((word, component) => {
    const element = html("span", "", `${word} `);
    if (series.width > 1) element.style.color = colourOf(component, series.width);
    return element;
  });
  return series.isExactAt(frame) ? words : [html("span", "", "≈ "), ...words];
}

/** With room above and below, also for a constant. */
export function paddedRange(_plot: uPlot, low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low === null || high === null) return [0, 1];
  // Rounding errors are no motion.
  const room = Math.max((high - low) * 0.08, Math.max(Math.abs(low), Math.abs(high)) * 1e-5) || 1;
  return [low - room, high + room];
}

export const timeAxis: uPlot.Axis = {
  size: 24,
  gap: 2,
  space: 70,
  font: "11px system-ui, sans-serif",
  stroke: "#5f6b7a",
  ticks: { size: 5, width: 1, stroke: "#9aa4b2" },
  grid: { show: false },
  values: (_plot, times) => times.map((time) => `${time} s`),
};

/** Curves over the state's span of time, with its cursor. */
export class TimePlot {
  readonly plot: uPlot;
  private readonly now = html("div", "now");

  constructor(
    private readonly state: State,
    private readonly holder: HTMLElement,
    data: uPlot.AlignedData,
    options: Omit<uPlot.Options, "width" | "height">,
  ) {
    const range = (): uPlot.Range.MinMax => [state.span.value.min, state.span.value.max];
    this.plot = new uPlot(
      {
        ...this.size(),
        pxAlign: false,
        legend: { show: false },
        cursor: { show: false },
        ...options,
        scales: { y: { range: paddedRange }, ...options.scales, x: { time: false, range } },
      },
      data,
      holder,
    );
    this.plot.over.append(this.now);
    this.moveCursor();
  }

  private size() {
    return { width: this.holder.clientWidth, height: this.holder.clientHeight };
  }

  /** After the holder's size or the span has changed. */
  refit(): void {
    this.plot.setSize(this.size());
    this.plot.setScale("x", this.state.span.value);
    this.moveCursor();
  }

  moveCursor(): void {
    const { min, max } = this.state.span.value;
    const part = (this.state.frame.value / this.state.run.fps - min) / (max - min);
    this.now.hidden = part < 0 || part > 1;
    this.now.style.left = `${100 * part}%`;
  }

  frameAt(clientX: number): number {
    const { fps, lastFrame } = this.state.run;
    const time = this.plot.posToVal(clientX - this.plot.over.getBoundingClientRect().left, "x");
    return clamp(Math.round(time * fps), 0, lastFrame);
  }

  /** Pressing and dragging call `point`. */
  onPointer(point: (event: PointerEvent) => void): void {
    this.holder.onpointerdown = (event) => {
      if (event.button !== 0) return;
      this.holder.setPointerCapture(event.pointerId);
      point(event);
    };
    this.holder.onpointermove = (event) => {
      if (this.holder.hasPointerCapture(event.pointerId)) point(event);
    };
  }
}
