#include "bill/read/queries.h"

const char *const query_names[] = {"usage",
                                   "list_prices",
                                   "account_prices",
                                   "jobs",
                                   "job_run_timeline",
                                   "job_task_run_timeline",
                                   "query_history",
                                   "node_timeline",
                                   "clusters",
                                   "warehouses",
                                   "reduced",
                                   "reduced_cur",
                                   "reduced_focus",
                                   NULL};

/* A download that stops at a limit does not say so, but each row that is left still has this. */
#define ROW_COUNT "  count(*) OVER () AS export_rows\n"

/* Plain columns, which every way of exporting keeps. A ? stands for the first day, and a second for
 * the last. */
static const char *const queries[QUERY_COUNT] = {
    "-- usage: what was billed.\n"
    "SELECT workspace_id, record_id, record_type, sku_name, cloud, usage_date,\n"
    "  usage_start_time, usage_end_time, usage_unit, usage_quantity,\n"
    "  usage_metadata.job_id, usage_metadata.job_run_id, usage_metadata.job_name,\n"
    "  usage_metadata.cluster_id, usage_metadata.node_type,\n"
    "  usage_metadata.warehouse_id, usage_metadata.dlt_pipeline_id,\n"
    "  usage_metadata.dlt_update_id, usage_metadata.instance_pool_id,\n"
    "  usage_metadata.endpoint_name, identity_metadata.run_as,\n"
    "  identity_metadata.owned_by, identity_metadata.run_by,\n"
    "  identity_metadata.created_by, product_features.performance_target,\n"
    "  product_features.is_photon, to_json(custom_tags) AS custom_tags,\n"
    "  billing_origin_product,\n" ROW_COUNT "FROM system.billing.usage\n"
    "WHERE usage_date BETWEEN ? AND ?;\n",

    "-- list_prices: the prices at the time. Without it, tco uses today's.\n"
    "SELECT sku_name, cloud, price_start_time, price_end_time,\n"
    "  coalesce(pricing.effective_list.`default`, pricing.`default`) AS price,\n"
    "  pricing.`default` AS regular_price, usage_unit, currency_code,\n" ROW_COUNT
    "FROM system.billing.list_prices;\n",

    "-- account_prices: your contract's prices. Skip it if you lack this table.\n"
    "SELECT sku_name, cloud, price_start_time, price_end_time,\n"
    "  pricing.`default` AS account_price, usage_unit, currency_code,\n" ROW_COUNT
    "FROM system.billing.account_prices;\n",

    "-- jobs: their names. This and the next six cover one region each.\n"
    "SELECT workspace_id, job_id, name, change_time, delete_time,\n" ROW_COUNT
    "FROM system.lakeflow.jobs;\n",

    "-- job_run_timeline: runtimes and failures.\n"
    "SELECT workspace_id, job_id, run_id, period_start_time, period_end_time,\n"
    "  result_state, run_name, run_type,\n" ROW_COUNT "FROM system.lakeflow.job_run_timeline\n"
    "WHERE to_date(period_end_time) >= date_sub(?, 7)\n"
    "  AND to_date(period_start_time) <= date_add(?, 7);\n",

    "-- job_task_run_timeline: which jobs ran on all-purpose clusters.\n"
    "SELECT workspace_id, job_id, job_run_id, task_key, period_start_time,\n"
    "  period_end_time, to_json(compute_ids) AS compute_ids,\n" ROW_COUNT
    "FROM system.lakeflow.job_task_run_timeline\n"
    "WHERE to_date(period_end_time) >= ?\n"
    "  AND to_date(period_start_time) <= ?\n"
    "  AND arrays_overlap(compute_ids, (SELECT collect_set(cluster_id)\n"
    "    FROM system.compute.clusters WHERE cluster_source IN ('UI', 'API')));\n",

    "-- query_history: who used the warehouses, and the data that they and\n"
    "-- serverless work read and wrote. It leaves out the statements' text.\n"
    "SELECT workspace_id, statement_id, compute.warehouse_id, executed_by,\n"
    "  query_source.job_info.job_id, query_source.job_info.job_run_id,\n"
    "  query_source.pipeline_info.pipeline_id, query_source.pipeline_info.update_id,\n"
    "  read_files, pruned_files, spilled_local_bytes, shuffle_read_bytes,\n"
    "  read_bytes, written_bytes, total_task_duration_ms, start_time, end_time,\n" ROW_COUNT
    "FROM system.query.history\n"
    "WHERE to_date(end_time) >= ?\n"
    "  AND to_date(start_time) <= ?;\n",

    "-- node_timeline: CPU, memory and network, with a row for each node and minute.\n"
    "SELECT workspace_id, cluster_id, instance_id, node_type, driver, start_time,\n"
    "  cpu_user_percent, cpu_system_percent, mem_used_percent, end_time,\n"
    "  network_received_bytes, network_sent_bytes,\n" ROW_COUNT
    "FROM system.compute.node_timeline\n"
    "WHERE to_date(start_time) BETWEEN ? AND ?;\n",

    "-- clusters: the names of all-purpose clusters.\n"
    "SELECT workspace_id, cluster_id, cluster_name, change_time,\n" ROW_COUNT
    "FROM system.compute.clusters\n"
    "WHERE cluster_source IN ('UI', 'API');\n",

    "-- warehouses: their names and sizes.\n"
    "SELECT warehouse_id, warehouse_name, warehouse_size, change_time,\n" ROW_COUNT
    "FROM system.compute.warehouses;\n",

    "-- reduced: in place of usage, for an account that is too large to export.\n"
    "-- It sums by day and price, and counts each run on the day that it began.\n"
    "WITH by_run AS (\n"
    "  SELECT u.workspace_id, u.sku_name, u.cloud, u.usage_unit, u.usage_date,\n"
    "    u.usage_metadata.job_id, u.usage_metadata.job_name,\n"
    "    u.usage_metadata.dlt_pipeline_id, u.usage_metadata.warehouse_id,\n"
    "    u.usage_metadata.node_type, u.product_features.is_photon,\n"
    "    u.usage_metadata.instance_pool_id, u.usage_metadata.endpoint_name,\n"
    "    u.product_features.performance_target,\n"
    "    CASE WHEN u.billing_origin_product = 'ALL_PURPOSE'\n"
    "      THEN u.usage_metadata.cluster_id END AS cluster_id,\n"
    "    coalesce(u.identity_metadata.run_as, u.identity_metadata.owned_by,\n"
    "      u.identity_metadata.run_by, u.identity_metadata.created_by) AS run_as,\n"
    "    to_json(u.custom_tags) AS custom_tags, u.billing_origin_product,\n"
    "    p.price_start_time AS priced_from,\n"
    "    coalesce(u.usage_metadata.job_run_id,\n"
    "      u.usage_metadata.dlt_update_id) AS run,\n"
    "    min(u.usage_start_time) AS first_start, max(u.usage_end_time) AS last_end,\n"
    "    sum(u.usage_quantity) AS quantity\n"
    "  FROM system.billing.usage u\n"
    "  LEFT JOIN system.billing.list_prices p\n"
    "    ON p.sku_name = u.sku_name AND p.cloud = u.cloud\n"
    "    AND p.usage_unit = u.usage_unit AND p.currency_code = 'USD'\n"
    "    AND p.price_start_time <= u.usage_end_time\n"
    "    AND (p.price_end_time IS NULL OR u.usage_end_time < p.price_end_time)\n"
    "  WHERE u.usage_date BETWEEN ? AND ?\n"
    "  GROUP BY ALL\n"
    "), marked AS (\n"
    "  SELECT *, run IS NOT NULL\n"
    "    AND sum(quantity) OVER (PARTITION BY workspace_id, job_id, run) != 0\n"
    "    AND row_number() OVER (PARTITION BY workspace_id, job_id, run\n"
    "      ORDER BY quantity <= 0, first_start) = 1 AS begins\n"
    "  FROM by_run\n"
    "), by_day AS (\n"
    "  SELECT struct(workspace_id, sku_name, cloud, usage_unit, usage_date, job_id,\n"
    "      job_name, dlt_pipeline_id, warehouse_id, node_type, is_photon, cluster_id,\n"
    "      instance_pool_id, endpoint_name, performance_target,\n"
    "      run_as, custom_tags, billing_origin_product, priced_from) AS shared,\n"
    "    min(first_start) AS usage_start_time, max(last_end) AS usage_end_time,\n"
    "    sum(quantity) AS usage_quantity, count_if(begins) AS runs_begun\n"
    "  FROM marked\n"
    "  GROUP BY ALL\n"
    ")\n"
    "SELECT md5(to_json(shared)) AS record_id, shared.*, usage_quantity, runs_begun,\n"
    "  usage_start_time, usage_end_time,\n" ROW_COUNT "FROM by_day;\n",

    /* Through JSON, so that the columns which an export lacks are null. */
    "-- reduced_cur: sums AWS's CUR 2.0 by day, where it is too large to download.\n"
    "-- First make the latest delivery of each month the view cloud_bill.\n"
    "WITH bill AS (\n"
    "  SELECT json_tuple(to_json(struct(*), map('timeZone', 'UTC')),\n"
    "    'line_item_usage_start_date', 'line_item_usage_end_date',\n"
    "    'line_item_resource_id', 'line_item_line_item_type',\n"
    "    'bill_billing_period_start_date', 'bill_invoice_id', 'bill_billing_entity',\n"
    "    'line_item_legal_entity', 'line_item_usage_account_id',\n"
    "    'line_item_product_code', 'line_item_usage_type', 'line_item_operation',\n"
    "    'line_item_currency_code', 'product_region_code',\n"
    "    'reservation_reservation_a_r_n', 'resource_tags', 'tags',\n"
    "    'line_item_usage_amount', 'line_item_unblended_cost',\n"
    "    'line_item_net_unblended_cost', 'reservation_effective_cost',\n"
    "    'reservation_net_effective_cost', 'reservation_unused_recurring_fee',\n"
    "    'reservation_net_unused_recurring_fee',\n"
    "    'reservation_unused_amortized_upfront_fee_for_billing_period',\n"
    "    'reservation_net_unused_amortized_upfront_fee_for_billing_period',\n"
    "    'savings_plan_savings_plan_effective_cost',\n"
    "    'savings_plan_net_savings_plan_effective_cost',\n"
    "    'savings_plan_total_commitment_to_date', 'savings_plan_used_commitment')\n"
    "    AS (start, stop, line_item_resource_id, line_item_line_item_type,\n"
    "    bill_billing_period_start_date, bill_invoice_id, bill_billing_entity,\n"
    "    line_item_legal_entity, line_item_usage_account_id, line_item_product_code,\n"
    "    line_item_usage_type, line_item_operation, line_item_currency_code,\n"
    "    product_region_code, reservation_reservation_a_r_n, resource_tags, tags,\n"
    "    amount, cost, net, reserved, net_reserved, unused, net_unused, upfront,\n"
    "    net_upfront, planned, net_planned, committed, used)\n"
    "  FROM cloud_bill\n"
    "), by_day AS (\n"
    "SELECT line_item_line_item_type, bill_billing_period_start_date,\n"
    "  bill_invoice_id, bill_billing_entity, line_item_legal_entity,\n"
    "  line_item_usage_account_id, line_item_product_code, line_item_usage_type,\n"
    "  line_item_operation, line_item_currency_code, product_region_code,\n"
    "  reservation_reservation_a_r_n, resource_tags, tags,\n"
    "  CASE WHEN line_item_product_code = 'ElasticMapReduce'\n"
    "    THEN line_item_resource_id END AS line_item_resource_id,\n"
    "  net IS NULL AS lacks_net,\n"
    "  left(start, 10) AS first_day, to_date(left(stop, 10)) - 1 > left(start, 10)\n"
    "    AS spans_days,\n"
    "  min(start) AS line_item_usage_start_date, max(stop) AS\n"
    "  line_item_usage_end_date,\n"
    "  sum(amount::DECIMAL(38, 18)) AS line_item_usage_amount,\n"
    "  sum(cost::DECIMAL(38, 18)) AS line_item_unblended_cost,\n"
    "  sum(net::DECIMAL(38, 18)) AS line_item_net_unblended_cost,\n"
    "  sum(reserved::DECIMAL(38, 18)) AS reservation_effective_cost,\n"
    "  sum(net_reserved::DECIMAL(38, 18)) AS reservation_net_effective_cost,\n"
    "  sum(unused::DECIMAL(38, 18)) AS reservation_unused_recurring_fee,\n"
    "  sum(net_unused::DECIMAL(38, 18)) AS reservation_net_unused_recurring_fee,\n"
    "  sum(upfront::DECIMAL(38, 18)) AS\n"
    "    reservation_unused_amortized_upfront_fee_for_billing_period,\n"
    "  sum(net_upfront::DECIMAL(38, 18)) AS\n"
    "    reservation_net_unused_amortized_upfront_fee_for_billing_period,\n"
    "  sum(planned::DECIMAL(38, 18)) AS savings_plan_savings_plan_effective_cost,\n"
    "  sum(net_planned::DECIMAL(38, 18)) AS\n"
    "    savings_plan_net_savings_plan_effective_cost,\n"
    "  sum(committed::DECIMAL(38, 18)) AS savings_plan_total_commitment_to_date,\n"
    "  sum(used::DECIMAL(38, 18)) AS savings_plan_used_commitment\n"
    "FROM bill\n"
    "GROUP BY ALL\n"
    ")\n"
    "SELECT *,\n" ROW_COUNT "FROM by_day;\n",

    "-- reduced_focus: the same for a FOCUS export of AWS or Azure.\n"
    "WITH bill AS (\n"
    "  SELECT json_tuple(to_json(struct(*), map('timeZone', 'UTC')),\n"
    "    'ChargePeriodStart', 'ChargePeriodEnd', 'ResourceId', 'BillingPeriodStart',\n"
    "    'InvoiceId', 'BillingCurrency', 'ChargeCategory', 'ChargeDescription',\n"
    "    'PricingCategory', 'CommitmentDiscountStatus', 'ProviderName',\n"
    "    'ServiceProviderName', 'PublisherName', 'InvoiceIssuerName', 'SubAccountId',\n"
    "    'RegionId', 'ServiceName', 'ServiceCategory', 'SkuMeter', 'ConsumedUnit',\n"
    "    'Tags', 'x_ServiceCode', 'x_UsageType', 'x_SkuMeterCategory',\n"
    "    'x_SkuMeterName', 'ConsumedQuantity', 'EffectiveCost',\n"
    "    'x_EffectiveCostInUsd')\n"
    "    AS (start, stop, ResourceId, BillingPeriodStart, InvoiceId, BillingCurrency,\n"
    "    ChargeCategory, ChargeDescription, PricingCategory,\n"
    "    CommitmentDiscountStatus, ProviderName, ServiceProviderName, PublisherName,\n"
    "    InvoiceIssuerName, SubAccountId, RegionId, ServiceName, ServiceCategory,\n"
    "    SkuMeter, ConsumedUnit, Tags, x_ServiceCode, x_UsageType,\n"
    "    x_SkuMeterCategory, x_SkuMeterName, amount, cost, usd)\n"
    "  FROM cloud_bill\n"
    "), by_day AS (\n"
    "SELECT BillingPeriodStart, InvoiceId, BillingCurrency, ChargeCategory,\n"
    "  ChargeDescription, PricingCategory, CommitmentDiscountStatus, ProviderName,\n"
    "  ServiceProviderName, PublisherName, InvoiceIssuerName, SubAccountId, RegionId,\n"
    "  ServiceName, ServiceCategory, SkuMeter, ConsumedUnit, Tags,\n"
    "  coalesce(x_ServiceCode, x_SkuMeterCategory) AS x_ServiceCode,\n"
    "  coalesce(x_UsageType, x_SkuMeterName) AS x_UsageType,\n"
    "  regexp_replace(ResourceId, '(^i-|^vol-|/)(?!j-)[^/]*$', '$1') AS ResourceId,\n"
    "  left(start, 10) AS first_day, to_date(left(stop, 10)) - 1 > left(start, 10)\n"
    "    AS spans_days,\n"
    "  min(start) AS ChargePeriodStart, max(stop) AS ChargePeriodEnd,\n"
    "  sum(amount::DECIMAL(38, 18)) AS ConsumedQuantity,\n"
    "  sum(cost::DECIMAL(38, 18)) AS EffectiveCost,\n"
    "  sum(usd::DECIMAL(38, 18)) AS x_EffectiveCostInUsd\n"
    "FROM bill\n"
    "GROUP BY ALL\n"
    ")\n"
    "SELECT *,\n" ROW_COUNT "FROM by_day;\n"};

void queries_write(size_t query, day_range days, buffer *out)
{
    enum { USUAL_DAYS = 90 }; /* as the open end has it */
    const bool has_only_end = days.first == INT32_MIN && days.last != INT32_MAX;
    const int32_t ends[] = {has_only_end ? days.last - USUAL_DAYS : days.first, days.last};
    const char *const open_ends[] = {"date_sub(current_date(), 90)", "current_date()"};
    const char *at = queries[query];
    for (size_t end = 0;
         query < SYSTEM_QUERY_COUNT && end < COUNT_OF(ends) && strchr(at, '?') != NULL;
         end++, at = strchr(at, '?') + 1) {
        buffer_add(out, at, strcspn(at, "?"));
        if (ends[end] == INT32_MIN || ends[end] == INT32_MAX) {
            buffer_puts(out, open_ends[end]);
        } else {
            buffer_printf(out, "DATE '%s'", format_day(ends[end]).text);
        }
    }
    buffer_puts(out, at);
}
