/* The smaller files behind AWS's pricing pages: on-demand machines, EMR's fee, and spot. */
#include "feed/aws.h"

typedef struct {
    price_kind kind; /* PRICE_KIND_COUNT where tco has no use for the page */
    bool in_dollars;
} page_manifest;

static page_manifest read_manifest(feed_reader *reader)
{
    enum { SERVICE, SOURCE, CURRENCY, DAY, COUNT };
    static const char *const names[COUNT] = {"serviceId", "source", "currencyCode",
                                             "hawkFilePublicationDate"};
    span fields[COUNT];
    feed_members(reader, json_stream_value(&reader->json), names, COUNT, fields);
    feed_read_day(reader, fields[DAY]);
    page_manifest page = {PRICE_KIND_COUNT, span_is(fields[CURRENCY], "USD")};
    /* The pages of reservations have the same outline. */
    if (span_is(fields[SERVICE], "ec2") && span_holds(fields[SOURCE], "ec2-ondemand")) {
        page.kind = PRICE_VM;
    } else if (span_is(fields[SERVICE], "elasticmapreduce")) {
        page.kind = PRICE_EMR;
    } else {
        feed_remark_on(reader, FEED_FILE_SERVICE,
                       fields[SOURCE].length > 0 ? fields[SOURCE] : fields[SERVICE]);
    }
    return page;
}

static void read_page_region(feed_reader *reader, page_manifest page, const builtin_region *region)
{
    enum { AMOUNT, TYPE, SYSTEM, SOFTWARE, COUNT };
    static const char *const names[COUNT] = {"price", "Instance Type", "Operating System",
                                             "Pre Installed S/W"};
    json_stream_enter(&reader->json, '{');
    for (span label; json_stream_member(&reader->json, &label);) {
        span fields[COUNT];
        feed_members(reader, json_stream_value(&reader->json), names, COUNT, fields);
        const bool is_machine = page.kind == PRICE_VM && span_is(fields[SYSTEM], "Linux") &&
                                (fields[SOFTWARE].length == 0 || span_is(fields[SOFTWARE], "NA"));
        if (is_machine ||
            (page.kind == PRICE_EMR && feed_cut_start(&label, "Instance-instancetype-"))) {
            feed_add_regional(
                reader,
                (feed_key){page.kind, is_machine ? fields[TYPE] : label, CLOUD_AWS, TIER_ANY,
                           region},
                feed_dollars(reader, fields[AMOUNT], span_of(page.in_dollars ? "USD" : "")));
        }
    }
}

void aws_read_page(feed_reader *reader)
{
    json_stream *json = &reader->json;
    page_manifest page = {PRICE_KIND_COUNT, false};
    json_stream_enter(json, '{');
    for (span key; json_stream_member(json, &key);) {
        if (span_is(key, "manifest")) {
            page = read_manifest(reader);
        } else if (span_is(key, "regions")) {
            json_stream_enter(json, '{');
            for (span name; json_stream_member(json, &name);) {
                read_page_region(reader, page, aws_region_named(name));
            }
        } else {
            (void)json_stream_value(json);
        }
    }
}

static void read_spot_size(feed_reader *reader, const builtin_region *region, span size)
{
    const feed_key key = {PRICE_VM_SPOT, feed_member(reader, size, "size"), CLOUD_AWS, TIER_ANY,
                          region};
    for (feed_cursor column = feed_each(feed_member(reader, size, "valueColumns"));
         feed_next(reader, &column);) {
        if (span_is(feed_member(reader, column.value, "name"), "linux")) {
            for (feed_cursor amount = feed_each(feed_member(reader, column.value, "prices"));
                 feed_next(reader, &amount);) {
                feed_add_regional(reader, key, feed_dollars(reader, amount.value, amount.key));
            }
        }
    }
}

static void read_spot_region(feed_reader *reader, span listed)
{
    const builtin_region *region = feed_region(CLOUD_AWS, feed_member(reader, listed, "region"));
    for (feed_cursor family = feed_each(feed_member(reader, listed, "instanceTypes"));
         feed_next(reader, &family);) {
        for (feed_cursor size = feed_each(feed_member(reader, family.value, "sizes"));
             feed_next(reader, &size);) {
            read_spot_size(reader, region, size.value);
        }
    }
}

void aws_read_spot(feed_reader *reader)
{
    json_stream *json = &reader->json;
    json_stream_enter(json, '{');
    for (span key; json_stream_member(json, &key);) {
        if (span_is(key, "config")) {
            (void)feed_read_list(reader, "regions", NULL, read_spot_region);
        } else {
            (void)json_stream_value(json);
        }
    }
}
