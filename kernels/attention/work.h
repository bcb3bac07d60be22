/* The sizes that attention's launcher shares with its kernel. */
#ifndef KERNELS_ATTENTION_WORK_H
#define KERNELS_ATTENTION_WORK_H

enum { SIDE = 128, HALF = SIDE / 2, SLOTS = 4, SQUARE = SIDE * SIDE };

/* A block's three rings: of f32 scores, f16 weights and f32 parts. */
enum { WORK_BYTES = SLOTS * SQUARE * (4 + 2 + 4) };

#endif
