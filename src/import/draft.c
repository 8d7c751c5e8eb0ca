#include "import/draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "base/order.h"
#include "base/text.h"
#include "import/match.h"
#include "model/evaluation.h"
#include "scenario/key_words.h"
#include "scenario/left_out.h"
#include "scenario/other_spend.h"
#include "scenario/write.h"

enum { SENTENCE_BYTES = 1024 };

bool draft_open(draft *out, const catalog *prices, const file_source *files, const char *into,
                const char *earlier, tco_error *err)
{
    *out = (draft){.prices = prices, .fills_in = into != NULL || earlier != NULL};
    scenario *result = &out->result;
    const scenario_text text = {earlier, into != NULL ? into : "the imported scenario",
                                .csv = NULL};
    const bool is_open =
        earlier != NULL ? scenario_parse(result, prices, &text, err)
        : into != NULL
            ? scenario_load(result, prices, (scenario_text){.name = into, .files = files}, err)
            : scenario_start(result, prices, text.name, err);
    if (!is_open) {
        return false;
    }
    if (!cJSON_IsArray(json_member(result->origin.document, "workloads"))) {
        return fail(err,
                    "%s keeps its workloads in a CSV, which --into cannot fill in. Move them into "
                    "the scenario first",
                    result->file);
    }
    result->has_uncertain = true; /* as the evidence may make it */
    out->is_merged = arena_zeroed(&result->memory, result->workloads.rows + 1, sizeof(bool));
    match_index(out);
    return (out->is_merged != NULL && !out->failed) || fail_memory(err);
}

void draft_free(draft *out)
{
    scenario_free(&out->result);
    key_set_free(&out->new_names);
    key_set_free(&out->jobs);
    key_set_free(&out->retired);
    free(out->new_cells.items);
    free(out->first_links.items);
    free(out->links.items);
    free(out->candidates.items);
    free(out->omissions.items);
    buffer_free(&out->note);
    buffer_free(&out->scratch);
    free(out->remarks.items);
}

bool draft_check(draft *out, bool ok, const tco_error *why)
{
    if (!ok && !out->failed) {
        out->failed = true;
        out->failure = *why;
    }
    return ok;
}

bool draft_check_memory(draft *out, bool enough)
{
    tco_error why;
    return draft_check(out, enough || fail_memory(&why), &why);
}

const char *draft_keep(draft *out, const char *text)
{
    const char *copy = arena_string(&out->result.memory, text);
    return draft_check_memory(out, copy != NULL) ? copy : "";
}

cell draft_get(const draft *out, size_t row, key_id key)
{
    const sheet *defaults = &out->result.defaults;
    if (row != NO_WORKLOAD) {
        return scenario_get(&out->result, key, row);
    }
    return sheet_has(defaults, key, 0) ? sheet_get(defaults, key, 0)
                                       : (cell){fields[key].fallback, NULL};
}

bool draft_has_fact(const draft *out, size_t row, key_id key)
{
    const bool is_given = row != NO_WORKLOAD ? scenario_source(&out->result, key, row) != NULL
                                             : sheet_has(&out->result.defaults, key, 0);
    return is_given && (fields[key].type != FIELD_NUMBER ||
                        value_form(draft_get(out, row, key).text) != FORM_ASSUMED);
}

static void remark_on_change(draft *out, key_id key, double before, double after)
{
    const measure kind = fields[key].rule.measure;
    const bool is_line = key_is_of_line(key);
    const short_text now =
        is_line ? format_money(catalog_currency(out->prices), after) : amount_format(after, kind);
    const short_text was =
        is_line ? format_money(catalog_currency(out->prices), before) : amount_format(before, kind);
    buffer words = {0};
    key_write_label(key, &words);
    if (is_line) {
        buffer_printf(&words, " of " QUOTED, spend_line_name(&out->result, line_of_key(key)));
    }
    draft_remark(out, "The %s is now %s, in place of %s.", buffer_text(&words), now.text, was.text);
    (void)draft_check_memory(out, !words.failed);
    buffer_free(&words);
}

void draft_set(draft *out, const char *path, const char *text)
{
    scenario *result = &out->result;
    path_target target;
    tco_error why;
    if (!draft_check(out, path_resolve(result, path, &target, &why), &why)) {
        return;
    }
    const sheet *table = target.kind == PATH_DEFAULT ? &result->defaults : &result->settings;
    const double before = sheet_get(table, target.key, 0).number;
    const bool ok = scenario_set_at(result, &target, text, &why) || fail_at(&why, "%s", path);
    const double after = sheet_get(table, target.key, 0).number;
    if (draft_check(out, ok, &why) && fields[target.key].type == FIELD_NUMBER &&
        fabs(after - before) > 0) {
        remark_on_change(out, target.key, before, after);
    }
}

static const char *keep_printable(draft *out, const char *text)
{
    char *copy = arena_copy(&out->result.memory, text,
                            text_valid_length(text, strnlen(text, SENTENCE_BYTES)));
    if (!draft_check_memory(out, copy != NULL)) {
        return "";
    }
    text_make_printable(copy);
    return copy;
}

void draft_leave_out(draft *out, omission entry)
{
    entry.name = keep_printable(out, entry.name);
    entry.because = keep_printable(out, entry.because);
    draft_retire(out, entry.name);
    (void)draft_check_memory(out, list_add(&out->omissions, entry));
}

void draft_retire(draft *out, const char *name)
{
    if (out->result.left_out_count > 0) {
        (void)draft_check_memory(out, key_add(&out->retired, name, strlen(name)) != NO_KEY);
    }
}

static int compare_subjects(const omission *a, const omission *b)
{
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : text_order(a->field, b->field);
}

static int compare_omissions(const void *one, const void *other)
{
    const omission *a = one;
    const omission *b = other;
    const int order = compare_subjects(a, b);
    return order != 0 ? order : strcmp(a->because, b->because);
}

/* The entry for those from *next on that have one name and field. It has the first one's reason. */
static left_out_entry join_omissions(draft *out, size_t *next)
{
    const omission *first = &out->omissions.items[*next];
    uint64_t digest = 0;
    for (;
         *next < out->omissions.count && compare_subjects(first, &out->omissions.items[*next]) == 0;
         ++*next) {
        digest += out->omissions.items[*next].fingerprint;
    }
    char digits[2 * sizeof digest + 1];
    (void)snprintf(digits, sizeof digits, "%016" PRIx64, digest);
    return (left_out_entry){first->name, first->field, first->because, draft_keep(out, digits)};
}

static bool write_left_out(draft *out, tco_error *err)
{
    scenario *result = &out->result;
    left_out_entry *entries = arena_alloc(
        &result->memory, result->left_out_count + out->omissions.count + 1, sizeof *entries);
    if (entries == NULL) {
        return fail_memory(err);
    }
    size_t count = 0;
    for (size_t i = 0; i < result->left_out_count; i++) {
        entries[count] = result->left_out[i];
        count +=
            key_find(&out->retired, entries[count].name, strlen(entries[count].name)) == NO_KEY;
    }
    list_sort(&out->omissions, compare_omissions);
    for (size_t next = 0; next < out->omissions.count;) {
        entries[count++] = join_omissions(out, &next);
    }
    return count + result->left_out_count == 0 || left_out_replace(result, entries, count, err);
}

/* Gives its text. */
static const char *add_remark(draft *out, remark_rank rank, double monthly_usd, const char *format,
                              va_list arguments) VPRINTF_LIKE(4);

static const char *add_remark(draft *out, remark_rank rank, double monthly_usd, const char *format,
                              va_list arguments)
{
    char sentence[SENTENCE_BYTES];
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    const import_remark next = {rank, monthly_usd, out->remarks.count,
                                keep_printable(out, sentence), NULL};
    (void)draft_check_memory(out, list_add(&out->remarks, next));
    return next.text;
}

void draft_remark(draft *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)add_remark(out, REMARK_ALWAYS_SHOWN, NAN, format, arguments);
    va_end(arguments);
}

void draft_warn(draft *out, double monthly_usd, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)add_remark(out, REMARK_WARNING, fabs(monthly_usd), format, arguments);
    va_end(arguments);
}

void draft_detail(draft *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)add_remark(out, REMARK_DETAIL, NAN, format, arguments);
    va_end(arguments);
}

void draft_note(draft *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = add_remark(out, REMARK_DETAIL, NAN, format, arguments);
    va_end(arguments);
    draft_keep_in_note(out, "%s", sentence);
}

void draft_keep_in_note(draft *out, const char *format, ...)
{
    if (out->fills_in) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    buffer_puts(&out->note, out->note.length > 0 ? " " : "");
    buffer_vprintf(&out->note, format, arguments);
    va_end(arguments);
}

void name_tally_add(name_tally *tally, const char *name)
{
    if (tally->count++ < NAMES_SHOWN) {
        tally->names[tally->count - 1] = name;
    }
}

const char *draft_names(draft *out, const name_tally *workloads)
{
    buffer names = {0};
    for (size_t i = 0; i < workloads->count && i < NAMES_SHOWN; i++) {
        const char *before = i + 1 == workloads->count ? " and " : ", ";
        buffer_printf(&names, "%s" QUOTED, i > 0 ? before : "", workloads->names[i]);
    }
    if (workloads->count > NAMES_SHOWN) {
        buffer_printf(&names, " and %s more",
                      format_number((double)(workloads->count - NAMES_SHOWN), 1).text);
    }
    const char *kept = buffer_keep(&names, &out->result.memory);
    (void)draft_check_memory(out, !names.failed);
    buffer_free(&names);
    return kept;
}

/* A valid scenario that cannot be priced yet is no failure. */
static bool check_and_price(const scenario *result, draft_summary *summary, tco_error *err)
{
    evaluation *priced = calloc(1, sizeof *priced);
    if (priced == NULL) {
        return fail_memory(err);
    }
    const bool has_begun = evaluation_begin(priced, result, (evaluation_request){0}, err);
    summary->monthly_usd = summary->other_monthly_usd = NAN;
    if (has_begun && evaluation_check_today(priced, err)) {
        frame *values = &priced->values;
        const model *terms = &priced->terms;
        summary->monthly_usd = frame_value(values, terms->today.monthly_usd);
        summary->other_monthly_usd =
            frame_value(values, terms->today.whole_usd) - summary->monthly_usd;
        summary->rests_on_assumptions = frame_value(values, terms->today_assumed_count) +
                                            frame_value(values, terms->today.assumed) !=
                                        0;
    }
    bool ok = !priced->values.failed || fail_memory(err);
    evaluation_free(priced);
    free(priced);
    if (!has_begun) {
        resolved inputs = {0};
        ok = err->status != TCO_NO_MEMORY && scenario_resolve(result, &inputs, err);
        resolved_free(&inputs);
    }
    return ok;
}

/* The cells are freed before the text is made, as each is a good part of an import's memory. */
static bool add_new_workloads(draft *out, size_t count, tco_error *err)
{
    const bool ok = scenario_add_workloads(&out->result, count, out->new_cells.items,
                                           out->new_cells.count, err);
    free(out->new_cells.items);
    memset(&out->new_cells, 0, sizeof out->new_cells);
    return ok;
}

static bool check_size(const buffer *json, size_t workloads, tco_error *err)
{
    return json->length <= (size_t)SCENARIO_MAX_MIB << 20U ||
           fail(err,
                "a scenario of these %s would take more than the limit of %d MiB. Import one "
                "workspace at a time, or fewer days with --since",
                format_count((double)workloads, "workload").text, SCENARIO_MAX_MIB);
}

bool draft_write(draft *out, buffer *json, draft_summary *summary, tco_error *err)
{
    scenario *result = &out->result;
    *summary = (draft_summary){.added = key_count(&out->new_names)};
    for (size_t row = 0; row < result->workloads.rows; row++) {
        summary->matched += out->is_merged[row];
    }
    summary->workloads = result->workloads.rows + summary->added;
    if (out->note.length > 0) {
        draft_set(out, fields[KEY_SCENARIO_NOTE].path, buffer_text(&out->note));
    }
    const bool ok = !out->failed && write_left_out(out, err) &&
                    draft_check_memory(out, !out->note.failed && !out->scratch.failed) &&
                    !out->failed && add_new_workloads(out, summary->added, err) &&
                    check_and_price(result, summary, err);
    if (out->failed) {
        *err = out->failure;
    }
    if (ok) {
        scenario_write_json(result, NULL, json);
    }
    return ok && check_size(json, summary->workloads, err);
}
