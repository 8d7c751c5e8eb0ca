/* Help, written from the tables of commands, flags and fields. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "command/commands.h"
#include "report/render/screen.h"
#include "scenario/fields.h"
#include "scenario/spellings.h"

enum { FLAG_INDENT = 28, COMMAND_INDENT = 15, KEY_INDENT = 24, VALUE_INDENT = 4 };

/* Breaks at spaces. The line so far is `indent` columns long, and so are the later ones' margins.
 */
static void write_wrapped(buffer *out, size_t indent, const char *text)
{
    do {
        const size_t length = text_fit_words(text, strlen(text), SCREEN_COLUMNS - indent);
        buffer_add(out, text, length);
        buffer_putc(out, '\n');
        text += length + strspn(text + length, " ");
        buffer_repeat(out, " ", *text != '\0' ? indent : 0);
    } while (*text != '\0');
}

/* A term, and its description from column `indent` on. */
static void write_entry(buffer *out, const char *term, size_t indent, const char *description)
{
    const bool fits = strlen(term) + 4 <= indent;
    buffer_printf(out, "  %s%s", term, fits ? "" : "\n");
    buffer_repeat(out, " ", fits ? indent - 2 - strlen(term) : indent);
    write_wrapped(out, indent, description);
}

static void write_flags(buffer *out, flag_set accepted)
{
    buffer_puts(out, "\nOptions:\n");
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        const flag *info = &flags[id];
        if (!flag_set_has(accepted, id)) {
            continue;
        }
        char term[SCREEN_COLUMNS];
        const char letter[] = {'-', info->letter, ',', '\0'};
        const char *equals = info->optional ? "[=" : "=";
        (void)snprintf(term, sizeof term, "%3s --%s%s%s%s", info->letter != 0 ? letter : "",
                       info->name, info->argument != NULL ? equals : "",
                       info->argument != NULL ? info->argument : "", info->optional ? "]" : "");
        write_entry(out, term, FLAG_INDENT, info->help);
    }
}

/* The REPL has no "tco" before a command, and no FILE after one. */
static void write_examples(buffer *out, uint32_t place, bool has_file, const char *const *examples)
{
    buffer_puts(out, "\nExamples:\n");
    for (; *examples != NULL; examples++) {
        const char *name = place == IN_REPL ? name_after(*examples, "tco ") : NULL;
        const int length = name == NULL ? 0 : (int)strcspn(name, " ");
        const char *rest = name == NULL ? *examples : name + length;
        rest += name != NULL && has_file ? 1 + strcspn(rest + 1, " ") : 0;
        buffer_printf(out, "  %.*s%s\n", length, name == NULL ? "" : name, rest);
    }
}

static void write_overview(buffer *out, command_menu menu)
{
    if (menu.place == AT_SHELL) {
        buffer_puts(out, "Usage: tco COMMAND [OPTION]... [ARGUMENT]...\n");
        write_wrapped(out, 0,
                      "Compare what Spark work costs on Databricks classic, Photon and serverless, "
                      "and on Quanton. It works offline, from list prices or your own.");
        buffer_putc(out, '\n');
    }
    buffer_puts(out, "Commands:\n");
    const command *each = NULL;
    for (size_t i = 0; (each = command_at(menu, i)) != NULL; i++) {
        write_entry(out, each->name, COMMAND_INDENT, each->summary);
    }
    if (menu.place == IN_REPL) {
        write_examples(out, menu.place, false,
                       EXAMPLES("set nodes 20",
                                "breakeven photon quanton-infra --vary discounts.dbu", "help set"));
        return;
    }
    write_flags(out, FLAGS_OF_ANY_COMMAND);
    write_examples(out, menu.place, false,
                   EXAMPLES("tco init etl.json", "tco scenario etl.json --set discounts.dbu=30%",
                            "tco import export/ > bill.json", "tco advise bill.json",
                            "tco scenario --help"));
    buffer_puts(out, "\nExit status: 0 done, 1 bad input, 2 bad command line, 3 a check failed.\n");
}

static void write_evidence_help(buffer *out, flag_set borrowed)
{
    if (borrowed == 0) {
        return;
    }
    buffer text = {0};
    buffer_puts(&text, "In place of a scenario, give a folder, an archive or a file that `tco "
                       "import` reads. These options of the import then work too: ");
    size_t count = 0;
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        count += flag_set_has(borrowed, id);
    }
    size_t at = 0;
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (flag_set_has(borrowed, id)) {
            buffer_printf(&text, "%s--%s", text_list_separator(at++, count), flags[id].name);
        }
    }
    buffer_putc(&text, '.');
    buffer_putc(out, '\n');
    write_wrapped(out, 0, buffer_text(&text));
    out->failed = out->failed || text.failed;
    buffer_free(&text);
}

void help_write(command_menu menu, const command *about, buffer *out)
{
    if (about == NULL) {
        write_overview(out, menu);
        return;
    }
    const bool at_shell = menu.place == AT_SHELL;
    const bool has_file = (about->traits & READS_SCENARIO) != 0;
    const flag_set shown = at_shell ? about->flags : about->flags & ~FLAGS_OF_ANY_COMMAND;
    buffer_printf(out, "Usage: %s%s%s%s%s%s\n", at_shell ? "tco " : "", about->name,
                  shown != 0 ? " [OPTION]..." : "", at_shell && has_file ? " FILE" : "",
                  *about->operands != '\0' ? " " : "", about->operands);
    write_wrapped(out, 0, about->description);
    write_evidence_help(out, command_import_flags(menu, about));
    if (shown != 0) {
        write_flags(out, shown);
    }
    write_examples(out, menu.place, has_file, about->examples);
}

static void write_key(document *doc, const char *name, const field *info)
{
    buffer *text = document_scratch(doc);
    buffer_puts(text, info->help);
    for (size_t i = 0; info->choices != NULL && info->choices[i] != NULL; i++) {
        const char *first = info->type == FIELD_SET ? " Any of: " : " One of: ";
        buffer_printf(text, "%s%s%s", i == 0 ? first : ", ", info->choices[i],
                      info->choices[i + 1] == NULL ? "." : "");
    }
    if (!isnan(info->fallback) && info->type == FIELD_NUMBER) {
        buffer_printf(text, " Default: %s.", format_number(info->fallback, 6).text);
    } else if (!isnan(info->fallback) && info->type == FIELD_CHOICE && info->choices != NULL) {
        buffer_printf(text, " Default: %s.", info->choices[(size_t)info->fallback]);
    }
    write_entry(&doc->file, name, KEY_INDENT, buffer_text(text));
}

/* A key that every option has is listed once, by the first option's. */
static void write_keys(document *doc, key_level level)
{
    for (key_id key = level_first(level); key < level_end(level); key++) {
        const char *path = fields[key].path;
        char shown[SCREEN_COLUMNS];
        (void)snprintf(shown, sizeof shown, "%s", path);
        bool listed = true;
        for (option_id option = 0; option < OPTION_COUNT; option++) {
            const char *id = strstr(path, option_ids[option]);
            if (id != NULL && id > path && id[-1] == '.') {
                (void)snprintf(shown, sizeof shown, "%.*sOPTION%s", (int)(id - path), path,
                               id + strlen(option_ids[option]));
                listed = option == 0;
            }
        }
        if (listed) {
            write_key(doc, shown, &fields[key]);
        }
    }
}

static void write_all_keys(document *doc)
{
    static const char *const sections[][2] = {
        {"workloads", "A list, or the path of a CSV whose columns are workload keys."},
        {"defaults", "Workload keys for every workload that does not give its own."},
        {"prices", "Your own prices, written as in a file for --pricing."},
        {"other_spend", "A list of the spend that is not on a Spark workload."},
        {"left_out", "A list of what an import could not price."}};
    buffer *out = &doc->file;
    buffer_puts(out, "A scenario's keys:\n");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        write_entry(out, sections[i][0], KEY_INDENT, sections[i][1]);
    }
    write_keys(doc, LEVEL_SCENARIO);
    buffer_puts(out, "\nThe keys of a line of other_spend:\n");
    for (line_part part = 0; part < LINE_KEYS; part++) {
        const field *info = &fields[line_key(0, part)];
        write_key(doc, strchr(info->path, '.') + 1, info);
    }
    buffer_puts(out, "\nA workload's keys:\n");
    write_keys(doc, LEVEL_WORKLOAD);
    for (size_t i = 0; i < SPELLING_COUNT; i++) {
        write_key(doc, spellings[i].info.path, &spellings[i].info);
    }
    buffer_puts(out, "\nValues:\n");
    for (measure kind = MEASURE_SHARE; kind <= MEASURE_SIZE; kind++) {
        write_entry(out, "", VALUE_INDENT, measure_example(kind));
    }
    write_entry(out, "", VALUE_INDENT,
                "any number may be uncertain: \"30m to 2h\", {\"min\", \"mode\", \"max\"} or "
                "{\"samples\": [...]}");
    write_entry(out, "", VALUE_INDENT,
                "any number may be assumed: \"assumed 30\", \"assumed 30 from 20 to 60 because "
                "TEXT\" or {\"assumed\", \"low\", \"high\", \"because\"}");
}

exit_status run_help(invocation *call)
{
    const char *topic = call->args.operand_count > 0 ? call->args.operands[0] : NULL;
    const command *about = NULL;
    if (topic != NULL && strcmp(topic, "keys") == 0) {
        write_all_keys(call->doc);
    } else if (topic == NULL || command_find(call->menu, topic, &about, &call->err)) {
        help_write(call->menu, about, &call->doc->file);
    } else {
        return EXIT_BAD_COMMAND_LINE;
    }
    return EXIT_DONE;
}
