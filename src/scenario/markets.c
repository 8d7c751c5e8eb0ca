#include "scenario/markets.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"

enum { REGIONS_NAMED = 3 };

/* The catalog has one copy of each region's name. */
static bool same_market(const market *a, const market *b)
{
    return a->region == b->region && a->tier == b->tier && a->retired == b->retired;
}

static bool same_spelling(market_name a, market_name b)
{
    return a.cloud == b.cloud && a.tier == b.tier &&
           (a.region == b.region ||
            (a.region != NULL && b.region != NULL && strcmp(a.region, b.region) == 0));
}

static bool add_market(const catalog *prices, market_name name, market_list *all, size_t *index,
                       tco_error *err)
{
    market found;
    if (!catalog_market(prices, name.cloud, name.region, name.tier, &found, err)) {
        return false;
    }
    *index = 0;
    while (*index < all->count && !same_market(&all->items[*index], &found)) {
        ++*index;
    }
    if (*index == MAX_MARKETS) {
        return fail(err, "more than the limit of %d regions and tiers; split the scenario",
                    MAX_MARKETS);
    }
    all->items[*index] = found;
    all->count += *index == all->count;
    return true;
}

static bool find_each(const scenario *state, const catalog *prices, market_list *out,
                      tco_error *err)
{
    market_name names[MAX_MARKETS]; /* as each was last spelt, which spares most rows a search */
    for (size_t row = 0; row < state->workloads.rows; row++) {
        const market_name name = scenario_market_of(state, row);
        size_t index = 0;
        while (index < out->count && !same_spelling(names[index], name)) {
            index++;
        }
        if (index == out->count && !add_market(prices, name, out, &index, err)) {
            return scenario_fail_at(state, KEY_OWN_REGION, row, err);
        }
        names[index] = name;
        out->of_row[row] = (uint8_t)index;
    }
    return true;
}

bool markets_find(const scenario *state, const catalog *prices, arena *memory, market_list *out,
                  tco_error *err)
{
    const bool has_own = state->workloads.rows > 0 && scenario_has_own_markets(state);
    *out = (market_list){arena_alloc(memory, has_own ? MAX_MARKETS : 1, sizeof(market)), 0,
                         has_own ? arena_alloc(memory, state->workloads.rows, 1) : NULL};
    if (out->items == NULL || (has_own && out->of_row == NULL)) {
        return fail_memory(err);
    }
    size_t index = 0;
    if (!add_market(prices, scenario_market(state), out, &index, err)) {
        return scenario_fail_at(state, KEY_REGION, 0, err);
    }
    out->count = has_own ? 0 : 1;
    return !has_own || find_each(state, prices, out, err);
}

const market *markets_main(const market_list *all, const scenario *state)
{
    const market_name name = scenario_market(state);
    const char *region = name.region != NULL ? name.region : cloud_default_region(name.cloud);
    for (const market *next = all->items; next < all->items + all->count; next++) {
        if (name_equal(next->region, region) &&
            next->tier == catalog_tier_today(name.cloud, name.tier)) {
            return next;
        }
    }
    return all->items;
}

/* The first market of each region, or of each cloud. */
static size_t list_distinct(const market_list *all, bool by_cloud, const market **out)
{
    size_t count = 0;
    for (const market *next = all->items; next < all->items + all->count; next++) {
        size_t at = 0;
        while (at < count &&
               (by_cloud ? out[at]->cloud != next->cloud : out[at]->region != next->region)) {
            at++;
        }
        if (at == count) {
            out[count++] = next;
        }
    }
    return count;
}

bool markets_have_two_sellers(const market_list *all)
{
    size_t on_azure = 0;
    for (size_t i = 0; i < all->count; i++) {
        on_azure += all->items[i].cloud == CLOUD_AZURE;
    }
    return on_azure > 0 && on_azure < all->count;
}

void markets_describe(const market_list *all, buffer *out)
{
    const market *clouds[MAX_MARKETS];
    const market *regions[MAX_MARKETS];
    const size_t cloud_count = list_distinct(all, true, clouds);
    const size_t count = list_distinct(all, false, regions);
    if (count > REGIONS_NAMED) {
        buffer_printf(out, "in %zu regions of ", count);
        for (size_t i = 0; i < cloud_count; i++) {
            buffer_printf(out, "%s%s", text_list_separator(i, cloud_count),
                          cloud_labels[clouds[i]->cloud]);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        buffer_puts(out, text_list_separator(i, count));
        if (i == 0 || cloud_count > 1) {
            buffer_printf(out, "on %s in ", cloud_labels[regions[i]->cloud]);
        }
        buffer_puts(out, regions[i]->region);
    }
}
