/* Each cause holds those after it as they were: the calendar, then the runs and their cost at the
 * old prices, and then the prices on the new usage. */
#include "bill/query/bridge.h"

enum { FROM, TO, SIDES };

/* An item's usage on one set of rates. */
typedef struct {
    uint32_t item, rates;
    double quantity[SIDES], databricks_usd[SIDES], hours[SIDES], machines_usd[SIDES];
} rated_usage;

typedef LIST(rated_usage) rated_list;

static bool sum_by_rates(const bridge *found, rated_list *out)
{
    const account *billed = found->book.billed;
    key_set keys = {0};
    uint32_t last_key[2] = {NO_KEY, NO_KEY};
    uint32_t number = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < costed_row_count(billed); i++) {
        const costed_row cost = costed_row_at(billed, i);
        const size_t side = range_has(found->to, cost.row->day);
        const uint32_t key[] = {found->book.item_of_row[i], billed->kind_rates[cost.row->kind]};
        if (side == FROM && !range_has(found->from, cost.row->day)) {
            continue;
        }
        if (memcmp(key, last_key, sizeof key) != 0) {
            number = key_add(&keys, key, sizeof key);
            memcpy(last_key, key, sizeof key);
        }
        ok = number != NO_KEY &&
             (number < out->count || list_add(out, (rated_usage){.item = key[0], .rates = key[1]}));
        if (ok) {
            rated_usage *sum = &out->items[number];
            sum->quantity[side] += decimal_double(charge_quantity(cost.row));
            sum->databricks_usd[side] += cost.databricks_usd;
            sum->hours[side] += cost.machine_hours;
            sum->machines_usd[side] += cost.machines_usd;
        }
    }
    key_set_free(&keys);
    return ok;
}

/* What the later usage cost beyond what it would have at the earlier prices. */
static double price_change_usd(const bridge *found, const rated_usage *of)
{
    const account *billed = found->book.billed;
    const double listed = pricing_net_usd(
        billed, sku_rates_prices_on(&billed->rates.items[of->rates], found->from.last).paid, 1);
    const double usd_per_unit =
        of->quantity[FROM] > 0 ? of->databricks_usd[FROM] / of->quantity[FROM] : listed;
    const double usd_per_hour =
        of->hours[FROM] > 0 ? of->machines_usd[FROM] / of->hours[FROM] : NAN;
    return (of->quantity[TO] > 0
                ? known_or_zero(of->databricks_usd[TO] - of->quantity[TO] * usd_per_unit)
                : 0) +
           (of->hours[TO] > 0 ? known_or_zero(of->machines_usd[TO] - of->hours[TO] * usd_per_hour)
                              : 0);
}

/* All days count here, and not only the whole ones. */
static void add_up(const bridge *found, item_change *change, double runs[SIDES], day_range *active)
{
    const ledger_entry *first = &found->book.entries.items[change->item->first_entry];
    for (const ledger_entry *entry = first; entry < first + change->item->entry_count; entry++) {
        const double usd = entry->databricks_usd + entry->cloud_usd;
        change->from_usd += range_has(found->from, entry->day) ? usd : 0;
        change->to_usd += range_has(found->to, entry->day) ? usd : 0;
        runs[FROM] += range_has(found->from, entry->day) ? entry->runs : 0;
        runs[TO] += range_has(found->to, entry->day) ? entry->runs : 0;
        *active = usd > 0 ? range_with(*active, entry->day) : *active;
    }
}

/* What the earlier period's weekdays come to in the later one; NaN for work that keeps to none. */
static double on_later_calendar(bridge *found, const ledger_item *item, ledger_amount amount)
{
    const work_level level = level_of_days(ledger_daily(&found->book, item, amount), found->from);
    return level.pattern == PATTERN_WEEKLY || range_length(found->from) < DAYS_PER_WEEK
               ? level_over(&level, found->to)
               : NAN;
}

typedef struct {
    int32_t day;
    double above_usd; /* the mean of the other days with a cost; 0 with under a week of those */
} dearest_day;

static dearest_day find_dearest_day(daily_amounts all)
{
    dearest_day found = {NO_STEP, 0};
    double most_usd = 0;
    double active_days = 0;
    for (int32_t at = 0; at < range_length(all.days); at++) {
        active_days += all.amounts[at] > 0;
        if (all.amounts[at] > most_usd) {
            most_usd = all.amounts[at];
            found.day = all.days.first + at;
        }
    }
    if (active_days >= DAYS_PER_WEEK) {
        found.above_usd = most_usd - (daily_sum(all, all.days) - most_usd) / (active_days - 1);
    }
    return found;
}

/* What the step adds to the later period, beyond what it added to the earlier. */
static double step_usd(const bridge *found, level_step step)
{
    const day_range since = {step.day, INT32_MAX};
    return (step.after - step.before) * (range_length(range_within(found->to, since)) -
                                         range_length(range_within(found->from, since)));
}

/* `change` comes with its item, and the part of its prices. */
static void explain(bridge *found, item_change *change)
{
    double runs[SIDES] = {0, 0};
    day_range active = NO_DAYS;
    add_up(found, change, runs, &active);
    double *causes = change->causes;
    const double usd = change->to_usd - change->from_usd;
    const daily_amounts all = daily_within(ledger_daily(&found->book, change->item, AMOUNT_ALL_IN),
                                           (day_range){INT32_MIN, found->to.last});
    change->step = fabs(usd) >= HALF_CENT ? level_last_step(all, found->from.first)
                                          : (level_step){.day = NO_STEP};
    const dearest_day dearest = find_dearest_day(daily_within(all, found->to));
    change->spike_day = NO_STEP;
    const bool is_new =
        fabs(change->from_usd) < HALF_CENT || (usd > 0 && change->step.day == active.first);
    const bool has_stopped =
        fabs(change->to_usd) < HALF_CENT || (usd < 0 && change->step.day > active.last);
    if (is_new || has_stopped) {
        const bool has_begun = usd > 0;
        causes[BRIDGE_PRICE] = 0;
        change->own_usd = causes[has_begun ? BRIDGE_NEW : BRIDGE_STOPPED] = usd;
        const bool is_seen =
            has_begun ? active.first > found->from.first : active.last < found->to.last;
        change->step.day = is_seen ? (has_begun ? active.first : active.last + 1) : NO_STEP;
        return;
    }
    causes[BRIDGE_CALENDAR] =
        known_or_zero(on_later_calendar(found, change->item, AMOUNT_ALL_IN) - change->from_usd);
    change->own_usd = usd - causes[BRIDGE_CALENDAR] - causes[BRIDGE_PRICE];
    if (runs[FROM] > 0 && runs[TO] > 0) {
        const double due = on_later_calendar(found, change->item, AMOUNT_RUNS);
        causes[BRIDGE_RUNS] = (runs[TO] / (due > 0 ? due : runs[FROM]) - 1) *
                              (change->from_usd + causes[BRIDGE_CALENDAR]);
        causes[BRIDGE_RUN_COST] = change->own_usd - causes[BRIDGE_RUNS];
    } else {
        causes[BRIDGE_USAGE] = change->own_usd;
    }
    if (change->step.day != NO_STEP && !(step_usd(found, change->step) / change->own_usd >= 0.5)) {
        change->step.day = NO_STEP;
    }
    if (change->step.day == NO_STEP && change->own_usd > 0 &&
        2 * dearest.above_usd > change->own_usd) {
        change->spike_day = dearest.day;
    }
}

static int compare_movers(const void *one, const void *other)
{
    const item_change *a = one;
    const item_change *b = other;
    const int orders[] = {ORDER_OF(round_cents(fabs(b->own_usd)), round_cents(fabs(a->own_usd))),
                          ORDER_OF(round_cents(b->to_usd), round_cents(a->to_usd)),
                          ORDER_OF(a->item, b->item)};
    return first_order(orders, COUNT_OF(orders));
}

static void weigh_row(const void *context, size_t number, group_change *to)
{
    const bridge *found = context;
    const costed_row cost = costed_row_at(found->book.billed, number);
    to->from_usd += range_has(found->from, cost.row->day) ? costed_row_usd(&cost) : 0;
    to->to_usd += range_has(found->to, cost.row->day) ? costed_row_usd(&cost) : 0;
}

static bool is_basis_mixed(const bridge *found, const account *billed)
{
    const day_range covered = billed->joined.days;
    const int32_t days = range_length(range_within(covered, found->from)) +
                         range_length(range_within(covered, found->to));
    return billed->store.cloud.lines.count > 0 && days > 0 &&
           days < range_length(found->from) + range_length(found->to);
}

bool bridge_find(bridge *out, const account *billed, const grouping *by)
{
    rated_list rated = {0};
    bool ok = ledger_make(&out->book, billed, PRICES_AS_BILLED) && sum_by_rates(out, &rated) &&
              group_changes_find(&out->groups, billed, by, weigh_row, out);
    for (size_t i = 0; ok && i < out->book.items.count; i++) {
        ok = list_add(&out->movers, (item_change){.item = &out->book.items.items[i]});
    }
    for (size_t i = 0; ok && i < rated.count; i++) {
        out->movers.items[rated.items[i].item].causes[BRIDGE_PRICE] +=
            price_change_usd(out, &rated.items[i]);
    }
    free(rated.items);
    size_t kept = 0;
    for (size_t i = 0; ok && i < out->movers.count; i++) {
        item_change change = out->movers.items[i];
        explain(out, &change);
        out->whole.from_usd += change.from_usd;
        out->whole.to_usd += change.to_usd;
        for (bridge_cause cause = 0; cause < BRIDGE_CAUSES; cause++) {
            out->whole.causes[cause] += change.causes[cause];
        }
        out->movers.items[kept] = change;
        kept += fabs(change.own_usd) >= HALF_CENT;
    }
    out->movers.count = kept;
    list_sort(&out->movers, compare_movers);
    out->is_basis_mixed = is_basis_mixed(out, billed);
    return ok;
}

void bridge_free(bridge *found)
{
    ledger_free(&found->book);
    free(found->movers.items);
    group_changes_free(&found->groups);
}
