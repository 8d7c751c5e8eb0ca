/* From files to a store. */
#include <pthread.h>

#include "base/error.h"
#include "base/file.h"
#include "base/scan.h"
#include "bill/cloud/cloud_sums.h"
#include "bill/read/reading.h"

typedef struct {
    record_chunk records;
    bill_sink sink;
} thread_work;

typedef struct {
    usage_store *store;
    export_file *files;
    thread_work *threads;
    pthread_mutex_t store_lock;
    cloud_sums *cloud;
} reading;

static bool split(void *context, chunk *piece, tco_error *err)
{
    const reading *all = context;
    return record_chunk_split(&all->threads[piece->thread].records,
                              &all->files[piece->file].records, piece, err);
}

static bool parse(void *context, chunk *piece, tco_error *err)
{
    const reading *all = context;
    thread_work *work = &all->threads[piece->thread];
    work->sink = (bill_sink){.batch = work->sink.batch, .cloud = work->sink.cloud};
    work->sink.cloud.rows.count = work->sink.cloud.texts.count = work->sink.cloud.stated_rows = 0;
    work->sink.batch.rows.count = work->sink.batch.bytes.count = 0;
    return record_chunk_parse(&work->records, piece, err);
}

static bool keep(void *context, chunk *piece, tco_error *err)
{
    reading *all = context;
    export_file *file = &all->files[piece->file];
    const thread_work *work = &all->threads[piece->thread];
    const bill_sink *sink = &work->sink;
    record_chunk_keep(&work->records, &file->records, piece);
    file->format = sink->format != NULL ? sink->format : file->format;
    file->columns |= sink->columns;
    file->details |= sink->details;
    file->has_header = file->has_header || sink->has_header;
    const char *counted = piece->text;
    size_t line = piece->line;
    file->cloud_rows += sink->cloud.rows.count;
    pthread_mutex_lock(&all->store_lock);
    bool ok = cloud_sums_add(all->cloud, &sink->cloud, piece->file) || fail_memory(err);
    for (size_t i = 0; ok && i < sink->batch.rows.count; i++) {
        const parsed_row *next = &sink->batch.rows.items[i];
        if (i % PREFETCHED_ROWS == 0) {
            usage_store_prefetch(all->store, next,
                                 smaller(sink->batch.rows.count - i, PREFETCHED_ROWS));
        }
        if (next->table == EXPORT_PRICES) {
            line += scan_count(counted, next->source, '\n');
            counted = next->source;
        }
        file->table_rows[next->table]++;
        ok = usage_store_add(all->store, &file->rows, &sink->batch, next, piece->file, line, err) &&
             (next->stated_rows == 0 || counted_parts_add(&file->parts, next, piece->file) ||
              fail_memory(err));
        piece->blamed = ok ? NULL : next->source;
    }
    pthread_mutex_unlock(&all->store_lock);
    return ok;
}

static bool is_download_limit(size_t rows)
{
    static const size_t limits[] = {1000, 10000, 64000, 100000, 1000000, 1048575};
    size_t i = 0;
    while (i < COUNT_OF(limits) && limits[i] != rows) {
        i++;
    }
    return i < COUNT_OF(limits);
}

/* False when memory runs out. */
static bool warn_of_file(usage_store *store, const export_file *file, const input_file *input)
{
    size_t rows = file->cloud_rows;
    for (export_kind which = 0; which < EXPORT_NONE; which++) {
        rows = file->table_rows[which] > rows ? file->table_rows[which] : rows;
    }
    const char *open_column = record_file_open_column(&file->records);
    bill_warning warning = {.subject = file_display_name(input->path), .amount = (double)rows};
    if (file->table_rows[EXPORT_UNUSED] > 0) {
        warning.kind = WARN_UNUSED_TABLE;
    } else if (rows == 0 && !input->in_folder) {
        warning.kind = WARN_EMPTY_FILE;
    } else if (file->parts.count == 0 && file->cloud_rows == 0 && is_download_limit(rows) &&
               strstr(warning.subject, "part-") == NULL) {
        warning.kind = WARN_DOWNLOAD_LIMIT;
    } else if (open_column != NULL) {
        warning = bill_warning_of(WARN_NO_LINE_ENDING, warning.subject, open_column);
    } else {
        return true;
    }
    return list_add(&store->warnings, warning);
}

static bool check_row_counts(const usage_store *store, const export_file *files, tco_error *err)
{
    counted_parts all = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < store->files->found.count; i++) {
        for (size_t part = 0; ok && part < files[i].parts.count; part++) {
            ok = list_add(&all, files[i].parts.items[part]) || fail_memory(err);
        }
    }
    ok = ok && counted_parts_check(&all, store->files, err);
    free(all.items);
    return ok;
}

static bool finish(usage_store *store, export_file *files, tco_error *err)
{
    detail_set in_any = 0;
    store->details = ~(detail_set)0;
    for (size_t i = 0; i < store->files->found.count; i++) {
        store->details &= files[i].has_header ? files[i].details : ~(detail_set)0;
        in_any |= files[i].details;
        const input_file *input = &store->files->found.items[i];
        if (!record_file_check_numbers(&files[i].records, file_display_name(input->path), err) ||
            !(warn_of_file(store, &files[i], input) || fail_memory(err))) {
            return false;
        }
    }
    store->details &= in_any;
    if (!check_row_counts(store, files, err) || !reading_join_charges(store, files, err)) {
        return false;
    }
    store->usage_rows = store->charges.count + store->duplicates;
    return (reading_match_tables(store, files) && reading_share_clusters(store)) ||
           fail_memory(err);
}

static bool read_files(usage_store *store, file_list *files, cloud_sums *cloud, size_t threads,
                       tco_error *err)
{
    const size_t count = files->found.count;
    reading all = {store, calloc(count, sizeof(export_file)), calloc(threads, sizeof(thread_work)),
                   PTHREAD_MUTEX_INITIALIZER, cloud};
    const chunk_steps reader = {.split = split,
                                .parse = parse,
                                .keep = keep,
                                .context = &all,
                                .max_record_mib = MAX_RECORD_MIB,
                                .threads = threads};
    store->files = files;
    store->first_s = UINT32_MAX;
    for (size_t i = 0; all.threads != NULL && i < threads; i++) {
        all.threads[i].records = (record_chunk){
            .source = &bill_source, .wanted = &store->tags, .sink = &all.threads[i].sink};
        all.threads[i].sink.cloud.exchange = store->exchange;
    }
    const bool ok = ((all.files != NULL && all.threads != NULL) || fail_memory(err)) &&
                    chunk_reader_run(files, &reader, err) && finish(store, all.files, err);
    for (size_t i = 0; all.files != NULL && i < count; i++) {
        free(all.files[i].records.header);
        free(all.files[i].rows.charges.items);
        free(all.files[i].rows.runs_begun.items);
        free(all.files[i].parts.items);
    }
    for (size_t i = 0; all.threads != NULL && i < threads; i++) {
        record_chunk_free(&all.threads[i].records);
        free(all.threads[i].sink.batch.rows.items);
        free(all.threads[i].sink.batch.bytes.items);
        cloud_batch_free(&all.threads[i].sink.cloud);
    }
    free(all.files);
    free(all.threads);
    return ok;
}

bool usage_store_read(usage_store *store, file_list *files, size_t threads, tco_error *err)
{
    cloud_sums cloud = {0};
    const bool ok = cloud_sums_choose_files(&cloud, store, files, err) &&
                    read_files(store, files, &cloud, threads, err) &&
                    cloud_sums_settle_overlaps(&cloud, &store->warnings, err) &&
                    (cloud_sums_finish(&cloud, store) || fail_memory(err));
    cloud_sums_free(&cloud);
    return ok;
}
