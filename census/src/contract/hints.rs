//! What shards learn on the way, and pass on to others or to themselves after a crash.

/// The largest hint.
pub const HINT_LIMIT: usize = 1 << 20;

/// The hints on one topic, which [`super::Stage::topic`] names.
///
/// A hint may change a solver's speed, but never its answer. Any may be lost or come twice, a
/// shard's own come back to it, and it came from a peer: decode it with care.
pub trait Hints {
    /// Blocks until the hint is stored, or lost.
    fn give(&self, hint: Vec<u8>);

    /// The next hint after `cursor`, which starts at 0. Keep it beside what the hints went into.
    fn take(&self, cursor: &mut u64) -> Option<Vec<u8>>;
}

/// For a check, and for a stage with no topic.
pub struct NoHints;

impl Hints for NoHints {
    fn give(&self, _: Vec<u8>) {}

    fn take(&self, _: &mut u64) -> Option<Vec<u8>> {
        None
    }
}

/// Hints in memory.
impl Hints for std::cell::RefCell<Vec<Vec<u8>>> {
    fn give(&self, hint: Vec<u8>) {
        self.borrow_mut().extend(Some(hint).filter(|hint| hint.len() <= HINT_LIMIT));
    }

    fn take(&self, cursor: &mut u64) -> Option<Vec<u8>> {
        self.borrow().get(*cursor as usize).cloned().inspect(|_| *cursor += 1)
    }
}
