#include "sim/files/npy.h"

#include "memory/dtype.h"
#include "sim/files/spelling.h"

#include <inttypes.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = 6, VERSION_BYTES = 2, HEADER_ALIGNMENT = 64 };

/* NumPy's kind and size. Its add-on ml_dtypes saves its types as plain bytes, V, but for f1. */
static const char *const codes[PTO_DTYPE_COUNT] = {
    [PTO_F32] = "f4", [PTO_F16] = "f2", [PTO_BF16] = "V2", [PTO_I8] = "i1",   [PTO_U8] = "u1",
    [PTO_I16] = "i2", [PTO_U16] = "u2", [PTO_I32] = "i4",  [PTO_U32] = "u4",  [PTO_I64] = "i8",
    [PTO_U64] = "u8", [PTO_F64] = "f8", [PTO_C64] = "c8",  [PTO_C128] = "c16"};

bool npy_has_magic(const char *bytes, size_t size)
{
    return size >= MAGIC_BYTES && !memcmp(bytes, magic, MAGIC_BYTES);
}

bool npy_holds(pto_dtype stored, pto_dtype dtype)
{
    /* Without the add-on, people save the bits of NumPy's missing types as unsigned numbers. */
    if (dtype == PTO_BF16 && stored == PTO_U16)
        return true;
    if (!codes[dtype] && (stored == DTYPE_UNKNOWN || (stored == PTO_U8 && dtype_bits(dtype) == 8)))
        return true;
    return stored == dtype;
}

static bool take(const char **at, const char *token)
{
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

static char *take_string(const char **at)
{
    const char *end = take(at, "'") || take(at, "\"") ? strchr(*at, (*at)[-1]) : NULL;
    if (!end)
        return NULL;
    char *text = g_strndup(*at, (size_t)(end - *at));
    *at = end + 1;
    return text;
}

/* Each of these returns what is wrong, or NULL. */
static const char malformed[] = "its .npy header is damaged";

static const char *read_descr(const char **at, struct npy_header *header)
{
    static const char unusable[] = "its elements are records, objects, text or another type that "
                                   "ptosim lacks; save an array of plain numbers";
    g_autofree char *descr = take_string(at);
    if (!descr)
        return take(at, "[") ? unusable : malformed;
    header->big_endian = *descr == '>';
    const char *code = descr + (*descr && strchr("<>|=", *descr));
    pto_dtype *dtype = &header->shape.dtype;
    for (*dtype = 0; *dtype < PTO_DTYPE_COUNT; ++*dtype)
        if (!g_strcmp0(code, codes[*dtype]))
            return NULL;
    *dtype = g_str_equal(code, "b1")   ? PTO_U8
             : g_str_equal(code, "f1") ? PTO_F8E5M2
                                       : DTYPE_UNKNOWN;
    return *dtype != DTYPE_UNKNOWN || g_str_equal(code, "V1") ? NULL : unusable;
}

static const char *read_order(const char **at, struct npy_header *header)
{
    header->fortran_order = take(at, "True");
    return header->fortran_order || take(at, "False") ? NULL : malformed;
}

static const char *read_shape(const char **at, struct npy_header *header)
{
    if (!take(at, "("))
        return malformed;
    for (bool more = true; !take(at, ")"); more = take(at, ",")) {
        if (!more || !g_ascii_isdigit(**at))
            return malformed;
        if (!shape_extend(&header->shape, g_ascii_strtoll(*at, (char **)at, 10)))
            return SHAPE_LIMITS;
        take(at, "L"); /* from Python 2 */
    }
    return NULL;
}

static const char *read_dictionary(const char *at, struct npy_header *header)
{
    static const char *const keys[] = {"descr", "fortran_order", "shape", NULL};
    static const char *(*const readers[])(const char **, struct npy_header *) = {
        read_descr, read_order, read_shape};
    unsigned missing = (1U << G_N_ELEMENTS(readers)) - 1;
    if (!take(&at, "{"))
        return malformed;
    for (; missing; take(&at, ",")) {
        g_autofree char *key = take_string(&at);
        int index = key ? name_index(key, keys) : -1;
        if (index < 0 || !(missing & 1U << index) || !take(&at, ":"))
            return malformed;
        const char *problem = readers[index](&at, header);
        if (problem)
            return problem;
        missing &= ~(1U << index);
    }
    return take(&at, "}") ? NULL : malformed;
}

bool npy_parse(const char *path, const char *bytes, size_t size, struct npy_header *header,
               GError **error)
{
    if (size < MAGIC_BYTES + VERSION_BYTES + sizeof(uint32_t))
        return file_fail(error, path, "ends inside its .npy header");
    int version = (uint8_t)bytes[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return file_fail(error, path, "is .npy version %d; ptosim reads 1 to 3", version);

    size_t length = 0, length_bytes = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    memcpy(&length, bytes + MAGIC_BYTES + VERSION_BYTES, length_bytes);
    size_t start = MAGIC_BYTES + VERSION_BYTES + length_bytes;
    *header = (struct npy_header){.bytes = start + length};
    if (header->bytes > NPY_MAX_HEADER_BYTES)
        return file_fail(error, path, "its .npy header is longer than the limit of %d bytes",
                         NPY_MAX_HEADER_BYTES);
    if (header->bytes > size)
        return file_fail(error, path, "ends inside its .npy header");

    g_autofree char *dictionary = g_strndup(bytes + start, length);
    const char *problem = read_dictionary(dictionary, header);
    return !problem || file_fail(error, path, "%s", problem);
}

void npy_append_header(GString *bytes, const struct shape *shape)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                    dtype_bits(shape->dtype) > 8 ? '<' : '|', codes[shape->dtype] ?: "V1");
    for (int i = 0; i < shape->rank; i++)
        g_string_append_printf(text, "%s%" PRId64, i ? ", " : "", shape->extents[i]);
    g_string_append(text, shape->rank == 1 ? ",), }" : "), }");
    while ((MAGIC_BYTES + VERSION_BYTES + sizeof(uint16_t) + text->len + 1) % HEADER_ALIGNMENT)
        g_string_append_c(text, ' ');
    g_string_append_c(text, '\n');

    const char version_and_length[] = {1, 0, (char)text->len, (char)(text->len >> 8)};
    g_string_append(bytes, magic);
    g_string_append_len(bytes, version_and_length, sizeof version_and_length);
    g_string_append(bytes, text->str);
}
