/* The screen's test, for lanes of one floating-point type. screen.c includes this once for each,
 * with NAMED(), REAL, REALS, MASKS, EXPONENT_BITS and LARGEST defined. */

/* No step between two values is smaller than the step at the one nearer to zero, or at zero itself
 * if their signs differ. */
ALWAYS_INLINE MASKS NAMED(surely_pass)(const struct limits *limits, REALS golden, REALS actual)
{
    const MASKS size_bits = ~(MASKS)SPLAT(REALS, (REAL)-0.0);
    REALS error = (REALS)((MASKS)(golden - actual) & size_bits);
    REALS size = (REALS)((MASKS)golden & size_bits);
    MASKS towards_zero = (REALS)((MASKS)actual & size_bits) <= size;
    MASKS nearer = SELECT(towards_zero, (MASKS)actual, (MASKS)golden);
    REALS power = (REALS)(nearer & EXPONENT_BITS & (((MASKS)actual ^ (MASKS)golden) >= 0));

    MASKS near = (error < power * (REAL)limits->per_power) | (error < (REAL)limits->least) |
                 (towards_zero & (error < power * (REAL)limits->truncated_per_power)) |
                 (error < (REAL)limits->abs + (REAL)limits->rel * size);
    return (near & (error <= LARGEST)) | (golden == actual) |
           ((golden != golden) & (actual != actual));
}

/* Returns whether any element may fail, and then marks those that may. */
static bool NAMED(screen)(struct limits limits, const void *golden, const void *actual, int count,
                          uint8_t *restrict suspect)
{
    enum { WIDTH = VECTOR_BYTES / sizeof(REAL) };
    MASKS passes[SCREEN_RUN / WIDTH], all = ~(MASKS){0};
    int whole = count / WIDTH;
    for (int i = 0; i < whole; i++)
        all &= passes[i] =
            NAMED(surely_pass)(&limits, ((const REALS *)golden)[i], ((const REALS *)actual)[i]);
    if (count % WIDTH) {
        REALS last_golden = {0}, last_actual = {0};
        memcpy(&last_golden, (const REALS *)golden + whole, count % WIDTH * sizeof(REAL));
        memcpy(&last_actual, (const REALS *)actual + whole, count % WIDTH * sizeof(REAL));
        all &= passes[whole] = NAMED(surely_pass)(&limits, last_golden, last_actual);
    }

    bool clean = true;
    for (int lane = 0; lane < WIDTH; lane++)
        clean &= all[lane] != 0;
    for (int i = 0; i < count && !clean; i++)
        suspect[i] = !((const __typeof__(all[0]) *)passes)[i];
    return !clean;
}

#undef NAMED
#undef REAL
#undef REALS
#undef MASKS
#undef EXPONENT_BITS
#undef LARGEST
