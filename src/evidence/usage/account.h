/* A ledger with its prices: what each row of usage cost. */
#ifndef EVIDENCE_USAGE_ACCOUNT_H
#define EVIDENCE_USAGE_ACCOUNT_H

#include "evidence/usage/node_rates.h"
#include "evidence/usage/period.h"
#include "evidence/usage/price_windows.h"

typedef struct {
    const catalog *prices;
    cloud_id cloud;     /* of rows that name none; CLOUD_ANY where not given */
    const char *region; /* NULL where not given */
    double discount;
    tag_keys tags;
    day_range days;
    size_t threads;
} account_request;

/* What the kinds of usage with one SKU, unit and node type share. */
typedef struct {
    uint32_t sku_name, unit, node_type; /* texts */
    cloud_id cloud;
    sku_facts sku;
    price_history history;
    bool is_dbu;
    bool has_machines;                    /* which the cloud bills apart */
    double dbu_per_hour, vm_usd_per_hour; /* of one node; NaN where the catalog has none */
    uint64_t node_mark;                   /* a few bits that stand for the node type in a set */
} tariff;

typedef enum { REGION_GIVEN, REGION_FROM_SKUS, REGION_DEFAULT } region_basis;

typedef struct {
    ledger book;
    account_request request;
    LIST(tariff) tariffs;
    uint32_t *kind_tariffs;
    bool has_price_file;
    bool cloud_is_assumed; /* for some rows */
    cloud_id cloud;        /* of most of the usage */
    market homes[CLOUD_ANY];
    region_basis home_bases[CLOUD_ANY];
    const char *oldest_price,
        *newest_price;   /* the dates of the catalog's DBU prices that are used */
    bool has_own_prices; /* some come from an overlay */
    billing_period period;
    node_quoter *quotes;
    arena memory;
} account;

/* Call account_free() whether or not this succeeds. */
bool account_open(account *out, file_list *files, const account_request *request, tco_error *err);
void account_free(account *billed);
/* Fails where it has none. */
bool account_check_usage(const account *billed, tco_error *err);

/* For a SKU that need not be in the usage. False when memory runs out. */
bool tariff_make(account *billed, const char *sku_name, uint32_t unit, uint32_t node_type,
                 cloud_id cloud, bool photon, tariff *out);

static inline const tariff *tariff_of(const account *billed, const usage_row *row)
{
    return &billed->tariffs.items[billed->kind_tariffs[row->kind]];
}

/* The price in force at the row's end; NULL where it has none. */
static inline const price_row *row_price(const tariff *rates, const usage_row *row)
{
    return price_at(rates->history, (int64_t)row->end_s * MS_PER_SECOND);
}

/* After the discount; NaN where the row has no price. */
static inline double row_net_usd(const account *billed, const usage_row *row)
{
    const price_row *listed = row_price(tariff_of(billed, row), row);
    return listed == NULL ? NAN
                          : decimal_double(row->quantity) * decimal_double(listed->effective) *
                                (1 - billed->request.discount);
}

/* 0 where the row has no machines, and NaN where their rate is not known. */
static inline double row_machine_hours(const tariff *rates, const usage_row *row)
{
    if (!rates->has_machines) {
        return 0;
    }
    return row->form == ROW_LEGACY && !isnan(row->machine_hours)
               ? row->machine_hours
               : decimal_double(row->quantity) / rates->dbu_per_hour;
}

static inline double row_machines_usd(const tariff *rates, const usage_row *row)
{
    return rates->has_machines ? row_machine_hours(rates, row) * rates->vm_usd_per_hour : 0;
}

#endif
