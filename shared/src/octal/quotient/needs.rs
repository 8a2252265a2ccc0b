//! The proof that every position that is marked N has a move to one that is marked P.
//!
//! A position X *needs help* beside an element y if φ(X)·y is outside P, and no option X' has
//! φ(X')·y in P. The marking fails just when a position needs help beside the identity. With D(X)
//! the set of those y,
//!
//! ```text
//! D(X + Y) = { y : y·φ(Y) is in D(X), and y·φ(X) is in D(Y) }
//! ```
//!
//! This is monotone, and keeps the *total* φ(X)·y. So D(X) is cut into a part for each total, and
//! only the parts are kept that no other with the same image and total contains. Most are empty.

use super::effort::Effort;
use super::elements::{self, Set, SetForEach};
use super::monoid::Products;
use super::{Element, IDENTITY};
use crate::bits;
use crate::budget::{Budget, Stop};
use crate::memory::Metered;
use crate::octal::diagram::Halt;
use crate::octal::records::Records;

const NO_PART: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Part {
    /// A bit for each member, by its remainder. Most tests of inclusion end here.
    sketch: u64,
    /// Where its members start. They are in order.
    start: usize,
    /// The next part with this image and total.
    next: u32,
    image: Element,
    /// It is 0 once a larger part has taken its place.
    length: u16,
}

/// The largest sets D(X), over all non-empty sums X of some heaps.
pub struct Needs {
    parts: Metered<Part>,
    members: Metered<Element>,
    /// From an image and a total to the first of their parts.
    firsts: Records,
    /// For each y, the images of the positions that need help beside it.
    needy: SetForEach,
}

impl Needs {
    pub fn new(order: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            parts: Metered::new(budget)?,
            members: Metered::new(budget)?,
            firsts: Records::new(budget)?,
            needy: SetForEach::empty(order, budget)?,
        })
    }

    /// The images of the non-empty positions that need help beside an element.
    pub fn needy_beside(&self, element: Element) -> &Set {
        self.needy.of(element)
    }

    /// Adds a heap with its image and its set D. False if the marking then fails.
    pub fn add(
        &mut self,
        image: Element,
        need: &Set,
        products: &Products,
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        if bits::has(need, IDENTITY) {
            return Ok(false);
        }
        let (row, mut members) = (products.row(image), Vec::new());
        let total = |&element: &Element| row[usize::from(element)];
        let mut by_total: Vec<Element> = bits::ones(need).collect();
        by_total.sort_by_key(total);
        // Where a part of the heap's own is not new, its sums with others are not new either.
        let mut new_totals = elements::empty(products.order);
        for part in by_total.chunk_by(|one, other| total(one) == total(other)) {
            if self.insert(image, total(&part[0]), part, effort)? {
                bits::set(&mut new_totals, total(&part[0]));
            }
        }
        if bits::ones(&new_totals).next().is_none() {
            return Ok(true);
        }
        let (quotients, mut next) = (Quotients::by(row), 0);
        effort.spend(products.order / 4)?;
        while let Some(&part) = self.parts.get(next) {
            next += 1;
            if next % 8 == 0 {
                effort.spend(1)?;
            }
            let (own, own_row) = (self.members_of(part), products.row(part.image));
            let Some(total) = own.first().map(|&first| own_row[usize::from(first)]) else {
                continue;
            };
            if !bits::has(&new_totals, total) {
                continue;
            }
            members.clear();
            let mut tried = 0;
            for &element in own.iter().flat_map(|&member| quotients.of(member)) {
                tried += 1;
                if bits::has(need, own_row[usize::from(element)]) {
                    members.push(element);
                }
            }
            effort.spend(1 + (own.len() + tried) / 8)?;
            members.sort_unstable();
            match members.first() {
                None => {}
                Some(&IDENTITY) => return Ok(false),
                Some(_) => {
                    _ = self.insert(row[usize::from(part.image)], total, &members, effort)?
                }
            }
        }
        Ok(true)
    }

    fn members_of(&self, part: Part) -> &[Element] {
        &self.members[part.start..][..part.length.into()]
    }

    /// False if a part that is kept contains this one.
    fn insert(
        &mut self,
        image: Element,
        total: Element,
        members: &[Element],
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        let key = [u32::from(image) << 16 | u32::from(total)];
        let sketch = members.iter().fold(0, |sketch, member| sketch | 1u64 << (member % 64));
        let [mut first] = self.firsts.get(&key).unwrap_or([NO_PART]);
        let (mut before, mut place) = (NO_PART, first);
        while let Some(&part) = self.parts.get(place as usize) {
            effort.spend(1)?;
            if sketch & !part.sketch == 0 && is_subset(members, self.members_of(part)) {
                return Ok(false);
            }
            if part.sketch & !sketch == 0 && is_subset(self.members_of(part), members) {
                self.parts[place as usize].length = 0;
                *self.parts.get_mut(before as usize).map_or(&mut first, |it| &mut it.next) =
                    part.next;
            } else {
                before = place;
            }
            place = part.next;
        }
        if self.parts.len() >= NO_PART as usize {
            return Err(Halt::Full);
        }
        effort.spend(2 + members.len() / 4)?;
        self.firsts.set(&key, [self.parts.len() as u32])?;
        let (start, length) = (self.members.len(), members.len() as u16);
        self.parts.push(Part { sketch, start, next: first, image, length })?;
        self.members.extend(members)?;
        members.iter().for_each(|&member| bits::set(self.needy.of_mut(member), image));
        Ok(true)
    }
}

/// Both are in ascending order.
fn is_subset(smaller: &[Element], larger: &[Element]) -> bool {
    let mut rest = larger.iter();
    smaller.len() <= larger.len()
        && smaller.iter().all(|member| rest.find(|&other| other >= member) == Some(member))
}

/// For each element, those that give it when they are multiplied by a fixed one.
struct Quotients {
    by_product: Vec<Element>,
    starts: Vec<u32>,
}

impl Quotients {
    fn by(row: &[Element]) -> Self {
        let mut by_product: Vec<Element> = (0..row.len() as Element).collect();
        by_product.sort_by_key(|&element| row[usize::from(element)]);
        let mut starts = vec![0; row.len() + 1];
        row.iter().for_each(|&product| starts[usize::from(product) + 1] += 1);
        (0..row.len()).for_each(|product| starts[product + 1] += starts[product]);
        Self { by_product, starts }
    }

    fn of(&self, product: Element) -> &[Element] {
        let product = usize::from(product);
        &self.by_product[self.starts[product] as usize..self.starts[product + 1] as usize]
    }
}
