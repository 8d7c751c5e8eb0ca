#include "evidence/draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "scenario/edit.h"
#include "scenario/resolve.h"
#include "scenario/write.h"

enum { SENTENCE_BYTES = 1024, NOTE_BYTES = 4096, NAME_BYTES = 200 };

static uint32_t job_number(draft *text, const char *workspace_id, const char *job_id, bool adding)
{
    buffer_clear(&text->scratch);
    buffer_printf(&text->scratch, "%s/%s", workspace_id != NULL ? workspace_id : "", job_id);
    const char *key = buffer_text(&text->scratch);
    return adding ? key_add(&text->jobs, key, text->scratch.length)
                  : key_find(&text->jobs, key, text->scratch.length);
}

static bool index_job(draft *text, const char *workspace_id, const char *job_id, size_t row)
{
    const uint32_t number = job_number(text, workspace_id, job_id, true);
    if (number < text->job_workloads.count) {
        text->job_workloads.items[number] = NO_WORKLOAD;
        return true;
    }
    return number != NO_KEY && list_add(&text->job_workloads, row);
}

static bool index_workloads(draft *text)
{
    bool ok = true;
    size_t row = 0;
    for (cJSON *each = json_member(text->document, "workloads")->child; ok && each != NULL;
         each = each->next, row++) {
        const char *name = scenario_name(&text->into, row);
        const char *workspace_id = scenario_get(&text->into, KEY_WORKSPACE_ID, row).text;
        const char *job_id = scenario_get(&text->into, KEY_JOB_ID, row).text;
        ok = list_add(&text->workloads, each) &&
             key_add(&text->names, name, strlen(name)) != NO_KEY &&
             (job_id == NULL || index_job(text, NULL, job_id, row)) &&
             (job_id == NULL || workspace_id == NULL || index_job(text, workspace_id, job_id, row));
    }
    return ok;
}

bool draft_open(draft *out, const catalog *prices, const char *into, tco_error *err)
{
    *out = (draft){.prices = prices, .fills_in = into != NULL};
    if (into == NULL) {
        out->document = cJSON_CreateObject();
        return cJSON_AddArrayToObject(out->document, "workloads") != NULL || fail_memory(err);
    }
    if (!scenario_load(&out->into, prices, into, false, err)) {
        return false;
    }
    if (!cJSON_IsArray(json_member(out->into.origin.document, "workloads"))) {
        return fail(err, "%s: its workloads are in a CSV, and --into needs them in the scenario",
                    out->into.file);
    }
    scenario_derive(&out->moved, &out->into);
    out->document = cJSON_Duplicate(out->into.origin.document, true);
    const char *note = scenario_get(&out->into, KEY_SCENARIO_NOTE, 0).text;
    buffer_puts(&out->note, note != NULL ? note : "");
    return (out->document != NULL && index_workloads(out)) || fail_memory(err);
}

void draft_free(draft *text)
{
    scenario_free(&text->moved);
    scenario_free(&text->into);
    cJSON_Delete(text->document);
    free(text->workloads.items);
    free(text->job_workloads.items);
    key_set_free(&text->names);
    key_set_free(&text->jobs);
    buffer_free(&text->note);
    buffer_free(&text->scratch);
    buffer_free(&text->remarks);
}

/* An id settles it only where both sides have one. */
static bool may_be(const draft *text, size_t row, key_id key, const char *id)
{
    return id == NULL || scenario_get(&text->into, key, row).text == NULL;
}

/* A job's definition does not say which workspace it is from, and two may have used its id. */
static size_t find_among_twins(const draft *text, const char *job_id, const char *name)
{
    const size_t row = name != NULL ? key_find(&text->names, name, strlen(name)) : NO_KEY;
    const char *id =
        row < text->into.workloads.rows ? scenario_get(&text->into, KEY_JOB_ID, row).text : NULL;
    return id != NULL && strcmp(id, job_id) == 0 ? row : NO_WORKLOAD;
}

size_t draft_find(draft *text, const char *workspace_id, const char *job_id, const char *name)
{
    if (job_id != NULL) {
        const uint32_t exact = job_number(text, workspace_id, job_id, false);
        const uint32_t any = exact != NO_KEY ? exact : job_number(text, NULL, job_id, false);
        const size_t row = any != NO_KEY ? text->job_workloads.items[any] : NO_WORKLOAD;
        if (any != NO_KEY && row == NO_WORKLOAD && workspace_id == NULL) {
            return find_among_twins(text, job_id, name);
        }
        if (exact != NO_KEY ||
            (row != NO_WORKLOAD && may_be(text, row, KEY_WORKSPACE_ID, workspace_id))) {
            return row;
        }
    }
    const size_t row = name != NULL ? key_find(&text->names, name, strlen(name)) : NO_KEY;
    return row < text->into.workloads.rows && may_be(text, row, KEY_JOB_ID, job_id) ? row
                                                                                    : NO_WORKLOAD;
}

size_t draft_name_length(const char *name)
{
    return text_valid_length(name, strnlen(name, NAME_BYTES));
}

static const char *unused_name(draft *text, const char *name, const char *detail)
{
    buffer *chosen = &text->scratch;
    /* The number starts past the workloads so far, so that many of one name take no longer. */
    for (size_t tries = 0;; tries++) {
        buffer_clear(chosen);
        buffer_add(chosen, name, draft_name_length(name));
        if (tries > 0 && detail != NULL) {
            buffer_printf(chosen, " (%.80s)", detail);
        }
        if (tries > (detail != NULL ? 1U : 0U) || chosen->length == 0) {
            buffer_printf(chosen, " #%zu", text->workloads.count + tries);
        }
        if (chosen->failed) {
            return "";
        }
        text_make_printable(chosen->data);
        const char *clean = text_trim(chosen->data, strlen(chosen->data));
        if (*clean != '\0' && key_find(&text->names, clean, strlen(clean)) == NO_KEY) {
            return clean;
        }
    }
}

size_t draft_add(draft *text, const char *name, const char *detail)
{
    const char *chosen = unused_name(text, name, detail);
    cJSON *workload = cJSON_CreateObject();
    if (!cJSON_AddItemToArray(json_member(text->document, "workloads"), workload) ||
        !list_add(&text->workloads, workload) ||
        key_add(&text->names, chosen, strlen(chosen)) == NO_KEY) {
        text->failed = true;
        return NO_WORKLOAD;
    }
    draft_text(text, text->workloads.count - 1, KEY_NAME, chosen);
    return text->workloads.count - 1;
}

static cJSON *object_of(const draft *text, size_t workload)
{
    return workload == WHOLE_SCENARIO
               ? text->document
               : (workload < text->workloads.count ? text->workloads.items[workload] : NULL);
}

const char *draft_name(const draft *text, size_t workload)
{
    const char *name = cJSON_GetStringValue(json_member(object_of(text, workload), "name"));
    if (workload < text->into.workloads.rows) {
        name = scenario_name(&text->into, workload);
    }
    return name != NULL ? name : "";
}

static const char *current_id(const draft *text, size_t workload)
{
    const char *own = cJSON_GetStringValue(json_member(object_of(text, workload), "current"));
    const bool is_old = workload < text->into.workloads.rows;
    return own != NULL ? own
                       : option_ids[is_old ? scenario_current(&text->into, workload)
                                           : (option_id)fields[KEY_CURRENT].fallback];
}

/* The object that holds the key, made if need be, and the key's name in it. A plain runtime
 * becomes today's entry of a map. */
static cJSON *holder_of(draft *text, size_t workload, key_id key, bool making, const char **name)
{
    cJSON *holder = object_of(text, workload);
    *name = fields[key].path;
    if (key == KEY_RUNTIME && json_is_group(json_member(holder, *name))) {
        holder = json_member(holder, *name);
        *name = current_id(text, workload);
    }
    for (const char *dot = strchr(*name, '.'); dot != NULL && json_member(holder, *name) == NULL;
         dot = strchr(*name, '.')) {
        char group[NAME_BYTES];
        (void)snprintf(group, sizeof group, "%.*s", (int)(dot - *name), *name);
        const cJSON *old = json_member(holder, group);
        if (making && !json_is_group(old)) {
            cJSON *map = cJSON_CreateObject();
            const bool kept = old == NULL || cJSON_IsNull(old) ||
                              json_put(map, current_id(text, workload), cJSON_Duplicate(old, true));
            text->failed = !json_put(holder, group, map) || !kept || text->failed;
        }
        holder = json_member(holder, group);
        *name = dot + 1;
    }
    return holder;
}

void draft_put(draft *text, size_t workload, key_id key, cJSON *value)
{
    const char *name = NULL;
    cJSON *holder = holder_of(text, workload, key, true, &name);
    text->failed = !json_put(holder, name, value) || text->failed;
}

void draft_remove(draft *text, size_t workload, key_id key)
{
    const char *name = NULL;
    cJSON *holder = holder_of(text, workload, key, false, &name);
    cJSON *owner = object_of(text, workload);
    json_remove(holder, name);
    if (workload != WHOLE_SCENARIO && holder != NULL && holder != owner && holder->child == NULL) {
        cJSON_Delete(cJSON_DetachItemViaPointer(owner, holder));
    }
}

void draft_move(draft *text, size_t workload, option_id option)
{
    const path_target target = {PATH_WORKLOAD, KEY_CURRENT, workload, workload + 1, NULL};
    if (!text->refused) {
        text->refused = !scenario_set_at(&text->moved, &target, option_ids[option], &text->refusal);
    }
    text->failed =
        !scenario_write_workload(&text->moved, workload, object_of(text, workload)) || text->failed;
}

void draft_text(draft *text, size_t workload, key_id key, const char *value)
{
    if (value != NULL) {
        draft_put(text, workload, key, cJSON_CreateString(value));
    }
}

static void say(draft *text, bool noted, const char *format, va_list arguments) VPRINTF_LIKE(3);

static void say(draft *text, bool noted, const char *format, va_list arguments)
{
    char sentence[SENTENCE_BYTES];
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    text_make_printable(sentence);
    buffer_printf(&text->remarks, "%s\n", sentence);
    if (noted && text->note.length + strlen(sentence) < NOTE_BYTES &&
        strstr(buffer_text(&text->note), sentence) == NULL) {
        buffer_printf(&text->note, "%s%s", text->note.length > 0 ? " " : "", sentence);
    }
}

void draft_note(draft *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(text, true, format, arguments);
    va_end(arguments);
}

void draft_retract(draft *text, const char *format, ...)
{
    char sentence[SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    const char *note = buffer_text(&text->note);
    const char *found = strstr(note, sentence);
    if (found != NULL && (found == note || found[-1] == ' ')) {
        buffer_remove(&text->note, (size_t)(found - note),
                      strlen(sentence) + (found[strlen(sentence)] == ' '));
    }
}

void draft_remark(draft *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(text, false, format, arguments);
    va_end(arguments);
}

static bool check_reads_back(const draft *text, const char *json, tco_error *err)
{
    scenario read;
    resolved inputs = {0};
    const bool ok =
        scenario_parse(&read, text->prices,
                       &(scenario_text){.json = json, .name = "the imported scenario"}, err) &&
        scenario_resolve(&read, &inputs, err);
    resolved_free(&inputs);
    scenario_free(&read);
    return ok;
}

bool draft_write(draft *text, buffer *out, tco_error *err)
{
    if (text->refused) {
        *err = text->refusal;
        return false;
    }
    draft_text(text, WHOLE_SCENARIO, KEY_SCENARIO_NOTE,
               text->note.length > 0 ? buffer_text(&text->note) : NULL);
    if (!text->fills_in) {
        cJSON *workloads = cJSON_DetachItemFromObject(text->document, "workloads");
        text->failed = !json_put(text->document, "workloads", workloads) || text->failed;
    }
    buffer json = {0};
    json_tree(&(json_writer){.out = &json}, NULL, text->document);
    const bool ok = (!(text->failed || text->note.failed || text->scratch.failed || json.failed) ||
                     fail_memory(err)) &&
                    check_reads_back(text, buffer_text(&json), err);
    buffer_add(out, buffer_text(&json), ok ? json.length : 0);
    buffer_free(&json);
    return ok;
}
