"""Requests for recommendations that wait at the same time are answered together, which costs far less for each."""

import asyncio
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from ...arguments import normalize_id
from ...cypher.learners import no_such_learner
from ...errors import LearngraphError
from ...recommend.results import Recommendations
from ..api import Learngraph

MOST_WAITING = 10_000
MOST_AT_ONCE = 1_000

Options = tuple[tuple[str, Any], ...]
Waiting = list[tuple[str, asyncio.Future[Recommendations | None]]]


class Lists:
    def __init__(self, graph: Learngraph) -> None:
        self._graph = graph
        self._waiting: dict[Options, Waiting] = {}
        self._tasks: set[asyncio.Task] = set()  # the loop itself would not keep them alive

    async def ask(self, learner: str, **options: Any) -> Recommendations:
        if sum(map(len, self._waiting.values())) >= MOST_WAITING:
            raise HTTPException(429, f"{MOST_WAITING:,} requests are waiting already.", {"retry-after": "5"})
        if (key := tuple(options.items())) not in self._waiting:
            self._waiting[key] = []
            self._tasks.add(task := asyncio.create_task(self._work(key)))
            task.add_done_callback(self._tasks.discard)
        self._waiting[key].append((normalize_id(learner), answer := asyncio.get_running_loop().create_future()))
        if (recommendations := await answer) is None:
            raise await run_in_threadpool(no_such_learner, learner, self._graph.database)
        return recommendations

    async def _work(self, key: Options) -> None:
        while waiting := self._waiting[key]:
            batch, self._waiting[key] = waiting[:MOST_AT_ONCE], waiting[MOST_AT_ONCE:]
            await self._answer(batch, dict(key))
        del self._waiting[key]

    async def _answer(self, batch: Waiting, options: dict[str, Any]) -> None:
        found, failure = {}, None
        try:
            found = await run_in_threadpool(self._graph.recommend_many, [each for each, _ in batch], **options)
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, LearngraphError):  # one class's fault is not everyone's
                for half in batch[::2], batch[1::2]:
                    await self._answer(half, options)
                return
            failure = error
        for learner, answer in (each for each in batch if not each[1].cancelled()):
            if failure:
                answer.set_exception(failure)
            else:
                answer.set_result(found.get(learner))
