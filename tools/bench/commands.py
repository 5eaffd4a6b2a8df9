"""How each command is run on a scene, and what its cost is divided by."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from runner import Runner, Sample, Words, events_of

SECONDS = 2


@dataclass(frozen=True)
class Job:
    runner: Runner
    scene: Path
    # Of an empty run of the command, which is taken off.
    start_up: float

    def time(self, words: Words, work: Callable[[Path], float], statuses: tuple[int, ...] = (0,)) -> Sample:
        """`work` is given the standard output."""
        usage = self.runner.best([self.runner.x3flow, *words], statuses)
        return Sample(max(usage.seconds - self.start_up, 0), work(usage.output), usage.peak_bytes)

    def play(self, words: Words) -> Sample:
        """With the scene's events file. The work is what the ROUTEs carry in SECONDS."""
        frames = 60 * SECONDS
        events = frames * self.runner.bench(self.scene, frames, 1).events_per_frame
        return self.time([*words, *events_of(self.scene)], lambda _: events)

    def read(self, words: Words, statuses: tuple[int, ...] = (0,)) -> Sample:
        return self.time(words, lambda _: self.scene.stat().st_size, statuses)


def run(job: Job, form: str, *watch: str) -> Sample:
    words: Words = ["run", job.scene, "--until", SECONDS, "--format", form, *watch, *events_of(job.scene)]
    return job.time(words, lambda output: output.stat().st_size)


def test(job: Job, updates: bool) -> Sample:
    path = job.runner.folder / "snapshot.x3test"
    allowed = "unknown-node unknown-field unknown-name broken-route missing-file illegal-value overflow"
    lines = [f'scene "{job.scene.resolve()}"', f"until {SECONDS}", "snapshot", "stub *"]
    path.write_text("\n".join([*lines, *(f"allow {kind}" for kind in allowed.split())]) + "\n")
    trace = path.with_suffix(".trace")
    trace.unlink(missing_ok=True)
    # Only the first update writes; later ones would find that the trace passes.
    update = job.runner.run([job.runner.x3flow, "test", path, "--update"])
    if updates:
        return Sample(max(update.seconds - job.start_up, 0), trace.stat().st_size, update.peak_bytes)
    return job.time(["test", path], lambda _: trace.stat().st_size)


def check(job: Job) -> Sample:
    return job.read(["check", job.scene], (0, 1))


def routed_fields(runner: Runner, scene: Path) -> list[str]:
    """Empty if all of the ROUTEs are within PROTOs or Inlines."""
    values = runner.run([runner.x3flow, "run", scene, "--at", 0, "--format", "jsonl"]).output
    return [*json.loads(values.read_text())["values"]]


def why(job: Job) -> Sample:
    field = routed_fields(job.runner, job.scene)[-1]
    return job.play(["why", job.scene, field, "--at", SECONDS])


def diff(job: Job) -> Sample:
    return job.play(["diff", job.scene, job.scene, "--until", SECONDS])


def graph(job: Job) -> Sample:
    return job.read(["graph", job.scene, "-o", job.runner.folder / "out.dot"])


def report(job: Job) -> Sample:
    return job.play(["report", job.scene, "-o", job.runner.folder / "out.html", "--until", SECONDS])


def export_glb(job: Job) -> Sample:
    output = job.runner.folder / "out.glb"
    return job.read(["export", job.scene, "-o", output, "--until", SECONDS, *events_of(job.scene)])


def export_x3d(job: Job, extension: str) -> Sample:
    return job.read(["export", job.scene, "-o", job.runner.folder / f"out.{extension}"])


@dataclass(frozen=True)
class Command:
    measure: Callable[[Job], Sample]
    unit: str
    # The generated inputs that it is timed on.
    inputs: str


WIRINGS = "movers logic characters cycles fan-in long-chain"
GRAPHS = f"{WIRINGS} protos long-cycle nested-protos mistakes"
FILES = "movers protos crowd mesh"

COMMANDS = {
    "run-text": Command(lambda job: run(job, "text"), "byte written", "movers logic"),
    "run-jsonl": Command(lambda job: run(job, "jsonl"), "byte written", "movers logic morph"),
    "run-csv": Command(lambda job: run(job, "csv"), "byte written", "movers logic morph"),
    "run-world": Command(lambda job: run(job, "text", "--watch", "*.@world"), "byte written", "deep-trees"),
    "test-update": Command(partial(test, updates=True), "byte written", "movers logic"),
    "test": Command(partial(test, updates=False), "byte written", "movers logic"),
    "check": Command(check, "byte read", f"{GRAPHS} crowd"),
    "why": Command(why, "event", WIRINGS),
    "diff": Command(diff, "event", f"{WIRINGS} protos"),
    "graph": Command(graph, "byte read", GRAPHS),
    "report": Command(report, "event", "movers logic"),
    "export-glb": Command(export_glb, "byte read", "movers protos crowd morph"),
    "export-x3d": Command(partial(export_x3d, extension="x3d"), "byte read", FILES),
    "export-x3dv": Command(partial(export_x3d, extension="x3dv"), "byte read", FILES),
}
