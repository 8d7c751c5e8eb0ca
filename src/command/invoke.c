/* From a command's words to its document and exit status. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "catalog/overlay.h"
#include "command/default_overlay.h"
#include "command/importing.h"
#include "command/scenario_file.h"
#include "import/book_import.h"
#include "io/tree.h"
#include "report/render/formats.h"
#include "scenario/edit.h"

/* It takes the scenario's place off the operands. Evidence may fill all that the command leaves. */
static bool take_input(invocation *call, const command *chosen, scenario_input *input)
{
    arguments *args = &call->args;
    *input = (scenario_input){.paths = args->operands};
    if (call->repl == NULL && (chosen->traits & READS_SCENARIO) != 0) {
        if (args->operand_count == 0) {
            return fail(&call->err, "missing FILE");
        }
        const bool ends_in_workbook =
            chosen->run == run_export &&
            file_has_suffix(args->operands[args->operand_count - 1], ".xlsx");
        const size_t own = ends_in_workbook ? chosen->most_operands : chosen->least_operands;
        *input = scenario_input_of(call, args->operands,
                                   args->operand_count > own ? args->operand_count - own : 1);
        input->count = input->is_evidence ? input->count : 1;
        args->operands += input->count;
        args->operand_count -= input->count;
    }
    if (args->operand_count < chosen->least_operands) {
        return fail(&call->err, "missing %s", chosen->operands);
    }
    return (args->operand_count <= chosen->most_operands ||
            fail(&call->err, "extra operand " QUOTED, args->operands[chosen->most_operands])) &&
           (input->count == 0 || check_import_flags(call, input->is_evidence));
}

/* The amount of --offer is the part before its first colon. */
static bool put_in_dollars(invocation *call, given_flag *given)
{
    const size_t length = strcspn(given->value, ":");
    const char *amount = arena_copy(&call->args.memory, given->value, length);
    short_text dollars;
    if (amount == NULL || !currency_read(&call->exchange, amount, &dollars, &call->err)) {
        return amount == NULL ? fail_memory(&call->err)
                              : fail_at(&call->err, "--%s", flags[given->id].name);
    }
    if (*dollars.text != '\0') {
        given->value =
            arena_printf(&call->args.memory, "%s%s", dollars.text, given->value + length);
    }
    return given->value != NULL || fail_memory(&call->err);
}

/* The REPL's own rates and currency hold for each of its commands. */
static bool read_currencies(invocation *call)
{
    given_flag *const end = call->args.given + call->args.given_count;
    call->exchange = call->prices.exchange != NULL ? *call->prices.exchange : call->exchange;
    call->prices.exchange = &call->exchange;
    call->doc->shown_in = &call->exchange.shown;
    for (const given_flag *given = call->args.given; given < end; given++) {
        if (given->id == FLAG_RATE &&
            !currency_add_rate(&call->exchange, given->value, &call->err)) {
            return fail_at(&call->err, "--rate %.40s", given->value);
        }
    }
    const given_flag *shown = argument_given(&call->args, FLAG_CURRENCY);
    if (shown != NULL && !currency_show(&call->exchange, shown->value, &call->err)) {
        return fail_at(&call->err, "--currency");
    }
    const output_format format = invocation_format(call, FORMAT_TABLE);
    if (format == FORMAT_JSON || format == FORMAT_CSV) {
        call->exchange.shown = (currency){.usd = 0};
    }
    const flag_set amounts = FLAG(BUDGET) | FLAG(TOTAL_BUDGET) | FLAG(COMMIT_LEFT) |
                             FLAG(MAX_RUN_COST) | FLAG(OFFER) | FLAG(MAX_INCREASE);
    bool ok = true;
    for (given_flag *given = call->args.given; ok && given < end; given++) {
        ok = !flag_set_has(amounts, given->id) || put_in_dollars(call, given);
    }
    return ok;
}

static bool add_overlays(invocation *call)
{
    for (size_t i = 0; i < call->args.given_count; i++) {
        const given_flag *given = &call->args.given[i];
        if (given->id == FLAG_PRICING &&
            !overlay_add_file(&call->prices, call->files, given->value, &call->err)) {
            return false;
        }
    }
    return true;
}

bool apply_sets(const arguments *args, scenario *source, tco_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < args->given_count; i++) {
        const char *assignment = args->given[i].value;
        if (args->given[i].id == FLAG_SET) {
            const size_t length = strcspn(assignment, "=");
            char *path = strndup(assignment, length);
            ok = (path != NULL || fail_memory(err)) &&
                 (scenario_set(source, path, assignment + length + 1, err) ||
                  fail_at(err, "--set %.200s", assignment));
            free(path);
        }
    }
    return ok;
}

static void release_scenario(void *source)
{
    scenario_free(source);
}

/* In the REPL, --set and --pricing hold for the one command. */
static exit_status run_on_scenario(invocation *call, const command *chosen, scenario_input input)
{
    scenario *source = document_hold(call->doc, sizeof *source, release_scenario);
    bool ok = source != NULL || fail_memory(&call->err);
    if (ok && input.count > 0) {
        input.is_only_priced = (chosen->traits & QUOTES_SCENARIO) == 0 &&
                               argument_given(&call->args, FLAG_EXPLAIN) == NULL;
        ok = open_scenario(call, input, &call->prices, source);
    } else if (ok) {
        scenario_derive(source, call->source);
        source->base = &call->prices;
    }
    call->source = source;
    if (!ok || !apply_sets(&call->args, source, &call->err)) {
        return EXIT_BAD_INPUT;
    }
    const exit_status status = chosen->run(call);
    if (status == EXIT_BAD_INPUT && input.count > 0) {
        report_other_mistakes(call, source);
    }
    return status;
}

/* So that a next step reads the same input. */
static void describe_input(invocation *call, const command *chosen, scenario_input input)
{
    const arguments *args = &call->args;
    const char *imports = input.is_evidence ? repeat_import_flags(call) : "";
    const char *edits = repeat_flags(call, FLAG(SET) | FLAG(PRICING) | FLAG(RATE) | FLAG(CURRENCY));
    buffer *words = document_scratch(call->doc);
    const size_t count = (chosen->traits & READS_SCENARIO) != 0 ? input.count : args->operand_count;
    for (size_t i = 0; i < count; i++) {
        const char *path = input.paths[i];
        buffer_putc(words, ' ');
        shell_write_word(path, words);
        call->doc->input_was_piped = call->doc->input_was_piped || strcmp(path, "-") == 0 ||
                                     strncmp(path, "/dev/", strlen("/dev/")) == 0;
    }
    buffer_printf(words, "%s%s", imports, edits);
    call->doc->program = call->repl != NULL ? "" : "tco ";
    call->doc->input_words = document_text(call->doc, buffer_text(words));
}

static exit_status run(invocation *call, const command *chosen)
{
    scenario_input input;
    if (chosen == NULL ? !fail(&call->err, "missing command, such as `tco scenario FILE`")
                       : !take_input(call, chosen, &input) || !read_currencies(call)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    describe_input(call, chosen, input);
    if (!default_overlay_add(call) || !add_overlays(call)) {
        return EXIT_BAD_INPUT;
    }
    return (chosen->traits & READS_SCENARIO) != 0 ? run_on_scenario(call, chosen, input)
                                                  : chosen->run(call);
}

static exit_status dispatch(invocation *call, size_t count, char *const *words)
{
    const size_t names = count > 0 && words[0][0] != '-';
    if (names > 0 && !command_find(call->menu, words[0], &call->chosen, &call->err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    const command *chosen = call->chosen;
    const bool takes_line =
        chosen != NULL && (chosen->traits & TAKES_LINE) != 0 && (count < 2 || words[1][0] != '-');
    const flag_set accepted = chosen != NULL
                                  ? chosen->flags | command_import_flags(call->menu, chosen)
                                  : FLAGS_OF_ANY_COMMAND;
    if (!takes_line &&
        !arguments_parse(count - names, words + names, accepted, &call->args, &call->err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    if (argument_given(&call->args, FLAG_VERSION) != NULL) {
        buffer_puts(&call->doc->file, "tco " TCO_VERSION "\n");
    } else if (argument_given(&call->args, FLAG_HELP) != NULL) {
        help_write(call->menu, chosen, &call->doc->file);
    } else {
        return run(call, chosen);
    }
    return EXIT_DONE;
}

/* The document gives way to one that says where it went. */
static bool save_as_workbook(invocation *call)
{
    document *doc = call->doc;
    if (!render_workbook(doc, &call->workbook, &call->err)) {
        return false;
    }
    const buffer messages = doc->messages;
    doc->messages = (buffer){0};
    document_free(doc);
    doc->messages = messages;
    report_written(doc, call->workbook.path);
    default_overlay_announce(call);
    return true;
}

void invocation_reach_files(invocation *call)
{
    call->own_files = call->files != NULL ? *call->files : (file_source){.reach = REACH_ANY_FILE};
    call->own_files.read_workbook = book_read_workload_list;
    call->own_files.read_yaml = yaml_as_json;
    call->files = &call->own_files;
}

exit_status invocation_run(invocation *call, size_t count, char *const *words)
{
    invocation_reach_files(call);
    const exit_status status = dispatch(call, count, words);
    call->has_report = call->has_report || status == EXIT_DONE || status == EXIT_CHECK_FAILED;
    if (call->has_report) {
        default_overlay_announce(call);
    }
    if (call->has_report && call->workbook.path != NULL && !save_as_workbook(call)) {
        call->has_report = false;
        return EXIT_BAD_INPUT;
    }
    return status;
}

output_format invocation_format(const invocation *call, output_format usual)
{
    const size_t of_text = argument_choice(&call->args, FLAG_TEXT_FORMAT, usual);
    return (output_format)argument_choice(&call->args, FLAG_FORMAT, of_text);
}

/* Where there is no report, or the terminal's has no room for that warning. */
static void name_skipped_files(const invocation *call, render_options options, buffer *messages)
{
    const document *doc = call->doc;
    const bool has_notes = call->has_report && doc->file.length == 0;
    if (has_notes && options.format != FORMAT_TABLE) {
        return;
    }
    for (size_t i = has_notes ? render_notes_shown(&(rendering){doc, options, NULL, NULL}) : 0;
         i < doc->notes.count && doc->notes.items[i].code != NULL; i++) {
        if (strcmp(doc->notes.items[i].code, SKIPPED_CODE) == 0) {
            buffer_printf(messages, "%s\n", doc->notes.items[i].text);
        }
    }
}

bool invocation_render(invocation *call, render_options usual, buffer *out, buffer *messages)
{
    const document *doc = call->doc;
    render_options options = usual;
    options.format = invocation_format(call, usual.format);
    options.all_notes = argument_given(&call->args, FLAG_NOTES) != NULL;
    name_skipped_files(call, options, messages);
    if (!call->has_report) {
        buffer_puts(messages, buffer_text(&doc->messages));
        return true;
    }
    return render(doc, options, out, messages) ||
           (work_may_continue(call->hooks, &call->err) && fail_memory(&call->err));
}

void invocation_free(invocation *call)
{
    document_free(call->doc);
    catalog_free(&call->prices);
    arena_free(&call->args.memory);
}
