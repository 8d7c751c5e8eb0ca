/* The scenario's graph, copied with what tco settles before it evaluates and a workbook must work
 * out as cells change: which values are assumed, and how the chosen moves fare. */
#include "base/order.h"
#include "report/workbook/pen.h"
#include "report/workbook/workbook.h"
#include "scenario/runtime.h"

/* Room for the terms that are added: for each input, and for each pair of options. */
enum { TERMS_PER_INPUT = 12, TERMS_PER_PAIR = 32, TERMS_PER_OFFER = 128 };

typedef struct {
    book *in;
    const model *terms;
    term cells[TAG_OWN];      /* what each input's cell holds */
    term is_assumed[TAG_OWN]; /* flags */
    term is_placeholder[KEY_COUNT];
    term is_retyped;
} copier;

/* A reader may want to fill these in, where the scenario does not have them. */
static bool is_offered(const resolved *inputs, key_id key)
{
    if (key >= KEY_RUNTIME_OF && key < KEY_RUNTIME_QUANTON) {
        const option_id option = (option_id)(key - KEY_RUNTIME_OF);
        return option_in(inputs->compared, option) &&
               !option_is(option, TRAIT_QUANTON | TRAIT_BY_DBUS);
    }
    return key == KEY_RUNTIME_QUANTON || key == KEY_SERVERLESS_DBUS || key == KEY_READ ||
           key == KEY_WRITTEN || key == KEY_AUTO_STOP || key == KEY_RUNTIME || key == KEY_WORKERS ||
           key == KEY_COMMIT_USD || key == KEY_COMMIT_MONTHS;
}

/* A new workload may leave out any key that has no fallback. */
static input_use key_use(const book *in, key_id key)
{
    const resolved *inputs = &in->priced->inputs;
    const double first = resolved_at(inputs, key, 0);
    if (key < KEY_NAME) {
        const presence is = isnan(first) ? INPUT_ABSENT : INPUT_REQUIRED;
        return (input_use){is_offered(inputs, key) ? INPUT_OPTIONAL : is, AXIS_NONE, first};
    }
    const bool is_given = scenario_may_give(in->widened, key);
    presence is = key == KEY_RUNS || !isnan(fields[key].fallback) ? INPUT_REQUIRED : INPUT_OPTIONAL;
    if (is == INPUT_OPTIONAL && !is_given && !is_offered(inputs, key)) {
        is = INPUT_ABSENT;
    } else if (fields[key].type == FIELD_CHOICE ? !has_text_column(in, key)
                                                : key == KEY_DISK && !is_given) {
        is = INPUT_FIXED;
    }
    return (input_use){is, AXIS_WORKLOAD, first};
}

static bool find_uses(book *in)
{
    bool ok = look_ups_find(in);
    for (size_t tag = 0; ok && tag < TAG_OWN; tag++) {
        in->bound[tag] = *evaluation_input(in->priced, tag);
        if (in->priced->terms.builder.inputs[tag] == TERM_ZERO) {
            continue;
        }
        if (tag < TAG_RATE) {
            in->uses[tag] = key_use(in, (key_id)tag);
        }
        ok = (tag < TAG_RATE || look_ups_bind(in, (rate_id)(tag - TAG_RATE))) &&
             assumption_find(in, tag);
    }
    in->uses[TAG_MONTH] = (input_use){INPUT_REQUIRED, AXIS_MONTH, NAN};
    in->uses[TAG_CHOICE] = in->uses[TAG_RETYPED] = (input_use){INPUT_REQUIRED, AXIS_WORKLOAD, NAN};
    in->bound[TAG_CHOICE] = (series){.column = in->result->advised.choice};
    return ok;
}

static term copy_of(const copier *work, term original)
{
    return (term){&work->in->source, work->in->copies[original.id]};
}

/* Its value: the number in its cell, or the assumed one while the cell has text. */
static term define_input(copier *work, size_t tag)
{
    book *in = work->in;
    formula *graph = &in->source;
    const node *of = &work->terms->builder.graph.nodes[work->terms->builder.inputs[tag]];
    const term typed = input(graph, of->axis, of->text, of->unit, (uint16_t)tag);
    if (in->assumptions[tag] == NULL) {
        return work->cells[tag] = typed;
    }
    const term assumed = input(graph, of->axis, BOOK_TEXT(in, "assumed.%s", of->text), of->unit,
                               (uint16_t)(TAG_ASSUMED + tag));
    work->is_assumed[tag] = both(negated(is_known(typed)), is_known(assumed));
    if (tag < KEY_COUNT) {
        work->is_placeholder[tag] =
            both(work->is_assumed[tag],
                 input(graph, of->axis, BOOK_TEXT(in, "is_placeholder.%s", of->text), "",
                       (uint16_t)(TAG_PLACEHOLDER + tag)));
    }
    return work->cells[tag] = named(of->text, of->unit, otherwise(typed, assumed));
}

/* A column of the workload's own values as exported, each over `per`. */
static term exported_column(book *in, key_id key, size_t first_tag, const char *name,
                            const series *per)
{
    const size_t tag = first_tag + (size_t)key;
    double *values = arena_alloc(&in->memory, in->rows, sizeof *values);
    for (size_t row = 0; values != NULL && row < in->rows; row++) {
        const bool is_drivers_own =
            key == KEY_PAID_DRIVER && !isnan(workload_number(in, KEY_DRIVER, row));
        const double value =
            sheet_get(&in->widened->workloads, key, row).number / series_at(per, row);
        values[row] = is_drivers_own || !isfinite(value) ? NAN : value;
    }
    in->text.failed = in->text.failed || values == NULL;
    in->bound[tag] = (series){.value = NAN, .column = values};
    in->uses[tag] = (input_use){INPUT_OPTIONAL, AXIS_WORKLOAD, NAN};
    return input(&in->source, AXIS_WORKLOAD, BOOK_TEXT(in, "%s.%s", name, fields[key].path), "",
                 (uint16_t)tag);
}

/* As with --set, a rate that was given for one type lapses with it, and one that was paid goes on
 * as the same share of the on-demand price. A rate that is typed anew holds. */
static term follow_type(copier *work, key_id key)
{
    book *in = work->in;
    const term value = work->cells[key];
    if (in->widened->workloads.columns[key].numbers == NULL || is_zero_term(value)) {
        return value;
    }
    const term exported =
        exported_column(in, key, TAG_EXPORTED, "as_exported", &(series){.value = 1});
    term carried = constant(&in->source, NAN);
    if (key_is_paid(key)) {
        const size_t on_demand = TAG_RATE + RATE_WORKER_VM;
        carried = times(exported_column(in, key, TAG_PAID_SHARE, "share_of_list",
                                        evaluation_input(in->priced, on_demand)),
                        work->cells[on_demand]);
    }
    return named(fields[key].path, fields[key].unit,
                 choose(both(work->is_retyped, is_equal(value, exported)), carried, value));
}

static term is_on_today(const copier *work, option_id option)
{
    formula *graph = &work->in->source;
    const option_set current = book_options(work->in);
    if (!option_in(current, option) || current == 1U << (uint32_t)option) {
        return constant(graph, option_in(current, option));
    }
    return is_equal(work->cells[KEY_CURRENT], constant(graph, option));
}

static term first_is_placeholder(const copier *work, runtime_order order)
{
    term flag = constant(&work->in->source, 0);
    for (size_t i = order.count; i-- > 0;) {
        const key_id key = order.keys[i];
        if (!is_zero_term(work->cells[key])) {
            flag = choose(is_known(work->cells[key]), work->is_placeholder[key], flag);
        }
    }
    return flag;
}

/* A flag: the key that the option's cost is measured by holds a placeholder. */
static term define_placeholder(const copier *work, option_id option)
{
    if (option_is(option, TRAIT_BY_DBUS)) {
        return work->is_placeholder[KEY_SERVERLESS_DBUS];
    }
    const runtime_order usual = runtime_keys(option, OPTION_NONE);
    term flag = first_is_placeholder(work, usual);
    for (option_id current = 0; current < OPTION_COUNT; current++) {
        const runtime_order order = runtime_keys(option, current);
        if (option_in(work->terms->builder.current, current) &&
            (current == option || order.count != usual.count)) {
            flag = choose(is_on_today(work, current), first_is_placeholder(work, order), flag);
        }
    }
    return flag;
}

static void copy_inputs(copier *work)
{
    const model *terms = work->terms;
    formula *graph = &work->in->source;
    term_id *copies = work->in->copies;
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        work->cells[tag] = work->is_assumed[tag] = constant(graph, 0);
    }
    for (size_t key = 0; key < KEY_COUNT; key++) {
        work->is_placeholder[key] = constant(graph, 0);
    }
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        if (terms->builder.inputs[tag] != TERM_ZERO) {
            copies[terms->builder.inputs[tag]] = define_input(work, tag).id;
        }
        if (terms->assumed_flags[tag] != TERM_ZERO) {
            copies[terms->assumed_flags[tag]] = work->is_assumed[tag].id;
        }
    }
    work->is_retyped = input(graph, AXIS_WORKLOAD, "has_another_type", "", TAG_RETYPED);
    for (key_id key = KEY_VM_USD_PER_HOUR; key <= KEY_PAID_DRIVER; key++) {
        if (terms->builder.inputs[key] != TERM_ZERO) {
            copies[terms->builder.inputs[key]] = follow_type(work, key).id;
        }
    }
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const term_id id = terms->builder.inputs[TAG_RATE + RATE_PLACEHOLDER_OF + (size_t)option];
        if (id != TERM_ZERO) {
            copies[id] = define_placeholder(work, option).id;
        }
    }
    copies[terms->years.month.id] = input(graph, AXIS_MONTH, "month", "", TAG_MONTH).id;
    copies[terms->choice.id] = input(graph, AXIS_WORKLOAD, "option", "", TAG_CHOICE).id;
}

static bool is_late_flag(const model *terms, size_t id)
{
    bool found = false;
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        found = found || terms->options[option].late.id == id;
    }
    return found;
}

static void copy_terms(const copier *work)
{
    const formula *from = &work->terms->builder.graph;
    formula *graph = &work->in->source;
    term_id *copies = work->in->copies;
    copies[TERM_ONE] = TERM_ONE;
    copies[TERM_UNKNOWN] = TERM_UNKNOWN;
    for (size_t id = TERM_UNKNOWN + 1; id < from->count; id++) {
        node copy = from->nodes[id];
        if (copy.op == OP_INPUT) {
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(copy.args); i++) {
            copy.args[i] = copies[copy.args[i]];
        }
        copies[id] = (term_id)graph->count;
        graph->nodes[graph->count++] = copy;
        if (is_late_flag(work->terms, id)) { /* several counts read it, so it gets a column */
            graph->scope = copy.scope;
            copies[id] = named("late", "", (term){graph, copies[id]}).id;
        }
    }
}

static term name_basis(const copier *work, const placement *placed)
{
    return named("rests_on_assumed_value", "", copy_of(work, placed->assumed));
}

static entrant option_entrant(const copier *work, option_id option)
{
    book *in = work->in;
    const option_terms *on = &work->terms->options[option];
    formula_enter(&in->source, option_ids[option]);
    return (entrant){option_labels[option],
                     option,
                     on->covered_count,
                     on->moved_count,
                     on->assumed_count,
                     on->late_count,
                     named("workloads_newly_late", "", copy_of(work, on->newly_late_count)),
                     constant(&in->source, 0),
                     name_basis(work, &on->placed),
                     &on->placed,
                     &work->terms->years.options[option]};
}

static entrant today_entrant(const copier *work)
{
    const model *terms = work->terms;
    const term none = constant(&work->in->source, 0);
    formula_enter(&work->in->source, "today");
    return (entrant){"Today",
                     OPTION_NONE,
                     terms->today_priced_count,
                     none,
                     terms->today_assumed_count,
                     terms->today_late_count,
                     none,
                     none,
                     name_basis(work, &terms->today),
                     &terms->today,
                     &terms->years.today};
}

/* How many workloads have both flags, or `count` more. */
static term count_both(term count, term a, term b)
{
    const term flags = both(a, b);
    return is_zero_term(flags) ? count : plus(count, sum(flags));
}

/* It covers the workloads that the option in move_to can take. */
static entrant chosen_entrant(const copier *work)
{
    const model *terms = work->terms;
    const resolved *inputs = &work->in->priced->inputs;
    formula *graph = &work->in->source;
    const term zero = constant(graph, 0);
    entrant chosen = {"Chosen",    OPTION_NONE,      zero, zero, zero, zero, zero, zero, zero,
                      &terms->mix, &terms->years.mix};
    term late_today = zero;
    formula_enter(graph, CHOSEN);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        late_today = choose(is_on_today(work, option), copy_of(work, terms->options[option].late),
                            late_today);
    }
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const option_terms *on = &terms->options[option];
        if (option_in(inputs->compared | inputs->current, option)) {
            const term here = is_equal(copy_of(work, terms->choice), constant(graph, option));
            const term late = copy_of(work, on->late);
            chosen.covered = count_both(chosen.covered, here, copy_of(work, on->covered));
            work->in->moves_to[option] = named("workloads_moved_there", "",
                                               count_both(zero, here, copy_of(work, on->moved)));
            chosen.moved = plus(chosen.moved, work->in->moves_to[option]);
            chosen.unmeasured = count_both(chosen.unmeasured, here, copy_of(work, on->assumed));
            chosen.late = count_both(chosen.late, here, late);
            chosen.newly_late =
                count_both(chosen.newly_late, here, both(late, negated(late_today)));
        }
    }
    chosen.covered = named("workloads_covered", "", chosen.covered);
    chosen.moved = named("workloads_moved", "", chosen.moved);
    chosen.unmeasured = named("workloads_assumed", "", chosen.unmeasured);
    chosen.late = named("workloads_late", "", chosen.late);
    chosen.newly_late = named("workloads_newly_late", "", chosen.newly_late);
    chosen.moving_usd =
        named("cost_of_moving_usd", "USD", copy_of(work, terms->years.mix.moving_usd));
    chosen.assumed = name_basis(work, &terms->mix);
    return chosen;
}

static void list_entrants(const copier *work)
{
    book *in = work->in;
    in->entrants[in->entrant_count++] = today_entrant(work);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_in(in->priced->inputs.compared, option)) {
            in->entrants[in->entrant_count++] = option_entrant(work, option);
        }
    }
    in->entrants[in->entrant_count++] = chosen_entrant(work);
}

static term within_term(term month, term months, term usd)
{
    const term is_within = both(is_known(months), negated(is_less(months, month)));
    return is_zero_term(usd) ? usd
                             : named("term_usage_usd", "USD",
                                     sum(choose(is_within, usd, constant(usd.graph, 0))));
}

/* Its name is the workbook's, so it has no scope. */
static term exported_factor(book *in, const char *name, double value)
{
    const term factor = named(name, "x", constant(&in->source, value));
    in->source.nodes[factor.id].scope = 0;
    return factor;
}

/* What a dollar of negotiated usage is to an offer that replaces those prices. */
static databricks_usage define_restated_dollar(book *in)
{
    const restated_prices *by = &in->restated;
    if (isnan(by->discount)) {
        return (databricks_usage){constant(&in->source, 0), constant(&in->source, 1)};
    }
    const term listed = exported_factor(in, "list_per_negotiated_usd", by->list_usd);
    return (databricks_usage){
        listed, exported_factor(in, "unlisted_per_negotiated_usd", by->negotiated_usd)};
}

/* It stands in the place of any commit that the scenario has, as in `tco commit`. */
static void define_offer(const copier *work, size_t number, databricks_usage dollar)
{
    book *in = work->in;
    offer_terms *of = &in->offers[number];
    for (offer_part part = 0; part < OFFER_PARTS; part++) {
        const size_t tag = TAG_OFFER + number * OFFER_PARTS + part;
        of->parts[part] =
            input(&in->source, AXIS_NONE, fields[KEY_COMMIT_USD + part].path, "", (uint16_t)tag);
        in->uses[tag] =
            (input_use){part == OFFER_OVERAGE ? INPUT_REQUIRED : INPUT_OPTIONAL, AXIS_NONE, NAN};
        in->bound[tag] = (series){.value = book_offer_part(in->asked, number, part)};
    }
    const plan *years = &work->terms->years;
    const commit_deal deal = {of->parts[OFFER_USD], of->parts[OFFER_DISCOUNT],
                              of->parts[OFFER_OVERAGE]};
    const term months = of->parts[OFFER_MONTHS];
    const term month = copy_of(work, years->month);
    for (size_t side = 0; side < COUNT_OF(of->with_usd); side++) {
        const databricks_usage *each = side == 0 ? &years->today.usage : &years->mix.usage;
        const databricks_usage used = {
            within_term(month, months, copy_of(work, each->list_usd)),
            within_term(month, months, copy_of(work, each->negotiated_usd))};
        of->without_usd[side] = named("without_commit_usd", "USD",
                                      uncommitted_usd(work->cells[KEY_DISCOUNT_DBU], used));
        const databricks_usage offered =
            is_zero_term(dollar.list_usd)
                ? used
                : (databricks_usage){
                      plus(used.list_usd, times(used.negotiated_usd, dollar.list_usd)),
                      times(used.negotiated_usd, dollar.negotiated_usd)};
        of->with_usd[side] = named("with_commit_usd", "USD", commit_cash_usd(deal, offered));
        of->unused_usd[side] =
            named("unused_usd", "USD", commit_left_usd(deal, commit_demand_usd(deal, offered)));
        of->yearly_saving_usd[side] =
            named("yearly_saving_usd", "USD",
                  over(times(minus(of->without_usd[side], of->with_usd[side]),
                             copy_of(work, work->terms->builder.months_per_year)),
                       months));
    }
}

bool book_make_graph(book *out)
{
    copier work = {.in = out, .terms = &out->priced->terms};
    const formula *from = &work.terms->builder.graph;
    const size_t added = TERMS_PER_INPUT * TAG_OWN + TERMS_PER_PAIR * MAX_ENTRANTS * MAX_ENTRANTS +
                         TERMS_PER_OFFER * BOOK_OFFER_COUNT;
    out->copies = arena_zeroed(&out->memory, from->count, sizeof *out->copies);
    if (out->copies == NULL || !find_uses(out) ||
        !formula_init(&out->source, smaller(from->count + added, FORMULA_MAX_TERMS))) {
        return false;
    }
    copy_inputs(&work);
    for (size_t scope = 0; scope < from->scope_count; scope++) {
        const bool is_mix = scope == from->nodes[work.terms->choice.id].scope;
        formula_enter(&out->source, is_mix ? CHOSEN : from->scopes[scope]);
    }
    copy_terms(&work);
    list_entrants(&work);
    formula_enter(&out->source, "offers");
    const databricks_usage dollar = define_restated_dollar(out);
    for (size_t i = 0; i < BOOK_OFFER_COUNT; i++) {
        define_offer(&work, i, dollar);
    }
    return !out->text.failed;
}
