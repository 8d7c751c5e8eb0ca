/* `tco prices sources`, and `tco prices import`. */
#include "base/error.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "command/default_overlay.h"
#include "command/importing.h"
#include "import/bill/price_overlay.h"
#include "report/import/import_report.h"
#include "report/prices/feed_report.h"

enum { USUAL_CHANGES = 10 };

static bool wants_all_regions(const arguments *args)
{
    const char *region = argument_text(args, FLAG_REGION);
    return region != NULL && name_equal(region, "all");
}

static bool read_filter(invocation *call, feed_filter *out)
{
    static const catalog built_in = {0};
    const arguments *args = &call->args;
    const char *region = argument_text(args, FLAG_REGION);
    *out = (feed_filter){.cloud = (cloud_id)argument_choice(args, FLAG_CLOUD, CLOUD_ANY),
                         .tier = (tier_id)argument_choice(args, FLAG_TIER, TIER_ANY)};
    if (region == NULL || wants_all_regions(args)) {
        return true;
    }
    for (cloud_id cloud = 0; cloud < CLOUD_ANY; cloud++) {
        market where;
        tco_error unused;
        if (catalog_market(&built_in, cloud, region, TIER_ANY, &where, &unused)) {
            out->region = &builtin_regions[where.region_index];
        }
    }
    if (out->region == NULL) {
        return fail(&call->err,
                    "--region: feeds are read for the regions of `tco prices --list-regions`, "
                    "and " QUOTED " is none of those",
                    region);
    }
    const cloud_id asked = out->cloud;
    out->cloud = out->region->cloud;
    return asked == CLOUD_ANY || asked == out->cloud ||
           fail(&call->err, "--region: %s is a region of %s; leave out --cloud", out->region->name,
                cloud_labels[out->cloud]);
}

exit_status run_feed_script(invocation *call)
{
    feed_filter wanted;
    if (call->args.operand_count > 1) {
        (void)fail(&call->err, "extra operand " QUOTED "; use --cloud or --region",
                   call->args.operands[1]);
        return EXIT_BAD_COMMAND_LINE;
    }
    if (!read_filter(call, &wanted)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    feeds_write_script(wanted.cloud, wanted.region, wants_all_regions(&call->args),
                       &call->doc->file);
    return EXIT_DONE;
}

/* The permit has no path for standard output. */
static bool permit_overlay(invocation *call, save_permit *out)
{
    const char *path = argument_text(&call->args, FLAG_OUTPUT);
    if (default_overlay_is_at(call, path)) {
        default_overlay_make_folder(call);
    }
    return permit_output(
        call, (save_request){.path = path != NULL && strcmp(path, "-") != 0 ? path : NULL}, out);
}

static void add_step(document *doc, const char *purpose, const char *words, const char *flag_name,
                     const char *path)
{
    buffer step = {0};
    buffer_printf(&step, "tco prices%s %s ", words, flag_name);
    shell_write_word(path, &step);
    document_step_as_typed(doc, purpose, buffer_text(&step));
    (void)document_check(doc, !step.failed);
    buffer_free(&step);
}

/* Moves the overlay from the document to its file. */
static bool save_overlay(invocation *call, const save_permit *output)
{
    document *doc = call->doc;
    const bool ok = save_file(output, doc->file.data, doc->file.length, &call->err);
    buffer_free(&doc->file);
    doc->file_is_json = false;
    buffer_puts(&doc->answer, doc->answer.length > 0 ? " " : "");
    report_written(doc, output->path);
    if (default_overlay_is_at(call, output->path)) {
        buffer_puts(&doc->answer, " Every command uses these prices until you delete that file.");
    } else {
        add_step(doc, "To use these prices, add --pricing to any command", "", "--pricing",
                 output->path);
    }
    return ok;
}

static void release_feeds(void *found)
{
    feeds_free(found);
}

static bool give_overlay(invocation *call, const feed_prices *found, const save_permit *output,
                         row_limit rows)
{
    document *doc = call->doc;
    const bool prints_overlay =
        output->path == NULL && invocation_format(call, FORMAT_JSON) == FORMAT_JSON;
    if ((prints_overlay || output->path != NULL) &&
        !feeds_write_overlay(found, &doc->file, &call->err)) {
        return false;
    }
    if (prints_overlay) {
        doc->file_is_json = true;
        report_feed_changes_as_messages(doc, found);
        report_feed_gaps_as_messages(doc, found);
        document_message(doc, "To save these prices and see the changes as a table, add -o FILE.");
        return true;
    }
    report_feed_changes(doc, found, rows);
    report_feed_gaps(doc, found);
    if (output->path != NULL) {
        return save_overlay(call, output);
    }
    if (call->default_overlay.path != NULL) {
        const char *words =
            arena_printf(&doc->memory, " %s%s", doc->input_words + (*doc->input_words == ' '),
                         repeat_flags(call, FLAG(CLOUD) | FLAG(REGION) | FLAG(TIER)));
        add_step(doc, "Nothing was saved. To make these your default prices",
                 document_check(doc, words != NULL) ? words : "", "-o", call->default_overlay.path);
    }
    return true;
}

static exit_status import_feeds(invocation *call, file_list *files, const save_permit *output)
{
    feed_filter wanted;
    row_limit rows;
    if (!read_filter(call, &wanted) ||
        !read_row_limit(&call->args, FLAG_ROWS, USUAL_CHANGES, &rows, &call->err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    feed_prices *found = document_hold(call->doc, sizeof *found, release_feeds);
    if (found == NULL ? !fail_memory(&call->err) : !feeds_read(found, files, wanted, &call->err)) {
        return EXIT_BAD_INPUT;
    }
    if (feeds_taken(found) == 0) {
        report_feed_gaps_as_messages(call->doc, found);
        return exit_for(fail(&call->err, "the files have no price that tco can use. `tco prices "
                                         "sources` prints the commands that fetch those"));
    }
    return exit_for(give_overlay(call, found, output, rows));
}

static bool write_list_prices(invocation *call, usage_store *store)
{
    tco_error *err = &call->err;
    price_overlay found = {.overlays = NULL};
    const bool ok =
        prices_sort_and_check(store, err) &&
        (price_overlay_make(&found, store, &call->prices, NULL, 0) || fail_memory(err)) &&
        (found.taken > 0 ||
         fail(err, "the files have no current price that tco can use. Give an export of "
                   "system.billing.list_prices, which `tco sql list_prices` prints the query for"));
    if (ok) {
        call->doc->file_is_json = true;
        json_tree(&(json_writer){.out = &call->doc->file}, NULL, found.overlays);
        report_price_import(call->doc, &found);
    }
    cJSON_Delete(found.overlays);
    return ok;
}

static exit_status import_list_prices(invocation *call, file_list *files, const save_permit *output)
{
    usage_store store = {.days = ALL_DAYS};
    size_t threads = 1;
    const bool ok = keep_evidence(call, EVIDENCE_BILL, files) &&
                    read_threads(&call->args, &threads, &call->err) &&
                    usage_store_read(&store, files, threads, &call->err) &&
                    write_list_prices(call, &store);
    report_file_warnings(call->doc, &store.warnings);
    usage_store_free(&store);
    if (ok && output->path != NULL) {
        return exit_for(save_overlay(call, output));
    }
    document_message(
        call->doc, "%s",
        ok ? "To use these prices, once they are saved as FILE: tco prices --pricing FILE"
           : "No file is a vendor's price feed, so tco looked for an export of list_prices.");
    return exit_for(ok);
}

exit_status run_feed_import(invocation *call)
{
    const arguments *args = &call->args;
    if (args->operand_count < 2) {
        (void)fail(&call->err, "missing FILE, a vendor's price feed or an export of list_prices");
        return EXIT_BAD_COMMAND_LINE;
    }
    save_permit output;
    if (!permit_overlay(call, &output)) {
        return EXIT_BAD_INPUT;
    }
    file_list files;
    bool has_feeds = false;
    exit_status status = EXIT_BAD_INPUT;
    if (files_find(&files, call->files, call->hooks, args->operands + 1, args->operand_count - 1,
                   &call->err) &&
        feeds_are_among(&files, &has_feeds, &call->err)) {
        status = has_feeds ? import_feeds(call, &files, &output)
                           : import_list_prices(call, &files, &output);
    }
    files_free(&files);
    return status;
}
