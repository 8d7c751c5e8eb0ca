/* Pages of Azure's Retail Prices API: virtual machines, and the DBU meters of Azure Databricks. */
#include <stdio.h>

#include "feed/reader.h"
#include "io/decimal.h"

enum { HOURS_PER_YEAR = HOURS_PER_MONTH * MONTHS_PER_YEAR };

enum {
    CURRENCY,
    AMOUNT,
    BAND,
    REGION,
    METER,
    PRODUCT,
    SKU,
    TYPE,
    SERVICE,
    UNIT,
    SALE,
    TERM,
    COUNT
};
static const char *const names[COUNT] = {"currencyCode",  "retailPrice", "tierMinimumUnits",
                                         "armRegionName", "meterName",   "productName",
                                         "skuName",       "armSkuName",  "serviceName",
                                         "unitOfMeasure", "type",        "reservationTerm"};

/* Rows of Cloud Services carry the Windows price without saying so. */
static bool is_linux_machine(span product)
{
    static const char *const others[] = {"Windows", "Cloud Services", "CloudServices", "Dedicated"};
    bool is_plain = feed_cut_start(&product, "Virtual Machines");
    for (size_t i = 0; is_plain && i < COUNT_OF(others); i++) {
        is_plain = !span_holds(product, others[i]);
    }
    return is_plain;
}

static void take_machine(feed_reader *reader, feed_key key, const span *fields)
{
    span sku = fields[SKU];
    const bool is_reserved = span_is(fields[SALE], "Reservation");
    double term_hours = 0;
    if (feed_cut_end(&sku, " Low Priority")) {
        return;
    }
    if (span_is(fields[SALE], "Consumption")) {
        key.kind = feed_cut_end(&sku, " Spot") ? PRICE_VM_SPOT : PRICE_VM;
    } else if (is_reserved && span_is(fields[TERM], "1 Year")) {
        key.kind = PRICE_VM_1Y;
        term_hours = HOURS_PER_YEAR;
    } else if (is_reserved && span_is(fields[TERM], "3 Years")) {
        key.kind = PRICE_VM_3Y;
        term_hours = 3.0 * HOURS_PER_YEAR;
    } else {
        return;
    }
    /* A reservation's price is for its whole term, though its unit says an hour. */
    const double usd = feed_dollars(reader, fields[AMOUNT], fields[CURRENCY]);
    feed_add_regional(reader, key, term_hours > 0 ? feed_round(usd / term_hours) : usd);
}

/* A whole name is matched, which leaves out trials. Photon's meters repeat the plain prices. */
static void take_meter(feed_reader *reader, feed_key key, const span *fields)
{
    static const char *const meters[][2] = {
        {"Jobs Compute", "jobs"},
        {"Jobs Light Compute", "jobs-light"},
        {"All-purpose Compute", "all-purpose"},
        {"Core Compute Delta Live Tables", "dlt-core"},
        {"Pro Compute Delta Live Tables", "dlt-pro"},
        {"Advanced Compute Delta Live Tables", "dlt-advanced"},
        {"SQL Analytics", "sql-classic"},
        {"SQL Compute Pro", "sql-pro"},
        {"Serverless SQL", "sql-serverless"},
        {"Automated Serverless Compute", "jobs-serverless"},
        {"Automated Serverless Compute", "dlt-serverless"},
        {"Interactive Serverless Compute", "all-purpose-serverless"}};
    span meter = fields[METER];
    key.kind = PRICE_USD_PER_DBU;
    if (feed_cut_start(&meter, "Premium ")) {
        key.tier = TIER_PREMIUM;
    } else if (feed_cut_start(&meter, "Standard ")) {
        key.tier = TIER_STANDARD;
    }
    if (key.tier == TIER_ANY || !feed_cut_end(&meter, " DBU") ||
        !span_is(fields[SALE], "Consumption")) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(meters); i++) {
        if (span_is_in_any_case(meter, meters[i][0])) {
            key.item = span_of(meters[i][1]);
            feed_add_regional(reader, key, feed_dollars(reader, fields[AMOUNT], fields[CURRENCY]));
        }
    }
}

/* A page is of one service in one region, or else of a list that has several. */
static void name_list(feed_reader *reader, const span *fields)
{
    short_text name;
    (void)snprintf(name.text, sizeof name.text, "%.*s in %.*s", SPAN_SHOWN(fields[SERVICE]),
                   SPAN_SHOWN(fields[REGION]));
    const char *before = reader->list_name.text;
    reader->list_name =
        *before == '\0' || strcmp(before, name.text) == 0 ? name : (short_text){"Azure"};
}

static void take_item(feed_reader *reader, span item)
{
    span fields[COUNT];
    feed_members(reader, item, names, COUNT, fields);
    name_list(reader, fields);
    const feed_key key = {PRICE_VM, fields[TYPE], CLOUD_AZURE, TIER_ANY,
                          feed_region(CLOUD_AZURE, fields[REGION])};
    if (!span_is(fields[UNIT], "1 Hour") || decimal_atto(decimal_read(fields[BAND]).value) != 0) {
        return;
    }
    if (is_linux_machine(fields[PRODUCT])) {
        take_machine(reader, key, fields);
    } else if (span_is(fields[PRODUCT], "Azure Databricks") ||
               span_is(fields[PRODUCT], "Azure Databricks Regional")) {
        take_meter(reader, key, fields);
    }
}

void azure_read_retail(feed_reader *reader)
{
    feed_end_page(reader, feed_read_list(reader, "Items", "NextPageLink", take_item));
}
