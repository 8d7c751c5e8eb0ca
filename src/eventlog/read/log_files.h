/* Which files make up one log. */
#ifndef EVENTLOG_READ_LOG_FILES_H
#define EVENTLOG_READ_LOG_FILES_H

#include "eventlog/read/log_events.h"
#include "io/files.h"

typedef struct {
    const char *path;    /* of the file, or of the parts' folder */
    size_t first, count; /* of the files */
    const char *fault;   /* says which part is missing or there twice; else NULL */
    bool compacted;
    bool is_excerpt; /* by its files' names, it has only some of the parts of a rolled log */
    bool is_picked;  /* Spark's parts were named one by one, so later ones may have been left out */
} log_source;

typedef LIST(log_source) log_source_list;

/* Puts the files in the order of reading, and drops those that hold no events, such as markers.
 * False when memory runs out. */
bool log_files_group(file_list *files, log_source_list *out);

/* That the events are those of one application, with no gap between its Databricks parts. */
bool log_files_check_one_app(log_events *events, tco_error *err);
/* Databricks delivers the driver's and the executors' own logs into the same tree. */
bool log_file_holds_no_events(const input_file *file);

#endif
