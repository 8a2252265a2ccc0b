//! The numbers that describe a semigroup.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A number that describes a semigroup. Below, n is the number of members below the conductor.
// Their order is that of stored results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Invariant {
    /// g, the number of gaps.
    Genus,
    /// F, the largest gap, and −1 if there is none.
    Frobenius,
    /// c = F + 1.
    Conductor,
    /// m, the least positive member.
    Multiplicity,
    /// e, the number of minimal generators.
    EmbeddingDimension,
    /// The number of pseudo-Frobenius numbers.
    Type,
    /// q = ⌈c / m⌉.
    Depth,
    /// e·n − c.
    Wilf,
    /// l·n + q·(e − l) − c, where l minimal generators lie below c.
    Eliahou,
}

/// All that the invariants of a semigroup depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Profile<N> {
    pub genus: N,
    pub conductor: N,
    pub multiplicity: N,
    pub depth: N,
    /// How many minimal generators lie below the conductor.
    pub left_generators: N,
    /// How many others there are.
    pub right_generators: N,
    /// How many there are.
    pub pseudo_frobenius: N,
}

impl<N> Profile<N> {
    #[inline(always)]
    pub fn map<M>(self, convert: impl Fn(N) -> M) -> Profile<M> {
        Profile {
            genus: convert(self.genus),
            conductor: convert(self.conductor),
            multiplicity: convert(self.multiplicity),
            depth: convert(self.depth),
            left_generators: convert(self.left_generators),
            right_generators: convert(self.right_generators),
            pseudo_frobenius: convert(self.pseudo_frobenius),
        }
    }
}

/// A byte for each part. Loops over such words are vectorised, and those over structs are not.
#[derive(Clone, Copy, Default)]
pub(super) struct PackedProfile(u64);

impl From<Profile<u8>> for PackedProfile {
    #[inline(always)]
    fn from(profile: Profile<u8>) -> Self {
        let it = profile.map(u64::from);
        let generators = it.left_generators << 32 | it.right_generators << 40;
        let shape = it.genus | it.conductor << 8 | it.multiplicity << 16 | it.depth << 24;
        Self(shape | generators | it.pseudo_frobenius << 48)
    }
}

impl PackedProfile {
    #[inline(always)]
    pub fn unpacked(self) -> Profile<u8> {
        let byte = |place: u32| (self.0 >> (8 * place)) as u8;
        Profile {
            genus: byte(0),
            conductor: byte(1),
            multiplicity: byte(2),
            depth: byte(3),
            left_generators: byte(4),
            right_generators: byte(5),
            pseudo_frobenius: byte(6),
        }
    }
}

impl Invariant {
    /// Every invariant.
    pub const ALL: [Self; 9] = [
        Self::Genus,
        Self::Frobenius,
        Self::Conductor,
        Self::Multiplicity,
        Self::EmbeddingDimension,
        Self::Type,
        Self::Depth,
        Self::Wilf,
        Self::Eliahou,
    ];

    /// As in tables and in conditions.
    pub fn name(self) -> &'static str {
        match self {
            Self::Genus => "genus",
            Self::Frobenius => "frobenius",
            Self::Conductor => "conductor",
            Self::Multiplicity => "multiplicity",
            Self::EmbeddingDimension => "embedding_dimension",
            Self::Type => "type",
            Self::Depth => "depth",
            Self::Wilf => "wilf",
            Self::Eliahou => "eliahou",
        }
    }

    #[inline(always)]
    pub(super) fn of<N>(self, profile: Profile<N>) -> N
    where
        N: Copy + From<u8> + Add<Output = N> + Sub<Output = N> + Mul<Output = N>,
    {
        let Profile { genus, conductor, depth, left_generators, right_generators, .. } = profile;
        let (generators, small) = (left_generators + right_generators, conductor - genus);
        match self {
            Self::Genus => genus,
            Self::Frobenius => conductor - N::from(1),
            Self::Conductor => conductor,
            Self::Multiplicity => profile.multiplicity,
            Self::EmbeddingDimension => generators,
            Self::Type => profile.pseudo_frobenius,
            Self::Depth => depth,
            Self::Wilf => generators * small - conductor,
            Self::Eliahou => left_generators * small + depth * right_generators - conductor,
        }
    }

    /// Its value for each of `profiles`.
    #[inline(always)]
    pub(super) fn fill(self, profiles: &[PackedProfile], values: &mut [i64]) {
        // The choice is made outside the loop, so that each loop is a few instructions.
        macro_rules! each {
            ($($invariant:ident)*) => {
                match self {
                    $(Self::$invariant => for (value, profile) in values.iter_mut().zip(profiles) {
                        *value = Self::$invariant.of(profile.unpacked().map(i64::from));
                    })*
                }
            };
        }
        each!(Genus Frobenius Conductor Multiplicity EmbeddingDimension Type Depth Wilf Eliahou);
    }
}
