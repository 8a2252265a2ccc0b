//! `--check`: choosing which results are computed again, and keeping to what that may cost.
//!
//! While a sweep runs, a result is checked if its author's checked time has fallen below the share.
//! When no stage is left, the ledgers show what is still owed, and that is drawn from them. All
//! times here are in microseconds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use gamesweep_census::{Claim, Stage};

use super::checks::CHECKS_AT_ONCE;
use super::state::{Requester, Sampling};
use super::{Keeper, SweepView};
use crate::ids::{AttemptId, Author, Digest, Fingerprint, StageId, SweepId};
use crate::panics;
use crate::provenance::{Check, Definition, Record, Tally};
use crate::store::{Hint, StageFile, StoreError};

/// Checks may cost twice their share and a second, less what passes before a late one is stopped.
const COST_FOR_A_SHARE: f64 = 2.0;
const SPARE_TIME: u64 = 850_000;
/// About what it takes to grant and deliver a shard.
const OVERHEAD: u64 = 2_000;

fn kind(check: &Check) -> &str {
    check.definition.key.parts().map_or("", |(name, ..)| name)
}

fn place(check: &Check) -> (StageId, u64) {
    (StageId::from(&check.definition.key), check.record.units.start)
}

impl Sampling {
    /// A share of 1 means all, whatever that costs.
    fn time_left(&self, share: f64) -> u64 {
        let allowed = (COST_FOR_A_SHARE * share * self.computed as f64) as u64;
        if share >= 1.0 {
            u64::MAX
        } else {
            allowed.saturating_add(SPARE_TIME).saturating_sub(self.spent)
        }
    }

    /// The share may have been raised, so what was too dear gets another try.
    pub fn forget_given_up(&mut self) {
        self.given_up.clear();
    }

    fn expected_cost(&self, check: &Check) -> u64 {
        let dear = self.dear_kinds.get(kind(check)).map_or(0, |time| time.saturating_mul(2));
        check.record.microseconds.saturating_add(OVERHEAD).max(dear)
    }
}

impl Keeper {
    fn share(&self, sweep: SweepId) -> f64 {
        self.sweeps.get(&sweep).map_or(0.0, |view| view.record.check)
    }

    /// Says whether there was time for it.
    fn begin_sample(&mut self, sweep: SweepId, check: Check) -> bool {
        let (requester, share) = (Requester::Sweep(sweep), self.share(sweep));
        let sampling = self.samplings.entry(sweep).or_default();
        let (mut left, mut running) = (sampling.time_left(share), 0);
        for other in self.checks.of(requester) {
            let to_come = other.check.record.microseconds.saturating_sub(other.spent);
            (left, running) = (left.saturating_sub(to_come), running + 1);
        }
        // One that runs long must leave time for others.
        let cost = sampling.expected_cost(&check);
        let limit = cost.saturating_mul(2).saturating_add(left / 2);
        cost <= left && running < CHECKS_AT_ONCE && self.begin_check(requester, check, limit)
    }

    /// A result has been accepted.
    pub(super) fn sample_result(
        &mut self,
        sweep: SweepId,
        definition: &Arc<Definition>,
        record: Record,
    ) {
        let (share, time) = (self.share(sweep), record.microseconds.max(1));
        let sampling = self.samplings.entry(sweep).or_default();
        sampling.computed = sampling.computed.saturating_add(time);
        let mut tally = sampling.authors.get(&record.author).copied().unwrap_or_default();
        tally.microseconds = tally.microseconds.saturating_add(time);
        let author = record.author.clone();
        if record.checker.is_some()
            || tally.shortfall(share) > 0 && self.begin_sample(sweep, Check::of(definition, record))
        {
            tally.checked_microseconds = tally.checked_microseconds.saturating_add(time);
        }
        self.samplings.entry(sweep).or_default().authors.insert(author, tally);
    }

    /// A shard has taken a hint. In the sweep's share of hints, one of the facts is checked.
    pub(super) fn sample_hint(&mut self, stage: Fingerprint, Hint { place, author, data }: Hint) {
        let (Some(&sweep), Some(open)) = (self.samplers.get(&stage), self.open.get(&stage)) else {
            return;
        };
        let (share, Definition { key, topic: Some(topic), .. }) =
            (self.share(sweep), &*open.definition)
        else {
            return;
        };
        let hints = &mut self.samplings.entry(sweep).or_default().hints;
        let (last, count) = hints.entry((topic.id, author.clone())).or_default();
        // At a share of 1, no answer rests on a hint: each is computed again without them.
        if place <= *last || share >= 1.0 {
            return;
        }
        (*last, *count) = (place, *count + 1);
        let due = |hints: u64| (hints as f64 * share).ceil();
        let claim = || self.catalog.kind(key).ok()?.claim(key, &data, fastrand::u64(..));
        if due(*count) > due(*count - 1)
            && let Ok(Some(Claim { stage, output, microseconds })) = panics::contain(claim)
        {
            let (units, digest) = (0..stage.units, Digest::of(&output));
            let record = Record { units, digest, author, checker: None, microseconds };
            let definition =
                Definition::of(Stage { topic: None, ..stage }, Vec::new(), self.finished.era);
            self.begin_sample(sweep, Check::of(&definition.into(), record));
        }
    }

    pub(super) fn charge(&mut self, attempt: AttemptId, time: Duration) {
        if let Some(running) = self.checks.running.get_mut(&attempt)
            && let Requester::Sweep(sweep) = running.requester
        {
            running.spent += time.as_micros() as u64;
            self.samplings.entry(sweep).or_default().spent += time.as_micros() as u64;
        }
    }

    /// Leaves a sample unchecked, unless it is in dispute.
    pub(super) fn give_up(&mut self, attempt: AttemptId) -> Result<(), StoreError> {
        if self.checks.running.get(&attempt).is_some_and(|it| it.check.dispute.is_empty())
            && let Some(running) = self.end_check(attempt)?
            && let Requester::Sweep(sweep) = running.requester
        {
            let (check, sampling) = (running.check, self.samplings.entry(sweep).or_default());
            tracing::debug!(stage = check.definition.title, "gave up a check");
            sampling.given_up.insert(place(&check));
            if running.spent > running.limit {
                sampling.dear_kinds.insert(kind(&check).into(), running.spent);
            }
            if let Some(Tally { checked_microseconds, .. }) =
                sampling.authors.get_mut(&check.record.author)
            {
                *checked_microseconds =
                    checked_microseconds.saturating_sub(check.record.microseconds.max(1));
            }
        }
        Ok(())
    }

    /// Gives up the samples that cost too much, and sees to the sweeps that have only checks left.
    pub(super) fn advance_sampling(&mut self) -> Result<(), StoreError> {
        let too_dear = self.checks.picked(|running| {
            let Requester::Sweep(sweep) = running.requester else { return false };
            let left = self.samplings.get(&sweep).map(|it| it.time_left(self.share(sweep)));
            left == Some(0) || running.spent > running.limit && self.share(sweep) < 1.0
        });
        too_dear.into_iter().try_for_each(|attempt| self.give_up(attempt))?;
        let owing =
            self.sweeps.values().filter(|it| it.is_over() && !it.has_ended() && it.is_active());
        let owing = Vec::from_iter(owing.map(|view| view.id));
        owing.into_iter().try_for_each(|sweep| self.check_what_is_owed(sweep))
    }

    fn check_what_is_owed(&mut self, sweep: SweepId) -> Result<(), StoreError> {
        loop {
            let mut running = self.checks.of(Requester::Sweep(sweep)).count();
            while running < CHECKS_AT_ONCE
                && let Some(check) = self.samplings.entry(sweep).or_default().waiting.pop()
            {
                let its_place = place(&check);
                if self.begin_sample(sweep, check) {
                    running += 1;
                } else {
                    self.samplings.entry(sweep).or_default().given_up.insert(its_place);
                }
            }
            if running > 0 {
                return Ok(());
            }
            self.record_checkers()?;
            self.replan()?;
            let view = Arc::clone(&self.sweeps[&sweep]);
            if !view.is_over() {
                return Ok(());
            }
            let mut sampling = self.samplings.remove(&sweep).unwrap_or_default();
            sampling.waiting = self.draw(&view, &mut sampling);
            if sampling.waiting.is_empty() {
                return self.conclude(sweep);
            }
            sampling.waiting.reverse();
            self.samplings.insert(sweep, sampling);
        }
    }

    /// Enough records to bring each author up to the share, as far as there is time.
    fn draw(&self, view: &SweepView, sampling: &mut Sampling) -> Vec<Check> {
        let (Ok(plan), share) = (&view.plan, view.record.check) else { return Vec::new() };
        let (tallies, total) = (&plan.contributors.0, plan.contributors.total());
        // Earlier coordinators may have done some of the work, and of the checks.
        sampling.computed = sampling.computed.max(total.microseconds);
        let paid_for = total.checked_microseconds.min((total.microseconds as f64 * share) as u64);
        sampling.spent = sampling.spent.max(paid_for);
        let owed = tallies.iter().map(|(author, tally)| (author, tally.shortfall(share)));
        let mut owed: BTreeMap<_, _> = owed.filter(|&(_, time)| time > 0).collect();
        let files = view.finished().iter().filter_map(|&stage| self.finished.get(stage));
        let mut checks = Vec::from_iter(files.flat_map(|file| self.unchecked_in(file, &owed)));
        checks.retain(|check| !sampling.given_up.contains(&place(check)));
        // At random, weighted by time. Those that are more than is owed come last, the least first.
        checks.sort_by_cached_key(|Check { record, .. }| match record.microseconds.max(1) {
            time if time > owed[&record.author] => (true, time),
            time => (false, (-(1.0 - fastrand::f64()).ln() / time as f64).abs().to_bits()),
        });
        // Before all others comes one of each author that has never been checked.
        let mut seen = BTreeSet::new();
        let (first, others): (Vec<_>, Vec<_>) =
            checks.into_iter().partition(|Check { record, .. }| {
                tallies[&record.author].checked_shards == 0 && seen.insert(record.author.clone())
            });
        let mut left = sampling.time_left(share);
        let is_drawn = |check: &Check| {
            let (Some(owed), cost) =
                (owed.get_mut(&check.record.author), sampling.expected_cost(check))
            else {
                return false;
            };
            let is_drawn = *owed > 0 && cost <= left;
            if is_drawn {
                (*owed, left) =
                    (owed.saturating_sub(check.record.microseconds.max(1)), left - cost);
            }
            is_drawn
        };
        first.into_iter().chain(others).filter(is_drawn).collect()
    }

    /// A file that cannot be read gives none. Whoever needs its output will find out why.
    fn unchecked_in(&self, file: &StageFile, owed: &BTreeMap<&Author, u64>) -> Vec<Check> {
        let definition = &file.summary.definition;
        let mut tallies = file.summary.contributors.0.iter();
        if !tallies.any(|(author, it)| it.checked_shards < it.shards && owed.contains_key(author))
            || self.catalog.is_retired(&definition.key)
            || self.catalog.kind(&definition.key).is_err()
        {
            return Vec::new();
        }
        let (definition, mut records) =
            (Arc::new(definition.clone()), file.ledger().unwrap_or_default());
        records.retain(|record| record.checker.is_none() && owed.contains_key(&record.author));
        records.into_iter().map(|record| Check::of(&definition, record)).collect()
    }
}
