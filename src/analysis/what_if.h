/* Prices a scenario at any setting of one or two varied inputs, exactly as --set would unless a
 * varied input is `moves_alone`. */
#ifndef ANALYSIS_WHAT_IF_H
#define ANALYSIS_WHAT_IF_H

#include "analysis/batch_eval.h"
#include "analysis/varied_input.h"

enum { MAX_VARIED_INPUTS = 2 };

/* It must not move once it is open. */
typedef struct {
    scenario varied;
    variable_scenario varying;
    varied_input inputs[MAX_VARIED_INPUTS];
    size_t input_count;
    double *columns[TAG_OWN]; /* of the inputs that vary */
    double *bases[TAG_OWN];   /* what each row of those is at a setting of 1 */
    batch_eval *batch;        /* made when first needed */
    bool reaches_cost;        /* some cost may depend on the varied inputs */
    bool failed;              /* memory ran out */
} what_if;

/* The recommendation stays as `base` has it. Call what_if_free() whether or not this succeeds. */
bool what_if_open(what_if *out, const comparison *base, const varied_input *inputs, size_t count,
                  const work_hooks *hooks, tco_error *err);
/* The same, but only to price those of the base's options: it ranks none and writes no notes. */
bool what_if_open_for(what_if *out, const comparison *base, const varied_input *input,
                      const compared_options *compared, const work_hooks *hooks, tco_error *err);
void what_if_free(what_if *pricer);

/* The scenario as --set would make it at one setting of each varied input, none of which is
 * `moves_alone`. Call scenario_free() whether or not this succeeds. */
bool what_if_derive(const what_if *pricer, const double *settings, scenario *out, tco_error *err);
/* So that any term can be read from the scenario's frame. */
void what_if_bind(what_if *pricer, const double *settings);
/* Each option's cost at one setting of each varied input; NaN where it is unavailable. */
void what_if_price(what_if *pricer, const double *settings, double *usd);
/* The same for settings[input][point], into usd[option][point], for up to BATCH_SIZE points. */
void what_if_price_many(what_if *pricer, const double *const *settings, size_t count,
                        double *const *usd);
/* False, with a message, if memory has run out or a stop is requested. */
bool what_if_check(const what_if *pricer, tco_error *err);

#endif
