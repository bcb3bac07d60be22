#include "isa/print.h"

#include <inttypes.h>

enum { CELL_BYTES = 32 };

static int format_element(char *cell, const struct view *view, int32_t row, int32_t col,
                          enum pto_option_code format)
{
    uint64_t bits = element_load(view->data, view->dtype, view_offset(view, row, col));
    struct number number = number_decode(bits, view->dtype);
    if (format == PTO_OPTION_PRINT_HEX)
        return g_snprintf(cell, CELL_BYTES, "0x%0*" PRIx64, dtype_bits(view->dtype) / 4, bits);
    if (number.kind != PTO_OPERAND_REAL)
        return g_snprintf(cell, CELL_BYTES, "%" PRId64, number.integer);
    /* Nine digits tell every f32 apart. The decimal point does not follow the host's locale. */
    return (int)strlen(g_ascii_formatd(
        cell, CELL_BYTES, format == PTO_OPTION_PRINT_FULL ? "%.9g" : "%.5g", number.real));
}

GString *print_view(const struct view *view, enum pto_option_code format)
{
    char cell[CELL_BYTES];
    int width = 0, label_width = g_snprintf(cell, sizeof cell, "%d", MAX(view->rows - 1, 0));
    for (int32_t row = 0; row < view->rows; row++)
        for (int32_t col = 0; col < view->cols; col++) {
            int length = format_element(cell, view, row, col, format);
            width = MAX(width, length);
        }

    GString *text = g_string_new(NULL);
    g_string_printf(text, "TPRINT: %dx%d of %s, %s, in %s\n", view->rows, view->cols,
                    dtype_name(view->dtype), layout_name(view->layout), space_name(view->space));
    for (int32_t row = 0; row < view->rows; row++) {
        g_string_append_printf(text, "  [%*d]", label_width, row);
        for (int32_t col = 0; col < view->cols; col++) {
            format_element(cell, view, row, col, format);
            g_string_append_printf(text, " %*s", width, cell);
        }
        g_string_append_c(text, '\n');
    }
    return text;
}
