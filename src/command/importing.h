/* From a command's files and flags to evidence, and from evidence to a scenario. The document gets
 * the names of the files that are skipped. */
#ifndef COMMAND_IMPORTING_H
#define COMMAND_IMPORTING_H

#include "command/commands.h"
#include "import/stages.h"

/* The files of one kind that the operands stand for. Free the list whether or not this succeeds. */
bool find_evidence(invocation *call, evidence_kind wanted, file_list *out);
/* The same, of files that have been found. */
bool keep_evidence(invocation *call, evidence_kind wanted, file_list *out);

bool read_import_flags(invocation *call, import_request *out);
/* `out` starts zeroed. */
bool import_paths(invocation *call, const import_request *request, char *const *paths, size_t count,
                  import_result *out);

/* What stands in the place of a scenario. */
typedef struct {
    char *const *paths; /* one scenario, or any evidence */
    size_t count;
    bool is_evidence;
    bool is_named;       /* in its warnings, as the command has another input */
    bool is_for_session; /* so it can be saved, and the import's warnings are said once, now */
    bool is_only_priced; /* so a table's texts can be let go */
} scenario_input;

/* With no paths, it is no evidence. */
scenario_input scenario_input_of(const invocation *call, char *const *paths, size_t count);
/* Fails for a bad value, and for a flag that has no evidence to apply to. */
bool check_import_flags(invocation *call, bool has_evidence);
/* Loads it, or imports it and adds the import's warnings to the document. Call scenario_free()
 * whether or not this succeeds. */
bool open_scenario(invocation *call, scenario_input input, const catalog *prices, scenario *out);
/* As repeat_flags(), for a next step on the same evidence. */
const char *repeat_import_flags(const invocation *call);

#endif
