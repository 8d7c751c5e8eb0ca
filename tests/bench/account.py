"""Writes the exports of a made-up account, as SELECT * gives them."""
import datetime
import json
import random

START = datetime.datetime(2026, 7, 6)
DAYS = 90
TYPES = {"m5d.xlarge": 0.69, "i3.xlarge": 1, "i3.2xlarge": 2, "r5d.2xlarge": 1.8, "m5d.2xlarge": 1.37}
SERVERLESS = "PREMIUM_JOBS_SERVERLESS_COMPUTE_US_EAST_OHIO"
SQL = "PREMIUM_SERVERLESS_SQL_COMPUTE_US_EAST_OHIO"
PRICES = {"PREMIUM_JOBS_COMPUTE": 0.15, "PREMIUM_JOBS_COMPUTE_(PHOTON)": 0.15, "PREMIUM_ALL_PURPOSE_COMPUTE": 0.55,
          SERVERLESS: 0.35, SQL: 0.7}
METADATA = """cluster_id job_id warehouse_id instance_pool_id node_type job_run_id notebook_id dlt_pipeline_id
    endpoint_name endpoint_id dlt_update_id dlt_maintenance_id run_name job_name notebook_path central_clean_room_id
    source_region destination_region app_id app_name metastore_id private_endpoint_name storage_api_type
    budget_policy_id""".split()
FEATURES = "jobs_tier sql_tier dlt_tier is_serverless is_photon serving_type networking performance_target".split()
ACCOUNT = "0c0ffee0-0000-4000-8000-000000000001"


def stamp(moment):
    return moment.isoformat(timespec="milliseconds") + "Z"


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def usage_row(rng, workspace, sku, hour, quantity, product, metadata, tags, user, photon=False):
    return {"account_id": ACCOUNT, "workspace_id": workspace, "record_id": f"{rng.getrandbits(128):032x}",
            "sku_name": sku, "cloud": "AWS", "usage_start_time": stamp(hour),
            "usage_end_time": stamp(hour + datetime.timedelta(hours=1)), "usage_date": str(hour.date()),
            "custom_tags": tags, "usage_unit": "DBU", "usage_quantity": f"{quantity:.18f}",
            "usage_metadata": dict.fromkeys(METADATA) | metadata,
            "identity_metadata": {"run_as": user, "created_by": None, "owned_by": None}, "record_type": "ORIGINAL",
            "ingestion_date": str(hour.date()), "billing_origin_product": product,
            "product_features": dict.fromkeys(FEATURES) | {"is_serverless": sku in (SERVERLESS, SQL), "is_photon": photon},
            "usage_type": "COMPUTE_TIME"}


def job_run(rng, job, start, emit):
    """Its rows of usage, and how many."""
    minutes = job["minutes"] * rng.uniform(0.7, 1.4)
    photon = job["photon_from"] <= start
    end = start + datetime.timedelta(minutes=minutes / (2 if photon else 1))
    ids = {"job_id": job["job_id"], "job_run_id": str(rng.getrandbits(49)), "job_name": job["name"]}
    cluster = f"{start:%m%d-%H%M%S}-{rng.getrandbits(32):08x}"
    sku = SERVERLESS if not job["nodes"] else "PREMIUM_JOBS_COMPUTE" + "_(PHOTON)" * photon
    hour, rows = start.replace(minute=0, second=0, microsecond=0), 0
    while hour < end:
        since, until = max(start, hour), min(end, hour + datetime.timedelta(hours=1))
        hours = (until - since).total_seconds() / 3600
        for node_type, count in job["nodes"] or [(None, 8)]:
            metadata = ids | ({"node_type": node_type, "cluster_id": cluster} if node_type else {})
            dbus = hours * count * TYPES.get(node_type, 1) * (2.9 if photon and node_type else 1)
            emit("usage", usage_row(rng, job["workspace_id"], sku, hour, dbus, "JOBS", metadata, job["tags"], job["user"], photon))
            rows += 1
        result = None if until < end else rng.choices(["SUCCEEDED", "FAILED"], [30, 1])[0]
        emit("job_run_timeline", {"workspace_id": job["workspace_id"], "job_id": job["job_id"], "run_id": ids["job_run_id"],
                                  "period_start_time": stamp(since), "period_end_time": stamp(until), "result_state": result})
        hour += datetime.timedelta(hours=1)
    for minute in range(20 if job["nodes"] and rng.random() < 0.05 else 0):
        moment = start + datetime.timedelta(minutes=minute)
        for node in range(4):
            emit("node_timeline", {"workspace_id": job["workspace_id"], "cluster_id": cluster, "instance_id": f"i-{node}",
                                   "start_time": stamp(moment), "end_time": stamp(moment + datetime.timedelta(minutes=1)),
                                   "driver": node == 0, "cpu_user_percent": rng.random() * job["minutes"] % 90,
                                   "cpu_system_percent": 2.5, "mem_used_percent": 40.0})
    return rows


def shared_hour(rng, workspace, hour, emit):
    """An hour of a warehouse, with its statements, and of an all-purpose cluster."""
    warehouse, cluster = f"{rng.randrange(40):016x}", f"0401-090000-shared{rng.randrange(50):02}"
    emit("usage", usage_row(rng, workspace, SQL, hour, rng.random() * 12, "SQL", {"warehouse_id": warehouse}, {}, None))
    emit("usage", usage_row(rng, workspace, "PREMIUM_ALL_PURPOSE_COMPUTE", hour, rng.random() * 6, "ALL_PURPOSE",
                            {"cluster_id": cluster, "node_type": "i3.xlarge"}, {}, None))
    for _ in range(rng.randrange(40)):
        start = hour + datetime.timedelta(seconds=rng.randrange(3000))
        emit("query_history", {"workspace_id": workspace, "statement_id": f"{rng.getrandbits(128):032x}", "warehouse_id": warehouse,
                               "executed_by": f"user{rng.randrange(200)}@example.com", "total_task_duration_ms": rng.randrange(10**6),
                               "start_time": stamp(start), "end_time": stamp(start + datetime.timedelta(seconds=rng.randrange(600)))})
    return 2


def cell(value):
    if isinstance(value, dict):
        return '"' + compact(value).replace('"', '""') + '"'
    return "null" if value is None else str(value)


def write(folder, rows, job_count=3000, seed=1, json_lines=False, days=DAYS):
    """Each table as TABLE.csv, and with `json_lines` also usage.json, as Spark writes it."""
    rng, files = random.Random(seed), {}
    lines = open(folder / "usage.json", "w") if json_lines else None

    def emit(table, row):
        if table not in files:
            files[table] = open(folder / f"{table}.csv", "w")
            print(*row, sep=",", file=files[table])
        files[table].write(",".join(map(cell, row.values())) + "\n")
        if lines and table == "usage":
            text = compact({key: {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value
                            for key, value in row.items()})
            lines.write(text.replace(f'"{row["usage_quantity"]}"', row["usage_quantity"]) + "\n")

    for sku, usd in PRICES.items():
        price = {"default": usd, "promotional": {"default": None}, "effective_list": {"default": usd}}
        emit("list_prices", {"price_start_time": stamp(datetime.datetime(2024, 1, 1)), "price_end_time": None, "sku_name": sku,
                             "cloud": "AWS", "currency_code": "USD", "usage_unit": "DBU", "pricing": price})
    workspaces = [str(rng.randrange(10**15, 9 * 10**15)) for _ in range(4)]
    jobs = [{"workspace_id": rng.choice(workspaces), "job_id": str(rng.getrandbits(49)), "name": f"pipeline_{number:04}_daily_load",
             "minutes": rng.choice([20, 45, 70, 130]), "user": f"service-{number % 60}@example.com",
             "nodes": list(zip(rng.sample(list(TYPES), 2), [1, rng.randrange(2, 17)]))[:2 * (number % 5 > 0)],
             "photon_from": START + datetime.timedelta(days=rng.randrange(days * 6)),
             "tags": {"env": "prod", "team": f"team-{number % 25}", "cost_center": str(4000 + number % 90)}}
            for number in range(job_count)]
    for job in jobs:
        emit("jobs", {key: job[key] for key in ("workspace_id", "job_id", "name")} | {"change_time": stamp(START)})
    written = 0
    while written < rows:
        moment = START + datetime.timedelta(seconds=int(days * 86400 * written / rows))
        if rng.random() < 0.1:
            written += shared_hour(rng, workspaces[0], moment.replace(minute=0, second=0), emit)
        else:
            written += job_run(rng, rng.choice(jobs), moment, emit)
    for file in [*files.values(), lines]:
        file and file.close()
    return written
