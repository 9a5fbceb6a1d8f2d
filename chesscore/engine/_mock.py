"""A stand-in for an engine's process, for tests."""

import asyncio
import collections
from collections.abc import Sequence
from typing import Self

from chesscore.engine._protocols import Protocol


class MockTransport(asyncio.SubprocessTransport, asyncio.WriteTransport):
    """Connects itself to a protocol, checks each line that is sent, and gives scripted answers."""

    def __init__(self, protocol: Protocol) -> None:
        super().__init__()
        self.protocol = protocol
        self.expectations = collections.deque[tuple[str, Sequence[str]]]()
        self.expected_pings = 0
        protocol.connection_made(self)

    def expect(self, expectation: str, responses: Sequence[str] = ()) -> None:
        """Adds the next line to be sent, and the lines that answer it."""
        self.expectations.append((expectation, responses))

    def expect_ping(self) -> None:
        """Allows one XBoard ``ping``, whatever its number, and answers it."""
        self.expected_pings += 1

    def assert_done(self) -> None:
        """Raises AssertionError unless every expected line has been sent."""
        if self.expectations:
            raise AssertionError(f"never sent: {[line for line, _ in self.expectations]}")

    def _answers(self, line: str) -> Sequence[str]:
        if line.startswith("ping ") and self.expected_pings:
            self.expected_pings -= 1
            return [line.replace("ping", "pong")]
        is_expected = self.expectations and self.expectations[0][0] == line
        if line.startswith(("accepted ", "rejected ")) and not is_expected:
            return []  # python-chess answers only some of an XBoard engine's features
        expected, answers = self.expectations.popleft() if self.expectations else (None, ())
        if line != expected:
            raise AssertionError(f"expected {expected!r}, but {line!r} was sent")
        return answers

    def write(self, data: bytes | bytearray | memoryview) -> None:
        """Takes whole lines from the protocol."""
        for line in bytes(data).decode().splitlines():
            if text := "".join(f"{answer}\n" for answer in self._answers(line)):
                self.protocol.loop.call_soon(self.protocol.pipe_data_received, 1, text.encode())

    def get_pipe_transport(self, fd: int) -> Self:
        """Itself."""
        return self

    def get_pid(self) -> int:
        """A number that is no process's."""
        return id(self)

    def get_returncode(self) -> int | None:
        """0 once nothing more is expected."""
        return None if self.expectations else 0
