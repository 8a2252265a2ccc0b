//! The mex rule: a new heap's value in a quotient that does not grow (Plambeck and Siegel).
//!
//! Let E be the images of the heap's options, and M the elements z for which z·E misses P. A value
//! x is right if no position that is marked P has a move to another, so that all z with x·z in P
//! lie in M; and if every other position has one. The heap needs help beside the rest of M, so no
//! earlier position whose image lies there may need help beside x. That settles every position
//! with one copy of the heap, and so leaves at most one x. [`Needs`] then tries it on more copies.

use super::effort::Effort;
use super::elements::{self, Set};
use super::monoid::{Monoid, Products};
use super::needs::Needs;
use super::options::OptionImages;
use super::{Element, IDENTITY};
use crate::bits;
use crate::octal::diagram::Halt;
use crate::octal::records::Records;

/// A monoid, and heaps whose sums it marks rightly.
pub struct Extension {
    pub products: Products,
    needs: Needs,
    /// From the images of a heap's options to its value.
    values: Records,
}

impl Extension {
    pub fn new(monoid: &Monoid, effort: &mut Effort) -> Result<Self, Halt> {
        Ok(Self {
            products: Products::new(monoid, effort)?,
            needs: Needs::new(monoid.order(), &effort.budget)?,
            values: Records::new(&effort.budget)?,
        })
    }

    /// Adds a heap whose value is known. The values of such heaps must generate the monoid.
    pub fn adopt(
        &mut self,
        value: Element,
        options: &Set,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        if self.values.get::<1>(options).is_none() {
            let without_move = self.without_move(options, effort)?;
            let is_right = self.add(value, options, &without_move, effort)?;
            assert!(is_right, "the diagram and the mex rule disagree");
        }
        Ok(())
    }

    /// Adds the heap after those whose values are given, and gives its value. `None` proves that
    /// the quotient of the heaps so far grows, and then no more may be added.
    pub fn next_value(
        &mut self,
        values: &[Element],
        images: &mut OptionImages,
        effort: &mut Effort,
    ) -> Result<Option<Element>, Halt> {
        let Some(options) = &images.after(values, &self.products, effort)? else {
            return Ok(Some(IDENTITY));
        };
        if let Some([value]) = self.values.get(options) {
            return Ok(Some(value as Element));
        }
        let without_move = self.without_move(options, effort)?;
        effort.spend(self.products.order / 4)?;
        let fits = |&value: &Element| {
            let (is_p, needy) = (self.products.p_beside(value), self.needs.needy_beside(value));
            let mut words = without_move.iter().zip(is_p).zip(needy);
            bits::has(is_p, IDENTITY) == bits::has(&without_move, IDENTITY)
                && words.all(|((stuck, is_p), needy)| is_p & !stuck | stuck & !is_p & needy == 0)
        };
        let Some(value) = self.products.elements().find(fits) else { return Ok(None) };
        Ok(self.add(value, options, &without_move, effort)?.then_some(value))
    }

    pub fn into_products(self) -> Products {
        self.products
    }

    /// The elements beside which no option is P.
    fn without_move(&self, options: &Set, effort: &mut Effort) -> Result<Vec<u32>, Halt> {
        let mut set = elements::empty(self.products.order);
        for option in bits::ones(options) {
            effort.spend(1 + set.len() / 32)?;
            bits::unite(&mut set, self.products.p_beside(option));
        }
        let spare_bits = 32 * set.len() - self.products.order;
        set.iter_mut().for_each(|word| *word = !*word);
        set.last_mut().into_iter().for_each(|word| *word &= u32::MAX >> spare_bits);
        Ok(set)
    }

    fn add(
        &mut self,
        value: Element,
        options: &Set,
        without_move: &Set,
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        let is_p = self.products.p_beside(value);
        let need: Vec<u32> = without_move.iter().zip(is_p).map(|(it, is_p)| it & !is_p).collect();
        self.values.set(options, [value.into()])?;
        self.needs.add(value, &need, &self.products, effort)
    }
}
