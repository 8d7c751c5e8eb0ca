"""The one call into libtco-commands."""
import ctypes
import json
import os
import threading
from typing import Any

_STOP_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)
_LIBRARY = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "lib", "libtco-commands.so"))
_LIBRARY.tco_run_json_with.argtypes = [ctypes.c_char_p, ctypes.c_void_p, _STOP_CALLBACK, ctypes.c_void_p]
_LIBRARY.tco_run_json_with.restype = ctypes.c_void_p  # a c_char_p could not be freed
_LIBRARY.tco_free.argtypes = [ctypes.c_void_p]
_LIBRARY.tco_free.restype = None
_LIBRARY.tco_version.restype = ctypes.c_char_p


def version() -> str:
    return str(_LIBRARY.tco_version(), "ascii")


def call(request: dict[str, Any]) -> str:
    """The reply's JSON. Python handles Ctrl-C only in its main thread, so another one does the work."""
    text = json.dumps(request, ensure_ascii=False).encode(errors="surrogateescape")
    replies: list[bytes] = []
    stop, done = threading.Event(), threading.Event()

    def work() -> None:
        reply = None
        try:
            reply = _LIBRARY.tco_run_json_with(text, None, _STOP_CALLBACK(lambda _: stop.is_set()), None)
            replies.append(ctypes.c_char_p(reply).value or b"")
        finally:
            _LIBRARY.tco_free(reply)
            done.set()

    threading.Thread(target=work, name="tco", daemon=True).start()
    try:
        done.wait()
    finally:
        stop.set()
        done.wait()
    if not any(replies):
        raise MemoryError("tco ran out of memory")
    return replies[0].decode(errors="replace")
