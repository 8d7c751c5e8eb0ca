#include "bill/read/parsed_row.h"

#include <assert.h>

/* Gives its end, or NULL where it would pass `end`. There is room for the NULs alone. */
static inline char *write_key(char *at, const char *end, const span *parts, size_t count)
{
    const char *texts_end = end - count;
    for (const span *part = parts; part < parts + count; part++) {
        if (part->length > 0) {
            if (part->length > texts_end - at) {
                return NULL;
            }
            if (span_has_escapes(*part)) {
                at += span_unescape(*part, at);
            } else {
                memcpy(at, part->text, part->length);
                at += part->length;
            }
        }
        *at++ = '\0';
    }
    return at;
}

parsed_key parsed_batch_key(parsed_batch *batch, const span *parts, size_t count)
{
    char *start = NULL;
    const char *at = NULL;
    for (size_t room = count; at == NULL; room = batch->bytes.capacity + count) {
        if (!list_reserve(&batch->bytes, room)) {
            batch->failed = true;
            return (parsed_key){0, 0, 0};
        }
        start = batch->bytes.items + batch->bytes.count;
        at = write_key(start, batch->bytes.items + batch->bytes.capacity, parts, count);
    }
    const size_t length = (size_t)(at - start) - 1;
    const parsed_key key = {(uint32_t)batch->bytes.count, (uint32_t)length,
                            hash_bytes(start, length, 0)};
    batch->bytes.count += length + 1;
    return key;
}

void parsed_batch_set_run(parsed_batch *batch, parsed_row *row, span workspace, span job,
                          span pipeline, span id)
{
    const parsed_key owner = PARSED_KEY(batch, workspace, job, pipeline);
    row->run_owner = owner.offset;
    row->run = PARSED_KEY(batch, (span){(const char *)&owner.hash, RUN_OWNER_BYTES, SPAN_TEXT}, id);
}

void parsed_batch_add(parsed_batch *batch, const parsed_row *next)
{
    batch->failed = !list_add(&batch->rows, *next) || batch->failed;
}

void parsed_batch_add_charge(parsed_batch *batch, const stated_charge *stated, uint32_t rest_hash)
{
    const span *texts = stated->texts;
    assert(stated->start_ms >= 0 && stated->start_ms <= stated->end_ms);
    assert(stated->day >= 0 && stated->day <= UINT16_MAX);
    assert(texts[ATTRIBUTE_SKU].length > 0 && texts[ATTRIBUTE_UNIT].length > 0);
    if (!list_reserve(&batch->rows, 1)) {
        batch->failed = true;
        return;
    }
    parsed_row *out = &batch->rows.items[batch->rows.count++];
    out->table = EXPORT_USAGE;
    out->stated_rows = 0;
    out->runs_begun = stated->runs_begun;
    out->usage = (charge){.id_hash = stated->id_hash,
                          .rest_hash = rest_hash,
                          .start_s = (uint32_t)(stated->start_ms / MS_PER_SECOND),
                          .end_s = (uint32_t)(stated->end_ms / MS_PER_SECOND),
                          .day = (uint16_t)stated->day,
                          .form = stated->form & 3U};
    charge_set_quantity(&out->usage, stated->quantity);
    if (stated->form == CHARGE_LEGACY) {
        out->usage.machine_hours = stated->machine_hours;
    }
    const span workspace = texts[ATTRIBUTE_WORKSPACE];
    const span job = stated->run_is_pipeline ? NO_TEXT : texts[ATTRIBUTE_JOB];
    const span pipeline = stated->run_is_pipeline ? texts[ATTRIBUTE_PIPELINE] : NO_TEXT;
    out->texts = parsed_batch_key(batch, texts, CHARGE_TEXT_COUNT);
    out->run = out->cluster = (parsed_key){0, 0, 0};
    if (stated->run.length > 0 && job.length + pipeline.length > 0) {
        parsed_batch_set_run(batch, out, workspace, job, pipeline, stated->run);
    }
    if (stated->cluster.length > 0) {
        out->cluster = PARSED_KEY(batch, workspace, stated->cluster);
    }
}
