//! The slow twin of the store: game trees that are never simplified, and a search of who wins.

use std::collections::HashMap;

use fastrand::Rng;
use gamesweep_shared::partizan::{Form, Side, Value, Values};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tree(usize);

/// A tree, and whether it is negated.
type Term = (Tree, bool);

#[derive(Default)]
pub struct Trees {
    options: Vec<[Vec<Tree>; 2]>,
    of_value: HashMap<Value, Tree>,
    wins: HashMap<(Vec<Term>, usize), bool>,
}

impl Trees {
    pub fn add(&mut self, options: [Vec<Tree>; 2]) -> Tree {
        self.options.push(options);
        Tree(self.options.len() - 1)
    }

    pub fn of_form(&mut self, values: &mut Values, form: &Form) -> Tree {
        let side = |side| form.options(side).iter().map(|&it| self.of_value(values, it)).collect();
        let options = Side::BOTH.map(side);
        self.add(options)
    }

    pub fn of_value(&mut self, values: &mut Values, value: Value) -> Tree {
        if !self.of_value.contains_key(&value) {
            let form = values.form(value).unwrap();
            let tree = self.of_form(values, &form);
            self.of_value.insert(value, tree);
        }
        self.of_value[&value]
    }

    /// Whether player 0 (Left) or 1 wins a sum by moving first.
    fn wins(&mut self, sum: Vec<Term>, player: usize) -> bool {
        if let Some(&wins) = self.wins.get(&(sum.clone(), player)) {
            return wins;
        }
        let wins = sum.iter().enumerate().any(|(place, &(tree, is_negated))| {
            self.options[tree.0][player ^ usize::from(is_negated)].clone().into_iter().any(|to| {
                let mut after = sum.clone();
                after[place].0 = to;
                !self.wins(after, 1 - player)
            })
        });
        self.wins.insert((sum, player), wins);
        wins
    }

    /// The sum of `low` is at most that of `high` if Left loses the difference moving first.
    pub fn is_at_most(&mut self, low: &[Tree], high: &[Tree]) -> bool {
        let terms = low.iter().map(|&it| (it, false)).chain(high.iter().map(|&it| (it, true)));
        !self.wins(terms.collect(), 0)
    }

    pub fn are_equal(&mut self, one: &[Tree], other: &[Tree]) -> bool {
        self.is_at_most(one, other) && self.is_at_most(other, one)
    }
}

/// Up to `most` of some values, perhaps with repeats.
pub fn some(random: &mut Rng, values: &[Value], most: usize) -> Vec<Value> {
    (0..random.usize(..=most)).map(|_| values[random.usize(..values.len())]).collect()
}

/// Distinct values of many sorts: each is named here, or is a form on earlier ones.
pub fn assorted(values: &mut Values, random: &mut Rng, count: usize) -> Vec<Value> {
    let named = "0 * 1 -1 *2 ^ v ^* v* 1/2 -3/4 2 1* +-1 ^^ vv* ^*2 *3 1^ Tiny(1) -2";
    let mut list: Vec<_> = named.split(' ').map(|text| values.parse(text).unwrap()).collect();
    while list.len() < count {
        // Infinitesimals are where comparisons are hard, so half the time take only those.
        let small = [&list[..2], &list[4..9], &list[14..18], &list[list.len() - 2..]].concat();
        let from = if random.bool() { &list } else { &small };
        let value =
            values.value(&Form::new(&some(random, from, 3), &some(random, from, 3))).unwrap();
        if !list.contains(&value) {
            list.push(value);
        }
    }
    list
}
