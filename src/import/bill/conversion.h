/* A bill on its way to a scenario. */
#ifndef IMPORT_BILL_CONVERSION_H
#define IMPORT_BILL_CONVERSION_H

#include "import/bill/billed_runs.h"
#include "import/import.h"

/* What becomes of a job, a pipeline, a cluster or a warehouse. Those that are deleted or without a
 * price become other spend. */
typedef enum {
    RESOURCE_IMPORTED,
    RESOURCE_STOPPED, /* and is in no total */
    RESOURCE_DELETED,
    RESOURCE_NO_MACHINE_PRICE,
    RESOURCE_NO_DBU_PRICE,
    RESOURCE_OUTCOME_COUNT
} resource_outcome;

/* Resources that one remark is about. */
typedef struct {
    name_tally names;
    name_tally causes;      /* the SKUs or node types that keep them out, each once */
    double usd;             /* in DBUs, a month */
    machine_spend machines; /* a month too */
} resource_group;

typedef struct {
    account billed;
    const import_request *request;
    draft *out;
    market location; /* the scenario's */
    /* Of each set of rates: what becomes of its usage, and what the user will pay for a unit, or
     * 0. */
    resource_outcome *outcomes;
    double *unit_usd;
    bool *is_negotiated; /* that price */
    bool *is_unlisted;   /* only the bills give its machines' rates */
    market *markets;     /* where its workloads are priced */
    double months;
    account_spend spent;
    statement_volumes volumes;
    resource_group changed, by_outcome[RESOURCE_OUTCOME_COUNT];
    key_set causes_seen;
    name_tally added, unmatched;
    resource_group spiked;     /* one run or day stood far out; `usd` is by how much */
    bool has_spike;            /* the resource at hand is one of those */
    double changed_to_usd;     /* a month */
    size_t written;            /* workloads */
    double unpaid_usd;         /* a month, of the workloads' machines whose price is assumed */
    bool has_paid, has_unpaid; /* workloads with machines on the cloud's bill, and without */
    bool spot_is_unknown;      /* for some of the latter */
    bool region_is_assumed;    /* for some workload */
    bool is_what_if;           /* none of the bill is in the region or tier that was asked for */
    resource_history history;
    billed_runs sum;
    buffer name, note;
} bill_conversion;

/* bill_market.c: chooses the scenario's cloud, region, tier and prices, and finds which rates
 * they leave out. */
bool bill_conversion_choose_market(bill_conversion *work, tco_error *err);

/* Gives the workload its own cloud, region and tier, where they are not the scenario's. */
void bill_conversion_observe_market(bill_conversion *work, observed_workload *seen,
                                    uint32_t rates_number, size_t row);

/* bill_lines.c: writes the other spend, and gives Databricks' part of its month. */
double bill_conversion_write_lines(bill_conversion *work);
/* One more line. One that comes to less than a cent is removed. */
void bill_conversion_write_line(draft *out, const char *name, double monthly_usd, bool is_cloud);
/* bill_coverage.c: the other spend, what is left out, and all that the reader must know. */
bool bill_conversion_write_coverage(bill_conversion *work, tco_error *err);

#endif
