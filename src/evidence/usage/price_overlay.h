/* An export of list_prices as an overlay on the catalog. It looks forward, so it takes each SKU's
 * latest regular price, and no promotion. */
#ifndef EVIDENCE_USAGE_PRICE_OVERLAY_H
#define EVIDENCE_USAGE_PRICE_OVERLAY_H

#include <cJSON.h>

#include "evidence/usage/price_windows.h"
#include "evidence/usage/sku.h"

typedef struct {
    cJSON *overlays;                                 /* a list, which the caller deletes */
    size_t current, ended, taken, changed, promoted; /* counts of SKUs */
} price_overlay;

/* With a `home`, only its prices, and of those only the ones that differ from the catalog's. False
 * when memory runs out. */
bool price_overlay_make(price_overlay *out, const ledger *book, const catalog *prices,
                        const market *home);

#endif
