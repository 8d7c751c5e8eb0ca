"""Packs python/tco and libtco-commands as a wheel, with the libraries that it needs: VERSION INSTALLED_PREFIX OUT."""
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

TOP = Path(__file__).resolve().parents[1]
COMMANDS = "libtco-commands.so"
# What every manylinux system has.
OF_THE_SYSTEM = re.compile(r"ld-linux|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+)\.so")
# The first manylinux_2_N whose C++ library has GLIBCXX_3.4.KEY.
MANYLINUX_OF_CXX = {30: 35, 31: 39, 32: 39, 33: 39}
LIBRARY_NAME = re.compile(rb"(?<=\0)lib[\w+-]+\.so\.\d+(?=\0)")


def run(*words: object) -> str:
    return subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, text=True, check=True).stdout


def private_name(name: str) -> str:
    """A process loads one library of each name, and Python's own libz or libcrypto may be of another version.

    The name is as long as the old one, so that it fits where libtco-commands has that for dlopen().
    """
    return "tco" + name.removeprefix("lib")


def needed_by(library: Path) -> list[str]:
    return [name for name in run("patchelf", "--print-needed", library).split() if not OF_THE_SYSTEM.match(name)]


def rename_loaded_later(library: Path) -> list[str]:
    """Gives the names that it hands to dlopen(), and makes them private."""
    content = library.read_bytes()
    not_these = [*needed_by(library), run("patchelf", "--print-soname", library).strip()]
    names = {name.decode() for name in LIBRARY_NAME.findall(content)}.difference(not_these)
    loaded = sorted(name for name in names if not OF_THE_SYSTEM.match(name))
    for name in loaded:
        content = content.replace(name.encode(), private_name(name).encode())
    library.write_bytes(content)
    return loaded


def bundle(library: Path, names: list[str], origins: dict[str, Path]) -> None:
    """Copies those libraries beside it, with all that they need, and notes where each came from."""
    for name in needed_by(library):
        run("patchelf", "--replace-needed", name, private_name(name), library)
    run("patchelf", "--set-soname", library.name, library)
    run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", library)  # unlike RUNPATH, before LD_LIBRARY_PATH
    for name in names:
        if name not in origins:
            origins[name] = Path(run("cc", f"-print-file-name={name}").strip()).resolve(strict=True)
            copy = Path(shutil.copyfile(origins[name], library.with_name(private_name(name))))
            bundle(copy, needed_by(copy), origins)


def platform_tag(libraries: list[Path]) -> str:
    """The oldest system that has every symbol which the libraries ask of it."""
    needs = "".join(run("objdump", "-p", library).partition("Version References:")[2] for library in libraries)
    glibc = [int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", needs)]
    cxx = max(int(patch) for patch in re.findall(r"GLIBCXX_3\.4\.(\d+)", needs))
    of_cxx = MANYLINUX_OF_CXX[cxx] if cxx >= min(MANYLINUX_OF_CXX) else 34
    return f"manylinux_2_{max(*glibc, of_cxx)}_{platform.machine()}"


def copy_licences(origins: dict[str, Path], folder: Path) -> list[str]:
    """Each library's copyright file, and the licences that it refers to. Gives a line for each library."""
    lines = []
    for name, origin in sorted(origins.items()):
        owner = run("dpkg-query", "--search", f"*/{origin.parent.name}/{origin.name}").partition(": ")[0]
        package, source = run("dpkg-query", "--show", "--showformat",
                              "${Package}\t${source:Package}=${source:Version}", owner).split("\t")
        text = Path(shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / package)).read_text()
        for common in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text):
            if Path(common).exists():
                shutil.copy(common, folder)
        lines.append(f"{private_name(name):<22}{package:<18}{source}")
    return lines


def fill(template: str, target: Path, **values: str) -> None:
    target.write_text(Template((TOP / "packaging" / template).read_text()).substitute(values))


def main(version: str, prefix: Path, out: Path) -> None:
    root = prefix.parent / "wheel"
    package, info = root / "tco", root / f"tco-{version}.dist-info"
    lib, licences = package / "lib", info / "licenses"
    shutil.copytree(TOP / "python" / "tco", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(prefix / "share/tco/schemas", package / "schemas")
    shutil.copytree(prefix / "lib/tco", lib / "tco")  # DuckDB, where the installed library looks for it

    origins: dict[str, Path] = {}
    run("strip", "--strip-unneeded", "-o", lib / COMMANDS, prefix / "lib" / COMMANDS)
    bundle(lib / COMMANDS, rename_loaded_later(lib / COMMANDS) + needed_by(lib / COMMANDS), origins)

    (licences / "bundled").mkdir(parents=True)
    shutil.copy(TOP / "LICENSE", licences)
    shutil.copy(prefix / "share/tco/sources.csv", licences)
    shutil.move(lib / "tco/LICENSE", licences / "bundled/duckdb")
    fill("wheel-NOTICE.in", licences / "NOTICE", version=version,
         system=platform.freedesktop_os_release()["PRETTY_NAME"],
         libraries="\n".join(copy_licences(origins, licences / "bundled")))
    names = sorted(str(path.relative_to(licences)) for path in licences.rglob("*") if path.is_file())
    fill("wheel-METADATA.in", info / "METADATA", version=version,
         licence_files="\n".join(f"License-File: {name}" for name in names))
    tag = platform_tag(list(lib.rglob("*.so*")))
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: tco\nRoot-Is-Purelib: false\nTag: py3-none-{tag}\n")
    for older in out.glob("tco-*.whl"):
        older.unlink()
    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", out, root)
    print(*out.glob("tco-*.whl"))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
