//! A page of fixed width that is filled from the top. All SVG is written here.
//!
//! The SVG of the crate plotters rounds to whole pixels, and has neither raised exponents nor the
//! titles by which a viewer names a series or a board.

use std::fmt::Write;

use gamesweep_census::plot::{Colour, FAINT, INK, Mark, RED};

use crate::text::elided;

/// The margins.
pub const LEFT: f64 = 28.0;
pub const RIGHT: f64 = WIDTH - LEFT;
const WIDTH: f64 = 880.0;
/// As many as fit on a line of the smallest type.
const WORD_CHARACTERS: usize = 125;

pub const COMMAND_CHARACTERS: usize = 400;

pub const WASH: &str = "#f0f2f5";

/// The opacity of a colour that text stands on.
pub const TINT: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct Font {
    size: f64,
    colour: Colour,
    anchor: &'static str,
    is_bold: bool,
}

pub const PLAIN: Font = Font { size: 13.0, colour: INK, anchor: "start", is_bold: false };
pub const SMALL: Font = Font { size: 12.0, colour: FAINT, ..PLAIN };

impl Font {
    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub fn flush_right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    /// An estimate, since the viewer has the fonts.
    pub fn width(self, text: &str) -> f64 {
        let width = |it| if " .,:|()/fijlrt{}".contains(it) { 0.32 } else { 0.58 };
        text.chars().map(width).sum::<f64>() * self.size
    }
}

pub struct Canvas {
    title: String,
    body: String,
    /// Nothing is drawn below this yet.
    pub top: f64,
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), " ")
}

impl Canvas {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let mut canvas = Self { title: title.into(), body: String::new(), top: 0.0 };
        canvas.paragraph(24.0, PLAIN.sized(19.0).bold(), title);
        canvas.paragraph(8.0, PLAIN.coloured(FAINT), subtitle);
        canvas
    }

    fn put(&mut self, element: std::fmt::Arguments) {
        let _ = writeln!(self.body, "{element}");
    }

    fn markup(&mut self, [x, y]: [f64; 2], font: Font, markup: &str) {
        let Font { size, colour, anchor, is_bold } = font;
        let weight = if is_bold { r#" font-weight="bold""# } else { "" };
        // Not every converter knows dominant-baseline.
        let y = y + 0.35 * size;
        self.put(format_args!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{colour}" text-anchor="{anchor}"{weight}>{markup}</text>"#
        ));
    }

    /// `at` is halfway up the letters.
    pub fn text(&mut self, at: [f64; 2], font: Font, text: &str) {
        self.markup(at, font, &escaped(text));
    }

    /// A number from `scale`, in which `^` raises the rest.
    pub fn figure(&mut self, at: [f64; 2], font: Font, text: &str) {
        let Some((base, power)) = text.split_once('^') else { return self.text(at, font, text) };
        let (base, power, size) = (escaped(base), escaped(power), font.size * 0.75);
        self.markup(
            at,
            font,
            &format!(r#"{base}<tspan dy="-5" font-size="{size}">{power}</tspan>"#),
        );
    }

    /// Centred, and read from the bottom up.
    pub fn upright(&mut self, [x, y]: [f64; 2], font: Font, text: &str) {
        self.put(format_args!(r#"<g transform="translate({x:.1} {y:.1}) rotate(-90)">"#));
        self.text([0.0, 0.0], font.centred(), text);
        self.put(format_args!("</g>"));
    }

    pub fn rectangle(
        &mut self,
        [x, y]: [f64; 2],
        [width, height]: [f64; 2],
        fill: Colour,
        opacity: f64,
    ) {
        let opacity =
            if opacity < 1.0 { format!(r#" fill-opacity="{opacity}""#) } else { String::new() };
        self.put(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"{opacity}/>"#
        ));
    }

    pub fn dot(&mut self, [x, y]: [f64; 2], radius: f64, fill: Colour) {
        self.put(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}"/>"#));
    }

    fn stroke(&mut self, points: &[[f64; 2]], colour: Colour, width: f64, more: &str) {
        let points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        let points = points.join(" ");
        self.put(format_args!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"{more}/>"#
        ));
    }

    pub fn line(&mut self, points: &[[f64; 2]], colour: Colour, width: f64) {
        self.stroke(points, colour, width, "");
    }

    pub fn dashes(&mut self, points: &[[f64; 2]], colour: Colour) {
        self.stroke(points, colour, 1.4, r#" stroke-dasharray="5 4""#);
    }

    /// Shapes that belong together. A viewer may show `name` when they are pointed at.
    pub fn group(&mut self, name: &str, draw: impl FnOnce(&mut Self)) {
        self.put(format_args!("<g><title>{}</title>", escaped(name)));
        draw(self);
        self.put(format_args!("</g>"));
    }

    /// A line of text at the margin, `space` below what is there.
    fn paragraph(&mut self, space: f64, font: Font, text: &str) {
        self.text([LEFT, self.top + space + font.size / 2.0], font, text);
        self.top += space + font.size;
    }

    pub fn heading(&mut self, text: &str) {
        self.paragraph(22.0, PLAIN.sized(14.0).bold(), text);
    }

    pub fn note(&mut self, text: &str) {
        self.paragraph(8.0, SMALL, text);
    }

    pub fn warning(&mut self, text: &str) {
        self.paragraph(8.0, SMALL.coloured(RED).bold(), text);
    }

    pub fn legend(&mut self, entries: &[(&str, Colour, Mark)]) {
        let (mut x, mut y) = (LEFT, self.top + 24.0);
        for &(name, colour, mark) in entries {
            let sample =
                if matches!(mark, Mark::Dots | Mark::Patch | Mark::Tint) { 12.0 } else { 24.0 };
            let width = sample + 7.0 + PLAIN.width(name);
            if x + width > RIGHT {
                (x, y) = (LEFT, y + 22.0);
            }
            let ends = [[x, y], [x + sample, y]];
            match mark {
                Mark::Steps(width) => self.line(&ends, colour, width),
                Mark::Line => self.line(&ends, colour, 2.0),
                Mark::Dashes => self.dashes(&ends, colour),
                Mark::Dots => self.dot([x + 6.0, y], 5.0, colour),
                Mark::Patch => self.rectangle([x, y - 6.0], [12.0, 12.0], colour, 1.0),
                Mark::Tint => self.rectangle([x, y - 6.0], [12.0, 12.0], colour, TINT),
            }
            self.text([x + sample + 7.0, y], PLAIN, name);
            x += width + 22.0;
        }
        self.top = y + 6.0;
    }

    /// `source` is the command that gives the numbers again.
    pub fn finish(mut self, source: &str) -> String {
        let (font, mut lines) = (SMALL.sized(11.0), vec![String::new()]);
        for word in source.split_inclusive(' ') {
            match lines.last_mut().filter(|line| font.width(line) + font.width(word) < RIGHT - LEFT)
            {
                Some(line) => *line += word,
                None => lines.push(elided(word, WORD_CHARACTERS)),
            }
        }
        self.top += 6.0;
        lines.iter().for_each(|line| self.paragraph(4.0, font, line.trim_end()));
        let (title, height) = (escaped(&self.title), (self.top + 16.0).ceil());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" role="img">
<title>{title}</title>
<rect width="{WIDTH}" height="{height}" fill="white"/>
{}</svg>
"#,
            self.body
        )
    }
}
