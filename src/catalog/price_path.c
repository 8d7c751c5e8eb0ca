#include "catalog/price_path.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "catalog/overlay.h"

size_t band_number(const char *text)
{
    char *end = NULL;
    const unsigned long band = strtoul(text, &end, 10);
    return end > text && *end == '\0' && band < MAX_BANDS ? band : MAX_BANDS;
}

static price_kind kind_written(const char *key, price_notation written)
{
    size_t kind = 0;
    while (kind < PRICE_KIND_COUNT &&
           (price_kinds[kind].written != written || !name_equal(price_kinds[kind].key, key))) {
        kind++;
    }
    return (price_kind)kind;
}

static void identify(price_path *path)
{
    const char *const *parts = path->parts;
    path->item = parts[path->count > 1];
    if (path->count == 3 && name_equal(parts[0], overlay_keys[OVERLAY_INSTANCES])) {
        path->kind = kind_written(parts[2], WRITTEN_IN_INSTANCE);
    } else if (path->count == 3 && name_equal(parts[0], overlay_keys[OVERLAY_BANDS])) {
        path->item = band_names[band_number(parts[1])];
        for (size_t i = 0; overlay_band_keys[i] != NULL && path->item != NULL; i++) {
            path->kind = name_equal(parts[2], overlay_band_keys[i])
                             ? (price_kind)(PRICE_BAND_UP_TO + i)
                             : path->kind;
        }
    } else if (path->count < 3) {
        path->kind = kind_written(parts[0], path->count == 1 ? WRITTEN_ALONE : WRITTEN_BY_ITEM);
    }
    if (path->count == 1 && path->kind != PRICE_KIND_COUNT) {
        path->item = price_kinds[path->kind].items[0];
    }
}

/* The middle part may be an instance type, which has dots of its own. */
bool price_path_parse(const char *path, price_path *out, tco_error *err)
{
    if (strlen(path) >= sizeof out->text) {
        return fail(err, "the path is too long");
    }
    *out = (price_path){.parts = {out->text}, .count = 1, .kind = PRICE_KIND_COUNT};
    memcpy(out->text, path, strlen(path) + 1);
    char *first = strpbrk(out->text, ".[");
    char *last = first == NULL ? NULL : strrchr(first + 1, '.');
    if (first != NULL) {
        *first = '\0';
        out->parts[out->count++] = first + 1;
        first[1 + strcspn(first + 1, "]")] = '\0';
    }
    if (last != NULL) {
        *last = '\0';
        out->parts[out->count++] = last + 1;
    }
    identify(out);
    return out->count == 1 || out->kind != PRICE_KIND_COUNT ||
           !name_equal(out->text, overlay_keys[OVERLAY_INSTANCES]) ||
           fail(err, "expected prices.instances.TYPE.KEY, with a key such as vm_usd_per_hour");
}

bool price_path_parse_one(const char *path, price_path *out, tco_error *err)
{
    return price_path_parse(path, out, err) &&
           (out->kind != PRICE_KIND_COUNT ||
            fail(err, "name one price, as prices.usd_per_dbu.jobs does; `prices` lists them"));
}

price catalog_find_path(const catalog *prices, const market *where, const price_path *path)
{
    if (price_kinds[path->kind].written != WRITTEN_IN_BAND) {
        return catalog_find(prices, where, path->kind, catalog_item_named(path->item));
    }
    band_table bands;
    catalog_bands(prices, where, &bands);
    const size_t band = band_number(path->parts[1]);
    if (band >= bands.count) {
        return (price){.value = NAN, .kind = path->kind};
    }
    return path->kind == PRICE_BAND_UP_TO ? bands.up_to[band] : bands.usd_per_gib[band];
}

bool price_path_covers(const price_path *path, const price *candidate)
{
    const price_kind_info *kind = &price_kinds[candidate->kind];
    const char *first = path->parts[0];
    if (*first == '\0') {
        return true;
    }
    if (kind->written == WRITTEN_IN_BAND) {
        return name_equal(first, overlay_keys[OVERLAY_BANDS]);
    }
    if (path->kind != PRICE_KIND_COUNT) {
        return path->kind == candidate->kind && name_equal(path->item, candidate->item);
    }
    return name_equal(first, kind->written == WRITTEN_IN_INSTANCE ? overlay_keys[OVERLAY_INSTANCES]
                                                                  : kind->key);
}

void price_path_write(const price *of, buffer *out)
{
    const price_kind_info *kind = &price_kinds[of->kind];
    if (kind->written == WRITTEN_ALONE) {
        buffer_printf(out, "prices.%s", kind->key);
    } else if (kind->written == WRITTEN_BY_ITEM) {
        buffer_printf(out, "prices.%s.%s", kind->key, of->item);
    } else if (kind->written == WRITTEN_IN_INSTANCE) {
        buffer_printf(out, "prices.%s.%s.%s", overlay_keys[OVERLAY_INSTANCES], of->item, kind->key);
    }
    for (size_t band = 0; kind->written == WRITTEN_IN_BAND && band < MAX_BANDS; band++) {
        if (strcmp(of->item, band_names[band]) == 0) {
            buffer_printf(out, "prices.%s.%zu.%s", overlay_keys[OVERLAY_BANDS], band,
                          overlay_band_keys[of->kind - PRICE_BAND_UP_TO]);
        }
    }
}
