/* The Summary's two charts, and the cells that they are drawn from. */
#include "report/book_file.h"
#include "report/chart_cache.h"
#include "report/workbook/sheets.h"

enum { CHART_PIXELS = 430, USUAL_PIXELS = 480, GRID_COLOUR = 0xE3E3E3, PLAN_POINTS = 12 };
enum { TITLE_POINTS = 11, LABEL_POINTS = 8 };

/* Room for two lines in each bar's label; with less, a spreadsheet drops every other one. */
#define CHART_HEIGHT_SCALE 1.35

/* Okabe and Ito's colours, which the colour-blind can tell apart. */
static const lxw_color_t colours[] = {0x0072B2, 0x56B4E9, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00};

static void finish(book *in, lxw_chart *chart, lxw_chart_axis *usd, const char *title,
                   lxw_row_t row, int32_t left_pixels)
{
    lxw_chart_font small = {.size = LABEL_POINTS};
    chart_title_set_name(chart, title);
    chart_title_set_name_font(chart, &(lxw_chart_font){.size = TITLE_POINTS, .color = INK_COLOUR});
    chart_axis_set_num_format(usd, book_number_format(book_currency(in), "$#,##0").text);
    chart_axis_major_gridlines_set_line(usd, &(lxw_chart_line){.color = GRID_COLOUR});
    chart_axis_set_num_font(chart->x_axis, &small);
    chart_axis_set_num_font(chart->y_axis, &small);
    chart_legend_set_font(chart, &small);
    lxw_chart_options where = {.x_offset = left_pixels,
                               .y_offset = LINE_POINTS / 2,
                               .x_scale = (double)CHART_PIXELS / USUAL_PIXELS,
                               .y_scale = CHART_HEIGHT_SCALE};
    book_check(in, worksheet_insert_chart_opt(in->sheets[SHEET_SUMMARY], row, 0, chart, &where));
}

static void cache(book *in, lxw_series_range *range, fact value)
{
    const bool is_text = value.text != NULL && (*value.text != '\0' || range->has_string_cache);
    in->text.failed =
        !chart_cache_add(range, value.number, is_text ? value.text : NULL) || in->text.failed;
}

/* Over `count` rows from the pen's, by their first column. NULL when memory runs out. */
static lxw_chart_series *add_series(const pen *data, lxw_chart *chart, lxw_col_t col, size_t count)
{
    const lxw_row_t last = data->at.row + (lxw_row_t)count - 1;
    lxw_chart_series *added = chart_add_series(chart, NULL, NULL);
    if (added != NULL) {
        chart_series_set_categories(added, sheet_name(data->at.tab), data->at.row, 0, last, 0);
        chart_series_set_values(added, sheet_name(data->at.tab), data->at.row, col, last, col);
    }
    data->in->text.failed = data->in->text.failed || added == NULL;
    return added;
}

/* The chosen moves come first, and then the lines of the Summary's table. */
static fact bar_cell(book *in, const ranking *ranked, size_t bar, ranked_column col)
{
    if (bar == 0) {
        return ranked->cells[chosen_row(in)][col];
    }
    const fact which = ranked->lines[bar - 1];
    return fact_when(in, fact_is_number(in, which), ranked_cell(in, ranked, col, which));
}

static void add_items(pen *data, const ranking *ranked, lxw_chart *chart)
{
    book *in = data->in;
    size_t count = 1;
    bool is_paid_for[CATEGORY_COUNT] = {true, false, true};
    for (size_t row = 0; row < chosen_row(in); row++) {
        count += !isnan(ranked->cells[row][RANKED_LINE].number);
        for (size_t part = 0; part < CATEGORY_COUNT; part++) {
            is_paid_for[part] =
                is_paid_for[part] || ranked->cells[row][RANKED_ITEM + part].number > 0 ||
                (part == CATEGORY_QUANTON && option_is(in->entrants[row].option, TRAIT_QUANTON));
        }
    }
    lxw_chart_series *bars[CATEGORY_COUNT] = {NULL};
    for (size_t part = 0; part < CATEGORY_COUNT; part++) {
        bars[part] =
            is_paid_for[part] ? add_series(data, chart, (lxw_col_t)(part + 1), count) : NULL;
        if (bars[part] != NULL) {
            chart_series_set_name(bars[part], ranked_title((ranked_column)(RANKED_ITEM + part)));
            chart_series_set_fill(bars[part], &(lxw_chart_fill){.color = colours[part]});
        }
    }
    for (size_t bar = 0; bar < count; bar++, pen_down(data, 1)) {
        const fact label = bar_cell(in, ranked, bar, RANKED_SHOWN);
        fact_put(data, ROLE_PLAIN, SHAPE_TEXT, label);
        for (size_t part = 0; part < CATEGORY_COUNT; part++) {
            const fact usd =
                fact_shown(in, bar_cell(in, ranked, bar, (ranked_column)(RANKED_ITEM + part)));
            fact_put(data, ROLE_PLAIN, SHAPE_MONEY, usd);
            if (bars[part] != NULL) {
                cache(in, bars[part]->categories, label);
                cache(in, bars[part]->values, usd);
            }
        }
    }
    chart_axis_set_reverse(chart->y_axis);
    chart_axis_set_interval_unit(chart->y_axis, 1);
    chart_axis_set_label_position(chart->x_axis, LXW_CHART_AXIS_LABEL_POSITION_HIGH);
    chart_legend_set_position(chart, LXW_CHART_LEGEND_BOTTOM);
    chart_set_series_gap(chart, 60);
}

/* At months that are spread over the plan, however long that is made. With no move to show as it is
 * exported, it shows the cost. */
static void add_plan(pen *data, lxw_chart *chart, bool shows_saving)
{
    book *in = data->in;
    const fact months = input_fact(in, KEY_PLAN_MONTHS);
    const lxw_row_t first = data->at.row + 1;
    lxw_chart_series *columns = add_series(data, chart, 1, PLAN_POINTS);
    for (uint32_t point = 1; columns != NULL && point <= PLAN_POINTS; point++, pen_down(data, 1)) {
        const fact month = {BOOK_TEXT(in, "ROUNDUP(%s*ROWS(A$%u:A%u)/ROWS(A$%u:A$%u),0)",
                                      months.formula, first, data->at.row + 1, first,
                                      first + PLAN_POINTS - 1),
                            ceil(months.number * point / PLAN_POINTS), NULL};
        const char *own_month = BOOK_TEXT(in, "A%u", data->at.row + 1);
        const size_t row = (size_t)fmin(month.number, (double)in->values.rows[AXIS_MONTH]) - 1;
        const fact today =
            fact_at(in, book_term(in, in->entrants[0].years->cumulative_usd), own_month, row);
        const fact chosen = fact_at(
            in, book_term(in, in->entrants[chosen_row(in)].years->cumulative_usd), own_month, row);
        const fact usd =
            fact_when(in, MOVES_ARE_PRICED,
                      fact_shown(in, shows_saving ? fact_minus(in, today, chosen) : chosen));
        fact_put(data, ROLE_PLAIN, SHAPE_WHOLE, fact_when(in, CHECKS_PASS, month));
        fact_put(data, ROLE_PLAIN, SHAPE_MONEY, usd);
        cache(in, columns->categories, month);
        cache(in, columns->values, usd);
    }
    if (columns != NULL) {
        const item_category part = shows_saving ? CATEGORY_QUANTON : CATEGORY_MACHINES;
        chart_series_set_fill(columns, &(lxw_chart_fill){.color = colours[part]});
    }
    chart_axis_set_name(chart->x_axis, "Month");
    chart_axis_set_name_font(chart->x_axis, &(lxw_chart_font){.size = LABEL_POINTS});
    chart_axis_set_label_position(chart->x_axis, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    chart_legend_set_position(chart, LXW_CHART_LEGEND_NONE);
    chart_set_series_gap(chart, 40);
}

void add_charts(pen *data, const ranking *ranked, lxw_row_t row)
{
    book *in = data->in;
    lxw_chart *items = workbook_add_chart(in->file, LXW_CHART_BAR_STACKED);
    lxw_chart *months = workbook_add_chart(in->file, LXW_CHART_COLUMN);
    if (items == NULL || months == NULL) {
        in->text.failed = true;
        return;
    }
    const bool has_moves = in->result->advised.move_count > 0;
    pen_down(data, 1);
    pen_heading(data, (heading){"Figures of the charts", 0}, SHAPE_TEXT);
    pen_down(data, 1);
    add_items(data, ranked, items);
    finish(in, items, items->x_axis, "A month of the workloads, by what is paid for", row, 0);
    add_plan(data, months, has_moves);
    finish(in, months, months->y_axis,
           has_moves ? "What the moves will have saved in all"
                     : "What the plan will have cost in all",
           row, CHART_PIXELS + 2);
}
