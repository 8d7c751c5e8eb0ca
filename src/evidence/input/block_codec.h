/* The block framings in which Spark writes lz4, snappy and lzf. */
#ifndef EVIDENCE_INPUT_BLOCK_CODEC_H
#define EVIDENCE_INPUT_BLOCK_CODEC_H

#include "evidence/input/codec.h"

extern const codec lz4_codec, snappy_codec, lzf_codec;

#endif
