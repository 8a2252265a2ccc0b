//! Short partizan games in normal play: canonical forms, their order and their sums.
//!
//! ```
//! use gamesweep_shared::budget::Budget;
//! use gamesweep_shared::partizan::{Form, Notation, Outcome, Value, Values};
//!
//! let mut values = Values::new(&Budget::unlimited())?;
//! let (up, star) = (values.parse("{0|*}")?, values.parse("*")?);
//! let sum = values.sum(up, star)?;
//! assert_eq!(values.print(sum, Notation::Short)?, "^*");
//! assert_eq!(values.outcome(sum)?, Outcome::N);
//!
//! // Each star is reversible, so {*|*} is 0.
//! let form = Form::new(&[star], &[star]);
//! assert_eq!(values.steps(&form)?.len(), 2);
//! assert_eq!(values.value(&form)?, Value::ZERO);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod companies;
pub mod domineering;
mod error;
mod frame;
#[doc(hidden)]
pub mod measures;
#[doc(hidden)]
pub mod pool;
pub mod rulesets;
mod side;
mod text;
mod values;

pub use crate::ParseError;
pub use error::{Error, Limit};
pub use measures::{Dyadic, ReducedStep, Thermograph};
pub use side::Side;
pub use text::Notation;
pub use values::{Form, Outcome, Step, Value, Values};
