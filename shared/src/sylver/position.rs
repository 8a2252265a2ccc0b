//! The rules of the game, on masks of gaps.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::cpu::{Cpu, Portable};
use crate::mask::Mask;
use crate::semigroup::families::Family;

/// A numerical semigroup other than the natural numbers, as its set of gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Position<M>(pub M);

#[doc(hidden)]
impl<M: Mask> Position<M> {
    #[inline(always)]
    pub fn genus(self) -> u32 {
        self.0.size()
    }

    #[inline(always)]
    pub fn frobenius(self) -> u32 {
        self.0.end() - 1
    }

    #[inline(always)]
    pub fn multiplicity(self) -> u32 {
        (!self.0).without_least().least()
    }

    /// The gaps other than 1.
    #[inline(always)]
    pub fn moves(self) -> M {
        self.0.without_least()
    }

    #[inline(always)]
    pub fn play(self, number: u32) -> Self {
        let (mut members, mut step, end) = (!self.0, number, self.0.end());
        while step < end {
            members = members | members << step;
            step *= 2;
        }
        Self(!members)
    }

    /// Symmetric or pseudo-symmetric, and not <2,3>. Such a position is N, by strategy stealing.
    #[inline(always)]
    pub fn is_paired(self) -> bool {
        // 2g is never less than F + 1.
        self.genus() > 1 && 2 * self.genus() <= self.frobenius() + 2
    }

    /// The moves that do not lead to a paired position.
    #[inline(always)]
    pub fn survivors(self) -> M {
        let mut survivors = self.moves();
        for number in self.moves().elements() {
            if self.play(number).is_paired() {
                survivors = survivors & !M::single(number);
            }
        }
        survivors
    }

    #[inline(always)]
    pub(crate) fn lifted(self) -> Lifted<M> {
        Lifted { multiplicity: self.multiplicity(), upper: self.0 >> self.multiplicity() }
    }
}

/// Numbers as text.
pub fn joined(numbers: impl Iterator<Item = u32>, separator: &str) -> String {
    let mut text = String::with_capacity(128);
    for number in numbers {
        let separator = if text.is_empty() { "" } else { separator };
        write!(text, "{separator}{number}").expect("a string takes any text");
    }
    text
}

#[doc(hidden)]
impl Position<u128> {
    /// The position with this multiplicity and [code](Lifted::code).
    pub fn from_code(multiplicity: u32, code: u64) -> Self {
        Self(Lifted::from_code(Portable, multiplicity, code).gaps())
    }

    /// The minimal generators as text.
    pub fn spelled(self, separator: &str) -> String {
        joined(self.minimal_generators(), separator)
    }

    /// A positive member is a minimal generator unless it is the sum of two.
    pub fn minimal_generators(self) -> impl Iterator<Item = u32> {
        let Lifted { multiplicity, upper } = self.lifted();
        let members = !upper;
        let shifts = members.elements().map(|member| member + multiplicity);
        let mut sums = 0;
        // None is above F + m, which is F here, where all numbers are less by m.
        let end = self.frobenius() + 1;
        for shift in shifts.take_while(|&shift| shift < end) {
            sums |= members << shift;
        }
        (members & !sums & u128::below(end)).elements().map(move |member| member + multiplicity)
    }
}

/// A position as its multiplicity m, which is below 64, and its gaps above m, each less by m.
///
/// The gaps below m go without saying, so one word reaches m further than in a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifted<M> {
    pub multiplicity: u32,
    pub upper: M,
}

impl<M: Mask> Lifted<M> {
    /// The gaps, as far as they fit the mask.
    #[inline(always)]
    pub fn gaps(self) -> M {
        self.upper << self.multiplicity | (u64::below(self.multiplicity) - 1).resized()
    }

    /// Plays `number`, which is not m, in positions of one family. Where it is no gap, nothing
    /// changes. A number below m becomes the multiplicity, and F less that number must fit.
    #[inline(always)]
    pub fn play_all(family: Family, uppers: &[M], number: u32, results: &mut [M]) {
        let Family { multiplicity, frobenius } = family;
        let (lowered, raised) =
            (multiplicity.saturating_sub(number), number.saturating_sub(multiplicity));
        for (result, &upper) in results.iter_mut().zip(uppers) {
            *result = !(!upper << lowered | !Self { multiplicity, upper }.gaps() << raised);
        }
        // So far, the sums that use `number` up to `step / number` times have become members.
        let mut step = number;
        while step + number <= frobenius {
            results.iter_mut().for_each(|result| *result = *result & !(!*result << step));
            step *= 2;
        }
    }

    /// For each gap x in turn, whether x + m is a gap too. With m, these g bits fix the position.
    #[inline(always)]
    pub fn code(self, cpu: impl Cpu) -> u64 {
        let gaps = self.gaps();
        let low = cpu.extract(self.upper.word(0), gaps.word(0));
        if M::BITS == 64 {
            return low;
        }
        low | cpu.extract(self.upper.word(1), gaps.word(1)) << gaps.word(0).size()
    }

    /// The inverse of [`Lifted::code`]. The gaps between km and km + m come from those m lower.
    #[inline(always)]
    pub fn from_code(cpu: impl Cpu, multiplicity: u32, mut code: u64) -> Self {
        let (mut upper, mut layer, mut start) = (M::EMPTY, u64::below(multiplicity) - 1, 0);
        while code != 0 && start < M::BITS {
            (layer, code) = (cpu.deposit(code, layer), code >> layer.size());
            upper = upper | layer.resized::<M>() << start;
            start += multiplicity;
        }
        Self { multiplicity, upper }
    }
}
