/* Reading a scenario's JSON into its sheets. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/json_list.h"
#include "base/text.h"
#include "scenario/autoscaling.h"
#include "scenario/left_out.h"
#include "scenario/other_spend.h"
#include "scenario/read_csv.h"
#include "scenario/spellings.h"
#include "scenario/upgrade.h"

enum { MAX_PATH_BYTES = 128 };

typedef struct {
    scenario *state;
    sheet *table;
    size_t row;
    key_level level;
    char path[MAX_PATH_BYTES]; /* of what is being read */
} cursor;

static bool keep_text(scenario *state, const cJSON *json, const char **text, tco_error *err)
{
    if (cJSON_IsString(json) || cJSON_IsObject(json) || cJSON_IsArray(json)) {
        *text = json_as_text(json, &state->memory);
        return *text != NULL || fail_memory(err);
    }
    return true;
}

bool scenario_read_cell(scenario *state, sheet *table, key_id key, size_t row, const cJSON *json,
                        tco_error *err)
{
    if (cJSON_IsString(json)) {
        const char *trimmed = text_trim(json->valuestring, strlen(json->valuestring));
        memmove(json->valuestring, trimmed, strlen(trimmed) + 1);
        if (*json->valuestring == '\0') {
            return true;
        }
    }
    figure read;
    const char *text = NULL;
    if (sheet_has(table, key, row)) {
        return fail(err, "the key is repeated; keep one");
    }
    if (key == KEY_NAME && table == &state->defaults) {
        return fail(err, "each workload has its own name, so there is no default");
    }
    short_text dollars;
    const char *typed = cJSON_GetStringValue(json);
    if (typed != NULL &&
        !field_put_in_dollars(key, scenario_exchange(state), &typed, &dollars, err)) {
        return false;
    }
    const cJSON converted = {.type = cJSON_String, .valuestring = dollars.text};
    json = typed == dollars.text ? &converted : json;
    if (!field_parse_json(key, json, &read, err) || !keep_text(state, json, &text, err)) {
        return false;
    }
    if (!sheet_add_column(table, key, &state->memory)) {
        return fail_memory(err);
    }
    sheet_put(table, key, row, (cell){read.estimate, text});
    state->has_uncertain = state->has_uncertain || read.shape != SHAPE_EXACT;
    return true;
}

static bool read_object(cursor *at, const cJSON *object, tco_error *err);

static bool read_spelled(cursor *at, const spelling *spelled, const cJSON *member, tco_error *err)
{
    const char *typed = json_as_text(member, &at->state->memory);
    buffer text = {0};
    bool ok = (typed != NULL || fail_memory(err)) &&
              spelling_convert(spelled, typed, MARK_USUAL, &text, err);
    const cJSON converted = {.type = cJSON_String,
                             .valuestring =
                                 ok ? arena_string(&at->state->memory, buffer_text(&text)) : NULL};
    buffer_free(&text);
    return ok && (converted.valuestring != NULL || fail_memory(err)) &&
           scenario_read_cell(at->state, at->table, spelled->key, at->row, &converted, err);
}

/* Says where the cursor is. True where the reading may go on. */
static bool keep_mistake(const cursor *at, bool names_key, tco_error *err)
{
    const scenario *state = at->state;
    const char *path = names_key ? at->path : "";
    const char *dot = *path != '\0' ? "." : "";
    if (at->table == &state->workloads) {
        error_prefix(err, "workloads[%zu]%s%s", at->row, dot, path);
    } else if (at->table == &state->defaults) {
        error_prefix(err, "defaults%s%s", dot, path);
    } else if (*path != '\0') {
        error_prefix(err, "%s", path);
    }
    if (state->mistakes != NULL && at->table != &state->workloads) {
        state->mistakes->hides_others |=
            at->table == &state->defaults || field_find(LEVEL_SCENARIO, at->path) == KEY_CLOUD;
    }
    return mistakes_keep(state->mistakes, state->file,
                         at->table == &state->workloads ? at->row : SIZE_MAX, err);
}

static bool read_member(cursor *at, cJSON *member, tco_error *err)
{
    const size_t length = strlen(at->path);
    char *end = at->path + length;
    if (length > 0) {
        *end++ = '.';
    }
    const size_t kept = strnlen(member->string, (size_t)(at->path + MAX_PATH_BYTES - 2 - end));
    memcpy(end, member->string, kept);
    end[kept] = '\0';
    const key_id key = field_find(at->level, at->path);
    const spelling *spelled =
        key == KEY_NONE && at->level == LEVEL_WORKLOAD ? spelling_find(at->path) : NULL;
    const bool is_null = cJSON_IsNull(member);
    bool ok = true;
    if ((json_is_group(member) || is_null) && field_below(at->level, at->path) != KEY_NONE) {
        ok = is_null || read_object(at, member, err);
    } else if (key != KEY_NONE || spelled != NULL) {
        ok = is_null ||
             (spelled != NULL
                  ? read_spelled(at, spelled, member, err)
                  : scenario_read_cell(at->state, at->table, key, at->row, member, err)) ||
             keep_mistake(at, true, err);
    } else {
        ok = field_fail_unknown(at->level, at->path, err) || keep_mistake(at, false, err);
    }
    at->path[length] = '\0';
    return ok;
}

static bool read_object(cursor *at, const cJSON *object, tco_error *err)
{
    if (!cJSON_IsObject(object)) {
        return fail(err, "expected an object, in { }") || keep_mistake(at, true, err);
    }
    bool ok = true;
    for (cJSON *member = object->child; ok && member != NULL; member = member->next) {
        ok = json_check_first(object, member, err) ? read_member(at, member, err)
                                                   : keep_mistake(at, true, err);
    }
    return ok;
}

static bool read_workload(scenario *state, sheet *table, size_t row, const cJSON *json,
                          tco_error *err)
{
    return read_object(&(cursor){state, table, row, LEVEL_WORKLOAD, ""}, json, err);
}

static bool read_workload_list(scenario *state, const cJSON *list, tco_error *err)
{
    state->workloads.rows = (size_t)cJSON_GetArraySize(list);
    if (state->workloads.rows > MAX_WORKLOADS) {
        return fail(err, "workloads: more than the limit of 1,000,000; split the scenario");
    }
    size_t row = 0;
    for (const cJSON *json = cJSON_GetArrayItem(list, 0); json != NULL; json = json->next, row++) {
        cJSON *object = json_list_open(json);
        const bool ok = object != NULL ? read_workload(state, &state->workloads, row, object, err)
                                       : fail_memory(err);
        cJSON_Delete(object);
        if (!ok) {
            return false;
        }
    }
    return true;
}

typedef struct {
    cJSON *version, *schema, *defaults, *workloads, *prices, *other_spend, *left_out;
} sections;

static cJSON **section_named(sections *found, const char *name)
{
    const struct {
        const char *name;
        cJSON **section;
    } known[] = {{"version", &found->version},   {"$schema", &found->schema},
                 {"defaults", &found->defaults}, {"workloads", &found->workloads},
                 {"prices", &found->prices},     {OTHER_SPEND, &found->other_spend},
                 {LEFT_OUT, &found->left_out}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (name_equal(name, known[i].name)) {
            return known[i].section;
        }
    }
    return NULL;
}

static bool read_top(scenario *state, sections *found, tco_error *err)
{
    const cJSON *top = state->origin.document;
    if (!cJSON_IsObject(top)) {
        return fail(err, "a scenario is one object, in { }; `tco init` writes an example");
    }
    /* First, as a later format may have keys that this one lacks. */
    if (!json_check_version(cJSON_GetObjectItem(top, "version"), err)) {
        return false;
    }
    cursor at = {state, &state->settings, 0, LEVEL_SCENARIO, ""};
    for (cJSON *member = top->child; member != NULL; member = member->next) {
        cJSON **section = section_named(found, member->string);
        if (!json_check_first(top, member, err)) {
            return false;
        }
        if (section != NULL) {
            *section = cJSON_IsNull(member) ? NULL : member;
        } else if (!read_member(&at, member, err)) {
            return false;
        }
    }
    return true;
}

static bool read_document(scenario *state, const char *json, const char *directory,
                          const char **csv_path, tco_error *err)
{
    sections found = {0};
    state->origin.document = json_list_parse(json, "workloads", err);
    if (state->origin.document == NULL || !read_top(state, &found, err) ||
        (found.defaults != NULL &&
         !read_workload(state, &state->defaults, 0, found.defaults, err))) {
        return false;
    }
    if ((found.other_spend != NULL && !spend_read(state, found.other_spend, err) &&
         !mistakes_keep(state->mistakes, state->file, SIZE_MAX, err)) ||
        (found.left_out != NULL && !left_out_read(state, found.left_out, err))) {
        return false;
    }
    state->version = cJSON_GetNumberValue(found.version) == FORMAT_VERSION ? FORMAT_VERSION : 1;
    state->prices = found.prices;
    if (cJSON_IsArray(found.workloads) && cJSON_GetArrayItem(found.workloads, 0) != NULL) {
        return read_workload_list(state, found.workloads, err);
    }
    const char *path = cJSON_GetStringValue(found.workloads);
    if (path == NULL || *path == '\0') {
        return fail(err, "workloads: expected a list of at least one, or the path of a CSV file");
    }
    if (directory == NULL) {
        return fail(err, "workloads: this call opens no file, so list the workloads here");
    }
    const bool here = *path == '/' || (strcmp(directory, ".") == 0 && strcmp(path, "-") != 0);
    *csv_path = here ? path : arena_printf(&state->memory, "%s/%s", directory, path);
    return *csv_path != NULL || fail_memory(err);
}

static bool name_the_nameless(scenario *state, tco_error *err)
{
    sheet *workloads = &state->workloads;
    bool ok = sheet_add_column(workloads, KEY_NAME, &state->memory);
    for (size_t row = 0; ok && row < workloads->rows; row++) {
        if (!sheet_has(workloads, KEY_NAME, row)) {
            const char *name = arena_printf(&state->memory, "workload-%zu", row + 1);
            sheet_put(workloads, KEY_NAME, row, (cell){0, name});
            ok = name != NULL;
        }
    }
    return ok || fail_memory(err);
}

bool scenario_parse(scenario *out, const catalog *base, const scenario_text *text, tco_error *err)
{
    *out = (scenario){.base = base,
                      .settings.rows = 1,
                      .defaults.rows = 1,
                      .numbers_only = text->numbers_only,
                      .mistakes = text->mistakes};
    out->file = arena_string(&out->memory, text->name);
    out->origin.json_text = text->keep_texts ? arena_string(&out->memory, text->json) : NULL;
    if (out->file == NULL || (text->keep_texts && out->origin.json_text == NULL)) {
        return fail_memory(err);
    }
    const char *csv_path = NULL;
    if (!read_document(out, text->json, text->directory, &csv_path, err)) {
        return fail_at(err, "%s", text->name);
    }
    const bool ok = csv_path == NULL || scenario_read_csv(out, csv_path, text, err);
    out->origin.rows = out->workloads.rows;
    out->mistakes = NULL;
    return ok && name_the_nameless(out, err) && scenario_index_names(out, err) &&
           scenario_upgrade(out, err) && autoscaling_fill(out, err);
}

static char *scenario_of_table(const char *path)
{
    cJSON *document = cJSON_CreateObject();
    char *json =
        cJSON_AddNumberToObject(document, "version", FORMAT_VERSION) != NULL &&
                cJSON_AddStringToObject(document, "workloads", file_base_name(path)) != NULL
            ? cJSON_PrintUnformatted(document)
            : NULL;
    cJSON_Delete(document);
    return json;
}

bool scenario_load(scenario *out, const catalog *base, scenario_text how, tco_error *err)
{
    *out = (scenario){0};
    const char *path = how.name;
    char *directory = file_directory(path);
    char *json = NULL;
    bool ok = directory != NULL || fail_memory(err);
    if (ok && file_has_suffix(path, TABLE_SUFFIXES)) {
        json = scenario_of_table(path);
        ok = json != NULL || fail_memory(err);
    } else {
        ok = ok && file_read(how.files, path, SCENARIO_MAX_MIB, &json, err);
    }
    if (ok && file_has_suffix(path, YAML_SUFFIXES)) {
        char *yaml = json;
        json = NULL;
        ok = (how.files != NULL && how.files->read_yaml != NULL
                  ? how.files->read_yaml(yaml, &json, err)
                  : fail(err, "this library reads no YAML; save it as JSON")) ||
             fail_at(err, "%s", path);
        free(yaml);
    }
    how.json = json;
    how.name = file_display_name(path);
    how.directory = directory;
    ok = ok && scenario_parse(out, base, &how, err);
    free(json);
    free(directory);
    return ok;
}
