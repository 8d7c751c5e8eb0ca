/* The few properties that say what an application ran on. */
#include "base/macros.h"
#include "eventlog/read/log_line.h"

#define TAG "spark.databricks.clusterUsageTags."

static const struct {
    const char *key;
    setting_id id;
} properties[] = {
    {"spark.master", SETTING_MASTER},
    {"spark.task.cpus", SETTING_TASK_CPUS},
    {"spark.dynamicAllocation.enabled", SETTING_DYNAMIC},
    {"spark.databricks.workerNodeTypeId", SETTING_WORKER_TYPE},
    {"spark.databricks.driverNodeTypeId", SETTING_DRIVER_TYPE},
    {"spark.databricks.clusterSource", SETTING_SOURCE},
    {TAG "clusterNodeType", SETTING_WORKER_TYPE},
    {TAG "driverNodeType", SETTING_DRIVER_TYPE},
    {TAG "clusterWorkers", SETTING_WORKERS},
    {TAG "clusterScalingType", SETTING_SCALING},
    {TAG "cloudProvider", SETTING_CLOUD},
    {TAG "region", SETTING_REGION},
    {TAG "clusterAvailability", SETTING_AVAILABILITY},
    {TAG "clusterFirstOnDemand", SETTING_FIRST_ON_DEMAND},
    {TAG "clusterOwnerOrgId", SETTING_WORKSPACE},
    {TAG "clusterId", SETTING_CLUSTER_ID},
    {TAG "clusterName", SETTING_CLUSTER_NAME},
};

/* The first that applies: Glue sets EMR's properties too, and Fabric Synapse's. */
static const struct {
    const char *key_start, *value, *platform; /* any value where that is NULL */
} signs[] = {
    {TAG, NULL, "Databricks"},
    {"spark.dataproc.", NULL, "Dataproc"},
    {"spark.glue.", NULL, "Glue"},
    {"spark.emr-serverless.", NULL, "EMR Serverless"},
    {"spark.emr", NULL, "EMR"},
    {"spark.sql.emr.", NULL, "EMR"},
    {"spark.trident.", NULL, "Fabric"},
    {"trident.", NULL, "Fabric"},
    {"spark.cluster.type", "trident", "Fabric"},
    {"spark.synapse.pool.name", NULL, "Synapse"},
};

static const wanted_member *const sections =
    WANTED(WANT("Spark Properties", 0), WANT("Hadoop Properties", 1));
static const wanted_member *const tag_members = WANTED(WANT("key", 0), WANT("value", 1));

void line_keep_setting(log_line *line, setting_id id, span value)
{
    if (value.length > 0 && !span_holds(value, "(redacted)")) {
        log_setting kept = {.id = id};
        line_text(value, kept.text, sizeof kept.text);
        line_keep(line, settings, kept);
    }
}

/* The tags are JSON within a string. */
static void read_tags(log_line *line, span value)
{
    char *text = malloc(value.length + 1);
    if (text == NULL) {
        line->out_of_memory = true;
        return;
    }
    json_scanner tags = json_scan_text(text, span_unescape(value, text));
    for ((void)json_scan_enter(&tags, '['); json_scan_element(&tags);) {
        span got[2] = {{0}};
        line_read_members(&tags, tag_members, got);
        if (span_is(got[0], "RunName")) {
            line_keep_setting(line, SETTING_RUN_NAME, got[1]);
        }
    }
    free(text);
}

static void read_property(log_line *line, span key, span value)
{
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        if (span_is(key, properties[i].key)) {
            line_keep_setting(line, properties[i].id, value);
        }
    }
    const bool names_runtime = span_is(key, TAG "effectiveSparkVersion") ||
                               span_is(key, TAG "sparkVersion") ||
                               span_is(key, TAG "sparkImageLabel");
    if ((names_runtime && span_holds(value, "-photon-")) ||
        (span_is(key, TAG "runtimeEngine") && span_is(value, "PHOTON"))) {
        line_keep_setting(line, SETTING_ENGINE, span_of("photon"));
    } else if (span_is(key, TAG "clusterMaxWorkers")) {
        line_keep_setting(line, SETTING_DYNAMIC, span_of("true"));
    } else if (span_is(key, TAG "clusterAllTags")) {
        read_tags(line, value);
    }
}

static void read_sections(log_line *line, const span *got, size_t count)
{
    size_t sign = COUNT_OF(signs);
    for (size_t section = 0; section < count; section++) {
        json_scanner list = line_inside(got[section], '{');
        for (span key; json_scan_member(&list, &key);) {
            const span value = json_scan_value(&list);
            if (span_starts(key, "spark.")) {
                read_property(line, key, value);
            } else if (!span_starts(key, "trident.")) {
                continue;
            }
            for (size_t i = 0; i < sign; i++) {
                const bool fits = span_starts(key, signs[i].key_start) &&
                                  (signs[i].value == NULL || span_is(value, signs[i].value));
                sign = fits ? i : sign;
            }
        }
        line_leave(line, &list);
    }
    if (sign < COUNT_OF(signs)) {
        line_keep_setting(line, SETTING_PLATFORM, span_of(signs[sign].platform));
    }
}

void line_read_environment(log_line *line)
{
    span got[2] = {{0}};
    line_read_members(&line->json, sections, got);
    read_sections(line, got, COUNT_OF(got));
}

bool line_read_job_settings(span text, log_events *out)
{
    log_line line = {.json = json_scan_text(text.text, text.length), .out = out};
    const span section = json_scan_find(line.json, "Properties");
    if (section.kind == SPAN_NESTED) {
        const json_scanner inside = json_scan_text(section.text, section.length);
        line_keep_setting(&line, SETTING_APP_ID, json_scan_find(inside, "spark.app.id"));
        line_keep_setting(&line, SETTING_APP_NAME, json_scan_find(inside, "spark.app.name"));
        read_sections(&line, &section, 1);
    }
    return !line.out_of_memory;
}
