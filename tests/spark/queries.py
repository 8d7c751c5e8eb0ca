"""Runs the queries of `tco sql` on Apache Spark, over the sample account, and gives tco their results."""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession
from system_tables import ACCOUNT, TABLES, create_contract, create_tables

TCO = str(Path(sys.argv[1]).resolve())


def tco(*words):
    return subprocess.run([TCO, *map(str, words)], capture_output=True, text=True, check=True).stdout


def answer(files, *words):
    """Doubles may differ in their last bits with the order of the rows."""
    found = json.loads(tco("usage", *files, *words, "-f", "json"), parse_float=lambda text: float(f"{float(text):.11g}"))
    del found["next_steps"]  # they name the files
    return found | {"exact": json.loads(tco("usage", *files, "-f", "json"), parse_float=str)["total_usd"]}


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    spark = (SparkSession.builder.master("local[2]").config("spark.ui.enabled", False).config("spark.driver.host", "127.0.0.1")
             .config("spark.driver.bindAddress", "127.0.0.1").config("spark.sql.session.timeZone", "UTC")
             .config("spark.sql.shuffle.partitions", 2).config("spark.sql.warehouse.dir", folder / "tables").getOrCreate())
    spark.sparkContext.setLogLevel("ERROR")
    create_tables(spark, ACCOUNT)
    create_contract(spark)
    for query in [*TABLES, "account_prices", "reduced"]:
        # Plain Spark calls its one catalog spark_catalog.
        recent, whole = (spark.sql(tco("sql", query, *days).replace(" system.", " spark_catalog."))
                         for days in ([], ["--since", "2025-04-01", "--until", "2025-05-31"]))
        recent.collect()
        whole.write.csv(str(folder / "csv" / query), header=True, compression="gzip")
        whole.repartition(3).write.json(str(folder / "json" / query))
        # As the editor does, which adds a LIMIT to the query.
        limited = tco("sql", query, "--since", "2025-04-01").replace(" system.", " spark_catalog.").replace(";", " LIMIT 2")
        spark.sql(limited).write.json(str(folder / "cut" / query))
    spark.stop()

    checks = 0
    for cut in (folder / "cut").iterdir():
        done = subprocess.run([TCO, "usage", cut], capture_output=True, text=True, check=False)
        assert done.returncode == 1 and "has 2 rows, but its query returned" in done.stderr, done
        checks += 1
    for form in ("csv", "json"):
        exported = [folder / form / table for table in TABLES]
        for words in [["--by", "job,run,cluster,warehouse,user,tag:team,sku,day"],
                      *(["--report", each] for each in ("photon", "runs", "warehouses", "statements", "all-purpose", "cpu"))]:
            assert answer(exported, *words) == answer([ACCOUNT], *words), (form, words)
            checks += 1
        assert tco("import", *exported) == tco("import", ACCOUNT)
        own = answer([*exported, folder / form / "account_prices"], "--by", "product", "--discount", "10%")
        assert own["exact"] == "43.626257504629730300326" and own["own_prices"] == "account_prices"
        assert {group["product"]: group["net_usd"] for group in own["groups"]}["SQL"] == 7
        reduced = [folder / form / table for table in ("reduced", "list_prices", "jobs")]
        for keys in ("job", "product,sku,tag:team", "workspace,warehouse,user"):
            ours, theirs = answer(reduced, "--by", keys), answer([ACCOUNT], "--by", keys)
            assert ours["rows"] < theirs["rows"] and ours["exact"] == "43.626257504629730300326"
            for key in ("usd", "dbus", "machines_usd", *(["runs"] if keys == "job" else [])):
                assert [group[key] for group in ours["groups"]] == [group[key] for group in theirs["groups"]], (form, keys, key)
            checks += 1
        assert answer(reduced + reduced)["exact"] == "43.626257504629730300326"
        ours, theirs = (json.loads(subprocess.run([TCO, "scenario", "-", "-f", "json"], input=tco("import", *files), text=True,
                                                  capture_output=True, check=True).stdout) for files in (reduced, [ACCOUNT]))
        assert abs(ours["current_monthly_usd"] / theirs["current_monthly_usd"] - 1) < 1e-6
    print(f"queries on Spark {spark.version}: {checks + 8} passed")
