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

mod arithmetic;
mod compare;
pub mod domineering;
mod error;
mod form;
mod number;
mod parse;
#[doc(hidden)]
pub mod pool;
mod print;
mod steps;
mod tally;
mod values;

pub use compare::Outcome;
pub use error::{Error, Limit, ParseError};
pub use form::{Form, Side};
pub use print::Notation;
#[doc(hidden)]
pub use steps::Fate;
pub use steps::Step;
#[doc(hidden)]
pub use tally::{Distinct, Tally};
pub use values::{Value, Values};
