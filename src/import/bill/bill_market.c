/* Where an imported scenario is priced. */
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "catalog/overlay.h"
#include "import/bill/conversion.h"
#include "import/bill/price_overlay.h"
#include "scenario/edit_prices.h"

/* The tier that most of the Spark work is on, above all in the last week. */
static tier_id main_tier(const account *billed)
{
    double dbus[TIER_ANY + 1] = {0};
    for (size_t i = 0; i < billed->store.charges.count; i++) {
        const charge *row = &billed->store.charges.items[i];
        const sku_rates *rates = account_rates_of(billed, row);
        dbus[rates->sku.tier] +=
            rates->sku.family != NULL && rates->sku.family->work != WORK_OTHER &&
                    rates->cloud == billed->cloud
                ? decimal_double(charge_quantity(row)) *
                      (row->day > billed->period.days.last - DAYS_PER_WEEK ? 1 : 1e-6)
                : 0;
    }
    tier_id most = TIER_PREMIUM;
    for (tier_id tier = 0; tier < TIER_ANY; tier++) {
        most = dbus[tier] > dbus[most] ? tier : most;
    }
    return most;
}

static bool has_origin(const cJSON *layer)
{
    return json_member(layer, overlay_keys[OVERLAY_ORIGIN]) != NULL;
}

/* The layers that are `imported` replace those of an earlier import, and lie under the user's. It
 * takes `imported`. */
static bool write_prices(scenario *result, cJSON *imported)
{
    const cJSON *old = result->prices;
    const bool is_list = cJSON_IsArray(old);
    bool ok = true;
    for (const cJSON *layer = is_list ? old->child : old; ok && layer != NULL;
         layer = is_list ? layer->next : NULL) {
        ok = has_origin(layer) || cJSON_AddItemToArray(imported, cJSON_Duplicate(layer, true));
    }
    cJSON_Delete(result->owns_prices ? result->prices : NULL);
    result->prices = imported;
    result->owns_prices = true;
    return ok;
}

static bool is_same_market(const market *a, const market *b)
{
    return a->cloud == b->cloud && a->tier == b->tier && strcmp(a->region, b->region) == 0;
}

/* `listed` gets the list prices of the scenario's markets, and `paid` all that it will have. */
static bool copy_prices(bill_conversion *work, catalog *listed, catalog *paid, tco_error *err)
{
    draft *out = work->out;
    LIST(market) markets = {0};
    bool ok = list_add(&markets, work->location);
    for (const market *each = work->markets; ok && each < work->markets + work->billed.rates.count;
         each++) {
        size_t at = 0;
        while (at < markets.count && !is_same_market(each, &markets.items[at])) {
            at++;
        }
        ok = at < markets.count || list_add(&markets, *each);
    }
    price_overlay own = {.overlays = NULL};
    ok = (ok && price_overlay_make(&own, &work->billed.store, out->prices, markets.items,
                                   markets.count)) ||
         fail_memory(err);
    free(markets.items);
    for (const cJSON *layer = ok ? own.overlays->child : NULL; ok && layer != NULL;
         layer = layer->next) {
        ok = json_member(layer, overlay_keys[OVERLAY_NEGOTIATED]) != NULL ||
             overlay_add(listed, layer, RANK_SCENARIO, "list_prices", err);
    }
    if (own.promoted > 0) {
        draft_warn(out, NAN, "The scenario uses regular prices, though %s now on promotion.",
                   own.promoted == 1 ? "one SKU is" : "some SKUs are");
    }
    if (!ok) {
        cJSON_Delete(own.overlays);
        return false;
    }
    /* A bill without prices says nothing against those that an earlier one brought. */
    if (work->billed.store.prices.count == 0) {
        cJSON_Delete(own.overlays);
    } else if (!write_prices(&out->result, own.overlays)) {
        return fail_memory(err);
    }
    return scenario_lay_prices(&out->result, paid, err);
}

static prices_in_force prices_ahead(const account *billed, const sku_rates *rates)
{
    const int64_t moment_ms = price_overlay_moment_ms(&billed->store);
    prices_in_force found = sku_rates_prices_at(rates, moment_ms);
    const price_row *listed = price_overlay_latest(rates->history, moment_ms);
    if (listed != NULL) {
        found.paid = found.paid == NULL || found.paid->by < PRICED_BY_ACCOUNT ? listed : found.paid;
        found.list = listed;
    }
    return found;
}

static double regular_usd(const price_row *row)
{
    return row != NULL ? decimal_double(row->regular) : NAN;
}

/* The same SKU on another tier. False when memory runs out. */
static bool move_to_tier(account *billed, tier_id tier, sku_rates *rates)
{
    const char *rest =
        name_after(usage_store_text(&billed->store, rates->sku_name), tier_names[rates->sku.tier]);
    static const char *const prefixes[] = {"PREMIUM", "ENTERPRISE", "STANDARD"};
    const char *name =
        arena_printf(&billed->memory, "%s%s", prefixes[tier], rest != NULL ? rest : "");
    sku_rates on_tier;
    if (name == NULL || !sku_rates_on(billed, name, rates, &on_tier)) {
        return false;
    }
    if (prices_ahead(billed, &on_tier).paid != NULL) {
        /* These may be from the bills, and no tier changes them. */
        on_tier.dbu_per_hour = rates->dbu_per_hour;
        on_tier.vm_usd_per_hour = rates->vm_usd_per_hour;
        *rates = on_tier;
    }
    return true;
}

/* Where its SKU and its workspace say. */
static market billed_market(const bill_conversion *work, const sku_rates *rates)
{
    if (rates->cloud == CLOUD_ANY || rates->sku.family == NULL) {
        return work->location;
    }
    market where = rates->where;
    if (rates->sku.region != NULL) {
        (void)sku_market(work->billed.request.prices, &rates->sku, rates->cloud, &where);
    }
    where.tier = catalog_tier_today(rates->cloud, rates->sku.tier);
    return where;
}

/* Where the bill has nothing in the region or tier that was asked for, the user asks what if it
 * were there. */
static void find_markets(bill_conversion *work)
{
    const market *asked = &work->location;
    bool has_tier = false;
    const bool has_region = !work->billed.region_replaces_all;
    for (size_t i = 0; i < work->billed.rates.count; i++) {
        const sku_rates *rates = &work->billed.rates.items[i];
        const market *own = &work->markets[i];
        work->markets[i] = billed_market(work, rates);
        if (rates->sku.family != NULL && own->cloud == asked->cloud) {
            has_tier = has_tier || own->tier == asked->tier;
        }
    }
    for (market *own = work->markets; own < work->markets + work->billed.rates.count; own++) {
        if (own->cloud == asked->cloud) {
            market moved = has_region ? *own : *asked;
            moved.tier = has_tier ? own->tier : asked->tier;
            *own = moved;
        }
    }
}

/* The cloud's bill has the hours and the price of a node type that the catalog lacks, and the usage
 * has its DBUs. False when memory runs out. */
static bool take_unlisted_rates(bill_conversion *work)
{
    account *billed = &work->billed;
    covered_usage *sums = arena_zeroed(&billed->memory, billed->rates.count, sizeof *sums);
    for (size_t i = 0;
         sums != NULL && billed->joined.costs != NULL && i < billed->store.charges.count; i++) {
        const charge *row = &billed->store.charges.items[i];
        const cloud_cost *cost = charge_paid_cost(billed, row);
        if (cost != NULL) {
            cloud_cost_add(&sums[billed->kind_rates[row->kind]].cost, cost, 1);
            sums[billed->kind_rates[row->kind]].dbus += decimal_double(charge_quantity(row));
        }
    }
    for (size_t i = 0; sums != NULL && i < billed->rates.count; i++) {
        sku_rates *rates = &billed->rates.items[i];
        const cloud_cost *cost = &sums[i].cost;
        const bool is_billed =
            rates->has_machines &&
            (rates->has_measured_rate || isnan(rates->dbu_per_hour + rates->vm_usd_per_hour)) &&
            (rates->node_type != NO_KEY || option_is(history_option_of(rates), TRAIT_WAREHOUSE)) &&
            cost->hours > 0 && sums[i].dbus > 0 && cost->machines_usd > 0;
        work->is_unlisted[i] = is_billed || rates->has_measured_rate;
        if (is_billed) {
            rates->vm_usd_per_hour = cost->machines_usd / cost->hours;
            rates->dbu_per_hour = rates->has_measured_rate || isnan(rates->dbu_per_hour)
                                      ? sums[i].dbus / cost->hours
                                      : rates->dbu_per_hour;
        }
    }
    return sums != NULL;
}

/* `listed` and `paid` are as copy_prices() leaves them. */
static resource_outcome judge_rates(bill_conversion *work, const catalog *listed,
                                    const catalog *paid, const sku_rates *rates,
                                    const market *where)
{
    const sku_family *family = rates->sku.family;
    const bool is_cluster =
        rates->has_machines && !option_is(history_option_of(rates), TRAIT_WAREHOUSE);
    const catalog_item item = catalog_item_named(
        is_cluster ? fields[KEY_COMPUTE].choices[family->compute] : family->item);
    const bool differs = fabs(catalog_find(listed, where, PRICE_USD_PER_DBU, item).value -
                              regular_usd(prices_ahead(&work->billed, rates).list)) > 1e-9;
    const market own = billed_market(work, rates);
    const bool what_if = !is_same_market(&own, where);
    work->is_what_if = work->is_what_if || (what_if && differs);
    if (rates->has_machines && isnan(rates->dbu_per_hour + rates->vm_usd_per_hour)) {
        return RESOURCE_NO_MACHINE_PRICE;
    }
    return rates->cloud == CLOUD_ANY || (differs && !what_if) ||
                   isnan(catalog_find(paid, where, PRICE_USD_PER_DBU, item).value)
               ? RESOURCE_NO_DBU_PRICE
               : RESOURCE_IMPORTED;
}

static bool judge_all_rates(bill_conversion *work, const catalog *listed, const catalog *paid)
{
    account *billed = &work->billed;
    const retired_tier *any_retired = NULL;
    for (size_t i = 0; i < billed->rates.count; i++) {
        sku_rates rates = billed->rates.items[i];
        const retired_tier *retired = catalog_retired_tier(rates.cloud, rates.sku.tier);
        if (retired != NULL && !move_to_tier(billed, retired->successor, &rates)) {
            return false;
        }
        const prices_in_force ahead = prices_ahead(billed, &rates);
        any_retired = retired != NULL ? retired : any_retired;
        work->is_negotiated[i] = ahead.paid != NULL && ahead.paid->negotiated;
        work->unit_usd[i] = ahead.paid != NULL ? regular_usd(ahead.paid) : 0;
        work->outcomes[i] = rates.sku.family != NULL
                                ? judge_rates(work, listed, paid, &rates, &work->markets[i])
                                : RESOURCE_IMPORTED;
    }
    /* A new scenario that was asked to be on that tier has had the remark. */
    if (any_retired != NULL && (work->out->fills_in || work->request->tier != any_retired->tier)) {
        import_remark_retired(work->out, any_retired);
    }
    return true;
}

void bill_conversion_observe_market(bill_conversion *work, observed_workload *seen,
                                    uint32_t rates_number, size_t row)
{
    const market *own = &work->markets[rates_number];
    const market *usual = &work->location;
    const bool is_abroad = own->cloud != usual->cloud;
    const bool is_shown = work->billed.rates.items[rates_number].shows_region;
    work->region_is_assumed = work->region_is_assumed ||
                              (!is_shown && (is_abroad || work->billed.request.region == NULL));
    observe_none(seen, KEY_OWN_CLOUD);
    observe_none(seen, KEY_OWN_TIER);
    observe_amount(seen, KEY_OWN_CLOUD, is_abroad ? (double)own->cloud : NAN);
    observe_amount(seen, KEY_OWN_TIER,
                   is_abroad || own->tier != usual->tier ? (double)own->tier : NAN);
    /* A region that is only the default does not replace the user's. */
    if (is_shown || row == NO_WORKLOAD ||
        scenario_market_of(&work->out->result, row).cloud != own->cloud) {
        observe_none(seen, KEY_OWN_REGION);
        observe_text(seen, KEY_OWN_REGION,
                     is_abroad || strcmp(own->region, usual->region) != 0 ? own->region : NULL);
    }
}

bool bill_conversion_choose_market(bill_conversion *work, tco_error *err)
{
    account *billed = &work->billed;
    draft *out = work->out;
    if (!out->fills_in) {
        work->location = billed->markets[billed->cloud];
        const tier_id tier = main_tier(billed);
        work->location.tier = work->request->tier != TIER_ANY
                                  ? work->request->tier
                                  : catalog_tier_today(work->location.cloud, tier);
        draft_set(out, fields[KEY_TITLE].path, "Databricks and cloud machines");
        import_write_market(out, &work->location);
    }
    const size_t count = billed->rates.count;
    work->outcomes = arena_zeroed(&billed->memory, count, sizeof *work->outcomes);
    work->unit_usd = arena_zeroed(&billed->memory, count, sizeof *work->unit_usd);
    work->is_negotiated = arena_zeroed(&billed->memory, count, sizeof *work->is_negotiated);
    work->is_unlisted = arena_zeroed(&billed->memory, count, sizeof *work->is_unlisted);
    work->markets = arena_zeroed(&billed->memory, count, sizeof *work->markets);
    if (work->outcomes == NULL || work->unit_usd == NULL || work->is_negotiated == NULL ||
        work->is_unlisted == NULL || work->markets == NULL || !take_unlisted_rates(work)) {
        return fail_memory(err);
    }
    find_markets(work);
    catalog listed;
    catalog paid;
    catalog_init(&listed, NULL);
    catalog_init(&paid, out->prices);
    const bool ok = copy_prices(work, &listed, &paid, err) &&
                    (judge_all_rates(work, &listed, &paid) || fail_memory(err));
    catalog_free(&listed);
    catalog_free(&paid);
    return ok;
}
