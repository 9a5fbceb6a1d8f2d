"""Builds the extensions. Metadata is in pyproject.toml.

CHESSCORE_SANITIZE=1 builds with AddressSanitizer, UBSan and Cython's bounds checks.
"""

import os
import shutil
import sysconfig
import tomllib
from collections.abc import Sequence
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PROJECT = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))
PACKAGES = {
    ".".join([package, *marker.parent.relative_to(root).parts]): marker.parent
    for package, root in PROJECT["tool"]["setuptools"]["package-dir"].items()
    for marker in sorted(Path(root).rglob("__init__.py"))
    if "alias-path" not in marker.parts
}
DECLARATIONS = Path("build/pxd")
SANITIZE = os.environ.get("CHESSCORE_SANITIZE") == "1"

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,  # plain method descriptors are a third cheaper to call
    "boundscheck": SANITIZE,
    "cdivision": True,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}

# GCC's inline memset is slow to start on x86, and merging neighbouring fields into vectors stalls
# on the single stores that wrote them.
COMPILE_FLAGS = ["-O3", "-g0", "-fno-builtin-memset", "-fno-tree-slp-vectorize"]
LINK_FLAGS = []
if SANITIZE:
    LINK_FLAGS = ["-fsanitize=address,undefined"]
    COMPILE_FLAGS = [*LINK_FLAGS, "-O1", "-g", "-fno-wrapv", "-fno-sanitize-recover=all"]

# Only the kernels are built per processor level, so a wheel built anywhere runs anywhere.
# chesscore/_machine/cpu.pyx must test every instruction set named here.
PERFT_LEVELS = {"portable": ["-DLANE_COUNT=1"]}
REORDER_SUMS = "-ffast-math"  # only training uses floating point
NETWORK_LEVELS = {"portable": [REORDER_SUMS, "-DVECTOR_BYTES=16"]}
if sysconfig.get_platform().endswith("x86_64"):
    COMPILE_FLAGS.append("-mpopcnt")
    AVX2 = ["-mavx2", "-mbmi", "-mbmi2"]
    AVX512 = [*AVX2, "-mavx512f", "-mavx512bw"]
    PERFT_LEVELS |= {
        "avx2": [*AVX2, "-DLANE_COUNT=4"],
        "avx512": [*AVX512, "-DLANE_COUNT=8"],
        "avx512vpopcnt": [*AVX512, "-mavx512vpopcntdq", "-DLANE_COUNT=8", "-DLANE_POPCOUNT"],
    }
    NETWORK_LEVELS |= {
        "avx2": [*AVX2, REORDER_SUMS, "-DVECTOR_BYTES=32"],
        "avx512": [*AVX512, REORDER_SUMS, "-DVECTOR_BYTES=64"],
    }
KERNELS = {
    Path("perft/_lanes.pyx"): PERFT_LEVELS,
    Path("search/_network/kernel.pyx"): NETWORK_LEVELS,
}


def stage_declarations() -> None:
    """Cython knows nothing of package-dir: show it the .pxd files in their installed shape."""
    shutil.rmtree(DECLARATIONS, ignore_errors=True)
    for package, folder in PACKAGES.items():
        target = DECLARATIONS.joinpath(*package.split("."))
        target.mkdir(parents=True)
        for declaration in folder.glob("*.pxd"):
            shutil.copy2(declaration, target)


def extension(name: str, source: Path, flags: Sequence[str] = ()) -> Extension:
    [module] = cythonize(
        Extension(name, [str(source)]),
        build_dir=f"build/{'c-sanitized' if SANITIZE else 'c'}/{name}",
        include_path=[str(DECLARATIONS)],
        compiler_directives=DIRECTIVES,
    )
    # Set afterwards: cythonize caches options by source, and would mix up the kernels' flags.
    module.extra_compile_args = [*COMPILE_FLAGS, *flags]
    module.extra_link_args = LINK_FLAGS
    return module


stage_declarations()
extensions = [
    extension(f"{package}.{source.stem}", source)
    for package, folder in PACKAGES.items()
    for source in sorted(folder.glob("*.pyx"))
    if source not in KERNELS
]
for kernel, levels in KERNELS.items():
    for level, level_flags in levels.items():
        # These folders have no __init__.py, so tools that import every module skip them: loading
        # a kernel that the processor lacks would kill the process.
        kernel.with_name(f"_{level}").mkdir(exist_ok=True)
        name = ".".join(["chesscore", *kernel.parent.parts, f"_{level}", kernel.stem])
        extensions.append(extension(name, kernel, level_flags))

setup(
    packages=list(PACKAGES),
    ext_modules=extensions,
    options={"build_ext": {"parallel": os.cpu_count()}},
)
