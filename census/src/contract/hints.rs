//! What shards learn on the way, and pass on to others or to themselves after a crash.

use std::sync::mpsc::{Receiver, channel};

/// The largest hint.
pub const HINT_LIMIT: usize = 1 << 20;

/// How far someone has read the hints on a topic. Keep it beside what the hints went into.
#[derive(Clone, Copy)]
pub struct Reader {
    /// Chosen at random. A reader is spared most of the hints that it gave itself.
    pub id: u64,
    /// It starts at 0.
    pub cursor: u64,
}

#[derive(Default)]
pub struct Taken {
    pub hints: Vec<Vec<u8>>,
    pub cursor: u64,
    /// Whether more are waiting.
    pub is_behind: bool,
}

/// The hints on one topic, which [`super::Stage::topic`] names.
///
/// A hint may change a solver's speed, but never its answer. Any may be lost or come twice, and it
/// came from a peer: decode it with care.
pub trait Hints {
    /// Gives a hint, and takes the next ones. It does not wait: they arrive later, or the channel closes.
    fn exchange(&self, hint: Option<Vec<u8>>, reader: Reader) -> Receiver<Taken>;
}

/// For a check, and for a stage with no topic.
pub struct NoHints;

impl Hints for NoHints {
    fn exchange(&self, _: Option<Vec<u8>>, _: Reader) -> Receiver<Taken> {
        channel().1
    }
}

/// Hints in memory, each with the id of its giver.
#[derive(Default)]
pub struct MemoryHints(std::cell::RefCell<Vec<(u64, Vec<u8>)>>);

impl Hints for MemoryHints {
    fn exchange(&self, hint: Option<Vec<u8>>, Reader { id, cursor }: Reader) -> Receiver<Taken> {
        let (mut all, (sender, receiver)) = (self.0.borrow_mut(), channel());
        all.extend(hint.filter(|hint| hint.len() <= HINT_LIMIT).map(|hint| (id, hint)));
        let unread = all.iter().skip(cursor as usize).filter(|it| it.0 != id);
        let hints = unread.map(|it| it.1.clone()).collect();
        let _ = sender.send(Taken { hints, cursor: all.len() as u64, is_behind: false });
        receiver
    }
}
