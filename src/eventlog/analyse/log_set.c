#include "eventlog/analyse/log_set.h"

#include "analysis/tasks.h"
#include "base/error.h"
#include "base/file.h"
#include "base/order.h"
#include "base/text.h"
#include "eventlog/analyse/log_analysis.h"
#include "eventlog/read/log_files.h"
#include "eventlog/read/log_line.h"
#include "io/chunk_reader.h"

typedef struct {
    size_t log;
    log_events events;
    bool may_be_photon;
    bool lacks_environment; /* it is the first of its log to be given, and does not start the log */
    bool cut;               /* it ends inside a line */
    char *fault;
} file_state;

typedef struct {
    atomic_size_t parts_left;
    application *app;
    char *fault;
} log_state;

/* The events of a thread's chunk, until they are added to their file's in order. */
typedef struct {
    _Alignas(64) log_events events;
    bool cut, wants_settings;
} parsed_chunk;

typedef struct {
    parsed_chunk parsed[MAX_THREADS];
    const file_list *files;
    log_request request;
    quoter *quotes;
    log_source_list sources;
    file_state *parts;
    log_state *states;

    atomic_bool out_of_memory;
} log_set_reader;

bool log_file_is_recognised(const char *head)
{
    json_scanner json =
        json_scan_text(head + file_bom_length(head), strlen(head + file_bom_length(head)));
    (void)json_scan_enter(&json, '{');
    for (span key; json_scan_member(&json, &key) && json.at - head < STREAM_HEAD_BYTES;) {
        if (span_is(key, "Event")) {
            return true;
        }
        (void)json_scan_value(&json);
    }
    return false;
}

static bool split_chunk(void *context, chunk *piece, tco_error *err)
{
    log_set_reader *reader = context;
    if (piece->first && strncmp(piece->text, ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0) {
        return fail(err, "this zip is cut short, holds no logs, or came through a pipe; download "
                         "it again, to a file");
    }
    /* A live log may end anywhere in its first line. */
    const bool begun = piece->last && piece->length < sizeof "{\"Event\":" &&
                       strncmp(piece->text, "{\"Event\":", piece->length) == 0;
    if (piece->first && !begun && !log_file_is_recognised(piece->text)) {
        return fail(err,
                    "this is not a Spark event log, as its lines do not start with {\"Event\":");
    }
    if (piece->first) {
        /* Databricks begins each part with this event. */
        reader->parts[piece->file].may_be_photon =
            text_search(piece->text, smaller(piece->length, STREAM_HEAD_BYTES),
                        "DBCEventLoggingListenerMetadata") != NULL ||
            text_search(piece->text, piece->length, "photon") != NULL;
        reader->parts[piece->file].lacks_environment =
            reader->sources.items[reader->parts[piece->file].log].first == piece->file &&
            text_search(piece->text, piece->length, "\"SparkListenerEnvironmentUpdate\"") == NULL;
    }
    return chunk_split_lines(context, piece, err);
}

/* Only the last line may lack its line break, and it counts if it is whole. */
static bool is_whole(span line)
{
    json_scanner json = json_scan_text(line.text, line.length);
    const bool blank = json_scan_peek(&json) == '\0' && json.at == json.end;
    return blank || (json_scan_value(&json).kind == SPAN_NESTED && json_scan_finish(&json));
}

/* The settings are those of a chunk's first job that has any. */
static bool read_line(const file_state *part, span line, parsed_chunk *parsed, tco_error *err)
{
    log_events *out = &parsed->events;
    const double jobs_before = out->summary.sums[SUM_JOBS];
    const size_t settings_before = out->settings.count;
    if (!line_read_event(line, part->may_be_photon, out, err)) {
        return false;
    }
    if (!parsed->wants_settings || out->summary.sums[SUM_JOBS] == jobs_before) {
        return true;
    }
    const bool ok = line_read_job_settings(line, out) || fail_memory(err);
    parsed->wants_settings = out->settings.count == settings_before;
    return ok;
}

static bool parse_chunk(void *context, chunk *piece, tco_error *err)
{
    log_set_reader *reader = context;
    parsed_chunk *out = &reader->parsed[piece->thread];
    const char *end = piece->text + piece->length;
    log_events_clear(&out->events);
    out->events.summary.sums[SUM_TEXT_BYTES] = (double)piece->length;
    out->cut = piece->cut;
    out->wants_settings = reader->parts[piece->file].lacks_environment;
    for (const char *at = piece->text + (piece->first ? file_bom_length(piece->text) : 0);
         at < end;) {
        /* It stops at a NUL as well, which is what a hole in a file reads as. */
        const char *stop = strchr(at, '\n');
        const span line = span_between(at, stop != NULL ? stop : end, SPAN_NESTED);
        const bool has_hole = stop == NULL && memchr(at, '\n', line.length) != NULL;
        if (stop == NULL && !has_hole && !is_whole(line)) {
            out->cut = true;
            break;
        }
        if (has_hole
                ? !fail(err, "the log is damaged, as this line has NUL bytes; fetch the file again")
                : !read_line(&reader->parts[piece->file], line, out, err)) {
            piece->blamed = at;
            return false;
        }
        piece->line_breaks += stop != NULL;
        at += line.length + (stop != NULL);
    }
    return true;
}

static char *keep_fault(log_set_reader *reader, const tco_error *err)
{
    char *kept = strdup(err->message);
    if (kept == NULL || err->status == TCO_NO_MEMORY) {
        reader->out_of_memory = true;
    }
    return kept;
}

static bool join_parts(const log_set_reader *reader, const log_source *source, tco_error *err)
{
    file_state *parts = &reader->parts[source->first];
    for (size_t i = 0; i < source->count; i++) {
        if (parts[i].fault != NULL) {
            return fail(err, "%s", parts[i].fault);
        }
        if (i + 1 < source->count &&
            (parts[i].cut || parts[i].events.summary.sums[SUM_EVENTS] == 0)) {
            return fail(err, "%s: this part of the log is cut short; fetch it again",
                        reader->files->found.items[source->first + i].path);
        }
        if (i > 0) {
            if (!log_events_append(&parts[0].events, &parts[i].events)) {
                return fail_memory(err);
            }
            log_events_free(&parts[i].events);
        }
    }
    return parts[0].events.summary.sums[SUM_EVENTS] > 0 ||
           fail(
               err,
               "%s: the log has no events yet; if its application is running, fetch it again later",
               source->path);
}

static const char *operand_of(const input_file *file, const log_source *source)
{
    if (file->member.archive != NULL) {
        return file->member.archive;
    }
    if (file->bytes == 0) {
        return NULL;
    }
    return source->count == 1 && !file->in_folder ? file->path : source->path;
}

static void finish_log(log_set_reader *reader, size_t log)
{
    const log_source *source = &reader->sources.items[log];
    file_state *parts = &reader->parts[source->first];
    tco_error err;
    application *app = calloc(1, sizeof *app);
    bool ok = app != NULL ? join_parts(reader, source, &err) : fail_memory(&err);
    if (ok) {
        app->path = source->path;
        app->operand = operand_of(&reader->files->found.items[source->first], source);
        app->partial = source->compacted || parts[source->count - 1].cut;
        app->is_excerpt = source->is_excerpt ||
                          (source->is_picked && parts[0].events.summary.ended_ms == NOT_LOGGED);
        ok = (log_files_check_one_app(&parts[0].events, &err) &&
              analysis_run(&parts[0].events, &reader->request, reader->quotes, app, &err)) ||
             fail_at(&err, "%s", source->path);
    }
    reader->states[log].app = app;
    reader->states[log].fault = ok ? NULL : keep_fault(reader, &err);
    for (size_t i = 0; i < source->count; i++) {
        log_events_free(&parts[i].events);
    }
}

static void finish_part(log_set_reader *reader, size_t file)
{
    const size_t log = reader->parts[file].log;
    if (--reader->states[log].parts_left == 0) {
        finish_log(reader, log);
    }
}

static bool keep_chunk(void *context, chunk *piece, tco_error *err)
{
    log_set_reader *reader = context;
    const parsed_chunk *parsed = &reader->parsed[piece->thread];
    if (!log_events_append(&reader->parts[piece->file].events, &parsed->events)) {
        return fail_memory(err);
    }
    if (piece->last) {
        reader->parts[piece->file].cut = parsed->cut;
        finish_part(reader, piece->file);
    }
    return true;
}

/* Another thread may still be parsing the file, but its events will be dropped. */
static void reject_file(void *context, size_t file, const tco_error *err)
{
    log_set_reader *reader = context;
    reader->parts[file].fault = keep_fault(reader, err);
    finish_part(reader, file);
}

static bool read_logs(log_set_reader *reader, file_list *files, tco_error *err)
{
    const chunk_steps steps = {.split = split_chunk,
                               .parse = parse_chunk,
                               .keep = keep_chunk,
                               .reject = reject_file,
                               .context = reader,
                               .max_record_mib = MAX_LINE_MIB,
                               .threads = reader->request.threads,
                               .text_only = true,
                               .counts_lines = true};
    reader->parts = calloc(files->found.count + 1, sizeof *reader->parts);
    reader->states = calloc(reader->sources.count + 1, sizeof *reader->states);
    reader->quotes = quoter_make(MAX_BANDS, reader->request.prices);
    if (reader->parts == NULL || reader->states == NULL || reader->quotes == NULL) {
        return fail_memory(err);
    }
    for (size_t log = 0; log < reader->sources.count; log++) {
        const log_source *source = &reader->sources.items[log];
        reader->states[log].parts_left = source->count;
        for (size_t file = source->first; file < source->first + source->count; file++) {
            reader->parts[file].log = log;
            log_events_clear(&reader->parts[file].events);
        }
    }
    reader->request.hooks = files->hooks;
    /* With many logs, the threads are busy reading others, so each replay gets one. */
    reader->request.threads = reader->sources.count == 1 ? reader->request.threads : 1;
    return chunk_reader_run(files, &steps, err) && (!reader->out_of_memory || fail_memory(err));
}

static bool collect(log_set_reader *reader, log_set *out)
{
    bool ok = true;
    for (size_t log = 0; ok && log < reader->sources.count; log++) {
        const log_source *source = &reader->sources.items[log];
        log_state *state = &reader->states[log];
        if (source->fault == NULL && state->fault == NULL) {
            /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
            ok = list_add(&out->apps, state->app);
            state->app = ok ? NULL : state->app;
        } else {
            const char *fault = source->fault != NULL ? arena_printf(&out->memory, "%s: %s",
                                                                     source->path, source->fault)
                                                      : arena_string(&out->memory, state->fault);
            ok = fault != NULL && list_add(&out->faults, fault);
        }
    }
    return ok;
}

static void free_reader(log_set_reader *reader)
{
    for (size_t i = 0; reader->parts != NULL && i < reader->files->found.count; i++) {
        log_events_free(&reader->parts[i].events);
        free(reader->parts[i].fault);
    }
    for (size_t i = 0; reader->states != NULL && i < reader->sources.count; i++) {
        app_free(reader->states[i].app);
        free(reader->states[i].fault);
    }
    for (size_t i = 0; i < MAX_THREADS; i++) {
        log_events_free(&reader->parsed[i].events);
    }
    free(reader->parts);
    free(reader->states);
    free(reader->sources.items);
    quoter_free(reader->quotes);
}

bool log_set_read(file_list *files, const log_request *request, log_set *out, tco_error *err)
{
    log_set_reader reader = {.files = files, .request = *request};
    *out = (log_set){0};
    const bool ok = log_request_check(request, err) &&
                    (log_files_group(files, &reader.sources) || fail_memory(err)) &&
                    read_logs(&reader, files, err) && (collect(&reader, out) || fail_memory(err));
    free_reader(&reader);
    if (!ok || out->apps.count > 0) {
        return ok && (log_set_rank(out) || fail_memory(err));
    }
    /* The last fault becomes the error, and the caller shows the others before it. */
    return fail(
        err, "%s",
        out->faults.count > 0
            ? out->faults.items[--out->faults.count]
            : "none of these files is a Spark event log; give the folder that holds the logs");
}
