"""libtco-commands against the program, from a host whose locale has a decimal comma: BUILD."""
import base64
import concurrent.futures
import ctypes
import io
import json
import locale
import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
import output_schemas  # noqa: E402

BUILD = Path(sys.argv.pop(1)).resolve()
SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
LIBRARY = ctypes.CDLL(str(BUILD / "libtco-commands.so"))
LIBRARY.tco_run_json.restype = ctypes.c_void_p
LIBRARY.tco_free.argtypes = [ctypes.c_void_p]

LINES = [shlex.split(line) for line in """
    scenario tpcds.json --explain -s 'runtime.photon=*1.25'
    scenario portfolio.json -w --pricing own/prices.json
    scenario own/deep.json
    breakeven tpcds.json photon quanton-databricks --vary discounts.dbu
    sweep tpcds.json -v discounts.dbu=0..0.8 -v 'runtime.quanton=*0.5..*2' -n 4
    sensitivity portfolio.json
    risk renewal.json -n 20000 -j3
    plan renewal.json --set plan.growth=2.5%
    commit renewal.json --offer 150000:12:15% -n 5000 -j3
    advise portfolio.json
    diff tpcds.json tpcds-measured.json
    diff portfolio.json portfolio.json -s 'runs_per_month=*1.5' --max-increase 5%
    check portfolio.json --budget 1000000.5
    check portfolio.json --budget 10.5
    usage account --by job,month -j3
    usage account/ --report warehouses
    usage company/export --report photon -j3
    usage shop/export --report change -j3
    usage shop/export --report chargeback
    usage shop/export --report forecast --budget 100
    usage account --by pipeline,pool,endpoint,user,warehouse,cluster,sku,run
    track tpcds.json shop/export
    import account -j3
    import logs/spill.zstd --instance m5.large --into own/logged.json
    import own/job.json --runtime 1.5h
    waste logs --instance m5.large -j3
    waste own/logs.zip --sla 45m
    waste logs/skew.zstd own/job.json
    sql reduced --since 2026-01-01
    prices i3.xlarge
    prices import account/list_prices.csv
    init --cloud gcp
    schema --overlay
    help keys
    help sweep
    sweep tpcds.json instance=m8gd.4xlarge,r5d.4xlarge
    plan missing.json
    scenario tpcds.json --set nodes=-0.5
    usage own/prices.json
    risk tpcds.json --drws 3
""".strip().splitlines()]


def raw(arguments, **more):
    text = LIBRARY.tco_run_json(json.dumps({"arguments": arguments, **more}).encode())
    result = ctypes.string_at(text).decode()
    LIBRARY.tco_free(text)
    return result


def run(arguments, **more):
    return json.loads(raw(arguments, **more))


def program(arguments, given=""):
    return subprocess.run([BUILD / "tco", *arguments], input=given, capture_output=True, text=True,
                          env={"LC_ALL": "C"}, check=False)


def inline(path):
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        return {"base64": base64.encodebytes(path.read_bytes()).decode()}


def write_own_files(own):
    own.mkdir()
    (own / "prices.json").write_text('{"usd_per_dbu": {"jobs": 0.125}}')
    portfolio = json.loads(Path("portfolio.json").read_text())
    (own / "deep.json").write_text(json.dumps(portfolio | {"workloads": "../portfolio.csv"}))
    (own / "job.json").write_text(json.dumps({"name": "j", "tasks": [
        {"task_key": "t", "new_cluster": {"node_type_id": "i3.xlarge", "num_workers": 2}}]}))
    (own / "logged.json").write_text(program(["import", "logs/spill.zstd", "--instance", "m5.large"]).stdout)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("skew.zstd", "spill.zstd"):
            archive.write(f"logs/{name}", name)
    (own / "logs.zip").write_bytes(packed.getvalue())


class BothWays(unittest.TestCase):
    maxDiff = 2000

    @classmethod
    def setUpClass(cls):
        os.environ["LOCPATH"] = str(BUILD / "locales")
        locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        shutil.copytree(SCENARIOS, folder.name, dirs_exist_ok=True)
        os.chdir(folder.name)
        write_own_files(Path("own"))
        cls.files = {str(path): inline(path) for path in Path().rglob("*") if path.is_file()}
        cls.printed = [program([*line, "--format", "json"]) for line in LINES]

    def tearDown(self):
        self.assertEqual(locale.format_string("%.1f", 0.5), "0,5")

    def check_all(self, **more):
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            replies = list(pool.map(lambda line: run(line, full_reply=True, **more), LINES))
        for line, reply, done in zip(LINES, replies, self.printed):
            with self.subTest(line=line):
                messages = re.findall(r"(?m)^tco: (.*)$", done.stderr)
                self.assertEqual((reply["exit_status"], reply["messages"]), (done.returncode, messages))
                if done.stdout:
                    self.assertEqual(reply["output"], json.loads(done.stdout))
                else:
                    error = reply["output"]["error"]
                    self.assertEqual(error["message"], messages[-1])
                    self.assertEqual(error["exit_status"], done.returncode)

    def test_the_lines_have_every_command_and_status(self):
        listed = set(re.findall(r"(?m)^  ([a-z]+)   *[a-z]", run(["help"])["text"]))
        self.assertEqual(listed, {line[0] for line in LINES} | {"export"})
        failed = {" ".join(line[:2]): done.returncode for line, done in zip(LINES, self.printed)
                  if done.returncode}
        self.assertEqual(failed, {"diff portfolio.json": 3, "check portfolio.json": 3, "plan missing.json": 1,
                                  "waste logs/skew.zstd": 1, "scenario tpcds.json": 1, "usage shop/export": 3,
                                  "usage own/prices.json": 1, "risk tpcds.json": 2})

    def test_results_and_errors_are_as_their_schemas_say(self):
        for line, done in zip(LINES, self.printed):
            name = output_schemas.name_of(line) if done.stdout else "error"
            if name in output_schemas.SCHEMAS:
                self.assertEqual(output_schemas.faults(name, json.loads(done.stdout or raw(line))), [], line)

    def test_every_command_from_eight_threads(self):
        self.check_all()

    def test_every_command_on_inline_files_alone(self):
        with tempfile.TemporaryDirectory() as empty:
            self.addCleanup(os.chdir, os.getcwd())
            os.chdir(empty)
            self.check_all(files=self.files)
            self.assertEqual(os.listdir(), [])

    def test_the_plain_result_is_what_is_printed_byte_for_byte(self):
        for line, done in zip(LINES, self.printed):
            if done.stdout and line[0] in ("scenario", "check", "init", "sql"):
                self.assertEqual(raw(line), done.stdout)

    def test_other_formats_come_as_text(self):
        for line in (["plan", "renewal.json"], ["usage", "account", "--notes"]):
            for form in ("table", "csv", "markdown", "html"):
                words = [*line, "-f", form]
                self.assertEqual(run(words), {"text": program(words).stdout})
        self.assertEqual(run(["sql"])["text"], program(["sql"]).stdout)
        self.assertEqual(run(["import", "account", "-ftext"])["text"], program(["import", "account"]).stdout)

    def test_one_run_gives_the_report_in_several_formats(self):
        for line, done in zip(LINES, self.printed):
            with self.subTest(line=line):
                reply = run(line, formats=["html", "table"])
                if '"verdict"' in done.stdout:
                    self.assertEqual(reply["output"], json.loads(done.stdout))
                    self.assertEqual(reply["formats"], {form: run([*line, "-f", form])["text"]
                                                        for form in ("table", "html")})
                else:
                    self.assertNotIn("formats", reply)
        for formats, fault in ((["pdf"], "unknown format"), ([1], "expected a list"), ("html", "expected a list")):
            self.assertIn(fault, run(["sql"], formats=formats)["error"]["message"])

    def test_next_steps_can_be_left_out(self):
        usual = run(["scenario", "tpcds.json"])
        self.assertNotEqual(usual["next_steps"], [])
        self.assertEqual(run(["scenario", "tpcds.json"], next_steps=False), usual | {"next_steps": []})

    def test_a_workbook_is_the_same_file(self):
        self.addCleanup(os.umask, os.umask(0o027))
        for line in (["export", "renewal.json", "-n", "1000"], ["usage", "account"], ["waste", "logs"]):
            done = program([*line, "-o", "a.xlsx", "-f", "json"])
            theirs = Path("a.xlsx").read_bytes()
            os.remove("a.xlsx")
            result = run([*line, "-o", "a.xlsx"])
            self.assertEqual((result, result["written"]), (json.loads(done.stdout), "a.xlsx"))
            self.assertTrue(Path("a.xlsx").read_bytes() == theirs, line)
            self.assertEqual(stat.S_IMODE(os.stat("a.xlsx").st_mode), 0o640)
            os.remove("a.xlsx")

    def test_a_scenario_is_written_where_the_arguments_say(self):
        for line, flags in ((["init"], []), (["import", "account"], ["-o"])):
            self.assertEqual(run([*line, *flags, "made.json"])["written"], "made.json")
            self.assertEqual(Path("made.json").read_text(), program(line).stdout)
            os.remove("made.json")

    def test_an_inline_file_hides_one_on_disk_and_never_replaces_it(self):
        gcp = raw(["init", "--cloud", "gcp"])
        self.assertEqual(run(["scenario", "./tpcds.json"], files={"tpcds.json": gcp})["options"],
                         json.loads(program(["scenario", "-", "-f", "json"], gcp).stdout)["options"])
        before = Path("tpcds.json").read_text()
        result = run(["import", "logs/spill.zstd", "--into", "tpcds.json", "-o", "tpcds.json"],
                     files={"tpcds.json": self.files["own/logged.json"]})
        self.assertIn("the file exists", result["error"]["message"])
        self.assertEqual(Path("tpcds.json").read_text(), before)

    def test_without_the_disk_no_file_is_read_or_written(self):
        files = {"portfolio.json": self.files["portfolio.json"], "a.json": self.files["tpcds.json"]}
        for line in (["scenario", "tpcds.json"], ["scenario", "portfolio.json"], ["usage", "account"],
                     ["plan", "a.json", "-p", "own/prices.json"], ["diff", "a.json", "tpcds.json"],
                     ["import", "account", "--into", "own/logged.json"], ["init", "new.json"],
                     ["export", "a.json", "-o", "new.xlsx"]):
            self.assertIn("may not use the disk", run(line, files=files, disk=False)["error"]["message"])
        self.assertEqual(list(Path().glob("new*")), [])
        self.assertIn("options", run(["scenario", "a.json"], files=files, disk=False))

    def test_a_request_neither_prints_nor_reads_standard_input(self):
        lines = [["scenario", "-"], ["usage", "-"], ["scenario", "/dev/stdin"], ["waste", "/dev/stdin"],
                 ["--help"], ["nonsense"], ["import", "account"], ["check", "tpcds.json", "--budget", "1"]]
        host = ("import ctypes, json, sys; run = ctypes.CDLL(sys.argv[1]).tco_run_json\n"
                "for line in json.loads(sys.argv[2]): run(json.dumps({'arguments': line}).encode())\n"
                "print(sys.stdin.read())")
        done = subprocess.run([sys.executable, "-c", host, BUILD / "libtco-commands.so", json.dumps(lines)],
                              input="the host's own", capture_output=True, text=True, check=True)
        self.assertEqual((done.stdout, done.stderr), ("the host's own\n", ""))
        text = self.files["tpcds.json"]
        self.assertEqual(raw(["plan", "-"], files={"-": text}), program(["plan", "-", "-fjson"], text).stdout)


unittest.main()
