#include "support.h"

#include "base/scan.h"

TEST(each_finder_agrees_with_a_plain_loop)
{
    generator rng = {13};
    char block[BLOCK_BYTES];
    for (int i = 0; i < 2000; i++) {
        uint64_t expected = 0;
        for (size_t at = 0; at < BLOCK_BYTES; at++) {
            block[at] = "ab\xC3\0de\xA9"[random_below(&rng, 7)];
            expected |= (uint64_t)(block[at] == 'a' || block[at] == '\xC3' || block[at] == 0) << at;
        }
        assert_int_equal(scan_find_narrow(block, 'a', '\xC3', 0), expected);
        assert_int_equal(SCAN_WIDEST(scan_find)(block, 'a', '\xC3', 0), expected);
    }
}

TEST(a_start_must_be_whole_and_the_same_in_each_byte)
{
    char known[80];
    char text[80];
    memset(known, 'k', sizeof known);
    for (size_t length = 1; length <= 50; length++) {
        for (size_t room = 0; room <= sizeof text; room++) {
            for (size_t other = 0; other <= length; other++) {
                memset(text, 'k', sizeof text);
                text[other] = 'x';
                assert_int_equal(scan_starts_with(text, text + room, known, length),
                                 room >= length && other == length);
            }
        }
    }
}

TEST(reads_digits_and_nothing_else)
{
    uint64_t expected = 0;
    for (size_t count = 1; count <= 19; count++) {
        char text[] = "9876543210987654321";
        uint64_t number = 0;
        expected = expected * 10 + (uint64_t)(text[count - 1] - '0');
        assert_true(scan_digits(text, count, &number));
        assert_int_equal(number, expected);
        for (size_t at = 0; at < count; at++) {
            text[at] = at % 2 == 0 ? '/' : ':';
            assert_false(scan_digits(text, count, &number));
            text[at] = '1';
        }
    }
}

RUN_TESTS(T(each_finder_agrees_with_a_plain_loop),
          T(a_start_must_be_whole_and_the_same_in_each_byte), T(reads_digits_and_nothing_else))
