#include <stdio.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "cli/describe/describe.h"

int main(int argc, char **argv)
{
    static const char *const names[] = {"man", "bash", "zsh", NULL};
    static void (*const writers[])(buffer *) = {describe_for_man, describe_for_bash,
                                                describe_for_zsh};
    size_t chosen = 0;
    tco_error err;
    if (!choice_parse(argc == 2 ? argv[1] : "", names, "form", &chosen, &err)) {
        (void)fprintf(stderr, "describe: %s\n", err.message);
        return EXIT_FAILURE;
    }
    buffer out = {0};
    writers[chosen](&out);
    const bool ok = !out.failed && fputs(buffer_text(&out), stdout) >= 0 && fflush(stdout) == 0;
    buffer_free(&out);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
