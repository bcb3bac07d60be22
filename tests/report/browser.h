/* One page in headless Chromium, driven through its debugging pipe. It starts at first use. */
#ifndef TESTS_REPORT_BROWSER_H
#define TESTS_REPORT_BROWSER_H

#include "tests/support/test.h"

/* Skips the test if there is no `chromium` on PATH. */
void browser_open(const char *path);

/* The value of a JavaScript expression, as text; it lasts until the next call. `$(selector)` is the
 * first element that matches, and `$$(selector)` all of them. */
const char *browser_value(const char *expression);
/* With the mouse, at a share of the width of `across`, level with the middle of `level`. */
void browser_click_at(const char *across, double share, const char *level);
void browser_click(const char *selector);
void browser_press(const char *key);

/* Console messages, exceptions, dialogs and requests for anything but the page, since it opened. */
const char *browser_complaints(void);

#endif
