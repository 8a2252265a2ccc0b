//! The piecewise linear functions of temperature from which thermographs are built.

use smallvec::{SmallVec, smallvec};

use super::dyadic::Dyadic;
use crate::partizan::Limit;

/// A temperature, and the function's value there.
pub type Corner = (Dyadic, Dyadic);

/// A function on the temperatures from -1 up. It has slope 0 or 1 between its corners, and is
/// constant after the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trajectory(SmallVec<[Corner; 3]>);

impl Trajectory {
    pub fn constant(value: Dyadic) -> Self {
        Self(smallvec![(Dyadic::from(-1), value)])
    }

    pub fn corners(&self) -> &[Corner] {
        &self.0
    }

    pub fn at(&self, temperature: Dyadic) -> Dyadic {
        let next = self.0.iter().take_while(|corner| corner.0 <= temperature).count();
        let (start, value) = self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(&(_, end)) if end != value => value + (temperature - start),
            _ => value,
        }
    }

    /// Adds a point, and drops the last one if that is then no corner.
    fn extend(&mut self, point: Corner) {
        if let [.., before, last] = self.0[..]
            && (before.1 == last.1) == (last.1 == point.1)
        {
            self.0.pop();
        }
        self.0.push(point);
    }

    /// The temperatures at which either has a corner. Between two of them both are straight.
    fn bends(&self, other: &Self) -> SmallVec<[Dyadic; 8]> {
        let mut bends: SmallVec<_> = self.0.iter().chain(&other.0).map(|it| it.0).collect();
        bends.sort_unstable();
        bends.dedup();
        bends
    }

    /// The greater of the two at each temperature.
    pub fn max(&self, other: &Self) -> Self {
        let (mut greater, mut before) = (Self(SmallVec::new()), None::<(Dyadic, Dyadic, Dyadic)>);
        for temperature in self.bends(other) {
            let (one, other) = (self.at(temperature), other.at(temperature));
            // Where they cross, one is level and the other rises to meet it.
            if let Some((start, first, second)) = before
                && (first < second && one > other || first > second && one < other)
            {
                let (low, high) = (first.min(second), first.max(second));
                greater.extend((start + (high - low), high));
            }
            greater.extend((temperature, one.max(other)));
            before = Some((temperature, one, other));
        }
        greater
    }

    /// The least t at which the two add up to at most 2t.
    pub fn meeting(&self, other: &Self) -> Result<Dyadic, Limit> {
        let gap = |t: Dyadic| self.at(t) + other.at(t) - t - t;
        let bends = self.bends(other);
        let open = bends.iter().take_while(|&&bend| gap(bend) > Dyadic::ZERO).count();
        let Some(&start) = bends[..open].last() else { return Ok(bends[0]) };
        // The gap closes by 1 or by 2 for each degree.
        match bends.get(open) {
            Some(&end) if gap(start) - gap(end) == end - start => Ok(start + gap(start)),
            _ => Ok(start + gap(start).half()?),
        }
    }

    /// The function t - f(t) up to the temperature `end`, and constant from there.
    pub fn taxed_until(&self, end: Dyadic) -> Self {
        let mut taxed = Self(SmallVec::new());
        let below = self.0.iter().map(|corner| corner.0).take_while(|&bend| bend < end);
        below.chain([end]).for_each(|bend| taxed.extend((bend, bend - self.at(bend))));
        taxed
    }
}
