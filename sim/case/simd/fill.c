#include "sim/case/fill.h"

#include "isa/simd/convert.h"
#include "isa/simd/vector.h"
#include "memory/dtype.h"

#include <glib.h>
#include <math.h>
#include <xxhash.h>

/* Loops over a whole run have a fixed length, which lets the compiler vectorise them. */
#define FOR_RUN(i) for (uint32_t i = 0; i < FILL_RUN_ELEMENTS; i++)

/* The elements of one run, before they take the tensor's type. */
union run {
    float real[FILL_RUN_ELEMENTS];
    int64_t integer[FILL_RUN_ELEMENTS];
};

/* The multipliers are those of MurmurHash3's finaliser. */
static void draw_words(uint32_t *words, uint64_t seed, int64_t first, int64_t draw)
{
    uint64_t key = XXH3_64bits_withSeed((int64_t[]){first, draw}, 2 * sizeof(int64_t), seed);
    FOR_RUN(i)
    {
        uint32_t x = (uint32_t)key + i * 0x9e3779b9U;
        x = (x ^ x >> 16) * 0x85ebca6bU;
        x = (x ^ x >> 13 ^ (uint32_t)(key >> 32)) * 0xc2b2ae35U;
        words[i] = x ^ x >> 16;
    }
}

/* From 0 to just under 1. */
static inline float fraction(uint32_t word)
{
    return (float)(int32_t)(word >> 8) * 0x1p-24F;
}

/* These two series stand in for the C library, whose last bits differ from host to host. */
static inline float logarithm(float x)
{
    union {
        float real;
        int32_t bits;
    } reduced = {x};
    /* Leaves a factor from sqrt(1/2) to sqrt(2), whose logarithm is 2 atanh(s). */
    int32_t exponent = (reduced.bits - 0x3f3504f3) >> 23;
    reduced.bits -= exponent * (1 << 23);
    float s = (reduced.real - 1) / (reduced.real + 1), s2 = s * s;
    return (float)exponent * (float)M_LN2 +
           2 * s * (1 + s2 * (1.F / 3 + s2 * (1.F / 5 + s2 * (1.F / 7))));
}

/* From -pi/2 to pi/2. */
static inline float sine(float x)
{
    float x2 = x * x;
    return x * (1 - x2 * (1.F / 6 - x2 * (1.F / 120 - x2 * (1.F / 5040 - x2 * (1.F / 362880)))));
}

static void draw_uniform(float *to, const struct fill *fill, int64_t first)
{
    uint32_t words[FILL_RUN_ELEMENTS];
    draw_words(words, fill->seed, first, 0);
    float low = (float)number_real(fill->first), high = (float)number_real(fill->second);
    /* Halves, since the width of a range may be beyond a float. */
    float half_width = high / 2 - low / 2, last = nextafterf(high, low);
    FOR_RUN(i)
    {
        float value = (low / 2 + fraction(words[i]) * half_width) * 2;
        to[i] = value < last ? value : last;
    }
}

/* Box and Muller's transform. */
static void draw_normal(float *to, const struct fill *fill, int64_t first)
{
    uint32_t radii[FILL_RUN_ELEMENTS], angles[FILL_RUN_ELEMENTS];
    draw_words(radii, fill->seed, first, 0);
    draw_words(angles, fill->seed, first, 1);
    float mean = (float)number_real(fill->first), deviation = (float)number_real(fill->second);
    FOR_RUN(i)
    {
        float radius = sqrtf(-2 * logarithm(1 - fraction(radii[i])));
        to[i] = mean + deviation * radius * sine((fraction(angles[i]) - 0.5F) * (float)M_PI);
    }
}

static void draw_integers(int64_t *to, const struct fill *fill, int64_t first)
{
    uint32_t high[FILL_RUN_ELEMENTS], low[FILL_RUN_ELEMENTS];
    uint64_t least = fill->first.natural, span = fill->second.natural - least;
    draw_words(high, fill->seed, first, 0);
    /* Below this, one word favours no value by more than one part in 256. */
    if (span < 1 << 24) {
        FOR_RUN(i)
        to[i] = (int64_t)(least + ((uint64_t)high[i] * (uint32_t)(span + 1) >> 32));
        return;
    }
    draw_words(low, fill->seed, first, 1);
    FOR_RUN(i)
    {
        unsigned __int128 word = (uint64_t)high[i] << 32 | low[i];
        to[i] = (int64_t)(least + (uint64_t)((word * span + word) >> 64));
    }
}

static void count_up(union run *run, const struct fill *fill, pto_dtype dtype, int64_t first)
{
    if (dtype_is_float(dtype)) {
        double start = number_real(fill->first), step = number_real(fill->second);
        FOR_RUN(i)
        run->real[i] = (float)(start + step * ((double)first + (int32_t)i));
    } else {
        uint64_t step = fill->second.natural, value = fill->first.natural + step * (uint64_t)first;
        FOR_RUN(i)
        {
            run->integer[i] = (int64_t)value;
            value += step;
        }
    }
}

static void store_reals(void *to, pto_dtype dtype, const float *from, int64_t count)
{
    if (dtype != PTO_F64)
        convert_from_f32(to, dtype, from, count, (struct cast){0});
    else
        for (int64_t i = 0; i < count; i++)
            ((double *)to)[i] = from[i];
}

#define STORE_AS(type) \
    for (int64_t i = 0; i < count; i++) \
    ((type *)to)[i] = (type)from[i]

static void store_integers(void *to, pto_dtype dtype, const int64_t *from, int64_t count)
{
    if (dtype == PTO_F64) {
        STORE_AS(double);
    } else if (dtype_is_float(dtype)) {
        float reals[FILL_RUN_ELEMENTS];
        FOR_RUN(i)
        reals[i] = (float)from[i];
        store_reals(to, dtype, reals, count);
    } else if (dtype_bits(dtype) == 8) {
        STORE_AS(uint8_t);
    } else if (dtype_bits(dtype) == 16) {
        STORE_AS(uint16_t);
    } else if (dtype_bits(dtype) == 32) {
        STORE_AS(uint32_t);
    } else {
        for (int64_t i = 0; i < count; i++)
            element_store(to, dtype, i, (uint64_t)from[i]);
    }
}

static void fill_run(const struct fill *fill, pto_dtype dtype, void *to, int64_t first,
                     int64_t count)
{
    union run run;
    if (fill->kind == FILL_UNIFORM)
        draw_uniform(run.real, fill, first);
    else if (fill->kind == FILL_NORMAL)
        draw_normal(run.real, fill, first);
    else if (fill->kind == FILL_INTEGERS)
        draw_integers(run.integer, fill, first);
    else
        count_up(&run, fill, dtype, first);

    if (fill->kind != FILL_INTEGERS && dtype_is_float(dtype))
        store_reals(to, dtype, run.real, count);
    else
        store_integers(to, dtype, run.integer, count);
}

static void fill_constant(struct number value, pto_dtype dtype, uint8_t *to, int64_t count)
{
    uint64_t bits = number_encode(value, dtype);
    for (int64_t i = 0; i < MIN(count, FILL_RUN_ELEMENTS); i++)
        element_store(to, dtype, i, bits);
    int64_t run_bytes = dtype_bytes(dtype, FILL_RUN_ELEMENTS), bytes = dtype_bytes(dtype, count);
    for (int64_t done = run_bytes; done < bytes; done += run_bytes)
        memcpy(to + done, to, (size_t)MIN(run_bytes, bytes - done));
}

void fill_part(const struct fill *fill, pto_dtype dtype, void *data, int64_t first, int64_t count)
{
    uint8_t *bytes = data;
    if (fill->kind == FILL_CONSTANT) {
        fill_constant(fill->first, dtype, bytes + dtype_bytes(dtype, first), count);
        return;
    }
    for (int64_t at = first, end = first + count; at < end; at += FILL_RUN_ELEMENTS)
        fill_run(fill, dtype, bytes + dtype_bytes(dtype, at), at, MIN(FILL_RUN_ELEMENTS, end - at));
}
