/* The adapter for AWS's Cost and Usage Report, legacy and 2.0, whose names differ only in signs. */
#include "base/error.h"
#include "bill/cloud/words.h"
#include "bill/read/formats.h"

/* Each net column follows its gross one. */
enum {
    CUR_TYPE = NO_COLUMN + 1,
    CUR_START,
    CUR_END,
    CUR_INTERVAL,
    CUR_MONTH,
    CUR_INVOICE,
    CUR_ACCOUNT,
    CUR_ENTITY,
    CUR_SELLER,
    CUR_SERVICE,
    CUR_USAGE_TYPE,
    CUR_OPERATION,
    CUR_RESOURCE,
    CUR_AMOUNT,
    CUR_CURRENCY,
    CUR_UNBLENDED,
    CUR_NET_UNBLENDED,
    CUR_RESERVED,
    CUR_NET_RESERVED,
    CUR_UNUSED_FEE,
    CUR_NET_UNUSED_FEE,
    CUR_UNUSED_UPFRONT,
    CUR_NET_UNUSED_UPFRONT,
    CUR_UPFRONT,
    CUR_NET_UPFRONT,
    CUR_PLANNED,
    CUR_NET_PLANNED,
    CUR_COMMITTED,
    CUR_COMMITMENT_USED,
    CUR_RESERVATION,
    CUR_PRODUCT,
    CUR_PRODUCT_NAME,
    CUR_REGION,
    CUR_OLD_REGION,
    CUR_RESOURCE_TAGS,
    CUR_TAGS,
    CUR_EXPORT_ROWS,
    CUR_COLUMN_COUNT
};

#define HAS(name) COLUMN_BIT(CUR_##name)
#define TEXT(name) record_text(row, CUR_##name)
#define MONEY(name)                                                                                \
    {                                                                                              \
        name, HOLDS_NUMBER, NO_COLUMN, COLUMN_AFFECTS_SUMS                                         \
    }

static const column_spec specs[CUR_COLUMN_COUNT] = {
    [CUR_TYPE] = {"line_item_line_item_type", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_START] = {"line_item_usage_start_date", HOLDS_TIME, NO_COLUMN, 0},
    [CUR_END] = {"line_item_usage_end_date", HOLDS_TIME, NO_COLUMN, 0},
    [CUR_INTERVAL] = {"identity_time_interval", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_MONTH] = {"bill_billing_period_start_date", HOLDS_TIME, NO_COLUMN, 0},
    [CUR_INVOICE] = {"bill_invoice_id", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_ACCOUNT] = {"line_item_usage_account_id", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_ENTITY] = {"bill_billing_entity", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_SELLER] = {"line_item_legal_entity", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_SERVICE] = {"line_item_product_code", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_USAGE_TYPE] = {"line_item_usage_type", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_OPERATION] = {"line_item_operation", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_RESOURCE] = {"line_item_resource_id", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_AMOUNT] = {"line_item_usage_amount", HOLDS_NUMBER, NO_COLUMN, 0},
    [CUR_CURRENCY] = {"line_item_currency_code", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_UNBLENDED] = MONEY("line_item_unblended_cost"),
    [CUR_NET_UNBLENDED] = MONEY("line_item_net_unblended_cost"),
    [CUR_RESERVED] = MONEY("reservation_effective_cost"),
    [CUR_NET_RESERVED] = MONEY("reservation_net_effective_cost"),
    [CUR_UNUSED_FEE] = MONEY("reservation_unused_recurring_fee"),
    [CUR_NET_UNUSED_FEE] = MONEY("reservation_net_unused_recurring_fee"),
    [CUR_UNUSED_UPFRONT] = MONEY("reservation_unused_amortized_upfront_fee_for_billing_period"),
    [CUR_NET_UNUSED_UPFRONT] =
        MONEY("reservation_net_unused_amortized_upfront_fee_for_billing_period"),
    [CUR_UPFRONT] = MONEY("reservation_amortized_upfront_fee_for_billing_period"),
    [CUR_NET_UPFRONT] = MONEY("reservation_net_amortized_upfront_fee_for_billing_period"),
    [CUR_PLANNED] = MONEY("savings_plan_savings_plan_effective_cost"),
    [CUR_NET_PLANNED] = MONEY("savings_plan_net_savings_plan_effective_cost"),
    [CUR_COMMITTED] = MONEY("savings_plan_total_commitment_to_date"),
    [CUR_COMMITMENT_USED] = MONEY("savings_plan_used_commitment"),
    [CUR_RESERVATION] = {"reservation_reservation_arn", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_PRODUCT] = {"product", HOLDS_STRUCT, NO_COLUMN, 0},
    [CUR_PRODUCT_NAME] = {"product_name", HOLDS_TEXT, CUR_PRODUCT, 0},
    [CUR_REGION] = {"product_region_code", HOLDS_TEXT, NO_COLUMN, 0},
    [CUR_OLD_REGION] = {"region", HOLDS_TEXT, CUR_PRODUCT, 0},
    [CUR_RESOURCE_TAGS] = {"resource_tags", HOLDS_TAGS, NO_COLUMN, 0},
    [CUR_TAGS] = {"tags", HOLDS_TAGS, NO_COLUMN, 0},
    [CUR_EXPORT_ROWS] = {"export_rows", HOLDS_TEXT, NO_COLUMN, 0},
};

static const column_table columns = {specs, COUNT_OF(specs), NULL, 0, cloud_tags_find_column};

static bool is_network(span usage_type)
{
    return words_end(usage_type, "-Bytes") || words_have(usage_type, "DataTransfer") ||
           words_have(usage_type, "NatGateway") || words_have(usage_type, "PublicIPv4") ||
           words_have(usage_type, "ElasticIP") || words_have(usage_type, "VpcEndpoint");
}

void aws_classify(span service, span usage_type, cloud_row *out)
{
    const span name = words_before(usage_type, ':');
    out->is_spot = out->is_spot || words_end(name, "SpotUsage");
    if (words_are(service, "ElasticMapReduce")) {
        const span cluster = words_after(out->resource_id, ":cluster/");
        const span application = words_after(out->resource_id, "/applications/");
        out->kind = COST_PLATFORM_FEE;
        if (out->tags[TAG_EMR_CLUSTER].length == 0) {
            out->tags[TAG_EMR_CLUSTER] =
                cluster.length > 0 ? cluster : words_before(application, '/');
        }
    } else if ((service.length == 0 || words_are(service, "AmazonEC2")) &&
               (words_end(name, "BoxUsage") || words_end(name, "SpotUsage") ||
                words_end(name, "DedicatedUsage"))) {
        out->kind = COST_MACHINES;
        out->instance_type = words_after(usage_type, ":");
    } else if (words_end(name, "EBS") || words_end(name, "EBSOptimized")) {
        out->kind = COST_DISKS;
    } else {
        out->kind =
            is_network(name) || words_are(service, "AmazonVPC") ? COST_NETWORK : COST_OTHER_SERVICE;
    }
}

/* The net column where it has a value, and else the gross one times `net_share`. */
static bool read_net(record *row, column_id gross, long double net_share, atto_sum *out,
                     tco_error *err)
{
    const bool is_net = record_has(row, (column_id)(gross + 1));
    const bool ok = cloud_read_amount(row, (column_id)(gross + is_net), out, err);
    *out = is_net ? *out : atto_scale(*out, net_share);
    return ok;
}

/* A row of JSON leaves out what is null, so it cannot show that its export lacks a column. */
static bool export_has(const record *row, column_set any)
{
    return !row->has_header || (row->named & any) != 0;
}

static bool read_covered_usage(record *row, column_id effective, cloud_row *out, tco_error *err)
{
    out->is_committed = true;
    if (!record_has(row, effective) && !record_has(row, (column_id)(effective + 1))) {
        out->shows |= SHOWS_UNAMORTIZED;
        return true;
    }
    out->shows |= SHOWS_AMORTIZED | (record_has(row, (column_id)(effective + 1)) ? SHOWS_NET : 0);
    return read_net(row, effective, 1, &out->cost, err);
}

/* The fee's used part is on the rows of usage, which leaves the unused part. */
static bool read_unused(record *row, bool is_plan, cloud_row *out, tco_error *err)
{
    atto_sum gross = 0;
    atto_sum parts[3] = {0, 0, 0};
    if (!cloud_read_amount(row, CUR_UNBLENDED, &gross, err)) {
        return false;
    }
    const long double net_share = gross != 0 ? (long double)out->cost / (long double)gross : 1;
    const bool ok = is_plan ? cloud_read_amount(row, CUR_COMMITTED, &parts[0], err) &&
                                  cloud_read_amount(row, CUR_COMMITMENT_USED, &parts[1], err)
                            : read_net(row, CUR_UNUSED_FEE, net_share, &parts[0], err) &&
                                  read_net(row, CUR_UNUSED_UPFRONT, net_share, &parts[1], err) &&
                                  read_net(row, CUR_UPFRONT, net_share, &parts[2], err);
    out->kind = COST_UNUSED_COMMITMENT;
    out->commitment = is_plan ? atto_scale(parts[0], net_share)
                              : out->cost + (parts[2] > parts[1] ? parts[2] : parts[1]);
    out->cost = is_plan ? atto_scale(parts[0] - parts[1], net_share) : parts[0] + parts[1];
    return ok;
}

/* Without the columns that amortize a commitment, its rows stay as they were invoiced. */
static bool read_other_charge(record *row, span type, cloud_row *out, tco_error *err)
{
    const bool has_plans = export_has(row, HAS(PLANNED) | HAS(NET_PLANNED));
    const bool has_reservations = export_has(row, HAS(RESERVED) | HAS(NET_RESERVED));
    const bool is_plan_fee = words_are(type, "SavingsPlanRecurringFee");
    const bool is_reserved_fee = words_are(type, "RIFee");
    out->kind = COST_OF_ACCOUNT;
    if ((is_plan_fee && has_plans) || (is_reserved_fee && has_reservations)) {
        const column_set unused = is_plan_fee ? HAS(COMMITTED)
                                              : HAS(UNUSED_FEE) | HAS(NET_UNUSED_FEE) |
                                                    HAS(UNUSED_UPFRONT) | HAS(NET_UNUSED_UPFRONT);
        out->shows |= export_has(row, unused) ? 0 : SHOWS_UNAMORTIZED;
        return read_unused(row, is_plan_fee, out, err);
    }
    if (is_plan_fee || is_reserved_fee) {
        out->shows |= SHOWS_UNAMORTIZED;
    } else if ((has_plans && words_are(type, "SavingsPlanNegation")) ||
               (has_reservations && words_are(type, "Fee") && record_has(row, CUR_RESERVATION))) {
        out->cost = 0;
    } else if (has_plans && words_are(type, "SavingsPlanUpfrontFee")) {
        out->role = ROLE_PLAN_PURCHASE;
    } else if (words_are(type, "Refund") && words_end(TEXT(SERVICE), "SavingsPlans")) {
        out->role = ROLE_PLAN_REFUND;
    } else if (words_end(type, "Discount")) {
        out->role = ROLE_DISCOUNT;
        return cloud_read_amount(row, CUR_UNBLENDED, &out->cost, err);
    }
    return true;
}

/* A spreadsheet leaves "00:00.0" of a time, but does not touch the interval. */
static bool read_times(record *row, cloud_row *out, tco_error *err)
{
    if (cloud_read_period(row, CUR_START, CUR_END, MS_PER_HOUR, out, err)) {
        return !record_has(row, CUR_MONTH) || record_time(row, CUR_MONTH, &out->invoice_ms, err);
    }
    const span interval = TEXT(INTERVAL);
    date_order order = ORDER_UNKNOWN;
    return time_read(words_before(interval, '/'), &order, &out->start_ms) == TIME_OK &&
           time_read(words_after(interval, "/"), &order, &out->end_ms) == TIME_OK &&
           out->start_ms <= out->end_ms;
}

static bool is_sold_by_databricks(record *row, bool *is, tco_error *err)
{
    const bool may_be = !record_has(row, CUR_ENTITY) || words_end(TEXT(ENTITY), "Marketplace");
    const bool ok = !may_be || record_open(row, HAS(PRODUCT), err);
    *is = may_be &&
          (words_have(TEXT(SELLER), "Databricks") || words_have(TEXT(PRODUCT_NAME), "Databricks"));
    return ok;
}

static bool read_usage(record *row, span type, cloud_batch *batch, cloud_row *out, tco_error *err)
{
    if (!cloud_tags_read(&batch->tags, row, CUR_RESOURCE_TAGS, CLOUD_AWS, out->tags, err) ||
        !cloud_tags_read(&batch->tags, row, CUR_TAGS, CLOUD_AWS, out->tags, err) ||
        (!record_has(row, CUR_REGION) && !record_open(row, HAS(PRODUCT), err))) {
        return false;
    }
    aws_classify(TEXT(SERVICE), TEXT(USAGE_TYPE), out);
    out->region = record_has(row, CUR_REGION) ? TEXT(REGION) : TEXT(OLD_REGION);
    out->shows |= SHOWS_USAGE | (record_has(row, CUR_NET_UNBLENDED) ? SHOWS_NET : 0) |
                  (type.length == 0 ? SHOWS_UNAMORTIZED : 0);
    /* These share out machines that have rows of their own. */
    if (words_are(TEXT(OPERATION), "EKSPod-EC2") || words_are(TEXT(OPERATION), "ECSTask-EC2")) {
        out->kind = COST_OTHER_SERVICE;
        out->cost = 0;
        return true;
    }
    return (out->kind != COST_MACHINES ||
            cloud_read_amount(row, CUR_AMOUNT, &out->quantity, err)) &&
           (!words_are(type, "DiscountedUsage") ||
            read_covered_usage(row, CUR_RESERVED, out, err)) &&
           (!words_are(type, "SavingsPlanCoveredUsage") ||
            read_covered_usage(row, CUR_PLANNED, out, err));
}

static bool adapt(record *row, cloud_batch *batch, cloud_row *out, tco_error *err)
{
    const span type = TEXT(TYPE);
    bool is_databricks = false;
    out->cloud = CLOUD_AWS;
    out->currency = TEXT(CURRENCY);
    out->account = TEXT(ACCOUNT);
    out->resource_id = TEXT(RESOURCE);
    out->meter = out->sku = TEXT(USAGE_TYPE);
    out->variant = TEXT(OPERATION);
    out->amount = TEXT(AMOUNT);
    out->shows = record_has(row, CUR_INVOICE) ? SHOWS_FINAL : 0;
    if (!read_times(row, out, err) ||
        !cloud_need_cost(row, HAS(UNBLENDED) | HAS(NET_UNBLENDED), err) ||
        !read_net(row, CUR_UNBLENDED, 1, &out->cost, err) ||
        !is_sold_by_databricks(row, &is_databricks, err) ||
        !(type.length == 0 || words_end(type, "Usage") ? read_usage(row, type, batch, out, err)
                                                       : read_other_charge(row, type, out, err))) {
        return false;
    }
    if (is_databricks && !words_are(type, "Tax")) {
        out->kind = COST_DATABRICKS;
        out->quantity = 0; /* the marketplace counts units of money, not DBUs */
    }
    return true;
}

static column_set implied_cost(column_set found)
{
    return (found & HAS(NET_UNBLENDED)) != 0 ? HAS(UNBLENDED) : 0;
}

const bill_format aws_cur_format = {.records = {.name = "AWS's Cost and Usage Report",
                                                .columns = &columns,
                                                .signature = HAS(START),
                                                .needs = HAS(UNBLENDED),
                                                .implied = implied_cost},
                                    .to_cloud_row = adapt,
                                    .row_count = CUR_EXPORT_ROWS};
