//! Reading values.
//!
//! ```text
//! list  = [sum {"," sum}]
//! sum   = [sign] term {sign term}        sign = "+" | "-" | "+-"
//! term  = [number | "{" body "}" | "(" sum ")"] [ups] [nimber] [tiny]
//! ups   = arrows [count] | arrow "[" count "]" | arrow "<" count ">"
//! body  = list bars list {bars list}     the longest bar divides first
//! ```
//!
//! The parts of a term are added, and a sign belongs to the first: `-1^` is -1 + ^. Spaces may stand
//! between the parts, but not before a count: `* 2` could as well be `* + 2`.

use crate::partizan::values::{Number, NumberUpStar, deeper};
use crate::partizan::{Error, Form, Limit, ParseError, Value, Values};

/// As deep as values go, and one more for the braces of a form around them.
const MAX_NESTING: usize = 1001;

struct Fault {
    place: usize,
    cause: Cause,
}

enum Cause {
    Syntax(String),
    Value(Error),
}

fn fault<T>(place: usize, cause: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { place, cause: Cause::Syntax(cause.into()) })
}

trait At<T> {
    fn at(self, place: usize) -> Result<T, Fault>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: usize) -> Result<T, Fault> {
        self.map_err(|error| Fault { place, cause: Cause::Value(error.into()) })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Plus,
    Minus,
    PlusOrMinus,
}

#[derive(Clone, Copy)]
struct Bar {
    place: usize,
    length: usize,
}

struct Parser<'a> {
    values: &'a mut Values,
    text: Vec<char>,
    place: usize,
    nesting: usize,
    /// In a list, `0 -1` may be meant as two values, and must not pass for one.
    is_list: bool,
    forms: Option<Vec<Form>>,
}

const VALUE: [&str; 2] = ["a value", "-1/2, *2, ^*, +-1, Tiny(2), {0,*|1} or {0||0|-1}"];
const LIST: [&str; 2] = ["a list of values", "0,1,-1,*,{1|0}"];

impl Values {
    /// Reads a value, such as `-1/2`, `*2`, `^*`, `+-1`, `Tiny(2)`, `{0,*|1}` or a sum of these.
    pub fn parse(&mut self, text: &str) -> Result<Value, ParseError> {
        self.read(text, VALUE, |parser| parser.sum())
    }

    /// Reads a value, and gives each form in the text that is not canonical, innermost first.
    pub fn parse_with_forms(&mut self, text: &str) -> Result<(Value, Vec<Form>), ParseError> {
        self.read(text, VALUE, |parser| {
            parser.forms = Some(Vec::new());
            Ok((parser.sum()?, parser.forms.take().unwrap_or_default()))
        })
    }

    /// Reads one or more values with commas between them.
    pub(crate) fn parse_list(&mut self, text: &str) -> Result<Vec<Value>, ParseError> {
        self.read(text, LIST, |parser| {
            parser.is_list = true;
            parser.list()
        })
    }

    fn read<T>(
        &mut self,
        input: &str,
        wanted: [&'static str; 2],
        whole: impl FnOnce(&mut Parser) -> Result<T, Fault>,
    ) -> Result<T, ParseError> {
        // A short sum can have an enormous canonical form.
        self.step_limit = self.steps + 30_000_000 + 200 * input.len() as u64;
        let text = input.chars().map(plain_character).collect();
        let mut parser =
            Parser { values: self, text, place: 0, nesting: 0, is_list: false, forms: None };
        let result = whole(&mut parser).and_then(|read| match parser.next_symbol() {
            None => Ok(read),
            Some('|') => fault(parser.place, "this bar has no braces around it"),
            Some(close @ ('}' | ')')) => {
                fault(parser.place, format!("this {close} closes nothing"))
            }
            Some(_) if parser.is_list => parser.unexpected("a comma"),
            Some(_) => parser.unexpected("+, - or the end"),
        });
        self.step_limit = u64::MAX;
        result.map_err(|Fault { place, cause }| {
            let (cause, stop) = match cause {
                Cause::Syntax(cause) => (cause, None),
                Cause::Value(Error::Stopped(stop)) => (stop.to_string(), Some(stop)),
                Cause::Value(Error::Refused(limit)) => {
                    (format!("a limit is passed: {limit}"), None)
                }
            };
            let mut error = ParseError::new(input, wanted, cause);
            (error.place, error.stop) = (Some(place), stop);
            error
        })
    }
}

/// What typesetting makes of each symbol.
fn plain_character(character: char) -> char {
    match character {
        '−' | '–' | '‐' | '‑' => '-',
        '∗' | '⁎' | '⋆' | '＊' => '*',
        '↑' => '^',
        '↓' => 'v',
        '∣' | '｜' => '|',
        '⁄' | '∕' => '/',
        other => other,
    }
}

impl Parser<'_> {
    fn peek(&self) -> Option<char> {
        self.text.get(self.place).copied()
    }

    fn next_symbol(&mut self) -> Option<char> {
        while self.peek().is_some_and(char::is_whitespace) {
            self.place += 1;
        }
        self.peek()
    }

    /// Passes over spaces if one of these symbols follows them, and would go on with the term.
    fn space_before(&mut self, symbols: &str) {
        let place = self.place;
        let goes_on = self.next_symbol().is_some_and(|next| symbols.contains(next));
        if !goes_on || self.is_list && self.nesting == 0 {
            self.place = place;
        }
    }

    /// Takes a word, in any case, if it comes next.
    fn take(&mut self, word: &str) -> bool {
        let mut rest = self.text[self.place..].iter();
        let found = word.chars().all(|c| rest.next().is_some_and(|n| n.eq_ignore_ascii_case(&c)));
        if found {
            self.place += word.chars().count();
        }
        found
    }

    fn take_run(&mut self, symbol: char) -> usize {
        let length = self.text[self.place..].iter().take_while(|&&next| next == symbol).count();
        self.place += length;
        length
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T, Fault> {
        match self.peek() {
            Some(found) => fault(self.place, format!("{found:?} stands where {wanted} should be")),
            None => fault(self.place, format!("the text ends where {wanted} should be")),
        }
    }

    fn list(&mut self) -> Result<Vec<Value>, Fault> {
        let mut list = vec![self.sum()?];
        while self.next_symbol() == Some(',') {
            self.place += 1;
            list.push(self.sum()?);
        }
        Ok(list)
    }

    fn sign(&mut self) -> Option<Sign> {
        self.next_symbol();
        let signs = [
            ("+-", Sign::PlusOrMinus),
            ("+/-", Sign::PlusOrMinus),
            ("±", Sign::PlusOrMinus),
            ("+", Sign::Plus),
            ("-", Sign::Minus),
        ];
        signs.into_iter().find(|(word, _)| self.take(word)).map(|(_, sign)| sign)
    }

    fn sum(&mut self) -> Result<Value, Fault> {
        let sign = self.sign().unwrap_or(Sign::Plus);
        let mut sum = self.term(sign)?;
        loop {
            self.next_symbol();
            let place = self.place;
            let Some(mut sign) = self.sign() else { return Ok(sum) };
            if self.is_list
                && self.nesting == 0
                && self.text[place - 1].is_whitespace()
                && self.peek().is_some_and(|next| !next.is_whitespace())
            {
                return fault(place, "a comma is missing, or a space after this sign");
            }
            if sign == Sign::Plus {
                sign = self.sign().unwrap_or(sign);
            }
            let term = self.term(sign)?;
            sum = self.values.sum(sum, term).at(place)?;
        }
    }

    fn term(&mut self, sign: Sign) -> Result<Value, Fault> {
        self.next_symbol();
        let start = self.place;
        let mut parts = Vec::new();
        if sign == Sign::PlusOrMinus && matches!(self.peek(), Some('(' | '{')) {
            let options = self.bracketed(|parser| parser.switch_options())?;
            parts.push(self.switch(&options, start)?);
        }
        let is_signed = !parts.is_empty();
        if !is_signed {
            parts.extend(match self.peek() {
                Some('{') => Some(self.bracketed(|parser| parser.body(None))?),
                Some('(') => Some(self.bracketed(Self::sum)?),
                _ => self.number()?,
            });
        }
        // Nobody writes 0 + * as `0 *`, so among options a comma is missing there.
        let is_zero = self.text[start..self.place] == ['0'];
        if !(is_zero && self.nesting > 0 && self.peek().is_some_and(char::is_whitespace)) {
            parts.extend([self.ups()?, self.nimber()?, self.tiny()?].into_iter().flatten());
        }
        let Some((&first, rest)) = parts.split_first() else { return self.unexpected("a value") };
        let first = match sign {
            Sign::Minus => self.values.negative(first).at(start)?,
            Sign::PlusOrMinus if !is_signed => self.switch(&[first], start)?,
            _ => first,
        };
        rest.iter().try_fold(first, |sum, &part| self.values.sum(sum, part)).at(start)
    }

    /// Reads what stands between the bracket that comes next and its partner.
    fn bracketed<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let (start, open) = (self.place, self.text[self.place]);
        let close = if open == '{' { '}' } else { ')' };
        if self.nesting == MAX_NESTING {
            return Err(Limit::Depth).at(start);
        }
        (self.place, self.nesting) = (start + 1, self.nesting + 1);
        let read = deeper(|| inside(self));
        self.nesting -= 1;
        let is_unfinished = match &read {
            Ok(_) => self.next_symbol().is_none(),
            Err(Fault { place, .. }) => *place == self.text.len(),
        };
        if is_unfinished {
            return fault(start, format!("this {open} is never closed"));
        }
        let read = read?;
        if self.take(&close.to_string()) { Ok(read) } else { self.unexpected(&format!("{close}")) }
    }

    /// `+-(A,B)` and `+-{A,B}` have two options, and `+-{A|B}` has one.
    fn switch_options(&mut self) -> Result<Vec<Value>, Fault> {
        let is_brace = self.text[self.place - 1] == '{';
        let first = self.options()?;
        match self.next_symbol() {
            Some('|') if is_brace => Ok(vec![self.body(Some(first))?]),
            _ if first.is_empty() => self.unexpected("a value"),
            _ => Ok(first),
        }
    }

    fn switch(&mut self, left: &[Value], place: usize) -> Result<Value, Fault> {
        let right: Result<Vec<_>, _> = left.iter().map(|&it| self.values.negative(it)).collect();
        self.form(left, &right.at(place)?, place)
    }

    fn options(&mut self) -> Result<Vec<Value>, Fault> {
        if matches!(self.next_symbol(), Some('|' | '}')) { Ok(Vec::new()) } else { self.list() }
    }

    fn body(&mut self, first: Option<Vec<Value>>) -> Result<Value, Fault> {
        let (mut lists, mut bars) = (vec![first.map_or_else(|| self.options(), Ok)?], Vec::new());
        while self.next_symbol() == Some('|') {
            bars.push(Bar { place: self.place, length: self.take_run('|') });
            lists.push(self.options()?);
        }
        match self.peek() {
            Some('}') if bars.is_empty() => self.unexpected("a bar between the two sides"),
            Some('}') => Ok(self.divide(&lists, &bars)?[0]),
            _ => self.unexpected("a comma, a bar or }"),
        }
    }

    /// The options that some lists stand for, given the bars between them.
    fn divide(&mut self, lists: &[Vec<Value>], bars: &[Bar]) -> Result<Vec<Value>, Fault> {
        let Some(length) = bars.iter().map(|bar| bar.length).max() else {
            return Ok(lists[0].clone());
        };
        let mut longest = (0..bars.len()).filter(|&index| bars[index].length == length);
        let middle = longest.next().unwrap_or_default();
        if let Some(second) = longest.next() {
            let cause = "a second bar of the same length leaves it open which divides Left from \
                         Right; make that one longer, or add braces";
            return fault(bars[second].place, cause);
        }
        let left = deeper(|| self.divide(&lists[..=middle], &bars[..middle]))?;
        let right = deeper(|| self.divide(&lists[middle + 1..], &bars[middle + 1..]))?;
        Ok(vec![self.form(&left, &right, bars[middle].place)?])
    }

    fn form(&mut self, left: &[Value], right: &[Value], place: usize) -> Result<Value, Fault> {
        let form = Form::new(left, right);
        let value = self.values.value(&form).at(place)?;
        if let Some(forms) = &mut self.forms {
            let mut sorted = form.clone();
            self.values.sort_form(&mut sorted);
            if sorted != self.values.form(value).at(place)? {
                forms.push(form);
            }
        }
        Ok(value)
    }

    /// A whole number, if one comes next.
    fn digits(&mut self, limit: Limit) -> Result<Option<i64>, Fault> {
        let (start, mut number) = (self.place, 0i64);
        while let Some(digit) = self.peek().and_then(|next| next.to_digit(10)) {
            let longer = number.checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
            number = longer.ok_or(limit).at(start)?;
            self.place += 1;
        }
        Ok((self.place > start).then_some(number))
    }

    fn number(&mut self) -> Result<Option<Value>, Fault> {
        let start = self.place;
        let Some(mut numerator) = self.digits(Limit::Magnitude)? else { return Ok(None) };
        self.space_before("/");
        let (mut denominator, mut mark) = (1, self.place);
        if self.peek() == Some('.') {
            return fault(mark, "decimals are not read; write a fraction, such as 3/2");
        }
        if self.take("/") {
            self.next_symbol();
            mark = self.place;
            let Some(digits) = self.digits(Limit::Denominator)? else {
                return self.unexpected("a denominator");
            };
            denominator = digits;
        }
        if denominator == 0 {
            return fault(mark, "the denominator is 0");
        }
        let mut exponent = denominator.trailing_zeros();
        let odd_part = denominator >> exponent;
        if numerator % odd_part != 0 {
            let cause = "is not a power of two, so this number is no short game";
            return fault(mark, format!("the denominator {denominator} {cause}"));
        }
        let twos = exponent.min(numerator.trailing_zeros());
        (numerator, exponent) = ((numerator / odd_part) >> twos, exponent - twos);
        self.values.number(Number::new(numerator, exponent).at(start)?).map(Some).at(start)
    }

    fn infinitesimal(&mut self, ups: i64, nimber: i64, place: usize) -> Result<Value, Fault> {
        let formula = NumberUpStar::new(Number::ZERO, ups, nimber.unsigned_abs()).at(place)?;
        self.values.number_up_star(formula).at(place)
    }

    fn ups(&mut self) -> Result<Option<Value>, Fault> {
        self.space_before("^v⇑⇓");
        let start = self.place;
        let (arrow, each) = match self.peek() {
            Some(arrow @ '^') => (arrow, 1),
            Some(arrow @ 'v') => (arrow, -1),
            Some(arrow @ '⇑') => (arrow, 2),
            Some(arrow @ '⇓') => (arrow, -2),
            _ => return Ok(None),
        };
        let mut count = self.take_run(arrow) as i64;
        if count == 1 && matches!(arrow, '^' | 'v') {
            self.space_before("[<");
            if let Some(open @ ('[' | '<')) = self.peek() {
                let up = self.uptimal(open, start)?;
                return if each > 0 { Ok(up) } else { self.values.negative(up) }
                    .map(Some)
                    .at(start);
            }
            count = self.digits(Limit::Ups)?.unwrap_or(1);
        }
        self.infinitesimal(count * each, 0, start).map(Some)
    }

    /// `^<n>` is up-nth, {0 | * - `^[n-1]`}. `^[n]` is the sum of the first n, {`^[n-1]` | *}.
    fn uptimal(&mut self, open: char, start: usize) -> Result<Value, Fault> {
        self.place += 1;
        self.next_symbol();
        let count = match (self.place, self.digits(Limit::Depth)?) {
            (_, None) => return self.unexpected("a whole number"),
            (place, Some(0)) => return fault(place, "uptimals are counted from 1"),
            (_, Some(count)) => count,
        };
        let close = if open == '[' { "]" } else { ">" };
        self.next_symbol();
        if !self.take(close) {
            return self.unexpected(close);
        }
        let (star, values) = (self.infinitesimal(0, 1, start)?, &mut *self.values);
        let mut build = || {
            let mut next = |sum| values.value(&Form::new(&[sum], &[star]));
            let before = (1..count).try_fold(Value::ZERO, |sum, _| next(sum))?;
            if open == '[' {
                return next(before);
            }
            let reply = values.negative(before).and_then(|down| values.sum(star, down))?;
            values.value(&Form::new(&[Value::ZERO], &[reply]))
        };
        build().at(start)
    }

    fn nimber(&mut self) -> Result<Option<Value>, Fault> {
        self.space_before("*");
        let start = self.place;
        if !self.take("*") {
            return Ok(None);
        }
        let nimber = self.digits(Limit::Nimber)?.unwrap_or(1);
        self.infinitesimal(0, nimber, start).map(Some)
    }

    /// Tiny(G) is {0 || 0 | -G}, and Miny(G) its negative. With no subscript, G is 1.
    fn tiny(&mut self) -> Result<Option<Value>, Fault> {
        self.space_before("TtMm");
        let (start, is_tiny) = (self.place, self.take("tiny"));
        if !is_tiny && !self.take("miny") {
            return Ok(None);
        }
        self.space_before("(");
        let subscript = match self.peek() {
            Some('(') => self.bracketed(Self::sum)?,
            _ => self.values.number(Number::new(1, 0).at(start)?).at(start)?,
        };
        let mut build = || {
            let threat = self.values.negative(subscript)?;
            let reply = self.values.value(&Form::new(&[Value::ZERO], &[threat]))?;
            let tiny = self.values.value(&Form::new(&[Value::ZERO], &[reply]))?;
            if is_tiny { Ok(tiny) } else { self.values.negative(tiny) }
        };
        build().map(Some).at(start)
    }
}
