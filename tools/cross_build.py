"""Builds chesscore into a folder with another platform's compiler, and setup.py's flags.

Usage: cross_build.py PLATFORM SUFFIX FOLDER COMPILER [FLAG]...
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

platform, suffix, folder, *compiler = sys.argv[1:]
os.environ["_PYTHON_HOST_PLATFORM"] = platform
sys.path.insert(0, os.getcwd())

import setup  # noqa: E402


def flags_for_slice(flags):
    """Does what Apple's compiler does with -Xarch_, for the processor that SLICE names."""
    flags = iter(flags)
    for flag in flags:
        if not flag.startswith("-Xarch_"):
            yield flag
        elif (chosen := next(flags)) and flag == f"-Xarch_{os.environ['SLICE']}":
            yield chosen


def build(extension):
    target = Path(folder, *extension.name.split(".")).with_suffix(suffix)
    target.parent.mkdir(parents=True, exist_ok=True)
    flags = flags_for_slice(extension.extra_compile_args)
    libraries = [word for word in compiler if word.endswith(".dll")]  # they must come last
    start = [word for word in compiler if word not in libraries]
    # In two steps, as setuptools does: linking with -ffast-math would affect the whole process.
    compiled = target.with_suffix(".o")
    subprocess.run([*start, "-c", *flags, *extension.sources, "-o", compiled], check=True)
    if target != compiled:
        subprocess.run([*start, compiled, *libraries, "-o", target], check=True)


if __name__ == "__main__":
    for package, source in setup.PROJECT["tool"]["setuptools"]["package-dir"].items():
        built = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
        shutil.copytree(source, Path(folder, *package.split(".")), ignore=built, dirs_exist_ok=True)
    setup.stage_declarations()
    extensions = [one for module in setup.translate() for one in setup.builds_of(module)]
    with ThreadPoolExecutor(setup.CORES) as pool:
        list(pool.map(build, extensions))
    print(len(extensions), "modules built for", platform)
