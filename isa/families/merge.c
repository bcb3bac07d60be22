/* Merging sorted lists of records. */
#include "isa/composite.h"
#include "isa/form.h"
#include "isa/simd/sorting.h"

#include <inttypes.h>

enum { DST, SRC };

/* ---- Four runs at a time from one tile ---- */

enum { BLOCK_LEN = 2, BLOCK_LEN_UNIT = 64, MOST_GROUPS = 255 };

/* An undefined value leaves the order unknown from the time that it heads its list. */
static void flow_merge(const struct op *op, const struct lists *data, const struct lists *marks,
                       uint64_t *to, int32_t count)
{
    uint64_t value_bits = UINT32_MAX >> (32 - dtype_bits(op->dtype));
    int32_t limit[MOST_LISTS];
    for (int list = 0; list < MOST_LISTS; list++) {
        int32_t defined = 0;
        while (defined < marks->length[list] && !(marks->records[list][defined] & value_bits))
            defined++;
        limit[list] = defined < marks->length[list] ? defined : INT32_MAX;
    }
    struct merger merger;
    merger_start(&merger, data, op->dtype);
    int32_t sure = merger_stop(&merger, limit);
    sure = MIN(sure, count);
    merger_write(&merger, to, sure, marks);
    merger_end(&merger);
    memset(to + sure, 0xff, (size_t)(count - sure) * RECORD_BYTES);
}

static int32_t block_records(const struct op *op)
{
    return (int32_t)op->number[BLOCK_LEN].integer / record_cols(op);
}

static struct lists blocks_from(const struct op *op, int32_t first)
{
    struct lists lists;
    for (int list = 0; list < MOST_LISTS; list++) {
        lists.length[list] = block_records(op);
        lists.records[list] =
            (const uint64_t *)op->view[SRC].data + first + list * block_records(op);
    }
    return lists;
}

static void compute_blocks(const struct op *op)
{
    int32_t group = MOST_LISTS * block_records(op);
    for (int32_t first = 0; first < op->view[SRC].cols / record_cols(op); first += group) {
        struct lists lists = blocks_from(op, first);
        struct merger merger;
        merger_start(&merger, &lists, op->dtype);
        merger_write(&merger, (uint64_t *)op->view[DST].data + first, group, &lists);
        merger_end(&merger);
    }
}

static void flow_blocks(const struct op *op, const struct op *marks)
{
    int32_t group = MOST_LISTS * block_records(op);
    for (int32_t first = 0; first < op->view[SRC].cols / record_cols(op); first += group) {
        struct lists data = blocks_from(op, first), marked = blocks_from(marks, first);
        flow_merge(op, &data, &marked, (uint64_t *)marks->view[DST].data + first, group);
    }
}

static bool require_list(const struct op *op, int view, struct fault *fault)
{
    if (!require_layout(op, view, PTO_ND, fault) || !require_same_type(op, view, DST, fault))
        return false;
    return op->view[view].rows <= 1 ||
           fault_set(fault, FAULT_SHAPE, "%s has %d valid rows; it must have one",
                     op_operand_name(op, view), op->view[view].rows);
}

static void add_merge(struct op *op, uint16_t sources, int to, int32_t records)
{
    op_add_pass(op, (struct pass){UNIT_MERGE, PTO_U64, sources, VIEW_BIT(to), 1, records});
}

static bool prepare_blocks(struct op *op, struct fault *fault)
{
    int64_t block = op->number[BLOCK_LEN].integer, cols = op->view[SRC].cols;
    if (!require_list(op, SRC, fault))
        return false;
    int64_t longest = (int64_t)MOST_RECORDS * record_cols(op);
    if (block <= 0 || block % BLOCK_LEN_UNIT || block > longest)
        return fault_set(fault, FAULT_SHAPE,
                         "block_len is %" PRId64
                         "; it must be a multiple of %d, from %d to %" PRId64,
                         block, BLOCK_LEN_UNIT, BLOCK_LEN_UNIT, longest);
    if (view_is_empty(&op->view[SRC]))
        return true;
    if (cols % (MOST_LISTS * block) || cols > MOST_GROUPS * MOST_LISTS * block)
        return fault_set(
            fault, FAULT_SHAPE,
            "src has %" PRId64
            " valid columns; it must have 1 to %d times 4 * block_len, which is %" PRId64,
            cols, MOST_GROUPS, MOST_LISTS * block);
    if (!take_flat(op, DST, cols, SRC, fault))
        return false;
    access_apart(op, SRC, fault);
    op->compute = compute_blocks;
    op->flow = flow_blocks;
    add_merge(op, VIEW_BIT(SRC), DST, (int32_t)cols / record_cols(op));
    return true;
}

/* ---- Separate tiles ---- */

enum { COUNTS = 1, MERGED, FIRST_LIST };

static struct lists lists_of(const struct op *op)
{
    struct lists lists = {0};
    for (int i = FIRST_LIST; i < op->form->count; i++) {
        lists.records[i - FIRST_LIST] = (const uint64_t *)op->view[i].data;
        lists.length[i - FIRST_LIST] = op->view[i].rows * op->view[i].cols / record_cols(op);
    }
    return lists;
}

static bool stops_early(const struct op *op)
{
    return op_has(op, GROUP_EXHAUSTED, PTO_OPTION_EXHAUSTED);
}

/* Returns how many of the merged records reach dst. */
static int32_t start_merging(struct merger *merger, const struct op *op)
{
    struct lists lists = lists_of(op);
    int32_t limit[MOST_LISTS], wanted = op->view[DST].cols / record_cols(op);
    for (int list = 0; list < MOST_LISTS; list++) {
        limit[list] = stops_early(op) && lists.length[list] ? lists.length[list] : INT32_MAX;
        lists.length[list] = stops_early(op) ? lists.length[list] : MIN(lists.length[list], wanted);
    }
    merger_start(merger, &lists, op->dtype);
    int32_t merged = merger_stop(merger, limit);
    return MIN(merged, wanted);
}

static int32_t count_results(const struct op *op)
{
    struct merger merger;
    int32_t count = start_merging(&merger, op);
    merger_end(&merger);
    return count;
}

static void compute_lists(const struct op *op)
{
    struct lists lists = lists_of(op);
    struct merger merger;
    int32_t count = start_merging(&merger, op);
    for (int list = 0; stops_early(op) && list < MOST_LISTS; list++)
        op->number[COUNTS].counts->taken[list] = (uint16_t)merger.length[list];
    merger_write(&merger, op->view[DST].data, count, &lists);
    merger_end(&merger);
}

static void flow_lists(const struct op *op, const struct op *marks)
{
    struct lists data = lists_of(op), marked = lists_of(marks);
    flow_merge(op, &data, &marked, (uint64_t *)marks->view[DST].data, count_results(op));
}

/* What dst gets beyond the merged records is whatever tmp held. */
static struct region stale_part(const struct op *op, int32_t records)
{
    const struct view *dst = &op->view[DST];
    int64_t bytes = dtype_bytes(op->dtype, dst->cols),
            fresh = MIN((int64_t)records * RECORD_BYTES, bytes);
    return region_span(dst->address + (uint64_t)fresh, (uint64_t)(bytes - fresh));
}

static bool locate_stale_part(const struct op *op, GArray *accesses, struct fault *fault)
{
    (void)fault;
    struct access stale = {stale_part(op, count_results(op)), .space = op->view[DST].space,
                           .mode = ACCESS_WRITE | ACCESS_CLOBBER, .view = DST};
    if (!region_is_empty(&stale.region))
        g_array_append_val(accesses, stale);
    return true;
}

/* dst is copied from tmp at the end, so it may be a source, or tmp itself. */
static void access_results(struct op *op, int32_t records, struct fault *fault)
{
    struct view *dst = &op->view[DST], *tmp = &op->view[MERGED];
    int64_t bytes = (int64_t)records * RECORD_BYTES;
    use_scratch(op, MERGED, bytes, fault);
    struct region *scratch = &op->access[op->access_count - 1].region;
    view_flatten(dst, in_whole_units((int64_t)dst->rows * dst->cols, block_elements(dst)));
    view_flatten(tmp, (int64_t)scratch->run_bytes * 8 / dtype_bits(tmp->dtype));
    if (dst->address == tmp->address) {
        uint64_t kept = MIN(scratch->run_bytes, (uint64_t)dtype_bytes(op->dtype, dst->cols));
        struct region rest = region_span(tmp->address + kept, scratch->run_bytes - kept);
        op->access_count--;
        op_access_region(op, MERGED, rest, ACCESS_WRITE | ACCESS_CLOBBER);
    } else {
        forbid_overlap(op, DST, MERGED, fault);
    }
    op_access(op, DST, ACCESS_WRITE);
    if (!stops_early(op))
        op_access_region(op, DST, stale_part(op, records), ACCESS_WRITE | ACCESS_CLOBBER);
}

static bool prepare_lists(struct op *op, struct fault *fault)
{
    uint16_t sources = 0;
    for (int i = FIRST_LIST; i < op->form->count; i++) {
        if (!require_list(op, i, fault))
            return false;
        op->view[i].cols -= op->view[i].cols % record_cols(op);
        if (op->view[i].cols / record_cols(op) > MOST_RECORDS)
            return fault_set(fault, FAULT_SHAPE, "%s has %d records; a list has at most %d",
                             op_operand_name(op, i), op->view[i].cols / record_cols(op),
                             MOST_RECORDS);
        op_access(op, i, ACCESS_READ);
        sources |= VIEW_BIT(i);
    }
    if (stops_early(op) && !op->number[COUNTS].counts)
        return fault_set(fault, FAULT_TYPE, "counts is NULL, and PTO_EXHAUSTED writes it");
    struct lists lists = lists_of(op);
    int32_t records = lists.length[0] + lists.length[1] + lists.length[2] + lists.length[3];
    if (records == 0)
        return true;

    access_results(op, records, fault);
    op->compute = compute_lists;
    op->flow = flow_lists;
    op->locate = stops_early(op) ? locate_stale_part : NULL;
    op->synchronous = op->answers_kernel = op->borrows_flag = stops_early(op);
    add_merge(op, sources, MERGED, records);
    op_stream(op, UNIT_COPY, MERGED, DST, 1, op->view[DST].cols, 1);
    return true;
}

static bool prepare_merge(struct op *op, struct fault *fault)
{
    if (!require_all_in_vec(op, fault) || !require_list(op, DST, fault))
        return false;
    return op->form->count > FIRST_LIST ? prepare_lists(op, fault) : prepare_blocks(op, fault);
}

static const struct family merges = {.name = "Sorting", .prepare = prepare_merge};

INSTRUCTION(
    TMRGSORT, .family = &merges,
    .forms = "dst src block_len:int | dst counts:counts tmp src0 src1 [exhausted] | dst "
             "counts:counts tmp src0 src1 src2 [exhausted] | dst counts:counts tmp src0 src1 src2 "
             "src3 [exhausted]",
    .types = {F32 | F16, F32 | F16},
    .meaning =
        "Merges sorted lists of records: each four adjacent blocks of src, or two to four tiles.",
    .constraints = RECORDS
    "They have one row. A tie goes to the earlier list. block_len counts columns, not records, "
    "and is a multiple of 64; src has 1 to 255 groups of four blocks, and may not overlap dst. "
    "Separate tiles are merged into tmp, which holds them all, and dst's valid width, rounded "
    "up to 32 bytes, is copied from there: a short dst gives the top k, and dst may be a "
    "source. PTO_EXHAUSTED stops when a list that was not empty runs out, and leaves the rest "
    "of dst undefined; the kernel then waits for counts, the records taken from each list, and "
    "flag 0 from V to S is borrowed.");
