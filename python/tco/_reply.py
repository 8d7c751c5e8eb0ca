"""Turns the library's reply into a report, an exception or a warning."""
import json
from collections.abc import Iterable
from typing import Any

from . import _library
from ._errors import ArgumentError, InputError, PartialInputError, warn
from ._report import Report

_BAD_INPUT, _BAD_ARGUMENTS = 1, 2
OVERLAYS = "overlays"  # the key for the one output that is a list, that of `prices import`


def answer(request: dict[str, Any], temporary_folders: Iterable[str] = ()) -> Report:
    text = _library.call(request | {"full_reply": True})
    for folder in temporary_folders:
        text = text.replace(folder + "/", "")
    reply = json.loads(text)
    status, messages, output = reply["exit_status"], reply["messages"], reply["output"]
    output = {OVERLAYS: output} if isinstance(output, list) else output
    if list(output) == ["error"]:
        why = output["error"]["status"]
        kind = ArgumentError if status == _BAD_ARGUMENTS else InputError
        raise MemoryError(*messages) if why == "no_memory" else kind("\n".join(messages), why)
    report = Report(output, status, messages, reply.get("formats"))
    if status == _BAD_INPUT:
        faults = messages + [warning["message"] for warning in report.get("warnings", [])]
        error = PartialInputError("\n".join([*faults, "The answer for the rest is in this exception's `report`."]))
        error.report = report
        raise error
    if messages:
        warn("\n".join(messages))
    return report
