#include "import/merge.h"

#include <assert.h>
#include <string.h>

#include "base/error.h"
#include "base/order.h"
#include "base/text.h"
#include "base/value_text.h"
#include "catalog/machines.h"
#include "import/merge_key.h"
#include "scenario/runtime.h"

double merge_fixed_nodes(const draft *out, size_t row)
{
    const double nodes = row != NO_WORKLOAD ? merge_held_nodes(out, row) : NAN;
    return nodes == round(nodes) && isnan(draft_get(out, row, KEY_MAX_WORKERS).number) &&
                   (draft_has_fact(out, row, KEY_WORKERS) || draft_has_fact(out, row, KEY_NODES))
               ? nodes
               : NAN;
}

/* A whole average leaves no room for start-up, so another size is a resize. */
bool merge_is_same_cluster(double average, double nodes, double hours, bool has_startup)
{
    static const double LONGEST_STARTUP_HOURS = 10.0 / 60;
    const double starting = 1 - average / nodes;
    return fabs(average - round(average)) > 1e-3 &&
           (has_startup ? round(average) == nodes
                        : starting > 0 && starting <= fmin(0.5, LONGEST_STARTUP_HOURS / hours));
}

/* The same runs, range or assumption, times `factor`, as the duration `to`. */
static void restate(const merging *work, key_id from, key_id to, double factor)
{
    draft *out = work->out;
    const char *text = draft_get(out, work->row, from).text;
    figure value = scenario_figure(&out->result, from, work->row);
    observed_workload restated = {.out = out, .evidence = SOURCE_DEFINITION};
    if (value.shape == SHAPE_SAMPLES && !value.is_assumed) {
        arena memory = {0};
        size_t count = 0;
        const double *samples = value_samples(text, &fields[from].rule, &memory, &count);
        double *hours = samples != NULL ? arena_alloc(&memory, count, sizeof *hours) : NULL;
        for (size_t i = 0; hours != NULL && i < count; i++) {
            hours[i] = samples[i] * factor;
        }
        if (draft_check_memory(out, hours != NULL)) {
            observe_samples(&restated, to, hours, count, true);
        }
        arena_free(&memory);
    } else {
        buffer because = {0};
        value_write_because(text, &because);
        value = (figure){value.shape,        value.is_assumed,    value.estimate * factor,
                         value.low * factor, value.mode * factor, value.high * factor};
        observe_figure(&restated, to, &value, because.length > 0 ? because.data : NULL);
        buffer_free(&because);
    }
    if (!out->failed) {
        merge_set(work, to, observed_at(&restated, to)->content);
    }
}

/* A bill gives the average size over a run's whole time. Where a definition's size explains that,
 * the node-hours stand, and the rest of the time is start-up. Gives whether it does. */
static bool split_off_startup(const merging *work, key_id today, double average, double nodes)
{
    static const key_id times[] = {KEY_RUNTIME, KEY_RUNTIME_OF + OPTION_CLASSIC,
                                   KEY_RUNTIME_OF + OPTION_PHOTON, KEY_STARTUP};
    draft *out = work->out;
    const double hours = draft_get(out, work->row, today).number;
    const bool has_startup = draft_get(out, work->row, KEY_STARTUP).number > 0;
    if (today == KEY_NODE_HOURS || !isnan(draft_get(out, work->row, KEY_MAX_WORKERS).number) ||
        observed_at(work->seen, KEY_MAX_WORKERS)->content.number > 0 ||
        !merge_is_same_cluster(average, nodes, hours, has_startup)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (sheet_has(&out->result.workloads, times[i], work->row)) {
            restate(work, times[i], times[i], average / nodes);
        }
    }
    merge_set(work, KEY_WORKERS, observed_at(work->seen, KEY_WORKERS)->content);
    if (!has_startup) {
        name_tally_add(&out->started, scenario_name(&out->result, work->row));
    }
    return true;
}

/* A rate that was given for one instance type lapses with it. A driver of the workers' type needs
 * no key, unless the defaults have another. */
static void merge_machine_keys(const merging *work)
{
    observed_workload *seen = work->seen;
    const observed_value *instance = observed_at(seen, KEY_INSTANCE);
    observed_value *driver = observed_at(seen, KEY_DRIVER);
    if (!merge_wins(work, KEY_INSTANCE)) {
        return;
    }
    const char *held_driver = draft_get(work->out, work->row, KEY_DRIVER).text;
    if (driver->source == SOURCE_NONE) {
        const bool names_it =
            sheet_has(&work->out->result.defaults, KEY_DRIVER, 0) ||
            (held_driver != NULL && name_equal(held_driver, instance->content.text));
        *driver =
            (observed_value){names_it ? instance->content : (cell){NAN, NULL}, instance->source};
    }
    if (work->row == NO_WORKLOAD || merge_agrees(work, KEY_INSTANCE, KEY_INSTANCE)) {
        return;
    }
    for (key_id key = KEY_VM_USD_PER_HOUR; key_replaces_rate(key); key++) {
        if (sheet_has(&work->out->result.workloads, key, work->row)) {
            *observed_at(seen, key) = (observed_value){{NAN, NULL}, instance->source};
            (void)merge_key(work, key);
        }
    }
}

/* A spot discount would replace what was paid. Only leaving spot is sure to have changed that. */
static void keep_paid_rates(const merging *work)
{
    observed_value *spot = observed_at(work->seen, KEY_SPOT_DISCOUNT);
    const bool leaves_spot = spot->source == SOURCE_DEFINITION && spot->content.number == 0 &&
                             draft_get(work->out, work->row, KEY_PAID_SPOT_SHARE).number > 0.5;
    if (draft_get(work->out, work->row, KEY_PAID_WORKER).number >= 0) {
        if (leaves_spot) {
            const path_target target = {PATH_WORKLOAD, KEY_SPOT_DISCOUNT, work->row, work->row + 1,
                                        NULL};
            tco_error why;
            (void)draft_check(work->out, scenario_set_at(&work->out->result, &target, "0%", &why),
                              &why);
        }
        spot->source = SOURCE_NONE;
    }
}

/* Setting `workers` removes the range that it was an average in. That holds while the evidence
 * gives no other, and the new average is inside it. */
static void merge_size(const merging *work)
{
    const cell ends[] = {draft_get(work->out, work->row, KEY_MIN_WORKERS),
                         draft_get(work->out, work->row, KEY_MAX_WORKERS)};
    const double workers = observed_at(work->seen, KEY_WORKERS)->content.number;
    const bool is_silent = observed_at(work->seen, KEY_MAX_WORKERS)->source == SOURCE_NONE;
    if (merge_key(work, KEY_WORKERS) && work->row != NO_WORKLOAD && is_silent &&
        workers >= ends[0].number && workers <= ends[1].number) {
        merge_set(work, KEY_MIN_WORKERS, ends[0]);
        merge_set(work, KEY_MAX_WORKERS, ends[1]);
    }
}

/* A runtime that the evidence does not give is held through any change of machines, size or engine.
 */
static void merge_cluster(merging *work)
{
    draft *out = work->out;
    const char *name = scenario_name(&out->result, work->row);
    const key_id today = runtime_today(&out->result, work->row).key;
    const bool holds =
        today != KEY_NONE && !merge_wins(work, KEY_RUNTIME) && !merge_wins(work, KEY_NODE_HOURS);
    const double old_nodes = merge_held_nodes(out, work->row);
    const observed_value size = *observed_at(work->seen, KEY_WORKERS);
    /* Logs measure the cluster that the workload had all along. */
    const bool is_stated = size.source == SOURCE_DEFINITION;
    const bool resized =
        is_stated && !isnan(old_nodes) && !merge_is_close(size.content.number + 1, old_nodes) &&
        !(holds && split_off_startup(work, today, old_nodes, size.content.number + 1));
    if (holds && resized && today == KEY_NODE_HOURS) {
        restate(work, KEY_NODE_HOURS, KEY_RUNTIME, 1 / old_nodes);
    }
    if (holds && is_stated && isnan(old_nodes) && today == KEY_NODE_HOURS) {
        name_tally_add(&out->sized, name);
    }
    const bool had_type = draft_get(out, work->row, KEY_INSTANCE).text != NULL;
    bool retyped = merge_key(work, KEY_INSTANCE);
    retyped = (merge_key(work, KEY_DRIVER) || retyped) && had_type;
    if (holds && (resized || retyped)) {
        name_tally_add(&out->resized, name);
    }
    merge_size(work);
    if (merge_key(work, KEY_CURRENT)) {
        work->current = scenario_current(&out->result, work->row);
        if (holds && !runtime_is_measured(&out->result, work->row, work->current)) {
            name_tally_add(&out->moved, name);
        }
    }
}

/* A name that is taken gets the detail, and then a number. */
static const char *add_name(draft *out, const workload_identity *id)
{
    buffer *chosen = &out->scratch;
    const size_t before = key_count(&out->new_names);
    /* The number starts past the workloads so far, so that many of one name take no longer. */
    for (size_t tries = 0;; tries++) {
        buffer_clear(chosen);
        buffer_add(chosen, id->name, workload_name_length(id->name));
        if (tries > 0 && id->detail != NULL) {
            buffer_printf(chosen, " (%.80s)", id->detail);
        }
        if (tries > (id->detail != NULL ? 1U : 0U) || chosen->length == 0) {
            buffer_printf(chosen, " #%zu", out->result.workloads.rows + before + tries);
        }
        if (!draft_check_memory(out, !chosen->failed)) {
            return "";
        }
        text_make_printable(chosen->data);
        const char *clean = text_trim(chosen->data, strlen(chosen->data));
        size_t unused = 0;
        if (*clean != '\0' && !scenario_has_workload(&out->result, clean, &unused) &&
            (!draft_check_memory(out, key_add(&out->new_names, clean, strlen(clean)) != NO_KEY) ||
             key_count(&out->new_names) > before)) {
            return draft_keep(out, clean);
        }
    }
}

/* What the work uses only grows. GPUs are the exception, as a definition or Photon rules them out.
 */
static void join_uses(const merging *work, option_id option)
{
    observed_value *uses = observed_at(work->seen, KEY_USES);
    const observed_value *instance = observed_at(work->seen, KEY_INSTANCE);
    uint32_t used = (uint32_t)draft_get(work->out, work->row, KEY_USES).number;
    if (instance->source == SOURCE_DEFINITION || option == OPTION_PHOTON) {
        used &= ~(uint32_t)USES_GPU;
    }
    if (option == OPTION_CLASSIC && instance->source != SOURCE_NONE &&
        instance->content.text != NULL && type_has_gpus(instance->content.text)) {
        used |= USES_GPU;
        uses->source = uses->source != SOURCE_NONE ? uses->source : instance->source;
    }
    uses->content.number = (uint32_t)uses->content.number | used;
}

const char *merge_workload(observed_workload *seen, const workload_identity *id, size_t row)
{
    draft *out = seen->out;
    const bool is_old = row != NO_WORKLOAD;
    const char *name = is_old ? scenario_name(&out->result, row) : add_name(out, id);
    merging work = {seen, out, row, is_old ? scenario_current(&out->result, row) : id->option};
    if (id->is_part && !id->runs_alone && draft_get(out, row, KEY_PART_OF).text == NULL) {
        observe_text(seen, KEY_PART_OF, id->job_name);
        observe_text(seen, KEY_CLUSTER, id->cluster);
    }
    /* No evidence shows Quanton in a Databricks cluster. */
    if (!is_old || work.current != OPTION_QUANTON_DATABRICKS || id->option != OPTION_CLASSIC) {
        observe_amount(seen, KEY_CURRENT, id->option);
    }
    join_uses(&work, id->option);
    if (out->failed) {
        return name;
    }
    merge_machine_keys(&work);
    keep_paid_rates(&work);
    if (is_old) {
        assert(!out->is_merged[row]);
        out->is_merged[row] = true;
        observed_at(seen, KEY_NOTE)->source = SOURCE_NONE;
        merge_cluster(&work);
    } else {
        merge_set(&work, KEY_NAME, (cell){0, name});
        observe_text(seen, KEY_WORKSPACE_ID, id->workspace_id);
        observe_text(seen, KEY_JOB_ID, id->job_id);
    }
    for (key_id key = KEY_NAME; key < KEY_COUNT; key++) {
        (void)merge_key(&work, key);
    }
    return name;
}
