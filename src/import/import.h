/* What `tco import` asks of each kind of evidence. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/currency.h"
#include "base/date.h"
#include "definition/forms/forms.h"
#include "import/match.h"
#include "import/merge.h"
#include "io/files.h"

typedef struct {
    file_list files;
    const catalog *prices;
    const file_source *source;     /* of `into`, and of a bundle's files */
    const char *into;              /* NULL where not given */
    cloud_id cloud;                /* CLOUD_ANY where not given */
    tier_id tier;                  /* TIER_ANY where not given */
    const char *region, *instance; /* NULL where not given */
    const char *driver;            /* for logs; NULL where not given */
    const char *runtime;           /* as a scenario would have it; NULL where not given */
    const char *serverless_dbus;   /* likewise */
    const char *target;            /* of a bundle; NULL where not given */
    const variable_flag *variables;
    size_t variable_count;
    double runs_per_month, spot_discount; /* NaN where not given */
    option_id option;                     /* OPTION_NONE where not given */
    double discount;
    bool has_pricing;
    const exchange_rates *exchange;
    day_range days;
    size_t threads;
    bool incomplete;      /* the importer sets it where it left a bad file out, for exit status 1 */
    bool follows_another; /* so it fills in what another kind of evidence has just written */
    bool found_nothing;   /* the importer sets it where it fails although the files are sound */
} import_request;

typedef struct {
    const char *title; /* to start a sentence */
    bool (*fill)(import_request *request, draft *out, tco_error *err);
} importer;

/* With --into, the cloud, region and tier that it has, and its prices on top of `prices`. Fails
 * where a flag asks for others. */
bool import_take_market(const import_request *request, const draft *out, catalog *prices,
                        market *location, tco_error *err);
void import_remark_retired(draft *out, const retired_tier *retired);
/* Gives a new scenario its cloud, region and tier. A retired tier becomes its successor. */
void import_write_market(draft *out, market *location);

#endif
