/* Changing `current`, to which a plain runtime, node_hours and every speed-up are relative. */
#include "base/error.h"
#include "scenario/edit_changes.h"

typedef struct {
    edit *work;
    size_t row;
    option_id from, to;
    key_id today;     /* gives the time on `from`; KEY_COUNT for none */
    double old_hours; /* NaN without a size */
    double ratio;     /* of the new time to the old; NaN where only DBUs were measured */
} move;

option_id default_current(const scenario *state)
{
    const double by_default = sheet_get(&state->defaults, KEY_CURRENT, 0).number;
    return (option_id)(isnan(by_default) ? fields[KEY_CURRENT].fallback : by_default);
}

static double number_of(const move *it, key_id key)
{
    return key < KEY_COUNT ? scenario_get(it->work->state, key, it->row).number : NAN;
}

/* KEY_COUNT where the workload gives neither. */
static key_id given_of(const move *it, key_id key, key_id other)
{
    return !isnan(number_of(it, key)) ? key : (isnan(number_of(it, other)) ? KEY_COUNT : other);
}

static key_id runtime_for(const move *it, option_id option)
{
    return given_of(it, runtime_key(option),
                    option_is(option, TRAIT_QUANTON) ? KEY_RUNTIME_QUANTON : KEY_COUNT);
}

/* A runtime wins over a speed-up, and work on Quanton gains nothing from speedup.quanton. */
static key_id speedup_for(const move *it, option_id option)
{
    const bool shared = option_is(option, TRAIT_QUANTON) && !option_is(it->from, TRAIT_QUANTON);
    return option == it->from || runtime_for(it, option) < KEY_COUNT
               ? KEY_COUNT
               : given_of(it, speedup_key(option), shared ? KEY_SPEEDUP_QUANTON : KEY_COUNT);
}

static bool restate_cell(const move *it, key_id key, cell content, tco_error *err)
{
    edit *work = it->work;
    if (!work->numbers_only && content.text == NULL && !isnan(content.number) &&
        !parse_cell(work, key, amount_text(content.number, fields[key].rule.measure).text, &content,
                    err)) {
        return false;
    }
    const bool ok = add_change(work, &work->state->workloads, key, it->row, content, err);
    if (ok) {
        work->changes[work->count - 1].history = CELL_MOVED;
    }
    return ok;
}

/* Gives the workload `key`, as the value of `source` times `factor`. */
static bool restate(const move *it, key_id key, key_id source, double factor, tco_error *err)
{
    sheet *workloads = &it->work->state->workloads;
    const sheet *from = scenario_source(it->work->state, source, it->row);
    const bool to_hours = source == KEY_NODE_HOURS && key != source;
    cell content = {(to_hours ? it->old_hours : number_of(it, source)) * factor, NULL};
    if (to_hours || it->work->numbers_only) {
        return restate_cell(it, key, content, err);
    }
    return factor == 1 ? carry_over(it->work, from, source, workloads, key, it->row, err)
                       : scale_cell(it->work, from, source, from == workloads ? it->row : 0, factor,
                                    &content, err) &&
                             restate_cell(it, key, content, err);
}

static bool clear(const move *it, key_id key, tco_error *err)
{
    return !sheet_has(&it->work->state->workloads, key, it->row) ||
           restate_cell(it, key, (cell){NAN, NULL}, err);
}

/* Where the new option has no time, the others' speed-ups become runtimes. */
static bool restate_speedups(const move *it, tco_error *err)
{
    const bool keeps_shared = !option_is(it->to, TRAIT_QUANTON) &&
                              sheet_has(&it->work->state->workloads, KEY_SPEEDUP_QUANTON, it->row);
    bool ok = true;
    for (option_id option = 0; ok && option < OPTION_COUNT; option++) {
        const key_id key = option != it->to ? speedup_for(it, option) : KEY_COUNT;
        /* Whether a default runtime.quanton applies depends on `current`. */
        const bool is_fickle =
            option_is(option, TRAIT_QUANTON) && option != it->from && option != it->to &&
            sheet_has(&it->work->state->defaults, KEY_RUNTIME_QUANTON, 0) &&
            (option_is(it->from, TRAIT_QUANTON) || option_is(it->to, TRAIT_QUANTON));
        if (is_fickle && runtime_for(it, option) == KEY_RUNTIME_QUANTON) {
            ok = restate(it, runtime_key(option), KEY_RUNTIME_QUANTON, 1, err);
        } else if (key < KEY_COUNT && (isnan(it->ratio) || is_fickle) && !isnan(it->old_hours)) {
            ok = restate(it, runtime_key(option), it->today, 1 / number_of(it, key), err);
        } else if (key < KEY_COUNT) {
            ok = restate(it, keeps_shared ? key : speedup_key(option), key,
                         isnan(it->ratio) ? 1 : it->ratio, err);
        }
    }
    return ok;
}

/* Off Quanton, a default speed-up for it may begin to apply, and would override the time that the
 * other Quanton option was priced at. */
static bool hold_twin(const move *it, tco_error *err)
{
    const sheet *defaults = &it->work->state->defaults;
    const bool leaves = option_is(it->from, TRAIT_QUANTON) && !option_is(it->to, TRAIT_QUANTON);
    bool ok = true;
    for (option_id twin = 0; ok && leaves && twin < OPTION_COUNT; twin++) {
        if (twin != it->from && option_is(twin, TRAIT_QUANTON) &&
            (sheet_has(defaults, KEY_SPEEDUP_QUANTON, 0) ||
             sheet_has(defaults, speedup_key(twin), 0)) &&
            runtime_for(it, twin) == KEY_COUNT && speedup_for(it, twin) == KEY_COUNT) {
            const cell speedup = {isnan(it->ratio) ? 1 : it->ratio, NULL};
            ok = isnan(it->old_hours) ? restate_cell(it, speedup_key(twin), speedup, err)
                                      : restate(it, runtime_key(twin), it->today, 1, err);
        }
    }
    return ok;
}

/* The old option gets a speed-up in its turn, so that an uncertain time stays one input for both.
 */
static bool turn_speedup(const move *it, tco_error *err)
{
    const double ratio = isnan(it->ratio) ? 1 : it->ratio;
    /* A speed-up for one Quanton option would yield to runtime.quanton, or hide it from the other.
     */
    const bool yields = option_is(it->from, TRAIT_QUANTON) && !isnan(it->old_hours) &&
                        scenario_may_give(it->work->state, KEY_RUNTIME_QUANTON);
    return clear(it, KEY_RUNTIME, err) && clear(it, runtime_key(it->from), err) &&
           restate(it, it->today == KEY_NODE_HOURS ? KEY_NODE_HOURS : runtime_key(it->to),
                   it->today, ratio, err) &&
           (!yields ? restate_cell(it, speedup_key(it->from), (cell){ratio, NULL}, err)
                    : restate(it, runtime_key(it->from), it->today, 1, err));
}

/* Today's time goes under the name of the option that it was taken on. */
static bool pin_today(const move *it, tco_error *err)
{
    const bool is_plain = it->today == KEY_RUNTIME || it->today == KEY_NODE_HOURS;
    return !is_plain || isnan(it->old_hours) ||
           (restate(it, runtime_key(it->from), it->today, 1, err) &&
            restate_cell(it, it->today, (cell){NAN, NULL}, err));
}

/* Only a runtime of the workload's own keeps a default for today's from applying. */
static bool hide_default(const move *it, tco_error *err)
{
    const scenario *state = it->work->state;
    const key_id key = runtime_for(it, it->to);
    return key == KEY_COUNT || sheet_has(&state->workloads, key, it->row) ||
           !(sheet_has(&state->defaults, KEY_RUNTIME, 0) ||
             sheet_has(&state->defaults, KEY_NODE_HOURS, 0)) ||
           restate(it, runtime_key(it->to), key, 1, err);
}

/* Once a workload's runtimes are edited, the plain one is that of the option it is on, as in the
 * map that is saved. */
static bool has_edited_runtime(const move *it)
{
    const sheet *workloads = &it->work->state->workloads;
    bool edited = false;
    for (key_id key = KEY_RUNTIME; key <= KEY_RUNTIME_QUANTON; key++) {
        edited = edited || sheet_edited(workloads, key, it->row);
    }
    return edited && sheet_has(workloads, KEY_RUNTIME, it->row);
}

/* To an option that is measured it is a move, after which all that was given still holds. To
 * another, it corrects a label. */
static bool restate_workload(move *it, tco_error *err)
{
    const key_id plain = given_of(it, KEY_RUNTIME, KEY_NODE_HOURS);
    const double nodes = fmax(number_of(it, KEY_NODES), number_of(it, KEY_WORKERS) + 1);
    const double own_hours = number_of(it, runtime_key(it->from));
    it->today = plain < KEY_COUNT ? plain : runtime_for(it, it->from);
    it->old_hours = number_of(it, it->today) / (it->today == KEY_NODE_HOURS ? nodes : 1);
    it->ratio = runtime_for(it, it->to) < KEY_COUNT
                    ? number_of(it, runtime_for(it, it->to)) / it->old_hours
                    : 1 / number_of(it, speedup_for(it, it->to));
    /* Where its option has another runtime already, the plain one cannot be its own. */
    if (it->today == KEY_COUNT || (!isnan(own_hours) && !same_runtime(own_hours, it->old_hours))) {
        return true;
    }
    if (isnan(it->ratio) &&
        (!option_is(it->to, TRAIT_BY_DBUS) || isnan(number_of(it, KEY_SERVERLESS_DBUS)))) {
        return !has_edited_runtime(it) || pin_today(it, err);
    }
    /* Speed-ups for the old option counted for nothing, and must not begin to. */
    const bool by_speedup = speedup_for(it, it->to) < KEY_COUNT || isnan(it->old_hours);
    return clear(it, speedup_key(it->from), err) &&
           (!option_is(it->from, TRAIT_QUANTON) || clear(it, KEY_SPEEDUP_QUANTON, err)) &&
           (by_speedup ? turn_speedup(it, err) : pin_today(it, err) && hide_default(it, err)) &&
           restate_speedups(it, err) && hold_twin(it, err);
}

bool restate_runtimes(edit *work, double chosen, tco_error *err)
{
    scenario *state = work->state;
    sheet *workloads = &state->workloads;
    const path_target *target = &work->target;
    const bool by_default = target->kind == PATH_DEFAULT;
    const double unset = target->kind == PATH_WORKLOAD ? (double)default_current(state)
                                                       : fields[KEY_CURRENT].fallback;
    const option_id next = (option_id)(isnan(chosen) ? unset : chosen);
    const size_t end_row = by_default ? workloads->rows : target->end_row;
    bool ok = true;
    for (size_t row = target->first_row; ok && row < end_row; row++) {
        const option_id current = scenario_current(state, row);
        const bool moves =
            next != current && !(by_default && sheet_has(workloads, KEY_CURRENT, row));
        move it = {.work = work, .row = row, .from = current, .to = next};
        ok = !moves || restate_workload(&it, err) ||
             fail_at(err, "%.80s", scenario_name(state, row));
    }
    return ok;
}
