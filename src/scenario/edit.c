#include "scenario/edit.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "scenario/edit_changes.h"
#include "scenario/edit_prices.h"
#include "scenario/path.h"

static option_id current_of(const edit *work, size_t row)
{
    return work->table == &work->state->workloads ? scenario_current(work->state, row)
                                                  : default_current(work->state);
}

/* On Quanton, today's runtime displaces runtime.quanton, which the other option still needs. */
static bool keep_twin_runtime(edit *work, size_t row, tco_error *err)
{
    const option_id current = current_of(work, row);
    const sheet *from = work->table == &work->state->workloads
                            ? scenario_source(work->state, KEY_RUNTIME_QUANTON, row)
                            : work->table;
    if (!option_is(current, TRAIT_QUANTON) || from == NULL ||
        !sheet_has(from, KEY_RUNTIME_QUANTON, from == work->table ? row : 0)) {
        return true;
    }
    bool ok = true;
    for (option_id twin = 0; ok && twin < OPTION_COUNT; twin++) {
        const key_id own = runtime_key(twin);
        const bool has_own =
            sheet_has(work->table, own, row) ||
            (from != work->table && scenario_source(work->state, own, row) != NULL);
        if (twin != current && option_is(twin, TRAIT_QUANTON) && !has_own) {
            ok = carry_over(work, from, KEY_RUNTIME_QUANTON, work->table, own, row, err);
        }
    }
    return ok;
}

/* Size, runtime or speed-up: only keys of one family hide each other. */
static int key_family(key_id key)
{
    return (key > KEY_NODES) + (key >= KEY_SPEEDUP_OF);
}

static bool put(edit *work, size_t row, cell content, tco_error *err)
{
    const key_id key = work->target.key;
    const bool gives_today =
        (key == KEY_RUNTIME || key == KEY_NODE_HOURS) && !isnan(content.number);
    bool ok = add_change(work, work->table, key, row, content, err);
    if (ok && key == KEY_CURRENT && content.number == (double)current_of(work, row)) {
        work->changes[work->count - 1].history = CELL_MOVED; /* it says what held already */
    }
    ok = ok && (!gives_today || keep_twin_runtime(work, row, err));
    for (size_t i = 0; key >= KEY_WORKERS && i < work->given.count; i++) {
        const key_id rival = work->given.keys[i];
        if (ok && rival >= KEY_WORKERS && !isnan(content.number) &&
            key_family(rival) == key_family(key) && sheet_has(work->table, rival, row) &&
            key_hides(rival, key, current_of(work, row))) {
            ok = add_change(work, work->table, rival, row, (cell){NAN, NULL}, err);
        }
    }
    return ok;
}

static bool plan_setting(edit *work, const char *text, tco_error *err)
{
    const path_target *target = &work->target;
    size_t named_row = 0;
    if (target->key == KEY_NAME &&
        (*text == '\0' || (scenario_has_workload(work->state, text, &named_row) &&
                           named_row != target->first_row))) {
        return fail(err, "a workload needs a name that no other has");
    }
    cell content = {NAN, NULL};
    bool ok = *text == '\0' || parse_cell(work, target->key, text, &content, err);
    ok = ok && (target->key != KEY_CURRENT || restate_runtimes(work, content.number, err));
    for (size_t row = target->first_row; ok && row < target->end_row; row++) {
        ok = put(work, row, content, err);
    }
    if (ok && *text == '\0' && target->kind == PATH_EVERY_WORKLOAD &&
        sheet_has(&work->state->defaults, target->key, 0)) {
        ok = add_change(work, &work->state->defaults, target->key, 0, content, err);
    }
    return ok;
}

/* Scaling `runtime` scales every runtime, and scaling runtime.quanton those of both options. */
static bool scales_with(key_id key, key_id scaled, option_id current)
{
    if (scaled == KEY_RUNTIME) {
        return key >= KEY_NODE_HOURS && key <= KEY_RUNTIME_QUANTON;
    }
    return key == scaled || (scaled >= KEY_NODE_HOURS && key_hides(key, scaled, current));
}

/* The workload gives the value only through another key: workers for nodes, or runtime.quanton. */
static bool scale_derived(edit *work, size_t row, double factor, tco_error *err)
{
    const scenario *state = work->state;
    const key_id key = work->target.key;
    for (key_id other = KEY_WORKERS; key >= KEY_WORKERS && other < KEY_COUNT; other++) {
        const sheet *from = scenario_source(state, other, row);
        if (from == NULL || !key_hides(key, other, OPTION_NONE)) {
            continue;
        }
        const size_t from_row = from == work->table ? row : 0;
        const double nodes = sheet_get(from, other, from_row).number + (key == KEY_NODES ? 1 : -1);
        cell content = {nodes * factor, NULL};
        return (key <= KEY_NODES
                    ? amount_check(content.number, &fields[key].rule, err)
                    : scale_cell(work, from, other, from_row, factor, &content, err)) &&
               put(work, row, content, err);
    }
    work->left_unscaled += isnan(fields[key].fallback) ? 1 : 0;
    return true;
}

static bool scale_workload(edit *work, size_t row, double factor, tco_error *err)
{
    const key_id scaled = work->target.key;
    const option_id current = scenario_current(work->state, row);
    bool found = false;
    for (size_t i = 0; i < work->given.count; i++) {
        const key_id key = work->given.keys[i];
        const sheet *from =
            scales_with(key, scaled, current) ? scenario_source(work->state, key, row) : NULL;
        found = found || from != NULL;
        /* A default that all share is scaled where it stands, and so stays one value. */
        const bool shared = from == &work->state->defaults &&
                            work->target.kind == PATH_EVERY_WORKLOAD &&
                            scales_with(key, scaled, OPTION_NONE);
        cell content;
        if (from != NULL && !shared &&
            (!scale_cell(work, from, key, from == work->table ? row : 0, factor, &content, err) ||
             !add_change(work, work->table, key, row, content, err))) {
            return fail_at(err, "%.80s", scenario_name(work->state, row));
        }
    }
    return found || scale_derived(work, row, factor, err);
}

static bool scale_row_of_one(edit *work, sheet *table, double factor, tco_error *err)
{
    for (key_id key = 0; key < KEY_COUNT; key++) {
        const bool has = sheet_has(table, key, 0);
        const bool falls_back =
            key == work->target.key && table == work->table && !isnan(fields[key].fallback);
        cell content;
        if ((has || falls_back) && scales_with(key, work->target.key, OPTION_NONE) &&
            (!scale_cell(work, has ? table : NULL, key, 0, factor, &content, err) ||
             !add_change(work, table, key, 0, content, err))) {
            return false;
        }
    }
    return true;
}

static const char *other_way_to_scale(key_id key)
{
    if (key >= KEY_RUNTIME_OF) {
        return key <= KEY_RUNTIME_QUANTON ? ", or scale its speedup" : ", or scale its runtime";
    }
    return key_replaces_rate(key) ? ", or scale the catalog's under prices" : "";
}

static bool plan_scaling(edit *work, double factor, tco_error *err)
{
    const path_target *target = &work->target;
    scenario *state = work->state;
    bool ok = true;
    if (work->table != &state->workloads) {
        ok = scale_row_of_one(work, work->table, factor, err);
        work->left_unscaled = work->count == 0 ? 1 : 0;
    } else if (target->kind == PATH_EVERY_WORKLOAD) {
        ok = scale_row_of_one(work, &state->defaults, factor, err);
    }
    for (size_t row = target->first_row;
         ok && work->table == &state->workloads && row < target->end_row; row++) {
        ok = scale_workload(work, row, factor, err);
    }
    return ok &&
           (work->left_unscaled < target->end_row - target->first_row ||
            fail(err, "there is no value to scale; set one%s", other_way_to_scale(target->key)));
}

static bool apply(edit *work, tco_error *err)
{
    scenario *state = work->state;
    for (const change *next = work->changes; next < work->changes + work->count; next++) {
        sheet_put(next->table, next->key, next->row, next->content);
        next->table->columns[next->key].edited[next->row] = (uint8_t)next->history;
        state->edited[next->key] = true;
    }
    state->left_unscaled[work->target.key] = work->left_unscaled;
    state->has_uncertain = state->has_uncertain || work->uncertain;
    return work->target.key != KEY_NAME || scenario_index_names(state, err);
}

static bool run_edit(edit *work, const char *text, tco_error *err)
{
    scenario *state = work->state;
    const path_kind kind = work->target.kind;
    if (kind == PATH_PRICE) {
        return scenario_set_price(state, work->target.price_path, text, err);
    }
    sheet *const one_row = kind == PATH_SETTING ? &state->settings : &state->defaults;
    work->table = kind == PATH_SETTING || kind == PATH_DEFAULT ? one_row : &state->workloads;
    double factor = NAN;
    if (fields[work->target.key].type == FIELD_NUMBER && !value_read_scaling(text, &factor, err)) {
        return false;
    }
    return (isnan(factor) ? plan_setting(work, text, err) : plan_scaling(work, factor, err)) &&
           (work->count == 0 || apply(work, err));
}

bool scenario_set(scenario *state, const char *path, const char *text, tco_error *err)
{
    path_target target;
    return path_resolve(state, path, &target, err) && scenario_set_at(state, &target, text, err);
}

bool scenario_set_at(scenario *state, const path_target *target, const char *text, tco_error *err)
{
    edit work = {.state = state, .target = *target, .given = scenario_keys(state, state)};
    char *copy = strdup(text);
    const bool ok = (copy != NULL || fail_memory(err)) &&
                    file_check_text(copy, strlen(copy), JSON_MAX_MIB, err) &&
                    run_edit(&work, text_trim(copy, strlen(copy)), err);
    free(copy);
    free(work.changes);
    buffer_free(&work.scratch);
    return ok;
}

bool scenario_set_cells(scenario *state, const row_edit *edits, size_t count, tco_error *err)
{
    edit work = {.state = state,
                 .table = &state->workloads,
                 .given = scenario_keys(state, state),
                 .numbers_only = true};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const row_edit *next = &edits[i];
        const bool known_key = scenario_may_give(state, next->key);
        work.target = (path_target){PATH_WORKLOAD, next->key, next->row, next->row + 1U, NULL};
        work.count = 0;
        ok = (next->key != KEY_CURRENT || restate_runtimes(&work, next->content.number, err)) &&
             put(&work, next->row, next->content, err) && apply(&work, err);
        if (!known_key || (next->key == KEY_CURRENT && work.count > 1)) {
            work.given = scenario_keys(state, state);
        }
    }
    free(work.changes);
    buffer_free(&work.scratch);
    return ok;
}
