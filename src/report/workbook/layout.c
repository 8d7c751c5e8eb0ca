/* Which terms a workbook has, and the cell or column of each. */
#include <string.h>

#include "report/workbook/book.h"

static void enter(book *in, option_id option)
{
    const model *terms = &in->result->priced.terms;
    entrant *next = &in->entrants[in->entrant_count++];
    if (option == OPTION_NONE) {
        *next = (entrant){"Today",
                          option,
                          terms->today_priced_count,
                          {terms->total_runs.graph, TERM_ZERO},
                          terms->today_assumed_count,
                          terms->today_late_count,
                          &terms->today,
                          &terms->years.today};
        return;
    }
    const option_terms *on = &terms->options[option];
    buffer_printf(&in->text, "%s%s", option_labels[option],
                  in->entrant_count == 1 ? " (today)" : "");
    *next = (entrant){buffer_keep(&in->text, &in->memory),
                      option,
                      on->covered_count,
                      on->moved_count,
                      on->assumed_count,
                      on->late_count,
                      &on->placed,
                      &terms->years.options[option]};
}

static void list_entrants(book *in)
{
    const comparison *result = in->result;
    const option_id today = comparison_lists_today(result)
                                ? scenario_current(result->priced.inputs.source, 0)
                                : OPTION_NONE;
    enter(in, today);
    for (size_t i = 0; i < result->option_count; i++) {
        if (result->options[i].id != today) {
            enter(in, result->options[i].id);
        }
    }
}

/* Marks what the sheets show, in the scenario's graph or, once that exists, in the book's. */
static bool *mark_shown(book *in, const formula *graph)
{
    bool *marked = arena_zeroed(&in->memory, graph->count, sizeof *marked);
    for (const entrant *of = in->entrants; marked != NULL && of < in->entrants + in->entrant_count;
         of++) {
        const placement *placed = of->placed;
        const term shown[] = {in->result->priced.terms.today_priced_count,
                              of->covered,
                              of->moved,
                              of->assumed,
                              of->late,
                              placed->monthly_usd,
                              placed->monthly_low_usd,
                              placed->workload_usd,
                              placed->platform_usd,
                              of->years->total_usd,
                              of->years->low_total_usd,
                              of->years->npv_usd,
                              of->years->shortfall_usd,
                              of->years->cumulative_usd,
                              of->years->payback_month};
        for (size_t i = 0; i < COUNT_OF(shown); i++) {
            marked[graph == &in->model.graph ? book_term(in, shown[i]).id : shown[i].id] = true;
        }
    }
    if (marked != NULL) {
        formula_mark_reachable(graph, marked);
    }
    return marked;
}

/* tco refuses a scenario in which these are unknown, so no formula need allow for that. */
static bool *mark_needed(book *in)
{
    const model *terms = &in->result->priced.terms;
    const charges *today = &terms->today.each;
    bool *needed = arena_zeroed(&in->memory, terms->words.graph.count, sizeof *needed);
    if (needed != NULL) {
        for (size_t kind = 0; kind < ITEM_COUNT; kind++) {
            needed[today->quantity[kind].id] = needed[today->usd[kind].id] = true;
        }
        needed[today->billable_gib.id] = needed[today->list_usd.id] = true;
        const option_set current = terms->words.current;
        needed[terms->words.today_runtime.id] = (current & options_with(TRAIT_BY_DBUS)) == 0;
        needed[terms->words.nodes.id] =
            (current & options_with(TRAIT_BY_DBUS | TRAIT_WAREHOUSE)) == 0;
    }
    return needed;
}

/* A reader may want to fill these in, where the scenario does not have them. */
static bool is_offered(const resolved *inputs, key_id key)
{
    if (key >= KEY_RUNTIME_OF && key < KEY_RUNTIME_QUANTON) {
        const option_id option = (option_id)(key - KEY_RUNTIME_OF);
        return option_in(inputs->compared & ~inputs->current, option) &&
               !option_is(option, TRAIT_QUANTON | TRAIT_BY_DBUS);
    }
    return key == KEY_RUNTIME_QUANTON || key == KEY_SERVERLESS_DBUS || key == KEY_READ ||
           key == KEY_AUTO_STOP;
}

static input_use key_use(const resolved *inputs, key_id key)
{
    const bool of_workload = key >= KEY_NAME;
    const size_t rows = of_workload ? inputs->rows : 1;
    const double first = resolved_at(inputs, key, 0);
    size_t known = 0;
    size_t same = 0;
    for (size_t row = 0; row < rows; row++) {
        known += !isnan(resolved_at(inputs, key, row));
        same += resolved_at(inputs, key, row) == first;
    }
    input_use use = {known == rows ? INPUT_REQUIRED : INPUT_OPTIONAL,
                     of_workload ? AXIS_WORKLOAD : AXIS_NONE, first};
    if (known == 0 && !is_offered(inputs, key)) {
        use.is = INPUT_ABSENT;
    } else if (of_workload && same == rows &&
               (fields[key].type == FIELD_CHOICE || (key == KEY_DISK && first == 0))) {
        use.is = INPUT_FIXED;
    }
    return use;
}

static input_use use_of(const void *context, const node *input_node)
{
    const book *in = context;
    return input_node->tag < TAG_OWN ? in->uses[input_node->tag]
                                     : (input_use){INPUT_REQUIRED, AXIS_MONTH, NAN};
}

static series values_of(const book *in, const node *input_node)
{
    evaluation *priced = &in->result->priced;
    if (input_node->tag > TAG_OWN) {
        return (series){.value = (double)priced->inputs.rows};
    }
    if (input_node->tag == TAG_OWN) {
        return frame_series(&priced->values, priced->terms.years.month);
    }
    const series *values = evaluation_input(priced, input_node->tag);
    const series first = {.value = series_at(values, 0)};
    return input_node->axis == AXIS_NONE ? first : *values;
}

static bool evaluate(book *in)
{
    const size_t *rows = in->result->priced.values.rows;
    formula *graph = &in->model.graph;
    term *shown = arena_alloc(&in->memory, graph->count, sizeof *shown);
    in->stored = arena_zeroed(&in->memory, graph->count, sizeof *in->stored);
    if (shown == NULL || in->stored == NULL ||
        !frame_init(&in->values, graph, rows[AXIS_WORKLOAD], rows[AXIS_MONTH])) {
        return false;
    }
    size_t count = 0;
    for (size_t id = 0; id < graph->count; id++) {
        if (graph->nodes[id].op == OP_INPUT) {
            frame_bind(&in->values, (term_id)id, values_of(in, &graph->nodes[id]));
        }
        if (in->places[id].tab != SHEET_COUNT) {
            shown[count] = (term){graph, (term_id)id};
            frame_keep(&in->values, shown[count++]);
        }
    }
    frame_evaluate(&in->values, shown, count);
    for (size_t i = 0; i < count; i++) {
        in->stored[shown[i].id] = frame_series(&in->values, shown[i]);
    }
    return !in->values.failed;
}

static place next_column(book *in, sheet_id tab)
{
    /* The first column has the workload's name, or the month. */
    in->widths[tab] = (lxw_col_t)(in->widths[tab] == 0 ? 2 : in->widths[tab] + 1);
    return (place){tab, 1, (lxw_col_t)(in->widths[tab] - 1), NULL};
}

static void add_workload_column(book *in, size_t tag, term_id id)
{
    const place at = next_column(in, SHEET_WORKLOADS);
    in->columns[at.col] = (workload_column){(uint16_t)tag, id};
    const bool is_price = tag >= TAG_RATE && in->price_numbers[tag - TAG_RATE] != NULL;
    if (id != TERM_ZERO) {
        in->places[id] = is_price ? next_column(in, SHEET_CLUSTER) : at;
    }
}

static bool describes_workloads(const scenario *source, key_id key)
{
    bool given = key == KEY_CURRENT;
    for (size_t row = 0; fields[key].type != FIELD_NUMBER && !given && row < source->workloads.rows;
         row++) {
        given = scenario_source(source, key, row) != NULL;
    }
    return given;
}

/* What a workload is, then its size and runtimes, then the rest. */
static void place_workload_inputs(book *in, const term_id *by_tag)
{
    static const size_t spans[][2] = {{KEY_CURRENT, KEY_SERVERLESS_DBUS},
                                      {KEY_WORKERS, KEY_COUNT},
                                      {KEY_SERVERLESS_DBUS, KEY_WORKERS},
                                      {TAG_RATE, TAG_OWN}};
    in->columns[0] = (workload_column){KEY_NAME, TERM_ZERO};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        for (size_t tag = spans[i][0]; tag < spans[i][1]; tag++) {
            if (book_node(in, by_tag[tag])->axis == AXIS_WORKLOAD ||
                (tag < KEY_COUNT &&
                 describes_workloads(in->result->priced.inputs.source, (key_id)tag))) {
                add_workload_column(in, tag, by_tag[tag]);
            }
        }
    }
}

static void place_inputs(book *in)
{
    term_id by_tag[TAG_OWN] = {TERM_ZERO};
    lxw_row_t row = 1;
    for (size_t id = 0; id < in->model.graph.count; id++) {
        const node *input_node = book_node(in, id);
        if (in->live[id] && input_node->op == OP_INPUT && input_node->tag < TAG_OWN) {
            by_tag[input_node->tag] = (term_id)id;
        }
    }
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        const node *input_node = book_node(in, by_tag[tag]);
        if (by_tag[tag] != TERM_ZERO && input_node->axis == AXIS_NONE) {
            const char *name = defined_name(in, input_node->text);
            in->places[by_tag[tag]] =
                tag < TAG_RATE ? (place){SHEET_INPUTS, row++, INPUT_COLUMN, name}
                               : (place){SHEET_PRICES, in->price_numbers[tag - TAG_RATE][0],
                                         PRICE_COLUMN, name};
        }
    }
    for (size_t id = 0; id < in->model.graph.count; id++) {
        const node *fixed = book_node(in, id);
        if (in->live[id] &&
            (id == in->model.workloads.id ||
             (fixed->op == OP_NAME && book_node(in, fixed->args[0])->op == OP_CONSTANT))) {
            in->places[id] = (place){SHEET_INPUTS, row++, INPUT_COLUMN, fixed->text};
        } else if (fixed->op == OP_INPUT && fixed->axis == AXIS_MONTH) {
            in->places[id] = (place){SHEET_PLAN, 1, 0, NULL};
        }
    }
    place_workload_inputs(in, by_tag);
}

static sheet_id sheet_of_scope(const char *scope)
{
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (strcmp(scope, option_ids[option]) == 0) {
            return (sheet_id)(SHEET_OPTION + (int)option);
        }
    }
    return *scope == '\0' ? SHEET_CLUSTER : SHEET_TODAY;
}

static bool is_band_volume(const node *name)
{
    bool found = false;
    for (size_t band = 0; band < MAX_BANDS; band++) {
        found = found || name->text == band_gib_names[band];
    }
    return found;
}

/* On Totals a scope's terms stand under its heading, and a band's volume beside its dollars. */
static void place_names(book *in, uint8_t scope, lxw_row_t *row)
{
    bool headed = false;
    for (size_t id = 0; id < in->model.graph.count; id++) {
        const node *name = book_node(in, id);
        if (!book_has(in, id, SHEET_COUNT) || name->op != OP_NAME || name->scope != scope) {
            continue;
        }
        if (name->axis != AXIS_NONE) {
            in->places[id] = next_column(in, name->axis == AXIS_MONTH
                                                 ? SHEET_PLAN
                                                 : sheet_of_scope(in->model.graph.scopes[scope]));
            continue;
        }
        *row += headed ? 0 : 2;
        headed = true;
        in->places[id] = is_band_volume(name) ? (place){SHEET_TOTALS, *row, BAND_GIB_COLUMN, NULL}
                                              : (place){SHEET_TOTALS, (*row)++, TOTAL_COLUMN, NULL};
    }
}

bool book_lay_out(book *out)
{
    const evaluation *priced = &out->result->priced;
    const formula *source = &priced->terms.words.graph;
    list_entrants(out);
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        if (priced->terms.words.inputs[tag] != TERM_ZERO) {
            out->uses[tag] = tag < TAG_RATE ? key_use(&priced->inputs, (key_id)tag)
                                            : rate_use(out, (rate_id)(tag - TAG_RATE));
        }
    }
    const definite_request request = {source, mark_shown(out, source), mark_needed(out), use_of,
                                      out};
    if (request.wanted == NULL || request.needed == NULL ||
        !definite_make(&out->model, request, &out->memory)) {
        return false;
    }
    const formula *graph = &out->model.graph;
    out->live = mark_shown(out, graph);
    out->places = arena_alloc(&out->memory, graph->count, sizeof *out->places);
    if (out->live == NULL || out->places == NULL || !prices_list(out)) {
        return false;
    }
    out->live[out->model.workloads.id] = true;
    for (size_t id = 0; id < graph->count; id++) {
        out->places[id] = (place){.tab = SHEET_COUNT};
    }
    place_inputs(out);
    lxw_row_t row = 0;
    for (uint8_t scope = 0; scope < graph->scope_count; scope++) {
        place_names(out, scope, &row);
    }
    return evaluate(out);
}
