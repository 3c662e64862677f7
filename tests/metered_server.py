"""The test server with a meter and a cache of prompts, for the benchmarks: python -m tests.metered_server PORT"""

import asyncio
import sys
import threading
import time
from collections import OrderedDict

from aiohttp import web

from tests.server import Server, digest, text_of

BLOCK, MOST_BLOCKS = 64, 4096
"""Like vLLM, it keeps the latest blocks of 16 tokens, each valid only behind the same beginning."""


class MeteredServer(Server):
    def __init__(self, port=0):
        self._start_afresh({"latency": [0, 0], "reply": None})
        super().__init__(port)
        self.keep = False

    def _start_afresh(self, wanted):
        self._quickest, self._slowest = wanted["latency"]
        self.script, self._blocks = lambda body: wanted["reply"], OrderedDict()
        self.count = self.most_in_flight = self._read = self._cached = self._waited = self._first = self._last = 0

    def _routes(self, router):
        super()._routes(router)
        router.add_post("/v1/reset", self._reset)

    async def _reset(self, request):
        """Set the range of latencies and any fixed reply, and return the counts since the last time."""
        counts = {"calls": self.count, "most_in_flight": self.most_in_flight, "total_latency": self._waited}
        counts |= {"prompt_tokens": self._read, "cached_tokens": self._cached, "span": self._last - self._first}
        self._start_afresh(await request.json())
        return web.json_response(counts)

    async def _wait(self, body, answer):
        self._first = self._first or time.monotonic()
        keys = self._keys(text := text_of(body))
        cached = BLOCK // 4 * next((at for at, key in enumerate(keys) if key not in self._blocks), len(keys))
        answer["usage"]["prompt_tokens_details"] = {"cached_tokens": cached}
        latency = self._quickest + (self._slowest - self._quickest) * (digest(text, "latency") % 1001) / 1000
        self._read, self._cached = self._read + answer["usage"]["prompt_tokens"], self._cached + cached
        self._waited += latency
        await asyncio.sleep(latency)
        for key in reversed(keys):
            self._blocks[key] = self._blocks.pop(key, True)
        while len(self._blocks) > MOST_BLOCKS:
            self._blocks.popitem(last=False)
        self._last = time.monotonic()

    @staticmethod
    def _keys(text):
        keys = [0]
        for end in range(BLOCK, len(text) + 1, BLOCK):
            keys.append(hash((keys[-1], text[end - BLOCK : end])))
        return keys[1:]


if __name__ == "__main__":
    print(MeteredServer(int(sys.argv[1])).url, flush=True)
    threading.Event().wait()
