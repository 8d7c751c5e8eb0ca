/* A command's options and operands, read as GNU tools read them. */
#ifndef COMMAND_ARGUMENTS_H
#define COMMAND_ARGUMENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/units.h"

typedef enum {
    FLAG_BY,
    FLAG_REPORT,
    FLAG_SINCE,
    FLAG_UNTIL,
    FLAG_NET_DISCOUNT,
    FLAG_ALERT,
    FLAG_MONTH,
    FLAG_AGAINST,
    FLAG_RULES,
    FLAG_MONTHS_AHEAD,
    FLAG_TOTAL_BUDGET,
    FLAG_COMMIT_LEFT,
    FLAG_ROWS,
    FLAG_INTO,
    FLAG_SCENARIO_OUTPUT,
    FLAG_INSTANCE,
    FLAG_DRIVER,
    FLAG_RUNTIME,
    FLAG_RUNS,
    FLAG_LOGGED_RUNS,
    FLAG_RUNS_FROM,
    FLAG_DBUS,
    FLAG_TARGET,
    FLAG_VAR,
    FLAG_SPOT_DISCOUNT,
    FLAG_BUDGET,
    FLAG_MAX_RUN_COST,
    FLAG_MAX_DBU_RATE,
    FLAG_SLA,
    FLAG_ALLOW_UNTESTED,
    FLAG_HOME_REGION,
    FLAG_OUTPUT,
    FLAG_OFFER,
    FLAG_DISCOUNT,
    FLAG_MONTHS,
    FLAG_OVERAGE,
    FLAG_VARY,
    FLAG_MEASURE,
    FLAG_POINTS,
    FLAG_LOG,
    FLAG_SWING,
    FLAG_DRAWS,
    FLAG_SEED,
    FLAG_THREADS,
    FLAG_OPTION,
    FLAG_MAX_INCREASE,
    FLAG_SET,
    FLAG_PRICING,
    FLAG_RATE,
    FLAG_CURRENCY,
    FLAG_EXPLAIN,
    FLAG_WORKLOADS,
    FLAG_TOP,
    FLAG_CLOUD,
    FLAG_REGION,
    FLAG_TIER,
    FLAG_REGIONS,
    FLAG_SOURCES,
    FLAG_FORCE,
    FLAG_OVERLAY,
    FLAG_NOTES,
    FLAG_FORMAT,
    FLAG_TEXT_FORMAT,
    FLAG_COLOR,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
} flag_id;

__extension__ typedef unsigned __int128 flag_set;
#define FLAG(name) ((flag_set)1 << FLAG_##name)
_Static_assert(FLAG_COUNT <= 8 * sizeof(flag_set), "a flag_set has a bit for each flag");

static inline bool flag_set_has(flag_set set, flag_id id)
{
    return (set >> (uint32_t)id & 1U) != 0;
}

typedef struct {
    const char *name;
    char letter;                /* or 0 */
    bool optional;              /* the argument is */
    const char *argument;       /* what help calls it; NULL where there is none */
    const char *const *choices; /* of the argument, where they are fixed */
    const char *help;
} flag;

#define TO_SAVE_A_PAGE "to save a report as a page, add --format html > costs.html"

extern const flag flags[FLAG_COUNT];
extern const char *const report_names[]; /* of `tco usage` */

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } color_choice;

typedef struct {
    flag_id id;
    const char *value; /* NULL where none was given */
    size_t choice;
} given_flag;

typedef struct {
    given_flag *given; /* in order */
    size_t given_count;
    char **operands;
    size_t operand_count;
    arena memory;
} arguments;

/* The words after the command's name, which are lent. Free out->memory whether or not this
 * succeeds. */
bool arguments_parse(size_t count, char *const *words, flag_set accepted, arguments *out,
                     tco_error *err);

/* The last time that the flag was given, or NULL. */
const given_flag *argument_given(const arguments *args, flag_id id);
size_t argument_choice(const arguments *args, flag_id id, size_t fallback);
const char *argument_text(const arguments *args, flag_id id);
/* Fills `found` with up to `most` of the times that the flag was given, and counts all. */
size_t argument_all(const arguments *args, flag_id id, const given_flag **found, size_t most);
/* Both leave the result as it is where `given` is NULL. */
bool flag_amount(const given_flag *given, amount_rule rule, double *amount, tco_error *err);
bool flag_count(const given_flag *given, double least, double most, size_t *count, tco_error *err);

#endif
