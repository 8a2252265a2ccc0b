//! Containers that reserve their memory from a budget before they allocate it.
//!
//! One [`Reservation`] can cover many containers, if they grow through its methods.

use std::hash::{BuildHasher, Hash};
use std::ops::{Deref, DerefMut};

use hashbrown::HashTable;

use crate::budget::{Budget, Reservation, Stop};
use crate::huge_pages::ask_for_huge_pages;

pub type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// The hash for a [`HashTable`].
#[inline]
pub fn hash(key: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(key)
}

#[doc(hidden)]
impl Reservation {
    /// Covers `bytes` more.
    pub fn add(&mut self, bytes: usize) -> Result<(), Stop> {
        self.resize(self.bytes().saturating_add(bytes as u64))
    }

    /// While items move from an old block to a new one, both exist. `grow` says if it succeeded.
    #[cold]
    fn replace(&mut self, old: usize, new: usize, grow: impl FnOnce() -> bool) -> Result<(), Stop> {
        let before = self.bytes();
        self.add(new)?;
        if !grow() {
            self.resize(before)?;
            return Err(Stop::OutOfMemory { needed: new as u64, limit: before });
        }
        self.resize(self.bytes().saturating_sub(old as u64))
    }

    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() < more { self.grow(items, more) } else { Ok(()) }
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let (length, size) = (items.len(), size_of::<T>());
        let capacity = (length + more).max(length + length / 2).max(128 / size);
        self.replace(items.capacity() * size, capacity.saturating_mul(size), || {
            items.try_reserve_exact(capacity - length).is_ok()
        })?;
        ask_for_huge_pages(items.spare_capacity_mut());
        Ok(())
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
            self.replace(old, doubled::<(K, V)>(old), || map.try_reserve(1).is_ok())?;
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
            self.replace(old, doubled::<T>(old), || table.try_reserve(1, &hasher).is_ok())?;
        }
        table.insert_unique(hasher(&item), item, hasher);
        Ok(())
    }
}

/// A bound on the next size of a hash table, which doubles and starts with at most 16 buckets.
fn doubled<T>(bytes: usize) -> usize {
    (2 * bytes).max(16 * (size_of::<T>() + 2))
}

/// A vector whose capacity is reserved.
pub struct Metered<T> {
    items: Vec<T>,
    reserved: Reservation,
}

impl<T> Metered<T> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { items: Vec::new(), reserved: budget.reserve(0)? })
    }

    pub fn filled(item: T, length: usize, budget: &Budget) -> Result<Self, Stop>
    where
        T: Copy,
    {
        let mut filled = Self::new(budget)?;
        filled.make_room(length)?;
        filled.items.resize(length, item);
        Ok(filled)
    }

    pub fn of_defaults(length: usize, budget: &Budget) -> Result<Self, Stop>
    where
        T: Default,
    {
        let mut filled = Self::new(budget)?;
        filled.lengthen(length)?;
        Ok(filled)
    }

    /// Adds default items, until there are `length`.
    pub fn lengthen(&mut self, length: usize) -> Result<(), Stop>
    where
        T: Default,
    {
        self.make_room(length.saturating_sub(self.items.len()))?;
        self.items.resize_with(length.max(self.items.len()), T::default);
        Ok(())
    }

    #[inline]
    pub fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        self.reserved.make_room(&mut self.items, more)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        self.reserved.push(&mut self.items, item)
    }

    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<(), Stop>
    where
        T: Copy,
    {
        self.make_room(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    /// Gives the memory back to the budget, and the items to the caller.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }
}

impl<T> Deref for Metered<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Metered<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
