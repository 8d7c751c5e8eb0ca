/* The adapter for Azure's cost details: of an EA, an MCA, or the old pay-as-you-go. */
#include <stdio.h>

#include "base/error.h"
#include "bill/cloud/words.h"
#include "bill/read/formats.h"

enum {
    AZURE_DAY = NO_COLUMN + 1,
    AZURE_CATEGORY,
    AZURE_SUBCATEGORY,
    AZURE_METER,
    AZURE_COST,
    AZURE_USD,
    AZURE_CURRENCY,
    AZURE_PRICING_CURRENCY,
    AZURE_RATE,
    AZURE_QUANTITY,
    AZURE_OLD_QUANTITY,
    AZURE_UNIT,
    AZURE_SUBSCRIPTION,
    AZURE_GROUP,
    AZURE_RESOURCE,
    AZURE_LOCATION,
    AZURE_CHARGE_TYPE,
    AZURE_PRICING_MODEL,
    AZURE_RESERVATION,
    AZURE_INFO,
    AZURE_SIZE,
    AZURE_TAGS,
    AZURE_COLUMN_COUNT
};

#define HAS(name) COLUMN_BIT(AZURE_##name)
#define TEXT(name) record_text(row, AZURE_##name)

static const column_spec specs[AZURE_COLUMN_COUNT] = {
    [AZURE_DAY] = {"Date", HOLDS_TIME, NO_COLUMN, 0},
    [AZURE_CATEGORY] = {"MeterCategory", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_SUBCATEGORY] = {"MeterSubCategory", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_METER] = {"MeterName", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_COST] = {"CostInBillingCurrency", HOLDS_NUMBER, NO_COLUMN, COLUMN_AFFECTS_SUMS},
    [AZURE_USD] = {"CostInUsd", HOLDS_NUMBER, NO_COLUMN, COLUMN_AFFECTS_SUMS},
    [AZURE_CURRENCY] = {"BillingCurrency", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_PRICING_CURRENCY] = {"PricingCurrency", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_RATE] = {"ExchangeRatePricingToBilling", HOLDS_NUMBER, NO_COLUMN, 0},
    [AZURE_QUANTITY] = {"Quantity", HOLDS_NUMBER, NO_COLUMN, 0},
    [AZURE_OLD_QUANTITY] = {"UsageQuantity", HOLDS_NUMBER, NO_COLUMN, 0},
    [AZURE_UNIT] = {"UnitOfMeasure", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_SUBSCRIPTION] = {"SubscriptionId", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_GROUP] = {"ResourceGroup", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_RESOURCE] = {"ResourceId", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_LOCATION] = {"ResourceLocation", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_CHARGE_TYPE] = {"ChargeType", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_PRICING_MODEL] = {"PricingModel", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_RESERVATION] = {"ReservationId", HOLDS_TEXT, NO_COLUMN, 0},
    [AZURE_INFO] = {"AdditionalInfo", HOLDS_STRUCT, NO_COLUMN, 0},
    [AZURE_SIZE] = {"ServiceType", HOLDS_TEXT, AZURE_INFO, 0},
    [AZURE_TAGS] = {"Tags", HOLDS_TAGS, NO_COLUMN, 0},
};

static const column_alias aliases[] = {
    {"UsageDateTime", AZURE_DAY, NO_COLUMN},
    {"UsageDate", AZURE_DAY, NO_COLUMN},
    {"Cost", AZURE_COST, NO_COLUMN},
    {"PreTaxCost", AZURE_COST, NO_COLUMN},
    {"BillingCurrencyCode", AZURE_CURRENCY, NO_COLUMN},
    {"Currency", AZURE_CURRENCY, NO_COLUMN},
    {"SubscriptionGuid", AZURE_SUBSCRIPTION, NO_COLUMN},
    {"ResourceGroupName", AZURE_GROUP, NO_COLUMN},
    {"InstanceId", AZURE_RESOURCE, NO_COLUMN},
};

static const column_table columns = {specs, COUNT_OF(specs), aliases, COUNT_OF(aliases),
                                     cloud_tags_find_column};

/* "D16ds v5 Spot" is Standard_D16ds_v5. Of "D3 v2/DS3 v2", Databricks uses the second. */
static span size_of_meter(span meter, cloud_batch *batch)
{
    const span second = words_after(meter, "/");
    const span name = second.length > 0 ? second : meter;
    const span size = words_before(name, ' ');
    const span version = words_digits(words_after(name, " v"));
    if (size.length == 0) {
        return NO_WORDS;
    }
    (void)snprintf(batch->instance_type, sizeof batch->instance_type, "Standard_%.*s%s%.*s",
                   SPAN_SHOWN(size), version.length > 0 ? "_v" : "", SPAN_SHOWN(version));
    return span_of(batch->instance_type);
}

static bool is_network(span category)
{
    static const char *const names[] = {"Bandwidth",     "Virtual Network",    "NAT Gateway",
                                        "Load Balancer", "Azure Private Link", "Azure Firewall",
                                        "VPN Gateway",   "Networking",         "ExpressRoute"};
    size_t i = 0;
    while (i < COUNT_OF(names) && !words_start(category, names[i])) {
        i++;
    }
    return i < COUNT_OF(names);
}

void azure_classify(span category, span meter, cloud_batch *batch, cloud_row *out)
{
    out->sku = meter;
    if (words_have(category, "Databricks")) {
        out->kind = COST_DATABRICKS;
        out->quantity = words_have(meter, "DBU") ? out->quantity : 0;
    } else if (is_network(category) || words_have(meter, "Data Transfer")) {
        out->kind = COST_NETWORK;
    } else if (words_have(meter, "Disk") || words_have(out->resource_id, "Compute/disks/")) {
        out->kind = COST_DISKS;
    } else if (words_start(category, "Virtual Machine")) {
        out->kind = COST_MACHINES;
        out->is_spot =
            out->is_spot || words_end(meter, " Spot") || words_end(meter, "Low Priority");
        if (words_end(category, "Licenses")) {
            out->quantity = 0; /* they repeat the machines' hours */
        } else if (out->instance_type.length == 0) {
            out->instance_type = size_of_meter(meter, batch);
        }
    } else {
        out->kind = COST_OTHER_SERVICE;
    }
}

void azure_read_resource(span id, span group, cloud_row *out)
{
    if (out->account.length == 0) {
        out->account = words_before(words_after_start(id, "/subscriptions/"), '/');
    }
    out->resource_id = id;
    out->is_in_workspace = words_start(
        group.length > 0 ? group : words_after(id, "/resourceGroups/"), "databricks-rg-");
}

static bool read_cost(record *row, cloud_row *out, tco_error *err)
{
    atto_sum rate = 0;
    if (!cloud_need_cost(row, HAS(COST) | HAS(USD), err) ||
        !cloud_read_amount(row, AZURE_USD, &out->cost, err)) {
        return false;
    }
    if (out->cost != 0 || !record_has(row, AZURE_COST)) {
        return true;
    }
    const bool ok = cloud_read_amount(row, AZURE_COST, &out->cost, err) &&
                    (!words_are(TEXT(PRICING_CURRENCY), "USD") ||
                     cloud_read_amount(row, AZURE_RATE, &rate, err));
    out->currency = out->cost != 0 ? TEXT(CURRENCY) : NO_WORDS;
    out->units_per_usd = atto_double(rate);
    return ok;
}

/* Quantity is in blocks such as "10 Hours"; the old UsageQuantity is in single units. */
static bool read_quantity(record *row, cloud_row *out, tco_error *err)
{
    enum { MOST_BLOCK = 1000000 };
    const bool is_old = !record_has(row, AZURE_QUANTITY);
    int64_t block = 1;
    out->amount = is_old ? TEXT(OLD_QUANTITY) : TEXT(QUANTITY);
    if (!cloud_read_amount(row, is_old ? AZURE_OLD_QUANTITY : AZURE_QUANTITY, &out->quantity,
                           err)) {
        return false;
    }
    if (!is_old && json_scan_integer(words_digits(TEXT(UNIT)), &block) && block <= MOST_BLOCK) {
        out->quantity *= block;
    }
    return true;
}

/* An actual export has a commitment's purchase, and the usage that it covers at no cost. An
 * amortized one has the same columns. */
static void read_charge_type(const record *row, cloud_row *out)
{
    const span type = TEXT(CHARGE_TYPE);
    const span model = TEXT(PRICING_MODEL);
    const bool is_committed = words_are(model, "Reservation") || words_start(model, "Saving") ||
                              record_has(row, AZURE_RESERVATION);
    if (type.length == 0 || words_are(type, "Usage")) {
        out->shows = SHOWS_USAGE;
        out->is_committed = is_committed;
        if (is_committed && out->quantity > 0 && out->kind != COST_OTHER_SERVICE) {
            out->shows |= out->cost != 0 ? SHOWS_AMORTIZED : SHOWS_UNAMORTIZED;
        }
    } else if (words_start(type, "Unused")) {
        out->kind = COST_UNUSED_COMMITMENT;
        out->commitment = out->cost;
        out->shows = SHOWS_AMORTIZED;
    } else {
        out->kind = out->kind == COST_DATABRICKS ? COST_DATABRICKS : COST_OF_ACCOUNT;
        out->quantity = 0;
        out->shows =
            is_committed && words_are(type, "Purchase") && out->cost != 0 ? SHOWS_UNAMORTIZED : 0;
    }
}

static bool adapt(record *row, cloud_batch *batch, cloud_row *out, tco_error *err)
{
    row->order = row->order != ORDER_UNKNOWN ? row->order : ORDER_MONTH_FIRST;
    if (!record_time(row, AZURE_DAY, &out->start_ms, err) || !read_cost(row, out, err) ||
        !read_quantity(row, out, err) ||
        !cloud_tags_read(&batch->tags, row, AZURE_TAGS, CLOUD_AZURE, out->tags, err)) {
        return false;
    }
    out->cloud = CLOUD_AZURE;
    out->start_ms -= out->start_ms % MS_PER_DAY;
    out->end_ms = out->start_ms + MS_PER_DAY;
    out->account = TEXT(SUBSCRIPTION);
    out->meter = TEXT(METER);
    out->variant = TEXT(CATEGORY);
    out->region = TEXT(LOCATION);
    out->is_spot = words_are(TEXT(PRICING_MODEL), "Spot");
    /* The size is only a detail, so a bill does not fail for it. */
    tco_error ignored;
    if (words_are(TEXT(CATEGORY), "Virtual Machines") && record_open(row, HAS(INFO), &ignored)) {
        out->instance_type = TEXT(SIZE);
    }
    azure_read_resource(TEXT(RESOURCE), TEXT(GROUP), out);
    azure_classify(TEXT(CATEGORY), TEXT(METER), batch, out);
    if (out->kind == COST_OTHER_SERVICE && words_end(TEXT(SUBCATEGORY), "Managed Disks")) {
        out->kind = COST_DISKS;
    }
    read_charge_type(row, out);
    return true;
}

static column_set implied_cost(column_set found)
{
    return (found & HAS(USD)) != 0 ? HAS(COST) : 0;
}

const bill_format azure_costs_format = {.records = {.name = "Azure's cost details",
                                                    .columns = &columns,
                                                    .signature = HAS(CATEGORY),
                                                    .needs = HAS(DAY) | HAS(COST),
                                                    .implied = implied_cost},
                                        .to_cloud_row = adapt};
