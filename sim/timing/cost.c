#include "sim/timing/cost.h"

#include "memory/units.h"
#include "sim/timing/banks.h"
#include "sim/timing/cycles.h"

enum { BOX_BYTES = BOX_SIDE * BLOCK_BYTES };

/* Of one run of a pass. */
struct pass_cost {
    double busy_cycles, latency_cycles, conflict_cycles, macs;
};

/* Repeats run on across rows that follow one another in each operand. Where instructions are
 * made of passes, one with two sources gives each short row a repeat of its own all the same. */
static bool rows_join(const struct op *op, const struct pass *pass, int64_t repeat_cols)
{
    bool has_two_sources = op->access_count > 2;
    if (pass->unit == UNIT_REDUCE ||
        (pass->cols < repeat_cols && has_two_sources && op->rules->multi_pass))
        return false;
    unsigned views = pass->reads | pass->writes;
    for (unsigned rest = views; rest; rest &= rest - 1) {
        const struct view *view = &op->view[__builtin_ctz(rest)];
        if (view->pitch != dtype_bytes(view->dtype, pass->cols))
            return false;
    }
    return views != 0;
}

/* A pass over a whole column-major tile goes along its columns. */
static struct pass along_lines(const struct op *op, struct pass pass)
{
    const struct view *view = pass.reads ? &op->view[__builtin_ctz(pass.reads)] : NULL;
    if (view && view->layout == PTO_DN && view->rows == pass.rows && view->cols == pass.cols) {
        pass.rows = view->cols;
        pass.cols = view->rows;
    }
    return pass;
}

static struct pass_cost vector_cost(const struct vector_figures *vector, const struct op *op,
                                    struct pass pass)
{
    const struct unit_figures *unit = &vector->unit[pass.unit];
    int bits = dtype_bits(pass.dtype);
    int64_t repeat_cols = MAX(1, vector->repeat_bytes * 8 / bits);
    if (rows_join(op, &pass, repeat_cols)) {
        pass.cols *= pass.rows;
        pass.rows = 1;
    }

    double unit_cycles = bits >= 32 ? unit->repeat_32_cycles : unit->repeat_16_cycles;
    struct bank_service banks = banks_serve(&vector->banks, op, &pass, repeat_cols);
    double row_repeats = (double)count_of_units(pass.cols, repeat_cols);
    double least_row_cycles = pass.rows > 1 ? vector->row_cycles + row_repeats : 0;
    double busy[2];
    for (int best = 0; best < 2; best++) {
        double repeat_cycles = later(unit_cycles, best ? banks.best_cycles : banks.cycles);
        double row_cycles = later(row_repeats * repeat_cycles, least_row_cycles);
        busy[best] = later(unit->start_cycles + pass.rows * row_cycles, vector->least_cycles);
    }
    return (struct pass_cost){busy[0], unit->latency_cycles, busy[0] - busy[1]};
}

/* The separate stretches of global memory that a transfer asks for. */
static double global_rows(const struct op *op, const struct pass *pass)
{
    uint64_t rows = 0;
    for (const struct access *access = op->access; access < op->access + op->access_count; access++)
        if (access->space == SPACE_GM)
            rows += access->region.runs;
    return rows == 0 || op->locate ? pass->rows : (double)rows;
}

static struct pass_cost path_cost(const struct figures *figures, const struct op *op,
                                  const struct pass *pass)
{
    const struct path_figures *path = path_figures(figures, pass->unit);
    int64_t elements = (int64_t)pass->rows * pass->cols;
    int64_t bytes = dtype_bytes(pass->dtype, elements);
    double cycles = (double)bytes / path->bytes_per_cycle;
    if (pass->unit != UNIT_IMG2COL) {
        cycles = later(cycles, global_rows(op, pass) * path->row_cycles);
    } else if (pass->depth > 1) {
        double box_cycles = MIN(pass->depth, BOX_SIDE) * path->row_cycles;
        cycles += (double)count_of_units(bytes, BOX_BYTES) * box_cycles;
    }
    if (pass->unit == UNIT_ACC_TO_GM || pass->unit == UNIT_ACC_TO_MAT ||
        pass->unit == UNIT_ACC_TO_VEC)
        cycles = later(cycles, (double)elements / figures->cube.drain_elements);
    return (struct pass_cost){path->start_cycles + cycles, path->latency_cycles};
}

static double macs_per_cycle(const struct cube_figures *cube, const struct pass *pass)
{
    if (pass->unit == UNIT_MATMUL_TF32)
        return cube->macs_tf32;
    int bits = dtype_bits(pass->dtype);
    return bits == 4    ? cube->macs_4
           : bits == 8  ? cube->macs_8
           : bits == 16 ? cube->macs_16
                        : cube->macs_32;
}

/* The cube multiplies whole boxes. */
static struct pass_cost matmul_cost(const struct cube_figures *cube, const struct pass *pass)
{
    int64_t box_depth = BLOCK_BYTES * 8 / dtype_bits(pass->dtype);
    int64_t boxes = count_of_units(pass->rows, BOX_SIDE) * count_of_units(pass->cols, BOX_SIDE) *
                    count_of_units(pass->depth, box_depth);
    double box_cycles = (double)(BOX_SIDE * BOX_SIDE * box_depth) / macs_per_cycle(cube, pass);
    return (struct pass_cost){cube->start_cycles + (double)boxes * box_cycles, cube->latency_cycles,
                              .macs = (double)pass->rows * pass->cols * pass->depth};
}

static struct pass_cost pass_cost(const struct figures *figures, const struct op *op,
                                  const struct pass *pass)
{
    double elements = (double)pass->rows * pass->cols;
    switch (pass->unit) {
    case UNIT_MATMUL:
    case UNIT_MATMUL_TF32:
        return matmul_cost(&figures->cube, pass);
    case UNIT_SCALAR_LOOP:
        return (struct pass_cost){elements * figures->scalar.loop_element_cycles};
    case UNIT_SCALAR_ACCESS:
        return (struct pass_cost){elements * figures->scalar.access_cycles};
    case UNIT_PREFETCH:
        return (struct pass_cost){figures->l2.prefetch_start_cycles};
    default:
        return pass->unit < UNIT_FIRST_PATH
                   ? vector_cost(&figures->vector, op, along_lines(op, *pass))
                   : path_cost(figures, op, pass);
    }
}

struct cost cost_of(const struct op *op, const struct device *device)
{
    struct pass_cost sum = {0};
    for (const struct pass *pass = op->work.pass; pass < op->work.pass + op->work.count; pass++) {
        if (pass->rows <= 0 || pass->cols <= 0)
            continue;
        struct pass_cost once = pass_cost(&device->figures, op, pass);
        double times = MAX(pass->times, 1);
        sum.busy_cycles +=
            sum.latency_cycles + times * once.busy_cycles + (times - 1) * once.latency_cycles;
        sum.latency_cycles = once.latency_cycles;
        sum.conflict_cycles += times * once.conflict_cycles;
        sum.macs += times * once.macs;
    }
    return (struct cost){(float)in_ticks(sum.busy_cycles), (float)in_ticks(sum.latency_cycles),
                         (float)in_ticks(sum.conflict_cycles), (uint32_t)MIN(sum.macs, UINT32_MAX)};
}
