//! Confirming that every heap of a block has options with all the rare values below its own.
//!
//! Fix a move: take k counters, and split off a heap of a. Its other parts, over a block of heaps,
//! lie side by side, so one comparison of vectors shows where the move has the value w. That is
//! often if w ⊕ G(a) is a frequent value, and we call such a move a *witness* for w. A few dozen
//! witnesses serve a whole block, where each heap would try hundreds of splits by itself.

use super::space::Space;
use super::splits::Splits;
use super::value::Value;
use crate::bits;
use crate::budget::{Budget, Reservation, Stop};

/// The heaps in a block.
pub const BLOCK: usize = 128;
/// Witnesses split off no larger heap, so that what they read stays in the processor's cache.
const LARGEST_PART: usize = 1 << 14;
/// So many heaps of each value are split off, and a rare value has so many witnesses in all.
const PARTS_OF_A_VALUE: usize = 32;
const WITNESSES: usize = 512;
/// So many are tried before we look whether the block is served.
const ROUND: usize = 8;

#[derive(Clone, Copy)]
struct Witness<V> {
    /// How much smaller than the heap the other part is, and the value that it must have.
    distance: u32,
    wanted: V,
}

pub struct Witnesses<V> {
    /// By value: the first heaps that have it.
    parts: Vec<Vec<u32>>,
    /// By rare value, the best first. They are listed when they are first needed.
    lists: Vec<Option<Vec<Witness<V>>>>,
    reserved: Reservation,
}

impl<V: Value> Witnesses<V> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { parts: Vec::new(), lists: Vec::new(), reserved: budget.reserve(0)? })
    }

    /// For the heaps after `values`, all of which are below `size`.
    pub fn restart(&mut self, values: &[V], size: usize) -> Result<(), Stop> {
        self.reserved.resize(size as u64 * (48 + 4 * PARTS_OF_A_VALUE as u64))?;
        (self.parts, self.lists) = (vec![Vec::new(); size], vec![None; size]);
        // The other part is then the larger, whatever is taken.
        for (part, value) in (0..).zip(&values[..LARGEST_PART.min(values.len() / 3)]).skip(1) {
            let parts = &mut self.parts[value.index()];
            parts.extend((parts.len() < PARTS_OF_A_VALUE).then_some(part));
        }
        Ok(())
    }

    #[cold]
    fn list(&mut self, rare: usize, space: &Space<V>, splits: &Splits) -> Result<(), Stop> {
        let mut values =
            Vec::from_iter((0..self.parts.len()).filter(|&it| !self.parts[it].is_empty()));
        values.sort_by_cached_key(|value| std::cmp::Reverse(space.frequency(value ^ rare)));
        let mut list = Vec::new();
        for value in values {
            let wanted = V::try_from(value ^ rare).unwrap_or_default();
            for &taken in &splits.splitting {
                let witness = |part: &u32| Witness { distance: part + taken as u32, wanted };
                list.extend(self.parts[value].iter().map(witness));
            }
            if list.len() >= WITNESSES {
                break;
            }
        }
        self.reserved.add(list.capacity() * size_of::<Witness<V>>())?;
        self.lists[rare] = Some(list);
        Ok(())
    }

    /// Each of the last [`BLOCK`] values is the least common one that its heap's options lack, if
    /// those before it are right. This says how many of them are right, from the first on.
    #[inline(always)]
    pub fn confirm(
        &mut self,
        values: &[V],
        space: &Space<V>,
        splits: &mut Splits,
    ) -> Result<usize, Stop> {
        let (start, mut right) = (values.len() - BLOCK, BLOCK);
        let block = &values[start..][..BLOCK];
        for rare in 0..block.iter().copied().max().unwrap_or_default().index() {
            let value = V::try_from(rare).unwrap_or_default();
            let is_common = [start, start + 1].map(|heap| bits::has(space.common(heap), rare));
            if is_common == [true; 2] {
                continue;
            }
            // It is not 0 for a heap that needs the value, until some option has it.
            let mut open = [V::default(); BLOCK];
            let floors = is_common.map(|is_common| if is_common { V::LARGEST } else { value });
            for (place, open) in open.iter_mut().enumerate() {
                *open = block[place].max(floors[place % 2]) ^ floors[place % 2];
            }
            if self.lists[rare].is_none() {
                self.list(rare, space, splits)?;
            }
            let mut is_served = false;
            for round in self.lists[rare].iter().flat_map(|list| list.chunks(ROUND)) {
                for &Witness { distance, wanted } in round {
                    let others = &values[start - distance as usize..][..BLOCK];
                    for place in 0..BLOCK {
                        open[place] = open[place].min(others[place] ^ wanted);
                    }
                }
                splits.steps += 4 * ROUND;
                is_served = open.iter().fold(V::default(), |any, &it| any | it) == V::default();
                if is_served {
                    break;
                }
            }
            let mut place = if is_served { right } else { 0 };
            while place < right {
                if open[place] != V::default()
                    && !splits.has_option(&values[..start + place], value)
                {
                    right = place;
                }
                place += 1;
            }
        }
        Ok(right)
    }
}
