//! Axes.

use gamesweep_census::plot::{Spacing, count};

/// The most spaces between labels.
const SPACES: f64 = 10.0;

pub struct Scale {
    spacing: Spacing,
    /// The ends, as exponents if the spacing is logarithmic.
    low: f64,
    high: f64,
    /// The values that have a rule, some of them with a label.
    pub ticks: Vec<(f64, Option<String>)>,
}

/// The least of 1, 2, 5, 10, 20, ... times a power of ten that is at least `least`.
fn round_up(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&it| it >= least).unwrap_or(10.0 * power)
}

fn multiples(step: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9) as i64)
        .map(move |it| it as f64 * step)
}

impl Scale {
    pub fn new(spacing: Spacing, values: impl Iterator<Item = f64>) -> Self {
        let ends = values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = ends.unwrap_or((0.0, 1.0));
        let labelled = |value| (value, Some(count(value)));
        let (low, high, ticks) = match spacing {
            Spacing::Cells => {
                let step = round_up(((most - least) / (1.3 * SPACES)).max(1.0));
                (least - 0.5, most + 0.5, multiples(step, least, most).map(labelled).collect())
            }
            Spacing::Even => {
                let least = if least < most { least } else { 0.0 };
                let most = if least < most { most } else { 1.0 };
                let step = round_up((most - least) / 5.0);
                let (low, high) = ((least / step).floor() * step, (most / step).ceil() * step);
                (low, high, multiples(step, low, high).map(labelled).collect())
            }
            Spacing::Logarithmic => {
                let most = round_up(most.clamp(10.0, 1e308));
                // A little below 1, so that a count of 1 does not lie on the axis.
                (-0.02 * most.log10(), most.log10(), powers_of_ten(most))
            }
        };
        Self { spacing, low, high, ticks }
    }

    pub fn shows(&self, value: f64) -> bool {
        self.spacing != Spacing::Logarithmic || value >= 1.0
    }

    /// Where a value lies, if the axis runs from `start` to `end`.
    pub fn place(&self, value: f64, [start, end]: [f64; 2]) -> f64 {
        let value = if self.spacing == Spacing::Logarithmic { value.log10() } else { value };
        start + (end - start) * (value - self.low) / (self.high - self.low)
    }
}

fn powers_of_ten(most: f64) -> Vec<(f64, Option<String>)> {
    let decades = most.log10();
    let mut ticks = Vec::new();
    for exponent in multiples(round_up((decades / SPACES).max(1.0)), 0.0, decades) {
        let power = 10f64.powi(exponent as i32);
        let is_spelled = decades < 6.0 || exponent < 2.0;
        ticks.push((power, Some(if is_spelled { count(power) } else { format!("10^{exponent}") })));
        for digit in (2..10).map(f64::from).filter(|digit| decades < 6.0 && digit * power <= most) {
            let has_label = decades < 2.5 && [2.0, 5.0].contains(&digit);
            ticks.push((digit * power, has_label.then(|| count(digit * power))));
        }
    }
    ticks
}
