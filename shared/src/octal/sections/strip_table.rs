//! Making strips, and finding the strip of a head.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;

use super::Sections;
use super::directory::{Directory, Entry, Fingerprint};
use super::fill::{Fill, moved};
use super::numbering::SectionId;
use super::pieces::Pieces;
use super::strips::{Cells, Strip};
use crate::budget::{Budget, Stop};
use crate::octal::diagram::Halt;

impl Strip {
    fn new(
        of_tails: &[SectionId],
        hash: u64,
        sections: &Sections,
        pieces: &Pieces,
    ) -> Result<Self, Stop> {
        let (mut palette, mut nim_sums) = (Vec::new(), Vec::new());
        let mut places = foldhash::HashMap::with_capacity_and_hasher(32, Default::default());
        let place_of = |(&section, &sum): (&SectionId, &u8)| {
            let place = *places.entry(section).or_insert_with(|| {
                palette.push(section);
                nim_sums.push(0);
                palette.len() as u32 - 1
            });
            nim_sums[place as usize] |= 1 << sum;
            place
        };
        let cells: Box<[u32]> =
            of_tails.iter().zip(&*sections.tails.nim_sums).map(place_of).collect();
        let cells = match palette.len() {
            ..=256 => Cells::Narrow(cells.iter().map(|&cell| cell as u8).collect()),
            _ => Cells::Wide(cells),
        };
        let shifts = sections.moves.shifts.len();
        // The allocator's headers and the entries of tables take about as much again as the strip.
        let bytes =
            2 * size_of::<Self>() + 2 * shifts + 5 * palette.len() + cells.width() * cells.len();
        Ok(Self {
            reserved: pieces.view.budget.reserve(bytes as u64)?,
            fills: (0..shifts).map(|_| AtomicU16::new(0)).collect(),
            has_unknown: palette.iter().any(|&section| pieces.numbering.has_unknown(section)),
            palette: palette.into(),
            nim_sums: nim_sums.into(),
            cells,
            hash,
        })
    }

    /// Makes the slices in `wanted`. One is whole, or empty, if it is so beside every tail.
    #[cold]
    pub fn make_fill(&self, shift: u32, wanted: u8, pieces: &mut Pieces) -> Result<Fill, Halt> {
        let mut all = Fill::default();
        for (&section, &sums) in self.palette.iter().zip(&self.nim_sums) {
            for sum in (0..8).filter(|sum| sums >> sum & 1 == 1) {
                let open = wanted & !(all.members & all.gaps);
                let fill = pieces.fill(pieces.id(section, shift), moved(open, sum))?.moved(sum);
                all.members |= fill.members & open;
                all.gaps |= fill.gaps & open;
            }
        }
        self.fills[shift as usize].fetch_or(all.bits(), Relaxed);
        Ok(self.known_fill(shift))
    }
}

/// The strips of some heads.
pub struct StripTable {
    /// From a head to its place in `strips`, counted from 1.
    pub directory: Directory,
    pub strips: Vec<Arc<Strip>>,
    places: HashTable<u32>,
}

impl StripTable {
    pub fn with_room(heads: usize, budget: &Budget) -> Result<Self, Stop> {
        let directory = Directory::with_room(heads, budget)?;
        Ok(Self { directory, strips: Vec::new(), places: HashTable::new() })
    }

    /// The place of a head's strip.
    #[inline]
    pub fn find(&self, head: Fingerprint) -> Option<u32> {
        self.directory.get(head).map(|number| number.get() - 1)
    }

    /// The place of the strip that has these sections, which is added if it is new.
    pub fn place_of(
        &mut self,
        of_tails: &[SectionId],
        sections: &Sections,
        pieces: &Pieces,
    ) -> Result<u32, Stop> {
        let hash = foldhash::quality::FixedState::default().hash_one(of_tails);
        let is_it = |&place: &u32| self.strips[place as usize].is(of_tails, hash);
        if let Some(&known) = self.places.find(hash, is_it) {
            return Ok(known);
        }
        let make = || Strip::new(of_tails, hash, sections, pieces);
        self.strips.push(sections.strips.intern(of_tails, hash, make)?);
        let place = self.strips.len() as u32 - 1;
        self.places.insert_unique(hash, place, |&place| self.strips[place as usize].hash);
        Ok(place)
    }

    pub fn add(&mut self, head: Fingerprint, place: u32, budget: &Budget) -> Result<(), Stop> {
        self.directory.add(Entry::new(head, place + 1), budget)
    }

    /// Forgets the heads whose strips leave anything unknown.
    pub fn forget_unknown(&mut self, budget: &Budget) -> Result<(), Stop> {
        let is_known = |entry: Entry| !self.strips[entry.number() as usize - 1].has_unknown;
        self.directory = self.directory.filtered(self.directory.count(), is_known, budget)?;
        Ok(())
    }

    /// With its share of each strip that other tables hold too.
    pub fn bytes(&self) -> u64 {
        let share = |strip: &Arc<Strip>| strip.reserved.bytes() / Arc::strong_count(strip) as u64;
        Directory::bytes_for(self.directory.count() as u64)
            + self.strips.iter().map(share).sum::<u64>()
    }
}
