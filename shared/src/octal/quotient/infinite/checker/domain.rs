//! The positions on which an equation has to hold.

use foldhash::HashMap;
use num_integer::gcd;

use super::Flaw;
use super::sets::{ALL, NONE, Set, Sets};

/// The positions whose heaps above `free`, descending, do not come after `bound` in dictionary
/// order. A move puts smaller heaps in the place of one, so it never leads out of them.
pub fn within(sets: &mut Sets, heaps: &[u16], free: u16, bound: &[u16]) -> Result<Set, Flaw> {
    heaps.iter().filter(|&&heap| heap > free).try_fold(ALL, |if_equal, &heap| {
        let most = bound.iter().filter(|&&it| it == heap).count();
        sets.make(heap, (most + 1, 1), |_, copies| {
            Ok(if copies < most {
                ALL
            } else if copies == most {
                if_equal
            } else {
                NONE
            })
        })
    })
}

/// One balance, or all from it on in one direction.
#[derive(Clone, Copy)]
pub enum Balances {
    AtMost(i64),
    Exactly(i64),
    AtLeast(i64),
}

/// What the balance can be: `start`, or that changed by a multiple of `step` in an open direction.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Possible {
    start: i64,
    step: i64,
    can_rise: bool,
    can_fall: bool,
}

impl Possible {
    fn meets(self, balances: Balances) -> bool {
        match balances {
            Balances::AtMost(most) => self.start <= most || self.can_fall,
            Balances::AtLeast(least) => self.start >= least || self.can_rise,
            Balances::Exactly(balance) if balance == self.start => true,
            Balances::Exactly(balance) => {
                let is_open = if balance > self.start { self.can_rise } else { self.can_fall };
                is_open && (balance - self.start) % self.step == 0
            }
        }
    }
}

/// Copies of a counter are counted exactly below the threshold, and by their residue from it on.
pub struct Counting<'a> {
    /// Heaps and their weights, descending. No weight is 0.
    pub counters: &'a [(u16, i64)],
    pub threshold: usize,
    pub period: usize,
}

impl Counting<'_> {
    /// A set that holds every position with one of these balances, and those that count alike.
    pub fn cover(&self, sets: &mut Sets, balances: Balances) -> Result<Set, Flaw> {
        self.below(sets, balances, (0, Possible::default()), &mut HashMap::default())
    }

    fn below(
        &self,
        sets: &mut Sets,
        balances: Balances,
        (passed, above): (usize, Possible),
        known: &mut HashMap<(usize, Possible), Set>,
    ) -> Result<Set, Flaw> {
        let Some(&(heap, weight)) = self.counters.get(passed) else {
            return Ok(if above.meets(balances) { ALL } else { NONE });
        };
        if let Some(&set) = known.get(&(passed, above)) {
            return Ok(set);
        }
        let set = sets.make(heap, (self.threshold, self.period), |sets, copies| {
            let mut possible = Possible { start: above.start + weight * copies as i64, ..above };
            if copies >= self.threshold {
                possible.step = gcd(above.step, weight * self.period as i64);
                possible.can_rise |= weight > 0;
                possible.can_fall |= weight < 0;
            }
            self.below(sets, balances, (passed + 1, possible), known)
        })?;
        known.insert((passed, above), set);
        Ok(set)
    }
}
