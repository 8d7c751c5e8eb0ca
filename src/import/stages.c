#include "import/stages.h"

#include "base/error.h"
#include "import/bill/bill_import.h"
#include "import/definitions/job_import.h"
#include "import/logs/log_import.h"

static const importer *const importers[EVIDENCE_KINDS] = {[EVIDENCE_BILL] = &bill_importer,
                                                          [EVIDENCE_DEFINITIONS] = &job_importer,
                                                          [EVIDENCE_LOGS] = &log_importer};

/* A flag is kept from a kind of evidence where it is for another that is there. Else the importer
 * gets it, and says why it does not apply. */
static import_request request_for(evidence_kind kind, import_request asked, const size_t *files)
{
    const bool has_definitions = files[EVIDENCE_DEFINITIONS] > 0;
    const bool has_logs = files[EVIDENCE_LOGS] > 0;
    if (kind != EVIDENCE_DEFINITIONS && has_definitions) {
        asked.runtime = NULL;
    }
    if (kind == EVIDENCE_BILL && (has_definitions || has_logs)) {
        asked.instance = NULL;
        asked.runs_per_month = NAN;
    }
    if (kind == EVIDENCE_DEFINITIONS && (has_logs || files[EVIDENCE_BILL] > 0)) {
        asked.days = ALL_DAYS;
    }
    if (asked.follows_another) {
        asked.cloud = CLOUD_ANY;
        asked.tier = TIER_ANY;
        asked.region = NULL;
    }
    return asked;
}

static bool keep_remarks(import_result *out, const draft *stage, bool is_incomplete)
{
    bool ok = true;
    for (size_t i = 0; ok && i < stage->remarks.count; i++) {
        import_remark next = stage->remarks.items[i];
        next.number = out->remarks.count;
        next.text = arena_string(&out->memory, next.text);
        if (is_incomplete && next.rank == REMARK_ALWAYS_SHOWN) {
            next.monthly_usd = INFINITY;
        }
        ok = next.text != NULL && list_add(&out->remarks, next);
    }
    return ok;
}

static void finish_draft(draft *stage, const import_request *request)
{
    merge_remark(stage);
    if (!isnan(request->discount)) {
        draft_set(stage, fields[KEY_DISCOUNT_DBU].path,
                  observed_text(KEY_DISCOUNT_DBU, request->discount).text);
    }
    if (request->has_pricing && !request->follows_another) {
        draft_note(stage,
                   "It was imported with --pricing, so give that again whenever you price it.");
    }
}

/* Which rows of --into any stage has filled in. */
typedef struct {
    bool *is_matched;
    size_t rows;
} into_rows;

static bool count_matches(into_rows *into, const draft *stage, draft_summary *summary)
{
    if (into->is_matched == NULL) {
        into->rows = summary->workloads - summary->added;
        into->is_matched = calloc(into->rows + 1, sizeof(bool));
    }
    summary->added = summary->workloads - into->rows;
    summary->matched = 0;
    for (size_t row = 0; into->is_matched != NULL && row < into->rows; row++) {
        into->is_matched[row] = into->is_matched[row] || stage->is_merged[row];
        summary->matched += into->is_matched[row];
    }
    return into->is_matched != NULL;
}

static bool run_stage(import_result *out, const importer *reader, import_request *request,
                      into_rows *into, tco_error *err)
{
    draft stage;
    const bool is_filled =
        draft_open(&stage, request->prices, request->source, request->into,
                   request->follows_another ? buffer_text(&out->json) : NULL, err) &&
        reader->fill(request, &stage, err);
    bool ok = is_filled;
    if (is_filled) {
        finish_draft(&stage, request);
        buffer_clear(&out->json);
        ok =
            draft_write(&stage, &out->json, &out->summary, err) &&
            ((!out->json.failed && count_matches(into, &stage, &out->summary)) || fail_memory(err));
    } else if (request->follows_another && request->found_nothing) {
        draft_remark(&stage, "%s added nothing: %s.", reader->title, err->message);
        ok = true;
    }
    out->incomplete = out->incomplete || request->incomplete;
    /* Remarks must not describe a scenario that was not written. */
    out->remarks.count = ok ? out->remarks.count : 0;
    if ((ok || !is_filled) && !keep_remarks(out, &stage, request->incomplete)) {
        ok = fail_memory(err);
    }
    draft_free(&stage);
    return ok;
}

bool import_stages(import_result *out, const import_request *request, sorted_evidence *evidence,
                   tco_error *err)
{
    for (evidence_kind kind = 0; kind < EVIDENCE_KINDS; kind++) {
        out->files[kind] = evidence->of[kind].found.count;
    }
    const bool is_begun = out->files[EVIDENCE_BILL] > 0 || request->into != NULL;
    if (request->option != OPTION_NONE && (is_begun || out->files[EVIDENCE_LOGS] == 0)) {
        return fail(err, "--option is only for a new scenario from event logs, as a bill, a "
                         "definition and --into show where the work runs. Leave it out");
    }
    if ((request->target != NULL || request->variable_count > 0 ||
         request->serverless_dbus != NULL) &&
        out->files[EVIDENCE_DEFINITIONS] == 0) {
        return fail(err, "--target, --var and --dbus are for definitions, and these files have "
                         "none. Leave them out");
    }
    if (request->driver != NULL && out->files[EVIDENCE_LOGS] == 0) {
        return fail(err, "--driver is for event logs, and these files have none. Leave it out");
    }
    /* Logs add no workload to a scenario, and a definition needs a runtime. */
    const evidence_kind order[] = {EVIDENCE_BILL, is_begun ? EVIDENCE_DEFINITIONS : EVIDENCE_LOGS,
                                   is_begun ? EVIDENCE_LOGS : EVIDENCE_DEFINITIONS};
    import_request asked = *request;
    into_rows into = {NULL, 0};
    bool ok = true;
    for (const evidence_kind *kind = order; ok && kind < order + COUNT_OF(order); kind++) {
        if (out->files[*kind] > 0) {
            import_request own = request_for(*kind, asked, out->files);
            own.files = evidence->of[*kind];
            ok = run_stage(out, importers[*kind], &own, &into, err);
            evidence->of[*kind] = own.files;
            asked.follows_another = true;
        }
    }
    free(into.is_matched);
    return ok;
}

void import_result_free(import_result *result)
{
    buffer_free(&result->json);
    free(result->remarks.items);
    arena_free(&result->memory);
}
