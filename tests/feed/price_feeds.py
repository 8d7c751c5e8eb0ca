"""`tco prices import` on each feed and its traps, and the text of `tco prices sources`: TCO."""
import gzip
import json
import os
import re
import subprocess
import unittest

from vendor_feeds import (
    DAY, aws_csv, aws_json, aws_page, aws_spot, azure_calculator, azure_machine, azure_meter, azure_page,
    databricks_row, ec2, emr, emr_serverless, gcp_family, gcp_page, gcp_sku, one_of_each, page_machine, plan_rate,
    plans_csv, plans_json, reserved)
from workspace import TOP, InFolder

VM, YEAR, YEARS, SPOT = (f"vm_usd_per_hour{ending}" for ending in ("", "_1y", "_3y", "_spot"))
JOBS_PHOTON = "jobs_photon_dbu_per_hour"


class Importing(InFolder):
    def files(self, feeds):
        return [self.write(f"feed-{number}", feed).name for number, feed in enumerate(feeds)]

    def read(self, *feeds, words=()):
        """The overlay's prices by (region, tier, item, key), less those that are None. Keeps the report."""
        self.found = self.report("prices", "import", *self.files(feeds), *words, "-o", "out.json", "--force")
        self.codes = [warning["code"] for warning in self.found["warnings"]]
        self.layers = json.loads((self.folder / "out.json").read_text())
        prices = {}
        for layer in self.layers:
            place = tuple(layer[name] for name in ("region", "tier") if name in layer)
            prices |= {(*place, item, key): value for item, own in layer.get("instances", {}).items()
                       for key, value in own.items()}
            prices |= {(*place, item): value for item, value in layer.get("usd_per_dbu", {}).items()}
            prices |= {(*place, key): value for key, value in layer.items() if key.startswith("emr_serverless")}
        return prices

    def refuse(self, *feeds):
        done = self.tco("prices", "import", *self.files(feeds), "-o", "never.json", status=1)
        self.assertFalse((self.folder / "never.json").exists())
        return done.stderr


class Aws(Importing):
    def check_both(self, rows, expected, offer="AmazonEC2"):
        for write in aws_csv, aws_json:
            self.assertEqual(self.read(write(rows, offer)), expected, write)
            self.assertEqual({layer["as_of"] for layer in self.layers}, {DAY})

    def test_only_the_plain_linux_machine(self):
        others = [{"operatingSystem": "Windows"}, {"preInstalledSw": "SQL Ent"}, {"tenancy": "Dedicated"},
                  {"operation": "RunInstances:0010"}, {"capacitystatus": "UnusedCapacityReservation"},
                  {"marketoption": "CapacityBlock"}, {"locationType": "AWS Outposts"},
                  {"productFamily": "Dedicated Host"}, {"regionCode": "us-east-2-den-1"}, {"unit": "Quantity"},
                  {"beginRange": "100"}, {"endRange": "100"}, {"currency": "CNY"}]
        self.check_both([*(ec2("m5.large", "7", **other) for other in others), ec2("m5.large", "0.1100000000"),
                         ec2("c5n.metal", "4", productFamily="Compute Instance (bare metal)")],
                        {("us-east-2", "m5.large", VM): 0.11, ("us-east-2", "c5n.metal", VM): 4})
        self.assertEqual(self.codes, ["other-currency"])

    def test_old_files_name_the_place(self):
        places = {"EU (Ireland)": "eu-west-1", "EU (Paris)": "eu-west-3", "Asia Pacific (Tokyo)": "ap-northeast-1",
                  "Canada (Central)": "ca-central-1", "South America (Sao Paulo)": "sa-east-1",
                  "US West (Oregon)": "us-west-2", "AWS GovCloud (US)": None, "Asia Pacific (KDDI) - Tokyo": None}
        self.check_both([ec2("m5.large", str(price), location=place, regionCode=None, capacitystatus=None,
                             marketoption=None) for price, place in enumerate(places, 1)],
                        {(region, "m5.large", VM): price for price, region in enumerate(places.values(), 1) if region})
        self.assertIn("Left out 2 prices for regions", self.found["notes"][-1])

    def test_reservations_are_standard_with_nothing_up_front(self):
        self.check_both([reserved("m5.large", "0.07"), reserved("m5.large", "0.05", "3yr"),
                         reserved("m5.large", "0.08", OfferingClass="convertible"),
                         reserved("m5.large", "0", PurchaseOption="All Upfront"),
                         reserved("m5.large", "500", PurchaseOption="All Upfront", unit="Quantity"),
                         reserved("m5.large", "0.03", PurchaseOption="Partial Upfront")],
                        {("us-east-2", "m5.large", YEAR): 0.07, ("us-east-2", "m5.large", YEARS): 0.05})

    def test_zero_is_not_free(self):
        self.check_both([ec2("m5.large", "0.0000000000"), ec2("m5.xlarge", ""), ec2("m5.2xlarge", "-1"),
                         ec2("i3.xlarge", "2")], {("us-east-2", "i3.xlarge", VM): 2})
        self.assertIn("Left out 3 prices with an amount of zero or none", self.found["notes"][-1])

    def test_emr(self):
        self.check_both([emr("m5.xlarge", "0.05"), emr("m5.xlarge", "0.9", softwareType="MapR M7"),
                         emr_serverless("vCPUHours", "0.06"), emr_serverless("ARM-vCPUHours", "0.04"),
                         emr_serverless("MemoryGBHours", "0.006"), emr_serverless("ARM-MemoryGBHours", "0.004"),
                         emr_serverless("StorageGBHours", "0.0002")],
                        {("us-east-2", "m5.xlarge", "emr_usd_per_hour"): 0.05,
                         ("us-east-2", "emr_serverless_usd_per_vcpu_hour"): 0.06,
                         ("us-east-2", "emr_serverless_usd_per_gb_hour"): 0.006,
                         ("us-east-2", "emr_serverless_arm_usd_per_vcpu_hour"): 0.04,
                         ("us-east-2", "emr_serverless_arm_usd_per_gb_hour"): 0.004,
                         ("us-east-2", "emr_serverless_disk_usd_per_gb_hour"): 0.0002}, "ElasticMapReduce")

    def test_savings_plans_replace_reservations_and_say_so(self):
        others = [{"family": "EC2Instance"}, {"payment": "All Upfront"}, {"discountedServiceCode": "AmazonRDS"},
                  {"discountedOperation": "RunInstances:0002"}, {"discountedRegionCode": "us-east-2-den-1"},
                  {"discountedUsageType": "USE2-DedicatedUsage:m5.large"},
                  {"discountedUsageType": "USE2-HostBoxUsage:m5.large"}]
        rates = [plan_rate("m5.large", "0.08"), *(plan_rate("m5.large", "7", **other) for other in others),
                 plan_rate("m5.large", "0.06", 3, discountedUsageType="BoxUsage:m5.large")]
        for write in plans_csv, plans_json:
            self.assertEqual(self.read(write(rates), aws_csv([reserved("m5.large", "0.07")])),
                             {("us-east-2", "m5.large", YEAR): 0.08, ("us-east-2", "m5.large", YEARS): 0.06})
            self.assertEqual(self.codes, ["savings-plans"])

    def test_pricing_pages(self):
        machines = {"EU (Ireland)": page_machine("m5.large", "0.12") | page_machine("m5.large", "7", "Windows")}
        fees = {"EU (Ireland)": {"Instance-instancetype-m5.xlarge": {"price": "0.04"}, "aHash": {"price": "7"}}}
        self.assertEqual(self.read(aws_page(machines), aws_page(fees, "elasticmapreduce", "elasticmapreduce")),
                         {("eu-west-1", "m5.large", VM): 0.12, ("eu-west-1", "m5.xlarge", "emr_usd_per_hour"): 0.04})
        self.assertIn("ec2-reservedinstance", self.refuse(aws_page(machines, source="ec2-reservedinstance")))
        self.assertIn("other than US dollars", self.refuse(aws_page(machines, currency="CNY")))

    def test_spot_is_dated_by_its_file(self):
        path = self.write("spot.json", aws_spot("us-east-2", {"m5.large": "0.0300", "m5.xlarge": "N/A*"}))
        os.utime(path, (0, 86400 * 365))
        self.assertEqual(json.loads(self.tco("prices", "import", path).stdout), [
            {"source": "AWS's spot pricing page", "as_of": "1971-01-01", "cloud": "aws", "region": "us-east-2",
             "instances": {"m5.large": {SPOT: 0.03}}}])
        self.assertNotIn("as_of", self.tco("prices", "import", "-", given=path.read_bytes()).stdout)

    def test_a_csv_that_was_saved_again(self):
        text = aws_csv([ec2("m5.large", "0.11", description="plain")]).replace("For tests, only", "For tests")
        for saved in (text.replace('"', "").replace(",", ", ") + "  \n", text.replace("RateCode", "RATECODE"),
                      text.replace(",", ";").replace("0.11", "0,11")):
            self.assertEqual(self.read(saved), {("us-east-2", "m5.large", VM): 0.11})
        self.assertIn("could mean two things", self.refuse(text.replace("0.11", "1,536")))

    def test_other_files_are_named(self):
        self.assertIn('prices for "comprehend"', self.refuse(aws_csv([ec2("x", "1", productFamily="Text")],
                                                                     "comprehend")))
        self.assertIn("lists AWS's files", self.refuse({"publicationDate": DAY, "offers": {}}))


class Azure(Importing):
    def test_machines(self):
        name = "Standard_D8ads_v5"
        others = [{"productName": "Virtual Machines Dadsv5 Series Windows"}, {"type": "DevTestConsumption"},
                  {"productName": "Dadsv5 Series Cloud Services"}, {"productName": "Dadsv5 Series CloudServices"},
                  {"productName": "Dadsv5 Series Dedicated Host"}, {"skuName": "D8ads v5 Low Priority"},
                  {"tierMinimumUnits": 100}, {"currencyCode": "EUR"}, {"armRegionName": "Global"},
                  {"type": "Reservation", "reservationTerm": "5 Years"}]
        items = [azure_machine(name, 0.5, savingsPlan=[{"term": "1 Year", "unitPrice": 7, "retailPrice": 7}]),
                 azure_machine("Standard_D8ads v5", 0.1, skuName="D8ads v5 Spot"),
                 azure_machine(name, 2628, type="Reservation", reservationTerm="1 Year"),
                 azure_machine(name, 5256, type="Reservation", reservationTerm="3 Years"),
                 *(azure_machine(name, 7, **other) for other in others)]
        self.assertEqual(self.read(azure_page(items)), {
            ("westeurope", name, key): usd for key, usd in {VM: 0.5, SPOT: 0.1, YEAR: 0.3, YEARS: 0.2}.items()})

    def test_meters(self):
        meters = {"Premium Jobs Compute DBU": 1, "Standard Jobs Compute DBU": 2, "Premium All-purpose Compute DBU": 3,
                  "Premium Pro Compute Delta Live Tables DBU": 4, "Premium SQL Analytics DBU": 5,
                  "Premium Jobs Compute Free Trial DBU": 7, "POC Non-Billable Jobs Compute DBU": 7,
                  "Premium Enhanced Security and Compliance DBU": 7}
        items = [azure_meter(*each) for each in meters.items()] + [
            azure_meter("Premium Automated Serverless Compute DBU", 6, "Azure Databricks Regional")]
        self.assertEqual(self.read(azure_page(items)), {("westeurope", "standard", "jobs"): 2} | {
            ("westeurope", "premium", sku): usd for sku, usd in {
                "jobs": 1, "all-purpose": 3, "dlt-pro": 4, "sql-classic": 5, "jobs-serverless": 6,
                "dlt-serverless": 6}.items()})

    def test_each_list_needs_its_last_page(self):
        first, last = (azure_page([azure_machine("Standard_F4s", 1)], has_next) for has_next in (True, False))
        meters = azure_page([azure_meter("Premium Jobs Compute DBU", 1)])
        for pages, is_missing in ([first], True), ([first, meters], True), ([last, first], False), (
                [first + "\n" + last], False), ([first, azure_page([])], False):
            self.read(*pages)
            self.assertEqual("missing-pages" in self.codes, is_missing, pages)
        self.assertIn("has no items", self.refuse(azure_page([])))

    def test_calculator(self):
        offers = {"jobs-compute-ds3v2-premium": {"dbuCount": 0.8, "photonDbuMultiplier": 2.5, "cores": 4, "ram": 15},
                  "jobs-compute-nc4ast4v3-premium": {"dbuCount": 3, "photonDbuMultiplier": 1},
                  "jobs-compute-e8dsv9-premium": {"dbuCount": 4, "cores": 8, "ram": 64},
                  "jobs-compute-e84dsv9-premium": {"dbuCount": 7, "cores": 4},
                  "jobs-light-compute-ds3v2-premium": {"dbuCount": 7}}
        self.assertEqual(self.read(azure_calculator(offers)), {
            ("Standard_DS3_v2", "dbu_per_hour"): 0.8, ("Standard_DS3_v2", JOBS_PHOTON): 2,
            ("Standard_NC4as_T4_v3", "dbu_per_hour"): 3, ("Standard_E8ds_v9", "dbu_per_hour"): 4,
            ("Standard_E8ds_v9", "vcpu"): 8, ("Standard_E8ds_v9", "memory_gib"): 64})


class Gcp(Importing):
    def of_type(self, prices, name):
        return {key: value for (region, item, key), value in prices.items() if (region, item) == ("us-east1", name)}

    def test_a_machine_is_the_sum_of_its_parts(self):
        cores = gcp_family("N2 Instance ", 40000000, 5000000, regions=["us-east1", "us-west1", "mars-north1"])
        prices = self.read(gcp_page(cores[:1], True), gcp_page([
            cores[1], *gcp_family("N2 Custom Instance ", 7, 7), *gcp_family("N2D AMD Instance ", 30000000, 4000000),
            *gcp_family("N2 Sole Tenancy Instance ", 7, 7), *gcp_family("E2 Instance ", 7, 7, currency="IDR"),
            *gcp_family("Spot Preemptible N2 Instance ", 10000000, 1000000, usage="Preemptible", time=None),
            *gcp_family("Commitment v1: N2 ", 20000000, 3000000, "Cpu", "in Americas for 1 Year", usage="Commit1Yr"),
            *gcp_family("N1 Predefined Instance ", 50000000, 2000000, has_allowance=True),
            *gcp_family("Commitment v1: ", 10000000, 2000000, "Cpu", "in Americas for 3 Year", usage="Commit3Yr"),
            *gcp_family("Compute optimized ", 10000000, 10000000)]))
        # 8 vCPUs each, with 32 GiB, or 30 for N1.
        self.assertEqual(self.of_type(prices, "n2-standard-8"), {VM: 0.48, YEAR: 0.256, SPOT: 0.112})
        self.assertEqual(prices["us-west1", "n2-standard-8", VM], 0.48)
        self.assertEqual(self.of_type(prices, "n2d-standard-8"), {VM: 0.368})
        self.assertEqual(self.of_type(prices, "n1-standard-8"), {VM: 0.46, YEARS: 0.14})
        self.assertEqual(self.of_type(prices, "c2-standard-8"), {VM: 0.4})
        self.assertEqual(self.of_type(prices, "e2-standard-8"), {})
        self.assertEqual(self.codes, ["other-currency"])

    def test_no_machine_is_priced_without_its_gpus_or_disks(self):
        families = [sku for start in ("A2 ", "G2 ", "C3 ", "C4A Arm ")
                    for sku in gcp_family(f"{start}Instance ", 10000000, 1000000)]
        names = "a2-highgpu-2g", "c3-standard-8-lssd", "g2-standard-8", "c4a-standard-8-lssd"
        prices = self.read(gcp_page(families, True))
        self.assertEqual([self.of_type(prices, name) for name in names], [{}] * 4)
        self.assertEqual(self.codes, ["missing-pages"])
        prices = self.read(gcp_page(families + [
            gcp_sku("Nvidia Tesla A100 GPU running in Americas", 500000000, units="2"),
            gcp_sku("Nvidia Tesla A100 80GB GPU running in Americas", 7),
            gcp_sku("SSD backed Local Storage", 73000000, "GiBy.mo")]))
        # 0.24 + 0.17 + 2 x 2.5; and 0.08 + 0.032 + 750 x 0.073 / 730.
        self.assertEqual([self.of_type(prices, name) for name in names], [{VM: 5.41}, {VM: 0.187}, {}, {}])

    def test_a_part_with_two_prices(self):
        self.assertIn("the feeds give both", self.refuse(gcp_page(
            gcp_family("N2 Instance ", 40000000, 5000000) + gcp_family("N2 Instance ", 40000000, 6000000))))


class Databricks(Importing):
    def test_types(self):
        self.assertEqual(self.read([
            databricks_row("m5.large", "Jobs Compute", "0.16", "0.400"),
            databricks_row("m5.large", "Jobs Compute", "0.21", "0.400", plan="Enterprise"),
            databricks_row("m5.large (Photon)", "Jobs Compute Photon", "0.16", "1.160"),
            databricks_row("m5.large (Photon)", "All-Purpose Compute Photon", "0.56", "0.800"),
            databricks_row("m5.large (Photon)", "DLT Pro Compute Photon", "0.26", "7"),
            databricks_row("m5.large", "Jobs Compute - Gov", "7", "7"),
            databricks_row("m5.large", "Jobs Compute - SAP", "7", "7"),
            databricks_row(None, "FM API Serving - Provisioned Throughput", "7", "7", plan=None),
            databricks_row("z9.large", "Jobs Compute", "0.16", "3")]), {
            ("m5.large", "dbu_per_hour"): 0.4, ("m5.large", JOBS_PHOTON): 1.16,
            ("m5.large", "all_purpose_photon_dbu_per_hour"): 0.8, ("z9.large", "dbu_per_hour"): 3,
            ("z9.large", "vcpu"): 96, ("z9.large", "memory_gib"): 1152, ("premium", "jobs"): 0.16,
            ("enterprise", "jobs"): 0.21, ("premium", "all-purpose"): 0.56, ("premium", "dlt-pro"): 0.26})

    def test_a_gcp_row_for_two_types(self):
        self.assertEqual(self.read([databricks_row("c3-standard-8 (-lssd)", "Jobs Compute", "1", "2", cloud="GCP")]), {
            ("premium", "jobs"): 1, ("c3-standard-8", "dbu_per_hour"): 2, ("c3-standard-8-lssd", "dbu_per_hour"): 2})

    def test_a_card_for_the_region_wins(self):
        cards = json.dumps({"premium": {"AWS": {"jobs_compute_/_jobs_compute_photon": {"AP (Tokyo)": "0.25"},
                                                "model_serving": {"AP (Tokyo)": "7"}, "sql_pro": {"Moon": "7"}}}})
        self.assertEqual(self.read(cards.replace("/", "\\/"), [databricks_row(None, "Jobs Compute", "0.16", "1")]),
                         {("ap-northeast-1", "premium", "jobs"): 0.25, ("premium", "jobs"): 0.16})
        for region, usd in ("ap-northeast-1", "$0.25"), ("eu-west-1", "$0.16"):
            self.assertRegex(self.tco("prices", "jobs", "--tier", "premium", "--region", region, "--pricing",
                                      "out.json").stdout, rf"\njobs +{re.escape(usd)}")


class AnyFeed(Importing):
    def test_changes(self):
        own = {row["item"]: row["value"] for name in ("m5.large", "i3.xlarge")
               for row in self.report("prices", name, "--region", "us-east-2")["prices"] if row["key"] == VM}
        self.read(aws_csv([ec2("m5.large", str(own["m5.large"])), ec2("i3.xlarge", f"{own['i3.xlarge'] * 1.5:.6f}"),
                           ec2("z9.large", "2"), ec2("z8.large", "3")]),
                  [databricks_row("z9.large", "Jobs Compute", "", "3", vcpu=None, memory=None)])
        self.assertEqual({row["item"]: row["status"] for row in self.found["prices"] if row["key"] == VM},
                         {"m5.large": "same", "i3.xlarge": "changed", "z9.large": "new", "z8.large": "unknown-type"})
        shown = self.tco("prices", "import", "feed-0", "feed-1", "-f", "table").stdout
        self.assertTrue(shown.startswith("The feeds give 4 prices, of which 1 differs from tco's own and 2 are new."))
        self.assertRegex(shown, r"on-demand price for i3.xlarge in us-east-2 .* \+50%")
        self.assertIn("<svg", self.tco("prices", "import", "feed-0", "-f", "html").stdout)

    def test_two_values_are_both_reported_and_neither_taken(self):
        feeds = aws_csv([ec2("m5.large", "0.11"), ec2("i3.xlarge", "2")]), aws_json([
            ec2("m5.large", "0.12"), ec2("i3.xlarge", "2.0")])
        for order in feeds, feeds[::-1]:
            self.assertEqual(self.read(*order), {("us-east-2", "i3.xlarge", VM): 2})
            self.assertIn("m5.large in us-east-2, as the feeds give both $0.11 and $0.12",
                          self.found["warnings"][0]["message"])

    def test_an_old_feed(self):
        self.read(aws_csv([ec2("m5.large", "9")]).replace(DAY, "2017-01-01"))
        self.assertEqual(self.codes, ["old-feed"])

    def test_filters(self):
        self.assertEqual({place[0] for place in self.read(*one_of_each(), words=["--region", "eu-west-1"])},
                         {"eu-west-1", "premium", "z9.large"})
        self.read(*one_of_each(), words=["--cloud", "gcp"])
        self.assertEqual({layer["cloud"] for layer in self.layers}, {"gcp"})

    def test_a_row_of_separators_is_skipped(self):
        table = aws_csv([ec2("m5.large", "0.11")])
        self.assertEqual(list(self.read(table + ",\n , ,\n").values()), [0.11])

    def test_a_cut_file_gives_nothing(self):
        for feed in one_of_each():
            is_json = feed[:1] in b"{["
            self.assertRegex(self.refuse(feed[:-1 if is_json else -40]), r"feed-0: line \d+: .*(short|closed)")
        self.assertIn("cut short", self.refuse(gzip.compress(one_of_each()[0])[:-9]))

    def test_where_the_window_ends_changes_nothing(self):
        rows = [ec2("m5.large", "0.11"), reserved("i3.xlarge", "0.2")]
        table, tree = aws_csv(rows), aws_json(rows, indent=None)
        expected = self.tco("prices", "import", "-", given=table.encode()).stdout
        header_end = table.index("\n", table.index("RateCode")) + 1
        for text, gap, at, step in (table, "\n", header_end, 11), (tree, " ", tree.index('"products"'), 13):
            for back in range(0, len(text) - at, step):
                moved = text[:at] + gap * (2 ** 18 - at - back) + text[at:]
                self.assertEqual(self.tco("prices", "import", "-", given=moved.encode()).stdout, expected, back)

    def test_limits(self):
        item = azure_machine("Standard_F4s", 1, more="HERE")
        self.assertIn("limit of 16 MiB", self.refuse(azure_page([item]).replace("HERE", "x" * 2 ** 24)))
        self.assertEqual(len(self.read(azure_page([item]).replace('"HERE"', "[" * 10 ** 5 + "]" * 10 ** 5))), 1)

    def test_files(self):
        feed = aws_csv([ec2("m5.large", "0.11")])
        self.assertIn("feed-1: this is none of the feeds", self.refuse(feed, "a,b\n"))
        self.write("feeds/notes.txt", "mine")
        self.write("feeds/ec2.csv.gz", gzip.compress(feed.replace("\n", "\r\n").encode("utf-8-sig")))
        self.assertIn("Skipped feeds/notes.txt", self.tco("prices", "import", "feeds").stderr)
        self.assertIn("--force", self.tco("prices", "import", "feeds", "-o", "feeds/notes.txt", status=1).stderr)
        self.assertEqual((self.folder / "feeds/notes.txt").read_text(), "mine")

    def test_list_prices_by_any_way(self):
        path = TOP / "scenarios/account/list_prices.csv"
        overlay = self.tco("prices", "import", path).stdout
        tar = subprocess.run(["tar", "-c", "-C", path.parent, path.name], capture_output=True, check=True).stdout
        for given in path.read_bytes(), gzip.compress(path.read_bytes()), tar:
            for name in "-", "/dev/stdin":
                self.assertEqual(self.tco("prices", "import", name, given=given).stdout, overlay)
        self.assertNotIn("saved as FILE", self.tco("prices", "import", path, "-o", "out.json").stderr)
        self.assertEqual((self.folder / "out.json").read_text(), overlay)


class Sources(InFolder):
    def test_each_cloud(self):
        for region, wanted, unwanted in (
                ("eu-west-1", ["/AmazonEC2/current/eu-west-1/index.csv", "/ElasticMapReduce/current/eu-west-1/",
                               "/spot.json", ".versionUrl", "/AWS.json", "/cards.json"], "azure"),
                ("westeurope", ["'Virtual Machines' westeurope", "'Azure Databricks' westeurope", "NextPageLink",
                                "/databricks/calculator/"], "amazonaws"),
                ("us-east4", ["/6F81-5844-456A/skus", "nextPageToken", "GCP_API_KEY", "/GCP.json"], "amazonaws")):
            script = self.tco("prices", "sources", "--region", region).stdout
            self.assertEqual([text for text in wanted if text not in script], [])
            self.assertNotIn(unwanted, script)

    def test_all_regions(self):
        script = self.tco("prices", "sources", "--region", "all").stdout
        regions = self.report("prices", "--list-regions", "--cloud", "aws")["regions"]
        self.assertEqual(re.findall("AmazonEC2/current/(.*)/", script), [each["region"] for each in regions])
        # With -n the shell checks the syntax, and runs nothing.
        self.assertEqual(subprocess.run(["sh", "-n"], input=script, text=True, check=False).returncode, 0)

    def test_mistakes(self):
        self.assertIn("--list-regions", self.tco("prices", "sources", "--region", "x; ls", status=2).stderr)
        self.assertIn("of Azure", self.tco("prices", "sources", "--region=eastus", "--cloud=aws", status=2).stderr)
        self.assertIn("only for", self.tco("prices", "m5", "-o", "a.json", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
