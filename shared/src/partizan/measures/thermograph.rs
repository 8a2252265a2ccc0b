//! Thermographs, as in Siegel's *Combinatorial Game Theory*, section II.5.
//!
//! At temperature t each move is taxed by t. Left's wall is the greatest right wall among her
//! options, less t, and Right's likewise. The walls meet at the value's temperature, and go on as
//! a mast at its mean. An integer is a mast from -1 up.

use super::dyadic::Dyadic;
use super::trajectory::{Corner, Trajectory};
use crate::budget::{Budget, Reservation};
use crate::memory::Map;
use crate::partizan::values::deeper;
use crate::partizan::{Error, Side, Value, Values};

/// The two stops of a value as it is cooled, from temperature -1 up.
///
/// ```
/// use gamesweep_shared::budget::Budget;
/// use gamesweep_shared::partizan::Values;
///
/// let mut values = Values::new(&Budget::unlimited())?;
/// let value = values.parse("{3|2||0}")?;
/// let thermograph = values.thermograph(value)?;
/// assert_eq!(thermograph.temperature().to_string(), "5/4");
/// assert_eq!(thermograph.mean().to_string(), "5/4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    /// Each as the opponent sees it, so that both rise. Their last corner is the foot of the mast.
    walls: [Trajectory; 2],
}

impl Thermograph {
    fn foot(&self) -> Corner {
        *self.walls[Side::Right].corners().last().expect("a trajectory has a corner")
    }

    /// Where the walls meet. A number with denominator d has the temperature -1/d.
    pub fn temperature(&self) -> Dyadic {
        self.foot().0
    }

    /// The number at which the mast stands.
    pub fn mean(&self) -> Dyadic {
        self.foot().1
    }

    /// The corners of one wall as (temperature, stop), from -1 up to the foot of the mast.
    pub fn wall(&self, side: Side) -> impl Iterator<Item = (Dyadic, Dyadic)> {
        let corners = self.walls[side].corners().iter();
        corners.map(move |&(temperature, stop)| (temperature, stop.for_side(side.other())))
    }

    /// One stop of the value cooled by a temperature, which counts as -1 if it is lower.
    pub fn stop(&self, side: Side, temperature: Dyadic) -> Dyadic {
        self.walls[side].at(temperature).for_side(side.other())
    }
}

/// The thermographs of some values of one store, and of their followers.
pub struct Thermographs {
    known: Map<Value, Thermograph>,
    reserved: Reservation,
}

impl Thermographs {
    pub fn new(budget: &Budget) -> Result<Self, Error> {
        Ok(Self { known: Map::default(), reserved: budget.reserve(0)? })
    }

    pub fn of(&mut self, values: &mut Values, value: Value) -> Result<&Thermograph, Error> {
        values.step()?;
        if !self.known.contains_key(&value) {
            let walls = deeper(|| self.walls(values, value))?;
            self.reserved.add(walls.iter().map(|wall| size_of_val(wall.corners())).sum())?;
            self.reserved.insert(&mut self.known, value, Thermograph { walls })?;
        }
        Ok(&self.known[&value])
    }

    fn walls(&mut self, values: &mut Values, value: Value) -> Result<[Trajectory; 2], Error> {
        if let Some(integer) = values.node(value).integer() {
            let mast = Dyadic::from(integer);
            return Ok([-mast, mast].map(Trajectory::constant));
        }
        let left = self.best_option(values, value, Side::Left)?;
        let right = self.best_option(values, value, Side::Right)?;
        let temperature = left.meeting(&right)?;
        Ok([left, right].map(|best| best.taxed_until(temperature)))
    }

    /// What a side's best move brings it at each temperature, before tax.
    fn best_option(
        &mut self,
        values: &mut Values,
        value: Value,
        side: Side,
    ) -> Result<Trajectory, Error> {
        let mut best = None::<Trajectory>;
        for option in values.side(value, side)? {
            let wall = &self.of(values, option)?.walls[side.other()];
            best = Some(best.map_or_else(|| wall.clone(), |best| best.max(wall)));
        }
        Ok(best.expect("only an integer has an empty side"))
    }
}

impl Values {
    /// The number that is reached if this side starts, and play ends at the first number.
    pub fn stop(&self, value: Value, side: Side) -> Dyadic {
        self.node(value).stops[side].number().into()
    }

    /// The thermograph, which has the mean and the temperature.
    pub fn thermograph(&mut self, value: Value) -> Result<Thermograph, Error> {
        Thermographs::new(&self.budget)?.of(self, value).cloned()
    }
}
