/* The best mix: each workload on its cheapest given option that meets its sla. */
#ifndef MODEL_MIX_H
#define MODEL_MIX_H

#include "model/evaluation.h"

/* Fills `choice` with an option for each workload: today's, or one of the compared ones that is
 * `open`. False when memory runs out. */
bool mix_choose(evaluation *priced, option_set open, double *choice);

#endif
