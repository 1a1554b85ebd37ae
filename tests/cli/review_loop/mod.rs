//! The review loop.

mod end_to_end;
mod helpers;
mod judge;
mod later_rounds;
mod multiple_pulls;
mod respond;
mod review;
mod sync;
mod votes;
mod watch;
