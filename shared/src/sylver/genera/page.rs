//! The stored form of P-positions, which is searched where it lies, with nothing to unpack.
//!
//! A page covers the positions of one genus, family and prefix. A position's *key* is its code
//! without the prefix. Keys have `key_bits` bits, and are scrambled by an odd multiplier, which is
//! one-to-one. The leading bits of the product name a bucket and are not stored, the next eight are
//! a tag, and the others are the rest. So membership is exact. Most searches fail, and nearly
//! all of those end at a Bloom filter, which reads one word. A P-position takes three bytes in all.
//!
//! | Bytes | Little-endian content |
//! |---|---|
//! | 4 | m, F, the length of the prefix, `key_bits` |
//! | 4 | the prefix |
//! | 4 | the number of positions |
//! | 4 | the number n of P-positions |
//! | 8 for each 6 of those, and 8 more | the filter |
//! | 4 for each bucket, and 4 more | how many keys come before the bucket, and lastly n |
//! | n | the tags, in order of the products |
//! | up to a multiple of 8 | the rests, packed |

use crate::cpu::{Cpu, prefetch};
use crate::mask::Mask;
use crate::mixing::MIXER;
use crate::semigroup::families::{Family, Prefix};

/// The largest genus of a census: a key has fewer bits than that, and a rest must fit seven bytes.
pub const MAX_GENUS: u32 = 56;

const HEADER: usize = 16;
const FILTER_MULTIPLIER: u64 = 0xd6e8_feb8_6659_fd93;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the page of P-positions at byte {0} is malformed")]
pub struct BadPage(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub family: Family,
    pub prefix: Prefix,
    pub positions: u32,
}

/// Where the keys of a page lie in the bytes of its genus.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// Shifted so that the product fills a word from the top.
    multiplier: u64,
    /// In words.
    filter_at: usize,
    filter_words: u32,
    count: u32,
    key_bits: u8,
    bucket_bits: u8,
    rest_bits: u8,
}

impl Page {
    /// Holds nothing.
    pub const MISSING: Self = Self::new(usize::MAX / 2, 1, 0);

    const fn new(at: usize, key_bits: u8, count: u32) -> Self {
        // Buckets hold 8 to 16 keys on average, so nearly all fit one comparison of 32 tags.
        let bucket_bits = (32 - count.saturating_sub(1).leading_zeros() as u8).saturating_sub(4);
        Self {
            multiplier: (MIXER >> (64 - key_bits) | 1) << (64 - key_bits),
            filter_at: (at + HEADER) / 8,
            filter_words: count / 6 + 1,
            count,
            key_bits,
            bucket_bits,
            rest_bits: key_bits.saturating_sub(bucket_bits + 8),
        }
    }

    pub fn count(&self) -> u64 {
        self.count.into()
    }

    pub fn start(&self) -> usize {
        8 * self.filter_at - HEADER
    }

    #[inline(always)]
    fn buckets_at(&self) -> usize {
        8 * (self.filter_at + self.filter_words as usize)
    }

    #[inline(always)]
    fn tags_at(&self) -> usize {
        self.buckets_at() + (4 << self.bucket_bits) + 4
    }

    #[inline(always)]
    fn rests_at(&self) -> usize {
        self.tags_at() + self.count as usize
    }

    fn end(&self) -> usize {
        let rests = (self.count as usize * usize::from(self.rest_bits)).div_ceil(8);
        (self.rests_at() + rests).next_multiple_of(8)
    }

    /// The bucket, the tag and the rest.
    #[inline(always)]
    fn split(&self, product: u64) -> (usize, u8, u64) {
        let turned = product.rotate_left(self.bucket_bits.into());
        let bucket = turned & u64::below(self.bucket_bits.into());
        (bucket as usize, (turned >> 56) as u8, turned << 8 >> 1 >> (63 - self.rest_bits))
    }

    /// The entries in a bucket.
    #[inline(always)]
    fn bucket(&self, bytes: &[u8], bucket: usize) -> (u32, u32) {
        let bounds = word_at(bytes, self.buckets_at() + 4 * bucket);
        (bounds as u32, (bounds >> 32) as u32)
    }

    #[inline(always)]
    fn rest(&self, bytes: &[u8], entry: u32) -> u64 {
        let bit = entry as usize * usize::from(self.rest_bits);
        word_at(bytes, self.rests_at() + bit / 8) >> (bit % 8) & u64::below(self.rest_bits.into())
    }

    /// Which word of the filter a key has, and the hash that chooses its bits in that word.
    #[inline(always)]
    fn filter_place(&self, key: u64) -> (usize, u64) {
        let scaled =
            u128::from(key.wrapping_mul(FILTER_MULTIPLIER)) * u128::from(self.filter_words);
        (self.filter_at + (scaled >> 64) as usize, scaled as u64)
    }

    /// Asks for a key's word of the filter from memory.
    #[inline(always)]
    pub(super) fn filter_test<'a>(&self, words: &'a [[u8; 8]], key: u64) -> FilterTest<'a> {
        let (at, hash) = self.filter_place(key);
        let word = words.get(at).unwrap_or(&[0; 8]);
        prefetch(word, 0);
        FilterTest { word, hash }
    }

    /// Asks for what [`Page::contains`] will read, on the guess that the buckets are of one size.
    #[inline(always)]
    pub(super) fn prefetch(&self, bytes: &[u8], key: u64) {
        let product = key.wrapping_mul(self.multiplier);
        let entry = (((product >> 32) * self.count()) >> 32) as usize;
        prefetch(bytes, self.buckets_at() + 4 * self.split(product).0);
        prefetch(bytes, self.tags_at() + entry);
        prefetch(bytes, self.rests_at() + entry * usize::from(self.rest_bits) / 8);
    }

    #[inline(always)]
    pub(super) fn contains(&self, cpu: impl Cpu, bytes: &[u8], key: u64) -> bool {
        let (bucket, tag, rest) = self.split(key.wrapping_mul(self.multiplier));
        let (first, end) = self.bucket(bytes, bucket);
        let (at, size) = (self.tags_at() + first as usize, end.wrapping_sub(first));
        let mut found = false;
        match bytes.get(at..at + 32).and_then(<[u8]>::first_chunk) {
            Some(tags) if size <= 32 => {
                for place in (u64::from(cpu.find_byte(tags, tag)) & u64::below(size)).elements() {
                    found |= self.rest(bytes, first.wrapping_add(place)) == rest;
                }
            }
            // The bucket is overfull, or at the very end of the bytes.
            _ => {
                found = (first..end.min(self.count)).any(|entry| {
                    bytes[self.tags_at() + entry as usize] == tag && self.rest(bytes, entry) == rest
                });
            }
        }
        found & (key >> self.key_bits == 0)
    }

    /// In no useful order.
    #[inline(always)]
    pub fn for_each_key(self, bytes: &[u8], mut visit: impl FnMut(u64)) {
        let Self { key_bits, bucket_bits, rest_bits, .. } = self;
        let odd = self.multiplier >> (64 - key_bits);
        // Newton's iteration doubles the number of correct bits, from three.
        let improve =
            |guess: u64, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess)));
        let (inverse, padding) =
            ((0..5).fold(odd, improve), (bucket_bits + 8).saturating_sub(key_bits));
        for bucket in 0..1usize << bucket_bits {
            let (first, end) = self.bucket(bytes, bucket);
            for entry in first..end.min(self.count) {
                let tag = bytes[self.tags_at() + entry as usize];
                let stored = ((bucket as u64) << 8 | u64::from(tag)) << rest_bits;
                let product = (stored | self.rest(bytes, entry)) >> padding;
                visit(product.wrapping_mul(inverse) & u64::below(key_bits.into()));
            }
        }
    }

    /// Whether the buckets divide up the entries.
    pub fn is_sound(&self, bytes: &[u8]) -> bool {
        let mut buckets = (0..1 << self.bucket_bits).map(|bucket| self.bucket(bytes, bucket));
        let step = |so_far, (first, end)| (first == so_far && first <= end).then_some(end);
        buckets.try_fold(0, step) == Some(self.count)
    }
}

/// A quick test for a key, put off until its memory has arrived.
#[derive(Clone, Copy)]
pub struct FilterTest<'a> {
    word: &'a [u8; 8],
    hash: u64,
}

impl FilterTest<'_> {
    pub const BLANK: Self = Self { word: &[0; 8], hash: 0 };

    /// False for about 49 in 50 absent keys, and for none that is present.
    #[inline(always)]
    pub fn passes(self) -> bool {
        let word = u64::from_le_bytes(*self.word);
        let [first, second, third] = filter_bits(self.hash);
        word.wrapping_shr(first) & word.wrapping_shr(second) & word.wrapping_shr(third) & 1 == 1
    }
}

/// Each modulo 64.
#[inline(always)]
fn filter_bits(hash: u64) -> [u32; 3] {
    [(hash >> 58) as u32, (hash >> 52) as u32, (hash >> 46) as u32]
}

/// Bytes past the end read as zero.
#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    #[cold]
    #[inline(never)]
    fn near_the_end(bytes: &[u8], at: usize) -> u64 {
        let last = bytes.get(at..).unwrap_or_default();
        last.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    match bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        Some(word) => u64::from_le_bytes(*word),
        None => near_the_end(bytes, at),
    }
}

/// Appends a page of distinct keys to others.
pub fn write_page(header: Header, keys: &[u64], bytes: &mut Vec<u8>) {
    let Header { family, prefix, positions } = header;
    let key_bits = keys.iter().fold(1, |all, key| all | key).end() as u8;
    let count = keys.len() as u32;
    let page = Page::new(bytes.len(), key_bits, count);
    let mut products: Vec<u64> = keys.iter().map(|key| key.wrapping_mul(page.multiplier)).collect();
    products.sort_unstable();

    bytes.extend([
        family.multiplicity as u8,
        family.frobenius as u8,
        prefix.length as u8,
        key_bits,
    ]);
    bytes.extend(prefix.gaps.to_le_bytes());
    bytes.extend(positions.to_le_bytes());
    bytes.extend(count.to_le_bytes());
    bytes.resize(page.buckets_at(), 0);
    for (word, hash) in keys.iter().map(|&key| page.filter_place(key)) {
        for bit in filter_bits(hash) {
            bytes[8 * word + bit as usize % 64 / 8] |= 1 << (bit % 8);
        }
    }
    let mut sizes = vec![0u32; (1 << page.bucket_bits) + 1];
    products.iter().for_each(|&product| sizes[page.split(product).0] += 1);
    let mut before = 0u32;
    for size in sizes {
        bytes.extend(before.to_le_bytes());
        before += size;
    }
    bytes.extend(products.iter().map(|&product| page.split(product).1));
    // Each rest is written as a whole word, so there is a spare one at the end.
    bytes.resize(page.end() + 8, 0);
    for (entry, &product) in products.iter().enumerate() {
        let bit = entry * usize::from(page.rest_bits);
        let at = page.rests_at() + bit / 8;
        let word = u64::from(bytes[at]) | page.split(product).2 << (bit % 8);
        bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
    }
    bytes.truncate(page.end());
}

/// The pages of one genus, up to the first that cannot be one.
pub fn pages(genus: u32, bytes: &[u8]) -> impl Iterator<Item = Result<(Header, Page), BadPage>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let page = (at < bytes.len()).then(|| read_page(genus, bytes, at).ok_or(BadPage(at)))?;
        at = page.map_or(bytes.len(), |(_, page)| page.end());
        Some(page)
    })
}

fn read_page(genus: u32, bytes: &[u8], at: usize) -> Option<(Header, Page)> {
    let &[multiplicity, frobenius, length, key_bits] = bytes[at..].first_chunk()?;
    let family = Family { multiplicity: multiplicity.into(), frobenius: frobenius.into() };
    let prefix = Prefix { length: length.into(), gaps: word_at(bytes, at + 4) as u32 };
    let (positions, count) = (word_at(bytes, at + 8) as u32, word_at(bytes, at + 12) as u32);
    let is_possible = genus <= MAX_GENUS
        && (2..=genus + 1).contains(&family.multiplicity)
        && (family.multiplicity - 1..2 * genus).contains(&family.frobenius)
        && prefix.length < family.multiplicity.min(32)
        && prefix.gaps >> prefix.length == 0
        && (1..=genus).contains(&key_bits.into())
        && u64::from(count) <= u64::from(positions).min(1 << key_bits);
    let page = is_possible.then(|| Page::new(at, key_bits, count))?;
    (page.end() <= bytes.len()).then_some((Header { family, prefix, positions }, page))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::cpu::{Portable, with_best_cpu};
    use crate::testing::seeded;

    const HEAD: Header = Header {
        family: Family { multiplicity: 30, frobenius: 70 },
        prefix: Prefix { length: 3, gaps: 5 },
        positions: 1000,
    };

    fn check(cpu: impl Cpu, keys: &BTreeSet<u64>) {
        let mut bytes = Vec::new();
        // The second page ends with the bytes, where 32 tags cannot be read at once.
        (0..2).for_each(|_| write_page(HEAD, &Vec::from_iter(keys.clone()), &mut bytes));
        assert_eq!(pages(MAX_GENUS, &bytes).count(), 2);
        for (header, page) in pages(MAX_GENUS, &bytes).map(Result::unwrap) {
            assert!(header == HEAD && page.is_sound(&bytes));
            let mut listed = BTreeSet::new();
            page.for_each_key(&bytes, |key| assert!(listed.insert(key)));
            assert_eq!(&listed, keys);
            let near = keys.iter().flat_map(|key| (0..56).map(move |bit| key ^ 1 << bit));
            for key in near.chain(keys.clone()).chain(0..64) {
                assert_eq!(page.contains(cpu, &bytes, key), keys.contains(&key));
                assert!(
                    page.filter_test(bytes.as_chunks().0, key).passes() || !keys.contains(&key)
                );
            }
        }
        assert!(pages(MAX_GENUS, &bytes[..bytes.len() - 1]).last().unwrap().is_err());
    }

    #[test]
    fn an_overfull_bucket_is_searched_in_full() {
        let page = Page::new(0, 20, 100);
        let crowded =
            (1 << 19..).filter(|&key: &u64| page.split(key.wrapping_mul(page.multiplier)).0 == 1);
        let keys = crowded.take(100).collect();
        with_best_cpu!(cpu => check(cpu, &keys));
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn a_page_holds_exactly_its_keys(
            words in prop::collection::vec(any::<u64>(), 0..300),
            key_bits in 1..=55u32,
        ) {
            let keys = words.iter().map(|word| word >> (64 - key_bits)).collect();
            check(Portable, &keys);
            with_best_cpu!(cpu => check(cpu, &keys));
        }
    }
}
