/* The quantisation that a later TPUSH from the accumulator uses. */
#include "isa/instruction.h"
#include "isa/latches.h"
#include "isa/require.h"

static bool latch_word(struct op *op, struct fault *fault)
{
    (void)fault;
    bool is_unsigned = op_has(op, GROUP_OUT_TYPE, PTO_OPTION_OUT_UNSIGNED);
    op->latches->quant = LATCHED_QUANT_SCALAR;
    op->latches->quant_word =
        pto_quant_word((float)number_real(op->number[0]), 0, is_unsigned ? PTO_U8 : PTO_I8);
    return true;
}

static bool latch_words(struct op *op, struct fault *fault)
{
    const struct view *words = &op->view[0];
    if (!require_buffer(op, 0, PTO_SCALING, fault) || !require_layout(op, 0, PTO_ND, fault))
        return false;
    /* The register holds only an address, so the tile's own type does not matter. */
    int32_t room = (int32_t)dtype_bytes(words->dtype, words->capacity_cols) / 8;
    int32_t valid = (int32_t)dtype_bytes(words->dtype, words->cols) / 8;
    op->latches->quant = LATCHED_QUANT_VECTOR;
    op->latches->quant_tile = (pto_tile){.dtype = PTO_U64,
                                         .where = PTO_SCALING,
                                         .layout = PTO_ND,
                                         .rows = 1,
                                         .cols = room,
                                         .valid = {1, valid},
                                         .offset = (int32_t)words->address};
    return true;
}

static const struct family by_word = {.name = "Fixpipe settings", .prepare = latch_word};
static const struct family by_column = {.name = "Fixpipe settings", .prepare = latch_words};

#define SETTING .types = {ANY_TYPE, ANY_TYPE}, .pipes = ON(S), .uses_latches = true

INSTRUCTION(SET_QUANT_SCALAR, .family = &by_word, SETTING, .forms = "scale:value [out_type]",
            .meaning = "Latches one multiplier for later pushes from the accumulator. An 8-bit "
                       "result is signed, unless PTO_OUT_UNSIGNED is given.");
INSTRUCTION(SET_QUANT_VECTOR, .family = &by_column, SETTING, .forms = "fp",
            .meaning = "Latches a PTO_SCALING tile, with a quant word for each column, for later "
                       "pushes from the accumulator.");
