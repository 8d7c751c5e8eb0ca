#include "analysis/current_value.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/value_text.h"
#include "catalog/price_path.h"

static double term_in_row(comparison *result, term wanted, size_t row)
{
    const series values = frame_series(&result->priced.values, wanted);
    return series_at(&values, row);
}

static double runtime_on(comparison *result, size_t slot_of_option, size_t row)
{
    const resolved *inputs = &result->priced.inputs;
    const option_id option =
        slot_of_option == OPTION_COUNT ? OPTION_QUANTON_INFRA : (option_id)slot_of_option;
    return option_in(inputs->compared | inputs->current, option)
               ? term_in_row(result, result->priced.terms.options[option].each.runtime, row)
               : term_in_row(result, result->priced.terms.builder.today_runtime, row);
}

double current_value_in_row(comparison *result, key_id key, size_t row)
{
    const evaluation *priced = &result->priced;
    const model_builder *builder = &priced->terms.builder;
    const double given = resolved_at(&priced->inputs, key, row);
    const bool reserved = resolved_at(&priced->inputs, KEY_VM_PRICING, row) != VM_ON_DEMAND;
    if (!isnan(given)) {
        return given;
    }
    if (key >= KEY_SPEEDUP_OF) {
        return term_in_row(result, builder->today_runtime, row) /
               runtime_on(result, key - KEY_SPEEDUP_OF, row);
    }
    switch (key) {
    case KEY_VM_USD_PER_HOUR:
        return series_at(&priced->rates.values[reserved ? RATE_WORKER_RESERVED : RATE_WORKER_VM],
                         row);
    case KEY_DBU_PER_HOUR:
        return series_at(&priced->rates.values[RATE_WORKER_DBU], row);
    case KEY_PHOTON_MULTIPLIER:
        return series_at(&priced->rates.values[RATE_PHOTON_MULTIPLIER], row);
    default:
        break;
    }
    if (key < KEY_WORKERS || term_in_row(result, builder->sized, row) == 0) {
        return NAN;
    }
    if (key <= KEY_NODES) {
        return term_in_row(result, key == KEY_NODES ? builder->nodes : builder->workers, row);
    }
    const double today = term_in_row(result, builder->today_runtime, row);
    if (key == KEY_NODE_HOURS) {
        return today * term_in_row(result, builder->nodes, row);
    }
    return key == KEY_RUNTIME ? today : runtime_on(result, key - KEY_RUNTIME_OF, row);
}

static bool current_price(const comparison *result, const char *text, current_value *out,
                          tco_error *err)
{
    const resolved *inputs = &result->priced.inputs;
    price_path path;
    if (!price_path_parse_one(text, &path, err)) {
        return false;
    }
    const price found = catalog_find_path(&inputs->prices, &inputs->where, &path);
    *out = (current_value){.rule = price_kinds[path.kind].rule,
                           .least = found.value,
                           .most = found.value,
                           .is_everywhere = found.origin != NULL,
                           .uncertain = found.uncertain,
                           .mark = MARK_USUAL};
    const band_table *bands = &result->priced.rates.bands;
    const size_t band = path.kind == PRICE_BAND_UP_TO ? band_number(path.parts[1]) : MAX_BANDS;
    if (band < bands->count) {
        /* Strictly between its neighbours. */
        out->rule.min = band > 0 ? bands->up_to[band - 1].value * (1 + 1e-9) : 1e-9;
        out->rule.max = band + 1 < bands->count
                            ? fmin(out->rule.max, bands->up_to[band + 1].value * (1 - 1e-9))
                            : out->rule.max;
    }
    return true;
}

bool current_value_of(comparison *result, const path_target *target, current_value *out,
                      tco_error *err)
{
    if (target->kind == PATH_PRICE) {
        return current_price(result, target->rest, out, err);
    }
    const scenario *source = result->priced.inputs.source;
    const field *info = &fields[target->kind == PATH_LEFT_OUT ? KEY_TITLE : target->key];
    if (info->type != FIELD_NUMBER) {
        return fail(err,
                    "it is not a number, so it cannot be varied; compare its values with --set");
    }
    if (target->key == KEY_MIN_WORKERS || target->key == KEY_MAX_WORKERS) {
        return fail(err, "the cost follows the average number of workers, so vary workers");
    }
    const bool of_defaults = target->kind == PATH_DEFAULT;
    *out = (current_value){
        .rule = info->rule, .least = NAN, .most = NAN, .is_everywhere = true, .is_written = true};
    for (size_t row = target->first_row; row < target->end_row; row++) {
        if (!path_selects(source, target, row)) {
            continue;
        }
        const cell own = of_defaults ? sheet_get(&source->defaults, target->key, 0)
                                     : scenario_get(source, target->key, row);
        const double otherwise_value =
            of_defaults ? info->fallback : current_value_in_row(result, target->key, row);
        const double value = isnan(own.number) ? otherwise_value : own.number;
        out->least = fmin(out->least, value);
        out->most = fmax(out->most, value);
        out->is_everywhere = out->is_everywhere && !isnan(value);
        out->is_written = out->is_written && !isnan(own.number);
        const bool first = row == target->first_row && value_is_uncertain(own.text);
        out->uncertain = first || own.text == out->uncertain ? own.text : NULL;
    }
    if (out->uncertain != NULL) {
        const sheet *from = of_defaults ? &source->defaults
                                        : scenario_source(source, target->key, target->first_row);
        out->mark = sheet_decimal_mark(from, target->key,
                                       from == &source->workloads ? target->first_row : 0);
    }
    return true;
}
