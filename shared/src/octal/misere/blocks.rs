//! The heads of a tier, cut into blocks that can be solved side by side.
//!
//! The sizes of heaps are cut into *bands* of one width. A *block* is the heads that have so many
//! heaps in each band. A move leads from a block into itself or into an earlier one, so a block can
//! start as soon as those few are done, and needs nothing else.
//!
//! The width depends on how many heaps a head has. Widths are powers of two, and at most
//! the least heap of a head. So a move that changes the count of heaps takes one out of its
//! widest band and puts heaps into lower ones only, and no chain of moves returns to a block.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use foldhash::HashMap;

use crate::mixing::split_mix;
use crate::octal::rules::{Heap, Ruleset};
use crate::octal::sections::{Extent, Large, Room};
use crate::octal::tuning::{
    BLOCKS_FOR_A_COUNT, MEAN_BLOCK_STEPS, PROBES, STEPS_IN_A_BLOCK, TIER_STEPS_FOR_A_BLOCK,
};

/// Each is a stage, and a coordinator plans them all whenever one ends.
const MAX_BLOCKS: usize = 20_000;

/// A place in [`Blocks::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub usize);

pub struct Block {
    /// The least size in the band of each heap, descending.
    pub bands: Vec<Heap>,
    inputs: OnceLock<Vec<BlockId>>,
}

/// About how many heads and multisets there are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub heads: f64,
    pub multisets: f64,
    /// The moves in all the heads.
    pub moves: f64,
}

impl Size {
    /// The steps of the diagram that would take as long, apart from the work on nodes.
    fn steps(self) -> f64 {
        self.multisets * STEPS_IN_A_BLOCK[0] + self.moves * STEPS_IN_A_BLOCK[1]
    }
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |all, size| Self {
            heads: all.heads + size.heads,
            multisets: all.multisets + size.multisets,
            moves: all.moves + size.moves,
        })
    }
}

pub struct Blocks {
    extent: Extent,
    /// The most heaps in a sum.
    count: usize,
    /// The sizes that a head may hold.
    sizes: RangeInclusive<Heap>,
    /// By heap: what its moves leave in a head. One with no move is in no head.
    options: Vec<Vec<[Heap; 2]>>,
    /// By the count of heaps in a head.
    widths: Vec<Heap>,
    marks: Vec<Vec<u64>>,
    by_mark: HashMap<u64, BlockId>,
    first_heaps: OnceLock<Vec<Heap>>,
    /// Each after its inputs.
    pub all: Vec<Block>,
}

impl Blocks {
    /// `None` if they would be too many.
    pub(super) fn new(rules: &Ruleset, count: usize, levels: Heap, extent: Extent) -> Option<Self> {
        let floor = extent.middle.last().copied().unwrap_or(levels);
        let in_head = |heap: Heap| if heap > floor { heap } else { 0 };
        let options = |heap| {
            let left = rules.options(heap).map(|option| [option[0], option[1]].map(in_head));
            Vec::from_iter(BTreeSet::from_iter(left))
        };
        let mut blocks = Self {
            extent,
            count,
            sizes: floor + 1..=rules.last(),
            options: (0..=rules.last()).map(options).collect(),
            widths: Vec::new(),
            marks: Vec::new(),
            by_mark: HashMap::default(),
            first_heaps: OnceLock::new(),
            all: Vec::new(),
        };
        let widest = 1 << (floor + 1).ilog2();
        let (mut coarsest, mut room) = (Vec::new(), MAX_BLOCKS);
        while coarsest.last().is_none_or(|bands: &Vec<_>| !bands.is_empty()) {
            let bands = blocks.bands(coarsest.len(), widest, room)?;
            room = room.checked_sub(bands.len())?;
            coarsest.push(bands);
        }
        coarsest.pop();
        let steps_of = |bands: &Vec<Vec<Heap>>| {
            bands.iter().map(|bands| blocks.probe(bands, widest, PROBES)).sum::<Size>().steps()
        };
        let steps: Vec<f64> = coarsest.iter().map(steps_of).collect();
        let enough = ((steps.iter().sum::<f64>() / TIER_STEPS_FOR_A_BLOCK) as usize)
            .clamp(*BLOCKS_FOR_A_COUNT.start(), *BLOCKS_FOR_A_COUNT.end());
        for (heaps, (mut bands, steps)) in coarsest.into_iter().zip(steps).enumerate() {
            let mut width = widest;
            while width > 1 {
                let are_large = steps > MEAN_BLOCK_STEPS * bands.len() as f64;
                let most = if are_large { MAX_BLOCKS / 8 } else { enough };
                let Some(finer) = blocks.bands(heaps, width / 2, most) else { break };
                (width, bands) = (width / 2, finer);
            }
            let mark =
                |heap| if heap > floor { split_mix(blocks.band(heap, width).into()) } else { 0 };
            blocks.marks.push((0..=rules.last()).map(mark).collect());
            blocks.widths.push(width);
            blocks
                .all
                .extend(bands.into_iter().map(|bands| Block { bands, inputs: OnceLock::new() }));
            if blocks.all.len() > MAX_BLOCKS {
                return None;
            }
        }
        let mut all = std::mem::take(&mut blocks.all);
        all.sort_by_cached_key(|Block { bands, .. }| {
            (Vec::from_iter(bands.iter().map(|&least| blocks.band(least, widest))), bands.clone())
        });
        let marked = |(place, block): (usize, &Block)| (blocks.mark(&block.bands), BlockId(place));
        Some(Self { by_mark: all.iter().enumerate().map(marked).collect(), all, ..blocks })
    }

    /// The least size in a heap's band.
    fn band(&self, heap: Heap, width: Heap) -> Heap {
        heap - (heap - self.sizes.start()) % width
    }

    fn band_from(&self, least: Heap, width: Heap) -> RangeInclusive<Heap> {
        least..=(least + width - 1).min(*self.sizes.end())
    }

    /// The sizes that each heap of a block may have.
    pub fn ranges(&self, BlockId(block): BlockId) -> impl Iterator<Item = RangeInclusive<Heap>> {
        let bands = &self.all[block].bands;
        bands.iter().map(|&least| self.band_from(least, self.widths[bands.len()]))
    }

    /// The blocks of heads with so many heaps, unless there are more than `most`.
    fn bands(&self, heaps: usize, width: Heap, most: usize) -> Option<Vec<Vec<Heap>>> {
        let (domain, least) = (&self.extent.domain, *self.sizes.start());
        if heaps > 0 && self.sizes.is_empty() {
            return Some(Vec::new());
        }
        let fits = |bands: &Vec<Heap>| !domain.beside(bands).is_overdrawn();
        let mut found = Vec::from_iter(Some(vec![least; heaps]).filter(fits));
        for place in 0..heaps {
            for index in 0..found.len() {
                let last = place.checked_sub(1).map_or(*self.sizes.end(), |it| found[index][it]);
                for band in (least + width..=last).step_by(width.into()) {
                    let mut bands = found[index].clone();
                    bands[place] = band;
                    found.extend(Some(bands).filter(fits));
                }
                if found.len() > most {
                    return None;
                }
            }
        }
        Some(found)
    }

    pub(super) fn marks(&self, heaps: usize) -> &[u64] {
        self.marks.get(heaps).map_or(&[], Vec::as_slice)
    }

    fn mark(&self, head: &[Heap]) -> u64 {
        let marks = self.marks(head.len());
        head.iter().map(|&heap| marks[usize::from(heap)]).fold(0, u64::wrapping_add)
    }

    pub(super) fn marked(&self, mark: u64) -> Option<BlockId> {
        self.by_mark.get(&mark).copied()
    }

    pub fn with_bands(&self, bands: &[Heap]) -> Option<BlockId> {
        self.all.iter().position(|block| block.bands == bands).map(BlockId)
    }

    /// The sizes at one place of a head, each with the room that is then left. `room` is what the
    /// earlier heaps leave, with the least of its band at this place and at each later one.
    #[inline]
    fn choices(
        &self,
        least: Heap,
        width: Heap,
        earlier: &[Heap],
        room: Room,
    ) -> impl Iterator<Item = (Heap, Room)> + use<'_> {
        let (domain, last) = (&self.extent.domain, earlier.last().copied().unwrap_or(Heap::MAX));
        let room = room.plus(domain.size(least));
        (self.band_from(least, width).map(move |heap| (heap, room.less(domain.size(heap)))))
            .take_while(move |(heap, room)| *heap <= last && !room.is_overdrawn())
            .filter(|&(heap, _)| !self.options[usize::from(heap)].is_empty())
    }

    /// Visits the heads of a block, each after those in it that it has a move to.
    pub(super) fn visit<E>(
        &self,
        BlockId(block): BlockId,
        visit: &mut impl FnMut(&[Heap]) -> Result<(), E>,
    ) -> Result<(), E> {
        let bands = &self.all[block].bands;
        self.visit_from(bands, &mut Large::new(), self.extent.domain.beside(bands), visit)
    }

    fn visit_from<E>(
        &self,
        bands: &[Heap],
        head: &mut Large,
        room: Room,
        visit: &mut impl FnMut(&[Heap]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(&least) = bands.get(head.len()) else { return visit(head) };
        for (heap, room) in self.choices(least, self.widths[bands.len()], head, room) {
            head.push(heap);
            self.visit_from(bands, head, room, visit)?;
            head.pop();
        }
        Ok(())
    }

    pub fn size(&self, BlockId(block): BlockId) -> Size {
        let bands = &self.all[block].bands;
        self.probe(bands, self.widths[bands.len()], PROBES / 8)
    }

    /// Knuth's estimate: a head that is drawn heap by heap stands for the product of the choices.
    fn probe(&self, bands: &[Heap], width: Heap, probes: u64) -> Size {
        let (start, mut choices) = (self.extent.domain.beside(bands), Vec::new());
        let probe = |number: u64| {
            let (mut head, mut room, mut heads) = (Large::new(), start, 1.0 / probes as f64);
            let mut random =
                bands.iter().fold(number, |seed, &least| split_mix(seed ^ u64::from(least)));
            for &least in bands {
                choices.clear();
                choices.extend(self.choices(least, width, &head, room));
                random = split_mix(random);
                let (heap, left) = *choices.get(random as usize % choices.len().max(1))?;
                head.push(heap);
                (room, heads) = (left, heads * choices.len() as f64);
            }
            let moves = head.chunk_by(Heap::eq).map(|it| self.options[usize::from(it[0])].len());
            Some(Size {
                heads,
                multisets: heads * self.extent.tails_beside(room) as f64,
                moves: heads * moves.map(|it| it + self.extent.middle.len()).sum::<usize>() as f64,
            })
        };
        (0..probes).filter_map(probe).sum()
    }

    /// The other blocks that moves may lead to, in order.
    pub fn inputs(&self, block: BlockId) -> &[BlockId] {
        self.all[block.0].inputs.get_or_init(|| {
            let (ranges, mut inputs) = (Vec::from_iter(self.ranges(block)), BTreeSet::new());
            for (place, range) in ranges.iter().enumerate() {
                if ranges[..place].contains(range) {
                    continue;
                }
                let others = [&ranges[..place], &ranges[place + 1..]].concat();
                for parts in 0..=2 {
                    let Some(&width) = self.widths.get(others.len() + parts) else { continue };
                    let marks = self.marks(others.len() + parts);
                    let options = range.clone().flat_map(|heap| &self.options[usize::from(heap)]);
                    let made = (options
                        .filter(|it| it.iter().filter(|&&it| it > 0).count() == parts))
                    .map(|it| marks[usize::from(it[0])].wrapping_add(marks[usize::from(it[1])]));
                    let made: foldhash::HashSet<u64> = made.collect();
                    let mut kept = vec![(Heap::MAX, 0u64)];
                    for range in others.iter().take_while(|_| !made.is_empty()) {
                        let bands =
                            (self.band(*range.start(), width)..=*range.end()).step_by(width.into());
                        let extend = |(last, mark): (Heap, u64)| {
                            (bands.clone().filter(move |&band| band <= last)).map(move |band| {
                                (band, mark.wrapping_add(marks[usize::from(band)]))
                            })
                        };
                        kept = kept.into_iter().flat_map(extend).collect();
                    }
                    for (_, kept) in kept {
                        inputs.extend(
                            made.iter().filter_map(|it| self.marked(it.wrapping_add(kept))),
                        );
                    }
                }
            }
            inputs.into_iter().filter(|&input| input != block).collect()
        })
    }

    /// The blocks that the outcomes at a heap may rest on.
    pub fn below(&self, heap: Heap) -> Vec<BlockId> {
        (0..self.all.len()).map(BlockId).filter(|&block| self.first_heap(block) <= heap).collect()
    }

    /// The least heap whose outcomes may rest on a block.
    pub fn first_heap(&self, BlockId(block): BlockId) -> Heap {
        self.first_heaps.get_or_init(|| self.first_heaps())[block]
    }

    fn first_heaps(&self) -> Vec<Heap> {
        let own = |Block { bands, .. }: &Block| match bands.first() {
            _ if bands.len() > self.count => *self.sizes.end(),
            first => first.copied().unwrap_or(0),
        };
        let mut first: Vec<Heap> = self.all.iter().map(own).collect();
        for block in (0..self.all.len()).rev() {
            for &BlockId(input) in self.inputs(BlockId(block)) {
                first[input] = first[input].min(first[block]);
            }
        }
        first
    }
}
