//! `init`: generates a short policy and the CI files for a repository, without overwriting any file.

use std::io::{ErrorKind, Write};
use std::path::Path;

use serde_json::json;

use super::detection::{ProjectSettings, detect_settings};
use super::gitlab_jobs::{GITLAB_JOBS_PATH, GITLAB_PIPELINE_PATH, list_branch_only_jobs};
use super::template::{load_template, render_template};
use crate::change::Tree;
use crate::error::{FileError, Hint};
use crate::forge::ForgeKind;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Options {
    /// The git URL from which CI installs Tribunal. If unset, CI reads its variable TRIBUNAL_SOURCE
    #[arg(long, value_name = "URL")]
    pub source: Option<String>,
    /// Split each audit over this many jobs (GitHub)
    #[arg(long, value_name = "JOBS", num_args = 0..=1, default_missing_value = "4", value_parser = clap::value_parser!(u8).range(2..))]
    pub matrix: Option<u8>,
    /// Also judge merged pull requests and score the reviewers each week (GitHub)
    #[arg(long)]
    pub scorecard: bool,
    /// Enable lookups of known vulnerabilities in added packages
    #[arg(long)]
    pub advisories: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("--matrix and --scorecard write GitHub workflows only")]
    GitHubOnly,
    #[error("--source must be a plain git URL, with no password in it")]
    InvalidSource,
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        match self {
            Self::GitHubOnly => "Run it without them, and add those jobs by hand as docs/ci.md describes.",
            Self::InvalidSource => "Omit --source, and set the CI variable TRIBUNAL_SOURCE.",
        }
        .into()
    }
}

/// The files that `init` would write, and the manual steps that remain.
pub struct Plan {
    /// Paths relative to the repository root, with their content.
    pub files: Vec<(&'static str, String)>,
    pub steps: Vec<String>,
}

pub fn build_plan(tree: &Tree, forge: ForgeKind, options: &Options) -> Result<Plan, Error> {
    if forge != ForgeKind::Github && (options.matrix.is_some() || options.scorecard) {
        return Err(Error::GitHubOnly);
    }
    if !options.source.as_deref().is_none_or(is_valid_source) {
        return Err(Error::InvalidSource);
    }

    let settings = detect_settings(tree);
    Ok(Plan {
        files: render_files(&settings, forge, options),
        steps: list_manual_steps(tree, &settings, forge, options),
    })
}

/// True if `url` can be committed in a CI file: it has no password, variable or newline, and is not a flag.
fn is_valid_source(url: &str) -> bool {
    let has_password = reqwest::Url::parse(url).is_ok_and(|url| url.password().is_some());
    !has_password && !url.contains(['$', '\n']) && !url.starts_with('-')
}

/// Writes `content` to `path`. Returns false, and changes nothing, if the file already exists.
pub fn write_new_file(path: &Path, content: &str) -> Result<bool, FileError> {
    let write_file = || {
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        match std::fs::File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            result => result?.write_all(content.as_bytes()).map(|()| true),
        }
    };
    write_file().map_err(FileError::wrap_io("write", path))
}

fn render_files(settings: &ProjectSettings, forge: ForgeKind, options: &Options) -> Vec<(&'static str, String)> {
    let blocks = [build_policy_blocks(settings, forge, options), build_ci_blocks(settings, forge, options)].concat();
    let render_file = |path, template_name| (path, render_template(&load_template(template_name), &blocks));

    let mut files = vec![render_file(".tribunal/config.toml", "config.toml")];
    match forge {
        ForgeKind::Github => {
            files.push(render_file(".github/workflows/tribunal-tests.yml", "github/tests.yml"));
            files.push(render_file(".github/workflows/tribunal-gate.yml", "github/gate.yml"));
            if options.scorecard {
                files.push(render_file(".github/workflows/tribunal-scorecard.yml", "github/scorecard.yml"));
            }
        }
        ForgeKind::Gitea => files.push(render_file(".gitea/workflows/tribunal.yml", "gitea.yml")),
        ForgeKind::Gitlab => {
            files.push(render_file(GITLAB_JOBS_PATH, "gitlab.yml"));
            files.push((GITLAB_PIPELINE_PATH, format!("include:\n  - local: {GITLAB_JOBS_PATH}\n")));
        }
    }
    files
}

/// Builds the blocks for `config.toml`. Values are quoted as JSON, whose strings and lists are valid TOML and YAML.
fn build_policy_blocks(settings: &ProjectSettings, forge: ForgeKind, options: &Options) -> Vec<(&'static str, String)> {
    let exclude = match settings.exclude_patterns.as_slice() {
        [] => r#"# exclude = ["/vendor/"]"#.into(),
        patterns => format!("exclude = {}", json!(patterns)),
    };
    let test_command = match &settings.test_command {
        Some(command) => format!("command = {}", json!(command)),
        None => r#"# command = "make test""#.into(),
    };
    let advisories = if options.advisories { "advisories = true" } else { "# advisories = true" };
    let accounts =
        if forge == ForgeKind::Github { r#"accounts = ["github-actions[bot]"]"# } else { r#"# accounts = ["ci-bot"]"# };

    vec![
        ("exclude", exclude),
        ("test-command", test_command),
        ("advisories", advisories.into()),
        ("registries", format!("# public-registries = {}", json!(settings.registries))),
        ("accounts", accounts.into()),
    ]
}

fn build_ci_blocks(settings: &ProjectSettings, forge: ForgeKind, options: &Options) -> Vec<(&'static str, String)> {
    let format_key_variable = |provider| format!("{provider}_API_KEY: ${{{{ secrets.{provider}_API_KEY }}}}\n");
    let audit_template = if options.matrix.is_some() { "github/matrix.yml" } else { "github/audit.yml" };
    let shards: Vec<u8> = (1..=options.matrix.unwrap_or(1)).collect();

    vec![
        ("source", render_source_variables(options.source.as_deref(), forge)),
        ("install", load_template("install.yml")),
        ("dependencies", render_dependency_step(&settings.install_commands, forge)),
        ("keys", ["ANTHROPIC", "OPENAI", "GEMINI"].map(format_key_variable).concat()),
        ("test-results", load_template("github/test-results.yml")),
        ("audit", load_template(audit_template)),
        ("shards", format!("shard: {shards:?}")),
    ]
}

fn render_source_variables(source_url: Option<&str>, forge: ForgeKind) -> String {
    let quoted_url = source_url.map(|url| json!(url).to_string());
    match forge {
        ForgeKind::Gitlab => quoted_url.map(|url| format!("TRIBUNAL_SOURCE: {url}")).unwrap_or_default(),
        ForgeKind::Github | ForgeKind::Gitea => format!(
            "TRIBUNAL_SOURCE: {}\n\
             # A tag or branch of that repository. If unset, its default branch.\n\
             TRIBUNAL_REF: ${{{{ vars.TRIBUNAL_REF }}}}",
            quoted_url.as_deref().unwrap_or("${{ vars.TRIBUNAL_SOURCE }}")
        ),
    }
}

fn render_dependency_step(commands: &[&str], forge: ForgeKind) -> String {
    let format_lines = |prefix: &str| commands.iter().map(|command| format!("{prefix}{command}\n")).collect::<String>();
    match forge {
        _ if commands.is_empty() => String::new(),
        ForgeKind::Gitlab => format_lines("- "),
        ForgeKind::Github | ForgeKind::Gitea => {
            format!("- name: Install the project's dependencies\n  run: |\n{}", format_lines("    "))
        }
    }
}

fn list_manual_steps(tree: &Tree, settings: &ProjectSettings, forge: ForgeKind, options: &Options) -> Vec<String> {
    let mut steps = vec![match &settings.test_command {
        Some(command) => {
            format!("Check that `{command}` runs your tests, and that the CI file installs what they need.")
        }
        None => "To have tests run on both sides of each change, set `command` under [tests] in the policy.".into(),
    }];

    if !options.advisories {
        steps.push("To have added packages looked up in OSV, uncomment `advisories` in the policy.".into());
    } else if !settings.registries.is_empty() {
        let hosts = settings.registries.join(", ");
        steps.push(format!("Uncomment `public-registries` in the policy, and keep those of {hosts} that are public."));
    }
    if forge == ForgeKind::Gitlab
        && let Some(pipeline) = tree.read_text(GITLAB_PIPELINE_PATH)
    {
        steps.extend(list_pipeline_steps(&pipeline));
    }
    if options.source.is_none() {
        steps.push("Set the CI variable TRIBUNAL_SOURCE to the git URL of Tribunal.".into());
    }
    steps.extend(describe_token_step(forge).map(str::to_owned));

    let protection_step = match forge {
        ForgeKind::Github => "require the status `tribunal` in the branch's rules",
        ForgeKind::Gitea => "require the status check `tribunal` in the branch's protection",
        ForgeKind::Gitlab => "turn on \"Pipelines must succeed\"",
    };
    steps.push("Merge these files. Tribunal starts in `observe` mode: it comments, and never blocks a merge.".into());
    steps.push(format!(
        "When you trust its rulings, set TRIBUNAL_MODE to `enforce` in the CI file, and {protection_step}."
    ));
    steps
}

/// Lists the edits that an existing GitLab `pipeline` needs.
fn list_pipeline_steps(pipeline: &str) -> Vec<String> {
    let mut steps = Vec::new();
    if !pipeline.contains(GITLAB_JOBS_PATH) {
        steps.push(format!("Add `- local: {GITLAB_JOBS_PATH}` under `include:` in {GITLAB_PIPELINE_PATH}."));
    }

    let branch_only_jobs = list_branch_only_jobs(pipeline);
    if !branch_only_jobs.is_empty() {
        steps.push(format!(
            "GitLab will check only merge request pipelines. For each of these that must gate a merge, \
             add a rule for `merge_request_event`: {}.",
            branch_only_jobs.join(", ")
        ));
    }
    steps
}

fn describe_token_step(forge: ForgeKind) -> Option<&'static str> {
    match forge {
        ForgeKind::Github => None,
        ForgeKind::Gitea => {
            Some("Add the secret TRIBUNAL_TOKEN: the token of an account that is an admin of this repository.")
        }
        ForgeKind::Gitlab => Some(
            "Add the masked variable GITLAB_TOKEN (scope `api`, role Developer), with the environment scope `tribunal`.",
        ),
    }
}
