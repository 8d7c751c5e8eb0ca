/* The members of JSON objects, by what they mean in a table of columns. Rows repeat the text that
 * leads from one value to the next, such as `,"app_id":null,"job_id":`. Each such text is read
 * once, and after that only compared. */
#ifndef IO_JSON_MEMBERS_H
#define IO_JSON_MEMBERS_H

#include "io/columns.h"
#include "io/json_scan.h"

enum { KNOWN_NAMES = 1024, KNOWN_MEMBERS = 1024, KNOWN_TEXT_BYTES = 1U << 15U, MEMBER_GUESSES = 4 };

/* What a name may be inside, beside a column. */
enum { IN_UNREAD_STRUCT = MAX_COLUMN_IDS, IN_TAGS, PARENT_COUNT };

enum { NO_MEMBER }; /* a place in `members` for one that is not kept, which fits no text */

/* Places in `members`, the latest first. They may be out of date, as each is checked. */
typedef struct {
    uint16_t places[MEMBER_GUESSES];
} member_guesses;

typedef struct {
    uint64_t hash;
    uint8_t parent, meaning;
} known_name;

/* The text up to a member's value, or to the end of its object. */
typedef struct {
    uint64_t hash;           /* of its name */
    uint16_t offset, length; /* in `texts` */
    uint16_t context;        /* where the text means this; 0 for nowhere */
    uint8_t meaning; /* a column, or MAX_COLUMN_IDS + a tag's slot; in a map, the tag's number */
    bool is_end;
    uint16_t name; /* its place in `names` */
} known_member;

/* Zero all but the first two, which are lent. */
typedef struct {
    const column_table *table;
    const tag_keys *wanted;
    member_guesses first[PARENT_COUNT], after[KNOWN_NAMES];
    known_name names[KNOWN_NAMES];
    known_member members[KNOWN_MEMBERS];
    size_t member_count, text_bytes;
    char texts[KNOWN_TEXT_BYTES + LANE_BYTES];
} member_cache;

typedef struct {
    member_cache *cache;
    member_guesses *guesses;
    uint16_t context; /* the parent, the way of quoting, and the bits below */
} member_cursor;

enum { CONTEXT_IS_FIRST = 1U << 15U, CONTEXT_IS_SET = 1U << 14U, CONTEXT_PARENT_BITS = 7 };

/* For the object that comes next. `parent` is NO_COLUMN for a row. */
SCAN_INLINE member_cursor members_enter(member_cache *cache, const json_scanner *json,
                                        column_id parent)
{
    const uint32_t quoting = (uint32_t)json->quote_lead << CONTEXT_PARENT_BITS;
    return (member_cursor){cache, &cache->first[parent],
                           (uint16_t)(CONTEXT_IS_FIRST | CONTEXT_IS_SET | quoting | parent)};
}

static inline column_id context_parent(uint16_t context)
{
    return context & ((1U << CONTEXT_PARENT_BITS) - 1);
}

static inline bool context_passes_nulls(uint16_t context)
{
    return context_parent(context) != NO_COLUMN && context_parent(context) != IN_TAGS;
}

/* A text that stops before a null would keep out the one that goes on past it. */
SCAN_INLINE bool member_fits(const member_cache *cache, const known_member *known, uint16_t context,
                             const char *at, const char *end)
{
    return known->context == context &&
           scan_starts_with(at, end, cache->texts + known->offset, known->length) &&
           (end - at == known->length || at[known->length] != 'n' ||
            !context_passes_nulls(context) || known->is_end);
}

/* For members_next(), where its first guess was wrong. */
const known_member *members_find(member_cache *cache, member_guesses *guesses, uint16_t context,
                                 json_scanner *json);

/* Reads up to the next member's value, which the caller must then read. NULL at the end of the
 * object, or on a fault. It passes over a struct's null fields, but not those of a row or a map.
 * The result holds until the next call with that cache. */
SCAN_INLINE const known_member *members_next(member_cursor *at, json_scanner *json)
{
    member_cache *cache = at->cache;
    const known_member *known = &cache->members[at->guesses->places[0]];
    if (member_fits(cache, known, at->context, json->at, json->end)) {
        json->at += known->length;
    } else {
        /* So that the caller's can stay in registers. */
        json_scanner copy = {json->at, json->end, json->fault, json->quote_lead, false};
        known = members_find(cache, at->guesses, at->context, &copy);
        json->at = copy.at;
        json->fault = copy.fault;
    }
    at->guesses = &cache->after[known->name];
    at->context &= (uint16_t)~CONTEXT_IS_FIRST;
    return known->is_end ? NULL : known;
}

#endif
