/* The machines that a run held, and what the cost model charges for an hour of them. */
#include "base/text.h"
#include "eventlog/analyse/log_analysis.h"

tco_workload app_workload(const application *app, const log_request *request)
{
    tco_workload work = TCO_WORKLOAD_INIT;
    work.option = option_ids[app->cost.option];
    work.cloud = cloud_names[app->cost.cloud];
    work.region = app->cost.region;
    work.tier = tier_names[request->tier];
    work.compute =
        fields[KEY_COMPUTE].choices[app->cost.all_purpose ? COMPUTE_ALL_PURPOSE : COMPUTE_JOBS];
    work.instance = app->cost.instance;
    work.driver = app->cost.driver;
    work.runs_per_month = work.runtime_hours = 1;
    work.workers = app->workers;
    work.dbu_discount = request->dbu_discount;
    return work;
}

double app_spot_share(const application *app)
{
    const char *bought = app->settings[SETTING_AVAILABILITY];
    if (app->workers == 0 || (bought != NULL && name_after(bought, "on_demand") != NULL)) {
        return 0;
    }
    /* The driver takes the first on-demand place. */
    const double on_demand = fmax(app_setting_number(app, SETTING_FIRST_ON_DEMAND) - 1, 0);
    return bought != NULL ? fmax(1 - on_demand / app->workers, 0) : NAN;
}

static bool ran_serverless(const application *app)
{
    return app_setting_is(app, SETTING_PLATFORM, "EMR Serverless") ||
           app_setting_is(app, SETTING_PLATFORM, "Glue");
}

bool app_lacks_machines(const application *app, const log_request *request)
{
    return ran_serverless(app) && request->option == OPTION_NONE;
}

static cloud_id cloud_of(const log_analysis *analysis, const char *instance)
{
    const log_request *request = analysis->request;
    market where;
    tco_error unused;
    for (cloud_id cloud = 0; cloud < CLOUD_ANY; cloud++) {
        if (app_setting_is(analysis->app, SETTING_CLOUD, cloud_names[cloud])) {
            return cloud;
        }
    }
    if (request->cloud != CLOUD_ANY) {
        return request->cloud;
    }
    if (request->region != NULL && catalog_market(request->prices, CLOUD_ANY, request->region,
                                                  TIER_PREMIUM, &where, &unused)) {
        return where.cloud;
    }
    const cloud_id home = catalog_cloud_with(request->prices, instance);
    return home != CLOUD_ANY ? home : CLOUD_AWS;
}

double analysis_vcpus(const log_analysis *analysis, const char *instance)
{
    const catalog *prices = analysis->request->prices;
    market where;
    tco_error unused;
    if (instance == NULL) {
        return NAN;
    }
    (void)catalog_market(prices, cloud_of(analysis, instance), NULL, TIER_PREMIUM, &where, &unused);
    return catalog_find(prices, &where, PRICE_VCPU, catalog_item_named(instance)).value;
}

static void name_machines(const log_analysis *analysis)
{
    const application *app = analysis->app;
    const log_request *request = analysis->request;
    app_cost *cost = &analysis->app->cost;
    const bool names_none =
        app->settings[SETTING_WORKER_TYPE] == NULL && app->settings[SETTING_DRIVER_TYPE] == NULL;
    const char *worker = app->settings[SETTING_WORKER_TYPE];
    const char *driver = names_none ? request->driver : app->settings[SETTING_DRIVER_TYPE];
    const char *own = app->single_node && driver != NULL ? driver : worker;
    cost->instance = own != NULL ? own : request->instance;
    cost->driver = driver != NULL && cost->instance != NULL && !name_equal(driver, cost->instance)
                       ? driver
                       : NULL;
    cost->cloud = cloud_of(analysis, cost->instance);
    cost->region = app->settings[SETTING_REGION];
    market where;
    tco_error unused;
    if (request->region != NULL && catalog_market(request->prices, cost->cloud, request->region,
                                                  TIER_PREMIUM, &where, &unused)) {
        cost->region = where.region;
    } else if (cost->region == NULL) {
        cost->region = cloud_default_region(cost->cloud);
    }
}

/* The workers that a Databricks cluster starts with are billed before the log adds their
 * executors. Gives that time, summed over them. */
static double starting_workers_ms(const log_analysis *analysis, double ordered)
{
    double ms =
        fmax(ordered - (double)analysis->executors.count, 0) * analysis->app->sums[SUM_DURATION];
    for (size_t i = 0; i < analysis->executors.count && (double)i < ordered; i++) {
        ms += (double)(analysis->executors.items[i].from_ms - analysis->start_ms);
    }
    return ms;
}

static void count_workers(log_analysis *analysis, double vcpus)
{
    application *app = analysis->app;
    const char *master = app->settings[SETTING_MASTER];
    /* Pods have no machine of their own, and inferred executors have no known host. */
    const bool by_cores =
        !isnan(vcpus) && (ran_serverless(app) || (analysis->lacks_start && !app->on_databricks) ||
                          (master != NULL && name_after(master, "k8s:") != NULL));
    const bool may_share =
        !by_cores && !analysis->lacks_start && !app->on_databricks && !app->single_node;
    app->host_count = may_share ? app->host_count : 0;
    const double duration_ms = fmax(app->sums[SUM_DURATION], 1);
    const double peak = by_cores ? analysis->peak_cores / vcpus : app->sums[SUM_PEAK_HOSTS];
    const double ordered = app_setting_number(app, SETTING_WORKERS);
    const double held_ms = by_cores ? app->sums[SUM_ALLOCATED] / vcpus : analysis->host_ms;
    const double mean = (held_ms + starting_workers_ms(analysis, ordered)) / duration_ms;
    /* A replacement may come before the lost worker has gone, so the peak can be above the size. */
    const bool kept_size = !app->scales && round(mean) == ordered && ordered >= 1;
    app->sizing.ran_workers = app->single_node ? 0 : ceil(kept_size ? fmin(peak, ordered) : peak);
    app->sizing.worker_cores = peak > 0 ? analysis->peak_cores / ceil(peak) : NAN;
    if (app->single_node) {
        app->workers = 0;
    } else if (app->scales) {
        app->workers = mean;
    } else {
        app->workers = isnan(ordered) ? ceil(peak) : fmax(mean, ordered);
    }
    if (!app->on_databricks && !by_cores && analysis->peak_host_cores > 0 &&
        (analysis->peak_host_cores > vcpus || 2 * analysis->peak_host_cores < vcpus)) {
        app_warning_add(app,
                        (app_warning){WARNING_ODD_INSTANCE, {analysis->peak_host_cores, vcpus}});
    }
}

/* The finder borrows `where`. */
static bool prepare_finder(const log_analysis *analysis, market *where, rate_finder *out)
{
    const app_cost *cost = &analysis->app->cost;
    series keys[KEY_COUNT];
    memcpy(keys, analysis->quotes->unset, sizeof keys);
    keys[KEY_COMPUTE].value = cost->all_purpose ? COMPUTE_ALL_PURPOSE : COMPUTE_JOBS;
    const profile needs = profile_of(keys, 0, cost->instance, cost->driver);
    tco_error unused;
    key_id blamed = KEY_NONE;
    *out = (rate_finder){.prices = analysis->request->prices, .where = where};
    return catalog_market(out->prices, cost->cloud, cost->region, analysis->request->tier, where,
                          &unused) &&
           rate_finder_aim(out, &needs, &blamed, &unused);
}

static void list_prices_used(const log_analysis *analysis)
{
    app_cost *cost = &analysis->app->cost;
    market where;
    rate_finder finder;
    if (!prepare_finder(analysis, &where, &finder)) {
        return;
    }
    const bool on_photon = cost->option == OPTION_PHOTON;
    const bool multiplied = on_photon && rate_matters(&finder, RATE_PHOTON_MULTIPLIER);
    const bool published = on_photon && !multiplied;
    const bool by_dbus = on_photon || cost->option == OPTION_CLASSIC;
    const bool used[RATE_COUNT] = {[RATE_WORKER_VM] = cost->option != OPTION_FABRIC,
                                   [RATE_DRIVER_VM] = true,
                                   [RATE_WORKER_DBU] = by_dbus && !published,
                                   [RATE_DRIVER_DBU] = by_dbus && !published,
                                   [RATE_WORKER_PHOTON] = on_photon,
                                   [RATE_DRIVER_PHOTON] = on_photon,
                                   [RATE_PHOTON_MULTIPLIER] = multiplied,
                                   [RATE_USD_PER_DBU] = by_dbus,
                                   [RATE_WORKER_EMR] = cost->option == OPTION_EMR,
                                   [RATE_DATAPROC] = cost->option == OPTION_DATAPROC,
                                   [RATE_FABRIC] = cost->option == OPTION_FABRIC};
    for (rate_id rate = 0; rate < RATE_COUNT && cost->price_count < MAX_PRICES_USED; rate++) {
        if (used[rate]) {
            cost->prices_used[cost->price_count] = rate_find(&finder, rate);
            cost->price_count += cost->prices_used[cost->price_count].origin != NULL;
        }
    }
}

/* Why a quote failed. */
typedef struct {
    rate_id missing; /* RATE_COUNT where no price is the cause */
    tco_error err;
} quote_failure;

/* Callers scale this to the runtime. That skips the clouds' minimum charge of a minute, which the
 * cluster's start-up has used up before the log begins. */
static double usd_per_hour_on(const log_analysis *analysis, option_id option, double workers,
                              quote_failure *failure)
{
    tco_workload work = app_workload(analysis->app, analysis->request);
    option_cost cost;
    work.option = option_ids[option];
    work.workers = workers;
    return quoter_quote_or_blame(analysis->quotes, analysis->request->prices, &work, &cost,
                                 &failure->missing, &failure->err)
               ? cost.monthly_usd
               : NAN;
}

static bool quote_rates(const log_analysis *analysis, quote_failure *failure)
{
    const application *app = analysis->app;
    app_cost *cost = &analysis->app->cost;
    const double hours = app->sums[SUM_DURATION] / MS_PER_HOUR;
    cost->classic_usd = hours * usd_per_hour_on(analysis, OPTION_CLASSIC, app->workers, failure);
    cost->photon_usd = hours * usd_per_hour_on(analysis, OPTION_PHOTON, app->workers, failure);
    cost->driver_usd_per_hour = usd_per_hour_on(analysis, cost->option, 0, failure);
    cost->worker_usd_per_hour =
        usd_per_hour_on(analysis, cost->option, 1, failure) - cost->driver_usd_per_hour;
    cost->usd = hours * usd_per_hour_on(analysis, cost->option, app->workers, failure);
    return !isnan(cost->usd);
}

/* The model's own message names a key of a scenario, and here there is no scenario. */
static const char *explain_failure(log_analysis *analysis, const quote_failure *failure)
{
    market where;
    rate_finder finder;
    if (failure->missing == RATE_COUNT || !prepare_finder(analysis, &where, &finder)) {
        return analysis_text(analysis, "%s", failure->err.message);
    }
    buffer text = {0};
    rate_describe_missing(&finder, failure->missing, &text);
    const char *kept = analysis_text(
        analysis, "%s; give it with --pricing, or try another --region", buffer_text(&text));
    analysis->failed = analysis->failed || text.failed;
    buffer_free(&text);
    return kept;
}

static option_id option_of(const application *app)
{
    static const option_id others[] = {OPTION_EMR, OPTION_DATAPROC, OPTION_FABRIC};
    if (app->on_databricks || app->photon.ran) {
        return app->photon.ran ? OPTION_PHOTON : OPTION_CLASSIC;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (app_setting_is(app, SETTING_PLATFORM, option_ids[others[i]])) {
            return others[i];
        }
    }
    return OPTION_SPARK;
}

static bool quote_or_leave_out_fee(log_analysis *analysis, quote_failure *failure)
{
    app_cost *cost = &analysis->app->cost;
    const option_id own = cost->option;
    bool lacks_fee = analysis->request->option == OPTION_NONE &&
                     app_setting_is(analysis->app, SETTING_PLATFORM, "Synapse");
    bool priced = quote_rates(analysis, failure);
    if (!priced && own != OPTION_CLASSIC && own != OPTION_PHOTON &&
        own != analysis->request->option) {
        cost->option = OPTION_SPARK;
        priced = lacks_fee = quote_rates(analysis, failure);
        cost->option = priced ? OPTION_SPARK : own;
    }
    if (priced && lacks_fee) {
        app_warning_add(analysis->app, (app_warning){.code = WARNING_UNKNOWN_FEE});
    }
    return priced;
}

static void warn_of_price_limits(application *app)
{
    const double peak = app->sizing.ran_workers;
    if (app->scales && !app->on_databricks && app_ran_below_peak(app)) {
        app_warning_add(app, (app_warning){WARNING_BY_EXECUTORS,
                                           {peak, app_usd_on(app, peak, app->sums[SUM_DURATION])}});
    }
    if (app_spot_share(app) > 0) {
        app_warning_add(app, (app_warning){.code = WARNING_SPOT_WORKERS});
    }
}

void analysis_price(log_analysis *analysis)
{
    application *app = analysis->app;
    app_cost *cost = &app->cost;
    quote_failure failure;
    cost->usd = cost->classic_usd = cost->photon_usd = NAN;
    cost->option =
        analysis->request->option != OPTION_NONE ? analysis->request->option : option_of(app);
    cost->driver_usd_per_hour = cost->worker_usd_per_hour = NAN;
    name_machines(analysis);
    count_workers(analysis, analysis_vcpus(analysis, cost->instance));
    if (app_lacks_machines(app, analysis->request)) {
        cost->unpriced = analysis_text(analysis,
                                       "%s does not bill by the machine; to price this work on a "
                                       "cluster, give --instance TYPE and --option",
                                       app->settings[SETTING_PLATFORM]);
    } else if (cost->instance == NULL) {
        cost->unpriced = "the log does not name its machine type; give it with --instance TYPE";
    } else if (analysis->executors.count == 0 && !app->single_node && app->workers == 0) {
        cost->unpriced = "the log lists no executors to count the machines by";
    } else if (quote_or_leave_out_fee(analysis, &failure)) {
        list_prices_used(analysis);
        warn_of_price_limits(app);
    } else {
        cost->unpriced = explain_failure(analysis, &failure);
    }
    if (cost->unpriced != NULL) {
        app_warning_add(app, (app_warning){.code = WARNING_UNPRICED});
    }
}
