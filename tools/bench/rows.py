"""Times x3flow on generated inputs, each at two sizes: rows.py BUILD_DIRECTORY"""

import json
import math
import random
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

HEADER = "#X3D V4.0 utf8\n"
RUNS = 5


def nebula(folder: Path, joints: int) -> Path:
    """One clip of 200 keys that drives a chain of 50 Transforms in each of several figures."""
    keys, stride, figures = 200, 100, joints // 50
    clip = b"2XAN" + struct.pack("<iiiiiiffi", 1, keys * stride, 150, 0, keys, stride, 0.04, 0, 1)
    for joint in range(50):
        for kind, first in (3, 2 * joint), (2, 2 * joint + 1), (0, -1):
            clip += struct.pack("<iii4f", kind, first, 1, 1, 1, 1, 0)
    for _ in range(keys * 50):
        angle = random.uniform(-1, 1)
        clip += struct.pack("<8f", random.random(), 0, 0, 0, 0, 0, math.sin(angle), math.cos(angle))
    (folder / "clip.nax2").write_bytes(clip)
    text = HEADER + "DEF Clock TimeSensor { loop TRUE }\n"
    for figure in range(figures):
        names = [f"J{figure}_{joint}" for joint in range(50)]
        text += "".join(f"DEF {name} Transform {{ children " for name in names) + "[ ]" + " }" * 50
        targets = " ".join(f"USE {name}" for name in names)
        text += f'\nDEF C{figure} AnimationCurves {{ url "clip.nax2" targets [ {targets} ] }}\n'
        text += f"ROUTE Clock.elapsedTime TO C{figure}.set_time\n"
    return written(folder / "nebula.x3dv", text)


def frames(folder: Path, animations: int) -> Path:
    """Animations of 20 frames, which change about every third step."""
    text = HEADER + "DEF F Group { }\n"
    for _ in range(animations):
        behaviour = f"AnimationBehaviour {{ period {random.uniform(0.03, 0.07):.4f} }}"
        text += f"FrameAnimation {{ children [ {'USE F ' * 20}] behaviours {behaviour} }}\n"
    return written(folder / "frames.x3dv", text)


def figure(folder: Path, limbs: int) -> Path:
    def limb() -> str:
        turn = f"rotate-animate {random.choice('xyz')},{random.randrange(6)},{random.random():.3f}"
        return f"{{ translate x,{random.randrange(100)} {turn} drawBox 0,0,0,1,1,1 }}\n"

    return written(folder / "figure.mm", "".join(limb() for _ in range(limbs)))


def capture(folder: Path, joints: int) -> Path:
    """200 frames, one for each step."""
    joint = "{ OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation"
    text = f"HIERARCHY\nROOT Root\n{joint}\n"
    text += "".join(f"JOINT J{i}\n{joint} }}\n" for i in range(joints - 1))
    text += f"}}\nMOTION\nFrames: 200\nFrame Time: {1 / 60}\n"
    for _ in range(200):
        text += " ".join(f"{random.uniform(-90, 90):.3f}" for _ in range(3 * joints)) + "\n"
    return written(folder / "capture.bvh", text)


def movers(folder: Path, count: int) -> Path:
    text = HEADER + "DEF Clock TimeSensor { loop TRUE }\n"
    for i in range(count):
        text += f"""DEF M{i} Transform {{ }}
            DEF P{i} PositionInterpolator {{ key [ 0 1 ] keyValue [ 0 0 0 {i} 1 1 ] }}
            ROUTE Clock.fraction_changed TO P{i}.set_fraction
            ROUTE P{i}.value_changed TO M{i}.translation\n"""
    return written(folder / "movers.x3dv", text)


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def seconds_of(*commands: Sequence[object]) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_formats(x3flow: Path, folder: Path) -> None:
    rows: list[tuple[str, Callable[[Path, int], Path]]] = [
        ("Nebula joints", nebula),
        ("frame animations", frames),
        ("figure limbs", figure),
        ("BVH joints", capture),
    ]
    print(f"{'':18}{'size':>8}{'load ms':>10}{'frame us':>10}{'ns each':>10}")
    for name, make in rows:
        for size in 100, 10_000:
            scene = make(folder, size)
            runs = [json.loads(output_of(x3flow, "bench", scene)) for _ in range(RUNS)]
            load, frame = (min(run[key] for run in runs) for key in ("load_ms", "frame_us"))
            print(f"{name:18}{size:8}{load:10.1f}{frame:10.2f}{1000 * frame / size:10.1f}")


def time_tests(x3flow: Path, folder: Path) -> None:
    """Each test has a scene of its own, so no load is shared."""
    scenes = []
    for i in range(1000):
        (folder / "tests" / str(i)).mkdir(parents=True)
        scenes.append(movers(folder / "tests" / str(i), 2))
        written(scenes[-1].with_suffix(".x3test"), "scene movers.x3dv\nuntil 10\nsnapshot M1.translation\n")
    seconds_of([x3flow, "test", folder / "tests", "--update"])
    tests = seconds_of([x3flow, "test", folder / "tests", "--jobs", "1"])
    runs = seconds_of(*([x3flow, "run", scene, "--watch", "M1.translation"] for scene in scenes))
    print(f"1000 tests of 600 frames: {tests:.2f} s on one thread; 1000 launches of run: {runs:.2f} s")


def main(build: Path) -> None:
    random.seed(1)
    with tempfile.TemporaryDirectory() as scratch:
        time_formats(build / "x3flow", Path(scratch))
        time_tests(build / "x3flow", Path(scratch))
        print(output_of(build / "x3flow_bench_api", movers(Path(scratch), 1000)), end="")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
