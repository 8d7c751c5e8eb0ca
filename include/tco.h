/* libtco: what Spark work costs on Databricks and on its alternatives.
 *
 * There are three ways in: tco_quote() for one workload in a struct, a tco_scenario to edit and
 * evaluate again, and tco_evaluate_json() for other languages. Every command of the program is in
 * another library; see tco_commands.h.
 *
 * Money is in US dollars and a month is 730 hours. NaN means "not known" or "there is none".
 * Strings are UTF-8. The library never prints or exits, and ignores the locale. Threads may share
 * a catalog once its overlays are added; a scenario belongs to one thread at a time. */
#ifndef TCO_H
#define TCO_H

#include <math.h>
#include <stddef.h>

#define TCO_VERSION "0.3.0"

#if defined(__GNUC__)
#define TCO_API __attribute__((visibility("default")))
#else
#define TCO_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the library that is loaded, which may be newer than TCO_VERSION. */
TCO_API const char *tco_version(void);

/* Errors. Every function that takes a tco_error fills it on failure; it may be NULL. */

typedef enum tco_status {
    TCO_OK = 0,
    TCO_BAD_INPUT = 1,   /* a key, a value or a file's content is wrong */
    TCO_UNAVAILABLE = 2, /* a price or volume is missing, or the work cannot run there */
    TCO_IO_ERROR = 3,
    TCO_NO_MEMORY = 4
} tco_status;

typedef struct tco_error {
    tco_status status;
    char message[1024]; /* one line: where, what, and how to fix it */
} tco_error;

/* The catalog: the list prices compiled into the library, and your overlays on them. */

typedef struct tco_catalog tco_catalog;

/* On success the caller owns *out; on failure *out is NULL. */
TCO_API tco_status tco_catalog_open(tco_catalog **out, tco_error *err);
/* Add an overlay, as --pricing does: it wins over earlier ones and over a scenario's own prices,
 * and only tco_scenario_set() wins over it. On failure the catalog is as it was. */
TCO_API tco_status tco_catalog_add_file(tco_catalog *prices, const char *path, tco_error *err);
TCO_API tco_status tco_catalog_add_json(tco_catalog *prices, const char *json, tco_error *err);
TCO_API void tco_catalog_free(tco_catalog *prices); /* NULL is fine */

typedef struct tco_price {
    double value;            /* before discounts; the middle of a range */
    const char *unit;        /* such as "USD/DBU" or "USD/h" */
    const char *source;      /* an id of `tco prices --sources`, or what an overlay calls itself */
    const char *source_name; /* the same for people */
    const char *as_of;       /* a date such as "2026-09-01"; NULL where the source has none */
    const char *confidence;  /* "published", "inferred" or "user" */
    const char *doubt;       /* a sentence to show beside the price, or NULL */
    const char *cloud, *region, *tier; /* as looked up; a retired tier gives way to its successor */
    int negotiated;                    /* 1 where no discount comes off it */
} tco_price;

/* The price at a path of an overlay, such as "usd_per_dbu.jobs" or
 * "instances.i3.xlarge.vm_usd_per_hour". `prices`, `cloud`, `region` and `tier` may be NULL for the
 * usual ones, and a region settles its cloud. TCO_UNAVAILABLE where there is no such price there.
 * The strings are lent until the catalog is freed. */
TCO_API tco_status tco_catalog_price(const tco_catalog *prices, const char *path, const char *cloud,
                                     const char *region, const char *tier, tco_price *out,
                                     tco_error *err);

/* Costs. */

typedef enum tco_basis {
    TCO_BASIS_GIVEN = 0,   /* from facts that you supplied */
    TCO_BASIS_ASSUMED = 1, /* not measured, or it rests on an assumed value */
    TCO_BASIS_UNAVAILABLE = 2
} tco_basis;

typedef struct tco_item {
    const char *kind; /* one of tco_item_kind(); static */
    const char *unit; /* of the quantity; static */
    double quantity;  /* a month */
    double usd;       /* a month, after discounts */
} tco_item;

enum { TCO_MAX_ITEMS = 8 };

typedef struct tco_cost {
    const char *option; /* its id; static */
    tco_basis basis;
    double per_run_usd;
    double monthly_usd; /* the sum of the items */
    double yearly_usd;
    double monthly_low_usd;    /* below monthly_usd where Quanton's fee is an upper bound */
    double break_even_speedup; /* past which each workload saves on today; NaN in a quote */
    size_t item_count;
    /* If there are more, the last is of the kind "other", and is their sum. tco_scenario_item()
     * has them all. */
    tco_item items[TCO_MAX_ITEMS];
} tco_cost;

/* The kinds of item, such as "vm" and "dbu", from index 0; NULL past the last. Later versions add
 * kinds, so group items by category. Of a kind that is not known, the three after it give NULL or
 * 0. The strings are static. */
TCO_API const char *tco_item_kind(size_t index);
/* "machines", "disks", "databricks", "quanton" or "platform". */
TCO_API const char *tco_item_category(const char *kind);
/* The path of the discount that comes off it, such as "discounts.dbu"; NULL where none does. */
TCO_API const char *tco_item_discount(const char *kind);
/* 1 where it counts toward a Databricks commit, and else 0. */
TCO_API int tco_item_draws_down_commit(const char *kind);

/* The ids of the options, from index 0; NULL past the last. */
TCO_API const char *tco_option_id(size_t index);

/* One workload on one option. The fields are a scenario's keys, with the unit in the name.
 * Start from TCO_WORKLOAD_INIT, which leaves each one unset, so that its default holds. */
typedef struct tco_workload {
    size_t struct_size; /* lets later versions add fields */
    const char *option;
    const char *cloud, *region, *tier;
    const char *compute, *instance, *driver, *vm_pricing, *disk_type, *uses;
    double runs_per_month;
    double nodes, workers; /* set one of the two */
    double runtime_hours, startup_hours, idle_hours;
    double serverless_dbus;
    double read_gib, written_gib, disk_gib;
    double spot_discount, reserved_use;
    double vm_usd_per_hour, dbu_per_hour, photon_multiplier;
    double dbu_discount, vm_discount, quanton_discount;
    /* A program that was built before these were added leaves them unset. */
    const char *always_on, *warehouse_size;
    double auto_termination_hours, pool_idle_nodes;
    double warehouse_clusters, auto_stop_hours;
    double platform_discount;
} tco_workload;

#define TCO_WORKLOAD_INIT                                                                          \
    {                                                                                              \
        sizeof(tco_workload), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NAN,     \
            NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN,   \
            NULL, NULL, NAN, NAN, NAN, NAN, NAN                                                    \
    }

/* Prices the workload alone, so it climbs Quanton's bands alone. A retired tier is priced as the
 * one that took its place. Allocates nothing. */
TCO_API tco_status tco_quote(const tco_catalog *prices, const tco_workload *workload, tco_cost *out,
                             tco_error *err);

/* Scenarios. `prices` must outlive them; NULL stands for list prices, here and below. */

typedef struct tco_scenario tco_scenario;

/* The library owns this and tco_recommendation, and later versions may add members at their ends.
 */
typedef struct tco_comparison {
    double current_monthly_usd;  /* of the workloads, without other spend */
    double best_mix_monthly_usd; /* as recommended, and with late work moved to meet its sla */
    const tco_cost *cheapest;    /* NULL where no option can be claimed to be */
    const tco_cost *options;     /* measured by cost, then the others by cost, then unavailable */
    size_t option_count;
    const char *verdict; /* the answer, in sentences */
    /* Since 0.3. */
    size_t measured_count;    /* so many of the first options have measured runtimes or DBUs */
    double total_monthly_usd; /* today, with other spend */
} tco_comparison;

typedef struct tco_move {
    const char *workload, *from, *to; /* a name, and two options' ids */
    double saves_usd;                 /* a month */
} tco_move;

/* A move that can neither be recommended nor ruled out. */
typedef struct tco_open_move {
    tco_move move;       /* its saving is at the assumed values, and may be negative */
    const char *input;   /* the path of the assumed value or the runs that it depends on */
    double flips_at;     /* in hours, GiB or a fraction; NaN where no one value does it */
    const char *message; /* the same in sentences, with how to settle it */
} tco_open_move;

typedef struct tco_recommendation {
    double monthly_usd;       /* of the workloads, with the moves made */
    double saves_usd;         /* a month, against current_monthly_usd */
    double total_monthly_usd; /* with the moves made, and other spend */
    const tco_move *moves;    /* the largest first; none is a good answer */
    size_t move_count;
    const tco_open_move *depends;
    size_t depends_count;
} tco_recommendation;

typedef struct tco_warning {
    const char *code, *message; /* as in the JSON; act on the code, and show the message */
} tco_warning;

/* A line of other_spend. */
typedef struct tco_spend {
    const char *name;
    const char *kind;   /* "databricks", "cloud" or "staff" */
    double monthly_usd; /* today, after discounts */
} tco_spend;

/* What staying, or one way to move, costs over the plan. Costs are NaN, and the lists NULL, where
 * an option is unavailable. The library owns this and tco_plan, and may add members at their ends.
 */
typedef struct tco_plan_cost {
    const char *id; /* an option's, "today" or "recommendation" */
    tco_basis basis;
    int measured;                 /* 1 where its runtimes or DBUs are, so that it is ranked */
    double total_usd;             /* with other spend, migration and the commit */
    double npv_usd;               /* the present value of that */
    double shortfall_usd;         /* the part of it that is commit, paid and not used */
    double payback_month;         /* from 1; NaN where it never pays back */
    double behind_again_month;    /* when it next has cost more than staying; NaN for never */
    const double *years_usd;      /* year_count of them, which add up to total_usd */
    const double *cumulative_usd; /* month_count of them: what is spent by the end of each month */
} tco_plan_cost;

typedef struct tco_plan {
    size_t months;                  /* of the plan */
    size_t month_count, year_count; /* listed: up to the end of a commit that outlasts the plan */
    const tco_plan_cost *today, *recommended;
    const tco_plan_cost *cheapest;       /* NULL where no option can be claimed to be */
    const tco_plan_cost *const *options; /* measured by total, then the others, then unavailable */
    size_t option_count;
    /* The moves behind `recommended`. They repay their migration, so they may be fewer than
     * tco_scenario_recommend() gives. */
    const tco_recommendation *recommendation;
    const char *verdict;         /* the answer, in sentences */
    const tco_warning *warnings; /* the scenario's own, which hold for the plan */
    size_t warning_count;
} tco_plan;

/* Both check each key and value; tco_scenario_evaluate() checks how they fit together.
 * `directory` holds the scenario's CSV of workloads. With NULL, no file is ever opened.
 * On success the caller owns *out; on failure *out is NULL. */
TCO_API tco_status tco_scenario_load(tco_scenario **out, const tco_catalog *prices,
                                     const char *path, tco_error *err);
TCO_API tco_status tco_scenario_parse(tco_scenario **out, const tco_catalog *prices,
                                      const char *json, const char *directory, tco_error *err);
/* As `--set PATH=VALUE`. An empty value removes the key. On failure nothing has changed. */
TCO_API tco_status tco_scenario_set(tco_scenario *handle, const char *path, const char *value,
                                    tco_error *err);
/* The new workload comes last. It is a copy of the one named `like` or, with NULL, has only the
 * scenario's defaults; give it its values with tco_scenario_set(). The only workload cannot be
 * removed. Both take time in proportion to the workloads, and on failure nothing has changed. */
TCO_API tco_status tco_scenario_add_workload(tco_scenario *handle, const char *name,
                                             const char *like, tco_error *err);
TCO_API tco_status tco_scenario_remove_workload(tco_scenario *handle, const char *name,
                                                tco_error *err);
/* The workloads' names, from index 0; NULL past the last. Lent until the scenario is freed. */
TCO_API const char *tco_scenario_workload(const tco_scenario *handle, size_t index);

/* *out is lent until the scenario is next changed or freed. */
TCO_API tco_status tco_scenario_evaluate(tco_scenario *handle, const tco_comparison **out,
                                         tco_error *err);
/* Evaluates, and says which workloads to move where. *out is lent likewise. */
TCO_API tco_status tco_scenario_recommend(tco_scenario *handle, const tco_recommendation **out,
                                          tco_error *err);
/* As `tco plan`: the total over the years of the scenario's `plan`. *out is lent likewise. */
TCO_API tco_status tco_scenario_plan(tco_scenario *handle, const tco_plan **out, tco_error *err);

/* These three list parts of the last evaluation, from index 0, and their strings are lent likewise.
 * Past the last, the first member is NULL. Until a scenario that was loaded or changed is
 * evaluated, it has no items and no lines, and the one warning "not-evaluated". */
TCO_API tco_warning tco_scenario_warning(const tco_scenario *handle, size_t index);
/* `of` is an option's id, "today" or "recommendation". The items add up to its monthly_usd. */
TCO_API tco_item tco_scenario_item(const tco_scenario *handle, const char *of, size_t index);
/* The lines add up to total_monthly_usd less current_monthly_usd. */
TCO_API tco_spend tco_scenario_other_spend(const tco_scenario *handle, size_t index);

/* Evaluates, and gives the JSON of `tco scenario --format json`. Free *out with tco_free(). */
TCO_API tco_status tco_scenario_report_json(tco_scenario *handle, char **out, tco_error *err);
TCO_API void tco_scenario_free(tco_scenario *handle); /* NULL is fine */

/* JSON in, JSON out: a scenario with its workloads inline, and its report or
 * {"error": {"status", "message"}}. Opens no file.
 * Free the result with tco_free(); it is NULL only when memory runs out. */
TCO_API char *tco_evaluate_json(const tco_catalog *prices, const char *scenario_json);
TCO_API void tco_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
