"""The rows on generated inputs: frames, loads, commands, the APIs and start-up."""

import json
import statistics
import subprocess
import time
from functools import cache, partial
from pathlib import Path

import formats
from behaviours import FRAMES
from commands import COMMANDS, Command, Job
from inputs import INPUTS
from runner import Failure, Runner, Sample, Words
from tables import duration, table

# The inputs that each call of the APIs is timed on, and its unit.
CALLS = {
    "get": ("field", "movers"),
    "get-many": ("field", "movers"),
    "send": ("field", "movers"),
    "send-many": ("field", "movers"),
    "find-field": ("field", "movers"),
    "events": ("event", "movers"),
    "changes": ("event", "movers"),
    "instances": ("node", "movers deep-trees"),
    "world-matrix": ("node", "movers deep-trees"),
    "snapshot": ("byte", "movers"),
    "restore": ("byte", "movers"),
    "new-world": ("byte", "movers"),
    "edit": ("node", "movers"),
}


def tiny_scene(runner: Runner) -> Path:
    """A timer, two movers with two interpolators each, and a box."""
    return runner.input("movers", 2)


def start_up_seconds(runner: Runner) -> float:
    """Less than any command takes, so that taking it off leaves some time."""
    return min(runner.run([runner.x3flow, "--version"]).seconds for _ in range(10))


def time_scenes(runner: Runner) -> None:
    @cache
    def samples(name: str, size: int) -> dict[str, Sample]:
        scene, unit = runner.input(name, size), INPUTS[name].unit
        bench = runner.bench(scene, FRAMES, runner.runs)
        work = {"event": bench.events_per_frame, "frame": 1}.get(unit, size * INPUTS[name].each)
        return {
            "frame": Sample(bench.frame_seconds, work),
            "load": Sample(bench.load_seconds, scene.stat().st_size, bench.peak_bytes),
        }

    def sample(kind: str, name: str, size: int) -> Sample:
        return samples(name, size)[kind]

    for name, entry in INPUTS.items():
        for kind, unit in ("frame", entry.unit), ("load", "byte read"):
            runner.add_row(f"{kind}/{name}", unit, entry.size, partial(sample, kind, name))


def time_commands(runner: Runner) -> None:
    start_up = start_up_seconds(runner)

    def sample(command: Command, name: str, size: int) -> Sample:
        return command.measure(Job(runner, runner.input(name, size), start_up))

    def sample_suite(size: int) -> Sample:
        job = Job(runner, runner.input("suite", size, formats.suite), start_up)
        runner.run([runner.x3flow, "test", job.scene, "--update"])
        return job.time(["test", job.scene, "--jobs", 1], lambda _: size)

    for label, command in COMMANDS.items():
        for name in command.inputs.split():
            # A command that writes every event gets a smaller scene.
            size = INPUTS[name].size // (5 if command.unit == "byte written" or label == "report" else 1)
            runner.add_row(f"{label}/{name}", command.unit, size, partial(sample, command, name))
    runner.add_row("test/suite", "test", 50, sample_suite)


def time_apis(runner: Runner) -> str:
    """Return a table of the calls whose least possible cost is known."""
    floors: dict[str, list[str]] = {}

    @cache
    def report(call: str, name: str, size: int) -> dict[str, float]:
        output = runner.run([runner.build / "x3flow_bench_api", call, runner.input(name, size)]).output
        times: dict[str, float] = json.loads(output.read_text())
        if times["floor"] and size == INPUTS[name].size:
            each = 1 / times["count"] if CALLS[call][0] == "field" else 1
            floors[call] = [call, *(duration(times[key] * each) for key in ("cpp", "c", "floor"))]
            floors[call] += [f"{times[key] / times['floor']:.1f}" for key in ("cpp", "c")]
        return times

    def sample(api: str, call: str, name: str, size: int) -> Sample:
        times = report(call, name, size)
        return Sample(times[api], times["count"])

    for call, (unit, names) in CALLS.items():
        for name in names.split():
            for api in "cpp", "c":
                measure = partial(sample, api, call, name)
                runner.add_row(f"{api}/{call}/{name}", unit, INPUTS[name].size, measure)
    headings = ["Call", "C++", "C", "Floor", "C++ over floor", "C over floor"]
    return table("Calls beside their floors", headings, [*floors.values()])


def time_start_up(runner: Runner) -> str:
    """Return a table of wall times, since that is what a user waits for."""
    launches: dict[str, Words] = {
        "an empty process": ["true"],
        "x3flow --version": [runner.x3flow, "--version"],
        "x3flow check": [runner.x3flow, "check", tiny_scene(runner)],
        "x3flow run --at 1": [runner.x3flow, "run", tiny_scene(runner), "--at", 1],
    }
    times: dict[str, list[float]] = {name: [] for name in launches}

    def launch_all() -> None:
        for name, words in [*launches.items()] * 100:
            start = time.perf_counter()
            if status := subprocess.call([*map(str, words)], stdout=subprocess.DEVNULL):
                raise Failure(status, name)
            times[name].append(time.perf_counter() - start)

    runner.attempt("start-up", launch_all)
    lines = [
        [name, *map(duration, (min(it), statistics.median(it), min(it) - min(times["an empty process"])))]
        for name, it in times.items()
        if it
    ]
    return table("Start-up, on ten nodes", ["Launch", "Best", "Median", "Beyond an empty process"], lines)
