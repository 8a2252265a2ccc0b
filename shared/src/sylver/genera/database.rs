//! The P-positions of the finished genera, and the way from a position to its page.

use super::page::{BadPage, FilterTest, MAX_GENUS, Page, pages};
use crate::budget::{Budget, Reservation, Stop};
use crate::cpu::Cpu;
use crate::mask::Mask;
use crate::semigroup::families::{Family, Prefix};
use crate::sylver::position::{Lifted, Position};

/// For one multiplicity m: each number of gaps above m, with each F - m + 1.
const SLOTS: usize = 64 * 128;

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("genus {0}: {1}")]
    BadPage(u32, BadPage),
}

/// Where each page lies. It takes a few hundredths of the memory that the pages do.
pub struct Index {
    /// For each genus and family: the place of its first page, times 256, and its prefix length.
    families: Vec<u64>,
    /// A family has one for each prefix. Families that do not exist lead to the first.
    pages: Vec<Page>,
    _memory: Reservation,
}

#[inline(always)]
fn slot(upper_gaps: u32, upper_end: u32) -> usize {
    (upper_gaps * 128 + 64).wrapping_sub(upper_end) as usize % SLOTS
}

impl Index {
    /// `genera` are the pages of genus 1, 2, and so on.
    pub fn new(genera: &[&[u8]], budget: &Budget) -> Result<Self, IndexError> {
        let slots = (genera.len() + 3) * SLOTS;
        let mut memory = budget.reserve(8 * slots as u64)?;
        let (mut families, mut places) = (vec![0; slots], vec![Page::MISSING]);
        for (genus, bytes) in (1..).zip(genera) {
            for (number, page) in pages(genus, bytes).enumerate() {
                let (header, page) = page.map_err(|bad| IndexError::BadPage(genus, bad))?;
                let (multiplicity, length) = (header.family.multiplicity, header.prefix.length);
                let slot =
                    slot(genus + 1 - multiplicity, header.family.frobenius + 1 - multiplicity);
                let family = &mut families[multiplicity as usize * SLOTS + slot];
                if *family == 0 {
                    *family = (places.len() as u64) << 8 | u64::from(length);
                    let end = places.len() + (1 << length);
                    memory.resize((8 * slots + 2 * end * size_of::<Page>()) as u64)?;
                    places.resize(end, Page::MISSING);
                }
                if *family as u8 != length as u8 {
                    return Err(IndexError::BadPage(genus, BadPage(page.start())));
                }
                places[(*family >> 8) as usize + header.prefix.gaps as usize] = page;
                if number % 4096 == 0 {
                    budget.advance(1)?;
                }
            }
        }
        Ok(Self { families, pages: places, _memory: memory })
    }
}

/// The P-positions up to some genus.
pub struct Database<'a> {
    index: &'a Index,
    /// By genus, with room for the sum of any multiplicity and number of upper gaps.
    genera: [&'a [[u8; 8]]; 256],
}

/// The part of a database with one multiplicity.
#[derive(Clone, Copy)]
pub struct OfMultiplicity<'a> {
    multiplicity: u32,
    families: &'a [u64; SLOTS],
    pages: &'a [Page],
    /// By the number of gaps above m.
    genera: &'a [&'a [[u8; 8]]; 129],
}

impl<'a> OfMultiplicity<'a> {
    /// A position is given as [`Lifted::upper`].
    #[inline(always)]
    pub fn filter_test<M: Mask>(&self, cpu: impl Cpu, upper: M) -> FilterTest<'a> {
        let (page, words, key) = self.locate(cpu, upper);
        page.filter_test(words, key)
    }

    #[inline(always)]
    pub(super) fn is_p<M: Mask>(&self, cpu: impl Cpu, upper: M) -> bool {
        let (page, words, key) = self.locate(cpu, upper);
        page.contains(cpu, words.as_flattened(), key)
    }

    #[inline(always)]
    pub fn prefetch<M: Mask>(&self, cpu: impl Cpu, upper: M) {
        let (page, words, key) = self.locate(cpu, upper);
        page.prefetch(words.as_flattened(), key);
    }

    #[inline(always)]
    fn locate<M: Mask>(&self, cpu: impl Cpu, upper: M) -> (&'a Page, &'a [[u8; 8]], u64) {
        let family = self.families[slot(upper.size(), upper.end())];
        let code = Lifted { multiplicity: self.multiplicity, upper }.code(cpu);
        let length = family as u32 % 64;
        let page = &self.pages[((family >> 8) + (code & u64::below(length))) as usize];
        (page, self.genera[upper.size() as usize], code >> length)
    }
}

impl<'a> Database<'a> {
    /// `genera` are those from which `index` was made.
    pub fn new(index: &'a Index, genera: &[&'a [u8]]) -> Self {
        debug_assert!(genera.len() <= MAX_GENUS as usize);
        let bytes = |genus: usize| genera.get(genus.wrapping_sub(1)).copied().unwrap_or_default();
        Self { index, genera: std::array::from_fn(|genus| bytes(genus).as_chunks().0) }
    }

    #[inline(always)]
    pub(super) fn of_multiplicity(&self, multiplicity: u32) -> OfMultiplicity<'_> {
        let (families, _) = self.index.families.as_chunks();
        let genera = self.genera[multiplicity as usize - 1..].first_chunk();
        OfMultiplicity {
            multiplicity,
            families: &families[multiplicity as usize],
            pages: &self.index.pages,
            genera: genera.expect("the multiplicity is below 64"),
        }
    }

    #[inline(always)]
    pub(super) fn is_p<M: Mask>(&self, cpu: impl Cpu, position: Position<M>) -> bool {
        let Lifted { multiplicity, upper } = position.lifted();
        self.of_multiplicity(multiplicity).is_p(cpu, upper)
    }

    /// The pages of a genus and family that may have positions with `prefix`.
    pub(super) fn pages(
        &self,
        genus: u32,
        Family { multiplicity, frobenius }: Family,
        prefix: Prefix,
    ) -> impl Iterator<Item = (Prefix, &Page, &[u8])> + Clone {
        let slot = (genus + 1)
            .checked_sub(multiplicity)
            .map(|size| slot(size, frobenius + 1 - multiplicity));
        let family = slot.map_or(0, |slot| self.of_multiplicity(multiplicity).families[slot]);
        let (first, length) = ((family >> 8) as usize, family as u32 % 64);
        let prefixes = (prefix.gaps % (1 << length)..1 << length).step_by(1 << prefix.length);
        prefixes.map(move |gaps| {
            let page = &self.index.pages[first + gaps as usize];
            (Prefix { length, gaps }, page, self.genera[genus as usize].as_flattened())
        })
    }
}
