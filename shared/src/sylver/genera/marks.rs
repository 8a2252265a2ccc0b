//! The positions of a page that win by closing one gap between its prefix and F.
//!
//! Such a move leads to the same family and prefix, one genus lower. P-positions are few, so it
//! is cheaper to open each member of each of those again than to try each gap of each position.

use hashbrown::HashSet;

use super::database::Database;
use crate::budget::{Budget, Reservation, Stop};
use crate::cpu::{Cpu, compiled_for};
use crate::mask::Mask;
use crate::semigroup::families::{Family, Prefix};
use crate::sylver::position::Lifted;

/// Keys up to this long are marked in a bitmap, and longer ones in a hash set.
const BITMAP_KEY_BITS: u32 = 24;

/// A set of keys. It may also hold keys of sets that are not semigroups, which nobody asks for.
pub struct Marks {
    multiplicity: u32,
    prefix_length: u32,
    /// Empty if `hashed` is in use.
    bitmap: Vec<u64>,
    hashed: HashSet<u64, foldhash::fast::FixedState>,
    memory: Reservation,
}

impl Marks {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let (bitmap, hashed, memory) = (Vec::new(), HashSet::default(), budget.reserve(0)?);
        Ok(Self { multiplicity: 0, prefix_length: 0, bitmap, hashed, memory })
    }

    /// Starts again for a page of `genus` in which F - m is below 64.
    pub fn mark(
        &mut self,
        cpu: impl Cpu,
        database: &Database,
        genus: u32,
        family: Family,
        prefix: Prefix,
    ) -> Result<(), Stop> {
        let Family { multiplicity, frobenius } = family;
        let top = frobenius.saturating_sub(multiplicity);
        (self.multiplicity, self.prefix_length) = (multiplicity, prefix.length);
        let parents = database.pages(genus - 1, family, prefix);
        let count: u64 = parents.clone().map(|(_, page, _)| page.count()).sum();
        // A code ends with the bit of F - m. The members below that have no bit.
        let members = (0..prefix.length)
            .filter(|&place| prefix.gaps >> place & 1 == 0 && multiplicity + 1 + place < top);
        let key_bits = top - prefix.length - members.count() as u32 - u32::from(multiplicity < top);
        let use_bitmap = key_bits <= BITMAP_KEY_BITS && 1 << key_bits <= (count + 1) << 14;
        let words = if use_bitmap { (1usize << key_bits).div_ceil(64) } else { 0 };
        let expected = if use_bitmap { 0 } else { count * u64::from(multiplicity) / 2 };
        // Each parent gives fewer than m keys, and a growing set takes up to 32 bytes for each.
        let needed = (1 << BITMAP_KEY_BITS) / 4 + 64 * expected;
        self.memory.resize(needed)?;
        self.bitmap.clear();
        self.bitmap.resize(words, 0);
        self.hashed = HashSet::with_capacity_and_hasher(expected as usize, Default::default());

        let between = u64::below(top) & !u64::below(prefix.length + 1);
        let (bitmap, hashed) = (&mut self.bitmap[..], &mut self.hashed);
        compiled_for!(cpu, {
            for (page_prefix, page, bytes) in parents {
                page.for_each_key(
                    bytes,
                    #[inline(always)]
                    |key| {
                        let code = key << page_prefix.length | u64::from(page_prefix.gaps);
                        if code & u64::below(prefix.length) != u64::from(prefix.gaps) {
                            return;
                        }
                        let parent = Lifted::<u64>::from_code(cpu, multiplicity, code);
                        // A member x with x - m a member cannot be opened. Without those, each set
                        // is closed under adding m, so no other has its code.
                        for lifted in (between & !parent.upper & parent.gaps()).elements() {
                            let child = Lifted { multiplicity, upper: parent.upper | 1 << lifted };
                            let key = child.code(cpu) >> prefix.length;
                            if !use_bitmap {
                                hashed.insert(key);
                            } else if let Some(word) = bitmap.get_mut((key / 64) as usize) {
                                *word |= 1 << (key % 64);
                            }
                        }
                    },
                );
            }
        });
        Ok(())
    }

    /// For a position of the page, as [`Lifted::upper`].
    #[inline(always)]
    pub fn has(&self, cpu: impl Cpu, upper: u64) -> bool {
        let key = Lifted { multiplicity: self.multiplicity, upper }.code(cpu) >> self.prefix_length;
        if self.bitmap.is_empty() {
            return self.hashed.contains(&key);
        }
        self.bitmap[(key / 64) as usize] >> (key % 64) & 1 == 1
    }
}
