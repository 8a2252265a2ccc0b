//! The few operations that depend on the processor, chosen at run time.

use crate::mask::Mask;

/// An instruction set. The provided methods are the portable definitions.
pub trait Cpu: Copy {
    /// Runs `work` compiled for this instruction set, as far as `work` is inlined.
    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    /// The bits of `word` at `places`, packed together.
    #[inline(always)]
    fn extract(self, word: u64, places: u64) -> u64 {
        let bits = places.elements().enumerate();
        bits.fold(0, |packed, (index, place)| packed | (word >> place & 1) << index)
    }

    /// The low bits of `packed`, spread out over `places`.
    #[inline(always)]
    fn deposit(self, packed: u64, places: u64) -> u64 {
        let bits = places.elements().enumerate();
        bits.fold(0, |word, (index, place)| word | (packed >> index & 1) << place)
    }

    /// The places at which `bytes` holds `byte`.
    #[inline(always)]
    fn find_byte(self, bytes: &[u8; 32], byte: u8) -> u32 {
        let found = bytes.iter().enumerate();
        found.fold(0, |places, (place, &other)| places | u32::from(other == byte) << place)
    }
}

/// Says that `items[index]` will be read soon. It need not exist.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _place = items.as_ptr().wrapping_add(index);
    // Every x86-64 has SSE, so this is settled when it is compiled.
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_place.cast());
    }
}

/// Any processor.
#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {}

#[cfg(target_arch = "x86_64")]
macro_rules! x86 {
    ($($level:ty),*) => {$(
        // pulp does not wrap PEXT and PDEP, and the Sylver census takes several times as long without.
        #[allow(unsafe_code)]
        impl Cpu for $level {
            #[inline(always)]
            fn enter<T>(self, work: impl FnOnce() -> T) -> T {
                self.vectorize(work)
            }

            #[inline(always)]
            fn extract(self, word: u64, places: u64) -> u64 {
                // SAFETY: a `V3` or a `V4` exists only on a processor with BMI2.
                unsafe { std::arch::x86_64::_pext_u64(word, places) }
            }

            #[inline(always)]
            fn deposit(self, packed: u64, places: u64) -> u64 {
                // SAFETY: as above.
                unsafe { std::arch::x86_64::_pdep_u64(packed, places) }
            }

            #[inline(always)]
            fn find_byte(self, bytes: &[u8; 32], byte: u8) -> u32 {
                let wanted = self.avx._mm256_set1_epi8(byte as i8);
                let equal = self.avx2._mm256_cmpeq_epi8(pulp::cast(*bytes), wanted);
                self.avx2._mm256_movemask_epi8(equal) as u32
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
x86!(pulp::x86::V3, pulp::x86::V4);

/// Evaluates an expression with `$cpu` bound to the best [`Cpu`] that this machine has.
///
/// The expression is compiled once for each, so AVX-512 (`V4`) is tried only where it is listed.
macro_rules! with_best_cpu {
    ($cpu:ident => $work:expr) => {
        with_best_cpu!($cpu in [V3] => $work)
    };
    ($cpu:ident in [$($level:ident),*] => $work:expr) => {
        'chosen: {
            $(
                #[cfg(target_arch = "x86_64")]
                if let Some($cpu) = pulp::x86::$level::try_new() {
                    break 'chosen ($work);
                }
            )*
            let $cpu = $crate::cpu::Portable;
            break 'chosen ($work);
        }
    };
}

/// Evaluates an expression in [`Cpu::enter`], and makes sure that it is inlined there.
macro_rules! compiled_for {
    ($cpu:expr, $work:expr) => {
        $cpu.enter(
            #[inline(always)]
            || $work,
        )
    };
}

pub(crate) use {compiled_for, with_best_cpu};

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(not(host_has = "avx2"), ignore = "this processor lacks AVX2")]
    fn avx2_gives_what_the_definitions_do() {
        let (cpu, mut random) = (pulp::x86::V3::try_new().unwrap(), fastrand::Rng::with_seed(1));
        for _ in 0..1000 {
            let (word, places) = (random.u64(..), random.u64(..));
            assert_eq!(cpu.extract(word, places), Portable.extract(word, places));
            assert_eq!(cpu.deposit(word, places), Portable.deposit(word, places));
            let bytes = std::array::from_fn(|_| random.u8(126..130));
            assert_eq!(cpu.find_byte(&bytes, 128), Portable.find_byte(&bytes, 128));
        }
    }
}
