"""Build with: python setup.py build_ext --inplace"""

import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

import chesscore

IS_WINDOWS = sysconfig.get_platform().startswith("win")

# Python 3.11's headers define MS_WIN64 only for Microsoft's compiler. With -static, the result
# needs none of MinGW's own libraries, which Python would not look for on the PATH.
mingw = {"extra_compile_args": ["-DMS_WIN64="], "extra_link_args": ["-static"]}
tree = Extension("tree", ["tree.pyx"], **(mingw if IS_WINDOWS else {}))

if __name__ == "__main__":
    # Cython searches sys.path by itself, which misses an editable install.
    modules = cythonize(tree, include_path=[str(Path(chesscore.__file__).parents[1])])
    compiler = "mingw32" if IS_WINDOWS else "unix"
    setup(ext_modules=modules, options={"build_ext": {"compiler": compiler}})
