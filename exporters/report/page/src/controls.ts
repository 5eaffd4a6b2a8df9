// The time cursor's buttons and keys, the filter, and enlarging a panel.
import { byId, html } from "./dom";
import { clamp } from "./lists";
import type { State } from "./state";

export function addControls(state: State): void {
  const { run, frame } = state;
  const play = byId("play");
  const scrubber = byId<HTMLInputElement>("scrubber");
  const speed = byId<HTMLSelectElement>("speed");
  let request: number | undefined;

  const pause = () => {
    if (request !== undefined) cancelAnimationFrame(request);
    request = undefined;
    play.textContent = "Play";
  };
  const advance = (before: number, partOfFrame: number) => {
    request = requestAnimationFrame((now) => {
      const frames = partOfFrame + (Math.max(now - before, 0) / 1000) * run.fps * Number(speed.value);
      frame.value = Math.min(frame.value + Math.floor(frames), run.lastFrame);
      if (frame.value === run.lastFrame) pause();
      else advance(now, frames % 1);
    });
  };
  const toggle = () => {
    if (request !== undefined) return pause();
    if (frame.value === run.lastFrame) frame.value = 0;
    play.textContent = "Pause";
    advance(performance.now(), 0);
  };
  const step = (frames: number) => {
    pause();
    frame.value = clamp(frame.value + frames, 0, run.lastFrame);
  };

  play.onclick = toggle;
  byId("back").onclick = () => step(-1);
  byId("forward").onclick = () => step(1);
  scrubber.max = String(run.lastFrame);
  scrubber.oninput = () => {
    frame.value = scrubber.valueAsNumber;
  };
  frame.watch((now) => {
    scrubber.valueAsNumber = now;
    byId("time").textContent = `${run.timeOf(now)} · frame ${now}`;
  });

  const filter = byId<HTMLInputElement>("filter");
  filter.oninput = () => state.filter(filter.value);

  document.onkeydown = (event) => {
    if (event.target === filter || event.target === speed || event.altKey || event.metaKey) return;
    const isOnControl = event.target instanceof Element && event.target.matches("button, summary, #silent");
    if (event.key === "ArrowLeft") step(-1);
    else if (event.key === "ArrowRight") step(1);
    else if (event.key === " " && !isOnControl) toggle();
    else return;
    event.preventDefault();
  };

  for (const panel of document.querySelectorAll("section")) {
    const button = html("button", "enlarge", "Enlarge");
    button.onclick = () => {
      button.textContent = panel.classList.toggle("enlarged") ? "Shrink" : "Enlarge";
    };
    panel.querySelector("h2")?.append(button);
  }
}
