"""Times an audit whose test command is a no-op, in a generated repository with one changed file.

The time is all overhead: the built-in checks, exporting the revision, starting the sandbox and deleting the export.
"""

import argparse
import random
import sys
from pathlib import Path

import harness

TARGET_SECONDS = 0.3
FILES_PER_DIRECTORY = 12


def generate_modules(module_count: int) -> dict[str, str]:
    """Returns `module_count` modules of varying size, about 4 KiB on average."""
    rng = random.Random(1)
    files = {}
    for index in range(module_count):
        directory_index = index // FILES_PER_DIRECTORY
        names = (f"{rng.getrandbits(32):x}" for _ in range(1 + int(rng.expovariate(1 / 70))))
        source = "".join(f"def scale_{name}(value):\n    return value * 0x{name}\n\n" for name in names)
        files[f"package_{directory_index // FILES_PER_DIRECTORY}/part_{directory_index}/module_{index}.py"] = source
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()

    files = generate_modules(options.files)
    path, source = next(iter(files.items()))
    with harness.create_repository(files, {path: f"{source}LIMIT = 1\n"}) as root:
        harness.run_git(root, "gc", "--quiet")  # A clone's objects are packed.
        without_tests = harness.measure_median([options.binary, "audit"], root, options.runs, allowed_exit_codes=[0])
        with_tests = harness.measure_median(
            [options.binary, "audit", "--test-command", "true"], root, options.runs, allowed_exit_codes=[0]
        )
    if "passes on head" not in with_tests.output:
        sys.exit(f"the test command did not run:\n{with_tests.output}")

    print(f"{len(files)} files, {sum(map(len, files.values())) / 2**20:.0f} MiB\n")
    rows = [("no test command", without_tests), ("`--test-command true`", with_tests)]
    cells = (
        [name, harness.format_duration(measurement.seconds), harness.format_duration(measurement.cpu_seconds)]
        for name, measurement in rows
    )
    harness.print_table(["Audit", "Wall", "CPU"], cells)
    return int(with_tests.seconds >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
