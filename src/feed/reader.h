/* What the readers of the feeds share. A failure is remembered in the window, and ends every loop.
 */
#ifndef FEED_READER_H
#define FEED_READER_H

#include "feed/feed.h"
#include "io/json_stream.h"
#include "io/key_set.h"

/* Of one part of a machine on Google Cloud, in dollars an hour. */
typedef struct {
    double lowest, highest;
    int32_t day;
} gcp_part_price;

/* A list that comes in pages. */
typedef struct {
    const char *open_path; /* of a page that points to another */
    bool has_last_page;
} paged_list;

typedef struct {
    feed_prices *out;
    feed_filter wanted;

    /* Of the file being read. */
    stream_window window;
    json_stream json;
    feed_id feed;
    int32_t day;
    short_text list_name; /* what the items of the page being read are of; empty before the first */

    /* What the files give together. Each set numbers the list beside it. */
    key_set gcp_part_keys;
    LIST(gcp_part_price) gcp_parts;
    key_set list_names;
    LIST(paged_list) lists;
    uint32_t latest_list;
} feed_reader;

/* Each reads a whole file. */
void aws_read_csv(feed_reader *reader);
void aws_read_offer(feed_reader *reader);
void aws_read_page(feed_reader *reader);
void aws_read_spot(feed_reader *reader);
void azure_read_retail(feed_reader *reader);
void azure_read_calculator(feed_reader *reader);
void gcp_read_catalog(feed_reader *reader);
void databricks_read_types(feed_reader *reader);
void databricks_read_cards(feed_reader *reader);

/* After the last file, in this order. */
void gcp_price_machines(feed_reader *reader);
void feeds_settle(feed_prices *found);

/* What a price is of. */
typedef struct {
    price_kind kind;
    span item;
    cloud_id cloud;
    tier_id tier;
    const builtin_region *region; /* NULL for any */
} feed_key;

/* NaN, which is counted as a gap, unless it is a number above zero. */
double feed_amount(feed_reader *reader, span text);
/* The same, in a row that names its currency. */
double feed_dollars(feed_reader *reader, span text, span currency_code);
/* For a price that tco works out; the catalog has as many places. */
double feed_round(double value);
/* NaN adds nothing. */
void feed_add(feed_reader *reader, feed_key key, double value);
/* The same, where a NULL region is one that the catalog lacks. */
void feed_add_regional(feed_reader *reader, feed_key key, double value);
/* A size counts only for a type that the catalog lacks, since the feeds round it. */
void feed_add_size(feed_reader *reader, feed_key key, span text);

/* By its code or by Databricks' name for it; NULL where the catalog has none. */
const builtin_region *feed_region(cloud_id cloud, span name);
/* The place of `word` among NULL-terminated names, in any letter case, or that of the NULL. */
size_t feed_choice(span word, const char *const *names);
void feed_read_day(feed_reader *reader, span text);
void feed_remark_on(feed_reader *reader, feed_remark_kind kind, span service);
/* A page with no items belongs to the list of the page before. */
void feed_end_page(feed_reader *reader, bool has_next);
/* Gives `enough` back, and remembers if it is false. */
bool feed_check_memory(feed_reader *reader, bool enough);

/* Streams the object that comes next, and gives `take` each element of its member `list_name`.
 * True where its member `link_name`, which may be NULL, points to a next page. */
bool feed_read_list(feed_reader *reader, const char *list_name, const char *link_name,
                    void (*take)(feed_reader *reader, span element));

/* Walks an object or an array that is all in the window. Any other value is empty. */
typedef struct {
    json_scanner scan;
    char closing;
    span key, value;
} feed_cursor;

feed_cursor feed_each(span nested);
bool feed_next(feed_reader *reader, feed_cursor *cursor);
/* An object's members by their names. One that it lacks is empty. */
void feed_members(feed_reader *reader, span object, const char *const *names, size_t count,
                  span *out);
span feed_member(feed_reader *reader, span object, const char *name);

/* As span_is(), for text that may have escapes. */
bool feed_text_is(span value, const char *text);
/* Both shorten the value where they give true. */
bool feed_cut_start(span *value, const char *start);
bool feed_cut_end(span *value, const char *end);

#endif
