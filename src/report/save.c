#include "report/save.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"

static mode_t usual_permissions(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666U & ~mask;
}

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
static const char *_Atomic unfinished;

static void end_without_litter(int signal_number)
{
    unlink(unfinished);
    (void)raise(signal_number);
}

/* Only for signals that would end the program. With NULL, they do just that again. */
static void remove_on_signal(const char *temporary)
{
    unfinished = temporary != NULL ? temporary : unfinished;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        sigaction(ending_signals[i], NULL, &action);
        if (action.sa_handler == SIG_DFL || action.sa_handler == end_without_litter) {
            action =
                (struct sigaction){.sa_handler = temporary != NULL ? end_without_litter : SIG_DFL,
                                   .sa_flags = (int)SA_RESETHAND};
            sigaction(ending_signals[i], &action, NULL);
        }
    }
}

static bool replace(const char *path, file_writer fill, const void *context, mode_t permissions)
{
    arena memory = {0};
    char *temporary = arena_printf(&memory, "%s.XXXXXX", path);
    remove_on_signal(temporary);
    const int file = temporary == NULL ? -1 : mkstemp(temporary);
    bool ok = file >= 0 && fill(context, temporary, file) && fchmod(file, permissions) == 0 &&
              fsync(file) == 0;
    if (file >= 0) {
        ok = close(file) == 0 && ok && rename(temporary, path) == 0;
    }
    if (file >= 0 && !ok) {
        unlink(temporary);
    }
    remove_on_signal(NULL);
    arena_free(&memory);
    return ok;
}

bool save_through(const char *path, file_writer fill, const void *context, save_mode mode,
                  tco_error *err)
{
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        return fail_as(err, TCO_IO_ERROR, "%s: this is no regular file; name one", path);
    }
    if (exists && mode == SAVE_NEW) {
        return fail_as(err, TCO_IO_ERROR, "%s: the file exists; name another, or add --force",
                       path);
    }
    /* A link stays a link, and a private file stays private. */
    char *target = exists ? realpath(path, NULL) : NULL;
    const bool ok = replace(target != NULL ? target : path, fill, context,
                            exists ? existing.st_mode & 0777U : usual_permissions()) ||
                    file_fail(path, "write", err);
    free(target);
    return ok;
}

typedef struct {
    const char *data;
    size_t length;
} bytes;

static bool write_whole(const void *context, const char *temporary, int file)
{
    const bytes *content = context;
    (void)temporary;
    for (size_t done = 0; done < content->length;) {
        const ssize_t written = write(file, content->data + done, content->length - done);
        if (written < 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

bool save_file(const char *path, const char *data, size_t length, save_mode mode, tco_error *err)
{
    return save_through(path, write_whole, &(bytes){data, length}, mode, err);
}
