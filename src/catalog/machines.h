/* The instance types of one market, and which can stand in for which. */
#ifndef CATALOG_MACHINES_H
#define CATALOG_MACHINES_H

#include "catalog/catalog.h"

typedef struct {
    catalog_item item;
    double vcpus, memory_gib;
    double local_ssd_gb;               /* NaN where it is not known */
    double usd_per_hour, dbu_per_hour; /* on demand, and without Photon */
    double photon_dbu_per_hour;        /* NaN where none is published */
    /* The rest is read from the name, by each cloud's convention. */
    char family[BUILTIN_NAME_BYTES]; /* the name without its size */
    uint8_t generation;
    bool arm, has_local_disk;
    bool special; /* its shape does not show what it is: it has GPUs or hard disks, or is a fleet */
} machine;

/* One for each of `builtin_items`. NULL when memory runs out. */
const machine *machines_list(const catalog *prices, const market *where, arena *memory);
/* NULL unless the market has a price, a DBU rate and a shape for that type. */
const machine *machine_named(const machine *all, const char *name);

static inline bool machine_is_offered(const machine *type)
{
    return type->item.name != NULL;
}

/* By the name, so the type need not be in the catalog. */
bool type_has_gpus(const char *type);
bool aws_type_is_arm(const char *name);

/* The same vCPUs, no less memory or local disk, and no older a generation. */
bool machine_can_replace(const machine *other, const machine *type);
/* Another size of the same family, with the same memory for each vCPU. */
bool machine_is_sibling(const machine *other, const machine *type);

#endif
