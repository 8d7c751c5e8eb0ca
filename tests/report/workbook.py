"""Edits exported workbooks in LibreOffice, has it recalculate them, and holds every total against tco's for the same
change, and against tco's for the file as LibreOffice saves it. Arguments: TCO [RANDOM_SCENARIOS [PATTERN_OF_NAMES]]."""
import json
import math
import random
import re
import subprocess
import sys
import tempfile
import traceback
import zipfile
from pathlib import Path

from spreadsheet import Book, office

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/model"))
from reference import priced_regions, random_scenario  # noqa: E402

TCO = Path(sys.argv[1]).resolve()
RANDOM_SCENARIOS = int(sys.argv[2]) if len(sys.argv) > 2 else 4
WANTED = re.compile(sys.argv[3] if len(sys.argv) > 3 else "")
VERDICTS = ROOT / "tests/cases/verdicts"
SHOWN = ["Summary", "Workloads", "Inputs", "Offers", "One job", "Prices", "Fixed results", "Notes"]
FUNCTIONS = set("ABS AND COUNT COUNTA COUNTIF FIXED IF IFERROR INDEX ISNUMBER MATCH MAX MIN N NA NOT "
                "OR ROUNDUP ROW ROWS SQRT SUBSTITUTE SUM SUMPRODUCT TEXT TRIM".split())
INPUT_KEY, NEW_LINE_KIND, PRICE_KEY = 8, 9, 9


def tco(*words):
    return subprocess.run([TCO, *map(str, words)], capture_output=True, text=True, check=False)


def unit_of(key):
    hours = key.startswith(("runtime", "auto_")) or key in ("startup", "idle", "sla", "pool_idle_timeout")
    return "h" if hours else "GiB" if key in ("read", "written", "disk") else ""


def number_in(value):
    return float(re.match(r"assumed ([\d,.]+)", value)[1].replace(",", "")) if str(value).startswith("a") else value


def change_inputs(book, rng):
    has_commit = book["plan_commit_usd"] != "" or rng.random() < 0.5
    for number, row in enumerate(book.sheet("Inputs")[1:], 1):
        key = row[INPUT_KEY]
        is_needed = key in ("plan.commit.usd", "plan.commit.months")
        if not key or ("commit" in key and not has_commit) or (rng.random() < 0.5 and not is_needed):
            continue
        if key.endswith("overage"):
            value = "discounted"
        elif key.endswith("months"):
            value = rng.randint(1, 60)
        else:
            value = rng.randrange(1, 20000) if key.endswith("usd") else rng.randrange(1, 70) / 100
        book["Inputs", number, 1] = value
        yield f"{key}={value}"
        if row[NEW_LINE_KIND]:
            yield f"{key.removesuffix('monthly_usd')}kind={row[NEW_LINE_KIND]}"


def change_workloads(book, rng):
    for number, row in enumerate(book.sheet("Workloads")[1:]):
        cells = dict(zip(book.keys, row))
        # Backwards, and these too, because --set runtime.quanton removes each Quanton option's own.
        for key, value in reversed(cells.items()) if row[0] else []:
            is_text = key.startswith("#") or (value and isinstance(value, str) and not value.startswith("assumed"))
            if is_text or key == "name" or (rng.random() < 0.5 and "quanton-" not in key):
                continue
            if key in ("spot_discount", "reserved_use"):
                value = rng.randrange(1, 90) / 100
                if cells.get("paid_worker_usd_per_hour"):
                    continue
            elif key in ("read", "written", "runs_per_month"):
                # Wide enough to land in each of Quanton's bands.
                value = round(10 ** rng.uniform(-1.5, 3), 4)
            elif value != "" or key in ("serverless_dbus", "auto_stop") or (
                    key.startswith("runtime.") and not row[1].startswith(key.removeprefix("runtime."))):
                value = round((number_in(value) or 1) * rng.uniform(1, 3), 4)
            else:
                continue
            book[key, number] = value
            yield f"workloads[{number}].{key}={value}{unit_of(key)}"


def change_prices(book, rng):
    rows = book.sheet("Prices")
    paths = [row[PRICE_KEY] for row in rows]
    for number, (path, row) in enumerate(zip(paths, rows)):
        if path.startswith("prices.") and paths.count(path) == 1 and "photon_dbu" not in path and rng.random() < 0.5:
            value = book["Prices", number, 1] = round((number_in(row[1]) or 0.001) * rng.uniform(1.1, 2), 6)
            yield f"{path}={value}{row[3] if row[3] == 'h' or path.endswith('up_to') else ''}"


def ask(scenario, changes=()):
    """The month and the plan as tco has them; None where it refuses the changes."""
    sets = [word for change in changes for word in ("--set", change)]
    month, plan = (tco(command, scenario, "-f", "json", *sets) for command in ("scenario", "plan"))
    if "cannot be priced" in month.stderr or "out of order" in month.stderr:
        return None
    assert month.returncode == plan.returncode == 0, month.stderr + plan.stderr
    return json.loads(month.stdout), json.loads(plan.stdout)


def moves_of(report):
    return {move["workload"]: move["to"] for move in report["recommendation"]["moves"]}


def is_close(found, usd):
    return found == "" if usd is None else isinstance(found, float) and math.isclose(found, usd, rel_tol=1e-9)


def check_totals(book, month, plan):
    """With tco's moves typed into move_to."""
    for number, job in enumerate(month["workloads"]):
        book["move_to", number] = moves_of(plan).get(job["name"])
    book.recalculate()
    advised = plan["recommendation"]
    expected = {"monthly_usd_today": month["current_monthly_usd"], "total_monthly_usd": month["total_monthly_usd"],
                "monthly_usd_chosen": advised["monthly_usd"], "plan_total_usd_chosen": advised["total_usd"],
                "total_monthly_usd_chosen": advised["total_monthly_usd"]}
    for options, name, key in ((month, "monthly_usd", "monthly_usd"), (plan, "plan_total_usd", "total_usd"),
                               (plan, "plan_npv_usd", "npv_usd")):
        expected |= {f"{name}_{each['id'].replace('-', '_')}": each.get(key) for each in options["options"]}
    for name, usd in expected.items():
        assert is_close(book[name], usd), (name, book[name], usd, book.lead())
    bases = dict(row[:2] for row in reversed(book.sheet("Ranking")))
    for each in month["options"]:
        # The sheet does not mark a paid rate as assumed once it is carried to another type.
        assert bases[each["label"]] == each["basis"] or "paid for other machines" in json.dumps(month), each
    for job, row in zip(month["workloads"], book.sheet("Workloads")[1:]):
        for each in job["options"]:
            found = row[book.keys.index("#monthly_cost." + each["id"])]
            assert found == "n/a" if each["basis"] == "unavailable" else is_close(found, each["monthly_usd"]), each
    summary = book.sheet("Summary")
    table = [row for row in summary[[row[0] for row in summary].index("Option") + 1:] if row[5]]
    order = [(row[5].startswith("Cannot"), row[5].startswith("Not"), round(row[1] or 0, 6)) for row in table]
    assert order == sorted(order), order
    assert math.isclose(summary[6][2], 12 * (month["total_monthly_usd"] - advised["total_monthly_usd"]), abs_tol=1e-5)


def in_xml(text):
    return re.sub("[\x01\uffff]", "\ufffd", text)


def check_advice(book, month, plan):
    """As it was exported."""
    costs_to_move = any(row[1] and row[INPUT_KEY].startswith(("plan.migration", "plan.commit.usd"))
                        for row in book.sheet("Inputs"))
    leader = month if moves_of(month) == moves_of(plan) and not costs_to_move else plan
    assert book.lead() == in_xml(leader["verdict"]), book.lead()
    assert [book["move_to", number] for number in range(len(month["workloads"]))] == [
        moves_of(plan).get(job["name"], "") for job in month["workloads"]]
    for warning in leader["warnings"]:
        assert in_xml(warning["message"]) in book.text("Summary"), warning
    assert [title for title in book.titles if book.file.Sheets.getByName(title).IsVisible] == SHOWN
    assert not [row[0] for title in ("Inputs", "One job") for row in book.sheet(title) if "_" in row[0]]


def check_stored_values(book):
    stored = {title: book.sheet(title) for title in book.titles}
    book.recalculate()
    for title, rows in stored.items():
        for number, pair in enumerate(zip(rows, book.sheet(title)), 1):
            for column, (old, new) in enumerate(zip(*pair), 1) if pair[0] != pair[1] else []:
                numbers = isinstance(old or 0.0, float) and isinstance(new or 0.0, float)
                assert new is not None and (str(old).strip() == str(new).strip() or (
                    numbers and math.isclose(old or 0, new or 0, rel_tol=1e-9, abs_tol=1e-7))), (
                        title, number, column, old, new)


def check_formulas(path):
    """No price or other constant hides in a formula, but on the sheet of instance types."""
    with zipfile.ZipFile(path) as parts:
        for name in parts.namelist():
            xml = parts.read(name).decode()
            assert "/charts/chart" not in name or xml.count("<c:numCache>") >= xml.count("<c:val>") > 0
            for formula in set(re.findall("<f>(.*?)</f>", re.sub(r"(?<=[A-Z])\d+", "", xml))):
                formula = re.sub(r'"[^"]*"', '""', formula)
                assert len(formula) < 6000 and set(re.findall(r"([A-Z]+)\(", formula)) <= FUNCTIONS, formula
                assert set(re.findall(r"(?<![\w$.])[\d.]+", formula)) <= {"0", "1"} or "Group and type" in xml, formula


def check_import(book, folder):
    """tco prices the file that LibreOffice saves as the sheet does."""
    saved = folder / "saved.xlsx"
    book.save(saved)
    done = tco("import", saved, "-o", folder / "imported.json", "--force")
    assert done.returncode == 0, done.stderr
    check_totals(book, *ask(folder / "imported.json"))
    return done.stderr


def says(*phrases, without=(), **figures):
    def check(book, _):
        summary = book.text("Summary")
        assert all(phrase in summary for phrase in phrases), summary
        assert not any(phrase in summary for phrase in without), summary
        for name, usd in figures.items():
            assert book[name] == "" if usd is None else abs(book[name] - usd) < 0.005, (name, book[name])
    return check


def fails(phrase=""):
    return says("A check on the sheet Notes fails", phrase, without=["a month costs"], monthly_usd_today=None)


def imports(phrase, **figures):
    def check(book, folder):
        says("not tco's advice", **figures)(book, folder)
        said = check_import(book, folder)
        assert phrase in said, said
    return check


def offer_saves(book, usd):
    assert math.isclose(book["Offers", 4, 9], usd), book["Offers", 4, 9]


def offers_agree(book, folder):
    """At certain growth, with `tco commit`."""
    done = tco("commit", ROOT / "scenarios/portfolio.json", "--offer", "30000:12:20%", "--offer", "900000:48:30%",
               "--set", "plan.growth=25%", "--draws", "100", "-f", "json")
    for offer in json.loads(done.stdout)["offers"]:
        found = book["Offers", 4 + (offer["months"] == 48), 9]
        assert math.isclose(found, offer["yearly_saving_usd"], rel_tol=1e-9), (found, offer)
    assert f"offer {1 + (book['Offers', 5, 8] > book['Offers', 4, 8])} saves the most" in book.text("Offers") or (
        max(book["Offers", 4, 8], book["Offers", 5, 8]) <= 0 and "no offer saves" in book.text("Offers"))
    assert "--offer 30000:12:20% --offer 900000:48:30%" in check_import(book, folder)


def job_is_shown(book, _):
    rows = {row[0]: row for row in book.sheet("One job")}
    assert rows["Machines in the cluster"][1] == book["workers", 2] + 1
    assert rows["A month (USD)"][1] == book["#monthly_cost.classic", 2]


NOT_ADVICE = ["Move mart", "As recommended"]
NEW_JOB = {("name", 1): "new", ("instance", 1): "r5d.xlarge", ("runs_per_month", 1): 10, ("workers", 1): 4,
           ("runtime", 1): 2}
# An i3.xlarge is $0.312 and 1 DBU an hour, and an r5d.xlarge $0.288 and 0.9. A job's DBU is $0.15, or $0.435 on Photon.
LATE_USD = 30 * 9 * 0.9 * (0.312 + 0.435)
# The scenario, edits to its workbook, and what must then hold. The first are changes that tco would refuse.
BY_HAND = [
    ("late", {("runs_per_month", 0): "many"}, fails("number of runs")),
    ("late", {("spot_discount", 0): 20}, fails("spot discount")),
    ("late", {"discount_dbu": 20}, fails("On Inputs")),
    ("bands", {"band_1_up_to": 5000}, fails("bands")),
    ("late", {"plan_months": 61}, fails("over 60 months")),
    ("late", {"plan_commit_usd": 1000}, fails("both its size and its term")),
    ("late", {("move_to", 0): "emr"}, fails("Every move")),
    ("late", {("current", 0): "Databricks"}, fails("runs today on")),
    ("late", {("instance", 0): "i3.xlarg"}, fails("instance type")),
    ("late", {("instance", 0): "i3*"}, fails("instance type")),
    ("late", {("compute", 0): "dlt-pro"}, fails("compute type")),
    ("late", {("runs_per_month", 1): 10}, fails("has a name")),
    ("late", NEW_JOB | {("runtime", 1): None}, fails("can be priced")),
    ("late", {("name", 21): "below"}, fails("below")),
    ("renewal", {"plan_commit_months": "12 months"}, fails()),
    ("renewal", {"plan_commit_overage": "none"}, fails()),
    ("portfolio", {("runtime", 0): None}, fails()),
    ("portfolio", {("runtime.classic", 0): 1}, fails("twice")),
    ("unsized", {("runtime.quanton", 0): 0.5}, fails("node-hours")),
    ("unsized", {("startup", 0): 0.1}, fails("node-hours")),
    ("spot", {"defaults_spot_discount": "assumed 50%"}, fails()),
    ("spot", {("spot_discount", 0): None}, fails()),
    ("paid", {("spot_discount", 0): 0.5}, fails("rate paid")),
    ("late", NEW_JOB, imports("1 workload added", monthly_usd_today=LATE_USD + 100 * (0.288 + 0.9 * 0.15))),
    ("late", NEW_JOB | {("compute", 1): "all-purpose", ("name", 0): None, ("runs_per_month", 0): None},
     says(monthly_usd_today=100 * (0.288 + 0.9 * 0.55))),
    ("late", {("instance", 0): "r5d.xlarge", ("name", 0): "renamed"},
     imports("2 values changed", monthly_usd_today=30 * 9 * 0.9 * (0.288 + 0.9 * 0.435))),
    ("late", {("current", 0): "classic"}, imports("1 value changed", monthly_usd_today=30 * 9 * 1.1 * 0.462)),
    ("spot", NEW_JOB | {"defaults_spot_discount": 0.5}, imports("1 workload added")),
    ("paid", {("instance", 0): "r5d.xlarge", ("instance", 1): "m5.large"}, imports("changed")),
    ("tpcds", {("instance", 0): "r5d.xlarge"},
     imports("1 value", monthly_usd_today=11 * 0.565 * (0.288 + 0.9 * 0.435))),
    ("portfolio", {"plan_growth": 0.25} | {("Offers", 4 + row, 1 + part): value for row, offer in enumerate(
        [(30000, 12, 0.2), (900000, 48, 0.3)]) for part, value in enumerate(offer)}, offers_agree),
    # A year is 3,240 DBUs. They list at $0.15 and cost $0.12, or at 40% off $0.09.
    ("negotiated", {("Offers", 4, 1): 291.6, ("Offers", 4, 2): 12, ("Offers", 4, 3): 0.4},
     lambda book, folder: offer_saves(book, 3240 * 0.03)),
    ("three-jobs", {}, says("Move mart to Quanton on own infrastructure", "from $2,826 to $1,998", "counted as nothing",
                            monthly_usd_chosen=1997.53)),
    ("three-jobs", {"plan_migration_quanton_infra_one_time_usd": 2000}, says("costs $2,000", "paid back in month 3")),
    ("three-jobs", {("One job", 1, 1): "notebooks"}, job_is_shown),
    ("three-jobs", {("move_to", 1): None}, says("With no moves, a month costs $2,826.14", without=NOT_ADVICE)),
    ("three-jobs", {("move_to", 1): "classic"},
     says("$462.85 more", "1 workload would miss an SLA", "not tco's advice", "1 workload moves to Classic",
          without=NOT_ADVICE, monthly_usd_chosen=3288.98)),
    ("three-jobs", {("move_to", 2): "photon"}, says("1 workload is not measured", without=NOT_ADVICE)),
    ("three-jobs", {("move_to", 2): "quanton-infra"},
     says("cannot take it", monthly_usd_chosen=None, monthly_usd_today=2826.14)),
    # No cost changes, or two changes cancel in a sum, and the advice goes all the same.
    ("three-jobs", {("sla", 1): 1.2}, says("would miss an SLA", without=NOT_ADVICE)),
    ("three-jobs", {("workers", 1): 15, ("workers", 2): 5}, says("Inputs have changed", without=NOT_ADVICE)),
    ("spot", {}, says("depends on the spot discount", "To settle it")),
    ("late", {}, says("Stay on Photon", "misses an SLA")),
    *[("tpcds", {("read", 0): gib}, imports("1 value changed")) for gib in (99, 101, 999, 1001)]]


def assume(rng, amount):
    """The amount as an assumed range or a placeholder, or as runs that were observed."""
    number, _, unit = str(amount).partition(" ")
    low, high = (f"{float(number) * factor:.9f} {unit}" for factor in (0.7, 1.3))
    return rng.choice([{"assumed": amount, "low": low, "high": high, "because": 'a "guess"'}] * 2
                      + [{"assumed": amount}] * 2 + [{"samples": [low, high, amount]}] * (unit == "h"))


def add_assumptions(rng, scenario):
    for job in scenario["workloads"]:
        for group in (job, job["runtime"], job["speedup"]):
            for key, amount in group.items():
                may_be = group is not job or key in ("runs_per_month", "workers", "read", "serverless_dbus")
                if may_be and amount and rng.random() < 0.15:
                    group[key] = assume(rng, amount)
    scenario["workloads"][0].pop("spot_discount")
    scenario["defaults"] = {"spot_discount": rng.choice([0, {"assumed": 0, "low": 0, "high": 0.9}])}
    scenario["plan"]["growth"] = rng.choice([0.3, assume(rng, 0.3)])


def other_spend(rng, share=0.6):
    lines = [{"name": "SQL & more", "kind": "databricks", "monthly_usd": 900},
             {"name": "serving", "kind": "databricks", "monthly_usd": 400, "negotiated": True},
             {"name": "add-on", "kind": "databricks", "share_of_dbus": 0.15},
             {"name": "support", "kind": "cloud", "share_of_dbus": 0.1},
             {"name": "storage", "kind": "cloud", "monthly_usd": assume(rng, 300), "growth": 0.5},
             {"name": "team", "kind": "staff", "monthly_usd": 2000}]
    return [line for line in lines if rng.random() < share]


def written_scenarios():
    job = {"name": "a\x01b\uffff", "instance": "i3.xlarge", "runs_per_month": 30, "read": "200 GiB"}
    bands = [{"up_to": f"{10 ** (band / 3):.0f}0 GiB", "usd_per_gib": 0.01 / (band + 1)}
             for band in range(15)]
    short = {"plan": {"months": 3}}
    yield "bands", short | {"prices": {"quanton_bands": [*bands, {"usd_per_gib": 0.0001}]},
                            "workloads": [job | {"nodes": 4, "runtime": {"classic": "1h", "quanton": "30m"}}]}
    for option, cloud, region, instance in (("dataproc", "gcp", "us-central1", "n2-highmem-8"),
                                            ("fabric", "azure", "westus2", "Standard_E8ds_v4")):
        yield f"on-{option}", short | {
            "cloud": cloud, "region": region, "options": ["classic", "spark", option, "sql-pro"],
            "workloads": [job | {"instance": instance, "nodes": 3, "runtime": "1h", "current": option},
                          {"current": "sql-classic", "warehouse_size": "small", "runs_per_month": 300,
                           "runtime": "20 min"}]}
    yield "unsized", short | {"workloads": [job | {"node_hours": 9}]}
    pair = short | {"options": ["classic", "photon"]}
    job = job | {"name": "etl", "workers": 8}
    # A node-hour is $0.312 and $0.15 of DBUs, or $0.435 on Photon: 0.55 h wins on demand, and loses on spot.
    yield "spot", pair | {"defaults": {"spot_discount": "assumed 0% from 0% to 90% because no bill shows it"},
                          "workloads": [job | {"runtime": {"classic": "1h", "photon": "0.55h"}}]}
    yield "negotiated", pair | {"prices": {"negotiated": True, "usd_per_dbu": {"jobs": 0.12}},
                                "workloads": [job | {"runtime": "1h"}]}
    yield "late", pair | {"workloads": [
        job | {"current": "photon", "sla": "1h", "runtime": {"classic": "1.1h", "photon": "0.9h"}}]}
    yield "paid", pair | {"discounts": {"serverless": 0.3}, "options": ["classic", "serverless"], "workloads": [
        job | {"runtime": "1h", "paid_worker_usd_per_hour": 0.156, "paid_network_usd": 0.5, "serverless_dbus": 9},
        job | {"name": "far", "runtime": "2h", "region": "eu-west-1", "driver": "m5.large", "spot": True}]}
    yield "estate", {
        "plan": {"months": 14, "growth": 0.2, "commit": {"usd": 20000, "months": 12, "discount": 0.2}},
        "prices": {"usd_per_dbu": {"jobs": "assumed 0.15 from 0.14 to 0.16"},
                   "instances": {"i3.xlarge": {"vm_usd_per_hour": "assumed 0.3 from 0.29 to 0.31"}}},
        "other_spend": other_spend(random.Random(4), share=1),
        "left_out": [{"name": "model serving", "because": "it has no price"}],
        "workloads": [job | {"runtime": {"classic": "1h", "photon": "20m"}},
                      job | {"name": "mart", "instance": "r5d.xlarge",
                             "runtime": {"classic": "9.1h", "quanton": "4h"}},
                      job | {"name": "ml", "runtime": {"classic": "2h", "photon": "assumed 30m"}}]}


def scenarios(folder):
    yield from (path for path in sorted((ROOT / "scenarios").glob("*.json")) if "nightly-etl-" not in path.name)
    yield VERDICTS / "three-jobs.json"
    for name, scenario in written_scenarios():
        (folder / f"{name}.json").write_text(json.dumps(scenario))
        yield folder / f"{name}.json"
    regions = priced_regions()
    rng = random.Random(1)
    made = 0
    while made < RANDOM_SCENARIOS:
        scenario = random_scenario(rng, regions)
        for number, job in enumerate(scenario["workloads"]):
            job |= {"name": f"job{number}"} | rng.choice([{}, {}, {"disk": "200 GiB"}, {"sla": "2 h"}])
        scenario["plan"] = {"months": rng.choice([1, 7, 14]), "growth": 0.3} | rng.choice(
            [{}, {"commit": {"usd": rng.choice([500, 90000]), "months": 9, "discount": 0.2}}])
        if made % 2 == 0:
            add_assumptions(rng, scenario)
        if made % 3 != 1:
            scenario["other_spend"] = other_spend(rng)
        path = folder / f"random-{made}.json"
        path.write_text(json.dumps(scenario))
        if tco("scenario", path).returncode == 0:
            made += 1
            yield path


def as_exported(book, scenario, exported):
    check_formulas(exported)
    check_stored_values(book)
    reports = ask(scenario)
    check_advice(book, *reports)
    check_totals(book, *reports)
    again = ask(exported)
    assert [each["options"] for each in again] == [each["options"] for each in reports]


def changed_at_random(book, scenario, folder):
    rng = random.Random(scenario.stem)
    reports = ask(scenario, [*change_inputs(book, rng), *change_workloads(book, rng), *change_prices(book, rng)])
    if reports is None:
        book.recalculate()
        return fails()(book, folder)
    check_totals(book, *reports)
    assert "Inputs have changed" in book.lead(), book.lead()
    check_import(book, folder)


def by_hand(book, edits, check, folder):
    for place, value in edits.items():
        book[place] = value
    book.recalculate()
    check(book, folder)


def sorted_by_cost(book, folder):
    """It puts the spare rows first, and is no change."""
    book.recalculate()
    book.sort("#monthly_cost.today")
    book.recalculate()
    says("Move mart", monthly_usd_chosen=1997.53)(book, folder)
    assert [(row[0], round(row[4])) for row in book.sheet("Workloads")[1:] if row[0]][0] == ("mart", 1546)
    book.save(folder / "sorted.xlsx")
    assert "no value changed" in tco("import", folder / "sorted.xlsx").stderr


def planted(desktop, folder):
    """A false stored total shows that the values are read before the recalculation, and that it is real."""
    with zipfile.ZipFile(folder / "tpcds.xlsx") as source, zipfile.ZipFile(folder / "planted.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"</f><v>9\.8[34]\d*</v>", b"</f><v>999</v>", source.read(name)))
    book = Book(desktop, folder / "planted.xlsx")
    assert book["monthly_usd_quanton_infra"] == 999
    book.recalculate()
    says(monthly_usd_quanton_infra=9.84)(book, folder)


def in_euros(desktop, folder):
    tco("export", VERDICTS / "three-jobs.json", folder / "euros.xlsx", "--currency", "EUR", "--rate", "EUR=2", "-n100")
    book = Book(desktop, folder / "euros.xlsx")
    check_stored_values(book)
    by_hand(book, {("move_to", 1): None}, says("\u20ac1,413.07", monthly_usd_today=2826.14), folder)
    assert round(book["Summary", 4, 1]) == 1413


def cases(desktop, folder):
    for scenario in scenarios(folder):
        if not WANTED.search(scenario.stem):
            continue
        exported = folder / f"{scenario.stem}.xlsx"
        done = tco("export", scenario, "-o", exported, "--draws", "100")
        assert done.returncode == 0, done.stderr
        book = Book(desktop, exported)
        yield scenario.stem, lambda: as_exported(book, scenario, exported)
        for name, edits, check in BY_HAND:
            if name == scenario.stem:
                book.undo()
                yield f"{name} {edits}", lambda: by_hand(book, edits, check, folder)
        book.undo()
        if scenario.stem == "three-jobs":
            yield "sorted", lambda: sorted_by_cost(book, folder)
            yield "euros", lambda: in_euros(desktop, folder)
        else:
            yield f"{scenario.stem} changed", lambda: changed_at_random(book, scenario, folder)
        if scenario.stem == "tpcds":
            yield "planted", lambda: planted(desktop, folder)
        book.close()


def main(folder):
    passed = failed = 0
    with office(folder) as desktop:
        for name, check in cases(desktop, folder):
            try:
                check()
                passed += 1
            except AssertionError:
                failed += 1
                print(f"{name}: {traceback.format_exc(limit=-1)[-1500:]}", file=sys.stderr)
    print(f"workbook: {passed} passed, {failed} failed")
    return failed > 0


with tempfile.TemporaryDirectory() as temporary:
    sys.exit(main(Path(temporary)))
