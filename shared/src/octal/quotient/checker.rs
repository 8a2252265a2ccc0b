//! Confirms a solution from the rules of the game alone.
//!
//! It calls nothing of the diagram or the search, and even reads an octal code's digits itself. By
//! induction on positions, a monoid marks them rightly if (Plambeck and Siegel)
//!
//! - a position without a move is marked N,
//! - no position that is marked P has a move to another, and
//! - every other position has a move to one that is marked P.
//!
//! The quotient at any heap is then what the values up to it generate, with the elements merged
//! that nothing there tells apart. So one monoid confirms every step.

use std::collections::{BTreeSet, HashSet};

use super::{Ending, Solution, Step};
use crate::budget::{Budget, Reservation, Stop};
use crate::octal::rules::{Family, Game};

/// Why a solution was not confirmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("the table is not that of a commutative monoid")]
    NoMonoid,
    #[error("a position without a move is marked P, or is not the identity")]
    WrongEnd,
    #[error("a move in heap {0} leads from P to P")]
    MoveFromP(usize),
    #[error("a position that is marked N has no winning move")]
    NoWinningMove,
    #[error("the monoid is larger than the quotient")]
    NotReduced,
    #[error("the steps are not those of the monoid")]
    WrongSteps,
    #[error("the values do not prove this period and preperiod, or prove smaller ones")]
    WrongPeriod,
}

fn require(holds: bool, otherwise: Rejection) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Confirms the monoid, its P-portion, every heap's value, every step, and the period.
pub fn check(game: &Game, solution: &Solution, budget: &Budget) -> Result<(), Rejection> {
    let (table, values) = (Multiplication::new(solution, budget)?, &solution.values[..]);
    require(values.first() == Some(&0) && !table.is_p[0], Rejection::WrongEnd)?;
    let heaps = distinct_heaps(game, values, &table, budget)?;
    for total in table.elements().filter(|&total| !table.is_p(total)) {
        require(is_always_won(total, &heaps, &table, budget)?, Rejection::NoWinningMove)?;
    }
    let steps = steps(values, &table, budget)?;
    let order = steps.last().map_or(1, |step| step.order);
    require(order == table.is_p.len() as u64, Rejection::NotReduced)?;
    require(steps == solution.steps, Rejection::WrongSteps)?;
    if let Ending::Solved { period, preperiod } = solution.ending {
        require(proves(game, values, period, preperiod), Rejection::WrongPeriod)?;
    }
    Ok(())
}

struct Multiplication<'a> {
    rows: Vec<Vec<u16>>,
    is_p: &'a [bool],
    _reserved: Reservation,
}

impl<'a> Multiplication<'a> {
    /// Maps that commute, and take one point to all, generate a monoid with an element for each.
    fn new(solution: &'a Solution, budget: &Budget) -> Result<Self, Rejection> {
        let (maps, is_p) = (&solution.monoid.actions, &solution.monoid.is_p[..]);
        let order = is_p.len();
        let is_element = |&element: &u16| usize::from(element) < order;
        let is_map = |map: &Vec<u16>| map.len() == order && map.iter().all(is_element);
        let commute = |f: &[u16], g: &[u16]| {
            f.iter().zip(g).all(|(&fx, &gx)| g[usize::from(fx)] == f[usize::from(gx)])
        };
        let is_sound = (1..=u16::MAX.into()).contains(&order)
            && solution.values.iter().all(is_element)
            && maps.iter().all(is_map)
            && maps.iter().all(|f| maps.iter().all(|g| commute(f, g)));
        require(is_sound, Rejection::NoMonoid)?;
        let _reserved = budget.reserve(2 * (order * order) as u64)?;
        let (mut rows, mut waiting) = (vec![Vec::new(); order], vec![0]);
        rows[0] = (0..order as u16).collect();
        while let Some(element) = waiting.pop() {
            budget.advance(1)?;
            for map in maps {
                let product = usize::from(map[element]);
                if rows[product].is_empty() {
                    rows[product] = rows[element].iter().map(|&it| map[usize::from(it)]).collect();
                    waiting.push(product);
                }
            }
        }
        require(rows.iter().all(|row| !row.is_empty()), Rejection::NoMonoid)?;
        Ok(Self { rows, is_p, _reserved })
    }

    fn elements(&self) -> std::ops::Range<u16> {
        0..self.rows.len() as u16
    }

    fn times(&self, x: u16, y: u16) -> u16 {
        self.rows[usize::from(x)][usize::from(y)]
    }

    fn is_p(&self, x: u16) -> bool {
        self.is_p[usize::from(x)]
    }
}

/// A heap with a move. The rest of a position is its *context*.
struct Heap {
    value: u16,
    /// For each context, whether no move in this heap leads to P.
    is_stuck: Vec<bool>,
    /// Each context after its product with the value, in order.
    by_product: Vec<(u16, u16)>,
    /// For each product, where it starts in that list.
    starts: Vec<u16>,
    _reserved: Reservation,
}

impl Heap {
    fn contexts_giving(&self, product: u16) -> impl Iterator<Item = u16> {
        let rest = &self.by_product[self.starts[usize::from(product)].into()..];
        rest.iter().take_while(move |pair| pair.0 == product).map(|pair| pair.1)
    }
}

/// Also checks that heaps without a move are the identity, and that no move leads from P to P.
fn distinct_heaps(
    game: &Game,
    values: &[u16],
    table: &Multiplication,
    budget: &Budget,
) -> Result<Vec<Heap>, Rejection> {
    let (order, mut reserved) = (table.rows.len(), budget.reserve(0)?);
    let (mut heaps, mut seen) = (Vec::<Heap>::new(), HashSet::new());
    let octal = game.octal_code().map(|_| game.to_string()).unwrap_or_default();
    let digits: Vec<u32> = octal.chars().filter_map(|it| it.to_digit(8)).collect();
    // Entry k holds the splits of the heap that is k smaller than the present one.
    let mut splits = vec![Vec::new(); digits.len().max(1)];
    for (size, &value) in values.iter().enumerate() {
        budget.advance(1)?;
        splits.rotate_right(1);
        splits[0] = vec![false; order];
        if digits.iter().any(|digit| digit & 4 != 0) {
            for smaller in 1..=size / 2 {
                splits[0][usize::from(table.times(values[smaller], values[size - smaller]))] = true;
            }
        }
        let mut is_option = vec![false; order];
        for (taken, digit) in digits.iter().enumerate().take(size + 1) {
            if digit & (if taken == size { 1 } else { 2 }) != 0 {
                is_option[usize::from(values[size - taken])] = true;
            }
            if digit & 4 != 0 {
                is_option.iter_mut().zip(&splits[taken]).for_each(|(it, split)| *it |= split);
            }
        }
        if digits.is_empty() {
            for option in game.options(size as u64) {
                let image =
                    option.iter().fold(0, |image, &it| table.times(image, values[it as usize]));
                is_option[usize::from(image)] = true;
            }
        }
        let options: Vec<u16> = table.elements().filter(|&x| is_option[usize::from(x)]).collect();
        if options.is_empty() {
            require(value == 0, Rejection::WrongEnd)?;
            continue;
        }
        if !seen.insert((value, options.clone())) {
            continue;
        }
        reserved.add(64 + 2 * options.len())?;
        let is_stuck = |context| options.iter().all(|&it| !table.is_p(table.times(it, context)));
        let is_stuck: Vec<bool> = table.elements().map(is_stuck).collect();
        let mut contexts = table.elements().zip(&is_stuck);
        let is_sound = contexts.all(|(it, &stuck)| stuck || !table.is_p(table.times(value, it)));
        require(is_sound, Rejection::MoveFromP(size))?;
        // A heap that is stuck less often than another of its value adds no failure.
        let covers = |other: &Heap| {
            other.value == value && is_stuck.iter().zip(&other.is_stuck).all(|(a, b)| a <= b)
        };
        if !heaps.iter().any(covers) {
            let _reserved = budget.reserve(7 * order as u64)?;
            let mut by_product: Vec<_> =
                table.elements().map(|context| (table.times(value, context), context)).collect();
            by_product.sort_unstable();
            let start = |product| by_product.partition_point(|pair| pair.0 < product) as u16;
            let starts = table.elements().map(start).collect();
            heaps.push(Heap { value, is_stuck, by_product, starts, _reserved });
        }
    }
    Ok(heaps)
}

/// Whether every non-empty position with the image `total` has a move to P.
///
/// A part of such a position has an image, and the contexts that complete it to `total` and leave
/// it stuck. Parts are built up heap by heap. One is passed over if another with its image is stuck
/// in all those contexts, since it could take its place in any position without a winning move.
fn is_always_won(
    total: u16,
    heaps: &[Heap],
    table: &Multiplication,
    budget: &Budget,
) -> Result<bool, Stop> {
    // The first is the empty part. It is in no list by image, since it may not stand for another.
    let (mut parts, mut contexts) = (vec![(0, 0..1)], vec![total]);
    let mut by_image: Vec<Vec<u32>> = vec![Vec::new(); table.rows.len()];
    let (mut marks, mut mark) = (vec![0u64; table.rows.len()], 0);
    let (mut stuck, mut reserved) = (Vec::new(), budget.reserve(0)?);
    for heap in heaps {
        let mut next = 0;
        while let Some((image, range)) = parts.get(next).cloned() {
            if next % 1024 == 0 {
                budget.advance(1)?;
                reserved.resize((32 * parts.capacity() + 2 * contexts.capacity()) as u64)?;
            }
            stuck.clear();
            let smaller = contexts[range].iter().flat_map(|&it| heap.contexts_giving(it));
            stuck.extend(smaller.filter(|&it| heap.is_stuck[usize::from(table.times(image, it))]));
            if stuck.contains(&0) {
                return Ok(false);
            }
            mark += 1;
            stuck.iter().for_each(|&context| marks[usize::from(context)] = mark);
            let image = table.times(heap.value, image);
            let shared = |range: &std::ops::Range<usize>| {
                contexts[range.clone()].iter().filter(|&&it| marks[usize::from(it)] == mark).count()
            };
            let others = &mut by_image[usize::from(image)];
            let covers = |&other: &u32| {
                let range = &parts[other as usize].1;
                range.len() >= stuck.len() && shared(range) == stuck.len()
            };
            if stuck.is_empty() || others.iter().any(covers) {
                if next == 0 {
                    // Earlier heaps can take this one's place.
                    break;
                }
            } else {
                others.retain(|&other| {
                    let range = &mut parts[other as usize].1;
                    if range.len() < stuck.len() && shared(range) == range.len() {
                        *range = 0..0;
                    }
                    range.start < range.end
                });
                others.push(parts.len() as u32);
                parts.push((image, contexts.len()..contexts.len() + stuck.len()));
                contexts.extend(&stuck);
            }
            next += 1;
        }
    }
    Ok(true)
}

/// The heaps at which the quotient grows.
fn steps(values: &[u16], table: &Multiplication, budget: &Budget) -> Result<Vec<Step>, Stop> {
    let (mut steps, mut reached) = (Vec::<Step>::new(), BTreeSet::from([0]));
    for (heap, &value) in (0..).zip(values) {
        if reached.contains(&value) {
            continue;
        }
        let mut waiting = Vec::from_iter(reached.iter().copied());
        while let Some(product) = waiting.pop().map(|element| table.times(value, element)) {
            waiting.extend(reached.insert(product).then_some(product));
        }
        let (tests, mut rows) = (Vec::from_iter(reached.iter().copied()), HashSet::new());
        let _reserved = budget.reserve((tests.len() * tests.len() / 8) as u64)?;
        for &element in &tests {
            budget.advance(1)?;
            let bit = |word, &test| word << 1 | u64::from(table.is_p(table.times(element, test)));
            let row: Vec<u64> = tests.chunks(64).map(|tests| tests.iter().fold(0, bit)).collect();
            rows.insert((table.is_p(element), row));
        }
        let (order, p_portion) =
            (rows.len() as u64, rows.iter().filter(|row| row.0).count() as u64);
        if order > steps.last().map_or(1, |step| step.order) {
            steps.push(Step { heap, order, p_portion });
        }
    }
    Ok(steps)
}

/// Plambeck and Siegel's periodicity theorem, for the least period and preperiod. It reads further
/// if a move can leave three heaps, or if digits repeat. It covers no table, nor Grundy's game.
fn proves(game: &Game, values: &[u16], period: u64, preperiod: u64) -> bool {
    let Some(code) = game.code().filter(|code| code.family != Family::Grundy) else { return false };
    if period.min(preperiod) == 0 || period.max(preperiod) >= values.len() as u64 {
        return false;
    }
    let (parts, block) = (code.most_parts().max(2), code.repeating.len() as u64);
    let needed = match (1..=block).map(|times| times * period).find(|it| it % block == 0) {
        Some(multiple) => parts * (preperiod + multiple) + multiple + code.length,
        None => parts * (preperiod + period) + code.length,
    };
    let (period, preperiod) = (period as usize, preperiod as usize);
    let repeats = |step: usize, from: usize| values[from..].iter().zip(&values[from + step..]);
    let repeats = |step, from| repeats(step, from).all(|(earlier, later)| earlier == later);
    values.len() as u64 >= needed
        && repeats(period, preperiod)
        && (preperiod == 1 || !repeats(period, preperiod - 1))
        && (1..period).all(|shorter| period % shorter != 0 || !repeats(shorter, preperiod))
}
