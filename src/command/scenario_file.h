/* A file that is given as a scenario: JSON, a table of workloads, an exported workbook, or the name
 * of an example. */
#ifndef COMMAND_SCENARIO_FILE_H
#define COMMAND_SCENARIO_FILE_H

#include "command/commands.h"

/* Call scenario_free() whether or not this succeeds. The file's mistakes but the last go to the
 * document's messages. */
bool open_scenario_file(invocation *call, scenario_text how, const catalog *prices, scenario *out);
/* Whether `save` could write the scenario back to that path. */
bool is_scenario_home(const invocation *call, const char *path, const scenario *opened);
/* After a command has failed on one of the scenario's workloads, tells of the others that it would
 * fail on. */
void report_other_mistakes(invocation *call, const scenario *source);

/* `tco import BOOK.xlsx`: adds its scenario to `json`, and what was edited to the document's
 * messages. */
bool import_workbook(invocation *call, const char *path, const char *output_path, buffer *json);

#endif
