/* A case's tensors in the memory of the device that host_start opened. */
#ifndef SIM_CASE_TENSORS_H
#define SIM_CASE_TENSORS_H

#include "sim/case/reference.h"
#include "sim/case/result.h"
#include "sim/runtime/machine.h"

/* Each list has a place for each argument. */
struct tensors {
    const struct case_file *spec;
    struct allocation **allocations; /* NULL for a number */
    uint64_t *first_digests;         /* to tell which inputs the run changed */
};

/* Allocates them. For timing only, they only count as written. tensors_clear follows either way. */
bool tensors_place(struct tensors *tensors, const struct case_file *spec,
                   const struct machine_options *options, GError **error);
void tensors_clear(struct tensors *tensors);

/* Appends a struct output_result for each tensor that started undefined, has changed, or that the
 * case compares or saves. `reference` may be NULL. `checked` tells that writes were tracked. */
bool tensors_judge(const struct tensors *tensors, const struct reference *reference, bool checked,
                   GArray *outputs, GError **error);

/* The first finds, before a run, most of what would make the second fail. */
bool tensors_can_save(const struct case_file *spec, GError **error);
bool tensors_save(const struct tensors *tensors, GError **error);

#endif
