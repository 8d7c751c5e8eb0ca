#include "evidence/input/codec.h"

#define ZLIB_CONST
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "base/error.h"
#include "base/order.h"
#include "evidence/input/block_codec.h"

static void *gzip_open(tco_error *err)
{
    enum { WITH_GZIP_HEADER = 16 };
    z_stream *state = calloc(1, sizeof *state);
    if (state == NULL || inflateInit2(state, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK) {
        free(state);
        (void)fail_memory(err);
        return NULL;
    }
    return state;
}

static const char *gzip_decode(void *opened, codec_step *step)
{
    z_stream *state = opened;
    const size_t in_bytes = smaller(step->in_bytes, UINT_MAX);
    const size_t out_bytes = smaller(step->out_bytes, UINT_MAX);
    state->next_in = (const Bytef *)step->in;
    state->avail_in = (uInt)in_bytes;
    state->next_out = (Bytef *)step->out;
    state->avail_out = (uInt)out_bytes;
    const int status = inflate(state, Z_NO_FLUSH);
    codec_advance(step, in_bytes - state->avail_in, out_bytes - state->avail_out);
    if (status == Z_STREAM_END) {
        (void)inflateReset(state); /* another member may follow */
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
        return state->msg != NULL ? state->msg : zError(status);
    }
    step->whole = state->total_in == 0;
    return NULL;
}

static void gzip_close(void *state)
{
    (void)inflateEnd(state);
    free(state);
}

static void *zstd_open(tco_error *err)
{
    ZSTD_DCtx *state = ZSTD_createDCtx();
    if (state == NULL) {
        (void)fail_memory(err);
    }
    return state;
}

static const char *zstd_decode(void *state, codec_step *step)
{
    ZSTD_inBuffer in = {step->in, step->in_bytes, 0};
    ZSTD_outBuffer out = {step->out, step->out_bytes, 0};
    const size_t status = ZSTD_decompressStream(state, &out, &in);
    codec_advance(step, in.pos, out.pos);
    step->whole = in.pos + out.pos > 0 ? status == 0 : step->whole;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static void zstd_close(void *state)
{
    (void)ZSTD_freeDCtx(state);
}

static const codec gzip_codec = {"gzip", "\x1F\x8B", gzip_open, gzip_decode, gzip_close};
static const codec zstd_codec = {"zstd", "\x28\xB5\x2F\xFD", zstd_open, zstd_decode, zstd_close};
static const codec *const codecs[] = {&gzip_codec, &zstd_codec, &lz4_codec, &snappy_codec,
                                      &lzf_codec};

const codec *codec_of(const char *start, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        const size_t magic_bytes = strlen(codecs[i]->magic);
        /* A CSV too may start with lzf's two letters. */
        if (length > magic_bytes && memcmp(start, codecs[i]->magic, magic_bytes) == 0 &&
            (codecs[i] != &lzf_codec || (unsigned char)start[magic_bytes] <= 1)) {
            return codecs[i];
        }
    }
    return NULL;
}
