"""Builds the extensions. Metadata is in pyproject.toml.

CHESSCORE_SANITIZE=1 builds with AddressSanitizer and UBSan, and checks the whole position after
every move. CHESSCORE_QUICK_BUILD=1 optimises little, for builds that are only tested.
"""

import gc
import hashlib
import os
import re
import shutil
import subprocess
import sys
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
PARAMETERS = Path("search/_alphabeta/parameters.toml")
SANITIZE = os.environ.get("CHESSCORE_SANITIZE") == "1"
QUICK_BUILD = os.environ.get("CHESSCORE_QUICK_BUILD") == "1"
PLATFORM = sysconfig.get_platform()
IS_WINDOWS = PLATFORM.startswith("win")
IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
CORES = os.cpu_count() or 1

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,  # plain method descriptors are a third cheaper to call
    "cdivision": True,
    "freethreading_compatible": True,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}

# GCC's inline memset is slow to start on x86, and merging neighbouring fields into vectors stalls
# on the single stores that wrote them.
COMPILE_FLAGS = ["-g0", "-fno-builtin-memset", "-fno-tree-slp-vectorize", "-DCHECKED_BUILD=0"]
LINK_FLAGS = []
if SANITIZE:
    LINK_FLAGS = ["-fsanitize=address,undefined"]
    COMPILE_FLAGS = [*LINK_FLAGS, "-O1", "-g1", "-fno-wrapv", "-fno-sanitize-recover=all"]
    COMPILE_FLAGS.append("-DCHECKED_BUILD=1")
if QUICK_BUILD:
    COMPILE_FLAGS.append("-Og")
if IS_WINDOWS:
    # MinGW does not align the stack for wide vectors, or define what Python's own build does.
    COMPILE_FLAGS += ["-Wa,-muse-unaligned-vector-move", "-DMS_WIN64=", "-DNDEBUG", "-fwrapv"]
    LINK_FLAGS += ["-static"]
# The rest get -O2. The first group spends its time inside Python, where more would only slow the
# build; the second has loops that need unrolling or vectors.
OPTIMISATION = {
    **dict.fromkeys("cpu geometry intake layers locking packing piece stopper".split(), "-O1"),
    **dict.fromkeys("_actions _hash _movetext _samples splitting start".split(), "-O1"),
    **dict.fromkeys("board fen kernel worker _bitboard _lanes _planes _store _walk".split(), "-O3"),
    "_move_order": "-O3",
    **dict.fromkeys("native _shuffling".split(), "-O3"),
    "_learning": "-O3 -ffast-math",
    # Their rare paths must stay out of line, or every token pays for saving their registers.
    **dict.fromkeys("lexer walker".split(), "-O3 -fno-inline-functions-called-once"),
}
PATCHABLE = ["baseboard", "board", "_board", "move", "piece"]  # their classes must be heap types
LOCKED = ["_nodes"]  # so must these, to get their locks

# Only the kernels are built per processor level, so a wheel built anywhere runs anywhere.
# chesscore/_machine/cpu.pyx must test every instruction set named here.
PERFT_LEVELS: dict[str, list[str]] = {"portable": []}
NETWORK_LEVELS: dict[str, list[str]] = {"portable": []}


def only_on(processor: str, flags: str) -> list[str]:
    """A universal2 build compiles each file for both of the Mac's processors."""
    prefix = [f"-Xarch_{processor}"] * PLATFORM.endswith("universal2")
    return [word for flag in flags.split() for word in (*prefix, flag)]


if PLATFORM.endswith(("aarch64", "arm64", "universal2")):
    PERFT_LEVELS["neon"] = only_on("arm64", "-DLANE_COUNT=2")
if PLATFORM.endswith(("x86_64", "amd64", "universal2")):
    COMPILE_FLAGS += only_on("x86_64", "-mpopcnt")
    AVX2 = "-mavx2 -mbmi -mbmi2"
    AVX512 = f"{AVX2} -mavx512f -mavx512bw -mavx512cd -mavx512dq"
    for level, level_flags in {
        "avx2": f"{AVX2} -DLANE_COUNT=4",
        "avx512": f"{AVX512} -DLANE_COUNT=8",
        "avx512vpopcnt": f"{AVX512} -mavx512vpopcntdq -DLANE_COUNT=8 -DLANE_POPCOUNT",
    }.items():
        PERFT_LEVELS[level] = only_on("x86_64", level_flags)
    for level, level_flags, size in [("avx2", AVX2, 32), ("avx512", AVX512, 64)]:
        NETWORK_LEVELS[level] = only_on("x86_64", f"{level_flags} -DVECTOR_BYTES={size}")
# These sources are built once for each entry. One without a name is built in the source's place.
BUILDS = {
    "chesscore.perft._lanes": PERFT_LEVELS,
    "chesscore.search._network.kernel": NETWORK_LEVELS,
    "chesscore.search.training._learning": NETWORK_LEVELS,
    "chesscore.search._alphabeta.worker": {"": [], "tuning": ["-DTUNING_BUILD"]},
}


def declare_parameters(target: Path) -> None:
    """The search's table of parameters as a C array, which only the tuning build can change."""
    table = tomllib.loads(PARAMETERS.read_text("utf-8"))
    values = ", ".join(str(default) for default, _, _ in table.values())
    lines = [
        "cdef extern from * nogil:",
        '"""',
        "#ifndef TUNING_BUILD",
        "#define TUNING_BUILD 0",
        "const",
        "#endif",
        f"static int search_parameters[] = {{{values}}};",
        '"""',
        'const bint are_variable "TUNING_BUILD"',
        f'int VALUES "search_parameters"[{len(table)}]',
    ]
    for index, name in enumerate(table):
        kind = "bint" if name.startswith("USE_") else "int"
        lines.append(f'const {kind} {name} "search_parameters[{index}]"')
    target.write_text("\n    ".join(lines))
    shutil.copystat(PARAMETERS, target)  # Cython goes by its date


def stage_declarations() -> None:
    """Cython knows nothing of package-dir: show it the .pxd files in their installed shape."""
    shutil.rmtree(DECLARATIONS, ignore_errors=True)
    for package, folder in PACKAGES.items():
        target = DECLARATIONS.joinpath(*package.split("."))
        target.mkdir(parents=True)
        for declaration in folder.glob("*.pxd"):
            shutil.copy2(declaration, target)
    declare_parameters(DECLARATIONS / "chesscore/search/_alphabeta/parameters.pxd")


def record_sources() -> None:
    """For jobs to tell one build from another, since the same source compiles differently."""
    folders = PACKAGES.values()
    kinds = (".pyx", ".pxd", ".pxi")
    sources = {one for folder in folders for one in folder.rglob("*") if one.suffix in kinds}
    digest = hashlib.sha256()
    for source in [PARAMETERS, *sorted(sources, key=Path.as_posix)]:
        digest.update(source.read_text("utf-8").encode())
    Path("chesscore/compiled-from.txt").write_text(f"{digest.hexdigest()}\n")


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
    if stem in PATCHABLE or (IS_FREE_THREADED and stem in LOCKED):
        flags.append("-DCYTHON_USE_TYPE_SPECS=1")
    for level, level_flags in BUILDS.get(module.name, {"": []}).items():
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


def check_windows_compiler() -> None:
    """Cygwin's and 32-bit compilers would fail only after minutes, with pages of errors."""
    advice = "install MinGW-w64 for x86_64, from MSYS2 (UCRT64) or winlibs.com, first on PATH"
    if not (gcc := shutil.which("gcc")):
        sys.exit(f"chesscore needs gcc: {advice}")
    target = subprocess.run([gcc, "-dumpmachine"], capture_output=True, text=True).stdout.strip()
    if not re.fullmatch(r"(x86_64|aarch64)-\w+-(mingw32|windows-gnu)", target):
        sys.exit(f"chesscore cannot be built by {gcc}, which is for {target}: {advice}")


if __name__ == "__main__":
    if IS_WINDOWS:
        check_windows_compiler()
    gc.disable()  # Cython makes millions of objects and little garbage
    stage_declarations()
    record_sources()
    setup(
        packages=list(PACKAGES),
        ext_modules=[build for module in translate() for build in builds_of(module)],
        options={"build_ext": {"parallel": CORES, "compiler": "mingw32" if IS_WINDOWS else "unix"}},
    )
