//! Reduced canonical forms (Calistrate; Grossman and Siegel).
//!
//! Write G ≤Inf H if G ≤ H + ε for every positive number ε. A value whose stops are equal reduces
//! to that number. Any other is *hot*: its options are reduced, and then deleted and bypassed as
//! for a canonical form, with ≤Inf in place of ≤.

use crate::budget::{Budget, Reservation};
use crate::memory::Map;
use crate::partizan::values::{AdornedStop, Number, Options, deeper};
use crate::partizan::{Error, Form, Side, Step, Value, Values};

/// One step from a canonical form toward the reduced one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReducedStep {
    /// Both stops of `value` are `number`, which takes its place.
    Number {
        /// The whole value, or one of its followers.
        value: Value,
        /// Its reduced form.
        number: Value,
    },
    /// A deletion or a bypass, whose comparison ignores infinitesimals.
    Hot {
        /// The form before the step. Its options are reduced already.
        form: Form,
        /// The step.
        step: Step,
    },
}

/// A side of a comparison. The form that is being reduced has no id, so that sweeps need not keep it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Value(Value),
    Form,
}

/// How G stands to H + ε.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    /// G ≤ H + ε, which is G ≤Inf H.
    AtMost,
    /// Not G ≥ H + ε.
    NotAtLeast,
}

type Comparisons = Map<(Term, Relation, Term), bool>;

/// The reduced forms of some values of one store, and of their followers.
pub struct ReducedForms {
    known: Map<Value, Value>,
    of_values: Comparisons,
    /// The hot form that is being reduced, its stops, and the comparisons in which it takes part.
    form: [Options; 2],
    stops: [Number; 2],
    of_form: Comparisons,
    steps: Option<Vec<ReducedStep>>,
    reserved: Reservation,
}

impl Values {
    /// The simplest value that differs from this one by an infinitesimal.
    pub fn reduced(&mut self, value: Value) -> Result<Value, Error> {
        ReducedForms::new(&self.budget)?.of(self, value)
    }

    /// The steps to [`Self::reduced`], innermost first. Each follower is reduced once.
    pub fn reduced_steps(&mut self, value: Value) -> Result<Vec<ReducedStep>, Error> {
        let mut forms =
            ReducedForms { steps: Some(Vec::new()), ..ReducedForms::new(&self.budget)? };
        forms.of(self, value)?;
        Ok(forms.steps.unwrap_or_default())
    }
}

/// The reduced form of a form with these best stops, unless it is hot.
fn number([left, right]: [AdornedStop; 2]) -> Result<Option<Number>, Error> {
    if left < right {
        return Ok(Some(Number::simplest_between(left, right)?));
    }
    Ok(Some(left.number()).filter(|&number| number == right.number()))
}

impl ReducedForms {
    pub fn new(budget: &Budget) -> Result<Self, Error> {
        let (known, of_values, form, stops, of_form, steps) = Default::default();
        Ok(Self { known, of_values, form, stops, of_form, steps, reserved: budget.reserve(0)? })
    }

    pub fn of(&mut self, values: &mut Values, value: Value) -> Result<Value, Error> {
        if values.node(value).is_number() {
            return Ok(value);
        }
        if let Some(&reduced) = self.known.get(&value) {
            return Ok(reduced);
        }
        let reduced = match number(values.node(value).stops)? {
            Some(number) => {
                let number = values.number(number)?;
                self.note(|| ReducedStep::Number { value, number })?;
                number
            }
            None => {
                let sides = values.sides(value)?;
                let form = deeper(|| self.hot(values, sides))?;
                values.value(&form)?
            }
        };
        self.reserved.insert(&mut self.known, value, reduced)?;
        Ok(reduced)
    }

    /// The width of a form's reduced canonical form. A hot one is not added to the store.
    pub fn width(&mut self, values: &mut Values, form: &Form) -> Result<usize, Error> {
        let stops = values.best_stops(&form.sides);
        self.width_with_stops(values, form.sides.each_ref(), stops)
    }

    /// `stops` are the best stops of the form. Its options may have been reduced since.
    pub(crate) fn width_with_stops(
        &mut self,
        values: &mut Values,
        sides: [&Options; 2],
        stops: [AdornedStop; 2],
    ) -> Result<usize, Error> {
        values.step()?;
        match number(stops)? {
            Some(number) => Ok(number.width()),
            None => Ok(self.hot(values, sides.map(Options::clone))?.width()),
        }
    }

    fn note(&mut self, step: impl FnOnce() -> ReducedStep) -> Result<(), Error> {
        let Some(steps) = &mut self.steps else { return Ok(()) };
        let step = step();
        if let ReducedStep::Hot { form, .. } = &step {
            self.reserved.add(form.width() * size_of::<Value>())?;
        }
        Ok(self.reserved.push(steps, step)?)
    }

    fn hot(&mut self, values: &mut Values, mut sides: [Options; 2]) -> Result<Form, Error> {
        for option in sides.iter_mut().flatten() {
            *option = self.of(values, *option)?;
        }
        let mut form = Form::new(&sides[Side::Left], &sides[Side::Right]);
        // Every step keeps the value up to an infinitesimal, so all may compare with the first form.
        (self.form, self.stops) =
            (form.sides.clone(), values.best_stops(&form.sides).map(AdornedStop::number));
        self.of_form.clear();
        for side in Side::BOTH {
            while let Some(step) = self.next_step(values, &form, side)? {
                self.note(|| ReducedStep::Hot { form: form.clone(), step })?;
                values.apply(&mut form, step)?;
            }
        }
        Ok(form)
    }

    fn next_step(
        &mut self,
        values: &mut Values,
        form: &Form,
        side: Side,
    ) -> Result<Option<Step>, Error> {
        for &option in form.options(side) {
            for &better in form.options(side) {
                if option != better && self.is_no_better(values, side, option, better)? {
                    return Ok(Some(Step::Delete { side, option, better }));
                }
            }
        }
        for &option in form.options(side) {
            for reply in values.side(option, side.other())? {
                let (low, high) = side.orient(Term::Value(reply), Term::Form);
                if self.holds(values, low, Relation::AtMost, high)? {
                    return Ok(Some(Step::Bypass { side, option, reply }));
                }
            }
        }
        Ok(None)
    }

    /// Whether `one` is no better than `other` for this side, if infinitesimals are ignored.
    pub(crate) fn is_no_better(
        &mut self,
        values: &mut Values,
        side: Side,
        one: Value,
        other: Value,
    ) -> Result<bool, Error> {
        let (low, high) = side.orient(Term::Value(one), Term::Value(other));
        self.holds(values, low, Relation::AtMost, high)
    }

    fn holds(
        &mut self,
        values: &mut Values,
        low: Term,
        relation: Relation,
        high: Term,
    ) -> Result<bool, Error> {
        values.step()?;
        let [[low_left, low_right], [high_left, high_right]] = [low, high].map(|term| match term {
            Term::Value(value) => values.node(value).stops.map(AdornedStop::number),
            Term::Form => self.stops,
        });
        // The stops of a difference are bounded by differences of stops. That settles every case
        // in which a term is not hot, so the search never has to move in a number.
        let (is_sure, is_possible) = match relation {
            Relation::AtMost => {
                (low_left <= high_right, low_left <= high_left && low_right <= high_right)
            }
            Relation::NotAtLeast => {
                (low_left <= high_left || low_right <= high_right, low_right <= high_left)
            }
        };
        if is_sure || !is_possible {
            return Ok(is_sure);
        }
        let (key, is_of_form) = ((low, relation, high), [low, high].contains(&Term::Form));
        if let Some(&holds) = if is_of_form { &self.of_form } else { &self.of_values }.get(&key) {
            return Ok(holds);
        }
        let holds = deeper(|| self.search(values, low, relation, high))?;
        let known = if is_of_form { &mut self.of_form } else { &mut self.of_values };
        self.reserved.insert(known, key, holds)?;
        Ok(holds)
    }

    /// In G - H - ε, `AtMost` says that Left has no winning move, and `NotAtLeast` that Right has one.
    fn search(
        &mut self,
        values: &mut Values,
        low: Term,
        relation: Relation,
        high: Term,
    ) -> Result<bool, Error> {
        let (mover, next, if_won) = match relation {
            Relation::AtMost => (Side::Left, Relation::NotAtLeast, false),
            Relation::NotAtLeast => (Side::Right, Relation::AtMost, true),
        };
        let mut options = |term, side: Side| match term {
            Term::Value(value) => values.side(value, side),
            Term::Form => Ok(self.form[side].clone()),
        };
        let (in_low, in_high) = (options(low, mover)?, options(high, mover.other())?);
        let in_low = in_low.into_iter().map(|option| (Term::Value(option), high));
        for (low, high) in in_low.chain(in_high.into_iter().map(|it| (low, Term::Value(it)))) {
            if self.holds(values, low, next, high)? == if_won {
                return Ok(if_won);
            }
        }
        Ok(!if_won)
    }
}
