//! Misère outcomes on one thread, with no plan made in advance.
//!
//! It solves the sections that it is asked for, and those below them. If their nodes turn out to
//! cost more than the multisets of some lower choice of levels would, it starts again with that.

use std::sync::Arc;

use super::forecast::Choice;
use super::outcomes::Outcomes;
use crate::budget::{Budget, Stop};
use crate::octal::rules::{Game, Heap, Ruleset};
use crate::octal::sections::{Extent, Heads, Sections};
use crate::octal::tuning::{CAP_FOR_A_LEVEL, MIDDLE_HEAPS, MULTISETS_FOR_A_SEARCH};

/// The positions of at most `count` heaps of at most `largest`.
#[derive(Clone)]
pub struct Scope {
    pub game: Game,
    pub count: usize,
    pub largest: Heap,
}

/// Choices that decide the speed and never the answer. Tests fix them, so that they check each other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fixed {
    pub levels: Option<Heap>,
    pub middle_heaps: Option<usize>,
    /// The most nodes in a section.
    pub cap: Option<usize>,
    /// The positions that may be searched before the cap is raised.
    pub searches: Option<usize>,
}

impl Fixed {
    pub(super) fn middle_heaps(&self) -> usize {
        self.middle_heaps.unwrap_or(MIDDLE_HEAPS)
    }

    pub(super) fn searches(&self, multisets: f64) -> usize {
        self.searches.unwrap_or((multisets / MULTISETS_FOR_A_SEARCH) as usize + 16)
    }

    pub(super) fn cap(&self, levels: Heap) -> usize {
        self.cap.unwrap_or(CAP_FOR_A_LEVEL * usize::from(levels)).max(1)
    }
}

/// What the work so far came to, for tests and benchmarks.
#[derive(Debug)]
pub struct Statistics {
    pub levels: Heap,
    pub multisets: u64,
    pub sections: usize,
    pub given_up: usize,
    pub searched: usize,
    pub steps: u64,
    pub collections: u64,
}

/// Once it is out of memory it must be dropped.
pub struct Solver {
    rules: Arc<Ruleset>,
    /// It answers for what can arise from these heaps, or from smaller ones.
    heaps: Vec<Heap>,
    /// Strips hold all that can arise, so they pay only if all of it is asked for.
    has_strips: bool,
    fixed: Fixed,
    choice: Choice,
    outcomes: Option<Outcomes>,
}

impl Solver {
    pub fn new(scope: &Scope, fixed: Fixed, budget: &Budget) -> Result<Self, Stop> {
        let rules = Ruleset::new(&scope.game, scope.largest, budget)?;
        let has_strips = rules.suits_strips;
        Self::with(rules, vec![scope.largest; scope.count], has_strips, fixed, budget)
    }

    /// `heaps` are in order.
    pub(crate) fn of(
        rules: Ruleset,
        heaps: Vec<Heap>,
        fixed: Fixed,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Self::with(rules, heaps, false, fixed, budget)
    }

    fn with(
        rules: Ruleset,
        heaps: Vec<Heap>,
        has_strips: bool,
        fixed: Fixed,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let choice = Choice::new(&rules, &heaps, has_strips, fixed.levels, budget)?;
        Ok(Self { rules: rules.into(), heaps, has_strips, fixed, choice, outcomes: None })
    }

    /// One bit for each position whose largest heap is `heap`, by rank: 1 for P.
    /// `heap` is at least 1. Work for one layer serves the next.
    pub fn layer(&mut self, heap: Heap, budget: &Budget) -> Result<Vec<u8>, Stop> {
        let count = self.heaps.len();
        Ok(self.answer(budget, |outcomes| outcomes.layer(count, heap, None, budget))?.into_bytes())
    }

    pub(crate) fn is_p(&mut self, heaps: &[Heap], budget: &Budget) -> Result<bool, Stop> {
        self.answer(budget, |outcomes| outcomes.is_p(heaps, None, budget))
    }

    /// The question is asked again whenever the levels are lowered.
    pub(super) fn answer<T>(
        &mut self,
        budget: &Budget,
        mut question: impl FnMut(&mut Outcomes) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        loop {
            let outcomes = match &mut self.outcomes {
                Some(outcomes) => outcomes,
                None => self.outcomes.insert(self.start(budget)?),
            };
            if let Some(answer) = question(outcomes)? {
                return Ok(answer);
            }
            self.outcomes = None;
            self.choice.lower();
        }
    }

    fn start(&self, budget: &Budget) -> Result<Outcomes, Stop> {
        let (rules, levels) = (&self.rules, self.choice.levels);
        let middle_heaps = self.fixed.middle_heaps();
        let extent = (self.has_strips && middle_heaps > 0 && levels < rules.last())
            .then(|| Extent::new(rules, self.heaps.len(), levels, middle_heaps));
        let sections =
            Sections::new(Arc::clone(rules), levels, rules.weight(&self.heaps), extent, budget)?;
        let mut heads = Heads::new(sections.into(), self.fixed.cap(levels), budget)?;
        if self.fixed.levels.is_none() {
            heads.max_steps = self.choice.patience();
        }
        Outcomes::new(heads, self.fixed.searches(self.choice.multisets()), budget)
    }

    /// Since the levels were last chosen.
    pub fn statistics(&self) -> Option<Statistics> {
        let Outcomes { heads, settled } = self.outcomes.as_ref()?;
        let (sections, collections) = heads.sections.statistics();
        Some(Statistics {
            levels: self.choice.levels,
            multisets: heads.solved,
            sections,
            given_up: heads.given_up.len(),
            searched: settled.is_p.len(),
            steps: heads.steps,
            collections,
        })
    }
}
