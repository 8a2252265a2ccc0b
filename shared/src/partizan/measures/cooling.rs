//! Cooling: a tax on every move, until a position has become a number. It respects sums.

use super::dyadic::Dyadic;
use super::thermograph::Thermographs;
use crate::budget::Reservation;
use crate::memory::Map;
use crate::partizan::values::deeper;
use crate::partizan::{Error, Side, Value, Values};

struct Cooling<'a> {
    values: &'a mut Values,
    thermographs: &'a mut Thermographs,
    temperature: Dyadic,
    known: Map<Value, Value>,
    reserved: Reservation,
}

impl Thermographs {
    /// A value cooled by its own temperature, which leaves its mean and an infinitesimal.
    pub(crate) fn frozen(&mut self, values: &mut Values, value: Value) -> Result<Value, Error> {
        let temperature = self.of(values, value)?.temperature().max(Dyadic::ZERO);
        let (known, reserved) = (Map::default(), values.budget.reserve(0)?);
        Cooling { values, thermographs: self, temperature, known, reserved }.cooled(value)
    }
}

impl Cooling<'_> {
    fn cooled(&mut self, value: Value) -> Result<Value, Error> {
        let thermograph = self.thermographs.of(self.values, value)?;
        if thermograph.temperature() < self.temperature {
            return self.values.number(thermograph.mean().try_into()?);
        }
        if let Some(&cooled) = self.known.get(&value) {
            return Ok(cooled);
        }
        let mut sides = self.values.sides(value)?;
        for side in Side::BOTH {
            let tax = self.values.number(self.temperature.for_side(side.other()).try_into()?)?;
            for option in &mut sides[side] {
                let cooled = deeper(|| self.cooled(*option))?;
                *option = self.values.sum(cooled, tax)?;
            }
        }
        let cooled = self.values.reduce(&sides)?;
        self.reserved.insert(&mut self.known, value, cooled)?;
        Ok(cooled)
    }
}
