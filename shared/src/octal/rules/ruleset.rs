//! A heap game as the diagram sees it: numbered heaps, each with options among the earlier ones.

use super::Game;
use crate::budget::{Budget, Reservation, Stop};

/// A heap by its number in a ruleset, which in an octal game is its size. 0 stands for no heap.
pub type Heap = u16;

/// The largest heap that is solved in misère play.
pub const MAX_HEAP: Heap = 1000;

/// A measure of positions, the sum over their heaps, that no move increases.
pub type Weight = u32;

pub struct Ruleset {
    /// Each option is its later heap and then its earlier one. They are in order, and heaps
    /// without a move are left out of them, as such heaps change no outcome.
    options: Vec<Vec<[Heap; 2]>>,
    weights: Vec<Weight>,
    grundy_values: Vec<u32>,
    /// How many heaps at the start are Nim heaps. Those weigh nothing.
    pub nim_heaps: Heap,
    reserved: Reservation,
}

impl Ruleset {
    fn empty(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            options: vec![vec![]],
            weights: vec![0],
            grundy_values: vec![0],
            nim_heaps: 0,
            reserved: budget.reserve(0)?,
        })
    }

    /// The heaps of 1 to `to` counters.
    pub fn octal(game: &Game, to: Heap, budget: &Budget) -> Result<Self, Stop> {
        let mut rules = Self::empty(budget)?;
        rules.add_octal(game, to)?;
        Ok(rules)
    }

    /// The Nim heaps \*1 and \*2, then the heaps of 1 to `to` counters, then \*3 to \*`nim`.
    pub fn with_nim(game: &Game, to: Heap, nim: Heap, budget: &Budget) -> Result<Self, Stop> {
        let mut rules = Self::empty(budget)?;
        let add_nim = |rules: &mut Self, size| {
            rules.add(0, (0..size).map(|smaller| [Self::nim_heap(smaller, to), 0]))
        };
        (1..=2).try_for_each(|size| add_nim(&mut rules, size))?;
        rules.nim_heaps = 2;
        rules.add_octal(game, to)?;
        (3..=nim).try_for_each(|size| add_nim(&mut rules, size))?;
        Ok(rules)
    }

    /// The number of \*`size` in [`Ruleset::with_nim`].
    pub fn nim_heap(size: Heap, to: Heap) -> Heap {
        if size <= 2 { size } else { size + to }
    }

    fn add_octal(&mut self, game: &Game, to: Heap) -> Result<(), Stop> {
        let before = self.last();
        let number = |size: u64| if size == 0 { 0 } else { before + size as Heap };
        for size in 1..=u64::from(to) {
            // A split makes one heap more, and pays for it with the counters that it takes.
            // Without splits, no move adds to the number of heaps.
            let weight = game.cheapest_split().map_or(1, |taken| size + taken);
            self.add(weight as Weight, game.options(size).map(|option| option.map(number)))?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        weight: Weight,
        options: impl Iterator<Item = [Heap; 2]>,
    ) -> Result<(), Stop> {
        let live = |heap| if self.has_move(heap) { heap } else { 0 };
        let mut options: Vec<_> =
            options.map(|option| option.map(live)).map(|[a, b]| [a.max(b), a.min(b)]).collect();
        options.sort_unstable();
        options.dedup();
        self.reserved.add(4 * options.capacity())?;
        let mut is_reached = vec![false; options.len() + 1];
        for option in &options {
            if let Some(is_reached) = is_reached.get_mut(self.nim_sum(option) as usize) {
                *is_reached = true;
            }
        }
        self.grundy_values.push(is_reached.iter().take_while(|&&it| it).count() as u32);
        self.options.push(options);
        self.weights.push(weight);
        Ok(())
    }

    pub fn last(&self) -> Heap {
        (self.options.len() - 1) as Heap
    }

    pub fn options(&self, heap: Heap) -> &[[Heap; 2]] {
        &self.options[usize::from(heap)]
    }

    pub fn has_move(&self, heap: Heap) -> bool {
        !self.options(heap).is_empty()
    }

    pub fn nim_sum(&self, heaps: &[Heap]) -> u32 {
        heaps.iter().fold(0, |sum, &heap| sum ^ self.grundy_values[usize::from(heap)])
    }

    #[inline]
    pub fn weight(&self, heaps: &[Heap]) -> Weight {
        heaps.iter().map(|&heap| self.weights[usize::from(heap)]).sum()
    }
}
