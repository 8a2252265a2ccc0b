//! Solving the blocks of a tier, and reading outcomes from them.
//!
//! A solved block is written out whole: its sections, its distinct strips, and which of those each
//! head has. Sections depend on nothing but the tier and its levels, and they are numbered as they
//! first occur, so every honest worker writes the same bytes.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::blocks::{BlockId, Blocks};
use super::forecast::Choice;
use super::outcomes::Outcomes;
use super::solver::{Fixed, Scope};
use crate::budget::{Budget, Stop};
use crate::octal::diagram::{Halt, NodeList};
use crate::octal::rules::{Heap, Ruleset};
use crate::octal::sections::{
    Attempt, Cells, Extent, Given, Heads, Pieces, SectionId, Sections, StripTable,
};
use crate::octal::tuning::{FIRST_TIER, MAX_GIVEN_UP, STRIP_SHARE, TIER_PARTS};

/// The heaps up to `last`, cut into *tiers*, ascending. A tier's outcomes are solved together, with
/// levels and cuts that suit its last heap. So a far goal does not hold up the small heaps.
pub fn tiers(last: Heap) -> Vec<RangeInclusive<Heap>> {
    let below = |end: Heap| {
        Some(end - end.div_ceil(TIER_PARTS)).filter(|&it| it >= FIRST_TIER).unwrap_or(0)
    };
    let ends =
        std::iter::successors(Some(last), |&end| Some(below(end))).take_while(|&end| end > 0);
    let mut tiers: Vec<_> = ends.map(|end| below(end) + 1..=end).collect();
    tiers.reverse();
    tiers
}

impl Scope {
    fn rules(&self, budget: &Budget) -> Result<Ruleset, Stop> {
        Ruleset::new(&self.game, self.largest, budget)
    }

    /// The best levels, or else what is to be expected of the given ones.
    pub fn choose(&self, levels: Option<Heap>, budget: &Budget) -> Result<Choice, Stop> {
        let rules = self.rules(budget)?;
        Choice::new(&rules, &vec![self.largest; self.count], rules.suits_strips, levels, budget)
    }

    fn with_levels(&self, levels: Heap) -> Choice {
        self.choose(Some(levels), &Budget::unlimited()).expect("nothing stops it")
    }

    /// A bound, which is a few times too high, on the multisets of large heaps.
    pub fn multisets(&self, levels: Heap) -> f64 {
        self.with_levels(levels).multisets()
    }

    /// What is to be expected of some levels, if the small heaps took `alone` steps by themselves.
    pub fn expect(&self, levels: Heap, alone: u64) -> Choice {
        self.with_levels(levels).knowing(alone as f64)
    }

    fn extent(&self, rules: &Ruleset, levels: Heap, fixed: Fixed) -> Extent {
        Extent::new(rules, self.count, levels, fixed.middle_heaps())
    }

    /// `None` if there are no strips with so many levels, or too many blocks.
    pub fn blocks(&self, levels: Heap, fixed: Fixed) -> Option<Blocks> {
        let rules = self.rules(&Budget::unlimited()).ok()?;
        let has_strips = rules.suits_strips && levels < self.largest && fixed.middle_heaps() > 0;
        let extent = has_strips.then(|| self.extent(&rules, levels, fixed))?;
        Blocks::new(&rules, self.count, levels, extent)
    }
}

#[derive(Serialize, Deserialize)]
struct Written {
    sections: NodeList,
    /// Each with its palette.
    strips: Vec<(Vec<u32>, Cells)>,
    /// For each head, in the order of [`Blocks::visit`].
    heads: Vec<u32>,
}

impl Written {
    fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a block is plain data")
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        match postcard::take_from_bytes(bytes).ok()? {
            (written, []) => Some(written),
            _ => None,
        }
    }
}

/// The bytes of some solved blocks.
type Solved<'a> = HashMap<BlockId, &'a [u8]>;

/// Whether bytes have the form of a solved block.
pub fn is_block(bytes: &[u8]) -> bool {
    bytes.is_empty() || Written::from_bytes(bytes).is_some()
}

/// The strips of a block, kept for the blocks above it.
struct Kept {
    table: Arc<StripTable>,
    bytes: u64,
    last_use: u64,
    /// Set if it was solved here, until it is seen to be what the coordinator accepted.
    unconfirmed: Option<blake3::Hash>,
}

#[derive(Default)]
struct KeptBlocks {
    kept: HashMap<BlockId, Kept>,
    uses: u64,
}

/// What a worker's threads share while they work on a tier.
pub struct Tier {
    pub blocks: Blocks,
    sections: Arc<Sections>,
    count: usize,
    cap: usize,
    searches: usize,
    kept_blocks: Mutex<KeptBlocks>,
}

impl Tier {
    /// `None` where [`Scope::blocks`] gives none.
    pub fn new(
        scope: &Scope,
        levels: Heap,
        fixed: Fixed,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let Some(blocks) = scope.blocks(levels, fixed) else { return Ok(None) };
        let rules = Arc::new(scope.rules(budget)?);
        let weight = rules.weight(&vec![scope.largest; scope.count]);
        let extent = scope.extent(&rules, levels, fixed);
        Ok(Some(Self {
            blocks,
            sections: Sections::new(rules, levels, weight, Some(extent), budget)?.into(),
            count: scope.count,
            cap: fixed.cap(levels),
            searches: fixed.searches(scope.multisets(levels)),
            kept_blocks: Mutex::default(),
        }))
    }

    /// Solves a block from the bytes of its inputs. It gives no bytes if the block gives up so
    /// many sections that the tier is better left to a [`super::Solver`], which can lower its levels.
    pub fn solve(&self, block: BlockId, inputs: &Solved, budget: &Budget) -> Result<Vec<u8>, Stop> {
        let mut heads = Heads::new(Arc::clone(&self.sections), self.cap, budget)?;
        let written = heads.answer(Some(&Inputs { tier: self, inputs }), budget, |attempt| {
            let mut places = Vec::new();
            self.blocks.visit(block, &mut |head| {
                places.push(attempt.own_strip(head)?);
                let is_hopeless = attempt.pieces.given_up.len() > MAX_GIVEN_UP;
                if is_hopeless { Err(Halt::Spent) } else { Ok(()) }
            })?;
            Ok(write(attempt, places)?.to_bytes())
        })?;
        let Some(bytes) = written else { return Ok(Vec::new()) };
        self.keep(block, heads.into_table().into(), Some(blake3::hash(&bytes)), budget);
        Ok(bytes)
    }

    /// As [`super::Solver::layer`], from the blocks that it rests on.
    pub fn layer(&self, heap: Heap, inputs: &Solved, budget: &Budget) -> Result<Vec<u8>, Stop> {
        let heads = Heads::new(Arc::clone(&self.sections), self.cap, budget)?;
        let mut outcomes = Outcomes::new(heads, self.searches, budget)?;
        let bits =
            outcomes.layer(self.count, heap, Some(&Inputs { tier: self, inputs }), budget)?;
        Ok(bits.expect("its steps have no limit").into_bytes())
    }

    /// How often dead nodes were collected so far.
    pub fn collections(&self) -> u64 {
        self.sections.statistics().1
    }

    fn kept_blocks(&self) -> MutexGuard<'_, KeptBlocks> {
        self.kept_blocks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a table, and drops those that were used longest ago if they are too many.
    fn keep(
        &self,
        block: BlockId,
        table: Arc<StripTable>,
        unconfirmed: Option<blake3::Hash>,
        budget: &Budget,
    ) {
        let (bytes, mut dropped) = (table.bytes(), Vec::new());
        let KeptBlocks { kept, uses } = &mut *self.kept_blocks();
        kept.insert(block, Kept { table, bytes, last_use: *uses, unconfirmed });
        let mut total: u64 = kept.values().map(|it| it.bytes).sum();
        while total > budget.memory_limit() / STRIP_SHARE {
            let idle = kept.iter().filter(|(_, it)| Arc::strong_count(&it.table) == 1);
            let Some((&oldest, it)) = idle.min_by_key(|(_, it)| it.last_use) else { break };
            total -= it.bytes;
            dropped.push(kept.remove(&oldest));
        }
    }

    fn kept(&self, block: BlockId, bytes: &[u8]) -> Option<Arc<StripTable>> {
        let unconfirmed = self.kept_blocks().kept.get(&block)?.unconfirmed;
        let is_right = unconfirmed.is_none_or(|digest| digest == blake3::hash(bytes));
        let KeptBlocks { kept, uses } = &mut *self.kept_blocks();
        let kept = kept.get_mut(&block).filter(|it| is_right && it.unconfirmed == unconfirmed)?;
        *uses += 1;
        (kept.unconfirmed, kept.last_use) = (None, *uses);
        Some(Arc::clone(&kept.table))
    }

    /// `None` if it is not this block. Its heads are then solved again where they are needed.
    fn read(
        &self,
        block: BlockId,
        written: &Written,
        pieces: &mut Pieces,
    ) -> Result<Option<StripTable>, Halt> {
        let (sections, budget) = (&*self.sections, pieces.view.budget);
        let Some(sets) = written.sections.enter(&mut pieces.view, sections.levels)? else {
            return Ok(None);
        };
        let numbered = sets.into_iter().map(|set| pieces.numbering.number(&mut pieces.view, set));
        let numbers: Vec<SectionId> = numbered.collect::<Result<_, _>>()?;
        let (mut table, mut places) =
            (StripTable::with_room(written.heads.len(), budget)?, Vec::new());
        for (palette, cells) in &written.strips {
            budget.advance(1)?;
            let section = |tail| numbers.get(*palette.get(cells.get(tail))? as usize).copied();
            let of_tails: Option<Vec<_>> = (0..cells.len()).map(section).collect();
            let Some(of_tails) = of_tails.filter(|it| it.len() <= sections.tails_beside(&[]))
            else {
                return Ok(None);
            };
            places.push(table.place_of(&of_tails, sections, pieces)?);
        }
        let (mut listed, mut fits) = (written.heads.iter(), true);
        self.blocks.visit(block, &mut |head| {
            let place = listed.next().and_then(|&strip| places.get(strip as usize));
            let is_long_enough = |&&place: &&u32| {
                table.strips[place as usize].cells.len() == sections.tails_beside(head)
            };
            let place = place.filter(is_long_enough);
            fits &= place.is_some();
            place
                .map_or(Ok(()), |&place| table.add(sections.moves.fingerprint(head), place, budget))
        })?;
        Ok(fits.then_some(table))
    }
}

/// `places` are those of the block's heads in the task's own table.
fn write(attempt: &Attempt, mut places: Vec<u32>) -> Result<Written, Stop> {
    let (mut strips, mut strip_numbers) = (Vec::new(), vec![None; attempt.own().strips.len()]);
    let (mut sections, mut section_numbers) = (Vec::new(), HashMap::default());
    for place in &mut places {
        let strip = &attempt.own().strips[*place as usize];
        *place = *strip_numbers[*place as usize].get_or_insert_with(|| {
            let number = |&section: &SectionId| {
                *section_numbers.entry(section).or_insert_with(|| {
                    sections.push(attempt.pieces.numbering.set(section));
                    sections.len() as u32 - 1
                })
            };
            strips.push((strip.palette.iter().map(number).collect(), strip.cells.clone()));
            strips.len() as u32 - 1
        });
    }
    let view = &attempt.pieces.view;
    Ok(Written {
        sections: NodeList::of(view, sections.into_iter(), view.budget)?,
        strips,
        heads: places,
    })
}

/// The inputs of one task. Each is read when it is first needed.
struct Inputs<'a> {
    tier: &'a Tier,
    inputs: &'a Solved<'a>,
}

impl Given for Inputs<'_> {
    fn marks(&self, count: usize) -> &[u64] {
        self.tier.blocks.marks(count)
    }

    fn table(&self, mark: u64, pieces: &mut Pieces) -> Result<Option<Arc<StripTable>>, Halt> {
        let input = self.tier.blocks.marked(mark).and_then(|it| self.inputs.get_key_value(&it));
        let Some((&block, bytes)) = input else { return Ok(None) };
        if let Some(kept) = self.tier.kept(block, bytes) {
            return Ok(Some(kept));
        }
        let Some(written) = Written::from_bytes(bytes) else { return Ok(None) };
        let Some(table) = self.tier.read(block, &written, pieces)?.map(Arc::new) else {
            return Ok(None);
        };
        self.tier.keep(block, Arc::clone(&table), None, pieces.view.budget);
        Ok(Some(table))
    }
}
