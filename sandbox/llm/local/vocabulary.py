"""Prompts into tokens, and tokens into text."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from sandbox.errors import Stopped
from sandbox.llm.interface import Prompt

_SCRIPT_TEMPLATE = (
    "{{ bos_token or '' }}{% for message in messages %}{{ message.role | title }}: {{ message.content }}\n\n"
    "{% endfor %}Assistant:\n"
)
_ZERO_WIDTH_SPACE = "\u200b"
_UNLIMITED_CONTEXT = 32_768


class Vocabulary:
    """A model's tokenizer, chat template and context length."""

    def __init__(self, tokenizer: Any, model: Any) -> None:
        self.tokenizer = tokenizer
        tokenizer.chat_template = tokenizer.chat_template or _SCRIPT_TEMPLATE
        config = model.config.get_text_config()
        self.size: int = config.vocab_size
        self.context: int = getattr(config, "max_position_embeddings", _UNLIMITED_CONTEXT)
        special = {number: token.content for number, token in tokenizer.added_tokens_decoder.items() if token.special}
        ends = model.generation_config.eos_token_id
        listed = ends if isinstance(ends, list) else [ends]
        self.ends: list[int] = sorted({*special, *listed, tokenizer.eos_token_id} & set(range(self.size)))
        """Any special token ends a reply: small models often write the wrong one."""
        self._special = re.compile("|".join(map(re.escape, special.values())) or "(?!)")

    def encode(self, text: str) -> list[int]:
        """Return the tokens of plain text."""
        return list(self.tokenizer.encode(self._defuse(text), add_special_tokens=False))

    def decode(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False))

    def encode_prompt(self, prompt: Prompt) -> list[int]:
        """Return the tokens up to where the reply continues, or raise Stopped if they leave no room for one."""
        try:
            chat = self._render(prompt)
        except TemplateError:  # Some templates reject a system message.
            chat = self._render(replace(prompt, system="", user=f"{prompt.system}\n\n{prompt.user}"))
        tokens = self.tokenizer.encode(chat + self._defuse(prompt.prefill.rstrip(" ")), add_special_tokens=False)
        if len(tokens) >= self.context:
            raise Stopped(
                f"a prompt of {len(tokens):,} tokens does not fit the model's context of {self.context:,}",
                "Shorten the text, lower memory.tokens, or use a model with a longer context",
            )
        return list(tokens)

    @cached_property
    def unspoken(self) -> list[int]:
        """Tokens that derail a line of talk: capitals start a rant, and an inner quote would end the line."""
        pieces = self.tokenizer.batch_decode([[token] for token in range(min(self.size, len(self.tokenizer)))])
        return [token for token, piece in enumerate(pieces) if re.search(r'[A-Z]{2}| ["“]', piece)]

    def _render(self, prompt: Prompt) -> str:
        messages = [message | {"content": self._defuse(message["content"])} for message in prompt.messages()]
        options = {"add_generation_prompt": True, "tokenize": False, "enable_thinking": False}
        return str(self.tokenizer.apply_chat_template(messages, **options))

    def _defuse(self, text: str) -> str:
        """Keep text as text: break up what would be read as a special token, and replace lone surrogates."""
        text = text.encode(errors="replace").decode()
        return self._special.sub(lambda match: match[0][0] + _ZERO_WIDTH_SPACE + match[0][1:], text)
