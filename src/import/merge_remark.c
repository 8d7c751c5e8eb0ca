/* What an import says of its merges. */
#include "import/merge.h"

static void remark_on_workloads(draft *out, const name_tally *workloads, const char *clause)
{
    if (workloads->count > 0) {
        draft_remark(out, "For %s, %s.", draft_names(out, workloads), clause);
    }
}

static void remark_on_conflicts(draft *out, const merge_conflict *by_key)
{
    for (const merge_conflict *each = by_key; each < by_key + (KEY_COUNT - KEY_NAME); each++) {
        remark_on_workloads(out, &each->workloads,
                            each->workloads.count > 1 ? each->of_all : each->of_first);
    }
}

void merge_remark(draft *out)
{
    remark_on_conflicts(out, out->replaced);
    remark_on_conflicts(out, out->kept);
    /* What these leave unpriced could be any amount. */
    if (out->resized.count > 0) {
        draft_warn(out, INFINITY,
                   "The cluster of %s changed, but the runtime was held constant. If you have "
                   "timed the new cluster, give --runtime.",
                   draft_names(out, &out->resized));
    }
    if (out->moved.count > 0) {
        draft_warn(out, INFINITY,
                   "The engine of %s changed, so the new runtime is assumed. If you have timed it, "
                   "give --runtime.",
                   draft_names(out, &out->moved));
    }
    if (out->started.count > 0) {
        draft_warn(out, INFINITY,
                   "The definition of %s has more workers than the bill's DBUs show, so part of "
                   "each run is taken to be start-up, which only the cloud's bill prices. If you "
                   "added workers, import the old definition first.",
                   draft_names(out, &out->started));
    }
    if (out->sized.count > 0) {
        draft_warn(out, INFINITY,
                   "The scenario had no cluster size for %s, so a change of size is not priced. To "
                   "price one, import the old definition first, and then the new one.",
                   draft_names(out, &out->sized));
    }
}
