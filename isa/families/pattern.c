/* Instructions that make a tile out of nothing: counts, triangles and random words. */
#include "isa/form.h"
#include "isa/simd/lanewise.h"
#include "isa/simd/real.h"
#include "memory/units.h"

#define PATTERNS "Patterns"

/* These read nothing, so the default flow serves. */
static bool prepare_pattern(struct op *op, void (*compute)(const struct op *), struct fault *fault)
{
    if (!require_all_in_vec(op, fault) || !require_layout(op, 0, PTO_ND, fault))
        return false;
    op_access(op, 0, ACCESS_WRITE);
    op->compute = compute;
    return true;
}

static void add_passes(struct op *op, enum unit unit, int32_t rows, int32_t cols, int32_t times)
{
    if (op->access_count)
        op_add_pass(op, (struct pass){.unit = unit,
                                      .dtype = op->dtype,
                                      .writes = 1,
                                      .rows = rows,
                                      .cols = cols,
                                      .times = times});
}

/* A sweep over all of dst whose sources are constants. */
static struct sweep sweep_of_dst(const struct op *op, const void *first, const void *second)
{
    const struct view *dst = &op->view[0];
    return (struct sweep){dst->data,  dst->pitch,
                          dst->rows,  dtype_bytes(dst->dtype, dst->cols),
                          dst->dtype, {{first}, {second}}};
}

ALWAYS_INLINE int32_t first_column(struct place at)
{
    return (int32_t)(at.chunk * CHUNK_BYTES + at.offset) / lane_bytes(at.type);
}

#define COUNT_TO_32 \
    { \
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, \
            25, 26, 27, 28, 29, 30, 31 \
    }
static const uint16_t count_16[] = COUNT_TO_32;
static const uint32_t count_32[] = COUNT_TO_32;

/* The sources are the start and the step. */
ALWAYS_INLINE vf32 count_floats(struct place at)
{
    vf32 column = __builtin_convertvector(*(const vi32 *)count_32 + first_column(at), vf32);
    return *(const float *)source_chunk(at, 0) + *(const float *)source_chunk(at, 1) * column;
}

ALWAYS_INLINE vu8 count_ints(struct place at)
{
    vu8 lane = lane_bytes(at.type) == 2 ? *(const vu8 *)count_16 : *(const vu8 *)count_32;
    vu8 column = int_add(lane, int_splat((uint64_t)first_column(at), at.type), at.type);
    vu8 step = int_splat(*(const uint64_t *)source_chunk(at, 1), at.type);
    return int_add(int_splat(*(const uint64_t *)source_chunk(at, 0), at.type),
                   int_multiply(column, step, at.type), at.type);
}

static void compute_count(const struct op *op)
{
    int64_t step = op_has(op, GROUP_COUNTING, PTO_OPTION_COUNT_DOWN) ? -1 : 1;
    uint64_t start = number_encode(op->number[1], op->dtype);
    if (!dtype_is_float(op->dtype)) {
        struct sweep sweep = sweep_of_dst(op, &start, &step);
        sweep_ints(&sweep, INT16S | INT32S, EITHER_SIGN, count_ints);
        return;
    }
    float real_start = (float)number_decode(start, op->dtype).real, real_step = (float)step;
    struct sweep sweep = sweep_of_dst(op, &real_start, &real_step);
    sweep_floats(&sweep, FLOATS, count_floats);
}

/* With tmp, a2a3 builds one repeat of counts in a few short passes, and adds to it. */
enum { COUNT_SCRATCH_32_BYTES = 768, COUNT_SCRATCH_16_BYTES = 1792, COUNT_SET_UP_PASSES = 6 };

static bool prepare_count(struct op *op, struct fault *fault)
{
    struct view *dst = &op->view[0];
    dst->rows = MIN(dst->rows, 1);
    if (!prepare_pattern(op, compute_count, fault))
        return false;
    int tmp = form_find(op->form, "tmp");
    op->pipe = tmp < 0 ? PIPE_S : PIPE_V;
    if (tmp >= 0 && op->rules->multi_pass && op->access_count) {
        add_passes(op, UNIT_ADD, 1, 1, COUNT_SET_UP_PASSES);
        use_scratch(op, tmp,
                    dtype_bits(op->dtype) == 32 ? COUNT_SCRATCH_32_BYTES : COUNT_SCRATCH_16_BYTES,
                    fault);
    }
    add_passes(op, tmp < 0 ? UNIT_SCALAR_LOOP : UNIT_ADD, 1, dst->cols, 1);
    return true;
}

static const struct family counting = {PATTERNS, prepare_count};

INSTRUCTION(TCI, .family = &counting,
            .forms = "dst start:value [counting] | dst start:value tmp [counting]",
            .types = {FLOATS | INT16S | INT32S, INT16S | INT32S}, .pipes = ON(S) | ON(V),
            .meaning = "dst[0, j] = start + j, or start - j with PTO_COUNT_DOWN.",
            .constraints = "dst is a PTO_ND tile in PTO_VEC, and only its first row is written. "
                           "Without tmp it runs on the scalar pipe, and with tmp on V. On a2a3 tmp "
                           "is 768 bytes, or 1792 for a 16-bit type.");

static void compute_triangle(const struct op *op)
{
    const struct view *dst = &op->view[0];
    bool upper = op_has(op, GROUP_TRIANGLE, PTO_OPTION_UPPER);
    int64_t diagonal = CLAMP(number_integer(op->number[1]), -(int64_t)dst->rows, dst->cols);
    int64_t size = dtype_bytes(dst->dtype, 1), row_bytes = size * dst->cols;
    vu8 one = int_splat(number_encode(number_of_integer(1), dst->dtype), dst->dtype);
    vu8 right = upper ? one : (vu8){0};
    for (int64_t row = 0; row < dst->rows; row++) {
        int64_t left_bytes = (row + diagonal + !upper) * size;
        uint8_t *to = view_row(dst, row);
        for (int64_t at = 0; at < row_bytes; at += VECTOR_BYTES) {
            vu8 bytes = right ^ (one & first_bytes(CLAMP(left_bytes - at, 0, VECTOR_BYTES)));
            if (row_bytes - at >= VECTOR_BYTES)
                *(vu8 *)(to + at) = bytes;
            else
                store_first_bytes(to + at, bytes, row_bytes - at);
        }
    }
}

static bool prepare_triangle(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[0];
    if (!prepare_pattern(op, compute_triangle, fault))
        return false;
    /* a2a3 fills each row with one value, and then its start with the other. */
    if (op->rules->multi_pass)
        add_passes(op, UNIT_FILL, 1, dst->cols, 2 * dst->rows);
    else
        add_passes(op, UNIT_FILL, dst->rows, dst->cols, 2);
    return true;
}

static const struct family triangle = {PATTERNS, prepare_triangle};

INSTRUCTION(TTRI, .family = &triangle, .forms = "dst diagonal:value [triangle]",
            .types = {F32 | F16 | INT16S | INT32S, ALL_NUMBERS},
            .meaning = "dst[i, j] = 1 where j <= i + diagonal, or with PTO_UPPER where j >= i + "
                       "diagonal, and 0 elsewhere.",
            .constraints = "dst is a PTO_ND tile in PTO_VEC.");

/* Philox4x32, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011). Each 64-bit
 * lane works on one counter, with its four words in the low halves of four vectors. */
enum { COUNTERS = VECTOR_BYTES / 8, WORDS = 4, REPEAT_WORDS = 64 };

ALWAYS_INLINE vu64 wide_product(vu64 x, uint32_t factor)
{
#ifdef __x86_64__
    typedef VECTOR_OF(long long, VECTOR_BYTES) words;
    return (vu64)X86(mul_epu32)((words)x, (words)SPLAT(vu64, factor));
#else
    return (x & UINT32_MAX) * factor;
#endif
}

/* The words of COUNTERS counters from this one. */
ALWAYS_INLINE void philox(uint64_t words[COUNTERS][2], unsigned __int128 counter, uint64_t key,
                          int rounds)
{
    static const uint64_t lane[] = {0, 1, 2, 3, 4, 5, 6, 7};
    vu64 low = *(const vu64 *)lane + (uint64_t)counter;
    vu64 high = (uint64_t)(counter >> 64) - (vu64)(low < (uint64_t)counter);
    vu64 a = low, b = low >> 32, c = high, d = high >> 32;
    uint32_t key_low = (uint32_t)key, key_high = (uint32_t)(key >> 32);
    for (int round = 0; round < rounds; round++, key_low += 0x9e3779b9, key_high += 0xbb67ae85) {
        vu64 first = wide_product(a, 0xd2511f53), second = wide_product(c, 0xcd9e8d57);
        a = second >> 32 ^ b ^ key_low;
        c = first >> 32 ^ d ^ key_high;
        b = second;
        d = first;
    }
    low = (a & UINT32_MAX) | b << 32;
    high = (c & UINT32_MAX) | d << 32;
    for (int i = 0; i < COUNTERS; i++) {
        words[i][0] = low[i];
        words[i][1] = high[i];
    }
}

static int random_rounds(const struct op *op)
{
    return op_has(op, GROUP_ROUNDS, PTO_OPTION_ROUNDS_7) ? 7 : 10;
}

static void compute_random(const struct op *op)
{
    const struct view *dst = &op->view[0];
    uint64_t key = number_encode(op->number[1], PTO_U64);
    unsigned __int128 counter = number_encode(op->number[2], PTO_U64);
    if (form_find(op->form, "counter_high") >= 0)
        counter |= (unsigned __int128)number_encode(op->number[3], PTO_U64) << 64;
    int64_t last = dst->cols - 1;
    int64_t row_step = last / (WORDS * REPEAT_WORDS) * REPEAT_WORDS + last % REPEAT_WORDS + 1;
    int rounds = random_rounds(op);
    for (int64_t row = 0; row < dst->rows; row++, counter += (uint64_t)row_step) {
        uint32_t *to = view_row(dst, row);
        for (int64_t col = 0; col < dst->cols; col += COUNTERS * WORDS) {
            uint64_t words[COUNTERS][2];
            philox(words, counter + (uint64_t)col / WORDS, key, rounds);
            if (dst->cols - col >= COUNTERS * WORDS)
                memcpy(to + col, words, sizeof words);
            else
                memcpy(to + col, words, (size_t)(dst->cols - col) * sizeof *to);
        }
    }
}

static bool prepare_random(struct op *op, struct fault *fault)
{
    const struct view *dst = &op->view[0];
    if (!prepare_pattern(op, compute_random, fault))
        return false;
    /* A round is two products and six lighter steps for each counter. */
    int32_t counters = count_of_units(dst->cols, WORDS);
    add_passes(op, UNIT_MUL, dst->rows, counters, 2 * random_rounds(op));
    add_passes(op, UNIT_LOGIC, dst->rows, counters, 6 * random_rounds(op));
    return true;
}

static const struct family randomness = {PATTERNS, prepare_random};

INSTRUCTION(
    TRANDOM, .family = &randomness,
    .forms = "dst key:value counter:value [rounds] | dst key:value counter:value "
             "counter_high:value [rounds]",
    .types = {[SET_A5] = INT32S},
    .meaning = "Fills dst with Philox4x32 words, of 10 rounds or PTO_ROUNDS_7.",
    .constraints =
        "dst is a PTO_ND tile in PTO_VEC. key, counter and counter_high are two 32-bit words each, "
        "low word first. Column j takes word j mod 4 of the row's counter plus j / 4. With C "
        "columns, each row's counter is 64 * floor((C - 1) / 256) + (C - 1) mod 64 + 1 past the "
        "last, so unless 64 divides C, rows may repeat each other's words.");
