/* Commands: words in, a document out. Their table serves the command line, the REPL, the library,
 * help and completion. Nothing here prints, or knows of a terminal. */
#ifndef COMMAND_COMMANDS_H
#define COMMAND_COMMANDS_H

#include "analysis/simulation.h"
#include "base/currency.h"
#include "base/date.h"
#include "base/hooks.h"
#include "command/arguments.h"
#include "report/render/render.h"
#include "report/save.h"
#include "scenario/scenario.h"

typedef enum { EXIT_DONE, EXIT_BAD_INPUT, EXIT_BAD_COMMAND_LINE, EXIT_CHECK_FAILED } exit_status;

static inline exit_status exit_for(bool ok)
{
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

typedef struct command command;

typedef struct {
    const command *rows;
    size_t count;
} command_table;

/* The commands that a client offers. */
typedef struct {
    uint32_t place;    /* AT_SHELL or IN_REPL */
    command_table own; /* beside those that every client has */
} command_menu;

/* The scenario as the REPL last loaded or saved it. */
#define SAVED_SNAPSHOT "saved"

/* Where the user's default overlay is. Only a client may look at the environment for that. */
typedef struct {
    const char *path; /* NULL for none */
    bool is_named;    /* by the user, so it must be there */
} overlay_place;

/* What a command works with. A client gives it a menu and an empty document, and may give it a
 * session, prices, a default overlay, hooks and files. */
typedef struct {
    command_menu menu;
    const command *chosen; /* NULL until the words have named one */
    struct session *repl;  /* NULL on the command line */
    /* Gives NULL where there is no such snapshot. Only the REPL has it. */
    const scenario *(*find_snapshot)(const struct session *repl, const char *name);
    const char *line;        /* in the REPL, what follows the command's name */
    arguments args;          /* without the FILE of a command that reads a scenario */
    exchange_rates exchange; /* of --rate */
    catalog prices;          /* with the overlays of --pricing */
    overlay_place default_overlay;
    const scenario *source;   /* with the edits of --set; in the REPL, the open one */
    const work_hooks *hooks;  /* may be NULL */
    const file_source *files; /* to open every input through; may be NULL */
    file_source own_files;    /* the same, once it reads workbooks too */
    document *doc;            /* to be filled; it holds all of the above until it is rendered */
    save_permit workbook;     /* with a path, the document is saved there in place of being shown */
    bool has_report;          /* a command sets it where it fails, and yet has a document to show */
    tco_error err;
} invocation;

enum {
    AT_SHELL = 1U << 0U,
    IN_REPL = 1U << 1U,
    READS_SCENARIO = 1U << 2U,  /* at the shell, a FILE comes before its operands */
    TAKES_LINE = 1U << 3U,      /* it has no options, and parts its own words */
    OPENS_SCENARIOS = 1U << 4U, /* its operands may be scenarios' files */
    QUOTES_SCENARIO = 1U << 5U  /* it shows or writes the scenario's values as they were written */
};

/* What Tab offers for an operand. */
typedef enum {
    OFFER_NOTHING,
    OFFER_COMMANDS,
    OFFER_PATHS,
    OFFER_OPTIONS,
    OFFER_WORKLOADS,
    OFFER_SNAPSHOTS,
    OFFER_PRICES,
    OFFER_QUERIES,
    OFFER_FILES
} operand_offer;

struct command {
    const char *name;
    uint32_t traits;
    operand_offer operand_kind;
    const char *operands; /* as help shows them */
    size_t least_operands, most_operands;
    flag_set flags;
    exit_status (*run)(invocation *call);
    const char *summary, *description;
    const char *const *examples; /* NULL-terminated; the REPL's help leaves out "tco" and FILE */
};

#define FLAGS_OF_ANY_COMMAND (FLAG(HELP) | FLAG(VERSION))
#define FLAGS_OF_IMPORT                                                                            \
    (FLAG(SINCE) | FLAG(UNTIL) | FLAG(NET_DISCOUNT) | FLAG(SPOT_DISCOUNT) | FLAG(CLOUD) |          \
     FLAG(HOME_REGION) | FLAG(TIER) | FLAG(INSTANCE) | FLAG(RUNTIME) | FLAG(RUNS) | FLAG(DBUS) |   \
     FLAG(DRIVER) | FLAG(TARGET) | FLAG(VAR))
#define EXAMPLES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* From index 0; NULL past the last. */
const command *command_at(command_menu menu, size_t index);
bool command_find(command_menu menu, const char *name, const command **found, tco_error *err);
/* Those that it takes beside its own, for evidence in the place of a scenario. */
flag_set command_import_flags(command_menu menu, const command *about);

/* For a client that opens a file without invocation_run(). */
void invocation_reach_files(invocation *call);
/* Runs words[0] with the rest, which are lent. It fills the document, and on failure `err`. */
exit_status invocation_run(invocation *call, size_t count, char *const *words);
/* The format that the words ask for, or else `usual`. */
output_format invocation_format(const invocation *call, output_format usual);
/* Adds the document to `out` if there is one to show, and its messages, a line each, in any case.
 * `usual` holds where the words ask for nothing else. False when memory runs out, or
 * the hooks stop a table that is priced as it is written. */
bool invocation_render(invocation *call, render_options usual, buffer *out, buffer *messages);
/* With its document, prices and arguments. */
void invocation_free(invocation *call);

/* Applies each --set, in order. */
bool apply_sets(const arguments *args, scenario *source, tco_error *err);

/* --draws, --seed and --threads; `how` comes with its default draws. */
bool read_simulation(const arguments *args, simulation *how, tco_error *err);

/* NULL is fine. */
bool check_workbook_name(const char *path, tco_error *err);
/* A permit to write, with --force taken into account. Without a path, the permit has none. */
bool permit_output(invocation *call, save_request request, save_permit *out);
bool permit_workbook(invocation *call, const char *path, save_permit *out);
/* The answer of a command that has written a file. */
void report_written(document *doc, const char *path);

bool read_threads(const arguments *args, size_t *threads, tco_error *err);
/* Without --top, people see `usual` rows and programs get all. With 0, both get all. */
bool read_row_limit(const arguments *args, flag_id top, size_t usual, row_limit *limit,
                    tco_error *err);
/* For a next step: those of the flags that were given, as shell words with a space before each.
 * They must all take a value. */
const char *repeat_flags(const invocation *call, flag_set wanted);
/* --since and --until. */
bool read_days(const arguments *args, day_range *days, tco_error *err);
/* `tco prices import` or `tco prices sources`. */
bool is_about_feeds(const invocation *call);

exit_status run_scenario(invocation *call);
exit_status run_explain(invocation *call);
exit_status run_breakeven(invocation *call);
exit_status run_sweep(invocation *call);
exit_status run_sensitivity(invocation *call);
exit_status run_risk(invocation *call);
exit_status run_plan(invocation *call);
exit_status run_commit(invocation *call);
exit_status run_advise(invocation *call);
exit_status run_export(invocation *call);
exit_status run_diff(invocation *call);
exit_status run_check(invocation *call);
exit_status run_usage(invocation *call);
exit_status run_track(invocation *call);
exit_status run_import(invocation *call);
exit_status run_sql(invocation *call);
exit_status run_feed_import(invocation *call); /* of the vendors' feeds, or of list_prices */
exit_status run_feed_script(invocation *call);
exit_status run_waste(invocation *call);
exit_status run_prices(invocation *call);
exit_status run_init(invocation *call);
exit_status run_schema(invocation *call);
exit_status run_help(invocation *call);

/* With NULL, of all the menu's commands. */
void help_write(command_menu menu, const command *about, buffer *out);

#endif
