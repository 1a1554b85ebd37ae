//! A ruling is valid only for the pull request, head, base branch, merge base and policy that it is bound to.

use super::context::Gate;
use super::policy::GatePolicy;
use crate::error::{BoxedError, Hint};
use crate::forge::PullRequest;
use crate::record::{Binding, Ruling};
use crate::text;

/// The reason why a ruling cannot be published on a pull request.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the ruling is for {actual}, not for {expected}")]
    OtherPullRequest { actual: String, expected: String },
    #[error("the ruling is on a working tree, the index or a patch, not on a commit")]
    NotACommit,
    #[error("the ruling does not count for this pull request: {0}")]
    Mismatch(#[from] BindingMismatch),
}

impl Hint for Error {
    fn get_hint(&self) -> String {
        "Audit this pull request with `tribunal audit --pr`, and publish that.".into()
    }
}

/// The part of a ruling's binding that differs from the pull request.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BindingMismatch {
    #[error("it is for another pull request")]
    PullRequest,
    #[error("it is for {bound:.7}, and the head is {current:.7}")]
    Head { bound: String, current: String },
    #[error("it is for another base branch")]
    BaseBranch,
    #[error("it was made under another policy")]
    Policy,
    #[error("it is for another merge base")]
    MergeBase,
}

/// Compares every part of `binding` except the merge base, which takes I/O to verify.
pub fn check_binding(
    binding: &Binding,
    repository: &str,
    pull: &PullRequest,
    policy: &GatePolicy,
) -> Result<(), BindingMismatch> {
    let head = binding.head.as_deref().unwrap_or_default();
    let is_same_repository = binding.repository.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(repository));
    if binding.pull_request != Some(pull.number) || !is_same_repository {
        Err(BindingMismatch::PullRequest)
    } else if head != pull.head {
        Err(BindingMismatch::Head { bound: head.to_owned(), current: pull.head.clone() })
    } else if binding.base_branch.as_ref() != Some(&pull.base_branch) {
        Err(BindingMismatch::BaseBranch)
    } else if binding.policy != policy.digest {
        Err(BindingMismatch::Policy)
    } else {
        Ok(())
    }
}

/// Binds `ruling` to the gate's pull request, or rejects it.
///
/// Verdicts without an audit do not record a commit. They can approve only if `reviewed_commit` is the head.
pub async fn bind_ruling(gate: &Gate, mut ruling: Ruling, reviewed_commit: Option<&str>) -> Result<Ruling, BoxedError> {
    let pull_binding = gate.source().build_binding();
    let binding = match ruling.binding.take() {
        Some(Binding { head: None, .. }) => return Err(Error::NotACommit.into()),
        Some(binding @ Binding { pull_request: Some(_), .. }) => {
            let actual = format_pull_name(&binding);
            let expected = format_pull_name(&pull_binding);
            if !actual.eq_ignore_ascii_case(&expected) {
                return Err(Error::OtherPullRequest { actual, expected }.into());
            }
            binding
        }
        Some(Binding { base, head, diff, policy, .. }) => {
            let binding = Binding { base, head, diff, policy, ..pull_binding };
            let repository = &gate.forge().location().repository;
            check_binding(&binding, repository, gate.pull(), &gate.policy).map_err(Error::Mismatch)?;
            if let Some(base) = &binding.base
                && !gate.source().is_merge_base(base).await?
            {
                return Err(Error::Mismatch(BindingMismatch::MergeBase).into());
            }
            binding
        }
        None => {
            let head = gate.pull().head.clone();
            match reviewed_commit.map(|commit| commit.trim().to_lowercase()) {
                Some(commit) if commit.len() >= 7 && head.starts_with(&commit) => {}
                Some(bound) => return Err(Error::Mismatch(BindingMismatch::Head { bound, current: head }).into()),
                None => ruling.concerns.push("Nothing says which commit these verdicts are about".into()),
            }
            Binding { head: Some(head.clone()), diff: head, policy: gate.policy.digest.clone(), ..pull_binding }
        }
    };
    if !ruling.skipped_steps.is_empty() {
        let skipped_steps = text::format_truncated_list(&ruling.skipped_steps, 3);
        ruling.concerns.push(format!("This run skipped part of the review: {skipped_steps}"));
    }
    ruling.binding = Some(binding);
    Ok(ruling)
}

fn format_pull_name(binding: &Binding) -> String {
    format!("{}#{}", binding.repository.as_deref().unwrap_or_default(), binding.pull_request.unwrap_or(0))
}
