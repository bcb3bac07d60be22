#include "tests/explain/explained.h"

#include "sim/explain/explainer.h"

#include <math.h>

static struct device *device;
static struct explainer *explainer;
static struct explanation *explanation;

__attribute__((destructor)) static void forget(void)
{
    g_clear_pointer(&explanation, explanation_free);
    g_clear_pointer(&explainer, explainer_destroy);
    g_clear_pointer(&device, device_free);
}

void start_explained(const char *name, const char *const *settings, struct machine_options options)
{
    forget();
    device = device_load(name, settings, NULL);
    assert_non_null(device);
    explainer = explainer_create(device);
    probes_add(&options.probes, explainer_probe(explainer));
    start_machine_with(name, settings, options);
}

const struct explanation *explain_profile(const struct profile *profile)
{
    explanation_free(explanation);
    return explanation = explainer_finish(explainer, profile);
}

const struct explanation *explain(const struct launch_result *result)
{
    assert_clean(result);
    return explain_profile(result->profile);
}

const struct advice *advice_at(const struct explanation *of, guint index)
{
    return index < of->advice->len ? &g_array_index(of->advice, struct advice, index) : NULL;
}

void check_near(double value, double expected, double share, const char *file, int line)
{
    if (fabs(value - expected) <= share * fabs(expected))
        return;
    print_error("%.1f is not within %.1f%% of %.1f\n", value, 100 * share, expected);
    _fail(file, line);
}
