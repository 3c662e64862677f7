"""Valid YAML that cuts its author's text: at a `#`, at a comma inside brackets, or after a `!`."""

import re
from collections.abc import Iterator
from itertools import pairwise

import yaml

_QUOTE = "If it is one text, put it in quotes"


class Traps:
    """Finds them in the nodes of one file."""

    def __init__(self, text: str) -> None:
        self._lines = [*re.split("\r\n|[\r\n\x85\u2028\u2029]", text), ""]

    def within(self, node: yaml.Node, key: object) -> Iterator[tuple[yaml.Node, str]]:
        """Yield each place where this node, under this key, lost text, and what to tell its author."""
        if node.tag.startswith("!"):
            yield node, f"{node.tag!r} is read as a YAML tag, and left out. If it is text, put the whole in quotes"
        if isinstance(node, yaml.ScalarNode):
            if not node.style and (comment := self._text_as_comment(node)):
                yield node, f"{comment[:40]!r} is read as a comment, which leaves {node.value[-40:]!r}. {_QUOTE}"
        elif isinstance(node, yaml.SequenceNode) and node.flow_style:
            yield from self._split_items(node.value, key)
        elif isinstance(node, yaml.MappingNode) and node.flow_style:
            for (_, value), (name, _) in pairwise(node.value):
                if _is_plain(value) and _is_plain(name) and not self._after(name).lstrip().startswith(":"):
                    yield name, _split(value, name)

    def _after(self, node: yaml.Node) -> str:
        return str(self._lines[node.end_mark.line][node.end_mark.column :])

    def _text_as_comment(self, node: yaml.ScalarNode) -> str:
        """A meant comment has a space after its mark or several before, or follows a number or a whole sentence."""
        rest, value = self._after(node), node.value
        if not rest.startswith(" #") or re.fullmatch(r"(?i)[-\d.]+|true|false|null|.*[.?!]", value):
            return ""
        goes_on = " " in value and re.fullmatch(r" # (\d.*|[^A-Z].*[.?!])\s*", rest)
        return rest.strip() if re.match(r" #\w", rest) or goes_on else ""

    def _split_items(self, items: list[yaml.Node], key: object) -> Iterator[tuple[yaml.Node, str]]:
        pairs = [(one, other) for one, other in pairwise(items) if _is_plain(one) and _is_plain(other)]
        is_spaced = any(not re.match(r",\S", self._after(one)) for one in items[:-1])
        for one, other in pairs:
            in_number = one.value[-1:].isdigit() and re.match(r",\d", self._after(one))
            is_grouped = re.match(r"0\d\d\b", other.value) or (
                re.match(r"\d{3}\b", other.value) and not one.value.isdigit()
            )
            in_phrase = key == "options" and one.value[:1].isupper() and other.value.partition(" ")[0].islower()
            if (in_number and (is_spaced or is_grouped)) or in_phrase:
                yield other, _split(one, other)
                return


def _is_plain(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _split(one: yaml.Node, other: yaml.Node) -> str:
    return f"the comma makes two items of {one.value[-40:]!r} and {other.value[:40]!r}. {_QUOTE}"
