#include "eventlog/read/log_files.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/order.h"

typedef enum { FILE_WHOLE, FILE_ROLLING, FILE_DATABRICKS } log_file_kind;

typedef struct {
    input_file file;
    log_file_kind kind;
    size_t folder_length;
    const char *log; /* the same for the parts of one log */
    uint64_t number; /* of a rolling part; for Databricks, 1 for the newest and else 0 */
    bool compacted;
} log_file;

static const char *after(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0 ? name + strlen(start) : NULL;
}

bool log_file_holds_no_events(const input_file *file)
{
    const char *name = file_base_name(file->path);
    return after(name, "appstatus_") != NULL ||
           (file->in_folder &&
            (after(name, "stdout") != NULL || after(name, "stderr") != NULL ||
             after(name, "log4j") != NULL || strstr(name, "stacktrace.log") != NULL ||
             strstr(file->path, "/init_scripts/") != NULL));
}

static log_file classify_file(input_file file, arena *memory)
{
    const char *name = file_base_name(file.path);
    const char *rolled = after(name, "events_");
    const char *dated = after(name, "eventlog-");
    log_file part = {file, FILE_WHOLE, (size_t)(name - file.path), file.path, 0, false};
    char *rest = NULL;
    if (rolled != NULL && isdigit((unsigned char)*rolled)) {
        part.number = strtoull(rolled, &rest, 10);
    }
    if (rest != NULL && *rest == '_') {
        part.kind = FILE_ROLLING;
        part.compacted = strstr(rest, ".compact") != NULL;
        part.log = arena_printf(memory, "%.*s%.*s", (int)part.folder_length, file.path,
                                (int)strcspn(rest, "."), rest);
    } else if (strcmp(name, "eventlog") == 0 || strcmp(name, "eventlog.gz") == 0 ||
               (dated != NULL && strstr(dated, "--") == dated + strlen("2024-02-13"))) {
        part.kind = FILE_DATABRICKS;
        part.number = dated == NULL;
        part.log = arena_copy(memory, file.path, part.folder_length);
    }
    return part;
}

static int compare_parts(const void *left, const void *right)
{
    const log_file *a = left;
    const log_file *b = right;
    const int orders[] = {strcmp(a->log, b->log), ORDER_OF(a->number, b->number),
                          ORDER_OF(a->compacted, b->compacted), strcmp(a->file.path, b->file.path),
                          ORDER_OF(b->file.opened != NULL, a->file.opened != NULL)};
    return first_order(orders, COUNT_OF(orders));
}

static void keep_file(file_list *files, log_file *part)
{
    files->found.items[files->found.count++] = part->file;
    part->file.opened = NULL;
}

/* A compacted part replaces all those before it. */
static bool add_source(file_list *files, log_file *parts, size_t count, log_source_list *out)
{
    size_t first = count - 1;
    while (first > 0 && !parts[first].compacted) {
        first--;
    }
    const log_file *head = &parts[first];
    const bool lacks_oldest = head->kind == FILE_ROLLING && !head->compacted && head->number > 1;
    const bool lacks_newest = head->kind == FILE_DATABRICKS && parts[count - 1].number == 0;
    log_source source = {file_display_name(head->file.path),
                         files->found.count,
                         0,
                         NULL,
                         head->compacted,
                         lacks_oldest || lacks_newest,
                         head->kind == FILE_ROLLING && !head->file.in_folder};
    if (head->kind != FILE_WHOLE && head->folder_length > 1) {
        source.path = arena_copy(&files->memory, head->file.path, head->folder_length - 1);
    }
    uint64_t wanted = head->number;
    for (size_t i = first; i < count; i++) {
        if (i > first && strcmp(parts[i].file.path, parts[i - 1].file.path) == 0) {
            continue;
        }
        if (head->kind == FILE_ROLLING && parts[i].number != wanted++) {
            const bool missing = parts[i].number >= wanted;
            files->found.count = source.first;
            source.fault = arena_printf(&files->memory, "part %" PRIu64 " of the log is %s",
                                        missing ? wanted - 1 : parts[i].number,
                                        missing ? "missing; fetch the whole folder again"
                                                : "there twice; remove one");
            return source.path != NULL && source.fault != NULL && list_add(out, source);
        }
        keep_file(files, &parts[i]);
    }
    source.count = files->found.count - source.first;
    return source.path != NULL && list_add(out, source);
}

bool log_files_group(file_list *files, log_source_list *out)
{
    log_file *parts = calloc(files->found.count + 1, sizeof *parts);
    size_t count = 0;
    bool ok = parts != NULL;
    for (size_t i = 0; ok && i < files->found.count; i++) {
        input_file *file = &files->found.items[i];
        if (log_file_holds_no_events(file)) {
            stream_close(file->opened);
        } else {
            parts[count] = classify_file(*file, &files->memory);
            ok = parts[count++].log != NULL;
        }
        file->opened = NULL;
    }
    if (ok) {
        qsort(parts, count, sizeof *parts, compare_parts);
        files->found.count = 0;
    }
    for (size_t first = 0, next = 0; ok && first < count; first = next) {
        while (next < count && strcmp(parts[next].log, parts[first].log) == 0) {
            next++;
        }
        ok = add_source(files, parts + first, next - first, out);
    }
    for (size_t i = 0; i < count; i++) {
        stream_close(parts[i].file.opened);
    }
    free(parts);
    return ok;
}

bool log_files_check_one_app(log_events *events, tco_error *err)
{
    const log_pair *parts = events->rollovers.items;
    bool mixed = events->summary.app_starts > 1 && events->rollovers.count == 0;
    for (size_t i = 1; i < events->rollovers.count; i++) {
        mixed = mixed || parts[i].value != parts[0].value;
    }
    if (mixed) {
        return fail(err, "this holds more than one log; give each log its own file or folder");
    }
    list_sort(&events->rollovers, log_pair_compare);
    for (size_t i = 1; i < events->rollovers.count; i++) {
        if (parts[i].key > parts[i - 1].key + 1) {
            return fail(err,
                        "a part of the log, rollover number %" PRId64
                        ", is missing; give the whole folder, with its eventlog-DATE.gz files",
                        parts[i - 1].key + 1);
        }
        if (parts[i].key == parts[i - 1].key) {
            return fail(
                err, "a part of the log, rollover number %" PRId64 ", is there twice; remove one",
                parts[i].key);
        }
    }
    return true;
}
