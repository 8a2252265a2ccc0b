//! Which multisets of large heaps can arise from a few heaps.
//!
//! What is left of one heap weighs no more than the heap did, so a position arises only if it can
//! be packed into that many bins. Packing is hard to decide, and a little more than it allows does
//! no harm, as long as no move leads outside. So we use the *dual feasible functions* of bin
//! packing. Each gives every weight a size, such that the size of a sum is at least the sum of the
//! sizes. Then no move adds size, and the domain is the multisets that no such function rules out.

use crate::octal::rules::{Heap, Ruleset, Weight};

const FUNCTIONS: usize = 32;

/// A size, or what is free in the bins, under each of the functions.
#[derive(Clone, Copy)]
pub struct Room([i32; FUNCTIONS]);

impl Room {
    /// What is left after `size` is put in. It may be overdrawn.
    #[inline]
    pub fn less(&self, size: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] - size.0[index]))
    }

    #[inline]
    pub fn plus(&self, size: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + size.0[index]))
    }

    #[inline]
    pub fn is_overdrawn(&self) -> bool {
        self.0.iter().fold(0, |signs, free| signs | free) < 0
    }

    /// A bound on the weight of the large heaps that still fit.
    pub fn weight(&self) -> Weight {
        self.0[0].max(0) as Weight
    }
}

#[derive(Clone)]
pub struct Domain {
    /// By heap. A small heap takes no room.
    sizes: Vec<Room>,
    bins: Room,
}

impl Domain {
    /// For the heaps above `levels` that arise from `count` heaps, of any size that the rules have.
    pub fn new(rules: &Ruleset, count: usize, levels: Heap) -> Self {
        let bin = rules.weight(&[rules.last()]) as i32;
        let least = rules.weight(&[rules.last().min(levels + 1)]) as i32;
        let size = |heap| match heap > levels {
            true => sizes(rules.weight(&[heap]) as i32, least, bin),
            false => Room([0; FUNCTIONS]),
        };
        let bins = Room(sizes(bin, least, bin).0.map(|size| size * count as i32));
        Self { sizes: (0..=rules.last()).map(size).collect(), bins }
    }

    #[inline]
    pub fn size(&self, heap: Heap) -> &Room {
        &self.sizes[usize::from(heap)]
    }

    #[inline]
    pub fn beside(&self, heaps: &[Heap]) -> Room {
        heaps.iter().fold(self.bins, |room, &heap| room.less(self.size(heap)))
    }
}

/// The sizes of a weight in a bin, where no weight is below `least`.
fn sizes(weight: i32, least: i32, bin: i32) -> Room {
    const THRESHOLDS: i32 = FUNCTIONS as i32 / 2 - 2;
    let threshold = |index: i32| least + index * (bin / 2 - least) / (THRESHOLDS - 1);
    Room(std::array::from_fn(|index| match index as i32 {
        // No two large heaps share a bin.
        _ if 2 * least > bin => bin,
        // Martello and Toth: a heap that leaves less than the threshold fills its bin.
        index @ ..THRESHOLDS => match threshold(index) {
            gap if weight > bin - gap => bin,
            gap if weight < gap => 0,
            _ => weight,
        },
        // Carlier, Clautiaux and Moukrim: how many heaps of the threshold's weight it displaces.
        index if index < 2 * THRESHOLDS => {
            let unit = threshold(index - THRESHOLDS);
            match (2 * weight).cmp(&bin) {
                std::cmp::Ordering::Greater => 2 * (bin / unit - (bin - weight) / unit),
                std::cmp::Ordering::Equal => bin / unit,
                std::cmp::Ordering::Less => 2 * (weight / unit),
            }
        }
        // Fekete and Schepers: at most n heaps above 1 / (n + 1) of a bin share it.
        index => {
            let parts = index - 2 * THRESHOLDS + 2;
            weight * parts / bin * if weight * parts % bin == 0 { parts - 1 } else { parts }
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_split_or_loss_of_weight_adds_size() {
        for (bin, least) in (1..=70).flat_map(|bin| (1..=bin).map(move |least| (bin, least))) {
            let all: Vec<_> = (0..=bin).map(|weight| sizes(weight, least, bin)).collect();
            let size = |weight: i32| &all[weight as usize];
            for whole in least..=bin {
                assert!(!size(whole).is_overdrawn() && size(whole).weight() >= whole as Weight);
                assert!(whole == least || !size(whole).less(size(whole - 1)).is_overdrawn());
                for part in least..=whole - least {
                    let left = size(whole).less(size(part)).less(size(whole - part));
                    assert!(!left.is_overdrawn(), "{part} of {whole} in {bin}, from {least}");
                }
            }
        }
    }
}
