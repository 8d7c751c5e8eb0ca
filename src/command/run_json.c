/* The library's client of the commands: a request's JSON in, and the document's out. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "api/call.h"
#include "command/commands.h"
#include "command/request.h"
#include "tco_commands.h"

/* An analysis asks whether to stop far more often than a callback in Python could answer. */
enum { ASK_EVERY_MS = 10 };

typedef struct {
    tco_progress_callback on_progress;
    tco_stop_callback should_stop;
    void *context;
    pthread_mutex_t calling;
    uint64_t done_bytes;        /* as last reported; threads may come out of order */
    atomic_int_fast64_t due_ms; /* when to ask next */
    atomic_bool stopped;
} host_callbacks;

/* While `calling` is held. */
static void ask_to_stop(host_callbacks *host)
{
    if (host->should_stop != NULL && !host->stopped) {
        host->stopped = host->should_stop(host->context) != 0;
        host->due_ms = steady_clock_ms() + ASK_EVERY_MS;
    }
}

static void pass_progress(void *context, uint64_t done_bytes, uint64_t all_bytes)
{
    host_callbacks *host = context;
    pthread_mutex_lock(&host->calling);
    if (host->on_progress != NULL && done_bytes > host->done_bytes && !host->stopped) {
        host->done_bytes = done_bytes;
        host->on_progress(host->context, done_bytes, all_bytes);
        ask_to_stop(host);
    }
    pthread_mutex_unlock(&host->calling);
}

static bool is_stopped(void *context)
{
    host_callbacks *host = context;
    if (host->should_stop != NULL && steady_clock_ms() >= host->due_ms &&
        pthread_mutex_trylock(&host->calling) == 0) {
        ask_to_stop(host);
        pthread_mutex_unlock(&host->calling);
    }
    return host->stopped;
}

/* What the command line would have given. */
typedef struct {
    exit_status status;
    buffer output;   /* always JSON */
    buffer messages; /* a line each */
    buffer formats;  /* a JSON object of the report in other formats, or empty */
} command_reply;

static void write_error(command_reply *reply, const char *status, const tco_error *err)
{
    json_writer json = {.out = &reply->output};
    buffer_free(&reply->output);
    json_begin_object(&json, NULL, JSON_COMPACT);
    json_begin_object(&json, "error", JSON_COMPACT);
    json_string(&json, "status", err->status == TCO_NO_MEMORY ? status_name(err->status) : status);
    json_string(&json, "message", err->message);
    json_number(&json, "exit_status", reply->status);
    if (reply->messages.length > 0) {
        json_string(&json, "details", buffer_text(&reply->messages));
    }
    json_end_object(&json);
    json_end_object(&json);
}

/* `*inner` is freed, and becomes what `outer` holds. */
static void replace_text(buffer *inner, buffer outer)
{
    outer.failed = outer.failed || inner->failed;
    buffer_free(inner);
    *inner = outer;
}

static void wrap_as_text(buffer *output)
{
    buffer wrapped = {0};
    json_writer json = {.out = &wrapped};
    json_begin_object(&json, NULL, JSON_LINES);
    json_string(&json, "text", buffer_text(output));
    json_end_object(&json);
    replace_text(output, wrapped);
}

static void wrap_in_full(command_reply *reply)
{
    buffer wrapped = {.failed = reply->messages.failed || reply->formats.failed};
    json_writer json = {.out = &wrapped};
    json_begin_object(&json, NULL, JSON_LINES);
    json_number(&json, "exit_status", reply->status);
    json_begin_array(&json, "messages", JSON_LINES);
    for (char *rest = reply->messages.data; rest != NULL && *rest != '\0';) {
        json_string(&json, NULL, strsep(&rest, "\n"));
    }
    json_end_array(&json);
    if (reply->formats.length > 0) {
        json_raw(&json, "formats", reply->formats.data);
    }
    json_raw(&json, "output", buffer_text(&reply->output));
    json_end_object(&json);
    replace_text(&reply->output, wrapped);
}

/* From the one document, so that the command need not run again. */
static void render_other_formats(const invocation *run, uint32_t wanted, buffer *out)
{
    json_writer json = {.out = out};
    render_options options = {.all_notes = argument_given(&run->args, FLAG_NOTES) != NULL};
    json_begin_object(&json, NULL, JSON_COMPACT);
    for (; format_names[options.format] != NULL; options.format++) {
        if ((wanted >> (uint32_t)options.format & 1U) != 0) {
            buffer text = {0};
            buffer repeated_messages = {0};
            out->failed = !render(run->doc, options, &text, &repeated_messages) || out->failed;
            json_string(&json, format_names[options.format], buffer_text(&text));
            buffer_free(&text);
            buffer_free(&repeated_messages);
        }
    }
    json_end_object(&json);
}

static void run_request(const json_request *request, host_callbacks *host, command_reply *reply,
                        tco_error *err)
{
    const work_hooks hooks = {pass_progress, is_stopped, host, NULL};
    document doc = {.input_was_piped = !request->wants_next_steps};
    invocation run = {
        .menu.place = AT_SHELL, .hooks = &hooks, .files = &request->files, .doc = &doc};
    if (!work_should_stop(&hooks)) {
        reply->status = invocation_run(&run, request->word_count, request->words);
    }
    const bool is_whole = invocation_render(&run, (render_options){.format = FORMAT_JSON},
                                            &reply->output, &reply->messages);
    if (is_whole && run.has_report && doc.file.length == 0 && request->other_formats != 0) {
        render_other_formats(&run, request->other_formats, &reply->formats);
    }
    *err = run.err;
    if (host->stopped) {
        buffer_free(&reply->formats);
        reply->status = exit_for(fail(err, "stopped"));
        write_error(reply, "stopped", err);
    } else if (!is_whole || !run.has_report) {
        reply->status = is_whole ? reply->status : EXIT_BAD_INPUT;
        const bool of_words = reply->status == EXIT_BAD_COMMAND_LINE;
        write_error(reply, of_words ? "bad_arguments" : status_name(err->status), err);
    } else if (invocation_format(&run, FORMAT_JSON) != FORMAT_JSON) {
        wrap_as_text(&reply->output);
    }
    invocation_free(&run);
}

static char *answer(const char *text, host_callbacks *host, tco_error *err)
{
    command_reply reply = {.status = EXIT_BAD_COMMAND_LINE};
    json_request request;
    if (json_request_read(text, &request, err)) {
        run_request(&request, host, &reply, err);
    } else {
        write_error(&reply, "bad_request", err);
    }
    if (reply.status != EXIT_DONE && err->message[0] != '\0') {
        buffer_printf(&reply.messages, "%s\n", err->message);
    }
    if (request.wants_full_reply) {
        wrap_in_full(&reply);
    }
    json_request_free(&request);
    buffer_free(&reply.messages);
    buffer_free(&reply.formats);
    if (reply.output.failed) {
        buffer_free(&reply.output);
    }
    return reply.output.data;
}

char *tco_run_json_with(const char *request, tco_progress_callback on_progress,
                        tco_stop_callback should_stop, void *context)
{
    host_callbacks host = {on_progress, should_stop, context, .calling = PTHREAD_MUTEX_INITIALIZER};
    api_call this_call;
    char *result = call_begin(&this_call, NULL) ? answer(request, &host, this_call.err) : NULL;
    (void)call_end(&this_call, true);
    pthread_mutex_destroy(&host.calling);
    return result;
}

char *tco_run_json(const char *request)
{
    return tco_run_json_with(request, NULL, NULL, NULL);
}
