/* The terms that options are written in: inputs, the cluster, and what can be charged. */
#ifndef MODEL_TERMS_H
#define MODEL_TERMS_H

#include "formula/graph.h"
#include "model/claim.h"
#include "model/items.h"
#include "model/rates.h"

/* An input's tag is a key, TAG_RATE + a rate, or TAG_OWN for one that the model sets itself. */
enum { TAG_RATE = KEY_COUNT, TAG_OWN = TAG_RATE + RATE_COUNT };

typedef uint8_t between_runs_set; /* a bit for each key of what runs between runs */
enum { ALL_BETWEEN_RUNS = (2U << (KEY_POOL_IDLE_NODES - KEY_AUTO_TERMINATION)) - 1 };

static inline between_runs_set key_bit(key_id key)
{
    return (between_runs_set)(key_is_between_runs(key) ? 1U << (key - KEY_AUTO_TERMINATION) : 0U);
}

/* A workload's month. Quanton's fee is not among the dollars, as it depends on the others'. */
typedef struct {
    term quantity[ITEM_COUNT], usd[ITEM_COUNT];
    term billable_gib; /* its weight in that fee */
    term list_usd;     /* what Databricks bills, before any discount */
    /* The part of that on DBUs with a negotiated price, and what is paid for them. */
    term negotiated_list_usd, negotiated_usd;
} charges;

/* One workload on one option. */
typedef struct {
    option_id option;
    term runtime;
    term timed;      /* a flag: the user supplied the runtime */
    term given;      /* a flag: its runtime is measured, or on serverless its DBUs */
    term allowed;    /* 0, or unknown where the work cannot run there */
    term idle, wait; /* after each run; the wait ends early if the next run comes */
    term full_hours; /* a month in which it never stops */
    /* While it is up; 0 where it has no cluster that emits DBUs. */
    term dbu_per_hour;
    charges month;
} cost_terms;

/* It must not move once it has terms. */
typedef struct {
    formula graph;
    size_t band_count;
    term_id inputs[TAG_OWN]; /* by tag; TERM_ZERO until an option asks for it */
    option_set current;      /* the options that some workload is on today */
    option_set placeholders; /* the options on which some workload has a placeholder to go by */
    between_runs_set absent; /* no workload has these, so they are the constant 0 */
    discount_set negotiated; /* these may miss some prices, so they are taken off one by one */
    paid_set paid;           /* those that some workload may have */
    bool current_may_change; /* so some of `current` may have no workload */
    bool has_serverless_discount;
    bool has_add_ons; /* some line is a share of list prices */
    term nodes, workers;
    term sized;         /* a flag: runtimes are hours, and not node-hours */
    term today_runtime; /* in hours */
    /* These are defined by shared_term(). */
    term cluster_usd_per_hour, cluster_dbu_per_hour, cluster_photon_dbu_per_hour, known_bands_usd;
    term worker_usd_per_hour, cluster_vcpus, termination_wait, warehouse_usd_per_hour;
    term quanton_gib, quanton_billable_gib;
    term hours_per_month, months_per_year, same_cost, on_warehouse;
} model_builder;

bool model_builder_init(model_builder *builder, size_t band_count, size_t max_terms);
term key_term(model_builder *builder, key_id id);
term rate_term(model_builder *builder, rate_id id);
term is_on(model_builder *builder, option_id option); /* a flag: today */
/* The same for a chain of choices over today's options, in which the first needs no test. */
term is_on_else_first(model_builder *builder, option_id option);
term is_on_warehouse(model_builder *builder); /* likewise */
/* Paid rates are of the machines that a workload is on today: a warehouse's, or else a cluster's.
 * For the other kind they are unknown, and where no workload has the key that is a constant. */
term paid_term(model_builder *builder, key_id key, bool of_warehouse);

static inline bool is_unknown_term(term a)
{
    return a.id == TERM_UNKNOWN;
}

/* Defines a term when the first option asks for it, but outside that option's scope. */
term shared_term(model_builder *builder, term *defined, term (*define)(model_builder *));

/* Named, so that no formula of a workbook has a constant inside. */
term hours_per_month(model_builder *builder);
term months_per_year(model_builder *builder);
term same_cost(model_builder *builder);

/* cluster.c */
void cluster_define(model_builder *builder, option_set current);
/* What a machine costs as vm_pricing buys it, and a worker, which may be a spot machine. */
term as_bought(model_builder *builder, term on_demand, term reserved);
term as_worker(model_builder *builder, term on_demand, term bought);
/* What the workload says that it pays for a machine with that on-demand price, or else `listed`. */
term paid_for_worker(model_builder *builder, bool of_warehouse, term on_demand, term listed);
term paid_for_driver(model_builder *builder, bool of_warehouse, term on_demand, term listed);
/* The sum of something over the driver and the workers. */
term whole_cluster(model_builder *builder, term worker, term own_driver);
term worker_usd_per_hour(model_builder *builder);
term cluster_usd_per_hour(model_builder *builder);
term cluster_vcpus(model_builder *builder);
term cluster_dbu_per_hour(model_builder *builder);
term cluster_photon_dbu_per_hour(model_builder *builder);
/* The runtime that the user supplied, directly or as a speed-up; else unknown. */
term supplied_runtime(model_builder *builder, option_id option);

/* A flag: the user supplied `measurement` for the option, and not as a placeholder. */
term is_measured(model_builder *builder, option_id option, term measurement);

/* uptime.c. A bill starts with one of the first two. */
/* Sets its runtime and basis. `assumed` holds where the user supplied no runtime. */
void run_for(model_builder *builder, cost_terms *cost, term assumed, term idle, term wait);
/* With the workload's idle time, and an all-purpose cluster's wait for auto-termination. */
void run_as_cluster(model_builder *builder, cost_terms *cost);
term hours_up(const cost_terms *cost); /* for one run, from when it is ready until it stops */
/* A month's worth of something, of which a run uses `per_run`, and an hour `per_hour`. */
term over_month(model_builder *builder, const cost_terms *cost, term per_run, term per_hour);
term billed_hours(model_builder *builder, const cost_terms *cost, term per_run); /* likewise */

/* discounts.c. Each price of an item goes through one of the first two, and then their total
 * through the third. The item's discount comes off in one of those steps. */
term item_price(model_builder *builder, item_kind kind, rate_id rate);
term item_own_price(model_builder *builder, item_kind kind, key_id key);
term item_total(model_builder *builder, item_kind kind, term usd);
/* Sets what the bill's DBUs come to at list and at negotiated prices, and gives what is paid. */
term price_dbus(model_builder *builder, charges *month, term dbus, rate_id usd_per_dbu);
term price_fee(model_builder *builder, term banded_usd); /* Quanton's, after its discount */

/* charges.c */
void charge_fleet(model_builder *builder, cost_terms *cost, term nodes, term usd_per_hour);
/* The workload's own cluster, with its disks and its pool. Gives the cluster's billed hours. */
term charge_machines(model_builder *builder, cost_terms *cost);
/* `paid_usd_per_hour` is of each machine, and wins where it is known. */
void charge_disks(model_builder *builder, cost_terms *cost, term machine_hours, term gib,
                  term usd_per_gib_month, term paid_usd_per_hour);
void charge_dbus(model_builder *builder, cost_terms *cost, term dbus, rate_id usd_per_dbu);
void charge_dbus_while_up(model_builder *builder, cost_terms *cost, term dbu_per_hour,
                          rate_id usd_per_dbu);
void charge_platform(model_builder *builder, cost_terms *cost, item_kind kind, term quantity,
                     term list_usd);
void charge_platform_units(model_builder *builder, cost_terms *cost, item_kind kind, term quantity,
                           rate_id usd_per_unit);
void charge_quanton(model_builder *builder, cost_terms *cost);

/* The first rule that a workload breaks is the reason that it is given. */
void forbid(cost_terms *cost, term flag, const char *reason);
void require_cloud(model_builder *builder, cost_terms *cost, cloud_id cloud, const char *reason);
void forbid_cluster_control(model_builder *builder, cost_terms *cost);

/* warehouse.c */
void run_as_warehouse(model_builder *builder, cost_terms *cost, rate_id usd_per_dbu,
                      rate_id usual_auto_stop);
void charge_warehouse_machines(model_builder *builder, cost_terms *cost);

#define OPTION_BILL(name, id, letter, label, bill_function, traits)                                \
    void bill_function(model_builder *builder, cost_terms *cost);
OPTIONS(OPTION_BILL)
#undef OPTION_BILL

#endif
