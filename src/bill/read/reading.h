/* What is known of each file while a bill is read, and the steps that follow the reading. */
#ifndef BILL_READ_READING_H
#define BILL_READ_READING_H

#include "bill/read/formats.h"
#include "bill/read/row_counts.h"

typedef struct {
    record_file records;
    file_usage rows;
    size_t table_rows[EXPORT_NONE];
    size_t cloud_rows;
    counted_parts parts;
    /* Of its charges, as in bill_sink. */
    const bill_format *format;
    column_set columns;
    detail_set details;
    bool has_header;
} export_file;

/* duplicates.c: moves the files' charges into the store, each record once. */
bool reading_join_charges(usage_store *store, export_file *files, tco_error *err);
/* matching.c: warns of tables whose ids do not match the usage's. False when memory runs out. */
bool reading_match_tables(usage_store *store, const export_file *files);
/* shared_clusters.c: splits the charges of all-purpose clusters by job. False likewise. */
bool reading_share_clusters(usage_store *store);

#endif
