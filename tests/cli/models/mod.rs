//! Model and command reviewers.

#[cfg(unix)]
mod agents;
mod assignment;
#[cfg(unix)]
mod commands;
mod context;
mod cost;
mod coverage;
mod duplicates;
mod evidence;
mod external;
mod failure;
mod live;
mod responses;
pub mod server;
mod triggers;
mod verification;

use serde_json::{Value, json};

use crate::support::Project;

const BEFORE: &str =
    "def average(values):\n    if not values:\n        return 0\n    return sum(values) / len(values)\n";
const AFTER: &str = "def average(values):\n    return sum(values) / len(values)\n";

/// Creates a project with `policy` whose trivial change removes a guard. No built-in check detects it.
fn create_removed_guard_project(policy: &str) -> Project {
    let project = Project::with_files(&[("stats.py", BEFORE), (".tribunal/config.toml", policy)]);
    project.commit_files(&[("stats.py", AFTER)]);
    project
}

/// Returns `line_count` lines of Python, each of which contains `name` and its index.
fn generate_source(name: &str, line_count: usize) -> String {
    (0..line_count).map(|index| format!("{name}_{index}_end = {index}\n")).collect()
}

/// Returns the finding that describes the change from `BEFORE` to `AFTER`.
fn build_division_finding() -> Value {
    json!({
        "filePath": "stats.py", "lineRange": "L2-L2", "quote": "return sum(values) / len(values)",
        "description": "An empty list now divides by zero.", "ruleId": "division-by-zero",
        "severity": "CRITICAL", "confidence": 0.95,
    })
}

const PAGE_QUOTE: &str = "return items[start : start + size + 1]";
const PAGE_DESCRIPTION: &str = "The slice has one item too many, so each page repeats the first item of the next.";

/// Creates a project whose change adds an off-by-one to `paging.py`. The path is sensitive, so every persona runs.
fn create_paging_project(policy: &str) -> Project {
    let build_source = |statement| {
        format!(
            "from limits import clamp_size\n\n\ndef get_page(items, number, size):\n    size = clamp_size(size)\n    \
             start = number * size\n    {statement}\n"
        )
    };
    let project = Project::with_files(&[
        (".tribunal/config.toml", &format!("[paths]\nsensitive = ['paging.py']\n{policy}")),
        ("paging.py", &build_source("return items[start : start + size]")),
        ("limits.py", "def clamp_size(size):\n    # Leaves room for a sentinel.\n    return min(size, 50) - 1\n"),
        (
            "views.py",
            "from paging import get_page\n\n\ndef list_orders(orders):\n    return get_page(orders, 0, 20)[:-1]\n",
        ),
        ("mailer.rb", "def deliver(message)\n  return if message.empty?\nend\n"),
        ("tests/test_paging.py", "def test_get_page():\n    assert get_page([], 0, 5) == []\n"),
    ]);
    project.commit_files(&[("paging.py", &build_source(PAGE_QUOTE))]);
    project
}

fn build_paging_finding() -> Value {
    server::build_model_finding("paging.py", PAGE_QUOTE, "off-by-one", PAGE_DESCRIPTION)
}

/// Returns `finding` with `fields` added or overwritten.
fn with_fields(mut finding: Value, fields: Value) -> Value {
    finding.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    finding
}
