#include "catalog/price_age.h"

#include <string.h>

#include "base/date.h"
#include "base/order.h"
#include "catalog/missing_price.h"

enum { FRESH_DAYS = 365 };
static const double LEAST_SHARE = 0.1;

int32_t catalog_today(const catalog *prices)
{
    return prices != NULL && prices->today != 0 ? prices->today : day_today();
}

/* An overlay's as_of is any text, so it may be no date. */
static bool read_day(const price *found, int32_t *day)
{
    date_order order = ORDER_UNKNOWN;
    int64_t ms = 0;
    const bool is_dated = found->origin != NULL && found->origin->as_of != NULL &&
                          strchr(found->origin->as_of, '-') != NULL &&
                          time_read(span_of(found->origin->as_of), &order, &ms) == TIME_OK;
    *day = (int32_t)(ms / MS_PER_DAY);
    return is_dated;
}

bool price_is_old(const price *found, int32_t today)
{
    int32_t day = 0;
    return price_kinds[found->kind].rule.measure == MEASURE_USD && read_day(found, &day) &&
           today - day > FRESH_DAYS;
}

bool old_prices_matter(double old_usd, double total_usd)
{
    return old_usd > 0 && old_usd >= LEAST_SHARE * total_usd;
}

const price *price_older(const price *kept, const price *next)
{
    int32_t kept_day = 0;
    int32_t next_day = 0;
    if (kept == NULL || !read_day(kept, &kept_day) || !read_day(next, &next_day)) {
        return next;
    }
    const int orders[] = {ORDER_OF(kept_day, next_day), ORDER_OF(kept->kind, next->kind),
                          strcmp(kept->item, next->item), text_order(kept->region, next->region)};
    return first_order(orders, COUNT_OF(orders)) <= 0 ? kept : next;
}

void old_price_describe(const price *oldest, buffer *out)
{
    const provenance *origin = oldest->origin;
    buffer_puts(out, "These costs rest on prices that are over a year old. The oldest is ");
    price_write_words(oldest, out);
    buffer_printf(out, ", dated %s", origin->as_of);
    if (origin->rank != RANK_CATALOG) {
        buffer_printf(out, " in %s. Check that it still holds.", provenance_name(origin));
    } else if (oldest->cloud == CLOUD_ANY) {
        buffer_puts(out, ". Ask the vendor for today's, and give it with --pricing.");
    } else {
        buffer_puts(out, ". To fetch newer ones, run ");
        missing_price_write_command(oldest->cloud,
                                    oldest->region != NULL ? oldest->region : "REGION", out);
        buffer_putc(out, '.');
    }
}
