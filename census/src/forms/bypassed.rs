//! The first forms of a sweep that need a bypass.

use std::ops::ControlFlow;

use gamesweep_shared::budget::{Budget, Reservation, Stop};
use gamesweep_shared::partizan::pool::Sample;
use gamesweep_shared::partizan::{Error, Form, Notation, Values};
use serde::{Deserialize, Serialize};

use super::source::{self, Source};
use crate::contract::*;

pub struct Bypassed;

#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub source: Source,
    pub length: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    unit: u64,
    pub form: String,
    pub after_deletion: String,
    pub value: String,
    pub deletions: u32,
    pub widened: bool,
}

/// A list also ends with the form that takes it past this many bytes of text.
const MAX_BYTES: usize = 16 << 20;

/// The start of a list, in the order of units.
#[derive(Serialize, Deserialize)]
pub struct List {
    length: u64,
    pub forms: Vec<Listed>,
}

impl Listed {
    fn bytes(&self) -> usize {
        self.form.len() + self.after_deletion.len() + self.value.len()
    }
}

/// Why a walk over forms ended early.
enum Halt {
    Full,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

fn unless_full(walked: Result<(), Halt>) -> Result<(), Error> {
    if let Err(Halt::Failed(error)) = walked { Err(error) } else { Ok(()) }
}

struct Lister {
    list: List,
    bytes: usize,
    reserved: Reservation,
}

impl Lister {
    fn new(length: u64, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            list: List { length, forms: Vec::new() },
            bytes: 0,
            reserved: budget.reserve(0)?,
        })
    }

    /// Lists a form if it needs a bypass.
    fn offer(&mut self, unit: u64, form: &Form, values: &mut Values) -> Result<(), Halt> {
        let (fate, value) = values.follow(form, &mut |_| {})?;
        if !fate.needs_bypass {
            return Ok(());
        }
        let mut form = form.clone();
        values.sort_form(&mut form);
        let after_deletion = values.after_deletion(&form)?;
        let listed = Listed {
            unit,
            form: values.print_form(&form, Notation::Braces)?,
            after_deletion: values.print_form(&after_deletion, Notation::Braces)?,
            value: values.print(value, Notation::Braces)?,
            deletions: fate.options - fate.after_deletion,
            widened: fate.widened,
        };
        self.bytes += listed.bytes();
        self.reserved.add(2 * listed.bytes())?;
        self.reserved.push(&mut self.list.forms, listed)?;
        let is_full = self.list.forms.len() as u64 >= self.list.length || self.bytes >= MAX_BYTES;
        if is_full { Err(Halt::Full) } else { Ok(()) }
    }
}

stage_kind!(Bypassed(Listing) = "forms-bypassed", version 1);

impl Folded for Bypassed {
    type Partial = List;

    fn compute(listing: &Listing, units: Units, context: &Context) -> Result<List, ShardError> {
        let (budget, mut lister) = (context.budget, Lister::new(listing.length, context.budget)?);
        match &listing.source {
            Source::Whole(sides) => {
                let mut members = source::members(&sides.pool, budget)?;
                unless_full(sides.whole(context)?.bypassed(units, budget, &mut |unit, sides| {
                    lister.offer(unit, &members.form(sides), &mut members.values)
                }))?;
            }
            Source::Sample { sides, seed, .. } => {
                let mut members = source::members(&sides.pool, budget)?;
                let pool = source::pool(&sides.pool, context)?;
                let mut sample = Sample::new(&pool, sides.bounds(pool.len())?, *seed);
                unless_full(units.into_iter().try_for_each(|draw| {
                    budget.advance(1)?;
                    if !sample.draw(draw).needs_bypass {
                        return Ok(());
                    }
                    lister.offer(draw, &members.form(sample.sides()), &mut members.values)
                }))?;
            }
            Source::Game(game) => {
                game.each_form(units, context, |unit, form, values| {
                    match lister.offer(unit, form, values) {
                        Ok(()) => Ok(ControlFlow::Continue(())),
                        halt => unless_full(halt).map(ControlFlow::Break),
                    }
                })?
            }
        }
        Ok(lister.list)
    }

    fn validate(listing: &Listing, units: Units, list: &List) -> Result<(), Malformed> {
        let is_sound = list.length == listing.length
            && list.forms.len() as u64 <= list.length
            && list.forms.iter().all(|listed| units.contains(&listed.unit));
        require(is_sound, "the list is not of these units")
    }

    /// The sort is stable, and a unit's forms all come in one partial.
    fn fold(total: &mut List, partial: List) {
        total.forms.extend(partial.forms);
        total.forms.sort_by_key(|listed| listed.unit);
        total.forms.truncate(total.length as usize);
        let mut bytes = 0;
        total.forms.retain(|listed| {
            let before = bytes;
            bytes += listed.bytes();
            before < MAX_BYTES
        });
    }
}
