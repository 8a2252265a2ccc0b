//! The checker's own sets of positions: plain, and with nothing in common with the diagram's code.

use std::rc::Rc;

use foldhash::HashMap;
use num_integer::lcm;

use super::Flaw;
use crate::budget::{Budget, Reservation};

/// Equal sets have equal numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(u32);

pub const NONE: Set = Set(0);
pub const ALL: Set = Set(1);

const MAX_STEPS: u64 = 1 << 28;
const MAX_CHILDREN: usize = 1 << 15;

/// The children go with 0, 1, 2, ... copies of the heap, and those after the prefix repeat for ever.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lasso {
    heap: u16,
    prefix: u16,
    children: Rc<[Set]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Logic {
    Or,
    And,
    AndNot,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    /// Gives the positions that are in the set once the heap is added to them.
    Remove,
    /// Gives the members of the set, each with the heap added.
    Add,
}

pub struct Sets {
    lassos: Vec<Lasso>,
    numbers: HashMap<Lasso, Set>,
    combined: HashMap<(Logic, Set, Set), Set>,
    changed: HashMap<(Change, Set, u16), Set>,
    pub steps: u64,
    bytes: u64,
    budget: Budget,
    reserved: Reservation,
}

impl Sets {
    pub fn new(budget: &Budget) -> Result<Self, Flaw> {
        let constant = |set| Lasso { heap: 0, prefix: 0, children: [set].into() };
        Ok(Self {
            lassos: vec![constant(NONE), constant(ALL)],
            numbers: HashMap::default(),
            combined: HashMap::default(),
            changed: HashMap::default(),
            steps: 0,
            bytes: 0,
            budget: budget.clone(),
            reserved: budget.reserve(0)?,
        })
    }

    /// Counts work that may keep so many bytes.
    pub fn spend(&mut self, steps: usize, bytes: usize) -> Result<(), Flaw> {
        let before = self.steps;
        self.steps += steps as u64;
        self.bytes += bytes as u64;
        if before / 256 != self.steps / 256 {
            self.budget.advance(256)?;
            self.reserved.resize(self.bytes)?;
        }
        if self.steps > MAX_STEPS { Err(Flaw::TooLarge) } else { Ok(()) }
    }

    fn lasso(&self, set: Set) -> &Lasso {
        &self.lassos[set.0 as usize]
    }

    /// The largest heap on which the set depends, or 0.
    fn heap(&self, set: Set) -> u16 {
        self.lasso(set).heap
    }

    /// The lengths of the prefix and of the loop, at a heap that is not below the set's own.
    fn shape(&self, set: Set, heap: u16) -> (usize, usize) {
        let Lasso { heap: own, prefix, children } = self.lasso(set);
        let prefix = usize::from(*prefix);
        if *own < heap { (0, 1) } else { (prefix, children.len() - prefix) }
    }

    fn beside(&self, set: Set, heap: u16, copies: usize) -> Set {
        if self.heap(set) < heap {
            return set;
        }
        let ((prefix, period), children) = (self.shape(set, heap), &self.lasso(set).children);
        *children.get(copies).unwrap_or_else(|| &children[prefix + (copies - prefix) % period])
    }

    pub fn holds_empty(&self, mut set: Set) -> bool {
        while set > ALL {
            set = self.lasso(set).children[0];
        }
        set == ALL
    }

    /// The set with these children, which depend on smaller heaps only.
    pub fn make(
        &mut self,
        heap: u16,
        (mut prefix, period): (usize, usize),
        mut child: impl FnMut(&mut Self, usize) -> Result<Set, Flaw>,
    ) -> Result<Set, Flaw> {
        if prefix + period > MAX_CHILDREN {
            return Err(Flaw::TooLarge);
        }
        self.spend(1 + (prefix + period) / 8, 48)?;
        let children = (0..prefix + period).map(|copies| child(self, copies));
        let mut children = children.collect::<Result<smallvec::SmallVec<[Set; 16]>, _>>()?;
        let round = &children[prefix..];
        let repeats = |step: &usize| period % step == 0 && round[*step..] == round[..period - step];
        let period = (1..period).find(repeats).unwrap_or(period);
        while prefix > 0 && children[prefix - 1] == children[prefix - 1 + period] {
            prefix -= 1;
        }
        children.truncate(prefix + period);
        if let [only] = children[..] {
            return Ok(only);
        }
        let lasso = Lasso { heap, prefix: prefix as u16, children: children[..].into() };
        if let Some(&known) = self.numbers.get(&lasso) {
            return Ok(known);
        }
        self.spend(0, 160 + 4 * children.len())?;
        let set = Set(self.lassos.len() as u32);
        self.lassos.push(lasso.clone());
        self.numbers.insert(lasso, set);
        Ok(set)
    }

    pub fn combine(&mut self, logic: Logic, one: Set, other: Set) -> Result<Set, Flaw> {
        match (logic, one, other) {
            (Logic::Or, ALL, _) | (Logic::Or, _, ALL) => return Ok(ALL),
            (Logic::And | Logic::AndNot, NONE, _) => return Ok(NONE),
            (Logic::And, _, NONE) | (Logic::AndNot, _, ALL) => return Ok(NONE),
            (Logic::Or, NONE, set) | (Logic::And, ALL, set) => return Ok(set),
            (Logic::Or | Logic::AndNot, set, NONE) | (Logic::And, set, ALL) => return Ok(set),
            _ if one == other => return Ok(if logic == Logic::AndNot { NONE } else { one }),
            _ => {}
        }
        if let Some(&known) = self.combined.get(&(logic, one, other)) {
            return Ok(known);
        }
        let heap = self.heap(one).max(self.heap(other));
        let (first, second) = (self.shape(one, heap), self.shape(other, heap));
        let shape = (first.0.max(second.0), lcm(first.1, second.1));
        let set = self.make(heap, shape, |sets, copies| {
            sets.combine(logic, sets.beside(one, heap, copies), sets.beside(other, heap, copies))
        })?;
        self.combined.insert((logic, one, other), set);
        Ok(set)
    }

    pub fn change(&mut self, change: Change, set: Set, heap: u16) -> Result<Set, Flaw> {
        if set == NONE || (change == Change::Remove && self.heap(set) < heap) {
            return Ok(set);
        }
        if let Some(&known) = self.changed.get(&(change, set, heap)) {
            return Ok(known);
        }
        let top = self.heap(set).max(heap);
        let (prefix, period) = self.shape(set, top);
        let shape = (prefix + usize::from(top == heap), period);
        let changed = self.make(top, shape, |sets, copies| match change {
            _ if top > heap => sets.change(change, sets.beside(set, top, copies), heap),
            Change::Remove => Ok(sets.beside(set, top, copies + 1)),
            Change::Add if copies == 0 => Ok(NONE),
            Change::Add => Ok(sets.beside(set, top, copies - 1)),
        })?;
        self.changed.insert((change, set, heap), changed);
        Ok(changed)
    }

    /// The positions that are in the set once `position` is added to them.
    pub fn shift(&mut self, set: Set, position: &[u16]) -> Result<Set, Flaw> {
        self.spend(1 + position.len() / 4, 0)?;
        position.iter().try_fold(set, |set, &heap| self.change(Change::Remove, set, heap))
    }
}
