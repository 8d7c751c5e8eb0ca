/* From the sums of the deliveries that count to the lines of one bill. */
#include <assert.h>

#include "bill/cloud/cloud_sums.h"
#include "bill/cloud/words.h"
#include "catalog/catalog.h"

typedef struct {
    atto_sum usd, quantity;
    atto_sum credit_usd; /* from GCP's commitments */
    uint32_t resource;
    uint16_t day;
    uint8_t kind;
    bool is_spot, is_fee;
} draft_line;

/* What must be said of one cloud's bill. */
typedef struct {
    uint8_t shows;
    atto_sum discount_usd, ahead_usd;
} cloud_findings;

typedef struct {
    cloud_sums *all;
    usage_store *store;
    uint32_t *resources; /* the bill's number for each of the sums' */
    LIST(draft_line) lines;
    cloud_findings findings[CLOUD_ANY + 1];
    bool has_offset_fees;
} bill_draft;

static cloud_sum_key key_of(const cloud_sums *all, size_t sum)
{
    cloud_sum_key key;
    memcpy(&key, key_bytes(&all->sum_keys, sum), sizeof key);
    return key;
}

static void find_periods(bill_draft *draft)
{
    cloud_bill *bill = &draft->store->cloud;
    uint32_t spanned_s[CLOUD_ANY + 1] = {0};
    for (size_t i = 0; i < draft->all->days.count; i++) {
        const account_day *day = &draft->all->days.items[i];
        const size_t cloud = day->key.cloud;
        bill->rows += day->rows;
        if (day->is_passed_over) {
            continue;
        }
        if (!day->key.is_from_databricks) {
            draft->findings[cloud].shows |= day->delivery_shows;
        }
        if (day->first_s > 0 &&
            (bill->first_s[cloud] == 0 || day->first_s < bill->first_s[cloud])) {
            bill->first_s[cloud] = day->first_s;
        }
        bill->last_s[cloud] = day->last_s > bill->last_s[cloud] ? day->last_s : bill->last_s[cloud];
        spanned_s[cloud] = day->spanned_s > spanned_s[cloud] ? day->spanned_s : spanned_s[cloud];
    }
    for (size_t cloud = 0; cloud <= CLOUD_ANY; cloud++) {
        bill->last_s[cloud] = bill->last_s[cloud] > 0 ? bill->last_s[cloud] : spanned_s[cloud];
        bill->is_unamortized[cloud] = (draft->findings[cloud].shows & SHOWS_UNAMORTIZED) != 0;
        bill->has_commitments |= (draft->findings[cloud].shows & SHOWS_COMMITTED_SPARK) != 0;
    }
}

static const char *catalog_name(resource_text which, cloud_id cloud, const char *text)
{
    if (which == RESOURCE_INSTANCE_TYPE) {
        const builtin_item *known = catalog_item_named(text).builtin;
        return known != NULL ? known->name : text;
    }
    for (size_t i = 0; which == RESOURCE_REGION && i < builtin_region_count; i++) {
        const builtin_region *region = &builtin_regions[i];
        if (region->cloud == cloud && (words_fold_alike(span_of(text), region->name) ||
                                       words_fold_alike(span_of(text), region->label) ||
                                       words_fold_alike(span_of(text), region->sku_suffix))) {
            return region->name;
        }
    }
    return text;
}

typedef struct {
    const char *key;
    size_t length;
    uint32_t number;
} resource_key;

static int compare_resources(const void *left, const void *right)
{
    const resource_key *a = left;
    const resource_key *b = right;
    const int order = memcmp(a->key, b->key, smaller(a->length, b->length));
    return order != 0 ? order : ORDER_OF(a->length, b->length);
}

/* Two spellings of a region or a type are one resource. `seen` has those of the bill so far. */
static uint32_t add_resource(usage_store *store, key_set *seen, const resource_key *from)
{
    cloud_resource resource;
    memset(&resource, 0, sizeof resource);
    resource.cloud = (cloud_id)from->key[0];
    resource.is_from_databricks = from->key[1] != 0;
    resource.platform = (spark_platform)from->key[2];
    const char *text = from->key + RESOURCE_HEAD_BYTES;
    for (resource_text which = 0; which < RESOURCE_TEXT_COUNT; which++) {
        resource.texts[which] = NO_KEY;
        if (resource.platform != PLATFORM_NONE && *text != '\0') {
            const char *name = catalog_name(which, resource.cloud, text);
            resource.texts[which] = key_add(&store->texts, name, strlen(name));
            if (resource.texts[which] == NO_KEY) {
                return NO_KEY;
            }
        }
        text += resource.platform != PLATFORM_NONE ? strlen(text) + 1 : 0;
    }
    const uint32_t number = key_add(seen, &resource, sizeof resource);
    return number != store->cloud.resources.count || list_add(&store->cloud.resources, resource)
               ? number
               : NO_KEY;
}

/* By their texts, as the threads decided the order in which they came. */
static bool add_resources(bill_draft *draft)
{
    const cloud_sums *all = draft->all;
    const key_set *keys = &all->resource_keys;
    LIST(resource_key) used = {0};
    key_set seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < all->sums.count; i++) {
        const uint32_t number = all->sums.items[i].resource;
        if (!all->days.items[all->sums.items[i].account_day].is_passed_over &&
            draft->resources[number]++ == 0) {
            ok = list_add(
                &used, (resource_key){key_bytes(keys, number), key_length(keys, number), number});
        }
    }
    list_sort(&used, compare_resources);
    for (size_t i = 0; ok && i < used.count; i++) {
        const uint32_t number = add_resource(draft->store, &seen, &used.items[i]);
        draft->resources[used.items[i].number] = number;
        ok = number != NO_KEY;
    }
    free(used.items);
    key_set_free(&seen);
    return ok;
}

/* A plan can be returned only in the month of its purchase. Its fee counts as 0, so its refund
 * must too; any other refund is real. */
static void cancel_returned_plans(cloud_sums *all)
{
    for (size_t i = 0; i < all->sums.count; i++) {
        const cloud_sum_key refund = key_of(all, i);
        cloud_sum *refunded = &all->sums.items[i];
        for (size_t j = 0; refund.role == ROLE_PLAN_REFUND && j < all->sums.count; j++) {
            const cloud_sum_key purchase = key_of(all, j);
            const cloud_sum *paid = &all->sums.items[j];
            if (purchase.role == ROLE_PLAN_PURCHASE && purchase.month == refund.month &&
                !all->days.items[paid->account_day].is_passed_over &&
                paid->usd + refunded->usd >= 0) {
                refunded->usd = 0;
            }
        }
    }
}

/* How many of a sum's days have come: those up to its cloud's last usage. */
static int32_t days_so_far(const bill_draft *draft, const cloud_sum_key *key, uint8_t shows)
{
    const uint32_t last_s = draft->store->cloud.last_s[key->cloud];
    if (last_s == 0 || (shows & SHOWS_FINAL) != 0) {
        return key->day_count;
    }
    const int32_t days = (int32_t)((last_s - 1) / SECONDS_PER_DAY) + 1 - key->day;
    return days < 0 ? 0 : (days < key->day_count ? days : key->day_count);
}

/* A month so far lists its commitments' fees to its end, and all that lies ahead as unused. */
static atto_sum unused_ahead(const cloud_sum *sum, int32_t days, int32_t day_count)
{
    /* Room for the rounding of an amount to 10 places. */
    const atto_sum slack = ATTO_PER_UNIT / 1000000;
    const atto_sum ahead = sum->commitment_usd / day_count * (day_count - days);
    if (days == 0) {
        return sum->usd;
    }
    /* With less unused than that, the bill has counted only the days so far. */
    return ahead > sum->usd + slack ? 0 : (ahead < sum->usd ? ahead : sum->usd);
}

static bool add_lines_of(bill_draft *draft, size_t number)
{
    const cloud_sum *sum = &draft->all->sums.items[number];
    const account_day *source = &draft->all->days.items[sum->account_day];
    const cloud_sum_key key = key_of(draft->all, number);
    cloud_findings *findings = &draft->findings[key.cloud];
    if (source->is_passed_over || key.role == ROLE_PLAN_PURCHASE ||
        (key.role == ROLE_DISCOUNT && (source->delivery_shows & SHOWS_NET) != 0)) {
        return true;
    }
    const bool is_unused = key.kind == COST_UNUSED_COMMITMENT;
    int32_t days = days_so_far(draft, &key, source->delivery_shows);
    draft_line left = {sum->usd,
                       sum->quantity,
                       is_unused ? 0 : sum->commitment_usd,
                       draft->resources[sum->resource],
                       key.day,
                       key.kind,
                       key.is_spot != 0,
                       key.role == ROLE_COMMITMENT_FEE ||
                           (key.role == ROLE_SPEND_FEE && !draft->has_offset_fees)};
    findings->discount_usd -= key.role == ROLE_DISCOUNT ? sum->usd : 0;
    if (is_unused && key.cloud == CLOUD_AWS) {
        const atto_sum ahead = unused_ahead(sum, days, key.day_count);
        findings->ahead_usd += ahead;
        left.usd -= ahead;
    } else if (days == 0) {
        days = key.day_count;
    }
    for (; days > 0; days--, left.day++) {
        draft_line line = left;
        left.usd -= line.usd /= days;
        left.quantity -= line.quantity /= days;
        left.credit_usd -= line.credit_usd /= days;
        if (range_has(draft->store->days, line.day) && !list_add(&draft->lines, line)) {
            return false;
        }
    }
    return true;
}

static int compare_lines(const void *left, const void *right)
{
    const draft_line *a = left;
    const draft_line *b = right;
    const int orders[] = {ORDER_OF(a->day, b->day), ORDER_OF(a->resource, b->resource),
                          ORDER_OF(a->kind, b->kind), ORDER_OF(a->is_spot, b->is_spot)};
    return first_order(orders, COUNT_OF(orders));
}

/* GCP bills a commitment as a fee, and the machines that it covers at a credit. A day's fees go to
 * those machines by their credit, but never more than that: the rest bought nothing. `lines` are
 * one day's, each once. */
static void share_fees(draft_line *lines, size_t count, atto_sum fees_usd, draft_line *fee)
{
    atto_sum credits_usd = 0;
    for (size_t i = 0; i < count; i++) {
        credits_usd += lines[i].credit_usd > 0 ? lines[i].credit_usd : 0;
    }
    atto_sum left_usd = fees_usd < credits_usd ? fees_usd : credits_usd;
    for (size_t i = 0; left_usd > 0 && i < count; i++) {
        const atto_sum credit_usd = lines[i].credit_usd;
        if (credit_usd > 0) {
            const atto_sum share_usd =
                atto_scale(left_usd, (long double)credit_usd / (long double)credits_usd);
            lines[i].usd += share_usd;
            fee->usd -= share_usd;
            left_usd -= share_usd;
            credits_usd -= credit_usd;
        }
    }
}

/* Gives the end of the day's lines, which it leaves in the bill. */
static size_t add_day(cloud_bill *bill, draft_line *lines, size_t count)
{
    size_t end = 0;
    size_t kept = 0;
    atto_sum fees_usd = 0;
    draft_line *fee = NULL;
    for (const uint16_t day = lines[0].day; end < count && lines[end].day == day; end++) {
        const draft_line next = lines[end];
        if (kept > 0 && compare_lines(&lines[kept - 1], &next) == 0) {
            lines[kept - 1].usd += next.usd;
            lines[kept - 1].quantity += next.quantity;
            lines[kept - 1].credit_usd += next.credit_usd;
        } else {
            lines[kept++] = next;
        }
        fees_usd += next.is_fee ? next.usd : 0;
        fee = next.is_fee ? &lines[kept - 1] : fee;
    }
    if (fee != NULL) {
        share_fees(lines, kept, fees_usd, fee);
    }
    assert(bill->lines.count + kept <= bill->lines.capacity);
    for (const draft_line *line = lines; line < lines + kept; line++) {
        bill->lines.items[bill->lines.count++] = (cloud_line){
            line->usd,    atto_double(line->quantity), line->resource, line->day, line->kind,
            line->is_spot};
    }
    return end;
}

static bool warn(usage_store *store, bill_warning_kind kind, cloud_id cloud, atto_sum usd)
{
    return list_add(
        &store->warnings,
        (bill_warning){.kind = kind, .subject = cloud_labels[cloud], .amount = atto_double(usd)});
}

static bool warn_of_cloud(usage_store *store, cloud_id cloud, const cloud_findings *found)
{
    const bool is_untagged = (found->shows & (SHOWS_MACHINES | SHOWS_SPARK_TAGS)) == SHOWS_MACHINES;
    return (!store->cloud.is_unamortized[cloud] || warn(store, WARN_NOT_AMORTIZED, cloud, 0)) &&
           (!is_untagged || warn(store, WARN_NO_CLUSTER_TAGS, cloud, 0)) &&
           (found->discount_usd <= 0 ||
            warn(store, WARN_UNSHARED_DISCOUNT, cloud, found->discount_usd)) &&
           (found->ahead_usd <= 0 || warn(store, WARN_FEES_AHEAD, cloud, found->ahead_usd));
}

bool cloud_sums_finish(cloud_sums *all, usage_store *store)
{
    bill_draft draft = {.all = all,
                        .store = store,
                        .resources = calloc(key_count(&all->resource_keys) + 1, sizeof(uint32_t))};
    find_periods(&draft);
    cancel_returned_plans(all);
    for (size_t i = 0; i < all->sums.count; i++) {
        draft.has_offset_fees |= key_of(all, i).role == ROLE_OFFSET_FEE;
    }
    bool ok = draft.resources != NULL && add_resources(&draft);
    for (size_t i = 0; ok && i < all->sums.count; i++) {
        ok = add_lines_of(&draft, i);
    }
    list_sort(&draft.lines, compare_lines);
    ok = ok && list_reserve(&store->cloud.lines, draft.lines.count);
    for (size_t at = 0; ok && at < draft.lines.count;) {
        at += add_day(&store->cloud, draft.lines.items + at, draft.lines.count - at);
    }
    for (cloud_id cloud = 0; ok && cloud < CLOUD_ANY; cloud++) {
        ok = warn_of_cloud(store, cloud, &draft.findings[cloud]);
    }
    free(draft.resources);
    free(draft.lines.items);
    return ok;
}
