/* Writing amounts, certain or not, into a draft. */
#include <stdio.h>

#include "base/json.h"
#include "evidence/draft.h"

static double to_nine_digits(double amount)
{
    const double scale = amount != 0 ? pow(10, 8 - floor(log10(fabs(amount)))) : 1;
    return scale >= 1 && scale < 1e22 ? round(amount * scale) / scale : amount;
}

cJSON *draft_json_of(key_id key, double amount)
{
    enum { MINUTES = 60, FEW_HOURS = 5 };
    const measure kind = fields[key].rule.measure;
    if (kind == MEASURE_DURATION && amount < FEW_HOURS) {
        const double minutes = to_nine_digits(amount * MINUTES);
        const bool whole = minutes == floor(minutes);
        char text[2 * sizeof(short_text)];
        (void)snprintf(
            text, sizeof text, "%s%s",
            format_exact(whole ? minutes : to_nine_digits(amount * MINUTES * MINUTES)).text,
            whole ? " min" : "s");
        return cJSON_CreateString(text);
    }
    return kind == MEASURE_DURATION || kind == MEASURE_SIZE
               ? cJSON_CreateString(amount_text(to_nine_digits(amount), kind).text)
               : cJSON_CreateNumber(to_nine_digits(amount));
}

void draft_amount(draft *text, size_t workload, key_id key, double amount)
{
    if (!isnan(amount)) {
        draft_put(text, workload, key, draft_json_of(key, amount));
    }
}

void draft_samples(draft *text, size_t workload, key_id key, const double *amounts, size_t count)
{
    size_t alike = 0;
    while (alike < count && to_nine_digits(amounts[alike]) == to_nine_digits(amounts[0])) {
        alike++;
    }
    if (alike == count) {
        draft_amount(text, workload, key, count > 0 ? amounts[0] : NAN);
        return;
    }
    cJSON *value = cJSON_CreateObject();
    cJSON *samples = cJSON_AddArrayToObject(value, "samples");
    for (size_t i = 0; i < count; i++) {
        text->failed = samples == NULL ||
                       !cJSON_AddItemToArray(samples, draft_json_of(key, amounts[i])) ||
                       text->failed;
    }
    draft_put(text, workload, key, value);
}

void draft_figure(draft *text, size_t workload, key_id key, const figure *value, double factor)
{
    const measure kind = fields[key].rule.measure;
    if (value->shape == SHAPE_TRIANGULAR) {
        cJSON *triangle = cJSON_CreateObject();
        text->failed = !json_put(triangle, "min", draft_json_of(key, value->low * factor)) ||
                       !json_put(triangle, "mode", draft_json_of(key, value->mode * factor)) ||
                       !json_put(triangle, "max", draft_json_of(key, value->high * factor)) ||
                       text->failed;
        draft_put(text, workload, key, triangle);
    } else if (value->shape == SHAPE_LOGNORMAL) {
        char range[3 * sizeof(short_text)];
        (void)snprintf(range, sizeof range, "%s to %s",
                       amount_text(to_nine_digits(value->low * factor), kind).text,
                       amount_text(to_nine_digits(value->high * factor), kind).text);
        draft_text(text, workload, key, range);
    } else {
        draft_amount(text, workload, key, value->estimate * factor);
    }
}

void draft_scaled(draft *text, size_t workload, key_id key, key_id source, double factor)
{
    const figure value = scenario_figure(&text->moved, source, workload);
    if (value.shape != SHAPE_SAMPLES) {
        draft_figure(text, workload, key, &value, factor);
        return;
    }
    arena memory = {0};
    size_t count = 0;
    const double *samples = value_samples(scenario_get(&text->moved, source, workload).text,
                                          &fields[source].rule, &memory, &count);
    double *scaled = samples != NULL ? arena_alloc(&memory, count, sizeof *scaled) : NULL;
    for (size_t i = 0; scaled != NULL && i < count; i++) {
        scaled[i] = samples[i] * factor;
    }
    text->failed = text->failed || scaled == NULL;
    draft_samples(text, workload, key, scaled, scaled != NULL ? count : 0);
    arena_free(&memory);
}
