/* A whole file as memory that the system pages in and out, so that it may be of any size. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "io/files.h"

enum { BLOCK_BYTES = 1U << 18U };

/* `*descriptor` gets a temporary file that has no name, so nothing is left however tco ends. */
static bool unpack(const file_list *files, input_file *file, int *descriptor, size_t *bytes,
                   tco_error *err)
{
    const char *name = file_display_name(file->path);
    char *block = malloc(BLOCK_BYTES);
    bool ok = block != NULL || fail_memory(err);
    FILE *temporary = tmpfile();
    *descriptor = temporary != NULL ? dup(fileno(temporary)) : -1;
    bool is_written = temporary != NULL && fclose(temporary) == 0 && *descriptor >= 0;
    *bytes = 0;
    for (size_t got = BLOCK_BYTES; ok && is_written && got == BLOCK_BYTES; *bytes += got) {
        ok = work_may_continue(files->hooks, err) &&
             stream_read(file->opened, block, BLOCK_BYTES, &got, err);
        is_written = !ok || write(*descriptor, block, got) == (ssize_t)got;
    }
    free(block);
    return ok &&
           (is_written || fail_as(err, TCO_IO_ERROR,
                                  "%s: cannot unpack it into /tmp, which may be full. Unpack it "
                                  "yourself, and give the folder",
                                  name)) &&
           (!stream_was_cut(file->opened) ||
            fail(err, "%s: the compressed file is cut short. Download it again", name));
}

static const inline_file *map(file_list *files, input_file *file, tco_error *err)
{
    const bool is_as_stored =
        !stream_is_compressed(file->opened) && file->member.zip == NULL && !file->is_pipe;
    if (is_as_stored && file->inlined != NULL) {
        return file->inlined;
    }
    int descriptor = is_as_stored ? open(file->path, O_RDONLY | O_CLOEXEC) : -1;
    size_t bytes = file->bytes;
    inline_file *whole = arena_alloc(&files->memory, 1, sizeof *whole);
    bool ok = ((whole != NULL && list_reserve(&files->mapped, 1)) || fail_memory(err)) &&
              (is_as_stored || unpack(files, file, &descriptor, &bytes, err));
    void *start = ok ? mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    ok = ok && (start != MAP_FAILED || file_fail(file->path, "read", err));
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (!ok) {
        return NULL;
    }
    files->mapped.items[files->mapped.count++] = (struct file_mapping){start, bytes};
    *whole = (inline_file){file->path, start, bytes};
    return whole;
}

const inline_file *file_map(file_list *files, input_file *file, tco_error *err)
{
    const inline_file *whole = file_stream(file, err) != NULL ? map(files, file, err) : NULL;
    stream_close(file->opened);
    file->opened = NULL;
    return whole;
}
