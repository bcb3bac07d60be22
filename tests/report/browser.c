#include "tests/report/browser.h"

#include "sim/case/json.h"
#include "tests/support/command.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 120 * 1000 };

static struct {
    GPid process;
    int to, from;
    char *folder, *session, *url, *value;
    int calls;
    bool loaded;
    GString *input, *complaints;
} browser;

static json_t *next_message(void)
{
    GString *input = browser.input;
    while (!memchr(input->str, '\0', input->len)) {
        char bytes[1 << 16];
        assert_int_equal(poll(&(struct pollfd){browser.from, POLLIN}, 1, PATIENCE_MS), 1);
        ssize_t count = read(browser.from, bytes, sizeof bytes);
        assert_true(count > 0);
        g_string_append_len(input, bytes, count);
    }
    json_t *message = json_loads(input->str, 0, NULL);
    const char *method = json_text_at(message, "method");
    const json_t *request = json_object_get(json_object_get(message, "params"), "request");
    static const char *const troubles[] = {"Runtime.exceptionThrown", "Runtime.consoleAPICalled",
                                           "Log.entryAdded", "Page.javascriptDialogOpening", NULL};
    if (g_strv_contains(troubles, method) ||
        (request && g_strcmp0(json_text_at(request, "url"), browser.url)))
        g_string_append_printf(browser.complaints, "%s\n", input->str);
    browser.loaded |= g_str_equal(method, "Page.loadEventFired");
    g_string_erase(input, 0, (gssize)strlen(input->str) + 1);
    return message;
}

/* It takes the parameters. */
static json_t *call(const char *method, json_t *parameters)
{
    g_autoptr(json_t) request =
        json_pack("{si ss so* ss*}", "id", ++browser.calls, "method", method, "params", parameters,
                  "sessionId", browser.session);
    g_autofree char *text = json_dumps(request, 0);
    assert_int_equal(write(browser.to, text, strlen(text) + 1), strlen(text) + 1);
    for (;;) {
        g_autoptr(json_t) message = next_message();
        if (json_number_at(message, "id") != browser.calls)
            continue;
        assert_string_equal(json_text_at(json_object_get(message, "error"), "message"), "");
        return json_incref(json_object_get(message, "result"));
    }
}

static void tell(const char *method, json_t *parameters)
{
    json_decref(call(method, parameters));
}

/* It ends when its pipe does. */
static void stop(void)
{
    close(browser.to);
    waitpid(browser.process, NULL, 0);
    g_spawn_sync(NULL, (char *[]){"rm", "-rf", browser.folder, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                 NULL, NULL, NULL, NULL, NULL, NULL);
}

static void spawn(const char *program)
{
    int to[2] = {0}, from[2] = {0};
    assert_true(g_unix_open_pipe(to, FD_CLOEXEC, NULL) && g_unix_open_pipe(from, FD_CLOEXEC, NULL));
    browser.folder = g_dir_make_tmp("ptosim-browser-XXXXXX", NULL);
    g_autofree char *profile = g_strconcat("--user-data-dir=", browser.folder, NULL);
    const char *arguments[] = {
        program, "--headless", "--remote-debugging-pipe", profile, "--window-size=1400,1000",
        "--disable-gpu", "--no-first-run", "--disable-quic", "--disable-background-networking",
        "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
        /* It refuses to start as root otherwise. */
        geteuid() == 0 ? "--no-sandbox" : NULL, NULL};
    assert_true(g_spawn_async_with_pipes_and_fds(
        NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
        -1, -1, -1, (int[]){to[0], from[1]}, (int[]){3, 4}, 2, &browser.process, NULL, NULL, NULL,
        NULL));
    close(to[0]);
    close(from[1]);
    browser.to = to[1];
    browser.from = from[0];
    atexit(stop);
}

static void start(void)
{
    char *program = g_find_program_in_path("chromium");
    if (!program) {
        print_message("chromium is not on PATH\n");
        skip();
    }
    spawn(program);
    g_free(program);
    browser.input = g_string_new(NULL);
    browser.complaints = g_string_new(NULL);
    g_autoptr(json_t) target = call("Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    g_autoptr(json_t) attached =
        call("Target.attachToTarget",
             json_pack("{ss sb}", "targetId", json_text_at(target, "targetId"), "flatten", true));
    browser.session = g_strdup(json_text_at(attached, "sessionId"));
    static const char *const domains[] = {"Page.enable", "Runtime.enable", "Log.enable",
                                          "Network.enable"};
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        tell(domains[i], NULL);
}

void browser_open(const char *path)
{
    if (!browser.process)
        start();
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_free(browser.url);
    browser.url = g_filename_to_uri(absolute, NULL, NULL);
    g_string_truncate(browser.complaints, 0);
    browser.loaded = false;
    tell("Page.navigate", json_pack("{ss}", "url", browser.url));
    while (!browser.loaded)
        json_decref(next_message());
}

const char *browser_value(const char *expression)
{
    g_autofree char *text = g_strdup_printf("String(%s)", expression);
    g_autoptr(json_t) answer = call("Runtime.evaluate", json_pack("{ss sb}", "expression", text,
                                                                  "includeCommandLineAPI", true));
    const json_t *result = json_object_get(answer, "result");
    if (json_object_get(answer, "exceptionDetails"))
        fail_msg("%s: %s\n%s", expression, json_text_at(result, "description"),
                 browser.complaints->str);
    g_free(browser.value);
    return browser.value = g_strdup(json_text_at(result, "value"));
}

/* Of the element's box, at a share of its size. */
static double place_in(const char *selector, const char *edge, const char *size, double share)
{
    g_autofree char *expression =
        g_strdup_printf("(box => box.%s + %g * box.%s)($(`%s`).getBoundingClientRect())", edge,
                        share, size, selector);
    return g_ascii_strtod(browser_value(expression), NULL);
}

void browser_click_at(const char *across, double share, const char *level)
{
    g_autofree char *scroll = g_strdup_printf("$(`%s`).scrollIntoView({block: 'center'})", level);
    browser_value(scroll);
    double x = place_in(across, "left", "width", share), y = place_in(level, "top", "height", 0.5);
    for (int i = 0; i < 2; i++)
        tell("Input.dispatchMouseEvent",
             json_pack("{ss sf sf ss si}", "type", i ? "mouseReleased" : "mousePressed", "x", x,
                       "y", y, "button", "left", "clickCount", 1));
}

void browser_click(const char *selector)
{
    browser_click_at(selector, 0.5, selector);
}

void browser_press(const char *key)
{
    for (int i = 0; i < 2; i++)
        tell("Input.dispatchKeyEvent",
             json_pack("{ss ss}", "type", i ? "keyUp" : "keyDown", "key", key));
}

const char *browser_complaints(void)
{
    browser_value("0");
    return browser.complaints->str;
}
