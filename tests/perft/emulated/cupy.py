"""Stands in for the little of CuPy that perft uses: two small cards, emulated on the processor.

The kernels are the real ones, compiled as C++. EMULATED_CARD_CACHE names a folder for the build.
"""

import contextlib
import ctypes
import hashlib
import os
import re
import subprocess
import threading
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np

card = SimpleNamespace(memory=8 << 20, capability=(7, 5), allocations=weakref.WeakSet())
_one_launch = threading.Lock()
_GUARD = b"\xa5" * 256


def _free_memory():
    return card.memory - sum(memory.size for memory in list(card.allocations))


class Memory:
    """Filled with rubbish, and watched for writes past its end."""

    def __init__(self, size):
        if size > _free_memory():
            raise RuntimeError("cudaErrorMemoryAllocation: out of memory")
        self._bytes = np.full(size + 64 + len(_GUARD), _GUARD[0], np.uint8)
        self.size, self.ptr = size, self._bytes.ctypes.data + 63 & ~63
        card.allocations.add(self)

    def is_intact(self):
        return ctypes.string_at(self.ptr + self.size, len(_GUARD)) == _GUARD


class RawModule:
    def __init__(self, code, options):
        kernels = re.findall(r"KERNEL void (__launch_bounds__\(.*?\) )?(\w+)", code)
        exports = [f"EXPORT({name}, {int(bool(bounds))})\n" for bounds, name in kernels]
        text = "".join([Path(__file__).with_name("warp.h").read_text(), code, *exports])
        name = hashlib.sha256(repr((text, options)).encode()).hexdigest()[:16]
        library = Path(os.environ["EMULATED_CARD_CACHE"], f"{name}.so")
        if not library.exists():
            flags = [
                *options,
                "-O1",
                "-shared",
                "-fPIC",
                "-Wall",
                "-Werror",
                "-Wno-unknown-pragmas",
            ]
            subprocess.run(
                ["g++", *flags, "-x", "c++", "-", "-o", library], input=text.encode(), check=True
            )
        self._library = ctypes.CDLL(str(library))

    def get_function(self, name):
        function = getattr(self._library, f"launch_{name}")
        function.restype = ctypes.c_bool

        def launch(grid, block, arguments):
            words = (ctypes.c_uint64 * len(arguments))(*arguments)
            with _one_launch:
                assert function(grid[0], words, ctypes.c_size_t(len(words)))
                assert all(memory.is_intact() for memory in list(card.allocations))

        return launch


def _properties(number):
    major, minor = card.capability
    return {"name": f"Emulated card {number}".encode(), "major": major, "minor": minor}


cuda = SimpleNamespace(
    Device=contextlib.nullcontext,
    Memory=Memory,
    compiler=SimpleNamespace(CompileException=subprocess.CalledProcessError),
    runtime=SimpleNamespace(
        getDeviceCount=lambda: 2,
        getDeviceProperties=_properties,
        memGetInfo=lambda: (_free_memory(), card.memory),
        memset=ctypes.memset,
        memcpy=lambda to, origin, size, kind: ctypes.memmove(to, origin, size),
        memcpyHostToDevice=1,
        memcpyDeviceToHost=2,
    ),
)
