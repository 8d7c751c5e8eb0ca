/* A workbook that is being written: its model, where each term is, and its sheets. */
#ifndef REPORT_WORKBOOK_BOOK_H
#define REPORT_WORKBOOK_BOOK_H

#include <xlsxwriter.h>

#include "analysis/commit_prices.h"
#include "formula/blank_safe.h"
#include "formula/spreadsheet.h"
#include "import/book_format.h"
#include "model/ownership.h"

/* In the order of the tabs. Those from Ranking on are hidden. */
typedef enum {
    SHEET_SUMMARY,
    SHEET_WORKLOADS,
    SHEET_INPUTS,
    SHEET_OFFERS,
    SHEET_JOB,
    SHEET_PRICES,
    SHEET_FIXED,
    SHEET_NOTES,
    SHEET_RANKING,
    SHEET_TOTALS,
    SHEET_CLUSTER,
    SHEET_TODAY,
    SHEET_CHOSEN,
    SHEET_OPTION, /* + option */
    SHEET_PLAN = SHEET_OPTION + OPTION_COUNT,
    SHEET_SETUPS,
    SHEET_TYPES,
    SHEET_SCENARIO,
    SHEET_COUNT
} sheet_id;

typedef enum {
    ROLE_PLAIN,
    ROLE_INPUT,
    ROLE_ASSUMED, /* an input that holds an assumed value, as text */
    ROLE_FIXED,   /* holds what was exported, and is not to be changed */
    ROLE_STRONG,
    ROLE_SECTION,
    ROLE_HEADER,
    ROLE_LEAD,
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
    SHAPE_MONEY, /* in the currency that costs are shown in */
    SHAPE_WHOLE_MONEY,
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

enum { MAX_ENTRANTS = OPTION_COUNT + 2, SPARE_ROWS = 20 };

/* Past the model's tags: the workbook's own inputs, and other columns of Workloads. */
enum {
    TAG_MONTH = TAG_OWN,
    TAG_CHOICE,  /* move_to, or today's option where that is blank */
    TAG_RETYPED, /* a flag: the instance type is not the one that was exported */
    TAG_OFFER,   /* + offer x OFFER_PARTS + part */
    TAG_MOVE_TO = TAG_OFFER + BOOK_OFFER_COUNT * OFFER_PARTS, /* as it is typed */
    TAG_ADVISED,                                              /* and as it was exported */
    TAG_COST,                                                 /* + entrant */
    TAG_ORDER = TAG_COST + MAX_ENTRANTS, /* the row as exported, which a sort does not change */
    TAG_WORDS,                           /* its keys that are no numbers, as exported */
    TAG_ASSUMED,                         /* + tag: the number that stands for an assumed value */
    TAG_WRITTEN = TAG_ASSUMED + TAG_OWN, /* + key: that value's text, or the type, as exported */
    TAG_PLACEHOLDER = TAG_WRITTEN + KEY_COUNT,  /* + key: a flag, set where it has no range */
    TAG_EXPORTED = TAG_PLACEHOLDER + KEY_COUNT, /* + key: a rate that holds for that type alone */
    TAG_PAID_SHARE = TAG_EXPORTED + KEY_COUNT,  /* + key: of that type's on-demand price */
    TAG_COUNT = TAG_PAID_SHARE + KEY_COUNT
};

typedef struct {
    uint16_t tag;
    term_id id; /* TERM_ZERO for a column that no formula reads */
} workload_column;

/* An input that is assumed somewhere. Its cell holds text until a number is typed over that. */
typedef struct {
    const char **texts; /* by row; NULL for a fact */
    size_t default_row; /* the first that takes an assumed default; else the number of rows */
} assumption;

typedef struct {
    const char *label;
    option_id option; /* OPTION_NONE for today, and for the chosen moves */
    term covered, moved, unmeasured, late, newly_late; /* counts of workloads */
    term moving_usd;
    term assumed; /* a flag: the month's cost rests on an assumed value */
    const placement *placed;
    const plan_terms *years;
} entrant;

/* The scope of the mix's terms, and its id in names. */
#define CHOSEN "chosen"

/* A commit's offer. Its results are for today, and then for the chosen moves. */
typedef struct {
    term parts[OFFER_PARTS];
    term without_usd[2], with_usd[2], unused_usd[2], yearly_saving_usd[2];
} offer_terms;

/* All that picks a workload's prices, but for its instance type. */
typedef struct {
    const char *key;
    profile workload;
    const market *where;
    uint32_t group; /* the first set-up in which a type has the same prices */
} setup;

typedef struct {
    const char *name;
    uint32_t group;
    bool is_used;
} listed_type;

/* What the formulas look a workload's prices up in. */
typedef struct {
    LIST(setup) setups;
    LIST(listed_type) types;
    uint32_t *setup_of_row, *type_of_row;
    lxw_col_t columns[TAG_ASSUMED + TAG_OWN]; /* by tag, on the sheet of either; else 0 */
} look_ups;

/* It must not move once it is laid out. */
typedef struct {
    comparison *result; /* over the plan; its moves fill move_to */
    comparison *month;  /* by the month alone */
    ownership plan;
    scenario *widened;  /* with lines of other spend to fill in */
    evaluation *priced; /* of that, in a model that allows for every edit */
    size_t rows;        /* of workloads; the spare ones follow */
    const struct book_request *asked;
    restated_prices restated;                 /* for the offers */
    const char *month_verdict, *plan_verdict; /* each with its warnings */
    entrant entrants[MAX_ENTRANTS];           /* today first, and the chosen moves last */
    size_t entrant_count;
    offer_terms offers[BOOK_OFFER_COUNT];
    term moves_to[OPTION_COUNT]; /* counts of workloads */
    formula source;              /* the scenario's graph, with the workbook's own terms */
    term_id *copies;             /* by the scenario's id: the same term in `source` */
    assumption *assumptions[TAG_OWN];
    series bound[TAG_COUNT];
    blank_safe_graph model;
    frame values;
    bool *live;     /* by the model's id */
    series *stored; /* likewise: the values of inputs and names */
    place *places;  /* likewise */
    input_use uses[TAG_COUNT];
    workload_column columns[TAG_COUNT];
    lxw_format *headings[TAG_COUNT]; /* likewise by column */
    const char *has_workload;        /* see `spreadsheet` */
    LIST(key_id) settings;           /* the rows of Inputs; KEY_NONE for a section's title */
    lxw_col_t widths[SHEET_COUNT];   /* how many columns of terms there are, with the first */
    look_ups tables;
    LIST(listed_price) prices; /* the first is in row 1 */

    lxw_workbook *file;
    lxw_worksheet *sheets[SHEET_COUNT];
    lxw_format *formats[ROLE_COUNT][SHAPE_COUNT];
    lxw_format *assumed_look, *unsure_look;
    lxw_error error; /* the first */
    buffer text;     /* scratch space; its `failed` stands for all that ran out of memory */
    arena memory;
} book;

enum { TOTAL_COLUMN = 1, BAND_GIB_COLUMN = 3, SETUP_COLUMN = 1, TYPE_COLUMN = 2 };

static inline size_t book_all_rows(const book *in)
{
    return in->rows + SPARE_ROWS;
}

/* book_graph.c. Fills `source`, the entrants and the inputs' uses. False when memory runs out. */
bool book_make_graph(book *out);

/* workload_cells.c. A row may be a spare one, which has the defaults. */
bool has_text_column(const book *in, key_id key);
bool key_picks_prices(key_id key);
const char *workload_text(book *in, key_id key, size_t row);
double workload_number(const book *in, key_id key, size_t row);

/* assumed_cells.c */
/* Finds what is assumed of an input whose use is known. False when memory runs out. */
bool assumption_find(book *in, size_t tag);
/* The short form, in the unit of its cell; NULL where the price is not assumed. */
const char *assumed_price_text(book *in, const price *found);
/* The row whose assumption it has, which for a spare one is the default's; `rows` for none. */
static inline size_t assumed_row(const book *in, size_t tag, size_t row)
{
    return row < in->rows || in->assumptions[tag] == NULL ? row : in->assumptions[tag]->default_row;
}
static inline const char *assumed_text_at(const book *in, size_t tag, size_t row)
{
    row = assumed_row(in, tag, row);
    return in->assumptions[tag] != NULL && row < in->rows ? in->assumptions[tag]->texts[row] : NULL;
}
/* Whether Inputs has a cell for the key's default, from which workloads take it. */
static inline bool has_assumed_default(const book *in, size_t tag)
{
    return tag >= KEY_NAME && tag < KEY_COUNT && in->assumptions[tag] != NULL &&
           in->assumptions[tag]->default_row < in->rows;
}

/* layout.c. False when memory runs out. */
bool book_lay_out(book *out);

/* look_ups.c. All give false when memory runs out. */
bool look_ups_find(book *in);
/* Sets the rate's use and values. */
bool look_ups_bind(book *in, rate_id rate);
/* How many rows the table of that rate has, and the price in one. */
size_t look_ups_count(const book *in, rate_id rate);
price look_ups_price(const book *in, rate_id rate, size_t row);
bool look_ups_is_used(const book *in, rate_id rate, size_t row);
/* Without what MATCH takes for wildcards. The second does the same in a formula. */
const char *look_ups_key(book *in, const char *text);
const char *look_ups_key_formula(book *in, const char *text);

/* price_list.c */
bool prices_list(book *in);
/* Its row on Prices; 0 where it has none. */
uint32_t price_row(const book *in, const price *found);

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
/* Where Workloads has the tag; the sheet is SHEET_COUNT if it has no such column. */
place workload_place(const book *in, size_t tag);
/* The cell in the formula's own row. */
const char *workload_cell(book *in, size_t tag);
/* NULL without such a column. */
const char *workload_range(book *in, size_t tag);

static inline const node *book_node(const book *in, size_t id)
{
    return &in->model.graph.nodes[id];
}

/* Each takes a term of the scenario's graph, or of `source`. */
static inline term_id source_id(const book *in, term original)
{
    return original.graph == &in->source ? original.id : in->copies[original.id];
}

static inline term book_term(const book *in, term original)
{
    return in->model.terms[source_id(in, original)].value;
}

static inline size_t chosen_row(const book *in)
{
    return in->entrant_count - 1;
}

static inline option_set book_options(const book *in)
{
    return in->priced->terms.builder.current;
}

static inline bool book_has(const book *in, size_t id, sheet_id tab)
{
    return in->live[id] && in->places[id].tab == tab;
}

#endif
