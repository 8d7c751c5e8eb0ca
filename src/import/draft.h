/* The scenario that `tco import` writes: a new one, or that of --into. Workloads reach it only
 * through merge.h. The first failure is remembered, and draft_write() reports it. */
#ifndef IMPORT_DRAFT_H
#define IMPORT_DRAFT_H

#include "io/key_set.h"
#include "scenario/edit.h"

#define NO_WORKLOAD SIZE_MAX

enum { NAMES_SHOWN = 3 };

/* The workloads that one remark is about. A zeroed tally is empty. The names are lent. */
typedef struct {
    size_t count;
    const char *names[NAMES_SHOWN];
} name_tally;

void name_tally_add(name_tally *tally, const char *name);

/* Where the evidence and the scenario gave different values for one key. */
typedef struct {
    name_tally workloads;
    const char *of_first, *of_all; /* what to say where it is one workload, and where several */
} merge_conflict;

typedef struct {
    const char *name, *field, *because;
    uint64_t fingerprint;
} omission;

typedef enum { REMARK_ALWAYS_SHOWN, REMARK_WARNING, REMARK_DETAIL } remark_rank;

/* What an import tells the user, on standard error. */
typedef struct {
    remark_rank rank;
    double monthly_usd; /* how much a warning may change; INFINITY for anything, NaN for unknown */
    size_t number;      /* in the order in which they were made */
    const char *text;
    const char *code; /* for scripts; NULL for none of its own */
} import_remark;

typedef struct {
    const catalog *prices;
    bool fills_in;   /* the scenario is that of --into */
    scenario result; /* its rows are those of --into, until draft_write() adds the new ones */

    key_set new_names;
    LIST(row_edit) new_cells;
    bool *is_merged; /* for each row of --into */

    /* match.c: chains of the rows of --into that have one job */
    key_set jobs;
    LIST(uint32_t) first_links;
    LIST(struct job_link) links;
    LIST(size_t) candidates;

    merge_conflict replaced[KEY_COUNT - KEY_NAME], kept[KEY_COUNT - KEY_NAME];
    /* Their runtime was held through a new cluster, a new engine, or a first size; or it was split
     * into start-up and the rest. */
    name_tally resized, moved, sized, started;

    LIST(omission) omissions;
    key_set retired; /* names whose left_out entries of --into are superseded */

    buffer note, scratch;
    LIST(import_remark) remarks;
    bool failed;
    tco_error failure;
} draft;

struct job_link {
    uint32_t row, next; /* NO_KEY ends the chain */
};

/* It starts from the text `earlier`, or else the file `into`; both may be NULL. Call draft_free()
 * whether or not this succeeds. */
bool draft_open(draft *out, const catalog *prices, const file_source *files, const char *into,
                const char *earlier, tco_error *err);
void draft_free(draft *out);

/* Both give their argument back. `why` is read only on failure. */
bool draft_check(draft *out, bool ok, const tco_error *why);
bool draft_check_memory(draft *out, bool enough);
/* Lasts as long as the draft; "" when memory runs out. */
const char *draft_keep(draft *out, const char *text);

/* What a workload has for the key; with NO_WORKLOAD, what a new one would inherit. */
cell draft_get(const draft *out, size_t row, key_id key);
/* Whether it has the key, of its own or from the defaults, and not as an assumed value. */
bool draft_has_fact(const draft *out, size_t row, key_id key);

/* As --set, for a path outside the workloads. It says so where that replaces another value. */
void draft_set(draft *out, const char *path, const char *text);

/* Work that is in no total or, with a `field`, a setting of the workload `name` that is not priced.
 * Calls with one name and field make one entry. */
void draft_leave_out(draft *out, omission entry);
/* The evidence speaks for this name, so what --into had left out under it no longer holds. */
void draft_retire(draft *out, const char *name);

/* Each of these takes one or two whole sentences. A remark is always shown, so it is only for what
 * the user gave and the import replaced or ignored, and for work that was left out. */
void draft_remark(draft *out, const char *format, ...) PRINTF_LIKE(2);
/* What the user must know or do. The three on which most may turn are shown, and the rest with
 * --notes. Give INFINITY where it could be any amount and NaN where it is small or unknown, and say
 * a known amount in the text too. */
void draft_warn(draft *out, double monthly_usd, const char *format, ...) PRINTF_LIKE(3);
/* Shown only with --notes. With draft_note(), it also goes into a new scenario's note. */
void draft_detail(draft *out, const char *format, ...) PRINTF_LIKE(2);
void draft_note(draft *out, const char *format, ...) PRINTF_LIKE(2);
/* Only into that note. */
void draft_keep_in_note(draft *out, const char *format, ...) PRINTF_LIKE(2);
/* `"a"`, `"a" and "b"`, or `"a", "b", "c" and 5 more`. It lasts as long as the draft. */
const char *draft_names(draft *out, const name_tally *workloads);

/* The scenario as it was written. */
typedef struct {
    size_t workloads, matched, added; /* the last two by this import */
    double monthly_usd;               /* of the workloads today; NaN where one cannot be priced */
    double other_monthly_usd;
    bool rests_on_assumptions; /* that cost does */
} draft_summary;

/* Fails unless the result is a valid scenario that is small enough to be opened. */
bool draft_write(draft *out, buffer *json, draft_summary *summary, tco_error *err);

#endif
