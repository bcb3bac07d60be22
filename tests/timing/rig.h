/* Feeding records straight to the timing model, on the toy device, and reading their times. */
#ifndef TESTS_TIMING_RIG_H
#define TESTS_TIMING_RIG_H

#include "sim/record/signal.h"
#include "sim/timing/timing.h"
#include "tests/support/test.h"

#define assert_cycles(actual, expected) check_cycles(actual, expected, __FILE__, __LINE__)
void check_cycles(double actual, double expected, const char *file, int line);

/* Starts afresh, with a clock at 0 and launches that cost nothing. Each setting is "key=value". */
#define START_RIG(...) start_rig((const char *const[]){"launch.start_us=0", ##__VA_ARGS__, NULL})
void start_rig(const char *const *settings);
struct timing *rig_timing(void);
const struct device *rig_device(void);
struct allocation *new_allocation(uint64_t bytes);

/* Records are written for one core of one block of one launch at a time. */
int new_launch(pto_kernel_kind kind, int blocks);
void write_for(int block, int core);

/* Each of these adds a record, and returns its number. */
int add_work(pto_pipe pipe, double busy_cycles, double latency_cycles);
/* At the rate of the device's gm_to_vec path. `mode` is of enum access_mode. */
int add_transfer(pto_pipe pipe, struct allocation *allocation, struct region region, unsigned mode);
int add_load(struct allocation *from, uint64_t offset, uint64_t bytes);
int add_store(struct allocation *to, uint64_t offset, uint64_t bytes);
int add_scalar(enum record_kind kind, struct allocation *allocation, uint64_t offset);
int add_barrier(pto_pipe pipe);
int add_event_wait(pto_pipe pipe, int work);
struct signal *new_signal(int sets, bool shared);
int add_set(pto_pipe pipe, struct signal *signal, enum sync_origin origin);
int add_wait(pto_pipe pipe, struct signal *signal, enum sync_origin origin);
/* A set and its wait; returns the wait. */
int add_flag(pto_pipe from, pto_pipe to);

/* The op of a record, to change before it runs. */
struct op *op_of(int record);

/* Times all the launches. Whenever the model starves, one block gets up to `batch` more records;
 * with 0, all are issued first. */
void run_in_batches(int batch);
void run_rig(void);

const struct timed_record *times_of(int record);
int record_count(void);
const struct profile *profile_of(int launch);
/* A record is on the line of its number, counted from 1. */
const struct line_profile *line_of(int launch, int record);

#endif
