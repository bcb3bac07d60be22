/* How the steps of a tape follow one another, and the lines that they come from. */
#ifndef SIM_EXPLAIN_GRAPH_H
#define SIM_EXPLAIN_GRAPH_H

#include "sim/explain/tape.h"

/* Each is a step's index, or NO_STEP. */
struct links {
    int16_t next_in_core, next_on_lane, last_on_lane;
    int16_t last_scalar; /* the core's last step on its scalar lane */
    int16_t awaited;     /* the set of a wait, or the instruction of an event */
    int16_t line;        /* in the graph's `lines` */
    uint16_t position;   /* how many instructions its lane has had, itself included */
};

struct tape_line {
    const struct site *site;
    int first_step, count;
};

struct graph {
    const struct tape *tape;
    const struct device *device;
    int count;
    const struct step *steps;
    struct links *links;
    int first_in_core[MAX_CORES], first_on_lane[LANE_COUNT];
    /* The step of each lane's instruction at each position from 1. */
    int16_t *instruction[LANE_COUNT];
    int instructions[LANE_COUNT];
    int line_count;
    struct tape_line *lines; /* in the order of their first steps */
};

void graph_init(struct graph *graph, const struct tape *tape, const struct device *device);
void graph_clear(struct graph *graph);

/* The index of the greatest of a value for each line, or -1 if none is positive. */
int graph_worst_line(const struct graph *graph, const double *values);

#endif
