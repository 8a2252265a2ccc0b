//! Confirms a proof that a quotient is infinite, from the rules of the game alone.
//!
//! A position is P just if it has a move, and none to a P-position. Play always ends, so by
//! induction only the true P-positions satisfy that. A move changes the balance by a bounded amount,
//! so at one balance the definition reads only a few sections: that balance's *signature*. Far
//! enough to either side, all of those are the outermost section. So finitely many signatures cover
//! every balance, and each is one equation between sets.
//!
//! It calls nothing of the diagram or the search.

mod domain;
mod rules;
mod sets;

use std::collections::{BTreeMap, BTreeSet};

use self::domain::{Balances, Counting};
use self::rules::Rules;
use self::sets::{ALL, Change, Logic, NONE, Set, Sets};
use super::{Family, Proof, ProofNode};
use crate::budget::{Budget, Stop};
use crate::octal::rules::Game;

const LARGEST_HEAP: u64 = 300;
/// The most heaps in the bound, or in a position of the family.
const MAX_POSITION: usize = 10_000;

/// Why a proof was not confirmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("{0}")]
    Malformed(&'static str),
    #[error("checking it takes over 2^28 steps, or a lasso of over 32,768 children")]
    TooLarge,
    #[error("a move in heap {0} leaves a heap that has a move and is not listed")]
    NotClosed(u16),
    #[error(
        "the section of balance {0} holds positions that are past the bound or of other balances"
    )]
    Stray(i64),
    #[error("the definition of P fails for the signature of balance {0}")]
    Equation(i64),
    #[error("the tests do not show that the family is pairwise different")]
    Family,
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::Malformed(otherwise)) }
}

/// Confirms that the quotient is infinite at the last of the proof's heaps, and gives the number of
/// signatures.
pub fn check_proof(game: &Game, proof: &Proof, budget: &Budget) -> Result<usize, Flaw> {
    check_and_count(game, proof, budget).0
}

/// Also gives the steps that this took, which are the same on every machine.
pub fn check_and_count(game: &Game, proof: &Proof, budget: &Budget) -> (Result<usize, Flaw>, u64) {
    let mut sets = match Sets::new(budget) {
        Ok(sets) => sets,
        Err(flaw) => return (Err(flaw), 0),
    };
    let verdict = stacker::maybe_grow(2 << 20, 4 << 20, || {
        let claim = Claim::read(game, proof, &mut sets)?;
        claim.check_family(&proof.family, &mut sets)?;
        claim.check_equations(proof, &mut sets)
    });
    (verdict, sets.steps)
}

/// A proof whose parts fit together.
struct Claim {
    /// Each heap's options, without the heaps that have no move.
    options: BTreeMap<u16, BTreeSet<Vec<u16>>>,
    counters: Vec<(u16, i64)>,
    /// The positions within the bound.
    region: Set,
    least: i64,
    sections: Vec<Set>,
}

impl Claim {
    fn read(game: &Game, proof: &Proof, sets: &mut Sets) -> Result<Self, Flaw> {
        let (Proof { heaps, counters, .. }, rules) = (proof, Rules::new(game));
        let is_sound = heaps.is_sorted_by(|one, next| one < next)
            && heaps.iter().all(|&it| (1..=LARGEST_HEAP).contains(&it) && rules.has_move(it));
        require(is_sound, "`heaps` must ascend, be at most 300, and each have a move")?;
        let mut options = BTreeMap::new();
        for &heap in heaps {
            let mut all = BTreeSet::new();
            for option in rules.options(heap) {
                sets.spend(1, 64)?;
                let live = option.into_iter().filter(|&part| rules.has_move(part));
                let live = Vec::from_iter(live);
                if !live.iter().all(|part| *part < heap && heaps.binary_search(part).is_ok()) {
                    return Err(Flaw::NotClosed(heap as u16));
                }
                all.insert(live.iter().rev().map(|&part| part as u16).collect());
            }
            options.insert(heap as u16, all);
        }
        let mut claim = Self {
            options,
            counters: Vec::new(),
            region: NONE,
            least: proof.least_balance.into(),
            sections: Vec::new(),
        };

        let is_sound = !counters.is_empty()
            && counters.is_sorted_by(|one, next| one.heap > next.heap)
            && counters.iter().all(|counter| counter.weight != 0);
        require(is_sound, "`counters` must descend, and each have a weight other than 0")?;
        for counter in counters {
            claim.counters.push((claim.heap(counter.heap)?, counter.weight.into()));
        }
        require(proof.period > 0, "`period` must be at least 1")?;
        let (free, bound) = (claim.counters[0].0, claim.position(&proof.bound)?);
        require(bound.iter().all(|&heap| heap > free), "`bound` must lie above the counters")?;
        let heaps = Vec::from_iter(claim.options.keys().copied());
        claim.region = domain::within(sets, &heaps, free, &bound)?;

        let mut nodes = vec![(0, NONE), (0, ALL)];
        for ProofNode(heap, prefix, round) in &proof.nodes {
            let heap = claim.heap(*heap)?;
            require(!round.is_empty(), "a node has an empty loop")?;
            let set = sets.make(heap, (prefix.len(), round.len()), |_, copies| {
                let child = prefix.get(copies).unwrap_or_else(|| &round[copies - prefix.len()]);
                let child = nodes.get(*child as usize).filter(|child| child.0 < heap);
                let cause = "a node's child must be an earlier node, of a smaller heap";
                child.map(|child| child.1).ok_or(Flaw::Malformed(cause))
            })?;
            nodes.push((heap, set));
        }
        for &section in &proof.sections {
            let node =
                nodes.get(section as usize).ok_or(Flaw::Malformed("a section is no node"))?;
            claim.sections.push(node.1);
        }
        require((2..=4096).contains(&proof.sections.len()), "there must be 2 to 4,096 sections")?;
        Ok(claim)
    }

    fn heap(&self, size: u64) -> Result<u16, Flaw> {
        let heap = u16::try_from(size).ok().filter(|heap| self.options.contains_key(heap));
        heap.ok_or(Flaw::Malformed("it uses a heap that is not in `heaps`"))
    }

    fn position(&self, sizes: &[u64]) -> Result<Vec<u16>, Flaw> {
        require(sizes.len() <= MAX_POSITION, "a position has over 10,000 heaps")?;
        sizes.iter().map(|&size| self.heap(size)).collect()
    }

    fn balance(&self, position: &[u16]) -> i64 {
        let weight = |heap: &u16| self.counters.iter().find(|it| it.0 == *heap).map(|it| it.1);
        position.iter().filter_map(weight).sum()
    }

    fn most(&self) -> i64 {
        self.least + self.sections.len() as i64 - 1
    }

    fn section(&self, balance: i64) -> Set {
        self.sections[(balance.clamp(self.least, self.most()) - self.least) as usize]
    }

    fn check_equations(&self, proof: &Proof, sets: &mut Sets) -> Result<usize, Flaw> {
        let (threshold, period) = (usize::from(proof.threshold), usize::from(proof.period));
        let cover = |sets: &mut Sets, threshold, balances| {
            let counting = Counting { counters: &self.counters, threshold, period };
            let cover = counting.cover(sets, balances)?;
            sets.combine(Logic::And, self.region, cover)
        };
        // The proof would stand without this, but then part of it could be altered unnoticed.
        for (balance, balances) in all_balances(self.least, self.most()) {
            let domain = cover(sets, threshold, balances)?;
            if sets.combine(Logic::AndNot, self.section(balance), domain)? != NONE {
                return Err(Flaw::Stray(balance));
            }
        }

        let moves =
            self.options.iter().flat_map(|(heap, all)| all.iter().map(move |it| (heap, it)));
        let changes = moves.map(|(&heap, option)| self.balance(option) - self.balance(&[heap]));
        let reach = changes.map(i64::abs).max().unwrap_or(0);
        let mut with_move = NONE;
        for &heap in self.options.keys() {
            with_move = sets.make(heap, (1, 1), |_, copies| Ok([with_move, ALL][copies]))?;
        }
        for (balance, balances) in all_balances(self.least - reach, self.most() + reach) {
            // A move can take one copy of a counter away, so one more is counted exactly.
            let domain = cover(sets, threshold + 1, balances)?;
            let mut lost = sets.combine(Logic::And, domain, with_move)?;
            for &heap in self.options.keys().rev() {
                let won = self.won_in(heap, balance, sets)?;
                lost = sets.combine(Logic::AndNot, lost, won)?;
            }
            if lost != sets.combine(Logic::And, domain, self.section(balance))? {
                return Err(Flaw::Equation(balance));
            }
        }
        Ok(self.sections.len() + 2 * reach as usize)
    }

    /// The positions that, if they have this balance, have a move in `heap` to one that is marked P.
    fn won_in(&self, heap: u16, balance: i64, sets: &mut Sets) -> Result<Set, Flaw> {
        let (rest, mut shifted) = (balance - self.balance(&[heap]), BTreeSet::new());
        for option in &self.options[&heap] {
            shifted.insert(sets.shift(self.section(rest + self.balance(option)), option)?);
        }
        let rests =
            shifted.into_iter().try_fold(NONE, |all, it| sets.combine(Logic::Or, all, it))?;
        sets.change(Change::Add, rests, heap)
    }

    /// The position i·`step` + `test` + j·`test_step` has a balance that depends on i - j alone. If
    /// its section cannot tell it from `test`, then so does its outcome.
    fn check_family(&self, family: &Family, sets: &mut Sets) -> Result<(), Flaw> {
        let (step, test_step) = (self.position(&family.step)?, self.position(&family.test_step)?);
        let test = self.position(&family.test)?;
        let mut holds_always = |set| {
            let beside = sets.shift(set, &test)?;
            if sets.shift(beside, &step)? != beside || sets.shift(beside, &test_step)? != beside {
                return Err(Flaw::Family);
            }
            Ok(sets.holds_empty(beside))
        };
        let (mut balance, change) = (self.balance(&test), self.balance(&step));
        if change == 0 || self.balance(&test_step) != -change || !holds_always(self.region)? {
            return Err(Flaw::Family);
        }
        let where_equal = holds_always(self.section(balance))?;
        loop {
            balance += change;
            if holds_always(self.section(balance))? == where_equal {
                return Err(Flaw::Family);
            }
            if if change > 0 { balance >= self.most() } else { balance <= self.least } {
                return Ok(());
            }
        }
    }
}

/// Each balance from `least` to `most`, with those that it stands for: together, every integer.
fn all_balances(least: i64, most: i64) -> impl Iterator<Item = (i64, Balances)> {
    (least..=most).map(move |balance| match balance {
        _ if balance == least => (balance, Balances::AtMost(least)),
        _ if balance == most => (balance, Balances::AtLeast(most)),
        _ => (balance, Balances::Exactly(balance)),
    })
}
