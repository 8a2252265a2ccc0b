//! The values of regions that fit in a square of 8.
//!
//! Solving is bound by the wait for this table's memory. Unlike a library's map, it costs one
//! cache line a lookup, and can fetch the lines for all of a region's options at once.

use crate::budget::{Budget, Reservation, Stop};
use crate::huge_pages::ask_for_huge_pages;
use crate::partizan::Value;

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Slot {
    /// No region is empty, so 0 marks a vacant slot.
    name: u64,
    /// The value and its negative.
    values: [Value; 2],
}

const VACANT: Slot = Slot { name: 0, values: [Value::ZERO; 2] };

/// Open addressing with linear probing.
pub struct RegionValues {
    slots: Vec<Slot>,
    filled: usize,
    reserved: Reservation,
}

impl RegionValues {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { slots: vec![VACANT; 64], filled: 0, reserved: budget.reserve(0)? })
    }

    #[inline]
    fn home(&self, name: u64) -> usize {
        ((u128::from(crate::memory::hash(name)) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that holds a name, or the vacant one where it belongs.
    #[inline]
    fn find(&self, name: u64) -> usize {
        let mut index = self.home(name);
        while ![name, 0].contains(&self.slots[index].name) {
            index = if index + 1 == self.slots.len() { 0 } else { index + 1 };
        }
        index
    }

    /// No branch waits for these reads, so the processor makes them side by side.
    #[inline]
    pub fn fetch(&self, names: impl Iterator<Item = u64>) {
        std::hint::black_box(names.fold(0, |any, name| any ^ self.slots[self.home(name)].name));
    }

    #[inline]
    pub fn get(&self, name: u64) -> Option<[Value; 2]> {
        let slot = &self.slots[self.find(name)];
        (slot.name != 0).then_some(slot.values)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, [Value; 2])> {
        self.slots.iter().filter(|slot| slot.name != 0).map(|slot| (slot.name, slot.values))
    }

    pub fn bytes(&self) -> u64 {
        self.reserved.bytes()
    }

    #[inline]
    pub fn insert(&mut self, name: u64, values: [Value; 2]) -> Result<(), Stop> {
        if 4 * self.filled >= 3 * self.slots.len() {
            self.double()?;
        }
        let index = self.find(name);
        self.filled += usize::from(self.slots[index].name == 0);
        self.slots[index] = Slot { name, values };
        Ok(())
    }

    #[cold]
    fn double(&mut self) -> Result<(), Stop> {
        let (length, bytes) = (self.slots.len(), size_of_val(&self.slots[..]) as u64);
        self.reserved.resize(3 * bytes)?;
        let mut slots = Vec::with_capacity(2 * length);
        ask_for_huge_pages(slots.spare_capacity_mut());
        slots.resize(2 * length, VACANT);
        for slot in std::mem::replace(&mut self.slots, slots) {
            if slot.name != 0 {
                let index = self.find(slot.name);
                self.slots[index] = slot;
            }
        }
        self.reserved.resize(2 * bytes)
    }
}
