#include "base/json_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define JSON_SPACES " \t\r\n"

typedef struct {
    const char *at, *end;
} list_reader;

static bool take(list_reader *from, char mark)
{
    from->at += strspn(from->at, JSON_SPACES);
    const bool found = *from->at == mark;
    from->at += found;
    return found;
}

static cJSON *take_value(list_reader *from)
{
    const size_t left = (size_t)(from->end - from->at);
    return file_bom_length(from->at) == 0
               ? cJSON_ParseWithLengthOpts(from->at, left, &from->at, false)
               : NULL;
}

/* It is parsed all the same, to find its end and any fault. */
static cJSON *take_element(list_reader *from)
{
    const char *start = from->at;
    cJSON *element = take_value(from);
    const size_t length = (size_t)(from->at - start);
    char *text = element != NULL ? strndup(start, length) : NULL;
    cJSON_Delete(element);
    element = text != NULL ? cJSON_CreateRaw(text) : NULL;
    free(text);
    return element;
}

/* From after its opening bracket. */
static cJSON *take_list(list_reader *from)
{
    cJSON *list = cJSON_CreateArray();
    bool ok = list != NULL;
    while (ok && !take(from, ']')) {
        ok = (list->child == NULL || take(from, ',')) &&
             cJSON_AddItemToArray(list, take_element(from));
    }
    if (!ok) {
        cJSON_Delete(list);
    }
    return ok ? list : NULL;
}

static bool take_member(list_reader *from, const char *list_name, cJSON *object)
{
    cJSON *key = take_value(from);
    cJSON *value = NULL;
    if (cJSON_IsString(key) && take(from, ':')) {
        const bool is_list = name_equal(key->valuestring, list_name) && take(from, '[');
        value = is_list ? take_list(from) : take_value(from);
    }
    const bool ok = value != NULL && cJSON_AddItemToObject(object, key->valuestring, value);
    cJSON_Delete(ok ? NULL : value);
    cJSON_Delete(key);
    return ok;
}

cJSON *json_list_parse(const char *text, const char *name, tco_error *err)
{
    list_reader from = {text + file_bom_length(text), text + strlen(text)};
    cJSON *object = cJSON_CreateObject();
    bool ok = object != NULL && strstr(text, "\\u0000") == NULL && take(&from, '{');
    while (ok && !take(&from, '}')) {
        ok = (object->child == NULL || take(&from, ',')) && take_member(&from, name, object);
    }
    if (ok && from.at + strspn(from.at, JSON_SPACES) == from.end) {
        return object;
    }
    cJSON_Delete(object);
    return json_parse(text, err); /* which says what is wrong */
}

cJSON *json_list_open(const cJSON *element)
{
    return cJSON_IsRaw(element) ? cJSON_Parse(element->valuestring)
                                : cJSON_Duplicate(element, true);
}
