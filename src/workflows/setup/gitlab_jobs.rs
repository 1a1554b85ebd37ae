//! Finds the jobs of a GitLab pipeline that may be absent from merge request pipelines.

use serde_json::{Map, Value};

pub const GITLAB_PIPELINE_PATH: &str = ".gitlab-ci.yml";
/// The generated file that the pipeline must include.
pub const GITLAB_JOBS_PATH: &str = ".gitlab/tribunal.yml";

/// Lists the top-level entries of `yaml`, including `workflow` and templates, whose conditions do not admit merge
/// requests. Invalid YAML yields an empty list.
pub fn list_branch_only_jobs(yaml: &str) -> Vec<String> {
    let entries: Map<String, Value> = serde_saphyr::from_str(yaml).unwrap_or_default();
    entries.into_iter().filter(|(_, entry)| is_branch_only(entry)).map(|(name, _)| name).collect()
}

fn is_branch_only(entry: &Value) -> bool {
    let mentions_merge_requests = |condition: &Value| condition.to_string().to_lowercase().contains("merge_request");
    let admits_merge_requests =
        |rule: &Value| rule["when"] != "never" && rule.get("if").is_none_or(mentions_merge_requests);
    match (entry["rules"].as_array(), entry.get("only"), entry.get("except")) {
        (Some(rules), ..) => !rules.iter().any(admits_merge_requests),
        (None, Some(only), _) => !mentions_merge_requests(only),
        (None, None, except) => except.is_some_and(mentions_merge_requests),
    }
}
