//! A real Gitea, which `tests/live/gitea.sh` starts. Each test gets a repository of its own.

use std::time::Duration;

use serde_json::{Value, json};

use super::fixture::{
    AUTHOR, FIXED, ForgeDriver, ForgeFixture, GATE, ObservedComment, ObservedState, REVIEWER, VISITOR,
    build_approving_verdict, build_blocking_verdict, build_elevating_verdict,
};
use crate::support::Project;

/// The gate's account owns the repository, which is private.
pub struct Gitea {
    origin: String,
    name: String,
}

fn read_setting(name: &str) -> String {
    std::env::var(format!("TRIBUNAL_TEST_GITEA_{}", name.to_uppercase())).expect("tests/live/gitea.sh sets it")
}

impl Gitea {
    /// Calls the API as `account`. `path` is relative to the repository unless it starts with `/`.
    pub fn send_request(&self, account: &str, method: &str, path: &str, body: Value) -> (u16, Value) {
        let path = if path.starts_with('/') { path.to_owned() } else { format!("/repos/{GATE}/{}/{path}", self.name) };
        let exchange = async {
            let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
            let request = client.request(method.parse().unwrap(), format!("{}/api/v1{path}", self.origin));
            let request = if body.is_null() { request } else { request.json(&body) };
            let response = request.bearer_auth(read_setting(account)).send().await.unwrap();
            (response.status().as_u16(), response.json().await.unwrap_or_default())
        };
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(exchange)
    }

    #[track_caller]
    pub fn call_api(&self, account: &str, method: &str, path: &str, body: Value) -> Value {
        let (status, response) = self.send_request(account, method, path, body);
        assert!(status < 300, "{method} {path}: {status} {response}");
        response
    }

    pub fn get_json(&self, path: &str) -> Value {
        self.call_api(GATE, "GET", path, Value::Null)
    }

    fn get_list(&self, path: &str) -> Vec<Value> {
        self.get_json(path).as_array().cloned().unwrap_or_default()
    }

    /// Makes `tribunal` a required check on `main`.
    pub fn protect_main(&self) {
        let rule = json!({ "rule_name": "main", "enable_status_check": true, "status_check_contexts": ["tribunal"] });
        self.call_api(GATE, "POST", "branch_protections", rule);
    }

    /// Merges as the reviewer. The error is Gitea's reason for refusing.
    pub fn merge_pull(&self) -> Result<(), String> {
        wait_until("Gitea has checked the pull request", || {
            match self.send_request(REVIEWER, "POST", "pulls/1/merge", json!({ "Do": "merge" })) {
                (200, _) => Some(Ok(())),
                (_, refusal) if refusal.to_string().contains("try again later") => None,
                (_, refusal) => Some(Err(refusal["message"].to_string())),
            }
        })
    }

    pub fn open_pull(&self, branch: &str) {
        self.open_pull_into(branch, "main");
    }

    fn open_pull_into(&self, branch: &str, base_branch: &str) {
        let pull = json!({ "head": branch, "base": base_branch, "title": "A change" });
        wait_until("the pull request opens", || {
            (self.send_request(AUTHOR, "POST", "pulls", pull.clone()).0 == 201).then_some(())
        });
    }

    pub fn format_url_with_credentials(&self, account: &str) -> String {
        self.get_repository_url().replacen("://", &format!("://{account}:{}@", read_setting(account)), 1)
    }

    fn force_push(&self, project: &Project) {
        project.run_git(&[
            "push",
            "-q",
            "--force",
            &self.format_url_with_credentials(AUTHOR),
            "main",
            "release",
            "change",
        ]);
    }

    /// Gitea processes a push asynchronously.
    fn wait_for_head(&self, project: &Project) {
        let [head, merge_base] = [&["rev-parse", "change"][..], &["merge-base", "main", "change"]]
            .map(|arguments| project.run_git(arguments));
        wait_until("Gitea shows the push", || {
            let is_in_timeline = self.get_json("issues/1/timeline").to_string().contains(head.trim());
            let is_fetchable =
                self.send_request(GATE, "GET", "git/refs/pull/1/head", Value::Null).1.to_string().contains(head.trim());
            (is_in_timeline && is_fetchable && self.get_json("pulls/1")["merge_base"] == merge_base.trim())
                .then_some(())
        });
    }

    fn ensure_label(&self, name: &str) -> Value {
        let existing = self.get_list("labels").into_iter().find(|label| label["name"] == name);
        existing.unwrap_or_else(|| self.call_api(GATE, "POST", "labels", json!({ "name": name, "color": "#ededed" })))["id"]
            .take()
    }

    fn list_inline_comments(&self) -> Vec<Value> {
        let list_review_comments =
            |review: &Value| self.get_list(&format!("pulls/1/reviews/{}/comments", review["id"]));
        let mut comments: Vec<_> = self.get_list("pulls/1/reviews").iter().flat_map(list_review_comments).collect();
        comments.sort_by_key(|comment| comment["id"].as_u64());
        comments
    }
}

fn wait_until<T>(condition: &str, mut check: impl FnMut() -> Option<T>) -> T {
    for _ in 0..600 {
        match check() {
            Some(value) => return value,
            None => std::thread::sleep(Duration::from_millis(100)),
        }
    }
    panic!("timed out waiting until {condition}")
}

impl ForgeDriver for Gitea {
    fn create(project: &Project) -> Self {
        let name = format!(
            "shop-{:.12}",
            tribunal::text::compute_digest([project.get_root_directory().to_string_lossy().as_bytes()])
        );
        let gitea = Self { origin: read_setting("url"), name };
        gitea.call_api(
            GATE,
            "POST",
            "/user/repos",
            json!({ "name": gitea.name, "default_branch": "main", "private": true }),
        );
        for (account, permission) in [(AUTHOR, "write"), (REVIEWER, "write"), (VISITOR, "read")] {
            gitea.call_api(GATE, "PUT", &format!("collaborators/{account}"), json!({ "permission": permission }));
        }
        gitea.force_push(project);
        gitea.open_pull("change");
        gitea.wait_for_head(project);
        gitea
    }

    fn get_repository_url(&self) -> String {
        format!("{}/{GATE}/{}", self.origin, self.name)
    }

    fn get_pull_url(&self) -> String {
        format!("{}/pulls/1", self.get_repository_url())
    }

    fn get_env_vars(&self, account: &str) -> Vec<(&'static str, String)> {
        vec![("GITEA_URL", self.origin.clone()), ("GITEA_TOKEN", read_setting(account))]
    }

    fn push_branches(&self, project: &Project) {
        self.force_push(project);
        self.wait_for_head(project);
    }

    fn add_label(&self, account: &str, name: &str) {
        self.call_api(account, "POST", "issues/1/labels", json!({ "labels": [self.ensure_label(name)] }));
    }

    fn remove_label(&self, account: &str, name: &str) {
        self.call_api(account, "DELETE", &format!("issues/1/labels/{}", self.ensure_label(name)), Value::Null);
    }

    fn create_comment(&self, account: &str, body: &str) {
        self.call_api(account, "POST", "issues/1/comments", json!({ "body": body }));
    }

    fn create_reply(&self, account: &str, body: &str) {
        let first_comment = &self.list_inline_comments()[0];
        let comment = json!({ "path": first_comment["path"], "new_position": first_comment["position"], "body": body });
        self.call_api(account, "POST", "pulls/1/reviews", json!({ "event": "COMMENT", "comments": [comment] }));
    }

    fn submit_approval(&self, account: &str) {
        self.call_api(account, "POST", "pulls/1/reviews", json!({ "event": "APPROVED" }));
    }

    fn set_title(&self, title: &str) {
        self.call_api(AUTHOR, "PATCH", "pulls/1", json!({ "title": title }));
    }

    fn set_base_branch(&self, branch: &str) {
        self.call_api(AUTHOR, "PATCH", "pulls/1", json!({ "base": branch }));
    }

    fn revoke_write_access(&self, account: &str) {
        self.call_api(GATE, "PUT", &format!("collaborators/{account}"), json!({ "permission": "read" }));
    }

    fn open_second_pull(&self) {
        self.open_pull_into("change", "release");
    }

    fn close_pull(&self, number: u64) {
        self.call_api(AUTHOR, "PATCH", &format!("pulls/{number}"), json!({ "state": "closed" }));
    }

    fn push_base(&self, project: &Project) {
        self.force_push(project);
    }

    fn observe_state(&self) -> ObservedState {
        let get_string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let observe_comment = |comment: &Value| ObservedComment {
            is_by_gate: comment["user"]["login"] == GATE,
            body: get_string(&comment["body"]),
            location: format!(
                "{}:{}",
                get_string(&comment["path"]),
                comment["position"].as_u64().max(comment["original_position"].as_u64()).unwrap_or(0)
            ),
            resolved: None,
        };
        let pull = self.get_json("pulls/1");
        let mut statuses = self.get_list(&format!("commits/{}/statuses", get_string(&pull["head"]["sha"])));
        statuses.sort_by_key(|status| status["id"].as_u64());
        ObservedState {
            comments: self.get_list("issues/1/comments").iter().map(observe_comment).collect(),
            inline: self.list_inline_comments().iter().map(observe_comment).collect(),
            labels: pull["labels"].as_array().unwrap().iter().map(|label| get_string(&label["name"])).collect(),
            statuses: statuses
                .iter()
                .map(|status| format!("{}: {}", get_string(&status["status"]), get_string(&status["description"])))
                .collect(),
        }
    }
}

fn create_protected_fixture() -> ForgeFixture<Gitea> {
    let fixture = ForgeFixture::<Gitea>::new();
    fixture.forge.protect_main();
    fixture
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn a_blocked_pull_request_cannot_be_merged_and_its_fix_can() {
    let fixture = create_protected_fixture();
    let assert_merge_refused = || assert!(fixture.forge.merge_pull().unwrap_err().contains("status checks"));
    assert_merge_refused();
    fixture.publish_verdict(&build_blocking_verdict());
    assert_merge_refused();
    fixture.push_files(&[("app.py", FIXED)]);
    fixture.publish_verdict(&build_elevating_verdict());
    assert_merge_refused();
    fixture.publish_verdict(&build_approving_verdict());
    assert_eq!(fixture.forge.merge_pull(), Ok(()));
    let merged =
        fixture.run_in(&fixture.project, &["audit", "--pr", &fixture.forge.get_pull_url(), "--format", "json"]);
    assert_eq!(merged.parse_json()["changedFiles"], 1);
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn an_override_lets_a_blocked_pull_request_merge() {
    let fixture = create_protected_fixture();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    assert!(fixture.forge.merge_pull().is_err());
    fixture.run_gate(&["--publish"]).assert_exit_code(0);
    assert_eq!(fixture.forge.merge_pull(), Ok(()));
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn without_an_admin_token_an_override_stays_pending_with_a_reason() {
    let fixture = ForgeFixture::<Gitea>::new();
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    let mut gate = fixture.build_command_as(AUTHOR, &fixture.project, &["gate", "--pr", "1", "--publish"]);
    crate::support::CapturedOutput::from_command(&mut gate)
        .assert_exit_code(3)
        .assert_output_contains("that takes an admin's");
    fixture.assert_state("pending override");
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn a_shallow_clone_of_a_private_repository_fetches_with_the_token() {
    let fixture = ForgeFixture::<Gitea>::new();
    let clone = Project::without_repository();
    clone.run_git(&["clone", "-q", "--depth=1", &fixture.forge.format_url_with_credentials(AUTHOR), "."]);
    clone.run_git(&["remote", "set-url", "origin", &fixture.forge.get_repository_url()]);
    let ruling = fixture.run_in(&clone, &["audit", "--pr", "1", "--format", "json"]).assert_exit_code(0).parse_json();
    assert!(!ruling["notices"].to_string().contains("API"), "{ruling}");
    assert_eq!(ruling["changedFiles"], 1);
    assert!(!clone.read_file(".git/config").contains(&read_setting(GATE)));
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn an_override_is_found_at_the_end_of_a_long_timeline() {
    let fixture = ForgeFixture::<Gitea>::new();
    (0..60).for_each(|index| fixture.forge.create_comment(VISITOR, &format!("Remark {index}")));
    fixture.forge.add_label(REVIEWER, "tribunal/override");
    fixture.run_gate(&[]).assert_exit_code(0);
}

#[test]
#[ignore = "needs Gitea: run tests/live/run"]
fn an_approved_pull_request_with_the_same_head_does_not_let_a_blocked_one_merge() {
    let fixture = create_protected_fixture();
    fixture.publish_verdict(&build_blocking_verdict());
    fixture.forge.open_second_pull();
    fixture.run_in(&fixture.project, &["audit", "--pr", "2", "--publish", "--out-dir", "second"]).assert_exit_code(0);
    assert!(fixture.forge.merge_pull().unwrap_err().contains("status checks"));
}
