#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "api/cost.h"
#include "api/handle.h"
#include "base/file.h"
#include "base/json.h"
#include "model/comparison_json.h"
#include "model/words.h"
#include "model/workloads.h"
#include "scenario/edit.h"

static bool open_scenario(tco_scenario **out, const tco_catalog *prices, const char *json,
                          const char *place, tco_error *err)
{
    const catalog *base = prices != NULL ? &prices->prices : NULL;
    *out = calloc(1, sizeof **out);
    if (*out == NULL) {
        return fail_memory(err);
    }
    const bool ok =
        json == NULL
            ? scenario_load(&(*out)->source, base, (scenario_text){.name = place}, err)
            : file_check_text(json, strlen(json), SCENARIO_MAX_MIB, err) &&
                  scenario_parse(
                      &(*out)->source, base,
                      &(scenario_text){.json = json, .name = "scenario", .directory = place}, err);
    if (!ok) {
        tco_scenario_free(*out);
        *out = NULL;
    }
    return ok;
}

static bool clear(tco_scenario **out)
{
    *out = NULL;
    return true;
}

tco_status tco_scenario_load(tco_scenario **out, const tco_catalog *prices, const char *path,
                             tco_error *err)
{
    api_call c;
    return call_end(&c, call_begin(&c, err) && require(&c, out) && clear(out) &&
                            require(&c, path) && open_scenario(out, prices, NULL, path, c.err));
}

tco_status tco_scenario_parse(tco_scenario **out, const tco_catalog *prices, const char *json,
                              const char *directory, tco_error *err)
{
    api_call c;
    return call_end(&c, call_begin(&c, err) && require(&c, out) && clear(out) &&
                            require(&c, json) &&
                            open_scenario(out, prices, json, directory, c.err));
}

static bool forget_results(tco_scenario *handle)
{
    comparison_free(handle->result);
    comparison_free(handle->plan_result);
    handle->result = handle->plan_result = NULL;
    handle->advised = NULL;
    handle->plan = NULL;
    return true;
}

tco_status tco_scenario_set(tco_scenario *handle, const char *path, const char *value,
                            tco_error *err)
{
    api_call c;
    const bool ok =
        call_begin(&c, err) && require(&c, handle) && require(&c, path) && require(&c, value) &&
        (scenario_set(&handle->source, path, value, c.err) || fail_at(c.err, "%.200s", path));
    return call_end(&c, ok && forget_results(handle));
}

tco_status tco_scenario_add_workload(tco_scenario *handle, const char *name, const char *like,
                                     tco_error *err)
{
    api_call c;
    size_t row = ROW_ADDED;
    const bool ok = call_begin(&c, err) && require(&c, handle) && require(&c, name) &&
                    (like == NULL || scenario_find_workload(&handle->source, like, &row, c.err)) &&
                    scenario_add_workload(&handle->source, name, row, c.err);
    return call_end(&c, ok && forget_results(handle));
}

tco_status tco_scenario_remove_workload(tco_scenario *handle, const char *name, tco_error *err)
{
    api_call c;
    size_t row = 0;
    const bool ok = call_begin(&c, err) && require(&c, handle) && require(&c, name) &&
                    scenario_find_workload(&handle->source, name, &row, c.err) &&
                    scenario_remove_workload(&handle->source, row, c.err);
    return call_end(&c, ok && forget_results(handle));
}

const char *tco_scenario_workload(const tco_scenario *handle, size_t index)
{
    return handle != NULL && index < handle->source.workloads.rows
               ? scenario_name(&handle->source, index)
               : NULL;
}

static bool evaluate(tco_scenario *handle, tco_error *err)
{
    if (handle->result == NULL) {
        handle->result = comparison_make(&handle->source, err);
    }
    comparison *result = handle->result;
    if (result == NULL) {
        return false;
    }
    if (!comparison_solve_break_evens(result)) {
        return fail_memory(err);
    }
    size_t measured = 0;
    for (size_t i = 0; i < result->option_count; i++) {
        cost_publish(&result->options[i].cost, &handle->costs[i]);
        measured += result->options[i].measurement == TCO_BASIS_GIVEN;
    }
    handle->summary = (tco_comparison){result->today.monthly_usd,
                                       result->in_time.cost.monthly_usd,
                                       result->cheapest != NULL ? handle->costs : NULL,
                                       handle->costs,
                                       result->option_count,
                                       result->verdict,
                                       measured,
                                       result->whole_usd};
    return true;
}

tco_status tco_scenario_evaluate(tco_scenario *handle, const tco_comparison **out, tco_error *err)
{
    api_call c;
    const bool ok =
        call_begin(&c, err) && require(&c, handle) && require(&c, out) && evaluate(handle, c.err);
    if (out != NULL) {
        *out = ok ? &handle->summary : NULL;
    }
    return call_end(&c, ok);
}

static tco_move move_of(const comparison *result, size_t row, option_id to, double saving_usd)
{
    const scenario *source = result->priced.inputs.source;
    return (tco_move){scenario_name(source, row), option_ids[scenario_current(source, row)],
                      option_ids[to], saving_usd};
}

static bool list_open_moves(comparison *result, tco_open_move *out)
{
    buffer text = {0};
    for (size_t i = 0; i < result->advised.open_moves.count; i++) {
        const open_move *open = &result->advised.open_moves.items[i];
        out[i].move = move_of(result, open->row, open->to, open->saving_usd);
        out[i].flips_at = open->why.is.flips_at;
        assumptions_write_path(&result->priced, open->why.tag, open->why.row, &text);
        out[i].input = buffer_keep(&text, &result->memory);
        verdict_write_open_move(result, open, &text);
        out[i].message = buffer_keep(&text, &result->memory);
    }
    const bool ok = !text.failed;
    buffer_free(&text);
    return ok;
}

const tco_recommendation *recommendation_publish(comparison *result)
{
    const size_t count = result->advised.move_count;
    const size_t open_count = result->advised.open_moves.count;
    const workload_move *found = workloads_moves(result, count);
    tco_move *moves = arena_alloc(&result->memory, count, sizeof *moves);
    tco_open_move *open = arena_alloc(&result->memory, open_count, sizeof *open);
    tco_recommendation *out = arena_alloc(&result->memory, 1, sizeof *out);
    if (found == NULL || moves == NULL || open == NULL || out == NULL ||
        !list_open_moves(result, open)) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        moves[i] = move_of(result, found[i].row, found[i].to, found[i].saving_usd);
    }
    *out = (tco_recommendation){result->mix.cost.monthly_usd,
                                count == 0 ? 0 : result->mix.saving_usd,
                                result->mix.whole_usd,
                                moves,
                                count,
                                open,
                                open_count};
    return out;
}

tco_status tco_scenario_recommend(tco_scenario *handle, const tco_recommendation **out,
                                  tco_error *err)
{
    api_call c;
    bool ok =
        call_begin(&c, err) && require(&c, handle) && require(&c, out) && evaluate(handle, c.err);
    if (ok && handle->advised == NULL) {
        handle->advised = recommendation_publish(handle->result);
        ok = handle->advised != NULL || fail_memory(c.err);
    }
    if (out != NULL) {
        *out = ok ? handle->advised : NULL;
    }
    return call_end(&c, ok);
}

tco_warning tco_scenario_warning(const tco_scenario *handle, size_t index)
{
    const comparison *result = handle != NULL ? handle->result : NULL;
    if (result == NULL && index == 0) {
        return (tco_warning){"not-evaluated",
                             "The scenario has not been evaluated since it was loaded or changed."};
    }
    for (size_t i = 0; result != NULL && i < result->note_count; i++) {
        if (result->notes[i].code != NULL && index-- == 0) {
            return (tco_warning){result->notes[i].code, result->notes[i].text};
        }
    }
    return (tco_warning){NULL, NULL};
}

/* NULL where there is none. */
static const option_cost *cost_named(const comparison *result, const char *name)
{
    for (size_t i = 0; i < result->option_count; i++) {
        if (strcmp(result->options[i].cost.option, name) == 0) {
            return &result->options[i].cost;
        }
    }
    if (strcmp(name, "today") == 0) {
        return &result->today;
    }
    return strcmp(name, "recommendation") == 0 ? &result->mix.cost : NULL;
}

tco_item tco_scenario_item(const tco_scenario *handle, const char *of, size_t index)
{
    const bool has_costs = handle != NULL && handle->result != NULL && of != NULL;
    return cost_item_at(has_costs ? cost_named(handle->result, of) : NULL, index);
}

tco_spend tco_scenario_other_spend(const tco_scenario *handle, size_t index)
{
    return handle != NULL && handle->result != NULL ? comparison_spend_line(handle->result, index)
                                                    : (tco_spend){NULL, NULL, NAN};
}

tco_status tco_scenario_report_json(tco_scenario *handle, char **out, tco_error *err)
{
    api_call c;
    buffer json = {0};
    const bool ok = call_begin(&c, err) && require(&c, handle) && require(&c, out) &&
                    evaluate(handle, c.err) &&
                    (comparison_write_json(handle->result, NULL, &json) || fail_memory(c.err));
    if (!ok) {
        buffer_free(&json);
    }
    if (out != NULL) {
        *out = json.data;
    }
    return call_end(&c, ok);
}

void tco_scenario_free(tco_scenario *handle)
{
    if (handle != NULL) {
        (void)forget_results(handle);
        scenario_free(&handle->source);
        free(handle);
    }
}

static char *error_as_json(const tco_error *err)
{
    buffer text = {0};
    json_writer json = {.out = &text};
    json_begin_object(&json, NULL, JSON_COMPACT);
    json_begin_object(&json, "error", JSON_COMPACT);
    json_string(&json, "status", status_name(err->status));
    json_string(&json, "message", err->message);
    json_end_object(&json);
    json_end_object(&json);
    if (text.failed) {
        buffer_free(&text);
    }
    return text.data;
}

char *tco_evaluate_json(const tco_catalog *prices, const char *scenario_json)
{
    tco_scenario *handle = NULL;
    tco_error err;
    char *report = NULL;
    const bool ok = tco_scenario_parse(&handle, prices, scenario_json, NULL, &err) == TCO_OK &&
                    tco_scenario_report_json(handle, &report, &err) == TCO_OK;
    tco_scenario_free(handle);
    return ok ? report : error_as_json(&err);
}
