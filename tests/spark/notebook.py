"""The Python package on Apache Spark, in a classic session and over Spark Connect: PROGRAM [classic|connect]."""
import gc
import importlib.util
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
from pathlib import Path

import pandas
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession
from system_tables import ACCOUNT, TABLES, create_contract, create_tables, replace_from_flat

TCO = Path(sys.argv[1]).resolve()
sys.path[:0] = [str(TCO.parent / "python"), str(Path(__file__).resolve().parents[1] / "bill")]
import tco  # noqa: E402
from cloud_accounts import Account  # noqa: E402
from cloud_accounts_bills import save  # noqa: E402

KEYS = "run,cluster,user,tag:team,tag:path,tag:note,sku,day"
DAYS = {"since": "2025-04-01", "until": "2025-05-31"}
OWN = {"catalog": "spark_catalog", **DAYS}


def rounded(report):
    """Doubles may differ in their last bits with the order of the rows."""
    return json.loads(json.dumps({**report, "next_steps": []}), parse_float=lambda text: float(f"{float(text):.11g}"))


def start(kind, folder):
    """Neither Python nor the session is in UTC, or in the other's time zone."""
    os.environ["TZ"] = "America/Los_Angeles"
    time.tzset()
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.log.level": "OFF",
                "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1",
                "spark.sql.shuffle.partitions": "2", "spark.sql.warehouse.dir": str(folder / "tables")}
    settings |= {"spark.api.mode": kind, "spark.connect.grpc.binding.address": "127.0.0.1"}
    warnings.filterwarnings("ignore", "Failed to set")  # Connect's client repeats the server's settings
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    assert ("connect" in type(session).__module__) == (kind == "connect")
    logging.disable()  # of the missing tables
    session.conf.set("spark.sql.session.timeZone", "Asia/Kolkata")
    return session


class Notebook(unittest.TestCase):
    maxDiff = 3000

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.spark = start(sys.argv[2], cls.folder)
        cls.addClassCleanup(cls.spark.stop)
        create_tables(cls.spark, ACCOUNT)
        cls.exported = rounded(tco.usage(ACCOUNT, by=KEYS))

    def setUp(self):
        self.warned = self.enterContext(warnings.catch_warnings(record=True))
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", tco.TcoWarning)
        self.tables = [self.spark.table(name) for name in TABLES.values()]

    def test_1_spark_dataframes(self):
        self.assertEqual(rounded(tco.usage(*self.tables, by=KEYS)), self.exported)
        self.assertEqual(tco.import_(self.tables), tco.import_(ACCOUNT))
        self.assertEqual(tco.prices("import", self.tables[1]), tco.prices("import", ACCOUNT / "list_prices.csv"))
        self.assertEqual(tco.usage(self.tables[0].limit(0), ACCOUNT)["total_usd"], tco.usage(ACCOUNT)["total_usd"])
        odd = self.tables[0].selectExpr("*", "NULL AS `a.b`", "X'ff0a' AS `a.b`", "parse_json('[1]') AS `c,\"d`")
        self.assertEqual(rounded(tco.usage(odd, self.tables[1:], by=KEYS)), self.exported)

    def test_2_their_pandas_dataframes(self):
        """toPandas() gives times in the session's zone, and does not say so."""
        self.spark.conf.set("spark.sql.session.timeZone", "UTC")
        self.addCleanup(self.spark.conf.set, "spark.sql.session.timeZone", "Asia/Kolkata")
        for arrow in ("false", "true"):
            self.spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", arrow)
            self.assertEqual(rounded(tco.usage((table.toPandas() for table in self.tables), by=KEYS)), self.exported)
        for types in (None, pandas.ArrowDtype):
            frames = [table.toArrow().to_pandas(types_mapper=types) for table in self.tables]
            self.assertEqual(rounded(tco.usage(frames, by=KEYS)), self.exported)

    def test_3_fetch_reduces_the_usage_and_names_what_it_lacks(self):
        export = tco.fetch(self.spark, **OWN)
        self.assertEqual(sorted(os.listdir(export)), ["jobs.csv", "list_prices.csv", "reduced.csv"])
        self.assertEqual([str(each.message).split()[2] for each in self.warned], ["clusters", "warehouses"])
        ours, theirs = (rounded(tco.usage(source, by="job,tag:team")) for source in (export, ACCOUNT))
        self.assertLess(ours["rows"], theirs["rows"])
        self.assertEqual(ours["total_usd"], 43.626257505)
        self.assertEqual(*([(group["usd"], group["machines_usd"]) for group in report["groups"]]
                           for report in (ours, theirs)))
        folder = os.fspath(export)
        del export
        gc.collect()
        self.assertFalse(os.path.exists(folder))
        self.assertRaises(AnalysisException, tco.fetch, self.spark, "clusters", **OWN)
        self.assertRaises(AnalysisException, tco.fetch, self.spark, catalog="missing")

    def test_4_fetch_takes_every_table(self):
        export = tco.fetch(self.spark, reduced=False, **OWN)
        self.assertEqual(sorted(os.listdir(export)), sorted(os.listdir(ACCOUNT)))
        self.assertEqual(rounded(tco.usage(export, by=KEYS)), self.exported)
        self.assertEqual(tco.import_(export), tco.import_(ACCOUNT))

    def test_5_a_session_is_evidence_for_the_commands_days(self):
        """Plain Spark has no catalog named system."""
        spark, sql, exists = self.spark, self.spark.sql, self.spark.catalog.tableExists

        class Databricks:
            createDataFrame = None
            catalog = property(lambda self: self)

            def sql(self, query):
                return sql(query.replace(" system.", " spark_catalog."))

            def tableExists(self, name):
                return exists(name.replace("system.", "spark_catalog."))

        self.assertTrue(tco._spark.is_session(spark))
        days = {"since": "2025-04-29", "until": "2025-05-02"}
        self.assertEqual(tco.usage(Databricks(), **days)["total_usd"], tco.usage(ACCOUNT, **days)["total_usd"])
        self.assertAlmostEqual(*(tco.scenario(source, **DAYS)["current_monthly_usd"]
                                 for source in (Databricks(), ACCOUNT)), 2)
        self.assertRaisesRegex(tco.InputError, "reduced=False", tco.usage, Databricks(), report="photon", **DAYS)
        self.assertRaises(tco.InputError, tco.usage, Databricks())  # the last 90 days have no usage
        create_contract(spark)
        self.addCleanup(sql, "DROP TABLE billing.account_prices")
        own = tco.usage(Databricks(), **DAYS)
        self.assertEqual({group["product"]: group["net_usd"] for group in own["groups"]}["SQL"], 7)

    def test_6_both_bills_are_reduced_and_joined(self):
        account = Account("aws", 1)
        save(self.folder / "export", account.export())
        save(self.folder / "cloud", account.bill("cur2"))
        for month in (self.folder / "cloud").rglob("data/BILLING_PERIOD=*"):
            for older in sorted(month.iterdir())[:-1]:
                shutil.rmtree(older)
        replace_from_flat(self.spark, self.folder / "export")
        bill = self.spark.read.csv(list(map(str, (self.folder / "cloud").rglob("*.csv*"))), header=True, escape='"')
        bill.createOrReplaceTempView("cloud_bill")
        usage = tco.fetch(self.spark, since="2026-07-01", until="2026-09-30", catalog="spark_catalog")
        truth = account.truth()
        for cloud in (bill, tco.fetch(self.spark, "reduced_cur")):
            report = tco.usage(usage, cloud, by="job")
            self.assertAlmostEqual(report["all_in_usd"], truth["all_in_usd"], delta=0.01)
            for part, usd in truth["cloud"].items():
                self.assertAlmostEqual(report["cloud"][part], usd, delta=0.01)


if len(sys.argv) > 2:
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
for kind in ("classic", "connect"):
    if kind == "connect" and importlib.util.find_spec("grpc") is None:
        sys.exit("Spark Connect needs grpcio, grpcio-status and zstandard, which this environment lacks")
    print(f"the Python package on {kind} Spark", flush=True)
    subprocess.run([sys.executable, "-B", *sys.argv, kind], check=True)
