//! Runs each reviewer as soon as its dependencies finish. A failed reviewer does not stop the others.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::{FutureExt, LocalBoxFuture, Shared, join, join_all};
use tracing::debug;

use super::assignment::Assignment;
use super::planner::ReviewPlan;
use super::{review_output, schedule};
use crate::engines::task::{AuditContext, Review, ReviewTask};
use crate::engines::{CRASH_MESSAGE, EngineRegistry};
use crate::error::BoxedError;
use crate::record::Reviewer;
use crate::store::ResultsDirectory;
use crate::verdict::Verdict;

/// A review that several dependent reviewers can await.
type PendingReview<'a> = Shared<LocalBoxFuture<'a, Rc<Review>>>;

/// Receives an event when each reviewer starts and finishes.
pub trait ProgressListener {
    fn on_reviewer_started(&self, _reviewer: &Reviewer) {}
    fn on_reviewer_finished(&self, _reviewer: &Reviewer, _verdict: &Verdict) {}
}

/// Ignores all events.
impl ProgressListener for () {}

/// Runs the assignments for which `is_selected` is true, and writes each verdict to `results` when it is ready.
pub async fn run_reviewers(
    context: &Arc<AuditContext>,
    engines: &EngineRegistry,
    plan: &ReviewPlan,
    is_selected: impl Fn(&Assignment) -> bool,
    results: &ResultsDirectory,
    progress: &dyn ProgressListener,
) -> Result<(), BoxedError> {
    let mut pending_reviews: Vec<Option<PendingReview<'_>>> = vec![None; plan.assignments.len()];
    for entry in schedule::build_schedule(&plan.assignments, engines)? {
        let assignment = &plan.assignments[entry.index];
        let listener: &dyn ProgressListener = if is_selected(assignment) {
            progress
        } else if assignment.get_engine(engines).is_cheap_to_repeat() {
            // Another job writes this verdict, but the later stages of this job need its findings.
            &()
        } else {
            continue;
        };
        let dependencies = entry.dependencies.iter().filter_map(|&index| pending_reviews[index].clone()).collect();
        let review = run_assignment(assignment, dependencies, context, engines, listener);
        pending_reviews[entry.index] = Some(review.boxed_local().shared());
    }

    let manifest_digest = &plan.manifest.compute_digest();
    let selected_reviews = plan
        .assignments
        .iter()
        .zip(pending_reviews)
        .filter(|(assignment, _)| is_selected(assignment))
        .filter_map(|(assignment, pending_review)| Some((assignment, pending_review?)));
    let writes = selected_reviews.map(|(assignment, pending_review)| async move {
        let review = Review::clone(&*pending_review.await);
        let verdict = review_output::build_verdict(assignment, review, manifest_digest);
        progress.on_reviewer_finished(&assignment.reviewer, &verdict);
        results.write_verdict(&assignment.reviewer.id, &verdict)
    });
    Ok(join_all(writes).await.into_iter().collect::<Result<(), _>>()?)
}

/// Waits for `dependencies`, runs the reviewer with their findings, and returns its masked review.
async fn run_assignment(
    assignment: &Assignment,
    dependencies: Vec<PendingReview<'_>>,
    context: &Arc<AuditContext>,
    engines: &EngineRegistry,
    progress: &dyn ProgressListener,
) -> Rc<Review> {
    let reviewer = &assignment.reviewer;
    let mut task = assignment.to_task(context);
    let preparation = async {
        // A panic here recurs in the review, which reports it.
        let engine = assignment.get_engine(engines);
        let _ = catch_unwind(AssertUnwindSafe(|| engine.prepare_review(&task, &reviewer.engine.name)));
    };
    let (previous_reviews, ()) = join(join_all(dependencies), preparation).await;
    task.previous_findings = previous_reviews.iter().flat_map(|review| review.findings.clone()).collect();

    progress.on_reviewer_started(reviewer);
    debug!(reviewer = %reviewer.id, engine = %reviewer.engine, files = task.files.len(), "reviewer started");
    let start_time = Instant::now();
    let mut review = run_with_timeout(assignment, task, engines).await;
    debug!(
        reviewer = %reviewer.id,
        findings = review.findings.len(),
        failed = review.coverage.failed,
        duration_ms = start_time.elapsed().as_millis(),
        "reviewer finished"
    );

    review_output::mask_review(&mut review, &context.change);
    Rc::new(review)
}

/// Runs the engine on `task`. Returns a failed review if it panics or times out.
async fn run_with_timeout(assignment: &Assignment, task: ReviewTask, engines: &EngineRegistry) -> Review {
    let engine = assignment.get_engine(engines);
    let runs_without_files = engine.is_required() && assignment.shard_index == 1;
    if task.files.is_empty() && !runs_without_files {
        return Review::default();
    }

    let timeout_seconds = engine.get_timeout_seconds(&task.context).unwrap_or(u64::MAX);
    let review = AssertUnwindSafe(async { engine.run_review(task, &assignment.reviewer.engine.name).await });
    match tokio::time::timeout(Duration::from_secs(timeout_seconds), review.catch_unwind()).await {
        Ok(Ok(review)) => review,
        Ok(Err(_)) => Review::from_failure(CRASH_MESSAGE),
        Err(_) => Review::from_failure(format!("it timed out after {timeout_seconds} s (panel.timeout-seconds)")),
    }
}
