"""What every report promises its reader, in every format."""
import functools
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

TOP = Path(__file__).resolve().parents[2]
sys.path.append(str(TOP / "tests"))
import output_schemas  # noqa: E402

TCO = Path(sys.argv.pop(1)).resolve()
MARKUP = "<img src=x>&'\"|*"
BILL = "scenarios/company/export --region us-east-1"
REPORTS = [f"{command} {scenario}" for command in ("scenario", "plan", "advise")
           for scenario in ("scenarios/tpcds.json", "scenarios/renewal.json", "company.json", "markup.json")]
REPORTS += [f"{command} {scenario}" for command in ("sensitivity", "risk --draws 2000")
            for scenario in ("scenarios/tpcds.json", "scenarios/portfolio.json", "markup.json")]
REPORTS += [f"usage {BILL} --report {name}" for name in ("photon", "weekly", "runs", "all-purpose")]
REPORTS += [f"usage scenarios/account --report {name}" for name in ("warehouses", "statements", "cpu")]
REPORTS += [f"usage scenarios/shop/export --report {name}"
            for name in ("change", "chargeback", "forecast", "statements")]
REPORTS += [
    "usage scenarios/company/export scenarios/company/cloud --by tag:team",
    "track company.json scenarios/company/export",
    f"usage {BILL}", f"usage {BILL} --by job", f"usage {BILL} --by week",
    "scenario scenarios/portfolio.json", "scenario scenarios/platforms.json",
    "breakeven scenarios/tpcds.json photon quanton-infra --vary discounts.dbu",
    "sweep scenarios/tpcds.json --vary discounts.dbu=0..80%",
    "sweep scenarios/tpcds.json --vary discounts.dbu=0..80% --vary runtime.quanton=30m..90m",
    "sweep scenarios/portfolio.json region=us-east-1,eu-west-1",
    "risk scenarios/tpcds.json --set 'runtime.quanton=30m to 2h' --draws 2000",
    "commit scenarios/renewal.json --offer 150000:12:15% --offer 600000:36:25% --draws 2000",
    "commit scenarios/renewal.json --discount 20% --draws 2000",
    "diff company.json company.json --set discounts.dbu=10%",
    "diff markup.json markup.json --set workers=9 --max-increase 1%",
    "check company.json --budget 40000 --max-run-cost 50", "check markup.json --max-run-cost 1",
    "waste scenarios/company/logs", "waste scenarios/logs/skew.zstd --instance m5.large --sla 30s",
    "prices m8gd"]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes = set(), set()
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)


class EveryReport(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copytree(TOP / "scenarios", cls.folder / "scenarios")
        cls.tco(f"import {BILL} --spot-discount 0% -o company.json")
        cls.tco("import scenarios/company/logs --into company.json -o company.json")
        workload = {"name": MARKUP, "instance": "i3.xlarge", "workers": 4, "runs_per_month": 300,
                    "runtime": {"classic": "2h", "photon": "30m to 50m"}}
        (cls.folder / "markup.json").write_text(json.dumps({"name": MARKUP, "workloads": [workload]}))

    @classmethod
    @functools.cache
    def tco(cls, words):
        done = subprocess.run([TCO, *shlex.split(words)], cwd=cls.folder, capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, env={"LC_ALL": "C.UTF-8"}, check=False)
        assert done.returncode in (0, 3), f"{words}: {done.stderr}"
        return done.stdout

    def each(self, check):
        for words in REPORTS:
            with self.subTest(words):
                check(words, json.loads(self.tco(f"{words} --format json")))

    def test_the_screen_is_short_and_starts_with_the_answer(self):
        def check(words, data):
            screen = self.tco(words)
            lines = screen.splitlines()
            self.assertLessEqual(len(lines), 24 if words == "scenario scenarios/tpcds.json" else 40)
            self.assertEqual([line for line in lines if len(line) > 80 and not line.startswith("  tco ")], [])
            self.assertEqual(screen.split("\n\n")[0].split(), data["verdict"].split())
            self.assertLessEqual(sum(line.startswith("- ") for line in lines), 3)
            if "chargeback" not in words:  # whose amounts are booked to the cent
                self.assertNotRegex(screen, r"\$\d+,\d{3}\.\d")
        self.each(check)

    def test_the_json_is_as_its_schema_says(self):
        def check(words, data):
            name = output_schemas.name_of(words.split())
            names.add(name)
            if name not in ("sweep", "prices"):
                self.assertEqual(output_schemas.faults(name, data), [])
        names = {"error"}
        self.each(check)
        self.assertEqual(names - {"sweep", "prices"}, set(output_schemas.SCHEMAS))

    def test_a_schema_allows_later_keys_but_no_loss_or_other_type(self):
        plan = json.loads(self.tco("plan scenarios/tpcds.json --format json"))
        later = plan | {"today": plan["today"] | {"new": 1}}
        self.assertTrue(output_schemas.validator("plan").is_valid(later))
        self.assertEqual(output_schemas.faults("plan", later), ["schemas/plan.json lacks .today.new"])
        for broken in (plan | {"today": plan["today"] | {"total_usd": "1"}}, plan | {"options": [{}]}):
            self.assertNotEqual(output_schemas.faults("plan", broken), [])

    def test_every_note_is_shown_on_request(self):
        def check(words, data):
            screen = "".join(self.tco(f"{words} --notes").split())
            for note in data["notes"] + [warning["message"] for warning in data["warnings"]]:
                self.assertIn("".join(note.split()), screen)
        self.each(check)

    def test_every_next_step_runs(self):
        commands = set()
        self.each(lambda _, data: commands.update(step["command"] for step in data["next_steps"]))
        self.assertGreater(len(commands), len(REPORTS) / 2)
        for command in sorted(commands):
            with self.subTest(command):
                done = subprocess.run(["/bin/sh", "-c", command], cwd=self.folder, capture_output=True,
                                      stdin=subprocess.DEVNULL, env={"PATH": TCO.parent}, check=False)
                self.assertIn(done.returncode, (0, 3), done.stderr)
                (self.folder / "bill.json").unlink(missing_ok=True)

    def test_the_page_has_a_chart_and_loads_nothing(self):
        for words in REPORTS:
            with self.subTest(words):
                text = self.tco(f"{words} --format html")
                page = Page(text)
                self.assertIn("svg", page.tags)
                self.assertFalse(page.tags & {"script", "link", "img", "iframe", "object", "a"})
                self.assertFalse(page.attributes & {"src", "href"})
                self.assertNotRegex(text, r"url\((?!#)|@import|=\"-?(nan|inf)")
                for chart in re.findall(r"<figure.*?</figure>", text, re.S):
                    for drawing in re.findall(r"<svg(?:(?!<svg).)*?</svg>", chart, re.S):
                        ElementTree.fromstring(drawing)


unittest.main()
