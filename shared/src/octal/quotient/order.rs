//! The size of the misère quotient.
//!
//! Two positions are alike if the same positions are P beside them. For x, that set is the set of
//! all P-positions shifted by x, so in a diagram without cuts the elements of the quotient are the
//! nodes that shifts reach from the answer. Its P-portion is those that hold the empty position.

#![warn(missing_docs)]

use crate::budget::Budget;
use crate::memory::Metered;
use crate::octal::Error;
use crate::octal::diagram::{ANY_WEIGHT, Diagram, Halt, Levels, Private, with_stack};
use crate::octal::records::Records;
use crate::octal::rules::{Game, Heap, MAX_HEAP, Ruleset};
use crate::octal::tuning::QUOTIENT_STEPS;

/// The size of the misère quotient of the positions whose heaps are at most some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quotient {
    /// The number of its elements.
    pub order: u64,
    /// How many of them are P.
    pub p_portion: u64,
}

/// The exact quotients at the heaps 1 to `to`, as far as a fixed amount of work finds them.
///
/// The list ends at heap 1,000, with a table of rules, or where one heap takes 2^20 steps of the diagram, or all take 2^23.
/// Every machine stops at the same heap. That does not show that the next quotient is infinite.
pub fn quotients(game: &Game, to: u64, budget: &Budget) -> Result<Vec<Quotient>, Error> {
    let to = game.listable(to.min(game.last_heap().unwrap_or(to)).min(MAX_HEAP.into())) as Heap;
    let (rules, mut diagram) = (Ruleset::new(game, to, budget)?, Private::new(budget)?);
    let [for_a_heap, in_all] = QUOTIENT_STEPS;
    let mut quotients = Vec::new();
    for heap in 1..=to {
        diagram.max_steps = in_all.min(diagram.steps + for_a_heap);
        match with_stack(|| quotient_at(&rules, &mut diagram, heap)) {
            Ok(quotient) => quotients.push(quotient),
            Err(Halt::Full | Halt::Spent) => break,
            Err(Halt::Stopped(stop)) => return Err(stop.into()),
        }
    }
    Ok(quotients)
}

fn quotient_at(rules: &Ruleset, diagram: &mut Private, last: Heap) -> Result<Quotient, Halt> {
    let budget = &diagram.budget;
    let (mut elements, mut seen) = (Metered::new(budget)?, Records::new(budget)?);
    let identity = Levels::new(rules, ANY_WEIGHT).p_positions(diagram, last)?;
    elements.push(identity)?;
    seen.set(&[identity.0], [])?;
    // The elements so far are the submonoid that the smaller heaps generate. It is commutative,
    // so closing it under one more heap gives the next.
    for heap in 1..=last {
        if seen.get::<0>(&[diagram.shift(identity, heap)?.0]).is_some() {
            continue;
        }
        let mut next = 0;
        while let Some(&element) = elements.get(next) {
            diagram.step(1)?;
            let product = diagram.shift(element, heap)?;
            seen.set(&[product.0], [])?;
            if seen.records() > elements.len() {
                elements.push(product)?;
            }
            next += 1;
        }
    }
    let p_portion = elements.iter().filter(|element| element.holds_empty()).count();
    Ok(Quotient { order: elements.len() as u64, p_portion: p_portion as u64 })
}
