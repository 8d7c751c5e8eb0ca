/* A workload's size, runtimes and hourly rates, which all options share. */
#include "model/terms.h"

static term quanton_runtime(vocabulary *words, option_id option, key_id both_options)
{
    return option_is(option, TRAIT_QUANTON) ? key_term(words, both_options)
                                            : constant(&words->graph, NAN);
}

static term today_runtime(vocabulary *words)
{
    const term plain = otherwise(key_term(words, KEY_RUNTIME),
                                 over(key_term(words, KEY_NODE_HOURS), words->nodes));
    term today = constant(&words->graph, NAN);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_in(words->current, option)) {
            const term own = otherwise(otherwise(key_term(words, runtime_key(option)), plain),
                                       quanton_runtime(words, option, KEY_RUNTIME_QUANTON));
            today = choose(is_on_else_first(words, option), own, today);
        }
    }
    return because("it has no runtime for today's option; give that option one, or correct current",
                   today);
}

void cluster_define(vocabulary *words, option_set current)
{
    const term one = constant(&words->graph, 1);
    const term size =
        otherwise(key_term(words, KEY_NODES), plus(key_term(words, KEY_WORKERS), one));
    const term by_node_hours = is_known(key_term(words, KEY_NODE_HOURS));
    words->current = current;
    words->sized = either(is_known(size), negated(by_node_hours));
    /* Node-hours alone are priced as one node that runs for them all. */
    words->nodes = named("nodes", "nodes",
                         because("it has no size; give nodes or workers, or node_hours",
                                 choose(words->sized, size, one)));
    words->workers = named("workers", "nodes",
                           otherwise(key_term(words, KEY_WORKERS), minus(words->nodes, one)));
    words->today_runtime = named("today_runtime", "h", today_runtime(words));
}

term supplied_runtime(vocabulary *words, option_id option)
{
    const term today = is_on(words, option);
    if (today.id == TERM_ONE) {
        return words->today_runtime;
    }
    const term runtime = otherwise(key_term(words, runtime_key(option)),
                                   quanton_runtime(words, option, KEY_RUNTIME_QUANTON));
    /* Work that is on Quanton already gains nothing from Quanton's speed-up. */
    term of_both = quanton_runtime(words, option, KEY_SPEEDUP_QUANTON);
    for (option_id twin = 0; twin < OPTION_COUNT; twin++) {
        if (twin != option && option_is(twin, TRAIT_QUANTON)) {
            of_both = choose(is_on(words, twin), constant(&words->graph, NAN), of_both);
        }
    }
    const term speedup = otherwise(key_term(words, speedup_key(option)), of_both);
    return choose(today, words->today_runtime,
                  otherwise(runtime, over(words->today_runtime, speedup)));
}

/* A reservation is paid all month, so the hours that are used carry the rest. */
term as_bought(vocabulary *words, term on_demand, term reserved)
{
    const term is_reserved =
        negated(is_equal(key_term(words, KEY_VM_PRICING), constant(&words->graph, VM_ON_DEMAND)));
    return choose(is_reserved, over(reserved, key_term(words, KEY_RESERVED_USE)), on_demand);
}

term as_worker(vocabulary *words, term on_demand, term bought)
{
    const term spot = key_term(words, KEY_SPOT_DISCOUNT);
    return choose(is_less(constant(&words->graph, 0), spot), times(on_demand, one_minus(spot)),
                  bought);
}

static term define_usd_per_hour(vocabulary *words)
{
    const term own = key_term(words, KEY_VM_USD_PER_HOUR);
    const term on_demand = otherwise(own, rate_term(words, RATE_WORKER_VM));
    const term kept =
        named("node_usd_per_hour", "USD/h",
              as_bought(words, on_demand, otherwise(own, rate_term(words, RATE_WORKER_RESERVED))));
    const term worker = words->worker_usd_per_hour =
        named("worker_usd_per_hour", "USD/h", as_worker(words, on_demand, kept));
    const term own_driver =
        as_bought(words, rate_term(words, RATE_DRIVER_VM), rate_term(words, RATE_DRIVER_RESERVED));
    const term driver = named("driver_usd_per_hour", "USD/h",
                              choose(rate_term(words, RATE_HAS_OWN_DRIVER), own_driver, kept));
    return named("cluster_usd_per_hour", "USD/h", plus(driver, times(words->workers, worker)));
}

term whole_cluster(vocabulary *words, term worker, term own_driver)
{
    const term driver = choose(rate_term(words, RATE_HAS_OWN_DRIVER), own_driver, worker);
    return plus(driver, times(words->workers, worker));
}

static term define_vcpus(vocabulary *words)
{
    return named("cluster_vcpus", "vCPU",
                 whole_cluster(words, rate_term(words, RATE_WORKER_VCPU),
                               rate_term(words, RATE_DRIVER_VCPU)));
}

static term worker_dbu_per_hour(vocabulary *words)
{
    return otherwise(key_term(words, KEY_DBU_PER_HOUR), rate_term(words, RATE_WORKER_DBU));
}

static term define_dbu_per_hour(vocabulary *words)
{
    return named(
        "cluster_dbu_per_hour", "DBU/h",
        whole_cluster(words, worker_dbu_per_hour(words), rate_term(words, RATE_DRIVER_DBU)));
}

/* The published rate where there is one and neither of its factors was replaced. */
static term define_photon_dbu_per_hour(vocabulary *words)
{
    const term own_multiplier = key_term(words, KEY_PHOTON_MULTIPLIER);
    const term multiplier = rate_term(words, RATE_PHOTON_MULTIPLIER);
    const term multiplied =
        times(worker_dbu_per_hour(words), otherwise(own_multiplier, multiplier));
    const term replaced = is_known(otherwise(key_term(words, KEY_DBU_PER_HOUR), own_multiplier));
    const term worker = named(
        "worker_photon_dbu_per_hour", "DBU/h",
        choose(replaced, multiplied, otherwise(rate_term(words, RATE_WORKER_PHOTON), multiplied)));
    const term driver = named("driver_photon_dbu_per_hour", "DBU/h",
                              otherwise(rate_term(words, RATE_DRIVER_PHOTON),
                                        times(rate_term(words, RATE_DRIVER_DBU), multiplier)));
    return named("cluster_photon_dbu_per_hour", "DBU/h", whole_cluster(words, worker, driver));
}

term cluster_usd_per_hour(vocabulary *words)
{
    return shared_term(words, &words->cluster_usd_per_hour, define_usd_per_hour);
}

term worker_usd_per_hour(vocabulary *words)
{
    cluster_usd_per_hour(words);
    return words->worker_usd_per_hour;
}

term cluster_vcpus(vocabulary *words)
{
    return shared_term(words, &words->cluster_vcpus, define_vcpus);
}

term cluster_dbu_per_hour(vocabulary *words)
{
    return shared_term(words, &words->cluster_dbu_per_hour, define_dbu_per_hour);
}

term cluster_photon_dbu_per_hour(vocabulary *words)
{
    return shared_term(words, &words->cluster_photon_dbu_per_hour, define_photon_dbu_per_hour);
}
