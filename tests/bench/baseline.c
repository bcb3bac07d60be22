#include "tests/bench/baseline.h"

#include "tests/bench/bench.h"
#include "tests/bench/plain.h"

#include <dlfcn.h>
#include <math.h>
#include <sys/mman.h>

struct job {
    void (*run)(const struct job *job);
    int64_t rows, depth, cols;
    int threads; /* 2 gives each half of the rows */
    float *out, *x, *y;
};

static double repeat_job(const void *context, int64_t count)
{
    const struct job *job = context;
    double start = now_seconds();
    for (int64_t i = 0; i < count; i++)
        job->run(job);
    return now_seconds() - start;
}

static void *run_half(void *half)
{
    repeat_job(half, 1);
    return NULL;
}

static void run_job(const void *context)
{
    struct job job = *(const struct job *)context;
    if (job.threads != 2) {
        job.run(&job);
        return;
    }
    job.rows /= 2;
    int64_t half = job.rows * job.cols;
    struct job other = {job.run,      job.rows,    .cols = job.cols, .out = job.out + half,
                        job.x + half, job.y + half};
    GThread *thread = g_thread_new("plain", run_half, &other);
    job.run(&job);
    g_thread_join(thread);
}

/* Each of the job's three arrays has room for `floats`, in huge pages as global memory is. */
static double time_job(struct job job, int64_t floats)
{
    enum { LINE_FLOATS = 16, SHORT_FLOATS = 1 << 16 };
    int64_t room = (floats + LINE_FLOATS - 1) / LINE_FLOATS * LINE_FLOATS;
    size_t bytes = 3 * (size_t)room * sizeof(float);
    float *all = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED)
        give_up("there is no memory for a baseline");
    madvise(all, bytes, MADV_HUGEPAGE);
    for (int64_t i = 0; i < 3 * room; i++)
        all[i] = (float)(i & 63) / 8;
    job.x = all;
    job.y = all + room;
    job.out = all + 2 * room;
    double seconds = floats <= SHORT_FLOATS ? seconds_per_repeat(repeat_job, &job)
                                            : least_seconds(run_job, &job);
    munmap(all, bytes);
    return seconds;
}

static void add(const struct job *job)
{
    plain_add(job->out, job->x, job->y, job->rows * job->cols);
}

double add_seconds(int64_t rows, int64_t cols, int threads)
{
    return time_job((struct job){add, rows, .cols = cols, threads}, rows * cols);
}

static void add_in_tiles(const struct job *job)
{
    plain_add_in_tiles(job->out, job->x, job->y, job->cols);
}

double add_in_tiles_seconds(int64_t count)
{
    return time_job((struct job){add_in_tiles, .cols = count}, count);
}

double plain_add_seconds(void)
{
    static double least = INFINITY;
    for (double end = isinf(least) ? now_seconds() + 0.2 : 0; now_seconds() < end;)
        least = fmin(least, add_seconds(64, 128, 1));
    return least;
}

static void softmax(const struct job *job)
{
    plain_softmax(job->out, job->x, job->rows, job->cols);
}

double softmax_seconds(int64_t rows, int64_t cols, int threads)
{
    return time_job((struct job){softmax, rows, .cols = cols, threads}, rows * cols);
}

static void copy(const struct job *job)
{
    plain_copy(job->out, job->x, job->cols);
}

double copy_seconds(int64_t touched_bytes)
{
    return time_job((struct job){copy, .cols = touched_bytes / 2}, touched_bytes / 8 + 1);
}

static void (*sgemm)(int order, int transpose_a, int transpose_b, int m, int n, int k, float alpha,
                     const float *a, int lda, const float *b, int ldb, float beta, float *c,
                     int ldc);

static void multiply(const struct job *job)
{
    enum { ROW_MAJOR = 101, AS_IT_IS = 111 };
    int m = (int)job->rows, k = (int)job->depth, n = (int)job->cols;
    sgemm(ROW_MAJOR, AS_IT_IS, AS_IT_IS, m, n, k, 1, job->x, k, job->y, n, 0, job->out, n);
}

double openblas_seconds(int64_t m, int64_t k, int64_t n)
{
    g_setenv("OPENBLAS_NUM_THREADS", "1", true);
    void *library = dlopen("libopenblas.so.0", RTLD_NOW);
    sgemm = library ? dlsym(library, "cblas_sgemm") : NULL;
    return sgemm ? time_job((struct job){multiply, m, k, n}, MAX(m * n, k * MAX(m, n))) : 0;
}

const GArray *peer_rows(void)
{
    static GArray *rows;
    if (rows)
        return rows;
    g_autofree char *text = NULL;
    GError *error = NULL;
    if (!g_file_get_contents(SOURCE_DIR "/tests/bench/peer.csv", &text, NULL, &error))
        give_up("%s", error->message);

    rows = g_array_new(false, false, sizeof(struct peer_row));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    double scale = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) field = g_strsplit(*line, ",", 0);
        if (**line == '#' || g_strv_length(field) != 4)
            continue;
        double nanoseconds = g_ascii_strtod(field[3], NULL);
        scale = rows->len ? scale : plain_add_seconds() / nanoseconds;
        struct peer_row row = {g_intern_string(field[0]), g_intern_string(field[1]),
                               g_intern_string(field[2]), nanoseconds * scale};
        g_array_append_val(rows, row);
    }
    return rows;
}

double peer_seconds(const char *work, const char *size)
{
    for (guint i = 0; i < peer_rows()->len; i++) {
        const struct peer_row *row = &g_array_index(peer_rows(), struct peer_row, i);
        if (g_str_equal(row->work, work) && g_str_equal(row->size, size))
            return row->seconds;
    }
    return 0;
}
