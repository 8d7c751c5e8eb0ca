#include "import/bill/billed_runs.h"

#include "base/order.h"

billing_line billing_line_of(const account *billed, const history_piece *piece)
{
    const sku_rates *rates = &billed->rates.items[piece->rates_number];
    return (billing_line){history_option_of(rates), rates->sku.family->compute, piece->mode};
}

static bool is_on_line(const account *billed, const history_piece *piece, billing_line line)
{
    return billing_lines_equal(billing_line_of(billed, piece), line);
}

static void add_covered(covered_usage *sum, const covered_usage *more)
{
    cloud_cost_add(&sum->cost, &more->cost, 1);
    sum->dbus += more->dbus;
}

static bool add_hours(billed_runs *out, const sku_rates *rates, double hours)
{
    size_t at = 0;
    while (at < out->types.count && out->types.items[at].rates->node_type != rates->node_type) {
        at++;
    }
    if (at == out->types.count && !list_add(&out->types, (node_hours){rates, 0})) {
        return false;
    }
    out->types.items[at].hours += hours;
    return true;
}

static const char *driver_of(const usage_store *store, uint32_t cluster)
{
    const uint32_t load = cluster != NO_KEY ? store->clusters.items[cluster].load : NO_KEY;
    return load != NO_KEY ? usage_store_text(store, store->loads.items[load].node_type) : NULL;
}

typedef struct {
    double dbus, hours;
    covered_usage covered;
    bool is_cut;
} run_sums;

static bool add_piece(billed_runs *out, const account *billed, const history_piece *piece,
                      run_sums *sums)
{
    const sku_rates *rates = &billed->rates.items[piece->rates_number];
    const double dbus = atto_double(piece->dbus);
    const char *driver = driver_of(&billed->store, piece->cluster);
    sums->dbus += dbus;
    out->rates_number = piece->rates_number;
    history_add_machines(&out->machines, billed, piece);
    out->span_hours += piece->span_hours;
    sums->is_cut = sums->is_cut || piece->is_cut;
    if (piece->covered != NULL) {
        add_covered(&sums->covered, piece->covered);
    }
    if (!rates->has_machines || option_is(out->line.option, TRAIT_WAREHOUSE)) {
        return true;
    }
    sums->hours += dbus / rates->dbu_per_hour;
    out->driver = driver != NULL ? driver : out->driver;
    return add_hours(out, rates, dbus / rates->dbu_per_hour);
}

static bool add_run_or_day(billed_runs *out, const account *billed, const run_or_day *each,
                           bool only_typical)
{
    size_t own = 0;
    for (const history_piece *piece = each->pieces; piece < each->end; piece++) {
        own += is_on_line(billed, piece, out->line);
    }
    const bool pure = own == (size_t)(each->end - each->pieces);
    const bool drifted = each->run != NULL && each->run->drifted;
    const bool typical = each->is_typical && !drifted;
    if (own == 0 || (only_typical && !(pure && typical))) {
        out->failed_dbus += pure && !drifted && each->run != NULL && each->run->end == END_FAILED
                                ? each->run->dbus
                                : 0;
        return true;
    }
    run_sums sums = {.is_cut = each->run != NULL && each->run->cut};
    const double duration_hours =
        each->run != NULL && !each->run->cut ? each->run->duration_ms / MS_PER_HOUR : NAN;
    for (const history_piece *piece = each->pieces; piece < each->end; piece++) {
        if (is_on_line(billed, piece, out->line) && !add_piece(out, billed, piece, &sums)) {
            return false;
        }
    }
    const double dbus = sums.dbus;
    const double hours = sums.hours;
    out->dbu_samples[out->runs_or_days % MAX_SAMPLES] = dbus / fmax(each->runs, 1);
    out->hour_samples[out->runs_or_days++ % MAX_SAMPLES] = hours / fmax(each->runs, 1);
    if (duration_hours > 0) {
        out->duration_samples[out->timed++ % MAX_SAMPLES] = duration_hours;
        out->duration_hours += duration_hours;
        out->timed_dbus += dbus;
    }
    out->last = each;
    out->sizes += each->run != NULL ? each->run->size : 1;
    out->runs += each->runs;
    out->dbus += dbus;
    out->hours += hours;
    out->is_pure = out->is_pure && pure;
    add_covered(&out->covered, &sums.covered);
    if (!sums.is_cut) {
        add_covered(&out->uncut, &sums.covered);
    }
    return true;
}

static int compare_hours(const void *one, const void *other)
{
    const node_hours *a = one;
    const node_hours *b = other;
    const int orders[] = {fabs(a->hours - b->hours) > 1e-9 * a->hours ? ORDER_OF(b->hours, a->hours)
                                                                      : 0,
                          ORDER_OF(b->rates->dbu_per_hour, a->rates->dbu_per_hour),
                          ORDER_OF(a->rates->node_type_bits, b->rates->node_type_bits)};
    return first_order(orders, COUNT_OF(orders));
}

bool billed_runs_sum(billed_runs *out, const account *billed, const resource_history *history,
                     size_t first, billing_line line, bool only_typical)
{
    out->line = line;
    out->runs = out->dbus = out->hours = out->duration_hours = out->timed_dbus = out->failed_dbus =
        0;
    out->runs_or_days = out->timed = out->types.count = 0;
    out->span_hours = out->sizes = 0;
    out->machines = (machine_spend){0};
    out->covered = out->uncut = (covered_usage){0};
    out->is_pure = true;
    out->driver = NULL;
    bool ok = true;
    for (size_t i = first; ok && i < history->runs_or_days.count; i++) {
        ok = add_run_or_day(out, billed, &history->runs_or_days.items[i], only_typical);
    }
    /* Such as a pipeline's maintenance, which has no updates. */
    out->runs = out->runs > 0 ? out->runs : (double)out->runs_or_days;
    list_sort(&out->types, compare_hours);
    return ok;
}

const covered_usage *billed_runs_covered(const billed_runs *sum)
{
    const covered_usage *best = sum->uncut.dbus > 0 ? &sum->uncut : &sum->covered;
    return best->dbus > 0 ? best : NULL;
}

/* Runs that the timeline lacks are taken to have had the same size, and so a time to suit their
 * DBUs. */
double billed_runs_duration(const billed_runs *sum)
{
    return sum->is_pure && sum->timed_dbus > 0
               ? sum->duration_hours * sum->dbus / sum->timed_dbus / sum->runs
               : NAN;
}

bool billed_runs_are_priced(const billed_runs *sum)
{
    bool priced = sum->runs_or_days > 0 && sum->dbus > 0;
    for (size_t i = 0; priced && i < sum->types.count; i++) {
        priced =
            sum->types.items[i].hours > 0 && !isnan(sum->types.items[i].rates->vm_usd_per_hour);
    }
    return priced;
}
