"""HTML in which every string is text unless it was built here, so no name can become markup."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True, slots=True)
class Html:
    source: str


Content = Html | str | Iterable["Content"]


def tag(name: str, /, *children: Content, **attributes: str) -> Html:
    """`tag("p.note", …)` is a paragraph of the class `note`."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    opening = name + "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    closing = "" if name in ("img", "meta") else f"</{name}>"
    return Html(f"<{opening}>{_source(children)}{closing}")


def table(headings: Iterable[str], rows: Iterable[Iterable[Content]]) -> Html:
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows)
    return tag("div.scrolls", tag("table", tag("tr", (tag("th", each) for each in headings)), body))


def _source(content: Content) -> str:
    if isinstance(content, Html):
        return content.source
    return escape(content) if isinstance(content, str) else "".join(map(_source, content))
