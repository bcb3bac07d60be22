#include "isa/fault.h"

#include <glib.h>

const char *fault_code_name(enum fault_code code)
{
#define FAULT_NAME(name, text) text,
    static const char *const names[] = {FAULT_CODES(FAULT_NAME)};
    return names[code];
}

bool fault_set(struct fault *fault, enum fault_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    fault->code = code;
    fault->mend[0] = '\0';
    return false;
}

bool fault_mend(struct fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(fault->mend, sizeof fault->mend, format, arguments);
    va_end(arguments);
    return false;
}
