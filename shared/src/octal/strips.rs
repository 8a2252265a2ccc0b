//! The known *strips*: for one head, the section that goes with each tail.
//!
//! A strip is a palette of its distinct sections and then a cell for each tail, which is a place in
//! the palette. That takes a tenth of the memory of a hash table, and neighbours are read together.

use super::fingerprints::{Directory, Entry, Fingerprint, prefetch};
use super::library::SectionId;
use super::storage::Metered;
use super::tails::Tail;
use crate::budget::{Budget, Stop};

/// Strips start at multiples of this many bytes, so that 32 bits reach 128 GiB.
const UNIT: usize = 32;
/// Blocks never move once they are this large, so growth needs no second copy.
const BLOCK: usize = 1 << 25;
/// The lengths of the palette and of the cells.
const HEADER: usize = 4;

/// Where a strip starts, in units. It is never 0.
#[derive(Clone, Copy)]
pub struct StripId(pub u32);

#[derive(Clone, Copy)]
pub struct Strip<'a> {
    palette: &'a [[u8; 4]],
    /// Two bytes each if the palette is long, else one. They count from 1, and 0 is unknown.
    pub cells: &'a [u8],
}

fn is_wide(palette: usize) -> bool {
    palette > usize::from(u8::MAX)
}

impl Strip<'_> {
    #[inline]
    pub fn get(&self, tail: Tail) -> Option<SectionId> {
        let cell = if is_wide(self.palette.len()) {
            u16::from_le_bytes(*self.cells.as_chunks().0.get(tail.index())?)
        } else {
            u16::from(*self.cells.get(tail.index())?)
        };
        SectionId::new(u32::from_le_bytes(*self.palette.get(usize::from(cell).wrapping_sub(1))?))
    }

    pub fn palette(&self) -> impl Iterator<Item = Option<SectionId>> {
        self.palette.iter().map(|&bytes| SectionId::new(u32::from_le_bytes(bytes)))
    }
}

pub struct Strips {
    pub directory: Directory,
    blocks: Vec<Metered<u8>>,
}

impl Strips {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let blocks = vec![Metered::filled(0, UNIT, budget)?];
        Ok(Self { directory: Directory::with_room(0, budget)?, blocks })
    }

    /// About what so many heads take, with so many multisets in all.
    pub fn bytes_for(heads: u64, multisets: u64) -> u64 {
        let headers = heads.saturating_mul(UNIT as u64);
        Directory::bytes_for(heads)
            .saturating_add(headers)
            .saturating_add(multisets.saturating_mul(3))
    }

    #[inline]
    pub fn find(&self, head: Fingerprint) -> Option<StripId> {
        self.directory.get(head).map(|place| StripId(place.get()))
    }

    #[inline]
    fn bytes(&self, StripId(place): StripId) -> &[u8] {
        let start = place as usize * UNIT;
        &self.blocks[start / BLOCK][start % BLOCK..]
    }

    #[inline]
    pub fn prefetch(&self, strip: StripId) {
        let start = self.bytes(strip).as_ptr();
        (0..3).for_each(|line| prefetch(start.wrapping_add(64 * line)));
    }

    #[inline]
    pub fn get(&self, strip: StripId) -> Strip<'_> {
        let (header, rest) = self.bytes(strip).split_at(HEADER);
        let [palette, cells] = [0, 2].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let (palette, rest) = rest.split_at(4 * usize::from(palette));
        let palette = palette.as_chunks().0;
        Strip { palette, cells: &rest[..usize::from(cells) << u8::from(is_wide(palette.len()))] }
    }

    /// Stores the strip of a head that has none, from the section of each tail.
    pub fn add(
        &mut self,
        head: Fingerprint,
        sections: &[Option<SectionId>],
        budget: &Budget,
    ) -> Result<StripId, Stop> {
        let mut palette = Vec::new();
        let mut places = foldhash::HashMap::with_capacity_and_hasher(32, Default::default());
        let mut place_of = |section| {
            *places.entry(section).or_insert_with(|| {
                palette.push(Some(section));
                palette.len() as u16
            })
        };
        let cells: Vec<u16> = sections.iter().map(|it| it.map_or(0, &mut place_of)).collect();
        let cells: Vec<u8> = if is_wide(palette.len()) {
            cells.iter().flat_map(|cell| cell.to_le_bytes()).collect()
        } else {
            cells.iter().map(|&cell| cell as u8).collect()
        };
        self.store(head, &palette, &cells, budget)
    }

    /// As [`Strips::add`], from the parts of a strip. Past 65,535 entries either is cut short.
    pub fn store(
        &mut self,
        head: Fingerprint,
        palette: &[Option<SectionId>],
        cells: &[u8],
        budget: &Budget,
    ) -> Result<StripId, Stop> {
        let most = usize::from(u16::MAX);
        let (palette, wide) = (&palette[..palette.len().min(most)], is_wide(palette.len()));
        let count = (cells.len() >> u8::from(wide)).min(most);
        let cells = &cells[..count << u8::from(wide)];
        let length = (HEADER + 4 * palette.len() + cells.len()).next_multiple_of(UNIT);
        if self.blocks[self.blocks.len() - 1].len() + length > BLOCK {
            let mut block = Metered::new(budget)?;
            block.make_room(BLOCK)?;
            self.blocks.push(block);
        }
        let last = self.blocks.len() - 1;
        let (start, block) = (last * BLOCK + self.blocks[last].len(), &mut self.blocks[last]);
        let too_many = Stop::OutOfMemory { needed: start as u64, limit: (UNIT as u64) << 32 };
        let strip = StripId(u32::try_from(start / UNIT).map_err(|_| too_many)?);
        block.make_room(length)?;
        let end = block.len() + length;
        block.extend([palette.len(), count].map(|it| (it as u16).to_le_bytes()).as_flattened())?;
        for section in palette {
            block.extend(&section.map_or(0, SectionId::number).to_le_bytes())?;
        }
        block.extend(cells)?;
        block.extend(&[0; UNIT][..end - block.len()])?;
        self.directory.add(Entry::new(head, strip.0), budget)?;
        Ok(strip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::octal::fingerprints::fingerprint_of;

    #[test]
    fn a_strip_gives_back_its_sections_whatever_its_palette_and_block() {
        let (budget, mut random) = (Budget::unlimited(), fastrand::Rng::with_seed(1));
        let (mut strips, mut added) = (Strips::new(&budget).unwrap(), Vec::new());
        while strips.blocks.len() < 2 {
            let distinct = [1, 2, 256, 257, 60_000, u32::MAX][added.len() % 6];
            let length = if added.len() % 5 == 0 { random.usize(..3) } else { 65_534 };
            let sections: Vec<_> =
                (0..length).map(|_| SectionId::new(random.u32(..distinct))).collect();
            strips.add(fingerprint_of(added.len() as u16), &sections, &budget).unwrap();
            added.push(sections);
        }
        for (head, sections) in (0..).zip(&added) {
            let strip = strips.get(strips.find(fingerprint_of(head)).unwrap());
            let read = (0..=u16::MAX).map(|tail| strip.get(Tail(tail)));
            assert!(read.eq(sections.iter().copied().chain([None; 1 << 16]).take(1 << 16)));
        }
    }
}
