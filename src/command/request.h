/* A request to the library, read from its JSON. tco_commands.h describes that. */
#ifndef COMMAND_REQUEST_H
#define COMMAND_REQUEST_H

#include <stdint.h>

#include "base/file.h"
#include "base/json.h"

typedef struct {
    char **words;
    size_t word_count;
    file_source files;
    bool wants_full_reply, wants_next_steps;
    uint32_t other_formats; /* a bit for each output_format */
    cJSON *tree;            /* holds the words, and the files' names and bytes */
    arena memory;
} json_request;

/* Call json_request_free() whether or not this succeeds. */
bool json_request_read(const char *text, json_request *out, tco_error *err);
void json_request_free(json_request *request);

#endif
