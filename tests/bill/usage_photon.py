"""The verdicts of `tco usage --report photon`: cases worked by hand, and seeded simulations."""
import collections
import math
import json
import random
import unittest

from usage_case import CASES, DBU_USD, JOBS, PHOTON, PHOTON_DBUS, VM_USD, UsageCase, codes, price_row

ON_DEMAND = ("--spot-discount", "0%")
# An hour on Photon costs so many hours without it, at on-demand prices.
DEARER = (VM_USD + DBU_USD * PHOTON_DBUS) / (VM_USD + DBU_USD)
DECIDED = ("keep", "turn off")


def trial(classic_hours, photon_hours, job=1, **photon):
    """A run a day, first without Photon."""
    runs = [{"hours": hours} for hours in classic_hours]
    runs += [{"hours": hours, "photon": True} | photon for hours in photon_hours]
    return [{"day": day, "job": job} | run for day, run in enumerate(runs)]


class PhotonCase(UsageCase):
    def jobs(self, runs, *words, **options):
        self.words = [*self.save_runs(runs, **options), "--report", "photon", *words]
        return self.usage(*self.words)["jobs"]

    def job(self, runs, *words, key="verdict", **options):
        [job] = self.jobs(runs, *words, **options)
        return job[key]

    def said(self):
        return " ".join(self.tco("usage", *self.words).stdout.split())


class Spot(PhotonCase):
    def test_the_case(self):
        self.words = [CASES / "spot-flips-photon", "--region", "westeurope", "--report", "photon"]
        found = self.usage(*self.words)
        [job] = found["jobs"]
        self.assertEqual((job["verdict"], job["depends_on"]), ("depends", "spot_discount"))
        self.assertIn("spot-discount-assumed", codes(found))
        self.assertRegex(self.said(), "It depends. .* less if you get up to 25% off .* with --spot-discount")
        # A run a day saves about $1,169 a year on demand, and loses about $2,585 at 78% off.
        for discount, verdict, usd in (("0%", "keep", 1169), ("78%", "turn off", -2585)):
            found = self.usage(*self.words, "--spot-discount", discount)
            [job] = found["jobs"]
            self.assertEqual((job["verdict"], job["flips_at"], codes(found)), (verdict, None, []))
            self.assertAlmostEqual((job["classic_all_in_usd"] - job["photon_all_in_usd"]) * 365 / usd, 1, 1)

    def test_the_flip_leaves_the_driver_on_demand(self):
        """Five nodes take half the time: a node-hour less for each 0.9 DBU more."""
        runs = [run | {"nodes": 5} for run in trial([2] * 3, [1] * 3)]
        saving = VM_USD - (PHOTON_DBUS - 2) * DBU_USD
        self.assertAlmostEqual(self.job(runs, key="flips_at"), saving / VM_USD * 5 / 4, 6)
        self.assertAlmostEqual(self.job(runs, key="flips_at", timeline=False), saving / VM_USD, 6)
        self.assertEqual([self.job(runs, "--spot-discount", share) for share in ("70%", "72%")],
                         list(DECIDED))
        self.assertEqual(self.job(trial([2] * 3, [1] * 3)), "keep")  # a lone driver

    def test_the_driver_is_the_type_with_fewer_hours(self):
        """An i3.2xlarge is two i3.xlarge, in DBUs and in price."""
        for nodes, dbus_of_large, driver, workers in ((4, 2, 2, 4), (1, 6, 1, 6)):
            runs = [run | {"nodes": nodes, "driver": {"i3.2xlarge": dbus_of_large}}
                    for run in trial([1], [1])]
            usd = (nodes + dbus_of_large) * DBU_USD + (driver + workers / 2) * VM_USD
            self.assertAlmostEqual(self.job(runs, "--spot-discount", "50%", key="classic_all_in_usd"), usd, 6)

    def test_the_range_ends_at_90_percent_off(self):
        for flip, verdict in ((0.89, "depends"), (0.91, "keep")):
            vm_usd = VM_USD * (1 - flip)
            hours = (vm_usd + DBU_USD) / (vm_usd + DBU_USD * PHOTON_DBUS)
            self.assertEqual(self.job(trial([1] * 3, [hours] * 3), timeline=False), verdict)

    def test_the_range_of_a_run_is_that_of_its_costs(self):
        """Spot lowers the spread as it does the mean. Student's t is 2.776 at four degrees of freedom."""
        runs = trial([0.98, 0.99, 1, 1.01, 1.02], [0.5] * 5)
        [job] = self.jobs(runs, "--spot-discount", "50%", timeline=False)
        margin = 2.776 * math.sqrt(0.00025 / 5) * (DBU_USD + VM_USD / 2)
        self.assertAlmostEqual((job["change_all_in_usd_high"] - job["change_all_in_usd_low"]) / 2 / margin,
                               1, 1)


class Verdicts(PhotonCase):
    def test_the_words_say_what_to_do(self):
        for hours, on_photon, words in ((0.2, True, "Keep Photon on."), (0.2, False, "Turn Photon on."),
                                        (1, True, "Turn Photon off."), (1, False, "Leave Photon off.")):
            runs = trial([1] * 3, [hours] * 3)
            self.jobs(runs if on_photon else [run | {"day": 9 - run["day"]} for run in runs])
            self.assertIn(words, self.said())

    def test_it_takes_three_runs_of_each(self):
        for classic, photon, verdict in ((3, 3, "keep"), (2, 9, "too few runs to tell"),
                                         (9, 2, "too few runs to tell")):
            self.assertEqual(self.job(trial([1] * classic, [0.2] * photon)), verdict)

    def test_no_real_difference_is_within_five_percent(self):
        """Five runs whose standard deviation is s leave their mean uncertain by about 1.26 s."""
        for share, verdict in ((0, "no real difference"), (0.036, "no real difference"),
                               (0.042, "too few runs to tell")):
            hours = [1 + share * step for step in (-1, -1, 0, 1, 1)]
            self.assertEqual(self.job(trial([DEARER] * 5, hours), *ON_DEMAND), verdict)

    def test_failed_runs_may_undo_a_gain(self):
        """Three runs save 0.6 hours of Photon between them."""
        for lost_hours, verdict in ((0.55, "keep"), (0.65, "failed runs undo the gain")):
            failed = [{"day": 6, "hours": lost_hours, "photon": True, "state": "FAILED"}]
            for nodes in (1, 5):
                runs = [run | {"nodes": nodes} for run in trial([DEARER] * 3, [0.8] * 3) + failed]
                self.assertEqual(self.job(runs, *ON_DEMAND), verdict)

    def test_a_cluster_has_changed_past_a_fifth_of_its_size(self):
        for nodes, cluster in ((1.19, "same"), (1.21, "changed"), (0.81, "same"), (0.79, "changed")):
            self.assertEqual(self.job(trial([1] * 3, [1] * 3, nodes=nodes), key="cluster"), cluster)

    def test_another_schedule_is_twice_or_half_as_often_for_a_week(self):
        for gap, count, compared in ((2, 5, "other schedule"), (1.9, 5, "all"), (0.5, 15, "other schedule"),
                                     (0.55, 15, "all"), (0.5, 14, "all")):
            runs = trial([1] * 8, []) + [{"day": 8 + gap * n, "hours": 0.2, "photon": True}
                                         for n in range(count)]
            self.assertEqual(self.job(runs, key="compared"), compared)

    def test_an_old_trial_that_is_unlike_the_runs_since_the_move_is_left_out(self):
        for trial_hours, photon_runs in ((0.5, 20), (0.9, 20), (0.92, 25)):
            hours = [1] * 10 + [trial_hours] * 5 + [1] * 10 + [1] * 20
            [job] = self.jobs([{"day": day, "photon": 10 <= day < 15 or day >= 25, "hours": each}
                               for day, each in enumerate(hours)])
            self.assertEqual(job["photon_runs"], photon_runs)

    def test_a_trial_is_held_against_the_runs_beside_it_where_the_data_grew_later(self):
        """Photon loses 15% on the same data. The runs vary by 10%."""
        for seed, grown in enumerate([lambda day: 2 if day > 60 else 1, lambda day: 1.2 ** (day / 30)] * 3):
            rng = random.Random(seed)
            runs = [{"day": day, "photon": 25 <= day < 33,
                     "hours": grown(day) * rng.lognormvariate(0, 0.1) * (1.15 / DEARER if 25 <= day < 33 else 1)}
                    for day in range(85)]
            self.assertNotEqual(self.job(runs, "--spot-discount", "0%"), "keep")
            advice = self.tco("scenario", *self.save_runs(runs), "--spot-discount", "0%", "-f", "json").stdout
            self.assertEqual(json.loads(advice)["recommendation"]["moves"], [])

    def test_a_new_price_is_not_put_down_to_photon(self):
        """Photon costs 2% more at the old price, and DBUs double after its trial."""
        files = self.save_runs([{"day": day, "photon": day < 5, "hours": 1.02 / DEARER if day < 5 else 1}
                                for day in range(10)])
        prices = self.save("new", [price_row(sku, usd, **days) for sku in (JOBS, PHOTON) for usd, days in (
            (DBU_USD, {"end": "2026-06-06"}), (2 * DBU_USD, {"start": "2026-06-06"}))])
        [job] = self.usage(*[file for file in files if "price" not in str(file)], prices, "-r", "photon",
                           "--spot-discount", "0%")["jobs"]
        self.assertEqual(job["verdict"], "turn off")
        self.assertAlmostEqual(job["photon_all_in_usd"] / job["classic_all_in_usd"],
                               1.02 / DEARER * (VM_USD + 2 * DBU_USD * PHOTON_DBUS) / (VM_USD + 2 * DBU_USD), 3)

    def test_steady_growth_makes_no_winner_of_equal_engines(self):
        """40 jobs grow 4% a month, and their runs vary by 3%. Unadjusted, nearly all would be moved."""
        rng = random.Random(1)
        runs = [{"day": day, "job": job, "photon": 40 <= day < 54,
                 "hours": 1.04 ** (day / 30) * rng.lognormvariate(0, 0.03) / (DEARER if 40 <= day < 54 else 1)}
                for job in range(1, 41) for day in range(90)]
        jobs = self.jobs(runs, "--spot-discount", "0%", "--top", "0")
        self.assertLessEqual(sum(job["verdict"] in DECIDED for job in jobs), 2)
        advice = self.tco("scenario", *self.save_runs(runs), "--spot-discount", "0%", "-f", "json").stdout
        self.assertLessEqual(len(json.loads(advice)["recommendation"]["moves"]), 2)

    def test_by_turns_is_more_than_a_trial_and_a_move(self):
        for engines, hours, expected in (("cccpppcccp", 2, ("all", "turn off")),
                                         ("cccpppcccpc", 3.9 / PHOTON_DBUS, ("side by side", "turn off")),
                                         ("cccpppcccpc", 4.1 / PHOTON_DBUS,
                                          ("side by side", "too unlike to compare"))):
            [job] = self.jobs([{"day": day, "photon": engine == "p", "hours": hours if engine == "p" else 1}
                               for day, engine in enumerate(engines)])
            self.assertEqual((job["compared"], job["verdict"]), expected)


class Simulations(PhotonCase):
    def portfolio(self, seed, jobs, runs, sigmas, share=1):
        """Lognormal runs, of which Photon's cost `share` of the others on average."""
        rng = random.Random(seed)

        def draw(mean, sigma):
            return [mean * rng.lognormvariate(-sigma ** 2 / 2, sigma) for _ in range(runs)]

        return [trial(draw(0.5, sigmas[0]), draw(0.5 * share / DEARER, sigmas[1]), job)
                for job in range(jobs)]

    def verdicts(self, jobs, *words):
        return collections.Counter(job["verdict"] for job in self.jobs(sum(jobs, []), *words))

    def test_the_case_claims_nothing(self):
        for words in ((), ON_DEMAND):
            jobs = self.usage(CASES / "same-cost", "--report", "photon", *words)["jobs"]
            self.assertEqual((len(jobs), sum(job["verdict"] in DECIDED for job in jobs)), (100, 0))

    def test_equal_engines_seldom_get_a_verdict(self):
        for runs, sigmas in ((5, (0.2, 0.8)), (5, (0.8, 0.2)), (3, (0.15, 0.15)), (10, (0.15, 0.15))):
            with self.subTest(runs=runs, sigmas=sigmas):
                portfolio = self.portfolio(1, 500, runs, sigmas)
                jobs = self.jobs(sum(portfolio, []), *ON_DEMAND)
                self.assertLessEqual(sum(job["verdict"] in DECIDED for job in jobs), 1)
                # By itself, a job has a verdict just where its range is clear of zero.
                clear = {int(job["job_id"]) for job in jobs
                         if job["change_all_in_usd_high"] < 0 or job["change_all_in_usd_low"] > 0}
                self.assertLessEqual(len(clear), 0.05 * len(jobs))
                for job in sorted(clear)[:3] + [0, 1, 2]:
                    self.assertEqual(self.job(portfolio[job], *ON_DEMAND) in DECIDED, job in clear)

    def test_a_true_saving_is_found(self):
        verdicts = self.verdicts(self.portfolio(2, 200, 10, (0.15, 0.15), share=0.7), *ON_DEMAND)
        self.assertGreaterEqual(verdicts["keep"], 180)

    def test_among_many_jobs_one_narrow_win_may_be_luck(self):
        narrow = trial([DEARER * hours for hours in (0.9, 0.95, 1, 1.05, 1.1)], [0.88] * 5, job=999)
        self.assertEqual(self.job(narrow, *ON_DEMAND), "keep")
        others = self.portfolio(3, 30, 5, (0.1, 0.1))
        self.assertEqual(self.verdicts([narrow, *others], *ON_DEMAND)["keep"], 0)
        self.assertIn("by chance", self.said())


unittest.main()
