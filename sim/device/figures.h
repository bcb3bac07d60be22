/* The rates and latencies of a device. */
#ifndef SIM_DEVICE_FIGURES_H
#define SIM_DEVICE_FIGURES_H

struct figures {
    double launch_cycles;
};

#endif
