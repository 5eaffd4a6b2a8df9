"""Opens the door of scenes/door.x3dv through ctypes: door.py LIBX3FLOW_C.SO SCENE"""

import ctypes
import os
import sys
from collections.abc import Callable
from ctypes import c_bool, c_char_p, c_double, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

X3FLOW_FLOAT = 2
Vec3f = c_float * 3


def main(library_path: str, scene_path: str) -> None:
    library = ctypes.CDLL(library_path)
    library.x3flow_error.restype = c_char_p

    def bind(name: str, result: type | None, *arguments: type) -> Callable[..., Any]:
        function = getattr(library, f"x3flow_{name}")
        function.restype, function.argtypes = result, arguments

        def call(*values: object) -> Any:
            returned = function(*values)
            if result is not None and not returned:
                sys.exit(library.x3flow_error().decode(errors="replace"))
            return returned

        return call

    load = bind("load", c_void_p, c_char_p, c_void_p)
    new_world = bind("world_new", c_void_p, c_void_p, c_void_p, c_uint)
    find_field = bind("find_field", c_uint64, c_void_p, c_char_p)
    send = bind("send", c_bool, c_void_p, c_uint64, c_int, c_void_p, c_size_t)
    get = bind("get", c_bool, c_void_p, c_uint64, c_int, c_void_p, c_size_t)
    step = bind("step", c_bool, c_void_p, c_double)

    scene = load(os.fsencode(scene_path), None)
    world = new_world(scene, None, 1)
    send(world, find_field(world, b"Damper.set_destination"), X3FLOW_FLOAT, Vec3f(2, 0, 0), 3)
    for k in range(61):
        step(world, k / 60)
    position = Vec3f()
    get(world, find_field(world, b"Door.translation"), X3FLOW_FLOAT, position, 3)
    print(f"the door is at {position[0]:g}")
    bind("world_free", None, c_void_p)(world)
    bind("scene_free", None, c_void_p)(scene)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
