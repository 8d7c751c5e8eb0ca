#include "import/logs/log_match.h"

#include <stdio.h>

workload_identity log_match_identify(const draft *out, const application *app, bool is_part,
                                     workload_name_text *name)
{
    const char *cluster = app->settings[SETTING_CLUSTER_NAME];
    /* Databricks ends the name of a job's cluster with its key. */
    int key_at = 0;
    if (cluster != NULL) {
        (void)sscanf(cluster, "job-%*[0-9]-run-%*[0-9]-%n", &key_at);
    }
    (void)snprintf(name->text, sizeof name->text, "%.150s (%s%s)", app->name,
                   app->cost.instance != NULL ? app->cost.instance : "?",
                   app->photon.ran ? ", photon" : "");
    return (workload_identity){
        .name = is_part ? name->text : app->name,
        .detail = app->job_id,
        .job_name = app->name,
        .workspace_id = app->job_id != NULL ? app->settings[SETTING_WORKSPACE] : NULL,
        .job_id = app->job_id,
        .is_part = is_part,
        .cluster = key_at > 0 && out->fills_in ? cluster + key_at : NULL,
        .shared_cluster_id =
            app->cost.all_purpose && app->job_id == NULL ? app->settings[SETTING_CLUSTER_ID] : NULL,
        .option = app->cost.option,
        .instance = app->cost.instance};
}

/* A job may have several workloads in --into, so each application is matched by itself. */
void log_match_rows(draft *out, const log_set *logs)
{
    for (size_t i = 0; i < logs->apps.count; i++) {
        application *app = logs->apps.items[i];
        workload_name_text name = {""};
        workload_identity id = log_match_identify(out, app, false, &name);
        size_t row = match_find(out, &id);
        /* The bill has a job's runs on an all-purpose cluster under that cluster. */
        if (row == NO_WORKLOAD && app->cost.all_purpose) {
            id.job_id = NULL;
            id.shared_cluster_id = app->settings[SETTING_CLUSTER_ID];
            row = id.shared_cluster_id != NULL ? match_find(out, &id) : NO_WORKLOAD;
        }
        app->into_row = row != NO_WORKLOAD ? row + 1 : 0;
    }
}
