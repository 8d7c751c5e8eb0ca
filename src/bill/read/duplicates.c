/* Counting each record of usage once, however the exports overlap. */
#include <assert.h>

#include "base/error.h"
#include "base/file.h"
#include "bill/read/reading.h"

enum { LOOK_AHEAD = 64, MAX_ROWS = 1U << 30U };

typedef bool (*row_test)(const usage_store *store, const charge *a, const charge *b);

typedef struct {
    usage_store *store;
    key_slot *slots;
    size_t size;
    uint32_t mask;     /* of a row's number in a slot */
    size_t *file_ends; /* of each file's rows among those that are kept */
    const export_file *files;
    LIST(uint32_t) runs_begun; /* of the sums among those */
    bool has_lookalikes;
    size_t suspect_rows; /* without an id, and like another */
    day_range suspect_days;
} merging_files;

static inline uint64_t mixed(uint64_t a, uint64_t b)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    const uint64_t product = (a ^ (b * odd >> 29U) ^ (b << 35U)) * odd;
    const uint64_t again = (product ^ product >> 31U) * odd;
    return again ^ again >> 32U;
}

/* A copy that went through a double has lost its last digits. */
static inline int64_t rough_quantity(const charge *row)
{
    const int64_t steps = 1000000;
    return charge_quantity(row).whole * steps +
           (row->atto + ATTO_PER_UNIT / steps / 3) / (ATTO_PER_UNIT / steps);
}

/* What two exports of one record agree on, whatever their columns. A sum grows with late usage, and
 * so may a row without an id. */
static inline uint64_t same_record_hash(const charge *row)
{
    switch (row->form) {
    case CHARGE_WITHOUT_ID:
        return mixed((uint64_t)row->kind << 32U | row->end_s,
                     (uint64_t)row->run << 32U | row->cluster);
    case CHARGE_SUMMED:
        return mixed(row->id_hash, 0);
    default:
        return mixed(row->form == CHARGE_LEGACY ? row->cluster : row->id_hash,
                     ((uint64_t)rough_quantity(row) << 32U) + row->end_s);
    }
}

static inline uint64_t whole_hash(const charge *row)
{
    const uint64_t amount = (uint64_t)row->atto + ((uint64_t)row->whole << 32U) + row->end_s;
    return mixed(row->id_hash + row->rest_hash + mixed(amount, row->cluster),
                 (uint64_t)row->kind << 32U | row->run);
}

static bool same_amount(const charge *a, const charge *b)
{
    return a->whole == b->whole && a->atto == b->atto && a->end_s == b->end_s;
}

static bool same_record(const usage_store *store, const charge *a, const charge *b)
{
    const uint32_t *one = store->kinds.items[a->kind].attributes;
    const uint32_t *other = store->kinds.items[b->kind].attributes;
    if (a->form != b->form || a->form == CHARGE_SUMMED) {
        return a->form == b->form && a->id_hash == b->id_hash;
    }
    if (a->form == CHARGE_WITHOUT_ID) {
        return a->kind == b->kind && a->run == b->run && a->cluster == b->cluster &&
               a->end_s == b->end_s;
    }
    const bool same_source = a->form == CHARGE_WITH_ID
                                 ? a->id_hash == b->id_hash
                                 : a->cluster == b->cluster && a->cluster != NO_KEY &&
                                       one[ATTRIBUTE_NODE_TYPE] == other[ATTRIBUTE_NODE_TYPE];
    return same_source && one[ATTRIBUTE_SKU] == other[ATTRIBUTE_SKU] && a->end_s == b->end_s &&
           rough_quantity(a) == rough_quantity(b);
}

static bool identical(const usage_store *store, const charge *a, const charge *b)
{
    (void)store;
    return a->id_hash == b->id_hash && same_amount(a, b) && a->start_s == b->start_s &&
           a->rest_hash == b->rest_hash && a->kind == b->kind && a->run == b->run &&
           a->cluster == b->cluster && a->form == b->form;
}

static inline size_t first_slot_of(const merging_files *join, uint64_t hash)
{
    return (size_t)((hash & UINT32_MAX) * join->size >> 32U);
}

/* The slot of an earlier row that passes the test, or the free one where this row belongs. */
static inline key_slot *slot_for(const merging_files *join, const charge *row, uint64_t hash,
                                 row_test test)
{
    for (size_t at = first_slot_of(join, hash);; at = at + 1 < join->size ? at + 1 : 0) {
        key_slot *slot = &join->slots[at];
        if (*slot == 0 ||
            (key_slot_may_hold(*slot, join->mask, hash) &&
             test(join->store, &join->store->charges.items[key_slot_number(*slot, join->mask)],
                  row))) {
            return slot;
        }
    }
}

static void count_suspect(merging_files *join, const charge *row)
{
    join->suspect_rows++;
    join->suspect_days = range_with(join->suspect_days, row->day);
}

/* The charges may be the store's own, which are then closed up in place. */
static void add_file(merging_files *join, const file_usage *file)
{
    charge_list *kept = &join->store->charges;
    const charge *rows = file->charges.items;
    const size_t count = file->charges.count;
    uint64_t hashes[LOOK_AHEAD];
    assert(kept->count + count <= kept->capacity && kept->count + count < join->size);
    for (size_t i = 0, sums = 0; i < count; i++) {
        for (size_t ahead = 0; i % LOOK_AHEAD == 0 && ahead < smaller(count - i, LOOK_AHEAD);
             ahead++) {
            hashes[ahead] = whole_hash(&rows[i + ahead]);
            __builtin_prefetch(&join->slots[first_slot_of(join, hashes[ahead])]);
        }
        const uint64_t hash = hashes[i % LOOK_AHEAD];
        key_slot *slot = slot_for(join, &rows[i], hash, identical);
        sums += rows[i].form == CHARGE_SUMMED;
        if (*slot != 0 && rows[i].form != CHARGE_WITHOUT_ID) {
            join->store->duplicates++;
            continue;
        }
        if (rows[i].form == CHARGE_SUMMED) {
            assert(join->runs_begun.count < join->runs_begun.capacity);
            join->runs_begun.items[join->runs_begun.count++] = file->runs_begun.items[sums - 1];
        }
        kept->items[kept->count++] = rows[i];
        if (*slot == 0) {
            *slot = key_slot_of(hash, join->mask, kept->count - 1);
        } else {
            kept->items[key_slot_number(*slot, join->mask)].has_lookalike = true;
            kept->items[kept->count - 1].has_lookalike = true;
            join->has_lookalikes = true;
            count_suspect(join, &kept->items[kept->count - 1]);
        }
    }
}

static size_t file_of(const merging_files *join, size_t row)
{
    size_t file = 0;
    while (join->file_ends[file] <= row) {
        file++;
    }
    return file;
}

static bool fail_overlap(const merging_files *join, size_t row, size_t other_row, const char *how,
                         tco_error *err)
{
    const input_file *files = join->store->files->found.items;
    return fail(err,
                "%s and %s both have usage of %s, %s, so it would count twice. Give one export for "
                "each day",
                file_display_name(files[file_of(join, other_row)].path),
                file_display_name(files[file_of(join, row)].path),
                format_day(join->store->charges.items[row].day).text, how);
}

/* Within one file such rows are different usage whose ids were redacted. */
static bool check_records(merging_files *join, tco_error *err)
{
    const charge_list *kept = &join->store->charges;
    memset(join->slots, 0, join->size * sizeof *join->slots);
    for (size_t i = 0, file = 0; i < kept->count; i++) {
        while (join->file_ends[file] <= i) {
            file++;
        }
        const uint64_t hash = same_record_hash(&kept->items[i]);
        key_slot *slot = slot_for(join, &kept->items[i], hash, same_record);
        const uint32_t earlier = key_slot_number(*slot, join->mask);
        const bool repeats =
            earlier != NO_KEY && (kept->items[i].form == CHARGE_SUMMED ||
                                  (file > 0 && earlier < join->file_ends[file - 1]));
        if (repeats && kept->items[i].form != CHARGE_WITHOUT_ID) {
            return fail_overlap(join, i, earlier,
                                "with other columns or values for the same record", err);
        }
        if (repeats && !kept->items[i].has_lookalike) {
            count_suspect(join, &kept->items[i]);
            if (rough_quantity(&kept->items[i]) == rough_quantity(&kept->items[earlier])) {
                kept->items[i].has_lookalike = kept->items[earlier].has_lookalike = true;
                join->has_lookalikes = true;
            }
        }
        *slot = *slot == 0 ? key_slot_of(hash, join->mask, i) : *slot;
    }
    return true;
}

/* Rows without ids are matched on all of their columns, so those must be the same. */
static bool have_other_columns(const export_file *a, const export_file *b)
{
    return a->has_header && b->has_header && (a->format != b->format || a->columns != b->columns);
}

typedef struct {
    size_t row, file;
} row_place;

/* Two files may have a workspace's day only if their rows can be matched one by one. */
static bool check_forms(const merging_files *join, tco_error *err)
{
    const usage_store *store = join->store;
    key_set days = {0};
    LIST(row_place) firsts = {0};
    bool ok = true;
    for (size_t i = 0, file = 0; ok && i < store->charges.count; i++) {
        while (join->file_ends[file] <= i) {
            file++;
        }
        const charge *row = &store->charges.items[i];
        const uint32_t key[] = {store->kinds.items[row->kind].attributes[ATTRIBUTE_WORKSPACE],
                                row->day};
        const uint32_t day = key_add(&days, key, sizeof key);
        ok = (day != NO_KEY && (day < firsts.count || list_add(&firsts, (row_place){i, file}))) ||
             fail_memory(err);
        const row_place first = ok ? firsts.items[day] : (row_place){i, file};
        if (first.file != file &&
            (store->charges.items[first.row].form != row->form ||
             (row->form == CHARGE_WITHOUT_ID &&
              have_other_columns(&join->files[first.file], &join->files[file])))) {
            ok = fail_overlap(join, i, first.row, "in forms that cannot be matched", err);
        }
    }
    key_set_free(&days);
    free(firsts.items);
    return ok;
}

static bool has_unlike_forms(const merging_files *join)
{
    const charge_list *kept = &join->store->charges;
    const export_file *known = NULL;
    for (size_t i = 0, file = 0; i < kept->count; file++) {
        const export_file *own = &join->files[file];
        if (i < join->file_ends[file] && kept->items[i].form == CHARGE_WITHOUT_ID) {
            known = known != NULL && known->has_header ? known : own;
            if (have_other_columns(known, own)) {
                return true;
            }
        }
        for (; i < join->file_ends[file]; i++) {
            if (kept->items[i].form != kept->items[0].form) {
                return true;
            }
        }
    }
    return false;
}

/* Exports are made by the day, so an overlap repeats all that a file has of a day, which chance
 * hardly does. Gives the days of that kind. `single` has room for any day. */
static day_range find_repeated_days(const merging_files *join, size_t file, uint32_t *single)
{
    const charge *rows = join->store->charges.items;
    const size_t first = file > 0 ? join->file_ends[file - 1] : 0;
    const uint32_t stamp = (uint32_t)file + 1;
    day_range repeated = NO_DAYS;
    for (size_t i = first; i < join->file_ends[file]; i++) {
        single[rows[i].day] = rows[i].has_lookalike ? single[rows[i].day] : stamp;
    }
    for (size_t i = first; i < join->file_ends[file]; i++) {
        if (single[rows[i].day] != stamp) {
            repeated = range_with(repeated, rows[i].day);
        }
    }
    return repeated;
}

static bool check_lookalikes(const merging_files *join, tco_error *err)
{
    const file_list *files = join->store->files;
    uint32_t *single = calloc(UINT16_MAX + 1, sizeof *single);
    if (single == NULL) {
        return fail_memory(err);
    }
    day_range repeated = NO_DAYS;
    size_t named = 0;
    for (size_t file = files->found.count; file-- > 0;) {
        const day_range own = find_repeated_days(join, file, single);
        if (own.first <= own.last) {
            repeated = range_with(repeated, own.first);
            repeated = range_with(repeated, own.last);
            named = file;
        }
    }
    free(single);
    return repeated.first > repeated.last ||
           fail(err,
                "%s: the usage of %s is there more than once, so the exports seem to overlap. "
                "Without record_id, tco cannot tell a copy from more usage. Give each day once, or "
                "export with the query of `tco sql usage`",
                file_display_name(files->found.items[named].path), format_days(repeated).text);
}

static bool warn_of_repeats(const merging_files *join)
{
    usage_store *store = join->store;
    return (store->duplicates == 0 ||
            list_add(&store->warnings, (bill_warning){.kind = WARN_DUPLICATES,
                                                      .amount = (double)store->duplicates})) &&
           (join->suspect_rows == 0 ||
            list_add(&store->warnings, (bill_warning){.kind = WARN_MAY_OVERLAP,
                                                      .amount = (double)join->suspect_rows,
                                                      .days = join->suspect_days}));
}

static bool check_overlap(merging_files *join, size_t files_with_usage, tco_error *err)
{
    if ((files_with_usage > 1 || join->runs_begun.count > 0) &&
        !(check_records(join, err) && (!has_unlike_forms(join) || check_forms(join, err)))) {
        return false;
    }
    return (!join->has_lookalikes || check_lookalikes(join, err)) &&
           (warn_of_repeats(join) || fail_memory(err));
}

bool reading_join_charges(usage_store *store, export_file *files, tco_error *err)
{
    const size_t file_count = store->files->found.count;
    size_t total = 0;
    size_t with_usage = 0;
    for (size_t i = 0; i < file_count; i++) {
        total += files[i].rows.charges.count;
        with_usage += files[i].rows.charges.count > 0;
    }
    if (total > MAX_ROWS) {
        return fail(err,
                    "the usage has more than the limit of %s. Export it with the query of `tco sql "
                    "reduced`",
                    format_count(MAX_ROWS, "row").text);
    }
    const size_t size = total + total / 2 + 1;
    merging_files join = {.store = store,
                          .slots = malloc(size * sizeof(key_slot)),
                          .size = size,
                          .mask = UINT32_MAX >> __builtin_clz((uint32_t)total | 1U),
                          .file_ends = calloc(file_count + 1, sizeof(size_t)),
                          .files = files,
                          .suspect_days = NO_DAYS};
    bool ok = join.slots != NULL && join.file_ends != NULL;
    if (ok) {
        /* calloc() would fault each page twice: once to read it, and once to write. */
        explicit_bzero(join.slots, size * sizeof(key_slot));
    }
    for (size_t i = 0; ok && i < file_count; i++) {
        const file_usage own = files[i].rows;
        const bool is_first = store->charges.items == NULL;
        files[i].rows.charges = (charge_list){0};
        if (is_first) {
            store->charges = (charge_list){own.charges.items, 0, own.charges.capacity};
        }
        ok = list_reserve(&store->charges, own.charges.count) &&
             list_reserve(&join.runs_begun, own.runs_begun.count);
        if (ok) {
            add_file(&join, &own);
        }
        join.file_ends[i] = store->charges.count;
        free(is_first ? NULL : own.charges.items);
    }
    ok = (ok || fail_memory(err)) && check_overlap(&join, with_usage, err);
    for (size_t i = 0, sums = 0; ok && i < store->charges.count; i++) {
        charge *row = &store->charges.items[i];
        assert(row->form != CHARGE_SUMMED || sums < join.runs_begun.count);
        row->runs_begun = row->form == CHARGE_SUMMED ? join.runs_begun.items[sums++] : 0;
    }
    free(join.runs_begun.items);
    free(join.slots);
    free(join.file_ends);
    return ok;
}
