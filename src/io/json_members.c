#include "io/json_members.h"

#include <assert.h>

#include "io/key_set.h"

enum { MAX_NAME_BYTES = 4096 };

_Static_assert(PARENT_COUNT < 1U << CONTEXT_PARENT_BITS, "a context has room for any parent");

static uint8_t tag_named(const tag_keys *wanted, span name)
{
    uint8_t tag = 0;
    while (tag < wanted->count && !span_is_in_any_case(name, wanted->keys[tag])) {
        tag++;
    }
    return tag < wanted->count ? tag : MAX_TAGS;
}

static uint8_t meaning_of(const member_cache *cache, column_id parent, span name)
{
    if (parent == IN_TAGS) {
        return tag_named(cache->wanted, name);
    }
    const column_id id = columns_find(cache->table, parent, name);
    if (id != NO_COLUMN || parent != NO_COLUMN || cache->table->find_tag == NULL) {
        return id;
    }
    const uint8_t slot = cache->table->find_tag(cache->wanted, name);
    return (uint8_t)(slot < MAX_TAG_SLOTS ? MAX_COLUMN_IDS + slot : NO_COLUMN);
}

/* Gives whether the name has come lately. */
static bool name_member(member_cache *cache, column_id parent, span name, known_member *out)
{
    char plain[MAX_NAME_BYTES];
    if (span_has_escapes(name) && name.length <= sizeof plain) {
        name = (span){plain, (uint32_t)span_unescape(name, plain), SPAN_TEXT};
    }
    const uint64_t hash = hash_bytes(name.text, name.length, 0);
    const uint16_t place = (uint16_t)((hash + parent) % KNOWN_NAMES);
    known_name *known = &cache->names[place];
    const bool is_known = known->hash == hash && known->parent == parent;
    if (!is_known) {
        *known = (known_name){hash, parent, meaning_of(cache, parent, name)};
        cache->after[place] = (member_guesses){{NO_MEMBER}};
    }
    *out = (known_member){.hash = hash, .meaning = known->meaning, .name = place};
    return is_known;
}

static bool take_null(json_scanner *json)
{
    return json_scan_peek(json) == 'n' && json_scan_value(json).kind == SPAN_NULL;
}

/* Gives whether it is likely to come again. */
static bool read_member(member_cache *cache, uint16_t context, json_scanner *json,
                        known_member *out)
{
    if ((context & CONTEXT_IS_FIRST) != 0) {
        (void)json_scan_enter(json, '{');
    }
    for (span name; json_scan_member(json, &name);) {
        if (!context_passes_nulls(context) || !take_null(json)) {
            return name_member(cache, context_parent(context), name, out) && json->fault == NULL;
        }
    }
    *out = (known_member){.is_end = true};
    return json->fault == NULL;
}

/* Gives its place. A full cache starts anew. */
static uint16_t keep_member(member_cache *cache, known_member member, uint16_t context, span text)
{
    if (cache->member_count + 1 == KNOWN_MEMBERS ||
        cache->text_bytes + text.length > KNOWN_TEXT_BYTES) {
        memset(cache->members, 0, sizeof cache->members);
        cache->member_count = cache->text_bytes = 0;
    }
    member.context = context;
    member.offset = (uint16_t)cache->text_bytes;
    member.length = (uint16_t)text.length;
    memcpy(cache->texts + cache->text_bytes, text.text, text.length);
    cache->text_bytes += text.length;
    cache->members[++cache->member_count] = member;
    return (uint16_t)cache->member_count;
}

/* It takes the place of the guess at `dropped`. */
static void guess_first(member_guesses *guesses, size_t dropped, uint16_t place)
{
    for (size_t i = MEMBER_GUESSES - 1; i > 0; i--) {
        guesses->places[i] = guesses->places[i - (i <= dropped)];
    }
    guesses->places[0] = place;
}

const known_member *members_find(member_cache *cache, member_guesses *guesses, uint16_t context,
                                 json_scanner *json)
{
    const char *start = json->at;
    assert(start != NULL);
    for (size_t i = 1; i < MEMBER_GUESSES && guesses->places[i] != NO_MEMBER; i++) {
        const known_member *known = &cache->members[guesses->places[i]];
        if (member_fits(cache, known, context, start, json->end)) {
            json->at += known->length;
            guess_first(guesses, i, guesses->places[i]);
            return known;
        }
    }
    known_member *read = &cache->members[NO_MEMBER];
    if (!read_member(cache, context, json, read) || json->at - start > KNOWN_TEXT_BYTES) {
        return read;
    }
    const span text = span_between(start, json->at, SPAN_BARE);
    guess_first(guesses, MEMBER_GUESSES - 1, keep_member(cache, *read, context, text));
    return &cache->members[guesses->places[0]];
}
