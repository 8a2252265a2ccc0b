//! The step of [`Searches`] for eight searches at once, which halves the time of a count.

use std::arch::x86_64::*;

use super::searches::{ROUND, ROW, Searches};

/// Does nothing, and says so, if the processor lacks the instructions.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn try_step(searches: &mut Searches<u64>, taken: usize) -> bool {
    let is_supported = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512vpopcntdq")
        && is_x86_feature_detected!("popcnt");
    if is_supported {
        // SAFETY: `step` is safe but for the features that it enables, and those were just found.
        unsafe { step(searches, taken) }
    }
    is_supported
}

/// Defines `step` on whichever intrinsics are in scope. The tests bring portable ones.
macro_rules! define_step {
    (#[$attribute:meta]) => {
        #[$attribute]
        fn step(searches: &mut Searches<u64>, taken: usize) {
            let first = searches.count - taken;
            searches.copy(first..first + taken, first + 2 * ROUND);
            let (minimals, raiseds) =
                (window(&mut searches.minimal, first), window(&mut searches.raised, first));
            let (mirrors, places) =
                (window(&mut searches.mirror, first), window(&mut searches.place, first));
            let (mut entries, mut tallied, mut count) = ([0u64; ROUND + 8], 0, 0);
            let multiplicity = _mm512_set1_epi64(searches.multiplicity.into());
            let (row, zero) = (_mm512_set1_epi64(ROW), _mm512_setzero_si512());

            for done in (0..taken.min(ROUND)).step_by(8) {
                let (at, live) = (2 * ROUND + done, u8::MAX >> (8 - (taken - done).min(8)));
                let (minimal, raised) = (load(minimals, at), load(raiseds, at));
                let (mirror, place) = (load(mirrors, at), load(places, at));
                let mut push = |lanes, minimal, raised, place| {
                    let lanes = _mm512_mask_test_epi64_mask(lanes, raised, raised);
                    let at = count % (2 * ROUND);
                    store(minimals, at, _mm512_maskz_compress_epi64(lanes, minimal));
                    store(raiseds, at, _mm512_maskz_compress_epi64(lanes, raised));
                    store(mirrors, at, _mm512_maskz_compress_epi64(lanes, mirror));
                    store(places, at, _mm512_maskz_compress_epi64(lanes, place));
                    count += lanes.count_ones() as usize;
                };
                let zeros = _mm512_lzcnt_epi64(raised);
                let raised = _mm512_andnot_si512(
                    _mm512_srlv_epi64(_mm512_set1_epi64(i64::MIN), zeros),
                    raised,
                );
                push(live, minimal, raised, place);

                let under = _mm512_srlv_epi64(mirror, zeros);
                let raised_under = _mm512_and_si512(raised, _mm512_srlv_epi64(under, multiplicity));
                let minimal_under = _mm512_and_si512(minimal, under);
                let others = _mm512_add_epi64(
                    _mm512_popcnt_epi64(minimal_under),
                    _mm512_popcnt_epi64(raised_under),
                );
                let place =
                    _mm512_sub_epi64(_mm512_sub_epi64(place, row), _mm512_mul_epu32(others, row));
                let fits = _mm512_mask_cmpge_epi64_mask(live, place, zero);
                let minimal = _mm512_andnot_si512(under, minimal);
                push(fits, minimal, _mm512_andnot_si512(raised_under, raised), place);
                let entry = _mm512_add_epi64(place, _mm512_popcnt_epi64(minimal));
                store(&mut entries, tallied % ROUND, _mm512_maskz_compress_epi64(fits, entry));
                tallied += fits.count_ones() as usize;
            }
            let tally = &mut searches.tally[ROW as usize..];
            entries[..tallied].iter().for_each(|&entry| tally[entry as usize] += 1);
            searches.count = first + count;
        }
    };
}

define_step!(#[target_feature(enable = "avx512f,avx512cd,avx512vpopcntdq,popcnt")]);

/// A slice of known length, so that the loop needs no bounds checks.
#[inline(always)]
fn window<T>(list: &mut [T], first: usize) -> &mut [T; 3 * ROUND + 8] {
    list[first..].first_chunk_mut().expect("room was made for the step")
}

#[inline(always)]
fn load<T: pulp::bytemuck::Pod>(list: &[T], at: usize) -> __m512i {
    pulp::bytemuck::pod_read_unaligned(pulp::bytemuck::cast_slice(&list[at..at + 8]))
}

#[inline(always)]
fn store<T: pulp::bytemuck::Pod>(list: &mut [T], at: usize, lanes: __m512i) {
    list[at..at + 8].copy_from_slice(pulp::bytemuck::cast_slice(&[lanes]));
}

#[cfg(test)]
mod tests {
    use pulp::cast;

    use super::{__m512i as Lanes, ROUND, ROW, Searches, load, store, window};

    fn lanes(one: Lanes, other: Lanes, each: impl Fn(u64, u64) -> u64) -> Lanes {
        let (one, other): ([u64; 8], [u64; 8]) = (cast(one), cast(other));
        cast::<[u64; 8], _>(std::array::from_fn(|lane| each(one[lane], other[lane])))
    }

    fn mask(live: u8, one: Lanes, other: Lanes, holds: impl Fn(u64, u64) -> bool) -> u8 {
        let held: [u64; 8] = cast(lanes(one, other, |one, other| holds(one, other).into()));
        live & held.iter().rfold(0, |mask, &bit| mask << 1 | bit as u8)
    }

    /// The intrinsics, lane by lane, as Intel defines them.
    macro_rules! portable {
        ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $value:expr;)*) => {
            $(fn $name($($argument: $kind),*) -> $result { $value })*
        };
    }

    portable! {
        _mm512_setzero_si512() -> Lanes = cast([0u64; 8]);
        _mm512_set1_epi64(a: i64) -> Lanes = cast([a; 8]);
        _mm512_lzcnt_epi64(a: Lanes) -> Lanes = lanes(a, a, |a, _| a.leading_zeros().into());
        _mm512_popcnt_epi64(a: Lanes) -> Lanes = lanes(a, a, |a, _| a.count_ones().into());
        _mm512_and_si512(a: Lanes, b: Lanes) -> Lanes = lanes(a, b, |a, b| a & b);
        _mm512_andnot_si512(a: Lanes, b: Lanes) -> Lanes = lanes(a, b, |a, b| !a & b);
        _mm512_add_epi64(a: Lanes, b: Lanes) -> Lanes = lanes(a, b, u64::wrapping_add);
        _mm512_sub_epi64(a: Lanes, b: Lanes) -> Lanes = lanes(a, b, u64::wrapping_sub);
        _mm512_mul_epu32(a: Lanes, b: Lanes) -> Lanes =
            lanes(a, b, |a, b| u64::from(a as u32) * u64::from(b as u32));
        _mm512_srlv_epi64(a: Lanes, b: Lanes) -> Lanes =
            lanes(a, b, |a, b| if b < 64 { a >> b } else { 0 });
        _mm512_mask_test_epi64_mask(live: u8, a: Lanes, b: Lanes) -> u8 =
            mask(live, a, b, |a, b| a & b != 0);
        _mm512_mask_cmpge_epi64_mask(live: u8, a: Lanes, b: Lanes) -> u8 =
            mask(live, a, b, |a, b| a as i64 >= b as i64);
        _mm512_maskz_compress_epi64(live: u8, a: Lanes) -> Lanes = {
            let mut kept = (0..8).filter(|lane| live >> lane & 1 == 1);
            cast([(); 8].map(|()| kept.next().map_or(0, |lane| cast::<_, [u64; 8]>(a)[lane])))
        };
    }

    define_step!(#[inline]);

    /// A step must leave the same tally as the scalar one, and the same searches in any order.
    fn check(in_lanes: fn(&mut Searches<u64>, usize)) {
        let after = |seed: u64, step: fn(&mut Searches<u64>, usize)| {
            let mut random = fastrand::Rng::with_seed(seed);
            let (multiplicity, count) = (random.u32(2..80), random.usize(1..2 * ROUND));
            let tally = vec![0; 32 * ROW as usize];
            let mut it = Searches { multiplicity, count, tally, ..Searches::default() };
            it.make_room(3 * ROUND + 8);
            for list in [&mut it.minimal, &mut it.raised, &mut it.mirror] {
                list.fill_with(|| (random.u64(..) >> random.u32(..64)).max(1));
            }
            it.mirror.iter_mut().for_each(|mirror| *mirror = mirror.reverse_bits());
            it.place.fill_with(|| ROW * random.i64(0..30) + random.i64(0..60));
            step(&mut it, count.min(ROUND));
            let search = |at: usize| (it.minimal[at], it.raised[at], it.mirror[at], it.place[at]);
            let mut searches = Vec::from_iter((0..it.count).map(search));
            searches.sort_unstable();
            (searches, it.tally)
        };
        (0..200).for_each(|seed| assert_eq!(after(seed, in_lanes), after(seed, Searches::step)));
    }

    #[test]
    fn the_step_in_portable_lanes_is_the_scalar_one() {
        check(step);
    }

    #[test]
    #[cfg_attr(not(host_has = "vpopcntdq"), ignore = "this processor lacks AVX-512 VPOPCNTDQ")]
    fn the_step_in_avx512_is_the_scalar_one() {
        check(|searches, taken| assert!(super::try_step(searches, taken)));
    }
}
