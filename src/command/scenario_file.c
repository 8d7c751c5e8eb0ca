#include "command/scenario_file.h"

#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/order.h"
#include "command/examples.h"
#include "import/book_import.h"
#include "model/evaluation.h"
#include "scenario/edit.h"
#include "scenario/write.h"

/* Each mistake in a workload takes a pricing of the rest to find. */
enum { MOST_WORKLOADS_SEARCHED = 20000, MOST_MOVES_SHOWN = 20 };

/* A gate that passed on an example would hide that its file is missing. */
static const char *example_named(const invocation *call, const char *path)
{
    static const char folder[] = "scenarios/";
    const char *name = strncmp(path, folder, strlen(folder)) == 0 ? path + strlen(folder) : path;
    const bool is_gate = call->chosen->run == run_check || call->chosen->run == run_diff;
    tco_error unused;
    return example_text(name) != NULL && !is_gate && file_inline(call->files, path) == NULL &&
                   file_check_reach(call->files, path, &unused) && access(path, F_OK) != 0
               ? name
               : NULL;
}

bool is_scenario_home(const invocation *call, const char *path, const scenario *opened)
{
    const char *table = opened->workloads.file;
    return example_named(call, path) == NULL &&
           !file_has_suffix(path, TABLE_SUFFIXES YAML_SUFFIXES) &&
           (table == NULL || !file_has_suffix(table, WORKBOOK_SUFFIXES));
}

static int highest_first(const void *a, const void *b)
{
    return ORDER_OF(*(const size_t *)b, *(const size_t *)a);
}

static bool can_be_priced(const scenario *source, tco_error *err)
{
    evaluation *priced = calloc(1, sizeof *priced);
    const bool ok = (priced != NULL || fail_memory(err)) &&
                    evaluation_begin(priced, source, (evaluation_request){0}, err) &&
                    evaluation_check_today(priced, err);
    if (priced != NULL) {
        evaluation_free(priced);
    }
    free(priced);
    return ok;
}

/* Takes each workload out that has a mistake, and prices the rest. */
static void find_more_mistakes(const scenario *source, mistake_list *found)
{
    scenario rest;
    tco_error err;
    scenario_derive(&rest, source);
    list_sort(&found->rows, highest_first);
    bool goes_on = !found->hides_others && source->workloads.rows <= MOST_WORKLOADS_SEARCHED;
    for (size_t i = 0; goes_on && i < found->rows.count; i++) {
        goes_on = (i > 0 && found->rows.items[i] == found->rows.items[i - 1]) ||
                  scenario_remove_workload(&rest, found->rows.items[i], &err);
    }
    rest.mistakes = found;
    while (goes_on) {
        found->blamed_row = 0;
        goes_on = !can_be_priced(&rest, &err) && mistakes_keep(found, NULL, SIZE_MAX, &err) &&
                  found->blamed_row > 0 &&
                  scenario_remove_workload(&rest, found->blamed_row - 1, &err);
    }
    scenario_free(&rest);
}

/* The last becomes the call's error, unless it has one that is to stay. */
static bool report_mistakes(invocation *call, mistake_list *found, bool has_error)
{
    char *rest = found->lines.data;
    for (size_t i = 0; !found->lines.failed && i < found->count; i++) {
        const char *line = strsep(&rest, "\n");
        if (has_error || i + 1 < found->count) {
            document_message(call->doc, "%s", line);
        } else {
            error_set(&call->err, TCO_BAD_INPUT, "%s", line);
        }
    }
    if (found->count == MAX_MISTAKES) {
        error_append(&call->err, ". There may be more mistakes after this one");
    }
    return found->lines.failed && fail_memory(&call->err);
}

void report_other_mistakes(invocation *call, const scenario *source)
{
    mistake_list found = {0};
    if (call->err.status == TCO_BAD_INPUT || call->err.status == TCO_UNAVAILABLE) {
        find_more_mistakes(source, &found);
    }
    if (found.count > 1 &&
        strncmp(buffer_text(&found.lines), call->err.message, strlen(call->err.message)) == 0) {
        const tco_status status = call->err.status;
        (void)report_mistakes(call, &found, false);
        call->err.status = status;
    }
    mistakes_free(&found);
}

bool open_scenario_file(invocation *call, scenario_text how, const catalog *prices, scenario *out)
{
    const char *path = how.name;
    if (book_kind_of(call->files, path) == BOOK_EXPORTED) {
        book_edits edits = {0};
        const bool ok = book_import(out, prices, call->files, path, &edits, &call->err);
        book_edits_free(&edits);
        return ok;
    }
    const file_source shipped = example_files();
    const char *example = example_named(call, path);
    if (example != NULL) {
        document_message(call->doc,
                         "There is no file %s here, so this is the example that comes with tco.",
                         path);
    }
    mistake_list found = {0};
    how.name = example != NULL ? example : path;
    how.files = example != NULL ? &shipped : call->files;
    how.mistakes = &found;
    bool ok = scenario_load(out, prices, how, &call->err);
    if (found.count > 0) {
        if (ok) {
            find_more_mistakes(out, &found);
        }
        ok = report_mistakes(call, &found, !ok);
    }
    mistakes_free(&found);
    return ok;
}

static void describe_edits(document *doc, const char *path, const book_edits *edits)
{
    const struct {
        size_t count;
        const char *noun, *verb;
    } parts[] = {{edits->changed, "value", "changed"},
                 {edits->added, "workload", "added"},
                 {edits->removed, "workload", "removed"}};
    buffer *text = document_scratch(doc);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count > 0) {
            buffer_printf(text, "%s%s %s", text->length > 0 ? ", " : "",
                          format_count((double)parts[i].count, parts[i].noun).text, parts[i].verb);
        }
    }
    document_message(doc, "Read %s: %s since it was exported.", path,
                     text->length > 0 ? buffer_text(text) : "no value changed");
}

/* A scenario says where work runs today, and has no place for moves or offers. */
static void describe_choices(document *doc, const char *output_path, const book_edits *edits)
{
    buffer *words = document_scratch(doc);
    shell_write_word(output_path != NULL ? output_path : "FILE", words);
    const char *file = document_text(doc, buffer_text(words));
    words = document_scratch(doc);
    for (size_t i = 0; i < smaller(edits->moves.count, MOST_MOVES_SHOWN); i++) {
        const book_move *next = &edits->moves.items[i];
        buffer_puts(words, " --set ");
        const char *edit =
            arena_printf(&doc->memory, "workloads.%s.current=%s", next->name, option_ids[next->to]);
        shell_write_word(document_check(doc, edit != NULL) ? edit : "", words);
    }
    if (edits->moves_changed && edits->moves.count > 0 && edits->moves.count <= MOST_MOVES_SHOWN) {
        document_message(
            doc,
            "Its moves are not tco's, and a scenario holds none. To price them: tco scenario %s%s",
            file, buffer_text(words));
    } else if (edits->moves_changed) {
        document_message(doc, "Its moves are not tco's, and a scenario holds none. It has %s.",
                         format_count((double)edits->moves.count, "move").text);
    }
    if (edits->offers.length > 0) {
        document_message(doc, "To weigh its offers: tco commit %s%s", file,
                         buffer_text(&edits->offers));
    }
}

bool import_workbook(invocation *call, const char *path, const char *output_path, buffer *json)
{
    scenario read;
    book_edits edits = {0};
    const bool is_exported = book_kind_of(call->files, path) == BOOK_EXPORTED;
    const bool ok =
        is_exported ? book_import(&read, &call->prices, call->files, path, &edits, &call->err)
                    : open_scenario_file(call, (scenario_text){.name = path}, &call->prices, &read);
    if (ok && is_exported) {
        buffer_puts(json, read.origin.json_text);
        describe_edits(call->doc, path, &edits);
        describe_choices(call->doc, output_path, &edits);
    } else if (ok) {
        scenario_write_whole(&read, true, json);
    }
    book_edits_free(&edits);
    scenario_free(&read);
    return ok && (!json->failed || fail_memory(&call->err));
}
