#include "model/pool_search.h"

#include <string.h>

#include "base/order.h"

enum { MAX_ROUNDS = 32, RANKS = 4096, RANKS_PER_DOUBLING = 64, FEE_TERMS = 16 + 16 * MAX_BANDS };

/* Smaller gains than this share of the fee are not worth another round. */
#define NEGLIGIBLE 1e-12

/* The model's own fee formula, over many candidate pools at once: about RANKS at most. */
typedef struct {
    pool_problem *problem;
    model_builder builder;
    term extra_usd, gib, billable_gib, total_usd;
    frame values;
    double *extras_usd, *gibs, *billable_gibs;
    arena memory;
} searcher;

static pool_load load_of(const pool_problem *problem, const pool_item *item)
{
    return (pool_load){item->extra_usd, series_at(&problem->gib, item->row),
                       series_at(&problem->billable_gib, item->row)};
}

static pool_load with(pool_load pool, pool_load load, double sign)
{
    return (pool_load){pool.extra_usd + sign * load.extra_usd, pool.gib + sign * load.gib,
                       pool.billable_gib + sign * load.billable_gib};
}

static void propose(searcher *search, size_t candidate, pool_load pool)
{
    search->extras_usd[candidate] = pool.extra_usd;
    search->gibs[candidate] = pool.gib;
    search->billable_gibs[candidate] = pool.billable_gib;
}

static pool_load proposed(const searcher *search, size_t candidate)
{
    return (pool_load){search->extras_usd[candidate], search->gibs[candidate],
                       search->billable_gibs[candidate]};
}

static void add_to(searcher *search, size_t candidate, pool_load load)
{
    search->extras_usd[candidate] += load.extra_usd;
    search->gibs[candidate] += load.gib;
    search->billable_gibs[candidate] += load.billable_gib;
}

static series price_candidates(searcher *search, size_t count)
{
    search->values.rows[AXIS_WORKLOAD] = count;
    frame_bind(&search->values, search->extra_usd.id, (series){.column = search->extras_usd});
    frame_bind(&search->values, search->gib.id, (series){.column = search->gibs});
    frame_bind(&search->values, search->billable_gib.id, (series){.column = search->billable_gibs});
    return frame_series(&search->values, search->total_usd);
}

static size_t cheapest(const series *usd, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = series_at(usd, i) < series_at(usd, best) ? i : best;
    }
    return best;
}

static void try_every_pool(searcher *search)
{
    pool_problem *problem = search->problem;
    propose(search, 0, problem->fixed);
    size_t count = 1;
    for (size_t i = 0; i < problem->count; i++, count *= 2) {
        for (size_t without = 0; without < count; without++) {
            propose(search, count + without,
                    with(proposed(search, without), load_of(problem, &problem->items[i]), 1));
        }
    }
    const series usd = price_candidates(search, count);
    const size_t members = cheapest(&usd, count);
    for (size_t i = 0; i < problem->count; i++) {
        problem->items[i].joins = (members >> i & 1U) != 0;
    }
}

/* By saving per GiB, best first, in steps of about 1%; RANKS for a workload that saves nothing. */
static size_t rank_of(pool_load load)
{
    if (load.extra_usd >= 0) {
        return RANKS;
    }
    int exponent = 0;
    const double ratio = load.billable_gib / -load.extra_usd;
    const double fraction = frexp(ratio + 1e-9, &exponent);
    const double rank = RANKS / 2.0 + RANKS_PER_DOUBLING * (exponent + 2 * fraction - 2);
    return rank < RANKS - 1 ? (size_t)rank : RANKS - 1;
}

/* With falling rates and one mix of reads and writes, the best pool is all workloads that save at
 * least so much per GiB. The known placements compete with those pools. */
static void try_likely_pools(searcher *search)
{
    pool_problem *problem = search->problem;
    const size_t starts = RANKS + 1;
    const size_t count = starts + problem->start_count;
    for (size_t candidate = 0; candidate < count; candidate++) {
        propose(search, candidate,
                candidate == 0 || candidate >= starts ? problem->fixed : (pool_load){0});
    }
    for (const pool_item *item = problem->items; item < problem->items + problem->count; item++) {
        const pool_load load = load_of(problem, item);
        add_to(search, rank_of(load), load);
        for (size_t start = 0; start < problem->start_count; start++) {
            if ((item->starts >> start & 1U) != 0) {
                add_to(search, starts + start, load);
            }
        }
    }
    for (size_t rank = 1; rank < starts; rank++) {
        add_to(search, rank, proposed(search, rank - 1));
    }
    const series usd = price_candidates(search, count);
    const size_t best = cheapest(&usd, count);
    for (pool_item *item = problem->items; item < problem->items + problem->count; item++) {
        item->joins = best < starts ? rank_of(load_of(problem, item)) <= best
                                    : (item->starts >> (best - starts) & 1U) != 0;
    }
}

static pool_load present_pool(const pool_problem *problem)
{
    pool_load pool = problem->fixed;
    for (size_t i = 0; i < problem->count; i++) {
        pool = with(pool, load_of(problem, &problem->items[i]), problem->items[i].joins ? 1 : 0);
    }
    return pool;
}

static pool_load toggled(const pool_problem *problem, pool_load pool, const pool_item *item)
{
    return with(pool, load_of(problem, item), item->joins ? -1 : 1);
}

/* The workloads that would gain by moving alone, the one that would gain most first. */
static size_t find_movers(searcher *search, pool_load pool, uint32_t *movers)
{
    const pool_problem *problem = search->problem;
    propose(search, 0, pool);
    const series present = price_candidates(search, 1);
    const double present_usd = series_at(&present, 0);
    const double wanted_usd = present_usd - NEGLIGIBLE * (present_usd - pool.extra_usd);
    double best_usd = INFINITY;
    size_t best = 0;
    size_t count = 0;
    for (size_t start = 0; start < problem->count; start += RANKS) {
        const size_t batch = smaller(problem->count - start, RANKS);
        for (size_t i = 0; i < batch; i++) {
            propose(search, i, toggled(problem, pool, &problem->items[start + i]));
        }
        const series alone = price_candidates(search, batch);
        for (size_t i = 0; i < batch; i++) {
            const double usd = series_at(&alone, i);
            if (usd < wanted_usd) {
                best = usd < best_usd ? count : best;
                best_usd = fmin(usd, best_usd);
                movers[count++] = (uint32_t)(start + i);
            }
        }
    }
    if (best > 0) {
        const uint32_t first = movers[best];
        memmove(movers + 1, movers, best * sizeof *movers);
        movers[0] = first;
    }
    return count;
}

/* Moves as many of those as still gain together. False once nothing gains. */
static bool improve(searcher *search, uint32_t *movers)
{
    pool_item *items = search->problem->items;
    pool_load pool = present_pool(search->problem);
    const size_t count = find_movers(search, pool, movers);
    double best_usd = INFINITY;
    size_t moved = 0;
    for (size_t start = 0; start < count; start += RANKS) {
        const size_t batch = smaller(count - start, RANKS);
        for (size_t i = 0; i < batch; i++) {
            pool = toggled(search->problem, pool, &items[movers[start + i]]);
            propose(search, i, pool);
        }
        const series together = price_candidates(search, batch);
        const size_t best = cheapest(&together, batch);
        if (series_at(&together, best) < best_usd) {
            best_usd = series_at(&together, best);
            moved = start + best + 1;
        }
    }
    for (size_t k = 0; k < moved; k++) {
        items[movers[k]].joins = !items[movers[k]].joins;
    }
    return moved > 0;
}

static bool prepare(searcher *search, const evaluation *priced, size_t capacity)
{
    if (!model_builder_init(&search->builder, priced->terms.builder.band_count, FEE_TERMS)) {
        return false;
    }
    formula *graph = &search->builder.graph;
    search->extra_usd = input(graph, AXIS_WORKLOAD, "extra_usd", "USD", TAG_OWN);
    search->gib = input(graph, AXIS_WORKLOAD, "gib", "GiB", TAG_OWN);
    search->billable_gib = input(graph, AXIS_WORKLOAD, "billable_gib", "GiB", TAG_OWN);
    search->total_usd =
        plus(search->extra_usd, quanton_fee(&search->builder, search->gib, search->billable_gib));
    search->extras_usd = arena_alloc(&search->memory, 3 * capacity, sizeof(double));
    if (search->extras_usd == NULL || !frame_init(&search->values, graph, capacity, 0)) {
        return false;
    }
    search->gibs = search->extras_usd + capacity;
    search->billable_gibs = search->gibs + capacity;
    evaluation_bind(priced, &search->builder, &search->values);
    return true;
}

bool pool_search(const evaluation *priced, pool_problem *problem)
{
    const bool exact = problem->count <= POOL_EXACT_LIMIT;
    searcher search = {.problem = problem};
    uint32_t *movers = arena_alloc(&search.memory, problem->count, sizeof *movers);
    const size_t capacity = exact ? (size_t)1 << problem->count : problem->start_count + RANKS + 1;
    bool ok = movers != NULL && prepare(&search, priced, capacity);
    if (ok && exact) {
        try_every_pool(&search);
    } else if (ok) {
        try_likely_pools(&search);
        for (size_t round = 0; round < MAX_ROUNDS && improve(&search, movers);) {
            round++;
        }
    }
    ok = ok && !search.values.failed;
    frame_free(&search.values);
    formula_free(&search.builder.graph);
    arena_free(&search.memory);
    return ok;
}
