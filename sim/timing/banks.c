#include "sim/timing/banks.h"

#include "memory/units.h"
#include "sim/timing/cycles.h"

/* Addresses advance evenly, so a few repeats of a few rows stand for all. */
enum { SAMPLED_ROWS = 4, SAMPLED_REPEATS = 2 };

/* What one operand touches in one repeat. */
struct touch {
    uint64_t block;
    uint64_t groups; /* bit g is group g */
    uint64_t bank;
};

struct repeat {
    int read_count, write_count;
    struct touch read[MAX_VIEWS], write[MAX_VIEWS];
};

static struct touch touch_of(const struct bank_figures *banks, const struct view *view, int64_t row,
                             int64_t col, int64_t cols)
{
    uint64_t address =
        view->address + (uint64_t)(row * view->pitch + dtype_bytes(view->dtype, col));
    struct touch touch = {.block = address / BLOCK_BYTES,
                          .bank =
                              address / (uint64_t)banks->span_bytes % (uint64_t)banks->per_group};
    int64_t blocks = count_of_units(dtype_bytes(view->dtype, cols), BLOCK_BYTES);
    int64_t group = (int64_t)(touch.block % (uint64_t)banks->groups);
    for (blocks = MIN(blocks, banks->groups); blocks > 0; blocks--) {
        touch.groups |= UINT64_C(1) << group;
        group = group + 1 < banks->groups ? group + 1 : 0;
    }
    return touch;
}

/* Two operands that name the same blocks are read once. */
static void add_read(struct repeat *repeat, struct touch touch)
{
    for (int i = 0; i < repeat->read_count; i++)
        if (repeat->read[i].block == touch.block)
            return;
    repeat->read[repeat->read_count++] = touch;
}

/* The most of the touches that meet in one group; with `in_one_bank`, in one bank of it. */
static int most_that_meet(const struct touch *touches, int count, bool in_one_bank)
{
    int most = 0;
    for (int first = 0; first < count; first++) {
        uint64_t common = touches[first].groups;
        int meeting = 1;
        for (int i = first + 1; i < count; i++) {
            if ((common & touches[i].groups) &&
                (!in_one_bank || touches[i].bank == touches[first].bank)) {
                common &= touches[i].groups;
                meeting++;
            }
        }
        most = MAX(most, meeting);
    }
    return most;
}

/* A write that lines up with a read slips in behind it; one that overlaps it in part cannot. */
static bool write_meets_read(const struct repeat *repeat)
{
    for (const struct touch *write = repeat->write; write < repeat->write + repeat->write_count;
         write++)
        for (const struct touch *read = repeat->read; read < repeat->read + repeat->read_count;
             read++) {
            uint64_t common = read->groups & write->groups;
            if (read->bank == write->bank && common && common != read->groups &&
                common != write->groups)
                return true;
        }
    return false;
}

static double group_cycles(const struct bank_figures *banks, int reads, int writes)
{
    return later(reads / banks->group_reads, (reads + writes) / banks->group_accesses);
}

static double repeat_cycles(const struct bank_figures *banks, const struct repeat *repeat)
{
    int reads = most_that_meet(repeat->read, repeat->read_count, false);
    int writes = most_that_meet(repeat->write, repeat->write_count, false);
    double cycles = later(group_cycles(banks, reads, writes),
                          MAX(most_that_meet(repeat->read, repeat->read_count, true), writes));
    return write_meets_read(repeat) ? later(cycles, banks->read_write_cycles) : cycles;
}

/* With the operands spread evenly over the groups, and over the banks of each. */
static double best_repeat_cycles(const struct bank_figures *banks, const struct repeat *repeat)
{
    if (repeat->read_count == 0)
        return group_cycles(banks, 0, MIN(repeat->write_count, 1));
    int64_t side_by_side = banks->groups / __builtin_popcountll(repeat->read[0].groups);
    int reads = (int)count_of_units(repeat->read_count, side_by_side);
    int writes = (int)count_of_units(repeat->write_count, side_by_side);
    return later(group_cycles(banks, reads, writes), MAX(1, writes));
}

struct bank_service banks_serve(const struct bank_figures *banks, const struct op *op,
                                const struct pass *pass, int64_t repeat_cols)
{
    struct bank_service sum = {0};
    int64_t sampled_cols = MIN(pass->cols, SAMPLED_REPEATS * repeat_cols);
    int samples = 0;
    for (int64_t row = 0; row < MIN(pass->rows, SAMPLED_ROWS); row++) {
        for (int64_t col = 0; col < sampled_cols; col += repeat_cols, samples++) {
            struct repeat repeat;
            repeat.read_count = repeat.write_count = 0;
            for (unsigned views = pass->reads | pass->writes; views; views &= views - 1) {
                int view = __builtin_ctz(views);
                struct touch touch =
                    touch_of(banks, &op->view[view], row, col, MIN(pass->cols, repeat_cols));
                if (pass->reads >> view & 1)
                    add_read(&repeat, touch);
                if (pass->writes >> view & 1)
                    repeat.write[repeat.write_count++] = touch;
            }
            double cycles = repeat_cycles(banks, &repeat);
            sum.cycles += cycles;
            sum.best_cycles += MIN(cycles, best_repeat_cycles(banks, &repeat));
        }
    }
    return (struct bank_service){sum.cycles / samples, sum.best_cycles / samples};
}
