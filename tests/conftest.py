import ctypes
import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("board_comparisons", "oracle", "support")

from support import interrupt, needs, program, start_command, wait_until  # noqa: E402

from chesscore.cli import main  # noqa: E402


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "cluster"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def no_leaks():
    """Under AddressSanitizer. Its own check comes after Python has dropped much without freeing."""
    yield
    if "libasan" in os.environ.get("LD_PRELOAD", ""):
        assert not ctypes.CDLL(None)["__lsan_do_recoverable_leak_check"](), "see the report above"


@pytest.fixture
def chesscore_command(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        try:  # keeping the exception, as pytest.raises does, would keep the command's files open
            main([str(argument) for argument in arguments])
        except SystemExit as ending:
            status = ending.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A Dask scheduler on loopback with one worker, started as the manual says."""
    needs("distributed")
    folder, processes = tmp_path_factory.mktemp("dask"), []
    contact = folder / "scheduler.json"

    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", str(contact)]
        environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(folder)}
        processes.append(
            subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        )
        return processes[-1]

    def add_worker():
        return start("worker", "--nthreads", "1", "--no-nanny", "--memory-limit", "0")

    try:
        start("scheduler", "--port", "0")
        worker = add_worker()
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        yield SimpleNamespace(address=address, worker=worker, add_worker=add_worker)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def site():
    """The address of a running ``chesscore web``, which must end cleanly at Ctrl-C."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with start_command("web", "--port", 0, "--no-browser", **pipes) as server:
        try:
            yield re.search(r"http://127.0.0.1:\d+/", server.stdout.readline())[0]
            interrupt(server)
            assert not server.communicate(timeout=5)[1].strip()
        finally:
            server.kill()


@pytest.fixture
def quiet_pgn(caplog):
    caplog.set_level("CRITICAL", "chess.pgn")


@pytest.fixture(scope="module")
def browser():
    needs("playwright")
    from playwright.sync_api import sync_playwright

    chromium = program("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def page(browser, site):
    """The page, which must log no error and ask no other server."""
    errors, permissions = [], ["clipboard-read", "clipboard-write"]
    size = {"width": 1280, "height": 800}
    with browser.new_context(viewport=size, permissions=permissions) as context:
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda r: r.url.startswith((site, "blob:")) or errors.append(r.url))
        page.goto(site)
        page.wait_for_selector("[data-square]")
        yield page
    assert not errors


@pytest.fixture
def switch_off():
    """Switches techniques off in the tuning build, until the test ends."""
    from chesscore.search._tuning_build import PARAMETERS, SWITCHES, set_parameter

    yield lambda *names: [set_parameter(name, 0) for name in names]
    for name in SWITCHES:
        set_parameter(name, PARAMETERS[name].default)
