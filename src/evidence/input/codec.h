/* A way of compressing, known by its first bytes. */
#ifndef EVIDENCE_INPUT_CODEC_H
#define EVIDENCE_INPUT_CODEC_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *in;
    size_t in_bytes;
    char *out;
    size_t out_bytes;
    bool whole; /* the file could end here */
} codec_step;

typedef struct {
    const char *name, *magic;
    void *(*open)(void); /* NULL when memory runs out */
    /* Takes what it can, and moves the step on. Gives NULL, or what is wrong with the data. */
    const char *(*decode)(void *state, codec_step *step);
    void (*close)(void *state);
} codec;

/* NULL for bytes that are not compressed. */
const codec *codec_of(const char *start, size_t length);

#endif
