"""Random values, and the pieces that many generated scenes share."""

import itertools
import math
import random
from collections.abc import Callable, Iterator

from scene import Child, Many, Node, Scene, Use, Vector, integers, node, scalars, vectors

# A non-looping TimeSensor with this startTime has finished before t=0.
LONG_AGO = -100.0


class Dice(random.Random):
    """Random values shaped like authored animation."""

    def keys(self, count: int = 0) -> list[float]:
        """Strictly increasing keys from 0 to 1; by default 2-40, short lists commonest."""
        count = count or round(2 * 20 ** self.random())
        inner = sorted(self.sample(range(1, 10000), count - 2))
        return [0.0, *(key / 10000 for key in inner), 1.0]

    def cycle(self) -> float:
        return round(self.uniform(1, 12), 3)

    def near(self, centre: Vector, radius: float) -> Vector:
        return tuple(round(c + radius * (2 * self.random() - 1), 4) for c in centre)

    def path(self, count: int) -> list[Vector]:
        centre = self.near((0, 0, 0), 100)
        return [self.near(centre, 5) for _ in range(count)]

    def rotation(self, limit: float = 1.5) -> Vector:
        """A turn of under `limit` radians, so the shortest path between two is unambiguous.

        One in four is written the long way round, which interpolators must undo.
        """
        z, azimuth = self.uniform(-1, 1), self.uniform(0, math.tau)
        ring = math.sqrt(1 - z * z)
        x, y, angle = ring * math.cos(azimuth), ring * math.sin(azimuth), self.uniform(0.05, limit)
        turn = (-x, -y, -z, math.tau - angle) if self.random() < 0.25 else (x, y, z, angle)
        return tuple(round(part, 4) for part in turn)


Generator = Callable[[Dice, int], Scene]


def looping_timer(scene: Scene, dice: Dice, name: str) -> Node:
    return scene.add("TimeSensor", name, cycleInterval=dice.cycle(), loop=True)


def shared_timers(scene: Scene, dice: Dice, count: int) -> Iterator[tuple[int, Node]]:
    """Yield (index, timer) `count` times, with a new looping timer for every ten."""
    for first in range(0, count, 10):
        timer = looping_timer(scene, dice, f"Clock{first // 10}")
        for index in range(first, min(first + 10, count)):
            yield index, timer


def track(
    scene: Scene, timer: Node, node_type: str, name: str, keys: list[float], values: Many
) -> Node:
    """Add an interpolator or sequencer driven by `timer`."""
    made = scene.add(node_type, name, key=scalars(keys), keyValue=values)
    scene.route(timer, "fraction_changed", made, "set_fraction")
    return made


def boxes() -> Iterator[Child]:
    """One Shape, then USE references to it."""
    yield node("Shape", "Cube", geometry=node("Box"))
    yield from itertools.repeat(Use("Shape", "Cube"))


def fader(scene: Scene, source: Node, name: str) -> None:
    """Route a float output to the transparency of a new Material."""
    material = node("Material", name)
    scene.add("Shape", appearance=node("Appearance", material=material), geometry=node("Box"))
    scene.route(source, "value_changed", material, "transparency")


def add_path(
    scene: Scene, dice: Dice, timer: Node, name: str, target: Node, field: str = "translation"
) -> None:
    keys = dice.keys()
    path = track(scene, timer, "PositionInterpolator", name, keys, vectors(dice.path(len(keys))))
    scene.route(path, "value_changed", target, field)


def add_spin(scene: Scene, dice: Dice, timer: Node, name: str, target: Node, limit: float = 1.5) -> None:
    keys = dice.keys()
    turns = vectors([dice.rotation(limit) for _ in keys])
    spin = track(scene, timer, "OrientationInterpolator", name, keys, turns)
    scene.route(spin, "value_changed", target, "rotation")


def add_mover(scene: Scene, dice: Dice, timer: Node, label: str, shape: Child) -> Node:
    mover = scene.add("Transform", f"Mover{label}", children=[shape])
    add_path(scene, dice, timer, f"Path{label}", mover)
    add_spin(scene, dice, timer, f"Spin{label}", mover)
    return mover


def grid_triangles(rows: int, columns: int) -> Many:
    corners = (row * columns + col for row in range(rows - 1) for col in range(columns - 1))
    return integers(
        index
        for a in corners
        for index in (a, a + columns, a + 1, -1, a + 1, a + columns, a + columns + 1, -1)
    )
