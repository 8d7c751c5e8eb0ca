/* A number in a scenario: one amount, or an uncertain one. */
#ifndef BASE_VALUE_H
#define BASE_VALUE_H

#include <cJSON.h>

#include "base/buffer.h"
#include "base/units.h"

typedef enum {
    SHAPE_EXACT,
    SHAPE_LOGNORMAL,  /* "30m to 2h": low and high are its 5th and 95th percentiles */
    SHAPE_TRIANGULAR, /* {"min", "mode", "max"} */
    SHAPE_SAMPLES     /* {"samples": [...]} */
} value_shape;

typedef struct {
    value_shape shape;
    double estimate; /* a range's median, or the samples' mean since a bill is runs x mean */
    double low, mode, high;
} figure;

figure value_triangle(double low, double mode, double high);

/* Text that starts with '{' is read as JSON. */
bool value_from_text(const char *text, const amount_rule *rule, decimal_mark mark, figure *out,
                     tco_error *err);
bool value_from_json(const cJSON *json, const amount_rule *rule, figure *out, tco_error *err);

/* The observed values of valid `text` that has samples, in `memory`; NULL when that runs out. */
const double *value_samples(const char *text, const amount_rule *rule, arena *memory,
                            size_t *count);

/* Whether this is a triangle or samples, and not a map of something else. */
bool value_is_object(const cJSON *json);
/* An object of keys, such as runtimes by option, and not one uncertain value. */
bool json_is_group(const cJSON *json);

/* Writes valid `text` again with each amount multiplied, in the units that it has. */
void value_scale_text(const char *text, decimal_mark mark, double factor, buffer *out);

/* Writes valid `text` again so that it reads the same whatever the decimal mark. If `decimal` is
 * not NUL, that becomes the mark. */
void value_clarify_text(const char *text, decimal_mark mark, char decimal, buffer *out);

/* Reads the "*1.2" of an edit. `*factor` is NaN where the text is something else. */
bool value_read_scaling(const char *text, double *factor, tco_error *err);

#endif
