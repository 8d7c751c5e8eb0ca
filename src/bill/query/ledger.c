#include "bill/query/ledger.h"

#include "bill/query/redeploys.h"

day_range ledger_whole_days(const account *billed)
{
    const cloud_bill *bill = &billed->store.cloud;
    if (billed->store.charges.count > 0) {
        return billed->period.whole_days;
    }
    day_range days = billed->joined.days;
    for (size_t cloud = 0; cloud <= CLOUD_ANY; cloud++) {
        const day_range own = {(int32_t)(bill->first_s[cloud] / SECONDS_PER_DAY),
                               (int32_t)(bill->last_s[cloud] / SECONDS_PER_DAY) - 1};
        days = bill->last_s[cloud] > 0 ? range_within(days, own) : days;
    }
    return bill->lines.count > 0 ? days : NO_DAYS;
}

bool ledger_has_days(const account *billed, day_range days)
{
    const day_range whole = ledger_whole_days(billed);
    return billed->store.charges.count > 0 ? period_has_whole_days(&billed->period, days)
                                           : days.first >= whole.first && days.last <= whole.last;
}

double *ledger_blank_days(const account *billed)
{
    const day_range days = ledger_whole_days(billed);
    double *amounts = calloc((size_t)range_length(days) + 1, sizeof *amounts);
    for (int32_t day = days.first; amounts != NULL && day <= days.last; day++) {
        amounts[day - days.first] = ledger_has_days(billed, (day_range){day, day}) ? 0 : NAN;
    }
    return amounts;
}

typedef struct {
    uint32_t item, entry; /* + 1: those that the kind's last row went to */
    uint32_t cluster;
    double usd_per_unit; /* now */
} kind_place;

typedef struct {
    ledger *out;
    uint32_t *latest_jobs;
    kind_place *kinds;
    uint32_t *run_entries; /* + 1: the earliest of each run */
    key_set item_keys, entry_keys;
} ledger_builder;

static ledger_item item_of(const ledger_builder *builder, const charge *row)
{
    const usage_store *store = &builder->out->billed->store;
    const charge_kind *kind = &store->kinds.items[row->kind];
    const uint32_t job = kind->pipeline != NO_KEY ? kind->pipeline : kind->job;
    const uint32_t ids[] = {[LEDGER_JOB] = job != NO_KEY ? builder->latest_jobs[job] : NO_KEY,
                            [LEDGER_WAREHOUSE] = kind->attributes[ATTRIBUTE_WAREHOUSE],
                            [LEDGER_ENDPOINT] = kind->attributes[ATTRIBUTE_ENDPOINT],
                            [LEDGER_CLUSTER] = row->cluster,
                            [LEDGER_PRODUCT] = kind->attributes[ATTRIBUTE_PRODUCT]};
    ledger_item_kind first = LEDGER_JOB;
    while (first < LEDGER_PRODUCT && ids[first] == NO_KEY) {
        first++;
    }
    return (ledger_item){
        first, ids[first],
        .workspace = first != LEDGER_PRODUCT ? kind->attributes[ATTRIBUTE_WORKSPACE] : NO_KEY};
}

/* NULL when memory runs out. */
static ledger_entry *entry_of(ledger_builder *builder, const charge *row)
{
    ledger *out = builder->out;
    kind_place *place = &builder->kinds[row->kind];
    if (place->item == 0 || (place->cluster != row->cluster &&
                             out->items.items[place->item - 1].kind >= LEDGER_CLUSTER)) {
        const ledger_item item = item_of(builder, row);
        const uint32_t key[] = {item.kind, item.id,
                                item.kind == LEDGER_ENDPOINT ? item.workspace : NO_KEY};
        place->item = key_add(&builder->item_keys, key, sizeof key) + 1;
        place->cluster = row->cluster;
        place->entry = 0;
        if (place->item == 0 || (place->item > out->items.count && !list_add(&out->items, item))) {
            return NULL;
        }
    }
    if (place->entry == 0 || out->entries.items[place->entry - 1].day != row->day) {
        const uint32_t key[] = {place->item, row->day};
        const uint32_t entry = key_add(&builder->entry_keys, key, sizeof key);
        place->entry = entry + 1;
        if (entry == NO_KEY ||
            (place->entry > out->entries.count &&
             !list_add(&out->entries, (ledger_entry){.item = place->item - 1, .day = row->day}))) {
            return NULL;
        }
    }
    return &out->entries.items[place->entry - 1];
}

static bool add_row(ledger_builder *builder, size_t number)
{
    ledger *out = builder->out;
    const costed_row cost = costed_row_at(out->billed, number);
    const charge *row = cost.row;
    ledger_entry *entry = entry_of(builder, row);
    if (entry == NULL) {
        return false;
    }
    const bool is_usage = cost.reason == ALONE_COUNT;
    ledger_item *item = &out->items.items[entry->item];
    out->item_of_row[number] = entry->item;
    entry->databricks_usd +=
        is_usage && out->prices == PRICES_AS_NOW
            ? decimal_double(charge_quantity(row)) * builder->kinds[row->kind].usd_per_unit
            : cost.databricks_usd;
    entry->cloud_usd += cost.machines_usd + cost.other_cloud_usd;
    entry->estimated_usd += cost.is_estimated ? cost.machines_usd : 0;
    entry->runs += row->runs_begun;
    item->has_usage = item->has_usage || is_usage;
    item->billed_usd += cost.is_estimated ? 0 : cost.machines_usd + cost.other_cloud_usd;
    item->estimate_usd += cost.is_estimated ? 0 : cost.estimate_usd;
    if (row->run != NO_KEY && (is_usage || out->billed->store.charges.count == 0)) {
        uint32_t *earliest = &builder->run_entries[row->run];
        if (*earliest == 0 || row->day < out->entries.items[*earliest - 1].day) {
            *earliest = (uint32_t)(entry - out->entries.items) + 1;
        }
    }
    return true;
}

/* False when memory runs out. */
static bool sort_entries(ledger *out)
{
    ledger_entry *sorted = malloc((out->entries.count + 1) * sizeof *sorted);
    if (sorted == NULL) {
        return false;
    }
    for (size_t i = 0; i < out->entries.count; i++) {
        out->items.items[out->entries.items[i].item].first_entry++;
    }
    for (size_t i = 0, end = 0; i < out->items.count; i++) {
        end += out->items.items[i].first_entry;
        out->items.items[i].first_entry = end - out->items.items[i].first_entry;
    }
    for (size_t i = 0; i < out->entries.count; i++) {
        ledger_item *item = &out->items.items[out->entries.items[i].item];
        sorted[item->first_entry + item->entry_count++] = out->entries.items[i];
    }
    free(out->entries.items);
    out->entries.items = sorted;
    out->entries.capacity = out->entries.count;
    return true;
}

bool ledger_make(ledger *out, const account *billed, ledger_prices prices)
{
    const usage_store *store = &billed->store;
    *out = (ledger){billed, prices, ledger_whole_days(billed),
                    .item_of_row = calloc(costed_row_count(billed) + 1, sizeof(uint32_t)),
                    .amounts = ledger_blank_days(billed)};
    ledger_builder builder = {.out = out,
                              .latest_jobs = redeploys_find(store),
                              .kinds = calloc(store->kinds.count + 1, sizeof(kind_place)),
                              .run_entries = calloc(store->run_jobs.count + 1, sizeof(uint32_t))};
    bool ok = out->item_of_row != NULL && out->amounts != NULL && builder.latest_jobs != NULL &&
              builder.kinds != NULL && builder.run_entries != NULL;
    for (size_t kind = 0; ok && store->charges.count > 0 && kind < store->kinds.count; kind++) {
        const sku_rates *rates = &billed->rates.items[billed->kind_rates[kind]];
        const price_row *paid = sku_rates_prices_on(rates, billed->period.days.last).paid;
        builder.kinds[kind].usd_per_unit = known_or_zero(pricing_net_usd(billed, paid, 1));
    }
    for (size_t number = 0; ok && number < costed_row_count(billed); number++) {
        ok = add_row(&builder, number);
    }
    for (size_t run = 0; ok && run < store->run_jobs.count; run++) {
        if (builder.run_entries[run] > 0) {
            out->entries.items[builder.run_entries[run] - 1].runs++;
        }
    }
    free(builder.latest_jobs);
    free(builder.kinds);
    free(builder.run_entries);
    key_set_free(&builder.item_keys);
    key_set_free(&builder.entry_keys);
    return ok && sort_entries(out);
}

void ledger_free(ledger *book)
{
    free(book->items.items);
    free(book->entries.items);
    free(book->item_of_row);
    free(book->amounts);
}

static double amount_of(const ledger *book, const ledger_item *item, const ledger_entry *entry,
                        ledger_amount amount)
{
    if (amount != AMOUNT_ALL_IN) {
        return amount == AMOUNT_RUNS ? entry->runs : entry->databricks_usd;
    }
    const bool rescales = book->prices == PRICES_AS_NOW && item->estimate_usd > 0;
    return entry->databricks_usd + entry->cloud_usd +
           (rescales ? entry->estimated_usd * (item->billed_usd / item->estimate_usd - 1) : 0);
}

static void put(ledger *book, int32_t day, double amount)
{
    if (range_has(book->days, day) && !isnan(book->amounts[day - book->days.first])) {
        book->amounts[day - book->days.first] = amount;
    }
}

daily_amounts ledger_daily(ledger *book, const ledger_item *item, ledger_amount amount)
{
    const daily_amounts all = {book->amounts, book->days};
    const ledger_entry *entries = book->entries.items;
    for (size_t i = 0; book->shown != NULL && i < book->shown->entry_count; i++) {
        put(book, entries[book->shown->first_entry + i].day, 0);
    }
    for (int32_t day = all.days.first; book->is_shown_filled && day <= all.days.last; day++) {
        put(book, day, 0);
    }
    for (const ledger_entry *entry = entries + item->first_entry;
         entry < entries + item->first_entry + item->entry_count; entry++) {
        put(book, entry->day, amount_of(book, item, entry, amount));
    }
    const day_range covered = range_within(book->billed->joined.days, all.days);
    book->shown = item;
    book->is_shown_filled = book->prices == PRICES_AS_NOW && !item->has_usage &&
                            item->kind == LEDGER_PRODUCT && covered.first <= covered.last;
    const double mean = book->is_shown_filled ? daily_sum(all, covered) / range_length(covered) : 0;
    for (int32_t day = all.days.first; book->is_shown_filled && day <= all.days.last; day++) {
        if (!range_has(covered, day)) {
            put(book, day, mean);
        }
    }
    return all;
}
