//! Scrambling words. Stored results depend on it, so it is not left to a crate that may change it.

/// An odd number with well mixed bits: 2^64 over the golden ratio.
pub const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The output of SplitMix64 (Steele, Lea and Flood) in a state. The next state is [`MIXER`] more.
#[inline]
pub fn split_mix(state: u64) -> u64 {
    let mixed = state.wrapping_add(MIXER);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
