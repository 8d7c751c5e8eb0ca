#include "import/observed.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

static double to_nine_digits(double amount)
{
    const double scale = amount != 0 ? pow(10, 8 - floor(log10(fabs(amount)))) : 1;
    return scale >= 1 && scale < 1e22 ? round(amount * scale) / scale : amount;
}

static bool has_unit(key_id key)
{
    return fields[key].rule.measure == MEASURE_DURATION || fields[key].rule.measure == MEASURE_SIZE;
}

short_text observed_text(key_id key, double amount)
{
    enum { MINUTES = 60, FEW_HOURS = 5 };
    const measure kind = fields[key].rule.measure;
    if (kind != MEASURE_DURATION || amount >= FEW_HOURS) {
        return amount_text(to_nine_digits(amount), kind);
    }
    const double minutes = to_nine_digits(amount * MINUTES);
    const bool whole = minutes == floor(minutes);
    short_text text = format_exact(whole ? minutes : to_nine_digits(amount * MINUTES * MINUTES));
    const size_t length = strlen(text.text);
    (void)snprintf(text.text + length, sizeof text.text - length, "%s", whole ? " min" : "s");
    return text;
}

static void put(observed_workload *seen, key_id key, double number, const char *text)
{
    assert(key >= KEY_NAME && key < KEY_COUNT);
    *observed_at(seen, key) = (observed_value){
        {number, text != NULL ? draft_keep(seen->out, text) : NULL}, seen->evidence};
}

static bool check(observed_workload *seen, key_id key, bool ok, tco_error *why)
{
    return draft_check(seen->out, ok || fail_at(why, "the imported %s", fields[key].path), why);
}

void observe_amount(observed_workload *seen, key_id key, double amount)
{
    const field *info = &fields[key];
    tco_error why;
    if (isnan(amount)) {
        return;
    }
    if (info->type != FIELD_NUMBER) {
        const char *choice = info->type == FIELD_CHOICE ? info->choices[(size_t)amount] : NULL;
        *observed_at(seen, key) = (observed_value){{amount, choice}, seen->evidence};
    } else if (check(seen, key, amount_check(amount, &info->rule, &why), &why)) {
        put(seen, key, to_nine_digits(amount),
            has_unit(key) ? observed_text(key, amount).text : NULL);
    }
}

void observe_text(observed_workload *seen, key_id key, const char *text)
{
    figure value;
    tco_error why;
    if (text != NULL && *text != '\0' &&
        check(seen, key, field_parse(key, text, MARK_USUAL, &value, &why), &why)) {
        put(seen, key, value.estimate, text);
    }
}

void observe_none(observed_workload *seen, key_id key)
{
    put(seen, key, NAN, NULL);
}

void observe_samples(observed_workload *seen, key_id key, const double *amounts, size_t count,
                     bool compared)
{
    size_t alike = 0;
    while (alike < count && to_nine_digits(amounts[alike]) == to_nine_digits(amounts[0])) {
        alike++;
    }
    if (count == 0 || (alike == count && !compared)) {
        observe_amount(seen, key, count > 0 ? amounts[0] : NAN);
        return;
    }
    buffer *text = &seen->out->scratch;
    const char *quote = has_unit(key) ? "\"" : "";
    double sum = 0;
    tco_error why;
    buffer_clear(text);
    for (size_t i = 0; i < count; i++) {
        if (!check(seen, key, amount_check(amounts[i], &fields[key].rule, &why), &why)) {
            return;
        }
        buffer_puts(text, i == 0 ? "{\"samples\":[" : ",");
        buffer_puts(text, quote);
        buffer_puts(text, observed_text(key, amounts[i]).text);
        buffer_puts(text, quote);
        sum += amounts[i];
    }
    buffer_puts(text, "]}");
    put(seen, key, sum / (double)count, buffer_text(text));
}

void observe_figure(observed_workload *seen, key_id key, const figure *value, const char *because)
{
    if (value->shape == SHAPE_EXACT && !value->is_assumed) {
        observe_amount(seen, key, value->estimate);
        return;
    }
    buffer *text = &seen->out->scratch;
    buffer_clear(text);
    if (value->is_assumed) {
        buffer_printf(text, "assumed %s", observed_text(key, value->estimate).text);
        buffer_puts(text, value->shape == SHAPE_EVEN ? " from " : "");
    }
    if (value->shape == SHAPE_EVEN || (value->shape == SHAPE_LOGNORMAL && !value->is_assumed)) {
        buffer_printf(text, "%s to %s", observed_text(key, value->low).text,
                      observed_text(key, value->high).text);
    } else if (!value->is_assumed) {
        assert(value->shape == SHAPE_TRIANGULAR);
        buffer_printf(text, "{\"min\":\"%s\",\"mode\":\"%s\",\"max\":\"%s\"}",
                      observed_text(key, value->low).text, observed_text(key, value->mode).text,
                      observed_text(key, value->high).text);
    }
    if (value->is_assumed && because != NULL) {
        buffer_printf(text, " because %s", because);
    }
    observe_text(seen, key, buffer_text(text));
    observe_source(seen, key, value->is_assumed ? SOURCE_ASSUMED : seen->evidence);
}

void observe_placeholder(observed_workload *seen, key_id key, double amount, const char *because)
{
    observe_figure(seen, key, &(figure){SHAPE_EXACT, true, amount, amount, amount, amount},
                   because);
}

void observe_range(observed_workload *seen, key_id key, double amount, double low, double high,
                   const char *because)
{
    assert(low <= amount && amount <= high);
    observe_figure(seen, key, &(figure){SHAPE_EVEN, true, amount, low, amount, high}, because);
}

void observe_source(observed_workload *seen, key_id key, value_source source)
{
    observed_value *value = observed_at(seen, key);
    value->source = value->source != SOURCE_NONE ? source : SOURCE_NONE;
}

void observe_spot(observed_workload *seen, double share, double discount)
{
    const double on_spot = isnan(share) ? 1 : share;
    if (on_spot == 0) {
        observe_amount(seen, KEY_SPOT_DISCOUNT, 0);
    } else if (isnan(discount)) {
        observe_range(seen, KEY_SPOT_DISCOUNT, 0, 0, MOST_SPOT_DISCOUNT * on_spot, SPOT_NOT_SHOWN);
    } else {
        observe_amount(seen, KEY_SPOT_DISCOUNT, discount * on_spot);
        observe_source(seen, KEY_SPOT_DISCOUNT, SOURCE_FLAG);
    }
}

void draft_default_spot(draft *out, double discount)
{
    if (out->fills_in) {
        return; /* a default would change the workloads that the user wrote */
    }
    buffer *text = &out->scratch;
    buffer_clear(text);
    if (isnan(discount)) {
        buffer_printf(text, "assumed 0%% from 0%% to %s because " SPOT_NOT_SHOWN,
                      format_percent(MOST_SPOT_DISCOUNT).text);
    } else {
        buffer_puts(text, observed_text(KEY_SPOT_DISCOUNT, discount).text);
    }
    draft_set(out, "defaults.spot_discount", buffer_text(text));
}
