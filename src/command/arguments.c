#include "command/arguments.h"

#include <string.h>

#include "analysis/compared_options.h"
#include "base/error.h"
#include "base/suggest.h"
#include "base/value.h"
#include "catalog/price.h"
#include "report/render/render.h"
#include "scenario/fields.h"

const char *const report_names[] = {"cost",       "photon",     "weekly",      "runs",
                                    "warehouses", "statements", "all-purpose", "cpu",
                                    "change",     "chargeback", "forecast",    NULL};
static const char *const text_format_names[] = {"text", "json", NULL}; /* as output_format */
static const char *const color_names[] = {"auto", "always", "never", NULL};

/* clang-format off */
const flag flags[FLAG_COUNT] = {
    [FLAG_BY] = {"by", 'b', false, "KEYS", NULL, "group by any of job, run, tag:KEY, sku, product, workspace, cluster, warehouse, pipeline, pool, endpoint, user, day, week and month, with commas between (default product)"},
    [FLAG_REPORT] = {"report", 'r', false, "REPORT", report_names, "cost (the default), change, chargeback, forecast, photon, weekly, runs, warehouses, statements, all-purpose or cpu"},
    [FLAG_SINCE] = {"since", 0, false, "DATE", NULL, "the first day to count, such as 2026-09-01"},
    [FLAG_UNTIL] = {"until", 0, false, "DATE", NULL, "the last day to count"},
    [FLAG_NET_DISCOUNT] = {"discount", 0, false, "SHARE", NULL, "your discount on Databricks' list prices"},
    [FLAG_ALERT] = {"alert", 0, false, "SHARE", NULL, "exit 3 if the last whole week is more than this above a usual one (default 20%)"},
    [FLAG_MONTH] = {"month", 0, false, "PERIOD", NULL, "a month such as 2026-10, or FIRST..LAST: for change, the later period (default: the last whole month); else the only days to count"},
    [FLAG_AGAINST] = {"against", 0, false, "PERIOD", NULL, "for change, the earlier period (default: the one just before)"},
    [FLAG_RULES] = {"rules", 0, false, "FILE", NULL, "for chargeback, your aliases, fallbacks and ways to spread cost"},
    [FLAG_MONTHS_AHEAD] = {"months", 0, false, "N", NULL, "for forecast, how many months (default 3; at most 36)"},
    [FLAG_TOTAL_BUDGET] = {"budget", 0, false, "USD", NULL, "for forecast, exit 3 if those months together are likely to cost more"},
    [FLAG_COMMIT_LEFT] = {"commit", 0, false, "USD", NULL, "for forecast, what is left of a Databricks commit as the first of them begins"},
    [FLAG_ROWS] = {"top", 0, false, "N", NULL, "list the N largest, or all with 0 (by default, reports show the first few and data has all)"},
    [FLAG_INTO] = {"into", 0, false, "SCENARIO", NULL, "add to the matching jobs of this scenario; its file changes only if -o names it"},
    [FLAG_SCENARIO_OUTPUT] = {"output", 'o', false, "FILE", NULL, "write to FILE, which must be new or the scenario of --into"},
    [FLAG_INSTANCE] = {"instance", 0, false, "TYPE", NULL, "the workers' instance type, for event logs that name none, and for definitions whose type has no price"},
    [FLAG_DRIVER] = {"driver", 0, false, "TYPE", NULL, "the driver's instance type, for event logs that name none (default: the workers')"},
    [FLAG_RUNTIME] = {"runtime", 0, false, "DURATION", NULL, "how long a run takes, for job definitions"},
    [FLAG_RUNS] = {"runs", 0, false, "N", NULL, "runs a month, for event logs, and for definitions that have no schedule"},
    [FLAG_LOGGED_RUNS] = {"runs", 0, false, "N", NULL, "how many times a month each job runs, for its waste in a year"},
    [FLAG_RUNS_FROM] = {"runs-from", 0, false, "FILE", NULL, "take each job's runs a month from this bill or scenario"},
    [FLAG_DBUS] = {"dbus", 0, false, "N", NULL, "the DBUs that a run is billed, for definitions of serverless jobs and pipelines"},
    [FLAG_TARGET] = {"target", 0, false, "NAME", NULL, "the target of a bundle; by default its one production target"},
    [FLAG_VAR] = {"var", 0, false, "NAME=VALUE", NULL, "the value of a bundle's variable (may be repeated)"},
    [FLAG_SPOT_DISCOUNT] = {"spot-discount", 0, false, "SHARE", NULL, "how much less you pay for spot workers than the on-demand price"},
    [FLAG_BUDGET] = {"budget", 0, false, "USD", NULL, "the most that the workloads and other spend may cost a month"},
    [FLAG_MAX_RUN_COST] = {"max-run-cost", 0, false, "USD", NULL, "the most that one run of any job may cost"},
    [FLAG_MAX_DBU_RATE] = {"max-dbu-per-hour", 0, false, "N", NULL, "the most DBUs an hour of any job's clusters, at their largest"},
    [FLAG_ALLOW_UNTESTED] = {"allow-untested", 0, false, NULL, NULL, "list the tests that cannot be made, but do not fail for them"},
    [FLAG_SLA] = {"sla", 0, false, "DURATION", NULL, "the longest acceptable runtime"},
    [FLAG_HOME_REGION] = {"region", 0, false, "REGION", NULL, "the region that the work runs in"},
    [FLAG_OUTPUT] = {"output", 'o', false, "FILE", NULL, "the file to write"},
    [FLAG_OFFER] = {"offer", 0, false, "USD:MONTHS:OFF", NULL, "an offer that you were quoted: the amount, the months and the discount (may be repeated)"},
    [FLAG_DISCOUNT] = {"discount", 0, false, "SHARE", NULL, "find the best amount to commit at this discount"},
    [FLAG_MONTHS] = {"months", 0, false, "N", NULL, "the term for --discount (default 12)"},
    [FLAG_OVERAGE] = {"overage", 0, false, "PRICE", overage_names, "the price of usage past the commit: list (the default) or discounted"},
    [FLAG_MEASURE] = {"measure", 'm', false, "COST", cost_metric_names, "the cost to compare: monthly (the default), plan for the plan's total, or npv for its present value"},
    [FLAG_VARY] = {"vary", 'v', false, "PATH[=VALUES]", NULL, "the input to vary: PATH, PATH=FROM..TO or PATH=A,B,C; a * before the values, or PATH=*, multiplies the present value"},
    [FLAG_POINTS] = {"points", 'n', false, "N", NULL, "how many values to try in a range (default 11); repeat it for a second input"},
    [FLAG_LOG] = {"log", 0, false, NULL, NULL, "space the values by equal factors, as in 1, 10, 100"},
    [FLAG_SWING] = {"swing", 0, false, "SHARE", NULL, "how far to move each input up and down (default 20%); a discount moves by that many points"},
    [FLAG_DRAWS] = {"draws", 'n', false, "N", NULL, "how many cases to simulate (at most 10,000,000); by default 100,000, or fewer once the answer for many workloads is settled"},
    [FLAG_SEED] = {"seed", 0, false, "N", NULL, "the seed of the simulation; the same one gives the same result (default 1)"},
    [FLAG_THREADS] = {"threads", 'j', false, "N", NULL, "how many threads to use (default: one for each processor)"},
    [FLAG_OPTION] = {"option", 0, false, "OPTION", option_ids, "price the work on this option, and not where it runs today"},
    [FLAG_MAX_INCREASE] = {"max-increase", 0, false, "LIMIT", NULL, "exit 3 if the cost rises by more: a percentage such as 5%, or dollars a month"},
    [FLAG_SET] = {"set", 's', false, "PATH=VALUE", NULL, "change a value; *1.2 multiplies it, and an empty one removes it (may be repeated)"},
    [FLAG_PRICING] = {"pricing", 'p', false, "FILE", NULL, "use your own prices from FILE in place of the list prices (may be repeated)"},
    [FLAG_RATE] = {"rate", 0, false, "CODE=USD", NULL, "the dollars for one unit of another currency, such as EUR=1.08 (may be repeated)"},
    [FLAG_CURRENCY] = {"currency", 0, false, "CODE", NULL, "show costs in this currency, at its --rate; prices, JSON and CSV stay in dollars"},
    [FLAG_EXPLAIN] = {"explain", 'e', true, "WORKLOAD", NULL, "show each formula with its numbers and sources, by default for the workload that costs most"},
    [FLAG_WORKLOADS] = {"workloads", 'w', false, NULL, NULL, "list every workload on every option"},
    [FLAG_TOP] = {"top", 0, false, "N", NULL, "list the N largest (default 5 workloads, 10 inputs or 7 changes)"},
    [FLAG_CLOUD] = {"cloud", 0, false, "CLOUD", cloud_names, "aws, azure or gcp"},
    [FLAG_REGION] = {"region", 0, false, "REGION", NULL, "a region, or all (default: us-east-1, eastus and us-central1)"},
    [FLAG_TIER] = {"tier", 0, false, "TIER", tier_names, "premium, enterprise or standard"},
    [FLAG_REGIONS] = {"list-regions", 0, false, NULL, NULL, "list the regions"},
    [FLAG_SOURCES] = {"sources", 0, false, NULL, NULL, "list the sources, with their licences"},
    [FLAG_FORCE] = {"force", 0, false, NULL, NULL, "replace the file to be written, whatever it holds"},
    [FLAG_OVERLAY] = {"overlay", 0, false, NULL, NULL, "print the schema of a file for --pricing, and not of a scenario"},
    [FLAG_NOTES] = {"notes", 0, false, NULL, NULL, "show every note, and not only the three that matter most"},
    [FLAG_FORMAT] = {"format", 'f', false, "FORMAT", format_names, "table (the default), json, csv, markdown or html"},
    [FLAG_TEXT_FORMAT] = {"format", 'f', false, "FORMAT", text_format_names, "text (the default), or json for a script"},
    [FLAG_COLOR] = {"color", 0, true, "WHEN", color_names, "auto (on a terminal, unless NO_COLOR is set), always or never"},
    [FLAG_HELP] = {"help", 'h', false, NULL, NULL, "show this help and exit"},
    [FLAG_VERSION] = {"version", 'V', false, NULL, NULL, "show the version and exit"},
};
/* clang-format on */

/* Not getopt_long(), whose state is global. */
typedef struct {
    char *const *next, *const *end;
    flag_set accepted;
    arguments *out;
    tco_error *err;
} word_reader;

/* `attached` is the value in the flag's own word, or NULL. */
static bool add_flag(word_reader *reader, flag_id id, const char *attached)
{
    const flag *info = &flags[id];
    const char *value = attached;
    if (info->argument == NULL && value != NULL) {
        return fail(reader->err, "option '--%s' doesn't allow an argument", info->name);
    }
    if (info->argument != NULL && !info->optional && value == NULL) {
        if (reader->next == reader->end) {
            return fail(reader->err, "option '--%s' requires an argument, %s", info->name,
                        info->argument);
        }
        value = *reader->next++;
    }
    given_flag *given = &reader->out->given[reader->out->given_count++];
    *given = (given_flag){id, value, COLOR_ALWAYS}; /* what --color alone means */
    if (id == FLAG_SET && (value == NULL || strchr(value, '=') == NULL)) {
        return fail(reader->err, "--set takes PATH=VALUE, such as discounts.dbu=20%%");
    }
    return info->choices == NULL || value == NULL ||
           choice_parse(value, info->choices, info->name, &given->choice, reader->err);
}

/* `started` has the flags whose names start as the word does. */
static bool fail_long_flag(const word_reader *reader, const char *word, flag_set started)
{
    const char *name = arena_copy(&reader->out->memory, word + 2, strcspn(word + 2, "="));
    if (name == NULL) {
        return fail_memory(reader->err);
    }
    suggestion nearest = {.typed = name};
    error_set(reader->err, TCO_BAD_INPUT,
              started != 0 ? "option '--%.80s' is ambiguous; write"
                           : "unrecognized option '--%.80s'",
              name);
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (flag_set_has(started, id)) {
            const bool is_first = (started & (((flag_set)1 << (uint32_t)id) - 1)) == 0;
            error_append(reader->err, "%s --%s", is_first ? "" : " or", flags[id].name);
        } else if (started == 0 && flag_set_has(reader->accepted, id)) {
            suggest_offer(&nearest, flags[id].name);
        }
    }
    return suggest_fail(&nearest, "", reader->err);
}

/* --NAME or --NAME=VALUE. A name may be cut short, as long as only one starts so. */
static bool read_long_flag(word_reader *reader, const char *word)
{
    const char *name = word + 2;
    const size_t length = strcspn(name, "=");
    const char *value = name[length] == '=' ? name + length + 1 : NULL;
    flag_set started = 0;
    flag_id last = FLAG_COUNT;
    for (flag_id id = 0; id < FLAG_COUNT && length > 0; id++) {
        if (flag_set_has(reader->accepted, id) && strncmp(flags[id].name, name, length) == 0) {
            if (flags[id].name[length] == '\0') {
                return add_flag(reader, id, value);
            }
            started |= (flag_set)1 << (uint32_t)id;
            last = id;
        }
    }
    const bool is_one = started != 0 && (started & (started - 1)) == 0;
    return is_one ? add_flag(reader, last, value) : fail_long_flag(reader, word, started);
}

/* A letter that needs a value takes the rest of its word, or else the next word. */
static bool read_letters(word_reader *reader, const char *letters)
{
    for (; *letters != '\0'; letters++) {
        flag_id id = 0;
        while (id < FLAG_COUNT &&
               !(flag_set_has(reader->accepted, id) && flags[id].letter == *letters)) {
            id++;
        }
        if (id == FLAG_COUNT) {
            const bool wants_file = *letters == 'o' && flag_set_has(reader->accepted, FLAG_FORMAT);
            return fail(reader->err, "invalid option -- '%c'%s", *letters,
                        wants_file ? "; " TO_SAVE_A_PAGE : "");
        }
        if (flags[id].argument != NULL && !flags[id].optional) {
            return add_flag(reader, id, letters[1] != '\0' ? letters + 1 : NULL);
        }
        if (!add_flag(reader, id, NULL)) {
            return false;
        }
    }
    return true;
}

bool arguments_parse(size_t count, char *const *words, flag_set accepted, arguments *out,
                     tco_error *err)
{
    size_t most_flags = 0; /* one word may hold several letters */
    for (size_t i = 0; i < count; i++) {
        most_flags += words[i][0] == '-' ? strlen(words[i]) : 0;
    }
    *out = (arguments){0};
    out->given = arena_alloc(&out->memory, most_flags + 1, sizeof *out->given);
    out->operands = arena_alloc(&out->memory, count + 1, sizeof *out->operands);
    bool ok = (out->given != NULL && out->operands != NULL) || fail_memory(err);
    word_reader reader = {words, words + count, accepted, out, err};
    for (bool flags_ended = false; ok && reader.next < reader.end;) {
        char *word = *reader.next++;
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            out->operands[out->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            ok = word[1] == '-' ? read_long_flag(&reader, word) : read_letters(&reader, word + 1);
        }
    }
    return ok;
}

const given_flag *argument_given(const arguments *args, flag_id id)
{
    for (size_t i = args->given_count; i-- > 0;) {
        if (args->given[i].id == id) {
            return &args->given[i];
        }
    }
    return NULL;
}

size_t argument_choice(const arguments *args, flag_id id, size_t fallback)
{
    const given_flag *given = argument_given(args, id);
    return given != NULL ? given->choice : fallback;
}

const char *argument_text(const arguments *args, flag_id id)
{
    const given_flag *given = argument_given(args, id);
    return given != NULL ? given->value : NULL;
}

bool flag_amount(const given_flag *given, amount_rule rule, double *amount, tco_error *err)
{
    const char *text = given != NULL ? given->value : NULL;
    return text == NULL ||
           (amount_read(&text, &rule, MARK_POINT, amount, err) &&
            (*text == '\0' || fail(err, "expected one value"))) ||
           fail_at(err, "--%s", flags[given->id].name);
}

bool flag_count(const given_flag *given, double least, double most, size_t *count, tco_error *err)
{
    double amount = (double)*count;
    const bool ok = flag_amount(given, (amount_rule){MEASURE_WHOLE, least, most}, &amount, err);
    *count = ok ? (size_t)amount : *count;
    return ok;
}

size_t argument_all(const arguments *args, flag_id id, const given_flag **found, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < args->given_count; i++) {
        if (args->given[i].id == id && count++ < most) {
            found[count - 1] = &args->given[i];
        }
    }
    return count;
}
