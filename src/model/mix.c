#include "model/mix.h"

#include "model/pool_search.h"

typedef struct {
    series own_usd, eligible, covered, late;
} option_columns;

typedef struct {
    option_id option;
    double usd;
} pick;

typedef struct {
    option_columns columns[OPTION_COUNT];
    option_id built[OPTION_COUNT]; /* those that have columns */
    size_t built_count;
    mix_rules rules;
    option_set pooled;
} chooser;

static void read_columns(evaluation *priced, chooser *work)
{
    frame *values = &priced->values;
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_in(priced->inputs.compared | priced->inputs.current, option)) {
            const option_terms *on_option = &priced->terms.options[option];
            work->built[work->built_count++] = option;
            work->columns[option] = (option_columns){frame_series(values, on_option->compared_usd),
                                                     frame_series(values, on_option->eligible),
                                                     frame_series(values, on_option->covered),
                                                     frame_series(values, on_option->late)};
        }
    }
}

/* The cheapest outside Quanton's pool in best[0], and inside it, before the fee, in best[1].
 * A workload may always stay where it is, unless it is late there and need not be. */
static void pick_for(const chooser *work, size_t row, option_id current, pick *best)
{
    const option_columns *today = &work->columns[current];
    const bool must_move = work->rules.late_must_move && series_at(&today->late, row) != 0;
    const option_set open = work->rules.open & (must_move ? ~0U : ~work->rules.refused[row]);
    best[0] = best[1] = (pick){OPTION_NONE, INFINITY};
    for (size_t i = 0; i < work->built_count; i++) {
        const option_id option = work->built[i];
        const option_columns *on_option = &work->columns[option];
        if (option != current && option_in(open, option) &&
            series_at(&on_option->eligible, row) != 0) {
            pick *rival = &best[option_in(work->pooled, option)];
            const double usd = series_at(&on_option->own_usd, row);
            *rival = usd < rival->usd ? (pick){option, usd} : *rival;
        }
    }
    const bool can_leave = best[0].option != OPTION_NONE || best[1].option != OPTION_NONE;
    pick *rival = &best[option_in(work->pooled, current)];
    const double usd = series_at(&today->own_usd, row);
    if ((!must_move || !can_leave) && usd <= rival->usd) {
        *rival = (pick){current, usd};
    }
}

/* Bit 0: it is in the pool today. Bit 1 + i: it is when built option i takes what it can. */
static uint32_t known_placements(const chooser *work, size_t row, option_id current)
{
    const uint32_t today = option_in(work->pooled, current);
    uint32_t bits = today;
    for (size_t i = 0; i < work->built_count; i++) {
        const option_id option = work->built[i];
        const bool goes = series_at(&work->columns[option].covered, row) != 0;
        bits |= (goes ? option_in(work->pooled, option) : today) << (1U + i);
    }
    return bits;
}

bool mix_choose(evaluation *priced, mix_rules rules, double *choice)
{
    const resolved *inputs = &priced->inputs;
    chooser work = {.rules = rules, .pooled = options_with(TRAIT_QUANTON)};
    read_columns(priced, &work);
    arena memory = {0};
    pool_problem problem = {.items = arena_alloc(&memory, inputs->rows, sizeof(pool_item)),
                            .start_count = work.built_count + 1};
    const model_builder *builder = &priced->terms.builder;
    if (((inputs->compared | inputs->current) & work.pooled) != 0) {
        problem.gib = frame_series(&priced->values, builder->quanton_gib);
        problem.billable_gib = frame_series(&priced->values, builder->quanton_billable_gib);
    }
    bool ok = problem.items != NULL && !priced->values.failed;
    for (size_t row = 0; ok && row < inputs->rows; row++) {
        const option_id current = (option_id)resolved_at(inputs, KEY_CURRENT, row);
        pick best[2];
        pick_for(&work, row, current, best);
        choice[row] = best[0].option != OPTION_NONE ? best[0].option : best[1].option;
        if (best[1].option == OPTION_NONE) {
            continue;
        }
        if (best[0].option == OPTION_NONE) {
            problem.fixed.gib += series_at(&problem.gib, row);
            problem.fixed.billable_gib += series_at(&problem.billable_gib, row);
        } else {
            problem.items[problem.count++] = (pool_item){
                best[1].usd - best[0].usd, (uint32_t)row,
                (uint16_t)known_placements(&work, row, current), (uint8_t)best[1].option, false};
        }
    }
    ok = ok && (problem.count == 0 || pool_search(priced, &problem));
    for (size_t i = 0; ok && i < problem.count; i++) {
        const pool_item *item = &problem.items[i];
        choice[item->row] = item->joins ? (double)item->option : choice[item->row];
    }
    arena_free(&memory);
    return ok;
}
