"""Closing a month: the rule for steps, the bridge, chargeback, the forecast and tracking. Amounts are by hand."""
import json
import random
import unittest

from cloud_accounts import Account
from cloud_accounts_bills import save
from cloud_case import line
from usage_case import DBU_USD, JOBS, PHOTON, SQL, VM_USD, UsageCase, at, codes, price_row, usage_row

SERVERLESS = "PREMIUM_JOBS_SERVERLESS_COMPUTE_US_EAST_N_VIRGINIA"
JUNE, JULY, AUGUST = range(30), range(30, 61), range(61, 92)  # June has 22 weekdays, July 23 and August 21
DAYS_A_MONTH = 730 / 24


def runs(days, usd, job=1, each_day=1, **more):
    """Serverless runs at a dollar a DBU. `usd` may be a function of the day."""
    return [usage_row(at(day, hour), usd(day) if callable(usd) else usd, SERVERLESS, job_id=str(job),
                      job_run_id=f"{day}0{hour}", job_name=f"job{job}", billing_origin_product="JOBS") | more
            for day in days for hour in range(each_day)]


def tagged(team, key="team"):
    return {"custom_tags": json.dumps({key: team} if team else {})}


class Case(UsageCase):
    def bill(self, rows, last=None, prices=None):
        prices = prices or [price_row(SERVERLESS, 1), price_row(SQL, 1)]
        last = at(last) if last else max(row["usage_start_time"] for row in rows)
        return [self.save("usage", rows), self.save("prices", prices), "--since", "2026-06-01", "--until", last.date()]


class Steps(Case):
    def month_usd(self, rows, last=90):
        """A day of the imported month, without the job that keeps the bill whole."""
        scenario = self.save("s.json", self.tco("import", *self.bill(rows + runs(range(last + 1), 1, 9), last)).stdout)
        return json.loads(self.tco("scenario", scenario, "-f", "json").stdout)["total_monthly_usd"] / DAYS_A_MONTH - 1

    def test_a_step_is_over_a_tenth_for_a_week(self):
        for usd, days, is_step in ((111, 14, True), (109, 14, False), (200, 7, True), (200, 6, False), (90, 14, True),
                                   (92, 14, False), (0, 7, True)):
            found = self.month_usd(runs(range(91), lambda day: usd if day > 90 - days else 100))
            self.assertEqual(abs(found - usd) < 1e-5, is_step, (usd, days))
            self.assertTrue(is_step or abs(found - (100 + (usd - 100) * days / 31)) < abs(usd - 100) / 20)

    def test_it_holds_on_four_days_in_five(self):
        for usual, is_step in (({85, 88}, True), ({84, 86, 88}, False)):
            found = self.month_usd(runs(range(91), lambda day: 300 if day > 80 and day not in usual else 100))
            self.assertEqual(found > 200, is_step, usual)

    def test_it_is_beyond_what_the_days_varied_by(self):
        for spike, is_step in ((100, True), (900, False)):
            found = self.month_usd(runs(range(91), lambda day: 150 if day > 80 else spike if day == 56 else 100))
            self.assertEqual(found > 149, is_step)

    def test_a_weekly_job_steps_after_three_runs(self):
        for count, is_step in ((3, True), (2, False)):
            found = self.month_usd(runs(range(6, 91, 7), lambda day: 140 if day > 90 - 7 * count else 70))
            self.assertEqual(abs(found - 20) < 1e-5, is_step)

    def test_only_the_last_month_counts(self):
        self.assertAlmostEqual(self.month_usd(runs(range(91), lambda day: 105 if day >= 60 else 100)), 105, 5)

    def test_work_that_waits_four_weeks_is_averaged_until_it_is_a_week_late(self):
        for days, a_month in (([29, 60], 310), ([0, 28, 56], 310), ([2, 30], 0), ([20], 0)):
            self.assertAlmostEqual(self.month_usd(runs(days, 310), 88) * DAYS_A_MONTH, a_month, 4, days)

    def test_a_bill_of_under_two_weeks_is_averaged(self):
        for last, usd in ((12, (6 * 100 + 7 * 200) / 13), (13, 200)):
            self.assertAlmostEqual(self.month_usd(runs(range(last + 1), lambda day: 100 + 100 * (day > last - 7)),
                                                  last),
                                   usd, 5)

    def test_the_import_assumes_the_forecasts_growth_and_keeps_the_users(self):
        files = self.bill(runs(range(92), lambda day: 100 * 1.5 ** (day / 365)))
        scenario = json.loads(self.tco("import", *files).stdout)
        self.assertEqual([scenario["plan"]["growth"][key] for key in ("assumed", "low", "high")], ["50%", "0%", "70%"])
        self.assertAlmostEqual(self.usage(*files, "-r", "forecast")["growth"], 0.5, 3)
        risk = json.loads(self.tco("risk", self.save("s.json", scenario), "-n", "2000", "-f", "json").stdout)["today"]
        self.assertGreater(risk["p95_usd"] / risk["p5_usd"], 1.5)
        typed = self.save("s.json", scenario | {"plan": {"growth": "5%"}})
        self.assertEqual(json.loads(self.tco("import", *files, "--into", typed).stdout)["plan"], {"growth": "5%"})

    def test_a_noisy_bills_growth_reaches_no_further_up_than_down(self):
        rng = random.Random(3)
        files = self.bill(runs(range(63), lambda day: rng.uniform(40, 160)))
        growth = json.loads(self.tco("import", *files).stdout)["plan"]["growth"]
        self.assertEqual((growth["assumed"], growth["low"]), ("0%", "-" + growth["high"]))
        self.assertGreater(float(growth["high"][:-1]), 20)

    def test_the_weekly_alert_is_quiet_for_a_known_step_and_for_month_end(self):
        for rows in (runs(range(63), lambda day: 100 if day < 49 else 200),
                     runs(range(63), 100) + runs([0, 29, 60], 900, 2)):
            self.assertFalse(self.usage(*self.bill(rows), "-r", "weekly")["alert"])


class Change(Case):
    def causes(self, rows, *words, **bill):
        self.found = self.usage(*self.bill(rows, **bill), "-r", "change", *words)
        causes = {each["cause"]: each["usd"] for each in self.found["causes"]}
        self.assertAlmostEqual(sum(causes.values()), self.found["to_usd"] - self.found["from_usd"], 7)
        self.assertAlmostEqual(sum(group["change_usd"] for group in self.found["groups"]), sum(causes.values()), 7)
        return {cause: round(usd, 6) for cause, usd in causes.items() if abs(usd) > 1e-7}

    def test_each_cause_alone(self):
        steady, weekdays = runs(range(61), 10), [day for day in range(92) if day % 7 < 5]
        self.assertEqual(self.causes(steady), {"calendar": 10})
        self.assertEqual(self.causes(runs(weekdays, 10), last=91), {"calendar": -20})
        self.assertEqual(self.causes(runs(JUNE, 10) + runs(JULY, 10, each_day=3)), {"calendar": 10, "runs": 620})
        self.assertEqual(self.causes(runs(JUNE, 10) + runs(JULY, 14)), {"calendar": 10, "run-cost": 124})
        self.assertEqual(self.causes(steady + runs(JULY[9:], 5, 2) + runs(JUNE[:20], 2, 3)),
                         {"calendar": 10, "new": 110, "stopped": -40})
        self.assertEqual([(each["name"], each["since"]) for each in self.found["movers"]],
                         [("job2", "2026-07-10"), ("job3", "2026-06-21")])
        self.assertEqual(self.causes(steady + runs([29, 60], 500, 2)), {"calendar": 10})
        prices = [price_row(SERVERLESS, 1, end="2026-07-01"), price_row(SERVERLESS, 1.2, "2026-07-01")]
        self.assertEqual(self.causes(steady, prices=prices), {"calendar": 10, "price": 62})

    def test_a_warehouse_is_named_with_its_day(self):
        rows = [usage_row(at(day), 100 if day < 41 else 200, SQL, warehouse_id="bi") for day in range(61)]
        self.assertEqual(self.causes(rows), {"calendar": 100, "usage": 2000})
        self.assertIn("a rise of $2,000 from the warehouse bi, which doubled on 2026-07-12.", self.found["verdict"])

    def test_a_spike_is_dated_and_the_import_warns_of_it(self):
        for usd, warns in ((31, True), (29, False)):
            rows = runs(range(61), lambda day: usd if day == 46 else 10)
            self.causes(rows)
            self.assertIn("mostly on the one day 2026-07-17", self.found["verdict"])
            self.assertEqual("It adds $20.60 in DBUs" in self.tco("import", *self.bill(rows)).stderr, warns)
        self.causes(runs(JUNE, 10) + runs(JULY, lambda day: 50 if day in (35, 45, 55) else 10))
        self.assertNotIn("one day", self.found["verdict"])

    def test_a_step_dates_a_change_only_if_it_is_half_of_it(self):
        """The step of $50 on July's last 10 days is $500. June's first six runs were cheap."""
        for less, since in ((70, "2026-07-22"), (90, None)):
            self.causes(runs(range(61), lambda day: 150 if day > 50 else 100 - less * (day < 6)))
            self.assertEqual(self.found["movers"][0]["since"], since)

    def test_a_cause_is_named_where_no_job_is_half_of_it(self):
        for rises, said in (([3, 2, 2], "$217.00 from the cost of a run, across"), ([5, 2, 2], "$155.00 from the job")):
            self.causes([row for job, usd in enumerate(rises, 1)
                         for row in runs(JUNE, 10, job) + runs(JULY, 10 + usd, job)])
            self.assertIn("The largest change is a rise of " + said, self.found["verdict"])
            self.assertEqual("That includes a rise of $93.00 from the job job1" in self.found["verdict"], rises[0] == 3)

    def test_a_job_that_is_deployed_anew_is_not_new(self):
        self.assertEqual(self.causes(runs(JUNE, 10) + runs(JULY, 10, 2, job_name="job1")), {"calendar": 10})

    def test_dearer_machines_are_a_price(self):
        rows = [usage_row(at(day), 4, job_id="1", job_run_id=str(day), cluster_id=f"c{day}", node_type="i3.xlarge")
                for day in range(61)]
        cloud = [line(at(day), 0.5 if day < 30 else 1.2, 4, cluster_id=f"c{day}") for day in range(61)]
        prices = [price_row(JOBS, DBU_USD)]
        self.assertEqual(self.causes(rows, self.save("cloud", cloud), prices=prices), {"calendar": 1.1, "price": 21.7})
        self.causes(rows, self.save("cloud", cloud[30:]), prices=prices)
        self.assertIn("cloud-bill-of-one-period", codes(self.found))

    def test_any_two_periods_but_only_whole_ones(self):
        rows = runs(range(75), lambda day: 10 + (day >= 7))
        self.assertEqual(self.causes(rows, "--month", "2026-06-08..2026-06-14"), {"run-cost": 7})
        self.causes(rows, "--month", "2026-07", "--against", "2026-06-01..2026-06-07")
        self.assertEqual((self.found["from_usd"], self.found["to_usd"]), (70, 341))
        for month in ("2026-08", "2026-06"):
            self.assertIn("does not have all of", self.refused(*self.bill(rows), "-r", "change", "--month", month))
        self.tco("usage", *self.bill(rows), "-r", "change", "--month", "July", statuses=(2,))

    def test_the_causes_sum_for_any_bill(self):
        for seed in range(8):
            rng = random.Random(seed)
            rows = runs(range(61), 1, 99) + [row for job in range(12) for row in runs(
                rng.sample(range(61), rng.choice([1, 5, 40, 61])), lambda _: rng.uniform(-2, 30), job + 1)]
            self.causes(rows, "--by", "job")
            for key, month in (("from_usd", "2026-06"), ("to_usd", "2026-07")):
                self.assertAlmostEqual(self.found[key], self.usage(*self.bill(rows), "--month", month)["all_in_usd"], 7)


class Chargeback(Case):
    def owners(self, rows, *words, rules=None):
        words += ("--rules", self.save("rules.json", rules)) if rules else ()
        self.found = self.usage(*(self.bill(rows) if rows else ()), "-r", "chargeback", *words)
        owners = self.found["owners"]
        self.assertEqual(sum(round(100 * each["usd"]) for each in owners), round(100 * self.found["all_in_usd"]))
        for each in owners:
            self.assertAlmostEqual(each["direct_usd"] + each["shared_usd"], each["usd"])
        return {each["name"]: (each["direct_usd"], each["shared_usd"]) for each in owners}

    def test_keys_and_values_match_in_any_case(self):
        rows = runs([0], 90, **tagged("ML", "Team")) + runs([0, 1], 5, 2, **tagged("ml")) + runs([0], 1, 3,
                                                                                                 **tagged(None))
        self.assertEqual(self.owners(rows), {"ml": (100, 0), "(untagged)": (0, 1)})
        self.assertEqual([each["name"] for each in self.found["untagged"]], ["job3"])
        self.assertEqual([group["tag:TEAM"] for group in self.usage(*self.bill(rows), "--by", "tag:TEAM")["groups"]],
                         ["ml", None])
        rows = [row for job, name in enumerate(["a b", "A-B", "10-11", "101-1"]) for row in runs([0], 1, job + 1,
                                                                                                 **tagged(name))]
        self.assertEqual({group["tag:team"]: group["net_usd"] for group in
                          self.usage(*self.bill(rows), "--by", "tag:team")["groups"]},
                         {"A-B": 2, "10-11": 1, "101-1": 1})

    def test_a_rule_names_a_cluster_and_one_that_fits_nothing_is_reported(self):
        rows = runs([0], 1, **tagged("ml")) + [usage_row(at(0), usd, SERVERLESS, cluster_id=name)
                                               for name, usd in (("c1", 2), ("c2", 4))]
        fallbacks = [{"job": "c1", "owner": "bi"}]
        self.assertEqual(self.owners(rows, rules={"fallbacks": fallbacks}),
                         {"bi": (2, 0), "ml": (1, 0), "(untagged)": (0, 4)})
        self.assertNotIn("rule-unused", codes(self.found))
        self.owners(rows, rules={"fallbacks": fallbacks + [{"job": "c3", "owner": "bi"}]})
        self.assertIn('Fallback 2 in the rules, for "c3", gave nothing an owner.', str(self.found["warnings"]))

    def test_part_of_a_month_is_not_passed_off_as_the_month(self):
        rows = runs(range(45), 10, **tagged("ml"))
        for month, is_part in (("2026-06", False), ("2026-07", True)):
            self.owners(rows, "--month", month)
            self.assertEqual("part-of-month" in codes(self.found), is_part)
        self.tco("usage", *self.bill(rows), "-r", "forecast", "--month", "2026-07", statuses=(2,))

    def test_the_first_fallback_that_fits_gives_the_owner(self):
        rows = (runs([0], 1, 1, **tagged("DS")) + runs([0], 2, 2, **tagged("ops", "owner"))
                + runs([0], 4, 3, run_as="Ana@x.com") + runs([0], 8, 4, run_as="ana@x.com")
                + runs([0], 16, 5, workspace_id="2") + runs([0], 32, 6))
        self.assertEqual(self.owners(rows, rules={"aliases": {"ml": ["ds"]}, "fallbacks": [
            {"tag": "owner"}, {"job": "*b4", "owner": "etl"}, {"user": "ana@*", "owner": "ML"},
            {"workspace": "2", "owner": "bi"}]}),
            {"ml": (5, 0), "ops": (2, 0), "etl": (8, 0), "bi": (16, 0), "(untagged)": (0, 32)})

    def test_each_way_to_spread(self):
        rows = runs([0], 30, **tagged("a")) + runs([0], 10, 2, **tagged("b")) + runs([0], 8, 3, **tagged("Shared"))
        for way, shares in (("by-cost", [6, 2]), ("evenly", [4, 4]), ({"owner": "B"}, [0, 8]), ("apart", [0, 0, 8])):
            self.assertEqual([shared for _, shared in self.owners(rows, rules={"spread": {"shared": way}}).values()],
                             shares)

    def test_cents_sum_to_the_total(self):
        rows = [row for job in range(3) for row in runs([0], 1, job + 1, **tagged(f"t{job}"))] + runs([0], 1, 9)
        owners = self.owners(rows, rules={"spread": {"untagged": "evenly"}})
        self.assertEqual(sorted(shared for _, shared in owners.values()), [0.33, 0.33, 0.34])

    def test_a_shared_warehouse_follows_its_statements(self):
        history = self.save("history", [
            {"workspace_id": "1", "statement_id": user, "warehouse_id": "w", "executed_by": user, "start_time": at(),
             "end_time": at(minutes=5), "total_task_duration_ms": ms} for user,
            ms in (("ana", 6), ("bo", 3), ("cy", 1))])
        own = runs([0], 1, run_as="ana", **tagged("ml"))
        rules = {"fallbacks": [{"user": "bo", "owner": "bi"}]}
        for team, owners in ((None, {"ml": (61, 0), "bi": (30, 0), "(untagged)": (0, 10)}),
                             ("ops", {"ops": (100, 0), "ml": (1, 0)})):
            rows = own + [usage_row(at(day), 50, SQL, warehouse_id="w", **tagged(team)) for day in (0, 1)]
            self.assertEqual(self.owners(rows, history, rules=rules), owners)
            self.assertEqual("$10.00 of warehouses was used by people who belong to no owner, such as cy"
                             in str(self.found["warnings"]), team is None)
        self.assertEqual(self.owners(rows, history, "--by", "user"), {"ana": (61, 0), "bo": (30, 0), "cy": (10, 0)})

    def test_the_clouds_shared_and_idle_cost_has_owners_too(self):
        account = Account("aws", 1)
        save(self.folder / "export", account.export())
        save(self.folder / "cloud", account.bill("cur2"))
        truth = account.truth()
        [(_, shared_usd)] = self.owners(None, self.folder / "export", self.folder / "cloud").values()
        self.assertAlmostEqual(shared_usd, truth["cloud"]["shared_usd"] + truth["owners"]["idle pool"]["all_in_usd"], 1)
        self.assertIn("data", self.owners(None, self.folder / "cloud"))
        for words in (("-r", "forecast"), ("-r", "change", "--month", "2026-08-18..2026-08-31")):
            self.assertIn("cost", self.usage(self.folder / "cloud", *words)["verdict"])

    def test_bad_rules_say_where(self):
        for rules, message in (({"alias": {}}, 'did you mean "aliases"'),
                               ({"fallbacks": [{"job": "a"}]}, "fallbacks[0]"),
                               ({"aliases": {"a": "x", "b": ["X"]}}, "under both"),
                               ({"spread": {"idle": 1}}, "spread.idle"),
                               ({"fallbacks": [{"tag": key} for key in "abcd"]}, "limit of 4 tags")):
            self.assertIn(message, self.refused(*self.bill(runs([0], 1)), "--rules", self.save("rules.json", rules)))


class Forecast(Case):
    def months(self, rows, *words, status=0, **bill):
        self.found = self.usage(*self.bill(rows, **bill), "-r", "forecast", *words, statuses=(status,))
        for month in self.found["months"]:
            self.assertTrue(month["p10_usd"] < month["p50_usd"] < month["p90_usd"])
        return {month["month"]: round(month["p50_usd"], 4) for month in self.found["months"]}

    def test_it_knows_weekdays_month_end_and_the_month_so_far(self):
        rows = runs([day for day in range(71) if day % 7 < 5], 10) + runs([29, 60], 500, 2)
        self.assertEqual(self.months(rows), {"2026-08": 710, "2026-09": 720, "2026-10": 720})
        self.assertEqual((self.found["months"][0]["so_far_usd"], self.found["months"][0]["rest_usd"]), (60, 650))

    def test_it_is_at_the_latest_prices_and_shows_its_past_error(self):
        prices = [price_row(SERVERLESS, 1, end="2026-08-29"), price_row(SERVERLESS, 2, "2026-08-29")]
        self.assertEqual(self.months(runs(range(92), lambda day: 10 + 10 * (day in AUGUST)), "--months", "1",
                                     prices=prices), {"2026-09": 1200})
        self.assertEqual([round(month["error"], 6) for month in self.found["past_months"]], [0, -0.5])

    def test_a_budget_and_a_commit_run_out(self):
        rows = runs(range(61), 10)
        for budget, month in (("920", None), ("919.99", "2026-10"), ("309", "2026-08")):
            self.months(rows, "--budget", budget, status=3 if month else 0)
            self.assertEqual(self.found["budget_runs_out"], month)
        classic = [usage_row(at(day), 100, job_id="1", node_type="i3.xlarge") for day in range(61)]
        self.assertEqual(self.months(classic, "--commit", "500", prices=[price_row(JOBS, DBU_USD)])["2026-08"],
                         round(3100 * (DBU_USD + VM_USD), 4))
        self.assertEqual(self.found["commit_runs_out"], "2026-09")

    def test_it_needs_four_weeks_and_for_growth_eight(self):
        self.assertIn("at least 28 whole days", self.refused(*self.bill(runs(range(27), 1)), "-r", "forecast"))
        for days, has_growth in ((28, False), (55, False), (56, True)):
            self.months(runs(range(days), lambda day: 1.002 ** day))
            self.assertEqual((self.found["growth"] > 0, "too-short-for-growth" in codes(self.found)),
                             (has_growth, not has_growth))


class Track(Case):
    def track(self, later, to="photon", words=(), **keys):
        """Ten nodes for an hour, 30 times a month, and a promise of 15 minutes on Photon."""
        job = {"name": "etl", "job_id": "1", "instance": "i3.xlarge", "nodes": 10, "runs_per_month": 30,
               "read": "1 GiB",
               "runtime": {"classic": "1h", to: "15m"}} | keys
        plan = self.save("plan.json", {"workloads": [{key: value for key, value in job.items() if value}]})
        rows = [usage_row(at(day), 10 * hours * (2.9 if sku == PHOTON else 1), sku, job_id="1", job_run_id=str(day),
                          job_name="etl", node_type="i3.xlarge") for day, (sku, hours) in enumerate(later)]
        rows += [usage_row(at(day), 1, SQL) for day in (-1, len(later) + 1)]
        prices = self.save("prices", [price_row(sku, 9) for sku in (JOBS, PHOTON, SQL)])
        self.found = json.loads(self.tco("track", plan, self.save("usage", rows), prices, *words, "-f", "json").stdout)
        [move] = self.found["moves"]
        return move["state"], move["realized_usd"] and round(move["realized_usd"], 4)

    def test_each_state(self):
        classic, photon = 300 * (VM_USD + DBU_USD), 300 * (VM_USD + 2.9 * DBU_USD)
        self.assertEqual(self.track([(JOBS, 1)] * 5), ("not-made", 0))
        self.assertAlmostEqual(self.found["moves"][0]["promised_usd"], classic - photon / 4)
        self.assertEqual(self.track([(JOBS, 1)] * 5 + [(PHOTON, 0.5)] * 2), ("too-early", None))
        self.assertEqual(self.track([(PHOTON, 0.5)] * 3, job_id=None), ("made", round(classic - photon / 2, 4)))
        self.assertEqual(self.track([(PHOTON, 0.5)] * 3 + [(JOBS, 1)]), ("not-made", 0))
        self.assertEqual(self.track([(JOBS, 1)] * 3, job_id="2", name="other"), ("too-early", None))
        self.assertEqual(self.track([(JOBS, 1)] * 3, "quanton-databricks"), ("too-early", None))
        self.assertEqual(self.track([(JOBS, 1)] * 3, "quanton-infra"), ("not-made", 0))
        # The data had doubled by the time of the move.
        self.assertEqual(self.track([(JOBS, 2)] * 3 + [(PHOTON, 0.5)] * 3),
                         ("made", round(2 * classic - photon / 2, 4)))

    def test_a_move_that_loses_money_is_named_even_if_it_was_not_planned(self):
        classic, photon = 300 * (VM_USD + DBU_USD), 300 * (VM_USD + 2.9 * DBU_USD)
        later = [(JOBS, 1)] * 3 + [(PHOTON, 1)] * 3
        self.assertEqual(self.track(later), ("made", round(classic - photon, 4)))
        self.assertEqual(self.found["unplanned_moves"], [])
        self.assertEqual(self.track(later, "quanton-infra"), ("not-made", 0))
        [move] = self.found["unplanned_moves"]
        self.assertEqual((move["workload"], move["to"], move["promised_usd"]), ("etl", "photon", None))
        self.assertAlmostEqual(move["realized_usd"], classic - photon)
        self.assertIn(f"moving etl back, as it costs ${photon - classic:.2f} a month more", self.found["verdict"])

    def test_growth_is_not_counted_against_a_move(self):
        """The data grows 1% a day, and is the scenario's on the day of the move."""
        classic, photon = 300 * (VM_USD + DBU_USD), 300 * (VM_USD + 2.9 * DBU_USD)
        later = [(PHOTON, 0.5 * 1.01 ** day) if day >= 0 else (JOBS, 1.01 ** day) for day in range(-40, 30)]
        self.assertAlmostEqual(self.track(later)[1], classic - photon / 2, 2)

    def test_days_after_until_are_not_idle_days(self):
        self.assertEqual(self.track([(PHOTON, 0.5)] * 40, words=("--until", at(9).date()))[0], "made")

    def test_noisy_runs_claim_no_saving(self):
        self.track([(PHOTON, hours) for hours in (0.3, 0.5, 0.9)])
        [move] = self.found["moves"]
        self.assertTrue(move["realized_low_usd"] < 0 < move["realized_usd"] < move["realized_high_usd"])
        self.assertIn("vary too much", self.found["verdict"])


class Statements(Case):
    def test_each_cause_on_both_sides_of_its_limit(self):
        gib = 1 << 30
        plain = {"read_bytes": 100 * gib, "read_files": 1000, "pruned_files": 9000, "spilled_local_bytes": 0,
                 "shuffle_read_bytes": 0}
        cases = [({"spilled_local_bytes": gib}, "spill"), ({"spilled_local_bytes": gib * 0.99}, None),
                 ({"pruned_files": 111}, "no-pruning"), ({"pruned_files": 112}, None),
                 ({"pruned_files": 0, "read_files": 999}, None), ({"read_bytes": 7.8 * gib}, "small-files"),
                 ({"read_bytes": 7.9 * gib}, None), ({"shuffle_read_bytes": 201 * gib}, "shuffle"),
                 ({"shuffle_read_bytes": 200 * gib}, None), ({"read_files": None, "pruned_files": None}, None)]
        history = [{"workspace_id": "1", "statement_id": f"s{number}", "warehouse_id": "w", "start_time": at(),
                    "end_time": at(minutes=5), "total_task_duration_ms": 1} | plain | own
                   for number, (own, _) in enumerate(cases)]
        found = self.usage(*self.bill([usage_row(at(), 50, SQL, warehouse_id="w")]), self.save("history", history),
                           "-r", "statements")
        self.assertEqual([each["causes"] for each in found["statements"]], [cause for _, cause in cases])
        self.assertEqual([each["usd"] for each in found["causes"]], [5] * 4)


unittest.main()
