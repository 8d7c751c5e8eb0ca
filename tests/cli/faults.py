"""A hostile machine, and input past each stated limit: BUILD. Every run has a cap on memory and time."""
import gzip
import io
import json
import os
import resource
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
TCO = str(BUILD / "tco")
SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
MIB = 1 << 20
REPORTS = [["scenario", "portfolio.json", "-w"], ["advise", "portfolio.json"], ["check", "portfolio.json", "--budget", "1000000.5"],
           ["plan", "renewal.json"], ["sweep", "tpcds.json", "-v", "discounts.dbu=0..0.8"], ["usage", "account", "--by", "run"],
           ["waste", "logs", "--instance", "m5.large"]]
USAGE = b"sku_name,usage_date,usage_unit,usage_quantity,job_name\n"
FEED = b'{"premium": {"AWS": {"sql_pro": {"AP (Tokyo)": "0.8"}}}}'
YAML = b"# Mine\nworkloads: [{name: a, instance: m5.large, workers: 1, runtime: 1h, runs_per_month: 1}]\n"
AZURE = b"date,meterCategory,costInBillingCurrency,billingCurrency,tags\n2026-06-01,Virtual Machines,1,USD,"
TERRAFORM = b'{"terraform_version": "1", "planned_values": {"root_module": '


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(name, content):
    packed, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(content)
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


class Faults(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def start(self, words, file_bytes=resource.RLIM_INFINITY, **options):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes,) * 2)
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        threads = ["-j2"] if words[0] in ("usage", "waste", "import", "export") else []
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([TCO, *map(str, words), *threads], cwd=SCENARIOS, preexec_fn=cap, **(streams | options))

    def finish(self, words, given=b"", **options):
        with self.start(words, **options) as process:
            printed, complaint = process.communicate(given, timeout=60)
        return process.returncode, printed, complaint.decode()

    def save(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def portfolio(self, count):
        rows = "".join(f"w{number},{number % 9}\n" for number in range(count))
        self.save("big.csv", f"name,workers\n{rows}".encode())
        return self.save("big.json", json.dumps({"workloads": "big.csv", "defaults": {
            "instance": "i3.xlarge", "runtime": "1h", "runs_per_month": 1}}).encode())

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def test_a_comma_locale_changes_nothing(self):
        german = os.environ | {"LOCPATH": str(BUILD / "locales"), "LC_ALL": "de_DE.UTF-8"}
        for words in [*REPORTS, *([*each, "-f", "json"] for each in REPORTS), ["import", "account"]]:
            usual = self.finish(words, env=os.environ | {"LC_ALL": "C.UTF-8"})
            self.assertIn(usual[0], (0, 3))
            self.assertEqual(self.finish(words, env=german), usual)

    def test_a_full_disk_is_reported_and_loses_nothing(self):
        for words in [*REPORTS, ["import", "account"], ["sql"], ["scenario", "tpcds.json", "-f", "html"],
                      ["prices", "import", self.save("feed", FEED)], ["prices", "sources"]]:
            with open("/dev/full", "wb") as full:
                status, _, complaint = self.finish(words, stdout=full)
            self.assertEqual((status, "standard output: cannot write it" in complaint), (1, True), words)
        scenario, book = self.portfolio(2000), self.save("old.xlsx", b"as it was")
        before = self.contents()
        for words, given in ((["export", scenario, "-o", book, "--force"], b""),
                             (["usage", "account", "-o", book, "--force"], b""),
                             (["repl", scenario], b"set workers 3\nsave\n")):
            self.assertEqual(self.finish(words, given, file_bytes=2000)[0], 1, words)
            self.assertEqual(self.contents(), before)

    def workbook(self):
        self.assertEqual(self.finish(["export", "tpcds.json", "-o", self.folder / "book.xlsx"])[0], 0)
        return self.folder / "book.xlsx"

    def test_a_full_disk_leaves_a_scenario_or_an_overlay_as_it_was(self):
        into, old = self.save("into.json", (SCENARIOS / "tpcds.json").read_bytes()), self.save("old.json", b"[]")
        cases = [(["import", "account", "--into", into, "-o", into], b""),
                 (["import", self.workbook(), "-o", old, "--force"], b""),
                 (["prices", "import", self.save("feed", FEED), "-o", old, "--force"], b""),
                 (["prices", "import", "account/list_prices.csv", "-o", old, "--force"], b""),
                 (["repl", self.save("mine.yml", YAML)], f"save {self.folder}/new.json\n".encode())]
        before = self.contents()
        for words, given in cases:
            status, _, complaint = self.finish(words, given, file_bytes=50, env=os.environ | {"TCO_PRICES": str(old)})
            self.assertEqual((status, "cannot write it" in complaint, self.contents()), (1, True, before), words)

    def test_a_full_disk_is_reported_where_an_archive_is_unpacked(self):
        usage = (SCENARIOS / "account" / "usage.csv").read_bytes()
        for packed in (gzip.compress(tarred("usage.csv", usage)), zipped({"a.zip": zipped({"usage.csv": usage})}),
                       zipped({"usage.parquet": b"PAR1" + bytes(1000) + b"PAR1"})):
            status, printed, complaint = self.finish(["usage", self.save("packed", packed)], file_bytes=50)
            self.assertEqual((status, printed, "cannot unpack it" in complaint), (1, b"", True), complaint)

    def test_only_a_scenario_or_a_workbook_goes_to_a_file(self):
        page, mine = self.save("old.html", b"as it was"), self.save("mine.yml", YAML)
        before = self.contents()
        for words, advice in ((["scenario", "tpcds.json", "-f", "html", "-o", page], "--format html > "),
                              (["usage", "account", "-f", "html", "-o", page, "--force"], "--format html > "),
                              (["import", "account", "--into", mine, "-o", mine], "would lose its comments")):
            self.assertIn(advice, self.finish(words)[2])
            self.assertEqual(self.contents(), before)

    def test_a_closed_pipe_ends_it_quietly(self):
        for words in (["scenario", self.portfolio(20000), "-w"], ["sweep", "tpcds.json", "-v", "nodes=1..9", "-n", "1000000", "-f", "csv"]):
            with self.start(words) as process:
                process.stdout.read(100)
                process.stdout.close()
                self.assertEqual((process.stderr.read(), process.wait(60)), (b"", -signal.SIGPIPE))

    def test_a_pipe_that_is_closed_from_the_start_ends_it_quietly(self):
        for words in (["scenario", "tpcds.json", "-f", "html"], ["import", self.workbook()], ["usage", "company/cloud"],
                      ["prices", "import", self.save("feed", FEED)]):
            reading, writing = os.pipe()
            os.close(reading)
            with open(writing, "wb") as closed:
                self.assertEqual(self.finish(words, stdout=closed), (-signal.SIGPIPE, None, ""), words)

    def test_a_kill_during_an_import_leaves_the_old_or_the_new(self):
        old = json.dumps({"defaults": {"instance": "i3.xlarge", "runtime": "1h", "runs_per_month": 1, "workers": 1},
                          "workloads": [{"name": f"w{number}", "note": "n" * 4000} for number in range(1000)]}).encode()
        into = self.save("into.json", old)
        new = self.finish(["import", "account", "--into", into])[1]
        for sent in (signal.SIGTERM, signal.SIGKILL):
            into.write_bytes(old)
            with self.start(["import", "account", "--into", into, "-o", into]) as process:
                while process.poll() is None and len(os.listdir(self.folder)) == 1:
                    pass
                process.send_signal(sent)
            self.assertTrue(into.read_bytes() in (old, new))
            self.assertTrue(sent == signal.SIGKILL or os.listdir(self.folder) == ["into.json"])

    def test_a_kill_leaves_the_old_file(self):
        scenario, book = self.portfolio(5000), self.save("old.xlsx", b"as it was")
        for sent in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            before = self.contents()
            with self.start(["export", scenario, "-o", book, "--force"]) as process:
                while process.poll() is None and len(os.listdir(self.folder)) == len(before):
                    time.sleep(0.001)
                process.send_signal(sent)
            self.assertEqual(process.returncode, -sent)
            self.assertEqual(book.read_bytes(), b"as it was")
            self.assertTrue(sent == signal.SIGKILL or self.contents() == before)

    def test_a_kill_during_save_leaves_the_old_or_the_new(self):
        for delay_s in (0, 0.001, 0.003):
            scenario = self.portfolio(200_000)
            before = self.contents()
            with self.start(["repl", scenario]) as process:
                process.stdin.write(b"set workers 12\nsave\n")
                process.stdin.close()
                while process.poll() is None and len(os.listdir(self.folder)) == len(before):
                    pass
                time.sleep(delay_s)
                process.kill()
            new = "name,workers\n" + "".join(f"w{number},12\n" for number in range(200_000))
            self.assertTrue((self.folder / "big.csv").read_bytes() in (before["big.csv"], new.encode()))
            self.assertEqual(json.loads(scenario.read_bytes()), json.loads(before["big.json"]))

    def test_import_writes_a_scenario_only_if_it_opens(self):
        def run(*words):
            return subprocess.run([TCO, *words], cwd=self.folder, capture_output=True, text=True)

        def import_padded(padding):
            self.save("in.json", b'{"$schema": "%s", "workloads": [{"name": "a", "instance": "i3.xlarge", '
                      b'"workers": 1, "runtime": "1h", "runs_per_month": 1}]}' % (b"x" * padding))
            return run("import", "job.json", "--runtime", "1h", "--runs", "1", "--into", "in.json", "-o", f"{padding}.json")

        self.save("job.json", b'{"job_id": 1, "settings": {"name": "b", "tasks": [{"task_key": "t", "new_cluster": '
                  b'{"node_type_id": "i3.xlarge", "num_workers": 1}}]}}')
        self.assertEqual(import_padded(0).returncode, 0)
        room = 256 * MIB - (self.folder / "0.json").stat().st_size
        self.assertEqual(import_padded(room).returncode, 0)
        self.assertEqual(run("scenario", f"{room}.json").returncode, 0)
        self.assertIn("more than the limit of 256 MiB", import_padded(room + 1).stderr)
        self.assertFalse((self.folder / f"{room + 1}.json").exists())

    def test_input_past_a_limit_is_refused(self):
        endless = gzip.compress(b"x" * MIB) * 4000
        log_start = b'{"Event":"SparkListenerLogStart","Spark Version":"3.5.0"}\n'
        plan = (b'{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart","executionId":1,"sparkPlanInfo":' +
                b'{"nodeName":"n","children":[' * 100_000 + b"]}" * 100_000 + b"}\n")
        one_workload = {"instance": "i3.xlarge", "runtime": "1h", "runs_per_month": 1, "workers": 1}
        os.truncate(self.save("huge", b""), 8192 * MIB)
        cases = [
            (["scenario", self.folder / "huge"], b"", "256 MiB"),
            (["scenario", "/dev/zero"], b"", "256 MiB"),
            (["scenario", "-"], json.dumps({"workloads": str(self.folder / "huge")}).encode(), "256 MiB"),
            (["scenario", "-"], b"[" * 1_000_000, "1,000"),
            (["scenario", "-"], json.dumps({"workloads": [one_workload | {"name": "n" * 5000}]}).encode(), "4096"),
            (["scenario", "-"], json.dumps({"workloads": str(self.save("wide.csv", b"name,workers" + b"," * 2000))}).encode(), "1024"),
            (["scenario", self.portfolio(1_000_001)], b"", "1,000,000"),
            (["scenario", "tpcds.json", "--pricing", "-"], json.dumps([{}] * 1001).encode(), "1000"),
            (["scenario", "tpcds.json", "--pricing", "-"], json.dumps({"quanton_bands": [{"up_to": f"{end + 1} GiB", "usd_per_gib": 1} for end in range(17)]}).encode(), "16"),
            (["sweep", "tpcds.json", "-v", "nodes=1..9", "-v", "read=1GiB..2GiB", "-n", "100000"], b"", "10,000,000"),
            (["usage", "-"], gzip.compress(USAGE + b'"') + endless, "128 MiB"),
            (["usage", "-"], gzip.compress(b'[{"a": "') + endless, "128 MiB"),
            (["usage", "-"], USAGE[:-1] + b"," * 2000, "1024"),
            (["usage", "-"], USAGE + b"S,2026-01-05,DBU,1," + b"n" * 5000, "4096"),
            (["usage", "-"], USAGE + b"S,2026-01-05,DBU,1e13,", "limit of a trillion"),
            (["waste", "-"], gzip.compress(log_start + b'{"Event":"') + endless, "128 MiB"),
            (["waste", "-"], log_start + plan, "5000"),
            (["waste", "-"], b"LZ4Block\x2f" + (1 << 30).to_bytes(4, "little") * 3, "MiB"),
            (["import", "-", "--runtime", "1h"], gzip.compress(b'{"tasks": [{"task_key": "a", "new_cluster": {}}], "name": "') + endless, "256 MiB"),
            (["import", "-", "--runtime", "1h"], json.dumps({"name": "j", "tasks": [{"task_key": "t"}] * 1001}).encode(), "1000"),
        ]
        self.check_refused(cases)

    def test_nested_and_packed_input_past_a_limit_is_refused(self):
        huge = self.save("huge.yml", b"")
        os.truncate(huge, 8192 * MIB)
        doubled = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
        chained = "resources:\n  jobs: {j: {name: '${var.v99}'}}\nvariables:\n  v0: x\n" + "".join(
            f"  v{n + 1}: '${{var.v{n}}}'\n" for n in range(99))
        with zipfile.ZipFile(self.workbook()) as book:
            parts = {name: book.read(name) for name in book.namelist()}
        nested_zip = nested_tar = USAGE
        for _ in range(5):
            nested_zip, nested_tar = zipped({"a.zip": nested_zip}), tarred("a.tar", nested_tar)
        definition = ["import", "-", "--runtime", "1h"]
        self.check_refused([
            (["scenario", huge], b"", "256 MiB"),
            (["scenario", self.save("deep.yml", b"- " * 100_000)], b"", "limit of 64"),
            (["scenario", self.save("doubled.yml", doubled.encode())], b"", "64 MiB"),
            (["import", "account", "--into", huge], b"", "256 MiB"),
            (["import", self.save("databricks.yml", b"bundle: {name: b}\ninclude: [huge.yml]\n")], b"", "64 MiB"),
            (definition, chained.encode(), "limit of 64"),
            (definition, TERRAFORM + b'{"child_modules": [' * 100_000 + b"]}" * 100_000 + b"}}", "limit of 64"),
            (["usage", "-"], nested_zip, "3 deep"),
            (["usage", "-"], nested_tar, "3 deep"),
            (["usage", "-"], b"PAR1" + bytes(100) + b"\xff\xff\xff\x7fPAR1", "damaged"),
            (["usage", "-"], AZURE + b'"' + b'{""a"":' * 100_000 + b'"\n', "line 2: Tags"),
            (["prices", "import", "-"], gzip.compress(b'{"offerCode": "' + b"x" * 17 * MIB, 1), "16 MiB"),
            *((["import", self.save(f"{number}.xlsx", zipped(parts | {"xl/worksheets/sheet2.xml": sheet}))], b"", "damaged")
              for number, sheet in enumerate((b"<a>" * 100_000, b'<a b="' + b"x" * 2 * MIB + b'"/>')))])
        status, _, complaint = self.finish(["scenario", "tpcds.json"], env=os.environ | {"TCO_PRICES": str(huge)})
        self.assertEqual((status, "64 MiB" in complaint, "default overlay" in complaint), (1, True, True))

    def check_refused(self, cases):
        for words, given, limit in cases:
            with self.subTest(words=words, limit=limit):
                status, printed, complaint = self.finish([self.save("input", given) if word == "-" else word for word in words])
                self.assertEqual((status in (1, 2), printed), (True, b""), complaint)
                self.assertIn(limit.replace(",", ""), complaint.replace(",", ""))


unittest.main()
