#include "evidence/usage/history.h"

#include "base/order.h"

/* Other products, such as predictive optimization, bill under the SKUs of jobs too. */
static bool is_spark_work(const ledger *book, uint32_t kind)
{
    static const char *const products[] = {"JOBS", "DLT", "ALL_PURPOSE", "SQL"};
    const char *product = kind_text(book, kind, FACET_PRODUCT);
    size_t i = 0;
    while (i < COUNT_OF(products) && text_order(product, products[i]) != 0) {
        i++;
    }
    return i < COUNT_OF(products);
}

static uint32_t payer_of(const account *billed, const usage_row *row)
{
    const ledger *book = &billed->book;
    const usage_kind *kind = &book->kinds.items[row->kind];
    const tariff *rates = tariff_of(billed, row);
    if (!rates->is_dbu || rates->sku.family == NULL || rates->sku.family->work == WORK_OTHER) {
        return NO_KEY;
    }
    if (rates->sku.family->compute == COMPUTE_ALL_PURPOSE && rates->has_machines &&
        row->cluster != NO_KEY) {
        return (uint32_t)book->owners.count + row->cluster;
    }
    const uint32_t own = kind->pipeline != NO_KEY ? kind->pipeline : kind->job;
    const uint32_t of_run = row->run != NO_KEY ? book->run_owners.items[row->run] : own;
    return of_run != NO_KEY ? book->owners.items[of_run].family : NO_KEY;
}

static int compare_pieces(const void *one, const void *other)
{
    const history_piece *a = one;
    const history_piece *b = other;
    const int orders[] = {ORDER_OF(a->payer, b->payer), ORDER_OF(a->start_ms, b->start_ms),
                          ORDER_OF((uintptr_t)a->run, (uintptr_t)b->run),
                          ORDER_OF(a->tariff, b->tariff)};
    return first_order(orders, COUNT_OF(orders));
}

bool history_find(history_pieces *out, const account *billed, const run_list *runs)
{
    const ledger *book = &billed->book;
    key_set keys = {0};
    bool *counts = malloc(book->kinds.count + 1);
    bool ok = counts != NULL;
    for (uint32_t kind = 0; ok && kind < book->kinds.count; kind++) {
        counts[kind] = is_spark_work(book, kind);
    }
    for (size_t i = 0; ok && i < book->rows.count; i++) {
        const usage_row *row = &book->rows.items[i];
        const uint32_t payer = counts[row->kind] ? payer_of(billed, row) : NO_KEY;
        if (payer == NO_KEY) {
            continue;
        }
        const uint32_t place =
            row->run != NO_KEY && payer < book->owners.count ? runs->places[row->run] : NO_KEY;
        const run_facts *run = place != NO_KEY ? &runs->runs.items[place] : NULL;
        const uint32_t key[] = {payer, billed->kind_tariffs[row->kind], place,
                                run != NULL ? 0 : row->day};
        const uint32_t number = key_add(&keys, key, sizeof key);
        const history_piece next = {
            payer,       key[1], run != NULL ? run->start_ms : (int64_t)row->day * MS_PER_DAY,
            run,         0,      0,
            row->cluster};
        ok = number != NO_KEY && (number < out->count || list_add(out, next));
        if (ok) {
            out->items[number].dbus += decimal_atto(row->quantity);
            out->items[number].runs_begun += row->runs_begun;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        out->items[kept] = out->items[i];
        kept += out->items[i].dbus != 0;
    }
    out->count = kept;
    key_set_free(&keys);
    free(counts);
    list_sort(out, compare_pieces);
    return ok;
}

typedef enum { BY_ITS_SKUS, BY_ITS_TARIFFS } setup_detail;

/* A hash of its tariffs, or of one of its SKUs, the same one for the same set. */
static uint64_t setup_of(const account *billed, const episode *each, setup_detail detail)
{
    uint64_t set = 0;
    for (const history_piece *piece = each->pieces; piece < each->end; piece++) {
        const tariff *rates = &billed->tariffs.items[piece->tariff];
        const char *sku = ledger_text(&billed->book, rates->sku_name);
        const uint64_t hash = hash_bytes(sku, strlen(sku), 0) + rates->sku.photon;
        set = detail == BY_ITS_TARIFFS
                  ? set + hash_bytes(&rates->node_mark, sizeof rates->node_mark, hash)
                  : (hash > set ? hash : set);
    }
    return set;
}

static bool shares_a_sku(const account *billed, const episode *a, const episode *b)
{
    bool shared = false;
    for (const history_piece *one = a->pieces; one < a->end; one++) {
        for (const history_piece *other = b->pieces; other < b->end; other++) {
            const tariff *rates[] = {&billed->tariffs.items[one->tariff],
                                     &billed->tariffs.items[other->tariff]};
            shared = shared || (rates[0]->sku_name == rates[1]->sku_name &&
                                rates[0]->sku.photon == rates[1]->sku.photon);
        }
    }
    return shared;
}

/* Where the last stretch of like runs starts, if that is a change; else 0. Another engine is
 * someone's decision, so one run shows it, and so does going back after a trial. Other node types
 * may be a month-end task or a fleet's choice, so they must be new, and must last. */
static size_t find_change(const payer_history *history, const account *billed, setup_detail detail)
{
    const episode *first = NULL;  /* of the last stretch */
    const episode *before = NULL; /* the one before that */
    uint64_t now = 0;
    size_t alike = 0;
    size_t earlier = 0;
    size_t returns = 0;
    bool was_alike = true;
    for (size_t i = history->episodes.count; i-- > 0;) {
        const episode *each = &history->episodes.items[i];
        if (!each->is_typical) {
            continue;
        }
        const uint64_t setup = setup_of(billed, each, detail);
        now = first == NULL ? setup : now;
        before = before == NULL && setup != now ? each : before;
        first = before == NULL ? each : first;
        *(before == NULL ? &alike : &earlier) += 1;
        returns += setup == now && !was_alike;
        was_alike = setup == now;
    }
    const bool changed = before != NULL && first != NULL &&
                         (!shares_a_sku(billed, before, first)
                              ? returns <= 1
                              : returns == 0 && alike >= FEWEST_RUNS && earlier > 1);
    return changed ? (size_t)(first - history->episodes.items) : 0;
}

/* A run's average number of nodes. NaN unless it is typical, timed and all on machines. */
static double nodes_of(const episode *each)
{
    const run_facts *run = each->run;
    return each->is_typical && run != NULL && !(run->engines & ON_SERVERLESS)
               ? run->machine_hours * MS_PER_HOUR / run->duration_ms
               : NAN;
}

/* Where a new size starts, among the runs from `from`; else `from`. Autoscaling moves the size too,
 * so the new one must be steady, must have lasted, and must be clear of every earlier run's. */
static size_t find_resize(const payer_history *history, size_t from)
{
    const episode *episodes = history->episodes.items;
    const episode *first = NULL;
    const episode *last = NULL;
    size_t alike = 0;
    size_t earlier = 0;
    for (size_t i = history->episodes.count; i-- > from;) {
        if (!isfinite(nodes_of(&episodes[i]))) {
            continue;
        }
        last = last == NULL ? &episodes[i] : last;
        const double apart = fabs(log(nodes_of(&episodes[i]) / nodes_of(last)));
        if (earlier == 0 && apart <= log1p(SAME_SIZE_SHARE / 2)) {
            first = &episodes[i];
            alike++;
        } else if (apart > log1p(SAME_SIZE_SHARE)) {
            earlier++;
        } else {
            return from;
        }
    }
    const bool lasted =
        first != NULL && alike >= FEWEST_RUNS &&
        last->pieces->start_ms / MS_PER_DAY - first->pieces->start_ms / MS_PER_DAY + 1 >=
            FEWEST_RUNS;
    return lasted && earlier >= FEWEST_RUNS ? (size_t)(first - episodes) : from;
}

bool history_read(payer_history *out, const account *billed, const history_piece *pieces,
                  const history_piece *end)
{
    out->episodes.count = out->since = 0;
    out->by_day = true;
    while (pieces < end) {
        episode next = {pieces, pieces, pieces->run, pieces->run != NULL, false};
        for (; next.end < end && next.end->run == pieces->run &&
               next.end->start_ms == pieces->start_ms;
             next.end++) {
            next.runs += next.end->runs_begun;
        }
        out->by_day = out->by_day && next.runs == 0;
        pieces = next.end;
        if (!list_add(&out->episodes, next)) {
            return false;
        }
    }
    for (size_t i = 0; i < out->episodes.count; i++) {
        episode *each = &out->episodes.items[i];
        const int32_t day = (int32_t)(each->pieces->start_ms / MS_PER_DAY);
        each->runs += out->by_day;
        /* The last day of an export is never all there. */
        each->is_typical =
            each->runs > 0 && (each->run != NULL ? run_is_typical(each->run)
                                                 : !out->by_day || day < billed->period.days.last);
    }
    const size_t by_skus = find_change(out, billed, BY_ITS_SKUS);
    const size_t by_tariffs = find_change(out, billed, BY_ITS_TARIFFS);
    out->since = find_resize(out, by_skus > by_tariffs ? by_skus : by_tariffs);
    return true;
}
