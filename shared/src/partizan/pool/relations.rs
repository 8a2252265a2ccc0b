//! The order and the options of a pool's values, from which the signature of any form follows.

use super::matrix::{Matrix, Place, Set};
use super::members::{Members, probes};
use crate::bits;
use crate::budget::Reservation;
use crate::memory::Map;
use crate::partizan::{Error, Side, Value};

/// A probe's number among the probes.
pub type Probe = u16;

/// The order and the options of a pool's values and probes, as tables.
pub struct Pool {
    pub(super) members: usize,
    /// Row A holds the values that are strictly worse than A for the side.
    pub(super) worse: [Matrix; 2],
    /// Row A holds the probes that are no better than A for the side.
    pub(super) covered: [Matrix; 2],
    /// Row A holds the probes that are options of A for the side.
    pub(super) option_masks: [Matrix; 2],
    /// The same as lists of probes, simplest first.
    pub(super) options: [Vec<Vec<Probe>>; 2],
    /// The place of each probe. Options come before their games.
    pub(super) probes: Vec<Place>,
    _reserved: Reservation,
}

/// For each side, the probes that are no better for it than some form.
pub type Signature = [Set; 2];

impl Pool {
    pub fn new(members: &mut Members) -> Result<Self, Error> {
        let Members { values, list, .. } = members;
        let probes = probes(values, list)?;
        let mut all = list.clone();
        let is_member = |&probe: &Value| list.binary_search_by(|&it| values.simplicity(it, probe));
        all.extend(probes.iter().filter(|probe| is_member(probe).is_err()));
        let number = |list: &[Value]| list.iter().copied().zip(0..).collect::<Map<Value, u16>>();
        let (place_of, probe_of) = (number(&all), number(&probes));

        let mut options = [Vec::new(), Vec::new()];
        for &value in &all {
            for side in Side::BOTH {
                options[side]
                    .push(values.side(value, side)?.iter().map(|it| probe_of[it]).collect());
            }
        }
        let listed: usize = options.iter().flatten().map(Vec::<u16>::len).sum();
        let bytes = all.len() * (all.len() / 4 + probes.len() / 2 + 160) + 2 * listed;
        let reserved = values.budget.reserve(bytes as u64)?;
        let matrices = |columns| [0; 2].map(|_| Matrix::new(all.len(), columns));
        let mut pool = Self {
            members: list.len(),
            worse: matrices(all.len()),
            covered: matrices(probes.len()),
            option_masks: matrices(probes.len()),
            options,
            probes: probes.iter().map(|probe| place_of[probe]).collect(),
            _reserved: reserved,
        };
        for side in Side::BOTH {
            for (place, options) in pool.options[side].iter().enumerate() {
                let row = pool.option_masks[side].row_mut(place);
                options.iter().for_each(|&probe| bits::set(row, probe));
            }
        }
        values.sort(&mut all);
        for value in &all {
            values.budget.advance(1)?;
            pool.compare_with_all(place_of[value].into());
        }
        for side in Side::BOTH {
            (0..all.len()).for_each(|place| bits::clear(pool.worse[side].row_mut(place), place));
        }
        Ok(pool)
    }

    /// Fills a value's rows from those of its options. Until all are filled, they hold equality too.
    fn compare_with_all(&mut self, place: usize) {
        let options = |side: Side| self.options[side][place].iter().map(|&it| self.place(it));
        let class = Side::BOTH.map(|side| self.worse[side].union(options(side)));
        let [left, right] = Side::BOTH.map(|side| self.covered[side].union(options(side)));
        let signature = self.signature([&left, &right]);
        for side in Side::BOTH {
            let (class, opposite) = (&class[side.other()][..], &signature[side.other()][..]);
            let mut row = Set::from_elem(0, class.len());
            for (other, word) in (0..self.options[side].len()).map(|other| (other, other / 64)) {
                let holds = !bits::has(class, other) & !self.has_option_in(side, other, opposite);
                row[word] |= u64::from(holds) << (other % 64);
            }
            self.worse[side].row_mut(place).copy_from_slice(&row);
            self.covered[side].row_mut(place).copy_from_slice(&signature[side]);
        }
    }

    #[inline]
    pub(super) fn place(&self, probe: Probe) -> Place {
        self.probes[usize::from(probe)]
    }

    #[inline]
    pub(super) fn has_option_in(&self, side: Side, place: usize, probes: &[u64]) -> bool {
        match probes {
            [word] => self.option_masks[side].row(place)[0] & word != 0,
            _ => self.options[side][place].iter().any(|&probe| bits::has(probes, probe)),
        }
    }

    /// The number of members.
    #[allow(clippy::len_without_is_empty, reason = "no pool is empty")]
    pub fn len(&self) -> usize {
        self.members
    }

    /// All that one side adds to the signature: the probes that are no better than some option.
    pub(super) fn class(&self, side: Side, options: &[Place]) -> Set {
        self.covered[side].union(options.iter().copied())
    }

    /// The opponent's replies to some options.
    pub(super) fn replies(&self, side: Side, options: &[Place]) -> Set {
        self.option_masks[side.other()].union(options.iter().copied())
    }

    /// X ≤ G unless some Right option of G is ≤ X, or some Left option of X is ≥ G.
    pub(super) fn signature(&self, classes: [&[u64]; 2]) -> Signature {
        let mut signature = classes.map(|class| Set::from_elem(0, class.len()));
        let [left, right] = &mut signature;
        let mut signature_words = [&mut left[..], &mut right[..]];
        for (probe, &place) in self.probes.iter().enumerate() {
            for side in Side::BOTH {
                let holds = !bits::has(classes[side.other()], probe)
                    & !self.has_option_in(side, place.into(), signature_words[side.other()]);
                signature_words[side][probe / 64] |= u64::from(holds) << (probe % 64);
            }
        }
        signature
    }

    #[inline]
    pub(super) fn is_worse(&self, side: Side, one: Place, other: Place) -> bool {
        bits::has(self.worse[side].row(other.into()), one)
    }
}
