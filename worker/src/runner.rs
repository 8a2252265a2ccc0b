//! Running one shard on one of the worker's threads.

use std::sync::Arc;
use std::time::Duration;

use gamesweep_census::{Advice, Blob, Caches, Context, Hints, Kind, ShardError, StageKey};
use gamesweep_proto::internal::Ticket;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::rest;
use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};

use crate::inputs::Held;

/// Solvers recurse. Only the pages that they touch are ever allocated.
pub const STACK_BYTES: usize = 64 << 20;

pub struct Runner {
    /// For its pool of blocking threads, which grows: a shard that rests keeps its thread.
    pool: Option<Runtime>,
    threads: i32,
    caches: Mutex<Arc<Caches>>,
}

pub struct Job {
    pub kind: Kind,
    pub ticket: Ticket,
    pub advice: Advice,
    pub inputs: Vec<Arc<Held>>,
    pub budget: Budget,
    pub hints: Box<dyn Hints + Send>,
}

pub struct Computed {
    pub partial: Vec<u8>,
    pub digest: blake3::Hash,
    pub took: Duration,
}

impl Runner {
    pub fn new(threads: u32) -> std::io::Result<Self> {
        let pool = Builder::new_current_thread()
            .max_blocking_threads(usize::MAX / 2)
            .thread_stack_size(STACK_BYTES)
            .thread_name("solver")
            .build()?;
        rest::allow(threads as i32);
        Ok(Self { pool: Some(pool), threads: threads as i32, caches: Mutex::default() })
    }

    /// Replaces the caches, so that not even a running shard can put an old value back.
    pub fn forget(&self) {
        let old = std::mem::take(&mut *self.caches.lock());
        old.clear();
    }

    pub async fn run(&self, job: Job) -> Result<Computed, ShardError> {
        let caches = if job.ticket.cold { Arc::default() } else { Arc::clone(&self.caches.lock()) };
        let pool = self.pool.as_ref().expect("only a drop takes the pool");
        match pool.spawn_blocking(move || compute(&job, &caches)).await {
            Ok(outcome) => outcome,
            Err(panic) => {
                self.forget();
                Err(ShardError::Failed(format!("the solver panicked: {panic}")))
            }
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        rest::allow(-self.threads);
        self.pool.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

fn compute(job: &Job, caches: &Caches) -> Result<Computed, ShardError> {
    let working = rest::Working::begin();
    job.budget.advance(1)?;
    let inputs: Vec<Blob> = job.inputs.iter().map(|held| held.blob.clone()).collect();
    let context = Context {
        budget: &job.budget,
        caches,
        hints: &*job.hints,
        advice: &job.advice,
        inputs: &inputs,
    };
    let key = StageKey::from_text(&job.ticket.key);
    let partial = job.kind.compute(&key, job.ticket.start..job.ticket.end, &context)?;
    Ok(Computed { digest: blake3::hash(&partial), partial, took: working.elapsed() })
}
