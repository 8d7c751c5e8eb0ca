/* A workload's keys, from its billed runs. */
#include "base/order.h"
#include "import/bill/billed_runs.h"
#include "scenario/runtime.h"
#include "scenario/samples.h"

static const double SIZE_TOLERANCE = 0.005;
/* What an option's failed runs may add to its cost before they count. */
static const double FAILURES_TOLERANCE = 0.05;
static const double SCALE_WORTH_NOTING = 0.05;

/* How a job's runs are written. The model weighs the noise of runs that are compared, so they are
 * samples however few or alike they are. */
typedef enum {
    RUNS_ALONE,
    RUNS_COMPARED,
    RUNS_COMPARED_BY_COST /* as clusters of unlike size: a run's time is in step with its node-hours
                           */
} run_use;

/* Samples scaled to this mean; or the mean alone, where they are many and not compared. */
static void write_spread(const run_keys *to, key_id key, const double *samples, size_t count,
                         double mean, run_use use)
{
    double scaled[MAX_SAMPLES];
    double sum = 0;
    count = use == RUNS_ALONE && count > MAX_SAMPLES ? 0 : smaller(count, MAX_SAMPLES);
    bool usable = true;
    for (size_t i = 0; i < count; i++) {
        sum += samples[i];
        usable = usable && samples[i] >= 0;
    }
    usable = usable && sum > 0;
    for (size_t i = 0; usable && i < count; i++) {
        scaled[i] = samples[i] * mean * (double)count / sum;
    }
    observe_samples(to->seen, key, usable ? scaled : &mean, usable ? count : 1, use != RUNS_ALONE);
}

static size_t run_samples(const billed_runs *sum, run_use use)
{
    return use != RUNS_ALONE || (double)sum->runs_or_days == sum->runs ? sum->runs_or_days : 0;
}

static void write_runtime(const run_keys *to, const billed_runs *sum, key_id key, double hours,
                          run_use use)
{
    if (use == RUNS_COMPARED_BY_COST) {
        write_spread(to, key, sum->hour_samples, sum->runs_or_days, hours, use);
    } else {
        write_spread(to, key, sum->duration_samples, sum->timed, hours, use);
    }
}

static void write_cluster(const run_keys *to, const billed_runs *sum, key_id runtime, run_use use)
{
    const cluster_shape shape = billed_cluster_observe(to, sum);
    if (isnan(billed_runs_duration(sum))) {
        write_spread(to, KEY_NODE_HOURS, sum->hour_samples, run_samples(sum, use),
                     sum->hours / sum->runs, use);
        return;
    }
    write_runtime(to, sum, runtime, shape.hours, use);
    if (fabs(shape.hours / billed_runs_duration(sum) - 1) > 1e-6) {
        buffer_printf(
            to->note,
            " Its runtime is the time that bills DBUs. From start to end, a run takes %s.",
            format_duration(billed_runs_duration(sum)).text);
    }
}

static bool fits_serverless(const account *billed, const billed_runs *sum)
{
    const price_kind kind = PRICE_SERVERLESS_MAX_RUNTIME;
    return billed_runs_duration(sum) <=
           catalog_find(billed->request.prices, &billed->rates.items[sum->rates_number].where, kind,
                        catalog_item_named(price_kinds[kind].items[0]))
               .value;
}

static double dbus_per_run(const billed_runs *sum)
{
    return sum->dbus / sum->runs;
}

static double mean_size(const billed_runs *sum)
{
    return sum->sizes / (double)sum->runs_or_days;
}

static bool same_types(const billed_runs *a, const billed_runs *b)
{
    uint64_t type_bits[2] = {0, 0};
    for (size_t i = 0; i < a->types.count && a->types.count == b->types.count; i++) {
        type_bits[0] |= a->types.items[i].rates->node_type_bits;
        type_bits[1] |= b->types.items[i].rates->node_type_bits;
    }
    return type_bits[0] != 0 && type_bits[0] == type_bits[1];
}

/* A job's typical runs on another option. */
typedef struct {
    billed_runs sum;
    bool is_used;
    double scale;       /* on what a run took, for growth since and for today's atypical runs */
    double factor;      /* the same, and for its failures */
    const char *unfair; /* why they measure nothing; else NULL */
    const char *doubt;  /* why what they measure is only assumed; else NULL */
    double least, most; /* of what they cost, as a share of that; NaN where it could be anything */
} other_runs;

static bool has_serverless(const billed_runs *a, const billed_runs *b)
{
    return a->line.option == OPTION_SERVERLESS || b->line.option == OPTION_SERVERLESS;
}

/* A trial's failures may or may not come again, so the range has both, beyond the runs' noise. */
static void allow_for_failures(other_runs *other, double excess)
{
    sampled_part runs = {.slope = 1};
    for (size_t i = 0; i < smaller(other->sum.runs_or_days, MAX_SAMPLES); i++) {
        samples_add(&runs.runs, other->sum.dbu_samples[i]);
    }
    other->doubt = "some of its runs there failed, and more may";
    other->factor = excess;
    if (runs.runs.count >= SAMPLES_FEWEST) {
        other->least =
            (1 - samples_noise(&runs, 1, SAMPLES_COMPARED, true) / runs.runs.mean) / excess;
        other->most = 1 + samples_noise(&runs, 1, SAMPLES_COMPARED, false) / runs.runs.mean;
    }
}

/* `amount` rises with the cost of the other runs, or for a speed-up falls. */
static void write_doubted(const run_keys *to, key_id key, double amount, const other_runs *other)
{
    if (!(other->least > 0 && isfinite(other->most))) {
        observe_placeholder(to->seen, key, amount, other->doubt);
    } else if (key_is_speedup(key)) {
        observe_range(to->seen, key, amount, amount / other->most, amount / other->least,
                      other->doubt);
    } else {
        observe_range(to->seen, key, amount, amount * other->least, amount * other->most,
                      other->doubt);
    }
}

/* `typical` is those of today's runs that are. */
static void judge_other_runs(other_runs *other, const resource_history *history,
                             const billed_runs *today, const billed_runs *typical)
{
    const billed_runs *sum = &other->sum;
    const bool is_thin = sum->runs < SAMPLES_FEWEST || today->runs < SAMPLES_FEWEST;
    const double excess = (1 + sum->failed_dbus / sum->dbus) /
                          (typical->dbus > 0 ? 1 + typical->failed_dbus / typical->dbus : 1);
    if (sum->last >= &history->runs_or_days.items[history->set_up]) {
        other->unfair = "its runs there go on beside today's, and may do other work";
    } else if ((is_thin && !runs_may_be_same_work(dbus_per_run(today), dbus_per_run(sum))) ||
               typical->runs_or_days == 0) {
        other->unfair = "its runs there are too unlike today's to compare";
    } else if (!has_serverless(today, sum) && !same_types(today, sum)) {
        other->unfair = "its runs there were on other node types";
    } else if (history->alternates) {
        other->doubt = "it went back and forth between engines, which may have done other work";
        other->factor = fmax(excess, 1);
    } else if (excess > 1 + FAILURES_TOLERANCE) {
        allow_for_failures(other, excess);
    }
    if (other->unfair == NULL) {
        other->scale =
            dbus_per_run(today) / dbus_per_run(typical) * mean_size(typical) / mean_size(sum);
        other->factor *= other->scale;
    }
}

/* Whether the other engine's runtime stands as it was measured, at today's size. */
static bool is_same_size(const run_keys *to, const billed_runs *base, const billed_runs *other)
{
    return !isnan(billed_runs_duration(other)) &&
           fabs((billed_cluster_shape(to, other).workers + 1) /
                    (billed_cluster_shape(to, base).workers + 1) -
                1) <= SIZE_TOLERANCE;
}

/* Without a size, another engine's time can only be a speed-up. Each sample is the ratio of a run
 * on one engine to a run on the other, so that it has the noise of both. */
static void write_speedup(const run_keys *to, const billed_runs *base, const billed_runs *other,
                          double speedup)
{
    double ratios[MAX_SAMPLES];
    const size_t count = smaller(smaller(base->runs_or_days, other->runs_or_days), MAX_SAMPLES);
    for (size_t i = 0; i < count; i++) {
        const double ratio = base->hour_samples[i] / other->hour_samples[i];
        ratios[i] = isfinite(ratio) && ratio > 0 ? ratio : -1;
    }
    write_spread(to, speedup_key(other->line.option), ratios, count, speedup, RUNS_COMPARED);
}

static void write_other_engine(const run_keys *to, const billed_runs *base,
                               const billed_runs *typical, const other_runs *other, run_use use)
{
    const billed_runs *sum = &other->sum;
    const option_id option = sum->line.option;
    const double speedup = base->hours / base->runs / (other->factor * sum->hours / sum->runs);
    if (other->doubt != NULL) {
        write_doubted(to, speedup_key(option), speedup, other);
    } else if (isnan(billed_runs_duration(base))) {
        write_speedup(to, typical, sum, speedup);
    } else {
        write_runtime(to, sum, runtime_key(option),
                      use == RUNS_COMPARED ? billed_cluster_shape(to, sum).hours * other->factor
                                           : billed_cluster_shape(to, base).hours / speedup,
                      use);
    }
}

static void write_serverless(const run_keys *to, const billed_runs *sum, double factor,
                             key_id runtime, run_use use)
{
    observe_amount(to->seen, KEY_SERVERLESS_MODE,
                   sum->line.mode != MODE_UNSTATED ? (double)sum->line.mode : NAN);
    write_spread(to, KEY_SERVERLESS_DBUS, sum->dbu_samples, run_samples(sum, use),
                 dbus_per_run(sum) * factor, use);
    if (runtime != KEY_NONE && fits_serverless(to->billed, sum)) {
        write_runtime(to, sum, runtime, billed_runs_duration(sum), RUNS_ALONE);
    }
}

/* Classic and Photon; then serverless in the mode that it had last, and in the other. */
enum { ON_ENGINES = 2, IN_OTHER_MODE, LINES_BILLED };

static bool is_fair(const other_runs *each)
{
    return each->is_used && each->unfair == NULL;
}

static void write_on_cluster(const run_keys *to, const billed_runs *today,
                             const billed_runs *typical, const other_runs *on)
{
    const other_runs *engine = &on[today->line.option == OPTION_CLASSIC];
    const other_runs *serverless = &on[ON_ENGINES];
    run_use use = is_fair(engine) || is_fair(serverless) ? RUNS_COMPARED : RUNS_ALONE;
    if (is_fair(engine) && !is_same_size(to, today, &engine->sum)) {
        use = RUNS_COMPARED_BY_COST;
    }
    write_cluster(to, today, KEY_RUNTIME, use);
    if (is_fair(engine)) {
        write_other_engine(to, today, typical, engine, use);
    } else if (engine->is_used) {
        observe_placeholder(to->seen, speedup_key(engine->sum.line.option), 1, engine->unfair);
    }
    if (is_fair(serverless) && serverless->doubt != NULL) {
        write_doubted(to, KEY_SERVERLESS_DBUS, dbus_per_run(&serverless->sum) * serverless->factor,
                      serverless);
    } else if (is_fair(serverless)) {
        write_serverless(to, &serverless->sum, serverless->factor,
                         isnan(billed_runs_duration(today)) ? KEY_NONE
                                                            : runtime_key(OPTION_SERVERLESS),
                         RUNS_COMPARED);
    }
}

/* The cluster is that of the first engine that it was timed on. */
static void write_on_serverless(const run_keys *to, const billed_runs *today, const other_runs *on)
{
    const other_runs *base = NULL;
    for (const other_runs *each = on; each < on + ON_ENGINES; each++) {
        const billed_runs *sum = &each->sum;
        if (!is_fair(each) || isnan(billed_runs_duration(sum)) ||
            !fits_serverless(to->billed, today) || (base != NULL && !same_types(&base->sum, sum))) {
            continue;
        }
        const key_id key = runtime_key(sum->line.option);
        if (base == NULL) {
            base = each;
            write_cluster(to, sum, key, RUNS_COMPARED);
        }
        const double hours = billed_cluster_shape(to, &base->sum).hours * each->factor *
                             (sum->hours / sum->runs) / (base->sum.hours / base->sum.runs);
        if (each->doubt != NULL) {
            write_doubted(to, key, hours, each);
        } else {
            write_runtime(to, sum, key, hours,
                          each == base ? RUNS_COMPARED : RUNS_COMPARED_BY_COST);
        }
    }
    write_serverless(to, today, 1, KEY_RUNTIME,
                     base != NULL || is_fair(&on[IN_OTHER_MODE]) ? RUNS_COMPARED : RUNS_ALONE);
}

static void write_other_mode(const run_keys *to, const other_runs *other)
{
    const billed_runs *sum = &other->sum;
    const double dbus = dbus_per_run(sum) * other->factor;
    if (other->doubt != NULL) {
        write_doubted(to, KEY_OTHER_MODE_DBUS, dbus, other);
    } else {
        write_spread(to, KEY_OTHER_MODE_DBUS, sum->dbu_samples, sum->runs_or_days, dbus,
                     RUNS_COMPARED);
    }
}

static uint8_t last_mode(const account *billed, const resource_history *history)
{
    const history_piece *piece = history->runs_or_days.items[history->runs_or_days.count - 1].end;
    while (piece > history->runs_or_days.items->pieces) {
        if (billing_line_of(billed, --piece).option == OPTION_SERVERLESS) {
            return piece->mode;
        }
    }
    return MODE_UNSTATED;
}

static void note_other_runs(const other_runs *of, bool is_other_mode, buffer *note)
{
    buffer_printf(note, " It had %s on %s%s%s.", format_count(of->sum.runs, "run").text,
                  is_other_mode ? "Serverless in the other mode"
                                : option_labels[of->sum.line.option],
                  of->unfair != NULL ? ", but " : "", of->unfair != NULL ? of->unfair : "");
    if (fabs(of->scale - 1) >= SCALE_WORTH_NOTING) {
        buffer_printf(note, " Those are scaled by %s, to the size of today's runs.",
                      amount_format(round(of->scale * 100) / 100, MEASURE_FACTOR).text);
    }
}

bool billed_runs_observe(const run_keys *to, const resource_history *history,
                         const billed_runs *today, size_t comparable)
{
    if (option_is(today->line.option, TRAIT_WAREHOUSE)) {
        billed_warehouse_observe(to, today);
        return true;
    }
    const compute_type compute = today->line.compute;
    const uint8_t mode =
        today->line.option == OPTION_SERVERLESS ? today->line.mode : last_mode(to->billed, history);
    const billing_line lines[LINES_BILLED] = {
        {OPTION_CLASSIC, compute, MODE_UNSTATED},
        {OPTION_PHOTON, compute, MODE_UNSTATED},
        {OPTION_SERVERLESS, compute, mode},
        {OPTION_SERVERLESS, compute, mode != MODE_UNSTATED ? mode == MODE_STANDARD : MODE_COUNT}};
    /* A day on one engine does other work than a day on another. */
    const bool compares = today->is_pure && !history->by_day;
    other_runs on[LINES_BILLED]; /* too large to zero for each job */
    const billed_runs *typical = today;
    bool ok = true;
    for (size_t i = 0; i < LINES_BILLED; i++) {
        const bool is_today = billing_lines_equal(lines[i], today->line);
        memset(&on[i].sum.types, 0, sizeof on[i].sum.types);
        ok = ok && (!compares ||
                    billed_runs_sum(&on[i].sum, to->billed, history,
                                    is_today ? history->set_up : comparable, lines[i], true));
        typical = is_today && compares ? &on[i].sum : typical;
        on[i].is_used = ok && compares && !is_today && billed_runs_are_priced(&on[i].sum);
        on[i].factor = on[i].scale = 1;
        on[i].least = on[i].most = NAN;
        on[i].unfair = on[i].doubt = NULL;
    }
    for (other_runs *each = on; ok && each < on + LINES_BILLED; each++) {
        if (each->is_used) {
            judge_other_runs(each, history, today, typical);
            note_other_runs(each, each == &on[IN_OTHER_MODE], to->note);
        }
    }
    if (ok && today->line.option == OPTION_SERVERLESS) {
        write_on_serverless(to, today, on);
    } else if (ok) {
        write_on_cluster(to, today, typical, on);
    }
    if (ok && is_fair(&on[IN_OTHER_MODE]) &&
        observed_at(to->seen, KEY_SERVERLESS_MODE)->source != SOURCE_NONE) {
        write_other_mode(to, &on[IN_OTHER_MODE]);
    }
    for (size_t i = 0; i < LINES_BILLED; i++) {
        free(on[i].sum.types.items);
    }
    return ok;
}
