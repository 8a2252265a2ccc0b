//! The work done on unfinished stages.
//!
//! A key is a stage's fingerprint, a tag, and a suffix. The ledger is the truth. The intervals and
//! tallies sum it up, and change in the same batch, so that a restart need not read it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::path::PathBuf;

use gamesweep_census::encode;
use rangemap::RangeSet;

use super::database::{Database, VALUE_LIMIT};
use super::error::At;
use super::folder::{size_of, sync_parent};
use super::ledger::{Entry, Ledger, Shard};
use super::{Folder, StoreError};
use crate::ids::{Author, Digest, Fingerprint};
use crate::provenance::{Contributors, Convicts, Opinion, Record, Tally};

const INTERVAL: u8 = b'd';
const OPINION: u8 = b'o';
const RECORD: u8 = b'r';
const TALLY: u8 = b't';
/// The rest of a value is room for a record with two long names.
const INLINE_BYTES: usize = VALUE_LIMIT - 1400;
/// Keys deleted between two rounds of acknowledgements.
const DELETIONS_AT_ONCE: usize = 500;
/// Below this, an index is not worth replacing.
const SMALL_INDEX_BYTES: u64 = 4 << 20;
/// sled's memory and its time to start grow with its keys. So after this many records of a stage,
/// those that follow one another without a gap move into a file.
const RECORDS_PER_BUNDLE: usize = 4096;
const SMALLEST_BUNDLE: usize = 256;

/// What the index holds of one stage, but for the ledger.
#[derive(Debug, Default)]
pub struct Progress {
    pub done: RangeSet<u64>,
    pub contributors: Contributors,
    pub opinions: Vec<Opinion>,
}

pub struct Index {
    folder: Folder,
    database: Database,
    /// Stages whose entries are being deleted, a few at a time.
    garbage: VecDeque<Fingerprint>,
    /// The records of each stage since it was last bundled.
    loose: BTreeMap<Fingerprint, usize>,
}

fn key(stage: Fingerprint, tag: u8, suffix: &[u8]) -> Vec<u8> {
    [&stage.0[..], &[tag], suffix].concat()
}

fn unit_key(stage: Fingerprint, tag: u8, unit: u64) -> Vec<u8> {
    key(stage, tag, &unit.to_be_bytes())
}

fn opinion_key(stage: Fingerprint, opinion: &Opinion) -> Vec<u8> {
    key(stage, OPINION, &[opinion.units.start, opinion.lease.0].map(u64::to_be_bytes).concat())
}

fn tagged(stage: Fingerprint, tag: u8) -> Range<Vec<u8>> {
    key(stage, tag, &[])..key(stage, tag + 1, &[])
}

impl Index {
    pub fn open(folder: &Folder) -> Result<Self, StoreError> {
        let database = Database::open(folder)?;
        Ok(Self {
            folder: folder.clone(),
            database,
            garbage: VecDeque::new(),
            loose: BTreeMap::new(),
        })
    }

    pub fn commit(&mut self) -> Result<(), StoreError> {
        self.database.commit()?;
        let due = self.loose.extract_if(.., |_, records| *records >= RECORDS_PER_BUNDLE);
        due.collect::<Vec<_>>().into_iter().try_for_each(|(stage, _)| self.bundle(stage))
    }

    fn bundle(&mut self, stage: Fingerprint) -> Result<(), StoreError> {
        let mut runs: Vec<Vec<Shard>> = Vec::new();
        for item in self.database.scan(tagged(stage, RECORD)) {
            let Some(Entry::Inline(record, partial)) = item?.read() else { continue };
            let follows = |run: &&mut Vec<Shard>| {
                run.last().is_some_and(|(last, _)| last.units.end == record.units.start)
            };
            match runs.last_mut().filter(follows) {
                Some(run) => run.push((record, partial)),
                None => runs.push(vec![(record, partial)]),
            }
        }
        for run in runs.iter().filter(|run| run.len() >= SMALLEST_BUNDLE) {
            let bytes = encode(run);
            let digest = Digest::of(&bytes);
            self.write_file(stage, digest, &bytes)?;
            let key = |(record, _): &Shard| unit_key(stage, RECORD, record.units.start);
            run[1..].iter().for_each(|shard| self.database.delete(&key(shard)));
            self.database.put(key(&run[0]), &Entry::Bundle(digest));
        }
        self.database.commit()
    }

    fn partials(&self, stage: Fingerprint) -> PathBuf {
        self.folder.path("partials").join(stage.to_string())
    }

    /// `None` if the sums are damaged, and must be made again by [`Self::salvage`].
    pub fn progress(&mut self, stage: Fingerprint) -> Result<Option<Progress>, StoreError> {
        while self.garbage.contains(&stage) {
            self.delete_some()?;
        }
        let mut progress = Progress::default();
        for item in self.database.scan(tagged(stage, INTERVAL)) {
            let Some(units) = item?.read::<Range<u64>>().filter(|units| !units.is_empty()) else {
                return Ok(None);
            };
            progress.done.insert(units);
        }
        for item in self.database.scan(tagged(stage, TALLY)) {
            let Some((author, tally)) = item?.read::<(Author, Tally)>() else { return Ok(None) };
            progress.contributors.0.insert(author, tally);
        }
        progress.opinions = self.opinions(stage)?;
        Ok((progress.done.is_empty() == progress.contributors.0.is_empty()).then_some(progress))
    }

    fn opinions(&self, stage: Fingerprint) -> Result<Vec<Opinion>, StoreError> {
        let items = self.database.scan(tagged(stage, OPINION));
        items.filter_map(|item| item.map(|item| item.read()).transpose()).collect()
    }

    pub fn note(&mut self, stage: Fingerprint, progress: &mut Progress, opinion: Opinion) {
        self.database.put(opinion_key(stage, &opinion), &opinion);
        progress.opinions.push(opinion);
    }

    /// Makes a large partial durable in a file of its own.
    pub fn file(
        &self,
        stage: Fingerprint,
        record: Record,
        partial: Vec<u8>,
    ) -> Result<Entry, StoreError> {
        if partial.len() <= INLINE_BYTES {
            return Ok(Entry::Inline(record, partial));
        }
        self.write_file(stage, record.digest, &partial)?;
        Ok(Entry::Filed(record))
    }

    fn write_file(
        &self,
        stage: Fingerprint,
        digest: Digest,
        bytes: &[u8],
    ) -> Result<(), StoreError> {
        let partials = self.partials(stage);
        if !partials.exists() {
            std::fs::create_dir(&partials).writing(&partials)?;
            sync_parent(&partials)?;
        }
        self.folder.write(&partials.join(digest.to_string()), bytes)
    }

    pub fn keep(&mut self, stage: Fingerprint, progress: &mut Progress, entry: &Entry) {
        let (Entry::Inline(record, _) | Entry::Filed(record)) = entry else { return };
        *self.loose.entry(stage).or_default() += 1;
        let units = record.units.clone();
        let overlaps = |other: &Range<u64>| other.start < units.end && units.start < other.end;
        for opinion in progress.opinions.extract_if(.., |opinion| overlaps(&opinion.units)) {
            self.database.delete(&opinion_key(stage, &opinion));
        }
        if progress.done.contains(&units.end) {
            self.database.delete(&unit_key(stage, INTERVAL, units.end));
        }
        progress.done.insert(units.clone());
        let interval = progress.done.get(&units.start).unwrap_or(&units);
        self.database.put(unit_key(stage, INTERVAL, interval.start), interval);
        progress.contributors.count(record);
        self.put_record(stage, &progress.contributors, entry);
    }

    /// Names the checker of a record that had none, unless it has gone into a bundle.
    pub fn confirm(
        &mut self,
        stage: Fingerprint,
        contributors: &mut Contributors,
        confirmed: &Record,
    ) -> Result<(), StoreError> {
        let item = self.database.get(&unit_key(stage, RECORD, confirmed.units.start))?;
        let Some(mut entry) = item.and_then(|item| item.read()) else { return Ok(()) };
        if let Entry::Inline(record, _) | Entry::Filed(record) = &mut entry
            && record.checker.is_none()
            && record.is_same_result(confirmed)
        {
            record.checker.clone_from(&confirmed.checker);
            contributors.count_check(record);
            self.put_record(stage, contributors, &entry);
        }
        Ok(())
    }

    fn put_record(&mut self, stage: Fingerprint, contributors: &Contributors, entry: &Entry) {
        let (Entry::Inline(record, _) | Entry::Filed(record)) = entry else { return };
        for author in [Some(&record.author), record.checker.as_ref()].into_iter().flatten() {
            if let Some(tally) = contributors.0.get(author) {
                self.put_tally(stage, author, tally);
            }
        }
        self.database.put(unit_key(stage, RECORD, record.units.start), entry);
    }

    fn put_tally(&mut self, stage: Fingerprint, author: &Author, tally: &Tally) {
        self.database.put(key(stage, TALLY, author.0.as_bytes()), &(author, tally));
    }

    pub fn ledger(&self, stage: Fingerprint) -> Result<Ledger, StoreError> {
        let items = self.database.scan(tagged(stage, RECORD));
        let entries = items.map(|item| item.map(|item| (item.key.to_vec(), item.read())));
        Ok(Ledger { entries: entries.collect::<Result<_, _>>()?, partials: self.partials(stage) })
    }

    /// Drops the records that are not sound, and sums up the rest anew.
    pub fn salvage(
        &mut self,
        stage: Fingerprint,
        convicts: &Convicts,
    ) -> Result<Progress, StoreError> {
        let mut progress = Progress { opinions: self.opinions(stage)?, ..Progress::default() };
        let unsound = self.ledger(stage)?.read(convicts, |record, _| {
            progress.done.insert(record.units.clone());
            progress.contributors.count(record);
            Ok(())
        })?;
        unsound.iter().for_each(|key| self.database.delete(key));
        for tag in [INTERVAL, TALLY] {
            for item in self.database.scan(tagged(stage, tag)) {
                self.database.delete(&item?.key);
            }
        }
        for interval in progress.done.iter() {
            self.database.put(unit_key(stage, INTERVAL, interval.start), interval);
        }
        for (author, tally) in &progress.contributors.0 {
            self.put_tally(stage, author, tally);
        }
        self.database.commit()?;
        Ok(progress)
    }

    /// Every stage of which anything is held.
    pub fn stages(&self) -> Result<BTreeSet<Fingerprint>, StoreError> {
        let filed = self.folder.list("partials", Fingerprint::from_hex)?;
        let mut stages: BTreeSet<_> = filed.into_iter().map(|(stage, _)| stage).collect();
        let mut from = Vec::new();
        while let Some(item) = self.database.scan(from..vec![u8::MAX; 18]).next().transpose()? {
            let stage = item.key.get(..16).and_then(Fingerprint::from_slice);
            stages.extend(stage);
            let after_its_stage = stage.map(|stage| key(stage, u8::MAX, &[]));
            from = after_its_stage.unwrap_or_default().max([&item.key[..], &[0]].concat());
        }
        Ok(stages)
    }

    /// Marks a stage's entries for [`Self::delete_some`].
    pub fn discard(&mut self, stage: Fingerprint) {
        self.loose.remove(&stage);
        self.garbage.push_back(stage);
    }

    pub fn has_garbage(&self) -> bool {
        !self.garbage.is_empty()
    }

    /// Intervals go first and tallies last, so [`Self::progress`] notices a deletion cut short.
    pub fn delete_some(&mut self) -> Result<(), StoreError> {
        let mut allowance = DELETIONS_AT_ONCE;
        while let Some(&stage) = self.garbage.front().filter(|_| allowance > 0) {
            let all = key(stage, 0, &[])..key(stage, u8::MAX, &[]);
            for item in self.database.scan(all).take(allowance) {
                self.database.delete(&item?.key);
                allowance -= 1;
            }
            if allowance > 0 {
                self.folder.remove(&self.partials(stage))?;
                self.garbage.pop_front();
            }
        }
        self.database.commit()
    }

    /// If all that the index holds is garbage, gives its space back at once.
    pub fn shrink(&mut self) -> Result<(), StoreError> {
        let is_large = size_of(&self.folder.path("index")) > SMALL_INDEX_BYTES;
        if is_large
            && !self.folder.is_read_only()
            && self.stages()?.iter().all(|stage| self.garbage.contains(stage))
        {
            self.database.start_afresh()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
