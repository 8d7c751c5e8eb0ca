/* The loops over one block. `out` overlaps no argument. */
#ifndef FORMULA_KERNEL_H
#define FORMULA_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "formula/operations.h"

void kernel_apply(operation op, double *restrict out, const double *as, const double *bs,
                  const double *cs, size_t count);
bool kernel_all_are(const double *values, double value, size_t count); /* false for NaN */
void kernel_fill(double *out, double value, size_t count);
void kernel_gather(double *restrict out, const double *table, const uint32_t *index, size_t count);
void kernel_accumulate(double *restrict totals, const double *values, size_t count);
void kernel_accumulate_one(double *totals, double value, size_t count);
double kernel_sum(const double *values, size_t count);
/* Gives the last total, to carry into the next block. */
double kernel_running_sum(double *restrict out, const double *values, double carry, size_t count);

#endif
