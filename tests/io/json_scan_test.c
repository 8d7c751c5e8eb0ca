#include "support.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/json_scan.h"

static cJSON *random_string(generator *rng)
{
    static const char *const parts[] = {"a",
                                        "\"",
                                        "\\",
                                        "\\\\",
                                        "{",
                                        "]",
                                        ",",
                                        ":",
                                        "\n",
                                        "\x01",
                                        "\xC3\xA9",
                                        "\xF0\x9F\x98\x80",
                                        "0123456789012345678"};
    buffer text = {0};
    for (uint32_t n = random_below(rng, 12); n > 0; n--) {
        buffer_puts(&text, parts[random_below(rng, COUNT_OF(parts))]);
    }
    cJSON *string = cJSON_CreateString(buffer_text(&text));
    buffer_free(&text);
    return string;
}

static cJSON *random_value(generator *rng, uint32_t depth)
{
    const uint32_t kind =
        depth == 0 ? 4 + random_below(rng, 2) : random_below(rng, depth < 5 ? 6 : 4);
    if (kind < 4) {
        return kind == 0   ? cJSON_CreateNull()
               : kind == 1 ? cJSON_CreateNumber((double)random_below(rng, 2000) - 1000)
               : kind == 2 ? cJSON_CreateBool(random_below(rng, 2) == 0)
                           : random_string(rng);
    }
    cJSON *parent = kind == 4 ? cJSON_CreateObject() : cJSON_CreateArray();
    for (uint32_t n = random_below(rng, 6); n > 0; n--) {
        cJSON *key = random_string(rng);
        cJSON_AddItemToObject(parent, key->valuestring, random_value(rng, depth + 1));
        cJSON_Delete(key);
    }
    return parent;
}

static void assert_text(span value, const char *expected)
{
    char text[512];
    text[span_unescape(value, text)] = '\0';
    assert_string_equal(text, expected);
}

static void compare_whole(span value, const cJSON *expected)
{
    if (cJSON_IsString(expected)) {
        assert_text(value, expected->valuestring);
    } else if (cJSON_IsNull(expected)) {
        assert_int_equal(value.kind, SPAN_NULL);
    } else {
        cJSON *read = cJSON_ParseWithLength(value.text, value.length);
        char *ours = cJSON_PrintUnformatted(read);
        char *theirs = cJSON_PrintUnformatted(expected);
        assert_string_equal(ours, theirs);
        free(ours);
        free(theirs);
        cJSON_Delete(read);
    }
}

/* Enters some containers, and skips others. */
static void compare(generator *rng, json_scanner *json, const cJSON *expected)
{
    const bool object = cJSON_IsObject(expected);
    if ((!object && !cJSON_IsArray(expected)) || random_below(rng, 3) == 0) {
        compare_whole(json_scan_value(json), expected);
        return;
    }
    assert_true(json_scan_enter(json, object ? '{' : '['));
    const cJSON *member = expected->child;
    for (span key; object ? json_scan_member(json, &key) : json_scan_element(json);
         member = member->next) {
        assert_non_null(member);
        if (object) {
            assert_text(key, member->string);
        }
        compare(rng, json, member);
    }
    assert_null(member);
}

TEST(agrees_with_cjson_and_refuses_every_cut)
{
    generator rng = {5};
    for (int i = 0; i < 3000; i++) {
        cJSON *tree = random_value(&rng, 0);
        char *text = i % 2 == 0 ? cJSON_Print(tree) : cJSON_PrintUnformatted(tree);
        json_scanner json = json_scan_text(text, strlen(text));
        compare(&rng, &json, tree);
        assert_true(json_scan_finish(&json));
        json = json_scan_text(text, random_below(&rng, (uint32_t)strlen(text)));
        (void)json_scan_value(&json);
        assert_false(json_scan_finish(&json));
        free(text);
        cJSON_Delete(tree);
    }
}

TEST(finds_escapes_across_blocks)
{
    generator rng = {7};
    char text[300];
    for (int i = 0; i < 20000; i++) {
        const uint32_t rarity = 2 + random_below(&rng, 60);
        for (size_t at = 0; at < sizeof text; at++) {
            text[at] = (char)(random_below(&rng, rarity) > 0 ? '\\' : "a\""[random_below(&rng, 2)]);
        }
        size_t expected = 0;
        while (expected < sizeof text && text[expected] != '"') {
            expected += text[expected] == '\\' ? 2 : 1;
        }
        assert_ptr_equal(scan_unescaped_quote(text, text + sizeof text),
                         text + (expected < sizeof text ? expected : sizeof text));
    }
}

static const char *members_not_null(const char *text, char quote_lead)
{
    static char seen[200];
    json_scanner json = {text, text + strlen(text), NULL, quote_lead, false};
    size_t length = 0;
    (void)json_scan_enter(&json, '{');
    for (span key; json_scan_member(&json, &key);) {
        const span value = json_scan_value(&json);
        if (value.kind != SPAN_NULL) {
            length +=
                (size_t)sprintf(seen + length, "%.*s=%.*s;", SPAN_SHOWN(key), SPAN_SHOWN(value));
        }
    }
    seen[length] = '\0';
    return json_scan_finish(&json) ? seen : "fault";
}

TEST(reads_json_inside_a_cell_as_it_lies)
{
    assert_string_equal(
        members_not_null(
            "{\"\"first_key\"\":null,\"\"b\"\":\"\"x,}\"\",\"\"c\"\":null,\"\"d\"\":{\"\"e\"\":"
            "\"\"}\"\"},\"\"f\"\":\"\"\"\",\"\"last_key_here\"\":null}",
            '"'),
        "b=x,};d={\"\"e\"\":\"\"}\"\"};f=;");
    assert_string_equal(members_not_null("{\\\"a\\\":1,\\\"long_enough_key\\\":null}", '\\'),
                        "a=1;");
    assert_string_equal(members_not_null("{\\\"a\\\":\\\"x\\\\\\\"\\\"}", '\\'), "fault");
    assert_string_equal(members_not_null("{\"a\":1 \"b\":2,}", '\0'), "fault");
}

TEST(decodes_surrogates_and_whole_numbers)
{
    const char *escapes = "\\uD83D\\uDE00\\u00e9\\u20AC\\uD83D\\u0000\\/";
    assert_text((span){escapes, (uint32_t)strlen(escapes), SPAN_ESCAPED},
                "\xF0\x9F\x98\x80\xC3\xA9\xE2\x82\xAC?"
                "?/");
    int64_t number = 0;
    assert_true(json_scan_integer(span_of("-9223372036854775808"), &number) && number == INT64_MIN);
    assert_false(json_scan_integer(span_of("9223372036854775808"), &number));
    assert_false(json_scan_integer(span_of("1.0"), &number));
}

RUN_TESTS(T(agrees_with_cjson_and_refuses_every_cut), T(finds_escapes_across_blocks),
          T(reads_json_inside_a_cell_as_it_lies), T(decodes_surrogates_and_whole_numbers))
