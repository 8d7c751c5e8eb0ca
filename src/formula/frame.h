/* Evaluates a graph over arrays. A frame holds the inputs and whatever has been computed from
 * them, and computes again only what a new input changes. */
#ifndef FORMULA_FRAME_H
#define FORMULA_FRAME_H

#include "base/arena.h"
#include "formula/graph.h"

/* What is sure of every row of a column. It lets a pass drop the handling of unknowns. */
typedef enum { SURELY_ANYTHING, SURELY_FINITE, SURELY_POSITIVE } certainty;

static inline certainty certainty_of(double value)
{
    return isfinite(value) ? (value > 0 ? SURELY_POSITIVE : SURELY_FINITE) : SURELY_ANYTHING;
}

certainty certainty_of_all(const double *values, size_t count);

/* Row i has column[index[i]], or column[i] without an index, or `value` without a column.
 * The arrays are lent. */
typedef struct {
    double value;
    const double *column;
    const uint32_t *index;
    certainty sure; /* of the column */
} series;

static inline double series_at(const series *values, size_t row)
{
    if (values->column == NULL) {
        return values->value;
    }
    return values->column[values->index == NULL ? row : values->index[row]];
}

static inline bool series_may_be_known(const series *values)
{
    return values->column != NULL || !isnan(values->value);
}

typedef struct {
    series values;
    double *storage; /* for a column that the frame computes */
    uint32_t visit;  /* the last walk that came by */
    term_id same_as; /* during that walk, the term that holds its values */
    bool ready;      /* `values` can be read as they are */
    bool keep;
} slot;

typedef struct {
    const formula *graph;
    size_t capacity[AXIS_COUNT];
    size_t rows[AXIS_COUNT]; /* may be lowered, if the inputs along the axis are then bound again */
    slot *slots;
    uint32_t visit;
    bool evaluated;
    bool failed; /* memory ran out; values mean nothing from then on */
    arena memory;
} frame;

/* The graph must be complete. Inputs start unknown. */
bool frame_init(frame *values, const formula *graph, size_t workloads, size_t months);
void frame_free(frame *values);

void frame_bind(frame *values, term_id input_id, series bound);
static inline void frame_set(frame *values, term input_term, double value)
{
    frame_bind(values, input_term.id, (series){.value = value});
}

/* Cheaper than what frame_bind() does, where many inputs are about to change. */
void frame_forget_all(frame *values);

/* Stores the term's column whenever it is computed on the way to something else. */
void frame_keep(frame *values, term kept);
/* Keeps what is needed to evaluate quickly, again and again, as only this input changes. */
void frame_keep_for(frame *values, term input_term);

/* One call for many targets shares the passes over the rows. */
void frame_evaluate(frame *values, const term *targets, size_t count);
/* Both evaluate if need be. The series holds until the next bind, and may lack a column wherever
 * all rows agree. */
series frame_series(frame *values, term target);
double frame_value(frame *values, term target);

/* Fills `row_values` with the first `count` terms' values in one row. The sums that have not been
 * evaluated are unknown. */
void frame_row(const frame *values, size_t row, size_t count, double *row_values);

#endif
