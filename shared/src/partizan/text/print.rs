//! Values as text. [`Values::parse`] reads all of it back.

use crate::budget::Reservation;
use crate::memory::Map;
use crate::partizan::values::deeper;
use crate::partizan::{Error, Form, Limit, Side, Value, Values};

/// Forms share their options and text cannot, so text can be exponentially longer.
const MAX_TEXT: usize = 16 << 20;

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Plain braces around numbers, ups and nimbers: `{1|-1}`, `{{2|0}|0}`. For programs.
    Braces,
    /// After CGSuite: `+-1`, `{2|0||0}`, `Tiny(2)`. For people.
    Short,
}

struct Printer<'a> {
    values: &'a mut Values,
    notation: Notation,
    text: String,
}

/// A value that the short notation writes without braces.
enum Name {
    /// `+-(...)` around Left's options.
    Switch,
    /// A number, `Tiny` or `Miny`, and the subscript.
    Tiny(Value, &'static str, Value),
}

impl Values {
    /// Writes a value.
    pub fn print(&mut self, value: Value, notation: Notation) -> Result<String, Error> {
        let mut printer = Printer { values: self, notation, text: String::new() };
        printer.value(value)?;
        Ok(printer.text)
    }

    /// Writes a form with all its options, in their order, however it would reduce.
    pub fn print_form(&mut self, form: &Form, notation: Notation) -> Result<String, Error> {
        let mut printer = Printer { values: self, notation, text: "{".into() };
        for (side, end) in [(Side::Left, '|'), (Side::Right, '}')] {
            printer.list(form.options(side))?;
            printer.text.push(end);
        }
        Ok(printer.text)
    }

    /// A name of fixed length that is the same in every store: 128 bits of a BLAKE3 hash.
    #[doc(hidden)]
    pub fn digest(
        &mut self,
        value: Value,
        known: &mut Map<Value, [u8; 16]>,
        reserved: &mut Reservation,
    ) -> Result<[u8; 16], Error> {
        if let Some(&digest) = known.get(&value) {
            return Ok(digest);
        }
        let mut bytes = Vec::new();
        if let Some(formula) = self.node(value).number_up_star() {
            bytes = formula.to_string().into_bytes();
        } else {
            for options in self.sides(value)? {
                for option in options {
                    bytes.push(b',');
                    bytes.extend(deeper(|| self.digest(option, known, reserved))?);
                }
                bytes.push(b'|');
            }
        }
        let hash = blake3::hash(&bytes);
        let digest = std::array::from_fn(|index| hash.as_bytes()[index]);
        reserved.insert(known, value, digest)?;
        Ok(digest)
    }
}

impl Printer<'_> {
    fn value(&mut self, value: Value) -> Result<(), Error> {
        if self.text.len() >= MAX_TEXT {
            return Err(Limit::Text.into());
        }
        self.values.step()?;
        if let Some(formula) = self.values.node(value).number_up_star() {
            self.text += &formula.to_string();
            return Ok(());
        }
        deeper(|| match self.name(value)? {
            Some(Name::Switch) => {
                self.text += "+-";
                match self.values.side(value, Side::Left)?[..] {
                    [option] if self.values.node(option).is_number() => self.value(option),
                    ref options => self.within('(', ')', |printer| printer.list(options)),
                }
            }
            Some(Name::Tiny(number, word, subscript)) => {
                if number != Value::ZERO {
                    self.value(number)?;
                }
                self.text += word;
                self.within('(', ')', |printer| printer.value(subscript))
            }
            None => self.within('{', '}', |printer| printer.sides(value, true)),
        })
    }

    fn within(
        &mut self,
        open: char,
        close: char,
        inside: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.text.push(open);
        inside(self)?;
        self.text.push(close);
        Ok(())
    }

    fn list(&mut self, options: &[Value]) -> Result<(), Error> {
        for (place, &option) in options.iter().enumerate() {
            if place > 0 {
                self.text.push(',');
            }
            self.value(option)?;
        }
        Ok(())
    }

    /// In the short notation, a lone option with no braces inside loses its own to a double bar.
    fn sides(&mut self, value: Value, may_double: bool) -> Result<(), Error> {
        let (sides, mut bare) = (self.values.sides(value)?, [None; 2]);
        for side in Side::BOTH {
            if let [option] = sides[side][..]
                && may_double
                && self.notation == Notation::Short
                && self.needs_braces(option)?
            {
                let mut is_flat = true;
                for inner in self.values.sides(option)?.into_iter().flatten() {
                    is_flat = is_flat && !self.needs_braces(inner)?;
                }
                bare[side] = is_flat.then_some(option);
            }
        }
        for side in Side::BOTH {
            match bare[side] {
                Some(option) => self.sides(option, false)?,
                None => self.list(&sides[side])?,
            }
            if side == Side::Left {
                self.text += if bare == [None; 2] { "|" } else { "||" };
            }
        }
        Ok(())
    }

    fn needs_braces(&mut self, value: Value) -> Result<bool, Error> {
        Ok(self.values.node(value).number_up_star().is_none() && self.name(value)?.is_none())
    }

    fn name(&mut self, value: Value) -> Result<Option<Name>, Error> {
        if self.notation == Notation::Braces {
            return Ok(None);
        }
        let values = &mut *self.values;
        if values.negative(value)? == value {
            return Ok(Some(Name::Switch));
        }
        // x + Tiny(G) is {x || x | x - G}, for G above some positive number. Miny is its mirror.
        let sides = values.sides(value)?;
        for (side, word) in [(Side::Left, "Tiny"), (Side::Right, "Miny")] {
            let (&[number], &[reply]) = (&sides[side][..], &sides[side.other()][..]) else {
                continue;
            };
            let inner = values.sides(reply)?;
            let (&[same], &[threat]) = (&inner[side][..], &inner[side.other()][..]) else {
                continue;
            };
            let stop = |value| values.node(value).stops[side].number();
            let (low, high) = side.orient(stop(threat), stop(number));
            if same == number && values.node(number).is_number() && low < high {
                let (low, high) = side.orient(threat, number);
                // Where the subscript is past a limit, braces serve.
                match values.negative(low).and_then(|low| values.sum(high, low)) {
                    Err(Error::Refused(_)) => {}
                    subscript => return Ok(Some(Name::Tiny(number, word, subscript?))),
                }
            }
        }
        Ok(None)
    }
}
