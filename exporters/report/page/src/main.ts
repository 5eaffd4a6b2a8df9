import { addCauses } from "./causes";
import { addControls } from "./controls";
import { decode } from "./data";
import { byId } from "./dom";
import { addFailure } from "./failure";
import { addFindings } from "./findings";
import { addGraph } from "./graph";
import { addMotion } from "./motion";
import { Run } from "./run";
import { State } from "./state";
import { addTimeline } from "./timeline";

const data = await decode(byId("data").textContent);
const state = new State(new Run(data));
const name = data.scene.replace(/.*\//, "");
document.title = `${name} · x3flow report`;
Object.assign(byId("scene"), { textContent: name, title: data.scene });

if (data.test) addFailure(state, data.test);
addControls(state);
addTimeline(state);
addGraph(state);
addCauses(state);
addFindings(data);
// Starting WebGL can take longer than all the rest, which is painted first.
requestAnimationFrame(() => setTimeout(() => addMotion(state, data.motion)));
