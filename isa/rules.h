/* What instructions need to know of a device. All of it comes from the device file. */
#ifndef ISA_RULES_H
#define ISA_RULES_H

#include <ptosim/types.h>

enum instruction_set { SET_A2A3, SET_A5, SET_COUNT };

struct isa_rules {
    const char *device_name;
    enum instruction_set set;
    bool paper_instructions; /* TADDC and its kin, which no chip has */
    /* Composite instructions take several passes through their scratch tile and destination. So
     * the scratch tile must be large enough and is undefined afterwards, and some operands may
     * not overlap. */
    bool multi_pass;
    /* The part of the tile buffer that some instructions use as scratch without being told. */
    int64_t hidden_scratch_offset, hidden_scratch_bytes;
    int64_t buffer_bytes[PTO_BUFFER_COUNT];
    int64_t alignment_bytes;
    pto_layout left_layout;
    /* Matmuls into one accumulator of at least this many boxes need no barrier between them. */
    int64_t ordered_matmul_boxes;
};

const char *instruction_set_name(enum instruction_set set);

#endif
