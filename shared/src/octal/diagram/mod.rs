//! Sets of positions, as a decision diagram with a level for each heap.
//!
//! A node of level k is a set of positions on the heaps 1 to k. Its children are the sets that go
//! with 0, 1, 2, ... copies of heap k, and form a *lasso*: a prefix, then a loop for ever. A set
//! that does not depend on heap k has no node at level k. Lassos are as short as they can be and
//! are interned, so equal sets are equal nodes.
//!
//! Of each position a set says that it is a member, that it is not, or that this is *unknown*.
//! Unions follow Kleene's logic: a member of either set is a member, and otherwise unknown prevails.
//!
//! The operations are written once, in [`Diagram`]. The nodes live in one of two stores: a
//! [`Private`] one counts its steps alike on every machine, and a [`Shared`] one serves many threads.

mod list;
mod operations;
mod private;
mod shared;
mod solve;

pub use list::NodeList;
pub use operations::{Costly, Diagram, Halt, Node, Operation};
pub use private::Private;
pub use shared::{Shared, View};
pub use solve::{ANY_WEIGHT, Levels, with_stack};
