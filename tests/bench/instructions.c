/* The sections that time single instructions. */
#include "isa/instruction.h"
#include "sim/files/spelling.h"
#include "tests/bench/baseline.h"
#include "tests/bench/bench.h"
#include "tests/bench/trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum extent { LARGE, SMALL, RAGGED, EXTENTS };

static bool is_product(const struct recipe *recipe)
{
    return (recipe->traits & PRODUCT) == PRODUCT;
}

static struct size size_for(const struct recipe *recipe, pto_dtype dtype, enum extent extent)
{
    int bits = dtype_bits(dtype);
    struct size size = {bits > 32 ? 32 : bits == 32 ? 64 : 128, 128, 64};
    if (is_product(recipe))
        size = (struct size){128, 256, 64};
    if (extent == SMALL)
        size = (struct size){16, 64, 64};
    if (extent == RAGGED)
        size = (struct size){size.rows - 3, size.cols - (bits == 4 ? 6 : 5), size.depth - 6};
    if (recipe->traits & ONE_ROW)
        size.rows = 1;
    return size;
}

static const char *name_of(const struct trial *trial)
{
    static char name[80];
    struct size size = trial->size;
    int length = snprintf(name, sizeof name, "%s %s %" PRId64, trial->recipe->name,
                          dtype_name(trial->dtype), size.rows);
    if (is_product(trial->recipe))
        length += sprintf(name + length, "x%" PRId64, size.depth);
    sprintf(name + length, "x%" PRId64, size.cols);
    return name;
}

static const struct recipe *recipe_named(const char *name)
{
    for (const struct recipe *recipe = recipes; recipe->name; recipe++)
        if (g_str_equal(recipe->name, name))
            return recipe;
    give_up("%s has no recipe in tests/bench/recipes.c", name);
}

static void require_a_recipe_for_each_instruction(void)
{
    g_autoptr(GString) named = g_string_new("+");
    for (const struct recipe *recipe = recipes; recipe->name; recipe++)
        g_string_append_printf(named, "%s+", recipe->name);
    for (size_t i = 0; i < instruction_count(); i++) {
        g_autofree char *wanted = g_strdup_printf("+%s+", instruction_at(i)->mnemonic);
        if (!strstr(named->str, wanted))
            recipe_named(instruction_at(i)->mnemonic);
    }
}

/* As a set of one. */
static uint32_t usual_type(const struct recipe *recipe, uint32_t types)
{
    if (recipe->traits & ON_CUBE && types & F16)
        return F16;
    return types & I32 && !(types & FLOATS) ? I32 : types & -types;
}

/* The usual trial of each recipe must run; a device may refuse one of the others. */
static void visit_trials(const char *(*visit)(const struct trial *trial))
{
    require_a_recipe_for_each_instruction();
    for (const struct recipe *recipe = recipes; recipe->name; recipe++) {
        uint32_t types = is_wanted(recipe->name) ? recipe_types(recipe) : 0;
        uint32_t usual = usual_type(recipe, types);
        for (types = options.wide ? types : usual; types; types &= types - 1)
            for (enum extent extent = LARGE; extent < (options.wide ? EXTENTS : SMALL); extent++) {
                pto_dtype dtype = (pto_dtype)__builtin_ctz(types);
                struct trial trial = {recipe, dtype, size_for(recipe, dtype, extent)};
                const char *fault =
                    extent == RAGGED && recipe->traits & WHOLE ? NULL : visit(&trial);
                if (fault && extent == LARGE && usual >> dtype & 1)
                    give_up("%s: %s", name_of(&trial), fault);
                if (fault)
                    printf("  %-44s refused: %s\n", name_of(&trial), fault);
            }
    }
}

static struct figure beside_its_limit(const struct trial *trial, struct trial_result result)
{
    struct size size = trial->size;
    if (is_product(trial->recipe))
        return (struct figure){result.seconds, "OpenBLAS",
                               openblas_seconds(size.rows, size.depth, size.cols)};
    return (struct figure){result.seconds, "memcpy", copy_seconds(result.bytes)};
}

static const char *time_and_print(const struct trial *trial)
{
    struct trial_result result = trial_time(trial);
    if (!result.fault)
        print_figure(name_of(trial), beside_its_limit(trial, result));
    return result.fault;
}

void bench_instructions(void)
{
    visit_trials(time_and_print);
}

static int trials_compared;

static const char *compare_levels(const struct trial *trial)
{
    const char *chosen = level_name(level_index());
    struct trial_result first = trial_digest(trial);
    for (int i = 0; level_name(i) && !first.fault; i++) {
        level_choose(level_name(i));
        if (level_name(i) != chosen && trial_digest(trial).digest != first.digest)
            give_up("%s: %s and %s give different bytes", name_of(trial), chosen, level_name(i));
    }
    level_choose(chosen);
    trials_compared += !first.fault;
    return first.fault;
}

void bench_levels(void)
{
    visit_trials(compare_levels);
    printf("  %d calls of the %zu instructions agree at:", trials_compared, instruction_count());
    for (int i = 0; level_name(i); i++)
        printf(" %s", level_name(i));
    printf("\n");
}

/* `size` is "64x128", or "128x64x256" for a product. */
static struct trial trial_named(const char *name, pto_dtype dtype, const char *size)
{
    g_auto(GStrv) sides = g_strsplit(size, "x", 0);
    return (struct trial){recipe_named(name),
                          dtype,
                          {.rows = g_ascii_strtoll(sides[0], NULL, 10),
                           .depth = g_ascii_strtoll(sides[1], NULL, 10),
                           .cols = g_ascii_strtoll(sides[sides[2] ? 2 : 1], NULL, 10)}};
}

static struct trial_result must_time(const struct trial *trial)
{
    enum { TRIES = 3 };
    struct trial_result best = {.seconds = INFINITY};
    for (int i = 0; i < TRIES; i++) {
        struct trial_result result = trial_time(trial);
        if (result.fault)
            give_up("%s: %s", name_of(trial), result.fault);
        best = result.seconds < best.seconds ? result : best;
    }
    return best;
}

static void time_beside_add(const char *mnemonic, double most_adds)
{
    struct trial trial = trial_named(mnemonic, PTO_F32, "64x128");
    if (!is_wanted(name_of(&trial)))
        return;
    double seconds = must_time(&trial).seconds;
    print_figure(name_of(&trial), (struct figure){seconds, "plain add", plain_add_seconds()});
    print_at_most("plain adds", seconds / plain_add_seconds(), most_adds, "");
}

void bench_targets(void)
{
    time_fixed_cost();
    time_beside_add("TADD", 1.5);
    time_beside_add("TROWARGMIN", 3);
    time_beside_add("TEXP", 14);

    struct trial product = trial_named("TMATMUL", PTO_F16, "128x64x256");
    if (!is_wanted(name_of(&product)))
        return;
    struct figure figure = beside_its_limit(&product, must_time(&product));
    double gigaflop = 2e-9 * 128 * 64 * 256;
    print_figure(name_of(&product), figure);
    print_at_least("its rate", gigaflop / figure.seconds,
                   fmin(60, gigaflop / figure.baseline_seconds / 2), " GFLOP/s");
}

/* The peer's row may be the sum of several instructions. */
static double print_beside_peer(const struct peer_row *row)
{
    g_auto(GStrv) parts = g_strsplit(row->work, "+", 0);
    pto_dtype dtype = PTO_F32;
    parse_dtype(row->dtype, &dtype);
    struct figure sum = {.peer_seconds = row->seconds};
    for (char **part = parts; *part; part++) {
        struct trial trial = trial_named(*part, dtype, row->size);
        struct figure figure = beside_its_limit(&trial, must_time(&trial));
        sum.seconds += figure.seconds;
        sum.baseline = figure.baseline;
        sum.baseline_seconds += figure.baseline_seconds;
    }
    g_autofree char *name = g_strjoin(" ", row->work, row->dtype, row->size, NULL);
    print_figure(name, sum);
    return sum.peer_seconds / sum.seconds;
}

void bench_peer(void)
{
    double logs = 0, worst = INFINITY;
    int large_rows = 0;
    for (guint i = 0; i < peer_rows()->len; i++) {
        const struct peer_row *row = &g_array_index(peer_rows(), struct peer_row, i);
        bool is_small = g_str_equal(row->size, "16x64");
        if (!g_ascii_isupper(*row->work) || !is_wanted(row->work) || (is_small && !options.wide))
            continue;
        double gain = print_beside_peer(row);
        if (is_small)
            continue;
        logs += log(gain);
        worst = fmin(worst, gain);
        large_rows++;
    }
    if (options.only)
        return;
    print_at_least("the peer's time over ours, as a geometric mean", exp(logs / large_rows), 3,
                   "x");
    print_at_least("in the worst row", worst, 0.5, "x");
}
