#include "formula/frame.h"

#include <assert.h>

#include "formula/pass.h"

bool frame_init(frame *values, const formula *graph, size_t workloads, size_t months)
{
    *values =
        (frame){.graph = graph, .capacity = {1, workloads, months}, .rows = {1, workloads, months}};
    values->slots = arena_alloc(&values->memory, graph->count, sizeof *values->slots);
    for (size_t id = 0; values->slots != NULL && id < graph->count; id++) {
        const node *term_node = &graph->nodes[id];
        const bool fixed = term_node->op == OP_CONSTANT;
        values->slots[id] = (slot){.values.value = fixed ? term_node->constant : NAN,
                                   .ready = fixed || term_node->op == OP_INPUT};
    }
    return values->slots != NULL;
}

void frame_free(frame *values)
{
    arena_free(&values->memory);
    values->slots = NULL;
}

static bool any_argument_visited(const frame *values, const node *user)
{
    const slot *slots = values->slots;
    return slots[user->args[0]].visit == values->visit ||
           slots[user->args[1]].visit == values->visit ||
           slots[user->args[2]].visit == values->visit;
}

/* Marks the input and all that depends on it as visited, and forgets their values. */
static void forget_dependents(frame *values, term_id input_id)
{
    values->slots[input_id].visit = ++values->visit;
    for (size_t id = input_id + 1U; id < values->graph->count; id++) {
        if (any_argument_visited(values, &values->graph->nodes[id])) {
            values->slots[id].visit = values->visit;
            values->slots[id].ready = false;
        }
    }
}

void frame_bind(frame *values, term_id input_id, series bound)
{
    const node *input_node = &values->graph->nodes[input_id];
    slot *bound_slot = &values->slots[input_id];
    assert(input_node->op == OP_INPUT);
    if (bound.column != NULL && values->rows[input_node->axis] == 1) {
        bound = (series){.value = series_at(&bound, 0)};
    }
    if (bound.column == NULL && bound_slot->values.column == NULL &&
        bound.value == bound_slot->values.value) {
        return;
    }
    if (values->evaluated) {
        forget_dependents(values, input_id);
    }
    bound_slot->values = bound;
    bound_slot->ready = bound.index == NULL; /* a pass gathers the others */
}

void frame_forget_all(frame *values)
{
    for (size_t id = 0; values->evaluated && id < values->graph->count; id++) {
        values->slots[id].ready =
            values->slots[id].ready && values->graph->nodes[id].op <= OP_INPUT;
    }
    values->evaluated = false;
}

void frame_keep(frame *values, term kept)
{
    values->slots[kept.id].keep = true;
}

void frame_keep_for(frame *values, term input_term)
{
    forget_dependents(values, input_term.id);
    for (size_t id = input_term.id; id < values->graph->count; id++) {
        for (size_t i = 0; values->slots[id].visit == values->visit && i < 3; i++) {
            slot *argument = &values->slots[values->graph->nodes[id].args[i]];
            argument->keep = argument->keep || argument->visit != values->visit;
        }
    }
}

/* Plans the sums of one phase and axis that `id` waits for. */
static void plan_sums(pass *work, term_id id, uint8_t phase)
{
    const frame *values = work->values;
    const node *term_node = &values->graph->nodes[id];
    slot *term_slot = &values->slots[id];
    if (term_slot->ready || term_node->phase < phase || term_slot->visit == values->visit) {
        return;
    }
    if (term_node->op == OP_SUM && term_node->phase == phase) {
        if (values->graph->nodes[term_node->args[0]].axis == work->along) {
            pass_plan(work, id);
        }
        return;
    }
    term_slot->visit = values->visit;
    for (size_t i = 0; i < 3; i++) {
        plan_sums(work, term_node->args[i], phase);
    }
}

/* The sums of `phase`, and with them the targets that need only earlier ones. */
static void run_phase(frame *values, const term *targets, size_t count, uint8_t phase, axis along)
{
    pass work;
    pass_begin(&work, values, along);
    for (size_t i = 0; i < count; i++) {
        const node *target = &values->graph->nodes[targets[i].id];
        if (target->phase >= phase) {
            plan_sums(&work, targets[i].id, phase);
        } else if (target->axis == along || target->axis == AXIS_NONE) {
            pass_plan(&work, targets[i].id);
        }
    }
    pass_run(&work);
}

void frame_evaluate(frame *values, const term *targets, size_t count)
{
    uint8_t phases = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t phase = values->graph->nodes[targets[i].id].phase;
        phases = phase > phases ? phase : phases;
        frame_keep(values, targets[i]);
    }
    values->evaluated = true;
    for (uint8_t phase = 1; phase <= phases + 1 && !values->failed; phase++) {
        run_phase(values, targets, count, phase, AXIS_WORKLOAD);
        if (values->rows[AXIS_MONTH] > 0) {
            run_phase(values, targets, count, phase, AXIS_MONTH);
        }
    }
}

series frame_series(frame *values, term target)
{
    const slot *target_slot = &values->slots[target.id];
    if (!target_slot->ready && values->graph->nodes[target.id].op != OP_INPUT) {
        frame_evaluate(values, &target, 1);
    }
    const series unknown = {.value = NAN};
    return values->failed ? unknown : target_slot->values;
}

double frame_value(frame *values, term target)
{
    const series found = frame_series(values, target);
    return series_at(&found, 0);
}

void frame_row(const frame *values, size_t row, size_t count, double *row_values)
{
    for (size_t id = 0; id < count; id++) {
        const node *term_node = &values->graph->nodes[id];
        const slot *term_slot = &values->slots[id];
        const term_id *args = term_node->args;
        if (term_slot->ready || term_node->op == OP_INPUT) {
            const bool inside = row < values->rows[term_node->axis];
            row_values[id] = series_at(&term_slot->values, inside ? row : 0);
        } else if (term_node->op == OP_SUM || term_node->op == OP_RUNNING_SUM) {
            row_values[id] = NAN;
        } else {
            row_values[id] = operation_apply(term_node->op, row_values[args[0]],
                                             row_values[args[1]], row_values[args[2]]);
        }
    }
}
