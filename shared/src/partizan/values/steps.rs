//! Deleting and bypassing, one step at a time.

use super::compare::Reference;
use super::form::Options;
use crate::partizan::{Error, Form, Side, Value, Values};

/// One reduction of a form G, as it reads for Left. For Right every inequality is reversed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// `option` < `better`, which is on the same side, so `option` goes.
    Delete {
        /// Whose option it is.
        side: Side,
        /// The dominated option.
        option: Value,
        /// An option that dominates it.
        better: Value,
    },
    /// `reply` is a Right option of `option` and is ≤ G, so its Left options replace `option`.
    Bypass {
        /// Whose option it is.
        side: Side,
        /// The reversible option.
        option: Value,
        /// The opponent's move from it.
        reply: Value,
    },
}

/// What happened to a form, or to one side of it, on the way to its canonical form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Fate {
    pub options: u32,
    pub after_deletion: u32,
    pub after_reduction: u32,
    pub needs_bypass: bool,
    /// After deleting, some single bypass gives a wider form.
    pub widened: bool,
    /// One for each pair of options on a side, when they first meet.
    pub deletion_comparisons: u64,
    /// One for each reply to each option that survives deleting.
    pub bypass_comparisons: u64,
}

impl Fate {
    /// The fate of a form, from those of its sides.
    pub fn with(self, other: Self) -> Self {
        Self {
            options: self.options + other.options,
            after_deletion: self.after_deletion + other.after_deletion,
            after_reduction: self.after_reduction + other.after_reduction,
            needs_bypass: self.needs_bypass | other.needs_bypass,
            widened: self.widened | other.widened,
            deletion_comparisons: self.deletion_comparisons + other.deletion_comparisons,
            bypass_comparisons: self.bypass_comparisons + other.bypass_comparisons,
        }
    }
}

/// The pairs among `count` things.
pub fn pairs(count: usize) -> u64 {
    count as u64 * (count as u64).saturating_sub(1) / 2
}

impl Values {
    /// Every deletion that a form allows.
    pub fn deletions(&mut self, form: &Form) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        for side in Side::BOTH {
            for &option in form.options(side) {
                for &better in form.options(side) {
                    if option != better && self.is_no_better(side, option, better)? {
                        steps.push(Step::Delete { side, option, better });
                    }
                }
            }
        }
        Ok(steps)
    }

    /// Every bypass that a form allows.
    pub fn bypasses(&mut self, form: &Form) -> Result<Vec<Step>, Error> {
        let (reference, mut steps) = (self.reference(&form.sides)?, Vec::new());
        for side in Side::BOTH {
            for &option in form.options(side) {
                for reply in self.side(option, side.other())? {
                    if self.is_no_better_than(side, reply, &reference)? {
                        steps.push(Step::Bypass { side, option, reply });
                    }
                }
            }
        }
        Ok(steps)
    }

    /// Takes a step. The form keeps its value if it allows that step.
    pub fn apply(&mut self, form: &mut Form, step: Step) -> Result<(), Error> {
        let (Step::Delete { side, option, .. } | Step::Bypass { side, option, .. }) = step;
        let options = &mut form.sides[side];
        options.retain(|kept| *kept != option);
        if let Step::Bypass { reply, .. } = step {
            for replacement in self.side(reply, side)? {
                if !options.contains(&replacement) {
                    options.push(replacement);
                }
            }
        }
        Ok(())
    }

    /// Steps that lead to the canonical form, in rounds: delete all that can be deleted, then
    /// bypass each reversible option through its simplest reversing reply.
    pub fn steps(&mut self, form: &Form) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        self.follow(form, &mut |step| steps.push(step))?;
        Ok(steps)
    }

    /// Goes through [`Self::steps`], and counts.
    #[doc(hidden)]
    pub fn follow(
        &mut self,
        form: &Form,
        watch: &mut impl FnMut(Step),
    ) -> Result<(Fate, Value), Error> {
        let (reference, mut form) = (self.reference(&form.sides)?, form.clone());
        let mut fate = Fate { options: form.width() as u32, ..Fate::default() };
        // The options that an earlier round compared with each other and found irreversible.
        let mut settled = [Options::new(), Options::new()];
        loop {
            for side in Side::BOTH {
                let (all, old) = (form.sides[side].len(), settled[side].len());
                fate.deletion_comparisons += pairs(all) - pairs(old);
                self.delete_all(side, &mut form.sides[side], watch)?;
            }
            let is_first_round = !fate.needs_bypass;
            if is_first_round {
                fate.after_deletion = form.width() as u32;
            }
            let mut bypasses = Vec::new();
            for side in Side::BOTH {
                let mut options = form.sides[side].clone();
                // A bypass brings only simpler options, so no later one of this round removes them.
                self.sort(&mut options);
                settled[side].retain(|option| options.contains(option));
                options.retain(|option| !settled[side].contains(option));
                for option in options {
                    fate.bypass_comparisons += self.span(option, side.other())?.len() as u64;
                    let Some(reply) = self.reversing_reply(side, option, &reference)? else {
                        settled[side].push(option);
                        continue;
                    };
                    bypasses.push(Step::Bypass { side, option, reply });
                    fate.widened |=
                        is_first_round && self.widens(side, option, &form, &reference)?;
                }
            }
            if bypasses.is_empty() {
                fate.after_reduction = form.width() as u32;
                return Ok((fate, self.intern(form.sides)?));
            }
            fate.needs_bypass = true;
            for step in bypasses {
                watch(step);
                self.apply(&mut form, step)?;
            }
        }
    }

    /// The form after deleting alone.
    #[doc(hidden)]
    pub fn after_deletion(&mut self, form: &Form) -> Result<Form, Error> {
        let mut form = form.clone();
        for side in Side::BOTH {
            self.delete_all(side, &mut form.sides[side], &mut |_| {})?;
        }
        Ok(form)
    }

    fn delete_all(
        &mut self,
        side: Side,
        options: &mut Options,
        watch: &mut impl FnMut(Step),
    ) -> Result<(), Error> {
        let mut place = 0;
        'options: while let Some(&option) = options.get(place) {
            for index in 0..options.len() {
                let better = options[index];
                if better != option && self.is_no_better(side, option, better)? {
                    watch(Step::Delete { side, option, better });
                    options.remove(place);
                    continue 'options;
                }
            }
            place += 1;
        }
        Ok(())
    }

    fn widens(
        &mut self,
        side: Side,
        option: Value,
        form: &Form,
        reference: &Reference,
    ) -> Result<bool, Error> {
        for reply in self.side(option, side.other())? {
            let mut new = self.side(reply, side)?;
            new.retain(|replacement| !form.options(side).contains(replacement));
            if new.len() > 1 && self.is_no_better_than(side, reply, reference)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
