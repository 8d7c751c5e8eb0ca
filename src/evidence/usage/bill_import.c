/* A scenario from the bill: which usage becomes workloads, and at which prices. */
#include "evidence/usage/bill_import.h"

#include "base/error.h"
#include "base/json.h"
#include "catalog/overlay.h"
#include "evidence/usage/billed_runs.h"
#include "evidence/usage/findings.h"
#include "evidence/usage/price_overlay.h"

enum { NAMES_SHOWN_BYTES = 100 };

typedef enum {
    LEFT_IN,
    LEFT_DELETED,
    LEFT_ELSEWHERE,
    LEFT_NO_MACHINE,
    LEFT_NO_PRICE,
    LEFT_COUNT
} left_out;

typedef struct {
    subject named; /* its cost is at the latest prices */
    const history_piece *pieces, *end;
} payer;

typedef struct {
    account billed;
    draft *out;
    market home;
    catalog prices;   /* as the scenario will have them */
    left_out *faults; /* of each tariff */
    double months;
    size_t changed, thin;
    double changed_from_usd, changed_to_usd; /* a month */
    bool is_what_if;
    struct {
        size_t count;
        double usd;
        buffer names;
    } left[LEFT_COUNT];
    payer_history history;
    billed_runs sum;
    buffer note;
} conversion;

/* NaN where the SKU has none. */
static double latest_price(const tariff *rates)
{
    return rates->history.count > 0
               ? decimal_double(rates->history.windows[rates->history.count - 1].regular)
               : NAN;
}

static double latest_usd(const tariff *rates, double quantity)
{
    return rates->history.count > 0 ? quantity * latest_price(rates) : 0;
}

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

static const owner *owner_of(const ledger *book, const payer *each)
{
    return each->pieces->payer < book->owners.count ? &book->owners.items[each->pieces->payer]
                                                    : NULL;
}

/* Only today's set-up has to have its prices. `*cause` is for the message. */
static left_out fault_of(const conversion *job, const payer *each, const char **cause)
{
    const ledger *book = &job->billed.book;
    const owner *own = owner_of(book, each);
    *cause = each->named.name != NULL ? each->named.name : each->named.id;
    for (const history_piece *piece = job->history.episodes.items[job->history.since].pieces;
         piece < each->end; piece++) {
        const tariff *rates = &job->billed.tariffs.items[piece->tariff];
        const left_out fault = job->faults[piece->tariff];
        if (fault != LEFT_IN) {
            *cause =
                ledger_text(book, fault == LEFT_NO_MACHINE ? rates->node_type : rates->sku_name);
            return fault;
        }
    }
    return own != NULL && own->deleted ? LEFT_DELETED : LEFT_IN;
}

static size_t add_workload(conversion *job, const payer *each, bool is_part)
{
    const owner *own = owner_of(&job->billed.book, each);
    const char *noun = own == NULL ? "cluster" : (own->is_pipeline ? "pipeline" : "job");
    const billing_line line = job->sum.line;
    buffer *name = &job->note;
    buffer_clear(name);
    if (each->named.name != NULL) {
        buffer_puts(name, each->named.name);
    } else {
        buffer_printf(name, "%s %s", noun, each->named.id);
    }
    buffer_printf(name, "%s%s%s", is_part ? " (" : "", is_part ? option_ids[line.option] : "",
                  is_part ? ")" : "");
    const size_t workload =
        draft_add(job->out, buffer_text(name),
                  each->named.name != NULL ? each->named.id : each->named.workspace);
    const bool is_job = own != NULL && !own->is_pipeline;
    /* Serverless pipelines have the features of the Advanced edition. */
    const compute_type compute = !is_job && own != NULL && line.option == OPTION_SERVERLESS
                                     ? COMPUTE_DLT_ADVANCED
                                     : line.compute;
    draft_text(job->out, workload, KEY_WORKSPACE_ID, each->named.workspace);
    draft_text(job->out, workload, KEY_JOB_ID, is_job ? each->named.id : NULL);
    draft_text(job->out, workload, KEY_CURRENT, option_ids[line.option]);
    draft_text(job->out, workload, KEY_COMPUTE,
               compute != COMPUTE_JOBS ? fields[KEY_COMPUTE].choices[compute] : NULL);
    return workload;
}

/* How many times a month the runs since the change come. The whole period gives the better rate,
 * unless the schedule changed with the set-up. */
static double times_a_month(const conversion *job)
{
    const payer_history *history = &job->history;
    const billing_period *period = &job->billed.period;
    double runs = 0;
    double runs_since = 0;
    for (size_t i = 0; i < history->episodes.count; i++) {
        runs += history->episodes.items[i].runs;
        runs_since += i >= history->since ? history->episodes.items[i].runs : 0;
    }
    const double since_s =
        (double)history->episodes.items[history->since].pieces->start_ms / MS_PER_SECOND;
    const double days_since =
        fmin(fmax(ceil((period->last_s - since_s) / SECONDS_PER_DAY), 1), period->length_days);
    const double expected = runs * days_since / period->length_days;
    const bool same_schedule =
        history->since == 0 || fabs(runs_since - expected) <= fmax(2, 0.2 * expected);
    return (same_schedule ? runs / runs_since : period->length_days / days_since) / job->months;
}

static bool write_line(conversion *job, const payer *each, bool is_part)
{
    const payer_history *history = &job->history;
    const size_t workload = add_workload(job, each, is_part);
    draft_amount(job->out, workload, KEY_RUNS, job->sum.runs * times_a_month(job));
    buffer *note = &job->note;
    buffer_clear(note);
    buffer_printf(note, "From %s",
                  format_count(job->sum.runs, history->by_day ? "day" : "run").text);
    if (history->since > 0) {
        buffer_printf(
            note, " since its set-up changed on %s",
            format_day(
                (int32_t)(history->episodes.items[history->since].pieces->start_ms / MS_PER_DAY))
                .text);
    }
    buffer_puts(note, history->by_day ? "; " RUN_IS_A_DAY "." : ".");
    const bool ok =
        billed_runs_write(job->out, workload, &job->billed, history, &job->sum, note, &job->thin);
    draft_text(job->out, workload, KEY_NOTE, buffer_text(note));
    return ok && !note->failed;
}

static bool convert(conversion *job, const payer *each)
{
    if (!history_read(&job->history, &job->billed, each->pieces, each->end)) {
        return false;
    }
    const char *cause = NULL;
    const left_out fault = fault_of(job, each, &cause);
    cause = cause != NULL ? cause : "no node_type";
    job->left[fault].count++;
    job->left[fault].usd += each->named.usd;
    buffer *names = &job->left[fault].names;
    if (fault != LEFT_IN) {
        if (names->length < NAMES_SHOWN_BYTES && strstr(buffer_text(names), cause) == NULL) {
            buffer_printf(names, "%s%.80s", names->length > 0 ? ", " : "", cause);
        }
        return true;
    }
    uint32_t lines = 0;
    double since_usd = 0;
    for (const history_piece *piece = job->history.episodes.items[job->history.since].pieces;
         piece < each->end; piece++) {
        const billing_line line = line_of(&job->billed.tariffs.items[piece->tariff]);
        since_usd +=
            latest_usd(&job->billed.tariffs.items[piece->tariff], atto_double(piece->dbus));
        lines |= 1U << (line.option * (COMPUTE_DLT_ADVANCED + 1U) + line.compute);
    }
    if (job->history.since > 0) {
        job->changed++;
        job->changed_from_usd += each->named.usd / job->months;
        job->changed_to_usd += since_usd * times_a_month(job);
    }
    bool ok = true;
    for (uint32_t left = lines; ok && left != 0; left &= left - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(left);
        const billing_line line = {(option_id)(bit / (COMPUTE_DLT_ADVANCED + 1U)),
                                   (compute_type)(bit % (COMPUTE_DLT_ADVANCED + 1U))};
        ok = billed_runs_sum(&job->sum, &job->billed, &job->history, job->history.since, line,
                             false) &&
             (!billed_runs_are_priced(&job->sum) || write_line(job, each, lines != 1U << bit));
    }
    return ok;
}

static bool convert_all(conversion *job, const history_pieces *pieces)
{
    const ledger *book = &job->billed.book;
    LIST(payer) payers = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < pieces->count;) {
        const history_piece *first = &pieces->items[i];
        double usd = 0;
        for (; i < pieces->count && pieces->items[i].payer == first->payer; i++) {
            usd += latest_usd(&job->billed.tariffs.items[pieces->items[i].tariff],
                              atto_double(pieces->items[i].dbus));
        }
        payer next = {
            first->payer < book->owners.count
                ? subject_of_job(book, first->payer, usd)
                : subject_of_cluster(book, first->payer - (uint32_t)book->owners.count, usd),
            first, pieces->items + i};
        ok = list_add(&payers, next);
    }
    list_sort(&payers, subject_order);
    for (size_t i = 0; ok && i < payers.count; i++) {
        ok = convert(job, &payers.items[i]);
    }
    free(payers.items);
    return ok;
}

static void remark_left_out(const conversion *job)
{
    static const char *const reasons[LEFT_COUNT] = {
        [LEFT_DELETED] = "the job was deleted",
        [LEFT_ELSEWHERE] = "its SKU's price is not that of this --cloud, --region and --tier",
        [LEFT_NO_MACHINE] =
            "the catalog lacks the instance type's rate or price; give them with --pricing",
        [LEFT_NO_PRICE] = "a DBU has no price in this region; add list_prices, or give --pricing"};
    for (left_out fault = LEFT_DELETED; fault < LEFT_COUNT; fault++) {
        if (job->left[fault].count > 0) {
            draft_note(job->out, "Among the other spend is %s a month for %s, as %s (%s).",
                       format_usd(job->left[fault].usd / job->months).text,
                       format_count((double)job->left[fault].count, "workload").text,
                       reasons[fault], buffer_text(&job->left[fault].names));
        }
    }
}

static void remark_doubts(const conversion *job)
{
    if (job->billed.period.missing_days > 0) {
        draft_note(
            job->out,
            "The period leaves out %s in between without any usage, as an export may be missing.",
            format_count(job->billed.period.missing_days, "day").text);
    }
    if (job->changed > 0) {
        draft_note(job->out,
                   "%s changed set-up, and only the runs since count: %s a month in DBUs, against "
                   "%s over the whole period.",
                   format_count((double)job->changed, "workload").text,
                   format_usd(job->changed_to_usd).text, format_usd(job->changed_from_usd).text);
    }
    if (job->thin > 0) {
        draft_note(job->out,
                   "For %s, an option was measured on fewer than %d runs; measure more before you "
                   "trust that comparison.",
                   format_count((double)job->thin, "workload").text, FEWEST_RUNS);
    }
    if (job->is_what_if) {
        draft_note(
            job->out,
            "The bill is for another region or tier, so the workloads' prices differ from its.");
    }
}

static bool write_coverage(conversion *job, tco_error *err)
{
    const account *billed = &job->billed;
    draft *out = job->out;
    usage_totals totals;
    const bool ok = totals_find(&totals, billed) || fail_memory(err);
    double usd = 0;
    for (size_t i = 0; i < billed->book.rows.count; i++) {
        const usage_row *row = &billed->book.rows.items[i];
        usd += latest_usd(tariff_of(billed, row), decimal_double(row->quantity));
    }
    const double covered_usd = job->left[LEFT_IN].usd;
    const double other_usd = usd - covered_usd > 1e-9 * usd ? usd - covered_usd : 0;
    draft_amount(out, WHOLE_SCENARIO, KEY_PLAN_OTHER_SPEND, other_usd / job->months);
    draft_note(out,
               "From %s of usage, %s to %s. The workloads cover %s of the Databricks spend at the "
               "latest list prices; the rest, %s a month, is in %s.",
               format_count(job->months * HOURS_PER_MONTH / 24, "day").text,
               format_day(billed->period.days.first).text,
               format_day(billed->period.days.last).text,
               format_percent(usd > 0 ? 1 - other_usd / usd : 1).text,
               format_usd(other_usd / job->months).text, fields[KEY_PLAN_OTHER_SPEND].path);
    if (billed->home_bases[billed->cloud] != REGION_GIVEN) {
        draft_note(out, "The region, %s, is assumed%s; give --region.", job->home.region,
                   billed->home_bases[billed->cloud] == REGION_FROM_SKUS ? " from the SKUs" : "");
    }
    draft_note(out,
               "Machines are at on-demand prices, as the bill shows no spot, start-up or disks.");
    if (!billed->has_price_file) {
        draft_note(out,
                   "Prices are the catalog's; add an export of list_prices for the account's own.");
    }
    remark_doubts(job);
    remark_left_out(job);
    for (size_t i = 0; ok && i < totals.unpriced.count; i++) {
        const named_quantity *each = &totals.unpriced.items[i];
        draft_remark(out, "%s %s of %s has no price, and is in no total.",
                     format_number(atto_double(each->quantity), 6).text, each->unit, each->name);
    }
    totals_free(&totals);
    return ok;
}

static bool convert_account(conversion *job, const import_request *request, tco_error *err)
{
    account *billed = &job->billed;
    run_list runs = {.places = NULL};
    history_pieces pieces = {0};
    job->months = billed->period.length_days * 24 / HOURS_PER_MONTH;
    job->faults = arena_zeroed(&billed->memory, billed->tariffs.count, sizeof *job->faults);
    bool ok = (job->faults != NULL || fail_memory(err)) && write_market(job, request, err);
    if (ok) {
        judge_tariffs(job);
        ok = ((runs_find(&runs, billed) && history_find(&pieces, billed, &runs) &&
               convert_all(job, &pieces)) ||
              fail_memory(err)) &&
             write_coverage(job, err);
    }
    runs_free(&runs);
    free(pieces.items);
    return ok && (job->out->workloads.count > 0 ||
                  fail(err, "the usage has no job, pipeline or all-purpose cluster that tco can "
                            "price; `tco usage` shows what it has"));
}

static bool fill(import_request *request, draft *out, tco_error *err)
{
    if (out->fills_in || request->instance != NULL || request->runtime != NULL ||
        !isnan(request->runs_per_month) || !isnan(request->spot_discount)) {
        return fail(err, "--into, --instance, --runtime, --runs and --spot-discount are not for a "
                         "bill; import the bill first, and then the rest --into it");
    }
    conversion job = {.out = out};
    catalog_init(&job.prices, out->prices);
    const account_request asked = {.prices = out->prices,
                                   .cloud = request->cloud,
                                   .region = request->region,
                                   .days = request->days,
                                   .threads = request->threads};
    bool ok = account_open(&job.billed, &request->files, &asked, err);
    buffer_puts(&out->remarks, buffer_text(&job.billed.book.warnings));
    ok = ok && account_check_usage(&job.billed, err) && convert_account(&job, request, err);
    for (size_t i = 0; i < LEFT_COUNT; i++) {
        buffer_free(&job.left[i].names);
    }
    free(job.history.episodes.items);
    free(job.sum.types.items);
    buffer_free(&job.note);
    catalog_free(&job.prices);
    account_free(&job.billed);
    return ok;
}

const importer bill_importer = {"an export of Databricks' system tables", ledger_recognises, fill};
