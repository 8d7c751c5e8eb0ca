"""Fuzzes each parser: FUZZER SECONDS [TARGET]... With --replay TCO, runs what earlier fuzzing found."""
import base64
import collections
import concurrent.futures
import csv
import datetime
import gzip
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import openpyxl

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
sys.path.append(str(HERE.parent / "bill"))
import cloud_accounts  # noqa: E402
import cloud_accounts_bills  # noqa: E402
import exports  # noqa: E402
from duckdb_library import run_duckdb  # noqa: E402
sys.path.append(str(HERE.parent / "feed"))
import vendor_feeds  # noqa: E402


def files(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(TOP.glob(pattern))]


def heads(pattern):
    return [b"".join(text.splitlines(True)[:6]) for text in files(pattern)]


def bills():
    usage = exports.make_account(1, jobs=2, days=3)[0][:5]
    texts = [encode(rows).encode() for encode in exports.ENCODINGS.values() for rows in (usage, exports.price_rows())]
    return texts + [gzip.compress(texts[0])] + heads("scenarios/account/*")


def cloud_bills():
    """A few rows from all over each format."""
    seeds = []
    for form, (cloud, _) in cloud_accounts.FORMATS.items():
        content = max(cloud_accounts.Account(cloud, 1).bill(form).values(), key=len)
        rows = (content if isinstance(content, str) else cloud_accounts_bills.csv_text(content)).splitlines(True)
        seeds.append("".join(rows[::len(rows) // 8]).encode())
    return seeds


def archives():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(TOP / "scenarios" / "account" / "list_prices.csv", "workspace_id=1/prices.csv")
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("a/BILLING_PERIOD=2026-06/usage.csv", heads("scenarios/account/usage.csv")[0])
    return [packed.getvalue(), gzip.compress(packed.getvalue()), zipped.getvalue()]


def manifests():
    return lines('{"dataFiles": ["s3://b/export/run/part.csv"], "reportKeys": ["run/part.csv"]}',
                 '{"blobs": [{"blobName": "export/run/part.csv"}], "dataRowCount": 1, "exportConfig": {"type": "AmortizedCost"},'
                 ' "runInfo": {"submittedTime": "2026-06-02T18:00:00Z"}}')


def parquet_files():
    """Not compressed, so that a change reaches a value."""
    with tempfile.TemporaryDirectory() as folder:
        for number, quantity in enumerate(("1.5::DECIMAL(38, 18)", "1.5::DOUBLE", "'1.5'")):
            run_duckdb(f"COPY (SELECT 'PREMIUM_JOBS_COMPUTE' AS sku_name, DATE '2026-06-01' AS usage_date, 'DBU' AS usage_unit,"
                       f" {quantity} AS usage_quantity, {{'job_id': '1'}} AS usage_metadata, MAP {{'team': 'a'}} AS custom_tags,"
                       f" TIMESTAMP '2026-06-01 10:00:00' AS usage_start_time, TIMESTAMPTZ '2026-06-01 11:00:00+00' AS usage_end_time)"
                       f" TO '{folder}/{number}.parquet' (COMPRESSION uncompressed)")
        return [path.read_bytes() for path in sorted(Path(folder).iterdir())]


def logs():
    """Of each log, the first few events of each kind that are short enough."""
    seeds = []
    for packed in files("scenarios/logs/*", "scenarios/company/logs/*"):
        seen = collections.Counter()
        events = subprocess.run(["zstd", "-d"], input=packed, capture_output=True, check=True).stdout.splitlines(True)
        seeds.append(b"".join(line for line in events if len(line) < 5000 and not seen.update([line[:40]]) and seen[line[:40]] <= 2))
    return seeds


def excerpts():
    """The same without their start, as a later part of a rolled log is."""
    opening = lines('{"Event":"DBCEventLoggingListenerMetadata","Timestamp":1790000000000,"Rollover Number":2}\n'
                    '{"Event":"SparkListenerJobStart","Properties":{"spark.app.id":"a","spark.databricks.clusterUsageTags.clusterWorkers":"3",'
                    '"spark.databricks.clusterUsageTags.clusterScalingType":"fixed_size"}}\n', "")
    return [first + seed[seed.index(b'{"Event":"SparkListenerTask'):] for seed in logs() for first in opening]


def packed_logs():
    return [text[:16000] for text in files("tests/eventlog/logs/*", "scenarios/company/logs/cdc*")] + [gzip.compress(logs()[-1])]


def definitions():
    return [block for text in files("docs/guides/check-a-pull-request.md", "tests/cli/definitions.md")
            for block in re.findall(rb"```json \S+\n(.*?)```", text, re.S)] + lines(
        '{"job_id": 1, "settings": {"name": "a", "schedule": {"quartz_cron_expression": "0 5/15 1-3,22 ? JAN-JUN 6L 2027"},'
        ' "tasks": [{"task_key": "t", "new_cluster": {"node_type_id": "i3.xlarge", "autoscale": {"min_workers": 1, "max_workers": 4},'
        ' "policy_id": "p", "aws_attributes": {"availability": "SPOT", "first_on_demand": 2, "ebs_volume_count": 1, "ebs_volume_size": 9}}},'
        ' {"task_key": "u", "for_each_task": {"inputs": "[1]", "task": {"existing_cluster_id": "c"}}}]}}'
        ' {"cluster_id": "c", "instance_pool_id": "q", "num_workers": 1, "autotermination_minutes": 20}'
        ' {"instance_pool_id": "q", "instance_pool_name": "n", "node_type_id": "m5.large", "min_idle_instances": 1}'
        ' {"policy_id": "p", "definition": "{\\"num_workers\\": {\\"type\\": \\"fixed\\", \\"value\\": 2}}"}')


def forms():
    """A bundle, a Terraform plan, a linked service and a list of runs."""
    return re.findall(rb"```yaml \S+\n(.*?)```", files("docs/guides/check-a-pull-request.md")[0], re.S) + lines(
        "bundle: {name: b}\nx: &c {node_type_id: '${var.t[0]}', num_workers: 1}\nvariables: {t: {default: [m5.large]}, p: {lookup: {a: n}}}\n"
        "targets: {prod: {cluster_id: c, presets: {name_prefix: a, trigger_pause_status: PAUSED}, variables: {u: 1}}}\nresources:\n"
        "  pipelines: {p: {development: true, clusters: [{<<: [*c], label: updates, policy_id: '${var.p}'}]}}\n"
        "  sql_warehouses: {w: {cluster_size: Small, max_num_clusters: 2}}\n  instance_pools: {q: {<<: *c, min_idle_instances: 1}}\n"
        "  jobs: {j: {trigger: {}, tasks: [{task_key: a, pipeline_task: {pipeline_id: '${resources.pipelines.p.id}'}}, {new_cluster: *c}]}}\n",
        '{"terraform_version": "1", "planned_values": {"root_module": {"child_modules": [{"address": "module.m", "resources": [{"address": "a",'
        ' "type": "databricks_job", "name": "j", "values": {"task": [{"new_cluster": [{"num_workers": 1}]}]}}]}]}}, "configuration": {"root_module":'
        ' {"module_calls": {"m": {"module": {"resources": [{"address": "databricks_job.j", "expressions": {"task": [{"new_cluster":'
        ' [{"node_type_id": {"references": ["databricks_cluster.c.id"]}}]}]}}]}}}}},'
        ' "resources": [{"type": "databricks_cluster", "instances": [{"attributes": {"node_type_id": "m5.large"}}]}]}',
        '{"contentVersion": "1", "parameters": {"a": {"defaultValue": "1:2"}}, "resources": [{"name": "[x/y]", "properties": {"type": "AzureDatabricks",'
        ' "typeProperties": {"newClusterNodeType": "@linkedService().t", "newClusterNumOfWorker": "[parameters(\'a\')]"}}}]}',
        '{"runs": [{"job_id": 1, "run_id": 2, "run_type": "SUBMIT_RUN", "run_name": "a", "start_time": 10, "end_time": 9000, "tasks": [{"task_key": "a",'
        ' "start_time": 10, "end_time": 50, "setup_duration": 5, "new_cluster": {"node_type_id": "m5.large"}},'
        ' {"task_key": "b", "depends_on": [{"task_key": "a"}], "new_cluster": {"node_type_id": "m5.large"}}]}]}')


def whole_workbook(name):
    """The one that the target changes a part of: a table that a spreadsheet saved, or else tco's export."""
    table = {"sheets": "sku_name,usage_date,usage_unit,usage_quantity,job_id\nPREMIUM_JOBS_COMPUTE,2026-06-01,DBU,1.5,7",
             "lists": "name,instance,workers,runs_per_month,runtime,spot_discount\na,m5.large,2,30,1h,0.5"}.get(name)
    if table is None:
        return Path(os.environ["FUZZ_WORKBOOK"]).read_bytes()
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader(table.splitlines()):
        book.active.append([datetime.date.fromisoformat(cell) if re.fullmatch(r"\d{4}-\d\d-\d\d", cell) else
                            float(cell) if re.fullmatch(r"\d{1,6}(\.\d+)?", cell) else cell for cell in row])
    book.save(saved)
    return saved.getvalue()


def workbook_parts(target):
    """Each part that tco reads, after its name."""
    with zipfile.ZipFile(io.BytesIO(whole_workbook(target))) as book:
        return [f"{name}\n".encode() + book.read(name) for name in book.namelist() if re.search("sheet|book|tyles|trings", name)]


def lines(*texts):
    return [text.encode() for text in texts]


def requests():
    """Without their braces, as the fuzzer adds "disk": false."""
    scenario = files("scenarios/tpcds.json")[0].decode()
    usage = heads("scenarios/account/usage.csv")[0]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("usage.csv", usage)
    carried = {"a.json": scenario, "-": scenario, "export/usage.csv": usage.decode(),
               "export/../b.zip": {"base64": base64.b64encode(packed.getvalue()).decode()}}
    return [json.dumps({"arguments": words.split(), "formats": ["html"], "files": carried})[1:-1].encode() for words in (
        "scenario -wfhtml --expl=tpcds -- a.json", "usage ./export/ --by job -j1", "import b.zip -j1", "help keys",
        "breakeven - photon quanton-infra --vary read=1TiB..50TiB", "diff a.json - -s nodes=3 --max-increase 5%")]


# The command, and a function for its first inputs.
TARGETS = {
    "feeds": ("prices import input", vendor_feeds.one_of_each),
    "scenario": ("scenario input -w", lambda: files("scenarios/*.json", "tests/formats/*/scenario.json")),
    "yaml": ("scenario input.yml -w", lambda: files("scenarios/tpcds.json") + lines(
        "defaults: &d {instance: m5.large, runtime: assumed 1h from 30m to 2h}\nother_spend:\n- {name: s, kind: cloud, monthly_usd: 3}\n"
        "workloads:\n  - <<: *d\n    name: 'a'  # b\n    schedule: nightly\n    spot: yes\n    workers: {min: 1, mode: 2, max: 4}\n"
        "    note: |\n      c\n")),
    "workloads": ("scenario of_csv.json -w", lambda: files("scenarios/*.csv")),
    "overlay": ("scenario tpcds.json --pricing input", lambda: files("tests/formats/*/overlay.json")),
    "set": ("scenario tpcds.json --set TEXT", lambda: lines(
        "runtime.photon=30m to 1h30m", "read=*1,5", 'nodes={"min":1,"mode":2,"max":9}', "workloads[0].disk=1.5 TiB",
        "prices.quanton_bands[1].up_to=2 TB", "discounts.dbu=20%", "runtime=00:33:54",
        "nodes=assumed 3 from 1 to 9 because new", "runtime=+10m", "schedule=0 0 1 * * ?", "other_spend.a.monthly_usd=+5%")),
    "vary": ("sweep tpcds.json --vary TEXT", lambda: lines("read=1TiB..50TiB", "nodes=3,5,11", "runtime.quanton=*0.5..*2")),
    "words": ("words", lambda: lines("set a='b c' d={\"e\": [1]} f=2 h", "load \"x y\".json")),
    "request": ("request", requests),
    "usage": ("usage input --by job,run,tag:team,month -j1 -f json", bills),
    "reports": ("usage usage.csv input --report statements -j1", lambda: heads("scenarios/account/*")),
    "import": ("import input -j1", bills),
    "cloud": ("usage usage.csv input --by job,tag:team -j1 -f json", cloud_bills),
    "tagged": ("import input -j1", cloud_bills),
    "archives": ("usage usage.csv input -j1", archives),
    "rules": ("usage usage.csv --rules input -j1", lambda: re.findall(
        rb"```json \S+\n(.*?)```", files("docs/guides/close-the-month.md")[0], re.S)),
    "months": ("usage input -r change --month 2026-03-03..2026-03-04 -j1", bills),
    "manifests": ("usage export -j1", manifests),
    "parquet": ("usage input --by job,tag:team -j1", parquet_files),
    "period": ("usage usage.csv -r change --month TEXT -j1", lambda: lines("2025-05", "2025-05-01..2025-05-04")),
    "rate": ("scenario tpcds.json --currency EUR --rate TEXT", lambda: lines("EUR=1.08", "eur = 1,08")),
    "amount": ("check tpcds.json --rate EUR=1.08 --budget TEXT", lambda: lines("20000 EUR", "$1,200.50", "€20")),
    "offer": ("commit tpcds.json -n 10 -j1 --rate EUR=1.08 --offer TEXT", lambda: lines("150000:12:15%", "900 EUR:36:0.25")),
    "workbook": ("import input.xlsx", lambda: workbook_parts("workbook")),
    "sheets": ("usage input.xlsx -j1", lambda: workbook_parts("sheets")),
    "lists": ("scenario input.xlsx -w", lambda: workbook_parts("lists")),
    "logs": ("waste input --instance m5.large -j1", logs),
    "excerpts": ("waste input --instance m5.large --driver m5.xlarge --runs 30 -j1", excerpts),
    "codecs": ("import input --instance m5.large -j1", packed_logs),
    "definitions": ("import input --runtime 1h", definitions),
    "forms": ("import input --runtime 1h --dbus 2", forms),
    "includes": ("import bundle --runtime 1h --dbus 2", forms),
    "overrides": ("import overridden --runtime 1h", lambda: lines('{"c": {"node_type_id": "m5.large", "num_workers": "${var.n}"}, "n": 2}')),
    "var": ("import plain.yml --runtime 1h --var TEXT", lambda: lines("n=3", "n=${var.c.node_type_id}", 'c={"num_workers": 1}')),
}


BUNDLE = """bundle: {name: b}
targets: {prod: {}}
variables: {n: {default: 1}, c: {type: complex, default: {node_type_id: m5.large, num_workers: '${var.n}'}}}
resources:
  jobs: {main: {tasks: [{task_key: a, new_cluster: '${var.c}'}]}}
"""


def prepare(folder):
    """Where a name or a place tells what a file is, a link there leads to the input."""
    for link in ("input.yml", "export/run/manifest.json", "bundle/part.yml", "overridden/.databricks/bundle/prod/variable-overrides.json"):
        (folder / link).parent.mkdir(parents=True, exist_ok=True)
        (folder / link).symlink_to(folder / "input")
    (folder / "export/run/part.csv").write_text("date,meterCategory,costInBillingCurrency,billingCurrency\n2026-06-01,Storage,1,USD\n")
    for name, more in (("plain.yml", ""), ("overridden/databricks.yml", ""), ("bundle/databricks.yml", "include: [part.yml]")):
        (folder / name).write_text(BUNDLE + more)
    shutil.copy(TOP / "scenarios" / "tpcds.json", folder)
    shutil.copy(TOP / "scenarios" / "account" / "usage.csv", folder)
    (folder / "of_csv.json").write_text('{"workloads": "input", "defaults": {"instance": "i3.xlarge"}}')


def fuzz(fuzzer, seconds, name):
    command, seeds = TARGETS[name]
    corpus = fuzzer.parent / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        prepare(Path(folder))
        (Path(folder) / "whole.xlsx").write_bytes(whole_workbook(name))
        done = subprocess.run([fuzzer, corpus, f"-max_total_time={seconds}", f"-max_len={65536 if name == 'workbook' else 16384}", "-timeout=10", "-close_fd_mask=3",
                               f"-artifact_prefix={HERE}/found/{name}-"], cwd=folder, env=os.environ | {"FUZZ_COMMAND": command},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False)
    report = [line for line in done.stderr.splitlines() if not line.startswith(("#", '"', "\t", "INFO"))]
    print(f"{name}:", "\n".join(report[:20]) if done.returncode else report[-1], flush=True)
    return done.returncode == 0


def replay(tco):
    """A crash, or under the sanitizers a report, fails."""
    found = sorted((HERE / "found").glob("*-*"))
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        for path in found:
            if path.name.startswith(("request-", "workbook-", "sheets-", "lists-")):
                continue  # only the fuzzer takes these; tests/command/run_json_test.c runs the requests
            shutil.copy(path, Path(folder) / "input")
            words = [path.read_bytes().split(b"\0")[0] if word == "TEXT" else word for word in TARGETS[path.name.split("-")[0]][0].split()]
            done = subprocess.run([tco, *words], cwd=folder, capture_output=True, timeout=10, check=False)
            assert done.returncode in (0, 1, 2, 3) and b"Sanitizer" not in done.stderr and b"runtime error" not in done.stderr, (path, done)
    print(f"found by fuzzing: {len(found)} passed")


if sys.argv[1] == "--replay":
    replay(Path(sys.argv[2]).resolve())
else:
    (HERE / "found").mkdir(exist_ok=True)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(lambda name: fuzz(Path(sys.argv[1]).resolve(), sys.argv[2], name), sys.argv[3:] or TARGETS))))
