//! Pull requests: `audit --pr`, `publish` and `gate`.

/// Runs each case on both mock forges, and on a real Gitea as a live test.
macro_rules! on_every_forge {
    ($($case:ident),* $(,)?) => {
        mod github {
            $(#[test] fn $case() { super::$case::<crate::forges::mock::GitHub>() })*
        }
        mod gitlab {
            $(#[test] fn $case() { super::$case::<crate::forges::mock::GitLab>() })*
        }
        mod gitea {
            $(#[test] #[ignore = "needs Gitea: run tests/live/run"]
            fn $case() { super::$case::<crate::forges::gitea::Gitea>() })*
        }
    };
}

mod accounts;
mod actions;
mod base_policy;
mod bounds;
mod concurrency;
mod doctor;
mod faults;
pub mod fixture;
pub mod gitea;
mod limits;
pub mod mock;
mod reading;
mod released;
mod reruns;
mod runner;
mod shared_head;
mod suite;
mod waivers;
mod workflows;
