/* Clicks the door of scenes/door.x3dv, from C. */
#include <stdio.h>
#include <x3flow.h>

static bool play(x3flow_world* world) {
  const x3flow_node handle = x3flow_find_node(world, "Open");
  const x3flow_field door = x3flow_find_field(world, "Door.translation");
  if (handle == X3FLOW_NO_NODE || door == 0) return false;
  if (!x3flow_touch(world, handle, X3FLOW_PRESS, NULL) || !x3flow_touch(world, handle, X3FLOW_RELEASE, NULL))
    return false;

  float position[3];
  for (int k = 0; k <= 60; ++k) {
    if (!x3flow_step(world, k / 60.0) || !x3flow_get(world, door, X3FLOW_FLOAT, position, 3)) return false;
  }
  printf("the door is at %g\n", (double)position[0]);
  return true;
}

int main(int argc, char** argv) {
  x3flow_scene* scene = x3flow_load(argc > 1 ? argv[1] : "door.x3dv", NULL);
  x3flow_world* world = scene != NULL ? x3flow_world_new(scene, NULL, 1) : NULL;
  int status = 0;
  if (world == NULL || !play(world)) {
    fputs(x3flow_error(), stderr);
    fputs("\n", stderr);
    status = 1;
  }
  x3flow_world_free(world);
  x3flow_scene_free(scene);
  return status;
}
