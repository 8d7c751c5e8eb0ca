/* The adapter for GCP's billing export, nested as BigQuery has it or flattened. */
#include "base/error.h"
#include "bill/cloud/words.h"
#include "bill/read/formats.h"
#include "catalog/catalog.h"

enum {
    GCP_START = NO_COLUMN + 1,
    GCP_END,
    GCP_EXPORTED,
    GCP_COST,
    GCP_COST_TYPE,
    GCP_CREDITS,
    GCP_CURRENCY,
    GCP_RATE,
    GCP_LABELS,
    GCP_SYSTEM_LABELS,
    GCP_SELLER,
    GCP_SERVICE,
    GCP_SERVICE_NAME,
    GCP_SKU,
    GCP_SKU_NAME,
    GCP_PROJECT,
    GCP_PROJECT_ID,
    GCP_LOCATION,
    GCP_REGION,
    GCP_RESOURCE,
    GCP_RESOURCE_NAME,
    GCP_USAGE,
    GCP_AMOUNT,
    GCP_INVOICE,
    GCP_MONTH,
    GCP_UNNESTED,
    GCP_OF_DATABRICKS,
    GCP_COLUMN_COUNT
};

#define HAS(name) COLUMN_BIT(GCP_##name)
#define TEXT(name) record_text(row, GCP_##name)

static const column_spec specs[GCP_COLUMN_COUNT] = {
    [GCP_START] = {"usage_start_time", HOLDS_TIME, NO_COLUMN, 0},
    [GCP_END] = {"usage_end_time", HOLDS_TIME, NO_COLUMN, 0},
    [GCP_EXPORTED] = {"export_time", HOLDS_TIME, NO_COLUMN, 0},
    [GCP_COST] = {"cost", HOLDS_NUMBER, NO_COLUMN, COLUMN_AFFECTS_SUMS},
    [GCP_COST_TYPE] = {"cost_type", HOLDS_TEXT, NO_COLUMN, 0},
    [GCP_CREDITS] = {"credits", HOLDS_LIST, NO_COLUMN, COLUMN_AFFECTS_SUMS},
    [GCP_CURRENCY] = {"currency", HOLDS_TEXT, NO_COLUMN, 0},
    [GCP_RATE] = {"currency_conversion_rate", HOLDS_NUMBER, NO_COLUMN, 0},
    [GCP_LABELS] = {"labels", HOLDS_LIST, NO_COLUMN, 0},
    [GCP_SYSTEM_LABELS] = {"system_labels", HOLDS_LIST, NO_COLUMN, 0},
    [GCP_SELLER] = {"seller_name", HOLDS_TEXT, NO_COLUMN, 0},
    [GCP_SERVICE] = {"service", HOLDS_STRUCT, NO_COLUMN, 0},
    [GCP_SERVICE_NAME] = {"description", HOLDS_TEXT, GCP_SERVICE, 0},
    [GCP_SKU] = {"sku", HOLDS_STRUCT, NO_COLUMN, 0},
    [GCP_SKU_NAME] = {"description", HOLDS_TEXT, GCP_SKU, 0},
    [GCP_PROJECT] = {"project", HOLDS_STRUCT, NO_COLUMN, 0},
    [GCP_PROJECT_ID] = {"id", HOLDS_TEXT, GCP_PROJECT, 0},
    [GCP_LOCATION] = {"location", HOLDS_STRUCT, NO_COLUMN, 0},
    [GCP_REGION] = {"region", HOLDS_TEXT, GCP_LOCATION, 0},
    [GCP_RESOURCE] = {"resource", HOLDS_STRUCT, NO_COLUMN, COLUMN_SELDOM_REPEATS},
    [GCP_RESOURCE_NAME] = {"name", HOLDS_TEXT, GCP_RESOURCE, 0},
    [GCP_USAGE] = {"usage", HOLDS_STRUCT, NO_COLUMN, COLUMN_SELDOM_REPEATS},
    [GCP_AMOUNT] = {"amount_in_pricing_units", HOLDS_NUMBER, GCP_USAGE, 0},
    [GCP_INVOICE] = {"invoice", HOLDS_STRUCT, NO_COLUMN, 0},
    [GCP_MONTH] = {"month", HOLDS_TEXT, GCP_INVOICE, 0},
    [GCP_UNNESTED] = {"labels_key", HOLDS_TEXT, NO_COLUMN, 0},
    [GCP_OF_DATABRICKS] = {"usage_quantity", HOLDS_TEXT, NO_COLUMN, 0},
};

static const column_alias aliases[] = {
    {"credits_amount", GCP_CREDITS, NO_COLUMN}, {"credit_amount", GCP_CREDITS, NO_COLUMN},
    {"total_credits", GCP_CREDITS, NO_COLUMN},  {"label_key", GCP_UNNESTED, NO_COLUMN},
    {"key", GCP_UNNESTED, NO_COLUMN},           {"credits_type", GCP_UNNESTED, NO_COLUMN},
    {"credit_type", GCP_UNNESTED, NO_COLUMN},   {"credits_name", GCP_UNNESTED, NO_COLUMN},
};

static const column_table columns = {specs, COUNT_OF(specs), aliases, COUNT_OF(aliases),
                                     cloud_tags_find_column};

/* The first number after the family: n2-standard-8, c3-highmem-22-lssd, n2-custom-6-24576. The
 * number of a type with GPUs counts those, so the catalog is asked first. */
static double vcpus_of(span type)
{
    char name[BUILTIN_NAME_BYTES] = "";
    if (type.length > 0 && type.length < sizeof name) {
        name[span_unescape(type, name)] = '\0';
    }
    const builtin_item *known = catalog_item_named(name).builtin;
    for (size_t i = known != NULL ? known->first : 0; known != NULL && i < known->end; i++) {
        if (builtin_prices[i].kind == PRICE_VCPU) {
            return builtin_prices[i].value;
        }
    }
    int64_t vcpus = 0;
    for (span rest = words_after(type, "-"); rest.length > 0; rest = words_after(rest, "-")) {
        if (json_scan_integer(words_before(rest, '-'), &vcpus)) {
            return (double)vcpus;
        }
    }
    return 0;
}

/* A machine has a row for its cores and one for its memory, and the first gives its hours. */
static void classify_machine(span sku, cloud_row *out)
{
    out->kind = COST_MACHINES;
    out->instance_type = out->tags[TAG_MACHINE_TYPE];
    out->is_spot = out->is_spot || words_have(sku, "Preemptible") || words_start(sku, "Spot ");
    const bool is_cores = words_have(sku, " Core ") && !words_have(sku, "Premium");
    const double vcpus = is_cores ? vcpus_of(out->instance_type) : 0;
    out->quantity = vcpus >= 1 ? out->quantity / (int64_t)vcpus : 0;
}

void gcp_classify(span service, span sku, cloud_row *out)
{
    const bool is_compute = service.length == 0 || words_are(service, "Compute Engine");
    out->sku = sku;
    if (words_have(service, "Databricks")) {
        out->kind = COST_DATABRICKS;
        out->quantity = 0; /* the marketplace's unit is not known to be a DBU */
    } else if (words_start(sku, "Commitment")) {
        out->kind = COST_UNUSED_COMMITMENT;
        out->role = words_have(sku, "dollar") ? ROLE_SPEND_FEE : ROLE_COMMITMENT_FEE;
    } else if (words_have(service, "Dataproc") || words_have(sku, "Dataproc") ||
               words_have(service, "Apache Spark")) {
        out->kind = COST_PLATFORM_FEE;
    } else if (words_start(service, "Networking") || words_start(sku, "Network") ||
               words_have(sku, "Data Transfer") || words_have(sku, "Egress") ||
               words_have(sku, "IP Charge")) {
        out->kind = COST_NETWORK;
    } else if (is_compute && (words_have(sku, "PD ") || words_have(sku, "disk") ||
                              words_have(sku, "SSD") || words_have(sku, "Local Storage"))) {
        out->kind = COST_DISKS;
    } else if (is_compute && (words_have(sku, " running in") || words_have(sku, "Instance") ||
                              words_have(sku, "GPU"))) {
        classify_machine(sku, out);
    } else {
        out->kind = COST_OTHER_SERVICE;
    }
}

typedef struct {
    atto_sum all, committed;
    bool offsets_fee;
} credit_sums;

static bool sum_credits(void *context, json_scanner *json)
{
    credit_sums *sums = context;
    bool ok = true;
    *sums = (credit_sums){0};
    for ((void)json_scan_enter(json, '['); ok && json_scan_element(json);) {
        decimal_reading amount = {.status = DECIMAL_BAD};
        span type = NO_WORDS;
        span name;
        for ((void)json_scan_enter(json, '{'); json_scan_member(json, &name);) {
            const span value = json_scan_value(json);
            amount = words_are(name, "amount") ? decimal_read(value) : amount;
            type = words_are(name, "type") ? value : type;
        }
        ok = amount.status == DECIMAL_OK;
        sums->all += decimal_atto(amount.value);
        sums->committed -= words_start(type, "COMMITTED_US") ? decimal_atto(amount.value) : 0;
        sums->offsets_fee = sums->offsets_fee || words_are(type, "FEE_UTILIZATION_OFFSET");
    }
    return ok && json_scan_finish(json);
}

bool gcp_read_credits(record *row, column_id id, cloud_row *out, atto_sum *sum, tco_error *err)
{
    credit_sums sums = {0};
    const decimal_reading summed = decimal_read(record_text(row, id));
    if (summed.status == DECIMAL_OK) {
        sums.all = decimal_atto(summed.value);
    } else if (record_has(row, id) && !record_scan_cell(row, id, sum_credits, &sums, err)) {
        return false;
    }
    *sum = sums.all;
    out->commitment = out->role < ROLE_COMMITMENT_FEE ? sums.committed : 0;
    out->role = sums.offsets_fee ? ROLE_OFFSET_FEE : out->role;
    return true;
}

static void read_invoice_month(const record *row, cloud_row *out)
{
    int64_t month = 0;
    if (json_scan_integer(TEXT(MONTH), &month) && month >= 197001 && month < 210000 &&
        month % 100 >= 1 && month % 100 <= 12) {
        out->invoice_ms =
            (int64_t)day_of_date((int32_t)(month / 100), (int32_t)(month % 100), 1) * MS_PER_DAY;
    }
}

static bool read_cells(record *row, cloud_batch *batch, cloud_row *out, tco_error *err)
{
    atto_sum rate = 0;
    const column_set structs = HAS(SERVICE) | HAS(SKU) | HAS(PROJECT) | HAS(LOCATION) |
                               HAS(RESOURCE) | HAS(USAGE) | HAS(INVOICE);
    /* A flattened export has a name or an id under the struct's own name. */
    column_set nested = 0;
    for (column_set left = structs & row->filled; left != 0; left &= left - 1) {
        const column_id id = (column_id)scan_first(left);
        if (*row->values[id].text == '{' || words_start(row->values[id], "Row(")) {
            nested |= COLUMN_BIT(id);
        } else if (id != GCP_USAGE && !record_has(row, (column_id)(id + 1))) {
            record_set(row, (column_id)(id + 1), row->values[id]);
        }
    }
    const bool ok =
        record_open(row, nested, err) &&
        cloud_read_period(row, GCP_START, GCP_END, MS_PER_HOUR, out, err) &&
        cloud_need_cost(row, HAS(COST), err) && cloud_read_amount(row, GCP_COST, &out->cost, err) &&
        cloud_read_amount(row, GCP_AMOUNT, &out->quantity, err) &&
        cloud_read_amount(row, GCP_RATE, &rate, err) &&
        cloud_tags_read(&batch->tags, row, GCP_LABELS, CLOUD_GCP, out->tags, err) &&
        cloud_tags_read(&batch->tags, row, GCP_SYSTEM_LABELS, CLOUD_GCP, out->tags, err);
    out->units_per_usd = atto_double(rate);
    return ok;
}

static bool adapt(record *row, cloud_batch *batch, cloud_row *out, tco_error *err)
{
    atto_sum credits = 0;
    if ((row->named & HAS(UNNESTED)) != 0) {
        return fail(err, "the export has a row for each label or credit, so each cost is in it "
                         "several times. Export the table without UNNEST, as Parquet or JSON");
    }
    if (!read_cells(row, batch, out, err)) {
        return false;
    }
    out->cloud = CLOUD_GCP;
    out->currency = TEXT(CURRENCY);
    out->account = TEXT(PROJECT_ID);
    out->resource_id = TEXT(RESOURCE_NAME);
    out->meter = TEXT(SKU_NAME);
    out->amount = TEXT(AMOUNT);
    out->region = TEXT(REGION);
    read_invoice_month(row, out);
    gcp_classify(words_have(TEXT(SELLER), "Databricks") ? TEXT(SELLER) : TEXT(SERVICE_NAME),
                 TEXT(SKU_NAME), out);
    if (!record_has(row, GCP_COST_TYPE) || words_are(TEXT(COST_TYPE), "regular")) {
        out->shows = out->kind != COST_UNUSED_COMMITMENT ? SHOWS_USAGE : 0;
    } else if (out->kind != COST_DATABRICKS || words_are(TEXT(COST_TYPE), "tax")) {
        out->kind = COST_OF_ACCOUNT;
        out->role = ROLE_PLAIN;
    }
    out->shows |= row->has_header && (row->named & HAS(CREDITS)) == 0 ? SHOWS_UNAMORTIZED : 0;
    const bool ok =
        gcp_read_credits(row, GCP_CREDITS, out, &credits, err) &&
        (!record_has(row, GCP_EXPORTED) || record_time(row, GCP_EXPORTED, &out->exported_ms, err));
    out->cost += credits;
    return ok;
}

const bill_format gcp_export_format = {.records = {.name = "GCP's billing export",
                                                   .columns = &columns,
                                                   .signature = HAS(START) | HAS(COST),
                                                   .unless = HAS(OF_DATABRICKS)},
                                       .to_cloud_row = adapt};
