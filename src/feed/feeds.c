/* Which feed a file is, and the reading of them all. */
#include <sys/stat.h>

#include "base/date.h"
#include "base/text.h"
#include "feed/reader.h"

/* clang-format off */
const feed_source feed_sources[FEED_COUNT] = {
    [FEED_AWS_LIST] = {"aws-price-list", "AWS's price list",
        "https://pricing.us-east-1.amazonaws.com/offers/v1.0/aws"},
    [FEED_AWS_PAGES] = {"aws-price-pages", "AWS's pricing pages",
        "https://b0.p.awsstatic.com/pricing/2.0/meteredUnitMaps"},
    [FEED_AWS_SPOT] = {"aws-spot-page", "AWS's spot pricing page",
        "https://website.spot.ec2.aws.a2z.com/spot.json"},
    [FEED_AWS_SAVINGS_PLANS] = {"aws-savings-plans", "AWS's Compute Savings Plans",
        "https://pricing.us-east-1.amazonaws.com"},
    [FEED_AZURE_RETAIL] = {"azure-retail", "Azure's retail prices",
        "https://prices.azure.com/api/retail/prices"},
    [FEED_AZURE_CALCULATOR] = {"azure-calculator", "Azure's pricing calculator",
        "https://azure.microsoft.com/api/v3/pricing/databricks/calculator/"},
    [FEED_GCP_CATALOG] = {"gcp-catalog", "Google Cloud's billing catalog",
        "https://cloudbilling.googleapis.com/v1/services/6F81-5844-456A/skus"},
    [FEED_DATABRICKS_TYPES] = {"dbx-page-types", "Databricks' pricing calculator",
        "https://www.databricks.com/en-pricing-assets/data/pricing"},
    [FEED_DATABRICKS_CARDS] = {"dbx-page-cards", "Databricks' price cards",
        "https://www.databricks.com/en-pricing-assets/data/pricing/cards.json"},
};

typedef struct {
    char opening;         /* of its JSON; NUL for a CSV */
    feed_id feed;
    const char *marks[2]; /* both are among its first bytes */
    void (*read)(feed_reader *reader);
} feed_format;

static const feed_format formats[] = {
    {'\0', FEED_AWS_LIST, {"OfferCode", "RateCode"}, aws_read_csv},
    {'{', FEED_AWS_LIST, {"\"publicationDate\"", ""}, aws_read_offer},
    {'{', FEED_AWS_LIST, {"\"offerCode\"", ""}, aws_read_offer},
    {'{', FEED_AWS_PAGES, {"\"manifest\"", "\"serviceId\""}, aws_read_page},
    {'{', FEED_AWS_SPOT, {"\"config\"", "\"valueColumns\""}, aws_read_spot},
    {'{', FEED_AZURE_RETAIL, {"\"Items\"", "\"BillingCurrency\""}, azure_read_retail},
    {'{', FEED_AZURE_RETAIL, {"\"Items\"", "\"retailPrice\""}, azure_read_retail},
    {'{', FEED_AZURE_CALCULATOR, {"\"offers\"", "\"dbuCount\""}, azure_read_calculator},
    {'{', FEED_AZURE_CALCULATOR, {"\"slug\"", "\"displayName\""}, azure_read_calculator},
    {'{', FEED_GCP_CATALOG, {"\"skus\"", ""}, gcp_read_catalog},
    {'[', FEED_DATABRICKS_TYPES, {"\"baserate\"", "\"dburate\""}, databricks_read_types},
    {'{', FEED_DATABRICKS_CARDS, {"\"premium\"", ""}, databricks_read_cards},
    {'{', FEED_DATABRICKS_CARDS, {"\"enterprise\"", ""}, databricks_read_cards},
};
/* clang-format on */

/* A tier's name is a value in many files, and the first key only in the price cards. */
static bool starts_with_tier(json_scanner json)
{
    span key;
    return json_scan_enter(&json, '{') && json_scan_member(&json, &key) &&
           feed_choice(key, tier_names) != TIER_ANY && json_scan_peek(&json) == '{';
}

/* A CSV's titles may be in any letter case. */
static bool has_mark(const char *head, const feed_format *format, size_t mark)
{
    return format->opening == '\0' ? name_contains(head, format->marks[mark])
                                   : strstr(head, format->marks[mark]) != NULL;
}

static const feed_format *format_of(const char *head)
{
    head += file_bom_length(head);
    json_scanner json = json_scan_text(head, strlen(head));
    const char first = json_scan_peek(&json);
    const char opening = (char)(first == '{' || first == '[' ? first : '\0');
    for (const feed_format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (format->opening == opening && has_mark(head, format, 0) && has_mark(head, format, 1) &&
            (format->feed != FEED_DATABRICKS_CARDS || starts_with_tier(json))) {
            return format;
        }
    }
    return NULL;
}

bool feeds_are_among(file_list *files, bool *found, tco_error *err)
{
    *found = false;
    for (size_t i = 0; !*found && i < files->found.count; i++) {
        input_file *file = &files->found.items[i];
        const char *head = file_head(file, err);
        if (head == NULL && !file->in_folder) {
            return false;
        }
        *found = head != NULL && format_of(head) != NULL;
        file_close(file);
    }
    *err = (tco_error){0};
    return true;
}

/* For a feed that has no date, this is the day on which it was fetched. */
static int32_t day_saved(const input_file *file)
{
    struct stat about;
    const bool is_on_disk = !file->is_pipe && file->inlined == NULL &&
                            file->member.archive == NULL && strcmp(file->path, "-") != 0;
    return is_on_disk && stat(file->path, &about) == 0 && about.st_mtime >= SECONDS_PER_DAY
               ? (int32_t)(about.st_mtime / SECONDS_PER_DAY)
               : FEED_NO_DAY;
}

static void read_as(feed_reader *reader, const feed_format *format)
{
    stream_window *window = &reader->window;
    reader->json = (json_stream){.window = window};
    if (!window_read_more(window)) {
        return;
    }
    /* Pages may have been joined into one file. */
    do {
        reader->feed = format->feed;
        reader->day = day_saved(window->file);
        format->read(reader);
        (void)json_stream_peek(&reader->json);
    } while (!window->failed && window->at < window->end);
}

static bool read_file(feed_reader *reader, stream_window window)
{
    input_file *file = window.file;
    tco_error *err = window.err;
    const char *head = file_head(file, err);
    if (head == NULL) {
        return false;
    }
    const feed_format *format = format_of(head);
    reader->window = window;
    if (format != NULL) {
        read_as(reader, format);
    } else if (file->in_folder) {
        feed_remark_on(reader, FEED_FILE_UNKNOWN, span_of(""));
    } else {
        reader->window.failed =
            !fail(err,
                  "%s: this is none of the feeds that `tco prices sources` fetches. Import an "
                  "export of list_prices by itself",
                  file_display_name(file->path));
    }
    free(reader->window.bytes.items);
    file_close(file);
    return !reader->window.failed;
}

static bool remark_on_pages(const feed_reader *reader, tco_error *err)
{
    feed_prices *out = reader->out;
    for (size_t i = 0; i < reader->lists.count; i++) {
        const paged_list *list = &reader->lists.items[i];
        if (!list->has_last_page) {
            const char *path = arena_string(&out->memory, file_display_name(list->open_path));
            if (path == NULL ||
                !list_add(&out->remarks, (feed_remark){FEED_FILE_UNFINISHED, path, ""})) {
                return fail_memory(err);
            }
        }
    }
    return true;
}

bool feeds_read(feed_prices *out, file_list *files, feed_filter wanted, tco_error *err)
{
    *out = (feed_prices){0};
    feed_reader reader = {.out = out, .wanted = wanted, .window.err = err};
    stream_window next = {.hooks = files->hooks, .err = err};
    for (size_t i = 0; i < files->found.count; i++) {
        next.all_bytes += files->found.items[i].bytes;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < files->found.count; i++) {
        next.file = &files->found.items[i];
        ok = read_file(&reader, next);
        next.earlier_bytes += next.file->bytes;
    }
    if (ok) {
        gcp_price_machines(&reader);
    }
    ok = ok && !reader.window.failed && remark_on_pages(&reader, err);
    feeds_settle(out);
    key_set_free(&reader.gcp_part_keys);
    free(reader.gcp_parts.items);
    key_set_free(&reader.list_names);
    free(reader.lists.items);
    return ok;
}

void feeds_free(feed_prices *found)
{
    free(found->prices.items);
    free(found->remarks.items);
    arena_free(&found->memory);
    *found = (feed_prices){0};
}
