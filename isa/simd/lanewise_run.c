/* From a plan to sweeps: where each source streams from. */
#include "isa/simd/lanewise.h"

/* A source with one element or block for each row is spread out for this many rows at a time. */
enum { BAND_ROWS = 32 };

/* A chunk that holds one element or block over and over. */
struct pattern {
    vu64 vector[CHUNK_BYTES / VECTOR_BYTES];
} __attribute__((aligned(CHUNK_BYTES)));

ALWAYS_INLINE vu8 copy(struct place at)
{
    return bits_of(at, 0);
}

void sweep_copy(const struct sweep *sweep)
{
    sweep_bytes(sweep, copy);
}

ALWAYS_INLINE vu8 smear(struct place at)
{
    return ~int_is_zero(bits_of(at, 0) | bits_of(at, 1) | bits_of(at, 2), at.type);
}

static void sweep_smear(const struct sweep *sweep)
{
    sweep_by_width(sweep, smear);
}

ALWAYS_INLINE void repeat_element(struct pattern *pattern, uint64_t bits, int element_bits)
{
    static const uint64_t copies[] = {
        [1] = 0x0101010101010101, [2] = 0x0001000100010001, [4] = 0x0000000100000001, [8] = 1};
    uint64_t word = (bits & UINT64_MAX >> (64 - element_bits)) * copies[element_bits >> 3];
    for (int i = 0; i < CHUNK_BYTES / VECTOR_BYTES; i++)
        pattern->vector[i] = SPLAT(vu64, word);
}

ALWAYS_INLINE uint64_t load_word(const uint8_t *from)
{
    uint64_t word = 0;
    memcpy(&word, from, sizeof word);
    return word;
}

static void spread_band(struct pattern *band, struct stream from, int64_t rows, enum reach reach,
                        int element_bits)
{
    for (int64_t row = 0; row < rows; row++, from.data += from.pitch) {
        if (reach == REACH_COLUMN)
            repeat_element(&band[row], load_word(from.data), element_bits);
        else
            for (int at = 0; at < CHUNK_BYTES; at += BLOCK_BYTES)
                memcpy((uint8_t *)&band[row] + at, from.data, BLOCK_BYTES);
    }
}

static void sweep_in_bands(struct sweep *whole, const struct plan *plan, int spread,
                           void (*sweep)(const struct sweep *))
{
    struct pattern band[BAND_ROWS];
    struct stream from = whole->source[spread];
    for (int64_t row = 0; row < plan->rows; row += BAND_ROWS) {
        whole->rows = MIN(BAND_ROWS, plan->rows - row);
        spread_band(band, from, whole->rows, plan->source[spread].reach, dtype_bits(plan->dtype));
        whole->source[spread] = (struct stream){(const uint8_t *)band, sizeof *band, 0};
        sweep(whole);

        from.data += whole->rows * from.pitch;
        whole->data += whole->rows * whole->pitch;
        for (int i = 0; i < plan->count; i++)
            whole->source[i].data += whole->rows * whole->source[i].pitch;
    }
}

static struct stream tile_stream(const struct view *view, enum reach reach, int element_bits)
{
    switch (reach) {
    case REACH_ROW:
        return (struct stream){view->data, 0, CHUNK_BYTES};
    case REACH_COLUMN:
        return (struct stream){view->data, view->layout == PTO_ND ? view->pitch : element_bits / 8};
    case REACH_NARROW:
        return (struct stream){view->data, view->pitch, CHUNK_BYTES / 2};
    case REACH_BIT:
        return (struct stream){view->data, view->pitch, CHUNK_BYTES / element_bits};
    default:
        return (struct stream){view->data, view->pitch, CHUNK_BYTES};
    }
}

static uint64_t scalar_bits(const struct op *op, struct source source)
{
    if (!source.is_number)
        return load_word(op->view[source.operand].data);
    return source.is_marks ? 0 : number_encode(op->number[source.operand], op->dtype);
}

ALWAYS_INLINE void run_plan(const struct plan *plan, const struct op *op, const struct op *marks,
                            void (*sweep)(const struct sweep *))
{
    const struct view *dst = &(marks ? marks : op)->view[plan->dst];
    int element_bits = dtype_bits(plan->dtype), spread = -1;
    struct pattern scalars[MAX_STREAMS];
    struct sweep whole;
    whole.data = dst->data;
    whole.pitch = dst->pitch;
    whole.rows = plan->rows;
    whole.row_bytes = (int64_t)plan->cols * (element_bits >> 3);
    whole.dtype = plan->dtype;

    for (int i = 0; i < plan->count; i++) {
        struct source source = plan->source[i];
        const struct op *from = marks && source.is_marks ? marks : op;
        if (__builtin_expect(source.reach == REACH_SAME, true)) {
            whole.source[i] = tile_stream(&from->view[source.operand], REACH_SAME, element_bits);
            continue;
        }
        if (source.reach == REACH_SCALAR) {
            repeat_element(&scalars[i], scalar_bits(from, source), element_bits);
            whole.source[i] = (struct stream){(const uint8_t *)&scalars[i]};
            continue;
        }
        whole.source[i] = tile_stream(&from->view[source.operand], source.reach, element_bits);
        if (source.reach == REACH_COLUMN || source.reach == REACH_BLOCK)
            spread = i;
    }
    if (spread < 0)
        sweep(&whole);
    else
        sweep_in_bands(&whole, plan, spread, sweep);
}

void lanewise_run(const struct plan *plan, const struct op *op, const struct op *marks,
                  void (*sweep)(const struct sweep *))
{
    run_plan(plan, op, marks, sweep);
}

void lanewise_run_flow(const struct plan *plan, const struct op *op, const struct op *marks,
                       void (*flow)(const struct sweep *))
{
    struct plan marking = *plan;
    marking.count = MAX_STREAMS;
    for (int i = 0; i < MAX_STREAMS; i++) {
        struct source source = plan->source[i % plan->count];
        /* Only one source can be spread, so what has no use for a second copy gets a blank. */
        bool blank = i >= plan->count && (!flow || source.reach == REACH_COLUMN);
        marking.source[i] = blank ? (struct source){.reach = REACH_SCALAR, true} : source;
        marking.source[i].is_marks = i < plan->count || blank;
    }
    lanewise_run(&marking, op, marks, flow ? flow : sweep_smear);
}

/* A plan that rewrites one source of another in place. */
static struct plan plan_in_place(const struct plan *plan, int source)
{
    struct plan own = *plan;
    own.source[0] = plan->source[source];
    own.dst = own.source[0].operand;
    own.count = 1;
    return own;
}

void lanewise_compute(const struct op *op)
{
    const struct lanewise *how = op->detail;
    const struct plan *plan = plan_of(op);
    run_plan(plan, op, NULL, how->sweep);
    for (int i = 0; how->damage && i < plan->count; i++) {
        struct plan own = plan_in_place(plan, i);
        if (!own.source[0].is_number)
            lanewise_run(&own, op, NULL, how->damage);
    }
}

void lanewise_flow(const struct op *op, const struct op *marks)
{
    const struct lanewise *how = op->detail;
    const struct plan *plan = plan_of(op);
    lanewise_run_flow(plan, op, marks, how->flow);
    for (int i = 0; how->damage && i < plan->count; i++) {
        struct plan own = plan_in_place(plan, i);
        if (!own.source[0].is_number)
            lanewise_run_flow(&own, op, marks, NULL);
    }
}
