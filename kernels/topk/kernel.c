/* The k greatest or least f32 of each row, in order, with their columns as i64. Equal values keep
 * their order, and NaN comes last either way.
 *
 * The sorting instructions put the greatest first, and work on records of a value and an index,
 * each as wide as two floats. So to get the least, values are negated on the way in and out.
 *   1. Each chunk of a row is sorted on chip, and its first k records become a run.
 *   2. Level by level, four runs are merged into one, of at most k records.
 *   3. The last run is split into values and indices.
 * All cores meet between the steps, so there may be no more blocks than cores. Runs go back and
 * forth between the halves of `work`, an f32 tensor of 2 * rows by 2 * cols. */
#include "../common.h"

#include <math.h>

enum { RECORD = 2, WAYS = 4, SORTED_AT_ONCE = 32, CHUNK = 2048, WINDOW = 512 };

/* One level of runs. Each stands for `span` columns of its row. */
struct level {
    pto_tensor runs;
    int64_t span, cols, k;
};

static int64_t run_count(struct level level)
{
    return divide_up(level.cols, level.span);
}

/* The records of one run from `first` on, at most `limit` of them. */
static pto_tensor run_part(struct level level, int64_t row, int64_t run, int64_t first,
                           int64_t limit)
{
    int64_t pitch = least(level.k, level.span);
    int64_t length = least(pitch, level.cols - run * level.span);
    return pto_window(level.runs, row, RECORD * (run * pitch + first), 1,
                      RECORD * least(limit, length - first));
}

/* The steps never overlap, so each lays its tiles out from the start of the buffer. */
static pto_tile next_tile(int64_t *offset, pto_dtype dtype, int64_t cols)
{
    pto_tile tile = PTO_TILE(PTO_VEC, dtype, 1, cols);
    TASSIGN(tile, *offset);
    *offset += pto_tile_bytes(tile);
    return tile;
}

/* Returns whichever of the two record tiles ends up sorted. */
static pto_tile sort_chunk(pto_tile values, pto_tile columns, pto_tile records, pto_tile spare)
{
    pto_tile indices = PTO_TILE(PTO_VEC, PTO_U32, 1, columns.cols);
    TRESHAPE(indices, columns);
    TSORT32(records, values, indices);
    for (int64_t sorted = SORTED_AT_ONCE; sorted < values.cols; sorted *= WAYS) {
        pto_tile merged = spare;
        pipe_barrier(PIPE_V);
        TMRGSORT(merged, records, RECORD * sorted);
        spare = records;
        records = merged;
    }
    return records;
}

static void sort_chunks(struct level first, pto_tensor x, bool ascending)
{
    int64_t offset = 0, width = first.span, chunks = run_count(first);
    pto_tile counting = next_tile(&offset, PTO_I32, width);
    pto_tile scratch = next_tile(&offset, PTO_I32, 256);
    pto_tile values[2], columns[2], records[2], spare[2];
    for (int i = 0; i < 2; i++) {
        values[i] = next_tile(&offset, PTO_F32, width);
        columns[i] = next_tile(&offset, PTO_I32, width);
        records[i] = next_tile(&offset, PTO_F32, RECORD * width);
        spare[i] = next_tile(&offset, PTO_F32, RECORD * width);
    }
    TSYNC(TCI(counting, 0, scratch));

    free_both(PIPE_MTE3, PIPE_MTE2);
    int turn = 0;
    for (int64_t job = get_block_idx(); job < pto_rows(x) * chunks; job += get_block_num()) {
        int64_t row = job / chunks, chunk = job % chunks;
        pto_tensor piece = piece_of(x, row, chunk * width, values[turn]);
        pto_tile loaded = fitted(values[turn], piece), padded = values[turn];
        padded.pad = PTO_PAD_CUSTOM;
        padded.pad_value = NAN;

        wait_flag(PIPE_MTE3, PIPE_MTE2, turn);
        TLOAD(loaded, piece);
        hand_over(PIPE_MTE2, PIPE_V, turn);
        TADDS(columns[turn], counting, chunk * width);
        if (ascending)
            TMULS(loaded, loaded, -1);
        if (pto_cols(piece) < width) {
            pipe_barrier(PIPE_V);
            TFILLPAD_INPLACE(padded, loaded);
        }
        pipe_barrier(PIPE_V);
        pto_tile sorted = sort_chunk(values[turn], columns[turn], records[turn], spare[turn]);
        hand_over(PIPE_V, PIPE_MTE3, turn);
        pto_tensor run = run_part(first, row, chunk, 0, width);
        TSTORE(run, fitted(sorted, run));
        set_flag(PIPE_MTE3, PIPE_MTE2, turn);
        turn ^= 1;
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}

struct merger {
    pto_tile windows[2][WAYS], merged[2], scratch[2];
    int turn;
};

/* Merges until one window is used up, since what follows it in its run may belong next. Returns
 * how many records it took from each. */
static pto_merge_counts merge_windows(pto_tile merged, pto_tile scratch, const pto_tile *w,
                                      int count)
{
    pto_merge_counts counts = {{(uint16_t)(pto_cols(w[0]) / RECORD)}};
    if (count == 1)
        TMOV(pto_valid(merged, 1, pto_cols(w[0])), w[0]);
    else if (count == 2)
        TMRGSORT(merged, &counts, scratch, w[0], w[1], PTO_EXHAUSTED);
    else if (count == 3)
        TMRGSORT(merged, &counts, scratch, w[0], w[1], w[2], PTO_EXHAUSTED);
    else
        TMRGSORT(merged, &counts, scratch, w[0], w[1], w[2], w[3], PTO_EXHAUSTED);
    return counts;
}

static void merge_runs(struct merger *m, struct level to, struct level from, int64_t row,
                       int64_t run)
{
    int64_t taken[WAYS] = {0}, written = 0;
    while (pto_cols(run_part(to, row, run, written, 1)) > 0) {
        pto_tile windows[WAYS];
        int ways[WAYS], count = 0;
        wait_flag(PIPE_MTE3, PIPE_MTE2, m->turn);
        for (int way = 0; way < least(WAYS, run_count(from) - run * WAYS); way++) {
            pto_tensor rest = run_part(from, row, run * WAYS + way, taken[way], WINDOW);
            if (pto_cols(rest) == 0)
                continue;
            windows[count] = fitted(m->windows[m->turn][way], rest);
            TLOAD(windows[count], rest);
            ways[count++] = way;
        }
        hand_over(PIPE_MTE2, PIPE_V, m->turn);

        pto_merge_counts counts =
            merge_windows(m->merged[m->turn], m->scratch[m->turn], windows, count);
        int64_t merged = 0;
        for (int i = 0; i < count; i++) {
            taken[ways[i]] += counts.taken[i];
            merged += counts.taken[i];
        }

        hand_over(PIPE_V, PIPE_MTE3, m->turn);
        pto_tensor part = run_part(to, row, run, written, merged);
        TSTORE(part, fitted(m->merged[m->turn], part));
        set_flag(PIPE_MTE3, PIPE_MTE2, m->turn);
        written += pto_cols(part) / RECORD;
        m->turn ^= 1;
    }
}

static void merge_level(struct level to, struct level from)
{
    struct merger m = {.turn = 0};
    int64_t offset = 0, runs = run_count(to);
    for (int i = 0; i < 2; i++) {
        for (int way = 0; way < WAYS; way++)
            m.windows[i][way] = next_tile(&offset, PTO_F32, RECORD * WINDOW);
        m.merged[i] = next_tile(&offset, PTO_F32, RECORD * WINDOW * WAYS);
        m.scratch[i] = next_tile(&offset, PTO_F32, RECORD * WINDOW * WAYS);
    }
    free_both(PIPE_MTE3, PIPE_MTE2);
    for (int64_t job = get_block_idx(); job < pto_rows(to.runs) * runs; job += get_block_num())
        merge_runs(&m, to, from, job / runs, job % runs);
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}

static void split_records(pto_tensor values, pto_tensor indices, struct level last, bool ascending)
{
    int64_t offset = 0, parts = divide_up(last.k, WINDOW);
    pto_tile records[2], keys[2], columns[2], wide[2];
    for (int i = 0; i < 2; i++) {
        records[i] = next_tile(&offset, PTO_F32, RECORD * WINDOW);
        keys[i] = next_tile(&offset, PTO_F32, WINDOW);
        columns[i] = next_tile(&offset, PTO_I32, WINDOW);
        wide[i] = next_tile(&offset, PTO_I64, WINDOW);
    }

    free_both(PIPE_MTE3, PIPE_MTE2);
    int turn = 0;
    for (int64_t job = get_block_idx(); job < pto_rows(values) * parts; job += get_block_num()) {
        int64_t row = job / parts, first = job % parts * WINDOW;
        pto_tensor part = run_part(last, row, 0, first, WINDOW);
        pto_tensor piece = piece_of(values, row, first, keys[turn]);
        pto_tile key = fitted(keys[turn], piece), column = fitted(columns[turn], piece);
        pto_tile words = PTO_TILE(PTO_VEC, PTO_I32, 1, RECORD * WINDOW);
        TRESHAPE(words, records[turn]);

        wait_flag(PIPE_MTE3, PIPE_MTE2, turn);
        TLOAD(fitted(records[turn], part), part);
        hand_over(PIPE_MTE2, PIPE_V, turn);
        TGATHER(key, fitted(records[turn], part), PTO_P0101);
        TGATHER(column, fitted(words, part), PTO_P1010);
        pipe_barrier(PIPE_V);
        if (ascending)
            TMULS(key, key, -1);
        TCVT(fitted(wide[turn], piece), column, PTO_CAST_NONE);
        hand_over(PIPE_V, PIPE_MTE3, turn);
        TSTORE(piece, key);
        TSTORE(piece_of(indices, row, first, wide[turn]), fitted(wide[turn], piece));
        set_flag(PIPE_MTE3, PIPE_MTE2, turn);
        turn ^= 1;
    }
    reclaim_both(PIPE_MTE3, PIPE_MTE2);
}

PTO_KERNEL(topk, PTO_VECTOR, (pto_tensor, values), (pto_tensor, indices), (pto_tensor, x),
           (pto_tensor, work), (bool, ascending))
{
    int64_t rows = pto_rows(x), cols = pto_cols(x);
    pto_tensor other_half = pto_window(work, rows, 0, rows, RECORD * cols);
    struct level level = {pto_window(work, 0, 0, rows, RECORD * cols), SORTED_AT_ONCE, cols,
                          pto_cols(values)};
    while (level.span < least(cols, CHUNK))
        level.span *= WAYS;

    sort_chunks(level, x, ascending);
    SYNCALL();
    while (run_count(level) > 1) {
        struct level next = {other_half, level.span * WAYS, cols, level.k};
        merge_level(next, level);
        SYNCALL();
        other_half = level.runs;
        level = next;
    }
    split_records(values, indices, level, ascending);
}
