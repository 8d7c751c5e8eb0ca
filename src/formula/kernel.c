#include "formula/kernel.h"

#include <string.h>

#include "base/macros.h"
#include "formula/frame.h"

/* A fixed number of partial sums gives the same total with any vector width. */
enum { PARTIAL_SUMS = 8 };

#define KERNEL_CASE(id, expression)                                                                \
    case id:                                                                                       \
        for (size_t i = 0; i < count; i++) {                                                       \
            const double a = as[i];                                                                \
            const double b = bs[i];                                                                \
            const double c = cs[i];                                                                \
            (void)b;                                                                               \
            (void)c;                                                                               \
            out[i] = expression;                                                                   \
        }                                                                                          \
        break;

WIDEST_VECTORS static void apply(operation op, double *restrict out, const double *as,
                                 const double *bs, const double *cs, size_t count)
{
    switch (op) {
        ELEMENTWISE_OPERATIONS(KERNEL_CASE)
    default:
        memcpy(out, as, count * sizeof *out);
    }
}

void kernel_fill(double *out, double value, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = value;
    }
}

void kernel_gather(double *restrict out, const double *table, const uint32_t *index, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = table[index[i]];
    }
}

WIDEST_VECTORS static double add_up(const double *values, size_t count)
{
    double partial[PARTIAL_SUMS] = {0};
    size_t i = 0;
    for (; i + PARTIAL_SUMS <= count; i += PARTIAL_SUMS) {
        for (size_t k = 0; k < PARTIAL_SUMS; k++) {
            partial[k] += values[i + k];
        }
    }
    double total = 0;
    for (; i < count; i++) {
        total += values[i];
    }
    for (size_t k = 0; k < PARTIAL_SUMS; k++) {
        total += partial[k];
    }
    return total;
}

double kernel_running_sum(double *restrict out, const double *values, double carry, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        carry += values[i];
        out[i] = carry;
    }
    return carry;
}

WIDEST_VECTORS static void accumulate(double *restrict totals, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        totals[i] += values[i];
    }
}

void kernel_accumulate(double *restrict totals, const double *values, size_t count)
{
    accumulate(totals, values, count);
}

WIDEST_VECTORS static void accumulate_one(double *totals, double value, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        totals[i] += value;
    }
}

void kernel_accumulate_one(double *totals, double value, size_t count)
{
    accumulate_one(totals, value, count);
}

WIDEST_VECTORS static size_t count_equal(const double *values, double value, size_t count)
{
    size_t equal = 0;
    for (size_t i = 0; i < count; i++) {
        equal += values[i] == value;
    }
    return equal;
}

bool kernel_all_are(const double *values, double value, size_t count)
{
    return count_equal(values, value, count) == count;
}

WIDEST_VECTORS static certainty find_certainty(const double *values, size_t count)
{
    size_t finite = 0;
    size_t positive = 0;
    for (size_t i = 0; i < count; i++) {
        finite += fabs(values[i]) < INFINITY;
        positive += values[i] > 0;
    }
    return finite < count ? SURELY_ANYTHING : (positive < count ? SURELY_FINITE : SURELY_POSITIVE);
}

certainty certainty_of_all(const double *values, size_t count)
{
    return find_certainty(values, count);
}

void kernel_apply(operation op, double *restrict out, const double *as, const double *bs,
                  const double *cs, size_t count)
{
    apply(op, out, as, bs, cs, count);
}

double kernel_sum(const double *values, size_t count)
{
    return add_up(values, count);
}
