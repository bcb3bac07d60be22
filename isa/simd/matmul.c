/* Both factors are widened to 32-bit words: an f32, or two i8 as i16. A block of a's rows is packed
 * once, and meets b one strip of 16 columns at a time, which is how the accumulator is laid out. */
#include "isa/simd/matmul.h"

#include "isa/simd/convert.h"
#include "isa/simd/copy.h"
#include "isa/simd/lines.h"
#include "isa/simd/real.h"
#include "memory/units.h"

#include <glib.h>

enum {
    BLOCK_ROWS = 256,
    BLOCK_DEPTH = 256, /* words */
    SCALE_GROUP = 32,
    STRIP_VECTORS = BOX_SIDE / LANES,
    /* The rows whose sums stay in registers. */
    MOST_ROWS = VECTOR_BYTES == 16 ? 3 : 12 / STRIP_VECTORS,
    FEWER_ROWS = MOST_ROWS * 2 / 3
};

/* Too large for a fiber's stack. */
struct workspace {
    float a[BLOCK_ROWS * BLOCK_DEPTH], b[BLOCK_DEPTH * BOX_SIDE];
    float boxes[BOX_SIDE * BLOCK_DEPTH], narrow_strip[BLOCK_ROWS * BOX_SIDE];
};

static struct workspace *thread_workspace(void)
{
    static GPrivate each_thread = G_PRIVATE_INIT(g_aligned_free);
    struct workspace *workspace = g_private_get(&each_thread);
    if (!workspace) {
        workspace = g_aligned_alloc(1, sizeof *workspace, 64);
        g_private_set(&each_thread, workspace);
    }
    return workspace;
}

/* Fusing changes nothing where every product is exact. */
enum arithmetic { ROUNDED_PRODUCTS, EXACT_PRODUCTS, INTEGER_PAIRS };

ALWAYS_INLINE vu32 multiply_pairs(vi16 a, vi16 b)
{
#if VECTOR_BYTES == 64
    return (vu32)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif VECTOR_BYTES == 32
    return (vu32)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__x86_64__)
    return (vu32)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    vu32 products = (vu32)(a * b); /* of two i8, so each fits 16 bits */
    return (vu32)(((vi32)(products << 16) >> 16) + ((vi32)products >> 16));
#endif
}

ALWAYS_INLINE vf32 add_product(vf32 sum, vf32 a, vf32 b, enum arithmetic arithmetic)
{
    if (arithmetic == INTEGER_PAIRS)
        return (vf32)((vu32)sum + multiply_pairs((vi16)a, (vi16)b));
#if VECTOR_BYTES > 16 || defined(__aarch64__)
    if (arithmetic == EXACT_PRODUCTS)
        return fused_multiply_add(a, b, sum);
#endif
    return sum + a * b;
}

struct strip {
    vf32 *out;
    const vf32 *start; /* what the sums start from */
    int64_t start_pitch;
    const uint32_t *a;
    const vf32 *b;
    int64_t rows, depth;
};

ALWAYS_INLINE void multiply_rows(const struct strip *strip, int64_t row, int rows,
                                 enum arithmetic arithmetic)
{
    vf32 sum[MOST_ROWS * STRIP_VECTORS];
    int64_t depth = strip->depth;
    const uint32_t *a = strip->a + row * depth;
    const vf32 *b = strip->b;
#pragma GCC unroll 12
    for (int i = 0; i < rows * STRIP_VECTORS; i++)
        sum[i] = strip->start[(row + i / STRIP_VECTORS) * strip->start_pitch + i % STRIP_VECTORS];

#pragma GCC unroll 2
    for (int64_t k = 0; k < depth; k++, b += STRIP_VECTORS)
#pragma GCC unroll 12
        for (int i = 0; i < rows * STRIP_VECTORS; i++)
            sum[i] = add_product(sum[i], (vf32)SPLAT(vu32, a[i / STRIP_VECTORS * depth + k]),
                                 b[i % STRIP_VECTORS], arithmetic);

    vf32 *out = strip->out + row * STRIP_VECTORS;
#pragma GCC unroll 12
    for (int i = 0; i < rows * STRIP_VECTORS; i++)
        out[i] = arithmetic == INTEGER_PAIRS ? sum[i] : canonical_nans(sum[i]);
}

ALWAYS_INLINE void multiply_strip_in(struct strip strip, enum arithmetic arithmetic)
{
    int64_t row = 0;
    for (; strip.rows - row >= MOST_ROWS && strip.rows - row != 2 * FEWER_ROWS; row += MOST_ROWS)
        multiply_rows(&strip, row, MOST_ROWS, arithmetic);
    for (; strip.rows - row >= FEWER_ROWS; row += FEWER_ROWS)
        multiply_rows(&strip, row, FEWER_ROWS, arithmetic);
    for (; row < strip.rows; row++)
        multiply_rows(&strip, row, 1, arithmetic);
}

__attribute__((noinline)) static void multiply_strip(const struct strip *strip,
                                                     enum arithmetic arithmetic)
{
    if (arithmetic == EXACT_PRODUCTS)
        multiply_strip_in(*strip, EXACT_PRODUCTS);
    else if (arithmetic == ROUNDED_PRODUCTS)
        multiply_strip_in(*strip, ROUNDED_PRODUCTS);
    else
        multiply_strip_in(*strip, INTEGER_PAIRS);
}

/* One box. After an odd number of `valid` elements in a row, a zero completes the last pair. */
static void widen_integers(int16_t *restrict to, const int8_t *restrict from, int64_t rows,
                           int64_t valid)
{
    for (int64_t i = 0; i < rows * BLOCK_BYTES; i++)
        to[i] = from[i];
    for (int64_t row = 0; valid < BLOCK_BYTES && row < rows; row++)
        to[row * BLOCK_BYTES + valid] = 0;
}

static void round_to_tf32(vu32 *words, int64_t vectors, const struct product *product)
{
    int bits = product->dropped_bits;
    uint32_t half = 1U << (bits - 1), away = product->ties_away;
    for (int64_t i = 0; i < vectors; i++) {
        vu32 x = (vu32)canonical_nans((vf32)words[i]);
        words[i] = (x + (half - 1) + ((x >> bits | away) & 1)) >> bits << bits;
    }
}

/* One box: `rows` rows of `width` elements, which start at (row, k) of the factor. */
static void apply_scales(float *box, int rows, int width, const struct view *scales, int64_t row,
                         int64_t k)
{
    struct lines lines = lines_of(scales);
    for (int r = 0; r < rows; r++)
        for (int at = 0; at < width; at += SCALE_GROUP) {
            uint32_t code = *line_byte(&lines, row + r, (k + at) / SCALE_GROUP);
            uint32_t bits = code << 23 | (uint32_t)(code == 0 || code == 255) << 22;
            vf32 *group = (vf32 *)(box + r * width + at);
            for (int i = 0; i < SCALE_GROUP / LANES; i++)
                group[i] *= (vf32)SPLAT(vu32, bits);
        }
}

/* Whether each is zero or between 2^-60 and 2^60. Then products of at most 24 significant bits
 * neither overflow nor lose bits as subnormals. */
static bool are_moderate(const float *values, int64_t count)
{
    vi32 extreme = {0};
    for (int64_t i = 0; i < count; i += LANES) {
        vi32 size = *(const vi32 *)(values + i) & INT32_MAX;
        extreme |= (size > (127 + 60) << 23) | ((size < (127 - 60) << 23) & (size != 0));
    }
    return !any_bit((vu8)extreme);
}

/* Packs up to 16 rows of a factor from (row, k), as many and as deep as the words of `to`.
 * Returns whether their products are exact, if those of the other factor are too. */
static bool pack_band(const struct view *to, const struct factor *factor, int64_t row, int64_t k,
                      const struct product *product, float *boxes)
{
    const struct view *from = &factor->elements;
    struct lines lines = lines_of(from);
    pto_dtype dtype = from->dtype;
    int elements = BLOCK_BYTES * 8 / dtype_bits(dtype), rows = to->rows;
    int width = dtype == PTO_I8 ? elements / 2 : elements;
    int64_t box_words = (int64_t)rows * width, words = 0;
    for (int64_t done = 0; done < to->cols; done += width, k += elements, words += box_words) {
        const uint8_t *box = line_byte(&lines, row, dtype_bytes(dtype, k));
        if (dtype == PTO_I8)
            widen_integers((int16_t *)(boxes + words), (const int8_t *)box, rows, from->cols - k);
        else
            convert_vectors(boxes + words, PTO_F32, box, dtype, box_words, (struct cast){0});
        if (factor->scales.rows)
            apply_scales(boxes + words, rows, width, &factor->scales, row, k);
    }
    if (product->dropped_bits)
        round_to_tf32((vu32 *)boxes, count_of_units(words, LANES), product);

    copy_view(to, &(struct view){.data = (uint8_t *)boxes,
                                 .dtype = PTO_F32,
                                 .layout = PTO_NZ,
                                 .pitch = box_words * (int64_t)sizeof(float),
                                 .box_rows = BOX_SIDE,
                                 .box_cols = width});
    if (dtype == PTO_BF16 || factor->scales.rows || product->dropped_bits)
        return are_moderate(boxes, words);
    return dtype != PTO_F32;
}

static void multiply_block(const struct product *product, int32_t row, int32_t rows, int32_t k,
                           int32_t depth, struct workspace *workspace)
{
    static const float zeros[BOX_SIDE];
    struct view band = view_of_bytes(workspace->a, PTO_F32, PTO_ND, BOX_SIDE, depth);
    bool a_exact = true;
    for (int32_t done = 0; done < rows; done += BOX_SIDE, band.data += BOX_SIDE * band.pitch) {
        band.rows = MIN(rows - done, BOX_SIDE);
        a_exact &= pack_band(&band, &product->a, row + done, k, product, workspace->boxes);
    }

    band = view_of_bytes(workspace->b, PTO_F32, PTO_DN, BOX_SIDE, depth);
    int32_t cols = product->b.elements.rows;
    bool resumes = product->accumulates || k > 0;
    for (int32_t col = 0; col < cols; col += BOX_SIDE) {
        band.rows = MIN(cols - col, BOX_SIDE);
        bool is_whole = band.rows == BOX_SIDE;
        if (!is_whole)
            memset(workspace->b, 0, (size_t)(depth * band.pitch));
        bool exact = pack_band(&band, &product->b, col, k, product, workspace->boxes) && a_exact;
        float *c = (float *)view_row(product->c, col / BOX_SIDE) + (int64_t)row * BOX_SIDE;
        const float *fresh = product->bias ? (const float *)product->bias + col : zeros;
        struct strip strip = {(vf32 *)(is_whole ? c : workspace->narrow_strip),
                              (const vf32 *)(resumes ? c : fresh),
                              resumes ? STRIP_VECTORS : 0,
                              (const uint32_t *)workspace->a,
                              (const vf32 *)workspace->b,
                              rows,
                              depth};
        multiply_strip(&strip, product->c->dtype == PTO_I32 ? INTEGER_PAIRS
                               : exact                      ? EXACT_PRODUCTS
                                                            : ROUNDED_PRODUCTS);
        for (int64_t r = 0; !is_whole && r < rows; r++)
            copy_bytes((uint8_t *)(c + r * BOX_SIDE),
                       (uint8_t *)(workspace->narrow_strip + r * BOX_SIDE),
                       band.rows * (int64_t)sizeof(float));
    }
}

void matmul(const struct product *product)
{
    struct workspace *workspace = thread_workspace();
    const struct view *a = &product->a.elements;
    int32_t per_word = a->dtype == PTO_I8 ? 2 : 1, depth = count_of_units(a->cols, per_word);
    for (int32_t row = 0; row < a->rows; row += BLOCK_ROWS)
        for (int32_t word = 0; word < depth; word += BLOCK_DEPTH)
            multiply_block(product, row, MIN(a->rows - row, BLOCK_ROWS), word * per_word,
                           MIN(depth - word, BLOCK_DEPTH), workspace);
}

static bool row_is_marked(const struct view *marks, int64_t row)
{
    if (marks->rows == 0)
        return false;
    struct lines lines = lines_of(marks);
    int64_t bits = (int64_t)marks->cols * dtype_bits(marks->dtype), bytes = bits / 8;
    int64_t piece = MIN(lines_run_bytes(&lines), BLOCK_BYTES);
    uint64_t any = bits % 8 ? *line_byte(&lines, row, bytes) & 0xf : 0;
    for (int64_t at = 0; at < bytes; at += piece) {
        uint64_t words[4] = {0};
        copy_bytes((uint8_t *)words, line_byte(&lines, row, at), MIN(piece, bytes - at));
        any |= words[0] | words[1] | words[2] | words[3];
    }
    return any;
}

static bool factor_is_marked(const struct factor *factor, int64_t row)
{
    return row_is_marked(&factor->elements, row) || row_is_marked(&factor->scales, row);
}

void matmul_marks(const struct product *product)
{
    int32_t rows = product->a.elements.rows, cols = product->b.elements.rows;
    int32_t *row_marks = (int32_t *)thread_workspace()->a;
    for (int32_t row = 0; row < rows; row++)
        row_marks[row] = -(int32_t)factor_is_marked(&product->a, row);

    for (int32_t col = 0; col < cols; col += BOX_SIDE) {
        int32_t inside[BOX_SIDE] = {0}, col_marks[BOX_SIDE] = {0};
        for (int i = 0; i < MIN(cols - col, BOX_SIDE); i++) {
            inside[i] = -1;
            col_marks[i] = factor_is_marked(&product->b, col + i) ||
                           (product->bias && ((const int32_t *)product->bias)[col + i]);
        }
        vi32 *c = view_row(product->c, col / BOX_SIDE);
        int32_t kept = -(int32_t)product->accumulates;
        for (int32_t row = 0; row < rows; row++)
            for (int v = 0; v < STRIP_VECTORS; v++, c++) {
                vi32 marked = ((*c & kept) | ((vi32 *)col_marks)[v] | row_marks[row]) != 0;
                *c = SELECT(((vi32 *)inside)[v], marked, *c);
            }
    }
}
