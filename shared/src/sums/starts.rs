//! The sums with which play starts.

use super::Error;

const MAX_HEAPS: u64 = 64;
const MAX_HEAP: u64 = 10_000;
const MAX_SUMS: u64 = 100_000_000;

/// All sums of a number of heaps up to a size: at most 64 heaps of 10,000, and 10^8 sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sums {
    pub(super) fewest: u32,
    pub(super) most: u32,
    pub(super) largest: u32,
}

impl Sums {
    /// Up to `heaps` heaps of 1 to `largest`. The empty sum is one of them.
    pub fn at_most(heaps: u64, largest: u64) -> Result<Self, Error> {
        Self::new(0, heaps, largest)
    }

    /// Just `heaps` heaps of 1 to `largest`.
    pub fn exactly(heaps: u64, largest: u64) -> Result<Self, Error> {
        Self::new(heaps, heaps, largest)
    }

    #[doc(hidden)]
    pub fn new(fewest: u64, most: u64, largest: u64) -> Result<Self, Error> {
        let refuse = |cause: String| Err(Error::Refused(cause));
        if !(1..=MAX_HEAPS).contains(&most) || fewest > most {
            return refuse(format!("the number of heaps is {most}, and must be 1 to {MAX_HEAPS}"));
        }
        if !(1..=MAX_HEAP).contains(&largest) {
            return refuse(format!("the largest heap is {largest}, and must be 1 to {MAX_HEAP}"));
        }
        let sums = Self { fewest: fewest as u32, most: most as u32, largest: largest as u32 };
        if sums.count() > MAX_SUMS {
            return refuse(format!("{most} heaps up to {largest} make more than {MAX_SUMS} sums"));
        }
        Ok(sums)
    }

    /// The fewest heaps, the most, and the largest heap.
    #[doc(hidden)]
    pub fn bounds(self) -> [u64; 3] {
        [self.fewest, self.most, self.largest].map(u64::from)
    }

    /// Exact up to the limit.
    #[doc(hidden)]
    pub fn count(self) -> u64 {
        let (mut count, mut multisets) = (0, 1);
        for heaps in 0..=u64::from(self.most) {
            count += if heaps >= self.fewest.into() { multisets } else { 0 };
            multisets = (multisets * (u64::from(self.largest) + heaps) / (heaps + 1)).min(1 << 40);
        }
        count
    }

    pub(super) fn most_coins(self) -> u32 {
        self.most * self.largest
    }

    pub(super) fn holds(self, heaps: &[u32]) -> bool {
        (self.fewest..=self.most).contains(&(heaps.len() as u32))
            && heaps.iter().all(|&heap| heap <= self.largest)
    }

    /// Visits the sums that either set holds, smallest first: by coins, by heaps, and then in
    /// dictionary order. The heaps of a sum rise.
    pub(super) fn each_of_either<E>(
        self,
        other: Self,
        visit: &mut impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        for coins in 0..=self.most_coins().max(other.most_coins()) {
            for heaps in 0..=self.most.max(other.most) {
                let allowing =
                    [self, other].into_iter().filter(|it| (it.fewest..=it.most).contains(&heaps));
                if let Some(largest) = allowing.map(|sums| sums.largest).max() {
                    partitions(&mut Vec::new(), coins, heaps, largest, visit)?;
                }
            }
        }
        Ok(())
    }
}

/// Continues `sum` with just so many more heaps and coins.
fn partitions<E>(
    sum: &mut Vec<u32>,
    coins: u32,
    heaps: u32,
    largest: u32,
    visit: &mut impl FnMut(&[u32]) -> Result<(), E>,
) -> Result<(), E> {
    if heaps == 0 {
        return if coins == 0 { visit(sum) } else { Ok(()) };
    }
    let least = sum.last().copied().unwrap_or(1).max(coins.saturating_sub((heaps - 1) * largest));
    for heap in least..=largest.min(coins / heaps) {
        sum.push(heap);
        partitions(sum, coins - heap, heaps - 1, largest, visit)?;
        sum.pop();
    }
    Ok(())
}
