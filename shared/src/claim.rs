//! One reservation for many containers, which grows before they do.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;

use crate::budget::{Budget, Reservation, Stop};

pub type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// The hash for a [`HashTable`].
#[inline]
pub fn hash(key: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(key)
}

/// Covers the containers that grow through it, until it is dropped.
#[derive(Debug)]
pub struct Claim(Reservation);

impl Claim {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        budget.reserve(0).map(Self)
    }

    /// Covers `bytes` more.
    pub fn add(&mut self, bytes: usize) -> Result<(), Stop> {
        self.0.resize(self.0.bytes().saturating_add(bytes as u64))
    }

    pub fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    /// While items move from an old block to a new one, both exist.
    #[cold]
    fn replace(&mut self, old: usize, new: usize, grow: impl FnOnce()) -> Result<(), Stop> {
        self.add(new)?;
        grow();
        self.0.resize(self.0.bytes().saturating_sub(old as u64))
    }

    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let (length, old) = (items.len(), items.capacity());
        if old - length >= more {
            return Ok(());
        }
        let (new, size) = ((length + more).max(old + old / 2).max(16), size_of::<T>());
        self.replace(old * size, new.saturating_mul(size), || items.reserve_exact(new - length))
    }

    #[inline]
    pub fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Stop> {
        self.make_room(items, 1)?;
        items.push(item);
        Ok(())
    }

    #[inline]
    pub fn insert<K: Hash + Eq, V>(
        &mut self,
        map: &mut Map<K, V>,
        key: K,
        value: V,
    ) -> Result<(), Stop> {
        if map.len() == map.capacity() {
            let old = map.allocation_size();
            self.replace(old, doubled::<(K, V)>(old), || map.reserve(1))?;
        }
        map.insert(key, value);
        Ok(())
    }

    /// Adds an item that the table does not hold.
    #[inline]
    pub fn insert_unique<T>(
        &mut self,
        table: &mut HashTable<T>,
        item: T,
        hasher: impl Fn(&T) -> u64,
    ) -> Result<(), Stop> {
        if table.len() == table.capacity() {
            let old = table.allocation_size();
            self.replace(old, doubled::<T>(old), || table.reserve(1, &hasher))?;
        }
        table.insert_unique(hasher(&item), item, hasher);
        Ok(())
    }
}

/// A bound on the next size of a hash table, which doubles and starts with at most 16 buckets.
fn doubled<T>(bytes: usize) -> usize {
    (2 * bytes).max(16 * (size_of::<T>() + 2))
}
