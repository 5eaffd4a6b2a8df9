"""Writes a seeded scene of one of the kinds that are compared with other engines."""

import argparse
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from humanoids import crowd
from parts import LONG_AGO, Dice, add_mover, boxes, fader, grid_triangles, looping_timer, shared_timers, track
from scene import Is, Many, Node, Plain, Proto, Scene, Use, Value, integers, node, scalars, vectors
from writers import ENCODINGS, write


def movers(dice: Dice, size: int) -> Scene:
    scene, shapes = Scene(), boxes()
    for index, timer in shared_timers(scene, dice, size):
        add_mover(scene, dice, timer, str(index), next(shapes))
    return scene


def idle(dice: Dice, size: int) -> Scene:
    scene = movers(dice, 10)
    for first in range(0, size, 10):
        timer = scene.add(
            "TimeSensor", f"ClockIdle{first // 10}", cycleInterval=dice.cycle(), startTime=LONG_AGO
        )
        for index in range(first, min(first + 10, size)):
            add_mover(scene, dice, timer, f"Idle{index}", Use("Shape", "Cube"))
    return scene


def chain(dice: Dice, size: int) -> Scene:
    scene = Scene()
    for number in range(100):
        source, output = looping_timer(scene, dice, f"Clock{number}"), "fraction_changed"
        for depth in range(size):
            # Slopes near +1 or -1: the composed map neither collapses nor amplifies rounding.
            keys = dice.keys()
            steps = ((b - a) * dice.uniform(0.85, 1.15) for a, b in itertools.pairwise(keys))
            rising = list(itertools.accumulate(steps, initial=0.0))
            flip = dice.random() < 0.5
            values = scalars(abs(flip - round(value / rising[-1], 6)) for value in rising)
            link = scene.add(
                "ScalarInterpolator", f"Link{number}_{depth}", key=scalars(keys), keyValue=values
            )
            scene.route(source, output, link, "set_fraction")
            source, output = link, "value_changed"
        fader(scene, source, f"Fade{number}")
    return scene


def dampers(dice: Dice, size: int) -> Scene:
    return followers(dice, size, "Damper", lambda: {"order": 3, "tau": round(dice.uniform(0.05, 0.5), 3)})


def followers(dice: Dice, size: int, family: str, settings: Callable[[], dict[str, Value]]) -> Scene:
    scene, shapes = Scene(components={"Followers": 1}), boxes()
    for index, timer in shared_timers(scene, dice, size):
        keys = dice.keys()
        if dice.random() < 0.5:
            kind, target, values = "Position", "translation", dice.path(len(keys))
        else:
            kind, target, values = "Orientation", "rotation", [dice.rotation() for _ in keys]
        goal = track(scene, timer, f"{kind}Interpolator", f"Goal{index}", keys, vectors(values))
        follower = scene.add(
            kind + family,
            f"{family}{index}",
            **settings(),
            initialValue=values[0],
            initialDestination=values[0],
        )
        mover = scene.add("Transform", f"Mover{index}", children=[next(shapes)])
        scene.route(goal, "value_changed", follower, "set_destination")
        scene.route(follower, "value_changed", mover, target)
    return scene


def choose_on_boolean(scene: Scene, source: Node, output: str, switch: Node, index: int) -> None:
    """Select child 1 on TRUE and child 0 on FALSE; the triggers only ever see TRUE."""
    for choice, label in ((1, "On"), (0, "Off")):
        gate = scene.add("BooleanFilter", f"Filter{label}{index}")
        trigger = scene.add("IntegerTrigger", f"Trigger{label}{index}", integerKey=choice)
        scene.route(source, output, gate, "set_boolean")
        scene.route(gate, "inputTrue", trigger, "set_boolean")
        scene.route(trigger, "triggerValue", switch, "whichChoice")
        source, output = gate, "inputNegate"


def one_shot_on_true(scene: Scene, dice: Dice, source: Node, index: int) -> None:
    gate = scene.add("BooleanFilter", f"Filter{index}")
    trigger = scene.add("TimeTrigger", f"Trigger{index}")
    length = round(dice.uniform(0.1, 1), 3)
    shot = scene.add("TimeSensor", f"Shot{index}", cycleInterval=length, startTime=LONG_AGO)
    scene.route(source, "value_changed", gate, "set_boolean")
    scene.route(gate, "inputTrue", trigger, "set_boolean")
    scene.route(trigger, "triggerTime", shot, "startTime")
    keys = dice.keys()
    values = scalars(round(dice.random(), 4) for _ in keys)
    ramp = track(scene, shot, "ScalarInterpolator", f"Ramp{index}", keys, values)
    fader(scene, ramp, f"Fade{index}")


def logic(dice: Dice, size: int) -> Scene:
    scene, shapes = Scene(), boxes()

    def switch(name: str, count: int) -> Node:
        return scene.add("Switch", name, children=[next(shapes) for _ in range(count)])

    for index, timer in shared_timers(scene, dice, size):
        keys, name = dice.keys(), f"Steps{index}"
        circuit = dice.choice(("pick", "gate", "toggle", "shot"))
        if circuit == "pick":
            choices = integers(dice.randrange(4) for _ in keys)
            steps = track(scene, timer, "IntegerSequencer", name, keys, choices)
            scene.route(steps, "value_changed", switch(f"Pick{index}", 4), "whichChoice")
            continue
        # Starting FALSE keeps triggers out of the first frame, where start-up order varies.
        flags = Many(" ".join(["false", *(dice.choice(("true", "false")) for _ in keys[1:])]))
        steps = track(scene, timer, "BooleanSequencer", name, keys, flags)
        if circuit == "gate":
            choose_on_boolean(scene, steps, "value_changed", switch(f"Gate{index}", 2), index)
        elif circuit == "toggle":
            toggle = scene.add("BooleanToggle", f"Toggle{index}")
            scene.route(steps, "value_changed", toggle, "set_boolean")
            choose_on_boolean(scene, toggle, "toggle", switch(f"Flip{index}", 2), index)
        else:
            one_shot_on_true(scene, dice, steps, index)
    return scene


def morph(dice: Dice, size: int) -> Scene:
    scene = Scene()
    for index in range(20):
        rest = [dice.near((0, 0, 0), 10) for _ in range(size)]
        points = node("Coordinate", f"Points{index}", point=vectors(rest))
        scene.add("Shape", geometry=node("PointSet", coord=points))
        timer, keys = looping_timer(scene, dice, f"Clock{index}"), dice.keys(8)
        poses = vectors([dice.near(point, 1) for _ in keys for point in rest])
        blend = track(scene, timer, "CoordinateInterpolator", f"Morph{index}", keys, poses)
        scene.route(blend, "value_changed", points, "point")
    return scene


def protos(dice: Dice, size: int) -> Scene:
    timer = node("TimeSensor", "Clock", loop=True, cycleInterval=Is("period"))
    path = node("PositionInterpolator", "Path", key=Is("times"), keyValue=Is("places"))
    body = Scene()
    mover = body.add(
        "Transform",
        "Body",
        scale=Is("bulk"),
        children=[node("Shape", geometry=node("Box")), timer, path],
    )
    body.route(timer, "fraction_changed", path, "set_fraction")
    body.route(path, "value_changed", mover, "translation")
    interface: list[tuple[str, str, Plain]] = [
        ("SFTime", "period", 1.0),
        ("MFFloat", "times", scalars([0, 1])),
        ("MFVec3f", "places", vectors([(0, 0, 0), (0, 0, 0)])),
        ("SFVec3f", "bulk", (1, 1, 1)),
    ]
    scene = Scene(protos={"Wanderer": Proto(interface, body)})
    for index in range(size):
        keys = dice.keys()
        scene.add(
            "Wanderer",
            f"Mover{index}",
            period=dice.cycle(),
            times=scalars(keys),
            places=vectors(dice.path(len(keys))),
            bulk=dice.near((1, 1, 1), 0.5),
        )
    return scene


def mesh(dice: Dice, size: int) -> Scene:
    scene, written = Scene(), 0
    while written < size * 1_000_000:
        rows, columns = (round(8 * 25 ** dice.random()) for _ in range(2))
        cells = list(itertools.product(range(rows), range(columns)))
        points = vectors([dice.near((0.1 * row, 0, 0.1 * col), 0.04) for row, col in cells])
        normals = vectors([dice.rotation()[:3] for _ in cells])
        texels = vectors([(row / rows, col / columns) for row, col in cells])
        triangles = grid_triangles(rows, columns)
        written += sum(len(part.text) for part in (points, normals, texels, triangles))
        surface = node(
            "IndexedFaceSet",
            coordIndex=triangles,
            coord=node("Coordinate", point=points),
            normal=node("Normal", vector=normals),
            texCoord=node("TextureCoordinate", point=texels),
        )
        paint = node("Material", diffuseColor=dice.near((0.5, 0.5, 0.5), 0.5))
        shape = node("Shape", appearance=node("Appearance", material=paint), geometry=surface)
        name = f"Part{len(scene.nodes)}"
        scene.add("Transform", name, translation=dice.near((0, 0, 0), 100), children=[shape])
    return scene


@dataclass(frozen=True)
class Kind:
    build: Callable[[Dice, int], Scene]
    default_size: int
    in_vrml97: bool


KINDS = {
    "movers": Kind(movers, 10_000, True),
    "chain": Kind(chain, 100, True),
    "dampers": Kind(dampers, 5_000, False),
    "logic": Kind(logic, 5_000, False),
    "morph": Kind(morph, 10_000, True),
    "crowd": Kind(crowd, 50, False),
    "protos": Kind(protos, 5_000, True),
    "idle": Kind(idle, 100_000, True),
    "mesh": Kind(mesh, 50, True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--size", type=int, help="meaning and default depend on the kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--encoding", choices=ENCODINGS, default="x3d")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()

    kind = KINDS[args.kind]
    size = kind.default_size if args.size is None else args.size
    if size < 1:
        parser.error("--size must be at least 1")
    if args.encoding == "wrl" and not kind.in_vrml97:
        parser.error(f"VRML97 lacks the nodes that {args.kind} needs")
    write(kind.build(Dice(args.seed), size), args.encoding, args.output)


if __name__ == "__main__":
    main()
