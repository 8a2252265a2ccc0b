//! A heap game as the diagram sees it: numbered heaps, each with options among the earlier ones.

use std::slice::ChunksExact;

use super::game::{Game, Weighing};
use crate::budget::{Budget, Reservation, Stop};

/// A heap by its number in a ruleset, which but for Nim heaps is its size. 0 stands for no heap.
pub type Heap = u16;

/// The largest heap that is solved in misère play.
pub const MAX_HEAP: Heap = 1000;

/// A measure of positions, the sum over their heaps, that no move increases. The largest stands
/// for any that is too large to count.
pub type Weight = u32;

pub struct Ruleset {
    /// For each heap, its options end to end. Each is its heaps, descending, and then zeros to fill
    /// the width. They are in order, and heaps without a move are left out of them, as such heaps
    /// change no outcome.
    options: Vec<Vec<Heap>>,
    width: usize,
    /// Whether a move leaves at most two heaps, and no more counters than it found. Strips and
    /// blocks rest on that.
    pub suits_strips: bool,
    weights: Vec<Weight>,
    grundy_values: Vec<u32>,
    /// How many heaps at the start are Nim heaps. Those weigh nothing.
    pub nim_heaps: Heap,
    reserved: Reservation,
}

impl Ruleset {
    fn empty(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            options: vec![vec![]],
            width: game.most_parts().max(2) as usize,
            suits_strips: game.most_parts() <= 2 && game.weighing() != Weighing::ByOptions,
            weights: vec![0],
            grundy_values: vec![0],
            nim_heaps: 0,
            reserved: budget.reserve(0)?,
        })
    }

    /// The heaps of 1 to `to` counters.
    pub fn new(game: &Game, to: Heap, budget: &Budget) -> Result<Self, Stop> {
        let mut rules = Self::empty(game, budget)?;
        rules.add_game(game, to)?;
        Ok(rules)
    }

    /// The Nim heaps \*1 and \*2, then the heaps of 1 to `to` counters, then \*3 to \*`nim`.
    pub fn with_nim(game: &Game, to: Heap, nim: Heap, budget: &Budget) -> Result<Self, Stop> {
        let mut rules = Self::empty(game, budget)?;
        let add_nim = |rules: &mut Self, size| {
            rules.add(0, (0..size).map(|smaller| [Self::nim_heap(smaller, to)]))
        };
        (1..=2).try_for_each(|size| add_nim(&mut rules, size))?;
        rules.nim_heaps = 2;
        rules.add_game(game, to)?;
        (3..=nim).try_for_each(|size| add_nim(&mut rules, size))?;
        Ok(rules)
    }

    /// The number of \*`size` in [`Ruleset::with_nim`].
    pub fn nim_heap(size: Heap, to: Heap) -> Heap {
        if size <= 2 { size } else { size + to }
    }

    fn add_game(&mut self, game: &Game, to: Heap) -> Result<(), Stop> {
        let before = self.last();
        let options =
            |size| game.options(size).map(|it| it.into_iter().map(|it| before + it as Heap));
        for size in 1..=u64::from(to) {
            let weight = match game.weighing() {
                Weighing::Alike => 1,
                Weighing::Counters(more) => (size + more) as Weight,
                Weighing::ByOptions => {
                    let weights = options(size).map(|option| self.weight(&Vec::from_iter(option)));
                    weights.fold(self.weight(&[self.last()]).max(1), Weight::max)
                }
            };
            self.add(weight, options(size))?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        weight: Weight,
        options: impl Iterator<Item = impl IntoIterator<Item = Heap>>,
    ) -> Result<(), Stop> {
        let mut listed = Vec::new();
        for option in options {
            let start = listed.len();
            listed.extend(option.into_iter().filter(|&heap| self.has_move(heap)));
            listed.resize(start + self.width, 0);
            listed[start..].sort_unstable_by(|one, other| other.cmp(one));
        }
        let mut options = Vec::from_iter(listed.chunks_exact(self.width));
        options.sort_unstable();
        options.dedup();
        self.reserved.add(size_of::<Heap>() * self.width * options.len())?;
        let mut is_reached = vec![false; options.len() + 1];
        for option in &options {
            if let Some(is_reached) = is_reached.get_mut(self.nim_sum(option) as usize) {
                *is_reached = true;
            }
        }
        self.grundy_values.push(is_reached.iter().take_while(|&&it| it).count() as u32);
        self.options.push(options.concat());
        self.weights.push(weight);
        Ok(())
    }

    pub fn last(&self) -> Heap {
        (self.options.len() - 1) as Heap
    }

    pub fn options(&self, heap: Heap) -> ChunksExact<'_, Heap> {
        self.options[usize::from(heap)].chunks_exact(self.width)
    }

    pub fn has_move(&self, heap: Heap) -> bool {
        !self.options[usize::from(heap)].is_empty()
    }

    pub fn nim_sum(&self, heaps: &[Heap]) -> u32 {
        heaps.iter().fold(0, |sum, &heap| sum ^ self.grundy_values[usize::from(heap)])
    }

    #[inline]
    pub fn weight(&self, heaps: &[Heap]) -> Weight {
        heaps.iter().map(|&heap| self.weights[usize::from(heap)]).fold(0, Weight::saturating_add)
    }
}
