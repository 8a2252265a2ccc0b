//! Numbering the positions of at most n heaps.
//!
//! Such a position is written as n sizes, ascending, with zeros in front for the missing heaps.
//! Dictionary order on these lists is the order of names. *Ranks* follow dictionary order from the
//! other end, so the positions on the heaps up to h come first, whatever larger heaps there are.

use super::{Heap, Heaps};

/// How many positions have at most `heaps` heaps of at most `largest`, or `u64::MAX` if more.
pub fn count(heaps: usize, largest: Heap) -> u64 {
    let grow = |count: u64, index: u128| {
        u64::try_from(u128::from(count) * (u128::from(largest) + index) / index).ok()
    };
    (1..=heaps as u128).try_fold(1, grow).unwrap_or(u64::MAX)
}

/// What a heap at an index adds to the rank: the lists that end there with a smaller heap.
pub fn rank_term(index: usize, heap: Heap) -> u64 {
    heap.checked_sub(1).map_or(0, |smaller| count(index + 1, smaller))
}

pub fn rank(position: &[Heap]) -> u64 {
    let terms = position.iter().enumerate().map(|(index, &heap)| rank_term(index, heap));
    terms.fold(0, u64::saturating_add)
}

pub fn unrank(heaps: usize, mut rank: u64) -> Vec<Heap> {
    let mut position = vec![0; heaps];
    for (index, heap) in position.iter_mut().enumerate().rev() {
        while rank_term(index, *heap + 1) <= rank {
            *heap += 1;
        }
        rank -= rank_term(index, *heap);
    }
    position
}

/// Goes on to the next rank.
pub fn advance(position: &mut [Heap]) {
    if let Some(equal) = position.chunk_by(Heap::eq).next().map(<[Heap]>::len) {
        position[equal - 1] += 1;
        position[..equal - 1].fill(0);
    }
}

/// Every position of at most `heaps` heaps of at most `largest`, in the order of names.
pub fn by_name(heaps: usize, largest: Heap) -> impl Iterator<Item = Vec<Heap>> {
    std::iter::successors(Some(vec![0; heaps]), move |position| {
        let index = position.iter().rposition(|&heap| heap < largest)?;
        let mut next = position.clone();
        next[index..].fill(position[index] + 1);
        Some(next)
    })
}

pub fn name(position: &[Heap]) -> Heaps {
    position.iter().map(|&heap| u64::from(heap)).collect()
}
