"""Build with: python setup.py build_ext --inplace"""

import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

import chesscore

IS_WINDOWS = sysconfig.get_platform().startswith("win")

# Python 3.11's headers define MS_WIN64 only for Microsoft's compiler. With -static, the result
# needs none of MinGW's own libraries, which Python would not look for on the PATH.
compiling, linking = (["-DMS_WIN64="], ["-static"]) if IS_WINDOWS else ([], [])
if sysconfig.get_platform().endswith(("x86_64", "amd64")):
    compiling.append("-mpopcnt")  # or else native.popcount is a slow library call
extensions = [
    Extension(name, [f"{name}.pyx"], extra_compile_args=compiling, extra_link_args=linking)
    for name in ("tree", "engine")
]

if __name__ == "__main__":
    # Cython searches sys.path by itself, which misses an editable install.
    modules = cythonize(extensions, include_path=[str(Path(chesscore.__file__).parents[1])])
    compiler = "mingw32" if IS_WINDOWS else "unix"
    setup(ext_modules=modules, options={"build_ext": {"compiler": compiler}})
