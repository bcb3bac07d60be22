/* Putting the files of sim/report/page and some data together, as one HTML file. */
#ifndef SIM_REPORT_PAGE_H
#define SIM_REPORT_PAGE_H

#include "sim/case/json.h"

#include <stdio.h>

/* `name`.html is the body and `name`.js the main module. They find `data` in the element "data",
 * and `bulk`, which is JSON that holds no '<', in the element "bulk". `bulk` may be NULL. */
void page_write(FILE *stream, const char *name, const json_t *data, const char *bulk);

#endif
