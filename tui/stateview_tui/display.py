"""The one way by which text reaches the screen, so that nothing in a capture can act as markup or as an escape."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Final, NamedTuple, TypeAlias

from rich.style import Style
from rich.text import Text

from stateview.values.text import inert

Palette: TypeAlias = Mapping[str, Style]
"""The style of each tone."""

_LINK_META: Final = "cited"


class Link(NamedTuple):
    """Where Enter or a click leads."""

    kind: str
    """A kind that a pane lists, such as `record` or `plan`; or `call`, `suggestion`, `pane` or `key`."""
    target: Any


class Span(NamedTuple):
    text: str
    tone: str = "plain"
    link: Link | None = None


Part: TypeAlias = str | Span
Parts: TypeAlias = Sequence[Part]

good = partial(Span, tone="good")
bad = partial(Span, tone="bad")
warn = partial(Span, tone="warn")
muted = partial(Span, tone="muted")
strong = partial(Span, tone="strong")
accent = partial(Span, tone="accent")
keycap = partial(Span, tone="keycap")


def linked(text: str, link: Link) -> Span:
    return Span(text, "link", link)


def display(parts: Parts, palette: Palette, *, limit: int = 20_000, chosen: Link | None = None) -> Text:
    """Inert text of about `limit` characters at most. `chosen` is the link that Enter would follow."""
    text = Text(end="")
    for part in parts:
        words, tone, link = Span(part) if isinstance(part, str) else part
        style = palette["chosen" if link is not None and link == chosen else tone]
        text.append(inert(words[: limit + 1]), style + Style(meta={_LINK_META: link}) if link else style)
        limit -= len(words)
        if limit < 0:
            break
    return text


def link_under(style: Style) -> Link | None:
    """The link that `display` drew in this style, for a click."""
    link: Link | None = style.meta.get(_LINK_META)
    return link


def plain(parts: Parts) -> str:
    return "".join(part if isinstance(part, str) else part.text for part in parts)


def links_in(parts: Parts) -> Iterator[Link]:
    return (part.link for part in parts if isinstance(part, Span) and part.link)


def joined(groups: Iterable[Part | list[Part]], separator: Part = Span(" · ", "muted")) -> list[Part]:  # noqa: B008
    """The groups that are not empty, with the separator between them."""
    parts: list[Part] = []
    for group in groups:
        members = group if isinstance(group, list) else [group]
        if plain(members):
            parts += [separator, *members] if parts else members
    return parts
