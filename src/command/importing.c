#include "command/importing.h"

#include <unistd.h>

#include "base/error.h"
#include "command/scenario_file.h"
#include "report/import/import_report.h"

/* The document's scratch buffer then says what was skipped. */
static bool sort_files(invocation *call, evidence_kind wanted, file_list *files,
                       sorted_evidence *out)
{
    size_t threads = 1;
    *out = (sorted_evidence){0};
    const bool ok = read_threads(&call->args, &threads, &call->err) &&
                    evidence_sort(out, files, wanted, threads, &call->err);
    buffer *skipped = document_scratch(call->doc);
    evidence_describe_skipped(out, argument_given(&call->args, FLAG_NOTES) != NULL, skipped);
    return ok;
}

bool keep_evidence(invocation *call, evidence_kind wanted, file_list *out)
{
    sorted_evidence sorted;
    const bool ok = sort_files(call, wanted, out, &sorted);
    if (sorted.skipped.count > 0) {
        document_warning(call->doc, SKIPPED_CODE, NAN, "%s", buffer_text(&call->doc->scratch));
    }
    if (ok) {
        const file_list all = *out;
        out->found = sorted.of[wanted].found;
        sorted.of[wanted].found = all.found;
    }
    evidence_free(&sorted);
    return ok;
}

bool find_evidence(invocation *call, evidence_kind wanted, file_list *out)
{
    return files_find(out, call->files, call->hooks, call->args.operands, call->args.operand_count,
                      &call->err) &&
           keep_evidence(call, wanted, out);
}

bool read_import_flags(invocation *call, import_request *out)
{
    const arguments *args = &call->args;
    tco_error *err = &call->err;
    *out = (import_request){.prices = &call->prices,
                            .source = call->files,
                            .exchange = &call->exchange,
                            .cloud = (cloud_id)argument_choice(args, FLAG_CLOUD, CLOUD_ANY),
                            .tier = (tier_id)argument_choice(args, FLAG_TIER, TIER_ANY),
                            .region = argument_text(args, FLAG_HOME_REGION),
                            .instance = argument_text(args, FLAG_INSTANCE),
                            .driver = argument_text(args, FLAG_DRIVER),
                            .runtime = argument_text(args, FLAG_RUNTIME),
                            .serverless_dbus = argument_text(args, FLAG_DBUS),
                            .target = argument_text(args, FLAG_TARGET),
                            .option = OPTION_NONE,
                            .runs_per_month = NAN,
                            .spot_discount = NAN,
                            .discount = NAN,
                            .has_pricing = argument_given(args, FLAG_PRICING) != NULL};
    variable_flag *variables =
        arena_alloc(&call->args.memory, args->given_count + 1, sizeof *variables);
    for (size_t i = 0; variables != NULL && i < args->given_count; i++) {
        if (args->given[i].id == FLAG_VAR) {
            variables[out->variable_count++].text = args->given[i].value;
        }
    }
    out->variables = variables;
    return (variables != NULL || fail_memory(err)) && read_days(args, &out->days, err) &&
           read_threads(args, &out->threads, err) &&
           flag_amount(argument_given(args, FLAG_RUNS), fields[KEY_RUNS].rule, &out->runs_per_month,
                       err) &&
           flag_amount(argument_given(args, FLAG_SPOT_DISCOUNT), fields[KEY_SPOT_DISCOUNT].rule,
                       &out->spot_discount, err) &&
           flag_amount(argument_given(args, FLAG_NET_DISCOUNT), fields[KEY_DISCOUNT_DBU].rule,
                       &out->discount, err);
}

/* A bundle's folder is a whole project, which need not be walked. */
static char *bundle_or_path(invocation *call, char *path)
{
    const bool has_slash = *path != '\0' && path[strlen(path) - 1] == '/';
    char *root = arena_printf(&call->args.memory, "%s%sdatabricks.yml", path, has_slash ? "" : "/");
    tco_error unused;
    return root != NULL && file_check_reach(call->files, root, &unused) && access(root, F_OK) == 0
               ? root
               : path;
}

bool import_paths(invocation *call, const import_request *request, char *const *paths, size_t count,
                  import_result *out)
{
    file_list files;
    sorted_evidence sorted = {0};
    char **found = arena_alloc(&call->args.memory, count, sizeof *found);
    if (found == NULL) {
        return fail_memory(&call->err);
    }
    for (size_t i = 0; i < count; i++) {
        found[i] = bundle_or_path(call, paths[i]);
    }
    bool ok = files_find(&files, call->files, call->hooks, found, count, &call->err) &&
              sort_files(call, EVIDENCE_ANY, &files, &sorted) &&
              import_stages(out, request, &sorted, &call->err);
    if (sorted.skipped.count > 0) {
        const import_remark skipped = {REMARK_ALWAYS_SHOWN, NAN, out->remarks.count,
                                       document_text(call->doc, buffer_text(&call->doc->scratch)),
                                       SKIPPED_CODE};
        ok = (list_add(&out->remarks, skipped) || fail_memory(&call->err)) && ok;
    }
    evidence_free(&sorted);
    files_free(&files);
    if (ok) {
        call->err.message[0] = '\0'; /* of a workload that cannot be priced yet */
    }
    return ok;
}

scenario_input scenario_input_of(const invocation *call, char *const *paths, size_t count)
{
    scenario_input input = {.paths = paths, .count = count};
    /* A pattern of the shell may give a manifest or an empty part first. */
    for (size_t i = 0; i < count && !input.is_evidence; i++) {
        input.is_evidence = evidence_is_at(call->files, paths[i]);
    }
    return input;
}

bool check_import_flags(invocation *call, bool has_evidence)
{
    import_request unused;
    if (has_evidence) {
        return read_import_flags(call, &unused);
    }
    const flag_set borrowed = call->chosen->run == run_import
                                  ? FLAGS_OF_IMPORT
                                  : command_import_flags(call->menu, call->chosen);
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (flag_set_has(borrowed, id) && argument_given(&call->args, id) != NULL) {
            return fail(&call->err,
                        "--%s is for a bill, event logs or job definitions. To change a scenario, "
                        "use --set with a key that `tco help keys` lists",
                        flags[id].name);
        }
    }
    return true;
}

bool open_scenario(invocation *call, scenario_input input, const catalog *prices, scenario *out)
{
    const char *path = input.paths[0];
    if (!input.is_evidence) {
        return open_scenario_file(call,
                                  (scenario_text){.name = path,
                                                  .keep_texts = input.is_for_session,
                                                  .numbers_only = input.is_only_priced},
                                  prices, out);
    }
    *out = (scenario){0};
    import_request request;
    import_result result = {0};
    bool ok = read_import_flags(call, &request);
    request.prices = prices;
    ok = ok && import_paths(call, &request, input.paths, input.count, &result) &&
         scenario_parse(out, prices,
                        &(scenario_text){.json = buffer_text(&result.json),
                                         .name = file_display_name(path),
                                         .keep_texts = input.is_for_session},
                        &call->err);
    if (ok && !input.is_for_session) {
        report_import_warnings(call->doc, &result, input.is_named ? path : NULL);
    } else {
        report_import_remarks(call->doc, &result, argument_given(&call->args, FLAG_NOTES) != NULL);
    }
    import_result_free(&result);
    return ok;
}

/* --discount means something else to `tco commit`, and this means the same to all. */
const char *repeat_import_flags(const invocation *call)
{
    const char *discount = argument_text(&call->args, FLAG_NET_DISCOUNT);
    const char *others = repeat_flags(call, FLAGS_OF_IMPORT & ~FLAG(NET_DISCOUNT));
    buffer *words = document_scratch(call->doc);
    buffer_puts(words, others);
    if (discount != NULL) {
        buffer_printf(words, " --set %s=", fields[KEY_DISCOUNT_DBU].path);
        shell_write_word(discount, words);
    }
    return document_text(call->doc, buffer_text(words));
}
