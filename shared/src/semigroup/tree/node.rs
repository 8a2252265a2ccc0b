//! A semigroup as bit masks, from which a child follows in a few instructions.

use crate::mask::{Mask, Word};
use crate::semigroup::invariants::{PackedProfile, Profile};

/// Twice the genus fits `M`, and the multiplicity fits `W`.
#[derive(Clone, Copy)]
pub(super) struct Node<M, W> {
    /// The members from m on, less m.
    pub members: M,
    /// F - s for each positive member s up to F.
    mirror: M,
    pseudo_frobenius: M,
    /// The minimal generators from the conductor on, less the conductor.
    right: W,
    pub profile: PackedProfile,
}

impl<M: Mask, W: Word> Node<M, W> {
    pub fn ordinary(multiplicity: u8) -> Self {
        let profile = Profile {
            genus: multiplicity - 1,
            conductor: multiplicity,
            multiplicity,
            depth: 1,
            left_generators: 0,
            right_generators: multiplicity,
            pseudo_frobenius: multiplicity - 1,
        };
        let pseudo_frobenius = M::below(multiplicity.into()).without_least();
        let right = !W::EMPTY >> (W::BITS - u32::from(multiplicity));
        Self {
            members: !M::EMPTY,
            mirror: M::EMPTY,
            pseudo_frobenius,
            right,
            profile: profile.into(),
        }
    }

    /// Visits the children of the same multiplicity, as far as a conductor.
    #[inline(always)]
    pub fn for_each_child(&self, max_conductor: u8, mut visit: impl FnMut(Self)) {
        let parent = self.profile.unpacked();
        let (multiplicity, conductor) =
            (u32::from(parent.multiplicity), u32::from(parent.conductor));
        let allowed = u32::from(max_conductor).saturating_sub(conductor);
        // An ordinary semigroup keeps m.
        let kept = u32::from(multiplicity == conductor);
        let mut lost = self.right & !(!W::EMPTY).unbounded_shl(allowed) & !W::below(kept);
        let mut left_generators = parent.left_generators + kept as u8;
        while lost != W::EMPTY {
            let step = lost.least() % W::BITS;
            lost = lost.without_least();
            let frobenius = conductor + step;
            let members = self.members & !M::single(frobenius - multiplicity);
            let mirror = (self.mirror << step | W::below(step).resized()) << 1;
            // Only F + m can be a new generator. It is one unless two other members add up to it.
            let is_new = W::truncate(u128::from(members & mirror == M::EMPTY));
            let right = self.right >> step >> 1 | is_new << (multiplicity - 1);
            let pseudo_frobenius = self.pseudo_frobenius & !mirror | M::single(frobenius);
            let is_deeper = frobenius >= u32::from(parent.depth) * multiplicity;
            let profile = Profile {
                genus: parent.genus + 1,
                conductor: frobenius as u8 + 1,
                multiplicity: parent.multiplicity,
                depth: parent.depth + u8::from(is_deeper),
                left_generators,
                right_generators: right.size() as u8,
                pseudo_frobenius: pseudo_frobenius.size() as u8,
            };
            visit(Self { members, mirror, pseudo_frobenius, right, profile: profile.into() });
            left_generators += 1;
        }
    }
}
