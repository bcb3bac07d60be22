/* Gathering from a table in global memory, and scattering to one, by rows or by elements. */
#include "isa/flow.h"
#include "isa/form.h"
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/require.h"
#include "isa/simd/atomic.h"
#include "isa/simd/copy.h"
#include "isa/simd/lines.h"

#include <inttypes.h>

enum { IDX = 2, SCRATCH };
/* In op->parameter. */
enum { TABLE_VIEW, ENTRIES };

enum { NO_ENTRY = -1 };

static bool scatters(const struct op *op)
{
    return op->parameter[TABLE_VIEW] == 0;
}

static const struct view *table_of(const struct op *op)
{
    return &op->view[op->parameter[TABLE_VIEW]];
}

static const struct view *tile_of(const struct op *op)
{
    return &op->view[!op->parameter[TABLE_VIEW]];
}

static bool by_element(const struct op *op)
{
    return op_has(op, GROUP_INDEXING, PTO_OPTION_BY_ELEMENT);
}

/* The hardware reads an index as unsigned, so a negative one lies past the end. */
ALWAYS_INLINE int64_t entry_of(uint32_t index, int64_t entries, enum pto_option_code policy)
{
    if (index < entries)
        return index;
    return policy == PTO_OPTION_OOB_CLAMP  ? entries - 1
           : policy == PTO_OPTION_OOB_WRAP ? index % entries
                                           : NO_ENTRY;
}

/* Bytes from a PTO_ND or PTO_NZ view's start to one of its rows. */
static int64_t row_pitch(const struct view *view)
{
    return view->layout == PTO_ND ? view->pitch : dtype_bytes(view->dtype, view->box_cols);
}

static int64_t element_offset(const struct view *table, int64_t entry)
{
    return table->layout == PTO_ND ? entry
                                   : view_offset(table, entry / table->cols, entry % table->cols);
}

/* `indexed` has the indices, and `op` the bytes or marks that move. */
static void move_rows(const struct op *indexed, const struct op *op, enum combination how)
{
    const struct view *tile = tile_of(op), *table = table_of(op);
    const uint32_t *indices = (const uint32_t *)indexed->view[IDX].data;
    struct view own = view_window(tile, 0, 0, 1, tile->cols),
                far = view_window(table, 0, 0, 1, tile->cols);
    int64_t own_pitch = row_pitch(tile), far_pitch = row_pitch(table);
    for (int32_t row = 0; row < tile->rows; row++, own.data += own_pitch) {
        int64_t entry = entry_of(indices[row], op->parameter[ENTRIES], op->option[GROUP_OOB]);
        if (entry != NO_ENTRY) {
            far.data = table->data + entry * far_pitch;
            combine_view(scatters(op) ? &far : &own, scatters(op) ? &own : &far, how);
        } else if (!scatters(op)) {
            fill_view(&own, 0, 0, 1, own.cols, 0);
        }
    }
}

ALWAYS_INLINE void move_element(uint8_t *own, uint8_t *far, bool gathers, pto_dtype dtype,
                                enum combination how, size_t size)
{
    uint32_t bits = 0, old = 0;
    if (!far && !gathers)
        return;
    if (far)
        memcpy(&bits, gathers ? far : own, size);
    if (how != COMBINE_REPLACE) {
        memcpy(&old, far, size);
        bits = combine_element(old, bits, dtype, how);
    }
    memcpy(gathers ? own : far, &bits, size);
}

ALWAYS_INLINE void move_elements_sized(const struct op *indexed, const struct op *op,
                                       enum combination how, int size)
{
    const struct view *tile = tile_of(op), *table = table_of(op);
    struct lines lines = lines_of(tile);
    uint8_t *entry_0 = table->data;
    int64_t entries = op->parameter[ENTRIES], cols = tile->cols;
    bool gathers = !scatters(op), is_plain = tile->layout == PTO_ND && how == COMBINE_REPLACE;
    for (int64_t row = 0; row < tile->rows; row++) {
        const uint32_t *indices = view_row(&indexed->view[IDX], row);
        uint8_t *start = line_start(&lines, row);
        for (int64_t col = 0; col < cols; col++) {
            for (; is_plain && col < cols && indices[col] < entries; col++)
                move_element(start + col * size, entry_0 + (int64_t)indices[col] * size, gathers,
                             op->dtype, COMBINE_REPLACE, (size_t)size);
            if (col == cols)
                break;
            int64_t entry = entry_of(indices[col], entries, op->option[GROUP_OOB]);
            move_element(start + line_offset(&lines, col * size),
                         entry == NO_ENTRY ? NULL : entry_0 + element_offset(table, entry) * size,
                         gathers, op->dtype, gathers ? COMBINE_REPLACE : how, (size_t)size);
        }
    }
}

static void move_by(const struct op *indexed, const struct op *op, enum combination how)
{
    if (!by_element(op))
        move_rows(indexed, op, how);
    else if (dtype_bits(op->dtype) == 32)
        move_elements_sized(indexed, op, how, 4);
    else if (dtype_bits(op->dtype) == 16)
        move_elements_sized(indexed, op, how, 2);
    else
        move_elements_sized(indexed, op, how, 1);
}

static void move(const struct op *op)
{
    move_by(op, op, op_combination(op));
}

/* An undefined index is a fault of its own, which the checker reports. */
static void move_marks(const struct op *op, const struct op *marks)
{
    move_by(op, marks, op_marks_combination(op));
}

static bool index_outside(const struct op *op, int64_t row, int64_t col, uint32_t index,
                          struct fault *fault)
{
    bool in_column = !by_element(op) && op->view[IDX].cols == 1;
    return fault_set(fault, FAULT_BOUNDS,
                     "idx[%" PRId64 ", %" PRId64 "] is %" PRId64 ", and table has %" PRId64 " %s",
                     in_column ? col : row, in_column ? row : col,
                     op->view[IDX].dtype == PTO_I32 ? (int32_t)index : (int64_t)index,
                     op->parameter[ENTRIES], by_element(op) ? "elements" : "rows") ||
           fault_mend(fault, "PTO_OOB_CLAMP, PTO_OOB_WRAP and %s give such an index a meaning",
                      scatters(op) ? "PTO_OOB_SKIP" : "PTO_OOB_ZERO");
}

/* Joins an access to the one before it, if that is of the table too and ends where it starts. */
static void append_access(GArray *accesses, const struct access *access)
{
    struct access *last =
        accesses->len ? &g_array_index(accesses, struct access, accesses->len - 1) : NULL;
    if (last && last->view == access->view && last->region.runs == 1 && access->region.runs == 1 &&
        region_end(&last->region) == access->region.start)
        last->region =
            region_span(last->region.start, last->region.run_bytes + access->region.run_bytes);
    else
        g_array_append_vals(accesses, access, 1);
}

static bool locate_entries(const struct op *op, GArray *accesses, struct fault *fault)
{
    const struct view *tile = tile_of(op), *table = table_of(op);
    enum pto_option_code policy = op->option[GROUP_OOB];
    struct view line = view_window(table, 0, 0, 1, tile->cols);
    int64_t size = dtype_bytes(table->dtype, 1), pitch = row_pitch(table);
    bool elements = by_element(op);
    struct access access = {elements ? region_span(0, (uint64_t)size) : view_region(&line),
                            .space = SPACE_GM,
                            .mode = scatters(op) ? op_store_mode(op) : ACCESS_READ,
                            .view = (uint8_t)op->parameter[TABLE_VIEW]};
    for (int64_t row = 0; row < (elements ? tile->rows : 1); row++) {
        const uint32_t *indices = view_row(&op->view[IDX], row);
        for (int64_t col = 0; col < (elements ? tile->cols : tile->rows); col++) {
            int64_t entry = entry_of(indices[col], op->parameter[ENTRIES], policy);
            if (entry == NO_ENTRY && (!policy || policy == PTO_OPTION_OOB_UNDEFINED))
                return index_outside(op, row, col, indices[col], fault);
            if (entry == NO_ENTRY)
                continue;
            access.region.start =
                (uint64_t)(elements ? element_offset(table, entry) * size : entry * pitch);
            append_access(accesses, &access);
        }
    }
    return true;
}

static bool is_on_cube(const struct op *op)
{
    return op->form->operand[IDX].role == ROLE_GM;
}

static bool check_table(struct op *op, struct fault *fault)
{
    int table_view = (int)op->parameter[TABLE_VIEW], tile_view = !table_view;
    const struct view *table = table_of(op), *tile = tile_of(op);
    bool a5 = op->rules->set == SET_A5, fractal = table->layout == PTO_NZ && !a5 && !is_on_cube(op);
    if (!require_same_type(op, table_view, tile_view, fault) ||
        !require_layout(op, table_view, fractal ? PTO_NZ : PTO_ND, fault) ||
        !require_layout(op, tile_view, fractal || is_on_cube(op) ? PTO_NZ : PTO_ND, fault))
        return false;
    bool packed = table->rows == 1 || table->pitch == dtype_bytes(table->dtype, table->cols);
    if (table->scattered || (fractal ? table->box_cols != tile->box_cols
                                     : !packed && (by_element(op) || (a5 && !is_on_cube(op)))))
        return fault_set(fault, FAULT_SHAPE,
                         "table has gaps between its %s; on %s this form needs it packed",
                         fractal ? "boxes" : "rows", op->rules->device_name);
    op->parameter[ENTRIES] = (int64_t)table->rows * (by_element(op) ? table->cols : 1);
    if (view_is_empty(table))
        return fault_set(fault, FAULT_BOUNDS, "table is %dx%d, so no index lies in it", table->rows,
                         table->cols);
    if (by_element(op))
        return true;
    return fractal || (a5 && !is_on_cube(op))
               ? require_valid(op, tile_view, tile->rows, table->cols, table_view, fault)
               : require_valid_covers(op, table_view, 1, tile->cols, tile_view, fault);
}

static bool check_indices(struct op *op, struct fault *fault)
{
    const struct view *tile = tile_of(op), *idx = &op->view[IDX];
    int tile_view = !op->parameter[TABLE_VIEW];
    if (!require_type(op, IDX, INT32S, fault))
        return false;
    if (idx->scattered)
        return fault_set(fault, FAULT_SHAPE,
                         "idx's outer dimensions do not continue its rows; it must be one matrix");
    if (by_element(op))
        return require_layout(op, IDX, PTO_ND, fault) &&
               require_valid(op, IDX, tile->rows, tile->cols, tile_view, fault);
    bool is_column = idx->cols == 1 && (idx->layout == PTO_DN || idx->pitch == sizeof(uint32_t));
    if (is_column && (op->rules->set == SET_A5 || is_on_cube(op)))
        return require_valid(op, IDX, tile->rows, 1, tile_view, fault);
    return require_layout(op, IDX, PTO_ND, fault) &&
           require_valid(op, IDX, 1, tile->rows, tile_view, fault);
}

static bool check_options(const struct op *op, struct fault *fault)
{
    bool a5 = op->rules->set == SET_A5;
    enum combination how = op_combination(op);
    if (op_has(op, GROUP_OOB, scatters(op) ? PTO_OPTION_OOB_ZERO : PTO_OPTION_OOB_SKIP))
        return forbid_option(op, GROUP_OOB, scatters(op) ? "MGATHER" : "MSCATTER", fault);
    if (op_has(op, GROUP_EXEC, PTO_OPTION_EXEC_SIMT) && !(a5 && by_element(op)))
        return forbid_option(op, GROUP_EXEC, "PTO_BY_ELEMENT on a5", fault);
    if (how == COMBINE_ADD)
        return require_type(op, 0, a5 ? FLOATS | INT32S : FLOATS | I8 | I16 | I32, fault);
    return how == COMBINE_REPLACE ||
           (require_set(op, SET_A5, option_name(op->option[GROUP_ATOMIC]), fault) &&
            require_type(op, 0, F32 | INT32S, fault));
}

static void declare_work(struct op *op, bool scalar_indices)
{
    const struct view *tile = tile_of(op);
    int32_t rows = by_element(op) ? tile->rows : 1, cols = by_element(op) ? tile->cols : tile->rows;
    op_add_pass(op, (struct pass){scalar_indices ? UNIT_SCALAR_LOOP : UNIT_GATHER, PTO_U32,
                                  .rows = rows, .cols = cols});
    enum unit path = is_on_cube(op) ? UNIT_GM_TO_MAT_FRACTAL
                     : scatters(op) ? UNIT_VEC_TO_GM
                                    : UNIT_GM_TO_VEC;
    op_add_pass(op, (struct pass){path, op->dtype, .rows = tile->rows, .cols = tile->cols});
}

static bool prepare_lookup(struct op *op, struct fault *fault)
{
    op->parameter[TABLE_VIEW] = form_find(op->form, "table");
    int tile_view = !op->parameter[TABLE_VIEW];
    if (!(is_on_cube(op) ? require_buffer(op, tile_view, PTO_MAT, fault)
                         : require_all_in_vec(op, fault)) ||
        !check_options(op, fault))
        return false;
    if (view_is_empty(tile_of(op)))
        return true;
    if (!check_table(op, fault) || !check_indices(op, fault) ||
        (op->form->count > SCRATCH && !require_same_type(op, SCRATCH, tile_view, fault)))
        return false;

    bool scalar_indices =
        is_on_cube(op) ? !op_has(op, GROUP_EXEC, PTO_OPTION_EXEC_SIMT) : op->rules->set == SET_A2A3;
    op->pipe = is_on_cube(op) ? PIPE_MTE2 : PIPE_V;
    op->borrows_flag = scalar_indices && !is_on_cube(op);
    /* The element loop waits for every pipe by itself. */
    op_access(op, IDX,
              ACCESS_READ |
                  (scalar_indices && (is_on_cube(op) || !by_element(op)) ? ACCESS_SCALAR : 0));
    op_access(op, tile_view, scatters(op) ? ACCESS_READ : ACCESS_WRITE);
    if (!scatters(op) && !is_on_cube(op))
        forbid_overlap(op, tile_view, IDX, fault);
    declare_work(op, scalar_indices);
    op->locate = locate_entries;
    op->compute = move;
    op->flow = move_marks;
    return true;
}

static const struct family lookups = {
    .name = "Loads and stores",
    .prepare = prepare_lookup,
    .constraints = "Indices are i32 or u32: one row with an index for each row of the tile (a5 "
                   "also takes a column), or with PTO_BY_ELEMENT one for each element. "
                   "An index outside the table is a fault, unless an option gives it a meaning; a "
                   "negative one counts as past the end. "
                   "The table is PTO_ND, or PTO_NZ like the tile on a2a3, and is packed on a5 and "
                   "by element."};

#define LOOKUP .family = &lookups, .types = {FLOATS | INTS, FLOATS | INTS | FLOAT8S}

INSTRUCTION(
    MGATHER, LOOKUP, .pipes = ON(V) | ON(MTE2),
    .forms = "dst table:gm idx [indexing] [oob] | mat table:gm idx:gm [indexing] [oob] [exec] | "
             "mat table:gm idx:gm scratch:gm [indexing] [oob] [exec]",
    .meaning = "dst[r, :] = table[idx[r], :], or dst[r, c] = element idx[r, c] of table.",
    .constraints = "The scalar pipe reads row indices on a2a3, and indices in global memory. mat "
                   "is a PTO_NZ tile in PTO_MAT, filled on MTE2; scratch is not touched.");
INSTRUCTION(
    MSCATTER, LOOKUP, .forms = "table:gm src idx [indexing] [atomic] [oob] [conflict]",
    .meaning = "table[idx[r], :] = src[r, :], or element idx[r, c] of table = src[r, c]. Of equal "
               "indices the last wins.",
    .constraints = "PTO_ATOMIC_ADD takes the floats, and i8, i16 and i32 on a2a3, i32 and u32 on "
                   "a5. a5 has PTO_ATOMIC_MAX and PTO_ATOMIC_MIN for f32, i32 and u32.");
