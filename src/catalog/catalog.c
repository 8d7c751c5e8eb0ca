#include "catalog/catalog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/index.h"
#include "base/order.h"
#include "base/suggest.h"
#include "base/text.h"

void catalog_init(catalog *prices, const catalog *under)
{
    *prices = (catalog){.under = under};
    if (under != NULL) {
        prices->top_layer = under->top_layer;
        prices->ranks = under->ranks;
        prices->negotiated_kinds = under->negotiated_kinds;
        prices->regions = under->regions;
        prices->exchange = under->exchange;
        prices->today = under->today;
        prices->default_overlay = under->default_overlay;
    }
}

void catalog_free(catalog *prices)
{
    free(prices->prices);
    arena_free(&prices->memory);
    *prices = (catalog){0};
}

size_t catalog_overlaid_count(const catalog *prices)
{
    size_t count = 0;
    for (; prices != NULL; prices = prices->under) {
        count += prices->count;
    }
    return count;
}

const char *cloud_default_disk(cloud_id cloud)
{
    static const char *const disks[] = {"gp3", "premium-ssd", "pd-balanced"};
    return disks[cloud];
}

const char *cloud_default_region(cloud_id cloud)
{
    static const char *const regions[] = {"us-east-1", "eastus", "us-central1"};
    return regions[cloud];
}

static int compare_region(const void *name, const void *region)
{
    return name_compare(name, ((const builtin_region *)region)->name);
}

static bool fail_region(cloud_id cloud, const char *name, tco_error *err)
{
    suggestion nearest = {.typed = name, .always = true};
    for (size_t i = 0; i < builtin_region_count; i++) {
        if (cloud == CLOUD_ANY || builtin_regions[i].cloud == cloud) {
            suggest_offer(&nearest, builtin_regions[i].name);
        }
    }
    error_set(err, TCO_BAD_INPUT, "unknown region " QUOTED, name);
    (void)suggest_fail(&nearest, "", err);
    return fail_adding(err, " To add a region, list it under new_regions in a --pricing file");
}

const retired_tier *catalog_retired_tier(cloud_id cloud, tier_id tier)
{
    for (const retired_tier *next = builtin_retired_tiers; next->day != NULL; next++) {
        if (next->cloud == cloud && next->tier == tier) {
            return next;
        }
    }
    return NULL;
}

tier_id catalog_tier_today(cloud_id cloud, tier_id tier)
{
    const retired_tier *retired = catalog_retired_tier(cloud, tier);
    return retired != NULL ? retired->successor : tier;
}

void retired_tier_describe(const retired_tier *retired, buffer *out)
{
    buffer_printf(
        out,
        "%s retired its %s tier on %s and moved those workspaces to %s, so DBUs are at %s prices.",
        cloud_labels[retired->cloud], tier_labels[retired->tier], retired->day,
        tier_labels[retired->successor], tier_labels[retired->successor]);
}

bool catalog_market(const catalog *prices, cloud_id cloud, const char *region, tier_id tier,
                    market *out, tco_error *err)
{
    const char *name = region != NULL ? region : cloud_default_region(cloud);
    const builtin_region *found = bsearch(name, builtin_regions, builtin_region_count,
                                          sizeof *builtin_regions, compare_region);
    if (found != NULL) {
        *out = (market){found->cloud, tier, found->name, (uint16_t)(found - builtin_regions), NULL};
    } else {
        const declared_region *own = prices->regions;
        while (own != NULL && !name_equal(own->name, name)) {
            own = own->next;
        }
        if (own == NULL) {
            return fail_region(cloud, name, err);
        }
        *out = (market){own->cloud, tier, own->name, (uint16_t)builtin_region_count, NULL};
    }
    out->retired = catalog_retired_tier(out->cloud, tier);
    out->tier = out->retired != NULL ? out->retired->successor : tier;
    return cloud == CLOUD_ANY || cloud == out->cloud ||
           fail(err, "%s is a region of %s, not of %s; set cloud to %s", out->region,
                cloud_names[out->cloud], cloud_names[cloud], cloud_names[out->cloud]);
}

static bool item_matches(const void *name, size_t row)
{
    /* Most are spelt as the catalog has them, which is quicker to see. */
    return strcmp(name, builtin_items[row].name) == 0 || name_equal(name, builtin_items[row].name);
}

catalog_item catalog_item_named(const char *name)
{
    const uint32_t row = builtin_item_slots[index_probe(builtin_item_slots, BUILTIN_ITEM_SLOTS - 1,
                                                        name_hash(name), item_matches, name)];
    return (catalog_item){name, row == 0 ? NULL : &builtin_items[row - 1]};
}

price catalog_builtin_price(const builtin_item *item, size_t index)
{
    const builtin_price *found = &builtin_prices[index];
    return (price){
        found->value, &builtin_origins[found->origin],
        item->name,   found->region == REGION_ANY ? NULL : builtin_regions[found->region].name,
        found->kind,  found->cloud,
        found->tier,  NULL};
}

bool price_holds_in(const price *candidate, const market *where)
{
    return (candidate->cloud == CLOUD_ANY || candidate->cloud == where->cloud) &&
           (candidate->tier == TIER_ANY || candidate->tier == where->tier) &&
           (candidate->region == NULL || name_equal(candidate->region, where->region));
}

/* With no market, one that holds anywhere. */
static const price *find_overlaid(const catalog *prices, const market *where, price_kind kind,
                                  const char *item, bool takes_negotiated)
{
    const price *best = NULL;
    for (; prices != NULL; prices = prices->under) {
        size_t at = 0;
        for (size_t end = prices->count; at < end;) {
            const price *middle = &prices->prices[(at + end) / 2];
            const int order = name_compare(middle->item, item);
            if (order < 0 || (order == 0 && middle->kind < kind)) {
                at = (at + end) / 2 + 1;
            } else {
                end = (at + end) / 2;
            }
        }
        for (; at < prices->count && prices->prices[at].kind == kind &&
               name_equal(prices->prices[at].item, item);
             at++) {
            const price *next = &prices->prices[at];
            if ((takes_negotiated || !next->origin->negotiated) &&
                (where == NULL || price_holds_in(next, where))) {
                best =
                    best == NULL || provenance_outranks(next->origin, best->origin) ? next : best;
                break;
            }
        }
    }
    return best;
}

/* An item's prices are in this order. Any cloud, and any region, come last. */
static uint32_t place_of(uint32_t kind, uint32_t cloud, uint32_t region)
{
    return kind << 24U | cloud << 16U | region;
}

/* The first of the item's prices that is not before the place, or its end. */
static size_t first_from(const builtin_item *item, uint32_t place)
{
    size_t at = item->first;
    for (size_t end = item->end; at < end;) {
        const builtin_price *middle = &builtin_prices[(at + end) / 2];
        if (place_of(middle->kind, middle->cloud, middle->region) < place) {
            at = (at + end) / 2 + 1;
        } else {
            end = (at + end) / 2;
        }
    }
    return at;
}

price catalog_find(const catalog *prices, const market *where, price_kind kind, catalog_item item)
{
    const bool has_overlays = prices != NULL && prices->top_layer > 0;
    const price *own = has_overlays ? find_overlaid(prices, where, kind, item.name, true) : NULL;
    if (has_overlays && own != NULL && own->origin->negotiated && prices->dbus_at_list &&
        kind == PRICE_USD_PER_DBU) {
        const price listed = catalog_find_list(prices, where, kind, item);
        return listed.origin != NULL ? listed : *own;
    }
    if (own != NULL) {
        return *own;
    }
    const size_t end = item.builtin == NULL ? 0 : item.builtin->end;
    for (size_t at =
             end == 0 ? 0
                      : first_from(item.builtin, place_of(kind, where->cloud, where->region_index));
         at < end && builtin_prices[at].kind == kind; at++) {
        const builtin_price *next = &builtin_prices[at];
        if ((next->region == where->region_index || next->region == REGION_ANY) &&
            (next->cloud == where->cloud || next->cloud == CLOUD_ANY) &&
            (next->tier == where->tier || next->tier == TIER_ANY)) {
            return catalog_builtin_price(item.builtin, at);
        }
    }
    return (price){NAN, NULL, item.name, where->region, kind, where->cloud, where->tier, NULL};
}

price catalog_find_list(const catalog *prices, const market *where, price_kind kind,
                        catalog_item item)
{
    const price *own = find_overlaid(prices, where, kind, item.name, false);
    return own != NULL ? *own : catalog_find(NULL, where, kind, item);
}

/* A spot price may pass the on-demand one by a rounding. */
static price saving_of(price spot, price on_demand)
{
    spot.value = spot.value > on_demand.value ? 0 : 1 - spot.value / on_demand.value;
    return spot;
}

price catalog_spot_saving(const catalog *prices, const market *where, catalog_item type)
{
    const price none = {.value = NAN, .kind = PRICE_VM_SPOT};
    const price on_demand = catalog_find(prices, where, PRICE_VM, type);
    const price spot = catalog_find(prices, where, PRICE_VM_SPOT, type);
    if (on_demand.origin == NULL || spot.origin == NULL) {
        return none;
    }
    const price_rank rank = on_demand.origin->rank;
    if (spot.origin->rank > RANK_CATALOG && spot.origin->rank >= rank) {
        return saving_of(spot, on_demand);
    }
    const price listed = catalog_find(NULL, where, PRICE_VM, type);
    return rank <= RANK_DEFAULT_OVERLAY && !on_demand.origin->negotiated && listed.origin != NULL
               ? saving_of(spot, listed)
               : none;
}

void catalog_bands(const catalog *prices, const market *where, band_table *out)
{
    for (out->count = 0; out->count < MAX_BANDS;) {
        const size_t band = out->count++;
        const catalog_item item = catalog_item_named(band_names[band]);
        out->usd_per_gib[band] = catalog_find(prices, where, PRICE_BAND_RATE, item);
        out->up_to[band] = catalog_find(prices, where, PRICE_BAND_UP_TO, item);
        const provenance *end = out->up_to[band].origin;
        const provenance *first = out->usd_per_gib[0].origin;
        if (end == NULL || first == NULL || end->layer != first->layer) {
            out->up_to[band].value = INFINITY;
            out->up_to[band].origin = NULL;
            return;
        }
    }
}

const warehouse_shape *catalog_warehouse(cloud_id cloud, const char *size)
{
    for (const warehouse_shape *shape = builtin_warehouses; *shape->size != '\0'; shape++) {
        if (shape->cloud == cloud && name_equal(shape->size, size)) {
            return shape;
        }
    }
    return NULL;
}

/* CLOUD_ANY where the item is no instance type. */
static cloud_id cloud_of_instance(const builtin_item *item)
{
    const size_t at = item == NULL ? 0 : first_from(item, place_of(PRICE_DBU_RATE, 0, 0));
    return item == NULL || at == item->end || builtin_prices[at].kind != PRICE_DBU_RATE
               ? CLOUD_ANY
               : (cloud_id)builtin_prices[at].cloud;
}

bool catalog_has_instance(const catalog *prices, const char *name)
{
    return cloud_of_instance(catalog_item_named(name).builtin) != CLOUD_ANY ||
           find_overlaid(prices, NULL, PRICE_DBU_RATE, name, true) != NULL;
}

cloud_id catalog_cloud_with(const catalog *prices, const char *instance)
{
    for (cloud_id cloud = 0; instance != NULL && cloud < CLOUD_ANY; cloud++) {
        market where;
        tco_error unused;
        if (catalog_market(prices, cloud, NULL, TIER_PREMIUM, &where, &unused) &&
            catalog_find(prices, &where, PRICE_DBU_RATE, catalog_item_named(instance)).origin !=
                NULL) {
            return cloud;
        }
    }
    return CLOUD_ANY;
}

suggestion catalog_nearest_instances(const catalog *prices, cloud_id cloud, const char *name)
{
    suggestion nearest = {.typed = name, .always = true};
    /* Backwards, so that of types that are equally near, the newest comes first. */
    for (size_t i = builtin_item_count; i-- > 0;) {
        const cloud_id its_cloud = cloud_of_instance(&builtin_items[i]);
        if (its_cloud != CLOUD_ANY && (cloud == CLOUD_ANY || its_cloud == cloud)) {
            suggest_offer(&nearest, builtin_items[i].name);
        }
    }
    for (; prices != NULL; prices = prices->under) {
        for (size_t i = 0; i < prices->count; i++) {
            const price *own = &prices->prices[i];
            if (own->kind == PRICE_DBU_RATE &&
                (cloud == CLOUD_ANY || own->cloud == CLOUD_ANY || own->cloud == cloud) &&
                cloud_of_instance(catalog_item_named(own->item).builtin) == CLOUD_ANY) {
                suggest_offer(&nearest, own->item);
            }
        }
    }
    return nearest;
}

bool catalog_fail_instance(const catalog *prices, cloud_id cloud, const char *name, tco_error *err)
{
    const cloud_id home = cloud_of_instance(catalog_item_named(name).builtin);
    if (home != CLOUD_ANY) {
        return fail(err, "%s is an instance type of %s; set cloud to %s", name, cloud_names[home],
                    cloud_names[home]);
    }
    if (catalog_has_instance(prices, name)) {
        return fail(err, "the overlay that adds " QUOTED " is for another cloud, region or tier",
                    name);
    }
    const suggestion nearest = catalog_nearest_instances(prices, cloud, name);
    error_set(err, TCO_BAD_INPUT, "unknown instance type " QUOTED, name);
    return suggest_fail(&nearest, "", err);
}

const price_source *builtin_source_of(const provenance *origin)
{
    for (size_t i = 0; origin->layer == 0 && i < builtin_source_count; i++) {
        if (strcmp(builtin_sources[i].id, origin->source) == 0) {
            return &builtin_sources[i];
        }
    }
    return NULL;
}

const char *provenance_name(const provenance *origin)
{
    const price_source *builtin = builtin_source_of(origin);
    return builtin != NULL ? builtin->name : origin->source;
}
