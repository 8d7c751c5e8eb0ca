#include "model/comparison_json.h"

#include "model/words.h"
#include "model/workloads.h"
#include "scenario/other_spend.h"

void price_write_json(json_writer *json, const price *found)
{
    json_begin_object(json, NULL, JSON_COMPACT);
    json_string(json, "item", found->item);
    json_string(json, "key", price_kinds[found->kind].key);
    json_number(json, "value", found->value);
    json_string(json, "unit", price_kinds[found->kind].unit);
    json_string(json, "cloud", cloud_names[found->cloud]);
    json_string(json, "region", found->region);
    json_string(json, "tier", tier_names[found->tier]);
    json_string(json, "source", found->origin->source);
    json_string(json, "as_of", found->origin->as_of);
    json_string(json, "confidence", confidence_names[found->origin->confidence]);
    if (found->origin->negotiated) {
        json_bool(json, "negotiated", true);
    }
    if (found->origin->doubt != NULL) {
        json_string(json, "doubt", found->origin->doubt);
    }
    json_end_object(json);
}

void source_write_json(json_writer *json, const price_source *source)
{
    json_begin_object(json, NULL, JSON_COMPACT);
    json_string(json, "id", source->id);
    json_string(json, "where", source->where);
    json_string(json, "licence", source->licence);
    json_string(json, "added", source->added);
    json_end_object(json);
}

static void write_cost(json_writer *json, const option_cost *cost)
{
    json_string(json, "basis", basis_names[cost->basis]);
    json_number(json, "per_run_usd", cost->per_run_usd);
    json_number(json, "monthly_usd", cost->monthly_usd);
    json_number(json, "yearly_usd", cost->yearly_usd);
    json_number(json, "monthly_low_usd", cost->monthly_low_usd);
    json_begin_array(json, "items", JSON_LINES);
    for (item_kind kind = 0; kind < ITEM_COUNT; kind++) {
        if (isnan(cost->usd[kind])) {
            continue;
        }
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "kind", item_kinds[kind].id);
        json_number(json, "quantity", cost->quantity[kind]);
        json_string(json, "unit", item_kinds[kind].unit);
        json_number(json, "usd", cost->usd[kind]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_option(json_writer *json, comparison *result, const outcome *option)
{
    const win_condition *win = comparison_win(result, option);
    if (win == NULL) {
        json->out->failed = true;
        return;
    }
    json_begin_object(json, NULL, JSON_LINES);
    json_string(json, "id", option_ids[option->id]);
    json_string(json, "label", option_labels[option->id]);
    write_cost(json, &option->cost);
    json_bool(json, "measured", option->measurement == TCO_BASIS_GIVEN);
    json_number(json, "total_monthly_usd", option->whole_usd);
    json_number(json, "saving_usd", option->saving_usd);
    json_number(json, "saving_share", option->saving_share);
    json_number(json, "break_even_speedup", option->cost.break_even_speedup);
    json_number(json, "win_speedup", break_even_for_all(win->at));
    json_number(json, "win_monthly_dbus", win->dbus);
    const published_range tests = verdict_published(result, option);
    published_write_json(&tests, json);
    json_number(json, "covered_workloads", (double)option->covered);
    json_number(json, "covered_share", option->covered_share);
    json_number(json, "assumed_workloads", (double)option->assumed);
    json_number(json, "late_workloads", (double)option->late);
    json_string(json, "reason", option->reason);
    json_end_object(json);
}

static void write_mix(json_writer *json, const comparison *result)
{
    size_t counts[OPTION_COUNT] = {0};
    for (size_t row = 0; row < result->rows; row++) {
        counts[(size_t)result->in_time_choice[row]]++;
    }
    json_begin_object(json, "best_mix", JSON_LINES);
    write_cost(json, &result->in_time.cost);
    json_number(json, "saving_usd", result->in_time.saving_usd);
    json_number(json, "saving_share", result->in_time.saving_share);
    json_begin_object(json, "workloads", JSON_COMPACT);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (counts[option] > 0) {
            json_number(json, option_ids[option], (double)counts[option]);
        }
    }
    json_end_object(json);
    json_end_object(json);
}

static void begin_move(json_writer *json, const comparison *result, size_t row, option_id to,
                       double saving_usd)
{
    const scenario *source = result->priced.inputs.source;
    json_begin_object(json, NULL, JSON_COMPACT);
    json_string(json, "workload", scenario_name(source, row));
    json_string(json, "from", option_ids[scenario_current(source, row)]);
    json_string(json, "to", option_ids[to]);
    json_number(json, "saves_usd", saving_usd);
}

void recommendation_write_json(json_writer *json, comparison *result)
{
    const recommendation *advised = &result->advised;
    const workload_move *moves = workloads_moves(result, advised->move_count);
    json->out->failed = json->out->failed || moves == NULL;
    json_number(json, "monthly_usd", result->mix.cost.monthly_usd);
    json_number(json, "saves_usd", advised->move_count == 0 ? 0 : result->mix.saving_usd);
    json_number(json, "total_monthly_usd", result->mix.whole_usd);
    json_string(json, "basis", basis_names[result->mix.cost.basis]);
    json_begin_array(json, "moves", JSON_LINES);
    for (size_t i = 0; moves != NULL && i < advised->move_count; i++) {
        begin_move(json, result, moves[i].row, moves[i].to, moves[i].saving_usd);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "depends", JSON_LINES);
    for (size_t i = 0; i < advised->open_moves.count; i++) {
        const open_move *move = &advised->open_moves.items[i];
        begin_move(json, result, move->row, move->to, move->saving_usd);
        json_string(json, "claim", move->of_sla ? "meets-sla" : "saves");
        claim_write_json(&result->priced, &move->why, json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_other_spend(json_writer *json, const comparison *result)
{
    json_begin_array(json, OTHER_SPEND, JSON_LINES);
    tco_spend line;
    for (size_t i = 0; (line = comparison_spend_line(result, i)).name != NULL; i++) {
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "name", line.name);
        json_string(json, "kind", line.kind);
        json_number(json, "monthly_usd", line.monthly_usd);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_workload_cost(json_writer *json, const workload_costs *all,
                                const workload_cost *cost)
{
    json_number(json, "runtime_hours", cost->runtime_hours);
    json_bool(json, "late", cost->late);
    for (size_t i = 0; i < all->kind_count; i++) {
        const item_kind kind = all->kinds[i];
        if (cost->usd[kind] != 0) {
            json_number(json, item_kinds[kind].usd_name, cost->usd[kind]);
        }
    }
}

static void write_workload_options(json_writer *json, const comparison *result,
                                   const workload_costs *costs, size_t row, buffer *reason)
{
    json_begin_array(json, "options", JSON_COMPACT);
    for (size_t i = 0; i < result->option_count; i++) {
        const workload_cost cost = workload_cost_at(&costs[i], row);
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "id", option_ids[result->options[i].id]);
        json_string(json, "basis", basis_names[cost.basis]);
        json_number(json, "monthly_usd", cost.monthly_usd);
        if (cost.basis == TCO_BASIS_UNAVAILABLE) {
            buffer_clear(reason);
            evaluation_describe_gap(&result->priced, result->options[i].id, row, reason);
            json_string(json, "reason", buffer_text(reason));
            const double limit_usd =
                evaluation_cluster_limit(&result->priced, result->options[i].id, row);
            if (!isnan(limit_usd)) {
                json_number(json, "break_even_cluster_usd_per_hour", limit_usd);
            }
        } else {
            write_workload_cost(json, &costs[i], &cost);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_market(json_writer *json, const market *where)
{
    json_string(json, "cloud", cloud_names[where->cloud]);
    json_string(json, "region", where->region);
    json_string(json, "tier", tier_names[where->tier]);
}

static bool write_workloads(json_writer *json, comparison *result, const workload_costs *costs)
{
    evaluation *priced = &result->priced;
    const series today_usd = frame_series(&priced->values, priced->terms.today.workload_usd);
    comparison_bind_choice(result, result->in_time_choice);
    const series mix_usd = frame_series(&priced->values, priced->terms.mix.workload_usd);
    buffer reason = {0};
    json_begin_array(json, "workloads", JSON_LINES);
    for (size_t row = 0; row < result->rows; row++) {
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "name", scenario_name(priced->inputs.source, row));
        json_string(json, "current", option_ids[scenario_current(priced->inputs.source, row)]);
        if (priced->inputs.markets.count > 1) {
            write_market(json, resolved_market(&priced->inputs, row));
        }
        json_number(json, "runs_per_month", resolved_at(&priced->inputs, KEY_RUNS, row));
        json_number(json, "current_monthly_usd", series_at(&today_usd, row));
        json_string(json, "best", option_ids[(size_t)result->in_time_choice[row]]);
        json_number(json, "best_monthly_usd", series_at(&mix_usd, row));
        write_workload_options(json, result, costs, row, &reason);
        json_end_object(json);
    }
    json_end_array(json);
    comparison_bind_choice(result, result->advised.choice);
    const bool ok = !reason.failed && !priced->values.failed;
    buffer_free(&reason);
    return ok;
}

static void write_explanation(json_writer *json, const comparison *result,
                              const explanation *explained)
{
    json_begin_object(json, "explain", JSON_LINES);
    json_string(json, "workload", scenario_name(result->priced.inputs.source, explained->row));
    json_begin_array(json, "steps", JSON_LINES);
    for (const explained_step *next = explained->steps;
         next < explained->steps + explained->step_count; next++) {
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "section", next->section);
        json_string(json, "name", next->name);
        json_number(json, "value", next->value);
        json_string(json, "unit", next->unit);
        json_string(json, "formula", next->formula);
        json_string(json, "numbers", next->numbers);
        json_string(json, "source", next->source);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "sources", JSON_LINES);
    for (size_t i = 0; i < explained->source_count; i++) {
        source_write_json(json, explained->sources[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_summary(json_writer *json, comparison *result)
{
    const resolved *inputs = &result->priced.inputs;
    json_string(json, "name", scenario_get(inputs->source, KEY_TITLE, 0).text);
    write_market(json, &inputs->where);
    if (inputs->markets.count > 1) {
        json_begin_array(json, "markets", JSON_LINES);
        for (size_t i = 0; i < inputs->markets.count; i++) {
            json_begin_object(json, NULL, JSON_COMPACT);
            write_market(json, &inputs->markets.items[i]);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_string(json, "cheapest", result->cheapest != NULL ? result->cheapest->cost.option : NULL);
    json_bool(json, "cheapest_saves", result->cheapest != NULL && result->is_cheapest.saves);
    json_number(json, "current_monthly_usd", result->today.monthly_usd);
    json_number(json, "total_monthly_usd", result->whole_usd);
    json_begin_object(json, "recommendation", JSON_LINES);
    recommendation_write_json(json, result);
    json_end_object(json);
}

static void write_notes(json_writer *json, const comparison *result)
{
    json_begin_array(json, "warnings", JSON_LINES);
    for (size_t i = 0; i < result->note_count; i++) {
        if (result->notes[i].code != NULL) {
            json_warning(json, result->notes[i].code, result->notes[i].text);
        }
    }
    json_end_array(json);
    json_begin_array(json, "notes", JSON_LINES);
    for (size_t i = 0; i < result->note_count; i++) {
        json_string(json, NULL, result->notes[i].text);
    }
    json_end_array(json);
}

void comparison_write_members(json_writer *json, comparison *result, const explanation *explained)
{
    workload_costs costs[OPTION_COUNT];
    if (!comparison_solve_break_evens(result) || !workload_costs_read(result, costs)) {
        json->out->failed = true;
        return;
    }
    write_summary(json, result);
    json_begin_array(json, "options", JSON_LINES);
    for (size_t i = 0; i < result->option_count; i++) {
        write_option(json, result, &result->options[i]);
    }
    json_end_array(json);
    json_begin_object(json, "today", JSON_LINES);
    write_cost(json, &result->today);
    json_end_object(json);
    write_mix(json, result);
    write_other_spend(json, result);
    json_begin_array(json, "prices", JSON_LINES);
    for (size_t i = 0; i < result->price_count; i++) {
        price_write_json(json, result->prices[i]);
    }
    json_end_array(json);
    if (explained != NULL) {
        write_explanation(json, result, explained);
    }
    json->out->failed = !write_workloads(json, result, costs) || json->out->failed;
}

bool comparison_write_json(comparison *result, const explanation *explained, buffer *out)
{
    json_writer json = {.out = out};
    json_begin_object(&json, NULL, JSON_LINES);
    json_string(&json, "verdict", result->verdict);
    comparison_write_members(&json, result, explained);
    write_notes(&json, result);
    json_end_object(&json);
    return !out->failed;
}
