#include <stdio.h>

#include "feed/aws.h"
#include "io/decimal.h"

const char *const aws_json_names[AWS_FIELD_COUNT] = {[AWS_FAMILY] = "productFamily",
                                                     [AWS_TYPE] = "instanceType",
                                                     [AWS_SYSTEM] = "operatingSystem",
                                                     [AWS_SOFTWARE] = "preInstalledSw",
                                                     [AWS_TENANCY] = "tenancy",
                                                     [AWS_OPERATION] = "operation",
                                                     [AWS_CAPACITY] = "capacitystatus",
                                                     [AWS_MARKET] = "marketoption",
                                                     [AWS_PLACE_KIND] = "locationType",
                                                     [AWS_REGION] = "regionCode",
                                                     [AWS_LOCATION] = "location",
                                                     [AWS_EMR_SOFTWARE] = "softwareType",
                                                     [AWS_USAGE_TYPE] = "usagetype",
                                                     [AWS_TERM] = "termType",
                                                     [AWS_LEASE] = "LeaseContractLength",
                                                     [AWS_PURCHASE] = "PurchaseOption",
                                                     [AWS_CLASS] = "OfferingClass",
                                                     [AWS_UNIT] = "unit",
                                                     [AWS_BAND_START] = "beginRange",
                                                     [AWS_BAND_END] = "endRange",
                                                     [AWS_AMOUNT] = "pricePerUnit",
                                                     [AWS_CURRENCY] = "currency",
                                                     [AWS_PLAN_SERVICE] = "discountedServiceCode",
                                                     [AWS_PLAN_USAGE_TYPE] = "discountedUsageType",
                                                     [AWS_PLAN_OPERATION] = "discountedOperation",
                                                     [AWS_PLAN_REGION] = "discountedRegionCode",
                                                     [AWS_PLAN_TYPE] = "discountedInstanceType",
                                                     [AWS_PLAN_AMOUNT] = "discountedRate"};

const builtin_region *aws_region_named(span location)
{
    /* How AWS's names start, and how Databricks' do. */
    static const char *const starts[][2] = {
        {"EU (Paris)", "Europe (France)"}, {"Europe (Paris)", "Europe (France)"},
        {"Canada (Central)", "Canada"},    {"South America (Sao Paulo)", "SA (Brazil)"},
        {"Asia Pacific ", "AP "},          {"EU ", "Europe "}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (feed_cut_start(&location, starts[i][0])) {
            char label[2 * BUILTIN_NAME_BYTES];
            (void)snprintf(label, sizeof label, "%s%.*s", starts[i][1], SPAN_SHOWN(location));
            return feed_region(CLOUD_AWS, span_of(label));
        }
    }
    return feed_region(CLOUD_AWS, location);
}

/* Older files lack some fields. */
static bool is_or_lacks(span field, const char *text)
{
    return field.length == 0 || span_is(field, text);
}

static bool is_plain_machine(const span *fields)
{
    return (span_is(fields[AWS_FAMILY], "Compute Instance") ||
            span_is(fields[AWS_FAMILY], "Compute Instance (bare metal)")) &&
           span_is(fields[AWS_OPERATION], "RunInstances") && span_is(fields[AWS_SYSTEM], "Linux") &&
           span_is(fields[AWS_SOFTWARE], "NA") && span_is(fields[AWS_TENANCY], "Shared") &&
           is_or_lacks(fields[AWS_CAPACITY], "Used") && is_or_lacks(fields[AWS_MARKET], "OnDemand");
}

/* The whole ending is matched, or ARM's price would pass for that of x86. */
static bool find_serverless_kind(span usage_type, feed_key *key)
{
    static const struct {
        const char *ending;
        price_kind kind;
    } parts[] = {{"EMR-SERVERLESS-vCPUHours", PRICE_EMR_SERVERLESS_VCPU},
                 {"EMR-SERVERLESS-MemoryGBHours", PRICE_EMR_SERVERLESS_MEMORY},
                 {"EMR-SERVERLESS-ARM-vCPUHours", PRICE_EMR_SERVERLESS_ARM_VCPU},
                 {"EMR-SERVERLESS-ARM-MemoryGBHours", PRICE_EMR_SERVERLESS_ARM_MEMORY},
                 {"EMR-SERVERLESS-StorageGBHours", PRICE_EMR_SERVERLESS_DISK}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (feed_cut_end(&usage_type, parts[i].ending)) {
            key->kind = parts[i].kind;
            key->item = span_of(price_kinds[key->kind].items[0]);
            return true;
        }
    }
    return false;
}

bool aws_product_key(const span *fields, feed_key *key)
{
    *key = (feed_key){PRICE_VM, fields[AWS_TYPE], CLOUD_AWS, TIER_ANY, NULL};
    bool is_priced = false;
    if (span_is(fields[AWS_FAMILY], "Elastic Map Reduce Instance")) {
        key->kind = PRICE_EMR;
        is_priced = span_is(fields[AWS_EMR_SOFTWARE], "EMR");
    } else if (span_is(fields[AWS_FAMILY], "EMR Serverless")) {
        is_priced = find_serverless_kind(fields[AWS_USAGE_TYPE], key);
    } else {
        is_priced = is_plain_machine(fields);
    }
    if (!is_priced || !is_or_lacks(fields[AWS_PLACE_KIND], "AWS Region")) {
        return false;
    }
    key->region = fields[AWS_REGION].length > 0 ? feed_region(CLOUD_AWS, fields[AWS_REGION])
                                                : aws_region_named(fields[AWS_LOCATION]);
    return true;
}

/* The catalog's reservations are standard ones with nothing up front, so the hourly part is all. */
static bool find_reserved_kind(const span *fields, price_kind *kind)
{
    const bool is_one_year = span_is(fields[AWS_LEASE], "1yr");
    const bool is_of_machine = *kind == PRICE_VM;
    *kind = is_one_year ? PRICE_VM_1Y : PRICE_VM_3Y;
    return is_of_machine && span_is(fields[AWS_TERM], "Reserved") &&
           span_is(fields[AWS_PURCHASE], "No Upfront") &&
           is_or_lacks(fields[AWS_CLASS], "standard") &&
           (is_one_year || span_is(fields[AWS_LEASE], "3yr"));
}

void aws_take_price(feed_reader *reader, feed_key product, const span *fields)
{
    const span start = fields[AWS_BAND_START];
    const bool has_no_bands = (start.length == 0 || decimal_atto(decimal_read(start).value) == 0) &&
                              is_or_lacks(fields[AWS_BAND_END], "Inf");
    if (has_no_bands &&
        (!price_kind_is_of_instance(product.kind) || span_is(fields[AWS_UNIT], "Hrs")) &&
        (span_is(fields[AWS_TERM], "OnDemand") || find_reserved_kind(fields, &product.kind))) {
        feed_add_regional(reader, product,
                          feed_dollars(reader, fields[AWS_AMOUNT], fields[AWS_CURRENCY]));
    }
}

void aws_take_plan_rate(feed_reader *reader, price_kind kind, const span *fields)
{
    span usage = fields[AWS_PLAN_USAGE_TYPE];
    if (!span_is(fields[AWS_PLAN_OPERATION], "RunInstances") ||
        !span_is(fields[AWS_PLAN_SERVICE], "AmazonEC2") || !span_is(fields[AWS_UNIT], "Hrs")) {
        return;
    }
    /* A region's prefix may come first, as in USE2-BoxUsage:m5.large. */
    if (feed_cut_start(&usage, "BoxUsage:") || span_holds(usage, "-BoxUsage:")) {
        const feed_key key = {kind, fields[AWS_PLAN_TYPE], CLOUD_AWS, TIER_ANY,
                              feed_region(CLOUD_AWS, fields[AWS_PLAN_REGION])};
        reader->feed = FEED_AWS_SAVINGS_PLANS;
        feed_add_regional(reader, key,
                          feed_dollars(reader, fields[AWS_PLAN_AMOUNT], fields[AWS_CURRENCY]));
    }
}

void aws_check_offer(feed_reader *reader, span offer_code)
{
    if (!span_is(offer_code, "AmazonEC2") && !span_is(offer_code, "ElasticMapReduce") &&
        !span_holds(offer_code, "ComputeSavingsPlan")) {
        feed_remark_on(reader, FEED_FILE_SERVICE, offer_code);
    }
}
