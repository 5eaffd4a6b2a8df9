// The chain behind the chosen event, in the order and the words of `x3flow why`.
import { byId, html } from "./dom";
import type { Cause } from "./run";
import type { Choice, State } from "./state";

function originOf({ port, how, edge }: Cause): string {
  if (edge) return `← ${edge.from.path}`;
  if (how === "sensed") return `sensed by its ${port.node.type}`;
  return how === "played" ? "played by the events file" : `sent by its ${port.node.type}`;
}

function wordsOf({ port, edge, frame }: Cause): string {
  if (edge?.kind === "is" && !edge.from.lane) return "";
  // A field with several sources may have kept the value of another.
  const lane = edge ? (edge.from.lane ?? port.lane) : port.lane;
  const words = lane?.values.wordsAt(frame, 6) ?? [];
  if (!lane || words.length === 0) return "";
  const element = lane.element === null ? "" : ` [${lane.element}]`;
  return `${element} ${lane.values.isExactAt(frame) ? "=" : "≈"} ${words.join(" ")}`;
}

function stepOf(state: State, cause: Cause): HTMLElement {
  const time = html("button", "", state.run.timeOf(cause.frame));
  time.title = "Move the cursor here";
  time.onclick = () => {
    state.frame.value = cause.frame;
  };
  const text = html(
    "div",
    "",
    html("b", "", cause.port.path),
    ` ${originOf(cause)}${wordsOf(cause)}${cause.edge?.kind === "is" ? ", by IS" : ""} `,
    html("small", "", cause.how === "played" ? "" : (cause.edge?.line ?? cause.port.node.line)),
  );
  if (cause.skipsRounds)
    text.prepend(html("p", "", "The loop repeats from frame to frame; its first round follows."));
  for (const cut of cause.cuts)
    text.append(html("p", "", `A loop comes back from ${cut.from.path}, and is cut here.`));
  return html("li", "", time, text);
}

function explain(state: State, { lane, frame, causes }: Choice): HTMLElement[] {
  const { path } = lane.port;
  if (frame === undefined)
    return [
      html("h3", "", `${path} has no event in this run`),
      html("p", "", "`x3flow why` says what it waits for."),
    ];
  const heading = html("h3", "", `What caused ${path} at ${state.run.timeOf(frame)}`);
  const list = html("ol", "");
  for (const cause of causes) list.append(stepOf(state, cause));
  const isWhole = causes.length > 0 && !causes.at(-1)?.edge;
  return isWhole
    ? [heading, list]
    : [heading, list, html("p", "", "The page holds no more of this chain; `x3flow why` gives it.")];
}

export function addCauses(state: State): void {
  const holder = byId("causes");
  state.choice.watch((choice) => {
    holder.replaceChildren(
      ...(choice
        ? explain(state, choice)
        : [html("p", "", "Click an event in the timeline to see what caused it.")]),
    );
    holder.parentElement?.scrollTo(0, 0);
  });
}
