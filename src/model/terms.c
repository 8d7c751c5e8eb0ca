#include "model/terms.h"

const item_info item_kinds[ITEM_COUNT] = {
    [ITEM_VM] = {"vm", "machines", "node-hour", "machine_hours", "vm_usd", "total_machine_hours",
                 "total_vm_usd"},
    [ITEM_DISK] = {"disk", "disks", "GiB-month", "disk_gib_months", "disk_usd",
                   "total_disk_gib_months", "total_disk_usd"},
    [ITEM_DBU] = {"dbu", "DBUs", "DBU", "dbus", "dbu_usd", "total_dbus", "total_dbu_usd"},
    [ITEM_EMR] = {"emr", "EMR fee", "node-hour", "emr_node_hours", "emr_usd",
                  "total_emr_node_hours", "total_emr_usd"},
    [ITEM_DATAPROC] = {"dataproc", "Dataproc fee", "vCPU-hour", "dataproc_vcpu_hours",
                       "dataproc_usd", "total_dataproc_vcpu_hours", "total_dataproc_usd"},
    [ITEM_VCPU] = {"vcpu", "vCPUs", "vCPU-hour", "vcpu_hours", "vcpu_usd", "total_vcpu_hours",
                   "total_vcpu_usd"},
    [ITEM_MEMORY] = {"memory", "memory", "GB-hour", "gb_hours", "memory_usd", "total_gb_hours",
                     "total_memory_usd"},
    [ITEM_CAPACITY] = {"capacity", "capacity units", "CU-hour", "cu_hours", "capacity_usd",
                       "total_cu_hours", "total_capacity_usd"},
    [ITEM_QUANTON] = {"quanton", "fee", "GiB", "gib", "fee_share_usd", "total_gib", "fee_usd"},
};

bool vocabulary_init(vocabulary *words, size_t band_count, size_t max_terms)
{
    *words = (vocabulary){.band_count = band_count};
    return formula_init(&words->graph, max_terms);
}

static term tagged(vocabulary *words, size_t tag, bool per_workload, const char *name,
                   const char *unit)
{
    if (words->inputs[tag] == TERM_ZERO) {
        const axis along = per_workload ? AXIS_WORKLOAD : AXIS_NONE;
        words->inputs[tag] = input(&words->graph, along, name, unit, (uint16_t)tag).id;
    }
    return (term){&words->graph, words->inputs[tag]};
}

term key_term(vocabulary *words, key_id id)
{
    if ((words->absent & key_bit(id)) != 0) {
        return constant(&words->graph, 0);
    }
    return tagged(words, id, id >= KEY_NAME, fields[id].path, fields[id].unit);
}

term rate_term(vocabulary *words, rate_id id)
{
    return tagged(words, TAG_RATE + id, id < (rate_id)WORKLOAD_RATE_COUNT, rate_name(id),
                  rate_unit(id));
}

term is_on(vocabulary *words, option_id option)
{
    formula *graph = &words->graph;
    if (!option_in(words->current, option) || words->current == 1U << (uint32_t)option) {
        return constant(graph, option_in(words->current, option) ? 1 : 0);
    }
    return is_equal(key_term(words, KEY_CURRENT), constant(graph, option));
}

term is_on_else_first(vocabulary *words, option_id option)
{
    const bool first = (words->current & ((1U << (uint32_t)option) - 1)) == 0;
    return first ? constant(&words->graph, 1) : is_on(words, option);
}

term shared_term(vocabulary *words, term *defined, term (*define)(vocabulary *))
{
    if (defined->graph == NULL) {
        const uint8_t scope = words->graph.scope;
        words->graph.scope = 0;
        *defined = define(words);
        words->graph.scope = scope;
    }
    return *defined;
}

static term named_constant(vocabulary *words, term *defined, const char *name, const char *unit,
                           double value)
{
    if (defined->graph == NULL) {
        *defined = named(name, unit, constant(&words->graph, value));
        words->graph.nodes[defined->id].scope = 0;
    }
    return *defined;
}

term hours_per_month(vocabulary *words)
{
    return named_constant(words, &words->hours_per_month, "hours_per_month", "h", HOURS_PER_MONTH);
}

term months_per_year(vocabulary *words)
{
    return named_constant(words, &words->months_per_year, "months_per_year", "months",
                          MONTHS_PER_YEAR);
}

term same_cost(vocabulary *words)
{
    return named_constant(words, &words->same_cost, "tie_tolerance", "", SAME_COST);
}
