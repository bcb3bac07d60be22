#include "tests/isa/values.h"

#include <float.h>
#include <inttypes.h>

static uint64_t all_bits(pto_dtype dtype)
{
    return UINT64_MAX >> (64 - dtype_bits(dtype));
}

/* f8e8m0 has none. */
static uint64_t sign_bit(pto_dtype dtype)
{
    return dtype == PTO_F8E8M0 ? 0 : all_bits(dtype) / 2 + 1;
}

static long double binary_size(uint64_t code, int fraction_bits, int bias)
{
    int exponent = (int)(code >> fraction_bits);
    long double fraction = ldexpl(code % (UINT64_C(1) << fraction_bits), -fraction_bits);
    return exponent ? ldexpl(1 + fraction, exponent - bias) : ldexpl(fraction, 1 - bias);
}

static long double ieee_size(uint64_t code, int exponent_bits, int fraction_bits)
{
    uint64_t infinity = ((UINT64_C(1) << exponent_bits) - 1) << fraction_bits;
    if (code >= infinity)
        return code == infinity ? INFINITY : NAN;
    return binary_size(code, fraction_bits, (1 << (exponent_bits - 1)) - 1);
}

static long double hif8_size(unsigned code)
{
    /* The exponent of each run of 8, 4 or 2 codes. */
    static const int eighths[] = {0, 1, -1, 2, 3, -2, -3},
                     quarters[] = {4, 5, 6, 7, -4, -5, -6, -7};
    if (code < 8)
        return code ? ldexpl(1, (int)code - 23) : 0;
    if (code < 0x40)
        return ldexpl(1 + code % 8 / 8.0L, eighths[code / 8 - 1]);
    if (code < 0x60)
        return ldexpl(1 + code % 4 / 4.0L, quarters[(code - 0x40) / 4]);
    int exponent = 8 + (int)(code % 16 / 2);
    return code == 0x6f ? INFINITY
                        : ldexpl(1 + code % 2 / 2.0L, code < 0x70 ? exponent : -exponent);
}

static long double float_size(uint64_t code, pto_dtype dtype)
{
    switch (dtype) {
    case PTO_F64:
        return ieee_size(code, 11, 52);
    case PTO_F32:
        return ieee_size(code, 8, 23);
    case PTO_F16:
        return ieee_size(code, 5, 10);
    case PTO_BF16:
        return ieee_size(code, 8, 7);
    case PTO_F8E5M2:
        return ieee_size(code, 5, 2);
    case PTO_F8E4M3:
        return code == 0x7f ? NAN : binary_size(code, 3, 7);
    case PTO_F8E8M0:
        return code == 0xff ? NAN : ldexpl(1, (int)code - 127);
    case PTO_HIF8:
        return hif8_size((unsigned)code);
    case PTO_F4E2M1:
        return (const double[]){0, 0.5, 1, 1.5, 2, 3, 4, 6}[code];
    default:
        return code / 4.0L;
    }
}

long double value_decode(uint64_t bits, pto_dtype dtype)
{
    uint64_t sign = sign_bit(dtype);
    if (!dtype_is_float(dtype))
        return dtype_is_signed(dtype) && (bits & sign) ? bits - 2.0L * sign : bits;
    if (dtype == PTO_HIF8 && bits == sign)
        return NAN;
    long double size = float_size(bits & ~sign, dtype);
    return bits & sign ? -size : size;
}

/* The finite sizes of a format in rising order are its steps. `beyond` is the size that the step
 * after the last would have; `infinity` is 0 where there is none. */
static const struct ladder {
    uint64_t last_step, infinity, nan;
    long double beyond;
} ladders[PTO_DTYPE_COUNT] = {
    [PTO_F64] = {0x7fefffffffffffff, 0x7ff0000000000000, 0x7ff8000000000000, 0x1p1024L},
    [PTO_F32] = {0x7f7fffff, 0x7f800000, 0x7fc00000, 0x1p128L},
    [PTO_F16] = {0x7bff, 0x7c00, 0x7e00, 65536},
    [PTO_BF16] = {0x7f7f, 0x7f80, 0x7fc0, 0x1p128L},
    [PTO_F8E5M2] = {0x7b, 0x7c, 0x7e, 65536},
    [PTO_F8E4M3] = {0x7e, 0, 0x7f, 480},
    [PTO_F8E8M0] = {0xfe, 0, 0xff, 0x1p128L},
    [PTO_HIF8] = {126, 0x6f, 0x80, 49152},
    [PTO_F4E2M1] = {7, 0, 0, 8},
    [PTO_F4E1M2] = {7, 0, 0, 2},
};

static uint64_t step_code(uint64_t step, pto_dtype dtype)
{
    static uint8_t hif8_codes[128];
    static bool sorted;
    if (dtype != PTO_HIF8)
        return step;
    for (unsigned code = 0; !sorted && code < 128; code++) {
        int below = 0;
        for (unsigned other = 0; other < 128; other++)
            below += hif8_size(other) < hif8_size(code);
        hif8_codes[below] = code;
    }
    sorted = true;
    return hif8_codes[step];
}

static long double step_size(uint64_t step, pto_dtype dtype)
{
    static long double known[PTO_DTYPE_COUNT][1 << 15];
    if (step > ladders[dtype].last_step)
        return ladders[dtype].beyond;
    if (dtype_bits(dtype) > 16)
        return float_size(step, dtype);
    if (known[dtype][step] == 0)
        known[dtype][step] = float_size(step_code(step, dtype), dtype);
    return known[dtype][step];
}

/* The last step that is no greater than a size. */
static uint64_t step_below(long double size, pto_dtype dtype)
{
    uint64_t low = 0, high = ladders[dtype].last_step;
    if (dtype == PTO_F32) {
        uint32_t near = 0;
        memcpy(&near, &(float){(float)fminl(size, FLT_MAX)}, sizeof near);
        low = near ? near - 1 : 0;
        high = near;
    }
    while (low < high) {
        uint64_t middle = high - (high - low) / 2;
        if (step_size(middle, dtype) <= size)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Whether a size that is `share` of the way from one neighbour to the next takes the larger. */
static bool rounds_up(long double share, bool lower_is_odd, bool negative, pto_option mode)
{
    switch (mode.code) {
    case PTO_OPTION_CAST_ROUND:
        return share >= 0.5;
    case PTO_OPTION_CAST_FLOOR:
        return share > 0 && negative;
    case PTO_OPTION_CAST_CEIL:
        return share > 0 && !negative;
    case PTO_OPTION_CAST_TRUNC:
        return false;
    case PTO_OPTION_CAST_ODD:
        return share > 0 && !lower_is_odd;
    default:
        return share > 0.5 || (share == 0.5 && lower_is_odd);
    }
}

static bool is_odd(long double whole)
{
    return whole < 0x1p64L && (uint64_t)whole % 2;
}

long double value_round(long double value, pto_option mode)
{
    if (!isfinite(value))
        return value;
    long double lower = floorl(fabsl(value));
    return copysignl(lower + rounds_up(fabsl(value) - lower, is_odd(lower), value < 0, mode),
                     value);
}

static uint64_t convert_to_float(long double value, pto_dtype dtype, pto_option mode, bool saturate)
{
    const struct ladder *ladder = &ladders[dtype];
    if (isnan(value))
        return ladder->nan;
    if (dtype == PTO_HIF8 &&
        (mode.code == PTO_OPTION_CAST_RINT || mode.code == PTO_OPTION_CAST_NONE))
        mode = PTO_CAST_ROUND;

    long double size = fabsl(value);
    uint64_t step = step_below(size, dtype);
    long double lower = step_size(step, dtype), gap = step_size(step + 1, dtype) - lower;
    step += isinf(size) || rounds_up((size - lower) / gap, is_odd(lower / gap), value < 0, mode);
    uint64_t code = step > ladder->last_step && ladder->infinity && !saturate
                        ? ladder->infinity
                        : step_code(MIN(step, ladder->last_step), dtype);
    return signbit(value) && !(dtype == PTO_HIF8 && code == 0) ? code | sign_bit(dtype) : code;
}

long double value_greatest(pto_dtype dtype)
{
    if (dtype_is_float(dtype))
        return step_size(ladders[dtype].last_step, dtype);
    return all_bits(dtype) >> dtype_is_signed(dtype);
}

long double value_least(pto_dtype dtype)
{
    if (dtype_is_float(dtype))
        return dtype == PTO_F8E8M0 ? step_size(0, dtype) : -value_greatest(dtype);
    return dtype_is_signed(dtype) ? -value_greatest(dtype) - 1 : 0;
}

uint64_t value_convert(long double value, pto_dtype dtype, pto_option mode, bool saturate)
{
    if (dtype_is_float(dtype))
        return convert_to_float(value, dtype, mode, saturate);
    if (isnan(value))
        return 0;
    if (saturate)
        value = fminl(fmaxl(value, value_least(dtype)), value_greatest(dtype));
    if (isinf(value))
        return value > 0 ? all_bits(dtype) : 0;
    value = value_round(value, mode.code == PTO_OPTION_CAST_NONE ? PTO_CAST_TRUNC : mode);
    uint64_t size = (uint64_t)fmodl(fabsl(value), 0x1p64L);
    return (value < 0 ? -size : size) & all_bits(dtype);
}

uint64_t value_encode(long double value, pto_dtype dtype)
{
    return value_convert(value, dtype, PTO_CAST_NONE, false);
}

uint64_t small_bits(pto_dtype dtype)
{
    return value_encode(random_between(value_least(dtype) < 0 ? -3 : 0, 3), dtype);
}

uint64_t tame_bits(pto_dtype dtype)
{
    return value_encode(g_rand_double_range(test_random(), value_least(dtype) < 0 ? -4 : 0, 4),
                        dtype);
}

static uint64_t edge_bits(pto_dtype dtype)
{
    const struct ladder *ladder = &ladders[dtype];
    uint64_t edges[] = {0,          0, 1, all_bits(dtype) >> 1, ladder->last_step, ladder->infinity,
                        ladder->nan};
    uint64_t bits = edges[random_between(0, dtype_is_float(dtype) ? 6 : 3)];
    return random_between(0, 1) ? bits : bits ^ sign_bit(dtype);
}

uint64_t awkward_bits(pto_dtype dtype)
{
    uint64_t bits = 0;
    switch (random_between(0, 7)) {
    case 0:
        return edge_bits(dtype);
    case 1:
    case 2:
        return small_bits(dtype);
    case 3:
        return value_encode(random_between(-600, 600) / 2.0, dtype);
    case 4:
        return tame_bits(dtype);
    case 5: /* a subnormal, or an integer of any size */
        random_bytes(&bits, sizeof bits);
        return (bits & all_bits(dtype)) >> random_between(0, dtype_bits(dtype) - 1);
    default:
        random_bytes(&bits, sizeof bits);
        return bits & all_bits(dtype);
    }
}

uint64_t awkward_bits_but_nan(pto_dtype dtype)
{
    uint64_t bits = awkward_bits(dtype);
    return isnan(value_decode(bits, dtype)) ? awkward_bits_but_nan(dtype) : bits;
}

uint64_t array_get(const void *data, pto_dtype dtype, int64_t index)
{
    int64_t first_bit = index * dtype_bits(dtype);
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)data + first_bit / 8, (size_t)(dtype_bits(dtype) + 7) / 8);
    return bits >> first_bit % 8 & all_bits(dtype);
}

void array_put(void *data, pto_dtype dtype, int64_t index, uint64_t bits)
{
    if (dtype_bits(dtype) == 4) {
        uint64_t other = array_get(data, dtype, index ^ 1);
        ((uint8_t *)data)[index / 2] = index % 2 ? other | bits << 4 : other << 4 | (bits & 15);
    } else {
        memcpy((uint8_t *)data + index * dtype_bits(dtype) / 8, &bits, dtype_bits(dtype) / 8);
    }
}

int64_t tile_index(pto_tile tile, int64_t row, int64_t col)
{
    bool scales = tile.dtype == PTO_F8E8M0 && (tile.layout == PTO_ZZ || tile.layout == PTO_NN);
    int64_t narrow = tile.where == PTO_ACC ? 16 : scales ? 2 : 256 / dtype_bits(tile.dtype);
    int64_t r = row + tile.origin[0], c = col + tile.origin[1];
    switch (tile.layout) {
    case PTO_DN:
        return c * tile.rows + r;
    case PTO_NZ:
        return c / narrow * tile.rows * narrow + r * narrow + c % narrow;
    case PTO_ZZ:
        return r / 16 * tile.cols * 16 + c / narrow * 16 * narrow + r % 16 * narrow + c % narrow;
    case PTO_ZN:
        return r / narrow * tile.cols * narrow + c * narrow + r % narrow;
    case PTO_NN:
        return c / 16 * tile.rows * 16 + r / narrow * narrow * 16 + c % 16 * narrow + r % narrow;
    default:
        return r * tile.cols + c;
    }
}

uint64_t tile_get(pto_tile tile, int64_t row, int64_t col)
{
    return array_get(rig_data(tile), tile.dtype, tile_index(tile, row, col));
}

long double tile_value(pto_tile tile, int64_t row, int64_t col)
{
    return value_decode(tile_get(tile, row, col), tile.dtype);
}

void tile_put(pto_tile tile, int64_t row, int64_t col, uint64_t bits)
{
    array_put(rig_data(tile), tile.dtype, tile_index(tile, row, col), bits);
}

pto_tile tile_fill(pto_tile tile, uint64_t (*draw)(pto_dtype dtype))
{
    for (int64_t row = 0; row < tile.valid[0]; row++)
        for (int64_t col = 0; col < tile.valid[1]; col++)
            tile_put(tile, row, col, draw(tile.dtype));
    return tile;
}

/* Whole blocks, one more than needed half of the time. */
static int64_t room_for(int64_t count, pto_dtype dtype)
{
    int64_t block = 256 / dtype_bits(dtype);
    return ((MAX(count, 1) + block - 1) / block + random_between(0, 1)) * block;
}

pto_tile ragged_tile(pto_dtype dtype, int64_t rows, int64_t cols, uint64_t (*draw)(pto_dtype))
{
    int64_t room_rows = MAX(rows, 1) + random_between(0, 1), room_cols = room_for(cols, dtype);
    return tile_fill(PTO_TILE(PTO_VEC, dtype, room_rows, room_cols, .valid = {rows, cols}), draw);
}

pto_tile column_tile(pto_dtype dtype, int64_t rows, uint64_t (*draw)(pto_dtype))
{
    int64_t room = room_for(rows, dtype);
    return tile_fill(PTO_TILE(PTO_VEC, dtype, room, 1, .valid = {rows, 1}, .layout = PTO_DN), draw);
}

void check_element(pto_tile tile, int64_t row, int64_t col, uint64_t bits, const char *file,
                   int line)
{
    uint64_t actual = tile_get(tile, row, col);
    if (actual == bits ||
        (isnan(value_decode(actual, tile.dtype)) && isnan(value_decode(bits, tile.dtype))))
        return;
    print_error("%s on %s: %s element (%" PRId64 ", %" PRId64 ") of %dx%d is %.10Lg (0x%" PRIx64
                "), not %.10Lg (0x%" PRIx64 ")\n",
                rig_last_op()->instruction->mnemonic, rig_rules()->device_name,
                dtype_name(tile.dtype), row, col, tile.valid[0], tile.valid[1],
                value_decode(actual, tile.dtype), actual, value_decode(bits, tile.dtype), bits);
    _fail(file, line);
}

bool next_type(struct each_type *each)
{
    const struct instruction *row = instruction_find(each->mnemonic);
    assert_non_null(row);
    while (each->next < SET_COUNT * PTO_DTYPE_COUNT) {
        each->set = (enum instruction_set)(each->next / PTO_DTYPE_COUNT);
        each->dtype = (pto_dtype)(each->next++ % PTO_DTYPE_COUNT);
        if (row->types[each->set] >> each->dtype & 1) {
            rig_reset(each->set);
            return true;
        }
    }
    return false;
}

void mark_undefined(pto_tile tile, int64_t row, int64_t col)
{
    array_put(rig_marks(tile), tile.dtype, tile_index(tile, row, col), 1);
}
