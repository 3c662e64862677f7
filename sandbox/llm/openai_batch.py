"""OpenAI's Batch API. Requests that wait together go as one batch, whose id is kept so that a resumed run finds it."""

import asyncio
import json
from hashlib import blake2b
from pathlib import Path
from typing import Any

import openai

from sandbox.errors import Stopped
from sandbox.files.output import replacing
from sandbox.llm.failures import Passing, Unsupported, classify, redact
from sandbox.llm.interface import Choose, Generate, Reply
from sandbox.llm.openai_chat import OpenAIBackend, chat_settings, explain, read_completion
from sandbox.llm.spec import ModelSpec

MAX_REQUESTS, MAX_BYTES = 50_000, 190_000_000
_GATHER_SECONDS, _LONGEST_POLL_SECONDS = 0.3, 60.0
_ENDED = ("completed", "expired", "cancelled", "failed")


class BatchBackend:
    """`folder` holds a file for each batch: its name is the batch's, and it lists the requests inside."""

    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        self._chat, self._folder = OpenAIBackend(spec), folder
        listed = [json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))]
        self._batch_of: dict[str, str] = {name: batch["id"] for batch in listed for name in batch["requests"]}
        self._results: dict[str, asyncio.Task[dict[str, Any]]] = {}
        self._waiting: dict[str, bytes] = {}
        self._sending: asyncio.Task[None] | None = None

    async def complete(self, request: Generate | Choose, spec: ModelSpec, seed: int) -> Reply:
        settings = chat_settings(request, spec, seed, self._chat.rejected)
        body = {"model": spec.name, "messages": request.prompt.messages(), **settings}
        name = blake2b(json.dumps([seed, body]).encode(), digest_size=16).hexdigest()
        try:
            response = await self._response(name, body)
        except openai.APIError as error:
            raise explain(error, ()) from None
        if response.get("status_code") == 200:
            return read_completion(response["body"], request, settings)
        self._batch_of.pop(name, None)
        if not response:
            raise Passing("the batch ended without this request")
        failure = classify(response["status_code"], json.dumps(response.get("body")), settings)
        if not isinstance(failure, Unsupported):
            raise failure
        self._chat.rejected.add(failure.setting)
        return await self.complete(request, spec, seed)

    async def aclose(self) -> None:
        await self._chat.aclose()

    async def _response(self, name: str, body: dict[str, Any]) -> dict[str, Any]:
        if name not in self._batch_of:
            line = {"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": body}
            self._waiting[name] = json.dumps(line).encode() + b"\n"
            self._sending = self._sending or asyncio.create_task(self._send_when_quiet())
            await asyncio.shield(self._sending)
        batch = self._batch_of[name]
        known = self._results.get(batch)
        if known is None or (known.done() and known.exception()):
            self._results[batch] = asyncio.create_task(self._collect(batch))
        return (await asyncio.shield(self._results[batch])).pop(name, None) or {}

    async def _send_when_quiet(self) -> None:
        count = 0
        while count != len(self._waiting):
            count = len(self._waiting)
            await asyncio.sleep(_GATHER_SECONDS)
        lines, self._waiting, self._sending = list(self._waiting.items()), {}, None
        size = max(1, min(MAX_REQUESTS, MAX_BYTES // max(len(line) for _, line in lines)))
        for start in range(0, len(lines), size):
            await self._send(dict(lines[start : start + size]))

    async def _send(self, lines: dict[str, bytes]) -> None:
        client = self._chat.client
        file = await client.files.create(file=("requests.jsonl", b"".join(lines.values())), purpose="batch")
        batch = await client.batches.create(
            input_file_id=file.id, endpoint="/v1/chat/completions", completion_window="24h"
        )
        with replacing(self._folder / f"{len(list(self._folder.glob('*.json'))):06}-{next(iter(lines))}.json") as draft:
            draft.write_text(json.dumps({"id": batch.id, "requests": list(lines)}))
        self._batch_of |= dict.fromkeys(lines, batch.id)

    async def _collect(self, batch_id: str) -> dict[str, Any]:
        client, pause = self._chat.client, _GATHER_SECONDS
        while (batch := await client.batches.retrieve(batch_id)).status not in _ENDED:
            await asyncio.sleep(pause := min(1.5 * pause, _LONGEST_POLL_SECONDS))
        if batch.status == "failed":
            for path in self._folder.glob("*.json"):
                if json.loads(path.read_bytes())["id"] == batch_id:
                    path.unlink()
            raise Stopped(f"the batch failed: {redact(str(batch.errors))}", "Put that right, and run it again")
        results = {}
        for file_id in filter(None, (batch.output_file_id, batch.error_file_id)):
            for line in map(json.loads, filter(None, (await client.files.content(file_id)).content.splitlines())):
                results[line["custom_id"]] = line.get("response")
        return results
