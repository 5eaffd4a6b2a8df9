"""The rows on a folder of real files. These differ too much to show growth, so each row names its worst."""

import random
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from commands import COMMANDS, Job, routed_fields
from rows import start_up_seconds
from runner import Bench, Failure, Runner, Sample
from tables import duration, table

SUFFIXES = {".wrl", ".wrz", ".x3d", ".x3dz", ".x3dv", ".x3dvz", ".x3dj", ".bvh", ".mm", ".nanim2", ".nax2"}
SAMPLE_SIZE = 20


def bench_all(runner: Runner, corpus: Path) -> dict[Path, Bench]:
    """Of the scenes that load."""
    benches = {}
    for path in sorted(corpus.rglob("*")):
        if path.suffix.lower() in SUFFIXES:
            try:
                benches[path] = runner.bench(path, 120, 1)
            except Failure as failure:
                if failure.status != 2:
                    runner.failures[f"corpus/load/{path.relative_to(corpus)}"] = str(failure)
    return benches


def time_corpus(runner: Runner, corpus: Path) -> str:
    if not any(runner.wants(f"corpus/{name}") for name in ("load", "frame", *COMMANDS)):
        return ""
    benches, start_up = bench_all(runner, corpus), start_up_seconds(runner)
    busy = [path for path, bench in benches.items() if bench.events_per_frame >= 10]
    shuffled = random.Random(runner.seed).sample(busy, len(busy))
    chosen = [*islice((path for path in shuffled if routed_fields(runner, path)), SAMPLE_SIZE)]
    lines: list[list[str]] = []

    def add(name: str, unit: str, paths: list[Path], measure: Callable[[Path], Sample]) -> None:
        samples = {}
        for path in paths if runner.wants(f"corpus/{name}") else []:
            try:
                samples[path] = measure(path)
            except Failure as failure:
                runner.failures[f"corpus/{name}"] = f"{path.relative_to(corpus)}: {failure}"
        if not samples:
            return
        total = Sample(sum(it.seconds for it in samples.values()), sum(it.work for it in samples.values()))
        # The one that loses most time against the mean, since a tiny file's cost is all overhead.
        worst = max(samples, key=lambda path: samples[path].seconds - total.cost * samples[path].work)
        line = [f"corpus/{name}", str(len(samples)), duration(total.seconds), duration(total.cost), unit]
        lines.append([*line, str(worst.relative_to(corpus)), duration(samples[worst].cost)])

    def run(name: str, path: Path) -> Sample:
        return COMMANDS[name].measure(Job(runner, path, start_up))

    add("load", "byte read", [*benches], lambda path: Sample(benches[path].load_seconds, path.stat().st_size))
    add("frame", "event", busy, lambda it: Sample(benches[it].frame_seconds, benches[it].events_per_frame))
    for name, command in COMMANDS.items():
        add(name, command.unit, chosen, partial(run, name))
    return table("The corpus", ["Row", "Scenes", "In all", "Cost", "Per", "Worst scene", "Its cost"], lines)
