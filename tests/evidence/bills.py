"""Writes seeded random accounts in every encoding, and compares tco with sums in Python's decimals."""
import collections
import csv
import datetime
import decimal
import gzip
import io
import json
import math
import random
import subprocess
import sys
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

TCO = str(Path(sys.argv.pop(1)).resolve())
decimal.getcontext().prec = 80
START = datetime.datetime(2026, 3, 2)
HOUR = datetime.timedelta(hours=1)
CHANGE = START + datetime.timedelta(days=9)
SERVERLESS = "PREMIUM_JOBS_SERVERLESS_COMPUTE_US_EAST_N_VIRGINIA"
# Made-up prices, before and after CHANGE.
PRICES = {"PREMIUM_JOBS_COMPUTE": ("0.1", "0.17"), "PREMIUM_JOBS_COMPUTE_(PHOTON)": ("0.1", "0.17"),
          SERVERLESS: ("0.123456789012345678", "0.41")}
# Databricks' published DBU rates; Photon emits 2.9 times as many on job compute.
RATES = {"i3.xlarge": 1, "i3.2xlarge": 2, "m5d.xlarge": Decimal("0.69"), "m5d.2xlarge": Decimal("1.37")}
TEAMS = [None, "ml", 'a "b", c', "C:\\new\\", "O'Neil", "Zoë 東京 😀", "two\nlines", "=1+1", "{x}: 'y\"", "\x01\U000e0001"]


def make_account(seed, jobs, days):
    """Rows of usage and of the timeline. A job may change its engine or its node types once."""
    rng, usage, timeline = random.Random(seed), [], []
    for job in range(jobs):
        workspace, team = rng.choice(["1", "9007199254740993"]), rng.choice(TEAMS)
        setups = [(rng.choice(list(PRICES)), rng.sample(list(RATES), rng.randint(1, 3)), rng.randint(1, 9)) for _ in range(2)]
        changed, timed = rng.choice([0, rng.randrange(days)]), rng.random() < 0.7
        for day in range(days):
            sku, types, workers = setups[day >= changed]
            start, minutes, run = START + HOUR * (24 * day + job % 20), rng.randint(5, 170), f"{job}{day:03}"
            for hour in range(math.ceil(minutes / 60)):
                within = min(60, minutes - 60 * hour)
                for place, node_type in enumerate([None] if sku == SERVERLESS else types):
                    rate = RATES.get(node_type, 7) * (Decimal("2.9") if "PHOTON" in sku else 1)
                    nodes = workers if place == len(types) - 1 else 1
                    usage.append({
                        "workspace_id": workspace, "record_id": f"{rng.getrandbits(96):x}", "sku_name": sku, "cloud": "AWS",
                        "usage_start_time": start + HOUR * hour, "usage_end_time": start + HOUR * (hour + 1),
                        "custom_tags": {"env": "prod"} | ({"team": team} if team else {}), "usage_unit": "DBU",
                        "usage_quantity": (rate * nodes * Decimal(within) / 60).quantize(Decimal("1e-18")),
                        "usage_metadata": {"app_id": None, "job_id": str(job), "genie": {"job_id": "decoy", "surface": None},
                                           "job_run_id": run, "notebook_path": None, "node_type": node_type,
                                           "job_name": f"{team} {job}", "warehouse_id": None},
                        "record_type": "ORIGINAL", "billing_origin_product": "JOBS"})
                    if rng.random() < 0.02:
                        usage.append(usage[-1] | {"record_type": "RETRACTION", "usage_quantity": -usage[-1]["usage_quantity"]})
                        usage.append(usage[-2] | {"record_type": "RESTATEMENT", "custom_tags": {"team": "restated"}})
            if timed:
                timeline.append({"workspace_id": workspace, "job_id": str(job), "run_id": run, "period_start_time": start,
                                 "period_end_time": start + datetime.timedelta(minutes=minutes + job % 3 * 4),
                                 "result_state": "SUCCEEDED"})
    rng.shuffle(usage)
    return usage, timeline


def price_rows():
    return [{"sku_name": sku, "cloud": "AWS", "usage_unit": "DBU", "currency_code": "USD", "price_start_time": start,
             "price_end_time": end, "pricing": {"default": Decimal(both[1]), "promotional": {"default": None},
                                                "effective_list": {"default": Decimal(usd)}}}
            for sku, both in PRICES.items() for usd, start, end in zip(both, (START, CHANGE), (CHANGE, None))]


def usd_of(row):
    return row["usage_quantity"] * Decimal(PRICES[row["sku_name"]][row["usage_end_time"] >= CHANGE])


def plain(value):
    return value.isoformat(timespec="milliseconds") + "Z" if isinstance(value, datetime.datetime) else str(value)


def to_json(value, **options):
    return json.dumps(value, default=plain, **options)


def as_text(value):
    return to_json(value, separators=(",", ":"), ensure_ascii=False) if isinstance(value, dict) else plain(value)


def csv_of(rows, cell, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([list(rows[0])] + [[cell(name, value) for name, value in row.items()] for row in rows])
    return text.getvalue()


def spark_csv(rows):
    def cell(value):
        text = "" if value is None else as_text(value)
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' if set(text) & set('",\n') else text
    return "".join(",".join(map(cell, row)) + "\n" for row in [list(rows[0])] + [row.values() for row in rows])


def python_row(value):
    return "Row(" + ", ".join(f"{k}={python_row(v)}" for k, v in value.items()) + ")" if isinstance(value, dict) else repr(value)


def flattened(row):
    return {f"{name}.{key}" if key else name: leaf for name, value in row.items()
            for key, leaf in (value.items() if name == "usage_metadata" else [(None, value)])}


def spreadsheet(name, value):
    if isinstance(value, datetime.datetime):
        return value.strftime("%d/%m/%Y %H:%M")
    return str(value).replace(".", ",") if isinstance(value, Decimal) else as_text(value) if value else ""


ENCODINGS = {
    "download": lambda rows: csv_of(rows, lambda _, v: "null" if v is None else as_text(v)),
    "flat tabs": lambda rows: csv_of([flattened(row) for row in rows], lambda _, v: v and as_text(v), delimiter="\t"),
    "spark csv": spark_csv,
    "spreadsheet": lambda rows: "\ufeffUsage;;\r\n\r\n" + csv_of(rows, spreadsheet, delimiter=";") + ";;;\r\n",
    "pandas dicts": lambda rows: csv_of(rows, lambda _, v: v),
    "pandas rows": lambda rows: csv_of(rows, lambda name, v: list(v.items()) if name == "custom_tags" else
                                       python_row(v) if isinstance(v, dict) else v),
    "json lines": lambda rows: "".join(to_json(row) + "\n" for row in rows),
    "json array": lambda rows: to_json(rows, indent=1),
    "one line": lambda rows: to_json([{k: as_text(v) if isinstance(v, dict) else v for k, v in row.items()} for row in rows]),
    "wrapped": lambda rows: to_json({"exported": "today", "rows": rows}),
    "api": lambda rows: to_json({"status": {"state": "SUCCEEDED"},
                                 "manifest": {"schema": {"columns": [{"name": name} for name in rows[0]]}, "total_row_count": len(rows)},
                                 "result": {"data_array": [[v and as_text(v) for v in row.values()] for row in rows]}}),
}


class Bills(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cls.temporary.cleanup)
        cls.usage, cls.timeline = make_account(1, jobs=45, days=14)

    def save(self, name, text):
        path = Path(self.temporary.name) / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return str(path)

    def run_tco(self, *words, status=0, given=None):
        done = subprocess.run([TCO, *words], input=given, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertTrue(status == 0 or not done.stdout)
        return json.loads(done.stdout, parse_float=Decimal) if status == 0 else done.stderr.decode()

    def check_sums(self, *words, given=None):
        found = self.run_tco("usage", *words, "--by", "job,tag:team", "-f", "json", given=given)
        self.assertEqual(found["total_usd"], sum(map(usd_of, self.usage)))
        self.assertEqual(found["quantities"], {"DBU": sum(row["usage_quantity"] for row in self.usage)})
        expected = collections.Counter()
        for row in self.usage:
            expected[row["workspace_id"], row["usage_metadata"]["job_id"], row["custom_tags"].get("team")] += usd_of(row)
        groups = {(group["workspace_id"], group["job_id"], group["tag:team"]): group["usd"] for group in found["groups"]}
        self.assertEqual(groups.keys(), expected.keys())
        for key, usd in expected.items():
            self.assertAlmostEqual(groups[key], usd, 10)
        return found

    def test_every_encoding_gives_the_exact_total(self):
        for number, (name, encode) in enumerate(ENCODINGS.items()):
            with self.subTest(name):
                prices = ENCODINGS["download" if name == "spreadsheet" else name](price_rows())
                self.check_sums(self.save("usage", encode(self.usage)), self.save("prices", prices), "-j", str(1 + number % 4))

    def test_overlapping_parts_and_compression(self):
        prices = self.save("prices", ENCODINGS["download"](price_rows()))
        for part, name in enumerate(["download", "spark csv", "pandas rows", "json lines", "api"]):
            text = ENCODINGS[name](self.usage[part::5] + self.usage[:100] * (part == 3)).encode()
            self.save(f"parts/part-{part}", gzip.compress(text[:999]) + gzip.compress(text[999:]) if part % 2 else text)
        folder = str(Path(self.save("parts/_SUCCESS", "no export")).parent)
        self.assertEqual(self.check_sums(folder, prices, prices)["duplicates"], 100)
        packed = subprocess.run(["zstd"], input=ENCODINGS["json lines"](self.usage).encode(), capture_output=True, check=True).stdout
        self.check_sums("-", prices, given=packed)
        for whole in (packed, gzip.compress(ENCODINGS["download"](self.usage).encode())):
            self.assertIn("cut", self.run_tco("usage", "-", status=1, given=whole[:-5]))

    def test_a_cut_file_gives_no_total(self):
        rng = random.Random(2)
        for name in ("download", "spark csv", "json lines", "json array", "api"):
            text = ENCODINGS[name](self.usage)
            at = text.index("job_run_id", rng.randrange(len(text) // 2, len(text) - 2000))
            message = self.run_tco("usage", self.save("cut", text[:at]), status=1)
            self.assertRegex(message, "cut: line (%d|%d): .*cut" % (text.count("\n", 0, at) + 1, text.count("\n", 0, at)))

    def test_imported_dbus_tie_out_with_the_bill(self):
        for seed in (1, 2, 3):
            usage, timeline = make_account(seed, jobs=60, days=14)
            files = [self.save(name, ENCODINGS["json lines"](rows))
                     for name, rows in (("usage", usage), ("prices", price_rows()), ("timeline", timeline))]
            scenario = self.run_tco("import", *files, "--region", "us-east-1")
            priced = self.run_tco("scenario", self.save("s.json", json.dumps(scenario, default=float)), "-f", "json")
            runs = collections.defaultdict(lambda: collections.defaultdict(list))
            for row in usage:
                runs[row["usage_metadata"]["job_id"]][row["usage_metadata"]["job_run_id"]].append(row)
            self.assertEqual(len(scenario["workloads"]), len(runs))
            for workload, result in zip(scenario["workloads"], priced["workloads"]):
                own = [rows for _, rows in sorted(runs[workload["job_id"]].items())]
                setups = [{(row["sku_name"], row["usage_metadata"]["node_type"]) for row in rows} for rows in own]
                since = [rows for rows, setup in zip(own, setups) if setup == setups[-1]]
                dbus = sum(row["usage_quantity"] for rows in since for row in rows) / len(since) * 730 / 24
                today = next(option for option in result["options"] if option["id"] == workload["current"])
                item = next(item for item in today["items"] if item["kind"] == "dbu")
                self.assertAlmostEqual(item["quantity"] / dbus, 1, 6, workload)
                self.assertAlmostEqual(item["usd"] / dbus, Decimal(PRICES[since[0][0]["sku_name"]][1]), 6)


outcome = unittest.main(exit=False, testRunner=unittest.TextTestRunner(io.StringIO())).result
for _, trace in outcome.failures + outcome.errors:
    print(trace)
print(f"bills: {outcome.testsRun} run, {len(outcome.failures + outcome.errors)} failed")
sys.exit(not outcome.wasSuccessful())
