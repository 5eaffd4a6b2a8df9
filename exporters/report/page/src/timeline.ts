// The ruler and the list of lanes, of which only those in sight exist.
import { byId, counted, onResize } from "./dom";
import { LaneRow, laneHeight, sideRoom } from "./lane";
import { TimePlot, timeAxis } from "./plot";
import type { Lane } from "./run";
import type { State } from "./state";

/** What starts things comes first, then what moves, what never changes, and what has no event at all. */
function rankOf(lane: Lane): number {
  if (lane.events.isEmpty) return 3;
  if (lane.values.frames.every((frame) => frame === 0)) return 2;
  return lane.kind === "curve" ? 1 : 0;
}

function addRuler(state: State): void {
  const holder = byId("ruler");
  const ruler = new TimePlot(state, holder, [[0, state.wholeSpan().max]], {
    padding: [0, sideRoom, 0, sideRoom],
    axes: [{ ...timeAxis, side: 0, size: 20, gap: 0 }, { show: false }],
    series: [{}],
  });
  let from = 0;
  ruler.onPointer((event) => {
    if (event.type === "pointerdown") from = event.clientX;
    const [left, right] = [from, event.clientX]
      .map((x) => x - holder.getBoundingClientRect().left)
      .sort((a, b) => a - b);
    holder.style.background = `linear-gradient(to right, #0000 ${left}px, #2563eb30 0 ${right}px, #0000 0)`;
  });
  holder.onpointerup = (event) => {
    holder.style.background = "";
    const [a, b] = [ruler.frameAt(from), ruler.frameAt(event.clientX)];
    if (a === b || Math.abs(event.clientX - from) < 4) state.frame.value = b;
    else state.span.value = { min: Math.min(a, b) / state.run.fps, max: Math.max(a, b) / state.run.fps };
  };
  holder.ondblclick = () => {
    state.span.value = state.wholeSpan();
  };
  onResize(holder, () => ruler.refit());
  state.frame.watch(() => ruler.moveCursor());
  state.span.watch(({ min, max }) => {
    ruler.refit();
    const isWhole = min === 0 && max === state.wholeSpan().max;
    byId("ruler-hint").textContent = isWhole
      ? "Drag along the ruler to zoom"
      : "Double-click the ruler to zoom out";
  });
}

export function addTimeline(state: State): void {
  const list = byId("lanes");
  const holder = byId("lane-rows");
  const unfocus = byId("unfocus");
  // A failed test has chosen its field.
  const rank = (lane: Lane) => (lane === state.choice.value?.lane ? -1 : rankOf(lane));
  const all = [...state.run.lanes].sort((a, b) => rank(a) - rank(b));
  let shown: Lane[] = [];
  /** By position. */
  const rows = new Map<number, LaneRow>();

  const keepRows = (first: number, end: number) => {
    for (const [position, row] of rows) {
      if (position >= first && position < end) continue;
      row.remove();
      rows.delete(position);
    }
    shown.slice(first, end).forEach((lane, i) => {
      if (!rows.has(first + i)) rows.set(first + i, new LaneRow(state, lane, holder, first + i));
    });
  };
  const fill = () =>
    keepRows(
      Math.floor(list.scrollTop / laneHeight),
      Math.ceil((list.scrollTop + list.clientHeight) / laneHeight) + 1,
    );
  const select = () => {
    const focus = state.focus.value;
    shown = all.filter(({ port }) => state.matches.value(port.path) && (focus?.has(port.node) ?? true));
    byId("lane-count").textContent =
      (shown.length < all.length ? `${shown.length} of ` : "") + counted(all.length, "field");
    unfocus.hidden = !focus;
    unfocus.textContent = `Only ${counted(focus?.size ?? 0, "node")} ×`;
    holder.style.height = `${shown.length * laneHeight}px`;
    list.scrollTop = 0;
    keepRows(0, 0);
    fill();
  };
  const update = () => {
    for (const row of rows.values()) row.update();
  };
  const refit = () => {
    for (const row of rows.values()) row.refit();
    fill();
  };

  addRuler(state);
  state.frame.watch(update);
  state.choice.watch(update);
  state.span.watch(refit);
  state.matches.watch(select);
  state.focus.watch(select);
  list.onscroll = fill;
  onResize(list, refit);
  unfocus.onclick = () => {
    state.focus.value = undefined;
  };
}
