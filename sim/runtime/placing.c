#include "sim/runtime/placing.h"

#include "isa/operand.h"
#include "sim/runtime/control.h"
#include "sim/runtime/core.h"
#include "sim/runtime/issue.h"

#include <inttypes.h>

static const struct isa_rules *rules_of(const struct core *core)
{
    return &core->machine->device->isa;
}

static _Noreturn void fail_with_map(struct core *core, const pto_tile *tile,
                                    const struct fault *fault)
{
    struct diagnostic *diagnostic = core_report(core, fault, core->last_site);
    if (diagnostic && fault->code == FAULT_CAPACITY)
        diagnostic->detail = rooms_map(&core->rooms, tile->where, rules_of(core));
    core_stop(core);
}

static void require_tile(struct core *core, const pto_tile *tile, const char *name)
{
    struct fault fault;
    if (!tile_check(tile, rules_of(core), name, &fault))
        fail_with_map(core, tile, &fault);
}

pto_tile pto_make_tile(pto_buffer where, pto_dtype dtype, int64_t rows, int64_t cols,
                       pto_tile_options options, const char *file, int line)
{
    struct core *core = running_core;
    if (!core) {
        complain_of_no_kernel("PTO_TILE", file, line);
        return (pto_tile){0};
    }
    pto_tile tile = tile_make(where, dtype, rows, cols, &options, rules_of(core));
    tile.identity = tile.room = rooms_name(
        &core->rooms, site_cache_find(core->worker->sites, "PTO_TILE", file, line, 0)->site);
    return tile;
}

int64_t pto_tile_bytes(pto_tile tile)
{
    struct fault fault;
    if (!running_core || !tile_check(&tile, rules_of(running_core), "", &fault))
        return 0;
    return tile_bytes(&tile);
}

int32_t tile_take_room(struct core *core, const pto_tile *tile, const char *name)
{
    require_tile(core, tile, name);
    int64_t offset = rooms_find(&core->rooms, tile, rules_of(core), core->last_site);
    if (offset >= 0)
        return (int32_t)offset;

    struct fault fault;
    fault_set(&fault, FAULT_CAPACITY,
              "%s, %s %dx%d, needs %" PRId64 " bytes, and %s, of %" PRId64
              ", has no such room left",
              name, dtype_name(tile->dtype), tile->rows, tile->cols, tile_bytes(tile),
              space_name((enum space)tile->where), rules_of(core)->buffer_bytes[tile->where]);
    fault_mend(&fault, "make tiles smaller, make them outside loops, or share room with TASSIGN");
    fail_with_map(core, tile, &fault);
}

void tile_place(struct core *core, pto_tile *tile, int64_t offset, const char *name)
{
    struct fault fault;
    require_tile(core, tile, name);
    if (!tile_check_place(tile, offset, rules_of(core), name, &fault))
        fail_with_map(core, tile, &fault);

    struct room claim = {
        .start = offset, .end = offset + tile_bytes(tile), .tile = *tile, .site = core->last_site};
    const struct room *other = rooms_claim(&core->rooms, &claim);
    if (other) {
        fault_set(&fault, FAULT_CAPACITY,
                  "%s would take bytes 0x%" PRIx64 "..0x%" PRIx64
                  ", where the tile made at line %d has been given room",
                  name, claim.start, claim.end - 1, other->site->line);
        fault_mend(&fault, "place tiles by hand before the first use of any that are not");
        fail_with_map(core, tile, &fault);
    }
    tile->offset = (int32_t)offset;
    tile->room = 0;
    tile->origin[0] = tile->origin[1] = 0;
}

struct view tile_view(struct core *core, const pto_tile *tile, const char *name)
{
    struct view view;
    struct fault fault;
    if (!tile_to_view(tile, tile_offset(core, tile, name), rules_of(core), name, &view, &fault))
        core_fail(core, &fault);
    if (view.space == SPACE_VEC)
        view.space = core_vec_space(core->index);
    return view;
}

pto_event do_assign(struct core *core, const struct call *call, const uint8_t *option)
{
    (void)option;
    issue_event_waits(core, call, PIPE_S);
    if (call->form->operand[0].role == ROLE_GM) {
        pto_tensor *tensor = call->operands[0];
        tensor->data = *(void **)call->operands[1];
        tensor->outside = false;
    } else {
        tile_place(core, call->operands[0], *(const int64_t *)call->operands[1], "the tile");
    }
    return (pto_event){0};
}

/* Checks the two tiles of an instruction that makes dst a view of src, and gives src's. */
static struct view begin_view(struct core *core, const struct call *call)
{
    const pto_tile *dst = call->operands[0], *src = call->operands[1];
    issue_event_waits(core, call, PIPE_S);
    require_tile(core, dst, "dst");
    struct view view = tile_view(core, src, "src");
    if (dst->where != src->where)
        core_refuse(core, FAULT_TYPE, "dst is a %s tile and src a %s tile; they must be the same",
                    buffer_name(dst->where), buffer_name(src->where));
    return view;
}

pto_event do_reshape(struct core *core, const struct call *call, const uint8_t *option)
{
    (void)option;
    struct view source = begin_view(core, call);
    pto_tile *dst = call->operands[0];
    struct region room = view_capacity_region(&source);
    int64_t bytes = (int64_t)(region_end(&room) - room.start);
    if (tile_bytes(dst) > bytes)
        core_refuse(core, FAULT_SHAPE, "dst takes %" PRId64 " bytes, and src has only %" PRId64,
                    tile_bytes(dst), bytes);
    if (layout_is_fractal(dst->layout) != layout_is_fractal(source.layout))
        core_refuse(core, FAULT_SHAPE, "dst is %s and src is %s; only one of them is fractal",
                    layout_name(dst->layout), layout_name(source.layout));
    dst->offset = (int32_t)source.address;
    dst->room = 0;
    dst->identity = ((const pto_tile *)call->operands[1])->identity;
    dst->origin[0] = dst->origin[1] = 0;
    return (pto_event){0};
}

pto_event do_subview(struct core *core, const struct call *call, const uint8_t *option)
{
    (void)option;
    struct view source = begin_view(core, call);
    pto_tile *dst = call->operands[0], part = *(const pto_tile *)call->operands[1];
    int64_t row = *(const int64_t *)call->operands[2], col = *(const int64_t *)call->operands[3];
    if (dst->dtype != part.dtype)
        core_refuse(core, FAULT_TYPE, "dst is %s and src is %s; they must be the same",
                    dtype_name(dst->dtype), dtype_name(part.dtype));
    if (row < 0 || col < 0 || row > (int64_t)source.capacity_rows - dst->valid[0] ||
        col > (int64_t)source.capacity_cols - dst->valid[1] || row >= source.capacity_rows ||
        col >= source.capacity_cols)
        core_refuse(core, FAULT_BOUNDS,
                    "a part of %dx%d at (%" PRId64 ", %" PRId64 ") does not lie in src's %dx%d",
                    dst->valid[0], dst->valid[1], row, col, source.capacity_rows,
                    source.capacity_cols);

    part = pto_valid(part, dst->valid[0], dst->valid[1]);
    part.origin[0] += (int32_t)row;
    part.origin[1] += (int32_t)col;
    part.pad = dst->pad;
    part.pad_value = dst->pad_value;
    tile_view(core, &part, "the part");
    *dst = part;
    return (pto_event){0};
}

pto_event do_scale_address(struct core *core, const struct call *call, const uint8_t *option)
{
    /* A scale buffer is addressed in step with its data buffer. */
    enum { DATA_BYTES_PER_SCALE_BYTE = 16 };
    (void)option;
    pto_tile *dst = call->operands[0];
    const pto_tile *src = call->operands[1];
    issue_event_waits(core, call, PIPE_S);
    struct view source = tile_view(core, src, "src");
    if (!(dst->where == PTO_LEFT_SCALE && src->where == PTO_LEFT) &&
        !(dst->where == PTO_RIGHT_SCALE && src->where == PTO_RIGHT))
        core_refuse(core, FAULT_TYPE,
                    "dst must be the PTO_LEFT_SCALE tile of a PTO_LEFT src, or the PTO_RIGHT_SCALE "
                    "tile of a PTO_RIGHT src");
    tile_place(core, dst, (int64_t)source.address / DATA_BYTES_PER_SCALE_BYTE, "dst");
    return (pto_event){0};
}
