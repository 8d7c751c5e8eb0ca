/* What an imported scenario covers, leaves out and assumes. */
#include "base/error.h"
#include "base/text.h"

#include "base/value_text.h"
#include "bill/price/spend.h"
#include "bill/query/charge_gap.h"
#include "bill/query/forecast.h"
#include "catalog/missing_price.h"
#include "import/bill/conversion.h"

static short_text monthly(const bill_conversion *work, const resource_group *group)
{
    return format_money(catalog_currency(work->out->prices), group->usd);
}

/* Of the first node type that has no price, which is that of the costliest work. */
static const char *advise_on_machines(const bill_conversion *work, buffer *text)
{
    const char *type = work->by_outcome[RESOURCE_NO_MACHINE_PRICE].causes.names[0];
    const market *where = account_unpriced_market(&work->billed, type);
    buffer_putc(text, ' ');
    if (where != NULL) {
        missing_type_advise(work->out->prices, where, type, text);
    } else {
        buffer_puts(text, "Give one with --pricing.");
    }
    return buffer_text(text);
}

static void remark_on_left_out(const bill_conversion *work)
{
    /* The causes go between the two parts. */
    static const char *const reasons[RESOURCE_OUTCOME_COUNT][2] = {
        [RESOURCE_DELETED] = {"Jobs that were deleted are not compared.", ""},
        [RESOURCE_NO_MACHINE_PRICE] =
            {"The machines are in no total, because tco has no price for ", "."},
        [RESOURCE_NO_DBU_PRICE] = {"There is no price for ",
                                   " in this region. Add an export of list_prices, or --pricing."}};
    draft *out = work->out;
    const resource_group *stopped = &work->by_outcome[RESOURCE_STOPPED];
    if (stopped->names.count > 0) {
        draft_remark(
            out,
            "Left out %s, which no longer ran as the bill ended, and had cost %s a month in DBUs.",
            draft_names(out, &stopped->names), monthly(work, stopped).text);
    }
    for (resource_outcome why = RESOURCE_DELETED; why < RESOURCE_OUTCOME_COUNT; why++) {
        const resource_group *group = &work->by_outcome[why];
        if (group->names.count > 0) {
            buffer advice = {0};
            draft_remark(out, "Counted %s only as other spend, at %s a month in DBUs. %s%s%s%s",
                         draft_names(out, &group->names), monthly(work, group).text,
                         reasons[why][0], draft_names(out, &group->causes), reasons[why][1],
                         why == RESOURCE_NO_MACHINE_PRICE ? advise_on_machines(work, &advice) : "");
            (void)draft_check_memory(out, !advice.failed);
            buffer_free(&advice);
        }
    }
}

static void remark_on_changes(const bill_conversion *work)
{
    draft *out = work->out;
    const resource_group *changed = &work->changed;
    if (changed->names.count > 0) {
        draft_warn(
            out, work->changed_to_usd - changed->usd,
            "The set-up, schedule or cost of %s changed, so the scenario uses the runs since. "
            "Before any discount, their DBUs cost %s a month now, and averaged %s a month over the "
            "bill.",
            draft_names(out, &changed->names),
            format_money(catalog_currency(work->out->prices), work->changed_to_usd).text,
            monthly(work, changed).text);
    }
    if (work->spiked.names.count > 0) {
        draft_warn(out, work->spiked.usd,
                   "For %s, one run or day cost over three times as much as any other. The "
                   "scenario repeats "
                   "that each month, which is too much if it was a one-off. It adds %s in DBUs, "
                   "and its machines too.",
                   draft_names(out, &work->spiked.names), monthly(work, &work->spiked).text);
    }
}

static void remark_on_period(const bill_conversion *work)
{
    const account *billed = &work->billed;
    const day_range asked = billed->request.days;
    if (billed->period.missing_days > 0) {
        draft_warn(work->out, INFINITY,
                   "The averages skip %s without any usage. Check whether an export is missing.",
                   format_count(billed->period.missing_days, "day").text);
    }
    if (billed->period.length_days < (int32_t)DAYS_PER_MONTH) {
        draft_warn(work->out, NAN,
                   "The bill covers only %s, so work that runs once a month is missed or counted "
                   "too often.%s",
                   format_count(fmax(round(billed->period.length_days), 1), "day").text,
                   asked.first != ALL_DAYS.first && asked.last != ALL_DAYS.last
                       ? ""
                       : " If the export starts or ends with idle days, give --since and --until.");
    }
}

/* To whole points, within what a plan can have. */
static double as_growth(double share)
{
    return fmin(fmax(round(share * 100) / 100 + 0.0, -0.9), fields[KEY_PLAN_GROWTH].rule.max);
}

/* Growth that the user has typed stays. False when memory runs out. */
static bool write_growth(const bill_conversion *work)
{
    draft *out = work->out;
    const cell held = scenario_get(&out->result, KEY_PLAN_GROWTH, 0);
    if (!history_is_long(&work->billed) || (sheet_has(&out->result.settings, KEY_PLAN_GROWTH, 0) &&
                                            value_form(held.text) != FORM_ASSUMED)) {
        return true;
    }
    ledger book;
    forecast ahead;
    buffer text = {0};
    bool ok = ledger_make(&book, &work->billed, PRICES_AS_NOW) &&
              forecast_make(&ahead, &book, AMOUNT_ALL_IN, book.days.last);
    if (ok) {
        const likely_range growth = forecast_growth(&ahead);
        value_assume_text(value_amount_text(as_growth(growth.p50), MEASURE_SHARE).text,
                          MEASURE_SHARE, as_growth(growth.p10), as_growth(growth.p90),
                          ahead.trend.weeks >= FEWEST_GROWTH_WEEKS
                              ? (as_growth(growth.p50) == 0 ? "the bill shows no clear trend"
                                                            : "it carries on the trend of the bill")
                              : "the bill is too short to show a trend",
                          &text);
        ok = !text.failed;
        draft_set(out, fields[KEY_PLAN_GROWTH].path, buffer_text(&text));
    }
    buffer_free(&text);
    ledger_free(&book);
    return ok;
}

static uint64_t fingerprint_of(double amount)
{
    const short_text digits = format_number(amount, 6);
    return hash_bytes(digits.text, strlen(digits.text), 0);
}

/* Real usage that is in no total. */
static void leave_out_unpriced(const bill_conversion *work, const usage_totals *totals)
{
    static const char *const machines = "machines that have no price";
    const account *billed = &work->billed;
    draft *out = work->out;
    draft_retire(out, machines);
    for (size_t i = 0; i < billed->rates.count; i++) {
        draft_retire(out, usage_store_text(&billed->store, billed->rates.items[i].sku_name));
    }
    const resource_group *lacking = &work->by_outcome[RESOURCE_NO_MACHINE_PRICE];
    if (lacking->names.count > 0 && lacking->machines.billed_usd == 0) {
        draft_leave_out(out, (omission){machines, NULL,
                                        "the catalog lacks their types; give them with --pricing",
                                        fingerprint_of(lacking->usd)});
    }
    for (size_t i = 0; i < totals->unpriced.count; i++) {
        const named_quantity *each = &totals->unpriced.items[i];
        const double quantity = atto_double(each->quantity);
        if (quantity <= 0) {
            continue;
        }
        bill_warning unpriced = bill_warning_of(WARN_UNPRICED, each->name, each->unit);
        unpriced.amount = quantity;
        buffer_clear(&out->scratch);
        bill_warning_word(catalog_currency(work->out->prices), &unpriced, &out->scratch);
        /* What Databricks calls free may have no list price, and must not stop the gates. */
        if (name_contains(each->name, "_FREE_USAGE")) {
            draft_detail(out, "%s", buffer_text(&out->scratch));
        } else {
            draft_remark(out, "%s", buffer_text(&out->scratch));
            draft_leave_out(out, (omission){each->name, NULL,
                                            "the SKU has no price; add an export of list_prices",
                                            fingerprint_of(quantity / work->months)});
        }
    }
}

/* The bill is all of the account's work, so a workload that it lacks may be counted twice. */
static void remark_on_into(const bill_conversion *work)
{
    draft *out = work->out;
    name_tally unbilled = {0};
    for (size_t row = 0; row < out->result.workloads.rows; row++) {
        if (!out->is_merged[row]) {
            name_tally_add(&unbilled, scenario_name(&out->result, row));
        }
    }
    if (work->added.count > 0) {
        draft_remark(out, "Added %s, as the scenario had no workload with that name or job id.",
                     draft_names(out, &work->added));
    }
    if (work->unmatched.count > 0) {
        draft_remark(out, "Left out the bill for %s, as the scenario splits that job differently.",
                     draft_names(out, &work->unmatched));
    }
    if (unbilled.count > 0) {
        draft_remark(out,
                     "Kept %s unchanged, though the bill has no such workload. Remove any that "
                     "stopped, or that the bill has under another name.",
                     draft_names(out, &unbilled));
    }
}

/* A bill that lacks some machines may lack their workspaces' DBUs too, which would look the same,
 * and one cloud's bill says nothing of another's contract. The discount is then only assumed. */
static void take_discount(const bill_conversion *work, charge_gap gap, double discount)
{
    draft *out = work->out;
    const char *path = fields[KEY_DISCOUNT_DBU].path;
    const double most = round(discount * 1000) / 1000;
    const bool is_sure = !work->has_unpaid && gap.is_of_all_clouds;
    buffer text = {0};
    if (is_sure) {
        buffer_puts(&text, observed_text(KEY_DISCOUNT_DBU, most).text);
        buffer_printf(&out->scratch,
                      " So the scenario has a discount of %s. If that is not yours, set %s.",
                      format_percent(most).text, path);
    } else {
        value_assume_text(value_amount_text(work->has_unpaid ? 0 : most, MEASURE_SHARE).text,
                          MEASURE_SHARE, 0, most,
                          "the cloud's bill shows a discount on only some of the usage", &text);
        buffer_printf(
            &out->scratch,
            " That looks like a discount of %s. If all your usage gets it, set %s to that.",
            format_percent(most).text, path);
    }
    if (draft_check_memory(out, !text.failed)) {
        draft_set(out, path, buffer_text(&text));
    }
    buffer_free(&text);
}

static void check_charges(const bill_conversion *work)
{
    draft *out = work->out;
    const cell held = scenario_get(&out->result, KEY_DISCOUNT_DBU, 0);
    const bool is_held = sheet_has(&out->result.settings, KEY_DISCOUNT_DBU, 0) &&
                         value_form(held.text) != FORM_ASSUMED;
    const bool is_given = !isnan(work->request->discount);
    account net = work->billed; /* it shares the rows, which the import keeps at list prices */
    net.request.discount = is_given ? work->request->discount : (is_held ? held.number : 0);
    const charge_gap gap = charge_gap_find(&net);
    if (charge_gap_matters(gap)) {
        const double discount = charge_gap_discount(gap, &net);
        buffer_clear(&out->scratch);
        charge_gap_word(gap, &net, &out->scratch);
        if (!isnan(discount) && !is_given && !is_held) {
            take_discount(work, gap, discount);
        }
        draft_warn(out, (gap.billed_usd - gap.priced_usd) / work->months, "%s",
                   buffer_text(&out->scratch));
    }
}

static void remark_on_cloud_bill(const bill_conversion *work)
{
    const account *billed = &work->billed;
    draft *out = work->out;
    if (billed->store.cloud.has_commitments) {
        draft_warn(out, NAN,
                   "Some machines are under a savings plan or a reservation, which you pay for "
                   "until it ends. Freeing them saves money only if other work takes them up.");
    }
    check_charges(work);
}

static void remark_on_prices(const bill_conversion *work)
{
    const account *billed = &work->billed;
    draft *out = work->out;
    const double machines_usd = work->unpaid_usd;
    if (work->region_is_assumed) {
        const bool is_shown = billed->region_sources[billed->cloud] == REGION_FROM_BILL;
        draft_keep_in_note(out, "The region, %s, is assumed.", work->location.region);
        draft_warn(out, is_shown || machines_usd == 0 ? NAN : machines_usd,
                   "Prices assume the region %s where the bill shows none. If that is wrong, add "
                   "--region.",
                   work->location.region);
    }
    if (isnan(work->request->spot_discount) && work->spot_is_unknown) {
        draft_warn(out, machines_usd * MOST_SPOT_DISCOUNT,
                   "Machines%s count at on-demand prices, %s a month. Spot workers may cost up to "
                   "%s less, so %sgive --spot-discount, even if it is 0%%.",
                   billed->store.cloud.rows > 0 ? " that the cloud's bill does not price" : "",
                   format_money(catalog_currency(work->out->prices), machines_usd).text,
                   format_percent(MOST_SPOT_DISCOUNT).text,
                   billed->store.cloud.rows > 0 ? "" : "add the cloud's bill or ");
    }
    if (work->is_what_if) {
        draft_remark(out, "The scenario is in another region or tier than the bill, so its "
                          "workloads are not at the bill's prices.");
    }
    if (!billed->has_price_file) {
        draft_warn(out, NAN,
                   "List prices are tco's own copy. For your account's, add an export of "
                   "list_prices.");
    }
    if (work->has_unpaid && billed->store.cloud.rows == 0) {
        draft_note(out, "Without the cloud's bill, start-up, disks and network are not counted.");
    }
}

bool bill_conversion_write_coverage(bill_conversion *work, tco_error *err)
{
    const account *billed = &work->billed;
    const double imported_usd = work->by_outcome[RESOURCE_IMPORTED].usd;
    const double other_usd = bill_conversion_write_lines(work);
    const bool has_until = billed->request.days.last != ALL_DAYS.last;
    draft_note(work->out, "It is based on %s of usage, from %s to %s, at the %s.",
               format_count(fmax(round(billed->period.length_days), 1), "day").text,
               format_day(billed->period.days.first).text,
               format_day(billed->period.days.last).text,
               has_until ? "prices in force on the day of --until" : "latest prices");
    if (other_usd >= HALF_CENT) {
        draft_detail(
            work->out,
            "The workloads are %s of the Databricks spend. The rest, %s a month before any "
            "discount, counts as other spend.",
            format_percent(imported_usd / (imported_usd + other_usd)).text,
            format_money(catalog_currency(work->out->prices), other_usd).text);
    }
    usage_totals totals;
    const bool ok = (usage_totals_find(&totals, billed) && write_growth(work)) || fail_memory(err);
    if (ok) {
        remark_on_prices(work);
        remark_on_cloud_bill(work);
        remark_on_changes(work);
        remark_on_period(work);
        remark_on_left_out(work);
        leave_out_unpriced(work, &totals);
        remark_on_into(work);
    }
    usage_totals_free(&totals);
    return ok;
}
