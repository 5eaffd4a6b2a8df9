// One row of the timeline: a field's name, its value at the cursor, its curves and its events.
import uPlot from "uplot";
import { html } from "./dom";
import { colourOf, paddedRange, TimePlot, valueAt } from "./plot";
import type { Lane } from "./run";
import type { State } from "./state";

export const laneHeight = 40;
/** Room for the ruler's first and last label, in pixels. */
export const sideRoom = 22;
/** How near to an event a click has to be, in pixels. */
const reach = 8;

const stepped = uPlot.paths.stepped?.({ align: 1 });

function lookOf(lane: Lane, component: number): uPlot.Series {
  const look = { stroke: colourOf(component, lane.values.width), width: 1.4, points: { show: false } };
  // An axis flips whenever the angle passes zero, which would hide the angle's curve.
  if (lane.type.endsWith("Rotation") && component < 3)
    return { ...look, stroke: `${look.stroke}50`, width: 1 };
  if (lane.kind === "curve") return look;
  return { ...look, paths: stepped, ...(lane.type === "SFBool" && { fill: "#2563eb30" }) };
}

export class LaneRow {
  readonly element: HTMLElement;
  private readonly value = html("span", "value");
  private readonly plot: TimePlot;
  /** A time that is sent once is an instant, and says nothing as a curve. */
  private readonly isWritten: boolean;

  constructor(
    private readonly state: State,
    private readonly lane: Lane,
    parent: HTMLElement,
    position: number,
  ) {
    const { node, name, path } = lane.port;
    const field = lane.element === null ? `.${name}` : `.${name}[${lane.element}]`;
    const label = html(
      "button",
      `label ${node.role}`,
      html("span", "name", html("b", "", node.name), html("span", "field", field)),
      this.value,
    );
    label.title = `${path}\n${lane.type} of ${node.type}, ${node.line}`;
    label.onclick = () => state.choose(lane);
    const holder = html("div", "plot");
    this.element = html("div", lane.events.isEmpty ? "lane silent" : "lane", label, holder);
    this.element.style.top = `${position * laneHeight}px`;
    this.element.style.height = `${laneHeight}px`;
    parent.append(this.element);

    this.isWritten = lane.values.width === 0 || (lane.kind !== "curve" && lane.type === "SFTime");
    const [times, ...curves] = lane.values.curves(state.run.lastFrame, state.run.fps);
    if (this.isWritten) curves.length = 0;
    this.plot = new TimePlot(state, holder, [times, ...curves], {
      padding: [3, sideRoom, 8, sideRoom],
      axes: [{ show: false }, { show: false }],
      scales: { y: { range: lane.type === "SFBool" ? [-0.05, 1.1] : paddedRange } },
      series: [{}, ...curves.map((_, component) => lookOf(lane, component))],
      hooks: { draw: [(plot) => this.drawEvents(plot)] },
    });
    this.plot.onPointer((event) => this.point(event.clientX));
    this.update();
  }

  update(): void {
    const frame = this.state.frame.value;
    const words = valueAt(this.lane.values, frame, 4);
    this.value.replaceChildren(...(words.length > 0 ? words : ["no value yet"]));
    this.element.classList.toggle("fires", this.lane.events.has(frame));
    this.element.classList.toggle("chosen", this.state.choice.value?.lane === this.lane);
    this.plot.moveCursor();
  }

  refit(): void {
    this.plot.refit();
  }

  remove(): void {
    this.plot.plot.destroy();
    this.element.remove();
  }

  private point(x: number): void {
    const frame = this.plot.frameAt(x);
    const event = this.lane.events.nearest(frame);
    const isNear =
      event !== undefined && event >= this.plot.frameAt(x - reach) && event <= this.plot.frameAt(x + reach);
    this.state.frame.value = isNear ? event : frame;
    this.state.choose(this.lane);
  }

  /** A bar under frames that all have one, and a dot where that would be too short to see. */
  private drawEvents(plot: uPlot): void {
    const { ctx, bbox } = plot;
    const pixel = uPlot.pxRatio;
    const xOf = (frame: number) => plot.valToPos(frame / this.state.run.fps, "x", true);
    const y = bbox.top + bbox.height + 4 * pixel;
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left - 4 * pixel, 0, bbox.width + 8 * pixel, ctx.canvas.height);
    ctx.clip();
    for (const [first, last] of this.lane.events.stretches()) {
      const isBrief = xOf(last) - xOf(first) < 4 * pixel;
      ctx.fillStyle = isBrief ? "#0a8f3c" : "#9fd6b2";
      ctx.beginPath();
      if (isBrief) ctx.arc(xOf(first), y - pixel, 3.5 * pixel, 0, 2 * Math.PI);
      else ctx.rect(xOf(first) - pixel, y - 1.5 * pixel, xOf(last) - xOf(first) + 2 * pixel, 3 * pixel);
      ctx.fill();
    }
    if (this.isWritten) this.writeValues(ctx, xOf, y - 10 * pixel);
    ctx.restore();
  }

  /** Each where it begins, if there is room. */
  private writeValues(ctx: CanvasRenderingContext2D, xOf: (frame: number) => number, y: number): void {
    ctx.font = `${11 * uPlot.pxRatio}px system-ui, sans-serif`;
    ctx.fillStyle = "#1f2937";
    ctx.textAlign = "left";
    let free = Number.NEGATIVE_INFINITY;
    for (const frame of this.lane.values.frames) {
      if (xOf(frame) < free || !this.lane.events.has(frame)) continue;
      const text = this.lane.values.wordsAt(frame, 4).join(" ").slice(0, 40);
      ctx.fillText(text, xOf(frame) - 2 * uPlot.pxRatio, y);
      free = xOf(frame) + ctx.measureText(`${text}  `).width;
    }
  }
}
