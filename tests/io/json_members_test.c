#include "support.h"

#include "io/json_members.h"
#include "io/key_set.h"

enum { OUTER = 1, INNER_ID, INNER_NAME, COLUMN_COUNT };

static const column_spec specs[COLUMN_COUNT] = {[OUTER] = {"outer", HOLDS_STRUCT, NO_COLUMN, 0},
                                                [INNER_ID] = {"id", HOLDS_TEXT, OUTER, 0},
                                                [INNER_NAME] = {"name", HOLDS_TEXT, OUTER, 0}};
static const column_table table = {specs, COLUMN_COUNT, NULL, 0, NULL};
static const tag_keys wanted = {{"name"}, 1};

/* Few names and values, so that most texts come again; and now and then enough to fill the cache.
 */
static void write_object(generator *rng, const char *quote, buffer *out)
{
    static const char *const names[] = {"id", "name", "outer",
                                        "a_name_of_more_than_two_lanes_of_bytes"};
    static const char *const values[] = {"null", "null", "null", "12", "true", "{}", "[1]", "NaN"};
    const char *space = random_below(rng, 4) == 0 ? " " : "";
    buffer_putc(out, '{');
    for (uint32_t left = random_below(rng, 6); left > 0; left--) {
        buffer_printf(out, "%s%s", quote, names[random_below(rng, COUNT_OF(names))]);
        if (random_below(rng, 4) == 0) {
            buffer_printf(out, "%u", random_below(rng, 2000));
        }
        buffer_printf(out, "%s:%s", quote, space);
        if (random_below(rng, 3) == 0) {
            buffer_printf(out, "%sv%u%s", quote, random_below(rng, 9), quote);
        } else {
            buffer_puts(out, values[random_below(rng, COUNT_OF(values))]);
        }
        buffer_printf(out, "%s%s", left > 1 ? "," : "", space);
    }
    buffer_putc(out, '}');
}

static void note_member(uint64_t hash, uint8_t meaning, span value, column_id parent, buffer *seen)
{
    if (value.kind != SPAN_NULL || parent != OUTER) {
        buffer_printf(seen, "%x %d=%.*s;", (uint32_t)hash, meaning, SPAN_SHOWN(value));
    }
}

static const char *read_plainly(json_scanner json, column_id parent, buffer *seen)
{
    (void)json_scan_enter(&json, '{');
    for (span name; json_scan_member(&json, &name);) {
        const uint8_t tag = span_is(name, "name") ? 0 : MAX_TAGS;
        const span value = json_scan_value(&json);
        note_member(hash_bytes(name.text, name.length, 0),
                    parent == IN_TAGS ? tag : columns_find(&table, parent, name), value, parent,
                    seen);
    }
    (void)json_scan_finish(&json);
    return json.fault;
}

static const char *read_with_cache(member_cache *cache, json_scanner json, column_id parent,
                                   buffer *seen)
{
    member_cursor at = members_enter(cache, &json, parent);
    for (const known_member *known = NULL; (known = members_next(&at, &json)) != NULL;) {
        note_member(known->hash, known->meaning, json_scan_value(&json), parent, seen);
    }
    (void)json_scan_finish(&json);
    return json.fault;
}

TEST(what_came_before_changes_no_member_and_no_fault)
{
    static const column_id parents[] = {NO_COLUMN, OUTER, IN_TAGS};
    static const char *const quotes[] = {"\"", "\"\"", "\\\""};
    static member_cache cache = {.table = &table, .wanted = &wanted};
    generator rng = {11};
    size_t faults = 0;
    size_t new_starts = 0;
    for (int i = 0; i < 30000; i++) {
        const uint32_t quoting = random_below(&rng, COUNT_OF(quotes));
        const column_id parent = parents[random_below(&rng, COUNT_OF(parents))];
        buffer text = {0};
        buffer expected = {0};
        buffer seen = {0};
        write_object(&rng, quotes[random_below(&rng, 20) > 0 ? quoting : 0], &text);
        json_scanner json = {text.data, text.data + text.length, NULL, "\0\"\\"[quoting], false};
        if (random_below(&rng, 10) == 0) {
            text.data[random_below(&rng, text.length)] = "{},:n \""[random_below(&rng, 7)];
        } else if (random_below(&rng, 10) == 0) {
            json.end -= random_below(&rng, text.length);
        }
        const size_t kept_before = cache.member_count;
        const char *fault = read_plainly(json, parent, &expected);
        assert_ptr_equal(read_with_cache(&cache, json, parent, &seen), fault);
        if (fault == NULL) {
            assert_string_equal(buffer_text(&seen), buffer_text(&expected));
        }
        faults += fault != NULL;
        new_starts += cache.member_count < kept_before;
        buffer_free(&text);
        buffer_free(&expected);
        buffer_free(&seen);
    }
    assert_true(faults > 1000 && faults < 10000 && new_starts > 5);
}

RUN_TESTS(T(what_came_before_changes_no_member_and_no_fault))
