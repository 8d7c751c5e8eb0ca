#include "command/request.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/suggest.h"
#include "report/render/render.h"

enum {
    MIB = 1U << 20U,
    MAX_REQUEST_MIB = 256,
    MAX_ARGUMENTS_MIB = 2, /* as on a Linux command line */
    MAX_VALUES = 100000,
    MAX_DEPTH = 8
};

/* Before it is parsed, as a value takes 64 bytes of the tree, and a level a frame of the stack. */
static bool check_shape(const char *text, tco_error *err)
{
    size_t depth = 0;
    size_t commas = 0;
    bool in_string = false;
    for (const char *at = text; *(at += strcspn(at, in_string ? "\"\\" : "\"[]{},")) != '\0';
         at++) {
        if (*at == '"') {
            in_string = !in_string;
        } else if (*at == '\\') {
            at += at[1] != '\0';
        } else if (*at == ',' && ++commas == MAX_VALUES) {
            return fail(err, "it has more than the limit of 100,000 arguments and files");
        } else if ((*at == '[' || *at == '{') && ++depth > MAX_DEPTH) {
            return fail(err, "it is nested deeper than the limit of %d; give a file as a string",
                        MAX_DEPTH);
        } else if ((*at == ']' || *at == '}') && depth > 0) {
            depth--;
        }
    }
    return true;
}

static bool read_words(const cJSON *list, json_request *out, tco_error *err)
{
    if (!cJSON_IsArray(list)) {
        return fail(err, "expected a list of words, such as [\"scenario\", \"etl.json\"]");
    }
    out->words = arena_alloc(&out->memory, (size_t)cJSON_GetArraySize(list) + 1, sizeof(char *));
    if (out->words == NULL) {
        return fail_memory(err);
    }
    size_t bytes = 0;
    for (const cJSON *word = list->child; word != NULL; word = word->next) {
        if (!cJSON_IsString(word)) {
            return fail(err, "word %zu is not a string; put it in quotes", out->word_count + 1);
        }
        out->words[out->word_count++] = word->valuestring;
        bytes += strlen(word->valuestring);
    }
    return bytes <= (size_t)MAX_ARGUMENTS_MIB * MIB ||
           fail(err, "they are longer than the limit of %d MiB", MAX_ARGUMENTS_MIB);
}

/* Negative for what is no digit of base64. */
static int base64_value(char digit)
{
    if (digit >= 'A' && digit <= 'Z') {
        return digit - 'A';
    }
    if (digit >= 'a' && digit <= 'z') {
        return digit - 'a' + 26;
    }
    if (digit >= '0' && digit <= '9') {
        return digit - '0' + 52;
    }
    return digit == '+' ? 62 : (digit == '/' ? 63 : -1);
}

/* In place. As in RFC 4648, but line breaks are skipped, and the padding may be left off. */
static bool base64_decode(char *text, size_t *length, tco_error *err)
{
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    const char *at = text;
    for (*length = 0; base64_value(*at) >= 0 || *at == '\n' || *at == '\r'; at++) {
        if (base64_value(*at) >= 0) {
            bits = bits << 6U | (uint32_t)base64_value(*at);
            bit_count += 6;
        }
        if (bit_count >= CHAR_BIT) {
            bit_count -= CHAR_BIT;
            text[(*length)++] = (char)(bits >> bit_count);
        }
    }
    if (at[strspn(at, "=\r\n")] != '\0') {
        return fail(err, "character %zu is not base64", (size_t)(at - text) + 1);
    }
    return bit_count < 6 || fail(err, "its base64 is cut short");
}

static bool read_file(cJSON *member, inline_file *out, tco_error *err)
{
    static const char *const names[] = {"base64", NULL};
    const cJSON *encoded = NULL;
    if (cJSON_IsString(member)) {
        *out = (inline_file){member->string, member->valuestring, strlen(member->valuestring)};
    } else if (json_members(member, names, &encoded, err) && cJSON_IsString(encoded)) {
        *out = (inline_file){member->string, encoded->valuestring, 0};
        if (!base64_decode(encoded->valuestring, &out->length, err)) {
            return false;
        }
    } else {
        return fail(err, "expected the file's text as a string, or {\"base64\": \"...\"}");
    }
    char plain[PATH_MAX] = "";
    if (strlen(member->string) < sizeof plain) {
        file_plain_path(member->string, plain);
    }
    if (*plain == '\0') {
        return fail(err, "a file needs a name, of fewer than %d bytes", PATH_MAX);
    }
    memcpy(member->string, plain, strlen(plain) + 1);
    return true;
}

static int compare_files(const void *left, const void *right)
{
    return file_compare_paths(((const inline_file *)left)->path,
                              ((const inline_file *)right)->path);
}

static bool read_files(const cJSON *object, json_request *out, tco_error *err)
{
    if (!cJSON_IsObject(object)) {
        return fail(err, "expected an object, such as {\"etl.json\": \"TEXT\"}");
    }
    inline_file *files =
        arena_alloc(&out->memory, (size_t)cJSON_GetArraySize(object) + 1, sizeof *files);
    if (files == NULL) {
        return fail_memory(err);
    }
    size_t count = 0;
    for (cJSON *member = object->child; member != NULL; member = member->next) {
        if (!read_file(member, &files[count++], err)) {
            return fail_at(err, QUOTED, member->string);
        }
    }
    qsort(files, count, sizeof *files, compare_files);
    for (size_t i = 1; i < count; i++) {
        const size_t length = strlen(files[i - 1].path);
        if (strncmp(files[i].path, files[i - 1].path, length) == 0 &&
            strchr("/", files[i].path[length]) != NULL) {
            return fail(err, QUOTED " names two files, or a file and a folder; rename one",
                        files[i - 1].path);
        }
    }
    out->files.inlined = files;
    out->files.inline_count = count;
    return true;
}

static bool read_switch(const cJSON *member, bool *out, tco_error *err)
{
    if (member != NULL && !cJSON_IsBool(member)) {
        return fail(err, "%s: expected true or false", member->string);
    }
    *out = member != NULL ? cJSON_IsTrue(member) : *out;
    return true;
}

static bool read_formats(const cJSON *list, json_request *out, tco_error *err)
{
    bool ok = cJSON_IsArray(list);
    for (const cJSON *name = list->child; ok && name != NULL; name = name->next) {
        size_t format = 0;
        ok = cJSON_IsString(name);
        if (ok && !choice_parse(name->valuestring, format_names, "format", &format, err)) {
            return false;
        }
        out->other_formats |= 1U << format;
    }
    out->wants_full_reply = out->wants_full_reply || ok;
    return ok || fail(err, "expected a list of formats, such as [\"table\", \"html\"]");
}

static bool read_members(json_request *out, tco_error *err)
{
    enum { ARGUMENTS, FILES, DISK, FULL_REPLY, FORMATS, NEXT_STEPS, MEMBERS };
    static const char *const names[MEMBERS + 1] = {"arguments",  "files",   "disk",
                                                   "full_reply", "formats", "next_steps"};
    const cJSON *members[MEMBERS];
    bool uses_disk = true;
    out->wants_next_steps = true;
    const bool ok =
        json_members(out->tree, names, members, err) &&
        read_switch(members[FULL_REPLY], &out->wants_full_reply, err) &&
        read_switch(members[DISK], &uses_disk, err) &&
        read_switch(members[NEXT_STEPS], &out->wants_next_steps, err) &&
        (members[FORMATS] == NULL || read_formats(members[FORMATS], out, err) ||
         fail_at(err, "formats")) &&
        (read_words(members[ARGUMENTS], out, err) || fail_at(err, "arguments")) &&
        (members[FILES] == NULL || read_files(members[FILES], out, err) || fail_at(err, "files"));
    out->files.reach = uses_disk ? REACH_REGULAR_FILES : REACH_NO_DISK;
    return ok;
}

bool json_request_read(const char *text, json_request *out, tco_error *err)
{
    *out = (json_request){.tree = NULL};
    if (text == NULL) {
        return fail(err, "the request is NULL");
    }
    const size_t length = strnlen(text, (size_t)MAX_REQUEST_MIB * MIB + 1);
    if (file_check_text(text, length, MAX_REQUEST_MIB, err) && check_shape(text, err)) {
        out->tree = json_parse(text, err);
    }
    return (out->tree != NULL && read_members(out, err)) || fail_at(err, "the request");
}

void json_request_free(json_request *request)
{
    cJSON_Delete(request->tree);
    arena_free(&request->memory);
}
