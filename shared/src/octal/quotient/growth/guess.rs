//! Growth at a large heap, without a level of the diagram for every heap.
//!
//! The new heap and the old quotient's generators get levels. For each other heap, a sum of those
//! with its old value stands in. The diagram solves that small game, and the real heaps are added
//! to its quotient one by one, by the mex rule. If all have a value, the monoid marks all their
//! sums rightly, however it was guessed, and the quotient is what they generate in it.
//!
//! Otherwise the stand-ins are chosen again by the values found, and at least one more heap gets a
//! level. So at worst every heap ends with one.

use std::collections::BTreeSet;

use super::model::{Model, Sum};
use crate::bits;
use crate::octal::diagram::Halt;
use crate::octal::quotient::effort::Effort;
use crate::octal::quotient::elements;
use crate::octal::quotient::extension::Extension;
use crate::octal::quotient::monoid::{Monoid, Products};
use crate::octal::quotient::options::OptionImages;
use crate::octal::quotient::{Element, IDENTITY};
use crate::octal::rules::{Game, Heap};

/// A monoid, and the values of the heaps from 0 on.
pub type Grown = (Monoid, Vec<Element>);

pub struct Guess<'a> {
    game: &'a Game,
    model: Model,
    /// The heaps that have levels, in order. The last is the new one.
    leaders: Vec<usize>,
}

/// A sum of heaps, by their sizes, the largest first.
type Spelling = Vec<usize>;

impl<'a> Guess<'a> {
    /// A guess at the heap after those whose values are given.
    pub fn new(
        game: &'a Game,
        products: &Products,
        values: &[Element],
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let mut leaders = BTreeSet::from([values.len()]);
        let spellings = spell(values, products, &mut leaders);
        Self::with(game, &leaders, |heap| spellings[usize::from(values[heap])].clone(), effort)
    }

    fn with(
        game: &'a Game,
        leaders: &BTreeSet<usize>,
        spelling: impl Fn(usize) -> Option<Spelling>,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let (mut model, leaders) = (Model::new(&effort.budget)?, Vec::from_iter(leaders.clone()));
        let level = |heap: usize| leaders.partition_point(|&leader| leader <= heap) as Heap;
        for heap in 1..=leaders[leaders.len() - 1] {
            if leaders.binary_search(&heap).is_ok() {
                model.add(game, effort)?;
            } else {
                model.add_like(spelling(heap).into_iter().flatten().map(level).collect())?;
            }
        }
        Ok(Self { game, model, leaders })
    }

    /// The quotient and the values of all heaps, unless some model needs more than `steps`.
    pub fn quotient(&mut self, steps: u64, effort: &mut Effort) -> Result<Option<Grown>, Halt> {
        while let Some((monoid, of_levels)) = self.model.quotient(steps, effort)? {
            let mut extension = Extension::new(&monoid, effort)?;
            for (options, &value) in self.model.options().iter().zip(&of_levels).skip(1) {
                let mut images = elements::empty(monoid.order());
                for option in options {
                    bits::set(&mut images, image(option, &of_levels, &extension.products));
                }
                extension.adopt(value, &images, effort)?;
            }
            let values = self.real_values(&mut extension, effort)?;
            if values.len() == self.model.stand_ins().len() {
                return extension.products.reduce(&values, effort).map(Some);
            }
            *self = self.improved(&values, &of_levels, &extension.products, effort)?;
        }
        Ok(None)
    }

    /// The values of the real heaps, up to the first that has none.
    fn real_values(
        &self,
        extension: &mut Extension,
        effort: &mut Effort,
    ) -> Result<Vec<Element>, Halt> {
        let (mut images, mut values) = (OptionImages::new(self.game), vec![IDENTITY]);
        while values.len() < self.model.stand_ins().len() {
            let Some(value) = extension.next_value(&values, &mut images, effort)? else { break };
            values.push(value);
        }
        Ok(values)
    }

    fn improved(
        &self,
        values: &[Element],
        of_levels: &[Element],
        products: &Products,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let stand_ins = self.model.stand_ins();
        let mut leaders = BTreeSet::from_iter(self.leaders.iter().copied().chain([values.len()]));
        let mut spellings = spell(values, products, &mut leaders);
        if leaders.len() == self.leaders.len() {
            // A leader has the options of its level, and so its value, while all before it are right.
            let is_wrong =
                |&heap: &usize| values[heap] != image(&stand_ins[heap], of_levels, products);
            leaders.insert((1..values.len()).find(is_wrong).expect("a leader had no value"));
            spellings = spell(values, products, &mut leaders);
        }
        let spelling = |heap: usize| match values.get(heap) {
            Some(&value) => spellings[usize::from(value)].clone(),
            None => {
                let leader = |&level: &Heap| self.leaders[usize::from(level) - 1];
                Some(stand_ins[heap].iter().map(leader).collect())
            }
        };
        Self::with(self.game, &leaders, spelling, effort)
    }
}

fn image(sum: &Sum, of_levels: &[Element], products: &Products) -> Element {
    sum.iter().fold(IDENTITY, |image, &level| products.of(image, of_levels[usize::from(level)]))
}

/// For each element that the values generate, a sum of the earliest heaps that give it. Those
/// heaps are added to the leaders.
fn spell(
    values: &[Element],
    products: &Products,
    leaders: &mut BTreeSet<usize>,
) -> Vec<Option<Spelling>> {
    let (mut spellings, mut members) = (vec![None; products.order], vec![IDENTITY]);
    spellings[usize::from(IDENTITY)] = Some(Spelling::new());
    for (heap, &value) in values.iter().enumerate() {
        if spellings[usize::from(value)].is_some() {
            continue;
        }
        leaders.insert(heap);
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            let product = products.of(value, member);
            if spellings[usize::from(product)].is_none() {
                let rest = spellings[usize::from(member)].iter().flatten().copied();
                spellings[usize::from(product)] = Some([heap].into_iter().chain(rest).collect());
                members.push(product);
            }
            next += 1;
        }
    }
    spellings
}
