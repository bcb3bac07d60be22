/* GEMM and convolution: panels go through two slots of L1, and tiles through two slots of L0. */
#include "tests/accuracy/schedules.h"

enum { GRID_ROWS = 4, SLOTS = 2, SCALE_GROUP = 32 };
enum side { LEFT, RIGHT };
/* Each pair of slots has two flags between MTE2 and MTE1. */
enum { DATA_FLAGS = 0, SCALE_FLAGS = 4, L1_FLAGS = 8 };

struct cube {
    pto_tile tile[2][SLOTS], scale[2][SLOTS], accumulator;
    int64_t steps;
    bool is_scaled, unit_flag;
};

static struct cube open_cube(pto_dtype dtype, int m, int k, int n)
{
    struct cube cube = {.accumulator = PTO_TILE(PTO_ACC, PTO_F32, m, n)};
    for (int slot = 0; slot < SLOTS; slot++) {
        cube.tile[LEFT][slot] = PTO_TILE(PTO_LEFT, dtype, m, k);
        cube.tile[RIGHT][slot] = PTO_TILE(PTO_RIGHT, dtype, k, n);
        cube.scale[LEFT][slot] = PTO_TILE(PTO_LEFT_SCALE, PTO_F8E8M0, m, k / SCALE_GROUP);
        cube.scale[RIGHT][slot] = PTO_TILE(PTO_RIGHT_SCALE, PTO_F8E8M0, k / SCALE_GROUP, n);
    }
    raise_flags(PIPE_MTE1, PIPE_MTE2, L1_FLAGS);
    raise_flags(PIPE_M, PIPE_MTE1, SLOTS);
    return cube;
}

static void close_cube(void)
{
    lower_flags(PIPE_MTE1, PIPE_MTE2, L1_FLAGS);
    lower_flags(PIPE_M, PIPE_MTE1, SLOTS);
}

/* Returns the slot of L0 to extract into. */
static int start_step(const struct cube *cube)
{
    wait_flag(PIPE_M, PIPE_MTE1, cube->steps % SLOTS);
    return cube->steps % SLOTS;
}

static void multiply(struct cube *cube, bool is_first, bool is_last)
{
    int slot = cube->steps++ % SLOTS;
    pto_tile c = cube->accumulator, a = cube->tile[LEFT][slot], b = cube->tile[RIGHT][slot];
    pto_tile a_scale = cube->scale[LEFT][slot], b_scale = cube->scale[RIGHT][slot];
    pto_option phase = !cube->unit_flag ? PTO_PHASE_NONE
                       : is_last        ? PTO_PHASE_FINAL
                                        : PTO_PHASE_PARTIAL;
    hand_over(PIPE_MTE1, PIPE_M, slot);
    if (cube->is_scaled && is_first)
        TMATMUL_MX(c, a, a_scale, b, b_scale, phase);
    else if (cube->is_scaled)
        TMATMUL_MX(c, c, a, a_scale, b, b_scale, phase);
    else if (is_first)
        TMATMUL(c, a, b, phase);
    else
        TMATMUL_ACC(c, c, a, b, phase);
    set_flag(PIPE_M, PIPE_MTE1, slot);
}

static void store(const struct cube *cube, pto_tensor to)
{
    if (cube->unit_flag) {
        TSTORE(to, cube->accumulator, PTO_PHASE_FINAL);
        return;
    }
    hand_over(PIPE_M, PIPE_FIX, EVENT_ID0);
    TSTORE(to, cube->accumulator);
    hand_over(PIPE_FIX, PIPE_M, EVENT_ID0);
}

/* ---- GEMM ---- */

/* One operand's way through L1. Both sides lie in global memory with k along their rows. */
struct panels {
    enum side side;
    pto_tensor from;
    pto_tile slot[SLOTS];
    int flags, lines, step_depth, steps;
    int64_t first_line, loaded, used;
};

static struct panels open_panels(enum side side, pto_tensor from, int lines, int step_depth,
                                 int steps)
{
    bool is_scale = from.dtype == PTO_F8E8M0;
    struct panels panels = {
        side,  from,       .flags = (is_scale ? SCALE_FLAGS : DATA_FLAGS) + 2 * (int)side,
        lines, step_depth, (int)MIN(steps, pto_cols(from) / step_depth)};
    int depth = step_depth * panels.steps;
    for (int slot = 0; slot < SLOTS; slot++)
        panels.slot[slot] =
            side == LEFT
                ? PTO_TILE(PTO_MAT, from.dtype, lines, depth, .layout = is_scale ? PTO_ZZ : PTO_NZ)
                : PTO_TILE(PTO_MAT, from.dtype, depth, lines, .layout = is_scale ? PTO_NN : PTO_ZN);
    return panels;
}

/* Loads the panel that `step` starts, if there is one. */
static void load_panel(struct panels *panels, int64_t step)
{
    int64_t col = step * panels->step_depth, depth = panels->steps * panels->step_depth;
    if (step % panels->steps || col >= pto_cols(panels->from))
        return;
    int slot = panels->loaded++ % SLOTS;
    depth = MIN(depth, pto_cols(panels->from) - col);
    pto_tensor window = pto_window(panels->from, panels->first_line, col, panels->lines, depth);
    if (panels->side == RIGHT)
        window = pto_transposed(window);
    wait_flag(PIPE_MTE1, PIPE_MTE2, panels->flags + slot);
    TLOAD(pto_valid(panels->slot[slot], pto_rows(window), pto_cols(window)), window);
    set_flag(PIPE_MTE2, PIPE_MTE1, panels->flags + slot);
}

static void extract(pto_tile to, struct panels *panels, int64_t step)
{
    int slot = panels->used % SLOTS;
    int64_t offset = step % panels->steps * panels->step_depth;
    if (offset == 0)
        wait_flag(PIPE_MTE2, PIPE_MTE1, panels->flags + slot);
    TEXTRACT(to, panels->slot[slot], panels->side == LEFT ? 0 : offset,
             panels->side == LEFT ? offset : 0);
    if ((step + 1) % panels->steps == 0 ||
        (step + 1) * panels->step_depth == pto_cols(panels->from)) {
        set_flag(PIPE_MTE1, PIPE_MTE2, panels->flags + slot);
        panels->used++;
    }
}

/* `panels` are A, B, and then their scales. */
static void multiply_tile(struct cube *cube, struct panels *panels, const struct gemm *gemm)
{
    int count = cube->is_scaled ? 4 : 2, steps = gemm->size / gemm->tile_k;
    for (int ahead = 0; gemm->loads_ahead && ahead < SLOTS; ahead++)
        for (int i = 0; i < count; i++)
            load_panel(&panels[i], ahead * panels[i].steps);
    for (int step = 0; step < steps; step++) {
        for (int i = 0; !gemm->loads_ahead && i < count; i++)
            load_panel(&panels[i], step);
        int slot = start_step(cube);
        for (enum side side = LEFT; side <= RIGHT; side++) {
            extract(cube->tile[side][slot], &panels[side], step);
            if (cube->is_scaled)
                extract(cube->scale[side][slot], &panels[2 + side], step);
        }
        multiply(cube, step == 0, step == steps - 1);
        for (int i = 0; gemm->loads_ahead && i < count; i++)
            load_panel(&panels[i ^ 1], step + 1 + panels[i ^ 1].steps);
    }
}

PTO_KERNEL(published_gemm, PTO_CUBE, (pto_tensor, c), (pto_tensor, a), (pto_tensor, b),
           (pto_tensor, a_scale), (pto_tensor, b_scale), (const struct gemm *, gemm))
{
    int m = gemm->tile_m, k = gemm->tile_k, n = gemm->tile_n;
    struct cube cube = open_cube(gemm->input, m, k, n);
    cube.is_scaled = gemm->scale_panels;
    cube.unit_flag = gemm->unit_flag;
    struct panels panels[4] = {open_panels(LEFT, a, m, k, gemm->a_steps),
                               open_panels(RIGHT, b, n, k, gemm->b_steps)};
    for (enum side side = LEFT; cube.is_scaled && side <= RIGHT; side++)
        panels[2 + side] = open_panels(side, side == LEFT ? a_scale : b_scale, panels[side].lines,
                                       k / SCALE_GROUP, panels[side].steps * gemm->scale_panels);

    int64_t left = get_block_idx() / GRID_ROWS * gemm->core_n;
    for (int64_t top = get_block_idx() % GRID_ROWS * gemm->core_m; top < gemm->size;
         top += GRID_ROWS * gemm->core_m) {
        for (int64_t row = top; row < top + gemm->core_m; row += m) {
            for (int64_t col = left; col < MIN(left + gemm->core_n, gemm->size); col += n) {
                for (int i = 0; i < 4; i++)
                    panels[i].first_line = i % 2 == LEFT ? row : col;
                multiply_tile(&cube, panels, gemm);
                store(&cube, pto_window(c, row, col, m, n));
            }
        }
    }
    close_cube();
}

const struct launch_result *run_gemm(const union problem *problem, int cores)
{
    const struct gemm *gemm = &problem->gemm;
    int size = gemm->size;
    return RUN_KERNEL(published_gemm, cores, new_tensor(gemm->output, size, size),
                      new_tensor(gemm->input, size, size), new_tensor(gemm->input, size, size),
                      new_tensor(PTO_F8E8M0, size, size / SCALE_GROUP),
                      new_tensor(PTO_F8E8M0, size, size / SCALE_GROUP), gemm);
}

/* ---- A 3x3 convolution with a stride and a padding of 1, on four images ---- */

enum { IMAGES = GRID_ROWS, C0 = 16, TAPS = 9, PIXELS = 128, DEPTH = 48, FILTERS = 256 };
enum { PANEL_STEPS = TAPS * C0 / DEPTH };

struct unfolding {
    const struct convolution *shape;
    pto_tensor images, weights;
    struct cube cube;
    int64_t panels;
};

/* The lines of the image that some output pixels need, with their halo. */
static pto_image band_for(const struct convolution *shape, int pixel, int *first_line)
{
    int top = pixel / shape->width, bottom = (pixel + PIXELS - 1) / shape->width;
    bool pads_top = top == 0, pads_bottom = bottom == shape->height - 1;
    *first_line = top - !pads_top;
    return PTO_IMAGE(PTO_MAT, PTO_F16,
                     .shape = {1, 1, bottom + !pads_bottom - *first_line + 1, shape->width, C0},
                     .filter = {3, 3}, .padding = {pads_top, pads_bottom, 1, 1});
}

static void convolve_tile(struct unfolding *work, int pixel, int filter)
{
    enum { SLOT_BYTES = 256 << 10, WEIGHTS_OFFSET = 128 << 10 };
    const struct convolution *shape = work->shape;
    int first_line, planes = shape->channels / C0;
    pto_image band = band_for(shape, pixel, &first_line);
    pto_image panel =
        PTO_IMAGE(PTO_MAT, PTO_F16, .format = PTO_FRACTAL_Z, .shape = {TAPS, FILTERS / 16, 16, C0});
    for (int plane = 0; plane < planes; plane++) {
        int slot = work->panels++ % SLOTS;
        int64_t line = (get_block_idx() % IMAGES * planes + plane) * shape->height + first_line;
        TASSIGN(band, slot * SLOT_BYTES);
        TASSIGN(panel, slot * SLOT_BYTES + WEIGHTS_OFFSET);
        wait_flag(PIPE_MTE1, PIPE_MTE2, slot);
        TLOAD(band, pto_window(work->images, line, 0, band.geometry.shape[2], shape->width * C0));
        set_flag(PIPE_MTE2, PIPE_MTE1, LEFT);
        TLOAD(panel, pto_window(work->weights, plane * TAPS, filter * C0, TAPS, FILTERS * C0));
        set_flag(PIPE_MTE2, PIPE_MTE1, RIGHT);
        for (int step = 0; step < PANEL_STEPS; step++) {
            int l0 = start_step(&work->cube);
            if (step == 0)
                wait_flag(PIPE_MTE2, PIPE_MTE1, LEFT);
            TIMG2COL(work->cube.tile[LEFT][l0], band, pixel % shape->width, step * DEPTH);
            if (step == 0)
                wait_flag(PIPE_MTE2, PIPE_MTE1, RIGHT);
            TEXTRACT(work->cube.tile[RIGHT][l0], panel, step * DEPTH, 0);
            if (step == PANEL_STEPS - 1)
                set_flag(PIPE_MTE1, PIPE_MTE2, slot);
            multiply(&work->cube, plane == 0 && step == 0, false);
        }
    }
}

PTO_KERNEL(published_convolution, PTO_CUBE, (pto_tensor, out), (pto_tensor, images),
           (pto_tensor, weights), (const struct convolution *, shape))
{
    struct unfolding work = {shape, images, weights, open_cube(PTO_F16, PIXELS, DEPTH, FILTERS)};
    int pixels = shape->height * shape->width, image = (int)get_block_idx() % IMAGES;
    int filters = shape->filters / (int)(get_block_num() / IMAGES);
    int first_filter = (int)get_block_idx() / IMAGES * filters;
    for (int pixel = 0; pixel < pixels; pixel += PIXELS) {
        for (int filter = first_filter; filter < first_filter + filters; filter += FILTERS) {
            convolve_tile(&work, pixel, filter);
            store(&work.cube, pto_window(out, image * pixels + pixel, filter, PIXELS, FILTERS));
        }
    }
    close_cube();
}

const struct launch_result *run_convolution(const union problem *problem, int cores)
{
    const struct convolution *shape = &problem->convolution;
    int planes = shape->channels / C0;
    return RUN_KERNEL(published_convolution, cores,
                      new_tensor(PTO_F16, IMAGES * shape->height * shape->width, shape->filters),
                      new_tensor(PTO_F16, IMAGES * planes * shape->height, shape->width * C0),
                      new_tensor(PTO_F16, planes * TAPS, shape->filters * C0), shape);
}
