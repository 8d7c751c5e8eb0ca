#include "model/published.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/order.h"
#include "catalog/builtin.h"

static const char *engine_of(option_id option)
{
    return option_is(option, TRAIT_QUANTON) ? "quanton" : option_ids[option];
}

/* 1 where it goes from the one to the other, -1 the other way, and else 0. */
static int direction_of(const benchmark *test, const char *from, const char *to)
{
    return (strcmp(test->from, from) == 0 && strcmp(test->to, to) == 0) -
           (strcmp(test->from, to) == 0 && strcmp(test->to, from) == 0);
}

static int compare_figures(const void *a, const void *b)
{
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

static bool is_new(const char *author, const char **authors, size_t count)
{
    size_t at = 0;
    while (at < count && strcmp(authors[at], author) != 0) {
        at++;
    }
    authors[at] = author;
    return at == count;
}

static published_range gather(option_id from, option_id to, bool is_independent)
{
    published_range found = {.is_independent = is_independent,
                             .is_of_cost =
                                 option_is(from, TRAIT_BY_DBUS) || option_is(to, TRAIT_BY_DBUS),
                             .is_of_photon = from <= OPTION_PHOTON && to <= OPTION_PHOTON,
                             .share = NAN};
    const char *authors[MAX_PUBLISHED + 1];
    for (const benchmark *test = builtin_benchmarks;
         test->author != NULL && found.count < MAX_PUBLISHED; test++) {
        const int direction = direction_of(test, engine_of(from), engine_of(to));
        const double figure = found.is_of_cost ? test->cost_ratio : test->speedup;
        if (direction != 0 && test->is_independent == is_independent && !isnan(figure)) {
            found.authors += is_new(test->author, authors, found.authors);
            found.figures[found.count++] = direction > 0 ? figure : 1 / figure;
        }
    }
    qsort(found.figures, found.count, sizeof *found.figures, compare_figures);
    return found;
}

published_range published_find(option_id from, option_id to)
{
    const published_range independent = gather(from, to, true);
    return independent.count > 0 ? independent : gather(from, to, false);
}

/* The rest of the run takes as long as it does today. */
double published_figure(const published_range *of, size_t index, double photon_share)
{
    return of->is_of_photon && !isnan(photon_share)
               ? 1 / (1 - photon_share + photon_share / of->figures[index])
               : of->figures[index];
}

published_range published_narrow(published_range whole, double photon_share)
{
    for (size_t i = 0; i < whole.count; i++) {
        whole.figures[i] = published_figure(&whole, i, photon_share);
    }
    whole.share = whole.is_of_photon ? photon_share : NAN;
    return whole;
}

double published_typical(const published_range *of)
{
    return of->count == 0 ? NAN
                          : (of->figures[(of->count - 1) / 2] + of->figures[of->count / 2]) / 2;
}

static short_text format_factor(double factor)
{
    short_text result;
    (void)snprintf(result.text, sizeof result.text, "%.60sx",
                   format_fixed(factor, factor < 0.995 ? 2 : 1).text);
    return result;
}

void published_write(const published_range *of, double needed_speedup, buffer *text)
{
    if (of->count == 0) {
        return;
    }
    if (of->is_of_cost) {
        buffer_puts(text, of->is_independent ? "Independent" : "Vendor");
    } else {
        buffer_printf(text,
                      needed_speedup < 1 ? "It would save even at %s today's speed; %s"
                                         : "It must run %s as fast as today; %s",
                      format_factor(needed_speedup).text,
                      of->is_independent ? "independent" : "vendor");
    }
    buffer_printf(text, " tests by %s", format_count((double)of->authors, "author").text);
    if (isnan(of->share)) {
        buffer_puts(text, " found ");
    } else {
        buffer_printf(text, ", applied to the %s of a run that suits Photon, give ",
                      format_percent(of->share).text);
    }
    buffer_puts(text, format_factor(of->figures[0]).text);
    if (of->count > 1) {
        buffer_printf(text, " to %s", format_factor(of->figures[of->count - 1]).text);
    }
    buffer_puts(text, of->is_of_cost ? " today's cost" : "");
    if (of->count > 2) {
        buffer_printf(text, ", typically %s", format_factor(published_typical(of)).text);
    }
    buffer_putc(text, '.');
}

void published_write_json(const published_range *of, json_writer *json)
{
    if (of->count == 0) {
        json_string(json, "published", NULL);
        return;
    }
    json_begin_object(json, "published", JSON_COMPACT);
    json_string(json, "of", of->is_of_cost ? "cost" : "speedup");
    json_number(json, "low", of->figures[0]);
    json_number(json, "typical", published_typical(of));
    json_number(json, "high", of->figures[of->count - 1]);
    json_number(json, "authors", (double)of->authors);
    json_bool(json, "independent", of->is_independent);
    json_end_object(json);
}
