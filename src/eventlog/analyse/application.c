#include "eventlog/analyse/application.h"

#include "base/error.h"
#include "catalog/missing_price.h"

#define FAR_APART_FACTOR 2.0

const char *const time_part_keys[PART_COUNT] = {
    [PART_USEFUL] = "useful",
    [PART_DRIVER] = "driver_only",
    [PART_IDLE] = "idle_executors",
    [PART_UNDERFILLED] = "under_filled",
    [PART_CHURN] = "autoscaling_churn",
    [PART_STRAGGLERS] = "stragglers",
    [PART_SKEW] = "skew",
    [PART_GC] = "gc",
    [PART_SPILL] = "spill",
    [PART_SPECULATION] = "speculation",
    [PART_FAILED] = "failed",
};

const char *const stage_phase_names[PHASE_COUNT] = {"extract", "transform", "load"};

void app_free(application *app)
{
    if (app != NULL) {
        arena_free(&app->memory);
    }
    free(app);
}

bool app_reads_are_far_apart(double input_bytes, double files_read_bytes)
{
    return files_read_bytes > 0 && (files_read_bytes > FAR_APART_FACTOR * input_bytes ||
                                    input_bytes > FAR_APART_FACTOR * files_read_bytes);
}

static bool check_type(const log_request *request, const market *where, const char *type,
                       tco_error *err)
{
    if (type == NULL || catalog_has_instance(request->prices, type)) {
        return true;
    }
    return request->region != NULL
               ? missing_type_fail(request->prices, where, type, err)
               : catalog_fail_instance(request->prices, where->cloud, type, err);
}

bool log_request_check(const log_request *request, tco_error *err)
{
    const option_set by_nodes = 1U << OPTION_CLASSIC | 1U << OPTION_PHOTON | 1U << OPTION_SPARK |
                                1U << OPTION_EMR | 1U << OPTION_DATAPROC | 1U << OPTION_FABRIC;
    market where = {.cloud = request->cloud};
    if (request->option != OPTION_NONE && !option_in(by_nodes, request->option)) {
        return fail(err,
                    "--option: a log cannot be priced as %s. Give classic, photon, spark, emr, "
                    "dataproc or fabric. To compare the other options, run `tco import` on the log "
                    "and then `tco scenario`",
                    option_ids[request->option]);
    }
    if (request->region != NULL && !catalog_market(request->prices, request->cloud, request->region,
                                                   request->tier, &where, err)) {
        return fail_at(err, "--region");
    }
    return (check_type(request, &where, request->instance, err) || fail_at(err, "--instance")) &&
           (check_type(request, &where, request->driver, err) || fail_at(err, "--driver"));
}
