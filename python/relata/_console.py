"""Where a command's output goes: tables are kept, and notices and progress go to standard error."""

import os
import sys
from pathlib import Path

from ._results import Result, TableParts


class Console:
    def __init__(self) -> None:
        self.interactive = sys.stderr.isatty() or "ipykernel" in sys.modules
        self.error: BaseException | None = None  # raised by one of these methods, while the library was calling it
        self.table: Result | None = None
        self._asides: list[Result] = []
        self._prose: list[str] = []
        self._stored: tuple[Path, int] | None = None
        self._bar_width = 0

    def result(self, parts: TableParts) -> None:
        self.table = Result.from_parts(parts)

    def aside(self, parts: TableParts) -> None:
        if parts[2]:
            self._asides.append(Result.from_parts(parts))

    def prose(self, text: str) -> None:
        self._prose.append(text)

    def notice(self, text: str) -> None:
        self.erase_bar()
        print(text, file=sys.stderr)

    def stored(self, place: tuple[bytes, int]) -> None:
        self._stored = Path(os.fsdecode(place[0])), place[1]

    def draw(self, bar: str) -> None:
        self._bar_width = max(self._bar_width, len(bar)) if self.interactive else 0
        print(bar, end="", file=sys.stderr, flush=True)

    def erase_bar(self) -> None:
        if self._bar_width:
            print(f"\r{'':{self._bar_width}}\r", end="", file=sys.stderr, flush=True)
        self._bar_width = 0

    def collected(self) -> Result:
        table = Result() if self.table is None else self.table
        table.title = "\n\n".join(filter(None, [*self._prose, table.title]))
        table.asides, table.stored = self._asides, self._stored
        return table
