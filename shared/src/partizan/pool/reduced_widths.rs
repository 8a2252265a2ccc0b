//! The widths of the reduced canonical forms of all forms on a pool.
//!
//! A side matters to a reduced form only through its best stop, and the reduced forms of its options
//! that are best when infinitesimals are ignored. Those are its *outline*. Far fewer outlines exist
//! than sides, so each pair of them is reduced once, and weighed by the sides that have them.

use std::ops::Range;

use super::members::Members;
use super::sides::{Bounds, binomials};
use crate::budget::{Budget, Reservation};
use crate::memory::Map;
use crate::partizan::measures::ReducedForms;
use crate::partizan::values::{AdornedStop, Options};
use crate::partizan::{Error, Side, Value, Values};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Outline {
    stop: AdornedStop,
    /// In order of id.
    options: Options,
}

pub struct ReducedWidths {
    values: Values,
    forms: ReducedForms,
    /// Each side's outlines, in an order that is the same in every store, with their sides.
    outlines: [Vec<(Outline, u128)>; 2],
    reserved: Reservation,
}

impl ReducedWidths {
    /// A unit is every so-manieth outline of Left.
    pub const UNITS: u64 = 256;

    /// The sweep must have been admitted, so that nothing overflows.
    pub fn new(Members { values, list, .. }: Members, bounds: Bounds) -> Result<Self, Error> {
        let (forms, reserved) = (ReducedForms::new(&values.budget)?, values.budget.reserve(0)?);
        let mut widths = Self { values, forms, outlines: Default::default(), reserved };
        for side in Side::BOTH {
            widths.outlines[side] = widths.outlines(&list, side, bounds[side])?;
        }
        Ok(widths)
    }

    /// Hands cached outlines to another shard, whose budget shares the first one's memory.
    pub fn report_to(&mut self, budget: &Budget) {
        self.values.report_to(budget);
    }

    /// Members that are alike, as the stop that they give a side, their reduced form and their number.
    fn kinds(
        &mut self,
        members: &[Value],
        side: Side,
    ) -> Result<Vec<(AdornedStop, Value, usize)>, Error> {
        let mut kinds = Vec::<(_, _, usize)>::new();
        for &member in members {
            let stop = self.values.node(member).stops[side.other()];
            let reduced = self.forms.of(&mut self.values, member)?;
            match kinds.iter_mut().find(|kind| (kind.0, kind.1) == (stop, reduced)) {
                Some(kind) => kind.2 += 1,
                None => kinds.push((stop, reduced, 1)),
            }
        }
        Ok(kinds)
    }

    /// Takes in one kind of member after another, counting the sides of each outline by their size.
    fn outlines(
        &mut self,
        members: &[Value],
        side: Side,
        bound: usize,
    ) -> Result<Vec<(Outline, u128)>, Error> {
        let stop = side.orient(AdornedStop::LEAST, AdornedStop::GREATEST).0;
        let mut outlines = vec![Outline { stop, options: Options::new() }];
        let mut counts = vec![vec![0u128; bound + 1]];
        let (mut places, mut reserved) = (Map::default(), self.values.budget.reserve(0)?);
        counts[0][0] = 1;
        for (stop, reduced, alike) in self.kinds(members, side)? {
            let has_room =
                |(_, counts): &(usize, &Vec<u128>)| counts[..bound].iter().any(|&it| it > 0);
            let open = counts.iter().enumerate().filter(has_room);
            for (place, before) in Vec::from_iter(open.map(|(place, it)| (place, it.clone()))) {
                let outline = self.extended(&outlines[place], side, stop, reduced)?;
                let place = places.get(&outline).copied().unwrap_or(outlines.len());
                if place == outlines.len() {
                    reserved.add(2 * (bound + 3) * size_of::<u128>())?;
                    reserved.insert(&mut places, outline.clone(), place)?;
                    reserved.push(&mut outlines, outline)?;
                    counts.push(vec![0; bound + 1]);
                }
                for (added, ways) in binomials(alike).enumerate().take(bound + 1).skip(1) {
                    let larger = counts[place][added..].iter_mut().zip(&before);
                    larger.for_each(|(count, before)| *count += before * ways);
                }
            }
        }
        self.reserved.add(outlines.len() * size_of::<(Outline, u128)>())?;
        Ok(outlines.into_iter().zip(counts.iter().map(|counts| counts.iter().sum())).collect())
    }

    fn extended(
        &mut self,
        outline: &Outline,
        side: Side,
        stop: AdornedStop,
        new: Value,
    ) -> Result<Outline, Error> {
        let stop = side.orient(outline.stop.max(stop), outline.stop.min(stop)).0;
        let mut options = Options::from_slice(&[new]);
        for &old in &outline.options {
            if self.forms.is_no_better(&mut self.values, side, new, old)? {
                return Ok(Outline { stop, options: outline.options.clone() });
            }
            if !self.forms.is_no_better(&mut self.values, side, old, new)? {
                options.push(old);
            }
        }
        options.sort_unstable_by_key(|option| option.index());
        Ok(Outline { stop, options })
    }

    /// The number of forms in some units, and the total width of their reduced forms.
    pub fn count(&mut self, units: Range<u64>) -> Result<[u128; 2], Error> {
        let ([lefts, rights], mut totals) = (&self.outlines, [0; 2]);
        let of_unit = |unit| lefts.iter().skip(unit as usize).step_by(Self::UNITS as usize);
        for (left, left_sides) in units.flat_map(of_unit) {
            for (right, right_sides) in rights {
                let (sides, stops) = ([&left.options, &right.options], [left.stop, right.stop]);
                let width = self.forms.width_with_stops(&mut self.values, sides, stops)?;
                let forms = left_sides * right_sides;
                totals = [totals[0] + forms, totals[1] + forms * width as u128];
            }
        }
        Ok(totals)
    }
}
