/* From a call as the kernel wrote it to an op. */
#ifndef ISA_DECODE_H
#define ISA_DECODE_H

#include "isa/form.h"

struct call {
    const struct instruction *instruction;
    const struct form *form; /* from form_match */
    uint64_t kinds;
    void *const *operands;
    int32_t offset[MAX_OPERANDS]; /* where each tile or image is in its buffer */

    const struct isa_rules *rules;
    enum space vec_space; /* the space of the calling core's PTO_VEC tiles */
    struct latches *latches;
    bool is_part; /* as in struct op */
};

/* Whether the device has the instruction. */
bool call_check_device(const struct call *call, struct fault *fault);
/* Fills in `option`, which has a place for each group. */
bool call_read_options(const struct call *call, uint8_t *option, struct fault *fault);

/* Makes every check that needs no data. If it succeeds and the op is `flawed`, `fault` says why. */
bool call_decode(struct call *call, struct op *op, struct fault *fault);

#endif
