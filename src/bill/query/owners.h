/* Who owns each kind of charge, by its tag or else by the rules. */
#ifndef BILL_QUERY_OWNERS_H
#define BILL_QUERY_OWNERS_H

#include "bill/price/account.h"
#include "bill/query/owner_rules.h"

typedef struct {
    const char *name;
    size_t rows; /* that spell it so; SIZE_MAX where the rules do */
} owner_spelling;

/* Starts zeroed but for the first two. */
typedef struct {
    const owner_rules *rules;
    attribute_id by;
    const usage_store *store;
    key_set keys; /* each name in lower case, without the signs between its words */
    LIST(owner_spelling) names;
    uint32_t *of_kind; /* NO_KEY for none */
    bool *is_used;     /* by fallback: it has given an owner */
    uint32_t shared;   /* the name "shared", which is nobody's */
    buffer scratch;
    bool failed; /* memory ran out */
} owner_index;

/* Each owner is named by its commonest spelling. */
void owners_find(owner_index *index, const account *billed);
void owners_free(owner_index *index);
/* It adds one that is new. */
uint32_t owner_named(owner_index *index, const char *name);
/* As `of_kind`, for the work of an all-purpose cluster, which a rule may name. */
uint32_t owner_of_cluster(owner_index *index, uint32_t kind, uint32_t cluster);
/* By the rules alone; `user` is a text. NO_KEY for none. */
uint32_t owner_of_user(owner_index *index, uint32_t user);

#endif
