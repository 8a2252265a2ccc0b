//! The tables. Each has rows for the games that are finished.

use gamesweep_shared::octal::Outcome;
use gamesweep_shared::octal::quotient::{Element, Ending, Step, Words};

use super::stage::{Found, GameQuotient};
use super::sweep::Quotients;
use crate::contract::*;

pub const TABLES: &[Table<Quotients>] = tables! {
    "summary" (
        game: Position, status: Text, heap: Count, order: Count, p_portion: Count, period: Count,
        preperiod: Count, next_order_at_least: Count,
    ) => summary,
    "steps" (game: Position, heap: Count, order: Count, p_portion: Count) => steps,
    "monoids" (game: Position, presentation: Text, p_set: List, pretending: List) => monoids,
    "multiplication" on_request (
        game: Position, element: Count, word: Text, outcome: Text, products: List,
    ) => multiplication,
};

fn for_each_game(
    sweep: &Quotients,
    outputs: &dyn Outputs,
    mut visit: impl FnMut(&str, &Found, &Words) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    for attempt in sweep.earlier.serving(&sweep.attempts, outputs)?.iter().flatten() {
        let Some(found) = outputs.folded::<GameQuotient>(attempt)? else { continue };
        let damaged =
            || ReadError::damaged(&StageKey::of::<GameQuotient>(attempt), "it holds no monoid");
        visit(&attempt.game, &found, &Words::new(&found.solution.monoid).ok_or_else(damaged)?)?;
    }
    Ok(())
}

fn summary(sweep: &Quotients, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for_each_game(sweep, outputs, |game, Found { solution, .. }, _| {
        let (status, period, preperiod, floor) = match solution.ending {
            Ending::Solved { period, preperiod } => ("solved", Some(period), Some(preperiod), None),
            Ending::Reached => ("reached", None, None, None),
            Ending::Limit { next_order_at_least } => {
                ("limit", None, None, Some(next_order_at_least))
            }
        };
        let [order, p_portion] =
            [solution.monoid.order(), solution.monoid.p_portion()].map(Cell::count);
        sink(row![game, status, solution.heap(), order, p_portion, period, preperiod, floor])
    })
}

fn steps(sweep: &Quotients, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for_each_game(sweep, outputs, |game, found, _| {
        let row = |&Step { heap, order, p_portion }: &Step| row![game, heap, order, p_portion];
        found.solution.steps.iter().map(row).try_for_each(&mut *sink)
    })
}

fn monoids(sweep: &Quotients, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    for_each_game(sweep, outputs, |game, Found { solution, relations, .. }, words| {
        let names =
            Vec::from_iter((0..solution.monoid.order()).map(|it| words.name(it as Element)));
        let p_set = names.iter().zip(&solution.monoid.is_p).filter(|it| *it.1).map(|it| it.0);
        let pretending = solution.values[1..].iter().map(|&element| &names[usize::from(element)]);
        sink(row![game, words.presentation(relations), Cell::list(p_set), Cell::list(pretending)])
    })
}

fn multiplication(
    sweep: &Quotients,
    from: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    // From 1, as GAP counts.
    let number = |element: Element| u64::from(element) + 1;
    for_each_game(sweep, from, |game, Found { solution, .. }, words| {
        (0..solution.monoid.order() as Element).try_for_each(|element| {
            let outcome = Cell::text(Outcome::p_if(solution.monoid.is_p[usize::from(element)]));
            let products = Cell::list(words.row(element).into_iter().map(number));
            sink(row![game, number(element), words.name(element), outcome, products])
        })
    })
}
