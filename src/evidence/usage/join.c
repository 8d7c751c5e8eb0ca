/* Counting each record of usage once, however the exports overlap. */
#include "base/error.h"
#include "base/file.h"
#include "evidence/usage/reading.h"

enum { LOOK_AHEAD = 16, MAX_ROWS = 1U << 30U };

typedef bool (*row_test)(const ledger *book, const usage_row *a, const usage_row *b);

typedef struct {
    ledger *book;
    key_slot *slots;
    size_t size;
    size_t *file_ends; /* of each file's rows among those that are kept */
    size_t unnamed_twins;
    bool has_sums;
} joining;

static inline uint32_t mixed(uint64_t a, uint64_t b)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    const uint64_t product = (a ^ (b * odd >> 29U) ^ (b << 35U)) * odd;
    return (uint32_t)((product ^ product >> 31U) * odd >> 32U);
}

/* A copy that went through a double has lost its last digits. */
static inline int64_t rough_quantity(const usage_row *row)
{
    const int64_t steps = 1000000;
    return row->quantity.whole * steps +
           (row->quantity.atto + ATTO_PER_UNIT / steps / 3) / (ATTO_PER_UNIT / steps);
}

/* What two exports of one record agree on, whatever their columns. A sum grows with late usage, and
 * so may a row without an id. */
static inline uint32_t record_hash(const usage_row *row)
{
    switch (row->form) {
    case ROW_UNNAMED:
        return mixed((uint64_t)row->kind << 32U | row->end_s,
                     (uint64_t)row->run << 32U | row->cluster);
    case ROW_SUM:
        return mixed(row->record_hash, 0);
    default:
        return mixed(row->form == ROW_LEGACY ? row->cluster : row->record_hash,
                     ((uint64_t)rough_quantity(row) << 32U) + row->end_s);
    }
}

static inline uint32_t whole_hash(const usage_row *row)
{
    const uint64_t amount =
        (uint64_t)row->quantity.atto + ((uint64_t)row->quantity.whole << 32U) + row->end_s;
    return mixed(row->record_hash + row->rest_hash + ((uint64_t)mixed(amount, row->cluster) << 32U),
                 (uint64_t)row->kind << 32U | row->run);
}

static bool same_amount(const usage_row *a, const usage_row *b)
{
    return a->quantity.whole == b->quantity.whole && a->quantity.atto == b->quantity.atto &&
           a->end_s == b->end_s;
}

static bool same_record(const ledger *book, const usage_row *a, const usage_row *b)
{
    const uint32_t *one = book->kinds.items[a->kind].facets;
    const uint32_t *other = book->kinds.items[b->kind].facets;
    if (a->form != b->form || a->form == ROW_SUM) {
        return a->form == b->form && a->record_hash == b->record_hash;
    }
    if (a->form == ROW_UNNAMED) {
        return a->kind == b->kind && a->run == b->run && a->cluster == b->cluster &&
               a->end_s == b->end_s;
    }
    const bool same_source = a->form == ROW_RECORD
                                 ? a->record_hash == b->record_hash
                                 : a->cluster == b->cluster && a->cluster != NO_KEY &&
                                       one[FACET_NODE_TYPE] == other[FACET_NODE_TYPE];
    return same_source && one[FACET_SKU] == other[FACET_SKU] && a->end_s == b->end_s &&
           rough_quantity(a) == rough_quantity(b);
}

static bool identical(const ledger *book, const usage_row *a, const usage_row *b)
{
    (void)book;
    return a->record_hash == b->record_hash && same_amount(a, b) && a->start_s == b->start_s &&
           a->rest_hash == b->rest_hash && a->kind == b->kind && a->run == b->run &&
           a->cluster == b->cluster && a->form == b->form;
}

static inline size_t home_of(const joining *join, uint32_t hash)
{
    return (size_t)((uint64_t)hash * join->size >> 32U);
}

/* The slot of an earlier row that passes the test, or the free one where this row belongs. */
static inline key_slot *slot_for(const joining *join, const usage_row *row, uint32_t hash,
                                 row_test test)
{
    for (size_t at = home_of(join, hash);; at = at + 1 < join->size ? at + 1 : 0) {
        key_slot *slot = &join->slots[at];
        if (slot->number == 0 ||
            (slot->hash == hash &&
             test(join->book, &join->book->rows.items[slot->number - 1], row))) {
            return slot;
        }
    }
}

/* `rows` may be the ledger's own, which are then closed up in place. */
static void add_file(joining *join, const usage_row *rows, size_t count)
{
    usage_rows *kept = &join->book->rows;

    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            __builtin_prefetch(&join->slots[home_of(join, whole_hash(&rows[i + LOOK_AHEAD]))]);
        }
        const uint32_t hash = whole_hash(&rows[i]);
        key_slot *slot = slot_for(join, &rows[i], hash, identical);
        if (slot->number != 0 && rows[i].form != ROW_UNNAMED) {
            join->book->duplicates++;
            continue;
        }
        join->has_sums = join->has_sums || rows[i].form == ROW_SUM;
        kept->items[kept->count++] = rows[i];
        *slot = slot->number == 0 ? (key_slot){hash, (uint32_t)kept->count} : *slot;
    }
}

static size_t file_of(const joining *join, size_t row)
{
    size_t file = 0;
    while (join->file_ends[file] <= row) {
        file++;
    }
    return file;
}

static bool fail_overlap(const joining *join, size_t row, size_t other_row, const char *how,
                         tco_error *err)
{
    const input_file *files = join->book->files->found.items;
    return fail(err,
                "%s and %s both have usage of %s, %s, so it would count twice; give one export for "
                "each day",
                file_display_name(files[file_of(join, other_row)].path),
                file_display_name(files[file_of(join, row)].path),
                format_day(join->book->rows.items[row].day).text, how);
}

/* Within one file such rows are different usage whose ids were redacted. */
static bool check_records(joining *join, tco_error *err)
{
    const usage_rows *kept = &join->book->rows;
    memset(join->slots, 0, join->size * sizeof *join->slots);
    for (size_t i = 0, file = 0; i < kept->count; i++) {
        while (join->file_ends[file] <= i) {
            file++;
        }
        const uint32_t hash = record_hash(&kept->items[i]);

        key_slot *slot = slot_for(join, &kept->items[i], hash, same_record);
        const bool repeats =
            slot->number != 0 && (kept->items[i].form == ROW_SUM ||
                                  (file > 0 && slot->number <= join->file_ends[file - 1]));
        join->unnamed_twins += repeats;
        if (repeats && kept->items[i].form != ROW_UNNAMED) {
            return fail_overlap(join, i, slot->number - 1,
                                "with other columns or values for the same record", err);
        }
        *slot = slot->number == 0 ? (key_slot){hash, (uint32_t)i + 1} : *slot;
    }
    return true;
}

/* Rows of different forms cannot be matched one by one. */
static bool check_forms(const joining *join, tco_error *err)
{
    const ledger *book = join->book;
    key_set days = {0};
    LIST(size_t) firsts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < book->rows.count; i++) {
        const usage_row *row = &book->rows.items[i];
        const uint32_t key[] = {book->kinds.items[row->kind].facets[FACET_WORKSPACE], row->day};
        const uint32_t day = key_add(&days, key, sizeof key);
        ok = (day != NO_KEY && (day < firsts.count || list_add(&firsts, i))) || fail_memory(err);
        const size_t first = ok ? firsts.items[day] : i;
        ok = ok && (book->rows.items[first].form == row->form ||
                    file_of(join, first) == file_of(join, i) ||
                    fail_overlap(join, i, first, "in forms that cannot be matched", err));
    }
    key_set_free(&days);
    free(firsts.items);
    return ok;
}

static bool check_overlap(joining *join, tco_error *err)
{
    const usage_rows *kept = &join->book->rows;
    size_t alike = 0;
    while (alike < kept->count && kept->items[alike].form == kept->items[0].form) {
        alike++;
    }
    if (!check_records(join, err) || (alike < kept->count && !check_forms(join, err))) {
        return false;
    }
    if (join->unnamed_twins > 0) {
        buffer_printf(&join->book->warnings,
                      "%s without a record_id have the same times and ids as rows of another file, "
                      "and all are counted; if the exports overlap, the totals are too high\n",
                      format_count((double)join->unnamed_twins, "row").text);
    }
    return true;
}

bool join_usage(ledger *book, export_file *files, tco_error *err)
{
    const size_t file_count = book->files->found.count;
    size_t total = 0;
    size_t with_usage = 0;
    for (size_t i = 0; i < file_count; i++) {
        total += files[i].rows.count;
        with_usage += files[i].rows.count > 0;
    }
    if (total > MAX_ROWS) {
        return fail(err, "more than the limit of %s of usage; use the query of `tco sql reduced`",
                    format_count(MAX_ROWS, "row").text);
    }
    const size_t size = total + total / 2 + 1;
    joining join = {book, malloc(size * sizeof(key_slot)),
                    size, calloc(file_count + 1, sizeof(size_t)),
                    0,    false};
    bool ok = join.slots != NULL && join.file_ends != NULL;
    if (ok) {
        /* calloc() would fault each page twice: once to read it, and once to write. */
        explicit_bzero(join.slots, size * sizeof(key_slot));
    }
    for (size_t i = 0; ok && i < file_count; i++) {
        usage_rows own = files[i].rows;
        const bool is_first = book->rows.items == NULL;
        files[i].rows = (usage_rows){0};
        book->rows = is_first ? (usage_rows){own.items, 0, own.capacity} : book->rows;
        ok = list_reserve(&book->rows, own.count);
        add_file(&join, own.items, ok ? own.count : 0);
        join.file_ends[i] = book->rows.count;
        free(is_first ? NULL : own.items);
    }
    ok = (ok || fail_memory(err)) &&
         ((with_usage < 2 && !join.has_sums) || check_overlap(&join, err));
    free(join.slots);
    free(join.file_ends);
    return ok;
}
