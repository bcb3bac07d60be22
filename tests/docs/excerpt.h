/* A command's output as a page shows it, where a line of "..." stands for any lines. */
#ifndef TESTS_DOCS_EXCERPT_H
#define TESTS_DOCS_EXCERPT_H

#include <stdbool.h>

bool is_excerpt(const char *shown, const char *output);

/* An excerpt of `output` that leaves out what `shown` does, as far as that can be told. */
char *renew_excerpt(const char *shown, const char *output);

#endif
