"""Scenes of HAnim characters."""

import itertools
import math
from dataclasses import dataclass

from parts import Dice, add_spin, grid_triangles, looping_timer, track
from scene import Child, Node, Scene, Use, Vector, integers, node, scalars, vectors


@dataclass(frozen=True)
class Bone:
    name: str
    parent: int  # index of an earlier bone, or -1
    centre: Vector


def skeleton() -> list[Bone]:
    """Sixty joints with standard HAnim names, parents before children."""
    bones = [Bone("humanoid_root", -1, (0, 0.92, 0))]

    def limb(parent: int, side: str, names: str, step: Vector) -> int:
        for name in names.split():
            centre = tuple(round(c + s, 4) for c, s in zip(bones[parent].centre, step, strict=True))
            bones.append(Bone(side + name, parent, centre))
            parent = len(bones) - 1
        return parent

    pelvis = limb(0, "", "sacroiliac", (0, -0.02, 0))
    chest = limb(0, "", "vl5 vl3 vl1 vt10 vt6 vt1", (0, 0.09, 0))
    limb(chest, "", "vc4 vc2 skullbase temporomandibular", (0, 0.05, 0.01))
    for side, x in (("l_", 1), ("r_", -1)):
        limb(pelvis, side, "hip knee talocrural metatarsophalangeal_2", (0.04 * x, -0.22, 0))
        collar = limb(chest, side, "sternoclavicular acromioclavicular shoulder", (0.07 * x, 0, 0))
        wrist = limb(collar, side, "elbow radiocarpal", (0.01 * x, -0.28, 0))
        thumb = "carpometacarpal_1 metacarpophalangeal_1 carpal_interphalangeal_1"
        limb(wrist, side, thumb, (0, -0.02, 0.02))
        for n in range(2, 6):
            finger = (
                f"metacarpophalangeal_{n} carpal_proximal_interphalangeal_{n} "
                f"carpal_distal_interphalangeal_{n}"
            )
            limb(wrist, side, finger, (0, -0.04, 0.01 * (3 - n)))
    return bones


def make_joints(prefix: str, bones: list[Bone]) -> list[Node]:
    """A joint for each bone, within its parent's."""
    children: list[list[Child]] = [[] for _ in bones]
    joints = [
        node("HAnimJoint", prefix + bone.name, name=bone.name, center=bone.centre, children=below)
        for bone, below in zip(bones, children, strict=True)
    ]
    for bone, joint in zip(bones[1:], joints[1:], strict=True):
        children[bone.parent].append(joint)
    return joints


SKIN_ROWS, SKIN_COLUMNS = 500, 10
DISPLACED_JOINTS = (*["skullbase"] * 4, "temporomandibular", "vt6", "l_elbow", "r_elbow")
DISPLACER_VERTICES = 100
RIGID_PATCH = 120


def bind_skin(dice: Dice, bones: list[Bone]) -> tuple[list[Vector], list[dict[int, float]]]:
    """Return the rest positions and, for each joint, its {vertex: weight}.

    Each displaced joint owns RIGID_PATCH vertices outright. Displacers move only those,
    so displacing before or after skinning gives the same result.
    """
    homes = [
        (joint, 1)
        for joint, bone in enumerate(bones)
        if bone.name in DISPLACED_JOINTS
        for _ in range(RIGID_PATCH)
    ]
    while len(homes) < SKIN_ROWS * SKIN_COLUMNS:
        homes.append((dice.randrange(len(bones)), dice.randint(1, 4)))
    homes.sort(key=lambda home: home[0])
    closest = [
        sorted(range(len(bones)), key=[math.dist(a.centre, b.centre) for b in bones].__getitem__)
        for a in bones
    ]
    weights: list[dict[int, float]] = [{} for _ in bones]
    for vertex, (home, count) in enumerate(homes):
        joints = [home, *dice.sample(closest[home][1:6], count - 1)]
        cuts = [0, *sorted(dice.sample(range(1, 1000), count - 1)), 1000]
        shares = sorted((b - a for a, b in itertools.pairwise(cuts)), reverse=True)
        for joint, share in zip(joints, shares, strict=True):
            weights[joint][vertex] = share / 1000
    return [dice.near(bones[home].centre, 0.06) for home, _ in homes], weights


def add_displacer(
    scene: Scene, dice: Dice, timer: Node, prefix: str, number: int, weights: dict[int, float]
) -> Node:
    rigid = [vertex for vertex, weight in weights.items() if weight == 1]
    name = f"bulge{number}_action"
    displacer = node(
        "HAnimDisplacer",
        prefix + name,
        name=name,
        coordIndex=integers(sorted(dice.sample(rigid, DISPLACER_VERTICES))),
        displacements=vectors([dice.near((0, 0, 0), 0.03) for _ in range(DISPLACER_VERTICES)]),
    )
    keys = dice.keys()
    values = scalars(round(dice.random(), 4) for _ in keys)
    blend = track(scene, timer, "ScalarInterpolator", f"{prefix}Blend{number}", keys, values)
    scene.route(blend, "value_changed", displacer, "weight")
    return displacer


def add_humanoid(scene: Scene, dice: Dice, index: int, shuffled: bool, normals: bool) -> None:
    prefix, bones = f"H{index}_", skeleton()
    body = looping_timer(scene, dice, prefix + "BodyClock")
    face = looping_timer(scene, dice, prefix + "FaceClock")
    points, weights = bind_skin(dice, bones)
    # The variants have dice of their own, so that all else is as in the plain crowd.
    spare = Dice(index)
    if shuffled:
        places = spare.sample(range(len(points)), len(points))
        points = [point for _, point in sorted(zip(places, points, strict=True))]
        weights = [dict(sorted((places[vertex], share) for vertex, share in it.items())) for it in weights]
    joints = make_joints(prefix, bones)
    for number, (bone, joint) in enumerate(zip(bones, joints, strict=True)):
        joint.fields["skinCoordIndex"] = integers(weights[number])
        joint.fields["skinCoordWeight"] = scalars(weights[number].values())
        joint.fields["displacers"] = [
            add_displacer(scene, dice, face, prefix, slot, weights[number])
            for slot, owner in enumerate(DISPLACED_JOINTS)
            if owner == bone.name
        ]
        joint.fields["children"] = joint.fields.pop("children")  # written last
        add_spin(scene, dice, body, f"{prefix}Spin{number}", joint, 0.6)
    surface = node(
        "IndexedFaceSet",
        coordIndex=grid_triangles(SKIN_ROWS, SKIN_COLUMNS),
        coord=Use("Coordinate", prefix + "Skin"),
    )
    humanoid = scene.add(
        "HAnimHumanoid",
        prefix + "Humanoid",
        name="Humanoid",
        version="2.0",
        translation=(2.0 * (index % 10), 0.0, 2.0 * (index // 10)),
        skeleton=[joints[0]],
        skinCoord=node("Coordinate", prefix + "Skin", point=vectors(points)),
        skin=[node("Shape", geometry=surface)],
        joints=[Use("HAnimJoint", prefix + bone.name) for bone in bones],
    )
    if normals:
        normal = node("Normal", prefix + "Normals", vector=vectors([spare.rotation()[:3] for _ in points]))
        humanoid.fields = {"skinNormal": normal, **humanoid.fields}
        surface.fields["normal"] = normal.use()


def crowd(dice: Dice, size: int, shuffled: bool = False, normals: bool = False) -> Scene:
    scene = Scene(components={"HAnim": 2})
    for index in range(size):
        add_humanoid(scene, dice, index, shuffled, normals)
    return scene


def characters(dice: Dice, size: int) -> Scene:
    """Skeletons with eight animations routed to each joint, of which one runs."""
    scene, bones = Scene(components={"HAnim": 2}), skeleton()
    for index in range(size):
        joints = make_joints(f"H{index}_", bones)
        scene.add("HAnimHumanoid", skeleton=[joints[0]])
        running = dice.randrange(8)
        for animation in range(8):
            label = f"{index}_{animation}"
            timer = looping_timer(scene, dice, f"Clock{label}")
            timer.fields["enabled"] = animation == running
            for number, joint in enumerate(joints):
                add_spin(scene, dice, timer, f"Spin{label}_{number}", joint)
    return scene


def motions(dice: Dice, size: int) -> Scene:
    """Skeletons that each play an HAnimMotion, a frame of it at each step."""
    scene, bones = Scene(components={"HAnim": 3}), skeleton()
    for index in range(size):
        motion = node(
            "HAnimMotion",
            loop=True,
            frameDuration=1 / 60,
            joints=" ".join(bone.name for bone in bones),
            channels=" ".join("3 Zrotation Xrotation Yrotation" for _ in bones),
            values=scalars(round(dice.uniform(-90, 90), 2) for _ in range(30 * 3 * len(bones))),
        )
        scene.add("HAnimHumanoid", skeleton=[make_joints(f"H{index}_", bones)[0]], motions=[motion])
    return scene
