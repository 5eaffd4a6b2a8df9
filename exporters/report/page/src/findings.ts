// What `x3flow check` finds, and what the page has left out.
import type { Data } from "./data";
import { byId, counted, html } from "./dom";

export function addFindings({ findings, notes }: Data): void {
  const faults = findings.filter((finding) => finding.isFault);
  const others = findings.filter((finding) => !finding.isFault);
  const summary =
    findings.length === 0
      ? "nothing"
      : `${counted(faults.length, "fault")} and ${counted(others.length, "note")}`;
  const holder = byId("findings");
  if (notes.length > 0)
    holder.append(html("h3", "", "Left out of this page"), ...notes.map((note) => html("p", "", note)));
  holder.append(
    html("h3", "", `x3flow check finds ${summary}`),
    ...[...faults, ...others].map(({ kind, isFault, location, message, fix }) =>
      html(
        "p",
        "finding",
        html("span", isFault ? "tag fault" : "tag", kind),
        ` ${message}${fix && `; ${fix}`} `,
        html("small", "", location),
      ),
    ),
  );
}
