#include "base/value.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "base/suggest.h"
#include "base/text.h"

enum { PART_MIN, PART_MODE, PART_MAX, PART_SAMPLES, PART_COUNT };
static const char *const part_names[] = {"min", "mode", "max", "samples", NULL};

static figure exact(double amount)
{
    return (figure){SHAPE_EXACT, amount, amount, amount, amount};
}

static bool fail_shape(const amount_rule *rule, tco_error *err)
{
    return fail(err, "expected %s", measure_example(rule->measure));
}

static bool read_amount(const cJSON *json, const amount_rule *rule, double *amount, tco_error *err)
{
    if (cJSON_IsNumber(json)) {
        *amount = json->valuedouble + 0.0;
        return amount_check_bare(*amount, rule, err);
    }
    if (!cJSON_IsString(json)) {
        return fail_shape(rule, err);
    }
    const char *text = json->valuestring;
    return amount_read(&text, rule, MARK_USUAL, amount, err) &&
           (*text == '\0' || fail_shape(rule, err));
}

static bool read_samples(const cJSON *samples, const amount_rule *rule, figure *out, tco_error *err)
{
    if (!cJSON_IsArray(samples) || samples->child == NULL) {
        return fail(err, "samples: expected a list of at least one observed value");
    }
    *out = (figure){SHAPE_SAMPLES, 0, INFINITY, NAN, -INFINITY};
    size_t count = 0;
    for (const cJSON *sample = samples->child; sample != NULL; sample = sample->next, count++) {
        double amount = 0;
        if (!read_amount(sample, rule, &amount, err)) {
            return fail_at(err, "samples[%zu]", count);
        }
        out->estimate += amount;
        out->low = fmin(out->low, amount);
        out->high = fmax(out->high, amount);
    }
    out->estimate /= (double)count;
    return true;
}

figure value_triangle(double low, double mode, double high)
{
    const double median = mode >= (low + high) / 2 ? low + sqrt((high - low) * (mode - low) / 2)
                                                   : high - sqrt((high - low) * (high - mode) / 2);
    return (figure){SHAPE_TRIANGULAR, median, low, mode, high};
}

static bool read_triangle(const cJSON *const *parts, const amount_rule *rule, figure *out,
                          tco_error *err)
{
    double corners[PART_SAMPLES];
    for (size_t i = 0; i < PART_SAMPLES; i++) {
        if (parts[i] == NULL) {
            return fail(err, "\"%s\" is missing; a range needs min, mode and max", part_names[i]);
        }
        if (!read_amount(parts[i], rule, &corners[i], err)) {
            return fail_at(err, "%s", part_names[i]);
        }
    }
    const double low = corners[PART_MIN];
    const double mode = corners[PART_MODE];
    const double high = corners[PART_MAX];
    if (low > mode || mode > high) {
        return fail(err, "the range is out of order; it needs min <= mode <= max");
    }
    *out = value_triangle(low, mode, high);
    return true;
}

static bool read_object(const cJSON *json, const amount_rule *rule, figure *out, tco_error *err)
{
    const cJSON *parts[PART_COUNT];
    if (!json_members(json, part_names, parts, err)) {
        return false;
    }
    if (parts[PART_SAMPLES] == NULL) {
        return read_triangle(parts, rule, out, err);
    }
    if (json->child->next != NULL) {
        return fail(err, "give either samples, or min, mode and max");
    }
    return read_samples(parts[PART_SAMPLES], rule, out, err);
}

static bool read_range(const char *text, const amount_rule *rule, decimal_mark mark, figure *out,
                       tco_error *err)
{
    double low = 0;
    double high = 0;
    if (!amount_read(&text, rule, mark, &low, err)) {
        return false;
    }
    if (*text == '\0') {
        *out = exact(low);
        return true;
    }
    text += strlen("to");
    if (!amount_read(&text, rule, mark, &high, err)) {
        return false;
    }
    if (*text != '\0' || low > high) {
        return fail(err, "a range is written low to high, as in \"30m to 2h\"");
    }
    if (low <= 0) {
        return fail(err, "a range with \"to\" is lognormal, so it must start above 0; use "
                         "{\"min\", \"mode\", \"max\"} instead");
    }
    *out = (figure){SHAPE_LOGNORMAL, sqrt(low * high), low, NAN, high};
    return true;
}

bool value_from_text(const char *text, const amount_rule *rule, decimal_mark mark, figure *out,
                     tco_error *err)
{
    if (*text != '{') {
        return read_range(text, rule, mark, out, err);
    }
    cJSON *json = json_parse(text, err);
    const bool ok = json != NULL && read_object(json, rule, out, err);
    cJSON_Delete(json);
    return ok;
}

bool value_from_json(const cJSON *json, const amount_rule *rule, figure *out, tco_error *err)
{
    if (cJSON_IsString(json)) {
        return value_from_text(json->valuestring, rule, MARK_USUAL, out, err);
    }
    if (cJSON_IsObject(json)) {
        return read_object(json, rule, out, err);
    }
    double amount = 0;
    const bool ok = read_amount(json, rule, &amount, err);
    *out = exact(amount);
    return ok;
}

const double *value_samples(const char *text, const amount_rule *rule, arena *memory, size_t *count)
{
    cJSON *json = cJSON_Parse(text);
    const cJSON *list = cJSON_GetArrayItem(json, 0);
    double *samples = list == NULL
                          ? NULL
                          : arena_alloc(memory, (size_t)cJSON_GetArraySize(list), sizeof *samples);
    *count = 0;
    for (const cJSON *next = cJSON_GetArrayItem(list, 0); samples != NULL && next != NULL;
         next = next->next) {
        tco_error unused;
        (void)read_amount(next, rule, &samples[(*count)++], &unused);
    }
    cJSON_Delete(json);
    return samples;
}

bool value_is_object(const cJSON *json)
{
    for (size_t i = 0; cJSON_IsObject(json) && json->child != NULL && i < PART_COUNT; i++) {
        if (name_equal(json->child->string, part_names[i])) {
            return true;
        }
    }
    return false;
}

bool json_is_group(const cJSON *json)
{
    return cJSON_IsObject(json) && !value_is_object(json);
}

/* Fifteen digits, so that 1.1 x 3 is 3.3. */
static void write_scaled(double amount, double factor, buffer *out)
{
    buffer_printf(out, "%.15g", amount * factor);
}

static void scale_amounts(const char *text, decimal_mark mark, double factor, buffer *out)
{
    while (*text != '\0') {
        const numeral read = number_read(text, mark);
        if (read.status == NUMBER_MISSING) {
            buffer_putc(out, *text++);
        } else if (*read.end == ':') {
            const amount_rule any = {MEASURE_DURATION, 0, INFINITY};
            tco_error unused;
            double hours = 0;
            (void)amount_read(&text, &any, mark, &hours, &unused);
            write_scaled(hours * 3600, factor, out);
            buffer_puts(out, *text == '\0' ? "s" : "s ");
        } else {
            write_scaled(read.value, factor, out);
            text = read.end;
        }
    }
}

static void scale_json(const cJSON *json, double factor, buffer *out)
{
    if (cJSON_IsNumber(json)) {
        write_scaled(json->valuedouble, factor, out);
    } else if (cJSON_IsString(json)) {
        buffer_putc(out, '"');
        scale_amounts(json->valuestring, MARK_USUAL, factor, out);
        buffer_putc(out, '"');
    } else {
        buffer_putc(out, cJSON_IsArray(json) ? '[' : '{');
        for (const cJSON *part = json->child; part != NULL; part = part->next) {
            if (part->string != NULL) {
                buffer_printf(out, "\"%s\":", part->string);
            }
            scale_json(part, factor, out);
            buffer_puts(out, part->next != NULL ? "," : "");
        }
        buffer_putc(out, cJSON_IsArray(json) ? ']' : '}');
    }
}

void value_scale_text(const char *text, decimal_mark mark, double factor, buffer *out)
{
    if (*text != '{') {
        scale_amounts(text, mark, factor, out);
        return;
    }
    cJSON *json = cJSON_Parse(text);
    if (json != NULL) {
        scale_json(json, factor, out);
    }
    out->failed = out->failed || json == NULL;
    cJSON_Delete(json);
}

void value_clarify_text(const char *text, decimal_mark mark, char decimal, buffer *out)
{
    while (*text != '\0' && *text != '{') {
        const numeral read = number_read(text, mark);
        const size_t length = read.status == NUMBER_MISSING ? 1 : (size_t)(read.end - text);
        const size_t start = out->length;
        const bool ambiguous = number_read(text, MARK_UNKNOWN).status == NUMBER_AMBIGUOUS;
        const bool groups = ambiguous && read.shows == MARK_UNKNOWN;
        for (size_t i = 0; i < length; i++) {
            buffer_add(out, text + i, groups && (text[i] == '.' || text[i] == ',') ? 0 : 1);
        }
        char *point = out->length > start ? strchr(out->data + start, '.') : NULL;
        if (point != NULL && decimal != '\0' && read.shows == MARK_POINT &&
            strchr(out->data + start, ',') == NULL) {
            *point = decimal;
        }
        buffer_puts(out, ambiguous && !groups ? "0" : "");
        text += length;
    }
    buffer_puts(out, text);
}

bool value_read_scaling(const char *text, double *factor, tco_error *err)
{
    static const amount_rule rule = {MEASURE_FACTOR, 0, 1e9};
    *factor = NAN;
    if (*text++ != '*') {
        return true;
    }
    return amount_read(&text, &rule, MARK_USUAL, factor, err) &&
           (*text == '\0' || fail_shape(&rule, err));
}
