//! The real coordinator, workers, store and gRPC in one process, with censuses and workers that
//! misbehave on purpose.

mod checks;
mod cluster;
mod faults;
mod refusals;
mod sharing;
mod toy;
