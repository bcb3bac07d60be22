#include "isa/route.h"

#include "isa/form.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"

enum { DST, SRC };

/* As the layouts of a destination: whichever the source has. */
enum { AS_SOURCE = 1U << PTO_DEFAULT_LAYOUT, AS_DEVICE_WANTS = 1U << PTO_LAYOUT_COUNT };

enum {
    A2A3_FEED = FLOATS | I8,
    A5_FEED = A2A3_FEED | FLOAT8S | FLOAT4S,
    PLAIN = LAYOUT(ND) | LAYOUT(DN),
    ANY_LAYOUT = PLAIN | LAYOUT(NZ) | LAYOUT(ZN) | LAYOUT(ZZ) | LAYOUT(NN)
};

/* clang-format off */
static const struct route routes[] = {
    {PTO_MAT, PTO_LEFT, PIPE_MTE1, UNIT_MAT_TO_LEFT, LAYOUT(NZ) | LAYOUT(ZN),
     {{MOVE | EXTRACT, A2A3_FEED, AS_DEVICE_WANTS}, {MOVE | EXTRACT, A5_FEED, AS_DEVICE_WANTS}}},
    {PTO_MAT, PTO_RIGHT, PIPE_MTE1, UNIT_MAT_TO_RIGHT, LAYOUT(NZ) | LAYOUT(ZN),
     {{MOVE | EXTRACT, A2A3_FEED, LAYOUT(ZN)}, {MOVE | EXTRACT, A5_FEED, LAYOUT(ZN)}}},
    {PTO_MAT, PTO_LEFT_SCALE, PIPE_MTE1, UNIT_MAT_TO_SCALE, LAYOUT(ZZ),
     {[SET_A5] = {MOVE | EXTRACT, F8E8M0, LAYOUT(ZZ)}}},
    {PTO_MAT, PTO_RIGHT_SCALE, PIPE_MTE1, UNIT_MAT_TO_SCALE, LAYOUT(NN),
     {[SET_A5] = {MOVE | EXTRACT, F8E8M0, LAYOUT(NN)}}},
    {PTO_MAT, PTO_BIAS, PIPE_MTE1, UNIT_MAT_TO_BIAS, LAYOUT(ND),
     {{MOVE, F32 | F16 | I32, LAYOUT(ND)}, {MOVE, FLOATS | I32, LAYOUT(ND)}}},
    {PTO_MAT, PTO_SCALING, PIPE_FIX, UNIT_MAT_TO_SCALING, LAYOUT(ND),
     {{MOVE, INT64S, LAYOUT(ND)}, {MOVE, INT64S, LAYOUT(ND)}}},
    {PTO_VEC, PTO_VEC, PIPE_V, UNIT_COPY, ANY_LAYOUT,
     {{ANY_MOTION, ANY_TYPE, AS_SOURCE}, {ANY_MOTION, ANY_TYPE, AS_SOURCE}}},
    {PTO_VEC, PTO_MAT, PIPE_MTE3, UNIT_VEC_TO_MAT, ANY_LAYOUT,
     {[SET_A5] = {ANY_MOTION, ANY_TYPE, AS_SOURCE}}},
    {PTO_ACC, PTO_MAT, PIPE_FIX, UNIT_ACC_TO_MAT, LAYOUT(NZ),
     {{ANY_MOTION, F32 | I32, LAYOUT(NZ)}, {ANY_MOTION, F32 | I32, PLAIN | LAYOUT(NZ)}}},
    {PTO_ACC, PTO_VEC, PIPE_FIX, UNIT_ACC_TO_VEC, LAYOUT(NZ),
     {[SET_A5] = {ANY_MOTION, F32 | I32, PLAIN | LAYOUT(NZ)}}},
};
/* clang-format on */

static const struct route *find_route(const struct op *op, pto_buffer to, enum instruction_set set)
{
    pto_buffer from = space_buffer(op->view[SRC].space);
    for (const struct route *route = routes; route < routes + G_N_ELEMENTS(routes); route++)
        if (route->from == from && route->to == to && route->on[set].motions & motion_of(op))
            return route;
    return NULL;
}

static void refuse_route(const struct op *op, pto_buffer to, struct fault *fault)
{
    const char *from = buffer_name(space_buffer(op->view[SRC].space));
    fault_set(fault, FAULT_TYPE, "%s has no such route from a %s tile to a %s tile%s",
              op->rules->device_name, from, buffer_name(to),
              find_route(op, to, SET_A5) ? "; a5 has" : "");
    g_autoptr(GString) reached = g_string_new(NULL);
    for (pto_buffer other = 0; other < PTO_BUFFER_COUNT; other++)
        if (find_route(op, other, op->rules->set))
            g_string_append_printf(reached, " %s", buffer_name(other));
    if (reached->len)
        fault_mend(fault, "from %s this instruction reaches:%s", from, reached->str);
}

static bool check_layouts(const struct op *op, const struct route *route, struct fault *fault)
{
    const struct view *dst = &op->view[DST], *src = &op->view[SRC];
    unsigned from = route->from_layouts, to = route->on[op->rules->set].to_layouts;
    if (route->from == PTO_MAT && src->capacity_rows == 1)
        from |= LAYOUT(ND);
    if (to == AS_DEVICE_WANTS)
        to = 1U << op->rules->left_layout | (dst->capacity_rows == 1 ? LAYOUT(ND) : 0);
    if (to == AS_SOURCE)
        to = 1U << src->layout;
    if (route->pipe == PIPE_V && op->rules->set == SET_A5 && motion_of(op) == MOVE &&
        src->layout == PTO_ND)
        to |= LAYOUT(NZ) | LAYOUT(ZN);
    /* A FIFO's slot has the layout that the cube reads. */
    if (route->unit == UNIT_VEC_TO_MAT && op->is_part && src->layout == PTO_ND)
        to |= LAYOUT(NZ);
    return require_layouts(op, SRC, from, fault) && require_layouts(op, DST, to, fault);
}

static bool check_types(const struct op *op, const struct route *route, struct fault *fault)
{
    if (!require_type(op, SRC, route->on[op->rules->set].types, fault))
        return false;
    if (route->to == PTO_BIAS)
        return require_type(op, DST, op->view[SRC].dtype == PTO_I32 ? I32 : F32, fault);
    if (route->pipe == PIPE_V && motion_of(op) == MOVE)
        return require_same_size(op, DST, SRC, fault);
    return route->from == PTO_ACC || require_same_type(op, DST, SRC, fault);
}

static bool check_options(const struct op *op, const struct route *route, struct fault *fault)
{
    if (route->from != PTO_ACC && (form_find(op->form, "acc") >= 0))
        return require_buffer(op, SRC, PTO_ACC, fault);
    return (route->from == PTO_ACC || (forbid_option(op, GROUP_PHASE, "a PTO_ACC source", fault) &&
                                       forbid_option(op, GROUP_RELU, "a PTO_ACC source", fault))) &&
           (route->unit == UNIT_ACC_TO_VEC ||
            forbid_option(op, GROUP_ACC_TO_VEC, "the route from PTO_ACC to PTO_VEC", fault)) &&
           (route->unit == UNIT_VEC_TO_MAT ||
            forbid_option(op, GROUP_PIECES, "the route from PTO_VEC to PTO_MAT", fault));
}

const struct route *route_of(const struct op *op, struct fault *fault)
{
    pto_buffer to = space_buffer(op->view[DST].space);
    const struct route *route = find_route(op, to, op->rules->set);
    if (!route)
        refuse_route(op, to, fault);
    return route && check_types(op, route, fault) && check_layouts(op, route, fault) &&
                   check_options(op, route, fault)
               ? route
               : NULL;
}
