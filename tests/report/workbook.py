"""Has LibreOffice recalculate exported workbooks, as they are and with changed inputs, and holds
every total against tco's for the same change."""
import json
import math
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/model"))
from reference import priced_regions, random_scenario  # noqa: E402

TCO = Path(sys.argv[1]).resolve()
RANDOM_SCENARIOS = int(sys.argv[2]) if len(sys.argv) > 2 else 10
ALWAYS_RECALCULATE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item></oor:items>"""
FUNCTIONS = set("ABS AND COUNT COUNTA COUNTIF FIXED IF IFERROR INDEX ISNUMBER MATCH MAX MIN N NA NOT "
                "OR ROW ROWS SUM SUMPRODUCT TEXT".split())
INSTANCE_PRICES = ("vm_usd_per_hour", "vm_usd_per_hour_1y", "vm_usd_per_hour_3y", "dbu_per_hour",
                   "emr_usd_per_hour", "vcpu", "memory_gib")


def tco(*words):
    return subprocess.run([TCO, *map(str, words)], capture_output=True, text=True, check=False)


def recalculate(paths, folder):
    profile = folder / "profile"
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    subprocess.run(["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "xlsx",
                    "--outdir", folder / "done", *paths], capture_output=True, check=True)
    return {path: openpyxl.load_workbook(folder / "done" / path.name, data_only=True) for path in paths}


def named(book, name):
    (sheet, cell), = book.defined_names[name].destinations
    return book[sheet][cell.replace("$", "")]


def first_workload(book):
    return {title.value: cell for title, cell in zip(*book["Workloads"].iter_rows(max_row=2))}


def unit_of(key):
    hours = key.startswith("runtime") or key in ("startup", "idle", "sla", "auto_termination", "auto_stop")
    return "h" if hours else "GiB" if key in ("read", "written", "disk") else ""


def change_inputs(book, rng):
    for path, cell, *_ in book["Inputs"].iter_rows(min_row=2):
        key = path.value
        if "." not in key or rng.random() < 0.5:
            continue
        if key.endswith("overage"):
            cell.value = "discounted"
        elif key.endswith("months"):
            cell.value = rng.randint(1, book["Plan by month"].max_row - 1)
        else:
            cell.value = rng.randrange(20000) if key.endswith("usd") else rng.randrange(70) / 100
        yield f"{key}={cell.value}"


def change_workloads(book, rng):
    header, *rows = book["Workloads"].iter_rows()
    for row in rows:
        # Backwards, and these too, because --set runtime.quanton removes each Quanton option's own.
        for key, cell in reversed(list(zip((title.value for title in header), row))):
            if not cell.font.color or cell.font.color.rgb != "FF0000FF" or (rng.random() < 0.5 and "quanton-" not in key):
                continue
            if key in ("spot_discount", "reserved_use"):
                cell.value = rng.randrange(1, 90) / 100
            elif key in ("read", "written", "runs_per_month"):
                # Wide enough to land in each of Quanton's bands.
                cell.value = round(10 ** rng.uniform(-1.5, 3), 4)
            elif cell.value is not None or key in ("serverless_dbus", "auto_stop") or (
                    key.startswith("runtime.") and not row[1].value.startswith(key.removeprefix("runtime."))):
                cell.value = round((cell.value or 1) * rng.uniform(1, 3), 4)
            else:
                continue
            yield f"workloads[{row[0].row - 2}].{key}={cell.value}{unit_of(key)}"


def change_prices(book, rng):
    for _, title, cell, *_ in book["Prices"].iter_rows(min_row=2):
        item, kind = title.value.split(": ")
        band = f"quanton_bands.{int(item[5:]) - 1}" if item.startswith("band-") else None
        path = (f"{band}.up_to" if kind == "quanton_band_up_to" else f"{band}.usd_per_gib" if band
                else f"instances.{item}.{kind}" if kind in INSTANCE_PRICES
                else f"{kind}.{item}" if kind in ("usd_per_dbu", "photon_multiplier") or kind.startswith("warehouse")
                else kind if kind.startswith(("quanton_write", "emr_serverless", "dataproc", "fabric")) else None)
        if path and rng.random() < 0.5:
            cell.value = round((cell.value or 0.001) * rng.uniform(1.1, 2), 6)
            unit = "GiB" if kind.endswith("up_to") else "h" if kind.endswith(("minimum", "auto_stop")) else ""
            yield f"prices.{path}={cell.value}{unit}"


def check_totals(book, scenario, changes):
    sets = [word for change in changes for word in ("--set", change)]
    month, plan = (tco(command, scenario, "-f", "json", *sets) for command in ("scenario", "plan"))
    verdict, plan_verdict = (book["Summary"][cell].value for cell in ("A3", "A4"))
    if "cannot be priced" in month.stderr or "out of order" in month.stderr:
        assert verdict.startswith("A check") and named(book, "monthly_usd_today").value in (None, ""), scenario
        return
    assert month.returncode == plan.returncode == 0, month.stderr + plan.stderr
    month, plan = json.loads(month.stdout), json.loads(plan.stdout)
    expected = {"monthly_usd_today": month["current_monthly_usd"]}
    for options, name, key in ((month, "monthly_usd", "monthly_usd"), (plan, "plan_total_usd", "total_usd"),
                               (plan, "plan_npv_usd", "npv_usd")):
        expected |= {f"{name}_{each['id'].replace('-', '_')}": each.get(key) for each in options["options"]}
    for name, usd in expected.items():
        found = named(book, name).value
        same = found in (None, "") if usd is None else found is not None and math.isclose(found, usd, rel_tol=1e-9)
        assert same, (scenario.name, name, found, usd, changes)
    bases = [row[1] for row in book["Summary"].iter_rows(min_row=6, values_only=True) if row[1]]
    assert bases == sorted(bases, key=["given", "assumed", "unavailable"].index), bases
    for report, key, said, form in ((month, "monthly_usd", verdict, ",.2f"), (plan, "total_usd", plan_verdict, ",.0f")):
        given = [each[key] for each in report["options"] if each["basis"] == "given"]
        if re.search("none is named cheapest|no winner yet", month["verdict"]):
            assert "is cheapest" not in (said or ""), (scenario, said)
        elif given and "Today is" not in said:
            assert f"cheapest at ${min(given) * (1 + 1e-13):{form}}" in said, (scenario, said, given)


def check_stored_values(path, recalculated):
    for sheet in openpyxl.load_workbook(path, data_only=True):
        for row in sheet.iter_rows():
            for cell in row:
                stored, fresh = cell.value or 0, recalculated[sheet.title][cell.coordinate].value or 0
                numbers = str not in (type(stored), type(fresh))
                same = stored == fresh or (numbers and math.isclose(stored, fresh, rel_tol=1e-9, abs_tol=1e-7))
                assert same, (path.name, sheet.title, cell.coordinate, stored, fresh)


def check_formulas(book):
    for sheet in book:
        for column in sheet.iter_cols():
            formulas = [(cell.row, re.sub(r'"[^"]*"', '""', cell.value)) for cell in column if cell.data_type == "f"]
            for _, formula in formulas:
                assert len(formula) < 1500, formula
                assert set(re.findall(r"([A-Z]+)\(", formula)) <= FUNCTIONS, formula
                assert set(re.findall(r"(?<![\w$.])[\d.]+", formula)) <= {"0", "1"}, formula
            if sheet["A1"].value in ("name", "month"):
                shapes = {re.sub(rf"(?<=[A-Z]){row}\b", "#", formula) for row, formula in formulas}
                assert len(shapes) <= 1, shapes


def plant(path, planted):
    """A false stored total, which only a real recalculation puts right."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(planted, "w") as target:
        count = 0
        for name in source.namelist():
            content, found = re.subn(rb"</f><v>9\.8[34]\d*</v>", b"</f><v>999</v>", source.read(name))
            target.writestr(name, content)
            count += found
    assert count > 0 and named(openpyxl.load_workbook(planted, data_only=True), "monthly_usd_quanton_infra").value == 999


def spoil(folder):
    """Workbooks with a change that tco would refuse, each by a defined name or the first workload's key."""
    for number, (source, key, value) in enumerate((
            ("tpcds", "runs_per_month", "many"), ("tpcds", "spot_discount", 20), ("tpcds", "discount_dbu", 20),
            ("tpcds", "band_1_up_to", 5000), ("tpcds", "plan_months", 37),
            ("renewal", "plan_commit_months", "12 months"), ("renewal", "plan_commit_overage", "none"),
            ("portfolio", "runtime", None), ("portfolio", "runtime.classic", 1),
            ("unsized", "runtime.quanton", 0.5), ("unsized", "startup", 0.1))):
        book = openpyxl.load_workbook(folder / f"{source}.xlsx")
        (first_workload(book).get(key) or named(book, key)).value = value
        book.save(folder / f"spoilt-{number}.xlsx")
        yield folder / f"spoilt-{number}.xlsx"


def scenarios(rng, folder):
    yield from sorted((ROOT / "scenarios").glob("*.json"))
    job = {"name": "a\x01b\uffff", "instance": "i3.xlarge", "runs_per_month": 30, "read": "200 GiB"}
    bands = [{"up_to": f"{10 ** (band / 3):.0f}0 GiB", "usd_per_gib": 0.01 / (band + 1)} for band in range(15)]
    for name, scenario in {
            "bands": {"prices": {"quanton_bands": [*bands, {"usd_per_gib": 0.0001}]},
                      "workloads": [job | {"nodes": 4, "runtime": {"classic": "1h", "quanton": "30m"}}]},
            **{f"on-{option}": {"cloud": cloud, "region": region, "options": ["classic", "spark", option, "sql-pro"],
                                "workloads": [job | {"instance": instance, "nodes": 3, "runtime": "1h", "current": option},
                                              {"current": "sql-classic", "warehouse_size": "small",
                                               "runs_per_month": 300, "runtime": "20 min"}]}
               for option, cloud, region, instance in (("dataproc", "gcp", "us-central1", "n2-highmem-8"),
                                                       ("fabric", "azure", "westus2", "Standard_E8ds_v4"))},
            "unsized": {"workloads": [job | {"node_hours": 9}]}}.items():
        (folder / f"{name}.json").write_text(json.dumps(scenario))
        yield folder / f"{name}.json"
    regions = priced_regions()
    made = 0
    while made < RANDOM_SCENARIOS:
        scenario = random_scenario(rng, regions)
        for number, job in enumerate(scenario["workloads"]):
            job |= {"name": f"job{number}"} | rng.choice([{}, {}, {"disk": "200 GiB"}, {"sla": "2 h"}])
        scenario["plan"] = {"months": rng.choice([1, 7, 14]), "growth": 0.3} | rng.choice(
            [{}, {"commit": {"usd": rng.choice([500, 90000]), "months": 9, "discount": 0.2}}])
        path = folder / f"random-{made}.json"
        path.write_text(json.dumps(scenario))
        if tco("scenario", path).returncode == 0:
            made += 1
            yield path


def main(folder):
    rng = random.Random(1)
    cases = {}
    for scenario in scenarios(rng, folder):
        exported = folder / f"{scenario.stem}.xlsx"
        done = tco("export", scenario, "-o", exported, "--draws", "100")
        assert done.returncode == 0, done.stderr
        cases[exported] = scenario, []
        book = openpyxl.load_workbook(exported)
        check_formulas(book)
        changed = folder / f"{scenario.stem}-changed.xlsx"
        cases[changed] = scenario, [*change_inputs(book, rng), *change_workloads(book, rng), *change_prices(book, rng)]
        book.save(changed)

    tpcds = ROOT / "scenarios/tpcds.json"
    for gib in (99, 101, 999, 1001):
        book = openpyxl.load_workbook(folder / "tpcds.xlsx")
        first_workload(book)["read"].value = gib
        cases[folder / f"edge-{gib}.xlsx"] = tpcds, [f"read={gib}GiB"]
        book.save(folder / f"edge-{gib}.xlsx")
    plant(folder / "tpcds.xlsx", folder / "planted.xlsx")
    cases[folder / "planted.xlsx"] = tpcds, []

    broken = list(spoil(folder))
    done = recalculate([*cases, *broken], folder)
    for path in broken:
        assert done[path]["Summary"]["A3"].value.startswith("A check on the sheet Notes fails"), path
    for path, (scenario, changes) in cases.items():
        check_totals(done[path], scenario, changes)
        if path.stem == scenario.stem:
            check_stored_values(path, done[path])
    print(f"workbook: {len(done)} passed, 0 failed")


with tempfile.TemporaryDirectory() as temporary:
    main(Path(temporary))
