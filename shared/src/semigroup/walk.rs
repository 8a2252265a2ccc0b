//! Lists the semigroups of one genus in a family.

use super::cpu::Cpu;
use super::draft::{Draft, Family, Prefix};
use super::mask::Mask;

/// The largest genus that can be listed: its numbers fit 128 bits, and its multiplicity 64.
pub const MAX_GENUS: u32 = 63;

/// Gives `visit` the gaps above m, less m, of each semigroup that starts with `prefix`.
/// F - m must fit the mask.
#[inline(always)]
pub fn for_each_semigroup<C: Cpu, M: Mask, E>(
    cpu: C,
    family: Family,
    prefix: Prefix,
    genus: u32,
    mut visit: impl FnMut(M) -> Result<(), E>,
) -> Result<(), E> {
    debug_assert!(genus <= MAX_GENUS);
    let Family { multiplicity, frobenius } = family;
    let root = Draft::<u128>::new(family, genus);
    let mut stack = Vec::from_iter(root.and_then(|root| root.with_prefix(multiplicity, prefix)));
    // Above this, adding even m passes F, so the open numbers are independent.
    let top = frobenius.saturating_sub(multiplicity).max(multiplicity);
    while let Some(mut draft) = stack.pop() {
        // Making every open number a gap gives the largest genus.
        while (draft.open >> (frobenius / 2 + 1)).size() >= draft.spare {
            let next = draft.open.least();
            if next > top || (draft.spare == 0 && 2 * next > frobenius) {
                let gaps = !draft.members & !draft.open & u128::below(frobenius + 1);
                let gaps: M = (gaps >> multiplicity).resized();
                let (free, mut choice) = ((draft.open >> top) as u64, u64::below(draft.spare));
                loop {
                    visit(gaps | cpu.deposit(choice, free).resized::<M>() << (top - multiplicity))?;
                    choice = next_of_same_size(choice);
                    if choice >> free.size() != 0 {
                        break;
                    }
                }
                break;
            }
            stack.extend(draft.with_member(next));
            let Some(rest) = draft.with_next_gap() else { break };
            draft = rest;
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
