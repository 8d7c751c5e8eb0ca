/* Each mean gets an interval, and the intervals are combined as in Zou and Donner (2008), "the
 * method of variance estimates recovery". Runtimes are skewed, so a few runs tend to miss the long
 * ones and show both too low a mean and too little spread. A compared mean therefore gets the wider
 * of Student's interval and that of a lognormal's mean. */
#include "scenario/samples.h"

#include <math.h>

#define NEARLY_ALL (1 - 1e-6) /* a mean stays above 0 */
#define Z_MOST 8.0            /* a chance of 1e-15 */

enum { HALVINGS = 16, FEW_DEGREES = 30 };

void samples_add(sample_summary *runs, double value)
{
    const double apart = value - runs->mean;
    runs->mean += apart / ++runs->count;
    runs->squares += apart * (value - runs->mean);
}

/* Wallace (1959). It errs on the wide side, by 4% at two degrees of freedom. */
static double student_quantile(double z, double degrees)
{
    const double widened = z * (8 * degrees + 3) / (8 * degrees + 1);
    return sqrt(degrees * expm1(widened * widened / degrees));
}

/* Wilson and Hilferty (1931). Their curve reaches 0 in the far lower tail of few degrees, where the
 * first term of the distribution's series bounds the quantile from below. */
static double chi_square_quantile(double z, double degrees)
{
    const double spread = 2 / (9 * degrees);
    const double root = fmax(1 - spread + z * sqrt(spread), 0);
    const double cubed = degrees * root * root * root;
    if (z > 0 || degrees > FEW_DEGREES) {
        return cubed;
    }
    const double tail = erfc(-z / sqrt(2)) / 2;
    return fmax(cubed, 2 * pow(tail * tgamma(degrees / 2 + 1), 2 / degrees));
}

/* How far the true mean may lie above, or else below, that of the runs. */
static double mean_reach(const sample_summary *runs, sample_use use, double z, bool above)
{
    if (runs->count < SAMPLES_FEWEST) {
        /* Of two runs, this reaches the longer and the shorter one. */
        return use == SAMPLES_COMPARED ? INFINITY : sqrt(runs->squares / 2);
    }
    const double degrees = runs->count - 1;
    const double variance = runs->squares / degrees;
    const double t = student_quantile(z, degrees);
    const double plain = t * sqrt(variance / runs->count);
    if (use == SAMPLES_LIMITED || variance == 0) {
        return plain;
    }
    /* From the moments, as the logarithms of a few very short runs would swamp the rest. */
    const double log_variance = log1p(variance / (runs->mean * runs->mean));
    const double skew =
        log_variance / 2 * (degrees / chi_square_quantile(above ? -z : z, degrees) - 1);
    const double log_reach = sqrt(t * t * log_variance / runs->count + skew * skew);
    return fmax(plain, runs->mean * (above ? expm1(log_reach) : -expm1(-log_reach)));
}

static double noise_at(const sampled_part *parts, size_t count, sample_use use, double z,
                       bool below)
{
    double squares = 0;
    for (const sampled_part *part = parts; part < parts + count; part++) {
        if (part->slope != 0) {
            const bool above = (part->slope < 0) == below;
            const double most = above ? INFINITY : part->runs.mean * NEARLY_ALL;
            const double reach = part->slope * fmin(mean_reach(&part->runs, use, z, above), most);
            squares += reach * reach;
        }
    }
    return sqrt(squares);
}

double samples_noise(const sampled_part *parts, size_t count, sample_use use, bool below)
{
    return count == 0 ? 0 : noise_at(parts, count, use, Z_95, below);
}

double samples_p_value(const sampled_part *parts, size_t count, sample_use use, double amount)
{
    if (count == 0 || noise_at(parts, count, use, Z_MOST, amount > 0) <= fabs(amount)) {
        return 0;
    }
    double clear = 0;
    double unclear = Z_MOST;
    for (size_t i = 0; i < HALVINGS; i++) {
        const double z = (clear + unclear) / 2;
        if (noise_at(parts, count, use, z, amount > 0) < fabs(amount)) {
            clear = z;
        } else {
            unclear = z;
        }
    }
    return erfc(clear / sqrt(2));
}
