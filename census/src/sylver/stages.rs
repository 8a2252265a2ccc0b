//! The stages of one genus.

use std::ops::Range;
use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};

use crate::{
    Concatenated, Context, Folded, Malformed, ShardError, Stage, StageKey, StageKind, decode,
    encode,
};
use gamesweep_shared::semigroup::count::count_family;
use gamesweep_shared::semigroup::cpu::{Cpu, compiled_for, with_best_cpu};
use gamesweep_shared::semigroup::draft::{Family, Prefix};
use gamesweep_shared::semigroup::mask::Mask;
use gamesweep_shared::sylver::layout::Layout;
use gamesweep_shared::sylver::page::{BadPage, MAX_GENUS, pages};
use gamesweep_shared::sylver::position::Position;
use gamesweep_shared::sylver::rules::Scores;
use gamesweep_shared::sylver::shortlist::{
    Contradiction, Shortlist, for_each_position, irreducible_pieces,
};
use gamesweep_shared::sylver::sift::sift_pages;
use gamesweep_shared::sylver::striking::Striking;
use gamesweep_shared::sylver::table::{Index, IndexError, Table};

/// The parameters of every stage.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Genus {
    pub genus: u32,
}

impl Genus {
    fn checked(self) -> Result<u32, Malformed> {
        let genus = Some(self.genus).filter(|genus| (1..=MAX_GENUS).contains(genus));
        genus.ok_or_else(|| Malformed(format!("genus {} is out of range", self.genus)))
    }

    /// A stage that reads the sizes, and then the P-positions of genus 1 to `last_read`.
    fn stage<K: StageKind<Parameters = Self>>(
        self,
        what: &str,
        units: u64,
        last_read: u32,
    ) -> Stage {
        let mut stage = Stage::new::<K>(&self, format!("{what} of genus {}", self.genus), units);
        stage.inputs.push(StageKey::of::<Sizes>(&Sizes::covering(self)));
        stage
            .inputs
            .extend((1..=last_read).map(|genus| StageKey::of::<PPositions>(&Self { genus })));
        stage.grain = 16;
        stage
    }

    fn layout(self, context: &Context) -> Result<Layout, Malformed> {
        self.checked()?;
        Ok(decode::<Sizes>(context.input(0)?)?.layout(self))
    }
}

macro_rules! stage_kinds {
    ($($kind:ty => $name:literal),*) => {$(
        impl StageKind for $kind {
            const NAME: &'static str = $name;
            const VERSION: u32 = 1;
            type Parameters = Genus;
        }
    )*};
}

stage_kinds!(
    Sizes => "sylver-sizes",
    PPositions => "sylver-p-positions",
    Summary => "sylver-summary",
    PairedList => "sylver-paired",
    Savings => "sylver-striking"
);

impl From<BadPage> for Malformed {
    fn from(bad: BadPage) -> Self {
        Self(bad.to_string())
    }
}

impl From<Contradiction> for ShardError {
    fn from(contradiction: Contradiction) -> Self {
        Self::Failed(format!("the census contradicts strategy stealing: {contradiction}"))
    }
}

fn chosen<T>(items: impl Iterator<Item = T>, units: Range<u64>) -> impl Iterator<Item = T> {
    items.take(units.end as usize).skip(units.start as usize)
}

/// Runs `work` on the P-positions of genus 1 to `last`.
fn with_table<T>(
    context: &Context,
    last: u32,
    work: impl FnOnce(&Table) -> Result<T, ShardError>,
) -> Result<T, ShardError> {
    let blobs =
        (1..=last as usize).map(|genus| context.input(genus)).collect::<Result<Vec<_>, _>>()?;
    let genera: Vec<&[u8]> = blobs.iter().map(|blob| blob.as_slice()).collect();
    // An index is good for these very bytes only, not for a genus that was computed again. Their
    // addresses name them, and the weak pointers keep those from being given to others.
    let edition = format!("{:?}", blobs.iter().map(|blob| Arc::as_ptr(blob)).collect::<Vec<_>>());
    let shared = context.caches.share("sylver-index", &edition, context.budget, || {
        let index = Index::new(&genera, context.budget).map_err(|error| match error {
            IndexError::Stopped(stop) => ShardError::Stopped(stop),
            IndexError::BadPage(..) => Malformed(error.to_string()).into(),
        })?;
        Ok((index, blobs.iter().map(|blob| Arc::downgrade(blob)).collect::<Vec<Weak<_>>>()))
    })?;
    work(&Table::new(&shared.0, &genera))
}

/// How many semigroups each family has, by the counting algorithm. A unit is a family.
///
/// The sizes cut a genus into units, and check that the census met every position.
#[derive(Serialize, Deserialize)]
pub(super) struct Sizes {
    /// For each family up to the stage's genus, its last [`Sizes::STEP`] genera.
    families: Vec<[u64; Self::STEP as usize]>,
}

impl Sizes {
    /// Counting is so much faster than playing that one stage can look this far ahead.
    pub const STEP: u32 = 8;

    pub fn covering(genus: Genus) -> Genus {
        Genus { genus: genus.genus.next_multiple_of(Self::STEP) }
    }

    pub fn stage(genus: Genus) -> Stage {
        let last = Self::covering(genus);
        let title = format!("semigroups to genus {}", last.genus);
        let units = Family::up_to(last.genus).count() as u64;
        Stage { grain: 512, ..Stage::new::<Self>(&last, title, units) }
    }

    pub fn layout(&self, genus: Genus) -> Layout {
        let sizes =
            self.families.iter().map(|sizes| sizes[((genus.genus - 1) % Self::STEP) as usize]);
        Layout::new(Family::up_to(Self::covering(genus).genus).zip(sizes))
    }
}

impl Folded for Sizes {
    type Partial = Self;

    fn compute(genus: &Genus, units: Range<u64>, context: &Context) -> Result<Self, ShardError> {
        let genus = genus.checked()?;
        let mut families = vec![[0; _]; Family::up_to(genus).count()];
        for (family, sizes) in chosen(Family::up_to(genus).zip(&mut families), units) {
            let (mut whole, budget) = ([Prefix::NONE].into_iter(), context.budget);
            let counts =
                with_best_cpu!(cpu => count_family(cpu, family, &mut whole, genus, budget))?;
            for (size, &count) in sizes.iter_mut().rev().zip(counts.iter().rev()) {
                *size = count as u64;
            }
        }
        Ok(Self { families })
    }

    fn validate(genus: &Genus, units: Range<u64>, sizes: &Self) -> Result<(), Malformed> {
        let is_possible = |(unit, sizes): (u64, &[u64; _])| {
            sizes.iter().all(|&size| size <= if units.contains(&unit) { 1 << 44 } else { 0 })
        };
        let is_whole = sizes.families.len() == Family::up_to(genus.checked()?).count();
        let is_valid = is_whole && (0..).zip(&sizes.families).all(is_possible);
        is_valid
            .then_some(())
            .ok_or_else(|| Malformed("these are not the sizes of families".into()))
    }

    fn fold(total: &mut Self, part: Self) {
        let sizes = total.families.as_flattened_mut().iter_mut().zip(part.families.as_flattened());
        sizes.for_each(|(total, size)| *total += size);
    }
}

/// The pages of a genus. Its [`Layout`] gives the units.
pub(super) struct PPositions;

impl PPositions {
    pub fn stage(genus: Genus, layout: &Layout) -> Stage {
        genus.stage::<Self>("P-positions", layout.units(), genus.genus - 1)
    }
}

impl Concatenated for PPositions {
    fn compute(genus: &Genus, units: Range<u64>, context: &Context) -> Result<Vec<u8>, ShardError> {
        let layout = genus.layout(context)?;
        with_table(context, genus.genus - 1, |table| {
            let pages = layout.pages(units);
            Ok(with_best_cpu!(cpu => sift_pages(cpu, genus.genus, pages, table, context.budget))?)
        })
    }

    fn validate(genus: &Genus, _: Range<u64>, bytes: &[u8]) -> Result<(), Malformed> {
        for page in pages(genus.checked()?, bytes) {
            let (_, page) = page?;
            page.is_sound(bytes).then_some(()).ok_or(BadPage(page.start()))?;
        }
        Ok(())
    }
}

/// Visits the symmetric and pseudo-symmetric semigroups in some units, with shortlists if paired.
fn for_each_irreducible(
    genus: &Genus,
    units: Range<u64>,
    context: &Context,
    mut visit: impl FnMut(Position<u128>, Option<Shortlist>),
) -> Result<(), ShardError> {
    let genus = genus.checked()?;
    with_table(context, genus, |table| {
        for piece in chosen(irreducible_pieces(genus), units) {
            with_best_cpu!(cpu => compiled_for!(cpu, {
                for_each_position(cpu, genus, piece, #[inline(always)] |position| {
                    let mut shortlist = None;
                    if position.is_paired() {
                        shortlist = Some(Shortlist::new(cpu, position, table)?);
                    }
                    visit(position, shortlist);
                    context.budget.advance(1).map_err(ShardError::from)
                })
            }))?;
        }
        Ok(())
    })
}

/// All that the default tables say of a genus. A unit is a piece of its paired positions.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Summary {
    pub positions: u64,
    pub p_positions: u64,
    pub symmetric: u64,
    pub pseudo_symmetric: u64,
    pub scores: Scores,
}

impl Summary {
    pub fn stage(genus: Genus) -> Stage {
        let units = irreducible_pieces(genus.genus).count() as u64;
        Stage { grain: 64, ..genus.stage::<Self>("shortlists", units, genus.genus) }
    }

    /// Adds up the pages, which must hold as many positions as were counted by other means.
    fn of_pages(genus: Genus, context: &Context) -> Result<Self, ShardError> {
        let (counted, mut summary) = (genus.layout(context)?.positions(), Self::default());
        for page in pages(genus.genus, context.input(genus.genus as usize)?) {
            let (header, page) = page.map_err(Malformed::from)?;
            summary.positions += u64::from(header.positions);
            summary.p_positions += page.count();
        }
        if summary.positions != counted {
            return Err(ShardError::Failed(format!(
                "the census met {} positions of genus {}, but there are {counted}",
                summary.positions, genus.genus
            )));
        }
        Ok(summary)
    }
}

impl Folded for Summary {
    type Partial = Self;

    fn compute(genus: &Genus, units: Range<u64>, context: &Context) -> Result<Self, ShardError> {
        let mut summary =
            if units.contains(&0) { Self::of_pages(*genus, context)? } else { Self::default() };
        for_each_irreducible(
            genus,
            units,
            context,
            #[inline(always)]
            |position, shortlist| {
                summary.symmetric += u64::from(position.frobenius() % 2 == 1);
                summary.pseudo_symmetric += u64::from(position.frobenius() % 2 == 0);
                if let Some(shortlist) = &shortlist {
                    summary.scores.record(shortlist);
                }
            },
        )?;
        Ok(summary)
    }

    fn validate(genus: &Genus, _: Range<u64>, summary: &Self) -> Result<(), Malformed> {
        let genus = genus.checked()?;
        let mut lengths = summary.scores.lengths.iter();
        let is_valid = lengths.all(|(&(survivors, winners), &count)| {
            (1..=survivors).contains(&winners) && survivors < genus && count > 0
        });
        is_valid
            .then_some(())
            .ok_or_else(|| Malformed(format!("these are not shortlists of genus {genus}")))
    }

    fn fold(total: &mut Self, part: Self) {
        total.positions = total.positions.saturating_add(part.positions);
        total.p_positions = total.p_positions.saturating_add(part.p_positions);
        total.symmetric = total.symmetric.saturating_add(part.symmetric);
        total.pseudo_symmetric = total.pseudo_symmetric.saturating_add(part.pseudo_symmetric);
        total.scores.add(&part.scores);
    }
}

/// The encoded [`Shortlist`] of each paired position. The units are those of [`Summary`].
pub(super) struct PairedList;

impl PairedList {
    pub fn stage(genus: Genus) -> Stage {
        let units = irreducible_pieces(genus.genus).count() as u64;
        Stage {
            grain: 64,
            ..genus.stage::<Self>("the list of paired positions", units, genus.genus)
        }
    }

    pub fn read(
        genus: u32,
        mut bytes: &[u8],
    ) -> impl Iterator<Item = Result<Shortlist, Malformed>> {
        std::iter::from_fn(move || {
            let next =
                postcard::take_from_bytes::<Shortlist>(Some(bytes).filter(|it| !it.is_empty())?);
            let next = next.ok().filter(|(Shortlist { position, .. }, _)| {
                position.0.least() == 1
                    && position.genus() == genus
                    && position.is_paired()
                    && position.frobenius() < 2 * genus
            });
            bytes = next.map_or(&[], |(_, rest)| rest);
            let malformed = || Malformed(format!("this is not a paired position of genus {genus}"));
            Some(next.map(|(shortlist, _)| shortlist).ok_or_else(malformed))
        })
    }
}

impl Concatenated for PairedList {
    fn compute(genus: &Genus, units: Range<u64>, context: &Context) -> Result<Vec<u8>, ShardError> {
        let mut bytes = Vec::new();
        for_each_irreducible(genus, units, context, |_, shortlist| {
            bytes.extend(shortlist.iter().flat_map(encode));
        })?;
        Ok(bytes)
    }

    fn validate(genus: &Genus, _: Range<u64>, bytes: &[u8]) -> Result<(), Malformed> {
        Self::read(genus.checked()?, bytes).try_for_each(|shortlist| shortlist.map(drop))
    }
}

/// What striking saves, over all positions of a genus. The units are those of [`PPositions`].
pub(super) struct Savings;

impl Savings {
    pub fn stage(genus: Genus, layout: &Layout) -> Stage {
        Stage { grain: 4, ..genus.stage::<Self>("struck moves", layout.units(), genus.genus - 1) }
    }
}

impl Folded for Savings {
    type Partial = Striking;

    fn compute(
        genus: &Genus,
        units: Range<u64>,
        context: &Context,
    ) -> Result<Striking, ShardError> {
        let (layout, mut sums) = (genus.layout(context)?, Striking::default());
        with_table(context, genus.genus - 1, |table| {
            for page in layout.pages(units) {
                with_best_cpu!(cpu => compiled_for!(cpu, {
                    for_each_position(cpu, genus.genus, page, #[inline(always)] |position| {
                        sums.record(cpu, position, table);
                        match sums.positions % 1024 {
                            0 => context.budget.advance(1024),
                            _ => Ok(()),
                        }
                    })
                }))?;
            }
            Ok(sums)
        })
    }

    fn validate(genus: &Genus, _: Range<u64>, sums: &Striking) -> Result<(), Malformed> {
        let is_valid = sums.positions.checked_mul(u64::from(genus.checked()? - 1))
            == Some(sums.moves)
            && sums.examined.max(sums.survivors) <= sums.moves
            && sums.examined_survivors <= sums.examined.min(sums.survivors);
        is_valid.then_some(()).ok_or_else(|| Malformed("these are not counts of moves".into()))
    }

    fn fold(total: &mut Striking, part: Striking) {
        total.add(&part);
    }
}
