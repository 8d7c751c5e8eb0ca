"""The ways in which a cloud's bill misleads its readers. Each expected amount is worked by hand."""
import json
import unittest

from cloud_case import TYPE, CloudCase, azure, job, line
from usage_case import at, codes

KIND = "line_item_line_item_type"
PLANNED, RESERVED = "savings_plan_savings_plan_effective_cost", "reservation_effective_cost"


def days(count, usd=10):
    return [line(at(day), usd, cluster_id=f"c{day}") for day in range(count)]


def account_row(kind, usd, **more):
    return line(at(), usd, what="", vendor=None) | {KIND: kind} | more


def gcp(usd, credits=(), labels=None, sku="N2 Instance Core running in Americas"):
    labels = {"vendor": "databricks", "clusterid": "c1"} if labels is None else labels
    return json.dumps({
        "service": {"description": "Compute Engine"}, "sku": {"description": sku}, "cost": usd, "currency": "USD",
        "usage_start_time": "2026-06-01 00:00:00 UTC", "usage_end_time": "2026-06-01 01:00:00 UTC",
        "labels": [{"key": key, "value": value} for key, value in labels.items()], "cost_type": "regular",
        "credits": [{"amount": amount, "type": kind} for amount, kind in credits]}) + "\n"


class Traps(CloudCase):
    def cloud(self, *files):
        """Each is rows, text or a path."""
        paths = [self.save(f"bill{at}", each) if isinstance(each, (list, str)) else each
                 for at, each in enumerate(files)]
        self.found = self.usage(*paths)
        return self.found["cloud"]

    def test_01_dbus_on_azures_bill_are_not_added_to_the_usage(self):
        found = self.report([job(1, at(), 20, cloud="AZURE")], [
            azure(4, "Virtual Machines", "D4ds v5", ClusterId="c1"),
            azure(3, "Azure Databricks", "Premium Jobs Compute DBU", 20, ClusterId="c1")])
        self.assertEqual(found["all_in_usd"], 7)

    def test_02_only_the_last_delivery_of_a_month_is_read(self):
        for count in range(1, 31):
            self.save(f"cur/data/BILLING_PERIOD=2026-06/2026-06-{count:02}T23:00:00.000Z-a{count}/cur-00001.csv",
                      days(count))
        self.assertEqual(self.cloud(self.folder / "cur")["total_usd"], 300)

    def test_03_two_exports_of_a_month_count_once(self):
        self.assertEqual(self.cloud(self.save("early.csv", days(9)), self.save("whole.csv", days(30)))["total_usd"],
                         300)
        self.assertIn("cloud-exports-overlap", codes(self.found))
        reserved = azure(0, "Virtual Machines", "D4ds v5", ClusterId="c1") | {"pricingModel": "Reservation"}
        actual = [reserved, reserved | {"chargeType": "Purchase", "costInBillingCurrency": "900"}]
        self.assertEqual(self.cloud(self.save("actual.csv", actual), self.save(
            "amortized.csv", [reserved | {"costInBillingCurrency": "2.5"}]))["total_usd"], 2.5)

    def test_03_parts_of_one_export_all_count(self):
        halves = [self.save(f"{name}.csv", [line(at(0, hour), 1, cluster_id=name) for hour in range(24)])
                  for name in ("one", "other")]
        self.assertEqual(self.cloud(*halves)["total_usd"], 48)

    def test_04_a_tag_has_amortized_cost(self):
        self.assertEqual(self.cloud([
            line(at(), 1, cluster_id="c1") | {KIND: "SavingsPlanCoveredUsage", PLANNED: "0.7"},
            account_row("SavingsPlanNegation", -1),
            line(at(), 0, cluster_id="c2") | {KIND: "DiscountedUsage", RESERVED: "0.5"}])["attributed_usd"], 1.2)

    def test_04_a_bill_that_cannot_be_amortized_says_so(self):
        self.assertEqual(self.cloud([line(at(), 0, cluster_id="c1") | {KIND: "DiscountedUsage"},
                                     account_row("RIFee", 30)])["total_usd"], 30)
        self.assertIn("not-amortized", codes(self.found))

    def test_05_a_pool_goes_to_its_jobs(self):
        self.check(self.report([job(1, at(), 3, instance_pool_id="p"), job(2, at(), 1, instance_pool_id="p")],
                               [line(at(), 100, 4, databricks_instance_pool_id="p")]), {"1": 75, "2": 25})

    def test_06_a_reused_machine_is_split(self):
        self.check(self.report([job(1, at(), 0.75), job(2, at(), 0.25)], [line(at(), 1, cluster_id="c2")]),
                   {"1": 0.75, "2": 0.25})

    def test_07_a_negotiated_discount_counts_once(self):
        usage, discount = line(at(), 100, cluster_id="c1"), account_row("EdpDiscount", -20)
        net = "line_item_net_unblended_cost"
        parts = self.cloud([usage | {net: "80"}, discount | {net: "0"}])
        self.assertEqual((parts["total_usd"], parts["attributed_usd"]), (80, 80))
        self.assertEqual(self.cloud([usage, discount])["total_usd"], 80)
        self.assertIn("unshared-discount", codes(self.found))

    def test_08_a_null_net_column_is_not_zero(self):
        self.assertEqual(self.cloud([line(at(), 100) | {"line_item_net_unblended_cost": ""}])["total_usd"], 100)

    def test_08_a_row_without_a_cost_is_not_free(self):
        for rows in ([line(at(), 1) | {"line_item_unblended_cost": ""}], gcp(None),
                     [azure(1, "Virtual Machines", "D4ds v5") | {"costInBillingCurrency": ""}],
                     "ChargePeriodStart,BilledCost,EffectiveCost,ProviderName\n2026-06-01T00:00:00Z,,,AWS\n"):
            self.assertIn("the row has no cost", self.refused(self.save("bill", rows)))

    def test_a_tag_that_is_too_long_is_named(self):
        self.assertIn("4096 bytes", self.refused(self.save("bill", [line(at(), 1, cluster_id="c" * 4097)])))

    def test_09_cost_is_not_quantity_times_price(self):
        row = azure(0.493, "Virtual Machines", "D4ds v5", 8, ClusterId="c1") | {"unitPrice": "0.146"}
        self.assertEqual(self.cloud([row])["attributed_usd"], 0.493)

    def test_10_gcps_credits_come_off(self):
        self.assertEqual(self.cloud(gcp(100, [(-20, "SUSTAINED_USAGE_DISCOUNT")]))["attributed_usd"], 80)

    def test_11_and_19_gcps_fee_goes_to_the_machines_that_it_covers(self):
        for spelling in ("COMMITTED_USAGE_DISCOUNT", "COMMITTED_USAGE_DISCOUNT_DOLLAR_BASE"):
            parts = self.cloud(gcp(10, [(-10, spelling)]) + gcp(6, labels={}, sku="Commitment v1: N2 Cpu"))
            self.assertEqual((parts["attributed_usd"], parts["total_usd"]), (6, 6))

    def test_12_labels_and_versions_multiply_nothing(self):
        labels = {"vendor": "databricks", "clusterid": "c1"} | {f"key{number}": "x" for number in range(4)}
        versions = [{"workspace_id": "1", "cluster_id": "c1", "cluster_name": f"v{day}", "change_time": at(day)}
                    for day in range(3)]
        self.cloud(gcp(5, labels=labels), [job(1, at(), 1, cloud="GCP")], versions)
        self.assertEqual(self.found["groups"][0]["machines_usd"], 5)

    def test_13_euros_are_not_dollars(self):
        row = azure(90, "Virtual Machines", "D4ds v5", ClusterId="c1") | {"billingCurrency": "EUR"}
        self.assertEqual(self.cloud([row | {"costInUsd": "100"}])["total_usd"], 100)
        self.assertIn("--rate EUR=", self.refused(self.save("euros", [row])))
        self.assertAlmostEqual(self.usage(self.folder / "euros", "--rate", "EUR=1.1")["cloud"]["total_usd"], 99)

    def test_14_only_a_returned_plan_cancels_its_refund(self):
        plan = {"line_item_product_code": "ComputeSavingsPlans"}
        refund = account_row("Refund", -1000, **plan)
        self.assertEqual(self.cloud(days(1) + [account_row("SavingsPlanUpfrontFee", 1000, **plan), refund])
                         ["total_usd"], 10)
        self.assertEqual(self.cloud(days(1) + [refund])["total_usd"], -990)

    def test_15_a_months_fee_is_spread_over_the_days_so_far(self):
        fee = account_row("RIFee", 300, reservation_unused_recurring_fee="300",
                          line_item_usage_end_date="2026-07-01T00:00:00Z", **{RESERVED: ""})
        self.assertEqual(self.cloud(days(10) + [fee])["unused_commitments_usd"], 100)
        self.assertIn("fees-ahead", codes(self.found))
        day = self.usage(self.folder / "bill0", "--since", "2026-06-01", "--until", "2026-06-01")
        self.assertEqual(day["cloud"]["unused_commitments_usd"], 10)

    def test_16_rows_that_share_an_id_all_count(self):
        self.assertEqual(self.cloud([row | {"identity_line_item_id": "a"} for row in days(5)])["total_usd"], 50)

    def test_17_a_tags_key_has_many_spellings(self):
        plain = {key: value for key, value in line(at(), 25, vendor=None).items() if key != "resource_tags"}
        rows = [plain | {"resource_tags": json.dumps({"user_vendor": "Databricks", "user_cluster_id": "a",
                                                      key: "ana"})} for key in ("user_owner", "user_Owner")]
        columns = [plain | {"resource_tags_user_cluster_id": "0601-100000-abcd1234", "resource_tags_user_owner": "ana"}]
        for bill, usd in ((rows, 50), (columns, 25)):
            self.check(self.usage(self.save("tagged", bill), "--by", "tag:owner"), {"ana": usd}, "tag:owner")

    def test_18_a_manifest_is_no_data(self):
        self.save("export/20260601-20260630/run/000001.csv", [azure(300, "Virtual Machines", "D4ds v5")])
        self.save("export/20260601-20260630/run/_manifest.json", {"blobs": [{"blobName": "run/000001.csv"}]})
        self.assertEqual(self.cloud(self.folder / "export")["total_usd"], 300)

    def test_20_a_spreadsheets_damage_is_mended_or_named(self):
        damaged = line(at(), 7) | {"line_item_usage_start_date": "00:00.0", "line_item_usage_end_date": "00:00.0",
                                   "line_item_usage_account_id": "4.69592E+11"}
        self.assertIn("spreadsheet", self.refused(self.save("damaged", [damaged])))
        interval = {"identity_time_interval": "2026-06-01T00:00:00Z/2026-06-01T01:00:00Z"}
        self.assertEqual(self.cloud([damaged | interval])["total_usd"], 7)

    def test_emr_is_read_and_imported_by_its_tags(self):
        tags = {"resource_tags": json.dumps({"aws_elasticmapreduce_job_flow_id": "j-1"})}
        rows = [row for day in range(7) for row in (
            line(at(day), 2, 10) | tags, line(at(day, 23), 1, vendor=None),
            line(at(day), 0.78, 10, product="ElasticMapReduce", vendor=None) | {
                "line_item_resource_id": "arn:aws:elasticmapreduce:us-east-1:011122223333:cluster/j-1"})]
        self.assertAlmostEqual(self.cloud(rows)["attributed_usd"], 7 * 2.78)
        scenario = self.save("s.json", self.tco("import", self.folder / "bill0").stdout)
        [workload] = json.loads(scenario.read_text())["workloads"]
        self.assertEqual((workload["current"], workload["instance"]), ("emr", TYPE))
        month = json.loads(self.tco("scenario", scenario, "-f", "json").stdout)
        self.assertAlmostEqual(month["total_monthly_usd"], 2.78 * 730 / 24, 2)


unittest.main()
