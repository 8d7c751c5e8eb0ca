/* One row of any bill: how much of what was used, when, and by which resource. */
#ifndef BILL_READ_CHARGE_H
#define BILL_READ_CHARGE_H

#include <assert.h>

#include "io/record.h"

/* What many charges share. */
typedef enum {
    ATTRIBUTE_WORKSPACE,
    ATTRIBUTE_JOB,
    ATTRIBUTE_PIPELINE,
    ATTRIBUTE_SKU,
    ATTRIBUTE_CLOUD,
    ATTRIBUTE_UNIT,
    ATTRIBUTE_PRODUCT,
    ATTRIBUTE_JOB_NAME,
    ATTRIBUTE_WAREHOUSE,
    ATTRIBUTE_NODE_TYPE,
    ATTRIBUTE_USER,
    ATTRIBUTE_PHOTON,
    ATTRIBUTE_POOL,
    ATTRIBUTE_SERVERLESS_MODE, /* STANDARD or PERFORMANCE_OPTIMIZED */
    ATTRIBUTE_ENDPOINT,
    ATTRIBUTE_TAG, /* + the tag's number */
    ATTRIBUTE_COUNT = ATTRIBUTE_TAG + MAX_TAGS
} attribute_id;

/* What a file can say of its charges: any attribute, with ATTRIBUTE_TAG for all tags, and these. */
enum { DETAIL_RUN = ATTRIBUTE_TAG + 1, DETAIL_CLUSTER, DETAIL_COUNT };

typedef uint32_t detail_set;

#define DETAIL_BIT(detail) ((detail_set)1 << (uint32_t)(detail))

/* How a repeat of a charge is told from another charge. */
typedef enum {
    CHARGE_WITHOUT_ID, /* it is not: one that is the same in all columns may be other usage */
    CHARGE_WITH_ID,
    CHARGE_LEGACY, /* by its cluster and its hour */
    CHARGE_SUMMED  /* by its id, though late usage may have changed its quantity */
} charge_form;

enum { TEXT_CLUSTER_NAME = ATTRIBUTE_COUNT, CHARGE_TEXT_COUNT };

/* As its file states it; an adapter fills this in. It comes zeroed, and gets the tags of the maps
 * that the adapter opened. A text that the row lacks stays empty, but there must be a SKU and a
 * unit. */
typedef struct {
    int64_t start_ms, end_ms;
    int32_t day; /* that it is billed on */
    decimal quantity;
    span texts[CHARGE_TEXT_COUNT]; /* its attributes first */
    span cluster;
    span run;             /* of its job, unless the next is set */
    bool run_is_pipeline; /* a pipeline's update */
    charge_form form;
    uint64_t id_hash;     /* of what tells it from any other charge */
    double machine_hours; /* CHARGE_LEGACY; NaN where not given */
    uint32_t runs_begun;  /* CHARGE_SUMMED */
} stated_charge;

/* The attributes that some charges share, as the numbers of texts in the store. */
typedef struct {
    uint32_t attributes[ATTRIBUTE_COUNT];
    uint32_t job, pipeline; /* among the store's jobs */
    bool is_shared_out;     /* its job's share of an all-purpose cluster's usage */
} charge_kind;

/* The sign bit of a charge's `whole`. No decimal that was read is so large. */
#define CHARGE_SIGN (INT64_C(1) << 44U)

/* As the store keeps it, by the million. */
typedef struct {
    int64_t atto; /* these two are read through charge_quantity() */
    uint64_t whole : 45;
    uint8_t form : 2;
    bool has_lookalike : 1; /* CHARGE_WITHOUT_ID: another is the same in all that is read */
    uint16_t day;
    union {
        uint64_t id_hash;
        double machine_hours; /* in its place, for CHARGE_LEGACY */
    };
    union {
        uint32_t rest_hash;  /* of what the row has beyond these members */
        uint32_t runs_begun; /* in its place, once repeated rows have been removed */
    };
    uint32_t kind, run, cluster;
    uint32_t start_s, end_s;
} charge;

_Static_assert(sizeof(charge) <= 48, "charges take most of the memory that a bill needs");

static inline decimal charge_quantity(const charge *row)
{
    return (decimal){((int64_t)row->whole ^ CHARGE_SIGN) - CHARGE_SIGN, row->atto};
}

static inline void charge_set_quantity(charge *row, decimal quantity)
{
    assert(quantity.whole > -CHARGE_SIGN && quantity.whole < CHARGE_SIGN);
    row->whole = (uint64_t)quantity.whole & (2 * CHARGE_SIGN - 1);
    row->atto = quantity.atto;
}

typedef LIST(charge) charge_list;

#endif
