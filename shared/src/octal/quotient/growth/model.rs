//! Quotients from the diagram, for a game in which sums of some heaps stand in for the others.
//!
//! The set of all P-positions is found as in [`crate::octal::diagram::Levels`], but no lasso is ever cut. Two
//! positions are alike if the same positions are P beside them, so the elements of the quotient are
//! the nodes that shifts reach from that set.

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use crate::budget::{Budget, Reservation, Stop};
use crate::memory::Metered;
use crate::octal::diagram::{Diagram, Halt, Node, Private, with_stack};
use crate::octal::quotient::Element;
use crate::octal::quotient::effort::Effort;
use crate::octal::quotient::monoid::{MAX_ORDER, Monoid};
use crate::octal::records::Records;
use crate::octal::rules::{Game, Heap, MAX_HEAP};

// Where the effort ends depends on these, so they may not depend on the machine.
const MAX_WORDS: u64 = 1 << 30;
/// Long lassos take few steps for their memory, so that counts as work too.
const WORDS_IN_A_STEP: u64 = 2;

/// A position of a model: levels, the highest first.
pub type Sum = SmallVec<[Heap; 8]>;

/// A game in which each heap has a level of the diagram, or a sum of lower levels as its stand-in.
/// If every heap with a move has a level, it is the real game.
pub struct Model {
    diagram: Private,
    /// By the heap's size.
    stand_ins: Vec<Sum>,
    /// By level. Level 0 has none.
    options: Vec<Vec<Sum>>,
    /// From a level and the positions that are already won to the P-positions.
    solved: Records,
    /// From a level and a set to the positions that, beside its heap, have a move in it to the set.
    movers: Records,
    /// The most children that a lasso may add to the prefix of the positions that are already won.
    patience: usize,
    /// The lasso that went past that, and those around it, each with its level and finished children.
    open: Vec<(Heap, Vec<Node>)>,
    reserved: Reservation,
}

impl Model {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let mut diagram = Private::new(budget)?;
        diagram.max_children = MAX_ORDER;
        Ok(Self {
            diagram,
            stand_ins: vec![Sum::new()],
            options: vec![Vec::new()],
            solved: Records::new(budget)?,
            movers: Records::new(budget)?,
            patience: usize::MAX,
            open: Vec::new(),
            reserved: budget.reserve(0)?,
        })
    }

    /// The game on some ascending heaps that no move leads out of, with all the effort that is left.
    pub fn of_heaps(game: &Game, heaps: &[u64], effort: &mut Effort) -> Result<Self, Halt> {
        let mut model = Self::new(&effort.budget)?;
        for &heap in heaps {
            while (model.stand_ins.len() as u64) < heap {
                model.add_like(Sum::new())?;
            }
            model.add(game, effort)?;
        }
        model.diagram.max_steps = effort.left();
        model.diagram.max_words = MAX_WORDS.min(WORDS_IN_A_STEP * effort.left()) as usize;
        Ok(model)
    }

    pub fn diagram(&mut self) -> &mut Private {
        &mut self.diagram
    }

    /// Solves until a lasso has outlasted `patience`. Gives it and the lassos around it, innermost
    /// first, or none if all close. The next call goes on from the sets that this one finished.
    pub fn open_lassos(&mut self, patience: usize) -> Result<Vec<(Heap, Vec<Node>)>, Halt> {
        self.patience = patience;
        match self.p_positions() {
            Err(halt) if self.open.is_empty() => Err(halt),
            _ => Ok(std::mem::take(&mut self.open)),
        }
    }

    pub fn stand_ins(&self) -> &[Sum] {
        &self.stand_ins
    }

    pub fn options(&self) -> &[Vec<Sum>] {
        &self.options
    }

    fn top(&self) -> Heap {
        (self.options.len() - 1) as Heap
    }

    /// Adds the next heap, with a level of its own if it has a move.
    pub fn add(&mut self, game: &Game, effort: &mut Effort) -> Result<(), Halt> {
        let mut options = BTreeSet::new();
        for left in game.options(self.stand_ins.len() as u64) {
            effort.budget.advance(1)?;
            let mut sum: Sum =
                left.iter().flat_map(|&heap| &self.stand_ins[heap as usize]).copied().collect();
            sum.sort_unstable_by(|one, other| other.cmp(one));
            options.insert(sum);
        }
        if options.is_empty() {
            return Ok(self.add_like(Sum::new())?);
        }
        if self.top() == MAX_HEAP {
            return Err(Halt::Full);
        }
        effort.spend(options.len())?;
        let options = Vec::from_iter(options);
        self.reserved.add(size_of_val(&options[..]))?;
        self.options.push(options);
        Ok(self.add_like(smallvec![self.top()])?)
    }

    /// Adds the next heap, without a level.
    pub fn add_like(&mut self, stand_in: Sum) -> Result<(), Stop> {
        self.reserved.add(2 * size_of::<Sum>())?;
        self.stand_ins.push(stand_in);
        Ok(())
    }

    /// The quotient, and the value of each level from 0 on. `None` if `steps` are not enough; they
    /// are then all spent, and the next call goes on from the sets that this one finished.
    pub fn quotient(
        &mut self,
        steps: u64,
        effort: &mut Effort,
    ) -> Result<Option<(Monoid, Vec<Element>)>, Halt> {
        let (allowed, top) = (steps.min(effort.left()), self.top());
        let (steps_before, words_before) = (self.diagram.steps, self.diagram.words() as u64);
        self.diagram.abandon_open_nodes();
        self.diagram.max_steps = steps_before + allowed;
        self.diagram.max_words = MAX_WORDS.min(words_before + WORDS_IN_A_STEP * allowed) as usize;
        let quotient = with_stack(|| {
            let identity = self.p_positions()?;
            let times = |node, level| {
                self.diagram.step(1)?;
                Ok(self.diagram.shift(Node(node), level)?.0)
            };
            let is_p = |node| Node(node).holds_empty();
            Monoid::generate(identity.0, 0..=top, times, is_p, &effort.budget)
        });
        match quotient {
            Ok(quotient) => {
                let words = self.diagram.words() as u64 - words_before;
                let steps = (self.diagram.steps - steps_before).max(words / WORDS_IN_A_STEP);
                effort.spend(steps as usize).map(|()| Some(quotient))
            }
            Err(Halt::Spent | Halt::Full) => effort.spend(steps as usize).map(|()| None),
            Err(stopped) => Err(stopped),
        }
    }

    /// Every level has a move, so the empty position is the only one that is won without a move.
    fn p_positions(&mut self) -> Result<Node, Halt> {
        let mut only_empty = Node::EVERYTHING;
        for level in 1..=self.top() {
            only_empty = self.diagram.node(level, 1, [only_empty, Node::NOTHING])?;
        }
        self.solve(self.top(), only_empty)
    }

    fn solve(&mut self, level: Heap, won: Node) -> Result<Node, Halt> {
        if won == Node::EVERYTHING || level == 0 {
            return Ok(if won == Node::EVERYTHING { Node::NOTHING } else { Node::EVERYTHING });
        }
        let key = [level.into(), won.0];
        if let Some([known]) = self.solved.get(&key) {
            return Ok(Node(known));
        }
        let solved = with_stack(|| self.solve_children(level, won))?;
        self.solved.set(&key, [solved.0])?;
        Ok(solved)
    }

    fn solve_children(&mut self, level: Heap, won: Node) -> Result<Node, Halt> {
        let won = self.diagram.lasso(won, level);
        let mut states: SmallVec<[(usize, Node); 8]> = SmallVec::new();
        let (mut place, mut previous) = (0, Node::NOTHING);
        let prefix = loop {
            self.diagram.step(1 + states.len() as u64 / 64)?;
            let finished = || (level, states.iter().map(|&(_, child)| child).collect());
            if states.len().saturating_sub(won.prefix) >= self.patience {
                self.open.push(finished());
                return Err(Halt::Full);
            }
            let movers = self.movers_to(previous, level)?;
            let won_here = self.diagram.union(self.diagram.child(won, place), movers)?;
            let child = self.solve(level - 1, won_here).inspect_err(|_| {
                if !self.open.is_empty() {
                    self.open.push(finished());
                }
            })?;
            if let Some(first) = states.iter().position(|&state| state == (place, child)) {
                break first;
            }
            states.push((place, child));
            (place, previous) = (won.after(place), child);
        };
        self.diagram.node(level, prefix, states.iter().map(|&(_, child)| child))
    }

    fn movers_to(&mut self, set: Node, level: Heap) -> Result<Node, Halt> {
        if set == Node::NOTHING {
            return Ok(set);
        }
        let key = [level.into(), set.0];
        if let Some([known]) = self.movers.get(&key) {
            return Ok(Node(known));
        }
        let (mut shifted, mut shifts) = (SmallVec::<[Node; 32]>::new(), 0);
        for option in &self.options[usize::from(level)] {
            shifted.push(option.iter().try_fold(set, |set, &heap| self.diagram.shift(set, heap))?);
            shifts += option.len() as u64;
        }
        self.diagram.step(shifts / 8)?;
        let movers = self.diagram.union_of(&mut shifted)?;
        self.movers.set(&key, [movers.0])?;
        Ok(movers)
    }

    /// A floor for the order of the quotient, from what [`Model::quotient`] has found so far,
    /// and so many more steps.
    ///
    /// Each finished set of level k holds the positions on the levels up to k that are P beside
    /// some fixed position, and so does each shift of it by those levels. Different sets of one
    /// level therefore belong to different elements, even if some lasso never closes.
    pub fn least_order(self, steps: u64) -> Result<usize, Stop> {
        let Self { mut diagram, solved, .. } = self;
        let budget = diagram.budget.clone();
        let mut finished = Metered::new(&budget)?;
        solved.entries().try_for_each(|&[level, _won, set]| finished.push((level as Heap, set)))?;
        finished.sort_unstable();
        diagram.abandon_open_nodes();
        (diagram.max_words, diagram.max_steps) = (usize::MAX, diagram.steps + steps);
        let mut floor = 1;
        for of_level in finished.chunk_by(|one, other| one.0 == other.0).rev() {
            let mut sets = Records::new(&budget)?;
            of_level.iter().try_for_each(|&(_, set)| sets.set(&[set], []).map(drop))?;
            let shift_all = || -> Result<(), Halt> {
                for level in 1..=of_level[0].0 {
                    let mut next = 0;
                    while let Some(&[set]) = { sets.entries().nth(next) } {
                        diagram.step(1)?;
                        if diagram.steps > diagram.max_steps {
                            return Err(Halt::Spent);
                        }
                        sets.set(&[diagram.shift(Node(set), level)?.0], [])?;
                        next += 1;
                    }
                }
                Ok(())
            };
            if let Err(Halt::Stopped(stop)) = with_stack(shift_all) {
                return Err(stop);
            }
            floor = floor.max(sets.records());
        }
        Ok(floor)
    }
}
