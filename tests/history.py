"""A real Spark History Server on loopback, for as long as a `with` lasts."""
import contextlib
import json
import os
import socket
import subprocess
import time
import urllib.request


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=600) as answer:
        return json.load(answer)


@contextlib.contextmanager
def history_server(environment, folder, applications):
    """Gives its address once it lists so many applications. `environment` holds pyspark and Java."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    home = next(environment.glob("lib/python3.*/site-packages/pyspark"))
    server = subprocess.Popen(
        [home / "bin" / "spark-class", "org.apache.spark.deploy.history.HistoryServer"],
        env={**os.environ, "SPARK_HOME": str(home), "JAVA_HOME": str(environment / "lib" / "jvm"),
             "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_DAEMON_MEMORY": "4g",
             "SPARK_HISTORY_OPTS": f"-Dspark.history.fs.logDirectory=file:{folder} -Dspark.history.ui.port={port}"},
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    address = f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + 180
        while True:
            with contextlib.suppress(OSError, ValueError):
                if len(fetch(f"{address}/api/v1/applications")) == applications:
                    break
            assert server.poll() is None and time.monotonic() < deadline, "the History Server did not start"
            time.sleep(0.3)
        yield address
    finally:
        server.terminate()
        server.wait()
