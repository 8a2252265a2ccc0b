//! The images of a heap's options in a monoid.

use super::effort::Effort;
use super::elements;
use super::monoid::Products;
use super::{Element, IDENTITY};
use crate::bits;
use crate::octal::diagram::Halt;
use crate::octal::rules::Game;

pub struct OptionImages<'a> {
    game: &'a Game,
    /// The latest totals, each with the images of its splits. Several heaps leave the same total.
    splits: Vec<(u64, Vec<u32>)>,
    /// The heaps so far that have a move.
    live: usize,
}

impl<'a> OptionImages<'a> {
    pub fn new(game: &'a Game) -> Self {
        let totals = game.octal_code().map_or(0, |code| code.length as usize + 1);
        Self { game, splits: vec![(0, Vec::new()); totals], live: 0 }
    }

    /// For the heap after those whose values are given; `None` if it has no move. Later calls must
    /// give the same values, and one more.
    pub fn after(
        &mut self,
        values: &[Element],
        products: &Products,
        effort: &mut Effort,
    ) -> Result<Option<Vec<u32>>, Halt> {
        let heap = values.len() as u64;
        if !self.game.has_move(heap) {
            return Ok(None);
        }
        let Some(code) = self.game.octal_code() else {
            return self.one_by_one(values, products, effort).map(Some);
        };
        // Counting only the heaps with a move gives the same steps to codes that differ by a shift.
        self.live += 1;
        let splitting = code.cheapest_split().map_or(0, |_| self.live / 128);
        effort.spend(2 + products.order / 32 + splitting)?;
        let mut images = elements::empty(products.order);
        for left in code.remainders(heap) {
            bits::set(&mut images, values[left as usize]);
        }
        for total in code.totals(heap, 2) {
            let place = total as usize % self.splits.len();
            if self.splits[place].0 != total {
                self.splits[place] = (total, splits(&values[1..total as usize], products));
            }
            bits::unite(&mut images, &self.splits[place].1);
        }
        Ok(Some(images))
    }

    fn one_by_one(
        &self,
        values: &[Element],
        products: &Products,
        effort: &mut Effort,
    ) -> Result<Vec<u32>, Halt> {
        let heap = values.len() as u64;
        effort.spend(2 + products.order / 32 + self.game.option_count(heap) as usize / 8)?;
        let mut images = elements::empty(products.order);
        for option in self.game.options(heap) {
            let times = |image, &part: &u64| products.of(image, values[part as usize]);
            bits::set(&mut images, option.iter().fold(IDENTITY, times));
        }
        Ok(images)
    }
}

/// The products of the first value and the last, the second and the last but one, and so on.
fn splits(values: &[Element], products: &Products) -> Vec<u32> {
    // Bytes, so that no store waits for the one before it.
    let mut occurs = vec![false; products.order];
    for (&smaller, &larger) in values[..values.len().div_ceil(2)].iter().zip(values.iter().rev()) {
        occurs[usize::from(products.of(smaller, larger))] = true;
    }
    let mut images = elements::empty(products.order);
    for (element, _) in (IDENTITY..).zip(occurs).filter(|&(_, occurs)| occurs) {
        bits::set(&mut images, element);
    }
    images
}
