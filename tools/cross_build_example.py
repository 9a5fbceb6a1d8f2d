"""Compiles and links examples/extension for Windows, with the flags of its own setup.py.

Usage: cross_build_example.py FOLDER, which holds a Python for 64-bit Windows
"""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from Cython.Build import cythonize

ROOT = Path(__file__).resolve().parents[1]

python = Path(sys.argv[1]).resolve()
(library,) = python.glob("python3??.dll")
os.environ["_PYTHON_HOST_PLATFORM"] = "win-amd64"
with tempfile.TemporaryDirectory() as folder:
    os.chdir(shutil.copytree(ROOT / "examples" / "extension", folder, dirs_exist_ok=True))
    extensions = runpy.run_path("setup.py")["extensions"]
    for one in cythonize(extensions, include_path=[str(ROOT)], quiet=True):
        flags = ["-shared", f"-I{python}/include", *one.extra_compile_args, *one.extra_link_args]
        subprocess.run(["x86_64-w64-mingw32-gcc", *flags, *one.sources, library], check=True)
print("The Cython example builds against", library.name)
