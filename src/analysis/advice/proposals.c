/* Proposing changes, and having the model price them. A workload's cost depends on the others only
 * through Quanton's fee, so one edited scenario prices a change to each of them. */
#include "analysis/advice/adviser.h"

#include "base/error.h"

saving *propose(adviser *work, saving_kind kind, size_t row, risk_level risk, bool assumed)
{
    advice *found = work->found;
    /* The model counts freed hours as saved, though a reservation that is bought is still paid. */
    const bool prepaid = is_reserved(work, row) && series_at(&work->vm_usd, row) > 0;
    const saving next = {.break_even_use = NAN,
                         .row = (uint32_t)row,
                         .first_edit = (uint32_t)found->edits.count,
                         .kind = kind,
                         .option = OPTION_NONE,
                         .risk = risk,
                         .assumed =
                             assumed || is_assumed_today(work, row) ||
                             (prepaid && (kind == SAVING_SHORTER_WAIT || kind == SAVING_SCHEDULE))};
    work->failed = work->failed || !list_add(&found->savings, next);
    return work->failed ? NULL : &found->savings.items[found->savings.count - 1];
}

static void add_edit(adviser *work, key_id key, cell content)
{
    advice *found = work->found;
    if (!work->failed) {
        saving *last = &found->savings.items[found->savings.count - 1];
        last->edit_count++;
        work->failed = !list_add(&found->edits, (row_edit){last->row, key, content});
    }
}

void propose_number(adviser *work, key_id key, double number)
{
    add_edit(work, key, (cell){number, NULL});
}

void propose_text(adviser *work, key_id key, const char *text)
{
    add_edit(work, key, (cell){0, text});
}

void note_gap(adviser *work, gap_kind kind, size_t row)
{
    advice_gap *gap = &work->found->gaps[kind];
    if (gap->workloads++ == 0 ||
        series_at(&work->own_usd, row) > series_at(&work->own_usd, gap->dearest_row)) {
        gap->dearest_row = row;
    }
}

bool reprice(adviser *work, const row_edit *edits, size_t count, double *total_usd)
{
    const evaluation_request request = {.earlier = &work->found->base->priced};
    scenario edited;
    evaluation priced = {0};
    scenario_derive(&edited, work->source);
    bool ok = scenario_set_cells(&edited, edits, count, work->err) &&
              evaluation_begin(&priced, &edited, request, work->err);
    if (ok) {
        const model *terms = &priced.terms;
        const term wanted[] = {terms->today.own_usd, terms->today_priced, terms->today.monthly_usd};
        frame_evaluate(&priced.values, wanted, total_usd != NULL ? 3 : 2);
        const series own_usd = frame_series(&priced.values, wanted[0]);
        const series known = frame_series(&priced.values, wanted[1]);
        for (size_t row = 0; row < work->inputs->rows; row++) {
            work->repriced_usd[row] =
                isnan(series_at(&known, row)) ? NAN : series_at(&own_usd, row);
        }
        if (total_usd != NULL) {
            *total_usd = frame_value(&priced.values, wanted[2]);
        }
        ok = !priced.values.failed || fail_memory(work->err);
    }
    evaluation_free(&priced);
    scenario_free(&edited);
    return ok;
}

bool try_rule(adviser *work, rule proposer, void *context)
{
    advice *found = work->found;
    const size_t first = found->savings.count;
    const size_t first_edit = found->edits.count;
    for (size_t row = 0; row < work->inputs->rows && !work->failed; row++) {
        proposer(work, row, context);
    }
    const size_t end = work->found->savings.count;
    if (work->failed || end == first) {
        return !work->failed || fail_memory(work->err);
    }
    if (!reprice(work, &found->edits.items[first_edit], found->edits.count - first_edit, NULL)) {
        return false;
    }
    found->savings.count = first;
    for (size_t i = first; i < end; i++) {
        saving next = found->savings.items[i];
        next.own_usd = work->repriced_usd[next.row];
        next.monthly_usd = series_at(&work->own_usd, next.row) - next.own_usd;
        if (next.monthly_usd >= HALF_CENT) {
            found->savings.items[found->savings.count++] = next;
        }
    }
    return true;
}

bool keep_best(adviser *work, size_t first)
{
    advice *found = work->found;
    saving *all = found->savings.items;
    const size_t end = found->savings.count;
    double *best_usd = calloc(work->inputs->rows, sizeof *best_usd);
    if (best_usd == NULL) {
        return fail_memory(work->err);
    }
    for (size_t i = first; i < end; i++) {
        best_usd[all[i].row] = fmax(best_usd[all[i].row], all[i].monthly_usd);
    }
    found->savings.count = first;
    for (size_t i = first; i < end; i++) {
        if (all[i].monthly_usd == best_usd[all[i].row]) {
            best_usd[all[i].row] = NAN;
            all[found->savings.count++] = all[i];
        }
    }
    free(best_usd);
    return true;
}
