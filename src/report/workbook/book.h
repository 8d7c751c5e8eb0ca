/* A workbook that is being written: its model, where each term is, and its sheets. */
#ifndef REPORT_WORKBOOK_BOOK_H
#define REPORT_WORKBOOK_BOOK_H

#include <xlsxwriter.h>

#include "formula/definite.h"
#include "formula/spreadsheet.h"
#include "model/comparison.h"

/* In the order of the tabs. */
typedef enum {
    SHEET_SUMMARY,
    SHEET_INPUTS,
    SHEET_WORKLOADS,
    SHEET_PRICES,
    SHEET_RANKING,
    SHEET_TOTALS,
    SHEET_CLUSTER,
    SHEET_TODAY,
    SHEET_OPTION, /* + option */
    SHEET_PLAN = SHEET_OPTION + OPTION_COUNT,
    SHEET_FIXED,
    SHEET_NOTES,
    SHEET_COUNT
} sheet_id;

typedef enum {
    ROLE_PLAIN,
    ROLE_INPUT,
    ROLE_FIXED, /* holds what was exported, and is not to be changed */
    ROLE_STRONG,
    ROLE_HEADER,
    ROLE_TITLE,
    ROLE_COUNT
} cell_role;

typedef enum {
    SHAPE_TEXT,
    SHAPE_WRAPPED,
    SHAPE_GENERAL,
    SHAPE_WHOLE,
    SHAPE_NUMBER,
    SHAPE_USD,
    SHAPE_WHOLE_USD,
    SHAPE_PRICE,
    SHAPE_SHARE,
    SHAPE_HOURS,
    SHAPE_GIB,
    SHAPE_COUNT
} cell_shape;

/* Rows and columns count from 0. A column's values start in row 1, under its header. */
typedef struct {
    sheet_id tab;
    lxw_row_t row;
    lxw_col_t col;
    const char *name; /* that the workbook defines for it; else NULL */
} place;

typedef struct {
    price found;
    uint32_t factors[2]; /* the numbers of the prices with which it lapses; else 0 */
} listed_price;

typedef struct {
    uint16_t tag; /* a key; or a rate, whose column has a flag or the number of a price */
    term_id id;   /* TERM_ZERO for a column that no formula reads */
} workload_column;

typedef struct {
    const char *label;
    option_id option; /* OPTION_NONE for today, where no one option is today */
    term covered, moved, assumed, late;
    const placement *placed;
    const plan_terms *years;
} entrant;

/* It must not move once it is laid out. */
typedef struct {
    comparison *result;
    entrant entrants[OPTION_COUNT + 1]; /* today first */
    size_t entrant_count;
    definite model;
    frame values;
    bool *live;     /* by the model's id */
    series *stored; /* likewise: the values of inputs and names */
    place *places;  /* likewise */
    input_use uses[TAG_OWN];
    workload_column columns[TAG_OWN];
    lxw_col_t widths[SHEET_COUNT]; /* how many columns of terms there are, with the first */
    listed_price *prices;          /* the first has number 1 */
    size_t price_count;
    uint32_t *price_numbers[RATE_COUNT]; /* by profile; 0 for none */

    lxw_workbook *file;
    lxw_worksheet *sheets[SHEET_COUNT];
    lxw_format *formats[ROLE_COUNT][SHAPE_COUNT];
    lxw_error error; /* the first */
    buffer text;     /* scratch space; its `failed` stands for all that ran out of memory */
    arena memory;
} book;

enum { PRICE_COLUMN = 2, INPUT_COLUMN = 1, TOTAL_COLUMN = 1, BAND_GIB_COLUMN = 3 };

/* layout.c. False when memory runs out. */
bool book_lay_out(book *out);

/* price_list.c */
input_use rate_use(const book *in, rate_id rate);
bool prices_list(book *in);

/* references.c */
const char *sheet_name(sheet_id id);
/* What the workbook calls the cell of a key or a price: discount_dbu for discounts.dbu. */
const char *defined_name(book *in, const char *path);
/* Stands for the formula's own row. */
#define THIS_ROW "\1"
/* As a formula on `from` has it; SHEET_COUNT for one on any sheet. */
void write_place(const book *in, place at, axis along, extent how, sheet_id from, buffer *out);
void write_term(const book *in, term_id id, sheet_id from, buffer *out);
void write_term_in_words(const book *in, term_id id, buffer *out);
const char *column_range(book *in, place at, axis along);

static inline const node *book_node(const book *in, size_t id)
{
    return &in->model.graph.nodes[id];
}

/* What a term of the scenario's own graph has become. */
static inline term book_term(const book *in, term original)
{
    return in->model.terms[original.id].value;
}

static inline bool book_has(const book *in, size_t id, sheet_id tab)
{
    return in->live[id] && in->places[id].tab == tab;
}

#endif
