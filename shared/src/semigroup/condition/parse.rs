//! Conditions as people type them.

use std::str::FromStr;

use super::{Condition, Interval, Level, OPERATORS, Operator, Step};
use crate::error::ParseError;
use crate::semigroup::{Invariant, MAX_GENUS};

/// The most names, numbers and operators, and the deepest brackets.
const MAX_STEPS: usize = 500;

impl FromStr for Condition {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser { text, rest: text.trim_start(), steps: Vec::new(), depth: 0 };
        let whole = parser.expression(Level::Or)?;
        match whole {
            _ if !parser.rest.is_empty() => Err(parser.unexpected("an operator")),
            Part::Number(_) => Err(parser.unexpected("a comparison, such as < 0,")),
            Part::Truth => Ok(Self { steps: parser.steps }),
        }
    }
}

#[derive(Clone, Copy)]
enum Part {
    Truth,
    /// With its bounds on every semigroup that can be searched.
    Number(Interval),
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    steps: Vec<Step>,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// A word, a number, an operator or one other character. It is empty at the end.
    fn token(&self) -> &'a str {
        let rest = self.rest;
        let length = match rest.chars().next() {
            None => 0,
            Some('0'..='9') => rest.bytes().take_while(u8::is_ascii_digit).count(),
            Some(first) if first.is_ascii_alphabetic() => {
                rest.bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'_').count()
            }
            Some(first) => {
                let spellings = OPERATORS.iter().flat_map(|operator| operator.2);
                let lengths = spellings.filter(|&it| rest.starts_with(it)).map(|it| it.len());
                lengths.max().unwrap_or(first.len_utf8())
            }
        };
        &rest[..length]
    }

    fn advance(&mut self) {
        self.rest = self.rest[self.token().len()..].trim_start();
    }

    fn operator(&self) -> Option<(Operator, Level)> {
        let token = self.token().to_ascii_lowercase();
        OPERATORS.iter().find(|it| it.2.contains(&token.as_str())).map(|it| (it.0, it.1))
    }

    fn fault(&self, at: &str, cause: impl Into<String>) -> ParseError {
        let expected = ["a condition", "'eliahou < 0 and multiplicity <= 20'"];
        let mut error = ParseError::new(self.text, expected, cause.into());
        error.place = Some(self.text[..self.text.len() - at.len()].chars().count());
        error
    }

    fn unexpected(&self, wanted: &str) -> ParseError {
        let cause = match self.token() {
            "" => format!("{wanted} is missing"),
            "/" => "there is no division; multiply the other side instead".into(),
            "^" => "there are no powers; multiply instead".into(),
            token => format!("{wanted} should stand here, not {token:?}"),
        };
        self.fault(self.rest, cause)
    }

    fn push(&mut self, step: Step) -> Result<(), ParseError> {
        self.steps.push(step);
        let cause = || format!("it passes the limit of {MAX_STEPS} names, numbers and operators");
        if self.steps.len() > MAX_STEPS { Err(self.fault(self.rest, cause())) } else { Ok(()) }
    }

    /// Reads on while the operators are at least of this level.
    fn expression(&mut self, least: Level) -> Result<Part, ParseError> {
        let mut left = self.atom()?;
        // The b of a < b, for a < b < c.
        let mut compared: Option<(Vec<Step>, Part)> = None;
        while let Some((operator, level)) = self.operator().filter(|it| it.1 >= least) {
            let at = self.rest;
            self.advance();
            let chained = compared.take().filter(|_| level == Level::Comparison);
            if let Some((steps, part)) = &chained {
                steps.iter().try_for_each(|&step| self.push(step))?;
                left = *part;
            }
            let start = self.steps.len();
            let right = self.expression(match level {
                Level::Or => Level::And,
                Level::And => Level::Comparison,
                Level::Comparison => Level::Sum,
                Level::Sum => Level::Product,
                Level::Product | Level::Atom => Level::Atom,
            })?;
            compared = (level == Level::Comparison).then(|| (self.steps[start..].to_vec(), right));
            left = self.join(at, operator, left, right)?;
            if chained.is_some() {
                self.push(Step::Operator(Operator::And))?;
            }
        }
        Ok(left)
    }

    fn join(
        &mut self,
        at: &str,
        operator: Operator,
        left: Part,
        right: Part,
    ) -> Result<Part, ParseError> {
        self.push(Step::Operator(operator))?;
        let (_, level, &[name, ..]) = OPERATORS[operator as usize] else { unreachable!() };
        match (level, left, right) {
            (Level::Or | Level::And, Part::Truth, Part::Truth) => Ok(Part::Truth),
            (Level::Or | Level::And, ..) => {
                Err(self.fault(at, format!("{name:?} needs a comparison on each side")))
            }
            (Level::Comparison, Part::Number(_), Part::Number(_)) => Ok(Part::Truth),
            (_, Part::Number(left), Part::Number(right)) => {
                Some(Interval::operate(operator, left, right))
                    .filter(|bounds| !bounds.has_overflowed())
                    .map(Part::Number)
                    .ok_or_else(|| self.fault(at, "the result could pass 64 bits"))
            }
            _ => Err(self.fault(at, format!("{name:?} needs a number on each side"))),
        }
    }

    fn atom(&mut self) -> Result<Part, ParseError> {
        let (at, token) = (self.rest, self.token());
        if token == "(" || matches!(self.operator(), Some((Operator::Minus, _))) {
            self.depth += 1;
            if self.depth > MAX_STEPS {
                return Err(self.fault(at, format!("it is nested more than {MAX_STEPS} deep")));
            }
            self.advance();
            let part = if token == "(" { self.bracket() } else { self.negative(at) };
            self.depth -= 1;
            return part;
        }
        if token.starts_with(|first: char| first.is_ascii_digit()) {
            return self.number(1);
        }
        if !token.starts_with(char::is_alphabetic) || self.operator().is_some() {
            return Err(self.unexpected("a name or a number"));
        }
        let known = Invariant::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(token));
        let invariant = known.ok_or_else(|| {
            let names = Invariant::ALL.map(Invariant::name).join(", ");
            self.fault(at, format!("{token:?} is no invariant; try one of: {names}"))
        })?;
        self.advance();
        self.push(Step::Invariant(invariant))?;
        // No part of a profile is above 2g.
        let part = Interval { low: 0, high: (2 * MAX_GENUS).into() };
        Ok(Part::Number(invariant.of(Interval::profile(1, 2, 2).map(|_| part))))
    }

    fn number(&mut self, sign: i64) -> Result<Part, ParseError> {
        let size = self.token().parse::<i64>().ok().filter(|&size| size < i64::MAX);
        let number = sign * size.ok_or_else(|| self.fault(self.rest, "it passes 64 bits"))?;
        self.advance();
        self.push(Step::Number(number))?;
        Ok(Part::Number(Interval::exactly(number)))
    }

    fn bracket(&mut self) -> Result<Part, ParseError> {
        let part = self.expression(Level::Or)?;
        if self.token() != ")" {
            return Err(self.unexpected("a closing bracket"));
        }
        self.advance();
        Ok(part)
    }

    fn negative(&mut self, at: &str) -> Result<Part, ParseError> {
        if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            return self.number(-1);
        }
        self.push(Step::Number(0))?;
        let right = self.atom()?;
        self.join(at, Operator::Minus, Part::Number(Interval::exactly(0)), right)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_displayed_as_one_that_reads_the_same() {
        let cases = [
            (" Eliahou<0 ", "eliahou < 0"),
            ("wilf ≤ −1 || type<>2&&depth==3", "wilf <= -1 or type != 2 and depth = 3"),
            ("(wilf=0 or type=1) and genus mod 2=1", "(wilf = 0 or type = 1) and genus % 2 = 1"),
            (
                "genus-(type-1)-2*(depth+1) > -type",
                "genus - (type - 1) - 2 * (depth + 1) > 0 - type",
            ),
            ("1 < type+1 <= depth < 9", "1 < type + 1 and type + 1 <= depth and depth < 9"),
        ];
        for (text, displayed) in cases {
            let condition: Condition = text.parse().unwrap();
            assert_eq!(condition.to_string(), displayed);
            assert_eq!(displayed.parse(), Ok(condition));
        }
    }

    #[test]
    fn a_refusal_names_the_cause_and_its_place() {
        let cases = [
            ("elihaou < 0", 0, "try one of: genus, frobenius, conductor, multiplicity,"),
            ("", 0, "a name or a number is missing"),
            ("wilf", 4, "a comparison, such as < 0, is missing"),
            ("wilf < 0 and type", 9, "\"and\" needs a comparison on each side"),
            ("(wilf < 0) + 1 > 0", 11, "\"+\" needs a number on each side"),
            ("genus / 2 < type", 6, "no division"),
            ("2genus < 9", 1, "an operator should stand here, not \"genus\""),
            ("(wilf ≤ 0", 9, "a closing bracket is missing"),
            ("wilf < 99999999999999999999", 7, "passes 64 bits"),
            ("wilf*wilf*wilf*wilf < 0", 14, "could pass 64 bits"),
            (&"(".repeat(100_000), 500, "nested"),
            (&"1+".repeat(100_000), 501, "limit of 500"),
        ];
        for (text, place, cause) in cases {
            let error = text.parse::<Condition>().unwrap_err();
            assert!(error.place() == place && error.to_string().contains(cause), "{error}");
        }
    }
}
