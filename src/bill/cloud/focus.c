/* The adapter for FOCUS 1.0 and later, from any provider. */
#include "base/error.h"
#include "bill/cloud/words.h"
#include "bill/read/formats.h"

enum {
    FOCUS_START = NO_COLUMN + 1,
    FOCUS_END,
    FOCUS_MONTH,
    FOCUS_INVOICE,
    FOCUS_BILLED,
    FOCUS_BILLED_USD,
    FOCUS_EFFECTIVE,
    FOCUS_EFFECTIVE_USD,
    FOCUS_CURRENCY,
    FOCUS_RATE,
    FOCUS_CATEGORY,
    FOCUS_DESCRIPTION,
    FOCUS_PRICING,
    FOCUS_COMMITMENT_STATUS,
    FOCUS_PROVIDER,
    FOCUS_SERVICE_PROVIDER,
    FOCUS_HOST,
    FOCUS_PUBLISHER,
    FOCUS_ISSUER,
    FOCUS_ACCOUNT,
    FOCUS_REGION,
    FOCUS_RESOURCE,
    FOCUS_RESOURCE_NAME,
    FOCUS_RESOURCE_TYPE,
    FOCUS_SERVICE,
    FOCUS_SERVICE_CATEGORY,
    FOCUS_SERVICE_CODE,
    FOCUS_METER,
    FOCUS_OWN_METER,
    FOCUS_DETAILS,
    FOCUS_SIZE,
    FOCUS_QUANTITY,
    FOCUS_UNIT,
    FOCUS_TAGS,
    FOCUS_LABELS,
    FOCUS_SYSTEM_LABELS,
    FOCUS_CREDITS,
    FOCUS_EXPORT_ROWS,
    FOCUS_COLUMN_COUNT
};

#define HAS(name) COLUMN_BIT(FOCUS_##name)
#define TEXT(name) record_text(row, FOCUS_##name)
#define WORDS(name)                                                                                \
    {                                                                                              \
        name, HOLDS_TEXT, NO_COLUMN, 0                                                             \
    }
#define MONEY(name)                                                                                \
    {                                                                                              \
        name, HOLDS_NUMBER, NO_COLUMN, COLUMN_AFFECTS_SUMS                                         \
    }

static const column_spec specs[FOCUS_COLUMN_COUNT] = {
    [FOCUS_START] = {"ChargePeriodStart", HOLDS_TIME, NO_COLUMN, 0},
    [FOCUS_END] = {"ChargePeriodEnd", HOLDS_TIME, NO_COLUMN, 0},
    [FOCUS_MONTH] = {"BillingPeriodStart", HOLDS_TIME, NO_COLUMN, 0},
    [FOCUS_INVOICE] = WORDS("InvoiceId"),
    [FOCUS_BILLED] = MONEY("BilledCost"),
    [FOCUS_BILLED_USD] = MONEY("x_BilledCostInUsd"),
    [FOCUS_EFFECTIVE] = MONEY("EffectiveCost"),
    [FOCUS_EFFECTIVE_USD] = MONEY("x_EffectiveCostInUsd"),
    [FOCUS_CURRENCY] = WORDS("BillingCurrency"),
    [FOCUS_RATE] = {"x_CurrencyConversionRate", HOLDS_NUMBER, NO_COLUMN, 0},
    [FOCUS_CATEGORY] = WORDS("ChargeCategory"),
    [FOCUS_DESCRIPTION] = WORDS("ChargeDescription"),
    [FOCUS_PRICING] = WORDS("PricingCategory"),
    [FOCUS_COMMITMENT_STATUS] = WORDS("CommitmentDiscountStatus"),
    [FOCUS_PROVIDER] = WORDS("ProviderName"),
    [FOCUS_SERVICE_PROVIDER] = WORDS("ServiceProviderName"),
    [FOCUS_HOST] = WORDS("HostProviderName"),
    [FOCUS_PUBLISHER] = WORDS("PublisherName"),
    [FOCUS_ISSUER] = WORDS("InvoiceIssuerName"),
    [FOCUS_ACCOUNT] = WORDS("SubAccountId"),
    [FOCUS_REGION] = WORDS("RegionId"),
    [FOCUS_RESOURCE] = WORDS("ResourceId"),
    [FOCUS_RESOURCE_NAME] = WORDS("ResourceName"),
    [FOCUS_RESOURCE_TYPE] = WORDS("ResourceType"),
    [FOCUS_SERVICE] = WORDS("ServiceName"),
    [FOCUS_SERVICE_CATEGORY] = WORDS("ServiceCategory"),
    [FOCUS_SERVICE_CODE] = WORDS("x_ServiceCode"),
    [FOCUS_METER] = WORDS("SkuMeter"),
    [FOCUS_OWN_METER] = WORDS("x_UsageType"),
    [FOCUS_DETAILS] = {"x_SkuDetails", HOLDS_STRUCT, NO_COLUMN, 0},
    [FOCUS_SIZE] = {"ServiceType", HOLDS_TEXT, FOCUS_DETAILS, 0},
    [FOCUS_QUANTITY] = {"ConsumedQuantity", HOLDS_NUMBER, NO_COLUMN, 0},
    [FOCUS_UNIT] = WORDS("ConsumedUnit"),
    [FOCUS_TAGS] = {"Tags", HOLDS_TAGS, NO_COLUMN, 0},
    [FOCUS_LABELS] = {"x_Labels", HOLDS_LIST, NO_COLUMN, 0},
    [FOCUS_SYSTEM_LABELS] = {"x_SystemLabels", HOLDS_LIST, NO_COLUMN, 0},
    [FOCUS_CREDITS] = {"x_Credits", HOLDS_LIST, NO_COLUMN, 0},
    [FOCUS_EXPORT_ROWS] = {"export_rows", HOLDS_TEXT, NO_COLUMN, 0},
};

/* Azure's names for what AWS has under the others. */
static const column_alias aliases[] = {
    {"x_SkuMeterCategory", FOCUS_SERVICE_CODE, NO_COLUMN},
    {"x_SkuMeterName", FOCUS_OWN_METER, NO_COLUMN},
};

static const column_table columns = {specs, COUNT_OF(specs), aliases, COUNT_OF(aliases),
                                     cloud_tags_find_column};

static cloud_id cloud_named(span provider)
{
    if (words_start(provider, "AWS") || words_start(provider, "Amazon")) {
        return CLOUD_AWS;
    }
    if (words_start(provider, "Microsoft") || words_start(provider, "Azure")) {
        return CLOUD_AZURE;
    }
    return words_start(provider, "Google") || words_are(provider, "GCP") ? CLOUD_GCP : CLOUD_ANY;
}

/* By the first provider that is one, and else by what only one cloud's export has. */
static cloud_id cloud_of(const record *row)
{
    for (column_id id = FOCUS_PROVIDER; id <= (column_id)FOCUS_ISSUER; id++) {
        const cloud_id cloud = cloud_named(record_text(row, id));
        if (cloud != CLOUD_ANY) {
            return cloud;
        }
    }
    if (record_has(row, FOCUS_PROVIDER) || record_has(row, FOCUS_SERVICE_PROVIDER)) {
        return CLOUD_ANY;
    }
    if ((row->named & (HAS(BILLED_USD) | HAS(EFFECTIVE_USD))) != 0 ||
        words_start(TEXT(RESOURCE), "/subscriptions/")) {
        return CLOUD_AZURE;
    }
    return (row->named & HAS(LABELS)) != 0 ? CLOUD_GCP : cloud_named(TEXT(SERVICE));
}

static bool read_cost(record *row, cloud_row *out, tco_error *err)
{
    atto_sum rate = 0;
    const bool is_effective = (row->filled & (HAS(EFFECTIVE) | HAS(EFFECTIVE_USD))) != 0;
    const column_id own = is_effective ? FOCUS_EFFECTIVE : FOCUS_BILLED;
    if (!cloud_need_cost(row, HAS(EFFECTIVE) | HAS(EFFECTIVE_USD) | HAS(BILLED) | HAS(BILLED_USD),
                         err) ||
        !cloud_read_amount(row, (column_id)(own + 1), &out->cost, err)) {
        return false;
    }
    out->shows = is_effective ? SHOWS_AMORTIZED : 0;
    if (out->cost != 0) {
        return true;
    }
    const bool ok = cloud_read_amount(row, own, &out->cost, err) &&
                    cloud_read_amount(row, FOCUS_RATE, &rate, err);
    out->currency = out->cost != 0 || out->cloud == CLOUD_GCP ? TEXT(CURRENCY) : NO_WORDS;
    out->units_per_usd = atto_double(rate);
    return ok;
}

/* Databricks' export names a row's job, pipeline, cluster or warehouse as its resource. A row that
 * has none repeats its product there, in capitals. */
static void read_databricks_resource(const record *row, cloud_row *out)
{
    const span type = TEXT(RESOURCE_TYPE);
    const span id = TEXT(RESOURCE);
    const span name = TEXT(RESOURCE_NAME);
    const bool has_id = id.length > 0 && (*id.text < 'A' || *id.text > 'Z');
    const bool has_name = name.length != id.length || memcmp(name.text, id.text, id.length) != 0;
    out->kind = COST_DATABRICKS;
    out->sku = TEXT(DESCRIPTION);
    out->workspace = TEXT(ACCOUNT);
    out->quantity =
        !record_has(row, FOCUS_UNIT) || words_start(TEXT(UNIT), "DBU") ? out->quantity : 0;
    if (has_id && words_are(type, "Job")) {
        out->tags[TAG_JOB] = id;
        out->tags[TAG_RUN_NAME] = has_name ? name : out->tags[TAG_RUN_NAME];
    } else if (has_id && words_are(type, "Cluster")) {
        out->tags[TAG_CLUSTER] = id;
        out->tags[TAG_CLUSTER_NAME] = has_name ? name : out->tags[TAG_CLUSTER_NAME];
    } else if (has_id && words_end(type, "Warehouse")) {
        /* A materialized view is filed under SQL, with its pipeline's id. */
        out->tags[words_have(out->sku, "JOBS_SERVERLESS") ? TAG_PIPELINE : TAG_WAREHOUSE] = id;
    } else if (has_id && (words_end(type, "Pipeline") || words_are(type, "LakeFlow Connect") ||
                          words_are(type, "Online Table"))) {
        out->tags[TAG_PIPELINE] = id;
        out->tags[TAG_RUN_NAME] = has_name ? name : out->tags[TAG_RUN_NAME];
    }
}

/* Without the usage type, the description tells: "$0.01 per On Demand Linux t3.micro Instance
 * Hour". */
static void classify_aws(const record *row, cloud_row *out)
{
    const span service = TEXT(SERVICE);
    const span text = TEXT(DESCRIPTION);
    const bool is_ec2 = words_end(service, "Elastic Compute Cloud") || words_end(service, "EC2");
    span code = record_has(row, FOCUS_SERVICE_CODE) ? TEXT(SERVICE_CODE) : service;
    code = is_ec2 ? span_of("AmazonEC2") : code;
    code = words_end(service, "MapReduce") || words_end(service, " EMR")
               ? span_of("ElasticMapReduce")
               : code;
    aws_classify(code, out->meter, out);
    if (out->kind != COST_OTHER_SERVICE || words_have(out->meter, ":")) {
        return;
    }
    const span category = TEXT(SERVICE_CATEGORY);
    const bool is_data = words_are(TEXT(UNIT), "GB") || words_have(text, "data transfer");
    if (words_are(category, "Networking") || words_have(out->resource_id, "natgateway/") ||
        words_have(text, "NAT Gateway") || (is_ec2 && is_data)) {
        out->kind = COST_NETWORK;
    } else if (is_ec2 &&
               (words_are(category, "Storage") || words_start(out->resource_id, "vol-"))) {
        out->kind = COST_DISKS;
    } else if (is_ec2 &&
               (words_start(out->resource_id, "i-") || words_have(text, "Instance Hour") ||
                (out->resource_id.length == 0 && words_start(TEXT(UNIT), "H")))) {
        const span type = words_before(words_after(text, "Linux "), ' ');
        out->kind = COST_MACHINES;
        out->instance_type = words_have(type, ".") ? type : NO_WORDS;
    }
}

static bool classify(record *row, cloud_batch *batch, cloud_row *out, tco_error *err)
{
    const span meter = out->meter.length > 0 ? out->meter : TEXT(DESCRIPTION);
    const span service = TEXT(SERVICE);
    tco_error ignored;
    atto_sum credits = 0;
    if (out->is_from_databricks) {
        read_databricks_resource(row, out);
    } else if (out->cloud == CLOUD_AZURE) {
        azure_read_resource(TEXT(RESOURCE), NO_WORDS, out);
        if (words_start(service, "Virtual Machine") && record_open(row, HAS(DETAILS), &ignored)) {
            out->instance_type = TEXT(SIZE);
        }
        azure_classify(record_has(row, FOCUS_SERVICE_CODE) ? TEXT(SERVICE_CODE) : service, meter,
                       batch, out);
        out->instance_type =
            out->meter.length + TEXT(SIZE).length > 0 ? out->instance_type : NO_WORDS;
    } else if (words_have(TEXT(PUBLISHER), "Databricks") || words_have(service, "Databricks") ||
               words_start(TEXT(SERVICE_PROVIDER), "Databricks")) {
        out->kind = COST_DATABRICKS;
        out->sku = meter;
        out->quantity = words_start(TEXT(UNIT), "DBU") ? out->quantity : 0;
    } else if (out->cloud == CLOUD_AWS) {
        classify_aws(row, out);
    } else if (out->cloud == CLOUD_GCP) {
        /* Its cost has the credits already, but not the fees that they are for. */
        gcp_classify(service, record_has(row, FOCUS_DESCRIPTION) ? TEXT(DESCRIPTION) : meter, out);
        return gcp_read_credits(row, FOCUS_CREDITS, out, &credits, err);
    } else {
        out->kind = COST_OTHER_SERVICE;
    }
    return true;
}

static void read_category(const record *row, cloud_row *out)
{
    const span category = TEXT(CATEGORY);
    if (words_are(TEXT(COMMITMENT_STATUS), "Unused")) {
        out->kind = COST_UNUSED_COMMITMENT;
        out->role = ROLE_PLAIN;
        out->commitment = out->cost;
    } else if (out->role >= ROLE_COMMITMENT_FEE && !words_are(category, "Tax")) {
        return;
    } else if (category.length == 0 || words_are(category, "Usage")) {
        out->shows |= out->kind != COST_UNUSED_COMMITMENT ? SHOWS_USAGE : 0;
        out->shows |= (out->shows & SHOWS_AMORTIZED) == 0 ? SHOWS_UNAMORTIZED : 0;
    } else {
        const bool stays = out->kind == COST_DATABRICKS && !words_are(category, "Tax");
        out->kind = stays ? COST_DATABRICKS : COST_OF_ACCOUNT;
        out->role = ROLE_PLAIN;
        out->quantity = 0;
    }
}

static bool adapt(record *row, cloud_batch *batch, cloud_row *out, tco_error *err)
{
    out->format = CLOUD_FORMAT_FOCUS;
    out->cloud = cloud_of(row);
    /* On a cloud's own bill, the cloud issues the invoice for what Databricks provides. */
    out->is_from_databricks = (words_start(TEXT(PROVIDER), "Databricks") ||
                               words_start(TEXT(SERVICE_PROVIDER), "Databricks")) &&
                              cloud_named(TEXT(ISSUER)) == CLOUD_ANY &&
                              cloud_named(TEXT(PROVIDER)) == CLOUD_ANY;
    out->account = TEXT(ACCOUNT);
    out->resource_id = TEXT(RESOURCE);
    out->meter = record_has(row, FOCUS_OWN_METER) ? TEXT(OWN_METER) : TEXT(METER);
    out->variant = TEXT(DESCRIPTION);
    out->amount = TEXT(QUANTITY);
    out->region = TEXT(REGION);
    out->is_spot = words_are(TEXT(PRICING), "Dynamic");
    out->is_committed = words_start(TEXT(PRICING), "Commit");
    /* Azure's own export goes by the month of use, and the two must agree. */
    const bool has_month = record_has(row, FOCUS_MONTH) && out->cloud != CLOUD_AZURE;
    if (!cloud_read_period(row, FOCUS_START, FOCUS_END, MS_PER_HOUR, out, err) ||
        (has_month && !record_time(row, FOCUS_MONTH, &out->invoice_ms, err)) ||
        !read_cost(row, out, err) || !cloud_read_amount(row, FOCUS_QUANTITY, &out->quantity, err) ||
        !cloud_tags_read(&batch->tags, row, FOCUS_LABELS, out->cloud, out->tags, err) ||
        !cloud_tags_read(&batch->tags, row, FOCUS_SYSTEM_LABELS, out->cloud, out->tags, err) ||
        !cloud_tags_read(&batch->tags, row, FOCUS_TAGS, out->cloud, out->tags, err) ||
        !classify(row, batch, out, err)) {
        return false;
    }
    read_category(row, out);
    out->shows |= record_has(row, FOCUS_INVOICE) ? SHOWS_FINAL : 0;
    return true;
}

static column_set implied_cost(column_set found)
{
    return (found & (HAS(BILLED) | HAS(BILLED_USD) | HAS(EFFECTIVE_USD))) != 0 ? HAS(EFFECTIVE) : 0;
}

const bill_format focus_format = {.records = {.name = "a FOCUS export",
                                              .columns = &columns,
                                              .signature = HAS(START),
                                              .needs = HAS(EFFECTIVE),
                                              .implied = implied_cost},
                                  .to_cloud_row = adapt,
                                  .row_count = FOCUS_EXPORT_ROWS};
