/* One row of a cloud's bill, from its adapter to the batch of its chunk. */
#ifndef BILL_CLOUD_CLOUD_ROW_H
#define BILL_CLOUD_CLOUD_ROW_H

#include "base/currency.h"
#include "bill/cloud/cloud_tags.h"

/* What a row's cost depends on, which only the rest of the bill can tell. */
typedef enum {
    ROLE_PLAIN,
    ROLE_DISCOUNT,      /* counts only where the usage is not net of it already */
    ROLE_PLAN_PURCHASE, /* a savings plan's upfront fee, which only cancels its own refund */
    ROLE_PLAN_REFUND,
    ROLE_COMMITMENT_FEE, /* GCP's, to be shared by credit */
    ROLE_SPEND_FEE, /* the same for an amount of dollars, unless the bill has any of the next */
    ROLE_OFFSET_FEE /* its used part is in the price of the usage already */
} cost_role;

/* What a row shows about its export. */
enum {
    SHOWS_USAGE = 1U << 0U,
    SHOWS_AMORTIZED = 1U << 1U,
    SHOWS_UNAMORTIZED = 1U << 2U,
    SHOWS_NET = 1U << 3U,
    SHOWS_FINAL = 1U << 4U, /* its month has been invoiced */
    SHOWS_MACHINES = 1U << 5U,
    SHOWS_SPARK_TAGS = 1U << 6U,
    SHOWS_COMMITTED_SPARK = 1U << 7U /* a commitment covers machines that run Spark */
};

/* Of two exports of one day, the earlier kind is read. */
typedef enum { CLOUD_FORMAT_OWN, CLOUD_FORMAT_FOCUS } cloud_format;

/* It comes zeroed. */
typedef struct {
    cloud_format format;
    cloud_id cloud;
    bool is_from_databricks;
    bool is_in_workspace; /* it is in a resource group that Databricks manages */
    bool is_spot, is_committed;
    uint8_t shows;
    cloud_cost_kind kind;
    cost_role role;
    int64_t start_ms, end_ms;
    int64_t invoice_ms; /* in the month of its invoice; 0 for that of its start */
    atto_sum cost;      /* net and amortized */
    /* Of unused commitment, the whole fee, used or not. Of usage, GCP's credit for commitments. */
    atto_sum commitment;
    atto_sum quantity;    /* as in cloud_line */
    span currency;        /* of `cost` and `commitment`; empty for dollars */
    double units_per_usd; /* the bill's own rate, or 0 */
    span region, instance_type, sku, workspace;
    span tags[MAX_TAG_SLOTS];

    /* These tell the same charge in two deliveries, though its cost was restated. */
    span account, resource_id, meter, variant;
    span amount;         /* as written; it stands in for a missing `resource_id` */
    int64_t exported_ms; /* GCP adds late usage and corrections as further rows */
} cloud_row;

/* The rows that are summed together. It has no padding, as it is hashed. */
typedef struct {
    uint64_t account, resource; /* hashes; 0 for none */
    uint32_t file_group;
    uint16_t month, day; /* the first day of the invoice's month, and of the charge */
    uint8_t day_count, kind, role, is_spot;
    uint8_t cloud, is_from_databricks, platform, format;
} cloud_sum_key;

typedef struct {
    atto_sum usd, commitment_usd, quantity;
    cloud_sum_key key;
    uint64_t identity;
    uint32_t start_s, end_s;
    uint32_t texts_offset, texts_length; /* its resource's in the batch, each ended by a NUL */
    uint8_t shows;
} cloud_batch_row;

/* A thread's. Zero all but `exchange`, and empty the next three before each chunk. */
typedef struct {
    const exchange_rates *exchange;
    LIST(cloud_batch_row) rows;
    LIST(char) texts;
    uint32_t stated_rows; /* of the query that they are from; 0 where they do not say */
    tag_cache *tags;
    int32_t last_day, last_month;           /* the first day of that day's month */
    char instance_type[BUILTIN_NAME_BYTES]; /* for an adapter that must spell one */
} cloud_batch;

typedef bool (*cloud_adapter)(record *row, cloud_batch *batch, cloud_row *out, tco_error *err);

bool cloud_batch_add(cloud_batch *batch, cloud_adapter adapter, record *row, tco_error *err);
void cloud_batch_free(cloud_batch *batch);

/* For adapters. */

/* Fails where all those columns are null, which no cloud writes, so the cost was lost and is not 0.
 */
bool cloud_need_cost(const record *row, column_set costs, tco_error *err);
/* 0 where it is null. */
bool cloud_read_amount(record *row, column_id id, atto_sum *out, tco_error *err);
/* A row without an end lasts for `usual_ms`. */
bool cloud_read_period(record *row, column_id start, column_id end, int64_t usual_ms,
                       cloud_row *out, tco_error *err);
atto_sum atto_scale(atto_sum amount, long double factor);

/* Each cloud's names for what it sells, which its FOCUS export has too. They set the kind, and for
 * machines what else the names tell. `out->quantity` comes as the amount used. */
void aws_classify(span service, span usage_type, cloud_row *out);
void azure_classify(span category, span meter, cloud_batch *batch, cloud_row *out);
void gcp_classify(span service, span sku, cloud_row *out);
/* Sets the account, unless it is set, and `is_in_workspace`. `group` may be empty. */
void azure_read_resource(span id, span group, cloud_row *out);
/* Sums a list of credits, and sets `out->commitment`. */
bool gcp_read_credits(record *row, column_id id, cloud_row *out, atto_sum *sum, tco_error *err);

#endif
