/* Edits as the words that --set takes. */
#ifndef REPORT_SET_ARGUMENTS_H
#define REPORT_SET_ARGUMENTS_H

#include "scenario/edit.h"

/* PATH=VALUE, which reads back as exactly this edit. */
void write_assignment(const scenario *source, const row_edit *change, buffer *out);
/* The same as one word for a POSIX shell or the REPL, short enough for a terminal's line. */
void write_quoted_assignment(const scenario *source, const row_edit *change, buffer *out);

#endif
