/* The routes between on-chip buffers, and what each takes. */
#ifndef ISA_ROUTE_H
#define ISA_ROUTE_H

#include "isa/op.h"

/* The `detail` of an instruction that takes a route. */
enum motion { MOVE = 1, EXTRACT = 2, INSERT = 4, ANY_MOTION = MOVE | EXTRACT | INSERT };

static inline enum motion motion_of(const struct op *op)
{
    return *(const enum motion *)op->detail;
}

struct route {
    pto_buffer from, to;
    pto_pipe pipe;
    enum unit unit;
    unsigned from_layouts;
    struct {
        unsigned motions;
        uint32_t types;
        unsigned to_layouts;
    } on[SET_COUNT];
};

/* The route from view 1 to view 0, or NULL if there is none or it refuses the op's types, layouts
 * or options. */
const struct route *route_of(const struct op *op, struct fault *fault);

#endif
