//! The eight proposals of the census.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::{Error, Move, Proposal, Report, Sums, check};
use crate::budget::Budget;

/// A proposal that comes with the census. It is read and written by its name, such as `held-pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Ruleset {
    /// Take any number from one heap.
    Nim,
    /// Take at most twice the last take from this heap; at first, anything but all of it.
    FibonacciPair,
    /// The same game, but a heap carries only its size, and is valued as in Nim.
    FibonacciHeap,
    /// As [`Self::FibonacciPair`], but each take sets the cap of every heap.
    FibonacciBoardCap,
    /// Split a heap, or take its top coin, after which the reply must be in that heap.
    TopEntails,
    /// Nim with one pass, which is a component worth 1.
    FreePass,
    /// The same, but the pass may not be the last move.
    HeldPass,
    /// Nim in which whoever empties a heap must move again.
    Capture,
}

const NAMES: [(Ruleset, &str); 8] = [
    (Ruleset::Nim, "nim"),
    (Ruleset::FibonacciPair, "fibonacci-pair"),
    (Ruleset::FibonacciHeap, "fibonacci-heap"),
    (Ruleset::FibonacciBoardCap, "fibonacci-board-cap"),
    (Ruleset::TopEntails, "top-entails"),
    (Ruleset::FreePass, "free-pass"),
    (Ruleset::HeldPass, "held-pass"),
    (Ruleset::Capture, "capture"),
];

impl Ruleset {
    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(ruleset, _)| ruleset)
    }

    /// The sums that are meant when none are named.
    pub fn default_sums(self) -> Sums {
        let (fewest, most, largest) = match self {
            Self::Nim => (2, 2, 12),
            Self::FibonacciPair | Self::FibonacciHeap | Self::FibonacciBoardCap => (0, 2, 10),
            Self::TopEntails | Self::Capture => (2, 2, 8),
            Self::FreePass | Self::HeldPass => (0, 3, 7),
        };
        Sums { fewest, most, largest }
    }

    /// Whether the census scores it by Grundy values, and not by outcomes.
    #[doc(hidden)]
    pub fn is_scored_by_value(self) -> bool {
        matches!(self, Self::FreePass | Self::HeldPass)
    }

    /// [`check`] for this proposal and its default sums.
    pub fn check(self, asked: Sums, budget: &Budget) -> Result<Report, Error> {
        let default = self.default_sums();
        match self {
            Self::Nim | Self::FreePass | Self::HeldPass | Self::Capture => {
                check(&Nim(self), default, asked, budget)
            }
            Self::FibonacciPair | Self::FibonacciHeap | Self::FibonacciBoardCap => {
                check(&Fibonacci(self), default, asked, budget)
            }
            Self::TopEntails => check(&TopEntails, default, asked, budget),
        }
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(NAMES[*self as usize].1)
    }
}

/// In any case, and with spaces or underscores for hyphens.
impl FromStr for Ruleset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-");
        NAMES.iter().find(|known| known.1 == name).map(|known| known.0).ok_or_else(|| {
            let names = NAMES.map(|known| known.1).join(", ");
            Error::Refused(format!("{text:?} is not a ruleset; try one of: {names}"))
        })
    }
}

/// Nim, with a pass or with captures if the ruleset has them.
struct Nim(Ruleset);

/// A heap, or the pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pile(u32);

const PASS: Pile = Pile(u32::MAX);

impl fmt::Display for Pile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == PASS { formatter.write_str("pass") } else { self.0.fmt(formatter) }
    }
}

impl Proposal for Nim {
    type Component = Pile;
    type Carried = Pile;

    fn start(&self, heaps: &[u32]) -> Vec<Pile> {
        let has_pass = matches!(self.0, Ruleset::FreePass | Ruleset::HeldPass);
        heaps.iter().copied().map(Pile).chain(has_pass.then_some(PASS)).collect()
    }

    fn carried(&self, &pile: &Pile) -> Pile {
        pile
    }

    fn moves(&self, &pile: &Pile, others: &[Pile], play: &mut dyn FnMut(Move<Pile>)) {
        if pile != PASS {
            play(Move::new(&[], others).keeping_turn(self.0 == Ruleset::Capture));
            (1..pile.0).for_each(|left| play(Move::new(&[Pile(left)], others)));
        } else if self.0 == Ruleset::FreePass || !others.is_empty() {
            play(Move::new(&[], others));
        }
    }

    fn worth(&self, &pile: &Pile) -> Option<u32> {
        Some(if pile == PASS { 1 } else { pile.0 })
    }
}

/// Fibonacci Nim, in its three proposals.
struct Fibonacci(Ruleset);

/// A cap above the heap allows no more than one at the heap, and is stored as that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Capped {
    heap: u16,
    cap: u16,
}

/// The cap of a carried state that leaves it out.
const UNSEEN: u16 = u16::MAX;

impl fmt::Display for Capped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { heap, cap: UNSEEN } => heap.fmt(formatter),
            Self { heap, cap } => write!(formatter, "{heap}(cap {cap})"),
        }
    }
}

impl Proposal for Fibonacci {
    type Component = Capped;
    type Carried = Capped;

    fn start(&self, heaps: &[u32]) -> Vec<Capped> {
        heaps.iter().map(|&heap| Capped { heap: heap as u16, cap: heap as u16 - 1 }).collect()
    }

    fn carried(&self, &Capped { heap, cap }: &Capped) -> Capped {
        Capped { heap, cap: if self.0 == Ruleset::FibonacciHeap { UNSEEN } else { cap } }
    }

    fn moves(&self, component: &Capped, others: &[Capped], play: &mut dyn FnMut(Move<Capped>)) {
        for take in 1..=component.cap {
            let capped = |heap: u16| Capped { heap, cap: heap.min(2 * take) };
            let left = (take < component.heap).then(|| capped(component.heap - take));
            if self.0 == Ruleset::FibonacciBoardCap {
                let others: SmallVec<[_; 8]> = others.iter().map(|it| capped(it.heap)).collect();
                play(Move::new(left.as_slice(), &others));
            } else {
                play(Move::new(left.as_slice(), others));
            }
        }
    }

    fn worth(&self, carried: &Capped) -> Option<u32> {
        (self.0 == Ruleset::FibonacciHeap).then_some(carried.heap.into())
    }
}

struct TopEntails;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Stack {
    coins: u16,
    is_barred: bool,
}

impl fmt::Display for Stack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.coins, if self.is_barred { "(barred)" } else { "" })
    }
}

impl Proposal for TopEntails {
    type Component = Stack;
    type Carried = Stack;

    fn start(&self, heaps: &[u32]) -> Vec<Stack> {
        heaps.iter().map(|&heap| Stack { coins: heap as u16, is_barred: false }).collect()
    }

    fn carried(&self, &stack: &Stack) -> Stack {
        stack
    }

    fn moves(&self, stack: &Stack, others: &[Stack], play: &mut dyn FnMut(Move<Stack>)) {
        let Stack { coins, is_barred: false } = *stack else { return };
        let open = |coins| Stack { coins, is_barred: false };
        let [barred, freed]: [SmallVec<[Stack; 32]>; 2] = [true, false]
            .map(|is_barred| others.iter().map(|&other| Stack { is_barred, ..other }).collect());
        // After a lone coin no heap is left open, so taking it wins.
        play(Move::new((coins > 1).then(|| open(coins - 1)).as_slice(), &barred));
        (1..=coins / 2).for_each(|part| play(Move::new(&[open(part), open(coins - part)], &freed)));
    }
}
