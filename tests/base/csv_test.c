#include "support.h"

#include <csv.h>
#include <string.h>

#include "base/csv.h"

static void note_cell(void *data, size_t length, void *seen)
{
    buffer_printf(seen, "[%.*s]", (int)length, data != NULL ? (const char *)data : "");
}

static void note_row(int end, void *seen)
{
    (void)end;
    buffer_putc(seen, '$');
}

static void write_random_cell(generator *rng, char separator, buffer *csv)
{
    static const char *const plain[] = {"a", "7", "\xC3\xA9", ".", "x y"};
    static const char *const special[] = {",", ";", "\"\"", "\n", "\r\n", " ", "b"};
    const bool quoted = random_below(rng, 3) == 0;
    buffer_puts(csv, quoted ? "\"" : "");
    for (uint32_t n = random_below(rng, random_below(rng, 8) == 0 ? 150 : 5); n > 0; n--) {
        buffer_puts(csv, quoted ? special[random_below(rng, COUNT_OF(special))]
                                : plain[random_below(rng, COUNT_OF(plain))]);
    }
    buffer_puts(csv, quoted ? "\"" : "");
    buffer_add(csv, &separator, separator != '\0');
}

static void read_with_ours(csv_reader reader, buffer *seen)
{
    static csv_row row;
    while (!csv_done(&reader)) {
        tco_error err;
        assert_true(csv_read_row(&reader, &row, &err));
        for (size_t i = 0; i < row.count; i++) {
            assert_int_equal(row.lengths[i], strlen(row.cells[i]));
            note_cell(row.cells[i], row.lengths[i], seen);
        }
        note_row(0, seen);
    }
}

TEST(agrees_with_libcsv)
{
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    generator rng = {3};
    for (int i = 0; i < 3000; i++) {
        const char separator = i % 2 == 0 ? ',' : ';';
        buffer csv = {0};
        buffer_printf(&csv, "a%cb\n", separator);
        buffer ours = {0};
        buffer theirs = {0};
        for (uint32_t rows = 1 + random_below(&rng, 4); rows > 0; rows--) {
            for (uint32_t cells = 1 + random_below(&rng, 4); cells > 0; cells--) {
                write_random_cell(&rng, separator, &csv);
            }
            write_random_cell(&rng, '\0', &csv);
            buffer_puts(&csv, rows > 1 || i % 5 > 0 ? endings[i % 3] : "");
        }
        struct csv_parser parser;
        csv_init(&parser, CSV_STRICT);
        csv_set_delim(&parser, (unsigned char)separator);
        assert_int_equal(csv_parse(&parser, csv.data, csv.length, note_cell, note_row, &theirs),
                         csv.length);
        csv_fini(&parser, note_cell, note_row, &theirs);
        csv_free(&parser);
        read_with_ours(csv_reader_on(csv.data, separator), &ours);
        assert_string_equal(buffer_text(&ours), buffer_text(&theirs));
        buffer_free(&csv);
        buffer_free(&ours);
        buffer_free(&theirs);
    }
}

/* The cells are written here as Spark writes them, and must read back as they were. */
TEST(reads_backslash_quoting)
{
    generator rng = {9};
    for (int i = 0; i < 3000; i++) {
        char cells[3][200];
        buffer csv = {0};
        for (size_t cell_number = 0; cell_number < COUNT_OF(cells); cell_number++) {
            const uint32_t length = random_below(&rng, sizeof cells[0]);
            buffer_puts(&csv, cell_number > 0 ? ",\"" : "\"");
            for (uint32_t at = 0; at < length; at++) {
                const char c = cells[cell_number][at] = "\\\\\"a,\n"[random_below(&rng, 6)];
                buffer_puts(&csv, c == '\\' || c == '"' ? "\\" : "");
                buffer_putc(&csv, c);
            }
            cells[cell_number][length] = '\0';
            buffer_putc(&csv, '"');
        }
        static span found[CSV_MAX_COLUMNS];
        size_t count = 0;
        const char *at = csv.data;
        assert_int_equal(
            csv_scan_row(&at, at + csv.length, (csv_dialect){',', true}, found, &count), CSV_WHOLE);
        assert_int_equal(count, COUNT_OF(cells));
        for (size_t cell_number = 0; cell_number < count; cell_number++) {
            char text[sizeof cells[0]];
            text[span_unescape(found[cell_number], text)] = '\0';
            assert_string_equal(text, cells[cell_number]);
        }
        buffer_free(&csv);
    }
}

TEST(says_where_a_quote_goes_wrong)
{
    static csv_row row;
    char text[] = "\"a\nb\",c\nd,\"e";
    char stray[] = "a,\"b\"c";
    csv_reader reader = csv_reader_on(text, ',');
    tco_error err;
    assert_true(csv_read_row(&reader, &row, &err));
    assert_false(csv_read_row(&reader, &row, &err));
    assert_contains(err.message, "line 3, column 2: a quote is never closed");
    reader = csv_reader_on(stray, ',');
    assert_false(csv_read_row(&reader, &row, &err));
    assert_contains(err.message, "line 1, column 2: text follows a closing quote");
}

RUN_TESTS(T(agrees_with_libcsv), T(reads_backslash_quoting), T(says_where_a_quote_goes_wrong))
