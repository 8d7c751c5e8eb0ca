#include "report/workbook/workbook.h"

#include <stdio.h>

#include "analysis/tasks.h"
#include "base/error.h"
#include "base/format.h"
#include "base/order.h"
#include "base/text.h"
#include "model/words.h"
#include "report/book_file.h"
#include "report/workbook/sheets.h"
#include "scenario/edit.h"
#include "scenario/other_spend.h"
#include "scenario/write.h"

typedef struct {
    book *in;
    tco_error *failure;
} export_job;

static bool has_columns_of_terms(sheet_id id)
{
    return id >= SHEET_CLUSTER && id <= SHEET_PLAN;
}

static bool add_sheets(book *in)
{
    for (sheet_id id = 0; id < SHEET_COUNT; id++) {
        if (has_columns_of_terms(id) && in->widths[id] == 0) {
            continue;
        }
        in->sheets[id] = workbook_add_worksheet(in->file, sheet_name(id));
        if (in->sheets[id] == NULL) {
            return false;
        }
        worksheet_set_landscape(in->sheets[id]);
        if (id < SHEET_RANKING) {
            worksheet_fit_to_pages(in->sheets[id], 1, 0);
        } else {
            worksheet_hide(in->sheets[id]);
        }
    }
    return book_add_formats(in);
}

/* The sheets that grow with the workloads share nothing that changes, so threads write them. */
typedef struct {
    const export_job *job;
    const ranking *ranked;
    lxw_error errors[SHEET_COUNT];
    buffer next_step;
    bool has_fixed_results;
} long_sheets;

/* So that `tco import` has all that no cell holds. */
static void write_scenario(book *in)
{
    enum { PIECE_BYTES = 30000 }; /* a cell takes 32,767 characters */
    buffer json = {0};
    scenario_write_whole(in->result->priced.inputs.source, false, &json);
    pen to = pen_on(in, SHEET_SCENARIO);
    for (size_t at = 0; !json.failed && at < json.length; pen_down(&to, 1)) {
        const size_t length =
            text_valid_length(json.data + at, smaller(json.length - at, PIECE_BYTES));
        pen_text(&to, ROLE_FIXED, SHAPE_TEXT,
                 BOOK_TEXT(in, "%c%.*s%c", BOOK_PIECE_MARK, (int)length, json.data + at,
                           BOOK_PIECE_MARK));
        at += length > 0 ? length : 1;
    }
    in->text.failed = in->text.failed || json.failed;
    buffer_free(&json);
}

static bool write_long_sheet(void *context, size_t thread, size_t task)
{
    long_sheets *all = context;
    const sheet_id id = (sheet_id)task; /* the two that take longest come early */
    book own = *all->job->in;
    (void)thread;
    own.text = (buffer){0};
    own.memory = (arena){0};
    if (id == SHEET_FIXED) {
        all->has_fixed_results =
            write_fixed_results(&own, all->ranked, &all->next_step, all->job->failure);
    } else if (id == SHEET_WORKLOADS) {
        write_workloads(&own);
    } else if (id == SHEET_SCENARIO) {
        write_scenario(&own);
    } else if (has_columns_of_terms(id) && own.sheets[id] != NULL) {
        write_columns(&own, id);
    }
    const bool ok = !own.text.failed;
    all->errors[id] = own.error;
    buffer_free(&own.text);
    arena_free(&own.memory);
    return ok;
}

static bool write_sheets(const export_job *job)
{
    book *in = job->in;
    ranking ranked;
    verdict_write_in_full(in->month, &in->text);
    in->month_verdict = buffer_keep(&in->text, &in->memory);
    verdict_write_in_full(in->result, &in->text);
    in->plan_verdict = buffer_keep(&in->text, &in->memory);
    pen below = pen_on(in, SHEET_RANKING);
    write_ranking(&below, &ranked);
    const answers said = write_answers(&below, &ranked);
    write_notes_sheet(in);
    write_inputs(in);
    write_offers(in);
    write_job(in);
    write_prices(in);
    write_totals(in);
    write_look_up_sheets(in);
    prepare_workloads(in);
    long_sheets rest = {.job = job, .ranked = &ranked};
    const simulation *how = &in->asked->how;
    const bool ok =
        tasks_run(SHEET_COUNT, how->threads, write_long_sheet, &rest, how->hooks, job->failure) &&
        rest.has_fixed_results;
    if (ok) {
        write_summary(&below, &ranked, &said, buffer_text(&rest.next_step));
    }
    in->text.failed = in->text.failed || rest.next_step.failed;
    buffer_free(&rest.next_step);
    if (!ok) {
        return false;
    }
    for (sheet_id id = 0; id < SHEET_COUNT; id++) {
        book_check(in, rest.errors[id]);
    }
    if (in->text.failed || in->values.failed) {
        return fail_memory(job->failure);
    }
    return in->error == LXW_NO_ERROR ||
           fail(job->failure, "the scenario does not fit a workbook: %s", lxw_strerror(in->error));
}

static bool fill(const void *context, lxw_workbook *file, tco_error *err)
{
    export_job job = *(const export_job *)context;
    job.in->file = file;
    job.failure = err;
    return add_sheets(job.in) && write_sheets(&job);
}

/* A line of each kind to fill in, where the scenario has room and none of that name. */
static bool add_spare_lines(scenario *widened, tco_error *err)
{
    static const char *const names[] = {[SPEND_DATABRICKS] = "More Databricks spend",
                                        [SPEND_CLOUD] = "More cloud spend",
                                        [SPEND_STAFF] = "More staff"};
    bool ok = true;
    for (size_t kind = 0; ok && kind < COUNT_OF(names); kind++) {
        short_text paths[2] = {0};
        path_target line;
        tco_error no_room;
        (void)snprintf(paths[0].text, sizeof paths[0].text, OTHER_SPEND ".%s.kind", names[kind]);
        (void)snprintf(paths[1].text, sizeof paths[1].text, OTHER_SPEND ".%s.monthly_usd",
                       names[kind]);
        if (path_resolve(widened, paths[0].text, &line, &no_room) &&
            spend_line_name(widened, line_of_key(line.key)) == NULL) {
            ok = scenario_set(widened, paths[0].text, fields[line.key].choices[kind], err) &&
                 scenario_set(widened, paths[1].text, "0", err);
        }
    }
    return ok;
}

static bool begin_model(book *out, tco_error *err)
{
    enum { LEAST_MONTHS = 60 };
    size_t months = LEAST_MONTHS;
    for (size_t i = 0; i < out->asked->offers->count; i++) {
        months = (size_t)fmax((double)months, out->asked->offers->offers[i].months);
    }
    out->priced = arena_zeroed(&out->memory, 1, sizeof *out->priced);
    return (out->priced != NULL || fail_memory(err)) && add_spare_lines(out->widened, err) &&
           evaluation_begin(out->priced, out->widened,
                            (evaluation_request){METRIC_PLAN, months, .current_may_change = true},
                            err);
}

static bool find_restated_prices(const scenario *source, restated_prices *out, tco_error *err)
{
    scenario at_list;
    scenario_derive(&at_list, source);
    const bool ok = commit_restate_at_list(&at_list, out, err);
    scenario_free(&at_list);
    return ok;
}

bool workbook_export(const scenario *source, const save_permit *permit, const book_request *asked,
                     tco_error *err)
{
    if (source->workloads.rows > WORKBOOK_MAX_WORKLOADS) {
        return fail(err,
                    "a workbook takes at most %s, and this scenario has %s; tco scenario "
                    "--workloads --format csv has no such limit",
                    format_count(WORKBOOK_MAX_WORKLOADS, "workload").text,
                    format_fixed((double)source->workloads.rows, 0).text);
    }
    scenario widened;
    scenario_derive(&widened, source);
    book out = {.result =
                    comparison_make_for(source, (evaluation_request){.measure = METRIC_PLAN}, err),
                .widened = &widened,
                .rows = source->workloads.rows,
                .asked = asked};
    out.month = out.result != NULL ? comparison_make(source, err) : NULL;
    const bool ok =
        out.month != NULL && find_restated_prices(source, &out.restated, err) &&
        begin_model(&out, err) &&
        ((ownership_read(out.result, &out.plan) && book_lay_out(&out)) || fail_memory(err)) &&
        book_file_save(permit, fill, &(export_job){&out, NULL}, err);
    if (out.priced != NULL) {
        evaluation_free(out.priced);
    }
    scenario_free(&widened);
    free(out.settings.items);
    free(out.prices.items);
    free(out.tables.setups.items);
    free(out.tables.types.items);
    frame_free(&out.values);
    formula_free(&out.model.graph);
    formula_free(&out.source);
    buffer_free(&out.text);
    arena_free(&out.memory);
    comparison_free(out.month);
    comparison_free(out.result);
    return ok;
}
