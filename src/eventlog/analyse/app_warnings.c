#include "eventlog/analyse/app_warnings.h"

#include <assert.h>

#include "eventlog/analyse/application.h"

const char *const app_warning_codes[WARNING_COUNT] = {
    [WARNING_PARTIAL] = "partial-log",
    [WARNING_NO_START] = "log-without-start",
    [WARNING_NO_END] = "log-without-end",
    [WARNING_EXITED_WITH_ERROR] = "run-failed",
    [WARNING_LAST_JOB_FAILED] = "last-job-failed",
    [WARNING_ALL_PURPOSE] = "all-purpose-cluster",
    [WARNING_UNFINISHED_TASKS] = "unfinished-tasks",
    [WARNING_DROPPED_EVENTS] = "dropped-events",
    [WARNING_NO_EXECUTORS] = "no-executors",
    [WARNING_ODD_INSTANCE] = "odd-instance",
    [WARNING_UNKNOWN_FEE] = "unknown-fee",
    [WARNING_BY_EXECUTORS] = "priced-by-executors",
    [WARNING_SPOT_WORKERS] = "spot-workers",
    [WARNING_SHARED_HOSTS] = "shared-hosts",
    [WARNING_UNPRICED] = "unpriced",
};

/* Of the warnings that have no values. */
static const char *const plain_words[WARNING_COUNT] = {
    [WARNING_NO_END] = ("A Databricks log does not show when the cluster stopped, so time after "
                        "its last event is not counted."),
    [WARNING_EXITED_WITH_ERROR] =
        "The run ended with an error, so all its tasks count as failed work.",
    [WARNING_LAST_JOB_FAILED] =
        "The last Spark job failed, so even the useful work may have to be done again.",
    [WARNING_ALL_PURPOSE] = ("An all-purpose cluster is billed until it stops, which can be long "
                             "after its log ends. The log may hold many people's work."),
    [WARNING_NO_EXECUTORS] = ("The log lists no executors, so only the time in tasks is counted, "
                              "and waste has no dollar figure."),
    [WARNING_SPOT_WORKERS] =
        "Some workers were spot machines, which cost less than the on-demand price used here.",
    [WARNING_SHARED_HOSTS] =
        "It shared machines with other applications, and is charged only its share of them.",
};

void app_warning_add(application *app, app_warning added)
{
    assert(app_warning_find(app, added.code) == NULL);
    app->warnings[app->warning_count++] = added;
}

const app_warning *app_warning_find(const application *app, app_warning_code code)
{
    for (size_t i = 0; i < app->warning_count; i++) {
        if (app->warnings[i].code == code) {
            return &app->warnings[i];
        }
    }
    return NULL;
}

void app_warning_write(const currency *shown_in, const application *app, const app_warning *about,
                       buffer *out)
{
    const double *values = about->values;
    switch (about->code) {
    case WARNING_PARTIAL:
        buffer_printf(out, "The log covers only part of the run, so the totals are too low. %s.",
                      app->is_excerpt
                          ? "For the whole run, give the folder with all its rolled files"
                          : "It is still being written, was cut short, or was compacted");
        break;
    case WARNING_NO_START:
        buffer_printf(out,
                      "The log begins during the run, so the cluster is inferred: %s of %s. "
                      "An executor or a task that logged nothing in this time may be missed.",
                      format_count(values[0], "executor").text,
                      format_count(values[1], "core").text);
        break;
    case WARNING_UNFINISHED_TASKS:
        buffer_printf(out, "The log does not show the end of %s. That time counts as useful work.",
                      format_count(values[0], "task").text);
        break;
    case WARNING_DROPPED_EVENTS:
        buffer_printf(out,
                      "Spark failed to log at least %s, so some of what looks like waste was work.",
                      format_count(values[0], "task").text);
        break;
    case WARNING_ODD_INSTANCE:
        buffer_printf(out,
                      "Check --instance, which may be the wrong size. Spark used up to %s on a "
                      "machine, but %s has %s.",
                      format_count(values[0], "core").text, app->cost.instance,
                      format_count(values[1], "vCPU").text);
        break;
    case WARNING_UNKNOWN_FEE:
        buffer_printf(out, "The cost leaves out the %s fee, which is not known for %s in %s.",
                      app->settings[SETTING_PLATFORM], app->cost.instance, app->cost.region);
        break;
    case WARNING_BY_EXECUTORS:
        buffer_printf(out,
                      "Each worker is priced only while Spark used it. If the peak of %s was kept "
                      "throughout, the run cost %s.",
                      format_count(values[0], "worker").text,
                      format_money(shown_in, values[1]).text);
        break;
    case WARNING_UNPRICED:
        buffer_printf(out, "No dollars are shown, as %s.", app->cost.unpriced);
        break;
    default:
        assert(plain_words[about->code] != NULL);
        buffer_puts(out, plain_words[about->code]);
    }
}
