#include "analysis/commit_prices.h"

#include <stdlib.h>

#include "base/error.h"
#include "scenario/edit.h"

/* Today's first month; it stays zeroed where no DBU price is negotiated. */
typedef struct {
    double list_usd, negotiated_usd; /* the part that a discount comes off, and the rest */
    double discount;
} first_month;

static bool price_first_month(const scenario *state, first_month *out, tco_error *err)
{
    evaluation *priced = calloc(1, sizeof *priced);
    if (priced == NULL) {
        return fail_memory(err);
    }
    bool ok = evaluation_begin(priced, state, (evaluation_request){.measure = METRIC_PLAN}, err);
    if (ok && (priced->terms.builder.negotiated & discount_bit(KEY_DISCOUNT_DBU)) != 0) {
        const databricks_usage *used = &priced->terms.years.today.usage;
        *out = (first_month){frame_value(&priced->values, used->list_usd),
                             frame_value(&priced->values, used->negotiated_usd),
                             resolved_at(&priced->inputs, KEY_DISCOUNT_DBU, 0)};
        ok = !priced->values.failed || fail_memory(err);
    }
    evaluation_free(priced);
    free(priced);
    return ok;
}

bool commit_restate_at_list(scenario *state, restated_prices *out, tco_error *err)
{
    first_month paid = {0};
    first_month listed = {0};
    *out = (restated_prices){NAN, 0, 1};
    if (!price_first_month(state, &paid, err)) {
        return false;
    }
    if (!(paid.negotiated_usd > paid.list_usd)) {
        return true;
    }
    state->dbus_at_list = true;
    if (!price_first_month(state, &listed, err)) {
        return false;
    }
    const double paid_usd = paid.list_usd * (1 - paid.discount) + paid.negotiated_usd;
    const double share_off = 1 - (paid_usd - listed.negotiated_usd) / listed.list_usd;
    state->dbus_at_list =
        listed.negotiated_usd < paid.negotiated_usd && share_off >= 0 && share_off < 1;
    if (!state->dbus_at_list) {
        return true;
    }
    *out = (restated_prices){share_off, (listed.list_usd - paid.list_usd) / paid.negotiated_usd,
                             listed.negotiated_usd / paid.negotiated_usd};
    return scenario_set(state, fields[KEY_DISCOUNT_DBU].path, format_exact(share_off).text, err);
}
