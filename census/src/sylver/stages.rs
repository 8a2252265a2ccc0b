//! The stages of one genus.

use std::sync::{Arc, Weak};

use gamesweep_shared::semigroup::families::Family;
use gamesweep_shared::sylver::genera::{
    BadPage, Database, Index, IndexError, Irreducibles, Layout, MAX_GENUS, Paired, PairedError,
    Scores, Striking, irreducible_pieces, list_paired, pages, solve_pages,
};
use serde::{Deserialize, Serialize};

use crate::contract::*;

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
        // Every genus waits for the last, so even a small one must spread over all workers.
        stage.grain = (units / 128).clamp(4, 8);
        stage
    }

    fn layout(self, context: &Context) -> Result<Layout, Malformed> {
        self.checked()?;
        Ok(decode::<Sizes>(context.input(0)?)?.layout(self))
    }
}

stage_kind!(Sizes(Genus) = "sylver-sizes", version 1);
stage_kind!(PPositions(Genus) = "sylver-p-positions", version 1);
stage_kind!(Summary(Genus) = "sylver-summary", version 1);
stage_kind!(PairedList(Genus) = "sylver-paired", version 1);
stage_kind!(Savings(Genus) = "sylver-striking", version 1);

impl From<BadPage> for Malformed {
    fn from(bad: BadPage) -> Self {
        Self(bad.to_string())
    }
}

impl From<PairedError> for ShardError {
    fn from(error: PairedError) -> Self {
        match error {
            PairedError::Stopped(stop) => stop.into(),
            _ => Self::Failed(format!("the census contradicts strategy stealing: {error}")),
        }
    }
}

fn chosen<T>(items: impl Iterator<Item = T>, units: Units) -> impl Iterator<Item = T> {
    items.take(units.end as usize).skip(units.start as usize)
}

/// Runs `work` on the P-positions of genus 1 to `last`.
fn with_database<T>(
    context: &Context,
    last: u32,
    work: impl FnOnce(&Database) -> Result<T, ShardError>,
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
            IndexError::BadPage(..) => malformed(error).into(),
        })?;
        Ok((index, blobs.iter().map(|blob| Arc::downgrade(blob)).collect::<Vec<Weak<_>>>()))
    })?;
    work(&Database::new(&shared.0, &genera))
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

    fn compute(genus: &Genus, units: Units, context: &Context) -> Result<Self, ShardError> {
        let genus = genus.checked()?;
        let mut families = vec![[0; _]; Family::up_to(genus).count()];
        for (family, sizes) in chosen(Family::up_to(genus).zip(&mut families), units) {
            let counts = family.count(genus, context.budget)?;
            for (size, &count) in sizes.iter_mut().rev().zip(counts.iter().rev()) {
                *size = count as u64;
            }
        }
        Ok(Self { families })
    }

    fn validate(genus: &Genus, units: Units, sizes: &Self) -> Result<(), Malformed> {
        let is_possible = |(unit, sizes): (u64, &[u64; _])| {
            sizes.iter().all(|&size| size <= if units.contains(&unit) { 1 << 44 } else { 0 })
        };
        let is_whole = sizes.families.len() == Family::up_to(genus.checked()?).count();
        let is_valid = is_whole && (0..).zip(&sizes.families).all(is_possible);
        require(is_valid, "these are not the sizes of families")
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
    fn compute(genus: &Genus, units: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        let layout = genus.layout(context)?;
        with_database(context, genus.genus - 1, |database| {
            Ok(solve_pages(genus.genus, &mut layout.pages(units), database, context.budget)?)
        })
    }

    fn validate(genus: &Genus, _: Units, bytes: &[u8]) -> Result<(), Malformed> {
        for page in pages(genus.checked()?, bytes) {
            let (_, page) = page?;
            page.is_sound(bytes).then_some(()).ok_or(BadPage(page.start()))?;
        }
        Ok(())
    }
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
        genus.stage::<Self>("shortlists", units, genus.genus)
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

    fn compute(genus: &Genus, units: Units, context: &Context) -> Result<Self, ShardError> {
        let summary =
            if units.contains(&0) { Self::of_pages(*genus, context)? } else { Self::default() };
        let genus = genus.checked()?;
        let Irreducibles { symmetric, pseudo_symmetric, scores } =
            with_database(context, genus, |database| {
                Ok(Irreducibles::of(genus, units, database, context.budget)?)
            })?;
        Ok(Self { symmetric, pseudo_symmetric, scores, ..summary })
    }

    fn validate(genus: &Genus, _: Units, summary: &Self) -> Result<(), Malformed> {
        let genus = genus.checked()?;
        let mut lengths = summary.scores.lengths.iter();
        let is_valid = lengths.all(|(&(survivors, winners), &count)| {
            (1..=survivors).contains(&winners) && survivors < genus && count > 0
        });
        require(is_valid, format!("these are not shortlists of genus {genus}"))
    }

    fn fold(total: &mut Self, part: Self) {
        total.positions = total.positions.saturating_add(part.positions);
        total.p_positions = total.p_positions.saturating_add(part.p_positions);
        total.symmetric = total.symmetric.saturating_add(part.symmetric);
        total.pseudo_symmetric = total.pseudo_symmetric.saturating_add(part.pseudo_symmetric);
        total.scores.add(&part.scores);
    }
}

/// The encoded [`Paired`] of each paired position. The units are those of [`Summary`].
pub(super) struct PairedList;

impl PairedList {
    pub fn stage(genus: Genus) -> Stage {
        let units = irreducible_pieces(genus.genus).count() as u64;
        genus.stage::<Self>("the list of paired positions", units, genus.genus)
    }

    pub fn read(genus: u32, mut bytes: &[u8]) -> impl Iterator<Item = Result<Paired, Malformed>> {
        std::iter::from_fn(move || {
            let next =
                postcard::take_from_bytes::<Paired>(Some(bytes).filter(|it| !it.is_empty())?);
            let next = next.ok().filter(|(Paired { position, .. }, _)| {
                position.0.trailing_zeros() == 1
                    && position.genus() == genus
                    && position.is_paired()
                    && position.frobenius() < 2 * genus
            });
            bytes = next.map_or(&[], |(_, rest)| rest);
            let malformed = || Malformed(format!("this is not a paired position of genus {genus}"));
            Some(next.map(|(paired, _)| paired).ok_or_else(malformed))
        })
    }
}

impl Concatenated for PairedList {
    fn compute(genus: &Genus, units: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        let (genus, mut bytes) = (genus.checked()?, Vec::new());
        with_database(context, genus, |database| {
            Ok(list_paired(genus, units, database, context.budget, &mut |it| {
                bytes.extend(encode(it))
            })?)
        })?;
        Ok(bytes)
    }

    fn validate(genus: &Genus, _: Units, bytes: &[u8]) -> Result<(), Malformed> {
        Self::read(genus.checked()?, bytes).try_for_each(|paired| paired.map(drop))
    }
}

/// What striking saves, over all positions of a genus. The units are those of [`PPositions`].
pub(super) struct Savings;

impl Savings {
    pub fn stage(genus: Genus, layout: &Layout) -> Stage {
        genus.stage::<Self>("struck moves", layout.units(), genus.genus - 1)
    }
}

impl Folded for Savings {
    type Partial = Striking;

    fn compute(genus: &Genus, units: Units, context: &Context) -> Result<Striking, ShardError> {
        let layout = genus.layout(context)?;
        with_database(context, genus.genus - 1, |database| {
            Ok(Striking::of_pages(genus.genus, &mut layout.pages(units), database, context.budget)?)
        })
    }

    fn validate(genus: &Genus, _: Units, sums: &Striking) -> Result<(), Malformed> {
        let is_valid = sums.positions.checked_mul(u64::from(genus.checked()? - 1))
            == Some(sums.moves)
            && sums.examined.max(sums.survivors) <= sums.moves
            && sums.examined_survivors <= sums.examined.min(sums.survivors);
        require(is_valid, "these are not counts of moves")
    }

    fn fold(total: &mut Striking, part: Striking) {
        total.add(&part);
    }
}
