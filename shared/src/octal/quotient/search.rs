//! From heap to heap, until a period is proved, the last heap is reached or the effort is spent.

use super::effort::Effort;
use super::extension::Extension;
use super::growth::Growth;
use super::monoid::Monoid;
use super::options::OptionImages;
use super::{Element, Ending, IDENTITY, Solution, Step};
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::diagram::Halt;
use crate::octal::normal::{Period, Proof, Theorem};
use crate::octal::rules::Game;

struct Search<'a> {
    game: &'a Game,
    effort: Effort,
    /// The quotient at the last heap that has a value.
    monoid: Monoid,
    values: Metered<Element>,
    steps: Vec<Step>,
    growth: Growth<'a>,
    /// It is built when the first heap after a growth needs it.
    extension: Option<(Extension, OptionImages<'a>)>,
    /// A proved floor for the order at the next heap.
    next_order: usize,
}

/// The quotients up to heap `to`, within so many steps. They are not checked yet.
///
/// The limits only say where to stop, so what is solved within some is solved within larger ones,
/// with the same result.
pub fn search(game: &Game, to: u64, steps: u64, budget: &Budget) -> Result<Solution, Stop> {
    let steps_for_a_floor = steps / 32;
    let mut search = Search {
        game,
        effort: Effort::new(steps, budget),
        monoid: Monoid::trivial(),
        values: Metered::filled(IDENTITY, 1, budget)?,
        steps: Vec::new(),
        growth: Growth::new(game, budget)?,
        extension: None,
        next_order: 1,
    };
    let period = search.run(to)?;
    let Search { monoid, mut values, steps, growth, extension, next_order, .. } = search;
    drop(extension);
    let ending = match period {
        Some(Proof { period: Period { start, length, .. }, heap }) => {
            // The result ends where the proof does, whenever it was noticed.
            values.truncate(heap as usize + 1);
            Ending::Solved { period: length, preperiod: start }
        }
        None if values.len() as u64 > to => Ending::Reached,
        None => {
            let floor = next_order.max(growth.least_order(steps_for_a_floor)?);
            Ending::Limit { next_order_at_least: floor as u64 }
        }
    };
    let (monoid, numbers) = monoid.without_spare_generators(budget)?;
    let values = values.iter().map(|&value| numbers[usize::from(value)]).collect();
    Ok(Solution { ending, steps, monoid, values })
}

impl Search<'_> {
    fn run(&mut self, to: u64) -> Result<Option<Proof>, Stop> {
        // Plambeck and Siegel carry the theorem over to quotients, with two parts at the least.
        let (theorem, mut next_review) = (Theorem::covering(self.game, 2), 0);
        loop {
            let is_over = self.values.len() as u64 > to
                || match self.next_heap() {
                    Ok(()) => false,
                    Err(Halt::Spent | Halt::Full) => true,
                    Err(Halt::Stopped(stop)) => return Err(stop),
                };
            if is_over || self.values.len() >= next_review {
                next_review = self.values.len() + self.values.len() / 32;
                let period =
                    theorem.map_or(Ok(None), |it| it.proof(&self.values, &self.effort.budget))?;
                if is_over || period.is_some() {
                    return Ok(period);
                }
            }
        }
    }

    fn next_heap(&mut self) -> Result<(), Halt> {
        let (mut extension, mut images) =
            self.extension.take().map_or_else(|| self.restart(), Ok)?;
        let Self { effort, values, .. } = self;
        if let Some(value) = extension.next_value(values, &mut images, effort)? {
            self.extension = Some((extension, images));
            return Ok(values.push(value)?);
        }
        self.next_order += 1;
        let (monoid, grown) = self.growth.grow(&extension.into_products(), values, effort)?;
        self.next_order = monoid.order();
        // The checker will need the whole multiplication table, even if the search ends here.
        effort.spend(monoid.order().pow(2) / 16)?;
        let (order, p_portion) = (monoid.order() as u64, monoid.p_portion() as u64);
        self.steps.push(Step { heap: values.len() as u64, order, p_portion });
        self.monoid = monoid;
        values.truncate(0);
        Ok(values.extend(&grown)?)
    }
}

impl<'a> Search<'a> {
    /// Brings the mex rule up to the last heap that has a value.
    fn restart(&mut self) -> Result<(Extension, OptionImages<'a>), Halt> {
        let Self { effort, values, .. } = self;
        let mut extension = Extension::new(&self.monoid, effort)?;
        let mut images = OptionImages::new(self.game);
        for heap in 1..values.len() {
            if let Some(options) = images.after(&values[..heap], &extension.products, effort)? {
                extension.adopt(values[heap], &options, effort)?;
            }
        }
        Ok((extension, images))
    }
}
