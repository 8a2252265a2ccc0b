//! The positions that a search has solved, within whatever memory there is.
//!
//! Each genus has a table of its own, so growing copies a small part of the whole. When memory is
//! short, N-positions are forgotten first: there are ten times as many, and each follows again from
//! a P-position by a few look-ups.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use super::genus_table::GenusTable;
use super::key::{Key, P};
use crate::budget::{Budget, Stop};
use crate::mask::Mask;

const LEAST_SLOTS: usize = 8;

#[derive(Default)]
pub struct Memo {
    by_genus: Mutex<Vec<Arc<GenusTable>>>,
    /// How often a table has been replaced.
    edition: AtomicU64,
    /// Held by the one thread that is replacing tables.
    replacing: Mutex<()>,
}

/// One thread's hold on the tables. What it adds to one that has been replaced is lost.
pub struct View<'a> {
    memo: &'a Memo,
    budget: &'a Budget,
    by_genus: Vec<Arc<GenusTable>>,
    edition: u64,
}

impl Memo {
    fn tables(&self) -> MutexGuard<'_, Vec<Arc<GenusTable>>> {
        self.by_genus.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn view<'a>(&'a self, budget: &'a Budget) -> View<'a> {
        View { memo: self, budget, by_genus: Vec::new(), edition: 0 }
    }
}

impl View<'_> {
    /// Call it before any position of this genus is met.
    pub fn admit(&mut self, genus: u32) {
        if self.by_genus.len() <= genus as usize {
            let mut tables = self.memo.tables();
            let missing = tables.len() as u32..=genus;
            tables.extend(missing.map(|genus| Arc::new(GenusTable::empty(genus))));
            self.by_genus.clone_from(&tables);
        }
    }

    pub fn refresh(&mut self) {
        let edition = self.memo.edition.load(Relaxed);
        if std::mem::replace(&mut self.edition, edition) != edition {
            self.by_genus.clone_from(&self.memo.tables());
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, genus: u32, hash: u64) {
        self.by_genus[genus as usize].prefetch(hash);
    }

    /// If the position is solved: a winning move, if it has one.
    #[inline(always)]
    pub fn get<M: Mask>(&self, key: &Key<M>) -> Option<Option<u32>> {
        let value =
            self.by_genus[key.genus as usize].value(key.hash, |index| key.entry.word(index));
        (value > 0).then_some((value != P).then_some(value as u32))
    }

    #[inline(always)]
    pub fn insert(
        &mut self,
        genus: u32,
        hash: u64,
        word: impl Fn(usize) -> u64,
    ) -> Result<(), Stop> {
        let table = &self.by_genus[genus as usize];
        let is_stored = table.insert(hash, &word);
        if table.is_crowded() {
            self.make_room(genus as usize, !is_stored)?;
            self.by_genus[genus as usize].insert(hash, &word);
        }
        Ok(())
    }

    /// While another thread is at it, this one goes on unless it `must_wait`.
    #[cold]
    fn make_room(&mut self, genus: usize, must_wait: bool) -> Result<(), Stop> {
        let _replacing = loop {
            match self.memo.replacing.try_lock() {
                Ok(guard) => break guard,
                Err(TryLockError::Poisoned(guard)) => break guard.into_inner(),
                Err(TryLockError::WouldBlock) if !must_wait => return Ok(()),
                Err(TryLockError::WouldBlock) => {
                    // Its hold on old tables may be what the other is short of.
                    self.refresh();
                    self.budget.advance(1)?;
                    std::thread::yield_now();
                }
            }
        };
        self.refresh();
        while self.by_genus[genus].is_crowded() && !self.grow(genus) && self.forget() {
            self.budget.advance(1)?;
        }
        Ok(())
    }

    fn replace(&mut self, genus: usize, table: GenusTable) {
        self.memo.tables()[genus] = Arc::new(table);
        self.memo.edition.fetch_add(1, Relaxed);
        self.refresh();
    }

    /// Says whether there was room. An eighth is left for copying, and for other shards.
    fn grow(&mut self, genus: usize) -> bool {
        let table = &self.by_genus[genus];
        let room = (self.budget.memory_limit() / 8 * 7).saturating_sub(self.budget.memory_used());
        let slots = (table.slots + table.slots / 2).max(LEAST_SLOTS);
        let larger = (table.bytes(slots - table.slots) <= room)
            .then(|| table.copy(slots, |_, _| true, self.budget).ok());
        larger.flatten().map(|larger| self.replace(genus, larger)).is_some()
    }

    /// Shrinks the table that gives the most for the least loss. Says whether there was one.
    fn forget(&mut self) -> bool {
        let needed = |table: &GenusTable| (table.p_positions() * 3 / 2).max(LEAST_SLOTS);
        let spare = |table: &GenusTable| table.bytes(table.slots.saturating_sub(needed(table)));
        let tables = || self.by_genus.iter().enumerate().filter(|it| it.1.slots > LEAST_SLOTS);
        let roomy =
            tables().filter(|it| 2 * needed(it.1) < it.1.slots).max_by_key(|it| spare(it.1));
        let largest = tables().max_by_key(|it| it.1.bytes(it.1.slots));
        // One that frees little is not worth it.
        let roomy =
            roomy.zip(largest).filter(|(it, most)| 16 * spare(it.1) > most.1.bytes(most.1.slots));
        let (genus, smaller) = match (roomy, largest) {
            (Some(((genus, table), _)), _) => {
                (genus, table.copy(needed(table), |_, value| value == P, self.budget))
            }
            (_, Some((genus, table))) => {
                let keeps = |hash: u64, value| value == P && hash >> (self.edition % 32) & 1 == 0;
                (genus, table.copy((table.slots / 2).max(LEAST_SLOTS), keeps, self.budget))
            }
            _ => return false,
        };
        self.replace(genus, smaller.unwrap_or_else(|_| GenusTable::empty(genus as u32)));
        true
    }
}
