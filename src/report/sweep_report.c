/* A sweep's points are priced a block at a time and written at once, so memory stays constant. */
#include <stdlib.h>

#include "base/error.h"
#include "base/order.h"
#include "report/analysis_report.h"
#include "report/chart.h"
#include "report/table.h"

enum { AXIS_INDENT = 16, MAP_WIDTH = 63, MOST_COSTS_ACROSS = 6 };

typedef struct {
    double settings[MAX_DIALS][LANE_COUNT];
    double usd[MAX_CONTENDERS][LANE_COUNT];
} block;

typedef struct {
    page *to;
    probe *at;
    const lineup *contenders;
    block *points;
    double today_usd;
    table grid;
    json_writer json;
    size_t first_shown, end_shown; /* the contenders in `grid` */
} sweep;

typedef void (*point_writer)(sweep *run, size_t index, const double *settings, const double *usd);

/* The first dial runs fastest. Downwards, the second starts at its high end, as on a map. */
static bool each_point(sweep *run, const dial *dials, bool downwards, point_writer write,
                       tco_error *err)
{
    block *points = run->points;
    const size_t rows = run->at->dial_count > 1 ? dials[1].points : 1;
    const size_t total = dials[0].points * rows;
    double *usd[MAX_CONTENDERS];
    for (size_t i = 0; i < MAX_CONTENDERS; i++) {
        usd[i] = points->usd[i];
    }
    for (size_t first = 0; first < total; first += LANE_COUNT) {
        const size_t count = smaller(total - first, LANE_COUNT);
        for (size_t i = 0; i < count; i++) {
            const size_t row = (first + i) / dials[0].points;
            points->settings[0][i] = dial_point(&dials[0], (first + i) % dials[0].points);
            points->settings[1][i] = run->at->dial_count > 1
                                         ? dial_point(&dials[1], downwards ? rows - 1 - row : row)
                                         : 0;
        }
        probe_many(run->at, (const double *const[]){points->settings[0], points->settings[1]},
                   count, usd);
        if (!probe_check(run->at, err)) {
            return false;
        }
        for (size_t i = 0; write != NULL && i < count; i++) {
            double costs[MAX_CONTENDERS] = {0};
            for (size_t k = 0; k < run->contenders->count; k++) {
                costs[k] = usd[k][i];
            }
            write(run, first + i, (const double[]){points->settings[0][i], points->settings[1][i]},
                  costs);
        }
    }
    return true;
}

static const char *id_or_null(const sweep *run, size_t index)
{
    return index == NO_CONTENDER ? NULL : run->contenders->all[index].id;
}

static void write_json_point(sweep *run, size_t index, const double *settings, const double *usd)
{
    json_writer *json = &run->json;
    (void)index;
    json_begin_object(json, NULL, JSON_COMPACT);
    json_begin_array(json, "values", JSON_COMPACT);
    for (size_t i = 0; i < run->at->dial_count; i++) {
        json_number(json, NULL, settings[i]);
    }
    json_end_array(json);
    json_begin_object(json, "usd", JSON_COMPACT);
    for (size_t i = 0; i < run->contenders->count; i++) {
        json_number(json, run->contenders->all[i].id, usd[i]);
    }
    json_end_object(json);
    json_string(json, "cheapest", id_or_null(run, lineup_winner(run->contenders, usd)));
    json_end_object(json);
}

static bool write_json(sweep *run, const turn_list *turns, analysis_notes notes, tco_error *err)
{
    json_writer *json = &run->json;
    json_begin_object(json, NULL, JSON_LINES);
    json_begin_array(json, "vary", JSON_LINES);
    for (size_t i = 0; i < run->at->dial_count; i++) {
        write_dial_json(json, NULL, &run->at->dials[i]);
    }
    json_end_array(json);
    json_begin_object(json, "basis", JSON_COMPACT);
    for (size_t i = 0; i < run->contenders->count; i++) {
        json_string(json, run->contenders->all[i].id, basis_names[run->contenders->all[i].basis]);
    }
    json_end_object(json);
    json_begin_array(json, "crossings", JSON_LINES);
    for (const turn *next = turns->all; next < turns->all + turns->count; next++) {
        json_begin_object(json, NULL, JSON_COMPACT);
        json_number(json, "value", next->at);
        json_string(json, "cheaper_below", id_or_null(run, next->below));
        json_string(json, "cheaper_above", id_or_null(run, next->above));
        json_end_object(json);
    }
    json_end_array(json);
    report_analysis_notes(run->to, json, notes);
    json_begin_array(json, "points", JSON_LINES);
    const bool ok = each_point(run, run->at->dials, false, write_json_point, err);
    json_end_array(json);
    json_end_object(json);
    return ok;
}

static short_text letter_of(const sweep *run, size_t index)
{
    short_text letter = {"-"};
    if (index != NO_CONTENDER) {
        letter.text[0] = contender_letter(&run->contenders->all[index]);
    }
    return letter;
}

static void write_row(sweep *run, size_t index, const double *settings, const double *usd)
{
    table *grid = &run->grid;
    const bool for_people = run->to->format != FORMAT_CSV;
    const size_t winner = lineup_winner(run->contenders, usd);
    for (size_t i = 0; i < run->at->dial_count; i++) {
        table_number(grid, settings[i],
                     for_people ? dial_format(&run->at->dials[i], settings[i]) : (short_text){""});
    }
    for (size_t i = run->first_shown; i < run->end_shown; i++) {
        table_usd(grid, usd[i],
                  run->to->format == FORMAT_TABLE ? 100 * run->today_usd
                                                  : usd[i]); /* no cents from $1,000 */
    }
    table_text(grid, run->to->format == FORMAT_TABLE ? letter_of(run, winner).text
                                                     : id_or_null(run, winner));
    table_end_row(grid, STYLE_PLAIN, NAN);
    if ((index + 1) % LANE_COUNT == 0) {
        table_flush(grid);
    }
}

static bool write_columns(sweep *run, tco_error *err)
{
    table_column columns[MAX_DIALS + MAX_CONTENDERS + 1];
    short_text titles[MAX_CONTENDERS];
    size_t count = 0;
    for (size_t i = 0; i < run->at->dial_count; i++) {
        const char *path = run->at->dials[i].path;
        columns[count++] = (table_column){
            path, path, run->to->format == FORMAT_TABLE ? ALIGN_CUT : ALIGN_RIGHT, IN_ALL};
    }
    for (size_t i = run->first_shown; i < run->end_shown; i++) {
        const contender *of = &run->contenders->all[i];
        titles[i] = letter_of(run, i);
        columns[count++] =
            (table_column){run->to->format == FORMAT_TABLE ? titles[i].text : of->label, of->id,
                           ALIGN_RIGHT, IN_ALL};
    }
    columns[count++] = (table_column){"Best", "cheapest", ALIGN_LEFT, IN_ALL};
    page_gap(run->to);
    table_begin(&run->grid, run->to, columns, count);
    const bool ok = each_point(run, run->at->dials, false, write_row, err);
    table_end(&run->grid);
    return ok;
}

/* On the terminal, many options take several tables of about the same width. */
static bool write_table(sweep *run, tco_error *err)
{
    const size_t count = run->contenders->count;
    const size_t tables = run->to->format == FORMAT_TABLE ? (count - 1) / MOST_COSTS_ACROSS + 1 : 1;
    bool ok = true;
    for (size_t i = 0; ok && i < tables; i++) {
        run->first_shown = count * i / tables;
        run->end_shown = count * (i + 1) / tables;
        ok = write_columns(run, err);
    }
    return ok;
}

static void write_axis(page *to, const dial *of, size_t width)
{
    const size_t last = of->points - 1;
    const bool has_middle = last % 2 == 0 || of->list == NULL;
    dial thirds = *of;
    thirds.points = of->list == NULL ? 3 : of->points;
    const short_text labels[] = {
        dial_format(&thirds, dial_point(of, 0)),
        has_middle ? dial_format(&thirds, dial_point(&thirds, (thirds.points - 1) / 2))
                   : (short_text){""},
        dial_format(&thirds, dial_point(of, last))};
    chart_axis(to, AXIS_INDENT, width, labels);
}

/* At the chart's own resolution, whatever points the table has. */
static bool write_line_chart(sweep *run, const turn_list *turns, tco_error *err)
{
    dial across = run->at->dials[0];
    across.list = NULL;
    across.points = CHART_COLUMNS;
    if (!each_point(run, &across, false, NULL, err)) {
        return false;
    }
    chart_line lines[MAX_CONTENDERS];
    chart_mark marks[MAX_CROSSINGS];
    const size_t count =
        run->contenders->given_count > 1 ? run->contenders->given_count : run->contenders->count;
    for (size_t i = 0; i < count; i++) {
        lines[i] = (chart_line){contender_letter(&run->contenders->all[i]), run->points->usd[i]};
    }
    for (size_t i = 0; i < turns->count; i++) {
        const double at = turns->all[i].at;
        const double along = across.logarithmic
                                 ? log(at / across.low) / log(across.high / across.low)
                                 : (at - across.low) / (across.high - across.low);
        marks[i] = (chart_mark){along * (CHART_COLUMNS - 1), turns->all[i].usd};
    }
    chart_begin(run->to);
    chart_lines(run->to, lines, count, marks, turns->count);
    write_axis(run->to, &across, CHART_COLUMNS);
    report_legend(run->to, run->contenders);
    chart_end(run->to);
    return true;
}

static void write_map_cell(sweep *run, size_t index, const double *settings, const double *usd)
{
    const dial *dials = run->at->dials;
    buffer *out = &run->to->out;
    if (index % dials[0].points == 0) {
        buffer_printf(out, "%*.*s %s", AXIS_INDENT - 2, AXIS_INDENT - 2,
                      dial_format(&dials[1], settings[1]).text, run->to->unicode ? "│" : "|");
    }
    buffer_repeat(out, letter_of(run, lineup_winner(run->contenders, usd)).text,
                  MAP_WIDTH / dials[0].points);
    buffer_puts(out, (index + 1) % dials[0].points == 0 ? "\n" : "");
}

static bool write_map(sweep *run, tco_error *err)
{
    const dial *dials = run->at->dials;
    chart_begin(run->to);
    const bool ok = each_point(run, dials, dials[1].list == NULL, write_map_cell, err);
    write_axis(run->to, &dials[0], MAP_WIDTH / dials[0].points * dials[0].points);
    report_legend(run->to, run->contenders);
    chart_end(run->to);
    return ok;
}

static void write_turns(const sweep *run, const turn_list *turns)
{
    buffer *text = page_scratch(run->to);
    for (const turn *next = turns->all; next < turns->all + turns->count; next++) {
        buffer_printf(text, "%s%s is cheapest above ", text->length > 0 ? " " : "",
                      next->above == NO_CONTENDER ? "No given option"
                                                  : run->contenders->all[next->above].label);
        write_setting(&run->at->dials[0], next->at, text);
        buffer_printf(text, ", and %s below it.",
                      next->below == NO_CONTENDER ? "none"
                                                  : run->contenders->all[next->below].label);
    }
    buffer_puts(text, turns->count == 0 ? "The cheapest given option is the same throughout." : "");
    page_gap(run->to);
    page_paragraph(run->to, STYLE_STRONG, buffer_text(text));
}

static bool write_for_people(sweep *run, const turn_list *turns, tco_error *err)
{
    const dial *dials = run->at->dials;
    buffer *title = page_scratch(run->to);
    if (run->at->dial_count > 1) {
        buffer_printf(title, "The cheapest given option, by %s (across) and %s (down)",
                      dials[0].path, dials[1].path);
        page_heading(run->to, buffer_text(title));
        return write_map(run, err);
    }
    buffer_printf(title, "%s, by %s%s", run->at->open.contenders.measure,
                  dials[0].scaling ? "a factor on " : "", dials[0].path);
    page_heading(run->to, buffer_text(title));
    if (!write_table(run, err)) {
        return false;
    }
    if (dials[0].high == dials[0].low) {
        report_legend(run->to, run->contenders);
        return true;
    }
    if (!write_line_chart(run, turns, err)) {
        return false;
    }
    write_turns(run, turns);
    return true;
}

bool report_sweep(page *to, const comparison *base, probe *at, tco_error *err)
{
    const bool for_people = to->format == FORMAT_TABLE || to->format == FORMAT_MARKDOWN;
    if (for_people && at->dial_count > 1 && at->dials[0].points > MAP_WIDTH) {
        return fail(err, "a map has room for %d points across; give fewer, or use --format csv",
                    MAP_WIDTH);
    }
    const analysis_notes notes = {
        .base = base,
        .dials = at->dials,
        .dial_count = at->dial_count,
        .dial_size = sizeof(dial),
        .assumed_among = &at->open.contenders,
        .own = at->reaches_cost ? NULL : "No cost here depends on what was varied.",
        .ranks = true,
        .edited = at->open.result};
    sweep run = {to,
                 at,
                 &at->open.contenders,
                 malloc(sizeof(block)),
                 frame_value(&at->open.result->priced.values,
                             at->open.contenders.all[at->open.contenders.today].usd),
                 .json.out = &to->out};
    turn_list turns = {.count = 0};
    bool ok = (run.points != NULL || fail_memory(err)) &&
              (at->dial_count > 1 || to->format == FORMAT_CSV || turns_find(at, &turns, err));
    if (ok && for_people) {
        ok = write_for_people(&run, &turns, err);
        report_analysis_notes(to, NULL, notes);
    } else if (ok) {
        ok = to->format == FORMAT_JSON ? write_json(&run, &turns, notes, err)
                                       : write_table(&run, err);
    }
    free(run.points);
    return ok;
}
