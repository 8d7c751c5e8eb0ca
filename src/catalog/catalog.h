/* Looking prices up: in the overlays, by rank, and then in the built-in tables. */
#ifndef CATALOG_CATALOG_H
#define CATALOG_CATALOG_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/currency.h"
#include "base/suggest.h"
#include "catalog/builtin.h"

typedef struct declared_region {
    const struct declared_region *next;
    const char *name;
    cloud_id cloud;
} declared_region;

/* A zeroed catalog has the built-in prices alone. */
typedef struct catalog {
    const struct catalog *under; /* lent; may be NULL */
    price *prices;               /* the overlays', by item and kind, the winner first */
    size_t count;
    uint32_t top_layer;
    uint32_t ranks;            /* a bit for that of each overlay, with those under it */
    uint64_t negotiated_kinds; /* likewise, for each kind that has a negotiated price */
    bool dbus_at_list; /* a negotiated DBU price gives way to a list price, where there is one */
    size_t most_bands; /* in any one overlay */
    const declared_region *regions;
    const exchange_rates *exchange; /* lent; may be NULL */
    int32_t today;                  /* by which prices are old; 0 for the clock's day */
    const char *default_overlay;    /* the path of the one that was added, here or under; or NULL */
    arena memory;
} catalog;

typedef struct {
    cloud_id cloud;
    tier_id tier;
    const char *region;
    uint16_t region_index;       /* into builtin_regions; past its end for a declared region */
    const retired_tier *retired; /* what was asked for, where `tier` is its successor; else NULL */
} market;

/* A name, with what is built in for it, so that several prices cost one search. */
typedef struct {
    const char *name;
    const builtin_item *builtin; /* may be NULL */
} catalog_item;

typedef struct {
    size_t count;
    price up_to[MAX_BANDS], usd_per_gib[MAX_BANDS]; /* the last band has no end */
} band_table;

void catalog_init(catalog *prices, const catalog *under);

/* That costs are shown in. `prices` may be NULL. */
static inline const currency *catalog_currency(const catalog *prices)
{
    return prices != NULL && prices->exchange != NULL ? &prices->exchange->shown : NULL;
}

void catalog_free(catalog *prices);
size_t catalog_overlaid_count(const catalog *prices); /* with those under it */

const char *cloud_default_region(cloud_id cloud);
const char *cloud_default_disk(cloud_id cloud);
/* A NULL region is the cloud's default. With CLOUD_ANY, the region settles the cloud. A retired
 * tier gives way to its successor, so for a past bill set the tier afterwards. */
bool catalog_market(const catalog *prices, cloud_id cloud, const char *region, tier_id tier,
                    market *out, tco_error *err);

/* NULL where the tier is in use. */
const retired_tier *catalog_retired_tier(cloud_id cloud, tier_id tier);
tier_id catalog_tier_today(cloud_id cloud, tier_id tier);
/* A sentence, and the code of the warning that it is. */
void retired_tier_describe(const retired_tier *retired, buffer *out);
#define RETIRED_TIER_CODE "retired-tier"

catalog_item catalog_item_named(const char *name);
price catalog_find(const catalog *prices, const market *where, price_kind kind, catalog_item item);
/* The same among the prices that are not negotiated. */
price catalog_find_list(const catalog *prices, const market *where, price_kind kind,
                        catalog_item item);
price catalog_builtin_price(const builtin_item *item, size_t index);
bool price_holds_in(const price *candidate, const market *where);

/* What spot machines once saved, as a share of the on-demand price. There is none where the user's
 * own price replaces that and has no spot price beside it, as a discount off the list says nothing
 * of one off theirs. */
price catalog_spot_saving(const catalog *prices, const market *where, catalog_item type);

/* One overlay's bands, or the built-in ones; never a mix. */
void catalog_bands(const catalog *prices, const market *where, band_table *out);

/* NULL where the machines of that size are not known. */
const warehouse_shape *catalog_warehouse(cloud_id cloud, const char *size);

/* The first cloud that has a DBU rate for this type; CLOUD_ANY for none, and for NULL. */
cloud_id catalog_cloud_with(const catalog *prices, const char *instance);
/* Whether any cloud, or any overlay, has this instance type. */
bool catalog_has_instance(const catalog *prices, const char *name);
/* The types with a DBU rate whose names are most like this one, of one cloud or of CLOUD_ANY. */
suggestion catalog_nearest_instances(const catalog *prices, cloud_id cloud, const char *name);
/* Fails with those. Where the region is known, missing_type_fail() says more. */
bool catalog_fail_instance(const catalog *prices, cloud_id cloud, const char *name, tco_error *err);

#endif
