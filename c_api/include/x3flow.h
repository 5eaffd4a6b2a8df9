/* x3flow for C, and for any language that can call it. It is the C++ API of <x3flow/x3flow.hpp>, which has
 * the details.
 *
 * A function that can fail returns false or NULL, leaves everything as it was, and x3flow_error() then says
 * why. Text is UTF-8. Text and arrays that are returned belong to the library, and are valid until that
 * function is next called on the same thread; those of a world, also only until its next step or restore.
 */
#ifndef X3FLOW_H
#define X3FLOW_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct x3flow_scene x3flow_scene;
typedef struct x3flow_world x3flow_world;
typedef struct x3flow_snapshot x3flow_snapshot;
typedef struct x3flow_instances x3flow_instances;

/* A field of one world. 0 is none. */
typedef uint64_t x3flow_field;
typedef uint32_t x3flow_node;
#define X3FLOW_NO_NODE 0xFFFFFFFFU

/* What values are made of: bool, int32_t, float, double and x3flow_node. An SFVec3f is three floats, an
 * SFRotation four, and an SFTime one double. Strings go as text. */
enum { X3FLOW_BOOL = 0, X3FLOW_INT32 = 1, X3FLOW_FLOAT = 2, X3FLOW_DOUBLE = 3, X3FLOW_NODE = 5 };

/* Of the last call on this thread that failed. */
const char* x3flow_error(void);

/* Scenes. Worlds keep theirs alive, and may be on different threads. */

typedef struct x3flow_resource {
  const char* name;
  const void* bytes;
  size_t size;
} x3flow_resource;

/* Zeros mean the defaults. */
typedef struct x3flow_load_options {
  const char* root;
  uint64_t max_file_size;
  uint64_t max_nodes;
  uint32_t max_depth;
  /* If given, URLs go to it alone. What it finds is copied at once. */
  bool (*resolve)(void* context, const char* url, const char* referrer, x3flow_resource* found);
  void* context;
} x3flow_load_options;

/* `options` may be NULL. */
x3flow_scene* x3flow_load(const char* path, const x3flow_load_options* options);
x3flow_scene* x3flow_load_memory(const void* bytes, size_t size, const char* name,
                                 const x3flow_load_options* options);
/* A line for each. */
const char* x3flow_scene_warnings(const x3flow_scene* scene);
void x3flow_scene_free(x3flow_scene* scene);

/* Worlds. One thread uses each at a time. */

/* `origin` may be NULL. */
x3flow_world* x3flow_world_new(const x3flow_scene* scene, const double* origin, unsigned threads);
void x3flow_world_free(x3flow_world* world);
bool x3flow_step(x3flow_world* world, double time);
bool x3flow_deform(x3flow_world* world);
const char* x3flow_world_warnings(x3flow_world* world);

/* Fields. */

/* By "Node.field", or of a node. 0 on failure. */
x3flow_field x3flow_find_field(x3flow_world* world, const char* name);
x3flow_field x3flow_node_field(x3flow_world* world, x3flow_node node, const char* name);
/* Such as "Door.translation", and "SFVec3f". */
const char* x3flow_field_name(x3flow_world* world, x3flow_field field);
const char* x3flow_field_type(x3flow_world* world, x3flow_field field);

/* Copies a value of exactly `count` scalars. */
bool x3flow_get(x3flow_world* world, x3flow_field field, int scalar, void* value, size_t count);
/* An MF value or a skin, without a copy. It is valid until the next step or restore. */
bool x3flow_view(x3flow_world* world, x3flow_field field, int scalar, const void** values, size_t* count);
bool x3flow_send(x3flow_world* world, x3flow_field field, int scalar, const void* value, size_t count);
/* As a call of x3flow_get or x3flow_send for each field, but cheaper. `values` has `count` scalars for each,
 * in their order. If one field fails, nothing is sent, and only the values before it are copied. */
bool x3flow_get_many(x3flow_world* world, const x3flow_field* fields, size_t field_count, int scalar,
                     void* values, size_t count);
bool x3flow_send_many(x3flow_world* world, const x3flow_field* fields, size_t field_count, int scalar,
                      const void* values, size_t count);
/* Any value, in Classic VRML syntax. */
const char* x3flow_get_text(x3flow_world* world, x3flow_field field);
bool x3flow_send_text(x3flow_world* world, x3flow_field field, const char* text);

typedef struct x3flow_change {
  x3flow_field field;
  x3flow_node node;
} x3flow_change;

bool x3flow_watch(x3flow_world* world, x3flow_field field);
/* The watched fields that had an event in the last step. */
bool x3flow_events(x3flow_world* world, const x3flow_field** fields, size_t* count);
/* The stored fields that have had an event since the last call. */
bool x3flow_changes(x3flow_world* world, const x3flow_change** changes, size_t* count);

/* What the user does. Vectors are three floats, and rotations four. */

/* A `field_of_view` of 0 means the bound Viewpoint's. */
bool x3flow_move_viewer(x3flow_world* world, const float* position, const float* orientation,
                        float field_of_view, float aspect);
bool x3flow_get_viewer(x3flow_world* world, float* position, float* orientation);
/* Without a hit, `node` is X3FLOW_NO_NODE. `normal` and the two floats of `tex_coord` may be NULL. */
bool x3flow_move_pointer(x3flow_world* world, const float* origin, const float* direction, x3flow_node node,
                         const float* point, const float* normal, const float* tex_coord);
bool x3flow_button(x3flow_world* world, bool is_down);
bool x3flow_key(x3flow_world* world, const char* name, bool is_down);
enum { X3FLOW_HOVER, X3FLOW_PRESS, X3FLOW_MOVE, X3FLOW_RELEASE, X3FLOW_LEAVE };
/* Works one pointing sensor without a ray. `point` may be NULL. */
bool x3flow_touch(x3flow_world* world, x3flow_node sensor, int action, const float* point);

/* The scene graph. Functions that return a node fail with X3FLOW_NO_NODE. */

x3flow_node x3flow_find_node(x3flow_world* world, const char* name);
const char* x3flow_node_name(x3flow_world* world, x3flow_node node);
const char* x3flow_node_type(x3flow_world* world, x3flow_node node);
/* For X3FLOW_NO_NODE, the roots. */
bool x3flow_children(x3flow_world* world, x3flow_node node, const x3flow_node** children, size_t* count);

/* `name` may be NULL. `fields` may be too, or hold values as a file does: "loop TRUE cycleInterval 2". */
x3flow_node x3flow_add_node(x3flow_world* world, const char* type, const char* name, const char* fields);
x3flow_node x3flow_add_scene(x3flow_world* world, const x3flow_scene* scene, const char* name);
bool x3flow_add_root(x3flow_world* world, x3flow_node node);
bool x3flow_remove_node(x3flow_world* world, x3flow_node node);
bool x3flow_add_route(x3flow_world* world, x3flow_field from, x3flow_field to);
bool x3flow_remove_route(x3flow_world* world, x3flow_field from, x3flow_field to);

/* World matrices for a renderer; see <x3flow/instances.hpp>. */

typedef struct x3flow_instance {
  x3flow_node node;
  uint32_t parent;
  int32_t choice;
} x3flow_instance;

typedef struct x3flow_instance_list {
  const x3flow_instance* all;
  /* Sixteen for each instance. */
  const float* matrices;
  size_t count;
  const uint32_t* moved;
  size_t moved_count;
  bool is_new;
} x3flow_instance_list;

/* Free it before its world. */
x3flow_instances* x3flow_instances_new(x3flow_world* world);
bool x3flow_instances_update(x3flow_instances* instances, x3flow_instance_list* list);
void x3flow_instances_free(x3flow_instances* instances);

/* Snapshots. Any world of the same scene can be restored from one. */

x3flow_snapshot* x3flow_save(x3flow_world* world);
bool x3flow_restore(x3flow_world* world, const x3flow_snapshot* snapshot);
void x3flow_snapshot_free(x3flow_snapshot* snapshot);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
