//! A thermograph, drawn by custom with temperature upward and the positive numbers to the left.

use gamesweep_census::plot::{BLUE, GREY, INK, Mark, PALE, RED};
use gamesweep_shared::partizan::{Dyadic, Side, Thermograph};

use super::canvas::*;
use crate::text::elided;

const SIDES: [f64; 2] = [120.0, RIGHT - 20.0];
const HEIGHT: f64 = 360.0;
const LABEL_HEIGHT: f64 = 14.0;

/// Of some numbers with their places, those whose labels overlap no earlier one's.
fn spaced(
    numbers: impl Iterator<Item = Dyadic>,
    place: impl Fn(Dyadic) -> f64,
    size: impl Fn(&str) -> f64,
) -> Vec<(f64, String)> {
    let mut labels = Vec::<(f64, String)>::new();
    for (place, text) in numbers.map(|number| (place(number), number.to_string())) {
        if labels.iter().all(|it| 2.0 * (it.0 - place).abs() >= size(&it.1) + size(&text)) {
            labels.push((place, text));
        }
    }
    labels
}

/// Both axes are marked at the corners, with exact numbers.
pub fn svg(thermograph: &Thermograph, position: &str, command: &str) -> String {
    let (temperature, mean) = (thermograph.temperature(), thermograph.mean());
    let title = format!("Thermograph of {}", elided(position, 60));
    let mut canvas = Canvas::new(&title, &format!("Temperature {temperature}, mean {mean}"));
    let lines = [("Left's wall", BLUE), ("Right's wall", RED), ("mast", INK)];
    canvas.legend(&lines.map(|(name, colour)| (name, colour, Mark::Line)));

    let (top, coldest) = (canvas.top + 20.0, Dyadic::from(-1));
    let hottest = 1.25 * temperature.to_f64().max(0.0) + 0.5;
    let y = |it: Dyadic| top + HEIGHT * (hottest - it.to_f64()) / (hottest + 1.0);
    let [left, right] = Side::BOTH.map(|side| thermograph.stop(side, coldest));
    let span = 1.2 * (left - right).to_f64().max(1.0);
    let share = |it: Dyadic| 0.5 + ((left - it) + (right - it)).to_f64() / (2.0 * span);
    let x = |it: Dyadic| SIDES[0] + (SIDES[1] - SIDES[0]) * share(it);

    let corners = || Side::BOTH.into_iter().flat_map(|side| thermograph.wall(side));
    let temperatures = [temperature, Dyadic::ZERO].into_iter().chain(corners().map(|it| it.0));
    for (y, label) in spaced(temperatures, y, |_| LABEL_HEIGHT) {
        canvas.line(&SIDES.map(|x| [x, y]), PALE, 1.0);
        canvas.text([SIDES[0] - 8.0, y], SMALL.flush_right(), &label);
    }
    let stops = Side::BOTH.map(|side| thermograph.stop(side, Dyadic::ZERO));
    let stops = [mean].into_iter().chain(stops).chain(corners().map(|it| it.1));
    for (x, label) in spaced(stops, x, |label| SMALL.width(label) + 10.0) {
        canvas.line(&[[x, top], [x, top + HEIGHT + 5.0]], PALE, 1.0);
        canvas.text([x, top + HEIGHT + 17.0], SMALL.centred(), &label);
    }
    canvas.line(&SIDES.map(|x| [x, y(Dyadic::ZERO)]), GREY, 1.0);
    canvas.text([(SIDES[0] + SIDES[1]) / 2.0, top + HEIGHT + 37.0], PLAIN.centred(), "value");
    canvas.upright([LEFT + 6.0, top + HEIGHT / 2.0], PLAIN, "temperature");

    let wall = |side| thermograph.wall(side).map(|(heat, stop)| [x(stop), y(heat)]).collect();
    let mast = vec![[x(mean), y(temperature)], [x(mean), top]];
    for ((name, colour), points) in
        lines.into_iter().zip([wall(Side::Left), wall(Side::Right), mast])
    {
        canvas.group(name, |canvas| canvas.line(&points, colour, 2.4));
    }
    canvas.top = top + HEIGHT + 44.0;
    canvas.finish(&elided(command, COMMAND_CHARACTERS))
}
