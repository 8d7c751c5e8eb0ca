/* The rates of every workload in a scenario, looked up once for each distinct profile. */
#ifndef MODEL_RATE_TABLE_H
#define MODEL_RATE_TABLE_H

#include "model/rates.h"
#include "scenario/resolve.h"

typedef struct {
    price found;
    rate_set rates; /* that it serves as */
} cited_price;

typedef struct {
    series values[RATE_COUNT];
    band_table bands;
    cited_price *cited; /* each price that matters, once */
    size_t cited_count;
    const uint32_t *profile_of_row, *first_rows; /* the latter by profile */
    size_t profile_count;
    rate_set wanted;
    rate_set assumed; /* those that are an assumed price for some workload */
    arena memory;
} rate_table;

/* The rates that are not `wanted` stay unknown. If `grouped` is not NULL, it says which workloads
 * share a profile. Call rate_table_free() whether or not this succeeds. */
bool rate_table_build(const resolved *inputs, rate_set wanted, const band_table *bands,
                      const rate_table *grouped, rate_table *out, tco_error *err);
void rate_table_free(rate_table *table);

/* Whether the profiles of one scenario are those of the other, which shares an origin with it.
 * Neither may have been edited since it was derived and resolved. */
bool rate_table_groups_serve(const scenario *built_for, const scenario *other);

/* Of a value for each profile, which it may borrow. */
series rate_table_series(const rate_table *table, const double *by_profile);

/* For a workload of a table that was built. */
rate_finder rate_table_finder(const rate_table *table, const resolved *inputs, size_t row);

#endif
