#include "catalog/machines.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"

static uint8_t digit_at(const char *text)
{
    return (uint8_t)(*text >= '0' && *text <= '9' ? *text - '0' : 1);
}

static void name_family(machine *type, const char *size, size_t size_length)
{
    const char *name = type->item.name;
    (void)snprintf(type->family, sizeof type->family, "%.*s%s", (int)(size - name), name,
                   size + size_length);
}

static bool is_fleet(const char *name)
{
    return name_contains(name, "-fleet.");
}

/* The g of Graviton follows the generation, or a fleet's series: m6gd, mgd-fleet. */
/* By the clouds' own naming: g5 and p4d on AWS, the N series on Azure, a2 and g2 on GCP. */
bool type_has_gpus(const char *type)
{
    const char letter = name_fold(*type);
    return name_after(type, "Standard_N") != NULL ||
           ((letter == 'g' || letter == 'p' || (letter == 'a' && strchr(type, '.') == NULL)) &&
            type[1] >= '0' && type[1] <= '9');
}

bool aws_type_is_arm(const char *name)
{
    const char *before = is_fleet(name) ? name : name + strcspn(name, DIGITS ".");
    return *before != '\0' && *before != '.' && name_fold(before[1]) == 'g';
}

/* m6gd.2xlarge: series, generation, features and size. */
static void read_aws_name(machine *type)
{
    const char *name = type->item.name;
    const char *size = name + strcspn(name, ".");
    name_family(type, size, strlen(size));
    type->generation = digit_at(name + strcspn(name, DIGITS "."));
    type->arm = aws_type_is_arm(name);
    type->special = strchr("gpd", *name) != NULL || is_fleet(name);
}

/* Standard_E8ads_v5: series, size, features and generation. Before v4, each has a local disk. */
static void read_azure_name(machine *type)
{
    const char *name = type->item.name;
    const char *size = name + strcspn(name, DIGITS);
    const char *version = strstr(name, "_v");
    const size_t length = strcspn(size, "_");
    name_family(type, size, strspn(size, DIGITS));
    type->generation = version != NULL ? digit_at(version + 2) : 1;
    type->arm = memchr(size, 'p', length) != NULL;
    type->has_local_disk = type->generation < 4 || memchr(size, 'd', length) != NULL;
    type->special = strstr(name, "_N") != NULL || strstr(name, "_L") != NULL;
}

/* c4a-highmem-8-lssd: series, generation, processor, kind and size. */
static void read_gcp_name(machine *type)
{
    const char *name = type->item.name;
    const char *generation = name + strcspn(name, DIGITS);
    const char *size = name + strcspn(name, "-");
    size += strcspn(size, DIGITS);
    name_family(type, size, strspn(size, DIGITS));
    /* E2 is the economy series, and no match for the others of its number. */
    type->generation = *name == 'e' ? 1 : digit_at(generation);
    type->arm = *generation != '\0' && generation[1] == 'a';
    type->special = strchr("ag", *name) != NULL;
}

static machine describe(const catalog *prices, const market *where, const builtin_item *builtin)
{
    static void (*const read_name[])(machine *) = {
        [CLOUD_AWS] = read_aws_name, [CLOUD_AZURE] = read_azure_name, [CLOUD_GCP] = read_gcp_name};
    const catalog_item item = {builtin->name, builtin};
    machine type = {.vcpus = catalog_find(prices, where, PRICE_VCPU, item).value};
    if (isnan(type.vcpus)) {
        return type;
    }
    type.memory_gib = catalog_find(prices, where, PRICE_MEMORY, item).value;
    type.local_ssd_gb = catalog_find(prices, where, PRICE_LOCAL_SSD, item).value;
    type.usd_per_hour = catalog_find(prices, where, PRICE_VM, item).value;
    type.dbu_per_hour = catalog_find(prices, where, PRICE_DBU_RATE, item).value;
    type.photon_dbu_per_hour = catalog_find(prices, where, PRICE_JOBS_PHOTON_RATE, item).value;
    if (!isnan(type.memory_gib + type.usd_per_hour + type.dbu_per_hour)) {
        type.item = item;
        type.has_local_disk = type.local_ssd_gb > 0;
        read_name[where->cloud](&type);
    }
    return type;
}

const machine *machines_list(const catalog *prices, const market *where, arena *memory)
{
    machine *all = arena_alloc(memory, builtin_item_count, sizeof *all);
    for (size_t i = 0; all != NULL && i < builtin_item_count; i++) {
        all[i] = describe(prices, where, &builtin_items[i]);
    }
    return all;
}

const machine *machine_named(const machine *all, const char *name)
{
    const builtin_item *builtin = name != NULL ? catalog_item_named(name).builtin : NULL;
    const machine *found = builtin != NULL ? &all[builtin - builtin_items] : NULL;
    return found != NULL && machine_is_offered(found) ? found : NULL;
}

/* One size of disk is listed as both 474 and 475 GB. */
#define NEARLY 0.98

bool machine_can_replace(const machine *other, const machine *type)
{
    return other->vcpus == type->vcpus && machine_is_offered(other) && !other->special &&
           !type->special && other->memory_gib >= type->memory_gib &&
           other->generation >= type->generation &&
           (other->has_local_disk || !type->has_local_disk) &&
           !(other->local_ssd_gb < NEARLY * type->local_ssd_gb);
}

bool machine_is_sibling(const machine *other, const machine *type)
{
    return machine_is_offered(other) && strcmp(other->family, type->family) == 0 &&
           fabs(other->memory_gib / other->vcpus * type->vcpus / type->memory_gib - 1) < 0.15;
}
