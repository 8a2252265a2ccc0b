//! Finite commutative monoids with a P-portion.

use serde::{Deserialize, Serialize};

use super::effort::Effort;
use super::elements::{self, Element, IDENTITY, Set, SetForEach};
use crate::bits;
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::diagram::Halt;
use crate::octal::records::Records;

/// The largest quotient that is reported. Its multiplication table takes 2 GiB.
pub const MAX_ORDER: usize = 1 << 15;

/// A monoid, as the action of its generators.
///
/// Elements are numbered in the order of their least words. Of two words the lesser has fewer
/// copies of the last generator in which they differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Monoid {
    /// For each generator, its product with each element.
    pub actions: Vec<Vec<Element>>,
    /// For each element, whether it is in the P-portion.
    pub is_p: Vec<bool>,
}

/// An element's least word, as that of an earlier element and then its last generator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Factors {
    pub earlier: Element,
    pub generator: usize,
}

impl Monoid {
    pub fn trivial() -> Self {
        Self { actions: Vec::new(), is_p: vec![false] }
    }

    pub fn order(&self) -> usize {
        self.is_p.len()
    }

    pub fn p_portion(&self) -> usize {
        self.is_p.iter().filter(|&&is_p| is_p).count()
    }

    #[inline]
    pub fn times(&self, element: Element, generator: usize) -> Element {
        self.actions[generator][usize::from(element)]
    }

    /// The monoid that `factors` generate among some things, and the element of each factor.
    ///
    /// A factor becomes a generator unless the earlier ones give it.
    pub(super) fn generate<F: Copy>(
        identity: u32,
        factors: impl IntoIterator<Item = F>,
        mut times: impl FnMut(u32, F) -> Result<u32, Halt>,
        is_p: impl Fn(u32) -> bool,
        budget: &Budget,
    ) -> Result<(Self, Vec<Element>), Halt> {
        let (mut things, mut numbers) = (vec![identity], Records::new(budget)?);
        numbers.set(&[identity], [0])?;
        let (mut actions, mut images) = (Vec::<Vec<Element>>::new(), Vec::new());
        for factor in factors {
            if let Some([known]) = numbers.get(&[times(identity, factor)?]) {
                images.push(known as Element);
                continue;
            }
            let (mut action, mut parents) = (Vec::new(), Vec::new());
            while let Some(&thing) = things.get(action.len()) {
                let product = times(thing, factor)?;
                let [number] = numbers.get(&[product]).unwrap_or([things.len() as u32]);
                if number as usize == things.len() {
                    if things.len() == MAX_ORDER {
                        return Err(Halt::Full);
                    }
                    numbers.set(&[product], [number])?;
                    things.push(product);
                    parents.push(action.len());
                }
                action.push(number as Element);
            }
            // Generators commute, which gives the earlier ones' products with the new elements.
            for earlier in &mut actions {
                for &parent in &parents {
                    earlier.push(action[usize::from(earlier[parent])]);
                }
            }
            images.push(action[0]);
            actions.push(action);
        }
        Ok((Self { actions, is_p: things.into_iter().map(is_p).collect() }, images))
    }

    /// The factors of the elements after the identity. `None` if this is not a monoid's numbering.
    pub(super) fn factors(&self) -> Option<Vec<Factors>> {
        let mut factors = Vec::new();
        for (generator, action) in self.actions.iter().enumerate() {
            let is_in_range = action.iter().all(|&product| usize::from(product) < self.order());
            let is_new = action.first().is_some_and(|&it| usize::from(it) == factors.len() + 1);
            if action.len() != self.order() || !is_in_range || !is_new {
                return None;
            }
            for (earlier, &product) in action.iter().enumerate() {
                if earlier <= factors.len() && usize::from(product) == factors.len() + 1 {
                    factors.push(Factors { earlier: earlier as Element, generator });
                }
            }
        }
        (factors.len() + 1 == self.order() && self.order() <= MAX_ORDER).then_some(factors)
    }

    /// The same monoid without the generators that the others give, and each element's new number.
    pub(super) fn without_spare_generators(
        &self,
        budget: &Budget,
    ) -> Result<(Self, Vec<Element>), Stop> {
        let generate = |kept: &[usize]| {
            let times = |element: u32, generator: usize| {
                Ok(self.actions[generator][element as usize].into())
            };
            let is_p = |element: u32| self.is_p[element as usize];
            match Self::generate(0, kept.iter().copied(), times, is_p, budget) {
                Ok((monoid, _)) => Ok(monoid),
                Err(Halt::Stopped(stop)) => Err(stop),
                Err(Halt::Spent | Halt::Full) => unreachable!("a submonoid is no larger"),
            }
        };
        let mut kept: Vec<usize> = (0..self.actions.len()).collect();
        for generator in (0..self.actions.len()).rev() {
            budget.advance(1)?;
            let others: Vec<_> = kept.iter().copied().filter(|&it| it != generator).collect();
            if generate(&others)?.order() == self.order() {
                kept = others;
            }
        }
        let (monoid, mut numbers) = (generate(&kept)?, vec![IDENTITY; self.order()]);
        let mut former = vec![IDENTITY];
        for Factors { earlier, generator } in monoid.factors().expect("it was just generated") {
            let element = self.actions[kept[generator]][usize::from(former[usize::from(earlier)])];
            numbers[usize::from(element)] = former.len() as Element;
            former.push(element);
        }
        Ok((monoid, numbers))
    }
}

/// A monoid with its whole multiplication table.
pub struct Products {
    pub order: usize,
    table: Metered<Element>,
    p_beside: SetForEach,
}

impl Products {
    pub fn new(monoid: &Monoid, effort: &mut Effort) -> Result<Self, Halt> {
        let order = monoid.order();
        effort.spend(order * order / 32)?;
        let mut table = Metered::filled(IDENTITY, order * order, &effort.budget)?;
        let mut p_beside = SetForEach::empty(order, &effort.budget)?;
        table[..order].iter_mut().zip(0..).for_each(|(product, element)| *product = element);
        let factors = monoid.factors().expect("it was generated");
        for (element, Factors { earlier, generator }) in (1..).zip(factors) {
            effort.budget.advance(1)?;
            let (finished, rest) = table.split_at_mut(element * order);
            let row = finished[usize::from(earlier) * order..][..order].iter();
            for (product, &before) in rest.iter_mut().zip(row) {
                *product = monoid.actions[generator][usize::from(before)];
            }
        }
        for (element, row) in (0..).zip(table.chunks(order)) {
            let is_p = |product: &Element| u32::from(monoid.is_p[usize::from(*product)]);
            for (word, products) in p_beside.of_mut(element).iter_mut().zip(row.chunks(32)) {
                *word = products.iter().rfold(0, |word, product| word << 1 | is_p(product));
            }
        }
        Ok(Self { order, table, p_beside })
    }

    pub fn elements(&self) -> std::ops::Range<Element> {
        0..self.order as Element
    }

    #[inline]
    pub fn row(&self, element: Element) -> &[Element] {
        &self.table[usize::from(element) * self.order..][..self.order]
    }

    #[inline]
    pub fn of(&self, first: Element, second: Element) -> Element {
        self.table[usize::from(first) * self.order + usize::from(second)]
    }

    /// The elements whose product with this one is in the P-portion.
    pub fn p_beside(&self, element: Element) -> &Set {
        self.p_beside.of(element)
    }

    /// The submonoid that some elements generate, with those merged that it cannot tell apart;
    /// and what the elements become.
    pub fn reduce(
        &self,
        elements: &[Element],
        effort: &mut Effort,
    ) -> Result<(Monoid, Vec<Element>), Halt> {
        let (mut members, mut inside) = (vec![IDENTITY], elements::empty(self.order));
        bits::set(&mut inside, IDENTITY);
        for &element in elements {
            let mut next = if bits::has(&inside, element) { members.len() } else { 0 };
            while let Some(product) = members.get(next).map(|&member| self.of(element, member)) {
                if !bits::has(&inside, product) {
                    bits::set(&mut inside, product);
                    members.push(product);
                }
                next += 1;
            }
        }
        effort.spend(members.len() * (1 + inside.len() / 8))?;
        let (mut firsts, mut first_alike) = (Records::new(&effort.budget)?, vec![0; self.order]);
        for member in members {
            let beside = self.p_beside(member).iter().zip(&inside);
            let behaviour: Vec<u32> = beside.map(|(is_p, inside)| is_p & inside).collect();
            let first = firsts.get(&behaviour).unwrap_or([member.into()]);
            firsts.set(&behaviour, first)?;
            [first_alike[usize::from(member)]] = first;
        }
        let times = |x: u32, factor| Ok(first_alike[usize::from(self.of(factor, x as Element))]);
        let is_p = |x: u32| bits::has(self.p_beside(IDENTITY), x as Element);
        Monoid::generate(0, elements.iter().copied(), times, is_p, &effort.budget)
    }
}
