// What `x3flow check` finds, and what the page has left out.
import type { Data, FindingsData } from "./data";
import { byId, counted, html } from "./dom";

/** More of one kind start folded. */
const few = 5;

function listOf({ kind, isFault, count, first }: FindingsData): HTMLElement {
  const list = html(
    "details",
    "finding",
    html(
      "summary",
      "",
      html("span", isFault ? "tag fault" : "tag", kind),
      ` ${counted(count, isFault ? "fault" : "note")}`,
    ),
    ...first.map(({ location, message, fix }) =>
      html("p", "", `${message}${fix && `; ${fix}`} `, html("small", "", location)),
    ),
  );
  if (count > first.length) list.append(html("p", "", `x3flow check lists ${count - first.length} more.`));
  list.open = count <= few;
  return list;
}

export function addFindings({ findings, notes }: Data): void {
  byId("findings").append(
    html("h3", "", findings.length > 0 ? "What x3flow check finds" : "x3flow check finds nothing"),
    ...findings.map(listOf),
    ...(notes.length > 0 ? [html("h3", "", "Left out of this page")] : []),
    ...notes.map((note) => html("p", "", note)),
  );
}
