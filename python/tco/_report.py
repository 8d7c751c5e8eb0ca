"""A command's answer: a dict of its JSON that shows itself as the text report, or in a notebook as the page."""
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Record = dict[str, Any]

# The frame keeps the page's styles from the notebook, and runs no script. The handler is the notebook's own, and
# makes the frame as high as the page.
_FRAME = ('<iframe title="tco report" sandbox="allow-same-origin" style="width:100%;height:40rem;border:0" '
          'onload="const page = this.contentDocument.documentElement; '
          "new ResizeObserver(() => this.style.height = page.offsetHeight + 1 + 'px').observe(page)\" "
          'srcdoc="{}"></iframe>')


def _find_tables(members: Record, prefix: str) -> Iterator[tuple[str, list[Record]]]:
    for key, value in members.items():
        if isinstance(value, dict):
            yield from _find_tables(value, f"{prefix}{key}.")
        elif isinstance(value, list) and (not value or isinstance(value[0], dict)):
            yield prefix + key, value


class Report(dict[str, Any]):
    """The keys are those of the command's JSON, and `messages` has its lines for standard error."""

    def __init__(self, output: Mapping[str, Any], exit_status: int = 0, messages: Sequence[str] = (),
                 formats: Mapping[str, str] | None = None) -> None:
        super().__init__(output)
        self.exit_status = exit_status
        self.messages = list(messages)
        self._formats = formats or {}

    @property
    def passed(self) -> bool:
        """False where a limit such as `budget` is broken, or could not be tested."""
        return self.exit_status == 0

    @property
    def tables(self) -> dict[str, list[Record]]:
        """Each list of records by its path, such as "recommendation.moves". `pandas.DataFrame()` takes one."""
        return dict(_find_tables(self, ""))

    @property
    def html(self) -> str | None:
        """The whole page, to save or mail. None where the result is a file or text, as a scenario or a query is."""
        return self._formats.get("html")

    def __repr__(self) -> str:
        text: str = self.get("text") or self._formats.get("table") or json.dumps(self, indent=2, ensure_ascii=False)
        return text.removesuffix("\n")

    def _repr_html_(self) -> str | None:
        return self.html and _FRAME.format(self.html.replace("&", "&amp;").replace('"', "&quot;"))
