"""An emitter's rules: reading and replacing them, and saying where they are at fault."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ._errors import ArgumentError
from ._library import check, decode, encode, ffi, lib, new_def, unknown

BLOCKS = [decode(lib.motes_rule_block_name(block)) for block in range(lib.MOTES_RULE_BLOCKS)]
_PLACE = re.compile(r": rules: \w+ (\d+):(\d+): ")


class RuleFault(NamedTuple):
    """A rule that has given particles a value that is not finite, so that they were removed."""

    emitter: str | int  # its place in World.emitters, if it has no name
    block: str
    particles: int


def place_in_rule(message: str) -> str:
    """Rewords the library's "KEY: rules: step 2:7: ...", whose line and column are the rule's."""
    return _PLACE.sub(r", line \1, column \2: ", message, count=1)


def _emitter_def(world: Any, emitter: int) -> Any:
    found = new_def("motes_emitter_def")
    check(lib.motes_emitter_get(world, [emitter], found))
    return found


def rules_of(world: Any, emitter: int) -> dict[str, str]:
    owner, found = _emitter_def(world, emitter), new_def("motes_rules_def")
    if owner.rules.id:
        check(lib.motes_rules_get(world, owner.rules, found))
    return {block: text for block in BLOCKS if (text := decode(getattr(found, block)))}


def _compile(world: Any, effect: Any, blocks: Mapping[str, str], emitter: str) -> int:
    wanted, made = new_def("motes_rules_def"), ffi.new("motes_rules *")
    wanted.effect = effect
    texts = {block: ffi.new("char[]", encode(text)) for block, text in blocks.items()}
    for block, text in texts.items():
        setattr(wanted, block, text)
    try:
        check(lib.motes_rules_add(world, wanted, made))
    except ArgumentError as error:
        key = f"emitters.{emitter}.rules.{decode(lib.motes_error_field())}".rstrip(".")
        error.args = (place_in_rule(f"{key}: {error}"),)
        raise
    return int(made.id)


def replace_rules(world: Any, emitter: int, name: str, blocks: Mapping[str, str | None]) -> None:
    for block, text in blocks.items():
        if block not in BLOCKS:
            raise ArgumentError(unknown("block", block, BLOCKS))
        if not isinstance(text, str | None):
            raise TypeError(f"the {block} rule must be a str, not {type(text).__name__}")
    given = {block: text for block, text in blocks.items() if text}
    owner = _emitter_def(world, emitter)
    unused = owner.rules.id
    owner.rules.id = _compile(world, owner.effect, given, name) if given else 0
    try:
        check(lib.motes_emitter_set(world, [emitter], owner))
    except Exception:
        unused = owner.rules.id
        raise
    finally:
        if unused:
            lib.motes_rules_remove(world, [unused])  # they stay if another emitter has them


def faults_of(world: Any, emitters: Iterable[tuple[int, str]]) -> Iterator[RuleFault]:
    """`emitters` are the world's handles and names, in order."""
    stats = ffi.new("motes_emitter_stats *", (ffi.sizeof("motes_emitter_stats"),))
    for place, (handle, name) in enumerate(emitters):
        check(lib.motes_emitter_get_stats(world, [handle], stats))
        for block, particles in zip(BLOCKS, stats.rule_faults, strict=True):
            if particles:
                yield RuleFault(name or place, block, particles)
