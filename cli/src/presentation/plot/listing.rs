//! Plots with a line for each row: a name, marks, and a remark.

use gamesweep_census::plot::{Entry, GREY, PALE, Spacing};

use super::canvas::*;
use super::scale::Scale;
use crate::text::elided;

const LINE_HEIGHT: f64 = 27.0;
const NAME_CHARACTERS: usize = 32;

/// Writes the names and the remarks, and gives the sides of the room between them.
fn margins(canvas: &mut Canvas, entries: &[Entry], least: [f64; 2]) -> [f64; 2] {
    let name = |entry: &Entry| elided(&entry.name, NAME_CHARACTERS);
    let names = entries.iter().map(|it| PLAIN.width(&name(it))).fold(least[0], f64::max);
    let remarks = entries.iter().map(|it| SMALL.width(&it.remark)).fold(least[1], f64::max);
    canvas.top += 12.0;
    for (y, entry) in lines(canvas.top, entries) {
        canvas.text([LEFT + names, y], PLAIN.flush_right(), &name(entry));
        canvas.text([RIGHT - remarks, y], SMALL, &entry.remark);
    }
    [LEFT + names + 14.0, RIGHT - remarks - 16.0]
}

fn lines(top: f64, entries: &[Entry]) -> impl Iterator<Item = (f64, &Entry)> {
    (0..).map(move |line| top + (f64::from(line) + 0.5) * LINE_HEIGHT).zip(entries)
}

/// Each value is a share of the whole width.
pub fn bars(canvas: &mut Canvas, heading: Option<&str>, entries: &[Entry]) {
    match heading {
        Some(heading) => canvas.heading(heading),
        None => canvas.top += 8.0,
    }
    let [left, right] = margins(canvas, entries, [170.0, 110.0]);
    for (y, entry) in lines(canvas.top, entries) {
        canvas.rectangle([left, y - 9.0], [right - left, 18.0], WASH, 1.0);
        for &(share, colour) in entry.values.iter().filter(|(share, _)| *share > 0.0) {
            let width = (share.min(1.0) * (right - left)).max(1.0);
            canvas.rectangle([left, y - 9.0], [width, 18.0], colour, 1.0);
        }
    }
    canvas.top += entries.len() as f64 * LINE_HEIGHT + 4.0;
}

/// Counts on a logarithmic axis. The dots of a line shrink, so that equal counts all show.
pub fn dots(canvas: &mut Canvas, entries: &[Entry], axis_title: &str) {
    let sides @ [left, right] = margins(canvas, entries, [0.0, 0.0]);
    let values = entries.iter().flat_map(|entry| &entry.values).map(|&(value, _)| value);
    let scale = Scale::new(Spacing::Logarithmic, values);
    let (top, bottom) = (canvas.top, canvas.top + entries.len() as f64 * LINE_HEIGHT);
    for (value, label) in &scale.ticks {
        let x = scale.place(*value, sides);
        canvas.line(&[[x, top], [x, bottom]], if label.is_some() { PALE } else { WASH }, 1.0);
        label.iter().for_each(|it| canvas.figure([x, bottom + 15.0], SMALL.centred(), it));
    }
    for (y, entry) in lines(top, entries) {
        let shown = || (0..).zip(&entry.values).filter(|(_, (value, _))| scale.shows(*value));
        let end = shown().map(|(_, &(value, _))| scale.place(value, sides)).fold(left, f64::max);
        canvas.line(&[[left, y], [end, y]], GREY, 1.0);
        for (place, &(value, colour)) in shown() {
            canvas.dot([scale.place(value, sides), y], 7.0 - 1.25 * f64::from(place), colour);
        }
    }
    canvas.text([(left + right) / 2.0, bottom + 36.0], PLAIN.centred(), axis_title);
    canvas.top = bottom + 44.0;
}
