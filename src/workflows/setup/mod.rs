//! Sets up a repository (`init`) and diagnoses its setup (`doctor`).

mod coverage;
mod detection;
pub mod doctor;
mod gitlab_jobs;
pub mod init;
mod template;
