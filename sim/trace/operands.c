#include "sim/trace/operands.h"

#include "isa/form.h"
#include "memory/global.h"
#include "sim/trace/put.h"

#include <math.h>

enum { NAME_BYTES = 64, NUMBER_BYTES = 32 };

const char *space_label(enum space space)
{
    static const char *const labels[PTO_BUFFER_COUNT] = {[PTO_VEC] = "UB",
                                                         [PTO_MAT] = "L1",
                                                         [PTO_LEFT] = "L0A",
                                                         [PTO_RIGHT] = "L0B",
                                                         [PTO_ACC] = "L0C",
                                                         [PTO_BIAS] = "bias",
                                                         [PTO_SCALING] = "scaling",
                                                         [PTO_LEFT_SCALE] = "L0A scale",
                                                         [PTO_RIGHT_SCALE] = "L0B scale"};
    return space == SPACE_GM ? "GM" : labels[space_buffer(space)];
}

static char *put_place(char *at, enum space space, const struct allocation *allocation,
                       uint64_t address)
{
    if (space != SPACE_GM || !allocation || !allocation->name)
        return put_hex(put_text(put_text(at, space_label(space)), " "), address);
    const char *name = allocation->name, *end = name;
    g_utf8_validate_len(name, strnlen(name, NAME_BYTES), &end);
    at = mempcpy(at, name, (size_t)(end - name));
    return put_hex(put_text(at, "+"), address - allocation->address);
}

static char *put_view(char *at, const struct view *view, const struct allocation *allocation)
{
    if (view->space == SPACE_GM && !allocation)
        at = put_text(at, "GM");
    else
        at = put_place(at, view->space, allocation, view->address);
    at = put_text(put_text(put_text(at, " "), dtype_name(view->dtype)), " ");
    return put_natural(put_text(put_natural(at, (uint64_t)view->rows), "x"), (uint64_t)view->cols);
}

static char *put_number(char *at, struct number number)
{
    double real = number_real(number);
    if (number.kind == PTO_OPERAND_REAL && !(fabs(real) < 1e6 && real == (int)real))
        return at + strlen(g_ascii_formatd(at, NUMBER_BYTES, "%g", real));
    if (real >= 0 && number.kind != PTO_OPERAND_REAL)
        return put_natural(at, number.natural);
    int64_t integer = number_integer(number);
    return integer < 0 ? put_natural(put_text(at, "-"), -(uint64_t)integer)
                       : put_natural(at, (uint64_t)integer);
}

static char *put_op(char *const start, const struct op *op)
{
    char *at = start;
    for (int i = 0; i < op->form->count; i++) {
        enum role role = op->form->operand[i].role;
        bool is_number = role == ROLE_VALUE || role == ROLE_INT;
        if (!is_number && role != ROLE_TILE && role != ROLE_GM && role != ROLE_IMAGE)
            continue;
        at = at > start ? put_text(at, "; ") : at;
        at = put_text(put_text(at, op->form->operand[i].name), ": ");
        at = is_number ? put_number(at, op->number[i])
                       : put_view(at, &op->view[i], op->allocation[i]);
    }
    for (int group = 0; group < GROUP_COUNT; group++)
        if (op->option[group])
            at = put_text(put_text(at, "; "), option_name(op->option[group]));
    return at;
}

static char *put_sync(char *at, const struct record *record)
{
    switch (record->origin) {
    case SYNC_FLAG:
        at = put_text(put_text(put_text(at, pipe_name(record->from)), " to "),
                      pipe_name(record->to));
        return put_natural(put_text(at, ", id "), (uint64_t)record->id);
    case SYNC_CROSS_FLAG:
        return put_text(at, "between cores");
    case SYNC_IMPLIED:
        return put_text(at, "implied");
    case SYNC_MAILBOX:
        return put_text(at, "a word that is polled");
    case SYNC_UNIT_FLAG:
        return put_text(at, "the unit flag");
    default:
        return put_text(at, pipe_name(record->kind == RECORD_BARRIER_ALL ? PIPE_ALL
                                      : record->kind == RECORD_BARRIER
                                          ? lane_pipe(record->lane)
                                          : lane_pipe((int)record->event.lane)));
    }
}

char *put_operands(char at[static OPERANDS_BYTES], const struct record *record)
{
    const struct access *access = record->accesses;
    if (record->kind == RECORD_WORK)
        at = put_op(at, record->op);
    else if (record->kind < RECORD_SCALAR)
        at = put_sync(at, record);
    else if (record->access_count)
        at = put_place(at, access->space, access->allocation, access->region.start);
    *at = '\0';
    return at;
}
