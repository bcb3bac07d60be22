#include "sim/cli/terminal.h"

#include <math.h>

enum { PROGRESS_CELLS = 30 };

void terminal_paint(FILE *stream, enum colour colour, const char *text)
{
    if (terminal_has_colour(stream))
        fprintf(stream, "\033[1;%dm%s\033[0m", colour, text);
    else
        fputs(text, stream);
}

void terminal_bar(FILE *stream, double share, int width)
{
    long filled = lround(CLAMP(share, 0, 1) * width);
    for (int cell = 0; cell < width; cell++)
        fputc(cell < filled ? '#' : '.', stream);
}

void progress_show(size_t done, size_t total)
{
    if (!terminal_takes_escapes(stderr))
        return;
    fputc('\r', stderr);
    terminal_bar(stderr, total ? (double)done / (double)total : 1, PROGRESS_CELLS);
    fprintf(stderr, " %zu of %zu", done, total);
}

void progress_clear(void)
{
    if (terminal_takes_escapes(stderr))
        fputs("\r\033[K", stderr);
}
