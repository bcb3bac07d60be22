/* Small cases that the tests of timelines and reports share. */
#ifndef TESTS_REPORT_CASES_H
#define TESTS_REPORT_CASES_H

#include "sim/case/json.h"
#include "tests/support/command.h"

/* In a new folder, writes case.yaml for a kernel that takes ROUNDS tiles of 4x64, valid over 3x64,
 * from x, which is all 2, through TADDS and TEXP to out. The define RACY leaves a flag out, and
 * CLASH makes all blocks store to one place. */
void write_pipeline_case(void);
enum { LINE_TLOAD = 9, LINE_TADDS = 12, LINE_TEXP = 13, LINE_TSTORE = 14 };

json_t *read_json(const char *path);
/* What a report holds in the script element with that id. */
json_t *read_page_json(const char *path, const char *id);

#endif
