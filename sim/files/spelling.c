#include "sim/files/spelling.h"

#include "memory/dtype.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

enum { MAX_WORD = 400, MAX_LISTED_NAMES = 24 };

/* Each is 1024 of the one before. */
static const char *const size_units[] = {"B", "KiB", "MiB", "GiB", "TiB", NULL};

static const char *const *const dtype_synonyms[PTO_DTYPE_COUNT] = {
#define ALSO(...) \
    (const char *const[]) \
    { \
        __VA_ARGS__, NULL \
    }
    [PTO_F32] = ALSO("float32", "fp32", "float", "single"),
    [PTO_F16] = ALSO("float16", "fp16", "half"),
    [PTO_BF16] = ALSO("bfloat16", "bfloat16_t"),
    [PTO_I8] = ALSO("int8", "int8_t", "s8"),
    [PTO_U8] = ALSO("uint8", "uint8_t"),
    [PTO_I16] = ALSO("int16", "int16_t", "s16", "short"),
    [PTO_U16] = ALSO("uint16", "uint16_t"),
    [PTO_I32] = ALSO("int32", "int32_t", "s32", "int"),
    [PTO_U32] = ALSO("uint32", "uint32_t"),
    [PTO_I64] = ALSO("int64", "int64_t", "s64", "long"),
    [PTO_U64] = ALSO("uint64", "uint64_t"),
    [PTO_F8E4M3] = ALSO("float8_e4m3fn", "fp8_e4m3", "e4m3"),
    [PTO_F8E5M2] = ALSO("float8_e5m2", "fp8_e5m2", "e5m2"),
    [PTO_F8E8M0] = ALSO("float8_e8m0fnu", "fp8_e8m0", "e8m0"),
    [PTO_HIF8] = ALSO("hifloat8"),
    [PTO_F4E2M1] = ALSO("float4_e2m1fn", "fp4_e2m1", "e2m1"),
    [PTO_F4E1M2] = ALSO("float4_e1m2fn", "fp4_e1m2", "e1m2"),
    [PTO_I4] = ALSO("int4", "s4"),
    [PTO_F64] = ALSO("float64", "fp64", "double"),
    [PTO_C64] = ALSO("complex64"),
    [PTO_C128] = ALSO("complex128"),
#undef ALSO
};

static char folded(char letter)
{
    return letter == '-' ? '_' : letter >= 'A' && letter <= 'Z' ? (char)(letter | 0x20) : letter;
}

bool same_name(const char *a, const char *b)
{
    for (; *a && folded(*a) == folded(*b); a++)
        b++;
    return !*a && !*b;
}

int name_index(const char *text, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (same_name(text, names[i]))
            return i;
    return -1;
}

/* A number with its sign apart, and without the underscores between its digits. */
struct word {
    char digits[MAX_WORD];
    bool negative;
};

static bool read_word(const char *text, struct word *word)
{
    while (g_ascii_isspace(*text))
        text++;
    word->negative = *text == '-';
    text += *text == '-' || *text == '+';
    size_t length = 0;
    for (; *text && length < MAX_WORD - 1; text++)
        if (*text != '_' || !length || !g_ascii_isxdigit(text[1]))
            word->digits[length++] = *text;
    word->digits[length] = '\0';
    g_strchomp(word->digits);
    return !*text && (g_ascii_isalnum(*word->digits) || *word->digits == '.');
}

/* The power of two that the rest of a number stands for, or -1. */
static int unit_shift(const char *rest)
{
    int unit = *rest ? name_index(rest + strspn(rest, " "), size_units) : 0;
    return unit < 0 ? -1 : 10 * unit;
}

static bool read_whole(const char *digits, uint64_t *size)
{
    char prefix = digits[0] == '0' ? folded(digits[1]) : 0;
    int base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' && digits[2] ? 2 : 10;
    const char *start = base == 10 ? digits : digits + 2;
    char *rest;
    errno = 0;
    uint64_t number = g_ascii_strtoull(start, &rest, (guint)base);
    int shift = unit_shift(rest);
    return g_ascii_isxdigit(*start) && rest != start && !errno && shift >= 0 &&
           !__builtin_mul_overflow(number, 1ULL << shift, size);
}

static bool read_real(const char *digits, double *size)
{
    uint64_t whole;
    if (read_whole(digits, &whole)) {
        *size = (double)whole;
        return true;
    }
    /* YAML writes .inf and .nan. */
    const char *start = digits + (digits[0] == '.' && g_ascii_isalpha(digits[1]));
    char *rest;
    double number = g_ascii_strtod(start, &rest);
    int shift = unit_shift(rest);
    *size = ldexp(number, shift);
    return rest != start && shift >= 0 && (isfinite(*size) || g_ascii_isalpha(*start));
}

static bool read_integer(const char *text, uint64_t *size, bool *negative)
{
    struct word word;
    if (!read_word(text, &word))
        return false;
    *negative = word.negative;
    if (read_whole(word.digits, size))
        return true;
    /* Past 2^53 a double may not be the number that was written. */
    double real;
    if (!read_real(word.digits, &real) || !(real < 0x1p53) || real != floor(real))
        return false;
    *size = (uint64_t)real;
    return true;
}

bool parse_integer(const char *text, int64_t *value)
{
    uint64_t size;
    bool negative;
    if (!read_integer(text, &size, &negative) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? -size : size);
    return true;
}

bool parse_unsigned(const char *text, uint64_t *value)
{
    uint64_t size;
    bool negative;
    if (!read_integer(text, &size, &negative) || (negative && size))
        return false;
    *value = size;
    return true;
}

bool parse_real(const char *text, double *value)
{
    struct word word;
    double size;
    if (!read_word(text, &word) || !read_real(word.digits, &size))
        return false;
    *value = word.negative ? -size : size;
    return true;
}

bool parse_time_limit(const char *text, double *seconds)
{
    return parse_real(same_name(text, "none") ? "inf" : text, seconds) && *seconds > 0;
}

bool parse_bool(const char *text, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    int index = name_index(text, words);
    if (index >= 0)
        *value = index % 2;
    return index >= 0;
}

bool parse_dtype(const char *text, pto_dtype *dtype)
{
    static const char *const prefixes[] = {"pto_", "acl_", "np.", "numpy.", "torch."};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (!g_ascii_strncasecmp(text, prefixes[i], strlen(prefixes[i])))
            text += strlen(prefixes[i]);
    for (pto_dtype each = 0; each < PTO_DTYPE_COUNT; each++) {
        if (same_name(text, dtype_name(each)) || name_index(text, dtype_synonyms[each]) >= 0) {
            *dtype = each;
            return true;
        }
    }
    return false;
}

const char *number_advice(const char *text)
{
    static const char *const vague_units[] = {"K", "KB", "M", "MB", "G", "GB", "T", "TB", NULL};
    if (!g_ascii_isdigit(text[*text == '-']))
        return "";
    if (name_index(text + strspn(text, "0123456789._ "), vague_units) >= 0)
        return "; that unit may count in 1000s or in 1024s, so write KiB, MiB or GiB";
    return strchr(text, ',') ? "; write a point before decimals, and no comma between thousands"
                             : "";
}

/* The letters to add, drop, change or swap with a neighbour to make one name the other. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows[3][MAX_WORD + 1], a_length = strnlen(a, MAX_WORD), b_length = strnlen(b, MAX_WORD);
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            size_t changed = above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            row[j] = MIN(changed, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                folded(a[i - 2]) == folded(b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

char *name_advice(const char *text, const char *const *names)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX, count = 0, length = strlen(text);
    for (; names[count]; count++) {
        size_t distance = edit_distance(text, names[count]);
        /* A name without its unit is near, however long the unit is. */
        if (length > 2 && !g_ascii_strncasecmp(text, names[count], length))
            distance = MIN(distance, 1);
        if (distance < least) {
            least = distance;
            nearest = names[count];
        }
    }
    if (!nearest)
        return g_strdup("");
    if (least <= (length + 3) / 3 || count > MAX_LISTED_NAMES)
        return g_strdup_printf("; did you mean `%s`?", nearest);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return g_strdup_printf("; choose from %s", list);
}

char *dtype_advice(const char *text)
{
    const char *names[2 * PTO_DTYPE_COUNT + 1] = {0};
    for (pto_dtype dtype = 0; dtype < PTO_DTYPE_COUNT; dtype++) {
        names[dtype] = dtype_name(dtype);
        /* A long word is more likely a slip for one of NumPy's names. */
        if (strlen(text) > 4)
            names[PTO_DTYPE_COUNT + dtype] = dtype_synonyms[dtype][0];
    }
    return name_advice(text, names);
}

void append_size(GString *text, int64_t bytes)
{
    int unit = 0;
    for (; bytes && bytes % 1024 == 0 && size_units[unit + 1]; unit++)
        bytes /= 1024;
    g_string_append_printf(text, "%" PRId64 "%s", bytes, unit ? size_units[unit] : "");
}

void append_real(GString *text, double value)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], value), NULL) ==
            value)
            break;
    g_string_append(text, digits);
}
