//! Running one shard on one of the worker's threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gamesweep_census::{Advice, Blob, Caches, Context, Hints, Kind, ShardError, StageKey};
use gamesweep_proto::internal::Ticket;
use gamesweep_shared::budget::Budget;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::inputs::Held;

/// Solvers recurse. Only the pages that they touch are ever allocated.
pub const STACK_BYTES: usize = 64 << 20;

pub struct Runner {
    pool: rayon::ThreadPool,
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
    pub fn new(threads: u32) -> Result<Self, rayon::ThreadPoolBuildError> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads as usize)
            .stack_size(STACK_BYTES)
            .thread_name(|index| format!("solver-{index}"))
            .start_handler(|_| gamesweep_shared::rest::allow_on_this_thread())
            .build()?;
        Ok(Self { pool, caches: Mutex::default() })
    }

    /// Replaces the caches, so that not even a running shard can put an old value back.
    pub fn forget(&self) {
        let old = std::mem::take(&mut *self.caches.lock());
        old.clear();
    }

    pub async fn run(&self, job: Job) -> Result<Computed, ShardError> {
        let caches = if job.ticket.cold { Arc::default() } else { Arc::clone(&self.caches.lock()) };
        let (sender, outcome) = oneshot::channel();
        self.pool.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(move || compute(&job, &caches)));
            let _ = sender.send(outcome.map_err(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
            }));
        });
        match outcome.await.unwrap_or_else(|closed| Err(closed.to_string())) {
            Ok(outcome) => outcome,
            Err(message) => {
                self.forget();
                Err(ShardError::Failed(format!("the solver panicked: {message}")))
            }
        }
    }
}

fn compute(job: &Job, caches: &Caches) -> Result<Computed, ShardError> {
    let started = Instant::now();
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
    Ok(Computed { digest: blake3::hash(&partial), partial, took: started.elapsed() })
}
