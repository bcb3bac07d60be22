/* The keys of a device file, and what makes sense in them. */
#ifndef SIM_DEVICE_SCHEMA_H
#define SIM_DEVICE_SCHEMA_H

#include "sim/device/device.h"
#include "sim/device/keys.h"

extern const struct key device_keys[], figure_keys[];

/* These refuse values that are each in range but make no sense together. */
bool device_check(const struct device *device, const struct filling *filling, GError **error);
bool figures_check(const struct figures *figures, const struct filling *filling, GError **error);

#endif
