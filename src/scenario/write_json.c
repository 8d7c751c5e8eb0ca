#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/json_list.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "base/value_text.h"
#include "scenario/left_out.h"
#include "scenario/other_spend.h"
#include "scenario/spellings.h"
#include "scenario/upgrade.h"
#include "scenario/write.h"

enum { MAX_PATH_BYTES = 64 };

cJSON *json_of_cell(key_id key, cell content)
{
    const field *info = &fields[key];
    if (info->type == FIELD_SET) {
        const char *names[sizeof(uint32_t) * 8];
        int count = 0;
        for (uint32_t i = 0; info->choices[i] != NULL; i++) {
            names[count] = info->choices[i];
            count += (int)((uint32_t)content.number >> i & 1U);
        }
        return cJSON_CreateStringArray(names, count);
    }
    if (info->choices == no_or_yes) {
        return cJSON_CreateBool(content.number != 0);
    }
    if (content.text == NULL) {
        return cJSON_CreateNumber(content.number);
    }
    if (info->type != FIELD_NUMBER) {
        return cJSON_CreateString(content.text);
    }
    return value_to_json(content.text);
}

/* Finds the key however it was nested or dotted. False where it is not there. */
static bool find_holder(cJSON *object, const char *path, cJSON **holder, const char **name)
{
    *holder = object;
    *name = path;
    bool found = json_member(object, path) != NULL;
    for (const char *dot = strchr(path, '.'); !found && dot != NULL; dot = strchr(dot + 1, '.')) {
        char group[MAX_PATH_BYTES];
        (void)snprintf(group, sizeof group, "%.*s", (int)(dot - path), path);
        found = find_holder(json_member(object, group), dot + 1, holder, name);
    }
    return found;
}

/* Takes `member`. A key whose group's name is taken by a plain value is written with its dot. */
static bool put_nested(cJSON *object, const char *path, cJSON *member)
{
    cJSON *holder = NULL;
    const char *name = NULL;
    const char *dot = strchr(path, '.');
    if (find_holder(object, path, &holder, &name)) {
        return json_put(holder, name, member);
    }
    char group[MAX_PATH_BYTES];
    (void)snprintf(group, sizeof group, "%.*s", (int)strcspn(path, "."), path);
    const cJSON *there = json_member(object, group);
    if (dot == NULL || (there != NULL && !json_is_group(there) && !cJSON_IsNull(there))) {
        return json_put(object, path, member);
    }
    if (!json_is_group(there) && !json_put(object, group, cJSON_CreateObject())) {
        cJSON_Delete(member);
        return false;
    }
    return put_nested(json_member(object, group), dot + 1, member);
}

static void remove_nested(cJSON *object, const char *path)
{
    cJSON *holder = NULL;
    const char *name = NULL;
    if (find_holder(object, path, &holder, &name) && !json_is_group(json_member(holder, name))) {
        json_remove(holder, name);
    }
}

static bool write_key(cJSON *object, const sheet *table, key_id key, size_t row, const char *path)
{
    for (size_t i = 0; i < SPELLING_COUNT; i++) {
        if (spellings[i].key == key) {
            json_remove(object, spellings[i].info.path);
        }
    }
    if (!sheet_has(table, key, row)) {
        remove_nested(object, path);
        return true;
    }
    return put_nested(object, path, json_of_cell(key, sheet_get(table, key, row)));
}

/* `runtime` is one value or a map, so today's goes into the map where there are others. Defaults
 * have no one "today", and there the others take dotted keys. */
static bool write_runtimes(cJSON *object, const sheet *table, size_t row, option_id current)
{
    const char *name = fields[KEY_RUNTIME].path;
    bool has_others = false;
    for (key_id key = KEY_RUNTIME_OF; key <= KEY_RUNTIME_QUANTON; key++) {
        has_others = has_others || sheet_has(table, key, row);
    }
    const bool plain = sheet_has(table, KEY_RUNTIME, row);
    bool ok = true;
    if (plain && (!has_others || current == OPTION_NONE)) {
        ok = write_key(object, table, KEY_RUNTIME, row, name);
    } else if (!has_others) {
        json_remove(object, name);
    } else if (!json_is_group(json_member(object, name))) {
        ok = json_put(object, name, cJSON_CreateObject());
    }
    const key_id today =
        plain && has_others && current != OPTION_NONE ? runtime_key(current) : KEY_NONE;
    for (key_id key = KEY_RUNTIME_OF; ok && key <= KEY_RUNTIME_QUANTON; key++) {
        ok = write_key(object, table, key == today ? KEY_RUNTIME : key, row, fields[key].path);
    }
    return ok;
}

static bool write_edits(cJSON *object, const sheet *table, size_t row, option_id current)
{
    bool ok = object != NULL;
    bool has_runtimes = false;
    for (key_id key = KEY_TITLE; ok && key < KEY_COUNT; key++) {
        const bool of_runtime = key >= KEY_RUNTIME && key <= KEY_RUNTIME_QUANTON;
        if (sheet_edited(table, key, row) && !(of_runtime && has_runtimes)) {
            ok = of_runtime ? write_runtimes(object, table, row, current)
                            : write_key(object, table, key, row, fields[key].path);
            has_runtimes = has_runtimes || of_runtime;
        }
    }
    return ok;
}

/* The option under which today's runtime may go into the map. On Quanton a plain runtime keeps a
 * default runtime.quanton from being inherited, and an entry of the map would not. */
static option_id today_in_map(const scenario *state, size_t row)
{
    const option_id current = scenario_current(state, row);
    return option_is(current, TRAIT_QUANTON) && sheet_has(&state->defaults, KEY_RUNTIME_QUANTON, 0)
               ? OPTION_NONE
               : current;
}

bool scenario_write_workload(const scenario *state, size_t row, cJSON *object)
{
    return write_edits(object, &state->workloads, row, today_in_map(state, row));
}

/* A walk over the workloads, beside their objects in the file. */
typedef struct {
    const cJSON *next;
    size_t next_origin;
} workload_walk;

static workload_walk walk_workloads(const scenario *state)
{
    return (workload_walk){json_member(state->origin.document, "workloads")->child, 0};
}

/* The rows must come in order. NULL when memory runs out. */
static cJSON *workload_object(const scenario *state, workload_walk *walk, size_t row)
{
    for (; walk->next != NULL && walk->next_origin < sheet_origin(&state->workloads, row);
         walk->next_origin++) {
        walk->next = walk->next->next;
    }
    cJSON *object = walk->next != NULL ? json_list_open(walk->next) : cJSON_CreateObject();
    if (!scenario_write_workload(state, row, object)) {
        cJSON_Delete(object);
        return NULL;
    }
    return object;
}

/* A section that the file lacks is left out while it is empty. */
static bool put_section(cJSON *document, const char *name, cJSON *section)
{
    const bool is_new = json_member(document, name) == NULL;
    if (section != NULL && is_new && section->child == NULL) {
        cJSON_Delete(section);
        return true;
    }
    return json_put(document, name, section);
}

static bool write_sections(const scenario *state, const char *csv_path, cJSON *document)
{
    const cJSON *old = json_member(document, "defaults");
    cJSON *defaults = cJSON_IsObject(old) ? cJSON_Duplicate(old, true) : cJSON_CreateObject();
    bool ok = write_edits(defaults, &state->defaults, 0, OPTION_NONE);
    ok = write_edits(document, &state->settings, 0, OPTION_NONE) && ok;
    ok = put_section(document, "defaults", defaults) && ok && spend_write(state, document) &&
         left_out_write(state, document) &&
         (state->prices == NULL ||
          put_section(document, "prices", cJSON_Duplicate(state->prices, true)));
    cJSON *workloads = json_member(document, "workloads");
    if (cJSON_IsArray(workloads)) {
        /* In a scenario that had no file, the longest section comes last. */
        if (walk_workloads(state).next == NULL) {
            cJSON_AddItemToArray(document, cJSON_DetachItemViaPointer(document, workloads));
        }
        return ok;
    }
    return ok &&
           (csv_path == NULL || json_put(document, "workloads", cJSON_CreateString(csv_path)));
}

/* Format 2 added these keys to overlays. */
static bool has_newer_prices(const cJSON *json)
{
    bool found = json_member(json, "assumed") != NULL || json_member(json, "negotiated") != NULL ||
                 json_member(json, "origin") != NULL ||
                 (cJSON_IsString(json) && name_after(json->valuestring, "assumed") != NULL);
    for (const cJSON *part = json != NULL ? json->child : NULL; !found && part != NULL;
         part = part->next) {
        found = has_newer_prices(part);
    }
    return found;
}

static bool is_of_format_2(key_id key)
{
    return (key >= KEY_PART_OF && key <= KEY_OWN_TIER) || key == KEY_SERVERLESS_MODE ||
           key == KEY_SPOT || key == KEY_POOL_TIMEOUT || key == KEY_OTHER_MODE_DBUS ||
           key_is_paid(key);
}

static bool needs_format_2(const scenario *state)
{
    bool needed =
        state->left_out_edited || state->left_out_count > 0 || has_newer_prices(state->prices);
    for (key_id key = 0; !needed && key < KEY_COUNT; key++) {
        needed = (scenario_forms(state, key) & FORM_ASSUMED) != 0 ||
                 ((key_is_of_line(key) || key == KEY_DISCOUNT_SERVERLESS) &&
                  sheet_has(&state->settings, key, 0)) ||
                 (is_of_format_2(key) && scenario_may_give(state, key));
    }
    return needed;
}

/* As when an edit has made an old import's note fit again. */
static bool would_be_upgraded(const scenario *state)
{
    scenario again;
    tco_error unused;
    scenario_derive(&again, state);
    const bool changes = !scenario_upgrade(&again, &unused) || needs_format_2(&again);
    scenario_free(&again);
    return changes;
}

/* The version comes first. */
static bool write_version(const scenario *state, cJSON *document)
{
    if (state->version == FORMAT_VERSION || !(needs_format_2(state) || would_be_upgraded(state))) {
        return true;
    }
    if (!json_put(document, "version", cJSON_CreateNumber(FORMAT_VERSION))) {
        return false;
    }
    return cJSON_InsertItemInArray(
        document, 0, cJSON_DetachItemViaPointer(document, json_member(document, "version")));
}

static cJSON *copy_without_workloads(const cJSON *document)
{
    const cJSON *workloads = json_member(document, "workloads");
    cJSON *copy = cJSON_CreateObject();
    for (const cJSON *each = document->child; copy != NULL && each != NULL; each = each->next) {
        cJSON *member = cJSON_Duplicate(each, each != workloads); /* with its name */
        if (!cJSON_AddItemToArray(copy, member)) {
            cJSON_Delete(copy);
            copy = NULL;
        }
    }
    return copy;
}

/* Its list of workloads is left empty, as a tree of them all takes five times their text. */
static cJSON *document_of(const scenario *state, const char *csv_path)
{
    assert(!state->numbers_only);
    cJSON *document = copy_without_workloads(state->origin.document);
    if (document != NULL && write_sections(state, csv_path, document) &&
        write_version(state, document)) {
        return document;
    }
    cJSON_Delete(document);
    return NULL;
}

static void write_workloads(const scenario *state, const char *key, json_writer *json)
{
    workload_walk walk = walk_workloads(state);
    json_begin_array(json, key, JSON_LINES);
    for (size_t row = 0; !json->out->failed && row < state->workloads.rows; row++) {
        cJSON *object = workload_object(state, &walk, row);
        json->out->failed = object == NULL;
        if (object != NULL) {
            json_tree(json, NULL, object);
        }
        cJSON_Delete(object);
    }
    json_end_array(json);
}

void scenario_write_json(const scenario *state, const char *csv_path, buffer *out)
{
    cJSON *document = document_of(state, csv_path);
    if (document == NULL) {
        out->failed = true;
        return;
    }
    const cJSON *workloads = json_member(document, "workloads");
    json_writer json = {.out = out};
    json_begin_object(&json, NULL, JSON_LINES);
    for (const cJSON *member = document->child; member != NULL; member = member->next) {
        if (member == workloads && cJSON_IsArray(member)) {
            write_workloads(state, member->string, &json);
        } else {
            json_tree(&json, member->string, member);
        }
    }
    json_end_object(&json);
    cJSON_Delete(document);
}

static bool fill_workloads(const scenario *state, cJSON *list)
{
    workload_walk walk = walk_workloads(state);
    bool ok = true;
    for (size_t row = 0; ok && row < state->workloads.rows; row++) {
        ok = cJSON_AddItemToArray(list, workload_object(state, &walk, row));
    }
    return ok;
}

static bool list_workloads(const scenario *state, cJSON *document)
{
    const key_list given = scenario_keys(state, state);
    cJSON *list = cJSON_CreateArray();
    buffer text = {0};
    arena memory = {0};
    bool ok = json_put(document, "workloads", list);
    for (size_t row = 0; ok && row < state->workloads.rows; row++) {
        cJSON *object = cJSON_CreateObject();
        ok = cJSON_AddItemToArray(list, object);
        for (const key_id *key = given.keys; ok && key < given.keys + given.count; key++) {
            const cell content = sheet_copy(&state->workloads, *key, row, &text, &memory);
            ok = isnan(content.number) || (!text.failed && put_nested(object, fields[*key].path,
                                                                      json_of_cell(*key, content)));
        }
    }
    buffer_free(&text);
    arena_free(&memory);
    return ok;
}

void scenario_write_whole(const scenario *state, bool for_people, buffer *out)
{
    cJSON *document = document_of(state, NULL);
    cJSON *workloads = json_member(document, "workloads");
    const bool is_listed =
        document != NULL && (cJSON_IsArray(workloads) ? fill_workloads(state, workloads)
                                                      : list_workloads(state, document));
    char *text = is_listed && !for_people ? cJSON_PrintUnformatted(document) : NULL;
    if (is_listed && for_people) {
        json_tree(&(json_writer){.out = out}, NULL, document);
    } else {
        buffer_puts(out, text != NULL ? text : "");
        out->failed = out->failed || text == NULL;
    }
    cJSON_free(text);
    cJSON_Delete(document);
}
