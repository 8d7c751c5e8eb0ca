"""The main job, for the installed wheel: EXAMPLES INPUTS. The last is what inputs.py wrote."""
import importlib.metadata
import re
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

examples, inputs = map(Path, sys.argv[1:])


def mapped():
    return set(re.findall(r"/\S+\.so\S*", Path("/proc/self/maps").read_text()))


before = mapped()
import tco  # noqa: E402

warnings.simplefilter("ignore", tco.TcoWarning)
assert "falls from $16.82 to $9.84" in tco.scenario(examples / "tpcds.json")["verdict"]
for bill in (examples / "account", inputs / "account.tar", inputs / "parquet"):
    assert tco.usage(bill)["total_usd"] == 43.626257504629730300326, bill
for log in inputs.glob("codec-*"):
    assert tco.waste(log)["applications"] == 1, log
estate = tco.import_(examples / "company/export", examples / "company/cloud")
assert "<svg" in tco.advise(estate).html
with tempfile.TemporaryDirectory() as folder:
    book = tco.export(estate, Path(folder) / "bill.xlsx", draws=100)["written"]
    assert zipfile.ZipFile(book).testzip() is None
    assert abs(tco.scenario(book)["total_monthly_usd"] - tco.scenario(estate)["total_monthly_usd"]) < 0.01

# Every bundled library was needed, and nothing else but what each system has, or Python loads for ctypes.
package = Path(tco.__file__).resolve().parent
bundled = {str(path) for path in package.rglob("*.so*")}
assert bundled <= mapped(), bundled - mapped()
others = [path for path in mapped() - before - bundled
          if not re.search(r"/lib(m|mvec|dl|pthread|gcc_s|stdc\+\+|ffi)\.so|\.cpython-", path)]
assert others == [], others

wheel = importlib.metadata.distribution("tco")
assert wheel.version == tco.__version__ and wheel.metadata["License"].startswith("GPL-3.0-or-later")
assert all(wheel.read_text(f"licenses/{name}") for name in wheel.metadata.get_all("License-File"))
notice = wheel.read_text("licenses/NOTICE")
assert [path for path in bundled if Path(path).name not in notice] == [str(package / "lib/libtco-commands.so")]
assert (package / "py.typed").exists() and (package / "schemas/plan.json").exists()
