"""What the build refuses before it compiles anything."""

import os
import runpy

import pytest
from support import ROOT, posix_only

pytestmark = pytest.mark.slow


@posix_only("shell scripts to stand in for compilers")
@pytest.mark.parametrize(
    ("target", "is_refused"),
    [
        ("x86_64-w64-mingw32", False),
        ("x86_64-pc-cygwin", True),
        ("x86_64-pc-msys", True),
        ("i686-w64-mingw32", True),
        ("mingw32", True),
    ],
)
def test_windows_needs_a_64_bit_mingw(target, is_refused, tmp_path, monkeypatch):
    (gcc := tmp_path / "gcc").write_text(f"#!/bin/sh\necho {target}\n")
    gcc.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(ROOT)
    check = runpy.run_path("setup.py")["check_windows_compiler"]
    if is_refused:
        with pytest.raises(SystemExit, match=rf"^[^\n]* is for {target}: install MinGW-w64[^\n]*$"):
            check()
    else:
        check()
