/* Savings overlap, so the model prices them together. Each workload takes its own in order of size,
 * and skips any that conflicts with one taken, or that no longer saves after them. */
#include <string.h>

#include "analysis/advice/adviser.h"
#include "base/error.h"
#include "base/order.h"

#define NO_SAVING UINT32_MAX

typedef struct {
    uint32_t first, cursor, on_trial; /* savings */
    double usd[SUM_COUNT];            /* its month with those taken, without Quanton's fee */
} progress;

typedef struct {
    adviser *work;
    saving *savings;
    progress *rows;
    uint32_t *next; /* by saving: the same workload's next */
    edit_list edits;
} combiner;

static bool is_move(const saving *of)
{
    return of->option != OPTION_NONE;
}

/* Whether `a` takes away something that `b` rests on. */
static bool undermines(const adviser *work, const saving *a, const saving *b)
{
    const bool a_machines = a->kind == SAVING_INSTANCE || a->kind == SAVING_SMALLER_DRIVER;
    switch (b->kind) {
    case SAVING_MOVE:
    case SAVING_PHOTON_OFF: /* on a runtime with these workers */
        return is_move(a) || a->kind == SAVING_INSTANCE || (a_machines && !has_cluster(b->option));
    case SAVING_RESERVE: /* on these machines being up for these hours */
        return a->kind != SAVING_JOB_COMPUTE || key_at(work, KEY_AUTO_TERMINATION, a->row) > 0;
    case SAVING_SPOT: /* on this type's discount, and on time to spare */
        return a->kind == SAVING_INSTANCE ||
               (is_move(a) &&
                !has_time_to_rerun(work, a->row, series_at(&work->on[a->option].runtime, a->row)));
    case SAVING_SMALLER_DRIVER:
        return a->changes_processor;
    default:
        return false;
    }
}

static bool may_take(const combiner *all, const saving *of, sum_kind which)
{
    bool fits = !of->passed_over && (which == SUM_ALL || !of->assumed);
    for (uint32_t i = all->rows[of->row].first; fits && i != NO_SAVING; i = all->next[i]) {
        const saving *other = &all->savings[i];
        fits = !other->in_sum[which] ||
               !(undermines(all->work, other, of) || undermines(all->work, of, other));
    }
    return fits;
}

/* Takes the workload's next saving on trial. Its first needs none, as that is priced already. */
static bool take_next(combiner *all, progress *row, sum_kind which)
{
    row->on_trial = NO_SAVING;
    for (; row->cursor != NO_SAVING && row->on_trial == NO_SAVING;
         row->cursor = all->next[row->cursor]) {
        saving *next = &all->savings[row->cursor];
        if (may_take(all, next, which)) {
            next->in_sum[which] = true;
            row->on_trial = isnan(row->usd[which]) ? NO_SAVING : row->cursor;
            row->usd[which] = isnan(row->usd[which]) ? next->own_usd : row->usd[which];
        }
    }
    return row->on_trial != NO_SAVING;
}

static void gather_edits(combiner *all, const progress *row, sum_kind which)
{
    adviser *work = all->work;
    for (uint32_t i = row->first; i != NO_SAVING && !work->failed; i = all->next[i]) {
        const saving *next = &all->savings[i];
        work->failed = !list_reserve(&all->edits, next->edit_count);
        if (next->in_sum[which] && !work->failed) {
            memcpy(&all->edits.items[all->edits.count], saving_edits(work->found, next),
                   next->edit_count * sizeof(row_edit));
            all->edits.count += next->edit_count;
        }
    }
}

static bool choose_savings(combiner *all, sum_kind which)
{
    adviser *work = all->work;
    progress *const end = all->rows + work->inputs->rows;
    for (progress *row = all->rows; row < end; row++) {
        row->cursor = row->first;
    }
    for (;;) {
        all->edits.count = 0;
        for (progress *row = all->rows; row < end; row++) {
            if (take_next(all, row, which)) {
                gather_edits(all, row, which);
            }
        }
        if (all->edits.count == 0 || work->failed) {
            return true;
        }
        if (!reprice(work, all->edits.items, all->edits.count, NULL)) {
            return false;
        }
        for (progress *row = all->rows; row < end; row++) {
            const double usd = work->repriced_usd[row - all->rows];
            if (row->on_trial != NO_SAVING && usd <= row->usd[which] - HALF_CENT) {
                row->usd[which] = usd;
            } else if (row->on_trial != NO_SAVING) {
                all->savings[row->on_trial].in_sum[which] = false;
            }
        }
    }
}

static bool price_sum(combiner *all, sum_kind which)
{
    adviser *work = all->work;
    all->edits.count = 0;
    for (progress *row = all->rows; row < all->rows + work->inputs->rows; row++) {
        /* A large assumed saving may have shut out given ones that come to more. */
        const bool falls_short = which == SUM_ALL && row->usd[SUM_GIVEN] < row->usd[SUM_ALL];
        for (uint32_t i = row->first; falls_short && i != NO_SAVING; i = all->next[i]) {
            all->savings[i].in_sum[SUM_ALL] = all->savings[i].in_sum[SUM_GIVEN];
        }
        gather_edits(all, row, which);
    }
    const double today_usd = work->found->base->today.monthly_usd;
    double total_usd = today_usd;
    const bool ok =
        all->edits.count == 0 || reprice(work, all->edits.items, all->edits.count, &total_usd);
    work->found->combined_monthly_usd[which] = today_usd - total_usd;
    return ok;
}

static int largest_first(const void *left, const void *right)
{
    const saving *a = left;
    const saving *b = right;
    return a->monthly_usd != b->monthly_usd ? ORDER_OF(b->monthly_usd, a->monthly_usd)
                                            : ORDER_OF(a->first_edit, b->first_edit);
}

/* Moves go to the front. They were chosen together, for Quanton's bands and for their payback. */
static void link_by_workload(combiner *all, size_t count)
{
    for (size_t row = 0; row < all->work->inputs->rows; row++) {
        all->rows[row] = (progress){NO_SAVING, NO_SAVING, NO_SAVING, {NAN, NAN}};
    }
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = count; i-- > 0;) {
            const saving *next = &all->savings[i];
            if ((is_move(next) && (double)next->option == all->work->destinations[next->row]) ==
                (pass == 1)) {
                all->next[i] = all->rows[next->row].first;
                all->rows[next->row].first = (uint32_t)i;
            }
        }
    }
}

bool combine_savings(adviser *work)
{
    advice *found = work->found;
    list_sort(&found->savings, largest_first);
    combiner all = {.work = work,
                    .savings = found->savings.items,
                    .rows = arena_alloc(&work->memory, work->inputs->rows, sizeof(progress)),
                    .next = arena_alloc(&work->memory, found->savings.count + 1, sizeof(uint32_t))};
    bool ok = (all.rows != NULL && all.next != NULL) || fail_memory(work->err);
    if (ok) {
        link_by_workload(&all, found->savings.count);
    }
    for (sum_kind which = 0; ok && which < SUM_COUNT; which++) {
        ok = choose_savings(&all, which) && price_sum(&all, which);
    }
    free(all.edits.items);
    return ok;
}
