/* Prices a variable scenario for many values of its variables at once. The graph is transposed: a
 * row of the frame is a draw or a point, and the workloads are added one at a time. */
#ifndef ANALYSIS_BATCH_EVAL_H
#define ANALYSIS_BATCH_EVAL_H

#include "analysis/variable_scenario.h"

enum { BATCH_SIZE = 4096, MAX_MEASURES = MAX_COMPARED_OPTIONS + 2 };

/* Writes a variable's value in each case of the batch. */
typedef void (*batch_source)(const void *context, uint32_t variable, size_t count, double *out);

/* One for each thread. */
typedef struct batch_eval batch_eval;

/* The recommendation stays as the scenario has it. NULL when memory runs out. */
batch_eval *batch_eval_make(const variable_scenario *varying, const term *measures, size_t count);
batch_eval *batch_eval_for_options(const variable_scenario *varying);
/* How many workloads each case prices anew. */
size_t batch_eval_varied_workloads(const batch_eval *batch);
void batch_eval_free(batch_eval *batch); /* NULL is fine */

/* Fills out[measure][case] for up to BATCH_SIZE cases. False when memory runs out. */
bool batch_eval_run(batch_eval *batch, batch_source source, const void *context, size_t count,
                    double *const *out);

/* The same in two steps, so that one walk over the workloads serves several plans. Between them,
 * batch_eval_set() may change a key of the plan; batch_eval_finish() then walks so many months. */
void batch_eval_begin(batch_eval *batch, batch_source source, const void *context, size_t count);
void batch_eval_set(batch_eval *batch, key_id key, double value);
bool batch_eval_finish(batch_eval *batch, size_t months, double *const *out);

#endif
