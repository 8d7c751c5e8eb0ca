"""What a command raises, and what it warns with."""
import sys
import warnings
from types import FrameType

from ._report import Report


class Error(Exception):
    """A command gave no whole answer. `status` is the library's word for why, such as "io_error"."""

    def __init__(self, message: str, status: str = "bad_input") -> None:
        super().__init__(message)
        self.status = status


class ArgumentError(Error):
    """An argument is missing, unknown or wrong; the program would exit with 2."""


class InputError(Error):
    """A file, a mapping or a DataFrame is wrong or cannot be read; the program would exit with 1."""


class PartialInputError(InputError):
    """Some of the input is bad. `report` is the answer for the rest."""

    report: Report


class TcoWarning(UserWarning):
    """What the program would print on standard error beside its answer."""


def warn(message: str) -> None:
    """Python shows a warning once for each line that causes it, so that line must be the caller's."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, TcoWarning, stacklevel=level)
