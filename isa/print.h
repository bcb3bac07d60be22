/* TPRINT's text. */
#ifndef ISA_PRINT_H
#define ISA_PRINT_H

#include "isa/op.h"

/* A heading, then a line for each row, in aligned columns. `format` may be unset. */
GString *print_view(const struct view *view, enum pto_option_code format);

#endif
