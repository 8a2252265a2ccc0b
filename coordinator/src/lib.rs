//! The coordinator: it cuts sweeps into shards, leases them to workers, and keeps the results.
//!
//! **Internal** to gamesweep. It knows no game, except through the census contract.
//!
//! The [`scheduler`] decides, and does no I/O. The dispatcher is the task that feeds it. The keeper is
//! the thread that writes to the [`store`]. The services turn gRPC calls into messages to both.

mod dispatcher;
pub mod ids;
mod keeper;
mod listening;
mod panics;
pub mod provenance;
pub mod scheduler;
mod server;
mod service;
pub mod store;

pub use server::{Coordinator, CoordinatorError, Purpose, Settings};
