//! The outcome and the winning moves of one position, by each of the methods.

use crate::budget::{Budget, Stop};
use crate::octal::misere::Solver;
use crate::octal::normal::{Period, Sequence};
use crate::octal::quotient::{Element, Ending, IDENTITY, Solution, Words};
use crate::octal::rules::{Game, Heap, Heaps, Move, Outcome, Parts};
use crate::octal::winning::{self, MAX_MOVES};

/// The outcome of a position, with the moves that win it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// In misère play a position without a move is N, though no move wins it.
    pub outcome: Outcome,
    /// Up to 100 of the moves to P-positions, in order.
    pub winning_moves: Vec<Move>,
    /// Whether there are more winning moves than are listed. In a game that splits and has a saltus,
    /// it is also set if a heap has too many options to try them all.
    pub more_moves: bool,
    /// The Grundy value, in normal play.
    pub value: Option<u128>,
    /// The position's element of the misère quotient at its largest heap, if that was found.
    #[doc(hidden)]
    pub element: Option<String>,
}

impl Analysis {
    fn new(outcome: Outcome, mut winning_moves: Vec<Move>) -> Self {
        let more_moves = winning_moves.len() > MAX_MOVES;
        winning_moves.sort();
        winning_moves.truncate(MAX_MOVES);
        Self { outcome, winning_moves, more_moves, value: None, element: None }
    }
}

fn distinct_sizes(position: &Heaps) -> impl Iterator<Item = u64> {
    position.sizes().chunk_by(u64::eq).map(|copies| copies[0])
}

/// In normal play. The values must reach the largest heap.
pub(super) fn by_values(
    game: &Game,
    position: &Heaps,
    values: &Sequence,
    budget: &Budget,
) -> Result<Analysis, Stop> {
    let sum = position.sizes().iter().fold(0, |sum, &heap| sum ^ values.value(heap));
    let (mut moves, mut may_be_more) = (Vec::new(), false);
    if sum != 0 {
        moves = winning_moves(position, budget, |_, heap| {
            let wanted = sum ^ values.value(heap);
            let (options, is_partial) =
                winning::options_of_value(game, heap, wanted, values, budget)?;
            may_be_more |= is_partial;
            Ok(options)
        })?;
    }
    let analysis = Analysis::new(Outcome::p_if(sum == 0), moves);
    Ok(Analysis { more_moves: analysis.more_moves || may_be_more, value: Some(sum), ..analysis })
}

/// Some more winning moves than can be listed, or all. `options` gets a heap's place and its size.
fn winning_moves(
    position: &Heaps,
    budget: &Budget,
    mut options: impl FnMut(usize, u64) -> Result<Vec<Parts>, Stop>,
) -> Result<Vec<Move>, Stop> {
    let mut moves = Vec::new();
    for heap in distinct_sizes(position) {
        if moves.len() > MAX_MOVES {
            break;
        }
        budget.advance(1)?;
        let options = options(position.sizes().partition_point(|&other| other < heap), heap)?;
        moves.extend(options.into_iter().map(|left| Move { heap, leaves: Heaps::from_iter(left) }));
    }
    Ok(moves)
}

fn words(solution: &Solution) -> Words<'_> {
    Words::new(&solution.monoid).expect("the search numbers the elements by words")
}

fn element(solution: &Solution, heap: u64) -> Element {
    solution.value(heap).expect("no move makes a larger heap")
}

pub(super) fn is_p_in(solution: &Solution, position: &Heaps) -> bool {
    let (words, heaps) = (words(solution), position.sizes().iter());
    let image = heaps.fold(IDENTITY, |image, &heap| words.times(image, element(solution, heap)));
    solution.monoid.is_p[usize::from(image)]
}

/// The solution must give the largest heap a value.
pub(super) fn by_quotient(
    game: &Game,
    position: &Heaps,
    solution: &Solution,
    budget: &Budget,
) -> Result<Analysis, Stop> {
    let words = words(solution);
    let beside = |image, &heap: &u64| words.times(image, element(solution, heap));
    let is_p = |image| solution.monoid.is_p[usize::from(image)];
    // The image of the other heaps, for each place: those before it, times those after it.
    let (mut others, mut image) = (Vec::new(), IDENTITY);
    for heap in position.sizes() {
        others.push(image);
        image = beside(image, heap);
    }
    let element = Some(words.name(image));
    if is_p(image) {
        return Ok(Analysis { element, ..Analysis::new(Outcome::P, Vec::new()) });
    }
    let mut later = IDENTITY;
    for (other, heap) in others.iter_mut().zip(position.sizes()).rev() {
        (*other, later) = (words.times(*other, later), beside(later, heap));
    }
    let period = match solution.ending {
        Ending::Solved { period, preperiod } => {
            Some(Period { start: preperiod, length: period, saltus: 0 })
        }
        _ => None,
    };
    let moves = winning_moves(position, budget, |place, heap| {
        let wins = |left: &[u64]| is_p(left.iter().fold(others[place], beside));
        winning::options(game, heap, period, wins, budget)
    })?;
    Ok(Analysis { element, ..Analysis::new(Outcome::N, moves) })
}

pub(super) fn by_search(
    game: &Game,
    heaps: &[Heap],
    solver: &mut Solver,
    budget: &Budget,
) -> Result<Analysis, Stop> {
    let position = &Heaps::from_iter(heaps.iter().map(|&heap| heap.into()));
    let mut moves = Vec::new();
    for heap in distinct_sizes(position) {
        let mut others = heaps.to_vec();
        others.remove(heaps.partition_point(|&other| u64::from(other) < heap));
        for left in game.options(heap) {
            let after = others.iter().copied().chain(left.iter().map(|&size| size as Heap));
            if solver.is_p(&Vec::from_iter(after), budget)? {
                moves.push(Move { heap, leaves: Heaps::from_iter(left) });
            }
        }
    }
    let can_move = distinct_sizes(position).any(|heap| game.has_move(heap));
    Ok(Analysis::new(Outcome::p_if(can_move && moves.is_empty()), moves))
}
