/* Which workloads of --into are a job's. */
#include "evidence/jobs/conversion.h"

/* A job's workloads are known by its id, and by its name before any cluster's key. Those
 * with idle machines are known by their type. */
static size_t *owned_by(job_conversion *run, char kind, const char *text, size_t length,
                        bool adding)
{
    buffer_clear(&run->text);
    buffer_putc(&run->text, kind);
    buffer_add(&run->text, text, length);
    const char *key = buffer_text(&run->text);
    const uint32_t number = adding ? key_add(&run->owners, key, run->text.length)
                                   : key_find(&run->owners, key, run->text.length);
    if (adding && (number == NO_KEY || (number == run->owned.count && !list_add(&run->owned, 0)))) {
        run->out->failed = true;
    }
    return number < run->owned.count ? &run->owned.items[number] : NULL;
}

static void count_owned(job_conversion *run, char kind, const char *text, size_t length)
{
    size_t *count = owned_by(run, kind, text, length, true);
    if (count != NULL) {
        ++*count;
    }
}

void match_index(job_conversion *run)
{
    const scenario *into = &run->out->into;
    for (size_t row = 0; row < into->workloads.rows; row++) {
        const char *name = scenario_name(into, row);
        const char *id = scenario_get(into, KEY_JOB_ID, row).text;
        size_t length = strlen(name);
        for (const char *mark = strstr(name, CLUSTER_MARK); mark != NULL;
             mark = strstr(mark + 1, CLUSTER_MARK)) {
            length = (size_t)(mark - name);
        }
        count_owned(run, id != NULL ? 'N' : 'n', name, length);
        if (id != NULL) {
            count_owned(run, '#', id, strlen(id));
        }
        const char *type = scenario_get(into, KEY_INSTANCE, row).text;
        if (type != NULL && scenario_get(into, KEY_POOL_IDLE_NODES, row).number > 0) {
            count_owned(run, 'p', type, strlen(type));
        }
    }
}

bool match_has_idle_nodes(job_conversion *run, const char *type)
{
    return owned_by(run, 'p', type, strlen(type), false) != NULL;
}

size_t match_count(job_conversion *run, const job_spec *job)
{
    const size_t *unnumbered = owned_by(run, 'n', job->name, strlen(job->name), false);
    const char *other = job->id != NULL ? job->id : job->name;
    const size_t *numbered =
        owned_by(run, job->id != NULL ? '#' : 'N', other, strlen(other), false);
    return (unnumbered != NULL ? *unnumbered : 0) + (numbered != NULL ? *numbered : 0);
}

const char *workload_name(job_conversion *run, const job_spec *job, const job_part *part,
                          size_t clusters)
{
    if (clusters <= 1) {
        return job->name;
    }
    buffer_clear(&run->text);
    buffer_printf(&run->text, "%s" CLUSTER_MARK "%s", job->name, part->key);
    return buffer_text(&run->text);
}

/* As the bill's import names a cluster that has no name, and one engine of a job that has two. */
static size_t find_as_billed(job_conversion *run, const job_spec *job, const job_part *part)
{
    buffer_clear(&run->text);
    if (job->is_cluster) {
        buffer_printf(&run->text, "cluster %s", job->id != NULL ? job->id : "");
    } else if (part->kind == PART_CLUSTER) {
        const bool photon = run->all.clusters.items[part->target].photon;
        buffer_printf(&run->text, "%s (%s)", job->name,
                      option_ids[photon ? OPTION_PHOTON : OPTION_CLASSIC]);
    }
    return draft_find(run->out, NULL, NULL, buffer_text(&run->text));
}

size_t match_row(job_conversion *run, const job_spec *job, const job_part *part, size_t clusters)
{
    if (!run->out->fills_in) {
        return NO_WORKLOAD;
    }
    const bool by_id = clusters <= 1 && !job->is_cluster;
    size_t row = draft_find(run->out, job->workspace_id, by_id ? job->id : NULL,
                            workload_name(run, job, part, clusters));
    row = row == NO_WORKLOAD && clusters <= 1 ? find_as_billed(run, job, part) : row;
    const char *id =
        row != NO_WORKLOAD ? scenario_get(&run->out->into, KEY_JOB_ID, row).text : NULL;
    const bool is_anothers =
        id != NULL && (job->is_cluster || (job->id != NULL && strcmp(id, job->id) != 0));
    return is_anothers ? NO_WORKLOAD : row;
}

bool part_is_workload(const job_part *part, size_t clusters)
{
    return part->kind == PART_CLUSTER || (part->kind == PART_SERVERLESS && clusters == 0);
}

bool match_is_whole(job_conversion *run, const job_spec *job, size_t clusters)
{
    size_t matched = 0;
    for (size_t i = job->first_part; i < job->end_part; i++) {
        const job_part *part = &run->all.parts.items[i];
        matched +=
            part_is_workload(part, clusters) && match_row(run, job, part, clusters) != NO_WORKLOAD;
    }
    return (matched > 0 && clusters <= 1) || match_count(run, job) <= matched;
}
