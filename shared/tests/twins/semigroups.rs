//! Semigroups as lists of gaps, and a search of Sylver Coinage that knows no theorem.

use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Plain {
    /// In increasing order.
    pub gaps: Vec<u32>,
}

impl Plain {
    /// The generators have gcd 1, so there is no gap above the square of the largest.
    pub fn generated(generators: &[u32]) -> Self {
        let end = generators.iter().max().unwrap().pow(2);
        let mut is_member = vec![true];
        for number in 1..=end {
            let is_last = |&part: &u32| part <= number && is_member[(number - part) as usize];
            is_member.push(generators.iter().any(is_last));
        }
        Self { gaps: (1..=end).filter(|&number| !is_member[number as usize]).collect() }
    }

    /// The levels of the tree of semigroups up to `genus`, cut off above a multiplicity.
    pub fn tree(genus: u32, max_multiplicity: u32) -> Vec<Vec<Self>> {
        let mut levels = vec![vec![Self { gaps: Vec::new() }]];
        for level in 0..genus as usize {
            let children = levels[level].iter().flat_map(Self::children);
            let kept = children.filter(|child| child.multiplicity() <= max_multiplicity).collect();
            levels.push(kept);
        }
        levels
    }

    /// A child lacks one minimal generator above the Frobenius number.
    fn children(&self) -> Vec<Self> {
        let above = self.frobenius() + 1..=self.frobenius() + self.multiplicity();
        let generators = above.filter(|&number| self.is_minimal_generator(number));
        generators.map(|gap| Self { gaps: [&self.gaps[..], &[gap]].concat() }).collect()
    }

    pub fn contains(&self, number: u32) -> bool {
        self.gaps.binary_search(&number).is_err()
    }

    pub fn genus(&self) -> u32 {
        self.gaps.len() as u32
    }

    /// 0 for the natural numbers.
    pub fn frobenius(&self) -> u32 {
        self.gaps.last().copied().unwrap_or(0)
    }

    pub fn multiplicity(&self) -> u32 {
        (1..).find(|&number| self.contains(number)).unwrap()
    }

    fn is_minimal_generator(&self, number: u32) -> bool {
        let splits = |part| self.contains(part) && self.contains(number - part);
        self.contains(number) && !(1..=number / 2).any(splits)
    }

    pub fn minimal_generators(&self) -> Vec<u32> {
        let candidates = 1..=self.frobenius() + self.multiplicity();
        candidates.filter(|&number| self.is_minimal_generator(number)).collect()
    }

    pub fn pseudo_frobenius(&self) -> Vec<u32> {
        let members = || (1..=self.frobenius()).filter(|&number| self.contains(number));
        let is_one = |gap: &u32| members().all(|member| self.contains(gap + member));
        self.gaps.iter().copied().filter(is_one).collect()
    }

    /// The genus is at least 1.
    pub fn invariant(&self, name: &str) -> i64 {
        let [g, c, m] = [self.genus(), self.frobenius() + 1, self.multiplicity()].map(i64::from);
        let (n, q, generators) = (c - g, (c + m - 1) / m, self.minimal_generators());
        let e = generators.len() as i64;
        let l = generators.iter().filter(|&&generator| i64::from(generator) < c).count() as i64;
        match name {
            "genus" => g,
            "frobenius" => c - 1,
            "conductor" => c,
            "multiplicity" => m,
            "embedding_dimension" => e,
            "type" => self.pseudo_frobenius().len() as i64,
            "depth" => q,
            "wilf" => e * n - c,
            "eliahou" => l * n - q * (m - (e - l)) + q * m - c,
            _ => panic!("{name} is no invariant"),
        }
    }

    /// The least semigroup that holds this one and `number`.
    pub fn with(&self, number: u32) -> Self {
        let stays =
            |gap: &u32| (1..=gap / number).all(|times| !self.contains(gap - times * number));
        Self { gaps: self.gaps.iter().copied().filter(stays).collect() }
    }
}

/// The rows of a table of known values, without its source line and its header.
pub fn known_rows(csv: &str) -> impl Iterator<Item = Vec<&str>> {
    csv.lines().skip(2).map(|line| line.split(',').collect())
}

#[derive(Default)]
pub struct Game {
    is_p: HashMap<Plain, bool>,
}

pub fn moves(position: &Plain) -> impl Iterator<Item = u32> {
    position.gaps.iter().copied().filter(|&gap| gap != 1)
}

/// Each number up to F, other than F/2, is a member exactly when its partner F - x is not.
pub fn is_paired(position: &Plain) -> bool {
    let frobenius = position.frobenius();
    let is_split =
        |x| 2 * x == frobenius || position.contains(x) != position.contains(frobenius - x);
    position.gaps != [1] && (0..=frobenius).all(is_split)
}

pub fn survivors(position: &Plain) -> Vec<u32> {
    moves(position).filter(|&number| !is_paired(&position.with(number))).collect()
}

impl Game {
    pub fn is_p(&mut self, position: &Plain) -> bool {
        if let Some(&known) = self.is_p.get(position) {
            return known;
        }
        let is_p = moves(position).all(|number| !self.is_p(&position.with(number)));
        self.is_p.insert(position.clone(), is_p);
        is_p
    }

    pub fn winners(&mut self, position: &Plain) -> Vec<u32> {
        moves(position).filter(|&number| self.is_p(&position.with(number))).collect()
    }
}
