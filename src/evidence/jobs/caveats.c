#include "evidence/jobs/caveats.h"

/* clang-format off */
static const struct {
    const char *label, *sentence;
} caveats[CAVEAT_COUNT] = {
    [CAVEAT_LEFT_OUT] = {NULL, "not priced from its definition, in whole or in part, so " TOTAL_IS_INCOMPLETE "."},
    [CAVEAT_MORE_TASKS] = {"tasks missing", "tasks are missing, as the reply is one page of the job, so " TOTAL_IS_INCOMPLETE "; `databricks jobs get` fetches all."},
    [CAVEAT_TWICE] = {"defined twice", "defined twice in different words, and only the first counts."},
    [CAVEAT_RUNTIME_HELD] = {NULL, "the cluster changed and the runtime was held constant; tco does not know how it responds to size."},
    [CAVEAT_ENGINE_HELD] = {NULL, "the engine changed and the runtime was held constant, as the scenario has none for the new one."},
    [CAVEAT_SIZE_ADOPTED] = {NULL, "its node_hours had no size and are taken to be at this one, so no resize is priced; import the old definition first, and the new one into the result."},
    [CAVEAT_ADDED] = {NULL, "added, as no workload has its job_id or name."},
    [CAVEAT_ONE_RUN] = {NULL, "no schedule says how often it runs, so one run a month stands in; give --runs."},
    [CAVEAT_RUNS_STAY] = {NULL, "no schedule says how often it runs, so the scenario's runs stay."},
    [CAVEAT_PAUSED] = {"paused", "paused, so its schedule starts no runs."},
    [CAVEAT_RUNS_REPLACED] = {NULL, "the schedule's runs a month replace the scenario's."},
    [CAVEAT_RUNS_KEPT] = {NULL, "its runs and waits stay as the scenario has them, which counts days or what was billed."},
    [CAVEAT_OVERLAP] = {"runs overlap", "its runs overlap, and only as many count as fill the month."},
    [CAVEAT_YEARS] = {"some years only", "its schedule names years, and the next twelve months are counted."},
    [CAVEAT_CRON_IN_PART] = {"schedule read in part", "Quartz ignores a step of 0 and what follows a name's three letters, so its schedule may not fire as meant; it is counted as Quartz fires it."},
    [CAVEAT_CONTINUOUS] = {NULL, "continuous, so it is billed all month."},
    [CAVEAT_SEVERAL_CLUSTERS] = {"up for the whole run", "each cluster of the job is taken to be up for the whole --runtime."},
    [CAVEAT_LOOP] = {"one iteration", "a loop's inputs are not listed, and one iteration is counted."},
    [CAVEAT_SHARED_CLUSTER] = {"its jobs' runs only", "an all-purpose cluster, priced for the runs of its jobs and no other use."},
    [CAVEAT_NEVER_STOPS] = {"never stops", "it has no auto-termination, so it is taken to be up all month."},
    [CAVEAT_AUTOSCALE] = {"autoscaled", "it autoscales, and its average size is a guess within the range; `tco risk` shows the spread."},
    [CAVEAT_AUTOSCALE_FITTED] = {NULL, "it autoscales, and keeps the scenario's average size as far as the range allows."},
    [CAVEAT_STAND_IN] = {"type from --instance", "--instance stands in for a node type that has no price."},
    [CAVEAT_RATES_DROPPED] = {NULL, "the node type changed, so the catalog's rates replace the workload's own."},
    [CAVEAT_SPOT_UNPRICED] = {"spot at the on-demand price", "spot workers are at the on-demand price, as a bid is no price; give --spot-discount."},
    [CAVEAT_SPOT_LISTED] = {"a past spot price", "spot workers are at a past price from the catalog; give --spot-discount for yours."},
    [CAVEAT_SPOT_KEPT] = {NULL, "the scenario's spot_discount stays as it is, whatever first_on_demand is."},
    [CAVEAT_SPOT_DRIVER] = {"driver at the on-demand price", "the driver may be a spot machine, and is at the on-demand price."},
    [CAVEAT_AVAILABILITY] = {"availability not stated", "no availability is stated, so no spot machines are assumed."},
    [CAVEAT_DISK_TYPE] = {"disk type assumed", "the definition does not settle its disk_type, so the cloud's default is assumed."},
    [CAVEAT_DISK_UNPRICED] = {"a disk not counted", "a disk is not counted, as its type has no price here or is a node's second type."},
    [CAVEAT_DISK_DROPPED] = {NULL, "the definition has no disk, so the scenario's is no longer counted."},
    [CAVEAT_POOL_ELSEWHERE] = {NULL, "its pool's idle machines are taken to be those of that type that another workload has; if they are not, set its pool_idle_nodes."},
    [CAVEAT_POLICY] = {"policy not given", "its policy may fill in what it omits, such as Photon; add the policy's JSON."},
    [CAVEAT_OTHER_REGION] = {"zone in another region", "its zone is not in the region that it is priced in; give --region."},
    [CAVEAT_SLA] = {SLA_LABEL, "its sla is the job's duration warning, or else its timeout."},
    [CAVEAT_SLA_KEPT] = {NULL, "the scenario's sla stays, though the definition now has another timeout, or none."},
    [CAVEAT_CONTROL_KEPT] = {NULL, "the scenario's cluster-control stays in its uses, though the definition shows no need of it."},
};
/* clang-format on */

void caveats_count(caveat_tally *tally, caveat_set found, const char *name)
{
    for (; found != 0; found &= found - 1) {
        const int id = __builtin_ctzll(found);
        if (tally->counts[id]++ < CAVEAT_NAMES_SHOWN) {
            tally->names[id][tally->counts[id] - 1] = name;
        }
    }
}

void caveats_label(caveat_set found, buffer *out)
{
    for (; found != 0; found &= found - 1) {
        const char *label = caveats[__builtin_ctzll(found)].label;
        if (label != NULL) {
            buffer_puts(out, out->length > 0 ? "; " : "");
            buffer_puts(out, label);
        }
    }
}

void caveats_say(const caveat_tally *tally, draft *out)
{
    buffer names = {0};
    for (caveat_id id = 0; id < CAVEAT_COUNT; id++) {
        const size_t count = tally->counts[id];
        buffer_clear(&names);
        for (size_t i = 0; i < count && i < CAVEAT_NAMES_SHOWN; i++) {
            buffer_printf(&names, "%s\"%s\"", i > 0 ? ", " : "", tally->names[id][i]);
        }
        if (count > CAVEAT_NAMES_SHOWN) {
            buffer_printf(&names, " and %s more",
                          format_number((double)(count - CAVEAT_NAMES_SHOWN), 1).text);
        }
        if (count > 0) {
            draft_note(out, "%s: %s", buffer_text(&names), caveats[id].sentence);
        }
    }
    out->failed = out->failed || names.failed;
    buffer_free(&names);
}
