#include "support.h"

#include "base/date.h"

/* 2025-04-27T14:15:00Z, by `date -u -d`. */
static const int64_t AFTERNOON_MS = 1745763300000;

TEST(reads_every_spelling_of_a_time)
{
    static const char *const spellings[] = {"2025-04-27T14:15:00.000Z",
                                            "2025-04-27 14:15:00",
                                            "2025-04-27 14:15:00.000000+00:00",
                                            "2025-04-27T07:15:00-07:00",
                                            "2025-04-27T19:45:00+0530",
                                            "2025-04-27 14:15 UTC",
                                            "1745763300000",
                                            "27.04.2025 14:15",
                                            "4/27/25 2:15 PM",
                                            "27/04/2025 14:15:00",
                                            "27-Apr-2025 14:15",
                                            "April 27, 2025, 2:15pm",
                                            "2025/4/27 14:15"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        date_order order = ORDER_UNKNOWN;
        int64_t ms = 0;
        assert_int_equal(time_read(span_of(spellings[i]), &order, &ms), TIME_OK);
        assert_int_equal(ms, AFTERNOON_MS);
    }
}

TEST(guesses_no_date)
{
    static const char *const bad[] = {"2025-02-29", "2025-04-27 24:00", "45774.59",
                                      "1745763300", "15:00.0",          "2025-04-27 14:15 PST",
                                      "",           "13/13/2025"};
    date_order order = ORDER_UNKNOWN;
    int64_t ms = 0;
    assert_int_equal(time_read(span_of("01/05/2025"), &order, &ms), TIME_AMBIGUOUS);
    assert_int_equal(time_read(span_of("27/04/2025"), &order, &ms), TIME_OK);
    assert_int_equal(time_read(span_of("01/05/2025"), &order, &ms), TIME_OK);
    assert_string_equal(format_time(ms).text, "2025-05-01 00:00:00");
    assert_int_equal(time_read(span_of("04/27/2025"), &order, &ms), TIME_BAD);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(time_read(span_of(bad[i]), &order, &ms), TIME_BAD);
    }
}

TEST(counts_days_as_the_c_library_does)
{
    for (int32_t day = 0; day <= day_of_date(2099, 12, 31); day++) {
        date_order order = ORDER_UNKNOWN;
        int64_t ms = -1;
        assert_int_equal(time_read(span_of(format_day(day).text), &order, &ms), TIME_OK);
        assert_int_equal(ms, (int64_t)day * MS_PER_DAY);
    }
    assert_string_equal(format_day(first_day_of_week(day_of_date(2025, 4, 27))).text, "2025-04-21");
}

RUN_TESTS(T(reads_every_spelling_of_a_time), T(guesses_no_date),
          T(counts_days_as_the_c_library_does))
