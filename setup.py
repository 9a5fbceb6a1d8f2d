"""Builds the extensions. Metadata is in pyproject.toml.

CHESSCORE_SANITIZE=1 builds with AddressSanitizer and UBSan, and checks the whole position after
every move.
"""

import gc
import os
import shutil
import sysconfig
import tomllib
from collections.abc import Iterator
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PROJECT = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))
PACKAGES = {
    ".".join([package, *marker.parent.relative_to(root).parts]): marker.parent
    for package, root in PROJECT["tool"]["setuptools"]["package-dir"].items()
    for marker in sorted(Path(root).rglob("__init__.py"))
    if "stand-in" not in marker.parts
}
DECLARATIONS = Path("build/pxd")
SANITIZE = os.environ.get("CHESSCORE_SANITIZE") == "1"
CORES = os.cpu_count() or 1

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,  # plain method descriptors are a third cheaper to call
    "cdivision": True,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}

# GCC's inline memset is slow to start on x86, and merging neighbouring fields into vectors stalls
# on the single stores that wrote them.
COMPILE_FLAGS = ["-g0", "-fno-builtin-memset", "-fno-tree-slp-vectorize", "-DCHECKED_BUILD=0"]
LINK_FLAGS = []
if SANITIZE:
    LINK_FLAGS = ["-fsanitize=address,undefined"]
    COMPILE_FLAGS = [*LINK_FLAGS, "-O1", "-g", "-fno-wrapv", "-fno-sanitize-recover=all"]
    COMPILE_FLAGS.append("-DCHECKED_BUILD=1")
# The rest get -O2. The first group spends its time inside Python, where more would only slow the
# build; the second has loops that need unrolling or vectors.
OPTIMISATION = {
    **dict.fromkeys("cpu geometry intake layers packing piece".split(), "-O1"),
    **dict.fromkeys("_actions _hash _nodes _samples _splitting _start".split(), "-O1"),
    **dict.fromkeys("board fen kernel _bitboard _lanes _store _walk".split(), "-O3"),
    # Their rare paths must stay out of line, or every token pays for saving their registers.
    **dict.fromkeys("_lexer _walker".split(), "-O3 -fno-inline-functions-called-once"),
}
PATCHABLE = ["baseboard", "board", "move", "piece"]  # their classes must be heap types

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
    "chesscore.perft._lanes": PERFT_LEVELS,
    "chesscore.search._network.kernel": NETWORK_LEVELS,
}


def stage_declarations() -> None:
    """Cython knows nothing of package-dir: show it the .pxd files in their installed shape."""
    shutil.rmtree(DECLARATIONS, ignore_errors=True)
    for package, folder in PACKAGES.items():
        target = DECLARATIONS.joinpath(*package.split("."))
        target.mkdir(parents=True)
        for declaration in folder.glob("*.pxd"):
            shutil.copy2(declaration, target)


def translate() -> list[Extension]:
    """Each source as C, the largest first so that the cores finish compiling together."""
    sources = [
        Extension(f"{package}.{source.stem}", [str(source)])
        for package, folder in PACKAGES.items()
        for source in sorted(folder.glob("*.pyx"))
    ]
    modules = cythonize(
        sources,
        nthreads=CORES,
        build_dir="build/c",
        include_path=[str(DECLARATIONS)],
        compiler_directives=DIRECTIVES,
    )
    return sorted(modules, key=lambda module: -os.path.getsize(module.sources[0]))


def builds_of(module: Extension) -> Iterator[Extension]:
    package, _, stem = module.name.rpartition(".")
    flags = [*OPTIMISATION.get(stem, "-O2").split(), *COMPILE_FLAGS]
    if stem in PATCHABLE:
        flags.append("-DCYTHON_USE_TYPE_SPECS=1")
    for level, level_flags in KERNELS.get(module.name, {"": []}).items():
        name, source = module.name, Path(module.sources[0])
        if level:
            # These folders have no __init__.py, so tools that import every module skip them:
            # loading a kernel that the processor lacks would kill the process.
            (PACKAGES[package] / f"_{level}").mkdir(exist_ok=True)
            name = f"{package}._{level}.{stem}"
            source = shutil.copy2(source, source.with_stem(f"{stem}-{level}"))  # its own .o file
        yield Extension(
            name,
            [str(source)],
            extra_compile_args=[*flags, *level_flags],
            extra_link_args=LINK_FLAGS,
        )


if __name__ == "__main__":
    gc.disable()  # Cython makes millions of objects and little garbage
    stage_declarations()
    setup(
        packages=list(PACKAGES),
        ext_modules=[build for module in translate() for build in builds_of(module)],
        options={"build_ext": {"parallel": CORES}},
    )
