/* A path into an overlay, such as usd_per_dbu.jobs, instances.i3.xlarge.vcpu or
 * quanton_bands[1].up_to. */
#ifndef CATALOG_PRICE_PATH_H
#define CATALOG_PRICE_PATH_H

#include "catalog/catalog.h"

/* It must not be copied, as it points into itself. */
typedef struct {
    char text[256];
    const char *parts[3];
    size_t count;
    price_kind kind; /* PRICE_KIND_COUNT where the path is no single price */
    const char *item;
} price_path;

bool price_path_parse(const char *path, price_path *out, tco_error *err);
/* Fails too where the path is no single price. */
bool price_path_parse_one(const char *path, price_path *out, tco_error *err);
/* For a path that is one price. There is none in a band past the last of the table that holds. */
price catalog_find_path(const catalog *prices, const market *where, const price_path *path);
/* Whether the path names the price or what holds it. Any band's stands for the whole table. */
bool price_path_covers(const price_path *path, const price *candidate);
/* The path of a price, with "prices." before it; nothing where an overlay cannot hold it. */
void price_path_write(const price *of, buffer *out);
/* The index that `text` spells, or MAX_BANDS. */
size_t band_number(const char *text);

#endif
