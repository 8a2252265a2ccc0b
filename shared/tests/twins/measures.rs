//! Stops, thermographs and reduced forms, from their definitions. They use only order and sums.

use std::cmp::Ordering;
use std::collections::HashMap;

use gamesweep_shared::partizan::{Form, Notation, Side, Value, Values};

pub fn options(values: &mut Values, value: Value, side: Side) -> Vec<Value> {
    values.form(value).unwrap().options(side).to_vec()
}

pub fn difference(values: &mut Values, one: Value, other: Value) -> Value {
    let negative = values.negative(other).unwrap();
    values.sum(one, negative).unwrap()
}

/// `-5/16` as a float, which is exact at these sizes.
pub fn float(text: &str) -> Option<f64> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    Some(numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?)
}

/// A canonical form is a number if every move makes it worse for the mover.
fn number(values: &mut Values, value: Value) -> Option<f64> {
    let worse = [Ordering::Less, Ordering::Greater];
    let is_number = Side::BOTH.into_iter().all(|side| {
        let options = options(values, value, side);
        options.iter().all(|&it| values.compare(it, value).unwrap() == Some(worse[side]))
    });
    is_number.then(|| float(&values.print(value, Notation::Braces).unwrap()).unwrap())
}

fn best(side: Side, numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.reduce(if side == Side::Left { f64::max } else { f64::min }).unwrap()
}

/// The temperatures at which thermographs are sampled: from -1 to 8, in steps of 1/128.
pub fn temperatures() -> impl Iterator<Item = f64> {
    (-128..=1024).map(|step| f64::from(step) / 128.0)
}

pub struct Sampled {
    pub walls: [Vec<f64>; 2],
    pub temperature: f64,
}

/// What is known of the values of one store.
#[derive(Default)]
pub struct Measures {
    stops: HashMap<(Value, Side), f64>,
    thermographs: HashMap<Value, Sampled>,
    reduced: HashMap<Value, Value>,
}

impl Measures {
    pub fn stop(&mut self, values: &mut Values, value: Value, side: Side) -> f64 {
        if !self.stops.contains_key(&(value, side)) {
            let stop = number(values, value).unwrap_or_else(|| {
                let options = options(values, value, side).into_iter();
                best(side, options.map(|option| self.stop(values, option, side.other())))
            });
            self.stops.insert((value, side), stop);
        }
        self.stops[&(value, side)]
    }

    pub fn thermograph(&mut self, values: &mut Values, value: Value) -> &Sampled {
        if !self.thermographs.contains_key(&value) {
            let mut walls = match number(values, value).filter(|number| number.fract() == 0.0) {
                Some(integer) => Side::BOTH.map(|_| temperatures().map(|_| integer).collect()),
                None => Side::BOTH.map(|side| self.scaffold(values, value, side)),
            };
            let foot = (0..).find(|&it| walls[0][it] <= walls[1][it]).unwrap();
            let mean = walls[0][foot];
            assert_eq!(mean, walls[1][foot], "the samples are too coarse");
            walls.iter_mut().for_each(|wall| wall[foot..].fill(mean));
            let temperature = temperatures().nth(foot).unwrap();
            self.thermographs.insert(value, Sampled { walls, temperature });
        }
        &self.thermographs[&value]
    }

    fn scaffold(&mut self, values: &mut Values, value: Value, side: Side) -> Vec<f64> {
        let options = options(values, value, side).into_iter();
        let walls = options.map(|it| self.thermograph(values, it).walls[side.other()].clone());
        let (walls, sign) = (Vec::from_iter(walls), [1.0, -1.0][side]);
        let taxed =
            |(it, tax): (usize, f64)| best(side, walls.iter().map(|wall| wall[it])) - sign * tax;
        temperatures().enumerate().map(taxed).collect()
    }

    /// Whether `one` is no better than `other` for a side, but for an infinitesimal.
    pub fn is_no_better(
        &mut self,
        values: &mut Values,
        side: Side,
        one: Value,
        other: Value,
    ) -> bool {
        let difference = difference(values, one, other);
        self.stop(values, difference, side) * [1.0, -1.0][side] <= 0.0
    }

    pub fn reduced(&mut self, values: &mut Values, value: Value) -> Value {
        if !self.reduced.contains_key(&value) {
            let reduced = match Side::BOTH.map(|side| self.stop(values, value, side)) {
                [left, right] if left == right => values.parse(&format!("{}/1024", left * 1024.0)),
                _ => {
                    let [left, right] =
                        Side::BOTH.map(|side| self.reduced_side(values, value, side));
                    Ok(values.value(&Form::new(&left, &right)).unwrap())
                }
            };
            self.reduced.insert(value, reduced.unwrap());
        }
        self.reduced[&value]
    }

    /// It bypasses before it deletes, the other way round from the product.
    fn reduced_side(&mut self, values: &mut Values, value: Value, side: Side) -> Vec<Value> {
        let (mut unseen, mut kept) = (options(values, value, side), Vec::new());
        while let Some(option) = unseen.pop() {
            let option = self.reduced(values, option);
            let mut replies = options(values, option, side.other()).into_iter();
            match replies.find(|&reply| self.is_no_better(values, side, reply, value)) {
                Some(reply) => unseen.extend(options(values, reply, side)),
                None => kept.push(option),
            }
        }
        let rivals = kept.clone();
        kept.retain(|&it| {
            !rivals.iter().any(|&rival| rival != it && self.is_no_better(values, side, it, rival))
        });
        kept
    }
}
