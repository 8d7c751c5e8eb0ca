#include "analysis/variable_scenario.h"

bool variable_scenario_open(variable_scenario *out, const scenario *source,
                            evaluation_request request, const work_hooks *hooks, tco_error *err)
{
    *out = (variable_scenario){.result = comparison_make_for(source, request, err), .hooks = hooks};
    if (out->result != NULL && !request.terms_only) {
        out->compared = compared_options_of(out->result);
    }
    return out->result != NULL;
}

void variable_scenario_free(variable_scenario *varying)
{
    comparison_free(varying->result);
    arena_free(&varying->memory);
    varying->result = NULL;
}

const double *choice_of_today(const scenario *source, arena *memory)
{
    double *choice = arena_alloc(memory, source->workloads.rows, sizeof *choice);
    for (size_t row = 0; choice != NULL && row < source->workloads.rows; row++) {
        choice[row] = scenario_current(source, row);
    }
    return choice;
}

size_t variable_rows(const variable_scenario *varying, size_t tag)
{
    const evaluation *priced = &varying->result->priced;
    const term_id id = priced->terms.builder.inputs[tag];
    return id == TERM_ZERO ? 0 : priced->values.rows[priced->terms.builder.graph.nodes[id].axis];
}

bool variable_assign(variable_scenario *varying, size_t tag, size_t row, uint32_t variable)
{
    if (varying->variables[tag] == NULL) {
        varying->variables[tag] =
            arena_zeroed(&varying->memory, variable_rows(varying, tag), sizeof(uint32_t));
    }
    if (varying->variables[tag] != NULL) {
        varying->variables[tag][row] = variable + 1;
    }
    return varying->variables[tag] != NULL;
}
