"""Times exports of odd shapes at two sizes, to show anything that grows faster than its input."""
import datetime
import json
import random
import sys
import tempfile
from pathlib import Path

from account import START, stamp
from account import write as write_account
from timing import output, peak_mb, race

HEADER = "workspace_id,record_id,sku_name,cloud,usage_start_time,usage_end_time,usage_unit,usage_quantity,job_id,job_run_id,node_type,custom_tags\n"
HOURS = [stamp(START + datetime.timedelta(hours=hour)) for hour in range(2161)]
PLAIN = {"sku": "PREMIUM_JOBS_COMPUTE", "job": 1, "run": 1, "tags": "{}"}


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def many_tags(rng, number, rows):
    return {"tags": quoted(json.dumps({f"key{rng.randrange(5000)}": str(number) for _ in range(30)} | {"team": str(number % (rows // 10))}))}


# What differs from row to row, the words for tco, and how many rows go into a file.
SHAPES = {
    "30 tags a row, all different": (many_tags, ["usage", "--by", "tag:team"], None),
    "a SKU for every 20 rows": (lambda rng, number, rows: {"sku": f"SKU_{number // 20}"}, ["usage", "--by", "sku"], None),
    "a job for every row": (lambda rng, number, rows: {"job": number, "run": number}, ["usage", "--by", "job,day"], None),
    "the same, imported": (lambda rng, number, rows: {"job": number, "run": number}, ["import"], None),
    "one job with a run for every row, imported": (lambda rng, number, rows: {"run": number}, ["import"], None),
    "cells as pandas writes them": (lambda rng, number, rows: {"tags": quoted(repr({"team": str(number % 9), "env": "prod"}))},
                                    ["usage", "--by", "tag:team"], None),
    "a price period for every 4 rows": (lambda rng, number, rows: {}, ["usage"], None),
    "those prices, imported": (lambda rng, number, rows: {"run": number}, ["import"], None),
    "those prices, in the report of the change": (lambda rng, number, rows: {"run": number}, ["usage", "-r", "change"], None),
    "a file for every 20 rows": (lambda rng, number, rows: {}, ["usage"], 20),
}


def write(folder, rows, differs, rows_per_file, periods):
    rng, skus, lines = random.Random(rows), set(), []
    for number in range(rows):
        row, hour = PLAIN | differs(rng, number, rows), rng.randrange(2160)
        skus.add(row["sku"])
        lines.append(f"1,{number:x},{row['sku']},AWS,{HOURS[hour]},{HOURS[hour + 1]},DBU,{rng.random():.9f},"
                     f"{row['job']},{row['run']},i3.xlarge,{row['tags']}\n")
    for first in range(0, rows, rows_per_file or rows):
        (folder / f"part-{first}.csv").write_text(HEADER + "".join(lines[first:first + (rows_per_file or rows)]))
    starts = [stamp(START + datetime.timedelta(seconds=2161 * 3600 * i // periods)) for i in range(periods)] + [""]
    (folder / "prices.csv").write_text("sku_name,price_start_time,price_end_time,price\n" + "".join(
        f"{sku},{starts[i]},{starts[i + 1]},0.{1 + i % 9}\n" for sku in skus for i in range(periods)))


def time_large_imports(tco, folder):
    """Each scenario must open again."""
    rng = random.Random(1)
    with (folder / "clusters.csv").open("w") as out:
        out.write("workspace_id,record_id,sku_name,cloud,usage_start_time,usage_end_time,usage_unit,usage_quantity,cluster_id,node_type\n")
        for number in range(200_000):
            hour = rng.randrange(300)
            out.write(f"1234567890123456,{number:x},PREMIUM_ALL_PURPOSE_COMPUTE,AWS,{HOURS[hour]},{HOURS[hour + 1]},DBU,"
                      f"{rng.uniform(1, 10):.9f},0901-{number:06}-abcdefgh,i3.xlarge\n")
    write_account(folder, 600_000, job_count=50_000, days=12)
    jobs = [str(folder / f"{table}.csv") for table in ("usage", "list_prices", "jobs", "job_run_timeline")]
    scenario = folder / "scenario.json"
    for name, words in {"200,000 clusters": [str(folder / "clusters.csv")], "50,000 jobs in 600,000 rows": jobs,
                        "the same, with --into": [*jobs, "--into", str(scenario)]}.items():
        command = [tco, "import", *words]
        scenario.write_text(output(command).stdout)
        print(f"import of {name}: {race(1, command)[0]:.1f} s, {peak_mb(command):.0f} MB; its scenario has "
              f"{scenario.stat().st_size / 1e6:.0f} MB, and opens in {peak_mb([tco, 'scenario', str(scenario)]):.0f} MB")


def main():
    tco = str(Path(sys.argv[1]).resolve() / "tco")
    for name, (differs, words, rows_per_file) in SHAPES.items():
        found = []
        for rows in (20_000, 200_000):
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), rows, differs, rows_per_file, rows // 4 if "price" in name else 2)
                command = [tco, *words, folder]
                found.append(f"{race(3, command)[0] * 1e3:.0f} ms, {peak_mb(command):.0f} MB")
        print(f"20,000 and 200,000 rows, {name}: " + "; ".join(found))
    with tempfile.TemporaryDirectory() as folder:
        time_large_imports(tco, Path(folder))


if __name__ == "__main__":
    main()
