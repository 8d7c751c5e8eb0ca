#include "base/error.h"
#include "command/importing.h"
#include "command/scenario_file.h"
#include "report/waste/waste_report.h"

enum { APPS_SHOWN = 8 }; /* so that the report fits in 40 lines */

/* What the document holds. The logs' paths are in `files`. */
typedef struct {
    file_list files;
    waste_view view;
} waste_result;

static void release_result(void *held)
{
    waste_result *result = held;
    job_years_free(&result->view.years);
    log_set_free(&result->view.logs);
    files_free(&result->files);
}

static bool read_request(invocation *call, waste_view *view)
{
    const arguments *args = &call->args;
    log_request *request = &view->request;
    tco_error *err = &call->err;
    *request = (log_request){.prices = &call->prices,
                             .instance = argument_text(args, FLAG_INSTANCE),
                             .driver = argument_text(args, FLAG_DRIVER),
                             .region = argument_text(args, FLAG_HOME_REGION),
                             .cloud = (cloud_id)argument_choice(args, FLAG_CLOUD, CLOUD_ANY),
                             .tier = (tier_id)argument_choice(args, FLAG_TIER, TIER_PREMIUM),
                             .sla_hours = NAN,
                             .replays = true,
                             .option = (option_id)argument_choice(args, FLAG_OPTION, OPTION_NONE)};
    view->runs_per_month = NAN;
    view->runs_from = argument_text(args, FLAG_RUNS_FROM);
    if (view->runs_from != NULL && argument_given(args, FLAG_LOGGED_RUNS) != NULL) {
        return fail(err, "give --runs or --runs-from, but not both");
    }
    return flag_amount(argument_given(args, FLAG_LOGGED_RUNS), fields[KEY_RUNS].rule,
                       &view->runs_per_month, err) &&
           flag_amount(argument_given(args, FLAG_SLA), fields[KEY_SLA].rule, &request->sla_hours,
                       err) &&
           flag_amount(argument_given(args, FLAG_NET_DISCOUNT), fields[KEY_DISCOUNT_DBU].rule,
                       &request->dbu_discount, err) &&
           read_threads(args, &request->threads, err) &&
           read_row_limit(args, FLAG_ROWS, APPS_SHOWN, &view->listed, err) &&
           check_workbook_name(argument_text(args, FLAG_OUTPUT), err);
}

/* Only the runs are wanted of a bill, so neither the logs' flags nor its remarks apply. */
static bool open_runs(invocation *call, const char *given, draft *out)
{
    char *path = arena_string(&call->args.memory, given);
    if (path == NULL) {
        return fail_memory(&call->err);
    }
    out->fills_in = true;
    if (!scenario_input_of(call, &path, 1).is_evidence) {
        return open_scenario_file(call, (scenario_text){.name = path}, &call->prices, &out->result);
    }
    import_request request;
    import_result result = {0};
    bool ok = read_import_flags(call, &request);
    request.instance = request.driver = NULL;
    ok = ok && import_paths(call, &request, &path, 1, &result) &&
         (result.files[EVIDENCE_BILL] > 0 ||
          fail(&call->err, "%s has no bill and is no scenario", path)) &&
         scenario_parse(&out->result, &call->prices,
                        &(scenario_text){.json = buffer_text(&result.json), .name = path},
                        &call->err);
    import_result_free(&result);
    return ok;
}

exit_status run_waste(invocation *call)
{
    waste_result *result = document_hold(call->doc, sizeof *result, release_result);
    if (result == NULL) {
        return exit_for(fail_memory(&call->err));
    }
    waste_view *view = &result->view;
    if (!read_request(call, view)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    if (!permit_workbook(call, argument_text(&call->args, FLAG_OUTPUT), &call->workbook) ||
        !find_evidence(call, EVIDENCE_LOGS, &result->files)) {
        return EXIT_BAD_INPUT;
    }
    if (view->runs_from != NULL && !open_runs(call, view->runs_from, &view->years.known)) {
        (void)fail_at(&call->err, "--runs-from");
        return EXIT_BAD_INPUT;
    }
    if (!log_set_read(&result->files, &view->request, &view->logs, &call->err)) {
        for (size_t i = 0; i < view->logs.faults.count; i++) {
            document_message(call->doc, "%s", view->logs.faults.items[i]);
        }
        return EXIT_BAD_INPUT;
    }
    if (!job_years_find(&view->years, &view->logs, view->runs_per_month)) {
        return exit_for(fail_memory(&call->err));
    }
    view->pricing_words = repeat_flags(call, FLAG(PRICING));
    view->flag_words = repeat_flags(
        call, FLAG(INSTANCE) | FLAG(DRIVER) | FLAG(LOGGED_RUNS) | FLAG(RUNS_FROM) | FLAG(OPTION) |
                  FLAG(SLA) | FLAG(CLOUD) | FLAG(HOME_REGION) | FLAG(TIER) | FLAG(NET_DISCOUNT));
    waste_report(call->doc, view);
    call->has_report = true;
    return exit_for(view->logs.faults.count == 0 ||
                    fail(&call->err, "the report leaves out %s that could not be read",
                         format_count((double)view->logs.faults.count, "log").text));
}
