"""Databricks' system tables on plain Spark, in its one catalog, spark_catalog, with the real tables' types."""
import re
from pathlib import Path

from pyspark.sql import functions

ACCOUNT = Path(__file__).resolve().parents[2] / "scenarios" / "account"
MONEY = "decimal(38,18)"
# The columns that are not text.
TYPES = {
    "usage_quantity": MONEY, "usage_date": "date", "custom_tags": "map<string,string>", "driver": "boolean",
    "usage_metadata": "struct<cluster_id:string,job_id:string,warehouse_id:string,node_type:string,job_run_id:string,"
                      "dlt_pipeline_id:string,dlt_update_id:string,job_name:string,run_name:string,"
                      "instance_pool_id:string,endpoint_name:string>",
    "identity_metadata": "struct<run_as:string,created_by:string,owned_by:string,run_by:string>",
    "product_features": "struct<is_serverless:boolean,is_photon:boolean,performance_target:string>",
    "pricing": f"struct<default:{MONEY},promotional:struct<default:{MONEY}>,effective_list:struct<default:{MONEY}>>",
    "compute": "struct<type:string,cluster_id:string,warehouse_id:string>", "total_task_duration_ms": "bigint",
    "query_source": "struct<job_info:struct<job_id:string,job_run_id:string>,"
                    "pipeline_info:struct<pipeline_id:string,update_id:string>>",
    "cpu_user_percent": "double", "cpu_system_percent": "double", "mem_used_percent": "double"}
TABLES = {"usage": "billing.usage", "list_prices": "billing.list_prices", "jobs": "lakeflow.jobs",
          "job_run_timeline": "lakeflow.job_run_timeline", "query_history": "query.history",
          "node_timeline": "compute.node_timeline"}
# Columns of the real tables that the sample account lacks.
LATER_COLUMNS = {"query_history": "query_source read_bytes written_bytes read_files pruned_files"
                                  " spilled_local_bytes shuffle_read_bytes", "job_run_timeline": "compute_ids",
                 "node_timeline": "network_received_bytes network_sent_bytes"}


def typed(name):
    kind = "timestamp" if name.endswith("_time") else TYPES.get(name, "string")
    return (functions.from_json(name, kind) if "<" in kind else functions.col(name).cast(kind)).alias(name)


def create_tables(spark, folder):
    for file, table in TABLES.items():
        spark.sql(f"CREATE DATABASE IF NOT EXISTS {table.split('.')[0]}")
        text = spark.read.csv(str(folder / f"{file}.csv"), header=True, multiLine=True)
        for column in LATER_COLUMNS.get(file, "").split():
            text = text if column in text.columns else text.withColumn(column, functions.lit(None).cast("string"))
        text.select(*map(typed, text.columns)).write.saveAsTable(table)


def create_contract(spark):
    """At half of each regular price. The real table's struct has only this field."""
    spark.table(TABLES["list_prices"]).withColumn(
        "pricing", functions.expr(f"named_struct('default', CAST(pricing.default / 2 AS {MONEY}))")
    ).write.saveAsTable("billing.account_prices")


def replace_from_flat(spark, folder):
    """The usage, prices and jobs of an account that was exported by the queries of `tco sql`."""
    for file, structs in (("usage", ("usage_metadata", "identity_metadata", "product_features")),
                          ("list_prices", ("pricing",)), ("jobs", ())):
        text = spark.read.csv(str(folder / f"{file}.csv"), header=True, escape='"')
        if file == "list_prices":
            text = text.withColumnRenamed("price", "default").drop("regular_price")
        for struct in structs:
            fields = [name for name in re.findall(r"(\w+):", TYPES[struct]) if name in text.columns]
            inner = [text[name].cast("boolean").alias(name) if name == "is_photon" else name for name in set(fields)]
            text = text.withColumn(struct, functions.to_json(functions.struct(*inner))).drop(*fields)
        text.select(*map(typed, text.columns)).write.mode("overwrite").saveAsTable(TABLES[file])
