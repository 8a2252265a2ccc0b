//! Outputs of earlier stages, fetched once and kept by digest.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use futures_util::{StreamExt, TryStreamExt, stream};
use gamesweep_census::{Blob, ShardError};
use gamesweep_proto::internal::Input;
use gamesweep_shared::budget::{Budget, Reservation, Stop};
use parking_lot::Mutex;
use tonic::{Code, Status};
use tracing::{debug, warn};

use crate::backoff::Backoff;
use crate::link::Link;

/// A blob, counted against the budget for as long as the cache or a shard holds it.
pub struct Held {
    pub blob: Blob,
    _memory: Reservation,
}

/// Times that the coordinator may fail to read an input before the shard is said to have failed.
const READ_FAILURE_LIMIT: u32 = 3;

/// A stage may have thousands of small inputs, and each would wait for a round trip.
const FETCHES_AT_ONCE: usize = 8;

type LastUsed = (Arc<Held>, Instant);

#[derive(Default)]
pub struct Inputs {
    blobs: Mutex<HashMap<Vec<u8>, LastUsed>>,
    /// The digest with which each stage was last seen.
    digests: Mutex<HashMap<Vec<u8>, Vec<u8>>>,
    /// Shards that start together want the same blobs, and only the first should fetch them.
    fetching: tokio::sync::Mutex<()>,
}

impl Inputs {
    /// Whether a stage's output is not what it was, so that caches may rest on a wrong one.
    pub fn note_change(&self, inputs: &[Input]) -> bool {
        let mut digests = self.digests.lock();
        let mut changed = false;
        for input in inputs {
            if digests.get(&input.stage) != Some(&input.digest) {
                changed |= digests.insert(input.stage.clone(), input.digest.clone()).is_some();
            }
        }
        changed
    }

    /// Drops the blobs that no shard holds, oldest first, until those left take at most `bytes`.
    pub fn shrink_to(&self, bytes: u64) {
        let mut blobs = self.blobs.lock();
        if blobs.values().map(|(held, _)| held.blob.len() as u64).sum::<u64>() < bytes {
            return;
        }
        let mut unused: Vec<_> = (blobs.iter())
            .filter(|(_, (held, _))| Arc::strong_count(held) == 1)
            .map(|(digest, (held, used))| (*used, held.blob.len() as u64, digest.clone()))
            .collect();
        unused.sort_unstable();
        let mut total: u64 = unused.iter().map(|(_, length, _)| length).sum();
        for (_, length, digest) in unused {
            if total <= bytes {
                break;
            }
            total -= length;
            blobs.remove(&digest);
        }
    }

    fn cached(&self, input: &Input) -> Option<Arc<Held>> {
        let mut blobs = self.blobs.lock();
        let (held, used) = blobs.get_mut(&input.digest)?;
        *used = Instant::now();
        Some(Arc::clone(held))
    }

    /// Hashes the cached inputs again, since a check must not repeat a mistake by reading the same
    /// wrong bytes. Says whether any was dropped.
    pub async fn drop_altered(&self, inputs: &[Input]) -> bool {
        let cached = inputs.iter().filter_map(|it| Some((it.digest.clone(), self.cached(it)?)));
        let mut altered = Vec::from_iter(cached);
        let hash = move || {
            altered.retain(|(digest, held)| blake3::hash(&held.blob) != digest[..]);
            altered
        };
        let altered = tokio::task::spawn_blocking(hash).await.unwrap_or_default();
        altered.iter().for_each(|(digest, _)| _ = self.blobs.lock().remove(digest));
        !altered.is_empty()
    }

    pub async fn gather(
        &self,
        link: &Link,
        inputs: &[Input],
        budget: &Budget,
    ) -> Result<Vec<Arc<Held>>, ShardError> {
        if let Some(gathered) = inputs.iter().map(|input| self.cached(input)).collect() {
            return Ok(gathered);
        }
        let _turn = self.fetching.lock().await;
        let one = async |input: &Input| {
            if let Some(held) = self.cached(input) {
                return Ok(held);
            }
            let held = Arc::new(fetch(link, input, budget).await?);
            self.blobs.lock().insert(input.digest.clone(), (held.clone(), Instant::now()));
            Ok::<_, ShardError>(held)
        };
        let fetches = Vec::from_iter(inputs.iter().map(one));
        let gathered = stream::iter(fetches).buffered(FETCHES_AT_ONCE).try_collect().await?;
        self.shrink_to(budget.memory_limit() / 4);
        Ok(gathered)
    }
}

async fn fetch(link: &Link, input: &Input, budget: &Budget) -> Result<Held, ShardError> {
    let (memory, mut bytes) = (budget.reserve(input.length)?, Vec::new());
    if bytes.try_reserve_exact(input.length as usize).is_err() {
        return Err(Stop::OutOfMemory { needed: input.length, limit: budget.memory_limit() }.into());
    }
    let (mut backoff, mut failures) = (Backoff::new(), 0);
    loop {
        let Err(status) = download(link, input, budget, &mut bytes).await else {
            return Ok(Held { blob: Blob::new(bytes), _memory: memory });
        };
        // Even before giving up: the coordinator needs a moment to withdraw a stage.
        backoff.wait().await;
        failures += u32::from(status.code() == Code::Internal);
        if matches!(status.code(), Code::NotFound | Code::DataLoss) {
            warn!("an input is not to be had: {}", status.message());
            return Err(Stop::Cancelled.into());
        } else if failures == READ_FAILURE_LIMIT {
            return Err(ShardError::Failed(format!("cannot fetch an input: {}", status.message())));
        }
        debug!("a fetch broke off: {}", status.message());
    }
}

async fn download(
    link: &Link,
    input: &Input,
    budget: &Budget,
    bytes: &mut Vec<u8>,
) -> Result<(), Status> {
    bytes.clear();
    let mut pieces = link.client().await.fetch(input.clone()).await?.into_inner();
    let mut hasher = blake3::Hasher::new();
    while let Some(piece) = pieces.message().await? {
        if (bytes.len() + piece.data.len()) as u64 > input.length {
            return Err(Status::data_loss("it is longer than announced"));
        }
        hasher.update(&piece.data);
        bytes.extend(piece.data);
        let _ = budget.advance(1);
    }
    if hasher.finalize().as_bytes()[..] != input.digest {
        return Err(Status::data_loss("it does not match its digest"));
    }
    debug!(bytes = bytes.len(), "fetched");
    Ok(())
}
