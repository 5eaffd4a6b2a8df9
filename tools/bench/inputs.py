"""The table of generated inputs."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import behaviours
import formats
import humanoids
import shapes
import workloads
from parts import Dice, Generator
from writers import write

Maker = Callable[[Dice, Path, int], Path]

sys.setrecursionlimit(10_000)  # the writers recurse down the deep trees


@dataclass(frozen=True)
class Input:
    make: Maker
    # Of the small input. The large one is ten times that.
    size: int
    # What a frame's cost is divided by: the events that ROUTEs carry, or so many of this for each of `size`.
    unit: str = "event"
    each: int = 1


def scene(build: Generator, encoding: str = "x3dv") -> Maker:
    def make(dice: Dice, folder: Path, size: int) -> Path:
        path = folder / f"scene.{encoding}"
        write(build(dice, size), encoding, path)
        return path

    return make


VERTICES = humanoids.SKIN_ROWS * humanoids.SKIN_COLUMNS

# A unit of "frame" is for scenes in which little happens, however large they are.
INPUTS = {
    "movers": Input(scene(workloads.movers), 1000),
    "movers-xml": Input(scene(workloads.movers, "x3d"), 1000),
    "paths-json": Input(formats.json_paths, 1000),
    "idle": Input(scene(workloads.idle), 1000, "frame"),
    "chain": Input(scene(workloads.chain), 10),
    "protos": Input(scene(workloads.protos), 2000),
    "nested-protos": Input(scene(shapes.nested_protos), 500),
    "inlines": Input(formats.inlines, 500),
    "mesh": Input(scene(workloads.mesh), 2, "frame"),
    "mesh-xml": Input(scene(workloads.mesh, "x3d"), 2, "frame"),
    "mistakes": Input(scene(shapes.mistakes), 500),
    "timers": Input(scene(behaviours.timers), 1000),
    "sounds": Input(scene(behaviours.sounds), 500),
    "colours": Input(scene(behaviours.colours), 500),
    "splines": Input(scene(behaviours.splines), 500),
    "squads": Input(scene(behaviours.squads), 500),
    "eases": Input(scene(behaviours.eases), 500),
    "sequencers": Input(scene(behaviours.sequencers), 500),
    "logic": Input(scene(workloads.logic), 500),
    "dampers": Input(scene(workloads.dampers), 500),
    "chasers": Input(scene(behaviours.chasers), 200),
    "morph": Input(scene(workloads.morph), 200, "vertex", 20),
    "normals": Input(scene(behaviours.normals), 2000, "vertex"),
    "coordinate-dampers": Input(scene(partial(behaviours.list_followers, family="Damper")), 2000, "vertex"),
    "coordinate-chasers": Input(scene(partial(behaviours.list_followers, family="Chaser")), 1000, "vertex"),
    "crowd": Input(scene(humanoids.crowd), 2, "vertex", VERTICES),
    "crowd-shuffled": Input(scene(partial(humanoids.crowd, shuffled=True)), 2, "vertex", VERTICES),
    "crowd-normals": Input(scene(partial(humanoids.crowd, normals=True)), 2, "vertex", VERTICES),
    "characters": Input(scene(humanoids.characters), 4),
    "motions": Input(scene(humanoids.motions), 10, "node", len(humanoids.skeleton())),
    "cycles": Input(scene(shapes.cycles), 200),
    "long-cycle": Input(scene(shapes.long_cycle), 1000),
    "feedback": Input(scene(shapes.feedback), 300),
    "fan-in": Input(scene(shapes.fan_in), 500),
    "relays": Input(scene(shapes.relays), 1000),
    "long-chain": Input(scene(shapes.long_chain), 1000),
    "deep-trees": Input(scene(shapes.deep_trees), 1000),
    "proximity": Input(scene(partial(behaviours.walk, node_type="ProximitySensor")), 300, "node"),
    "visibility": Input(scene(partial(behaviours.walk, node_type="VisibilitySensor")), 300, "node"),
    "lod": Input(scene(partial(behaviours.walk, node_type="LOD")), 300, "node"),
    "billboards": Input(scene(partial(behaviours.walk, node_type="Billboard")), 300, "node"),
    "transform-sensors": Input(scene(behaviours.transform_sensors), 200, "node"),
    "bystanders": Input(scene(behaviours.bystanders), 300, "frame"),
    "pointing": Input(scene(behaviours.pointing), 500, "frame"),
    "keyboards": Input(scene(behaviours.keyboards), 100, "node"),
    "bindables": Input(scene(behaviours.bindables), 500, "frame"),
    "regrouping": Input(scene(behaviours.regrouping), 500, "frame"),
    "nebula": Input(formats.nebula, 1000, "node"),
    "frame-animations": Input(formats.frames, 1000, "node"),
    "motion-machine": Input(formats.figure, 1000, "node"),
    "bvh": Input(formats.capture, 200, "node"),
}


@cache
def generate(make: Maker, size: int, seed: int, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return make(Dice(seed), folder, size)
