/* The times that figures stand beside. All but the peer's are taken here and now. */
#ifndef TESTS_BENCH_BASELINE_H
#define TESTS_BENCH_BASELINE_H

#include <glib.h>
#include <stdint.h>

/* Of f32 64x128: the unit of several targets. */
double plain_add_seconds(void);
/* On one thread or on two. */
double add_seconds(int64_t rows, int64_t cols, int threads);
double softmax_seconds(int64_t rows, int64_t cols, int threads);
double add_in_tiles_seconds(int64_t count);
/* Of a copy that reads and writes so many bytes in all. */
double copy_seconds(int64_t touched_bytes);
/* Of sgemm; 0 where OpenBLAS is not installed. */
double openblas_seconds(int64_t m, int64_t k, int64_t n);

struct peer_row {
    const char *work, *dtype, *size;
    double seconds; /* scaled to this host by the plain add */
};

/* Of struct peer_row: those of peer.csv. */
const GArray *peer_rows(void);
/* 0 if it has no such row. */
double peer_seconds(const char *work, const char *size);

#endif
