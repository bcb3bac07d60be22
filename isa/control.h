/* The `detail` of a row whose family has no `prepare`: what the runtime is to do. */
#ifndef ISA_CONTROL_H
#define ISA_CONTROL_H

enum control {
    CONTROL_ASSIGN,
    CONTROL_RESHAPE,
    CONTROL_SUBVIEW,
    CONTROL_SCALE_ADDRESS,
    CONTROL_SYNC,
    CONTROL_SYNC_ALL,
    CONTROL_ALLOC,
    CONTROL_PUSH,
    CONTROL_POP,
    CONTROL_FREE,
    CONTROL_COUNT
};

#endif
