/* The adapters for system.query and system.compute: statements, nodes, and the names of clusters
 * and warehouses. */
#include <math.h>

#include "base/error.h"
#include "bill/read/activity_columns.h"

/* A count of bytes may be past what a decimal holds. 0 where it is null. */
static bool read_gib(const record *row, column_id id, float *gib, tco_error *err)
{
    const span cell = record_text(row, id);
    char text[sizeof(short_text)] = "0";
    if (cell.length > 0 && cell.length < sizeof text) {
        text[span_unescape(cell, text)] = '\0';
    }
    const numeral bytes = number_read(text, MARK_UNKNOWN);
    *gib = (float)ldexp(bytes.value, -30);
    return (bytes.status != NUMBER_MISSING && *bytes.end == '\0' && bytes.value >= 0 &&
            bytes.value < 1e19) ||
           fail(err, "%s: \"%.*s\" is not a count of bytes", record_column_name(row, id),
                SPAN_SHOWN(cell));
}

static bool read_files(record *row, column_id id, float *files, tco_error *err)
{
    decimal count = {0, 0};
    const bool ok = !record_has(row, id) || record_decimal(row, id, &count, err);
    *files = record_has(row, id) ? (float)decimal_double(count) : NAN;
    return ok;
}

static bool add_statement(record *row, parsed_batch *batch, tco_error *err)
{
    parsed_row out = {.table = EXPORT_QUERIES};
    decimal task_ms = {0, 0};
    const column_id end =
        record_has(row, ACTIVITY_END) ? ACTIVITY_END : ACTIVITY_START; /* it still runs */
    const bool ok =
        record_open(row, HAS(COMPUTE) | HAS(SOURCE), err) && record_check_ids(row, err) &&
        read_gib(row, ACTIVITY_READ, &out.query.read_gib, err) &&
        read_gib(row, ACTIVITY_WRITTEN, &out.query.written_gib, err) &&
        read_gib(row, ACTIVITY_SPILLED, &out.query.spilled_gib, err) &&
        read_gib(row, ACTIVITY_SHUFFLED, &out.query.shuffled_gib, err) &&
        read_files(row, ACTIVITY_READ_FILES, &out.query.read_files, err) &&
        read_files(row, ACTIVITY_PRUNED_FILES, &out.query.pruned_files, err) &&
        record_need(row, ACTIVITY_STATEMENT, err) &&
        record_period(row, ACTIVITY_START, end, &out.query.start_ms, &out.query.end_ms, err) &&
        (!record_has(row, ACTIVITY_TASK_MS) ||
         record_decimal(row, ACTIVITY_TASK_MS, &task_ms, err));
    out.query.task_ms = fmax(decimal_double(task_ms), 0);
    out.texts = PARSED_KEY(batch, TEXT(WORKSPACE), TEXT(WAREHOUSE), TEXT(USER));
    out.cluster = PARSED_KEY(batch, TEXT(STATEMENT));
    /* A job's statement on a warehouse is billed to the warehouse. */
    if (!record_has(row, ACTIVITY_WAREHOUSE) && record_has(row, ACTIVITY_UPDATE) &&
        record_has(row, ACTIVITY_PIPELINE)) {
        parsed_batch_set_run(batch, &out, TEXT(WORKSPACE), NO_TEXT, TEXT(PIPELINE), TEXT(UPDATE));
    } else if (!record_has(row, ACTIVITY_WAREHOUSE) && record_has(row, ACTIVITY_JOB_RUN) &&
               record_has(row, ACTIVITY_JOB)) {
        parsed_batch_set_run(batch, &out, TEXT(WORKSPACE), TEXT(JOB), NO_TEXT, TEXT(JOB_RUN));
    }
    parsed_batch_add(batch, &out);
    return ok;
}

const bill_format system_queries_format = {
    .records = {.name = "system.query.history",
                .columns = &activity_columns,
                .signature = HAS(STATEMENT) | HAS(START),
                .unless = HAS(OF_BILLING),
                .needs = HAS(WORKSPACE) | HAS(END) | HAS(TASK_MS) | HAS(WAREHOUSE)},
    .holds = EXPORT_QUERIES,
    .to_others = add_statement,
    .row_count = ACTIVITY_EXPORT_ROWS};

/* -1 where it is null. */
static bool read_percent(record *row, column_id id, int64_t *micro, tco_error *err)
{
    enum { MICRO = 1000000 };
    enum { MOST = 1000 }; /* a sample can pass 100 a little */
    decimal percent = {0, 0};
    const bool ok =
        !record_has(row, id) || (record_decimal(row, id, &percent, err) &&
                                 ((percent.whole >= 0 && percent.whole < MOST) ||
                                  fail(err, "%s: \"%.*s\" is not a percentage",
                                       record_column_name(row, id), SPAN_SHOWN(row->values[id]))));
    *micro = ok && record_has(row, id) ? llround(fabs(decimal_double(percent)) * MICRO) : -1;
    return ok;
}

static bool add_node_minute(record *row, parsed_batch *batch, tco_error *err)
{
    parsed_row out = {.table = EXPORT_NODES};
    int64_t system = 0;
    const bool ok = record_check_ids(row, err) && record_need(row, ACTIVITY_CLUSTER, err) &&
                    record_period(row, ACTIVITY_START, ACTIVITY_END, &out.node.start_ms,
                                  &out.node.end_ms, err) &&
                    read_percent(row, ACTIVITY_CPU_USER, &out.node.busy, err) &&
                    read_percent(row, ACTIVITY_CPU_SYSTEM, &system, err) &&
                    read_percent(row, ACTIVITY_MEMORY, &out.node.memory, err) &&
                    read_gib(row, ACTIVITY_RECEIVED, &out.node.received_gib, err) &&
                    read_gib(row, ACTIVITY_SENT, &out.node.sent_gib, err);
    out.node.busy = out.node.busy < 0 || system < 0 ? -1 : out.node.busy + system;
    out.node.driver =
        record_says(row, ACTIVITY_DRIVER, "true") || record_says(row, ACTIVITY_DRIVER, "1");
    out.cluster = PARSED_KEY(batch, TEXT(WORKSPACE), TEXT(CLUSTER));
    out.texts = PARSED_KEY(batch, TEXT(NODE_TYPE));
    out.run = PARSED_KEY(batch, TEXT(CLUSTER), TEXT(INSTANCE));
    parsed_batch_add(batch, &out);
    return ok;
}

const bill_format system_nodes_format = {.records = {.name = "system.compute.node_timeline",
                                                     .columns = &activity_columns,
                                                     .signature = HAS(INSTANCE),
                                                     .unless = HAS(OF_BILLING),
                                                     .needs = HAS(WORKSPACE) | HAS(CLUSTER) |
                                                              HAS(START) | HAS(END) | HAS(DRIVER) |
                                                              HAS(CPU_USER) | HAS(CPU_SYSTEM)},
                                         .holds = EXPORT_NODES,
                                         .to_others = add_node_minute,
                                         .row_count = ACTIVITY_EXPORT_ROWS};

static bool read_name(record *row, column_id id, parsed_row *out, tco_error *err)
{
    return record_check_ids(row, err) && record_need(row, id, err) &&
           (!record_has(row, ACTIVITY_CHANGE_TIME) ||
            record_time(row, ACTIVITY_CHANGE_TIME, &out->named.change_ms, err));
}

/* A job's or a pipeline's cluster goes by that. */
static bool add_cluster(record *row, parsed_batch *batch, tco_error *err)
{
    parsed_row out = {.table = EXPORT_CLUSTERS};
    const bool ok = read_name(row, ACTIVITY_CLUSTER, &out, err);
    if (!record_has(row, ACTIVITY_CLUSTER_SOURCE) ||
        record_says(row, ACTIVITY_CLUSTER_SOURCE, "ui") ||
        record_says(row, ACTIVITY_CLUSTER_SOURCE, "api")) {
        out.cluster = PARSED_KEY(batch, TEXT(WORKSPACE), TEXT(CLUSTER));
    }
    out.texts = PARSED_KEY(batch, TEXT(CLUSTER_NAME));
    parsed_batch_add(batch, &out);
    return ok;
}

const bill_format system_clusters_format = {
    .records = {.name = "system.compute.clusters",
                .columns = &activity_columns,
                .signature = HAS(CLUSTER) | HAS(CLUSTER_NAME),
                .unless = HAS(OF_BILLING),
                .needs = HAS(WORKSPACE)},
    .holds = EXPORT_CLUSTERS,
    .to_others = add_cluster,
    .row_count = ACTIVITY_EXPORT_ROWS};

static bool add_warehouse(record *row, parsed_batch *batch, tco_error *err)
{
    parsed_row out = {.table = EXPORT_WAREHOUSES};
    const bool ok = read_name(row, ACTIVITY_WAREHOUSE, &out, err);
    out.texts = PARSED_KEY(batch, TEXT(WAREHOUSE), TEXT(WAREHOUSE_NAME), TEXT(WAREHOUSE_SIZE));
    parsed_batch_add(batch, &out);
    return ok;
}

const bill_format system_warehouses_format = {
    .records = {.name = "system.compute.warehouses",
                .columns = &activity_columns,
                .signature = HAS(WAREHOUSE) | HAS(WAREHOUSE_NAME),
                .unless = HAS(OF_BILLING)},
    .holds = EXPORT_WAREHOUSES,
    .to_others = add_warehouse,
    .row_count = ACTIVITY_EXPORT_ROWS};

/* It is only counted, so that the user can be told. */
static bool add_unused(record *row, parsed_batch *batch, tco_error *err)
{
    (void)row;
    (void)err;
    parsed_batch_add(batch, &(parsed_row){.table = EXPORT_UNUSED});
    return true;
}

const bill_format system_unused_format = {
    .records = {.name = "a system table that tco does not use",
                .columns = &activity_columns,
                .signature = HAS(OF_UNUSED_TABLE),
                .unless = HAS(OF_BILLING)},
    .holds = EXPORT_UNUSED,
    .to_others = add_unused};
