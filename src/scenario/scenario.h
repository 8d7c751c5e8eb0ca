/* A scenario as the user gave it. Reading and editing check each value by itself;
 * scenario_resolve() checks how they fit together, so that edits may come in any order. */
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include "base/file.h"
#include "base/index.h"
#include "catalog/catalog.h"
#include "scenario/mistakes.h"
#include "scenario/sheet.h"

enum { MAX_WORKLOADS = 1000000, CSV_MAX_MIB = 256, SCENARIO_MAX_MIB = 256 };

/* What a scenario was read from. The texts of a CSV's cells may point into it. */
typedef struct {
    cJSON *document; /* from json_list_parse() */
    char *csv_cells;
    const char *json_text, *csv_text; /* as they were read, if they were to be kept; else NULL */
    size_t rows;
} scenario_origin;

/* Work that is in no total or, with a `field`, one setting of a workload that costs money and is
 * not priced. All but the name may be NULL. */
typedef struct {
    const char *name, *field, *because;
    const char *fingerprint; /* differs whenever what was left out does */
} left_out_entry;

/* A path under "prices." that an edit has set. A file does not keep these. */
typedef struct set_price {
    const struct set_price *next;
    const char *path;
} set_price;

/* What an edit did beyond its own key, that a report must tell. Each is a bit. */
typedef enum {
    EFFECT_NONE,
    EFFECT_PAID_CARRIED = 1U << 0U,  /* paid rates became assumed shares, for other machines */
    EFFECT_PAID_GAVE_WAY = 1U << 1U, /* to another way of buying them */
    EFFECT_PAID_LOST = 1U << 2U,     /* they could not be carried over */
    EFFECT_DISK_GAVE_WAY = 1U << 3U
} side_effect;

typedef struct {
    const char *file;
    uint32_t version;    /* of the format, as the file has it */
    const catalog *base; /* lent */
    sheet settings, defaults, workloads;
    cJSON *prices; /* its overlay, or NULL */
    const set_price *set_prices;
    const left_out_entry *left_out;
    size_t left_out_count;
    bool left_out_edited;
    row_index names;
    bool has_uncertain;
    bool dbus_at_list; /* as the catalog has it; no file says so */
    bool numbers_only; /* plain amounts may lack their texts, so it cannot be written out */
    bool edited[KEY_COUNT];
    size_t left_unscaled[KEY_COUNT]; /* workloads that the key's last edit had no value for */
    size_t lapsed_rates;             /* own rates that edits of `instance` have removed */
    uint32_t side_effects;           /* of its edits */
    mistake_list *mistakes;          /* lent; may be NULL */
    scenario_origin origin;
    bool derived; /* so the origin is lent */
    bool owns_names, owns_prices;
    arena memory;
    arena row_memory; /* of the columns that the last added or removed workload made anew */
} scenario;

typedef struct {
    const char *json;
    const char *name;         /* for messages */
    const char *directory;    /* holds the CSV of workloads; with NULL, no file is opened */
    const char *csv;          /* if not NULL, read in place of that file */
    bool keep_texts;          /* so that it can be saved again */
    bool numbers_only;        /* it will be priced, but neither quoted nor written out */
    const file_source *files; /* where the CSV is looked for; may be NULL */
    /* If not NULL, it takes each mistake in a key or a value, and the reading goes on without that.
     */
    mistake_list *mistakes;
} scenario_text;

/* Call scenario_free() whether or not these succeed. */
bool scenario_parse(scenario *out, const catalog *base, const scenario_text *text, tco_error *err);
/* The file is `how.name`. A table of workloads is a scenario too. */
bool scenario_load(scenario *out, const catalog *base, scenario_text how, tco_error *err);
/* A copy to edit, which shares whatever it does not change. `from` must outlive it, unedited. */
void scenario_derive(scenario *out, const scenario *from);
void scenario_free(scenario *state);

/* Whether a workload's other keys can keep it from inheriting this one. */
bool scenario_has_rivals(const scenario *state, key_id key);
/* The sheet that a workload takes the key from: its own, the defaults, or NULL for neither. */
const sheet *scenario_source(const scenario *state, key_id key, size_t row);
/* With defaults and fallbacks. For a key of the scenario itself, `row` means nothing. */
cell scenario_get(const scenario *state, key_id key, size_t row);
/* What a workload would have that gave no key. */
static inline cell scenario_default(const scenario *state, key_id key)
{
    return sheet_has(&state->defaults, key, 0) ? sheet_get(&state->defaults, key, 0)
                                               : (cell){fields[key].fallback, NULL};
}
/* The number of scenario_get(), with its range if it is uncertain. */
figure scenario_figure(const scenario *state, key_id key, size_t row);
/* The cell's value_form(). */
uint8_t scenario_form(const scenario *state, key_id key, size_t row);
/* Whether the value is assumed and has no range, so that it could be anything. */
bool scenario_is_placeholder(const scenario *state, key_id key, size_t row);
bool scenario_edited(const scenario *state, key_id key, size_t row);
option_id scenario_current(const scenario *state, size_t row);

/* Where work is priced, as the scenario names it. A NULL region is the cloud's default. */
typedef struct {
    cloud_id cloud;
    tier_id tier;
    const char *region;
} market_name;

market_name scenario_market(const scenario *state); /* of workloads without their own */
market_name scenario_market_of(const scenario *state, size_t row);

/* False only where no workload has the key, of its own or from the defaults. */
static inline bool scenario_may_give(const scenario *state, key_id key)
{
    return state->workloads.columns[key].numbers != NULL || sheet_has(&state->defaults, key, 0);
}

static inline bool scenario_has_own_markets(const scenario *state)
{
    return scenario_may_give(state, KEY_OWN_CLOUD) || scenario_may_give(state, KEY_OWN_REGION) ||
           scenario_may_give(state, KEY_OWN_TIER);
}

/* False only where no workload has any of the paid keys. */
bool scenario_has_paid_keys(const scenario *state);
/* Whether the workload has a paid rate or share for its workers. */
bool scenario_is_paid(const scenario *state, size_t row);
/* Whether a paid rate or share is used in place of that key of the workload. */
bool scenario_paid_replaces(const scenario *state, key_id key, size_t row);

/* The forms that the key may have anywhere in the scenario. */
static inline uint8_t scenario_forms(const scenario *state, key_id key)
{
    return state->settings.columns[key].forms | state->defaults.columns[key].forms |
           state->workloads.columns[key].forms;
}

/* A scenario has few of the keys, so work that is done for each row walks only those. */
typedef struct {
    size_t count;
    key_id keys[KEY_COUNT - KEY_NAME];
} key_list;

/* The workload keys that either may give, in order. The two may be the same. */
key_list scenario_keys(const scenario *one, const scenario *other);

static inline const char *scenario_name(const scenario *state, size_t row)
{
    return state->workloads.columns[KEY_NAME].texts[row];
}

/* Builds `names`, and fails where two are the same. */
bool scenario_index_names(scenario *state, tco_error *err);
/* How many bytes of a name an imported workload keeps. */
size_t workload_name_length(const char *name);
bool scenario_has_workload(const scenario *state, const char *name, size_t *row);
bool scenario_find_workload(const scenario *state, const char *name, size_t *row, tco_error *err);

/* As --set takes it, and naming the place that the workload takes the value from. */
void scenario_write_path(const scenario *state, key_id key, size_t row, buffer *out);

/* For the readers of a scenario's sections. */
bool scenario_read_cell(scenario *state, sheet *table, key_id key, size_t row, const cJSON *json,
                        tco_error *err);

/* Puts the file, and the key's path or line and column, before the message. With KEY_NONE, or a
 * key that is not given, it names the workload. Returns false. */
bool scenario_fail_at(const scenario *state, key_id key, size_t row, tco_error *err);

/* NULL where there are no rates. */
static inline const exchange_rates *scenario_exchange(const scenario *state)
{
    return state->base != NULL ? state->base->exchange : NULL;
}

#endif
