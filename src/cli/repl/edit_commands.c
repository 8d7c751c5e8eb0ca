/* set, unset, add, remove, undo and redo. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/repl/session.h"
#include "cli/repl/words.h"
#include "scenario/edit.h"

static bool set_one(scenario *source, const char *path, const char *value, tco_error *err)
{
    return scenario_set(source, path, value, err) || fail_at(err, "%.200s", path);
}

static bool set_from_line(invocation *call, scenario *source)
{
    arena *memory = &call->args.memory;
    const char *line = call->line;
    char *path = NULL;
    char *value = NULL;
    if (!next_word(&line, memory, &path, &call->err)) {
        return false;
    }
    size_t row = 0;
    path_target target;
    tco_error unused;
    if (*line != '=' && !path_resolve(source, path, &target, &unused) &&
        scenario_has_workload(source, path, &row)) {
        /* `set mart workers 8` is `set mart.workers 8`. */
        const size_t length = strcspn(line, " \t=");
        path = arena_printf(memory, "workloads[%zu].%.*s", row, (int)length, line);
        line = text_skip_space(line + length);
        line = text_skip_space(line + (*line == '='));
        if (path == NULL) {
            return fail_memory(&call->err);
        }
    }
    if (strchr(path, '=') == NULL && *line != '=') {
        line += strncmp(line, "to ", strlen("to ")) == 0 ? strlen("to ") : 0;
        value = rest_of_line(line, strlen(line), memory);
        if (value == NULL || *value == '\0') {
            return value == NULL
                       ? fail_memory(&call->err)
                       : fail(
                             &call->err,
                             "write set PATH VALUE, as in `set nodes 20`; `unset` removes a value");
        }
        return set_one(source, path, value, &call->err);
    }
    bool ok = true;
    for (line = call->line; ok && *line != '\0';) {
        ok = next_assignment(&line, memory, &path, &value, &call->err) &&
             set_one(source, path, value, &call->err);
    }
    return ok;
}

exit_status run_set(invocation *call)
{
    kept_version *made = session_begin(call, call->source);
    return exit_for(
        session_finish(call, made, NULL, made != NULL && set_from_line(call, &made->content)));
}

exit_status run_unset(invocation *call)
{
    kept_version *made = session_begin(call, call->source);
    bool ok = made != NULL;
    for (size_t i = 0; ok && i < call->args.operand_count; i++) {
        ok = set_one(&made->content, call->args.operands[i], "", &call->err);
    }
    return exit_for(session_finish(call, made, NULL, ok));
}

/* Sets the last workload's `current`, or else its other keys. */
static bool fill_last(invocation *call, scenario *source, const char *line, bool current)
{
    arena *memory = &call->args.memory;
    tco_error *err = &call->err;
    const size_t row = source->workloads.rows - 1;
    bool ok = true;
    while (ok && *line != '\0') {
        char *key = NULL;
        char *value = NULL;
        ok = next_assignment(&line, memory, &key, &value, err);
        if (ok && (field_find(LEVEL_WORKLOAD, key) == KEY_CURRENT) == current) {
            const char *path = arena_printf(memory, "workloads[%zu].%s", row, key);
            ok = (path != NULL || fail_memory(err)) &&
                 (scenario_set(source, path, value, err) || fail_at(err, "%.200s", key));
        }
    }
    return ok;
}

static bool add_from_line(invocation *call, scenario *source)
{
    arena *memory = &call->args.memory;
    tco_error *err = &call->err;
    const char *line = call->line;
    char *name = NULL;
    char *key = NULL;
    char *value = NULL;
    size_t like = ROW_ADDED;
    if (!next_word(&line, memory, &name, err)) {
        return false;
    }
    if (*name == '\0' || strchr(name, '=') != NULL) {
        return fail(err, "write add NAME KEY=VALUE...; `help add` has examples");
    }
    if (strncmp(line, "like=", strlen("like=")) == 0 &&
        (!next_assignment(&line, memory, &key, &value, err) ||
         !scenario_find_workload(source, value, &like, err))) {
        return false;
    }
    /* `current` goes first, so that a runtime anywhere on the line is that option's. */
    return scenario_add_workload(source, name, like, err) && fill_last(call, source, line, true) &&
           fill_last(call, source, line, false);
}

exit_status run_add(invocation *call)
{
    kept_version *made = session_begin(call, call->source);
    return exit_for(
        session_finish(call, made, NULL, made != NULL && add_from_line(call, &made->content)));
}

exit_status run_remove(invocation *call)
{
    kept_version *made = session_begin(call, call->source);
    bool ok = made != NULL;
    for (size_t i = 0; ok && i < call->args.operand_count; i++) {
        size_t row = 0;
        ok = scenario_find_workload(&made->content, call->args.operands[i], &row, &call->err) &&
             scenario_remove_workload(&made->content, row, &call->err);
    }
    return exit_for(session_finish(call, made, NULL, ok));
}

static bool read_step_count(invocation *call, double *count)
{
    const char *text = call->args.operand_count > 0 ? call->args.operands[0] : "1";
    return amount_read(&text, &(amount_rule){MEASURE_WHOLE, 1, UINT32_MAX}, MARK_POINT, count,
                       &call->err) &&
           (*text == '\0' || fail(&call->err, "expected one number of changes"));
}

/* Takes all the steps that were asked for, or none. */
static exit_status retrace(invocation *call, bool goes_back)
{
    double count = 1;
    if (!read_step_count(call, &count)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    session_step *to = call->repl->now;
    buffer *lines = document_scratch(call->doc);
    for (size_t taken = 0; taken < (size_t)count; taken++) {
        session_step *next = goes_back ? to->undo : to->redo;
        if (next == NULL) {
            return exit_for(fail(&call->err, "there %s %s%s to %s", taken > 1 ? "are" : "is",
                                 taken > 0 ? "only " : "nothing",
                                 taken > 0 ? format_count((double)taken, "change").text : "",
                                 call->chosen->name));
        }
        const char *line = (goes_back ? to : next)->line;
        if (call->repl->interactive && line != NULL) {
            buffer_puts(lines, goes_back ? "Undid `" : "Redid `");
            text_write_printable(line, lines);
            buffer_puts(lines, "`.\n");
        }
        to = next;
    }
    buffer_puts(&call->doc->preface, buffer_text(lines));
    return exit_for(session_step_to(call, to));
}

exit_status run_undo(invocation *call)
{
    return retrace(call, true);
}

exit_status run_redo(invocation *call)
{
    return retrace(call, false);
}

exit_status run_reset(invocation *call)
{
    scenario_home *file = call->repl->now->file;
    return exit_for(session_go_to(call, file->saved, file));
}
