/* Writing text much faster than printf does. The caller makes the room, and each function returns
 * the new end. */
#ifndef SIM_TRACE_PUT_H
#define SIM_TRACE_PUT_H

#include <stdint.h>
#include <string.h>

/* What put_escaped makes of one byte at most. */
enum { ESCAPE_BYTES = 6 };

static inline char *put_text(char *at, const char *text)
{
    return mempcpy(at, text, strlen(text));
}

static inline char *put_natural(char *at, uint64_t value)
{
    char *end = at + 1;
    for (uint64_t left = value; left >= 10; left /= 10)
        end++;
    for (char *digit = end; digit > at; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

static inline char *put_hex(char *at, uint64_t value)
{
    at = put_text(at, "0x");
    for (int shift = value ? (63 - __builtin_clzll(value)) & ~3 : 0; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[value >> shift & 15];
    return at;
}

/* A count of thousandths, as a decimal with no zeros at its end. */
static inline char *put_thousandths(char *at, uint64_t count)
{
    at = put_natural(at, count / 1000);
    unsigned left = count % 1000;
    if (left)
        *at++ = '.';
    for (; left; left = left % 100 * 10)
        *at++ = (char)('0' + left / 100);
    return at;
}

static inline uint64_t thousandths_of(double value)
{
    return value > 0 ? (uint64_t)(value * 1000 + 0.5) : 0;
}

/* UTF-8 as the inside of a JSON string that may stand in an HTML script element. */
static inline char *put_escaped(char *at, const char *text)
{
    for (unsigned char letter; (letter = (unsigned char)*text); text++) {
        if (letter >= ' ' && letter != '"' && letter != '\\' && letter != '<') {
            *at++ = (char)letter;
            continue;
        }
        at = put_text(at, "\\u00");
        *at++ = "0123456789abcdef"[letter >> 4];
        *at++ = "0123456789abcdef"[letter & 15];
    }
    return at;
}

#endif
