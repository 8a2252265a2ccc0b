//! What was computed, from what, and by whom. These types are part of the stored format.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use gamesweep_census::{Stage, StageKey};
use serde::{Deserialize, Serialize};

use crate::ids::{Author, Digest, Fingerprint, LeaseId, StageId, TopicId};

/// A finished stage's output, as a later stage reads it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub stage: StageId,
    pub digest: Digest,
    pub length: u64,
}

/// The hints that a stage's shards may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Topic {
    pub id: TopicId,
    /// [`Convicts::era`]. A wrong hint may have reached any shard, so with a conviction the
    /// fingerprint changes, and all unfinished work that could take hints begins again.
    pub era: u64,
}

/// All that is needed to compute a stage, or to compute it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    pub key: StageKey,
    pub title: String,
    pub units: u64,
    pub grain: u64,
    pub inputs: Vec<Input>,
    pub advice: String,
    pub affinity: Option<String>,
    pub topic: Option<Topic>,
}

impl Definition {
    /// `era` is [`Convicts::era`].
    pub fn of(stage: Stage, inputs: Vec<Input>, era: u64) -> Self {
        let Stage { key, title, units, grain, advice, affinity, topic, .. } = stage;
        let topic = topic.map(|name| Topic { id: TopicId::of(name.as_bytes()), era });
        Self { key, title, units, grain, inputs, advice: advice.0, affinity, topic }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let mut bytes = StageId::from(&self.key).0.to_vec();
        bytes.extend(self.units.to_le_bytes());
        bytes.extend(self.inputs.iter().flat_map(|input| input.digest.0));
        bytes.extend(self.topic.iter().flat_map(|topic| topic.era.to_le_bytes()));
        Fingerprint::of(&bytes)
    }
}

/// An accepted shard. A stage's records are its ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub units: Range<u64>,
    pub digest: Digest,
    pub author: Author,
    /// Who got the same digest a second time: another worker, or the author from cold caches.
    pub checker: Option<Author>,
    pub microseconds: u64,
}

impl Record {
    /// Whether a worker other than its author has checked it.
    pub fn is_confirmed(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| *checker != self.author)
    }

    pub fn is_same_result(&self, other: &Self) -> bool {
        (&self.units, self.digest, &self.author) == (&other.units, other.digest, &other.author)
    }

    /// A record stands as long as one of those who computed it is not known to miscalculate.
    pub fn is_trusted(&self, convicts: &Convicts) -> bool {
        !convicts.contains(&self.author)
            || self.checker.as_ref().is_some_and(|checker| !convicts.contains(checker))
    }
}

/// One result for a shard that is being checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opinion {
    pub units: Range<u64>,
    pub digest: Digest,
    pub author: Author,
    /// Tells a second computation from a repeated message.
    pub lease: LeaseId,
    pub microseconds: u64,
}

/// An accepted result that is to be computed again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub definition: Arc<Definition>,
    pub record: Record,
    /// The later opinions on it, if the first of them differed.
    pub dispute: Vec<Opinion>,
}

impl Check {
    pub fn of(definition: &Arc<Definition>, record: Record) -> Self {
        Self { definition: Arc::clone(definition), record, dispute: Vec::new() }
    }
}

/// One author's part in a ledger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub shards: u64,
    pub microseconds: u64,
    pub checked_shards: u64,
    pub checked_microseconds: u64,
    /// Its shards that another author checked.
    pub confirmed_shards: u64,
    /// Shards of other authors that it checked.
    pub confirmations: u64,
}

impl Tally {
    /// The microseconds of work that are still to be checked, for this share of all to be.
    pub fn shortfall(&self, share: f64) -> u64 {
        ((self.microseconds as f64 * share).ceil() as u64).saturating_sub(self.checked_microseconds)
    }

    fn add(&mut self, other: &Self) {
        self.shards = self.shards.saturating_add(other.shards);
        self.microseconds = self.microseconds.saturating_add(other.microseconds);
        self.checked_shards = self.checked_shards.saturating_add(other.checked_shards);
        self.checked_microseconds =
            self.checked_microseconds.saturating_add(other.checked_microseconds);
        self.confirmed_shards = self.confirmed_shards.saturating_add(other.confirmed_shards);
        self.confirmations = self.confirmations.saturating_add(other.confirmations);
    }
}

/// A ledger summed by author.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contributors(pub BTreeMap<Author, Tally>);

impl Contributors {
    pub fn count(&mut self, record: &Record) {
        let work =
            Tally { shards: 1, microseconds: record.microseconds.max(1), ..Tally::default() };
        self.0.entry(record.author.clone()).or_default().add(&work);
        self.count_check(record);
    }

    /// For a record that was counted before it had a checker.
    pub fn count_check(&mut self, record: &Record) {
        let Some(checker) = &record.checker else { return };
        self.0.entry(record.author.clone()).or_default().add(&Tally {
            checked_shards: 1,
            checked_microseconds: record.microseconds.max(1),
            confirmed_shards: record.is_confirmed().into(),
            ..Tally::default()
        });
        if record.is_confirmed() {
            self.0.entry(checker.clone()).or_default().confirmations += 1;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (author, tally) in &other.0 {
            match self.0.get_mut(author) {
                Some(known) => known.add(tally),
                None => _ = self.0.insert(author.clone(), *tally),
            }
        }
    }

    /// The same work, if it only gave hints, so that its own checks showed nothing.
    pub fn as_hinting(&self, is_checked: bool) -> Self {
        let recount = |&Tally { shards, microseconds, .. }: &Tally| Tally {
            shards,
            microseconds,
            checked_shards: if is_checked { shards } else { 0 },
            checked_microseconds: if is_checked { microseconds } else { 0 },
            ..Tally::default()
        };
        Self(self.0.iter().map(|(author, tally)| (author.clone(), recount(tally))).collect())
    }

    pub fn total(&self) -> Tally {
        let mut total = Tally::default();
        self.0.values().for_each(|tally| total.add(tally));
        total
    }

    /// False whenever the ledger may hold a record that is not [`Record::is_trusted`].
    pub fn are_trusted(&self, convicts: &Convicts) -> bool {
        let involved: Vec<_> = self.0.iter().filter(|(who, _)| convicts.contains(who)).collect();
        involved.iter().all(|(author, tally)| {
            let may_rest_on_a_convict =
                involved.iter().any(|(other, tally)| other != author && tally.confirmations > 0);
            tally.shards == 0 || (tally.confirmed_shards == tally.shards && !may_rest_on_a_convict)
        })
    }
}

/// The authors that were outvoted. They are held by hash, as the store's file names give them.
#[derive(Clone, Debug, Default)]
pub struct Convicts(pub BTreeSet<Digest>);

impl Convicts {
    pub fn name(author: &Author) -> Digest {
        Digest::of(author.0.as_bytes())
    }

    /// It rises with each conviction.
    pub fn era(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn insert(&mut self, author: &Author) -> bool {
        self.0.insert(Self::name(author))
    }

    pub fn contains(&self, author: &Author) -> bool {
        !self.0.is_empty() && self.0.contains(&Self::name(author))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trusted_tally_hides_no_untrusted_record() {
        let mut random = fastrand::Rng::with_seed(1);
        let authors = ["a", "b", "c"].map(|name| Author::new(name, "m"));
        let mut trusted_despite_a_convict = 0;
        for _ in 0..2000 {
            let mut convicts = Convicts::default();
            authors.iter().filter(|_| random.bool()).for_each(|who| _ = convicts.insert(who));
            let records: Vec<_> = (0..3)
                .map(|unit| Record {
                    units: unit..unit + 1,
                    digest: Digest::of(&[]),
                    author: authors[random.usize(..3)].clone(),
                    checker: authors.get(random.usize(..4)).cloned(),
                    microseconds: 1,
                })
                .collect();
            let mut contributors = Contributors::default();
            records.iter().for_each(|record| contributors.count(record));
            if contributors.are_trusted(&convicts) {
                assert!(records.iter().all(|record| record.is_trusted(&convicts)));
                let has_convict = records.iter().any(|record| convicts.contains(&record.author));
                trusted_despite_a_convict += u32::from(has_convict);
            }
        }
        assert!(trusted_despite_a_convict > 0);
    }
}
