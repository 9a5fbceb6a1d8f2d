"""Build with: python setup.py build_ext --inplace"""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import setup

import chesscore

# Cython searches sys.path by itself, which misses an editable install.
modules = cythonize("tree.pyx", include_path=[str(Path(chesscore.__file__).parents[1])])
compiler = "mingw32" if sys.platform == "win32" else "unix"
setup(ext_modules=modules, options={"build_ext": {"compiler": compiler}})
