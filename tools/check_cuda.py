"""Compiles the kernels with NVRTC for every architecture that they are for. It needs no card.

Install ".[cuda]" first.
"""

import sys

from cupy_backends.cuda.libs import nvrtc

from chesscore.perft._cuda.card import OLDEST_CAPABILITY, OPTIONS, source

oldest = 10 * OLDEST_CAPABILITY[0] + OLDEST_CAPABILITY[1]
architectures = [number for number in nvrtc.getSupportedArchs() if number >= oldest]
if oldest not in architectures:
    sys.exit(f"This NVRTC cannot compile for sm_{oldest}")
for number in architectures:
    program = nvrtc.createProgram(source(), "perft.cu", [], [])
    try:
        nvrtc.compileProgram(program, [*OPTIONS, f"-arch=sm_{number}"])
    finally:
        print(log := nvrtc.getProgramLog(program), end="")
    if log.strip():
        sys.exit(f"sm_{number} has warnings")
    print(f"sm_{number}: {len(nvrtc.getCUBIN(program)):,} bytes")
