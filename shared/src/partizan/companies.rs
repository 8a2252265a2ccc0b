//! Companies: finite groups of values, and how many of a pool's values each can tell apart.
//!
//! Two values are *equal in* a company if they have the same outcome beside each of its members.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::measures::Thermographs;
use super::pool::{Members, Place};
use super::{Dyadic, Error, Notation, Value, Values};
use crate::budget::Reservation;
use crate::memory::Map;

/// A value's order is looked for up to this. No short game has an odd order but 0, so it is a power
/// of two, and doubling finds it. Each doubling costs ten times the last.
pub const MAX_ORDER: u32 = 8;
pub const MAX_COMPANIES: usize = 100_000;

/// The distinct finite groups that a few of a pool's values generate.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groups {
    /// The members whose order is finite, and those whose order is not known to be finite or infinite.
    pub finite: u32,
    pub undecided: u32,
    /// For each group the fewest generators, and of those the simplest. Fewer come first.
    pub generators: Vec<Vec<Place>>,
    /// There are more than [`MAX_COMPANIES`], and only those are listed.
    pub is_cut: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Company {
    /// In braces.
    pub generators: Vec<String>,
    pub order: u64,
    pub is_closed_under_options: bool,
    /// It is the nimbers below a power of two.
    pub is_nimbers: bool,
    /// The pool's values that stay different in it.
    pub classes: u32,
}

/// A pool, and how its values compare with the members of the companies that were described.
pub struct Companies {
    pub pool: Members,
    outcomes: Map<Value, Vec<u8>>,
    reserved: Reservation,
}

/// `None` if no multiple up to the limit tells.
fn has_finite_order(
    values: &mut Values,
    thermographs: &mut Thermographs,
    value: Value,
) -> Result<Option<bool>, Error> {
    if thermographs.of(values, value)?.mean() != Dyadic::ZERO {
        return Ok(Some(false));
    }
    let mut multiple = value;
    for doublings in 0..MAX_ORDER.ilog2() {
        if doublings > 0 {
            multiple = values.sum(multiple, multiple)?;
        }
        if multiple == values.negative(multiple)? {
            return Ok(Some(true));
        }
        // The multiples of a positive or a negative value only grow. Those of a hot value may all
        // be confused with 0, but cooling respects sums, so it is enough that one freezes to such.
        let frozen = thermographs.frozen(values, multiple)?;
        if values.compare(frozen, Value::ZERO)?.is_some_and(Ordering::is_ne) {
            return Ok(Some(false));
        }
    }
    Ok(None)
}

/// A group with one more generator, of finite order: its cosets, until they come round. In order of id.
fn extended(values: &mut Values, group: &[Value], generator: Value) -> Result<Vec<Value>, Error> {
    let (mut larger, mut multiple) = (group.to_vec(), generator);
    while !group.contains(&multiple) {
        for &member in group {
            larger.push(values.sum(member, multiple)?);
        }
        multiple = values.sum(multiple, generator)?;
    }
    larger.sort_unstable_by_key(|member| member.index());
    Ok(larger)
}

impl Companies {
    pub fn new(pool: Members) -> Result<Self, Error> {
        Ok(Self { reserved: pool.values.budget.reserve(0)?, pool, outcomes: Map::default() })
    }

    /// The groups with at most so many generators. The first is {0}, which needs none.
    pub fn groups(&mut self, most: usize) -> Result<Groups, Error> {
        let Members { values, list, .. } = &mut self.pool;
        let (mut found, mut finite) = (Groups::default(), Vec::new());
        let mut thermographs = Thermographs::new(&values.budget)?;
        for (place, &value) in (0..).zip(&*list) {
            match has_finite_order(values, &mut thermographs, value)? {
                Some(is_finite) => finite.extend(is_finite.then_some(place)),
                None => found.undecided += 1,
            }
        }
        (found.finite, found.generators) = (finite.len() as u32, vec![Vec::new()]);
        let (mut groups, mut next) = (vec![vec![Value::ZERO]], 0);
        let (mut seen, mut reserved) =
            (HashSet::from([groups[0].clone()]), values.budget.reserve(0)?);
        while let Some(before) = found.generators.get(next).filter(|it| it.len() < most).cloned() {
            // The simplest generators of a group begin with the simplest of a smaller one.
            for &place in finite.iter().filter(|&place| Some(place) > before.last()) {
                let group = extended(values, &groups[next], list[usize::from(place)])?;
                if !seen.insert(group.clone()) {
                    continue;
                }
                if groups.len() == MAX_COMPANIES {
                    return Ok(Groups { is_cut: true, ..found });
                }
                reserved.add(2 * size_of_val(&group[..]) + 200)?;
                groups.push(group);
                found.generators.push([&before[..], &[place]].concat());
            }
            next += 1;
        }
        Ok(found)
    }

    /// The company of some [`Groups::generators`].
    pub fn describe(&mut self, places: &[Place]) -> Result<Company, Error> {
        let Members { values, list, .. } = &mut self.pool;
        let (mut group, mut generators) = (vec![Value::ZERO], Vec::new());
        for generator in places.iter().map(|&place| list[usize::from(place)]) {
            group = extended(values, &group, generator)?;
            generators.push(values.print(generator, Notation::Braces)?);
        }
        let (mut is_closed_under_options, mut is_nimbers) = (true, true);
        for &member in &group {
            let options = values.sides(member)?;
            is_closed_under_options &= options.iter().flatten().all(|it| group.contains(it));
            // Of the values of finite order, only nimbers are sums of a number, ups and a nimber.
            let nimber = values.node(member).number_up_star().map(|it| usize::from(it.nimber));
            is_nimbers &= nimber.is_some_and(|nimber| nimber < group.len());
        }
        let (order, classes) = (group.len() as u64, self.classes(&group)?);
        Ok(Company { generators, order, is_closed_under_options, is_nimbers, classes })
    }

    /// The outcome of G + X is how G compares with -X, and that is in the group too.
    fn classes(&mut self, group: &[Value]) -> Result<u32, Error> {
        let Members { values, list, .. } = &mut self.pool;
        let (mut classes, mut count) = (vec![0u32; list.len()], 1);
        for &member in group {
            values.budget.advance(1)?;
            if !self.outcomes.contains_key(&member) {
                let outcome = |&it: &Value| {
                    Ok(values.compare(it, member)?.map_or(3, |it| (it as i8 + 1) as u8))
                };
                let outcomes = list.iter().map(outcome).collect::<Result<_, Error>>()?;
                self.reserved.add(list.len())?;
                self.reserved.insert(&mut self.outcomes, member, outcomes)?;
            }
            let mut finer = vec![[None; 4]; std::mem::take(&mut count) as usize];
            for (class, &outcome) in classes.iter_mut().zip(&self.outcomes[&member]) {
                *class = *finer[*class as usize][usize::from(outcome)].get_or_insert_with(|| {
                    count += 1;
                    count - 1
                });
            }
        }
        Ok(count)
    }
}
