/* A scenario bound to the model: any term of the graph can be read from it. */
#ifndef MODEL_EVALUATION_H
#define MODEL_EVALUATION_H

#include "model/model.h"
#include "model/rate_table.h"

/* Zeroed, it asks for the monthly cost alone. */
typedef struct {
    cost_metric measure; /* any but the monthly one adds the plan */
    size_t least_months; /* for a plan whose length will vary */
    bool by_workload;    /* see `model` */
    /* If not NULL, its look-ups may be borrowed. It must then outlive the new one, or give them up
     * through evaluation_succeed() and be used for nothing but its totals. */
    const struct evaluation *earlier;
    /* If not NULL, each workload's option, which a comparison takes in place of its own advice. */
    const double *choice;
    bool terms_only; /* with `choice`: a comparison fills only `priced`, `rows` and `advised` */
    bool current_may_change; /* to any option that is compared, as it may in a workbook */
} evaluation_request;

/* It must not move once it has begun. */
typedef struct evaluation {
    cost_metric measure;
    resolved inputs;
    rate_table rates;
    model terms;
    frame values;
    sample_summary *runs[KEY_COUNT]; /* by row, of the samples that have been read */
    bool borrows_rates;
    bool keeps_for_trials; /* the frame keeps what a trial of another runtime leaves as it is */
} evaluation;

/* `out` must be zeroed. Call evaluation_free() whether or not this succeeds. */
bool evaluation_begin(evaluation *out, const scenario *source, evaluation_request request,
                      tco_error *err);
void evaluation_succeed(evaluation *later, evaluation *earlier);
void evaluation_free(evaluation *priced);

static inline const series *evaluation_input(const evaluation *priced, size_t tag)
{
    return tag < TAG_RATE ? &priced->inputs.values[tag] : &priced->rates.values[tag - TAG_RATE];
}

/* Gives the scenario's keys and rates to another graph that has the same inputs. */
void evaluation_bind(const evaluation *priced, const model_builder *builder, frame *values);

static inline const currency *evaluation_currency(const evaluation *priced)
{
    return catalog_currency(&priced->inputs.prices);
}

/* Fails where some workload cannot be priced on the option that it runs on today. */
bool evaluation_check_today(evaluation *priced, tco_error *err);
/* For serverless work that has no cluster, on classic or Photon: what a whole cluster may cost an
 * hour, at today's runtime, to tie. Else NaN. */
double evaluation_cluster_limit(const evaluation *priced, option_id option, size_t row);
/* Why the workload cannot be priced on the option. */
void evaluation_describe_gap(const evaluation *priced, option_id option, size_t row, buffer *out);

#endif
