#include "sim/device/schema.h"

const struct key figure_keys[] = {
    KEY_REAL("launch_cycles", struct figures, launch_cycles, 0, 1e9),
    {0},
};

bool figures_check(const struct figures *figures, const struct filling *filling, GError **error)
{
    (void)figures, (void)filling, (void)error;
    return true;
}
