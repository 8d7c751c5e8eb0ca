/* A JSON object with one long list. A tree takes five times the memory of its text, so the list's
 * elements stay text until each is opened. */
#ifndef BASE_JSON_LIST_H
#define BASE_JSON_LIST_H

#include "base/json.h"

/* As json_parse(). The elements of the member `name` must be read through json_list_open(). */
cJSON *json_list_parse(const char *text, const char *name, tco_error *err);
/* The caller deletes the result, which is NULL when memory runs out. */
cJSON *json_list_open(const cJSON *element);

#endif
