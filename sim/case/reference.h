/* Runs a case's reference function in a process of its own. So it works while the kernel does, sees
 * the tensors as they were before, and can neither spoil them nor take ptosim down. */
#ifndef SIM_CASE_REFERENCE_H
#define SIM_CASE_REFERENCE_H

#include "memory/global.h"
#include "sim/case/program.h"

struct reference;

/* `tensors` has an allocation for each tensor argument. */
struct reference *reference_start(const struct case_file *spec, const struct program *program,
                                  struct allocation *const *tensors, GError **error);
/* Fails if the function crashed, made a mistake, computed no output, or went for `limit_seconds`
 * without changing one. */
bool reference_wait(struct reference *reference, double limit_seconds, GError **error);
/* After that: what an argument must hold, or NULL if the function does not say. */
const void *reference_values(const struct reference *reference, guint argument);
/* Ends the process if it is still running. Accepts NULL. */
void reference_free(struct reference *reference);

#endif
