/* The scenario that `tco import` writes: a new one, or with --into an old one filled in. Running
 * out of memory is remembered, and draft_write() reports it. */
#ifndef EVIDENCE_DRAFT_H
#define EVIDENCE_DRAFT_H

#include "evidence/input/key_set.h"
#include "scenario/marks.h"

#define NO_WORKLOAD SIZE_MAX
/* In place of a workload, for the scenario's own keys. */
#define WHOLE_SCENARIO (SIZE_MAX - 1)

typedef struct {
    const catalog *prices;
    bool fills_in;
    scenario into;  /* as it was read; its rows are the first workloads */
    scenario moved; /* the same, after draft_move() */
    cJSON *document;
    LIST(cJSON *) workloads;
    key_set names; /* numbered as the workloads are */
    key_set jobs;
    LIST(size_t) job_workloads;
    buffer note, scratch;
    buffer remarks; /* for standard error, a line each */
    bool failed, refused;
    tco_error refusal; /* of the first move that could not be made */
} draft;

/* `into` may be NULL. Call draft_free() whether or not this succeeds. */
bool draft_open(draft *out, const catalog *prices, const char *into, tco_error *err);
void draft_free(draft *text);

/* The workload of --into for a job: by its ids, or else by name where that has none. Any of the
 * three may be NULL. NO_WORKLOAD where there is none, or several and the name does not tell
 * them apart. */
size_t draft_find(draft *text, const char *workspace_id, const char *job_id, const char *name);
/* A name that is taken gets `detail`, which may be NULL, and then a number. */
size_t draft_add(draft *text, const char *name, const char *detail);
/* How many bytes of a name it keeps. */
size_t draft_name_length(const char *name);
const char *draft_name(const draft *text, size_t workload);

/* Amounts are in hours, GiB or fractions; NaN and NULL leave the key as it is. */
void draft_text(draft *text, size_t workload, key_id key, const char *value);
void draft_amount(draft *text, size_t workload, key_id key, double amount);
/* One sample is a plain amount. */
void draft_samples(draft *text, size_t workload, key_id key, const double *amounts, size_t count);
/* A plain amount, a range or a triangle, times `factor`. */
void draft_figure(draft *text, size_t workload, key_id key, const figure *value, double factor);
/* What a workload of --into has for `source` after any move, in its shape, times `factor`. */
void draft_scaled(draft *text, size_t workload, key_id key, key_id source, double factor);
/* For any other shape. It takes `value`, which may be NULL for failure. */
void draft_put(draft *text, size_t workload, key_id key, cJSON *value);
void draft_remove(draft *text, size_t workload, key_id key);
/* Changes `current` as --set does. It comes before any other change to that workload of --into. */
void draft_move(draft *text, size_t workload, option_id option);
/* An amount as draft_amount() writes it: to nine digits, in a unit that suits its size. */
cJSON *draft_json_of(key_id key, double amount);

/* A sentence for the scenario's note and for standard error; and one for standard error alone. */
void draft_note(draft *text, const char *format, ...) PRINTF_LIKE(2);
void draft_remark(draft *text, const char *format, ...) PRINTF_LIKE(2);
/* Takes a sentence that no longer holds out of the note of --into. */
void draft_retract(draft *text, const char *format, ...) PRINTF_LIKE(2);

/* Fails, and writes nothing, unless tco can read the result. */
bool draft_write(draft *text, buffer *out, tco_error *err);

#endif
