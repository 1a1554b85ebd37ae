"""Measures the migration rules on the safe and unsafe cases in the tests of squawk and strong_migrations.

Each case is a new migration in a project that avoids locks. It counts as reported
when an issue gates. A squawk case tests one hazard, so only the rules for that hazard count there.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import harness

LOCK_RULES = ("table-lock", "table-rewrite")
REMOVAL_RULES = ("destructive-migration", "removed-column-in-use")
ALL_RULES = (*LOCK_RULES, *REMOVAL_RULES, "required-column-without-default")
SQUAWK_RULES = {
    "adding_required_field": ("required-column-without-default",),
    "adding_field_with_default": ("table-rewrite",),
    "changing_column_type": ("table-rewrite",),
    "adding_not_null_field": LOCK_RULES,
    "adding_foreign_key_constraint": LOCK_RULES,
    "adding_primary_key_constraint": LOCK_RULES,
    "constraint_missing_not_valid": LOCK_RULES,
    "disallow_unique_constraint": LOCK_RULES,
    "require_concurrent_index_creation": LOCK_RULES,
    "ban_drop_column": REMOVAL_RULES,
}
STRONG_MIGRATIONS_TOPICS = [
    "add_check_constraint",
    "add_column",
    "add_exclusion_constraint",
    "add_foreign_key",
    "add_index",
    "add_reference",
    "add_unique_constraint",
    "change_column",
    "change_column_null",
    "remove_column",
]
EARLIER_MIGRATION = "CREATE INDEX CONCURRENTLY earlier ON earlier (id);\n"


@dataclass(frozen=True)
class Case:
    name: str
    is_unsafe: bool
    rules: tuple[str, ...]
    base: dict[str, str]
    head: dict[str, str]


def read_file(repository: Path, path: str) -> str:
    return harness.run_git(repository, "show", f"HEAD:{path}")


def list_squawk_cases(repository: Path) -> Iterator[Case]:
    for topic, rules in SQUAWK_RULES.items():
        tests = read_file(repository, f"crates/squawk_linter/src/rules/{topic}.rs").partition("#[cfg(test)]")[2]
        for name, body in re.findall(r"fn (\w+)\(\) \{(.*?)\n    \}", tests, re.DOTALL):
            scripts = re.findall(r'r#"(.*?)"#', body, re.DOTALL)
            if len(scripts) == 1 and ("lint_ok" in body) != ("lint_errors" in body):
                base = {"migrations/1.sql": EARLIER_MIGRATION}
                yield Case(f"{topic}/{name}", "lint_errors" in body, rules, base, {"migrations/2.sql": scripts[0]})


def list_strong_migrations_cases(repository: Path) -> Iterator[Case]:
    schema = read_file(repository, "test/support/active_record.rb")
    base = {"db/schema.rb": schema, "db/migrate/1.sql": EARLIER_MIGRATION}
    for topic in STRONG_MIGRATIONS_TOPICS:
        sources = read_file(repository, f"test/migrations/{topic}.rb")
        classes = {
            match[1]: match[0] for match in re.finditer(r"^class (\w+).*?^end", sources, re.DOTALL | re.MULTILINE)
        }
        tests = read_file(repository, f"test/{topic}_test.rb")
        labels: dict[str, str] = {}
        for body in re.findall(r"^  def test_.*?^  end", tests, re.DOTALL | re.MULTILINE):
            # The first assertion of a test that branches is for PostgreSQL. Other settings change what is safe.
            assertion = re.search(r"assert_(safe|unsafe) (\w+)", body)
            if assertion and not re.search(r"skip unless m|with_\w+|safe_by_default|direction: :down", body):
                labels.setdefault(assertion[2], assertion[1])
        for name, label in labels.items():
            if name in classes:
                yield Case(name, label == "unsafe", ALL_RULES, base, {"db/migrate/2_change.rb": classes[name]})


def is_gated(binary: Path, case: Case) -> bool:
    with harness.create_repository(case.base, case.head) as repository:
        issues = harness.find_gating_issues(binary, repository, "api-compatibility")
    return any(issue["ruleId"] in case.rules for issue in issues)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("squawk", type=Path, help="a clone of sbdchd/squawk")
    parser.add_argument("strong_migrations", type=Path, help="a clone of ankane/strong_migrations")
    options = parser.parse_args()
    corpora = {
        "squawk": list_squawk_cases(options.squawk),
        "strong_migrations": list_strong_migrations_cases(options.strong_migrations),
    }
    rows: list[list[object]] = []
    for corpus, cases in corpora.items():
        counts: Counter[tuple[bool, bool]] = Counter()
        for case in cases:
            is_reported = is_gated(options.binary.resolve(), case)
            counts[case.is_unsafe, is_reported] += 1
            if is_reported != case.is_unsafe:
                print("missed" if case.is_unsafe else "false alarm", case.name)
        found, missed, false_alarms = counts[True, True], counts[True, False], counts[False, True]
        precision, recall = found / max(found + false_alarms, 1), found / max(found + missed, 1)
        rows.append([corpus, found + missed, counts.total() - found - missed, f"{precision:.0%}", f"{recall:.0%}"])
    harness.print_table(["Tests of", "Unsafe", "Safe", "Precision", "Recall"], rows)


if __name__ == "__main__":
    main()
