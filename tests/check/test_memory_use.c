/* The checker's memory follows the bytes that a kernel touches, and not its length. */
#include "tests/check/sync.h"

#include <malloc.h>
#include <math.h>

static size_t peak_bytes;

static void note_heap(void)
{
    struct mallinfo2 heap = mallinfo2();
    peak_bytes = MAX(peak_bytes, heap.uordblks + heap.hblkhd);
}

PTO_KERNEL(wander, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, turns))
{
    pto_tile tile = F32_TILE(8, 64);
    uint32_t random = 1;
    TEXPANDS(tile, 0.0f);
    for (int turn = 0; turn < turns; turn++) {
        random = (turn % 500 ? random : 1) * 1664525 + 1013904223;
        int rows = 1 + random / 65536 % 4, row = random / 256 % 16;
        pto_tile part = pto_valid(tile, rows, 64);
        pipe_barrier(PIPE_ALL);
        pto_event loaded = TLOAD(part, pto_window(x, row, 0, rows, 64));
        pto_event scaled = TMULS(part, part, pto_get_float(x, row, rows), loaded);
        TSTORE(pto_window(out, row, 64 * get_block_idx(), rows, 64), part, scaled);
        pipe_barrier(PIPE_ALL);
        pto_set(tile, rows - 1, row, 0.0f);
        if (turn % 64 == 0) {
            SYNCALL();
            note_heap();
        }
    }
}

PTO_KERNEL(tiny_blocks, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_F32, 1, 8);
    TSTORE(pto_window(out, get_block_idx(), 0, 1, 8), tile, TLOAD(tile, x));
    if (get_block_idx() % 256 == 0)
        note_heap();
}

static void start_measuring(void)
{
    start_machine_with("a2a3", NULL,
                       (struct machine_options){.threads = 1, .limit_seconds = INFINITY});
    peak_bytes = 0;
}

enum { SLACK_BYTES = 128 << 10 };

TEST(ten_times_the_instructions_take_no_more_memory)
{
    size_t peak[2];
    for (int i = 0; i < 2; i++) {
        start_measuring();
        assert_clean(RUN_KERNEL(wander, 2, new_tensor(PTO_F32, 40, 128),
                                new_tensor(PTO_F32, 40, 64), i ? 20000 : 2000));
        peak[i] = peak_bytes;
    }
    assert_in_range(peak[1], 0, peak[0] + SLACK_BYTES);
}

TEST(ten_times_the_blocks_take_no_more_memory)
{
    size_t peak[2];
    for (int i = 0; i < 2; i++) {
        start_measuring();
        assert_clean(RUN_KERNEL(tiny_blocks, i ? 20000 : 2000, new_tensor(PTO_F32, 20000, 8),
                                new_tensor(PTO_F32, 1, 8)));
        peak[i] = peak_bytes;
    }
    assert_in_range(peak[1], 0, peak[0] + SLACK_BYTES);
}
