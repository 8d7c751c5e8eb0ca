/* A row on its way into the store. Threads parse rows side by side, and add them one at a time. */
#ifndef BILL_READ_PARSED_ROW_H
#define BILL_READ_PARSED_ROW_H

#include "bill/read/usage_store.h"

/* Texts in a batch, with a NUL between each and the next. */
typedef struct {
    uint32_t offset, length; /* 0 long for none */
    uint64_t hash;
} parsed_key;

typedef struct {
    const char *source; /* in the chunk */
    export_kind table;
    uint32_t run_owner;   /* the offset of the workspace, job and pipeline of `run` */
    uint32_t runs_begun;  /* of usage */
    uint32_t stated_rows; /* of the result that it is from; 0 where it does not say */
    parsed_key texts, run,
        cluster; /* what each has is in the function of store_add.c for its table */
    union {
        charge usage;
        price_row price;
        run_slice slice;
        statement query;
        struct {
            int64_t change_ms;
            bool deleted;
        } named;
        struct {
            int64_t start_ms, end_ms, busy, memory; /* as in node_load; memory is -1 if not known */
            float received_gib, sent_gib;
            bool driver;
        } node;
    };
} parsed_row;

typedef struct {
    LIST(parsed_row) rows;
    LIST(char) bytes;
    bool failed; /* memory ran out */
} parsed_batch;

enum { MAX_TEXT_BYTES = 4096 };

#define NO_TEXT ((span){"", 0, SPAN_NULL})

parsed_key parsed_batch_key(parsed_batch *batch, const span *parts, size_t count);
#define PARSED_KEY(batch, ...)                                                                     \
    parsed_batch_key(batch, (const span[]){__VA_ARGS__}, COUNT_OF(((const span[]){__VA_ARGS__})))

/* One of `job` and `pipeline` is empty. */
void parsed_batch_set_run(parsed_batch *batch, parsed_row *row, span workspace, span job,
                          span pipeline, span id);

void parsed_batch_add(parsed_batch *batch, const parsed_row *next);
/* `rest_hash` is of what else its row has. */
void parsed_batch_add_charge(parsed_batch *batch, const stated_charge *stated, uint32_t rest_hash);

/* A file's usage, until repeated rows are removed. */
typedef struct {
    charge_list charges;
    LIST(uint32_t) runs_begun; /* of those that are CHARGE_SUMMED */
} file_usage;

enum { PREFETCHED_ROWS = 64 }; /* at most */

/* Brings into the cache what adding these rows will look at. */
void usage_store_prefetch(const usage_store *store, const parsed_row *rows, size_t count);
/* Usage goes to `rows`. `line` is only for a price. */
bool usage_store_add(usage_store *store, file_usage *rows, const parsed_batch *batch,
                     const parsed_row *next, size_t file, size_t line, tco_error *err);

#endif
