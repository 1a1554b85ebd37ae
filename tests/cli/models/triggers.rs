//! A persona's model runs only if the changed code has something in its mandate.

use super::server::{ChatRequest, MockModelServer};
use crate::support::Project;

const POLICY: (&str, &str) = (".tribunal/config.toml", "[models]\ntrivial-lines = 0");
const SOURCE: &str = "def compute_total(price, count):\n    total = price * count\n    return total\n";

/// Returns the personas that send a request, other than `logic` and `security`, which always do.
fn list_optional_personas(base_files: &[(&str, &str)], changed_file: (&str, &str)) -> String {
    let project = Project::with_files(&[&[POLICY, ("cart.py", SOURCE)], base_files].concat());
    project.commit_files(&[changed_file]);
    let server = MockModelServer::start_approving();
    server.run_audit(&project, &[]);
    let mut personas: Vec<String> = server.take_requests().iter().filter_map(ChatRequest::get_persona).collect();
    assert_eq!(personas.extract_if(.., |name| name == "logic" || name == "security").count(), 2);
    personas.sort();
    personas.join(" ")
}

#[test]
fn each_kind_of_edit_runs_the_personas_that_it_concerns() {
    for (old_text, new_text, expected_personas) in [
        ("    return", "    # In cents.\n    return", ""),
        ("price * count", "count * price", "api-compatibility tests"),
        ("count):", "count, tax):", "api-compatibility data-propagation tests"),
        ("    return", "    total = min(total, 500)\n    return", "api-compatibility boundaries tests"),
        ("    return", "    for item in count:\n        total += item\n    return", "performance tests"),
        ("    return", "    total += fetch_fee(price)\n    return", "performance tests"),
        ("    return", "    logger.info(total)\n    return", "redaction style tests"),
    ] {
        let source = SOURCE.replace(old_text, new_text);
        assert_eq!(list_optional_personas(&[], ("cart.py", &source)), expected_personas, "{new_text}");
    }
}

#[test]
fn a_file_that_the_index_cannot_read_runs_every_persona() {
    assert_eq!(list_optional_personas(&[], ("schema.sql", "SELECT 1;\n")).split(' ').count(), 7);
}

#[test]
fn conventions_and_an_extended_mandate_run_their_personas() {
    let base_files = [
        ("AGENTS.md", "Use cents."),
        (".tribunal/personas/performance.md", "---\nextends: performance\n---\nAlso floats."),
    ];
    let source = format!("# In cents.\n{SOURCE}");
    assert_eq!(list_optional_personas(&base_files, ("cart.py", &source)), "performance style");
}

#[test]
fn the_ruling_names_the_skipped_personas() {
    let project = Project::with_files(&[POLICY, ("cart.py", SOURCE)]);
    project.commit_files(&[("cart.py", &SOURCE.replace("price * count", "count * price"))]);
    MockModelServer::start_approving().run_audit(&project, &[]).assert_exit_code(0).assert_output_contains(
        "nothing in their mandates, so these model reviewers were skipped: boundaries, data-propagation, performance",
    );
}
