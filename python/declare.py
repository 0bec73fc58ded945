"""Turns the C headers into a cffi module, so that the package cannot drift from them.

Usage: declare.py INCLUDE_FOLDER HEADER OUTPUT.py
"""

import re
import sys
from pathlib import Path

from cffi import FFI


def declarations(header: Path, folder: Path, seen: set[Path]) -> str:
    """The header's text after that of the motes headers it includes, in the C that cffi reads."""
    if header in seen:
        return ""
    seen.add(header)
    text = header.read_text(encoding="utf-8").replace("\\\n", "")
    included = re.findall(r"^#include <(motes/.*)>", text, re.MULTILINE)
    for unwanted in (
        r"(?s)/\*.*?\*/",
        r"(?s)#ifdef __cplusplus.*?#endif",
        r"(?m)^#.*",
        r"MOTES_\w*API\b|MOTES_PRINTF\(.*?\)",
    ):
        text = re.sub(unwanted, "", text)
    numbers = re.findall(r"(?m)^#define MOTES_\w+ \d+u?$", header.read_text(encoding="utf-8"))
    earlier = [declarations(folder / name, folder, seen) for name in included]
    return "\n".join([*earlier, *numbers, text])


def main(folder: str, header: str, output: str) -> None:
    ffi = FFI()
    ffi.cdef(declarations(Path(header), Path(folder), set()))
    ffi.set_source("motes._declarations", None)
    ffi.emit_python_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
