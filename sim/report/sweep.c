#include "sim/case/sweep.h"

#include "sim/report/page.h"
#include "sim/report/report.h"

/* So that the most points that a sweep may have still make a small file. */
enum { MESSAGE_BYTES = 400, MESSAGE_ROOM_BYTES = 1 << 20 };

static json_t *axes_json(const struct sweep *sweep)
{
    json_t *axes = json_array();
    for (guint index = 0; index < sweep->axes->len; index++) {
        const struct axis *axis = sweep_axis(sweep, index);
        json_t *values = json_array();
        for (guint i = 0; i < axis->values->len; i++)
            json_array_append_new(values, json_text(axis->values->pdata[i]));
        json_array_append_new(
            axes, json_pack("{so so}", "name", json_text(axis->name), "values", values));
    }
    return axes;
}

static json_t *point_json(const struct sweep_point *point, size_t *message_bytes)
{
    if (g_str_equal(point->status, "pass"))
        return json_pack("{sI sI sf}", "number", (json_int_t)point->number, "cycles",
                         (json_int_t)point->cycles, "timeUs", point->time_us);
    g_autofree char *line = sweep_point_reason(point);
    g_autofree char *message =
        g_strndup(line, *message_bytes < MESSAGE_ROOM_BYTES ? MESSAGE_BYTES : 0);
    *message_bytes += strlen(message);
    return json_pack("{sI so so}", "number", (json_int_t)point->number, "problem",
                     json_text(*point->code ? point->code : point->status), "message",
                     json_text(message));
}

void report_write_sweep(const struct sweep *sweep, FILE *stream)
{
    json_t *points = json_array();
    size_t message_bytes = 0;
    for (guint i = 0; i < sweep->points->len; i++)
        json_array_append_new(
            points,
            point_json(&g_array_index(sweep->points, struct sweep_point, i), &message_bytes));
    g_autoptr(json_t) page =
        json_pack("{so sb so so}", "name", json_text(sweep->path), "timingOnly",
                  sweep->machine.timing_only, "axes", axes_json(sweep), "points", points);
    page_write(stream, "sweep", page, NULL);
}
