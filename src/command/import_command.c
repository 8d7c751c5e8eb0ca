/* `tco import`. */
#include "base/error.h"
#include "command/importing.h"
#include "command/scenario_file.h"
#include "import/book_import.h"
#include "report/import/import_report.h"

/* The permit has no path for standard output. */
static bool permit_scenario(invocation *call, save_permit *out)
{
    const char *path = argument_text(&call->args, FLAG_SCENARIO_OUTPUT);
    const char *into = argument_text(&call->args, FLAG_INTO);
    if (path != NULL && save_is_same_file(into, path) && file_has_suffix(into, YAML_SUFFIXES) &&
        argument_given(&call->args, FLAG_FORCE) == NULL) {
        return fail(&call->err,
                    "%s: tco writes JSON, so this YAML would lose its comments and anchors; name "
                    "another file, or add --force to replace it",
                    path);
    }
    return permit_output(
        call,
        (save_request){.path = path != NULL && strcmp(path, "-") != 0 ? path : NULL,
                       .opened_path = into},
        out);
}

static bool write_scenario(invocation *call, const save_permit *output, buffer *json)
{
    call->doc->file_is_json = true;
    if (output->path == NULL) {
        call->doc->file = *json;
        *json = (buffer){0};
        return true;
    }
    document_fact(call->doc, (doc_fact){.key = "written", .text = output->path});
    return save_file(output, json->data, json->length, &call->err);
}

static bool is_of_scenario(const invocation *call)
{
    const char *path = call->args.operands[0];
    return call->args.operand_count == 1 && argument_given(&call->args, FLAG_INTO) == NULL &&
           book_kind_of(call->files, path) != BOOK_OTHER;
}

static exit_status import_scenario(invocation *call, const save_permit *output)
{
    buffer json = {0};
    if (!check_import_flags(call, false)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    call->has_report = import_workbook(call, call->args.operands[0], output->path, &json) &&
                       write_scenario(call, output, &json);
    if (call->has_report) {
        report_import_next_step(call->doc, output->path, repeat_flags(call, FLAG(PRICING)));
    }
    buffer_free(&json);
    return exit_for(call->has_report);
}

exit_status run_import(invocation *call)
{
    const arguments *args = &call->args;
    import_request request;
    if (!read_import_flags(call, &request)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    request.into = argument_text(args, FLAG_INTO);
    request.option = (option_id)argument_choice(args, FLAG_OPTION, OPTION_NONE);
    save_permit output;
    if (!permit_scenario(call, &output)) {
        return EXIT_BAD_INPUT;
    }
    if (is_of_scenario(call)) {
        return import_scenario(call, &output);
    }
    import_result result = {0};
    const bool is_made = import_paths(call, &request, args->operands, args->operand_count, &result);
    const bool ok = call->has_report = is_made && write_scenario(call, &output, &result.json);
    if (ok) {
        report_import_summary(call->doc, &result, output.path, request.into);
    }
    if (ok || !is_made) {
        report_import_remarks(call->doc, &result, argument_given(args, FLAG_NOTES) != NULL);
    }
    if (ok && output.path != NULL && invocation_format(call, FORMAT_TABLE) == FORMAT_JSON) {
        report_import_warnings(call->doc, &result, NULL);
    }
    if (ok) {
        report_import_next_step(call->doc, output.path, repeat_flags(call, FLAG(PRICING)));
    }
    const bool is_whole = ok && !result.incomplete;
    import_result_free(&result);
    return exit_for(is_whole);
}
