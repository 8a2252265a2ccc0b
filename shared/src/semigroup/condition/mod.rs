//! Conditions on the invariants of a semigroup.

mod interval;
mod parse;

use std::fmt;

pub(super) use self::interval::Interval;
use super::invariants::{Invariant, PackedProfile, Profile};

/// Comparisons of integer arithmetic on [`Invariant`]s, joined by `and` and `or`.
///
/// It is displayed in one spelling, however it was typed.
///
/// ```
/// use gamesweep_shared::semigroup::Condition;
///
/// let condition: Condition = "(2*genus == conductor) AND 3<depth<6".parse()?;
/// assert_eq!(condition.to_string(), "2 * genus = conductor and (3 < depth and depth < 6)");
/// # Ok::<(), gamesweep_shared::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Each operator follows its operands. True is 1, and false is 0.
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Number(i64),
    Invariant(Invariant),
    Operator(Operator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Plus,
    Minus,
    Times,
    Modulo,
}

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

/// An operator's first spelling is the one that is displayed.
const OPERATORS: [(Operator, Level, &[&str]); 12] = [
    (Operator::Or, Level::Or, &["or", "||"]),
    (Operator::And, Level::And, &["and", "&&"]),
    (Operator::Equal, Level::Comparison, &["=", "=="]),
    (Operator::Unequal, Level::Comparison, &["!=", "<>", "≠"]),
    (Operator::Less, Level::Comparison, &["<"]),
    (Operator::AtMost, Level::Comparison, &["<=", "≤"]),
    (Operator::Greater, Level::Comparison, &[">"]),
    (Operator::AtLeast, Level::Comparison, &[">=", "≥"]),
    (Operator::Plus, Level::Sum, &["+"]),
    (Operator::Minus, Level::Sum, &["-", "−"]),
    (Operator::Times, Level::Product, &["*", "·", "×"]),
    (Operator::Modulo, Level::Product, &["%", "mod"]),
];

impl Operator {
    /// A remainder is never negative, and x mod 0 is x.
    #[inline(always)]
    fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Or => left | right,
            Self::And => left & right,
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Plus => left + right,
            Self::Minus => left - right,
            Self::Times => left * right,
            Self::Modulo => left.checked_rem_euclid(right).unwrap_or(left),
        }
    }

    #[inline(always)]
    fn apply_to_each(self, lefts: &mut [i64], rights: &[i64]) {
        // The choice is made outside the loop, so that each loop is vectorised.
        macro_rules! each {
            ($($operator:ident)*) => {
                match self {
                    $(Self::$operator => for (left, &right) in lefts.iter_mut().zip(rights) {
                        *left = Self::$operator.apply(*left, right);
                    })*
                }
            };
        }
        each!(Or And Equal Unequal Less AtMost Greater AtLeast Plus Minus Times Modulo);
    }
}

impl Condition {
    /// Computes with one value of any type for each operand.
    fn fold<T>(
        &self,
        number: impl Fn(i64) -> T,
        invariant: impl Fn(Invariant) -> T,
        operate: impl Fn(Operator, T, T) -> T,
    ) -> T {
        let mut stack = Vec::new();
        for &step in &self.steps {
            let value = match step {
                Step::Number(value) => number(value),
                Step::Invariant(which) => invariant(which),
                Step::Operator(operator) => {
                    let (right, left) = stack.pop().zip(stack.pop()).expect("it has two operands");
                    operate(operator, left, right)
                }
            };
            stack.push(value);
        }
        stack.pop().expect("a condition is not empty")
    }

    /// False only if no semigroup within these bounds meets it.
    pub(super) fn may_hold(&self, bounds: Profile<Interval>) -> bool {
        self.fold(Interval::exactly, |it| it.of(bounds), Interval::operate).high > 0
    }

    /// For each of `profiles`, 1 if it meets the condition and 0 if not. `stack` is for the working.
    #[inline(always)]
    pub(super) fn test<'a>(
        &self,
        profiles: &[PackedProfile],
        stack: &'a mut Vec<i64>,
    ) -> &'a [i64] {
        let (length, mut top) = (profiles.len(), 0);
        // There is one operand more than there are operators.
        stack.resize(stack.len().max(self.steps.len().div_ceil(2) * length), 0);
        for &step in &self.steps {
            match step {
                Step::Number(number) => stack[top..top + length].fill(number),
                Step::Invariant(invariant) => invariant.fill(profiles, &mut stack[top..]),
                Step::Operator(operator) => {
                    top -= 2 * length;
                    let (lefts, rights) = stack[top..].split_at_mut(length);
                    operator.apply_to_each(lefts, rights);
                }
            }
            top += length;
        }
        &stack[..length]
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |operator, left: (String, Level), right: (String, Level)| {
            let (_, level, spellings) = OPERATORS[operator as usize];
            let left = if left.1 < level { format!("({})", left.0) } else { left.0 };
            let right = if right.1 <= level { format!("({})", right.0) } else { right.0 };
            (format!("{left} {} {right}", spellings[0]), level)
        };
        let number = |number: i64| (number.to_string(), Level::Atom);
        formatter.write_str(&self.fold(number, |it| (it.name().into(), Level::Atom), join).0)
    }
}
