"""The benchmarks refuse a Stockfish that is not built for the processor."""

import runpy
from pathlib import Path

import pytest

harness = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/harness.py"))

ZEN_2 = {"flags": "sse2 popcnt avx2 bmi2", "vendor_id": "AuthenticAMD", "cpu family": "23"}
ZEN_3 = ZEN_2 | {"cpu family": "25"}
XEON = {"flags": "sse2 popcnt avx2 bmi2 avx512bw avx512_vnni", "vendor_id": "GenuineIntel"}
AVX2 = "64bit AVX2 SSE41 SSSE3 SSE2 POPCNT"


@pytest.mark.parametrize(
    ("build", "processor", "unused"),
    [
        ("64bit SSE2", ZEN_3, ["popcnt", "avx2", "bmi2"]),
        (AVX2, ZEN_2, []),
        (AVX2, ZEN_3, ["bmi2"]),
        (f"{AVX2} BMI2", XEON, ["avx512bw", "avx512_vnni"]),
        (f"{AVX2} BMI2 VNNI", XEON, []),
        ("64bit POPCNT", {"Features": "fp asimd"}, ["asimd"]),
    ],
)
def test_instructions_that_a_build_leaves_unused(build, processor, unused):
    assert harness["unused_instructions"](build, processor) == unused
