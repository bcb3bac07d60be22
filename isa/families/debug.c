/* Looking at values while a kernel runs. */
#include "isa/instruction.h"
#include "isa/moving.h"
#include "isa/print.h"

#include <stdio.h>

enum { SRC };
enum { MAX_ELEMENTS = 1 << 20 };

/* In one write, so that the tiles of different threads do not mix. */
static void print(const struct op *op)
{
    g_autoptr(GString) text = print_view(&op->view[SRC], op->option[GROUP_FORMAT]);
    fwrite(text->str, 1, text->len, stderr);
}

static bool prepare_print(struct op *op, struct fault *fault)
{
    const struct view *src = &op->view[SRC];
    if ((int64_t)src->rows * src->cols > MAX_ELEMENTS)
        return fault_set(fault, FAULT_LIMIT, "src is %dx%d, and at most %d elements are printed",
                         src->rows, src->cols, MAX_ELEMENTS) ||
               fault_mend(fault, "print a pto_window of it");
    op->drains_pipes = op->synchronous = op->answers_kernel = true;
    if (view_is_empty(src))
        return true;
    op_access_tensor(op, SRC, ACCESS_READ);
    op_add_pass(op,
                (struct pass){UNIT_SCALAR_LOOP, op->dtype, .rows = src->rows, .cols = src->cols});
    op->compute = print;
    return true;
}

static const struct family debugging = {.name = "Debugging", .prepare = prepare_print};

INSTRUCTION(
    TPRINT, .family = &debugging, .types = {F32 | F16 | INTS, F32 | F16 | INTS}, .pipes = ON(S),
    .forms = "src [format] | src:gm [format] | src tmp:gm [format]",
    .meaning =
        "Waits for all pipes, then prints a tile's valid region, or a tensor, to standard error.",
    .constraints = "Floats have 5 digits, or 9 with PTO_PRINT_FULL; PTO_PRINT_HEX gives the bits. "
                   "tmp is not touched.");
