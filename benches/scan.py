"""Times an audit of one large change against Semgrep's diff scan and `ast-grep scan`, on the same files."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness

OFFLINE_ENV = {"SEMGREP_SEND_METRICS": "off", "SEMGREP_ENABLE_VERSION_CHECK": "0"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("clone", type=Path, help="a clone of scrapy/scrapy")
    parser.add_argument("--base", default="15885a8db")
    parser.add_argument("--head", default="11079cb1c")
    parser.add_argument("--semgrep", type=Path, nargs=2, metavar=("PROGRAM", "RULES"), help="rules in one file")
    parser.add_argument("--ast-grep", type=Path, nargs=2, metavar=("PROGRAM", "CONFIG"), help="an sgconfig.yml")
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        # The other tools need a working tree, and Semgrep checks out the base commit in it temporarily.
        checkout = Path(directory, "checkout")
        harness.run_git(
            Path(directory), "clone", "--quiet", "--shared", "--no-checkout", str(options.clone.resolve()), "checkout"
        )
        harness.run_git(checkout, "checkout", "--quiet", "--detach", options.head)
        files = harness.run_git(checkout, "diff", "--name-only", "--diff-filter=d", options.base, "HEAD").splitlines()
        print(f"{len(files)} added or changed files\n")
        revisions = ["--base", options.base, "--head", options.head]
        tools: dict[str, harness.Command] = {
            "Tribunal": [options.binary.resolve(), "audit", *revisions, "--out-dir", f"{directory}/results"]
        }
        if options.semgrep:
            program, rules = (path.absolute() for path in options.semgrep)
            offline_flags = ["--metrics=off", "--disable-version-check", "--quiet", "--json"]
            tools["Semgrep"] = [program, "scan", *offline_flags, "--config", rules, "--baseline-commit", options.base]
        if options.ast_grep:
            program, config = (path.absolute() for path in options.ast_grep)
            tools["ast-grep"] = [program, "scan", "--config", config, "--json", *files]

        def generate_rows() -> Iterator[list[str]]:
            measurements = harness.measure_medians(list(tools.values()), checkout, options.runs, env=OFFLINE_ENV)
            for name, measurement in zip(tools, measurements):
                times = [harness.format_duration(measurement.seconds), harness.format_duration(measurement.cpu_seconds)]
                yield [
                    name,
                    *times,
                    f"{measurement.megabytes:.0f} MB",
                    f"{measurement.seconds / measurements[0].seconds:.1f}",
                ]

        harness.print_table(["Tool", "Wall", "CPU", "Peak memory", "Wall relative to Tribunal"], generate_rows())


if __name__ == "__main__":
    main()
