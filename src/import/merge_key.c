#include "import/merge_key.h"

#include <assert.h>
#include <string.h>

#include "base/error.h"
#include "base/order.h"
#include "base/text.h"
#include "base/value_text.h"
#include "scenario/key_words.h"
#include "scenario/runtime.h"

/* What the scenario has for a key, from the weakest. A workload of --into that leaves out a key
 * with a fallback has chosen that, as no spot_discount means on demand. */
typedef enum { HELD_NOTHING, HELD_ASSUMED, HELD_FACT } held_kind;

typedef enum { TOPIC_COST, TOPIC_DATA, TOPIC_LIMIT, TOPIC_COUNT } key_topic;

/* The strongest thing that each source replaces. Logs are a few runs and the bill is all of them,
 * so logs yield, except on the data, which they measure best. A timeout is not the user's sla. */
/* clang-format off */
static const held_kind precedence[TOPIC_COUNT][SOURCE_COUNT] = {
    /*                none          assumed       logs          bill          definition    flag */
    [TOPIC_COST]   = {HELD_NOTHING, HELD_NOTHING, HELD_ASSUMED, HELD_FACT,    HELD_FACT,    HELD_FACT},
    [TOPIC_DATA]   = {HELD_NOTHING, HELD_ASSUMED, HELD_FACT,    HELD_ASSUMED, HELD_FACT,    HELD_FACT},
    [TOPIC_LIMIT]  = {HELD_NOTHING, HELD_NOTHING, HELD_ASSUMED, HELD_ASSUMED, HELD_ASSUMED, HELD_FACT}};

static const char *const source_names[SOURCE_COUNT] = {
    [SOURCE_LOGS] = "the logs", [SOURCE_BILL] = "the bill", [SOURCE_DEFINITION] = "the definition",
    [SOURCE_FLAG] = "the command line"};
/* clang-format on */

static key_topic topic_of(key_id key)
{
    if (key == KEY_READ || key == KEY_WRITTEN || key == KEY_USES || key == KEY_PHOTON_SHARE) {
        return TOPIC_DATA;
    }
    return key == KEY_SLA ? TOPIC_LIMIT : TOPIC_COST;
}

static bool gives_time(key_id key)
{
    return key >= KEY_NODE_HOURS;
}

static option_id option_timed_by(key_id key, option_id current)
{
    assert(key != KEY_RUNTIME_QUANTON && key != KEY_SPEEDUP_QUANTON);
    if (key == KEY_RUNTIME || key == KEY_NODE_HOURS) {
        return current;
    }
    return (option_id)(key - (key_is_speedup(key) ? KEY_SPEEDUP_OF : KEY_RUNTIME_OF));
}

/* KEY_NONE where nothing gives that option's time. */
static key_id time_key(const draft *out, size_t row, option_id option, option_id current)
{
    if (row != NO_WORKLOAD) {
        return runtime_find(&out->result, row, option).key;
    }
    const runtime_order order = runtime_keys(option, current);
    for (size_t i = 0; i < order.count; i++) {
        if (sheet_has(&out->result.defaults, order.keys[i], 0)) {
            return order.keys[i];
        }
    }
    return KEY_NONE;
}

double merge_held_nodes(const draft *out, size_t row)
{
    return fmax(draft_get(out, row, KEY_NODES).number, draft_get(out, row, KEY_WORKERS).number + 1);
}

double merge_held_hours(const draft *out, size_t row, option_id option, double nodes)
{
    const option_id current = row != NO_WORKLOAD ? scenario_current(&out->result, row) : option;
    const key_id today = time_key(out, row, current, current);
    const key_id own = time_key(out, row, option, current);
    double hours = today != KEY_NONE ? draft_get(out, row, today).number : NAN;
    if (today == KEY_NODE_HOURS) {
        hours /= isnan(merge_held_nodes(out, row)) ? nodes : merge_held_nodes(out, row);
    }
    if (own == KEY_NONE || own == today) {
        return hours;
    }
    const double given = draft_get(out, row, own).number;
    return key_is_speedup(own) ? hours / given : given;
}

/* The key under which the scenario says what `key` says. */
static key_id held_key(const merging *work, key_id key)
{
    if (gives_time(key)) {
        const key_id found =
            time_key(work->out, work->row, option_timed_by(key, work->current), work->current);
        return found != KEY_NONE ? found : key;
    }
    return key == KEY_WORKERS && !isnan(draft_get(work->out, work->row, KEY_NODES).number)
               ? KEY_NODES
               : key;
}

static held_kind kind_held(const merging *work, key_id key)
{
    if (draft_has_fact(work->out, work->row, key)) {
        return HELD_FACT;
    }
    const cell held = draft_get(work->out, work->row, key);
    if (held.text != NULL) {
        return HELD_ASSUMED;
    }
    return work->row != NO_WORKLOAD && !isnan(held.number) ? HELD_FACT : HELD_NOTHING;
}

bool merge_wins(const merging *work, key_id key)
{
    const value_source source = observed_at(work->seen, key)->source;
    /* Work without a cluster has no event logs, so the bill refreshes its data. */
    const bool has_no_logs = source == SOURCE_BILL && topic_of(key) == TOPIC_DATA &&
                             draft_get(work->out, work->row, KEY_INSTANCE).text == NULL;
    return source != SOURCE_NONE &&
           kind_held(work, held_key(work, key)) <=
               precedence[has_no_logs ? TOPIC_COST : topic_of(key)][source];
}

static bool is_one_amount(key_id key, cell content)
{
    figure value;
    tco_error unused;
    return content.text == NULL || fields[key].type != FIELD_NUMBER ||
           (field_parse(key, content.text, MARK_USUAL, &value, &unused) &&
            value.shape == SHAPE_EXACT && !value.is_assumed);
}

bool merge_is_close(double a, double b)
{
    return fabs(a - b) <= 1e-8 * fabs(b);
}

/* Whether the scenario already says it, however that is written. */
bool merge_agrees(const merging *work, key_id key, key_id held_as)
{
    const cell content = observed_at(work->seen, key)->content;
    const cell held = draft_get(work->out, work->row, held_as);
    if (isnan(content.number) || isnan(held.number)) {
        return isnan(content.number) && isnan(held.number);
    }
    if (fields[key].type == FIELD_TEXT) {
        return name_equal(content.text, held.text);
    }
    const bool same_unit = fields[key].rule.measure == fields[held_as].rule.measure;
    return same_unit && merge_is_close(held.number - (held_as == KEY_NODES), content.number) &&
           (text_order(content.text, held.text) == 0 ||
            (is_one_amount(key, content) && is_one_amount(held_as, held)));
}

static void write_value(key_id key, cell content, buffer *out)
{
    if (fields[key].type != FIELD_NUMBER || isnan(content.number)) {
        cell_write(key, content, out);
        return;
    }
    buffer_puts(out, is_one_amount(key, content) ? "" : "about ");
    buffer_puts(out, amount_format(content.number, fields[key].rule.measure).text);
}

/* With what it counts, where that is not what `subject` does. */
static void describe(key_id key, cell content, key_id subject, buffer *out)
{
    write_value(key, content, out);
    if (key == KEY_NODES ? subject != key
                         : fields[key].rule.measure != fields[subject].rule.measure) {
        buffer_puts(out, " as ");
        key_write_words(key, out);
    }
}

/* The evidence and the user differ, and one of them is passed over. */
static void record_conflict(const merging *work, key_id key, key_id held_as, bool replaces)
{
    draft *out = work->out;
    const observed_value *value = observed_at(work->seen, key);
    merge_conflict *found = &(replaces ? out->replaced : out->kept)[key - KEY_NAME];
    name_tally_add(&found->workloads, scenario_name(&out->result, work->row));
    if (found->workloads.count > 1) {
        return;
    }
    const key_id subject = replaces ? key : held_as;
    const char *source = source_names[value->source];
    const cell held = draft_get(out, work->row, held_as);
    buffer text = {0};
    key_write_words(subject, &text);
    buffer_puts(&text, replaces ? " is now " : " stays at ");
    describe(subject, replaces ? value->content : held, subject, &text);
    buffer_printf(&text, replaces ? ", from %s, in place of " : ", though %s would give ", source);
    describe(replaces ? held_as : key, replaces ? held : value->content, subject, &text);
    found->of_first = buffer_keep(&text, &out->result.memory);
    key_write_words(key, &text);
    buffer_printf(&text,
                  replaces ? " now comes from %s, in place of the scenario's"
                           : " stays as the scenario has it, though %s would give another",
                  source);
    found->of_all = buffer_keep(&text, &out->result.memory);
    (void)draft_check_memory(out, !text.failed);
    buffer_free(&text);
}

void merge_set(const merging *work, key_id key, cell content)
{
    draft *out = work->out;
    const size_t row = work->row;
    tco_error why;
    if (row == NO_WORKLOAD) {
        const row_edit next = {(uint32_t)key_count(&out->new_names) - 1, key, content};
        (void)draft_check_memory(out, isnan(content.number) || list_add(&out->new_cells, next));
    } else if (key == KEY_CURRENT) {
        const path_target target = {PATH_WORKLOAD, key, row, row + 1, NULL};
        (void)draft_check(out, scenario_set_at(&out->result, &target, content.text, &why), &why);
    } else {
        const row_edit next = {(uint32_t)row, key, content};
        (void)draft_check(out, scenario_set_cells(&out->result, &next, 1, &why), &why);
    }
}

bool merge_key(const merging *work, key_id key)
{
    observed_value *value = observed_at(work->seen, key);
    if (value->source == SOURCE_NONE) {
        return false;
    }
    const key_id held_as = held_key(work, key);
    const bool is_old = work->row != NO_WORKLOAD;
    const bool differs = !merge_agrees(work, key, held_as) || (!is_old && key == KEY_CURRENT);
    const bool writes = differs && merge_wins(work, key);
    /* A set only gains members. */
    if (differs && is_old && value->source != SOURCE_ASSUMED && fields[key].type != FIELD_SET &&
        draft_has_fact(work->out, work->row, held_as)) {
        record_conflict(work, key, held_as, writes);
    }
    if (writes && is_old && key_is_speedup(key) &&
        held_as == key - KEY_SPEEDUP_OF + KEY_RUNTIME_OF) {
        merge_set(work, held_as, (cell){NAN, NULL}); /* it would win over the speed-up */
    }
    if (writes) {
        merge_set(work, key, value->content);
    }
    value->source = SOURCE_NONE;
    return writes;
}
