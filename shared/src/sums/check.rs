//! The check of a proposal.

use super::search::Search;
use super::{Error, Proposal, Report, Sums, Wrong, history};
use crate::budget::Budget;

/// Tests the clauses on both sets of sums, and scores the recipe on those that are `asked` for.
///
/// What is missing is found on the `default` sums alone. Keep them small: that test is exponential.
pub fn check<P: Proposal>(
    proposal: &P,
    default: Sums,
    asked: Sums,
    budget: &Budget,
) -> Result<Report, Error> {
    let mut search = Search::new(proposal, budget)?;
    let (mut sums, [mut outcomes, mut values, mut anywhere]) = (0, <[Wrong; 3]>::default());
    default.each_of_either(asked, &mut |heaps| {
        budget.advance(1)?;
        heaps.clone_into(&mut search.clauses.sum);
        let mut position = proposal.start(heaps);
        position.sort();
        let (truth, mut recipe) = (search.solve(&position)?, 0);
        for component in &position {
            recipe ^= match proposal.worth(&proposal.carried(component)) {
                Some(worth) => worth,
                None => search.solve(std::slice::from_ref(component))?.grundy,
            };
        }
        anywhere.note(recipe != truth.grundy, heaps);
        if asked.holds(heaps) {
            sums += 1;
            outcomes.note((recipe != 0) != truth.mover_wins, heaps);
            values.note(recipe != truth.grundy, heaps);
        }
        Ok::<(), Error>(())
    })?;
    let clauses = &mut search.clauses;
    let (locality, isolation, passes_turn) =
        (clauses.locality.take(), clauses.isolation.take(), clauses.passes_turn.take());
    drop(search);
    if let (None, None, None, Some(heaps)) =
        (&locality, &isolation, &passes_turn, anywhere.smallest)
    {
        return Err(Error::WrongAnyway(heaps));
    }
    let missing =
        if locality.is_some() { history::missing(proposal, default, budget)? } else { None };
    let (wrong_outcomes, wrong_values) = (outcomes, passes_turn.is_none().then_some(values));
    Ok(Report { locality, isolation, passes_turn, missing, sums, wrong_outcomes, wrong_values })
}
