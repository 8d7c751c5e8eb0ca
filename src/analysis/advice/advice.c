#include "analysis/advice/adviser.h"

#include "analysis/work.h"
#include "base/error.h"

/* Turning Photon off is no change of platform, so it is weighed whatever `options` lists. */
static bool compare_classic_too(scenario *source, tco_error *err)
{
    const double listed = scenario_get(source, KEY_OPTIONS, 0).number;
    if (isnan(listed) || option_in((option_set)listed, OPTION_CLASSIC)) {
        return true;
    }
    bool on_photon = false;
    for (size_t row = 0; row < source->workloads.rows; row++) {
        on_photon = on_photon || scenario_current(source, row) == OPTION_PHOTON;
    }
    buffer ids = {0};
    buffer_puts(&ids, option_ids[OPTION_CLASSIC]);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_in((option_set)listed, option)) {
            buffer_printf(&ids, ",%s", option_ids[option]);
        }
    }
    const bool ok =
        (!ids.failed || fail_memory(err)) &&
        (!on_photon || scenario_set(source, fields[KEY_OPTIONS].path, buffer_text(&ids), err));
    buffer_free(&ids);
    return ok;
}

enum { MAX_READINGS = 8 * (OPTION_COUNT + 1) };

/* Columns to read from one frame, in one pass over its rows. */
typedef struct {
    term terms[MAX_READINGS];
    series *into[MAX_READINGS];
    size_t count;
} readings;

static void want(readings *wanted, term column_term, series *into)
{
    wanted->terms[wanted->count] = column_term;
    wanted->into[wanted->count++] = into;
}

static bool read_all(const readings *wanted, frame *values)
{
    frame_evaluate(values, wanted->terms, wanted->count);
    for (size_t i = 0; i < wanted->count; i++) {
        *wanted->into[i] = frame_series(values, wanted->terms[i]);
    }
    return !values->failed;
}

/* None of these depends on an input that is bound again later. */
static bool read_facts(adviser *work)
{
    evaluation *base = &work->found->base->priced;
    const model *terms = &base->terms;
    readings plain = {0};
    readings lone = {0};
    want(&plain, terms->today.own_usd, &work->own_usd);
    want(&plain, terms->today.workload_usd, &work->workload_usd);
    want(&plain, terms->today.each.usd[ITEM_VM], &work->vm_usd);
    want(&plain, terms->today.each.usd[ITEM_DBU], &work->dbu_usd);
    want(&plain, terms->today.each.quantity[ITEM_VM], &work->machine_hours);
    want(&plain, terms->words.sized, &work->sized);
    want(&plain, terms->words.nodes, &work->nodes);
    want(&plain, terms->words.today_runtime, &work->today_runtime);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_in(base->inputs.compared | base->inputs.current, option)) {
            const option_terms *on = &terms->options[option];
            option_facts *facts = &work->on[option];
            want(&plain, on->covered, &facts->covered);
            want(&plain, on->assumed, &facts->assumed);
            want(&plain, on->late, &facts->late);
            want(&plain, on->placed.own_usd, &facts->own_usd);
            want(&plain, on->each.runtime, &facts->runtime);
            want(&plain, on->each.timed, &facts->timed);
            want(&plain, on->each.wait, &facts->wait);
            on = &work->plans->terms.options[option];
            want(&lone, on->lone_fee_usd, &facts->lone_fee_usd);
            want(&lone, on->lone_saving_usd, &facts->lone_saving_usd);
        }
    }
    frame_keep_for(&work->plans->values, work->plans->terms.trial_scale);
    return read_all(&plain, &base->values) && read_all(&lone, &work->plans->values);
}

static bool begin(adviser *work)
{
    const evaluation *base = &work->found->base->priced;
    const size_t rows = base->inputs.rows;
    const evaluation_request request = {
        .measure = YARDSTICK_PLAN, .by_workload = true, .earlier = base};
    work->inputs = &base->inputs;
    work->destinations = arena_alloc(&work->memory, rows, sizeof(double));
    work->repriced_usd = arena_alloc(&work->memory, rows, sizeof(double));
    work->turned_down = arena_zeroed(&work->memory, rows, sizeof(uint8_t));
    return evaluation_begin(work->plans, work->source, request, work->err) &&
           ((work->destinations != NULL && work->repriced_usd != NULL &&
             work->turned_down != NULL && read_facts(work)) ||
            fail_memory(work->err));
}

typedef bool (*step)(adviser *work);

/* `steps` ends in NULL. */
static bool take_steps(advice *out, const scenario *source, double spot_discount, const step *steps,
                       tco_error *err)
{
    *out = (advice){0};
    scenario_derive(&out->source, source);
    out->base = compare_classic_too(&out->source, err) ? comparison_make(&out->source, err) : NULL;
    evaluation plans = {0};
    adviser work = {.found = out,
                    .source = &out->source,
                    .plans = &plans,
                    .spot_discount = spot_discount,
                    .err = err};
    bool ok = out->base != NULL;
    for (size_t i = 0; ok && steps[i] != NULL; i++) {
        ok = may_continue(err) && steps[i](&work) &&
             (!(work.failed || plans.values.failed) || fail_memory(err));
    }
    evaluation_free(&plans);
    arena_free(&work.memory);
    return ok;
}

bool advice_find(advice *out, const scenario *source, double spot_discount, tco_error *err)
{
    static const step steps[] = {begin,           choose_destinations, advise_moves,
                                 advise_uptime,   advise_purchases,    advise_machines,
                                 combine_savings, reach_verdicts,      NULL};
    return take_steps(out, source, spot_discount, steps, err);
}

bool advice_find_verdicts(advice *out, const scenario *source, tco_error *err)
{
    static const step steps[] = {begin, choose_destinations, reach_verdicts, NULL};
    return take_steps(out, source, NAN, steps, err);
}

void advice_free(advice *found)
{
    comparison_free(found->base);
    free(found->savings.items);
    free(found->edits.items);
    scenario_free(&found->source);
    arena_free(&found->memory);
}
