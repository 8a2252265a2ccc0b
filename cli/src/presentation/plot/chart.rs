//! Series of points between two axes.

use std::collections::BTreeSet;

use gamesweep_census::plot::{Chart, GREY, Mark, PALE, RED, Series, count, rounded};

use super::canvas::*;
use super::scale::Scale;

/// The sides of the area. The labels of the last points go to the right of it.
const SIDES: [f64; 2] = [92.0, RIGHT - 48.0];
const LABEL_HEIGHT: f64 = 15.0;
const STRIP_HEIGHT: f64 = 8.0;

struct Axes {
    x: Scale,
    y: Scale,
    top: f64,
    bottom: f64,
}

impl Axes {
    fn x(&self, value: f64) -> f64 {
        self.x.place(value, SIDES)
    }

    fn y(&self, value: f64) -> f64 {
        self.y.place(value, [self.bottom, self.top])
    }

    fn at(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.x(x), self.y(y)]
    }

    fn shows(&self, [x, y]: [f64; 2]) -> bool {
        self.x.shows(x) && self.y.shows(y)
    }
}

pub fn draw(canvas: &mut Canvas, mut chart: Chart) {
    chart.series.retain(|series| !series.points.is_empty());
    let entries = chart.series.iter().rev().map(|it| (&*it.name, it.colour, it.mark));
    let marked = chart.marked.iter().map(|(name, _)| (*name, RED, Mark::Patch));
    let entries: Vec<_> = entries.chain(marked).filter(|entry| !entry.0.is_empty()).collect();
    if !entries.is_empty() {
        canvas.legend(&entries);
    }
    let points = || chart.series.iter().flat_map(|series| &series.points);
    let axes = Axes {
        x: Scale::new(chart.x.1, points().map(|point| point[0])),
        y: Scale::new(chart.y.1, points().map(|point| point[1])),
        top: canvas.top + 20.0,
        bottom: canvas.top + 20.0 + chart.height,
    };
    draw_axes(canvas, &chart, &axes);
    for series in &chart.series {
        canvas.group(&series.name, |canvas| draw_series(canvas, series, &axes));
    }
    label_ends(canvas, &chart, &axes);
}

fn draw_axes(canvas: &mut Canvas, chart: &Chart, axes: &Axes) {
    let [left, right] = SIDES;
    for (value, label) in &axes.y.ticks {
        let y = axes.y(*value);
        canvas.line(&[[left, y], [right, y]], if label.is_some() { PALE } else { WASH }, 1.0);
        label.iter().for_each(|it| canvas.figure([left - 8.0, y], SMALL.flush_right(), it));
    }
    let mut axis = axes.bottom;
    if let Some((name, cells)) = &chart.marked {
        canvas.rectangle([left, axis], [right - left, STRIP_HEIGHT], PALE, 1.0);
        canvas.group(name, |canvas| {
            for run in cells.chunk_by(|one, next| one + 1.0 == *next) {
                let start = axes.x(run[0] - 0.5);
                let width = axes.x(run[run.len() - 1] + 0.5) - start;
                canvas.rectangle([start, axes.top], [width, chart.height], RED, 0.07);
                canvas.rectangle([start, axis], [width, STRIP_HEIGHT], RED, 1.0);
            }
        });
        axis += STRIP_HEIGHT;
    }
    canvas.line(&[[left, axis], [right, axis]], GREY, 1.0);
    for (value, label) in &axes.x.ticks {
        let (x, length) = (axes.x(*value), if label.is_some() { 5.0 } else { 2.5 });
        canvas.line(&[[x, axis], [x, axis + length]], GREY, 1.0);
        label.iter().for_each(|it| canvas.figure([x, axis + 17.0], SMALL.centred(), it));
    }
    canvas.text([(left + right) / 2.0, axis + 37.0], PLAIN.centred(), chart.x.0);
    canvas.upright([LEFT + 6.0, (axes.top + axes.bottom) / 2.0], PLAIN, chart.y.0);
    canvas.top = axis + 44.0;
}

/// The last value of each line, beside its end. Labels that would overlap are moved down.
fn label_ends(canvas: &mut Canvas, chart: &Chart, axes: &Axes) {
    let lines = chart.series.iter().filter(|it| matches!(it.mark, Mark::Steps(_) | Mark::Line));
    let ends = lines.filter_map(|it| Some((*it.points.last()?, it.colour)));
    let mut ends: Vec<_> = ends.filter(|&(end, _)| axes.shows(end)).collect();
    ends.sort_by(|(one, _), (other, _)| other[1].total_cmp(&one[1]));
    let (font, mut free_from) = (SMALL.bold(), 0.0f64);
    for ([x, value], colour) in ends {
        let label = if value < 1e8 { count(value) } else { rounded(value) };
        let [x, y] = axes.at([x + 0.5, value]);
        if x < SIDES[1] - 1.0 {
            // The other lines go on, and mostly rise, so the room is above and before.
            canvas.figure([x, y - 13.0], font.coloured(colour).flush_right(), &label);
        } else {
            canvas.figure([x + 6.0, y.max(free_from)], font.coloured(colour), &label);
            free_from = y.max(free_from) + LABEL_HEIGHT;
        }
    }
}

fn draw_series(canvas: &mut Canvas, series: &Series, axes: &Axes) {
    // A logarithmic axis has no place for 0, so a line breaks there.
    for run in series.points.split(|&point| !axes.shows(point)).filter(|run| !run.is_empty()) {
        let places: Vec<_> = run.iter().map(|&point| axes.at(point)).collect();
        match series.mark {
            Mark::Steps(width) => {
                let tread = |level: &[[f64; 2]]| {
                    let ([first, y], [last, _]) = (level[0], level[level.len() - 1]);
                    [axes.at([first - 0.5, y]), axes.at([last + 0.5, y])]
                };
                let levels = run.chunk_by(|one, next| one[1] == next[1]);
                canvas.line(&levels.flat_map(tread).collect::<Vec<_>>(), series.colour, width);
            }
            Mark::Dashes => canvas.dashes(&places, series.colour),
            Mark::Line => {
                canvas.line(&places, series.colour, 2.0);
                places.iter().for_each(|&place| canvas.dot(place, 3.0, series.colour));
            }
            Mark::Dots | Mark::Patch | Mark::Tint => {
                // Thousands of rows may fall on a few pixels.
                let mut taken = BTreeSet::new();
                for place in places.into_iter().filter(|it| taken.insert(it.map(|at| at as i32))) {
                    canvas.dot(place, 2.8, series.colour);
                }
            }
        }
    }
}
