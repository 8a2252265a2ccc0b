//! The values of a pool: those born by a day, or a list.

use super::Place;
use crate::budget::{Budget, Stop};
use crate::memory::Map;
use crate::partizan::{Error, Form, Limit, Notation, ParseError, Side, Value, Values};

/// Day 4 has more than 10^28 values.
const LAST_DAY: u32 = 3;
/// The name of a pool goes into the keys of stages.
const MAX_NAME: usize = 1 << 19;
const MAX_PLACES: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum MembersError {
    #[error("{0}, or one of day1, day2 and day3")]
    Unreadable(#[from] ParseError),
    #[error("{0:?} is not a pool: the days are day1, day2 and day3")]
    Day(String),
    #[error("the pool is too large: its values may take 512 KiB in braces. For example: 0,1,-1,*")]
    TooLong,
    #[error("the pool is too large: {0}. For example: 0,1,-1,*")]
    Value(#[from] Error),
}

impl MembersError {
    /// Set if the budget is the cause, and not the text.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Unreadable(error) => error.stop(),
            Self::Value(Error::Stopped(stop)) => Some(*stop),
            _ => None,
        }
    }
}

/// Distinct values in a store of their own, simplest first.
pub struct Members {
    pub values: Values,
    pub list: Vec<Value>,
    /// The same for every spelling of the pool, and one of them.
    pub name: String,
}

impl Members {
    pub fn read(text: &str, budget: &Budget) -> Result<Self, MembersError> {
        let mut values = Values::new(budget)?;
        if let Some(day) = text.trim().to_lowercase().strip_prefix("day") {
            let day = day.trim_start_matches([' ', '-', '_']).parse().ok();
            let day = day.filter(|day| (1..=LAST_DAY).contains(day));
            let day = day.ok_or_else(|| MembersError::Day(text.chars().take(40).collect()))?;
            let list = (0..day).try_fold(vec![Value::ZERO], |list, _| values.next_day(&list))?;
            return Ok(Self { values, list, name: format!("day{day}") });
        }
        let mut list = values.parse_list(text)?;
        values.sort(&mut list);
        list.dedup();
        probes(&mut values, &list)?;
        let mut born = vec![Value::ZERO];
        for day in 1..=LAST_DAY {
            if !born.iter().all(|value| list.contains(value)) {
                break;
            }
            born = values.next_day(&born)?;
            if born == list {
                return Ok(Self { values, list, name: format!("day{day}") });
            }
        }
        let mut name = String::new();
        for &member in &list {
            name += if name.is_empty() { "" } else { "," };
            name += &values.print(member, Notation::Braces)?;
            if name.len() > MAX_NAME {
                return Err(MembersError::TooLong);
            }
        }
        Ok(Self { values, list, name })
    }

    /// The form whose options are at these places, which are those of members.
    pub fn form(&self, sides: [&[Place]; 2]) -> Form {
        let values = |side: &[Place]| side.iter().map(|&it| self.list[usize::from(it)]).collect();
        Form { sides: sides.map(values) }
    }
}

impl Values {
    /// The values of all forms on a list. Deleting leaves antichains, so those are enough.
    fn next_day(&mut self, list: &[Value]) -> Result<Vec<Value>, Error> {
        let mut antichains = vec![Form::default().sides[Side::Left].clone()];
        for &value in list {
            for index in 0..antichains.len() {
                let mut longer = antichains[index].clone();
                let mut fits = true;
                for &member in &longer {
                    fits = fits && self.compare(member, value)?.is_none();
                }
                longer.push(value);
                antichains.extend(fits.then_some(longer));
            }
        }
        let mut born = std::collections::HashSet::new();
        for left in &antichains {
            for right in &antichains {
                born.insert(self.reduce(&[left.clone(), right.clone()])?);
            }
        }
        let mut born = Vec::from_iter(born);
        self.sort(&mut born);
        Ok(born)
    }
}

/// The values that can be reached from the members by one or more moves, simplest first.
pub(super) fn probes(values: &mut Values, members: &[Value]) -> Result<Vec<Value>, Error> {
    let mut is_probe: Map<Value, bool> = members.iter().map(|&member| (member, false)).collect();
    let mut unseen = members.to_vec();
    while let Some(value) = unseen.pop() {
        if is_probe.len() > MAX_PLACES {
            return Err(Limit::Pool.into());
        }
        for option in values.sides(value)?.into_iter().flatten() {
            if is_probe.insert(option, true).is_none() {
                unseen.push(option);
            }
        }
    }
    let mut probes: Vec<Value> = is_probe.into_iter().filter(|it| it.1).map(|it| it.0).collect();
    values.sort(&mut probes);
    Ok(probes)
}
