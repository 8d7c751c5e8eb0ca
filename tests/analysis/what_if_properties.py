"""What holds for risk, sensitivity, sweep, breakeven, commit and the REPL's compare, and their cases."""
import copy
import json
import math
import random
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TCO = str(Path(sys.argv.pop(1)).resolve())
TOP = Path(__file__).resolve().parents[2]
CASES = TOP / "tests" / "cases" / "verdicts"
# An i3.xlarge in us-east-1, as published: 1 DBU an hour, or 2.9 with Photon.
VM_USD, DBU_USD, PHOTON_DBUS = 0.312, 0.15, 2.9
REPORTS = [["risk", "-n", "2000"], ["sensitivity", "--top", "99"], ["sweep", "-v", "discounts.vm=0..60%"],
           ["breakeven", "classic", "photon", "-v", "discounts.vm"],
           ["commit", "--discount", "30%", "-n", "2000"]]
ONE_TO_THREE_HOURS = {"assumed": "2h", "low": "1h", "high": "3h"}


def jobs(*workloads, **keys):
    """An hour costs $1 in machines, and $1 in DBUs or $2 in Photon's."""
    return {"prices": {"usd_per_dbu": {"jobs": 1}}, "options": ["classic", "photon"], **keys,
            "defaults": {"vm_usd_per_hour": 1, "dbu_per_hour": 1, "photon_multiplier": 2, "nodes": 1,
                         "runs_per_month": 1} | keys.get("defaults", {}),
            "workloads": [{"name": f"job{i}"} | each for i, each in enumerate(workloads)]}


def random_scenario(rng):
    def runtime():
        hours = rng.uniform(1, 3)
        return rng.choice([f"{hours:.3f}h", f"{hours:.3f}h to {hours * 1.5:.3f}h",
                           {"samples": [f"{hours * rng.uniform(0.9, 1.1):.3f}h" for _ in range(6)]}])
    return jobs(*({"current": rng.choice(["classic", "photon"]), "runs_per_month": rng.randint(5, 90),
                   "nodes": rng.randint(2, 9), "runtime": {"classic": runtime(), "photon": runtime()}}
                  for _ in range(4)),
                defaults={"spot_discount": {"assumed": 0, "low": 0, "high": 0.3}},
                plan={"growth": {"min": "-10%", "mode": 0, "max": "30%"}},
                other_spend=[{"name": "sql", "kind": "databricks", "monthly_usd": "100 to 200"}])


def figures(report, path=""):
    """Every number and flag by its path. The order of a list of inputs or moves is of no account."""
    if isinstance(report, dict):
        return {key: value for name, part in report.items() if name not in ("notes", "warnings", "histogram")
                for key, value in figures(part, f"{path}.{name}").items()}
    if isinstance(report, list):
        names = [part.get("path") or part.get("workload") if isinstance(part, dict) else None
                 for part in report]
        return {key: value for i, part in enumerate(report)
                for key, value in figures(part, f"{path}[{names[i] or i}]").items()}
    return {} if isinstance(report, str) else {path: report}


class Case(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def run_tco(self, *words, script=None):
        done = subprocess.run([TCO, *map(str, words)], input=script, capture_output=True, text=True,
                              cwd=self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def path_of(self, scenario):
        if isinstance(scenario, Path):
            return scenario
        (self.folder / "s.json").write_text(json.dumps(scenario))
        return self.folder / "s.json"

    def report(self, scenario, command, *words):
        return json.loads(self.run_tco(command, self.path_of(scenario), *words, "-f", "json").stdout)

    def imported(self, name, *words):
        return json.loads(self.run_tco("import", CASES / name, *words).stdout)

    def assert_close(self, actual, expected, share=1e-9):
        self.assertAlmostEqual(actual, expected, delta=share * abs(expected) + 1e-9)


class Verdicts(Case):
    def test_today_is_cheapest_for_two_engines(self):
        today_usd = 270 * (math.sqrt(55 * 65) / 60 * (VM_USD + DBU_USD) + VM_USD + PHOTON_DBUS * DBU_USD)
        photon_usd = 540 * (VM_USD + PHOTON_DBUS * DBU_USD)
        self.assertEqual(f"{today_usd:.2f} {photon_usd:.2f}", "326.00 403.38")
        risk = self.report(CASES / "two-engines.json", "risk")
        self.assertEqual([risk["today"]["p_cheapest"]] + [each["p_cheapest"] for each in risk["options"]],
                         [1, 0, 0])
        self.assertIn("$326.00, against $403.38 on Photon", risk["verdict"])
        sensitivity = self.report(CASES / "two-engines.json", "sensitivity")
        self.assertEqual((sensitivity["best"], sensitivity["second"]), ("today", "photon"))
        self.assert_close(sensitivity["lead_usd"], photon_usd - today_usd)
        sweep = self.report(CASES / "two-engines.json", "sweep", "-v", "discounts.dbu=0,50%")
        self.assertEqual([point["cheapest"] for point in sweep["points"]], ["today", "today"])
        both = self.report(CASES / "two-engines.json", "breakeven", "classic", "photon", "-v", "discounts.vm")
        self.assertIn("Today costs less than both from 0% to 100%", both["verdict"])
        compared = json.loads(self.run_tco("repl", CASES / "two-engines.json",
                                           script="compare -f json").stdout)["snapshots"][-1]
        self.assertEqual((compared["cheapest"], compared["recommendation"]["moves"]), (None, []))
        self.assert_close(compared["recommendation"]["monthly_usd"], today_usd)

    def test_volume_and_fee_have_bars_for_tpcds(self):
        report = self.report(TOP / "scenarios" / "tpcds.json", "sensitivity")
        saving_usd = 11 * 0.565 * 13.25 * 0.15 - (900 * 0.0009 + 6530 * 0.0007)
        self.assertEqual((report["best"], report["second"]), ("quanton-infra", "photon"))
        self.assert_close(report["lead_usd"], saving_usd)
        inputs = {each["path"]: each for each in report["inputs"]}
        self.assert_close(inputs["read"]["lead_at_high_usd"], saving_usd - 0.2 * 7530 * 0.0007)
        self.assert_close(inputs["read"]["flips_at"], 7530 + saving_usd / 0.0007)
        self.assert_close(inputs["prices.quanton_bands.2.usd_per_gib"]["lead_at_low_usd"],
                          saving_usd + 0.2 * 6530 * 0.0007)

    def test_the_noise_of_equal_engines_is_no_saving(self):
        for words in ([], ["--spot-discount", "0%"]):
            scenario = self.imported("same-cost", *words)
            risk = self.report(scenario, "risk", "-n", "200")
            sensitivity = self.report(scenario, "sensitivity", "-v", "discounts.dbu")
            self.assertLess(risk["recommendation"]["saving"]["p95_usd"], 0.01 * risk["today"]["mean_usd"])
            self.assertLess(sensitivity["recommendation"]["saves_usd"], 0.01 * risk["today"]["mean_usd"])

    def test_a_shrinking_warehouse_leaves_the_commit_short(self):
        def year_usd(growth):
            """A day has 2,000 DBUs at $0.91 and 71.5 at $0.30."""
            month_usd = (2000 * 0.91 + 71.5 * 0.3) * 730 / 24
            return month_usd * sum((1 + growth) ** (month / 12) for month in range(12))

        def growth_for(usd, low=-0.6, high=0):
            while high - low > 1e-9:
                middle = (low + high) / 2
                low, high = (middle, high) if year_usd(middle) < usd else (low, middle)
            return low
        scenario = self.imported("warehouse-doubles", "--since", "2026-10-01", "--region", "westeurope")
        scenario["plan"] = {"growth": {"min": "-60%", "mode": "-30%", "max": 0}}
        report = self.report(scenario, "commit", "--offer", "500000:12:24%")
        offer = report["offers"][0]
        self.assertAlmostEqual(offer["p_shortfall"], 1 - growth_for(500000 / 0.76) ** 2 / 0.18, delta=0.002)
        self.assertAlmostEqual(offer["p_shortfall"], 0.99, delta=0.005)
        self.assertAlmostEqual(offer["p_loss"], (growth_for(500000) + 0.6) ** 2 / 0.18, delta=0.004)
        self.assertIsNone(report["sign"])
        self.assertNotIn("sign", report["verdict"].lower())
        self.assertEqual(report["depends"]["input"], "plan.growth")
        self.assertAlmostEqual(report["depends"]["flips_at"], growth_for(500000), places=4)

    def test_a_new_current_option_stays_assumed_through_a_save(self):
        self.run_tco("repl", CASES / "on-photon.json", script="set current classic\nsave new.json\n")
        runtime = json.loads((self.folder / "new.json").read_text())["workloads"][0]["runtime"]
        self.assertIn("assumed", json.dumps(runtime))
        report = self.report(self.folder / "new.json", "scenario")
        self.assertEqual({each["id"]: each["basis"] for each in report["options"]}["classic"], "assumed")
        sweep = self.report(self.folder / "new.json", "sweep", "-v", "discounts.dbu=0,50%")
        self.assertEqual([point["cheapest"] for point in sweep["points"]], [None, None])


class Claims(Case):
    def test_odds_name_the_assumed_values_that_count_and_no_others(self):
        scenario = jobs({"runtime": "1h", "runs_per_month": {"assumed": 30}, "read": {"assumed": "1 GiB"}},
                        defaults={"vm_usd_per_hour": {"assumed": 1, "low": 1, "high": 3}})
        risk = self.report(scenario, "risk")
        named = [each["message"] for each in risk["warnings"] if each["code"] == "assumed-value"]
        self.assertEqual(named, ["This assumes that the number of runs a month is 30.",
                                 "This assumes that the machine price is equally likely to be anywhere from "
                                 "$1.00 to $3.00."])
        self.assertIn("depend on the number of runs a month", risk["verdict"])
        commit = self.report(scenario, "commit", "--discount", "20%")
        self.assertEqual([each["message"] for each in commit["warnings"]], named[:1])
        self.assertEqual((commit["sign"], commit["best"]), (None, None))
        self.assert_close(commit["depends"]["flips_at"], 24, 1e-6)

    def test_a_sweep_names_no_winner_that_an_assumed_range_can_unseat(self):
        """Classic costs 2 (v + 1) and Photon h (v + 2), for v from 0 to 2: they meet at 1 h to 1.5 h."""
        scenario = jobs({"runtime": {"classic": "2h", "photon": "1h"}},
                        defaults={"vm_usd_per_hour": {"assumed": 1, "low": 0, "high": 2}})
        for points in (5, 5000):
            report = self.report(scenario, "sweep", "-v", "runtime.photon=0.31h..2.1h", "-n", points)
            self.assertEqual(report["depends"]["input"], "defaults.vm_usd_per_hour")
            self.assertNotIn("cheapest", report["verdict"])
            for point in report["points"]:
                hours = point["values"][0]
                self.assertEqual(point["cheapest"],
                                 "photon" if hours < 1 else "classic" if hours > 1.5 else None)
                self.assertEqual(point["lowest"], "photon" if hours < 4 / 3 else "classic")

    def test_a_sweep_names_no_winner_that_is_late_or_within_the_noise(self):
        late = jobs({"runtime": {"classic": "1h", "photon": "1h"}, "sla": "1h", "current": "photon"})
        report = self.report(late, "sweep", "-v", "runtime.classic=60m,61m,2h")
        self.assertEqual([point["cheapest"] for point in report["points"]], ["classic", None, "photon"])
        noisy = jobs({"runtime": {"classic": {"samples": ["2.9h", "3h", "3.1h"] * 3}, "photon": "1h"}})
        report = self.report(noisy, "sweep", "-v", "runtime.photon=1.9h,1.99h,2.1h")
        self.assertEqual([point["cheapest"] for point in report["points"]], ["photon", None, "classic"])

    def test_a_break_even_is_claimed_only_if_nothing_assumed_moves_it(self):
        measured = {"runtime": {"classic": "2h", "photon": "1h"}}
        for keys, claimed in (({}, True), ({"runs_per_month": {"assumed": 1}}, True),
                              ({"vm_usd_per_hour": {"assumed": 1, "low": 0, "high": 2}}, False),
                              ({"runtime": {"classic": {"assumed": "2h"}, "photon": "1h"}}, False)):
            report = self.report(jobs(measured | keys), "breakeven", "classic", "photon",
                                 "-v", "runtime.photon")
            self.assert_close(report["values"][0], 4 / 3)
            self.assertEqual((report["claimed"], "is cheaper" in report["verdict"]), (claimed, claimed))


class Properties(Case):
    def test_notes_and_the_order_of_workloads_change_nothing(self):
        for seed in range(3):
            rng = random.Random(seed)
            scenario = random_scenario(rng)
            other = copy.deepcopy(scenario) | {"note": "assumed; one run a month stands in"}
            other["workloads"] = [each | {"note": "not measured"} for each in other["workloads"][::-1]]
            for command in REPORTS:
                one, two = (figures(self.report(each, *command)) for each in (scenario, other))
                self.assertEqual(one.keys(), two.keys())
                for path, value in one.items():
                    with self.subTest(seed=seed, command=command[0], path=path):
                        if isinstance(value, float):
                            self.assert_close(two[path], value, 1e-6)
                        else:
                            self.assertEqual(two[path], value)

    def test_a_discount_scales_databricks_charges_and_nothing_else(self):
        def todays_usd(scenario, off):
            scenario = scenario | {"discounts": {"dbu": off}}
            risk = self.report(scenario, "risk", "-n", "500")
            sensitivity = self.report(scenario | {"options": ["serverless"]}, "sensitivity",
                                      "-v", "runs_per_month=*")
            commit = self.report(scenario, "commit", "--offer", "100:12:50%", "-n", "500")
            sweep = self.report(scenario, "sweep", "-v", "discounts.vm=0,100%")["points"]
            today = [point["usd"][risk["today"]["id"]] for point in sweep]
            return {"machines": today[0] - today[1], "dbus": today[1], "risk": risk["today"]["mean_usd"],
                    "sensitivity": sensitivity["inputs"][0]["today_at_high_usd"] / 1.2,
                    "commit": commit["offers"][0]["without_usd"]}
        for seed in range(3):
            scenario = random_scenario(random.Random(seed))
            at_list, at_40, free = (todays_usd(scenario, off) for off in (0, 0.4, 1))
            for name in at_list:
                self.assert_close(at_40[name], free[name] + 0.6 * (at_list[name] - free[name]))
            self.assertEqual((free["dbus"], free["commit"]), (0, 0))
            self.assert_close(free["machines"], at_list["machines"])
            self.assert_close(free["sensitivity"], at_list["machines"])

    def test_a_warning_reaches_every_format(self):
        scenario = self.path_of(jobs({"runtime": {"classic": "2h", "photon": "1h"}},
                                     left_out=[{"name": "pipeline"}]))
        for form in ("table", "markdown", "csv", "json"):
            runs = [self.run_tco(words[0], scenario, *words[1:], "-f", form) for words in REPORTS]
            for done in runs + [self.run_tco("repl", scenario, script=f"compare -f {form}")]:
                if form == "json":
                    self.assertIn("left-out", [each["code"] for each in json.loads(done.stdout)["warnings"]])
                else:
                    self.assertIn("leave out pipeline", done.stderr if form == "csv" else done.stdout)

    def test_a_report_fits_a_screen_has_a_chart_and_its_next_step_runs(self):
        company = self.folder / "company.json"
        company.write_text(self.run_tco("import", TOP / "scenarios" / "company" / "export", "--region",
                                        "us-east-1", "--spot-discount", "0%").stdout)
        commands = [["risk", "-n", "2000"], ["sensitivity"], ["sweep", "-v", "discounts.dbu"],
                    ["sweep", "-v", "discounts.dbu", "-v", "runtime.photon=*0.5..*2"],
                    ["breakeven", "today", "serverless", "-v", "runtime=*", "-m", "plan"]]
        for scenario in (company, TOP / "scenarios" / "tpcds.json", TOP / "scenarios" / "portfolio.json"):
            for name, *words in commands:
                with self.subTest(scenario=scenario.name, command=[name, *words]):
                    lines = self.run_tco(name, scenario, *words).stdout.splitlines()
                    self.assertLessEqual(len(lines), 40)
                    self.assertIn('role="img"', self.run_tco(name, scenario, *words, "-f", "html").stdout)
                    step, = self.report(scenario, name, *words)["next_steps"]
                    self.run_tco(*shlex.split(step["command"])[1:])

    def test_a_doubt_in_a_row_that_the_map_skips_is_still_a_warning(self):
        """Photon is cheapest under an hour whatever machines cost, but not at 72 minutes."""
        scenario = jobs({"runtime": {"classic": "2h", "photon": "1h"}},
                        defaults={"vm_usd_per_hour": {"assumed": 1, "low": 0, "high": 2}})
        hours = ["30m"] * 62 + ["40m", "72m", "50m"]
        report = self.report(scenario, "sweep", "-v", "runs_per_month=1..70", "-n", "70",
                             "-v", "runtime.photon=" + ",".join(hours))
        self.assertEqual([point["values"][1] for point in report["points"] if not point["cheapest"]],
                         [1.2] * 70)
        self.assertEqual([each["code"] for each in report["warnings"]].count("cheapest-depends"), 1)
        self.assertEqual(report["depends"]["input"], "defaults.vm_usd_per_hour")

    def test_work_that_no_range_reaches_adds_its_cost_to_every_case(self):
        """5,000 fixed jobs of $2 to $10 fill more than a batch. The other costs $2 to $6, evenly."""
        fixed = [{"runtime": f"{1 + number % 5}h"} for number in range(5000)]
        report = self.report(jobs(*fixed[:7], {"runtime": ONE_TO_THREE_HOURS}, *fixed[7:]), "risk")
        today = next(each for each in report["options"] if each["id"] == "classic")
        self.assertEqual(report["draws"], 100000)
        for key, usd in (("p5_usd", 30002.2), ("mean_usd", 30004), ("p95_usd", 30005.8)):
            self.assertAlmostEqual(today[key], usd, delta=0.02)

    def test_many_workloads_are_drawn_only_until_the_answer_is_settled(self):
        def draws(count, command, *words, **keys):
            scenario = jobs(*[{"runtime": ONE_TO_THREE_HOURS}] * count, **keys)
            return self.report(scenario, command, *words)["draws"]

        for words in (["risk"], ["commit", "--discount", "20%"]):
            self.assertEqual([draws(100, *words), draws(101, *words)], [100000, 8192])
            self.assertEqual(draws(101, *words, "--draws", "20000"), 20000)
        # A lognormal with P95 at k times its median varies by sqrt(exp((ln k / 1.645)^2) - 1) of its mean.
        # That is 0.41 and 0.52 here, and over sqrt(8,192) these are 0.45% and 0.57%.
        for k, needed in ((1.9, 8192), (2.23, 16384)):
            self.assertEqual(draws(101, "risk", defaults={"runs_per_month": f"{10 / k} to {10 * k}"}), needed)
        # Demand is 12 x 101 x $2 x runs of 1 to 2, so a commit of $2,545 loses money in 5% of cases. One of $3,030
        # saves $606 give or take $700, and the error of that is under 0.5% from 53,300 cases.
        runs = {"runs_per_month": {"assumed": 1.5, "low": 1, "high": 2}}
        self.assertEqual(draws(101, "commit", "--offer", "2545:12:60%", defaults=runs), 100000)
        self.assertEqual(draws(101, "commit", "--offer", "3030:12:60%", defaults=runs), 65536)

    def test_an_offer_replaces_prices_that_are_mostly_negotiated(self):
        """A year of 10 DBUs a month lists at $120, and costs $96. The other spend is at list."""
        def report(other_usd):
            scenario = jobs({"runtime": "10h"}, other_spend=[{"name": "x", "kind": "databricks",
                                                              "monthly_usd": other_usd}])
            scenario["prices"] = [scenario["prices"], {"negotiated": True, "usd_per_dbu": {"jobs": 0.8}}]
            return self.report(scenario, "commit", "--discount", "40%")

        for other_usd, expected_usd in ((0, 72), (7.9, 72 + 0.6 * 94.8), (8.1, 96 + 0.6 * 97.2)):
            offer = report(other_usd)["offers"][0]
            self.assert_close(offer["without_usd"], 96 + 12 * other_usd)
            self.assert_close(offer["expected_usd"], expected_usd)

    def test_a_commit_that_loses_at_both_ends_says_so(self):
        """At 22% off a year costs $9.36 to $28.08. The offer is $14.40, and a dollar for each above $19.20."""
        scenario = jobs({"runtime": ONE_TO_THREE_HOURS}, discounts={"dbu": "22%"})
        self.assertIn("and also if usage runs far past", self.report(scenario, "commit", "--offer", "14.4:12:25%")
                      ["verdict"])

    def test_a_commit_is_held_against_the_most_that_the_own_discount_may_be(self):
        scenario = jobs({"runtime": "10h"}, discounts={"dbu": {"assumed": 0, "low": 0, "high": 0.2}})
        offer = self.report(scenario, "commit", "--offer", "84:12:30%")["sign"]
        self.assert_close(offer["yearly_saving_usd"], 120 * (0.3 - 0.2))
        self.assertIn("add --overage discounted", self.report(scenario, "commit", "--offer", "7:12:30%")["verdict"])

    def test_a_smaller_commit_is_offered_where_the_best_is_not_sure(self):
        """A year lists at $12 to $36, evenly. At 30% off, the best covers $19.20, and so loses under $13.44."""
        found = self.report(jobs({"runtime": ONE_TO_THREE_HOURS}), "commit", "--discount", "30%")
        self.assertEqual((found["best"]["kind"], found["sign"]["kind"]), ("best-amount", "cautious"))
        self.assert_close(found["sign"]["list_usd"], 12 + 0.05 * 24, 0.01)
        sure = self.report(jobs({"runtime": ONE_TO_THREE_HOURS | {"low": "1.9h"}}), "commit", "--discount", "30%")
        self.assertEqual([each["kind"] for each in sure["offers"]], ["best-amount", "forecast"])

    def test_the_error_of_a_commits_saving_is_that_of_its_mean(self):
        """Demand is even over $12 to $36, and all of it is covered, so the saving varies as it does."""
        scenario = jobs({"runtime": ONE_TO_THREE_HOURS})
        offer = self.report(scenario, "commit", "--offer", "18:12:50%")["offers"][0]
        self.assert_close(offer["yearly_saving_error_usd"], 24 / math.sqrt(12 * 100000), 0.01)


if __name__ == "__main__":
    outcome = unittest.main(exit=False, verbosity=0).result
    failed = len(outcome.failures) + len(outcome.errors)
    print(f"what-if properties: {outcome.testsRun - failed} passed, {failed} failed")
    sys.exit(min(failed, 1))
