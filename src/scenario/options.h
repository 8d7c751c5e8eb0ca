/* The one table of options. A new option is a row here and a file in src/model/options. */
#ifndef SCENARIO_OPTIONS_H
#define SCENARIO_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    TRAIT_DEFAULT = 1U << 0U,  /* compared unless the scenario lists its options */
    TRAIT_SELF_RUN = 1U << 1U, /* the user has to operate the platform's clusters */
    TRAIT_QUANTON = 1U << 2U,  /* takes runtime.quanton, and climbs Quanton's bands */
    TRAIT_BY_DBUS = 1U << 3U,  /* what it bills is given in DBUs, not as a runtime */
    TRAIT_ALL_IN = 1U << 4U,   /* its price includes the machines */
    TRAIT_WAREHOUSE = 1U << 5U /* sized by warehouse_size, and not by nodes */
};

/* clang-format off */
#define OPTIONS(X) \
    X(CLASSIC,            "classic",            'C', "Classic",                       bill_classic,            TRAIT_DEFAULT) \
    X(PHOTON,             "photon",             'P', "Photon",                        bill_photon,             TRAIT_DEFAULT) \
    X(SERVERLESS,         "serverless",         'S', "Serverless",                    bill_serverless,         TRAIT_DEFAULT | TRAIT_BY_DBUS | TRAIT_ALL_IN) \
    X(QUANTON_INFRA,      "quanton-infra",      'Q', "Quanton on own infrastructure", bill_quanton_infra,      TRAIT_DEFAULT | TRAIT_QUANTON | TRAIT_SELF_RUN) \
    X(QUANTON_DATABRICKS, "quanton-databricks", 'D', "Quanton in Databricks",         bill_quanton_databricks, TRAIT_DEFAULT | TRAIT_QUANTON) \
    X(SPARK,              "spark",              'O', "Open-source Spark",             bill_spark,              TRAIT_SELF_RUN) \
    X(EMR,                "emr",                'E', "EMR",                           bill_emr,                TRAIT_SELF_RUN) \
    X(EMR_SERVERLESS,     "emr-serverless",     'M', "EMR Serverless",                bill_emr_serverless,     TRAIT_ALL_IN) \
    X(DATAPROC,           "dataproc",           'G', "Dataproc",                      bill_dataproc,           TRAIT_SELF_RUN) \
    X(FABRIC,             "fabric",             'F', "Fabric",                        bill_fabric,             TRAIT_ALL_IN) \
    X(SQL_CLASSIC,        "sql-classic",        'W', "Classic SQL warehouse",         bill_sql_classic,        TRAIT_WAREHOUSE) \
    X(SQL_PRO,            "sql-pro",            'R', "Pro SQL warehouse",             bill_sql_pro,            TRAIT_WAREHOUSE) \
    X(SQL_SERVERLESS,     "sql-serverless",     'L', "Serverless SQL warehouse",      bill_sql_serverless,     TRAIT_WAREHOUSE | TRAIT_ALL_IN)
/* clang-format on */

#define OPTION_ENUM(name, id, letter, label, bill, traits) OPTION_##name,
typedef enum { OPTIONS(OPTION_ENUM) OPTION_COUNT, OPTION_NONE = OPTION_COUNT } option_id;
#undef OPTION_ENUM

typedef uint32_t option_set; /* a bit for each option_id */

extern const char *const option_ids[OPTION_COUNT + 1]; /* NULL-terminated */
extern const char *const option_labels[OPTION_COUNT];
extern const char option_letters[OPTION_COUNT]; /* for charts */

bool option_is(option_id option, uint32_t trait); /* false for OPTION_NONE */
option_set options_with(uint32_t trait);

static inline bool option_in(option_set set, option_id option)
{
    return (set >> (uint32_t)option & 1U) != 0;
}

#endif
