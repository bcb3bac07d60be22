/* Additions to jansson. */
#ifndef SIM_CASE_JSON_H
#define SIM_CASE_JSON_H

#include "sim/case/case.h"
#include "sim/record/site.h"

#include <jansson.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* As json_string, but a file's name or a compiler's message need not be UTF-8. NULL stays NULL. */
static inline json_t *json_text(const char *bytes)
{
    g_autofree char *valid = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
    return json_string(valid);
}

static inline double four_places(double value)
{
    return round(value * 1e4) / 1e4;
}

/* Its file and line. */
static inline json_t *site_json(const struct case_file *spec, const struct site *site)
{
    return json_pack("{so si}", "file", json_text(site ? case_relative_path(spec, site->file) : ""),
                     "line", site ? site->line : 0);
}

/* Empty if the object has no such text. */
static inline const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key)) ?: "";
}

static inline double json_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

#endif
