#include "tests/isa/matrices.h"

#include <stdio.h>
#include <unistd.h>

struct capture {
    FILE *file;
    int saved;
};

static struct capture start_capture(void)
{
    struct capture capture = {tmpfile(), dup(STDERR_FILENO)};
    dup2(fileno(capture.file), STDERR_FILENO);
    return capture;
}

static const char *end_capture(struct capture capture)
{
    static char text[1024];
    dup2(capture.saved, STDERR_FILENO);
    close(capture.saved);
    rewind(capture.file);
    text[fread(text, 1, sizeof text - 1, capture.file)] = '\0';
    fclose(capture.file);
    return text;
}

#define PRINTED(...) \
    ({ \
        struct capture capture = start_capture(); \
        TPRINT(__VA_ARGS__); \
        end_capture(capture); \
    })

TEST(tprint_lines_up_the_valid_region_of_any_tile_or_tensor)
{
    FOR_EACH_TYPE ("TPRINT", each) {
        pto_tile tile = any_tile(PTO_VEC, each.dtype, PTO_DN, 2, 3),
                 mat = any_tile(PTO_MAT, each.dtype, PTO_NZ, 2, 3);
        pto_tensor gm = any_tensor(each.dtype, PTO_ND, 2, 3);
        FOR_EACH_PLACE (2, 3) {
            uint64_t bits = value_encode(row * 100 + col, each.dtype);
            tile_put(tile, row, col, bits);
            tile_put(mat, row, col, bits);
            tensor_put(gm, row, col, bits);
        }
        const char *rows = "\n  [0]   0   1   2\n  [1] 100 101 102\n";
        g_autofree char *whole = g_strdup_printf("TPRINT: 2x3 of %s, PTO_DN, in the tile buffer%s",
                                                 dtype_name(each.dtype), rows);
        assert_string_equal(PRINTED(tile), whole);
        assert_contains(PRINTED(gm), rows);
        assert_contains(PRINTED(mat, gm), rows);
        const struct op *op = rig_last_op();
        assert_true(op->drains_pipes && op->synchronous && op->answers_kernel &&
                    op->pipe == PIPE_S);
    }
}

TEST(tprint_has_three_formats)
{
    rig_reset(SET_A2A3);
    pto_tile tile = any_tile(PTO_VEC, PTO_F32, PTO_ND, 1, 2);
    tile_put(tile, 0, 0, value_encode(1.0L / 3, PTO_F32));
    tile_put(tile, 0, 1, value_encode(-INFINITY, PTO_F32));
    assert_contains(PRINTED(tile, PTO_PRINT_DECIMAL), "[0] 0.33333    -inf\n");
    assert_contains(PRINTED(tile, PTO_PRINT_FULL), " 0.333333343 ");
    assert_contains(PRINTED(tile, PTO_PRINT_HEX), "[0] 0x3eaaaaab 0xff800000\n");
    assert_fault(LIMIT, "at most 1048576", TPRINT(PTO_TENSOR(NULL, PTO_F32, 1025, 1024)));
}
