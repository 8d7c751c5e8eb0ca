"""The Python package against the program: BUILD."""
import datetime
import decimal
import html.parser
import json
import os
import pickle
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
import warnings
from pathlib import Path

import numpy
import pandas

BUILD = Path(sys.argv.pop(1)).resolve()
sys.path[:0] = [str(BUILD / "python"), str(Path(__file__).resolve().parents[1] / "bill")]
import tco  # noqa: E402
from cloud_accounts import Account  # noqa: E402
from cloud_accounts_bills import FORMATS, save  # noqa: E402

KEYS = "job,run,cluster,warehouse,user,tag:team,sku,day"
STRUCTS = ("usage_metadata", "identity_metadata", "product_features", "custom_tags")


def program(line):
    return subprocess.run([BUILD / "tco", *shlex.split(line)], capture_output=True, text=True, env={"LC_ALL": "C"},
                          check=False).stdout


def printed(line):
    return json.loads(program(line + " --format json"))


def without_steps(report):
    return {**report, "next_steps": []}


def table(name, **how):
    return pandas.read_csv(f"account/{name}.csv", escapechar="\\", **how)


def typed_usage():
    """With the types that Spark's toPandas() gives."""
    usage = table("usage", dtype=str)
    for name in STRUCTS:
        usage[name] = usage[name].map(json.loads, na_action="ignore")
    for name in ("usage_start_time", "usage_end_time"):
        usage[name] = pandas.to_datetime(usage[name]).dt.tz_localize(None)
    return usage.assign(usage_quantity=usage.usage_quantity.map(decimal.Decimal),
                        usage_date=usage.usage_date.map(datetime.date.fromisoformat))


def setUpModule():
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    shutil.copytree(Path(__file__).resolve().parents[2] / "scenarios", folder.name, dirs_exist_ok=True)
    os.chdir(folder.name)
    tempfile.tempdir = tempfile.mkdtemp(dir=folder.name)


class Case(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        self.warned = self.enterContext(warnings.catch_warnings(record=True))
        warnings.simplefilter("always", tco.TcoWarning)

    def tearDown(self):
        self.assertEqual(os.listdir(tempfile.tempdir), [])


class Commands(Case):
    def test_each_command_is_a_function_that_gives_its_json(self):
        calls = {
            "scenario tpcds.json -e -s discounts.dbu=30% -s nodes=20": lambda: tco.scenario(
                "tpcds.json", explain=True, workloads=False, top=None, set={"discounts.dbu": "30%", "nodes": 20}),
            "breakeven tpcds.json photon quanton-infra discounts.dbu": lambda: tco.breakeven(
                Path("tpcds.json"), "photon", "quanton-infra", "discounts.dbu"),
            "sweep tpcds.json -v nodes=3,5 -v discounts.dbu=0..0.5 -n 2 -n 3": lambda: tco.sweep(
                "tpcds.json", vary={"nodes": [3, numpy.int64(5)], "discounts.dbu": "0..0.5"}, points=[2, 3]),
            "sensitivity tpcds.json nodes": lambda: tco.sensitivity("tpcds.json", "nodes"),
            "risk renewal.json -n 1000": lambda: tco.risk("renewal.json", draws=1e3),
            "plan renewal.json": lambda: tco.plan("renewal.json"),
            "commit renewal.json --offer 150000:12:15% --offer 200000:12:20% -n 1000": lambda: tco.commit(
                "renewal.json", offer=["150000:12:15%", "200000:12:20%"], draws=1000),
            "advise account --spot-discount 0": lambda: tco.advise("account", spot_discount=0),
            "export tpcds.json -o a.xlsx": lambda: tco.export("tpcds.json", "a.xlsx"),
            "diff tpcds.json tpcds-measured.json": lambda: tco.diff("tpcds.json", "tpcds-measured.json"),
            "check portfolio.json --sla 90m": lambda: tco.check("portfolio.json", sla=datetime.timedelta(hours=1.5)),
            "usage account --by job,month --since 2025-04-28 --until 2025-05-04": lambda: tco.usage(
                "account", by=["job", "month"], since=datetime.date(2025, 4, 28), until=pandas.Timestamp("2025-05-04")),
            "track tpcds.json shop/export": lambda: tco.track("tpcds.json", "shop/export"),
            "import account": lambda: tco.import_("account"),
            "sql reduced": lambda: tco.sql("reduced", format="json"),
            "waste logs/skew.zstd logs/spill.zstd": lambda: tco.waste(iter(["logs/skew.zstd", "logs/spill.zstd"])),
            "prices i3.xlarge": lambda: tco.prices("i3.xlarge"),
            "init --cloud gcp": lambda: tco.init(cloud="gcp"),
            "schema": tco.schema,
            "help sweep": lambda: tco.help("sweep")}
        for line, call in calls.items():
            with self.subTest(line):
                self.assertEqual(dict(call()), printed(line))
        listed = set(re.findall(r"(?m)^  ([a-z]+)   *[a-z]", program("help"))) - {"repl"}
        self.assertEqual({line.split()[0] for line in calls}, listed)
        self.assertEqual({name.rstrip("_") for name in tco.__all__ if name.islower()}, listed | {"fetch"})
        self.assertEqual(f"tco {tco.__version__}\n", program("--version"))

    def test_a_list_repeats_each_flag_that_may_be_repeated(self):
        helps = "".join(str(tco.help(name.rstrip("_"))) for name in tco.__all__ if name.islower() and name != "fetch")
        options = re.findall(r"(?m)^  (?:-\w,|   ) --([\w-]+)(.*(?:\n {8,}.*)*)", helps)
        self.assertEqual({name for name, text in options if "repeat" in text} | {"vary"}, set(tco._flags.REPEATED))

    def test_a_mapping_stands_for_a_file(self):
        job = {"workloads": [{"name": "é", "vm_usd_per_hour": decimal.Decimal(2), "dbu_per_hour": 1,
                              "workers": numpy.int64(3), "runtime": datetime.timedelta(minutes=30),
                              "runs_per_month": 10, "startup": 0}]}
        contract = {"usd_per_dbu": {"jobs": 0.125}}
        report = tco.scenario(job, pricing=[{"usd_per_dbu": {"jobs": 9}}, contract])
        self.assertAlmostEqual(report["current_monthly_usd"], 10 * 0.5 * 4 * (2 + 0.125))
        self.assertEqual((report["workloads"][0]["name"], report["next_steps"]), ("é", []))
        self.assertAlmostEqual(tco.diff(job, job, pricing=contract, set={"runs_per_month": "*2"})["change_usd"], 42.5)
        portfolio = json.loads(Path("portfolio.json").read_text())
        for workloads in ("portfolio.csv", pandas.read_csv("portfolio.csv", index_col="name")):
            self.assertEqual(tco.plan(portfolio | {"workloads": workloads}), without_steps(tco.plan("portfolio.json")))
        bill = tco.import_("account")
        self.assertEqual(tco.plan(bill)["today"], tco.plan("account")["today"])

    def test_mappings_and_frames_in_the_other_places_of_a_file(self):
        cluster = {"node_type_id": "i3.xlarge", "num_workers": 2}
        job = {"name": "j", "tasks": [{"task_key": "t", "new_cluster": cluster}]}
        Path("job.json").write_text(json.dumps(job))
        Path("bill.json").write_text(program("import account"))
        self.assertEqual(tco.import_(job, runtime="1h", into=printed("import account")),
                         printed("import job.json --runtime 1h --into bill.json"))
        prices = tco.prices("import", table("list_prices", dtype=str))
        self.assertEqual(prices, {"overlays": printed("prices import account/list_prices.csv")})
        prices["overlays"][0]["usd_per_dbu"]["jobs"] = 0.5
        Path("prices.json").write_text(json.dumps(prices["overlays"]))
        self.assertEqual(tco.plan("tpcds.json", pricing=prices)["today"],
                         printed("plan tpcds.json --pricing prices.json")["today"])
        self.assertNotEqual(tco.plan("tpcds.json", pricing=prices)["today"], tco.plan("tpcds.json")["today"])

    def test_errors_are_exceptions(self):
        for call, kind, status, text in (
                (lambda: tco.plan("missing.json"), tco.InputError, "io_error", "^missing.json: cannot open it"),
                (lambda: tco.plan("--help"), tco.InputError, "io_error", "^--help: cannot open it"),
                (lambda: tco.plan({"nodes": 1}), tco.InputError, "bad_input", '(?s)^<scenario>: .*"nodes".*workloads'),
                (lambda: tco.risk("tpcds.json", drws=3), tco.ArgumentError, "bad_arguments", 'did you mean "draws"'),
                (lambda: tco.usage("account", cloud=["aws", "gcp"]), tco.ArgumentError, "bad_arguments", "aws,gcp"),
                (lambda: tco.usage(table("usage").assign(usage_quantity="x")), tco.InputError, "bad_input",
                 "^DataFrame 1: line 2: usage_quantity")):
            with self.assertRaisesRegex(kind, text) as raised:
                call()
            self.assertEqual(pickle.loads(pickle.dumps(raised.exception)).status, status)
        self.assertRaisesRegex(TypeError, "not builtins.int", tco.usage, 3)
        self.assertRaisesRegex(ValueError, "nan", tco.check, "tpcds.json", budget=float("nan"))
        self.assertRaisesRegex(ValueError, "NUL", tco.plan, "tpcds.json\0.old")

    def test_a_partly_bad_input_raises_with_the_rest(self):
        Path("bad.zstd").write_bytes(Path("logs/spill.zstd").read_bytes()[:4] + b"\xff" * 99)
        for command, key in ((tco.waste, "apps"), (tco.import_, "workloads")):
            with self.assertRaisesRegex(tco.PartialInputError, "bad.zstd") as raised:
                command("logs/skew.zstd", "bad.zstd", instance="m5.large")
            self.assertEqual((len(raised.exception.report[key]), raised.exception.report.passed), (1, False))

    def test_messages_are_warned_of_at_the_callers_line(self):
        self.assertTrue(tco.check("portfolio.json", budget=1e6).passed)
        self.assertEqual(self.warned, [])
        bill, failed = tco.import_("account"), tco.check("portfolio.json", budget=10)
        self.assertEqual([(str(each.message), each.filename) for each in self.warned],
                         [("\n".join(report.messages), __file__) for report in (bill, failed)])
        self.assertIn("GENIE_FREE_USAGE, which has no price", str(self.warned[0].message))
        self.assertEqual((failed.passed, failed.exit_status, failed["result"]), (False, 3, "failed"))

    def test_a_report_shows_itself_without_running_again(self):
        shutil.copy("portfolio.json", "gone.json")
        name = "name=</iframe>&amp;\"'"
        report = pickle.loads(pickle.dumps(tco.scenario("gone.json", set=name)))
        text, page = (program(f"scenario gone.json -s {shlex.quote(name)} -f {form}") for form in ("table", "html"))
        os.remove("gone.json")
        self.assertEqual((f"{report}\n", report.html), (text, page))
        tags = []
        parser = html.parser.HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
        parser.feed(report._repr_html_())
        self.assertEqual([(tag, found["srcdoc"], found["sandbox"]) for tag, found in tags],
                         [("iframe", page, "allow-same-origin")])
        moves = pandas.DataFrame(report.tables["recommendation.moves"])
        self.assertAlmostEqual(moves.saves_usd.sum(), report["recommendation"]["saves_usd"])
        self.assertEqual((f"{tco.sql()}\n", tco.sql()._repr_html_()), (program("sql"), None))
        self.assertIsNone(tco.plan("tpcds.json", format="json").html)
        self.assertEqual(json.loads(str(tco.init())), printed("init"))
        self.assertEqual(f"{tco.plan('tpcds.json', format='csv')}\n", program("plan tpcds.json -f csv"))

    def test_ctrl_c_stops_the_command(self):
        """Left alone, the command would write the workbook."""
        stop_callback = tco._library._STOP_CALLBACK
        self.addCleanup(setattr, tco._library._LIBRARY, "tco_run_json_with", tco._library._LIBRARY.tco_run_json_with)
        run = tco._library._LIBRARY.tco_run_json_with
        answers = []

        def interrupted_run(request, progress, should_stop, context):
            def ask(_):
                if len(answers) == 2:
                    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                answers.append(should_stop(None))
                return answers[-1]
            return run(request, progress, stop_callback(ask), context)

        tco._library._LIBRARY.tco_run_json_with = interrupted_run
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            tco.export("renewal.json", "never.xlsx", draws=10_000_000)
        self.assertEqual((answers[:2], answers[-1], os.path.exists("never.xlsx")), ([0, 0], 1, False))


class Frames(Case):
    def check(self, usage):
        self.assertEqual(tco.usage(usage, table("list_prices"), by=KEYS), self.exported)

    @classmethod
    def setUpClass(cls):
        cls.exported = without_steps(printed(f"usage account/usage.csv account/list_prices.csv --by {KEYS}"))

    def test_the_types_that_spark_gives(self):
        usage = typed_usage()
        self.check(usage)
        self.check(usage.assign(custom_tags=[list(tags.items()) if isinstance(tags, dict) else []
                                             for tags in usage.custom_tags]))
        self.check(usage.set_index(["record_id", "sku_name"]).astype({"cloud": "category", "workspace_id": "Int64"}))
        self.check(pandas.json_normalize(usage.to_dict("records")).drop(columns=list(STRUCTS), errors="ignore"))

    def test_time_zones(self):
        usage = typed_usage().drop(columns="usage_date")
        expected = tco.usage(usage, by="day")
        for zone in ("Asia/Kolkata", "America/Los_Angeles"):
            local = {name: usage[name].dt.tz_localize("UTC").dt.tz_convert(zone)
                     for name in ("usage_start_time", "usage_end_time")}
            self.assertEqual(tco.usage(usage.assign(**local), by="day"), expected)

    def test_every_table_as_text_and_in_many_batches(self):
        self.addCleanup(setattr, tco._frames, "_BATCH_ROWS", tco._frames._BATCH_ROWS)
        tco._frames._BATCH_ROWS = 50
        frames = [table(path.stem, dtype=str) for path in sorted(Path("account").iterdir())]
        self.assertEqual(tco.import_(frames), printed("import account"))

    def test_ids_that_pandas_made_floats_of(self):
        flat = pandas.json_normalize(typed_usage().to_dict("records")).drop(columns=list(STRUCTS), errors="ignore")
        self.check(flat.astype({"usage_metadata.job_id": float}))
        self.assertRaisesRegex(tco.InputError, "was rounded", tco.usage, flat.assign(workspace_id=float(2 ** 53)))

    def test_a_mapping_names_the_tables(self):
        contract = table("list_prices", dtype=str).assign(pricing=[{"default": 1}] * len(table("list_prices")))
        report = tco.usage({"usage": typed_usage(), "list_prices": table("list_prices"), "account_prices": contract})
        self.assertEqual((report["total_usd"], report["own_prices"]), (self.exported["total_usd"], "account_prices"))

    def test_each_clouds_bill(self):
        for form in ("cur2", "azure-ea", "gcp"):
            account = Account(FORMATS[form][0], 1)
            save(Path(form), account.bill(form))
            part = max(path for path in Path(form).rglob("*") if ".csv" in path.name or path.name.endswith(".json.gz"))
            frame = (pandas.read_json(part, lines=True, dtype=False, precise_float=True) if form == "gcp"
                     else pandas.read_csv(part))
            self.assertEqual(tco.usage(frame, by="tag:team,day", rate={"EUR": 1.1}),
                             without_steps(printed(f"usage {part} --by tag:team,day --rate EUR=1.1")))


unittest.main()
