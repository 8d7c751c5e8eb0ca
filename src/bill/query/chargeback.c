#include "bill/query/chargeback.h"

#include "bill/query/owners.h"

/* An amount under a key of three numbers. */
typedef struct {
    uint32_t key[3];
    double amount;
} keyed_amount;

typedef struct {
    key_set keys;
    LIST(keyed_amount) all;
} keyed_sums;

/* Who pays for the statements of a user who belongs nowhere. */
typedef struct {
    uint32_t owner, item;
} shared_warehouse;

typedef struct {
    chargeback *out;
    const account *billed;
    owner_index owners;
    double *kind_usd, *item_untagged_usd;
    uint32_t *user_owners;        /* by the user's text */
    shared_warehouse *warehouses; /* by the text of its id */
    keyed_sums warehouse_ms;  /* of tasks, by warehouse and day, and with NO_KEY over all days */
    keyed_sums warehouse_usd; /* by the same keys: what follows the statements */
    keyed_sums owner_usd;     /* by owner, and whether it is shared */
} allocation;

static void add_to(allocation *all, keyed_sums *sums, keyed_amount more)
{
    const uint32_t number = key_add(&sums->keys, more.key, sizeof more.key);
    if (number < sums->all.count) {
        sums->all.items[number].amount += more.amount;
    } else if (number == NO_KEY || !list_add(&sums->all, more)) {
        all->owners.failed = true;
    }
}

static double sum_at(const keyed_sums *sums, uint32_t first, uint32_t second)
{
    const uint32_t key[] = {first, second, 0};
    const uint32_t number = key_find(&sums->keys, key, sizeof key);
    return number < sums->all.count ? sums->all.items[number].amount : 0;
}

static void free_sums(keyed_sums *sums)
{
    key_set_free(&sums->keys);
    free(sums->all.items);
}

static bool is_someone(const allocation *all, uint32_t owner)
{
    return owner != NO_KEY && owner != all->owners.shared;
}

/* A user belongs where the rules say, or else where most of their own work does. */
static void place_users(allocation *all)
{
    const usage_store *store = &all->billed->store;
    keyed_sums spent = {0};
    for (size_t kind = 0; kind < store->kinds.count; kind++) {
        const uint32_t *attributes = store->kinds.items[kind].attributes;
        if (attributes[ATTRIBUTE_USER] != NO_KEY && attributes[ATTRIBUTE_WAREHOUSE] == NO_KEY &&
            is_someone(all, all->owners.of_kind[kind])) {
            add_to(all, &spent,
                   (keyed_amount){{attributes[ATTRIBUTE_USER], all->owners.of_kind[kind], 0},
                                  all->kind_usd[kind]});
        }
    }
    for (const keyed_amount *each = spent.all.items; each < spent.all.items + spent.all.count;
         each++) {
        uint32_t *owner = &all->user_owners[each->key[0]];
        *owner = each->amount > sum_at(&spent, each->key[0], *owner) ? each->key[1] : *owner;
    }
    free_sums(&spent);
    key_set seen = {0};
    for (const statement *query = store->statements.items;
         query < store->statements.items + store->statements.count; query++) {
        if (query->warehouse == NO_KEY || query->task_ms <= 0) {
            continue;
        }
        add_to(all, &all->warehouse_ms,
               (keyed_amount){{query->warehouse, (uint32_t)(query->start_ms / MS_PER_DAY), 0},
                              query->task_ms});
        add_to(all, &all->warehouse_ms,
               (keyed_amount){{query->warehouse, NO_KEY, 0}, query->task_ms});
        const size_t known = key_count(&seen);
        if (query->user != NO_KEY && key_add(&seen, &query->user, sizeof query->user) >= known) {
            const uint32_t ruled = owner_of_user(&all->owners, query->user);
            all->user_owners[query->user] = ruled != NO_KEY ? ruled : all->user_owners[query->user];
        }
    }
    key_set_free(&seen);
}

static void charge_owner(allocation *all, uint32_t owner, uint32_t item, double usd)
{
    if (is_someone(all, owner)) {
        add_to(all, &all->owner_usd, (keyed_amount){{owner, false, 0}, usd});
        return;
    }
    all->out->pool_usd[owner == NO_KEY ? POOL_UNTAGGED : POOL_SHARED] += usd;
    all->item_untagged_usd[item] += owner == NO_KEY ? usd : 0;
}

static void charge_row(allocation *all, size_t number)
{
    const costed_row cost = costed_row_at(all->billed, number);
    const uint32_t *attributes = all->billed->store.kinds.items[cost.row->kind].attributes;
    const uint32_t warehouse = attributes[ATTRIBUTE_WAREHOUSE];
    const uint32_t item = all->out->book.item_of_row[number];
    const uint32_t owner = all->out->book.items.items[item].kind == LEDGER_CLUSTER
                               ? owner_of_cluster(&all->owners, cost.row->kind, cost.row->cluster)
                               : all->owners.of_kind[cost.row->kind];
    const double usd = costed_row_usd(&cost);
    /* A fallback for whoever made a warehouse says nothing of who uses it. */
    const bool is_owned = is_someone(all, owner) && attributes[all->owners.by] != NO_KEY &&
                          all->owners.by != ATTRIBUTE_USER;
    all->out->total_usd += usd;
    if (warehouse != NO_KEY && !is_owned && sum_at(&all->warehouse_ms, warehouse, NO_KEY) > 0) {
        const uint32_t day =
            sum_at(&all->warehouse_ms, warehouse, cost.row->day) > 0 ? cost.row->day : NO_KEY;
        add_to(all, &all->warehouse_usd, (keyed_amount){{warehouse, day, 0}, usd});
        all->warehouses[warehouse] = (shared_warehouse){owner, item};
    } else if (owner == NO_KEY && (cost.reason == ALONE_IDLE_POOL || cost.reason == ALONE_SHARED)) {
        all->out->pool_usd[cost.reason == ALONE_SHARED ? POOL_SHARED : POOL_IDLE] += usd;
    } else {
        charge_owner(all, owner, item, usd);
    }
}

/* A day without statements goes to the users of the other days. */
static void charge_statement(allocation *all, const statement *query)
{
    const uint32_t days[] = {(uint32_t)(query->start_ms / MS_PER_DAY), NO_KEY};
    double usd = 0;
    for (size_t i = 0; i < COUNT_OF(days); i++) {
        usd += sum_at(&all->warehouse_usd, query->warehouse, days[i]) * query->task_ms /
               sum_at(&all->warehouse_ms, query->warehouse, days[i]);
    }
    const shared_warehouse *own = &all->warehouses[query->warehouse];
    const uint32_t owner = query->user != NO_KEY ? all->user_owners[query->user] : NO_KEY;
    if (usd != 0) {
        all->out->by_queries_usd += is_someone(all, owner) ? usd : 0;
        if (owner == NO_KEY && query->user != NO_KEY && !is_someone(all, own->owner)) {
            const char *user = usage_store_text(&all->billed->store, query->user);
            const char **first = &all->out->unplaced_user;
            *first = *first == NULL || strcmp(user, *first) < 0 ? user : *first;
            all->out->unplaced_usd += usd;
        }
        charge_owner(all, owner != NO_KEY ? owner : own->owner, own->item, usd);
    }
}

static bool spread_pool(allocation *all, cost_pool pool, size_t direct_count)
{
    static const char *const apart_names[POOL_KINDS] = {"(shared)", "(idle)", "(untagged)"};
    chargeback *out = all->out;
    const spread_way way = all->owners.rules->spread[pool].way;
    const double usd = out->pool_usd[pool];
    if (usd == 0) {
        return true;
    }
    if (way == SPREAD_TO_ONE) {
        const uint32_t owner = owner_named(&all->owners, all->owners.rules->spread[pool].owner);
        add_to(all, &all->owner_usd, (keyed_amount){{owner, true, 0}, usd});
        return true;
    }
    if (way == SPREAD_NOT || !(out->direct_usd > 0)) {
        return list_add(&out->owners, (owner_cost){apart_names[pool], 0, usd, true});
    }
    for (size_t i = 0; i < direct_count; i++) {
        const keyed_amount direct = all->owner_usd.all.items[i];
        const double share =
            way == SPREAD_EVENLY ? 1.0 / (double)direct_count : direct.amount / out->direct_usd;
        add_to(all, &all->owner_usd, (keyed_amount){{direct.key[0], true, 0}, usd * share});
    }
    return true;
}

static int compare_owners(const void *one, const void *other)
{
    const owner_cost *a = one;
    const owner_cost *b = other;
    const int orders[] = {ORDER_OF(a->is_nobody, b->is_nobody),
                          ORDER_OF(round_cents(b->direct_usd + b->shared_usd),
                                   round_cents(a->direct_usd + a->shared_usd)),
                          strcmp(a->name, b->name)};
    return first_order(orders, COUNT_OF(orders));
}

/* Each owner gets what the sum so far has grown by, so no one is off by more than a cent. */
static void round_owners(chargeback *out)
{
    double exact_usd = 0;
    double rounded_usd = 0;
    for (size_t i = out->owners.count; i-- > 0;) {
        owner_cost *each = &out->owners.items[i];
        exact_usd += each->direct_usd + each->shared_usd;
        const double usd = round_cents(i > 0 ? exact_usd : out->total_usd) - rounded_usd;
        rounded_usd += usd;
        each->direct_usd = round_cents(each->shared_usd == 0 ? usd : each->direct_usd);
        each->shared_usd = round_cents(usd - each->direct_usd);
    }
}

static int compare_untagged(const void *one, const void *other)
{
    const untagged_item *a = one;
    const untagged_item *b = other;
    return a->usd != b->usd ? ORDER_OF(b->usd, a->usd) : ORDER_OF(a->item, b->item);
}

static bool list_results(allocation *all)
{
    chargeback *out = all->out;
    const size_t direct_count = all->owner_usd.all.count;
    for (size_t i = 0; i < direct_count; i++) {
        out->direct_usd += all->owner_usd.all.items[i].amount;
    }
    bool ok = true;
    for (cost_pool pool = 0; ok && pool < POOL_KINDS; pool++) {
        ok = spread_pool(all, pool, direct_count);
    }
    for (uint32_t owner = 0; ok && owner < all->owners.names.count; owner++) {
        const owner_cost next = {all->owners.names.items[owner].name,
                                 sum_at(&all->owner_usd, owner, false),
                                 sum_at(&all->owner_usd, owner, true), false};
        ok = (next.direct_usd == 0 && next.shared_usd == 0) || list_add(&out->owners, next);
    }
    for (size_t i = 0; ok && i < out->book.items.count; i++) {
        ok = all->item_untagged_usd[i] < HALF_CENT ||
             list_add(&out->untagged,
                      (untagged_item){&out->book.items.items[i], all->item_untagged_usd[i]});
    }
    for (size_t i = all->owners.rules->fallbacks.count; i-- > 0;) {
        if (!all->owners.is_used[i]) {
            out->unused_rule = &all->owners.rules->fallbacks.items[i];
            out->unused_rules++;
        }
    }
    list_sort(&out->owners, compare_owners);
    list_sort(&out->untagged, compare_untagged);
    round_owners(out);
    return ok;
}

static bool allocate(allocation *all, arena *memory)
{
    const usage_store *store = &all->billed->store;
    const size_t texts = key_count(&store->texts);
    all->kind_usd = arena_zeroed(memory, store->kinds.count, sizeof *all->kind_usd);
    all->item_untagged_usd = arena_zeroed(memory, all->out->book.items.count, sizeof(double));
    all->user_owners = arena_alloc(memory, texts, sizeof *all->user_owners);
    all->warehouses = arena_zeroed(memory, texts, sizeof *all->warehouses);
    if (all->kind_usd == NULL || all->item_untagged_usd == NULL || all->user_owners == NULL ||
        all->warehouses == NULL) {
        return false;
    }
    memset(all->user_owners, UINT8_MAX, texts * sizeof *all->user_owners);
    for (size_t i = 0; i < costed_row_count(all->billed); i++) {
        const costed_row cost = costed_row_at(all->billed, i);
        all->kind_usd[cost.row->kind] += costed_row_usd(&cost);
    }
    owners_find(&all->owners, all->billed);
    if (all->owners.failed) {
        return false;
    }
    place_users(all);
    for (size_t i = 0; i < costed_row_count(all->billed); i++) {
        charge_row(all, i);
    }
    for (const statement *query = store->statements.items;
         query < store->statements.items + store->statements.count; query++) {
        if (query->warehouse != NO_KEY && query->task_ms > 0) {
            charge_statement(all, query);
        }
    }
    return !all->owners.failed && list_results(all) && !all->owners.failed;
}

bool chargeback_find(chargeback *out, const account *billed, attribute_id by,
                     const owner_rules *rules)
{
    allocation all = {out, billed, .owners = {.rules = rules, .by = by}};
    arena memory = {0};
    const bool ok = ledger_make(&out->book, billed, PRICES_AS_BILLED) && allocate(&all, &memory);
    owners_free(&all.owners);
    free_sums(&all.warehouse_ms);
    free_sums(&all.warehouse_usd);
    free_sums(&all.owner_usd);
    arena_free(&memory);
    return ok;
}

void chargeback_free(chargeback *found)
{
    ledger_free(&found->book);
    free(found->owners.items);
    free(found->untagged.items);
}
