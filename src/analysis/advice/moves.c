/* Savings from running a workload on another option. */
#include "analysis/advice/adviser.h"

static bool has_own(const adviser *work, key_id key, size_t row)
{
    return sheet_has(&work->source->workloads, key, row);
}

static bool is_speedup_for(key_id key, option_id option)
{
    return key == speedup_key(option) ||
           (key == KEY_SPEEDUP_QUANTON && option_is(option, TRAIT_QUANTON));
}

static void propose_speedup(adviser *work, key_id key, double speedup)
{
    if (speedup >= fields[key].rule.min && speedup <= fields[key].rule.max) {
        propose_number(work, key, speedup);
    }
}

/* Serverless may be measured in DBUs alone, which leaves speed-ups no runtime to start from. */
static void keep_without_runtime(adviser *work, size_t row, option_id to)
{
    const option_id from = current_at(work, row);
    if (!is_sized(work, row)) {
        propose_number(work, speedup_key(from), 1);
        return;
    }
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const option_facts *there = &work->on[option];
        if (option != from && option != to && series_at(&there->timed, row) != 0 &&
            !gives(work, runtime_key(option), row) &&
            !(option_is(option, TRAIT_QUANTON) && gives(work, KEY_RUNTIME_QUANTON, row))) {
            propose_number(work, runtime_key(option), series_at(&there->runtime, row));
        }
    }
}

/* A plain runtime, node_hours and every speed-up are relative to `current`. So that they still say
 * the same after the move, it restates them. */
static void propose_move_edits(adviser *work, size_t row, option_id to)
{
    const option_id from = current_at(work, row);
    const double old_hours = series_at(&work->today_runtime, row);
    const double new_hours = series_at(&work->on[to].runtime, row);
    const bool sized = is_sized(work, row);
    const bool timed = series_at(&work->on[to].timed, row) != 0 || !option_is(to, TRAIT_BY_DBUS);
    const bool stated = has_own(work, runtime_key(to), row) ||
                        (option_is(to, TRAIT_QUANTON) && has_own(work, KEY_RUNTIME_QUANTON, row) &&
                         !gives(work, runtime_key(to), row));
    if (sized && !isnan(old_hours) &&
        (has_own(work, KEY_RUNTIME, row) || !has_own(work, runtime_key(from), row))) {
        propose_number(work, runtime_key(from), old_hours);
    }
    propose_number(work, KEY_CURRENT, to);
    if (!timed) {
        keep_without_runtime(work, row, to);
        return;
    }
    if (!stated) {
        propose_number(work, sized ? runtime_key(to) : KEY_NODE_HOURS, new_hours);
    }
    if (!sized) {
        propose_speedup(work, speedup_key(from), new_hours / old_hours);
    }
    for (key_id key = KEY_SPEEDUP_OF; key <= KEY_SPEEDUP_QUANTON && new_hours != old_hours; key++) {
        if (gives(work, key, row) && !is_speedup_for(key, from) && !is_speedup_for(key, to)) {
            propose_speedup(work, key, key_at(work, key, row) * new_hours / old_hours);
        }
    }
}

static void propose_move(adviser *work, size_t row, option_id to)
{
    const option_facts *there = &work->on[to];
    const double saved_usd = series_at(&there->lone_saving_usd, row);
    const option_id from = current_at(work, row);
    if (series_at(&there->covered, row) == 0 ||
        !(saved_usd >= HALF_CENT || (option_id)work->destinations[row] == to)) {
        return;
    }
    const bool assumed = series_at(&there->assumed, row) != 0;
    const bool flips_photon = from <= OPTION_PHOTON && to <= OPTION_PHOTON;
    const risk_level risk = option_is(to, TRAIT_SELF_RUN)
                                ? RISK_HIGH
                                : (flips_photon && !assumed ? RISK_LOW : RISK_MEDIUM);
    const saving_kind kind = flips_photon && to == OPTION_CLASSIC ? SAVING_PHOTON_OFF : SAVING_MOVE;
    saving *added = propose(work, kind, row, risk, assumed);
    if (added != NULL) {
        added->option = to;
        added->monthly_usd = saved_usd;
        added->own_usd = series_at(&there->own_usd, row);
        added->passed_over = (option_id)work->destinations[row] != (assumed ? from : to);
        propose_move_edits(work, row, to);
    }
}

/* Measured, or else taken at Photon's runtime for work that Photon hands back to Spark. */
static bool may_turn_photon_off(const adviser *work, size_t row)
{
    const option_facts *classic = &work->on[OPTION_CLASSIC];
    const bool late =
        is_sized(work, row) && series_at(&classic->runtime, row) > key_at(work, KEY_SLA, row);
    return !late &&
           (series_at(&classic->assumed, row) == 0 || uses_any(work, row, USES_PAST_PHOTON));
}

bool advise_moves(adviser *work)
{
    for (size_t row = 0; row < work->inputs->rows; row++) {
        const option_id from = current_at(work, row);
        const option_id to = (option_id)work->destinations[row];
        if (to != from) {
            propose_move(work, row, to);
        }
        if (from == OPTION_PHOTON && to != OPTION_CLASSIC && may_turn_photon_off(work, row)) {
            propose_move(work, row, OPTION_CLASSIC);
        }
    }
    return true;
}
