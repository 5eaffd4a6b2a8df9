"""Times processes on generated inputs, and keeps the rows."""

import fnmatch
import json
import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from inputs import INPUTS, Maker, generate

Words = Sequence[str | int | float | Path]

MOST_SECONDS = 60
# The exit status of `timeout`.
TIMED_OUT = 124


class Failure(Exception):
    """A command did not do its job."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"status {status}: {message}")
        self.status = status


@dataclass(frozen=True)
class Usage:
    """Of one process."""

    seconds: float
    peak_bytes: int
    output: Path


@dataclass(frozen=True)
class Sample:
    seconds: float
    # In the row's unit.
    work: float
    peak_bytes: int = 0

    @property
    def cost(self) -> float:
        return self.seconds / max(self.work, 1)


@dataclass(frozen=True)
class Row:
    name: str
    unit: str
    # Of the large input.
    size: int
    small: Sample
    large: Sample

    @property
    def growth(self) -> float:
        """1 if the cost keeps in step with the work."""
        return self.large.cost / max(self.small.cost, 1e-15)


@dataclass(frozen=True)
class Bench:
    load_seconds: float
    frame_seconds: float
    events_per_frame: float
    peak_bytes: int


@dataclass
class Runner:
    build: Path
    folder: Path
    seed: int
    runs: int
    patterns: list[str]
    rows: list[Row] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def x3flow(self) -> Path:
        return self.build / "x3flow"

    def wants(self, name: str) -> bool:
        """A pattern may match the whole name or any part between slashes."""
        parts = [name, *name.split("/")]
        return not self.patterns or any(fnmatch.filter(parts, pattern) for pattern in self.patterns)

    def input(self, name: str, size: int, make: Maker | None = None) -> Path:
        return generate(make or INPUTS[name].make, size, self.seed, self.folder / f"{name}-{size}")

    def attempt(self, name: str, measure: Callable[[], None]) -> None:
        if self.wants(name):
            try:
                measure()
            except Failure as failure:
                self.failures[name] = str(failure)

    def add_row(self, name: str, unit: str, size: int, sample: Callable[[int], Sample]) -> None:
        """Sample the input of that size, and the one ten times as large."""
        large = 10 * size
        self.attempt(name, lambda: self.rows.append(Row(name, unit, large, sample(size), sample(large))))

    def run(self, words: Words, statuses: Sequence[int] = (0,)) -> Usage:
        """Run it once. The time is the processor's, which other processes hardly change."""
        output, errors, peak = (self.folder / name for name in ("stdout", "stderr", "peak"))
        # A child's peak memory starts from its parent's, so the parent has to be small: GNU time.
        # The limit is on wall time, since one on processor time makes Linux count that in whole ticks.
        wrapper = ["timeout", str(MOST_SECONDS), "time", "--quiet", "--format=%M", f"--output={peak}"]
        with output.open("wb") as out, errors.open("wb") as err:
            process = subprocess.Popen([*wrapper, *map(str, words)], stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode == TIMED_OUT:
            raise Failure(TIMED_OUT, f"it took more than {MOST_SECONDS} s")
        if process.returncode not in statuses:
            last = errors.read_text(errors="replace").strip().rpartition("\n")[2]
            raise Failure(process.returncode, last)
        return Usage(usage.ru_utime + usage.ru_stime, 1024 * int(peak.read_text()), output)

    def best(self, words: Words, statuses: Sequence[int] = (0,)) -> Usage:
        """The fastest of several runs, or the only one if that is slow."""
        runs = [self.run(words, statuses)]
        while len(runs) < self.runs and runs[0].seconds < 1:
            runs.append(self.run(words, statuses))
        return min(runs, key=lambda it: it.seconds)

    def bench(self, scene: Path, frames: int, runs: int) -> Bench:
        reports = []
        for _ in range(runs):
            usage = self.run([self.x3flow, "bench", scene, "--cpu", "--frames", frames, *events_of(scene)])
            reports.append(json.loads(usage.output.read_text()))
        load, frame, events = (min(it[key] for it in reports) for key in ("load_ms", "frame_us", "events"))
        return Bench(load / 1e3, frame / 1e6, events / frames, usage.peak_bytes)


def events_of(scene: Path) -> Words:
    events = scene.with_suffix(".events")
    return ["--events", events] if events.exists() else []
