/* The DBU rate of a node type that the catalog lacks: its DBUs over its hours, where node_timeline
 * or a legacy export has those. */
#include <stdlib.h>

#include "bill/price/account.h"

typedef struct {
    double dbus, hours;
} rate_sample;

/* A cluster's usage on the type of its driver, or on that of its workers. */
typedef struct {
    double dbus;
    int64_t start_ms, end_ms;
    uint32_t rates_number;
    bool is_seen, is_mixed; /* the latter where it was on several SKUs */
} load_usage;

static bool lacks_only_rate(const account *billed, const sku_rates *rates)
{
    return isnan(rates->dbu_per_hour) && sku_rates_machine_price(billed, rates).origin != NULL;
}

/* Where the driver is of the workers' type, its load gets all the usage. */
static void add_to_load(const account *billed, const charge *row, load_usage *by_load)
{
    const usage_store *store = &billed->store;
    const uint32_t number = billed->kind_rates[row->kind];
    const uint32_t type = billed->rates.items[number].node_type;
    const uint32_t first =
        row->cluster != NO_KEY ? store->clusters.items[row->cluster].load : NO_KEY;
    if (first == NO_KEY) {
        return;
    }
    const uint32_t load = first + (store->loads.items[first].node_type != type);
    if (store->loads.items[load].node_type != type) {
        return;
    }
    load_usage *sum = &by_load[load];
    const int64_t start_ms = (int64_t)row->start_s * MS_PER_SECOND;
    const int64_t end_ms = (int64_t)row->end_s * MS_PER_SECOND;
    sum->is_mixed = sum->is_mixed || (sum->is_seen && sum->rates_number != number);
    sum->start_ms = !sum->is_seen || start_ms < sum->start_ms ? start_ms : sum->start_ms;
    sum->end_ms = end_ms > sum->end_ms ? end_ms : sum->end_ms;
    sum->dbus += decimal_double(charge_quantity(row));
    sum->rates_number = number;
    sum->is_seen = true;
}

/* Usage is billed by the hour. Where the two are an hour apart at either end, one of the exports
 * has only a part of the cluster's life. */
static bool spans_agree(const load_usage *used, const node_load *load)
{
    return llabs(load->first_ms - used->start_ms) < MS_PER_HOUR &&
           llabs(load->last_ms + MS_PER_MINUTE - used->end_ms) < MS_PER_HOUR;
}

static void add_timelines(const usage_store *store, const load_usage *by_load, rate_sample *samples)
{
    for (size_t i = 0; i < store->loads.count; i++) {
        const load_usage *used = &by_load[i];
        const node_load *load = &store->loads.items[i];
        const node_load *driver = &store->loads.items[i - i % 2];
        const node_load *workers = driver + 1;
        if (!used->is_seen || used->is_mixed || driver->has_other_types ||
            workers->has_other_types || !spans_agree(used, load)) {
            continue;
        }
        const int64_t minutes = driver->node_type == workers->node_type
                                    ? driver->minutes + workers->minutes
                                    : load->minutes;
        samples[used->rates_number].dbus += used->dbus;
        samples[used->rates_number].hours += (double)minutes / MINUTES_PER_HOUR;
    }
}

static void sample_rates(const account *billed, load_usage *by_load, rate_sample *samples)
{
    const usage_store *store = &billed->store;
    for (size_t i = 0; i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        if (!account_rates_of(billed, row)->has_measured_rate) {
            continue;
        }
        if (row->form != CHARGE_LEGACY) {
            add_to_load(billed, row, by_load);
        } else if (row->machine_hours > 0) {
            samples[billed->kind_rates[row->kind]].dbus += decimal_double(charge_quantity(row));
            samples[billed->kind_rates[row->kind]].hours += row->machine_hours;
        }
    }
    add_timelines(store, by_load, samples);
}

bool account_measure_rates(account *billed)
{
    bool is_needed = false;
    for (size_t i = 0; i < billed->rates.count; i++) {
        sku_rates *rates = &billed->rates.items[i];
        rates->has_measured_rate = lacks_only_rate(billed, rates);
        is_needed = is_needed || rates->has_measured_rate;
    }
    if (!is_needed) {
        return true;
    }
    load_usage *by_load = calloc(billed->store.loads.count + 1, sizeof *by_load);
    rate_sample *samples = calloc(billed->rates.count, sizeof *samples);
    const bool ok = by_load != NULL && samples != NULL;
    if (ok) {
        sample_rates(billed, by_load, samples);
    }
    for (size_t i = 0; ok && i < billed->rates.count; i++) {
        sku_rates *rates = &billed->rates.items[i];
        rates->has_measured_rate = samples[i].dbus > 0 && samples[i].hours > 0;
        if (rates->has_measured_rate) {
            rates->dbu_per_hour = samples[i].dbus / samples[i].hours;
            rates->vm_usd_per_hour = sku_rates_machine_price(billed, rates).value;
        }
    }
    free(by_load);
    free(samples);
    return ok;
}
