#include "bill/query/owners.h"

#include <ctype.h>

#include "base/text.h"
#include "bill/query/costed_rows.h"

static uint32_t add_spelling(owner_index *index, const char *name, size_t rows)
{
    buffer *key = &index->scratch;
    buffer_clear(key);
    for (const char *at = name; *at != '\0'; at++) {
        /* The cost centres 10-11 and 101-1 are two. */
        if (strchr("-_ ", *at) == NULL ||
            (at > name && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]))) {
            buffer_putc(key, name_fold(*at));
        }
    }
    const uint32_t number = key_add(&index->keys, buffer_text(key), key->length);
    if (key->failed || number == NO_KEY ||
        (number == index->names.count && !list_add(&index->names, (owner_spelling){name, rows}))) {
        index->failed = true;
        return NO_KEY;
    }
    owner_spelling *best = &index->names.items[number];
    if (rows > best->rows || (rows == best->rows && strcmp(name, best->name) < 0)) {
        *best = (owner_spelling){name, rows};
    }
    return number;
}

static uint32_t owner_spelled(owner_index *index, const char *name, size_t rows)
{
    for (size_t i = 0; i < index->rules->aliases.count; i++) {
        const owner_alias *alias = &index->rules->aliases.items[i];
        if (text_fits_pattern(alias->name, alias->name + strlen(alias->name), name, true)) {
            return add_spelling(index, alias->owner, SIZE_MAX);
        }
    }
    return add_spelling(index, name, rows);
}

uint32_t owner_named(owner_index *index, const char *name)
{
    return owner_spelled(index, name, 0);
}

static bool fits(const owner_fallback *rule, const char *text)
{
    return text != NULL &&
           text_fits_pattern(rule->pattern, rule->pattern + strlen(rule->pattern), text, true);
}

uint32_t owner_of_user(owner_index *index, uint32_t user)
{
    const char *name = usage_store_text(index->store, user);
    if (name != NULL && index->by == ATTRIBUTE_USER) {
        return owner_named(index, name);
    }
    for (size_t i = 0; i < index->rules->fallbacks.count; i++) {
        const owner_fallback *rule = &index->rules->fallbacks.items[i];
        if (rule->by == MATCH_USER && fits(rule, name)) {
            index->is_used[i] = true;
            return owner_named(index, rule->owner);
        }
    }
    return NO_KEY;
}

/* The name of its job or pipeline, or else of its warehouse or endpoint. */
static const char *work_name(const usage_store *store, const charge_kind *kind)
{
    const uint32_t job = kind->pipeline != NO_KEY ? kind->pipeline : kind->job;
    const uint32_t warehouse = kind->attributes[ATTRIBUTE_WAREHOUSE];
    if (job != NO_KEY) {
        return usage_store_text(store, store->jobs.items[store->jobs.items[job].family].name);
    }
    return usage_store_text(store, warehouse != NO_KEY
                                       ? usage_store_warehouse(store, warehouse).name
                                       : kind->attributes[ATTRIBUTE_ENDPOINT]);
}

static bool is_blank(const char *text)
{
    return text == NULL || *text_skip_space(text) == '\0';
}

/* A rule for the job may give the work's `name` or `id`. */
static uint32_t owner_by_rules(owner_index *index, const charge_kind *kind, const char *name,
                               const char *id)
{
    const usage_store *store = index->store;
    for (size_t i = 0; i < index->rules->fallbacks.count; i++) {
        const owner_fallback *rule = &index->rules->fallbacks.items[i];
        const uint32_t texts[MATCH_KINDS] = {
            kind->attributes[ATTRIBUTE_TAG + rule->tag], kind->attributes[ATTRIBUTE_JOB],
            kind->attributes[ATTRIBUTE_USER], kind->attributes[ATTRIBUTE_WORKSPACE]};
        const char *text = usage_store_text(store, texts[rule->by]);
        if (rule->by == MATCH_TAG ? !is_blank(text)
                                  : fits(rule, text) || (rule->by == MATCH_JOB &&
                                                         (fits(rule, name) || fits(rule, id)))) {
            index->is_used[i] = true;
            return owner_named(index, rule->by == MATCH_TAG ? text : rule->owner);
        }
    }
    return NO_KEY;
}

uint32_t owner_of_cluster(owner_index *index, uint32_t kind, uint32_t cluster)
{
    const usage_store *store = index->store;
    const charge_kind *of = &store->kinds.items[kind];
    return index->rules->fallbacks.count > 0 &&
                   is_blank(usage_store_text(store, of->attributes[index->by]))
               ? owner_by_rules(index, of,
                                usage_store_text(store, store->clusters.items[cluster].name),
                                usage_store_cluster_id(store, cluster))
               : index->of_kind[kind];
}

void owners_find(owner_index *index, const account *billed)
{
    const usage_store *store = index->store = &billed->store;
    size_t *rows_of_text = calloc(key_count(&store->texts) + 1, sizeof *rows_of_text);
    index->of_kind = calloc(store->kinds.count + 1, sizeof *index->of_kind);
    index->is_used = calloc(index->rules->fallbacks.count + 1, sizeof *index->is_used);
    index->shared = add_spelling(index, "shared", 0);
    index->failed =
        index->failed || rows_of_text == NULL || index->of_kind == NULL || index->is_used == NULL;
    for (size_t i = 0; !index->failed && i < costed_row_count(billed); i++) {
        const uint32_t own =
            store->kinds.items[costed_row_charge(billed, i)->kind].attributes[index->by];
        rows_of_text[own != NO_KEY ? own : key_count(&store->texts)]++;
    }
    for (size_t number = 0; !index->failed && number < store->kinds.count; number++) {
        const charge_kind *kind = &store->kinds.items[number];
        const uint32_t own = kind->attributes[index->by];
        index->of_kind[number] =
            is_blank(usage_store_text(store, own))
                ? owner_by_rules(index, kind, work_name(store, kind), NULL)
                : owner_spelled(index, usage_store_text(store, own), rows_of_text[own]);
    }
    free(rows_of_text);
}

void owners_free(owner_index *index)
{
    key_set_free(&index->keys);
    free(index->names.items);
    free(index->of_kind);
    free(index->is_used);
    buffer_free(&index->scratch);
}
