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

/* A tariff's place among the episodes that count. */
typedef struct {
    uint32_t tariff;
    size_t first, last, longest_gap;
    size_t first_episode, next_episode; /* the one that counts after its last */
} presence;

static bool counts_for_setup(const episode *each, bool all_count)
{
    return all_count || (each->runs > 0 && (each->run == NULL || run_is_typical(each->run)));
}

typedef LIST(presence) presences;

/* Episode `at` is the one that counts after `count` others. */
static bool note_presence(presences *seen, const episode *each, size_t at, size_t count)
{
    for (size_t i = 0; i < seen->count; i++) {
        seen->items[i].next_episode =
            seen->items[i].last + 1 == count ? at : seen->items[i].next_episode;
    }
    for (const history_piece *piece = each->pieces; piece < each->end; piece++) {
        size_t i = 0;
        while (i < seen->count && seen->items[i].tariff != piece->tariff) {
            i++;
        }
        if (i == seen->count &&
            !list_add(seen, (presence){piece->tariff, count, count, 0, at, at})) {
            return false;
        }
        presence *own = &seen->items[i];
        own->longest_gap =
            count > own->last + own->longest_gap + 1 ? count - own->last - 1 : own->longest_gap;
        own->last = count;
    }
    return true;
}

/* A tariff came or went where it is absent, at the start or at the end, for longer than it ever
 * was in between. So types that take turns, as in a fleet, are one set-up. */
static bool find_change(payer_history *out, bool all_count)
{
    presences seen = {0};
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < out->episodes.count; i++) {
        const episode *each = &out->episodes.items[i];
        ok = !counts_for_setup(each, all_count) || note_presence(&seen, each, i, count++);
    }
    for (size_t at = 0; at < seen.count; at++) {
        const presence *own = &seen.items[at];
        const size_t came = own->first > own->longest_gap ? own->first_episode : 0;
        const size_t changed = count - 1 - own->last > own->longest_gap ? own->next_episode : came;
        out->since = changed > out->since ? changed : out->since;
    }
    free(seen.items);
    return ok;
}

bool history_read(payer_history *out, const history_piece *pieces, const history_piece *end)
{
    out->episodes.count = out->since = 0;
    out->by_day = true;
    while (pieces < end) {
        episode next = {pieces, pieces, pieces->run, pieces->run != NULL};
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
    bool any_counts = false;
    for (size_t i = 0; i < out->episodes.count; i++) {
        out->episodes.items[i].runs += out->by_day;
        any_counts = any_counts || counts_for_setup(&out->episodes.items[i], false);
    }
    return find_change(out, !any_counts);
}
