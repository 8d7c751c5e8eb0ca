/* The columns in which tables show a cost's items. */
#ifndef REPORT_ITEM_COLUMNS_H
#define REPORT_ITEM_COLUMNS_H

#include "model/comparison.h"

typedef enum { PART_VM, PART_DISK, PART_DBU, PART_QUANTON, PART_PLATFORM, PART_COUNT } cost_part;

static inline cost_part part_of(item_kind kind)
{
    if (item_is_platform(kind)) {
        return PART_PLATFORM;
    }
    return kind == ITEM_QUANTON ? PART_QUANTON : (cost_part)kind;
}

/* A part is NaN where all of its items are. */
static inline void parts_add_up(const double *item_usd, double *part_usd)
{
    double platform_usd = NAN;
    for (item_kind kind = ITEM_EMR; item_is_platform(kind); kind++) {
        const double usd = item_usd[kind];
        platform_usd = isnan(platform_usd) ? usd : platform_usd + (isnan(usd) ? 0 : usd);
    }
    part_usd[PART_VM] = item_usd[ITEM_VM];
    part_usd[PART_DISK] = item_usd[ITEM_DISK];
    part_usd[PART_DBU] = item_usd[ITEM_DBU];
    part_usd[PART_QUANTON] = item_usd[ITEM_QUANTON];
    part_usd[PART_PLATFORM] = platform_usd;
}

/* Whether today or any option may have that part; it is shown only then. */
static inline bool has_platform_part(const comparison *result)
{
    const model *terms = &result->priced.terms;
    bool has = !is_zero_term(terms->today.platform_usd);
    for (size_t i = 0; i < result->option_count; i++) {
        has = has || !is_zero_term(terms->options[result->options[i].id].placed.platform_usd);
    }
    return has;
}

#endif
