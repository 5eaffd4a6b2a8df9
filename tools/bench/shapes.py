"""Scenes whose cost lies in the shape of their ROUTEs or of their tree."""

import itertools

from parts import Dice, add_path, add_spin, boxes, looping_timer, shared_timers, track
from scene import Child, Is, Node, Plain, Proto, Scene, node, scalars


def add_ring(scene: Scene, dice: Dice, timer: Node, label: str, length: int) -> None:
    """Add Transforms that pass a translation round, and an interpolator that starts it."""
    ring = [scene.add("Transform", f"Link{label}_{index}") for index in range(length)]
    add_path(scene, dice, timer, f"Path{label}", ring[0])
    for source, target in itertools.pairwise([*ring, ring[0]]):
        scene.route(source, "translation", target, "translation")


def cycles(dice: Dice, size: int) -> Scene:
    """Many loops of four ROUTEs."""
    scene = Scene()
    for index, timer in shared_timers(scene, dice, size):
        add_ring(scene, dice, timer, str(index), 4)
    return scene


def long_cycle(dice: Dice, size: int) -> Scene:
    scene = Scene()
    add_ring(scene, dice, looping_timer(scene, dice, "Clock"), "0", size)
    return scene


def feedback(dice: Dice, size: int) -> Scene:
    """Timers that restart themselves, and so run within a loop, each with an interpolator after it."""
    scene = Scene()
    for index in range(size):
        timer = scene.add("TimeSensor", f"Clock{index}", cycleInterval=dice.cycle() / 4)
        gate, trigger = scene.add("BooleanFilter", f"Gate{index}"), scene.add("TimeTrigger", f"Again{index}")
        scene.route(timer, "isActive", gate, "set_boolean")
        scene.route(gate, "inputNegate", trigger, "set_boolean")
        scene.route(trigger, "triggerTime", timer, "startTime")
        add_path(scene, dice, timer, f"Path{index}", scene.add("Transform", f"Mover{index}"))
        scene.events.append(f"0 {timer.name}.startTime now")
    return scene


def fan_in(dice: Dice, size: int) -> Scene:
    """Running interpolators, all routed to one field."""
    scene = Scene()
    target = scene.add("Transform", "Mover0")
    for index, timer in shared_timers(scene, dice, size):
        add_path(scene, dice, timer, f"Path{index}", target)
    return scene


def relays(dice: Dice, size: int) -> Scene:
    """One interpolator, routed to many fields that each pass its value to one more."""
    scene = Scene()
    hub = scene.add("Transform", "Hub")
    add_path(scene, dice, looping_timer(scene, dice, "Clock"), "Path", hub)
    for index in range(size):
        relay = scene.add("Transform", f"Relay{index}")
        scene.route(hub, "translation", relay, "translation")
        scene.route(relay, "translation", scene.add("Transform", f"Mover{index}"), "translation")
    return scene


def long_chain(dice: Dice, size: int) -> Scene:
    """One line of interpolators, so that each level of the schedule holds one node."""
    scene = Scene()
    timer = looping_timer(scene, dice, "Clock")
    source = track(scene, timer, "ScalarInterpolator", "Start", [0, 1], scalars([0, 1]))
    for index in range(size):
        link = scene.add("ScalarInterpolator", f"Link{index}", key=scalars([0, 1]), keyValue=scalars([1, 0]))
        scene.route(source, "value_changed", link, "set_fraction")
        source = link
    return scene


def deep_trees(dice: Dice, size: int) -> Scene:
    """Ten lines of nested Transforms, of which every tenth turns."""
    scene, shapes = Scene(), boxes()
    for tree, timer in shared_timers(scene, dice, 10):
        children = scene.nodes
        for depth in range(size // 10):
            below: list[Child] = [next(shapes)]
            limb = node("Transform", f"Limb{tree}_{depth}", translation=(0, 0.1, 0), children=below)
            children.append(limb)
            children = below
            if depth % 10 == 0:
                add_spin(scene, dice, timer, f"Spin{tree}_{depth}", limb)
    return scene


def nested_protos(dice: Dice, size: int) -> Scene:
    """Instances of a PROTO that passes a field down, by IS, through instances of three more."""
    interface: list[tuple[str, str, Plain]] = [("SFVec3f", "place", (0, 0, 0))]
    scene, inner = Scene(), node("Transform", translation=Is("place"))
    for level in range(4):
        body = Scene([node("Transform", center=Is("place"), children=[inner])])
        scene.protos[f"Level{level}"] = Proto(interface, body)
        inner = node(f"Level{level}", place=Is("place"))
    for index, timer in shared_timers(scene, dice, size):
        add_path(scene, dice, timer, f"Path{index}", scene.add(inner.type, f"Mover{index}"), "place")
    return scene


def mistakes(dice: Dice, size: int) -> Scene:
    """A misspelt field and a ROUTE to a misspelt node for each mover: much to warn of."""
    scene = Scene()
    for index, timer in shared_timers(scene, dice, size):
        scene.add("Transform", f"Mover{index}", translaton=(0, 0, 0))
        add_path(scene, dice, timer, f"Path{index}", node("Transform", f"Movre{index}"))
    return scene
