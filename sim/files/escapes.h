/* Whether a stream is a terminal that takes escape codes. */
#ifndef SIM_FILES_ESCAPES_H
#define SIM_FILES_ESCAPES_H

#include <stdbool.h>
#include <stdio.h>

bool terminal_takes_escapes(FILE *stream);
/* The same, unless NO_COLOR is set. */
bool terminal_has_colour(FILE *stream);

#endif
