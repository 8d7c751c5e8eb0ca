/* Growing text. A zeroed buffer is empty. Running out of memory is remembered in `failed`, so
 * that a writer checks once, at its end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/macros.h"

typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
    /* If set, takes the text whenever much has gathered, so that long output needs no memory. */
    void (*drain)(const char *data, size_t length);
} buffer;

void buffer_add(buffer *text, const char *data, size_t length);
void buffer_puts(buffer *text, const char *string);
void buffer_putc(buffer *text, char c);
void buffer_repeat(buffer *text, const char *string, size_t count);
void buffer_printf(buffer *text, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(buffer *text, const char *format, va_list arguments) VPRINTF_LIKE(2);
/* The text so far; lent, and never NULL. */
const char *buffer_text(const buffer *text);
/* Those bytes must be there. */
void buffer_remove(buffer *text, size_t at, size_t length);
void buffer_clear(buffer *text);
/* Copies the text into `memory` and clears the buffer. Gives "" and sets `failed` on failure. */
const char *buffer_keep(buffer *text, arena *memory);
void buffer_drain(buffer *text);
void buffer_free(buffer *text);

#endif
