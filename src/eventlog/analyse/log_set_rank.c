/* Drops duplicate logs, and puts the most wasteful application first. */
#include <string.h>

#include "base/order.h"
#include "eventlog/analyse/log_set.h"

static int compare_setting(const application *a, const application *b, setting_id id)
{
    return text_order(a->settings[id], b->settings[id]);
}

/* The id is not enough: standalone or Databricks clusters that start in one second share it. */
static int compare_identity(const application *a, const application *b)
{
    const int orders[] = {compare_setting(a, b, SETTING_APP_ID), ORDER_OF(a->start_ms, b->start_ms),
                          compare_setting(a, b, SETTING_ATTEMPT),
                          compare_setting(a, b, SETTING_CLUSTER_ID),
                          compare_setting(a, b, SETTING_APP_NAME)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_fullest_first(const void *left, const void *right)
{
    const application *a = *(application *const *)left;
    const application *b = *(application *const *)right;
    const int orders[] = {compare_identity(a, b),
                          ORDER_OF(b->sums[SUM_EVENTS], a->sums[SUM_EVENTS]),
                          strcmp(a->path, b->path)};
    return first_order(orders, COUNT_OF(orders));
}

/* An excerpt has a start of its own, and may lack the attempt and the name. */
static bool holds_excerpt(const application *whole, const application *part)
{
    return part->is_excerpt && part->settings[SETTING_APP_ID] != NULL &&
           compare_setting(whole, part, SETTING_APP_ID) == 0 &&
           compare_setting(whole, part, SETTING_CLUSTER_ID) == 0 &&
           part->start_ms >= whole->start_ms &&
           (double)(part->start_ms - whole->start_ms) + part->sums[SUM_DURATION] <=
               whole->sums[SUM_DURATION];
}

/* Those with a price come first. */
static int compare_waste(const void *left, const void *right)
{
    const application *a = *(application *const *)left;
    const application *b = *(application *const *)right;
    const int orders[] = {ORDER_OF(fmax(app_usd_of(b, app_waste_core_ms(b)), -1),
                                   fmax(app_usd_of(a, app_waste_core_ms(a)), -1)),
                          ORDER_OF(app_waste_core_ms(b), app_waste_core_ms(a)),
                          strcmp(a->path, b->path)};
    return first_order(orders, COUNT_OF(orders));
}

static void sort_apps(log_set *logs, int (*compare)(const void *, const void *))
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
    list_sort(&logs->apps, compare);
}

bool log_set_rank(log_set *logs)
{
    application **apps = logs->apps.items;
    size_t kept = 0;
    sort_apps(logs, compare_fullest_first);
    for (size_t i = 0; i < logs->apps.count; i++) {
        if (kept > 0 && (compare_identity(apps[kept - 1], apps[i]) == 0 ||
                         holds_excerpt(apps[kept - 1], apps[i]))) {
            app_free(apps[i]);
        } else {
            apps[kept++] = apps[i];
        }
    }
    logs->duplicates = logs->apps.count - kept;
    logs->apps.count = kept;
    const bool ok = kept < 2 || log_set_share_hosts(logs);
    sort_apps(logs, compare_waste);
    return ok;
}

void log_set_free(log_set *logs)
{
    for (size_t i = 0; i < logs->apps.count; i++) {
        app_free(logs->apps.items[i]);
    }
    free((void *)logs->apps.items);
    free((void *)logs->faults.items);
    arena_free(&logs->memory);
}
