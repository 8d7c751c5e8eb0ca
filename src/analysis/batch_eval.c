#include "analysis/batch_eval.h"

#include <stdlib.h>

#include "formula/kernel.h"

typedef struct {
    size_t tag;
    term_id id;
    axis along;
    double *values;    /* NULL if it is never a variable */
    uint32_t variable; /* 1 + the one that `values` holds, or 0 */
} batch_input;

/* Sums, which the transposed graph takes as inputs. */
typedef struct {
    term_id *ids;
    term *operands;
    double **totals;
    double *fixed; /* the part of each that is the same in every case */
    size_t count;
} sum_list;

enum { OVER_WORKLOADS, OVER_MONTHS, RUNNING, SUM_KINDS };

struct batch_eval {
    const variable_scenario *varying;
    formula graph;
    frame values;
    batch_input inputs[TAG_OWN];
    size_t input_count;
    sum_list sums[SUM_KINDS];
    term measures[MAX_MEASURES];
    term_id choice; /* TERM_ZERO where no measure is of the recommendation */
    size_t measure_count;
    uint32_t *varied_rows; /* the workloads that some variable reaches */
    size_t varied_count;
    batch_source source;
    const void *context;
    arena memory;
};

static bool list_inputs(batch_eval *batch, const bool *needed)
{
    const model_builder *builder = &batch->varying->result->priced.terms.builder;
    bool ok = true;
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        const term_id id = builder->inputs[tag];
        if (id != TERM_ZERO && needed[id]) {
            const bool varies = batch->varying->variables[tag] != NULL;
            double *values =
                varies ? arena_alloc(&batch->memory, BATCH_SIZE, sizeof *values) : NULL;
            batch->inputs[batch->input_count++] =
                (batch_input){tag, id, builder->graph.nodes[id].axis, values, 0};
            ok = ok && (!varies || values != NULL);
        }
    }
    return ok;
}

static bool list_sum(batch_eval *batch, const formula *original, term_id id)
{
    const node *summed = &original->nodes[id];
    const size_t whole =
        original->nodes[summed->args[0]].axis == AXIS_MONTH ? OVER_MONTHS : OVER_WORKLOADS;
    sum_list *list = &batch->sums[summed->op == OP_RUNNING_SUM ? RUNNING : whole];
    list->ids[list->count] = id;
    list->operands[list->count] = (term){&batch->graph, summed->args[0]};
    list->totals[list->count] = arena_alloc(&batch->memory, BATCH_SIZE, sizeof(double));
    return list->totals[list->count++] != NULL;
}

static bool transpose_graph(batch_eval *batch, const formula *original, const bool *needed)
{
    const size_t count = batch->graph.count;
    bool ok = true;
    for (sum_list *list = batch->sums; list < batch->sums + SUM_KINDS; list++) {
        *list = (sum_list){arena_alloc(&batch->memory, count, sizeof(term_id)),
                           arena_alloc(&batch->memory, count, sizeof(term)),
                           arena_alloc(&batch->memory, count, sizeof(double *)),
                           arena_zeroed(&batch->memory, count, sizeof(double)), 0};
        ok = ok && list->ids != NULL && list->operands != NULL && list->totals != NULL &&
             list->fixed != NULL;
    }
    for (size_t id = 0; ok && id < count; id++) {
        node *copy = &batch->graph.nodes[id];
        *copy = original->nodes[id];
        if (copy->op == OP_SUM || copy->op == OP_RUNNING_SUM) {
            ok = !needed[id] || list_sum(batch, original, (term_id)id);
            *copy = (node){.op = OP_INPUT};
        }
        copy->axis = AXIS_WORKLOAD;
        copy->phase = 0;
    }
    return ok;
}

/* A variable of the whole scenario may reach every workload, as a discount does, or none. */
static bool all_rows_vary(const batch_eval *batch, bool *reached)
{
    const sum_list *list = &batch->sums[OVER_WORKLOADS];
    for (size_t i = 0; i < list->count; i++) {
        reached[list->operands[i].id] = true;
    }
    formula_flag_reachable(&batch->graph, reached);
    bool varies = false;
    for (const batch_input *in = batch->inputs; in < batch->inputs + batch->input_count; in++) {
        varies = varies || (in->along == AXIS_NONE && in->values != NULL && reached[in->id]);
    }
    return varies;
}

static bool row_varies(const batch_eval *batch, size_t row)
{
    bool varies = false;
    for (const batch_input *in = batch->inputs; in < batch->inputs + batch->input_count; in++) {
        varies = varies || (in->along == AXIS_WORKLOAD && in->values != NULL &&
                            variable_at(batch->varying, in->tag, row) != 0);
    }
    return varies;
}

static void bind_rows(batch_eval *batch, term_id id, series of_all, const uint32_t *rows,
                      size_t count, arena *memory)
{
    double *values = of_all.column == NULL ? NULL : arena_alloc(memory, count, sizeof *values);
    for (size_t i = 0; values != NULL && i < count; i++) {
        values[i] = series_at(&of_all, rows[i]);
    }
    batch->values.failed = batch->values.failed || (of_all.column != NULL && values == NULL);
    frame_bind(&batch->values, id, (series){of_all.value, values, NULL, of_all.sure});
}

/* Here alone, a row of the frame is a workload. */
static void add_fixed_rows(batch_eval *batch, const uint32_t *rows, size_t count)
{
    const comparison *result = batch->varying->result;
    const sum_list *list = &batch->sums[OVER_WORKLOADS];
    arena memory = {0};
    frame_forget_all(&batch->values);
    batch->values.rows[AXIS_WORKLOAD] = count;
    for (const batch_input *in = batch->inputs; in < batch->inputs + batch->input_count; in++) {
        bind_rows(batch, in->id, *evaluation_input(&result->priced, in->tag), rows, count, &memory);
    }
    if (batch->choice != TERM_ZERO) {
        bind_rows(batch, batch->choice, (series){.column = result->advised.choice}, rows, count,
                  &memory);
    }
    frame_evaluate(&batch->values, list->operands, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const series part = frame_series(&batch->values, list->operands[i]);
        list->fixed[i] +=
            part.column != NULL ? kernel_sum(part.column, count) : part.value * (double)count;
    }
    arena_free(&memory);
}

/* Workloads that no variable reaches are priced once, and not in every case. */
static bool set_fixed_rows_aside(batch_eval *batch)
{
    const size_t rows = batch->varying->result->rows;
    bool *reached = arena_zeroed(&batch->memory, batch->graph.count, sizeof *reached);
    batch->varied_rows = arena_alloc(&batch->memory, rows, sizeof *batch->varied_rows);
    if (reached == NULL || batch->varied_rows == NULL) {
        return false;
    }
    const bool all_vary = all_rows_vary(batch, reached);
    uint32_t fixed_rows[BATCH_SIZE];
    size_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        if (all_vary || row_varies(batch, row)) {
            batch->varied_rows[batch->varied_count++] = row;
        } else {
            fixed_rows[count++] = row;
        }
        if (count == BATCH_SIZE || (count > 0 && row + 1 == rows)) {
            add_fixed_rows(batch, fixed_rows, count);
            count = 0;
        }
    }
    return !batch->values.failed;
}

static bool prepare(batch_eval *batch, const term *measures)
{
    const formula *original = &batch->varying->result->priced.terms.builder.graph;
    size_t count = 0; /* the later terms are of no use here */
    bool *needed = arena_zeroed(&batch->memory, original->count, sizeof *needed);
    for (size_t i = 0; needed != NULL && i < batch->measure_count; i++) {
        batch->measures[i] = (term){&batch->graph, measures[i].id};
        needed[measures[i].id] = true;
        count = measures[i].id >= count ? measures[i].id + 1U : count;
    }
    batch->graph =
        (formula){.nodes = arena_alloc(&batch->memory, count, sizeof(node)), .count = count};
    if (needed == NULL || batch->graph.nodes == NULL) {
        return false;
    }
    formula_flag_reachable(original, needed);
    const term_id choice = batch->varying->result->priced.terms.choice.id;
    batch->choice = needed[choice] ? choice : TERM_ZERO;
    return list_inputs(batch, needed) && transpose_graph(batch, original, needed) &&
           frame_init(&batch->values, &batch->graph, BATCH_SIZE, 0) && set_fixed_rows_aside(batch);
}

batch_eval *batch_eval_make(const variable_scenario *varying, const term *measures, size_t count)
{
    batch_eval *batch = calloc(1, sizeof *batch);
    if (batch != NULL) {
        batch->varying = varying;
        batch->measure_count = count;
    }
    if (batch != NULL && !prepare(batch, measures)) {
        batch_eval_free(batch);
        return NULL;
    }
    return batch;
}

batch_eval *batch_eval_for_options(const variable_scenario *varying)
{
    term costs[MAX_COMPARED_OPTIONS];
    compared_options_costs(&varying->compared, costs);
    return batch_eval_make(varying, costs, varying->compared.count);
}

size_t batch_eval_varied_workloads(const batch_eval *batch)
{
    return batch->varied_count;
}

void batch_eval_free(batch_eval *batch)
{
    if (batch != NULL) {
        frame_free(&batch->values);
        arena_free(&batch->memory);
        free(batch);
    }
}

static void bind_input(batch_eval *batch, batch_input *in, size_t row)
{
    const size_t count = batch->values.rows[AXIS_WORKLOAD];
    const double current =
        series_at(evaluation_input(&batch->varying->result->priced, in->tag), row);
    const uint32_t variable = variable_at(batch->varying, in->tag, row);
    if (variable == 0) {
        frame_bind(&batch->values, in->id, (series){.value = current});
        return;
    }
    const bool scales = variable_is_factor(batch->varying, variable - 1);
    if (variable != in->variable) {
        batch->source(batch->context, variable - 1, count, in->values);
    }
    for (size_t index = 0; scales && index < count; index++) {
        in->values[index] *= current;
    }
    in->variable = scales ? 0 : variable;
    const bool positive = in->tag < TAG_RATE && fields[in->tag].rule.min > 0;
    frame_bind(&batch->values, in->id,
               (series){.column = in->values, .sure = positive ? SURELY_POSITIVE : SURELY_FINITE});
}

static void bind_inputs(batch_eval *batch, axis along, size_t row)
{
    frame_forget_all(&batch->values);
    for (batch_input *in = batch->inputs; in < batch->inputs + batch->input_count; in++) {
        if (in->along == along) {
            bind_input(batch, in, row);
        }
    }
    if (along == AXIS_WORKLOAD && batch->choice != TERM_ZERO) {
        frame_bind(&batch->values, batch->choice,
                   (series){.value = batch->varying->result->advised.choice[row]});
    }
}

static void start_sums(const batch_eval *batch, const sum_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        kernel_fill(list->totals[i], list->fixed[i], batch->values.rows[AXIS_WORKLOAD]);
    }
}

static void add_to_sum(batch_eval *batch, const sum_list *list, size_t sum)
{
    const series part = frame_series(&batch->values, list->operands[sum]);
    const size_t count = batch->values.rows[AXIS_WORKLOAD];
    if (part.column != NULL) {
        kernel_accumulate(list->totals[sum], part.column, count);
    } else if (part.value != 0) {
        kernel_accumulate_one(list->totals[sum], part.value, count);
    }
}

static void add_to_sums(batch_eval *batch, const sum_list *list)
{
    frame_evaluate(&batch->values, list->operands, list->count);
    for (size_t i = 0; i < list->count; i++) {
        add_to_sum(batch, list, i);
    }
}

static void bind_sums(batch_eval *batch, const sum_list *list)
{
    frame_forget_all(&batch->values);
    for (size_t i = 0; i < list->count; i++) {
        frame_bind(&batch->values, list->ids[i], (series){.column = list->totals[i]});
    }
}

void batch_eval_begin(batch_eval *batch, batch_source source, const void *context, size_t count)
{
    batch->source = source;
    batch->context = context;
    batch->values.rows[AXIS_WORKLOAD] = count;
    for (size_t i = 0; i < batch->input_count; i++) {
        batch->inputs[i].variable = 0;
    }
    start_sums(batch, &batch->sums[OVER_WORKLOADS]);
    bind_inputs(batch, AXIS_NONE, 0);
    for (size_t i = 0; i < batch->varied_count && !work_should_stop(batch->varying->hooks); i++) {
        bind_inputs(batch, AXIS_WORKLOAD, batch->varied_rows[i]);
        add_to_sums(batch, &batch->sums[OVER_WORKLOADS]);
    }
    bind_sums(batch, &batch->sums[OVER_WORKLOADS]);
}

void batch_eval_set(batch_eval *batch, key_id key, double value)
{
    for (const batch_input *in = batch->inputs; in < batch->inputs + batch->input_count; in++) {
        if (in->tag == key) {
            frame_bind(&batch->values, in->id, (series){.value = value});
        }
    }
}

/* A running sum may depend on an earlier one, so each is brought up to date in its turn. */
static void add_month(batch_eval *batch, size_t month)
{
    const sum_list *running = &batch->sums[RUNNING];
    frame_forget_all(&batch->values);
    frame_bind(&batch->values, batch->varying->result->priced.terms.years.month.id,
               (series){.value = (double)month});
    for (size_t i = 0; i < running->count; i++) {
        add_to_sum(batch, running, i);
        frame_bind(&batch->values, running->ids[i], (series){.column = running->totals[i]});
    }
    add_to_sums(batch, &batch->sums[OVER_MONTHS]);
}

bool batch_eval_finish(batch_eval *batch, size_t months, double *const *out)
{
    start_sums(batch, &batch->sums[OVER_MONTHS]);
    start_sums(batch, &batch->sums[RUNNING]);
    for (size_t month = 1; month <= months && batch->sums[OVER_MONTHS].count > 0 &&
                           !work_should_stop(batch->varying->hooks);
         month++) {
        add_month(batch, month);
    }
    bind_sums(batch, &batch->sums[OVER_MONTHS]);
    frame_evaluate(&batch->values, batch->measures, batch->measure_count);
    for (size_t i = 0; i < batch->measure_count; i++) {
        const series found = frame_series(&batch->values, batch->measures[i]);
        for (size_t index = 0; index < batch->values.rows[AXIS_WORKLOAD]; index++) {
            out[i][index] = series_at(&found, index);
        }
    }
    return !batch->values.failed;
}

bool batch_eval_run(batch_eval *batch, batch_source source, const void *context, size_t count,
                    double *const *out)
{
    batch_eval_begin(batch, source, context, count);
    return batch_eval_finish(batch, batch->varying->result->priced.values.rows[AXIS_MONTH], out);
}
