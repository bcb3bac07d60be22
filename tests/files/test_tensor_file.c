#include "memory/dtype.h"
#include "sim/files/tensor_file.h"
#include "tests/support/command.h"

static const struct shape anything = {DTYPE_UNKNOWN, RANK_UNKNOWN};

static void write_npy(int version, const char *descr, const char *order, const char *shape,
                      const void *data, size_t bytes)
{
    g_autofree char *header =
        g_strdup_printf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", descr, order, shape);
    g_autoptr(GString) file = g_string_new("\x93NUMPY");
    const char start[] = {(char)version, 0, (char)strlen(header), 0, 0, 0};
    g_string_append_len(file, start, version == 1 ? 4 : 6);
    g_string_append_len(g_string_append(file, header), data, (gssize)bytes);
    write_bytes("t.npy", file->str, file->len);
}

static void assert_holds(const char *path, struct shape wanted, const char *shape, const void *data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(tensor_file) file = tensor_file_open(path, &wanted, &error);
    if (!file)
        fail_msg("%s", error->message);
    g_autofree char *found = shape_describe(tensor_file_shape(file));
    assert_string_equal(found, shape);
    size_t bytes = (size_t)shape_bytes(tensor_file_shape(file));
    g_autofree void *read = g_malloc(bytes + 1);
    assert_true(tensor_file_read(file, read, NULL));
    assert_memory_equal(read, data, bytes);
    assert_memory_equal(tensor_file_view(file, NULL), data, bytes);
}

static void assert_refused(const char *path, struct shape wanted, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(tensor_file_open(path, &wanted, &error));
    assert_contains(error->message, message);
}

TEST(npy_versions_one_to_three_are_read)
{
    enter_new_folder();
    for (int version = 1; version <= 3; version++) {
        write_npy(version, "'<i2'", "False", "(2L, 1L)", "abcd", 4);
        assert_holds("t.npy", anything, "i16 [2, 1]", "abcd");
    }
    write_npy(4, "'<i2'", "False", "(2,)", "abcd", 4);
    assert_refused("t.npy", anything, "version 4");
}

TEST(npy_scalars_and_empty_arrays_are_read)
{
    enter_new_folder();
    write_npy(1, "'<f4'", "False", "()", "abcd", 4);
    assert_holds("t.npy", anything, "f32 []", "abcd");
    write_npy(1, "'<f4'", "True", "(0, 3)", "", 0);
    assert_holds("t.npy", anything, "f32 [0, 3]", "");
}

TEST(big_endian_is_swapped_part_by_part)
{
    static const char *const cases[][4] = {{"'>f2'", "(4,)", "f16 [4]", "badcfehg"},
                                           {"'>u4'", "(2,)", "u32 [2]", "dcbahgfe"},
                                           {"'>i8'", "(1,)", "i64 [1]", "hgfedcba"},
                                           {"'>c8'", "(1,)", "c64 [1]", "dcbahgfe"}};
    enter_new_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_npy(1, cases[i][0], "False", cases[i][1], "abcdefgh", 8);
        assert_holds("t.npy", anything, cases[i][2], cases[i][3]);
    }
}

TEST(fortran_order_is_transposed)
{
    static const char *const types[][2] = {
        {"'|u1'", "u8"}, {"'<u2'", "u16"}, {"'<u4'", "u32"}, {"'<u8'", "u64"}, {"'<c16'", "c128"}};
    enter_new_folder();
    for (int round = 0; round < 20; round++) {
        int a = random_between(1, 70), b = random_between(1, 3), c = random_between(1, 4);
        int d = random_between(1, 70), size = 1 << round % 5, count = a * b * c * d;
        g_autofree char *plain = g_malloc((size_t)count * (size_t)size);
        g_autofree char *stored = g_malloc((size_t)count * (size_t)size);
        random_bytes(plain, (size_t)count * (size_t)size);
        for (int i = 0; i < count; i++) {
            int place = i / (b * c * d) + a * (i / (c * d) % b + b * (i / d % c + c * (i % d)));
            memcpy(stored + place * size, plain + i * size, (size_t)size);
        }
        g_autofree char *tuple = g_strdup_printf("(%d, %d, %d, %d)", a, b, c, d);
        g_autofree char *shape =
            g_strdup_printf("%s [%d, %d, %d, %d]", types[round % 5][1], a, b, c, d);
        write_npy(1, types[round % 5][0], "True", tuple, stored, (size_t)count * (size_t)size);
        assert_holds("t.npy", anything, shape, plain);
    }
}

TEST(the_types_of_ml_dtypes_are_read)
{
    enter_new_folder();
    write_npy(1, "'<V2'", "False", "(2,)", "abcd", 4);
    assert_holds("t.npy", anything, "bf16 [2]", "abcd");
    write_npy(1, "'<u2'", "False", "(2,)", "abcd", 4);
    assert_holds("t.npy", (struct shape){PTO_BF16, RANK_UNKNOWN}, "bf16 [2]", "abcd");
    assert_refused("t.npy", (struct shape){PTO_F16, RANK_UNKNOWN}, "holds u16, not f16");
    write_npy(1, "'<f1'", "False", "(2,)", "ab", 2);
    assert_holds("t.npy", anything, "f8e5m2 [2]", "ab");
    write_npy(1, "'<V1'", "False", "(3,)", "\x01\x0e\x03", 3);
    assert_refused("t.npy", anything, "give a dtype");
    assert_holds("t.npy", (struct shape){PTO_F8E4M3, RANK_UNKNOWN}, "f8e4m3 [3]", "\x01\x0e\x03");
    assert_holds("t.npy", (struct shape){PTO_I4, RANK_UNKNOWN}, "i4 [3]", "\xe1\x03");
}

TEST(bad_npy_files_are_refused)
{
    static const char *const cases[][3] = {
        {"'<f4'", "(2,)", "has 4 bytes after its header, but f32 [2] takes 8"},
        {"'<f2'", "(1,)", "has 4 bytes after its header, but f16 [1] takes 2"},
        {"'<f4'", "(4611686018427387905, 4)", "at most 8 dimensions and 2^40 elements"},
        {"'<f4'", "(99999999999999999999999,)", "2^40"},
        {"'<f4'", "(-1,)", "damaged"},
        {"'<f4'", "(1 1)", "damaged"},
        {"'|O'", "(1,)", "plain numbers"},
        {"'<f16'", "(1,)", "plain numbers"},
        {"[('a', '<f4')]", "(1,)", "plain numbers"}};
    enter_new_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_npy(1, cases[i][0], "False", cases[i][1], "abcd", 4);
        assert_refused("t.npy", anything, cases[i][2]);
    }
    write_npy(1, "'|u1'", "False", "(2, 3)", "abcdef", 6);
    assert_refused("t.npy", (struct shape){PTO_U8, 2, {3, 2}}, "holds u8 [2, 3], not u8 [3, 2]");
    write_bytes("t.npy", "\x93NUMPY\x01\x00\x40\x00{'descr", 17);
    assert_refused("t.npy", anything, "ends inside");
    write_text("t.npy", "PK\3\4");
    assert_refused("t.npy", anything, "zip archive");
    write_text("t.npy", "version https://git-lfs.github.com/spec/v1\n");
    assert_refused("t.npy", anything, "Git LFS");
    write_text("t.npy", "abcd");
    assert_refused("t.npy", anything, "no .npy header");
}

TEST(raw_files_have_the_size_of_their_shape)
{
    enter_new_folder();
    write_text("t.bin", "abcdef");
    assert_holds("t.bin", (struct shape){PTO_F16, RANK_UNKNOWN}, "f16 [3]", "abcdef");
    assert_holds("t.bin", (struct shape){PTO_I8, 2, {2, 3}}, "i8 [2, 3]", "abcdef");
    assert_refused("t.bin", (struct shape){PTO_I8, 1, {5}}, "has 6 bytes, but i8 [5] takes 5");
    assert_refused("t.bin", (struct shape){PTO_I8, 1, {7}}, "takes 7");
    assert_refused("t.bin", (struct shape){PTO_F32, RANK_UNKNOWN}, "no whole number of f32");
    assert_refused("t.bin", anything, "give a dtype");
    write_bytes("t.bin", "", 0);
    assert_refused("t.bin", (struct shape){PTO_F32, RANK_UNKNOWN}, "t.bin: is empty");
    assert_refused("none.bin", anything, "No such file");
    assert_refused(".", anything, "is a folder");
}

TEST(every_type_reads_back_as_it_was_written)
{
    enter_new_folder();
    for (pto_dtype dtype = 0; dtype < PTO_DTYPE_COUNT; dtype++) {
        char data[6 * 16];
        random_bytes(data, sizeof data);
        struct shape shape = {dtype, 2, {2, 3}};
        g_autofree char *text = g_strdup_printf("%s [2, 3]", dtype_name(dtype));
        assert_true(tensor_file_write("t.NPY", &shape, data, NULL));
        assert_holds("t.NPY", (struct shape){dtype, RANK_UNKNOWN}, text, data);
        assert_true(tensor_file_write("t.bin", &shape, data, NULL));
        assert_holds("t.bin", shape, text, data);
    }
}

TEST(a_written_header_is_the_one_that_numpy_writes)
{
    enter_new_folder();
    assert_true(tensor_file_write("t.npy", &(struct shape){PTO_F32, 1, {1}}, "abcd", NULL));
    g_autofree char *rest = g_strdup_printf(
        "%-117s\nabcd", "{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }");
    assert_memory_equal(read_text("t.npy"), "\x93NUMPY\x01\x00\x76\x00", 10);
    assert_string_equal(read_text("t.npy") + 10, rest);
}
