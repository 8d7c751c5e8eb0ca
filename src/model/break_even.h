/* How fast an option must run to cost a given amount. */
#ifndef MODEL_BREAK_EVEN_H
#define MODEL_BREAK_EVEN_H

#include "model/evaluation.h"

typedef enum { TRY_ASSUMED, TRY_ALL } trial_kind; /* which of the workloads that move */

/* The factor over today's runtime, or NaN where there is none. It leaves the frame at that trial.
 */
double break_even_speedup(evaluation *priced, option_id option, trial_kind kind, double target_usd);

/* The same for each workload by itself, in a model that is `by_workload`: where its month without
 * Quanton's fee costs `target_usd`. NaN there skips it. `scales` gets the inverse of each factor,
 * and the frame is left bound to it. False when memory runs out. */
bool break_even_scales(evaluation *priced, option_id option, const double *target_usd,
                       double *scales);

#endif
