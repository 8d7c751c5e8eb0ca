/* The scenario that a workbook was exported from, and the edits on Inputs, Prices and Offers. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/value_text.h"
#include "catalog/price_path.h"
#include "import/book_rows.h"
#include "io/files.h"
#include "scenario/edit.h"
#include "scenario/edit_prices.h"
#include "scenario/spellings.h"
#include "scenario/write.h"

static bool open_book(xlsx_book *out, const file_source *from, const char *path, tco_error *err)
{
    const inline_file *inlined = file_inline(from, path);
    *out = (xlsx_book){.has_strings = false};
    return (inlined != NULL || (file_check_reach(from, path, err) &&
                                (access(path, R_OK) == 0 || file_fail(path, "open", err)))) &&
           (xlsx_open(out, path, inlined, err) || fail_at(err, "%s", path));
}

/* It ends the reading at the header, or where there can be none. */
static bool look_for_header(void *context, const xlsx_row *row, tco_error *err)
{
    enum { MOST_TITLE_ROWS = 50 };
    bool *has_keys = context;
    (void)err;
    for (size_t col = 0; col < row->count && !*has_keys; col++) {
        short_text name;
        (void)snprintf(name.text, sizeof name.text, "%s", row->cells[col].text);
        *has_keys =
            field_find_any(LEVEL_WORKLOAD, text_trim(name.text, strlen(name.text))) == KEY_RUNS;
    }
    return !*has_keys && row->number < MOST_TITLE_ROWS;
}

/* The first that shows and, if asked, has a column for the runs; NULL where none does. */
static const xlsx_sheet *first_sheet(xlsx_book *file, bool with_runs)
{
    for (size_t i = 0; i < file->sheets.count; i++) {
        const xlsx_sheet *next = &file->sheets.items[i];
        bool fits = !with_runs;
        if (!next->is_hidden && with_runs) {
            tco_error unused;
            (void)xlsx_read_rows(file, next, look_for_header, &fits, &unused);
        }
        if (!next->is_hidden && fits) {
            return next;
        }
    }
    return NULL;
}

book_kind book_kind_of(const file_source *from, const char *path)
{
    if (!file_has_suffix(path, WORKBOOK_SUFFIXES)) {
        return BOOK_OTHER;
    }
    xlsx_book file;
    tco_error unused;
    const bool is_open = open_book(&file, from, path, &unused);
    const bool is_exported = is_open && xlsx_find(&file, BOOK_SCENARIO) != NULL;
    const bool is_list = is_open && !is_exported && first_sheet(&file, true) != NULL;
    xlsx_close(&file);
    return is_exported ? BOOK_EXPORTED : (is_list ? BOOK_OF_WORKLOADS : BOOK_OTHER);
}

/* A sheet's real numbers have no decimal mark, so they cannot show what one in a text means. */
static bool check_numbers_in_text(void *context, const xlsx_row *row, tco_error *err)
{
    (void)context;
    for (size_t col = 0; col < row->count; col++) {
        const xlsx_cell *each = &row->cells[col];
        const numeral read = number_read(each->text, MARK_UNKNOWN);
        if (isnan(each->number) && read.status == NUMBER_AMBIGUOUS && *read.end == '\0') {
            return fail(err,
                        "line %u, column %zu: the text " QUOTED
                        " may have thousands or decimals; make the cell a number",
                        row->number, col + 1, each->text);
        }
    }
    return true;
}

bool book_read_workload_list(const file_source *from, const char *path, char **csv, tco_error *err)
{
    xlsx_book file;
    buffer text = {0};
    bool ok = open_book(&file, from, path, err);
    const xlsx_sheet *list = ok ? first_sheet(&file, true) : NULL;
    list = ok && list == NULL ? first_sheet(&file, false) : list;
    if (list != NULL) {
        ok = (xlsx_read_rows(&file, list, check_numbers_in_text, NULL, err) &&
              xlsx_write_csv(&file, list, &text, err)) ||
             fail_at(err, "%s", path);
    }
    buffer_putc(&text, '\n');
    ok = ok && (!text.failed || fail_memory(err));
    xlsx_close(&file);
    *csv = text.data;
    return ok;
}

const char *book_cell_text(xlsx_cell content, measure kind, short_text *spare)
{
    if (!isfinite(content.number)) {
        return content.text;
    }
    *spare = value_amount_text(content.number, kind);
    return spare->text;
}

bool book_read_sheet(book_reader *work, const char *name, xlsx_row_reader take, void *context,
                     tco_error *err)
{
    const xlsx_sheet *found = xlsx_find(&work->file, name);
    return found == NULL
               ? fail(err, "its sheet %s was renamed or deleted; put it back", name)
               : xlsx_read_rows(&work->file, found, take, context, err) || fail_at(err, "%s", name);
}

static bool take_piece(void *context, const xlsx_row *row, tco_error *err)
{
    buffer *json = context;
    const char *piece = row->cells[0].text;
    const size_t length = strlen(piece);
    if (length < 2 || *piece != BOOK_PIECE_MARK || piece[length - 1] != BOOK_PIECE_MARK ||
        json->length >> 20U > SCENARIO_MAX_MIB) {
        return fail(err, "row %u was changed; export the scenario again", row->number);
    }
    buffer_add(json, piece + 1, length - 2);
    return !json->failed || fail_memory(err);
}

static bool is_as_exported(xlsx_cell now, xlsx_cell then)
{
    return isnan(now.number) ? strcmp(now.text, then.text) == 0
                             : book_numbers_agree(now.number, then.number);
}

static bool take_input(void *context, const xlsx_row *row, tco_error *err)
{
    book_reader *work = context;
    const xlsx_cell value = xlsx_cell_at(row, INPUT_COLUMN);
    const char *path = xlsx_cell_at(row, INPUT_PATH_COLUMN).text;
    const char *new_kind = xlsx_cell_at(row, INPUT_KIND_COLUMN).text;
    if (row->number == 1 || *path == '\0' ||
        is_as_exported(value, xlsx_cell_at(row, INPUT_EXPORTED_COLUMN))) {
        return true;
    }
    path_target target;
    short_text spare;
    work->edits->changed++;
    bool ok = (*value.text != '\0' || !value.is_formula || fail(err, NO_STORED_VALUE)) &&
              path_resolve(work->edited, path, &target, err) &&
              (target.key < KEY_COUNT || fail(err, "its key was changed")) &&
              scenario_set_at(work->edited, &target,
                              book_cell_text(value, fields[target.key].rule.measure, &spare), err);
    if (ok && *new_kind != '\0' && key_is_of_line(target.key)) {
        target.key = line_key(line_of_key(target.key), LINE_KIND);
        ok = scenario_set_at(work->edited, &target, new_kind, err);
    }
    return ok || fail_at(err, "row %u (%.80s)", row->number, row->cells[0].text);
}

/* They count for nothing without one. */
static bool drop_terms_of_no_commit(scenario *edited, tco_error *err)
{
    bool ok = true;
    for (key_id key = KEY_COMMIT_DISCOUNT; ok && key <= KEY_COMMIT_OVERAGE; key++) {
        ok = sheet_has(&edited->settings, KEY_COMMIT_USD, 0) ||
             !sheet_has(&edited->settings, key, 0) ||
             scenario_set(edited, fields[key].path, "", err);
    }
    return ok;
}

typedef struct {
    const char *path;
    double value;
    bool is_changed;
} price_cell;

typedef struct {
    book_reader *work;
    LIST(price_cell) seen;
} price_reading;

/* A path has no region, so it would set the price in all of them. */
static bool check_one_price(price_reading *prices, price_cell next, tco_error *err)
{
    for (const price_cell *other = prices->seen.items;
         other < prices->seen.items + prices->seen.count; other++) {
        if ((next.is_changed || other->is_changed) && strcmp(other->path, next.path) == 0 &&
            !book_numbers_agree(other->value, next.value)) {
            return fail(err, "this price has several rows, which now differ. Give them one value, "
                             "or put the change in a file for --pricing");
        }
    }
    next.path = arena_string(&prices->work->file.memory, next.path);
    return (next.path != NULL && list_add(&prices->seen, next)) || fail_memory(err);
}

static bool take_price(void *context, const xlsx_row *row, tco_error *err)
{
    price_reading *prices = context;
    const xlsx_cell value = xlsx_cell_at(row, PRICE_COLUMN);
    const char *path = xlsx_cell_at(row, PRICE_PATH_COLUMN).text;
    const char *rest = name_after(path, "prices.");
    /* Such a formula is tco's own, and follows other prices as tco does. */
    const bool is_changed =
        !is_as_exported(value, xlsx_cell_at(row, PRICE_EXPORTED_COLUMN)) &&
        !(value.is_formula && *xlsx_cell_at(row, PRICE_FOLLOWS_COLUMN).text != '\0');
    if (row->number == 1 || (rest == NULL && !is_changed)) {
        return true;
    }
    price_path parsed;
    short_text spare;
    prices->work->edits->changed += is_changed;
    return ((rest != NULL ||
             fail(err, "no scenario can hold this price; put it back as it was exported")) &&
            check_one_price(prices, (price_cell){path, value.number, is_changed}, err) &&
            (!is_changed ||
             ((*value.text != '\0' ||
               fail(err, value.is_formula ? NO_STORED_VALUE : "it is blank; type the price")) &&
              price_path_parse(rest, &parsed, err) &&
              (parsed.kind < PRICE_KIND_COUNT || fail(err, "its key was changed")) &&
              scenario_vary_price(
                  prices->work->edited, rest,
                  book_cell_text(value, price_kinds[parsed.kind].rule.measure, &spare), err)))) ||
           fail_at(err, "row %u (%.80s)", row->number, row->cells[0].text);
}

static bool take_offer(void *context, const xlsx_row *row, tco_error *err)
{
    buffer *offers = context;
    double parts[OFFER_OVERAGE];
    for (size_t part = 0; part < OFFER_OVERAGE; part++) {
        parts[part] = xlsx_cell_at(row, OFFER_FIRST_COLUMN + part).number;
    }
    if (isfinite(parts[OFFER_USD] + parts[OFFER_MONTHS] + parts[OFFER_DISCOUNT])) {
        buffer_printf(offers, " --offer %s:%s:%s", format_exact(parts[OFFER_USD]).text,
                      format_exact(parts[OFFER_MONTHS]).text,
                      value_amount_text(parts[OFFER_DISCOUNT], MEASURE_SHARE).text);
    }
    return !offers->failed || fail_memory(err);
}

static bool read_edits(book_reader *work, tco_error *err)
{
    price_reading prices = {.work = work};
    const bool ok = book_read_sheet(work, BOOK_INPUTS, take_input, work, err) &&
                    drop_terms_of_no_commit(work->edited, err) && book_read_workloads(work, err) &&
                    book_read_sheet(work, BOOK_PRICES, take_price, &prices, err) &&
                    (xlsx_find(&work->file, BOOK_OFFERS) == NULL ||
                     book_read_sheet(work, BOOK_OFFERS, take_offer, &work->edits->offers, err));
    free(prices.seen.items);
    return ok;
}

/* It is written out and read again, so that it is the scenario that a saved one would be. */
bool book_import(scenario *out, const catalog *prices, const file_source *from, const char *path,
                 book_edits *edits, tco_error *err)
{
    scenario exported = {0};
    scenario edited = {0};
    buffer json = {0};
    book_reader work = {.edited = &edited, .edits = edits};
    *out = (scenario){0};
    bool ok = open_book(&work.file, from, path, err) &&
              (book_read_sheet(&work, BOOK_SCENARIO, take_piece, &json, err) ||
               fail_at(err, "%s", path)) &&
              scenario_parse(&exported, prices,
                             &(scenario_text){.json = buffer_text(&json), .name = path}, err) &&
              scenario_resolve(&exported, &work.exported, err);
    if (ok) {
        scenario_derive(&edited, &exported);
        ok = read_edits(&work, err) || fail_at(err, "%s", path);
    }
    if (ok) {
        buffer_clear(&json);
        scenario_write_json(&edited, NULL, &json);
        ok = (!json.failed || fail_memory(err)) &&
             scenario_parse(
                 out, prices,
                 &(scenario_text){.json = buffer_text(&json), .name = path, .keep_texts = true},
                 err);
    }
    for (size_t i = 0, row = 0; ok && i < edits->moves.count; i++) {
        edits->moves.items[i].name = scenario_has_workload(out, edits->moves.items[i].name, &row)
                                         ? scenario_name(out, row)
                                         : "";
    }
    buffer_free(&json);
    resolved_free(&work.exported);
    scenario_free(&edited);
    scenario_free(&exported);
    xlsx_close(&work.file);
    return ok;
}
