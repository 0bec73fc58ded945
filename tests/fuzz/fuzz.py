"""Fuzzes motes' readers, in a build that was configured with -DMOTES_FUZZ=ON.

BUILD/fuzz/READER keeps the inputs that reach new code, for the next run with --seconds.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import seeds


def fuzz(build, reader, inputs, scratch, options):
    """Returns libFuzzer's output, and whether it found nothing."""
    first = scratch / reader
    first.mkdir()
    for number, content in enumerate(inputs):
        (first / str(number)).write_bytes(content)
    words = scratch / f"{reader}.dict"
    words.write_text(seeds.dictionary(reader))
    kept = build / "fuzz" / reader
    kept.mkdir(parents=True, exist_ok=True)
    if options.seconds:
        extent = [f"-max_total_time={options.seconds}", kept]
    else:
        extent = [f"-runs={options.runs}", "-seed=1"]
    command = [build / "motes_fuzz", f"--reader={reader}", f"--folder={scratch}", f"-dict={words}"]
    command += ["-rss_limit_mb=2000", "-timeout=60", "-close_fd_mask=2", "-print_final_stats=1"]
    command += [f"-artifact_prefix={kept}-", *extent, first]
    environment = {"ASAN_OPTIONS": "allocator_may_return_null=1", **os.environ}
    done = subprocess.run(
        command, env=environment, stderr=subprocess.PIPE, errors="replace", check=False
    )
    return done.stderr, done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("readers", nargs="*", help="default: all")
    parser.add_argument("--seconds", type=int, help="for each reader")
    parser.add_argument("--runs", type=int, default=1000, help="or this many, from a fixed seed")
    options = parser.parse_args()
    build = options.build.resolve()
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        inputs = seeds.make(build / "motes", Path(folder))
        if unknown := set(options.readers) - set(inputs):
            parser.error(f"no reader {', '.join(unknown)}; there are {', '.join(inputs)}")
        for reader in options.readers or inputs:
            output, clean = fuzz(build, reader, inputs[reader], Path(folder), options)
            summary = re.search(r"Done (\d+ runs in .*)", output)
            report = re.sub(r"(?m)^#\d+\t.*\n", "", output)
            print(f"{reader}: {summary[1] if clean and summary else report}", flush=True)
            failed = failed or not clean
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
