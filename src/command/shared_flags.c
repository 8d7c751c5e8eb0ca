/* Flags that several commands read in the same way. */
#include <string.h>

#include "analysis/tasks.h"
#include "base/error.h"
#include "base/order.h"
#include "base/text.h"
#include "command/commands.h"

/* The suffix also keeps a slip from replacing an input. */
bool check_workbook_name(const char *path, tco_error *err)
{
    const char *suffix = path != NULL ? strrchr(path, '.') : ".xlsx";
    return (suffix != NULL && name_equal(suffix, ".xlsx")) ||
           fail(err, "name one workbook, ending in .xlsx, as in -o costs.xlsx%s",
                file_has_suffix(path, ".html.htm") ? "; " TO_SAVE_A_PAGE : "");
}

bool permit_output(invocation *call, save_request request, save_permit *out)
{
    *out = (save_permit){.path = NULL};
    request.forced = argument_given(&call->args, FLAG_FORCE) != NULL;
    request.hooks = call->hooks;
    if (request.path == NULL) {
        return true;
    }
    if (call->files != NULL && call->files->reach == REACH_NO_DISK) {
        return fail_as(&call->err, TCO_IO_ERROR,
                       "%s: the request may not use the disk, so it cannot write a file",
                       request.path);
    }
    if (request.opened_path != NULL && file_inline(call->files, request.opened_path) != NULL) {
        request.opened_path = NULL; /* a file of that name on disk is another one */
    }
    return save_permit_get(&request, out, &call->err);
}

void report_written(document *doc, const char *path)
{
    buffer_printf(&doc->answer, "Wrote %s.", path);
    document_fact(doc, (doc_fact){.key = "written", .unit = UNIT_TEXT, .text = path});
}

bool permit_workbook(invocation *call, const char *path, save_permit *out)
{
    return permit_output(call, (save_request){.path = path, .is_workbook = true}, out);
}

bool read_threads(const arguments *args, size_t *threads, tco_error *err)
{
    *threads = smaller(tasks_available_threads(), MAX_THREADS);
    return flag_count(argument_given(args, FLAG_THREADS), 1, MAX_THREADS, threads, err);
}

static bool read_day(const given_flag *given, int32_t *day, tco_error *err)
{
    date_order order = ORDER_UNKNOWN;
    int64_t ms = 0;
    if (given == NULL) {
        return true;
    }
    const bool ok =
        time_read(span_of(given->value), &order, &ms) == TIME_OK && ms % MS_PER_DAY == 0;
    *day = (int32_t)(ms / MS_PER_DAY);
    return ok || fail(err, "--%s: " QUOTED " cannot be read as a date; write it as in 2026-09-01",
                      flags[given->id].name, given->value);
}

bool read_days(const arguments *args, day_range *days, tco_error *err)
{
    *days = ALL_DAYS;
    return read_day(argument_given(args, FLAG_SINCE), &days->first, err) &&
           read_day(argument_given(args, FLAG_UNTIL), &days->last, err) &&
           (days->first <= days->last || fail(err, "--since is after --until"));
}

bool read_row_limit(const arguments *args, flag_id top, size_t usual, row_limit *limit,
                    tco_error *err)
{
    const given_flag *given = argument_given(args, top);
    size_t rows = 0;
    const bool ok = flag_count(given, 0, UINT32_MAX, &rows, err);
    rows = rows > 0 ? rows : SIZE_MAX;
    *limit = (row_limit){given != NULL ? rows : usual, rows};
    return ok;
}

const char *repeat_flags(const invocation *call, flag_set wanted)
{
    const arguments *args = &call->args;
    buffer *words = document_scratch(call->doc);
    for (const given_flag *given = args->given; given < args->given + args->given_count; given++) {
        if (flag_set_has(wanted, given->id)) {
            buffer_printf(words, " --%s ", flags[given->id].name);
            shell_write_word(given->value, words);
        }
    }
    return document_text(call->doc, buffer_text(words));
}
