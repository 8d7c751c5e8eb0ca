"""A bill becomes a scenario that is the whole estate, and ties out with the next month's bill."""
import json
import unittest

from cloud_accounts import Account
from cloud_accounts_bills import FORMATS, Line, save
from cloud_case import azure
from usage_case import (JOBS, PHOTON, SHARED, SQL, UsageCase, at, codes, price_row, slice_row, usage_row)

DAYS_A_MONTH = 730 / 24
EPOCH = at().replace(year=1970, month=1)
SERVERLESS = "PREMIUM_JOBS_SERVERLESS_COMPUTE_US_EAST_N_VIRGINIA"
FIVE = ["classic", "photon", "serverless", "quanton-infra", "quanton-databricks"]


def mean(value):
    return sum(value["samples"]) / len(value["samples"]) if isinstance(value, dict) else value


class Case(UsageCase):
    def setUp(self):
        super().setUp()
        self.tables = {"usage": [], "timeline": []}
        self.lines = []

    def run_job(self, start, minutes, dbus, sku=JOBS, job=1, workspace="1", **more):
        """`dbus` is for each node type. Gives the run's cluster."""
        run, end = str(len(self.tables["timeline"])), start + (at(minutes=minutes) - at())
        for node_type, quantity in dbus.items():
            self.tables["usage"].append(usage_row(
                start, quantity, sku, workspace_id=workspace, job_id=str(job), job_run_id=run,
                job_name=f"job{job}", cluster_id=f"c{run}", node_type=node_type, usage_end_time=end) | more)
        self.tables["timeline"].append(slice_row(job, run, start, end, workspace=workspace))
        return f"c{run}"

    def rent(self, start, cluster, kind, quantity, usd, market="on-demand", item="i3.xlarge"):
        tags = (("Vendor", "Databricks"),) + (("ClusterId", cluster),) * bool(cluster)
        self.lines.append(Line(int((start - EPOCH).total_seconds()), kind, "us-east-1", quantity, usd, usd,
                               market, f"i-{len(self.lines)}", item * (kind == "machine"), tags))

    def imported(self, *words, files=None, name="s.json"):
        """The workloads by name. It keeps the scenario, what the import said, and the month as priced."""
        if files is None:
            files = [self.save(f"bill/{table}", rows) for table, rows in self.tables.items() if rows]
            if self.lines:
                save(self.folder / "cloud", FORMATS["cur2"][1](self.lines))
                files.append(self.folder / "cloud")
        done = self.tco("import", *files, *words, "--notes")
        self.said, self.scenario, self.saved = done.stderr, json.loads(done.stdout), self.save(name, done.stdout)
        self.month = json.loads(self.tco("scenario", self.saved, "-f", "json").stdout)
        self.options = {each["name"]: {option["id"]: option for option in each["options"]}
                        for each in self.month["workloads"]}
        self.today = {each["name"]: self.options[each["name"]][each["current"]] for each in self.month["workloads"]}
        return {each["name"]: each for each in self.scenario["workloads"]}

    def definition(self, workers, availability="ON_DEMAND"):
        cluster = {"spark_version": "16.4.x-scala2.12", "node_type_id": "i3.xlarge", "num_workers": workers,
                   "aws_attributes": {"availability": availability}}
        return self.save("job.json", {"job_id": 1, "settings": {
            "name": "job1", "schedule": {"quartz_cron_expression": "0 0 2 * * ?", "timezone_id": "UTC"},
            "tasks": [{"task_key": "a", "new_cluster": cluster}]}})


class TypesThatTheCatalogLacks(Case):
    """Four workers and a driver run for two hours a day, and each bills 1.5 DBUs an hour."""
    PRICED, PRICED_USD = "r8i.2xlarge", 0.55568  # the catalog has its price in us-east-1, and no DBU rate

    def bill(self, node_type, timed_minutes=0, driver=None):
        types = [driver or node_type] + [node_type] * 4
        for day in range(3):
            cluster = self.run_job(at(day, 2), 120, {each: 3 * types.count(each) for each in types})
            self.tables.setdefault("nodes", []).extend(
                {"workspace_id": "1", "cluster_id": cluster, "instance_id": f"i-{day}-{node}", "node_type": each,
                 "driver": str(node == 0).lower(), "start_time": at(day, 2, minute), "end_time": at(day, 2, minute + 1),
                 "cpu_user_percent": "50", "cpu_system_percent": "5"}
                for node, each in enumerate(types) for minute in range(timed_minutes))
        return [self.save(f"bill/{table}", rows) for table, rows in self.tables.items() if rows]

    def test_node_timeline_gives_the_dbu_rate(self):
        found = self.usage(*self.bill(self.PRICED, 120))
        self.assertAlmostEqual(found["estimated_machines_usd"], 30 * self.PRICED_USD)
        self.assertIn("measured-dbu-rate", codes(found))
        job = self.imported()["job1"]
        self.assertEqual([job[key] for key in ("instance", "workers", "dbu_per_hour")], [self.PRICED, 4, 1.5])
        self.assertAlmostEqual(self.month["current_monthly_usd"], 10 * (self.PRICED_USD + 1.5 * 0.15) * DAYS_A_MONTH, 4)

    def test_a_driver_of_another_type_has_its_own_hours(self):
        found = self.usage(*self.bill(self.PRICED, 120, driver="r8i.xlarge"))
        self.assertAlmostEqual(found["estimated_machines_usd"], 24 * self.PRICED_USD + 6 * self.PRICED_USD / 2)

    def test_a_timeline_of_half_the_run_gives_no_rate(self):
        found = self.usage(*self.bill(self.PRICED, 60))
        self.assertEqual(found["estimated_machines_usd"], 0)
        self.assertIn("Only its DBU rate is missing", " ".join(found["notes"]))

    def test_a_legacy_export_has_the_hours_itself(self):
        legacy = self.save("legacy.csv", "workspaceId,timestamp,clusterId,clusterName,clusterNodeType,sku,dbus,"
                           f"machineHours\n1,2026-06-01T02:59:59.999Z,c1,etl,{self.PRICED},{JOBS},7.5,5\n")
        self.assertAlmostEqual(self.usage(legacy)["estimated_machines_usd"], 5 * self.PRICED_USD)

    def test_other_work_is_imported_and_the_nearest_types_are_named(self):
        for day in range(3):
            self.run_job(at(day, 2), 60, {"i3.xlarge": 2}, job=2)
        files = self.bill("r9gd.2xlarge", 120)
        self.assertEqual(list(self.imported("--region", "eu-west-1")), ["job2"])
        for said in (self.said, " ".join(self.usage(*files, "--region", "eu-west-1")["notes"])):
            self.assertIn("r8gd.2xlarge, r7gd.2xlarge and r6gd.2xlarge", said)
            self.assertIn("`tco prices sources --cloud aws --region eu-west-1`", said)

    def test_estimated_machines_say_that_their_price_is_in_doubt_or_old(self):
        """The catalog's price in Ireland is of 2025-11-04, and a bill is judged by its last day."""
        for day, is_old in ((4, False), (5, True)):
            row = usage_row(at().replace(2026, 11, day), 9, node_type="rd-fleet.xlarge")
            found = codes(self.usage(self.save("usage", [row]), "--region", "eu-west-1"))
            self.assertEqual(("doubtful-price" in found, "old-price" in found), (True, is_old))


class StartUp(Case):
    def test_a_definition_tells_start_up_from_a_resize(self):
        """Nine nodes bill DBUs for all but five minutes. Start-up is at most ten minutes, and half of a run."""
        for minutes, workers, is_same in ((20, 8, True), (60, 8, True), (70, 8, True), (70, 9, False),
                                          (12, 9, True), (12, 10, False)):
            self.setUp()
            for day in range(3):
                self.run_job(at(day, 2), minutes, {"i3.xlarge": 9 * (minutes - 5) / 60})
            self.imported("--spot-discount", "0%")
            before, first = self.month["total_monthly_usd"], self.saved
            [job] = self.imported("--into", first, files=[self.definition(workers)], name="next.json").values()
            self.assertEqual((job["workers"], abs(self.month["total_monthly_usd"] / before - 1) < 1e-4),
                             (workers, is_same))
            self.tco("diff", first, self.saved, "--max-increase", "1%", statuses=(0 if is_same else 3,))
            if is_same:
                self.assertEqual(self.imported("--into", self.saved)["job1"]["workers"], workers)
                self.assertAlmostEqual(self.month["total_monthly_usd"] / before, 1, 4)


class PaidRates(Case):
    def add_days(self, days, node_type="i3.xlarge", spot_usd=0.1):
        """A driver at $0.30 an hour and four spot workers are up for 36 minutes, and bill DBUs for 30."""
        for day in days:
            cluster = self.run_job(at(day, 2), 36, {node_type: 2.5})
            self.rent(at(day, 2), cluster, "machine", 0.6, 0.18, item=node_type)
            self.rent(at(day, 2), cluster, "machine", 2.4, 2.4 * spot_usd, "spot", node_type)
            self.rent(at(day, 2), cluster, "disk", 1, 0.06)
            self.rent(at(day, 2), cluster, "network", 1, 0.25)
            for hour in (0, 23):
                self.rent(at(day, hour), None, "nat", 12, 0.5)

    def test_rates_are_facts_that_give_the_bill(self):
        self.add_days(range(5))
        job = self.imported()["job1"]
        self.assertEqual([job[key] for key in ("workers", "runtime", "startup")], [4, "30 min", "6 min"])
        self.assertEqual([job[f"paid_{key}_usd_per_hour"] for key in ("worker", "driver", "disk")], [0.1, 0.3, 0.02])
        self.assertEqual(job["paid_network_usd"], 0.25)
        self.assertAlmostEqual(self.month["total_monthly_usd"], (0.375 + 0.73 + 1) * DAYS_A_MONTH, 4)
        self.assertNotIn("assumed", self.saved.read_text())
        self.assertNotIn("spot", self.said)

    def test_a_day_that_the_cloud_bill_cuts_gives_no_rate(self):
        self.add_days(range(5))
        self.rent(at(5, 2), self.run_job(at(5, 2), 36, {"i3.xlarge": 2.5}), "machine", 0.1, 0.03)
        self.assertEqual(self.imported()["job1"]["paid_worker_usd_per_hour"], 0.1)

    def test_a_type_that_the_catalog_lacks_has_the_bills_rates(self):
        self.add_days(range(5), "z9.huge")
        self.assertEqual(self.imported()["job1"]["instance"], "z9.huge")
        self.assertAlmostEqual(self.month["current_monthly_usd"], (0.375 + 0.73) * DAYS_A_MONTH, 4)

    def test_a_job_off_the_cloud_bill_keeps_the_assumption(self):
        self.add_days(range(5))
        for day in range(5):
            self.run_job(at(day, 2), 60, {"i3.xlarge": 2}, job=2)
        self.assertNotIn("paid_worker_usd_per_hour", self.imported()["job2"])
        self.assertAlmostEqual(self.month["current_monthly_usd"], (1.105 + 2 * 0.462) * DAYS_A_MONTH, 4)
        self.assertIn("that the cloud's bill does not price count at on-demand prices, $18.98", self.said)

    def test_into_refreshes_the_rates_and_leaves_the_rest(self):
        self.add_days(range(5))
        self.imported()
        self.scenario["workloads"][0]["sla"] = "2h"
        typed = self.save("typed.json", self.scenario)
        self.tables, self.lines = {"usage": [], "timeline": []}, []
        self.add_days(range(5), spot_usd=0.2)
        job = self.imported("--into", typed)["job1"]
        self.assertEqual((job["paid_worker_usd_per_hour"], job["sla"]), (0.2, "2h"))
        total, self.lines = self.month["total_monthly_usd"], []
        for files in (None, [self.definition(4, "SPOT_WITH_FALLBACK")]):
            self.imported("--into", self.saved, files=files)
            self.assertAlmostEqual(self.month["total_monthly_usd"], total, 4)
        self.imported("--into", self.saved, files=[self.definition(4)])
        self.assertAlmostEqual(self.today["job1"]["vm_usd"], (0.18 + 2.4 * 0.312) * DAYS_A_MONTH, 4)

    def test_the_photon_report_has_the_billed_machines(self):
        self.add_days(range(4))
        for day in range(4, 8):
            self.rent(at(day, 2), self.run_job(at(day, 2), 30, {"i3.xlarge": 7}, PHOTON), "machine", 2.5, 0.4)
        self.imported()
        report = self.usage(self.folder / "bill", self.folder / "cloud", "-r", "photon")
        self.assertEqual([job["verdict"] for job in report["jobs"]], ["turn off"])
        self.assertNotIn("spot-discount-assumed", str(report["warnings"]))


class Markets(Case):
    def test_each_workload_is_in_its_own_cloud_region_and_tier(self):
        brazil = "PREMIUM_JOBS_SERVERLESS_COMPUTE_SA_BRAZIL"
        for day in range(3):
            self.run_job(at(day), 60, {"i3.2xlarge": 40})
            self.run_job(at(day), 60, {None: 20}, SERVERLESS, job=2)
            self.run_job(at(day), 60, {"i3.2xlarge": 4}, job=3, workspace="2")
            self.run_job(at(day), 60, {None: 10}, brazil, job=4, workspace="2")
            self.run_job(at(day), 60, {"Standard_D4ds_v5": 2}, job=5, workspace="3", cloud="AZURE")
            self.run_job(at(day), 60, {"i3.xlarge": 2}, "ENTERPRISE_JOBS_COMPUTE", job=6, workspace="4")
        self.tables["prices"] = [price_row(JOBS, 0.11), price_row(SERVERLESS, 0.31), price_row(brazil, 0.41),
                                 price_row(JOBS, 0.21) | {"cloud": "AZURE"},
                                 price_row("ENTERPRISE_JOBS_COMPUTE", 0.19)]
        self.imported()
        # A machine costs $0.624 in Virginia and $0.996 in Sao Paulo, and Azure's $0.226.
        a_day = {"job1": 4.4 + 20 * 0.624, "job2": 6.2, "job3": 0.44 + 2 * 0.996, "job4": 4.1,
                 "job5": 0.42 + 2 * 0.226, "job6": 0.38 + 2 * 0.312}
        for name, usd in a_day.items():
            self.assertAlmostEqual(self.today[name]["monthly_usd"], usd * DAYS_A_MONTH, 4, name)
        self.assertNotIn("other_spend", self.scenario)


class Warehouses(Case):
    def test_a_warehouse_costs_its_dbus_and_its_machines(self):
        pro = "PREMIUM_SQL_PRO_COMPUTE_US_EAST_N_VIRGINIA"
        self.tables["usage"] = [
            usage_row(at(day, hour), dbus, sku, warehouse_id=name, node_type=size)
            for day in range(3) for hour in range(10)
            for name, sku, size, dbus in (("p", pro, "db.medium", 48), ("s", SQL, None, 10))]
        found = self.imported()
        self.assertEqual([(each["current"], each["warehouse_size"]) for each in found.values()],
                         [("sql-pro", "medium"), ("sql-serverless", "small")])
        # Two clusters, each of an i3.8xlarge and eight i3.2xlarge.
        self.assertAlmostEqual(self.today["warehouse p"]["monthly_usd"],
                               10 * (48 * 0.55 + 2 * (2.496 + 8 * 0.624)) * DAYS_A_MONTH, 3)
        self.assertAlmostEqual(self.today["warehouse s"]["monthly_usd"], 100 * 0.7 * DAYS_A_MONTH, 3)


class Steps(Case):
    def test_a_run_across_the_start_of_the_month_is_no_workload(self):
        for day in range(1, 6):
            self.run_job(at(day, 23), 30, {"i3.xlarge": 29}, PHOTON)
        self.run_job(at(0, 23), 90, {"i3.xlarge": 5}, usage_start_time=at(1))
        self.assertEqual(list(self.imported("--since", "2026-06-02")), ["job1"])

    def test_serverless_modes_are_priced_apart(self):
        for day in range(10):
            self.run_job(at(day), 60, {None: 200 if day < 6 else 100}, SERVERLESS,
                         performance_target="PERFORMANCE_OPTIMIZED" if day < 6 else "STANDARD")
        [job] = self.imported().values()
        self.assertEqual((job["serverless_mode"], mean(job["serverless_dbus"]),
                          mean(job["serverless_other_mode_dbus"])), ("standard", 100, 200))
        self.assertAlmostEqual(self.month["total_monthly_usd"], 1064.58, 2)

    def test_a_shared_cluster_counts_once(self):
        for day in range(7):
            self.tables["usage"].append(usage_row(at(day), 10, SHARED, cluster_id="s", node_type="i3.xlarge"))
            self.tables["timeline"].append(slice_row(5, day, at(day), at(day, 1)) | {"compute_ids": '["s"]'})
        self.assertEqual(len(self.imported()), 1)
        self.assertAlmostEqual(self.month["total_monthly_usd"], 10 * (0.55 + 0.312) * DAYS_A_MONTH, 4)

    def test_a_cluster_on_which_the_timeline_has_no_job_is_used_by_people(self):
        self.tables["usage"] += [usage_row(at(day), 10, SHARED, cluster_id=name, node_type="i3.xlarge")
                                 for day in range(7) for name in ("s", "t")]
        self.assertEqual([each.get("uses") for each in self.imported().values()], [None, None])
        self.tables["timeline"].append(slice_row(5, 1, at(1), at(1, 1)) | {"compute_ids": '["s"]'})
        self.assertEqual({name: each.get("uses") for name, each in self.imported().items()},
                         {"cluster s": None, "cluster t": ["interactive"]})

    def test_a_discount_that_azure_bills_is_taken_only_as_far_as_its_bill_reaches(self):
        """1,000 DBUs list at $150, and are billed at $117."""
        def discount(*words, machines=True, more=()):
            self.tables["usage"] = [usage_row(at(), 1000, job_id="1", job_run_id="1", cluster_id="c1", cloud="AZURE",
                                              node_type="Standard_DS3_v2"), *more]
            bill = [azure(117, "Azure Databricks", "Premium Jobs Compute DBU", 1000)]
            bill += [azure(400, "Virtual Machines", "DS3 v2", 1333, ClusterId="c1")] * machines
            prices = [price_row(JOBS, 0.15) | {"cloud": "AZURE"}, price_row(SERVERLESS, 0.35)]
            self.imported(*words, files=[self.save("usage", self.tables["usage"]), self.save("prices", prices),
                                         self.save("azure.csv", bill)])
            found = self.scenario["discounts"]["dbu"]
            return [found[key] for key in ("assumed", "low", "high")] if isinstance(found, dict) else found

        self.assertEqual(discount(), 0.22)
        self.assertEqual(discount(machines=False), ["0%", "0%", "22%"])
        self.assertEqual(discount("--discount", "22%"), 0.22)
        self.assertNotIn("less than the usage", self.said)
        self.assertEqual(discount("--discount", "10%"), 0.1)
        self.assertIn("$18.00 less than the usage", self.said)
        self.assertEqual(discount(more=[usage_row(at(), 5, SERVERLESS, job_id="2", job_run_id="2", workspace_id="2")]),
                         ["22%", "0%", "22%"])
        offered = json.loads(self.tco("commit", self.saved, "--discount", "30%", "-n", "99", "-f", "json").stdout)
        self.assertIn("commit-two-clouds", codes(offered))
        self.assertIn("cover only the work on Azure", self.tco("commit", self.saved, statuses=(1,)).stderr)


class Advice(Case):
    def advised(self, *words, **keys):
        job = {"name": "a", "instance": "i3.xlarge", "workers": 4, "runtime": "1h", "runs_per_month": 30} | keys
        scenario = self.save("s.json", {"workloads": [{key: value for key, value in job.items() if value is not None}]})
        self.report = json.loads(self.tco("advise", scenario, *words, "-f", "json").stdout)
        return {each["kind"]: each for each in self.report["savings"]}

    def test_spot_is_proposed_only_for_workers_that_were_billed_on_demand(self):
        """An i3.xlarge lists at $0.312, and 85% of that is $0.2652."""
        for usd, on_spot, is_proposed in ((0.266, 0, True), (0.265, 0, False), (0.3, 0.1, False)):
            found = self.advised("--spot-discount", "50%", paid_worker_usd_per_hour=usd, paid_spot_share=on_spot,
                                 paid_driver_usd_per_hour=0.3)
            self.assertEqual("spot" in found, is_proposed)
            if is_proposed:
                self.assertAlmostEqual(found["spot"]["monthly_usd"], 120 * (usd - 0.156))

    def test_standard_mode_is_advised_only_where_it_was_measured(self):
        job = {"current": "serverless", "serverless_dbus": 100, "serverless_mode": "performance"}
        found = self.advised(**job, serverless_other_mode_dbus=60)["standard-mode"]
        self.assertEqual((found["monthly_usd"], found["verdict"]), (30 * 40 * 0.35, "saves"))
        noisy = self.advised(**job, serverless_other_mode_dbus={"samples": [40, 90, 150]})
        self.assertEqual(noisy["standard-mode"]["verdict"], "depends")
        self.assertNotIn("standard-mode", self.advised(**job, serverless_other_mode_dbus=60, sla="65m"))
        self.assertIn("standard-mode", self.advised(**job, serverless_other_mode_dbus=60, sla="67m"))
        self.assertNotIn("standard-mode", self.advised(**job))
        self.assertIn("no-standard-mode", str(self.report["warnings"]))

    def test_serverless_work_gets_the_price_at_which_a_cluster_wins(self):
        self.advised(current="serverless", serverless_dbus=100, runtime="2h", instance=None, workers=None, read="1 TiB")
        limits = {trial["option"]: trial["cluster_usd_per_hour"] for trial in self.report["workloads"][0]["trials"]}
        self.assertAlmostEqual(limits.pop("classic"), 17.5)
        self.assertEqual([15 < usd < 17.5 for usd in limits.values()], [True, True])
        [job] = json.loads(self.tco("scenario", self.folder / "s.json", "-f", "json").stdout)["workloads"]
        self.assertEqual([each["break_even_cluster_usd_per_hour"] for each in job["options"]
                          if each["id"] in ("classic", "photon")], [17.5, 17.5])

    def test_a_paid_rate_gives_way_to_an_edit(self):
        self.advised(paid_worker_usd_per_hour=0.156, paid_driver_usd_per_hour=0.3)
        for edit, usd, basis in (("sla=9h", 0.3 + 4 * 0.156, "given"), ("spot_discount=75%", 0.3 + 0.312, "given"),
                                 ("instance=i3.2xlarge", 0.6 + 4 * 0.312, "assumed")):
            done = self.tco("scenario", self.folder / "s.json", "-s", edit, "-f", "json")
            [job] = json.loads(done.stdout)["workloads"]
            today = next(each for each in job["options"] if each["id"] == "classic")
            self.assertEqual((round(today["vm_usd"] / 30, 6), today["basis"]), (round(usd, 6), basis))


class KnownTruth(Case):
    def test_the_month_is_within_3_percent_of_the_next_bill(self):
        for form in ("cur2", "azure-ea", "gcp"):
            account, folder = Account(FORMATS[form][0], 1), self.folder / form
            save(folder, account.export())
            save(folder / "cloud", account.bill(form))
            found = self.imported(files=[folder])
            self.assertAlmostEqual(self.month["total_monthly_usd"] / account.next_month()["all_in_usd"], 1,
                                   delta=0.03)
            self.assertEqual(found["eu-orders"]["region"], account.cloud.regions[1])
            self.assertEqual([round(each["runs_per_month"], 1) for name, each in found.items() if "ADF" in name],
                             [30.4])
            self.assertEqual((found["feed"]["read"], found["feed"]["written"]), ("200 GiB", "20 GiB"))
            self.assertEqual(found["mart"]["read"]["low"], "0 GiB")
            self.assertNotIn(None, [self.options["mart"][option]["monthly_usd"] for option in FIVE])
            self.assertEqual(self.said.count("until it ends"), 1)


unittest.main()
