/* `tco diff`. */
#include <string.h>

#include "base/error.h"
#include "command/importing.h"
#include "report/gate/diff_report.h"

enum { USUAL_CHANGES = 7 };

static const scenario *snapshot_named(const invocation *call, const char *name)
{
    return call->repl != NULL ? call->find_snapshot(call->repl, name) : NULL;
}

/* An operand is a file or, in the REPL, first a snapshot. Without it, the side is `usual`. */
typedef struct {
    const scenario *kept; /* NULL for a file */
    scenario_input input;
} compared_side;

static compared_side find_side(const invocation *call, size_t at, const scenario *usual)
{
    char *const *operand = at < call->args.operand_count ? call->args.operands + at : NULL;
    compared_side side = {.kept = operand == NULL ? usual : snapshot_named(call, *operand)};
    const size_t count = at == 0 ? 1 : call->args.operand_count - 1;
    side.input = scenario_input_of(call, operand, operand != NULL && side.kept == NULL ? count : 0);
    side.input.is_named = true;
    return side;
}

static bool open_side(invocation *call, compared_side side, scenario *out)
{
    if (side.kept == NULL) {
        return open_scenario(call, side.input, &call->prices, out);
    }
    scenario_derive(out, side.kept);
    out->base = &call->prices;
    return true;
}

static void release_report(void *held)
{
    diff_report *report = held;
    difference_free(&report->found);
    scenario_free(&report->old);
    scenario_free(&report->new);
}

static bool compare(invocation *call, const compared_side *sides, increase_limit most,
                    diff_report *report)
{
    const arguments *args = &call->args;
    const option_id option = (option_id)argument_choice(args, FLAG_OPTION, OPTION_NONE);
    return open_side(call, sides[0], &report->old) && open_side(call, sides[1], &report->new) &&
           apply_sets(args, &report->new, &call->err) &&
           difference_find(&report->old, &report->new, option, &report->found, call->hooks,
                           &call->err) &&
           diff_claims_decide(&report->found, most, &report->claims, &call->err);
}

/* A snapshot is no file that another command could read. */
static void add_step_to_savings(invocation *call, bool is_evidence)
{
    if (call->repl == NULL) {
        const char *imports = is_evidence ? repeat_import_flags(call) : "";
        const char *edits = repeat_flags(call, FLAG(SET) | FLAG(PRICING));
        buffer *words = document_scratch(call->doc);
        buffer_printf(words, "%sadvise ", call->doc->program);
        shell_write_word(call->args.operands[1], words);
        buffer_printf(words, "%s%s", imports, edits);
        document_step_as_typed(call->doc, "To look for savings", buffer_text(words));
    }
}

/* With evidence on both sides, nothing would say where the old ends. */
static bool check_extra_operands(invocation *call, const compared_side *sides)
{
    return call->args.operand_count <= 2 ||
           (!sides[0].input.is_evidence && sides[1].input.is_evidence) ||
           fail(&call->err,
                "extra operand '%.80s'. Only after an old scenario can the new side be "
                "several files or folders",
                call->args.operands[2]);
}

exit_status run_diff(invocation *call)
{
    const arguments *args = &call->args;
    const given_flag *given = argument_given(args, FLAG_MAX_INCREASE);
    increase_limit most = {NAN, given != NULL && strchr(given->value, '%') != NULL};
    size_t most_rows = USUAL_CHANGES;
    if (!flag_amount(given, (amount_rule){most.is_share ? MEASURE_SHARE : MEASURE_USD, 0, 1e15},
                     &most.amount, &call->err) ||
        !flag_count(argument_given(args, FLAG_TOP), 0, MAX_WORKLOADS, &most_rows, &call->err) ||
        (call->repl == NULL && args->operand_count < 2 && !fail(&call->err, "missing OLD NEW"))) {
        return EXIT_BAD_COMMAND_LINE;
    }
    const compared_side sides[] = {find_side(call, 0, snapshot_named(call, SAVED_SNAPSHOT)),
                                   find_side(call, 1, call->source)};
    const bool has_evidence = sides[0].input.is_evidence || sides[1].input.is_evidence;
    if (!check_import_flags(call, has_evidence) || !check_extra_operands(call, sides)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    if (has_evidence) {
        const char *imports = repeat_flags(call, FLAGS_OF_IMPORT);
        buffer *words = document_scratch(call->doc);
        buffer_printf(words, "%s%s", call->doc->input_words, imports);
        call->doc->input_words = document_text(call->doc, buffer_text(words));
    }
    diff_report *report = document_hold(call->doc, sizeof *report, release_report);
    if (report == NULL ? !fail_memory(&call->err) : !compare(call, sides, most, report)) {
        return EXIT_BAD_INPUT;
    }
    const gate_result gate = report->claims.gate;
    report->failed = gate == GATE_BREACHED ||
                     (gate == GATE_UNTESTED && argument_given(args, FLAG_ALLOW_UNTESTED) == NULL);
    /* A row for the rest is no shorter than one more change. */
    const bool lists_all = argument_given(args, FLAG_TOP) == NULL &&
                           difference_change_count(&report->found) == USUAL_CHANGES + 1;
    report->most_rows = lists_all ? USUAL_CHANGES + 1 : most_rows;
    report->limit_words = repeat_flags(call, FLAG(OPTION) | FLAG(MAX_INCREASE));
    report_diff(call->doc, report);
    if (gate == GATE_BREACHED || (gate == GATE_NONE && difference_new_usd(&report->found) >=
                                                           report->found.old_usd + HALF_CENT)) {
        add_step_to_savings(call, sides[1].input.is_evidence);
    }
    /* A step between the two scenarios that could not be priced leaves its message. */
    call->err.message[0] = '\0';
    return report->failed ? EXIT_CHECK_FAILED : EXIT_DONE;
}
