/* Where an imported scenario is priced. */
#include "base/error.h"
#include "base/json.h"
#include "catalog/overlay.h"
#include "evidence/usage/conversion.h"
#include "evidence/usage/price_overlay.h"

/* The tier that most of the Spark work is on, above all in the last week. */
static tier_id main_tier(const account *billed)
{
    double dbus[TIER_ANY + 1] = {0};
    for (size_t i = 0; i < billed->book.rows.count; i++) {
        const usage_row *row = &billed->book.rows.items[i];
        const tariff *rates = tariff_of(billed, row);
        dbus[rates->sku.tier] +=
            rates->sku.family != NULL && rates->sku.family->work != WORK_OTHER &&
                    rates->cloud == billed->cloud
                ? decimal_double(row->quantity) *
                      (row->day > billed->period.days.last - DAYS_PER_WEEK ? 1 : 1e-6)
                : 0;
    }
    tier_id most = TIER_PREMIUM;
    for (tier_id tier = 0; tier < TIER_ANY; tier++) {
        most = dbus[tier] > dbus[most] ? tier : most;
    }
    return most;
}

static bool write_market(conversion *job, const import_request *request, tco_error *err)
{
    const account *billed = &job->billed;
    draft *out = job->out;
    job->home = billed->homes[billed->cloud];
    job->home.tier = request->tier != TIER_ANY ? request->tier : main_tier(billed);
    draft_text(out, WHOLE_SCENARIO, KEY_TITLE, "Databricks bill");
    draft_text(out, WHOLE_SCENARIO, KEY_CLOUD, cloud_names[job->home.cloud]);
    draft_text(out, WHOLE_SCENARIO, KEY_REGION, job->home.region);
    draft_text(out, WHOLE_SCENARIO, KEY_TIER, tier_names[job->home.tier]);
    price_overlay own;
    bool ok = price_overlay_make(&own, &billed->book, out->prices, &job->home) || fail_memory(err);
    if (ok && own.overlays->child != NULL) {
        ok = overlay_add(&job->prices, own.overlays, "list_prices", err) &&
             (json_put(out->document, "prices", own.overlays) || fail_memory(err));
        own.overlays = ok || err->status == TCO_NO_MEMORY ? NULL : own.overlays;
    }
    cJSON_Delete(own.overlays);
    if (own.promoted > 0) {
        draft_remark(
            out, "%s under a promotion, but the scenario looks forward and has the regular price.",
            own.promoted == 1 ? "One SKU is" : "Some SKUs are");
    }
    return ok;
}

/* Where the bill has nothing in the market that was asked for, the user asks what if it were. */
static void judge_tariffs(conversion *job)
{
    const account *billed = &job->billed;
    bool has_tier = false;
    bool has_region = false;
    for (size_t i = 0; i < billed->tariffs.count; i++) {
        const sku_facts *sku = &billed->tariffs.items[i].sku;
        has_tier = has_tier || sku->tier == job->home.tier;
        has_region =
            has_region || (sku->region != NULL && strcmp(sku->region->name, job->home.region) == 0);
    }
    for (size_t i = 0; i < billed->tariffs.count; i++) {
        const tariff *rates = &billed->tariffs.items[i];
        const sku_family *family = rates->sku.family;
        if (family == NULL) {
            continue;
        }
        const char *item =
            rates->has_machines ? fields[KEY_COMPUTE].choices[family->compute] : family->item;
        const double usd =
            catalog_find(&job->prices, &job->home, PRICE_USD_PER_DBU, catalog_item_named(item))
                .value;
        const bool what_if =
            !has_tier || (family->regional && !has_region && billed->request.region != NULL);
        job->is_what_if = job->is_what_if || (what_if && family->work != WORK_OTHER &&
                                              fabs(usd - latest_price(rates)) > 1e-9);
        if (rates->cloud != job->home.cloud ||
            (!what_if && fabs(usd - latest_price(rates)) > 1e-9)) {
            job->faults[i] = LEFT_ELSEWHERE;
        } else if (rates->has_machines && isnan(rates->dbu_per_hour + rates->vm_usd_per_hour)) {
            job->faults[i] = LEFT_NO_MACHINE;
        } else {
            job->faults[i] = isnan(usd) ? LEFT_NO_PRICE : LEFT_IN;
        }
    }
}

bool conversion_choose_market(conversion *job, const import_request *request, tco_error *err)
{
    job->faults = arena_zeroed(&job->billed.memory, job->billed.tariffs.count, sizeof *job->faults);
    const bool ok = (job->faults != NULL || fail_memory(err)) && write_market(job, request, err);
    if (ok) {
        judge_tariffs(job);
    }
    return ok;
}
