"""Plants one fault of each kind in a small tree, and expects the checker to name it."""

import unittest

from check_layers import MOST_MODULES, faults_in


def defines(name: str, body: str = "") -> str:
    return f"void {name}(void) {{\n    {body}\n}}\n"


def includes(module: str) -> str:
    return f'#include "{module}.h"\n'


SOUND = {
    "base/memory.h": "",
    "time/clock.h": includes("base/memory"),
    "particles/pool.h": includes("base/memory"),
    "step/pass.h": includes("particles/pool"),
    "step/pass.c": includes("step/pass") + defines("motes_run_pass"),
    "world/world.c": includes("step/pass") + defines("motes_world_step", "motes_run_pass();"),
    "io/util/text.c": defines("motes_read_text"),
    "cli/main.c": includes("base/memory") + defines("main", "motes_world_step();"),
}


def faults_with(planted: dict[str, str]) -> list[str]:
    return list(faults_in(SOUND | planted))


class CheckLayers(unittest.TestCase):
    def test_a_sound_tree_has_no_faults(self) -> None:
        self.assertEqual(faults_with({}), [])

    def test_an_include_of_a_higher_layer(self) -> None:
        faults = faults_with({"particles/spin.c": includes("step/pass")})
        self.assertEqual(faults, ["particles/spin may not use step/pass"])

    def test_an_include_of_a_layer_of_the_same_rank(self) -> None:
        faults = faults_with({"particles/spin.c": includes("time/clock")})
        self.assertEqual(faults, ["particles/spin may not use time/clock"])

    def test_a_call_upward_needs_no_include_to_be_seen(self) -> None:
        for name in ("step/tile.c", "step/tile.h"):
            faults = faults_with({name: defines("motes_step_tile", "motes_world_step();")})
            self.assertEqual(faults, ["step/tile may not use world/world"])

    def test_a_name_in_a_comment_or_string_is_no_call(self) -> None:
        body = '/* motes_world_step() */ puts("motes_world_step()");'
        self.assertEqual(faults_with({"step/tile.c": defines("motes_step_tile", body)}), [])

    def test_the_core_calling_an_outer_layer(self) -> None:
        faults = faults_with({"world/load.c": defines("motes_load", "motes_read_text();")})
        self.assertEqual(faults, ["world/load may not use io/util/text"])

    def test_an_outer_layer_including_the_inside_of_the_core(self) -> None:
        faults = faults_with({"cli/run.c": includes("step/pass")})
        self.assertEqual(faults, ["cli/run may not use step/pass"])

    def test_a_cycle_through_an_include_and_a_call(self) -> None:
        faults = faults_with(
            {
                "step/a.h": includes("step/b"),
                "step/a.c": defines("motes_a"),
                "step/b.h": "",
                "step/b.c": defines("motes_b", "motes_a();"),
            }
        )
        self.assertEqual(faults, ["a cycle: step/a -> step/b -> step/a"])

    def test_a_module_in_no_layer(self) -> None:
        self.assertEqual(faults_with({"misc/odds.c": ""}), ["misc/odds is in no layer"])

    def test_a_folder_with_too_many_modules(self) -> None:
        full = {f"query/m{n}.{end}": "" for n in range(MOST_MODULES) for end in "ch"}
        self.assertEqual(faults_with(full), [])
        faults = faults_with(full | {"query/extra.c": ""})
        self.assertEqual(faults, [f"query has {MOST_MODULES + 1} modules"])

    def test_a_default_must_report_a_failure(self) -> None:
        def with_default(statement: str) -> list[str]:
            body = f"switch (x) {{\n    default:\n        {statement}\n    }}"
            return faults_with({"step/tile.c": defines("motes_step_tile", body)})

        silent = ["step/tile.c has a switch with a silent default"]
        self.assertEqual(with_default("break;"), silent)
        self.assertEqual(with_default("/* an error */ break;"), silent)
        self.assertEqual(with_default("return MOTES_ERROR_ARGUMENT;"), [])
