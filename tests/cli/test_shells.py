"""The man page under mandoc, and the completion scripts in the real shells."""

import os
import pty
import re
import select
import shlex
import shutil
import subprocess

from harness import Case

# What is typed, and the whole of what Tab then offers.
CASES = {
    "motes ru": ["run"],
    "motes --v": ["--version"],
    "motes run --checkp": ["--checkpoint", "--checkpoint-every"],
    "motes run --up ": ["y", "z"],
    "motes run clock.yaml --isa s": ["scalar", "sse2"],
    "motes run --threads ": [],
    "motes init --from fi": ["fireworks"],
    "motes completion z": ["zsh"],
    "motes run fo": ["fountain.yaml"],
    "motes play --frame-times cl": ["clock.yaml"],
}

# Tab records what the completion system offers, and then ends the line with a mark.
ZSH_SETUP = r"""
PS1= fpath=($PWD $fpath); autoload -U compinit; compinit -u -D
compadd() {
    local -a found
    if (( ${@[(I)-[ADO]]} )); then builtin compadd "$@"; return; fi
    builtin compadd -O found "$@"; print -l -- $found >> offered; builtin compadd "$@"
}
offer() { : > offered; zle complete-word; BUFFER='print DO""NE'; zle accept-line }
zle -N offer; bindkey '^I' offer; unsetopt auto_list; print DO""NE
"""


class Shells(Case):
    def tool(self, name):
        if not shutil.which(name) and not os.environ.get("MOTES_REQUIRE_SHELLS"):
            self.skipTest(f"{name} is not installed")
        return name

    def output_of(self, *command):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder / "home")}
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def save(self, line, name):
        (self.folder / name).write_text(self.motes(line)[0])

    def options_in_help(self):
        commands = re.findall(r"^  ([a-z]+) ", self.motes("--help")[0], re.MULTILINE)
        self.assertIn("run", commands)
        return {
            command: re.findall(r"^  (--[a-z-]+)", self.motes(f"{command} --help")[0], re.MULTILINE)
            for command in commands
        }

    def check_offers(self, offers):
        options = self.options_in_help()
        cases = {f"motes {command} --": names for command, names in options.items()}
        for typed, expected in {**CASES, **cases}.items():
            with self.subTest(typed):
                self.assertEqual(sorted(set(offers(typed))), sorted(expected))

    def test_the_man_page_is_clean_and_has_every_option(self):
        self.save("man", "motes.1")
        faults = subprocess.run(
            [self.tool("mandoc"), "-Tlint", "-Wwarning", self.folder / "motes.1"],
            capture_output=True,
            text=True,
            check=False,
        ).stdout.splitlines()
        # A date would make each build differ from the last.
        self.assertEqual([fault for fault in faults if "missing date" not in fault], [])
        page = re.sub(".\b", "", self.output_of("mandoc", "-Tascii", "-Owidth=200", "motes.1"))
        parts = dict(
            re.findall(r"^   motes (\w+)(.*?)(?=^ {0,3}\S)", page, re.MULTILINE | re.DOTALL)
        )
        for command, options in self.options_in_help().items():
            self.assertEqual(
                re.findall(r"^ {7}(--[a-z-]+)", parts[command], re.MULTILINE)[: len(options)],
                options,
            )
        self.assertIn("--out 'out/f.####.usdc' \\\n", parts["run"])

    def test_bash(self):
        self.save("completion bash", "script")

        def offers(typed):
            words = re.split(" |(=)", typed)
            words = [word for word in words if word is not None]
            # `-o default` asks for readline's own completion of files.
            return self.output_of(
                self.tool("bash"),
                "-c",
                f"""source ./script; COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
                compopt() {{ COMPREPLY+=($(compgen -f -- {shlex.quote(words[-1])})); }}
                _motes; echo "${{COMPREPLY[@]}}" """,
            ).split()

        self.check_offers(offers)
        self.assertEqual(offers("motes run --isa=ne"), ["neon"])

    def test_fish(self):
        self.save("completion fish", "script")

        def offers(typed):
            command = f"function motes; end; source script; complete -C '{typed}'"
            lines = self.output_of(self.tool("fish"), "--no-config", "-c", command).splitlines()
            # fish also offers names that only resemble what is typed.
            words = [line.split("\t")[0] for line in lines]
            return [word for word in words if word.startswith(typed.split(" ")[-1])]

        self.check_offers(offers)

    def test_zsh(self):
        self.save("completion zsh", "_motes")
        (self.folder / "setup").write_text(ZSH_SETUP)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        shell = subprocess.Popen(
            [self.tool("zsh"), "-fi"],
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "TERM": "vt100"},
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)

        def press(keys):
            os.write(ours, keys.encode())
            screen = b""
            while b"DONE" not in screen:
                self.assertTrue(select.select([ours], [], [], 60)[0], screen)
                screen += os.read(ours, 4096)

        def offers(typed):
            press(typed + "\t")
            return self.read("offered").decode().split()

        press("source ./setup\n")
        self.check_offers(offers)

    def test_bad_usage(self):
        self.refuses("completion csh", "bash, zsh or fish, not 'csh'")
        for line in ["man", "completion bash"]:
            self.assertIn("no JSON form", self.json(line, status=2)["error"])
