//! Birthdays.

use crate::budget::Reservation;
use crate::memory::Map;
use crate::partizan::values::deeper;
use crate::partizan::{Error, Value, Values};

impl Values {
    /// The day on which a value is born: the height of its canonical form.
    pub fn birthday(&mut self, value: Value) -> Result<u64, Error> {
        let (mut known, mut reserved) = (Map::default(), self.budget.reserve(0)?);
        self.height(value, &mut known, &mut reserved)
    }

    fn height(
        &mut self,
        value: Value,
        known: &mut Map<Value, u64>,
        reserved: &mut Reservation,
    ) -> Result<u64, Error> {
        self.step()?;
        if let Some(integer) = self.node(value).integer() {
            return Ok(integer.unsigned_abs().into());
        }
        if let Some(&height) = known.get(&value) {
            return Ok(height);
        }
        let mut height = 0;
        for option in self.sides(value)?.into_iter().flatten() {
            height = height.max(1 + deeper(|| self.height(option, known, reserved))?);
        }
        reserved.insert(known, value, height)?;
        Ok(height)
    }
}
