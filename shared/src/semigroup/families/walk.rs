//! Lists the semigroups of one genus in a family.

use super::family::{Family, Prefix, Subfamily};
use crate::cpu::Cpu;
use crate::mask::Mask;

/// The largest genus that can be listed: its numbers fit 128 bits, and its multiplicity 64.
const MAX_GENUS: u32 = 63;

/// Gives `visit` the gaps above m, less m, of each semigroup that starts with `prefix`.
/// F - m must fit the mask.
#[inline(always)]
pub fn for_each_semigroup<C: Cpu, M: Mask, E>(
    cpu: C,
    (family, prefix): (Family, Prefix),
    genus: u32,
    mut visit: impl FnMut(M) -> Result<(), E>,
) -> Result<(), E> {
    debug_assert!(genus <= MAX_GENUS);
    let Family { multiplicity, frobenius } = family;
    let root = Subfamily::<u128>::new(family, genus);
    let mut stack = Vec::from_iter(root.and_then(|root| root.with_prefix(multiplicity, prefix)));
    // Above this, adding even m passes F, so the open numbers are independent.
    let top = frobenius.saturating_sub(multiplicity).max(multiplicity);
    while let Some(mut subfamily) = stack.pop() {
        // Making every open number a gap gives the largest genus.
        while (subfamily.open >> (frobenius / 2 + 1)).size() >= subfamily.spare {
            let next = subfamily.open.least();
            if next > top || (subfamily.spare == 0 && 2 * next > frobenius) {
                let gaps = !subfamily.members & !subfamily.open & u128::below(frobenius + 1);
                let gaps: M = (gaps >> multiplicity).resized();
                let (free, mut choice) =
                    ((subfamily.open >> top) as u64, u64::below(subfamily.spare));
                loop {
                    visit(gaps | cpu.deposit(choice, free).resized::<M>() << (top - multiplicity))?;
                    choice = next_of_same_size(choice);
                    if choice >> free.size() != 0 {
                        break;
                    }
                }
                break;
            }
            stack.extend(subfamily.with_member(next));
            let Some(rest) = subfamily.with_next_gap() else { break };
            subfamily = rest;
        }
    }
    Ok(())
}

/// The next larger word with as many ones (HAKMEM 175). The empty set is followed by all ones.
#[inline(always)]
fn next_of_same_size(choice: u64) -> u64 {
    if choice == 0 {
        return u64::MAX;
    }
    let carried = choice + (choice & choice.wrapping_neg());
    carried | (choice ^ carried) >> 2 >> choice.trailing_zeros()
}
