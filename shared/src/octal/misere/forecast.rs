//! How many heaps get a level in the diagram. The choice decides the speed, and never the answer.
//!
//! More levels make more nodes, and fewer make more multisets. The multisets can be counted. The
//! nodes are guessed from the work of solving the small heaps alone, level by level.

use crate::budget::{Budget, Stop};
use crate::octal::diagram::{Halt, Levels, Private};
use crate::octal::rules::{Heap, Ruleset};
use crate::octal::tuning::{
    LONE_NODE_GROWTH, NODE_GROWTH, STEPS_FOR_A_LONE_MULTISET, STEPS_FOR_A_MULTISET, TRIAL_STEPS,
};

/// Multisets are counted for at most so many weights.
const MAX_WEIGHTS: usize = 1 << 18;
/// A count stops here. An infinite one would make costs that cannot be compared.
const MAX_MULTISETS: f64 = 1e100;

/// It is the same on every machine: roots, unlike `powf`, are rounded alike everywhere.
pub struct Choice {
    /// The last small heap.
    pub levels: Heap,
    lowest: Heap,
    /// By the last small heap: about how many multisets of large heaps can arise.
    multisets: Vec<f64>,
    /// By the last small heap, as far as it was tried: the steps of the small heaps alone.
    alone: Vec<f64>,
    steps_for_a_multiset: f64,
    has_strips: bool,
}

impl Choice {
    /// For the positions that can arise from `heaps`, which are in order, or from smaller ones.
    pub(crate) fn new(
        rules: &Ruleset,
        heaps: &[Heap],
        has_strips: bool,
        fixed: Option<Heap>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let options: usize = heaps.iter().map(|&heap| rules.options(heap).len()).sum();
        let [own, for_an_option] =
            if has_strips { STEPS_FOR_A_MULTISET } else { STEPS_FOR_A_LONE_MULTISET };
        let mut choice = Self {
            levels: rules.nim_heaps,
            lowest: rules.nim_heaps,
            multisets: count_multisets(rules, heaps),
            alone: vec![0.0; usize::from(rules.nim_heaps) + 1],
            steps_for_a_multiset: own + for_an_option * options as f64,
            has_strips,
        };
        match fixed {
            Some(levels) => choice.levels = levels.min(choice.largest()),
            None => choice.try_levels(rules, heaps, budget)?,
        }
        Ok(choice)
    }

    fn largest(&self) -> Heap {
        (self.multisets.len() - 1) as Heap
    }

    pub fn multisets(&self) -> f64 {
        self.multisets[usize::from(self.levels)]
    }

    /// The steps that the whole problem is expected to take.
    pub fn steps(&self) -> f64 {
        self.steps_among(self.levels, self.multisets())
    }

    /// What the small heaps took by themselves.
    pub fn steps_alone(&self) -> f64 {
        self.alone.get(usize::from(self.levels)).copied().unwrap_or(0.0)
    }

    /// For fixed levels, whose small heaps took `alone` elsewhere.
    pub(super) fn knowing(mut self, alone: f64) -> Self {
        self.alone.resize(usize::from(self.levels) + 1, alone);
        self
    }

    fn steps_on_multisets(&self, levels: Heap) -> f64 {
        self.multisets[usize::from(levels)] * self.steps_for_a_multiset
    }

    /// Most multisets repeat a known section, so the work on nodes grows more slowly than they do.
    fn steps_among(&self, levels: Heap, multisets: f64) -> f64 {
        let alone = self.alone.get(usize::from(levels)).unwrap_or(&0.0);
        let root = multisets.sqrt();
        let growth = match self.has_strips {
            true => NODE_GROWTH * root / f64::from(u32::from(levels.max(1)).pow(2)),
            false => root * root.sqrt() / LONE_NODE_GROWTH,
        };
        self.steps_on_multisets(levels) + alone * growth.max(1.0)
    }

    fn try_levels(&mut self, rules: &Ruleset, heaps: &[Heap], budget: &Budget) -> Result<(), Stop> {
        let (mut diagram, largest) = (Private::new(budget)?, self.largest());
        for levels in self.lowest + 1..=largest {
            // Levels rarely get cheaper, so one that costs more than its share ends the trial.
            let share = self.steps() / f64::from(8 * (largest - levels + 2).min(100));
            let most = TRIAL_STEPS.end().max(diagram.steps as f64 / 4.0);
            diagram.max_steps = diagram.steps + share.clamp(*TRIAL_STEPS.start(), most) as u64;
            match Levels::new(rules, rules.weight(heaps)).p_positions(&mut diagram, levels) {
                Ok(_) => self.alone.push(diagram.steps as f64),
                Err(Halt::Spent | Halt::Full) => return Ok(()),
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
            // Another level makes fewer multisets, but no fewer distinct sections.
            if self.steps_among(levels, self.multisets()) <= self.steps() {
                self.levels = levels;
            }
        }
        self.levels = largest;
        Ok(())
    }

    /// The most levels whose multisets alone cost twice what this choice should.
    fn fallback(&self) -> Heap {
        let is_far_enough = |&lower: &Heap| self.steps_on_multisets(lower) >= 2.0 * self.steps();
        (self.lowest..self.levels).rfind(is_far_enough).unwrap_or(self.lowest)
    }

    /// The steps on nodes after which fewer levels are the better course.
    pub fn patience(&self) -> u64 {
        if self.levels == self.lowest {
            return u64::MAX;
        }
        (2.0 * self.steps_on_multisets(self.fallback()) + TRIAL_STEPS.start()) as u64
    }

    pub(super) fn lower(&mut self) {
        self.levels = self.fallback();
    }
}

/// By the last small heap. Two bounds are counted, and the lesser is taken: all multisets that are
/// light enough, and all ways to choose one that is light enough for each of the heaps.
fn count_multisets(rules: &Ruleset, heaps: &[Heap]) -> Vec<f64> {
    let largest = heaps.last().copied().unwrap_or(0).max(rules.nim_heaps);
    // Only under a table of rules can weights be so large that they must be rounded.
    let unit = rules.weight(heaps) as usize / MAX_WEIGHTS + 1;
    let weigh = |heaps: &[Heap]| (rules.weight(heaps) as usize).div_ceil(unit);
    let mut by_weight = vec![0.0; weigh(heaps) + 1];
    by_weight[0] = 1.0;
    let mut multisets = vec![1.0; usize::from(largest) + 1];
    for levels in (rules.nim_heaps..largest).rev() {
        let weight = weigh(&[levels + 1]);
        if rules.has_move(levels + 1) {
            for total in weight..by_weight.len() {
                by_weight[total] += by_weight[total - weight];
            }
        }
        let choices = |copies: &[Heap]| -> f64 {
            let followers: f64 = by_weight[..=weigh(&copies[..1])].iter().sum();
            let grow = |index| (followers + index as f64) / (index + 1) as f64;
            (0..copies.len()).map(grow).product()
        };
        let large = heaps.chunk_by(Heap::eq).filter(|copies| copies[0] > levels);
        let light: f64 = by_weight.iter().sum();
        multisets[usize::from(levels)] = light.min(large.map(choices).product()).min(MAX_MULTISETS);
    }
    multisets
}
