#include "sim/files/tensor_file.h"
#include "tests/support/command.h"

#define SAVE(path, data, ...) \
    assert_true(tensor_file_write(path, &(struct shape){__VA_ARGS__}, data, NULL))

static const float counting[] = {1, 2, 3, 4, 5, 6, 7, 8}, last_off[] = {1, 2, 3, 4, 5, 6, 7, 8.5F};

static void assert_says(const char *line, int status, const char *part)
{
    const struct outcome *outcome = assert_status(shell(line), status);
    assert_contains(status == 2 ? outcome->err : outcome->out, part);
}

TEST(the_status_tells_a_match_from_a_mismatch)
{
    enter_new_folder();
    SAVE("g.npy", counting, PTO_F32, 4, {2, 1, 2, 2});
    SAVE("a.npy", last_off, PTO_F32, 4, {2, 1, 2, 2});
    SAVE("a.bin", last_off, PTO_F32, 1, {8});
    assert_says("ptosim compare g.npy g.npy", 0, "all 8 elements match");
    assert_says("ptosim compare g.npy a.npy", 1, "[1, 0, 1, 1] is 8.5, golden 8");
    assert_says("ptosim compare a.bin g.npy", 1, "[1, 0, 1, 1] is 8, golden 8.5");
    assert_says("ptosim compare g.npy a.bin --abs 5e-1", 0, "within 0.5");
    assert_says("ptosim compare g.npy a.bin --rel 0.06", 1, "0.06 * |golden|");
    assert_says("ptosim compare g.npy a.npy --ulp 524288", 0, "match");
    assert_says("ptosim compare g.npy a.npy --ulp 524287", 1, "differs");
}

TEST(raw_files_take_a_shape_and_strides)
{
    enter_new_folder();
    SAVE("g.bin", counting, PTO_F32, 1, {8});
    SAVE("a.bin", last_off, PTO_F32, 1, {8});
    assert_says("ptosim compare g.bin a.bin --dtype float32", 1, "[7] is 8.5");
    assert_says("ptosim compare g.bin a.bin --dtype f32 --shape 2,3 --ld 4", 0, "all 6");
    assert_says("ptosim compare g.bin a.bin --dtype f32 --shape 2,1,2 --batch-stride 4", 0,
                "all 4");
    assert_says("ptosim compare g.bin a.bin --dtype f32 --shape 3,2 --ld 4 --column-major", 0,
                "all 6");
    assert_says("ptosim compare g.bin a.bin --dtype f32 --shape 2,3", 2, "has 32 bytes");
    assert_says("ptosim compare g.bin a.bin --dtype f32 --shape 2,4 --ld 3", 2, "ld is 3");
    assert_says("ptosim compare g.bin a.bin --dtype f32 --ld 4", 2, "need --shape");
}

TEST(a_bf16_result_meets_an_f32_golden)
{
    enter_new_folder();
    SAVE("g.npy", &(float){1.007F}, PTO_F32, 0);
    SAVE("g.bin", &(float){1.007F}, PTO_F32, 0);
    SAVE("a.bin", &(uint16_t){0x3f80}, PTO_BF16, 0);
    assert_says("ptosim compare g.npy a.bin --dtype bf16", 0, "rounded or truncated");
    assert_says("ptosim compare g.bin a.bin --dtype bf16 --golden-dtype f32", 0, "matches");
}

TEST(bad_files_and_options_never_pass)
{
    enter_new_folder();
    SAVE("g.npy", counting, PTO_F32, 2, {2, 4});
    SAVE("turned.npy", counting, PTO_F32, 2, {4, 2});
    SAVE("whole.npy", counting, PTO_I32, 2, {2, 4});
    SAVE("short.bin", counting, PTO_F32, 1, {7});
    write_bytes("empty.bin", "", 0);
    assert_says("ptosim compare g.npy none.npy", 2, "none.npy: cannot read");
    assert_says("ptosim compare short.bin none.npy", 2, "none.npy: cannot read");
    assert_says("ptosim compare empty.bin empty.bin --dtype f32", 2, "is empty");
    assert_says("ptosim compare empty.bin empty.bin --dtype f32 --shape 0", 2, "is empty");
    assert_says("ptosim compare g.npy short.bin", 2, "has 28 bytes, but f32 [2, 4] takes 32");
    assert_says("ptosim compare g.npy turned.npy", 2, "holds f32 [4, 2], not f32 [2, 4]");
    assert_says("ptosim compare g.npy whole.npy", 2, "the result is i32");
    assert_says("ptosim compare short.bin short.bin", 2, "give a dtype");
    assert_says("ptosim compare g.npy g.npy --dtype f33", 2, "did you mean `f32`");
    assert_says("ptosim compare g.npy g.npy --abs=-1", 2, "--abs must be");
    assert_says("ptosim compare g.npy g.npy --shape 2,x", 2, "--shape must be");
}

TEST(files_that_disagree_are_both_named)
{
    enter_new_folder();
    write_text("a.bin", "1234");
    write_text("b.bin", "12345678");
    assert_contains(assert_status(ptosim("compare", "a.bin", "b.bin", "--dtype=f32"), 2)->err,
                    "a.bin and b.bin do not go together: b.bin: has 8 bytes");
    assert_contains(
        assert_status(ptosim("compare", "a.bin", "b.bin", "--dtype=f32", "--golden-dtype=f16"), 2)
            ->err,
        "or a wider one");
}
