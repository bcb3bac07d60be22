/* Giving tiles their places in a core's buffers. A fault stops the core. `name` is the operand's.
 */
#ifndef SIM_RUNTIME_PLACING_H
#define SIM_RUNTIME_PLACING_H

#include "sim/runtime/state.h"

int32_t tile_take_room(struct core *core, const pto_tile *tile, const char *name);

static inline int32_t tile_offset(struct core *core, const pto_tile *tile, const char *name)
{
    if (!tile->room)
        return tile->offset;
    unsigned recent = tile->room % RECENT_ROOMS;
    return core->rooms.placed[recent].name == tile->room ? core->rooms.placed[recent].offset
                                                         : tile_take_room(core, tile, name);
}

/* As TASSIGN does. */
void tile_place(struct core *core, pto_tile *tile, int64_t offset, const char *name);
/* Checks the tile, and gives its view in the core's own space. It has no data pointer. */
struct view tile_view(struct core *core, const pto_tile *tile, const char *name);

#endif
