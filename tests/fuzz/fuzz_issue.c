/* Random operands into the instruction entry point. */
#include "tests/fuzz/input.h"
#include "tests/support/calls.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (run_calls(bytes, size) < 0)
        abort();
    return 0;
}
