/* libtco-commands: every command of the tco program, as JSON in and JSON out.
 *
 * It links GSL, so a program that links it is under the GPL. It may be linked beside libtco.
 * Any number of threads may run requests at once. A request never prints, reads standard input or
 * exits, and the host's locale, signals and GSL error handler stay as they are. */
#ifndef TCO_COMMANDS_H
#define TCO_COMMANDS_H

#include <stdint.h>

#include "tco.h" /* of its functions, this library has tco_free() and tco_version() */

#ifdef __cplusplus
extern "C" {
#endif

/* Runs one command. `request` is a JSON object of at most 256 MiB, with these members:
 *
 *   "arguments"   The words after `tco`, such as ["plan", "etl.json"]. Only this one is needed.
 *   "files"       {"etl.json": "TEXT", "logs/app.zstd": {"base64": "..."}}. A command reads these
 *                 in place of files on disk. "logs" is then a folder, and "-" is standard input.
 *   "disk"        With false, the command opens no other file, and writes none.
 *   "full_reply"  With true, the result is {"exit_status", "messages", "output"}: the command's
 *                 exit status, its lines for standard error, and the usual result.
 *   "formats"     Such as ["table", "html"]. The result is then the full reply, whose "formats"
 *                 has the same report in each. A file, such as an import's scenario, has none.
 *   "next_steps"  With false, a report suggests no command, as for files that will not last.
 *
 * The result is what the command prints with `--format json`, even where a check has failed.
 * Where the arguments ask for another format, it is {"text": "..."}. Where there is no report, it
 * is {"error": {"status", "message", "exit_status"}}, and the status is one of "bad_request",
 * "bad_arguments", "bad_input", "unavailable", "io_error", "no_memory" and "stopped".
 *
 * Free the result with tco_free(). It is NULL only when memory runs out. */
TCO_API char *tco_run_json(const char *request);

/* How much of the bills or event logs has been read. `all_bytes` is 0 where it is not known. */
typedef void (*tco_progress_callback)(void *context, uint64_t done_bytes, uint64_t all_bytes);
/* Gives 1 to stop the command, and else 0. It is asked first of all, after each report of
 * progress, and about every 10 ms of a long analysis. */
typedef int (*tco_stop_callback)(void *context);

/* The same, with callbacks, either of which may be NULL. They are called one at a time, in the C
 * locale, from this thread or from one that the command has started. */
TCO_API char *tco_run_json_with(const char *request, tco_progress_callback on_progress,
                                tco_stop_callback should_stop, void *context);

#ifdef __cplusplus
}
#endif

#endif
