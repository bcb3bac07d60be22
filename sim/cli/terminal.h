/* Colour and bars, for output that a person reads. */
#ifndef SIM_CLI_TERMINAL_H
#define SIM_CLI_TERMINAL_H

#include "sim/files/escapes.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

enum colour { COLOUR_BOLD = 1, COLOUR_RED = 31, COLOUR_GREEN = 32, COLOUR_YELLOW = 33 };

/* True for a terminal, unless NO_COLOR is set or TERM is dumb. */
/* Writes the text, in colour if the stream has it. */
void terminal_paint(FILE *stream, enum colour colour, const char *text);
/* Writes `width` cells, of which a share from 0 to 1 is filled. */
void terminal_bar(FILE *stream, double share, int width);

/* Redraws one line of standard error, if that is a terminal. */
void progress_show(size_t done, size_t total);
/* Takes the line away, before other output. */
void progress_clear(void);

#endif
