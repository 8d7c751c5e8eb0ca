"""Generated accounts, whose truth is known, in each cloud's formats and each way of packing them."""
import json
import shutil
import tarfile
import unittest
import zipfile
from functools import cache
from pathlib import Path

from cloud_accounts import POOL, WAREHOUSE, Account
from cloud_accounts_bills import FORMATS, save
from duckdb_library import run_duckdb
from usage_case import UsageCase, at, usage_row


@cache
def account_on(cloud):
    return Account(cloud, 2)


class Accounts(UsageCase):
    def write(self, form):
        account, folder = account_on(FORMATS[form][0]), self.folder / form
        save(folder / "export", account.export())
        save(folder / "cloud", account.bill(form))
        return account.truth(), folder

    def costs(self, *files):
        found = self.usage(*files, "--by", "job,warehouse,pool")
        return found["cloud"], found["all_in_usd"], [
            (group["job_name"], group["warehouse_id"], round(group["all_in_usd"], 6)) for group in found["groups"]]

    def test_each_jobs_cost_is_within_half_a_percent_in_every_format(self):
        for form in FORMATS:
            with self.subTest(form):
                truth, folder = self.write(form)
                found = self.usage(folder, "--by", "job")
                self.assertEqual(found["machines_basis"], "billed")
                for part, usd in truth["cloud"].items():
                    self.assertAlmostEqual(found["cloud"][part], usd, delta=0.01, msg=part)
                self.assertAlmostEqual(found["all_in_usd"], truth["all_in_usd"], delta=0.01)
                jobs = {group["job_name"]: group["all_in_usd"] for group in found["groups"] if group["job_name"]}
                self.assertEqual(truth["owners"].keys() - jobs.keys(),
                                 {"pipeline", "notebooks", "warehouse", "idle pool"})
                for name, usd in jobs.items():
                    self.assertAlmostEqual(usd / truth["owners"][name]["all_in_usd"], 1, delta=0.005, msg=name)
                others = self.usage(folder, "--by", "warehouse,pool")["groups"]
                usd = sum(group["all_in_usd"] for group in others if group["warehouse_id"] == WAREHOUSE)
                self.assertAlmostEqual(usd / truth["owners"]["warehouse"]["all_in_usd"], 1, delta=0.005)
                self.assertIn(POOL, [group["pool_id"] for group in others])

    def test_parquet_and_archives_give_the_same_costs(self):
        _, folder = self.write("cur2")
        plain = self.costs(folder)
        with zipfile.ZipFile(self.folder / "all.zip", "w") as archive:
            for path in filter(Path.is_file, folder.rglob("*")):
                with archive.open(str(path.relative_to(folder)), "w", force_zip64=True) as member:
                    member.write(path.read_bytes())
        with tarfile.open(self.folder / "all.tar.gz", "w:gz", compresslevel=1) as archive:
            archive.add(folder, "all")
        for name in ("all.zip", "all.tar.gz"):
            self.assertEqual(self.costs(self.folder / name), plain, name)
        shutil.rmtree(folder / "cloud" / "cur2" / "metadata")
        for path in [*folder.rglob("*.csv"), *folder.rglob("*.csv.gz")]:
            text = "types={'line_item_usage_account_id': 'VARCHAR'}, " * (path.suffix == ".gz")
            run_duckdb(f"COPY (FROM read_csv('{path}', {text}hive_partitioning=false, sample_size=-1)) "
                       f"TO '{str(path).split('.csv')[0]}.parquet'")
            path.unlink()
        parts, *rest = self.costs(folder)
        self.assertEqual(rest[1], plain[2])
        self.assertAlmostEqual(parts["total_usd"], plain[0]["total_usd"], 6)
        cut = next(folder.rglob("usage.parquet"))
        cut.write_bytes(cut.read_bytes()[:-100])
        self.assertIn("usage.parquet", self.refused(folder))

    def test_a_zero_byte_in_parquet_is_refused_at_its_row(self):
        places = [(0, 0), (11, 0), (12, 0), (0, 14), (15, 0), (16, 0), (17, 20)]
        names = [f"repeat('a', {before}) || chr(0) || repeat('b', {after})" for before, after in places]
        run_duckdb(";".join(
            f"COPY (SELECT 'S' AS sku_name, DATE '2026-06-01' AS usage_date, 'DBU' AS usage_unit, "
            f"i AS usage_quantity, if(i = 45, {name}, repeat('c', i::INT)) AS job_name FROM range(1, 50) AS t(i)) "
            f"TO '{self.folder}/{number}.parquet'" for number, name in enumerate(names)))
        for number in range(len(names)):
            self.assertIn("row 45: a value holds a zero byte", self.refused(self.folder / f"{number}.parquet"))

    def test_the_largest_quantities_are_kept_whole(self):
        rows = [usage_row(at(), 0, usage_quantity=quantity, record_id=quantity)
                for quantity in ("999999999999.75", "-999999999998.5", "-0.25", "3")]
        self.assertEqual(self.usage(self.save("usage", rows))["groups"][0]["dbus"], 4)

    def test_sums_keep_their_runs_where_exports_overlap(self):
        rows = [usage_row(at(day), 1, job_id=str(day), runs_begun=day + 1, record_id=f"r{day}") for day in range(6)]
        groups = self.usage(self.save("a", rows[:4]), self.save("b", rows[2:]), "--by", "job")["groups"]
        self.assertEqual({group["job_id"]: group["runs"] for group in groups}, {str(day): day + 1 for day in range(6)})

    def test_a_folders_name_gives_a_column(self):
        for workspace in (1, 2):
            row = usage_row(at(), workspace, job_id="101")
            del row["workspace_id"]
            self.save(f"usage/workspace_id={workspace}/part-0.csv", [row])
        groups = self.usage(self.folder / "usage", "--by", "job")["groups"]
        self.assertEqual([(group["workspace_id"], group["dbus"]) for group in groups], [("2", 2), ("1", 1)])

    def test_a_price_on_the_row_is_used(self):
        self.assertEqual(self.usage(self.save("usage", [usage_row(at(), 10, price="0.11")]))["total_usd"], 1.1)

    def test_a_bill_alone_becomes_a_scenario(self):
        truth, folder = self.write("azure-mca")
        scenario = self.save("s.json", self.tco("import", folder / "cloud").stdout)
        month = json.loads(self.tco("scenario", scenario, "-f", "json").stdout)["total_monthly_usd"]
        self.assertAlmostEqual(month / (truth["all_in_usd"] / 35 * 730 / 24), 1, delta=0.01)


unittest.main()
