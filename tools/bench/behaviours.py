"""A scene for each family of behaviours that workloads.py leaves out."""

from collections.abc import Callable

from parts import Dice, Generator, add_mover, boxes, looping_timer, shared_timers, track
from scene import Many, Node, Scene, Vector, node, scalars, vectors
from workloads import followers

# Scenes that need a user come with events for this many frames, at 60 a second.
FRAMES = 240
LIST_LENGTH = 500


def each_frame(line: Callable[[int], str]) -> list[str]:
    return [f"{frame / 60} {line(frame)}" for frame in range(1, FRAMES + 1)]


def tracks(node_type: str, value: Callable[[Dice], Vector], target: str, field: str) -> Generator:
    """A generator of interpolators of one type, each routed to a node of its own."""

    def build(dice: Dice, size: int) -> Scene:
        scene = Scene()
        for index, timer in shared_timers(scene, dice, size):
            keys = dice.keys()
            made = track(scene, timer, node_type, f"Track{index}", keys, vectors([value(dice) for _ in keys]))
            scene.route(made, "value_changed", scene.add(target, f"Target{index}"), field)
        return scene

    return build


colours = tracks("ColorInterpolator", lambda dice: dice.near((0.5,) * 3, 0.5), "PointLight", "color")
splines = tracks("SplinePositionInterpolator", lambda dice: dice.near((0, 0, 0), 5), "Transform", "center")
squads = tracks("SquadOrientationInterpolator", Dice.rotation, "Transform", "rotation")


def eases(dice: Dice, size: int) -> Scene:
    scene = Scene()
    for index, timer in shared_timers(scene, dice, size):
        keys = dice.keys()
        pairs = vectors([dice.near((0.25, 0.25), 0.25) for _ in keys])
        ease = scene.add("EaseInEaseOut", f"Ease{index}", key=scalars(keys), easeInEaseOut=pairs)
        scene.route(timer, "fraction_changed", ease, "set_fraction")
        scene.route(ease, "modifiedFraction_changed", scene.add("PointLight", f"Lamp{index}"), "intensity")
    return scene


def add_list_track(scene: Scene, dice: Dice, node_type: str, index: int) -> Node:
    timer, keys = looping_timer(scene, dice, f"Clock{index}"), dice.keys(4)
    poses = vectors([dice.rotation()[:3] for _ in range(len(keys) * LIST_LENGTH)])
    return track(scene, timer, node_type, f"Track{index}", keys, poses)


def normals(dice: Dice, size: int) -> Scene:
    scene = Scene()
    for index in range(size // LIST_LENGTH):
        blend = add_list_track(scene, dice, "NormalInterpolator", index)
        scene.route(blend, "value_changed", scene.add("Normal", f"Normals{index}"), "vector")
    return scene


def list_followers(dice: Dice, size: int, family: str) -> Scene:
    scene, start = Scene(), vectors([(0, 0, 0)] * LIST_LENGTH)
    for index in range(size // LIST_LENGTH):
        goal = add_list_track(scene, dice, "CoordinateInterpolator", index)
        follower = scene.add(
            f"Coordinate{family}", f"{family}{index}", initialValue=start, initialDestination=start
        )
        scene.route(goal, "value_changed", follower, "set_destination")
        scene.route(follower, "value_changed", scene.add("Coordinate", f"Points{index}"), "point")
    return scene


def chasers(dice: Dice, size: int) -> Scene:
    return followers(dice, size, "Chaser", lambda: {"duration": round(dice.uniform(0.2, 2), 3)})


def timers(dice: Dice, size: int) -> Scene:
    scene = Scene()
    for index in range(size):
        timer = looping_timer(scene, dice, f"Clock{index}")
        scene.route(timer, "fraction_changed", scene.add("PointLight", f"Lamp{index}"), "intensity")
    return scene


def sounds(dice: Dice, size: int) -> Scene:
    """Looping AudioClips, whose lengths the host gives."""
    scene = Scene()
    for index in range(size):
        clip = node("AudioClip", f"Clip{index}", loop=True)
        scene.add("Sound", source=clip)
        scene.route(clip, "elapsedTime", scene.add("TimeSensor", f"Clock{index}"), "pauseTime")
        scene.events.append(f"0 duration {clip.name} {dice.cycle()}")
    return scene


def bindables(dice: Dice, size: int) -> Scene:
    """Viewpoints, of which another is bound in each frame."""
    scene = Scene()
    for index in range(size):
        view = scene.add("Viewpoint", f"View{index}", position=dice.near((0, 0, 0), 100))
        scene.route(view, "isBound", scene.add("PointLight", f"Lamp{index}"), "on")
    scene.events = each_frame(lambda _: f"View{dice.randrange(size)}.set_bind TRUE")
    return scene


def regrouping(dice: Dice, size: int) -> Scene:
    """Groups and a sensor. In each frame a node joins one of them."""
    scene, shapes = Scene(), boxes()
    scene.add("ProximitySensor", size=(50, 50, 50))
    for index in range(size):
        scene.add("Transform", f"Place{index}", children=[next(shapes)])
    scene.add("Transform", "Actor")
    scene.events = each_frame(lambda _: f"Place{dice.randrange(size)}.addChildren USE Actor")
    return scene


def add_watcher(scene: Scene, dice: Dice, node_type: str, index: int) -> Node:
    """Add a node that senses the viewer or a mover, somewhere in a field 200 m wide."""
    made = node(node_type, f"Sensor{index}")
    if node_type == "LOD":
        made.fields = {"range": scalars([30, 80]), "children": [node("Group") for _ in range(3)]}
        scene.route(made, "level_changed", scene.add("Switch", f"Choice{index}"), "whichChoice")
    elif node_type != "Billboard":
        made.fields = {"size": (40, 40, 40)}
        scene.route(made, "isActive", scene.add("PointLight", f"Lamp{index}"), "on")
    scene.add("Transform", translation=dice.near((0, 0, 0), 100), children=[made])
    return made


def walk(dice: Dice, size: int, node_type: str) -> Scene:
    """The viewer moves in each frame, past nodes that stand still."""
    scene = Scene(events=each_frame(lambda frame: f"viewer {frame / 2 - 60} 0 10"))
    for index in range(size):
        add_watcher(scene, dice, node_type, index)
    return scene


def bystanders(dice: Dice, size: int) -> Scene:
    """One mover, which is nothing to any of the sensors."""
    scene = Scene()
    add_mover(scene, dice, looping_timer(scene, dice, "Clock"), "0", next(boxes()))
    for index in range(size):
        add_watcher(scene, dice, dice.choice(("ProximitySensor", "VisibilitySensor", "LOD")), index)
    return scene


def transform_sensors(dice: Dice, size: int) -> Scene:
    """Each follows a mover of its own."""
    scene, shapes = Scene(), boxes()
    for index, timer in shared_timers(scene, dice, size):
        mover = add_mover(scene, dice, timer, str(index), next(shapes))
        add_watcher(scene, dice, "TransformSensor", index).fields["targetObject"] = mover.use()
    return scene


def pointing(dice: Dice, size: int) -> Scene:
    """Many handles, of which a few at a time are clicked or dragged."""
    scene, shapes = Scene(), boxes()
    outputs = {
        "TouchSensor": ("hitPoint_changed", "translation"),
        "PlaneSensor": ("translation_changed", "translation"),
        "CylinderSensor": ("rotation_changed", "rotation"),
        "SphereSensor": ("rotation_changed", "rotation"),
    }
    for index in range(size):
        sensor = node(dice.choice(list(outputs)), f"Sensor{index}")
        handle = node("Transform", f"Handle{index}", children=[next(shapes)])
        scene.add("Group", children=[sensor, handle])
        output, field = outputs[sensor.type]
        scene.route(sensor, output, handle, field)
    for turn, index in enumerate(dice.sample(range(size), FRAMES // 6)):
        scene.events.append(f"{turn / 10:.1f}..{turn / 10 + 0.5:.1f} drag Sensor{index} 1 0 1 to 0 1 1")
    return scene


def keyboards(dice: Dice, size: int) -> Scene:
    scene = Scene(events=[f'0 type "{"".join(dice.choices("abcdefgh", k=FRAMES // 2))}"'])
    for index in range(size):
        sensor = scene.add(dice.choice(("KeySensor", "StringSensor")), f"Keys{index}")
        scene.route(sensor, "isActive", scene.add("PointLight", f"Lamp{index}"), "on")
    return scene


def sequencers(dice: Dice, size: int) -> Scene:
    scene = Scene()
    for index, timer in shared_timers(scene, dice, size):
        keys = dice.keys()
        flags = Many(" ".join(dice.choice(("true", "false")) for _ in keys))
        steps = track(scene, timer, "BooleanSequencer", f"Steps{index}", keys, flags)
        scene.route(steps, "value_changed", scene.add("PointLight", f"Lamp{index}"), "on")
    return scene
