//! Series of points between two axes.

use std::collections::BTreeSet;

use super::canvas::*;
use super::scale::{Scale, Spacing, count, rounded};

/// The sides of the area. The labels of the last points go to the right of it.
const SIDES: [f64; 2] = [92.0, RIGHT - 48.0];
const LABEL_HEIGHT: f64 = 15.0;
const STRIP_HEIGHT: f64 = 8.0;

pub struct Series<'a> {
    pub name: &'a str,
    pub colour: Colour,
    pub mark: Mark,
    pub points: Vec<[f64; 2]>,
}

pub struct Chart<'a> {
    /// Each with its title.
    pub x: (&'a str, Spacing),
    pub y: (&'a str, Spacing),
    pub height: f64,
    /// Later ones lie on top.
    pub series: Vec<Series<'a>>,
    /// A name for some cells of the x axis, which are shaded.
    pub marked: Option<(&'a str, Vec<f64>)>,
}

struct Frame {
    x: Scale,
    y: Scale,
    top: f64,
    bottom: f64,
}

impl Frame {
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

impl Chart<'_> {
    pub fn draw(mut self, canvas: &mut Canvas) {
        self.series.retain(|series| !series.points.is_empty());
        let entries = self.series.iter().rev().map(|it| (it.name, it.colour, it.mark));
        let marked = self.marked.iter().map(|(name, _)| (*name, RED, Mark::Patch));
        let entries: Vec<_> = entries.chain(marked).filter(|entry| !entry.0.is_empty()).collect();
        if !entries.is_empty() {
            canvas.legend(&entries);
        }
        let points = || self.series.iter().flat_map(|series| &series.points);
        let frame = Frame {
            x: Scale::new(self.x.1, points().map(|point| point[0])),
            y: Scale::new(self.y.1, points().map(|point| point[1])),
            top: canvas.top + 20.0,
            bottom: canvas.top + 20.0 + self.height,
        };
        self.draw_axes(canvas, &frame);
        for series in &self.series {
            canvas.group(series.name, |canvas| series.draw(canvas, &frame));
        }
        self.label_ends(canvas, &frame);
    }

    fn draw_axes(&self, canvas: &mut Canvas, frame: &Frame) {
        let [left, right] = SIDES;
        for (value, label) in &frame.y.ticks {
            let y = frame.y(*value);
            canvas.line(&[[left, y], [right, y]], if label.is_some() { RULE } else { WASH }, 1.0);
            label.iter().for_each(|it| canvas.figure([left - 8.0, y], SMALL.flush_right(), it));
        }
        let mut axis = frame.bottom;
        if let Some((name, cells)) = &self.marked {
            canvas.rectangle([left, axis], [right - left, STRIP_HEIGHT], RULE, 1.0);
            canvas.group(name, |canvas| {
                for run in cells.chunk_by(|one, next| one + 1.0 == *next) {
                    let start = frame.x(run[0] - 0.5);
                    let width = frame.x(run[run.len() - 1] + 0.5) - start;
                    canvas.rectangle([start, frame.top], [width, self.height], RED, 0.07);
                    canvas.rectangle([start, axis], [width, STRIP_HEIGHT], RED, 1.0);
                }
            });
            axis += STRIP_HEIGHT;
        }
        canvas.line(&[[left, axis], [right, axis]], GREY, 1.0);
        for (value, label) in &frame.x.ticks {
            let (x, length) = (frame.x(*value), if label.is_some() { 5.0 } else { 2.5 });
            canvas.line(&[[x, axis], [x, axis + length]], GREY, 1.0);
            label.iter().for_each(|it| canvas.figure([x, axis + 17.0], SMALL.centred(), it));
        }
        canvas.text([(left + right) / 2.0, axis + 37.0], PLAIN.centred(), self.x.0);
        canvas.upright([LEFT + 6.0, (frame.top + frame.bottom) / 2.0], PLAIN, self.y.0);
        canvas.top = axis + 44.0;
    }

    /// The last value of each line, beside its end. Labels that would overlap are moved down.
    fn label_ends(&self, canvas: &mut Canvas, frame: &Frame) {
        let lines = self.series.iter().filter(|it| matches!(it.mark, Mark::Steps(_) | Mark::Line));
        let ends = lines.filter_map(|it| Some((*it.points.last()?, it.colour)));
        let mut ends: Vec<_> = ends.filter(|&(end, _)| frame.shows(end)).collect();
        ends.sort_by(|(one, _), (other, _)| other[1].total_cmp(&one[1]));
        let (font, mut free_from) = (SMALL.bold(), 0.0f64);
        for ([x, value], colour) in ends {
            let label = if value < 1e8 { count(value) } else { rounded(value) };
            let [x, y] = frame.at([x + 0.5, value]);
            if x < SIDES[1] - 1.0 {
                // The other lines go on, and mostly rise, so the room is above and before.
                canvas.figure([x, y - 13.0], font.coloured(colour).flush_right(), &label);
            } else {
                canvas.figure([x + 6.0, y.max(free_from)], font.coloured(colour), &label);
                free_from = y.max(free_from) + LABEL_HEIGHT;
            }
        }
    }
}

impl Series<'_> {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        // A logarithmic axis has no place for 0, so a line breaks there.
        for run in self.points.split(|&point| !frame.shows(point)).filter(|run| !run.is_empty()) {
            let places: Vec<_> = run.iter().map(|&point| frame.at(point)).collect();
            match self.mark {
                Mark::Steps(width) => {
                    let tread = |level: &[[f64; 2]]| {
                        let ([first, y], [last, _]) = (level[0], level[level.len() - 1]);
                        [frame.at([first - 0.5, y]), frame.at([last + 0.5, y])]
                    };
                    let levels = run.chunk_by(|one, next| one[1] == next[1]);
                    canvas.line(&levels.flat_map(tread).collect::<Vec<_>>(), self.colour, width);
                }
                Mark::Dashes => canvas.dashes(&places, self.colour),
                Mark::Line => {
                    canvas.line(&places, self.colour, 2.0);
                    places.iter().for_each(|&place| canvas.dot(place, 3.0, self.colour));
                }
                Mark::Dots | Mark::Patch | Mark::Tint => {
                    // Thousands of rows may fall on a few pixels.
                    let mut taken = BTreeSet::new();
                    for place in
                        places.into_iter().filter(|it| taken.insert(it.map(|at| at as i32)))
                    {
                        canvas.dot(place, 2.8, self.colour);
                    }
                }
            }
        }
    }
}
