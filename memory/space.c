#include "memory/space.h"

static const struct {
    const char *constant, *phrase;
} names[PTO_BUFFER_COUNT] = {
    [PTO_VEC] = {"PTO_VEC", "the tile buffer"},
    [PTO_MAT] = {"PTO_MAT", "L1"},
    [PTO_LEFT] = {"PTO_LEFT", "L0A"},
    [PTO_RIGHT] = {"PTO_RIGHT", "L0B"},
    [PTO_ACC] = {"PTO_ACC", "L0C"},
    [PTO_BIAS] = {"PTO_BIAS", "the bias buffer"},
    [PTO_SCALING] = {"PTO_SCALING", "the scaling buffer"},
    [PTO_LEFT_SCALE] = {"PTO_LEFT_SCALE", "the left scale buffer"},
    [PTO_RIGHT_SCALE] = {"PTO_RIGHT_SCALE", "the right scale buffer"},
};

const char *buffer_name(pto_buffer buffer)
{
    return names[buffer].constant;
}

const char *space_name(enum space space)
{
    return space == SPACE_GM ? "global memory" : names[space_buffer(space)].phrase;
}
