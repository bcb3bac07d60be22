/* Additions to jansson. */
#ifndef SIM_CASE_JSON_H
#define SIM_CASE_JSON_H

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* As json_string, but a file's name or a compiler's message need not be UTF-8. NULL stays NULL. */
static inline json_t *json_text(const char *bytes)
{
    g_autofree char *valid = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
    return json_string(valid);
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
