#include "bill/cloud/cloud_row.h"

#include <assert.h>
#include <math.h>

#include "base/error.h"
#include "bill/cloud/words.h"
#include "io/key_set.h"

_Static_assert(sizeof(cloud_sum_key) == 32, "a key has no padding");

bool cloud_need_cost(const record *row, column_set costs, tco_error *err)
{
    return (row->filled & costs) != 0 ||
           fail(err,
                "the row has no cost. Export the bill again, or write 0 where it cost nothing");
}

bool cloud_read_amount(record *row, column_id id, atto_sum *out, tco_error *err)
{
    decimal value = {0, 0};
    const bool ok = !record_has(row, id) || record_decimal(row, id, &value, err);
    *out = decimal_atto(value);
    return ok;
}

bool cloud_read_period(record *row, column_id start, column_id end, int64_t usual_ms,
                       cloud_row *out, tco_error *err)
{
    if (record_has(row, end)) {
        return record_period(row, start, end, &out->start_ms, &out->end_ms, err);
    }
    const bool ok = record_time(row, start, &out->start_ms, err);
    out->end_ms = out->start_ms + usual_ms;
    return ok;
}

atto_sum atto_scale(atto_sum amount, long double factor)
{
    /* Past any amount that can be read, and far from overflowing when summed. */
    const long double most = 1e30L;
    return factor == 1 ? amount
                       : (atto_sum)roundl(fmaxl(-most, fminl(most, (long double)amount * factor)));
}

static bool convert(const cloud_batch *batch, const cloud_row *stated, cloud_batch_row *out,
                    tco_error *err)
{
    long double usd = 1;
    if (stated->currency.length > 0 && !words_are(stated->currency, "USD")) {
        usd = stated->units_per_usd > 0 ? 1.0L / stated->units_per_usd
                                        : currency_usd(batch->exchange, stated->currency);
    }
    if (isnan(usd)) {
        return currency_fail_rate(stated->currency, "the bill is", err);
    }
    out->usd = atto_scale(stated->cost, usd);
    out->commitment_usd = atto_scale(stated->commitment, usd);
    return true;
}

static uint64_t hash_of(span text)
{
    return text.length > 0 ? hash_bytes(text.text, text.length, 0) : 0;
}

/* Azure changes the case of an id from row to row. */
static uint64_t hash_in_any_case(span text)
{
    enum { LONGEST_BYTES = 256 };
    char lower[LONGEST_BYTES];
    const size_t length = text.length < sizeof lower ? text.length : sizeof lower;
    for (size_t i = 0; i < length; i++) {
        lower[i] = (char)((unsigned char)text.text[text.length - length + i] | 0x20U);
    }
    return length > 0 ? hash_bytes(lower, length, 0) : 0;
}

/* A spreadsheet drops the zeros that an account's number starts with, and FOCUS writes Azure's
 * subscription as a path. */
static uint64_t hash_of_account(span account)
{
    const span in_path = words_after_start(account, "/subscriptions/");
    account = in_path.length > 0 ? in_path : account;
    while (account.length > 1 && *account.text == '0') {
        account = words_from(account, 1);
    }
    return hash_in_any_case(account);
}

static uint64_t identity_of(const cloud_row *stated, const cloud_sum_key *key)
{
    decimal amount = {0, 0};
    uint64_t resource = stated->cloud == CLOUD_AZURE ? hash_in_any_case(stated->resource_id)
                                                     : hash_of(stated->resource_id);
    if (resource == 0) {
        amount = decimal_read(stated->amount).value;
        resource = key->resource;
    }
    /* To 6 places, which a double keeps. */
    const uint64_t parts[] = {key->account,
                              resource,
                              hash_of(stated->meter),
                              hash_of(stated->variant),
                              (uint64_t)stated->start_ms,
                              (uint64_t)(stated->exported_ms / MS_PER_SECOND),
                              (uint64_t)llround(decimal_double(amount) * 1e6)};
    return hash_bytes(parts, sizeof parts, 0);
}

static bool add_resource(cloud_batch *batch, const cloud_row *stated, cloud_batch_row *out)
{
    span texts[RESOURCE_TEXT_COUNT] = {{0}};
    const bool is_databricks = stated->kind == COST_DATABRICKS || stated->is_in_workspace;
    const bool is_nobodys =
        stated->kind == COST_UNUSED_COMMITMENT || stated->kind == COST_OF_ACCOUNT;
    out->key.platform =
        (uint8_t)(is_nobodys ? PLATFORM_NONE
                             : cloud_tags_identify(stated->tags, is_databricks, texts));
    if (out->key.platform == PLATFORM_NONE) {
        return true;
    }
    const size_t ids = texts[RESOURCE_CLUSTER].length + texts[RESOURCE_JOB].length +
                       texts[RESOURCE_WAREHOUSE].length + texts[RESOURCE_POOL].length;
    out->shows |= ids > 0 && stated->kind != COST_PLATFORM_FEE ? SHOWS_SPARK_TAGS : 0;
    out->shows |= stated->kind == COST_MACHINES && (stated->is_committed || stated->commitment != 0)
                      ? SHOWS_COMMITTED_SPARK
                      : 0;
    texts[RESOURCE_REGION] = stated->region;
    if (stated->workspace.length > 0) {
        texts[RESOURCE_WORKSPACE] = stated->workspace;
    }
    texts[RESOURCE_INSTANCE_TYPE] =
        stated->kind == COST_MACHINES ? stated->instance_type : NO_WORDS;
    texts[RESOURCE_SKU] = stated->kind == COST_DATABRICKS ? stated->sku : NO_WORDS;
    size_t room = RESOURCE_TEXT_COUNT;
    for (size_t i = 0; i < RESOURCE_TEXT_COUNT; i++) {
        room += texts[i].length;
    }
    if (!list_reserve(&batch->texts, room)) {
        return false;
    }
    char *start = batch->texts.items + batch->texts.count;
    char *at = start;
    for (size_t i = 0; i < RESOURCE_TEXT_COUNT; i++) {
        at += texts[i].length > 0 ? span_unescape(texts[i], at) : 0;
        *at++ = '\0';
    }
    out->texts_offset = (uint32_t)batch->texts.count;
    out->texts_length = (uint32_t)(at - start);
    out->key.resource = hash_bytes(start, out->texts_length, 0);
    batch->texts.count += out->texts_length;
    return true;
}

static int32_t month_of(cloud_batch *batch, int64_t ms)
{
    const int32_t day = (int32_t)(ms / MS_PER_DAY);
    if (day != batch->last_day) {
        batch->last_day = day;
        batch->last_month = first_day_of_month(day);
    }
    return batch->last_month;
}

/* A charge for more than a day is spread over its days, as far as its first month goes. */
static uint8_t days_spanned(const cloud_row *stated)
{
    enum { LONGEST_MONTH_DAYS = 31 };
    if (stated->end_ms - stated->start_ms <= MS_PER_DAY + MS_PER_HOUR) {
        return 1;
    }
    const int32_t first = (int32_t)(stated->start_ms / MS_PER_DAY);
    const int32_t end = (int32_t)((stated->end_ms - 1) / MS_PER_DAY) + 1;
    const int32_t next_month = first_day_of_month(first_day_of_month(first) + LONGEST_MONTH_DAYS);
    return (uint8_t)((end < next_month ? end : next_month) - first);
}

bool cloud_batch_add(cloud_batch *batch, cloud_adapter adapter, record *row, tco_error *err)
{
    cloud_row stated = {0};
    cloud_tags_read_columns(row, stated.tags);
    if (!adapter(row, batch, &stated, err)) {
        return false;
    }
    assert(stated.start_ms >= 0 && stated.start_ms <= stated.end_ms);
    const bool has_quantity = stated.kind == COST_MACHINES || stated.kind == COST_DATABRICKS;
    cloud_batch_row out = {
        .quantity = has_quantity ? stated.quantity : 0,
        .key = {.account = hash_of_account(stated.account),
                .month = (uint16_t)month_of(batch, stated.invoice_ms > 0 ? stated.invoice_ms
                                                                         : stated.start_ms),
                .day = (uint16_t)(stated.start_ms / MS_PER_DAY),
                .day_count = days_spanned(&stated),
                .kind = (uint8_t)stated.kind,
                .role = (uint8_t)stated.role,
                .is_spot = stated.is_spot && stated.kind == COST_MACHINES,
                .cloud = (uint8_t)stated.cloud,
                .is_from_databricks = stated.is_from_databricks,
                .format = (uint8_t)stated.format},
        .start_s = (uint32_t)(stated.start_ms / MS_PER_SECOND),
        .end_s = (uint32_t)(stated.end_ms / MS_PER_SECOND),
        .shows = (uint8_t)(stated.shows | (stated.kind == COST_MACHINES ? SHOWS_MACHINES : 0))};
    if (!convert(batch, &stated, &out, err)) {
        return false;
    }
    if (!add_resource(batch, &stated, &out)) {
        return fail_memory(err);
    }
    out.identity = identity_of(&stated, &out.key);
    return list_add(&batch->rows, out) || fail_memory(err);
}

void cloud_batch_free(cloud_batch *batch)
{
    free(batch->rows.items);
    free(batch->texts.items);
    free(batch->tags);
}
