"""`learngraph serve` under a steady load of requests for random learners' lists, on the loaded and trained graph.

Requests are sent on time whether or not earlier ones are answered, and a latency counts from when one was due. A sixth
of the way in, the embedded Neo4j is killed. A third of the way in, `learngraph embed` starts on the same machine.
"""

import argparse
import asyncio
import random
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from urllib.parse import quote

import numpy as np
import psutil

import learngraph

COMMAND = [sys.executable, "-m", "learngraph"]
IDLE_SECONDS = 60


class Load:
    """A bare HTTP client, as a full one would take a good part of a core from the service."""

    def __init__(self, link: str) -> None:
        *self._address, self._token = re.search(r"//(.+):(\d+)/#token=(\S+)", link).groups()
        self._idle, self._connections = [], asyncio.Semaphore(900)
        self.answers: dict[int, list[tuple[int, float]]] = defaultdict(list)

    async def ask(self, learner: str, due: float, period: int) -> None:
        async with self._connections:
            while self._idle and time.perf_counter() - self._idle[-1][2] > IDLE_SECONDS:
                self._idle.pop()[1].close()
            reader, writer, *_ = self._idle.pop() if self._idle else await asyncio.open_connection(*self._address)
            request = f"GET /api/learners/{quote(learner)}/recommendations?k=10 HTTP/1.1\r\nHost: localhost\r\n"
            writer.write(f"{request}Authorization: Bearer {self._token}\r\n\r\n".encode())
            try:
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
                self._idle.append((reader, writer, time.perf_counter()))
            except (OSError, EOFError):
                head = b"HTTP/1.1 000"
        self.answers[period].append((int(head[9:12]), time.perf_counter() - due))


async def disturb(graph: learngraph.Learngraph, models: list[str], seconds: int) -> None:
    began, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    await asyncio.sleep(seconds / 6)
    graph.database.server.process().kill()
    await asyncio.sleep(seconds / 6)
    code = await (await asyncio.create_subprocess_exec(*COMMAND, "embed", *models, **quiet)).wait()
    print(f"embed ran from {seconds / 3:.0f} s to {time.perf_counter() - began:.0f} s, and ended with {code}")


async def run(graph: learngraph.Learngraph, service: psutil.Popen, arguments: argparse.Namespace) -> None:
    learners, rng = [row["id"] for row in graph.cypher("MATCH (l:Learner) RETURN l.id AS id")], random.Random(0)
    load, memory, count = Load(service.stdout.readline()), {}, arguments.rate * arguments.seconds
    await load.ask(learners[0], time.perf_counter(), -1)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(disturb(graph, arguments.models, arguments.seconds))
        began = time.perf_counter()
        for number in range(count):
            await asyncio.sleep((due := began + number / arguments.rate) - time.perf_counter())
            if (period := 20 * number // count) not in memory:
                memory[period] = service.memory_info().rss / 1e6
            tasks.create_task(load.ask(rng.choice(learners), due, period))
    print(f"{'from s':>7}{'MB':>6}{'median ms':>11}{'99th ms':>9}  statuses")
    for period, megabytes in memory.items():
        statuses, seconds = zip(*load.answers[period], strict=True)
        median, tail = 1000 * np.percentile(seconds, [50, 99])
        print(
            f"{period * arguments.seconds // 20:>7}{megabytes:>6.0f}{median:>11.0f}{tail:>9.0f} ",
            dict(Counter(statuses)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rate", type=int, default=200, help="requests a second")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--models", nargs="+", default=["transd", "default"], help="for embed")
    arguments = parser.parse_args()
    with (
        learngraph.connect() as graph,
        psutil.Popen([*COMMAND, "serve", "--port=0"], stdout=subprocess.PIPE, text=True) as service,
    ):
        try:
            asyncio.run(run(graph, service, arguments))
        finally:
            service.terminate()


if __name__ == "__main__":
    main()
