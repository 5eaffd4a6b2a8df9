"""Inputs that are not one generated scene graph: the other animation systems, JSON, Inlines and tests."""

import json
import math
import struct
from pathlib import Path

from parts import Dice
from workloads import movers
from writers import write

HEADER = "#X3D V4.0 utf8\n"


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def nebula(dice: Dice, folder: Path, joints: int) -> Path:
    """One clip of 200 keys that drives a chain of 50 Transforms in each of several figures."""
    keys, stride, figures = 200, 100, joints // 50
    clip = b"2XAN" + struct.pack("<iiiiiiffi", 1, keys * stride, 150, 0, keys, stride, 0.04, 0, 1)
    for joint in range(50):
        for kind, first in (3, 2 * joint), (2, 2 * joint + 1), (0, -1):
            clip += struct.pack("<iii4f", kind, first, 1, 1, 1, 1, 0)
    for _ in range(keys * 50):
        angle = dice.uniform(-1, 1)
        clip += struct.pack("<8f", dice.random(), 0, 0, 0, 0, 0, math.sin(angle), math.cos(angle))
    (folder / "clip.nax2").write_bytes(clip)
    text = HEADER + "DEF Clock TimeSensor { loop TRUE }\n"
    for figure in range(figures):
        names = [f"J{figure}_{joint}" for joint in range(50)]
        text += "".join(f"DEF {name} Transform {{ children " for name in names) + "[ ]" + " }" * 50
        targets = " ".join(f"USE {name}" for name in names)
        text += f'\nDEF C{figure} AnimationCurves {{ url "clip.nax2" targets [ {targets} ] }}\n'
        text += f"ROUTE Clock.elapsedTime TO C{figure}.set_time\n"
    return written(folder / "nebula.x3dv", text)


def frames(dice: Dice, folder: Path, animations: int) -> Path:
    """Animations of 20 frames, which change about every third step."""
    text = HEADER + "DEF F Group { }\n"
    for _ in range(animations):
        behaviour = f"AnimationBehaviour {{ period {dice.uniform(0.03, 0.07):.4f} }}"
        text += f"FrameAnimation {{ children [ {'USE F ' * 20}] behaviours {behaviour} }}\n"
    return written(folder / "frames.x3dv", text)


def figure(dice: Dice, folder: Path, limbs: int) -> Path:
    def limb() -> str:
        turn = f"rotate-animate {dice.choice('xyz')},{dice.randrange(6)},{dice.random():.3f}"
        return f"{{ translate x,{dice.randrange(100)} {turn} drawBox 0,0,0,1,1,1 }}\n"

    return written(folder / "figure.mm", "".join(limb() for _ in range(limbs)))


def capture(dice: Dice, folder: Path, joints: int) -> Path:
    """200 frames, one for each step."""
    joint = "{ OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation"
    text = f"HIERARCHY\nROOT Root\n{joint}\n"
    text += "".join(f"JOINT J{i}\n{joint} }}\n" for i in range(joints - 1))
    text += f"}}\nMOTION\nFrames: 200\nFrame Time: {1 / 60}\n"
    for _ in range(200):
        text += " ".join(f"{dice.uniform(-90, 90):.3f}" for _ in range(3 * joints)) + "\n"
    return written(folder / "capture.bvh", text)


def json_paths(dice: Dice, folder: Path, count: int) -> Path:
    """Transforms that interpolators move, in the JSON encoding."""

    def route(*ends: str) -> object:
        return {"ROUTE": dict(zip(("@fromNode", "@fromField", "@toNode", "@toField"), ends, strict=True))}

    children: list[object] = [{"TimeSensor": {"@DEF": "Clock", "@loop": True, "@cycleInterval": 5}}]
    for index in range(count):
        keys = dice.keys()
        places = [part for place in dice.path(len(keys)) for part in place]
        children += [
            {"Transform": {"@DEF": f"Mover{index}"}},
            {"PositionInterpolator": {"@DEF": f"Path{index}", "@key": keys, "@keyValue": places}},
            route("Clock", "fraction_changed", f"Path{index}", "set_fraction"),
            route(f"Path{index}", "value_changed", f"Mover{index}", "translation"),
        ]
    document = {"X3D": {"@profile": "Immersive", "@version": "4.0", "Scene": {"-children": children}}}
    return written(folder / "paths.x3dj", json.dumps(document))


def inlines(dice: Dice, folder: Path, count: int) -> Path:
    """Inlines of ten files of two movers, each watched by a LoadSensor."""
    for part in range(10):
        write(movers(dice, 2), "x3dv", folder / f"part{part}.x3dv")
    lines = (
        f'DEF Part{index} Inline {{ url "part{dice.randrange(10)}.x3dv" }}\n'
        f"LoadSensor {{ children USE Part{index} }}\n"
        for index in range(count)
    )
    return written(folder / "inlines.x3dv", HEADER + "".join(lines))


def suite(dice: Dice, folder: Path, count: int) -> Path:
    """A folder of tests. Each has a scene of its own, so no load is shared."""
    for index in range(count):
        write(movers(dice, 2), "x3dv", folder / f"{index}.x3dv")
        written(folder / f"{index}.x3test", f"scene {index}.x3dv\nuntil 10\nsnapshot Mover1.translation\n")
    return folder
