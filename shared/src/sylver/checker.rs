//! Confirms a [`Strategy`]. It shares no code with the search, and holds positions in another way.
//!
//! Moves only lower the genus. So by induction every member is P, if each move from each of them
//! leads to a paired position, which is N, or has a reply that leads to a member.

use foldhash::HashSet;

use super::strategy::Strategy;
use crate::budget::{Budget, Stop};
use crate::semigroup::{ParseSemigroupError, Semigroup};

const MAX_FROBENIUS: u64 = 4000;

#[doc(hidden)]
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Unreadable(#[from] ParseSemigroupError),
    #[error("{0} is no position: 1 is named, or its Frobenius number is above {MAX_FROBENIUS}")]
    NoPosition(String),
    #[error("{0} is not a move in the position")]
    NoMove(u32),
    #[error("the position, after its winning move if it has one, is not a member")]
    NoStart,
    #[error("in the member {member}, the move {number} has no reply that leads to a member")]
    NoReply { member: String, number: u16 },
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The numbers that can still be named, 1 among them, as bits. Its last word is not 0.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Unnamed(Vec<u64>);

impl Unnamed {
    fn read(text: &str) -> Result<Self, Flaw> {
        let semigroup: Semigroup = text.parse()?;
        let last = semigroup.frobenius().filter(|&last| last <= MAX_FROBENIUS);
        let last = last.ok_or_else(|| Flaw::NoPosition(text.into()))?;
        let mut words = vec![0; last as usize / 64 + 1];
        for gap in (1..=last).filter(|&number| !semigroup.contains(number)) {
            words[gap as usize / 64] |= 1 << (gap % 64);
        }
        Ok(Self(words))
    }

    fn is_move(&self, number: u16) -> bool {
        let word = self.0.get(usize::from(number / 64));
        number > 1 && word.is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    fn largest(&self) -> u16 {
        (64 * self.0.len() as u32 - 1 - self.0[self.0.len() - 1].leading_zeros()) as u16
    }

    /// Symmetric or pseudo-symmetric, and not <2,3>.
    fn is_paired(&self) -> bool {
        let genus = self.0.iter().map(|word| word.count_ones() as u16).sum::<u16>();
        genus > 1 && [1, 2].contains(&(2 * genus - self.largest()))
    }

    /// Becomes `before` with `number` named: x stays only if x - number, x - 2·number, ... all do.
    fn name(&mut self, before: &Self, number: u16) {
        self.0.clone_from(&before.0);
        let mut step = usize::from(number);
        while step < 64 * self.0.len() {
            for high in (step / 64..self.0.len()).rev() {
                let low = high - step / 64;
                let below = if low == 0 { u64::MAX } else { self.0[low - 1] };
                let pair = u128::from(self.0[low]) << 64 | u128::from(below);
                self.0[high] &= (pair << (step % 64) >> 64) as u64;
            }
            step *= 2;
        }
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }
}

impl Strategy {
    /// If it succeeds, the position is N with that winning move, or P if none is given.
    pub fn check(&self, budget: &Budget) -> Result<(), Flaw> {
        let (mut memory, mut members) = (budget.reserve(0)?, HashSet::default());
        for text in &self.members {
            let member = Unnamed::read(text)?;
            memory.resize(memory.bytes() + 80 + 8 * member.0.len() as u64)?;
            members.insert(member);
            budget.advance(1)?;
        }
        let (position, mut start) = (Unnamed::read(&self.position)?, Unnamed::default());
        match self.winning_move {
            None => start = position,
            Some(number) => {
                let legal = u16::try_from(number).ok().filter(|&it| position.is_move(it));
                start.name(&position, legal.ok_or(Flaw::NoMove(number))?);
            }
        }
        if !members.contains(&start) {
            return Err(Flaw::NoStart);
        }
        let (mut after, mut answered) = (Unnamed::default(), Unnamed::default());
        for text in &self.members {
            let member = Unnamed::read(text)?;
            for number in (2..=member.largest()).filter(|&it| member.is_move(it)) {
                after.name(&member, number);
                let mut replies = (2..=after.largest()).filter(|&it| after.is_move(it));
                let leads_to_a_member = |reply| {
                    answered.name(&after, reply);
                    members.contains(&answered)
                };
                if !after.is_paired() && !replies.any(leads_to_a_member) {
                    return Err(Flaw::NoReply { member: text.clone(), number });
                }
            }
            budget.advance(1)?;
        }
        Ok(())
    }
}
