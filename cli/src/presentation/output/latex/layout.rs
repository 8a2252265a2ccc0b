//! Fitting columns to the page: by smaller type, then by wrapping, and then in several parts.

/// Of `\documentclass[a4paper]{article}`, in points.
const TEXT_WIDTH: f64 = 345.0;
pub const COLUMN_GAP: f64 = 8.0;
/// The width of `\footnotesize` type, against that of 10 points.
const SMALL: f64 = 0.86;
/// Text is not wrapped to less than this.
const NARROWEST_TEXT: f64 = 110.0;

/// Widths are in points, at 10 points.
pub struct Column {
    /// The widest word of it.
    pub title: f64,
    pub widest: f64,
    pub is_number: bool,
}

/// Columns by their places, each with its width.
pub type Part = Vec<(usize, f64)>;

pub struct Layout {
    pub is_small: bool,
    pub parts: Vec<Part>,
}

impl Column {
    fn width(&self, most_for_text: f64) -> f64 {
        self.title.max(if self.is_number { self.widest } else { self.widest.min(most_for_text) })
    }
}

impl Layout {
    /// Each part repeats the first `keys` columns, as far as they leave room for others.
    pub fn new(columns: &[Column], keys: usize) -> Self {
        let width = |places: &[usize], most: f64, scale: f64| {
            let widths =
                places.iter().map(|&place| scale * columns[place].width(most) + COLUMN_GAP);
            widths.sum::<f64>() - COLUMN_GAP
        };
        let part = |places: &[usize], most| {
            Vec::from_iter(places.iter().map(|&it| (it, columns[it].width(most))))
        };
        let all = Vec::from_iter(0..columns.len());
        if width(&all, f64::MAX, 1.0) <= TEXT_WIDTH {
            return Self { is_small: false, parts: vec![part(&all, f64::MAX)] };
        }
        let is_narrow =
            |&count: &usize| width(&all[..count], NARROWEST_TEXT, SMALL) <= 0.6 * TEXT_WIDTH;
        let keys = (0..=keys.min(all.len())).rfind(is_narrow).unwrap_or(0);
        let (mut groups, mut group) = (Vec::new(), all[..keys].to_vec());
        for &place in &all[keys..] {
            let longer = [&group[..], &[place]].concat();
            if group.len() > keys && width(&longer, NARROWEST_TEXT, SMALL) > TEXT_WIDTH {
                groups.push(std::mem::replace(&mut group, all[..keys].to_vec()));
            }
            group.push(place);
        }
        groups.push(group);
        let widened = |group: &Vec<usize>| {
            let limits = (NARROWEST_TEXT as u32..=(TEXT_WIDTH / SMALL) as u32).map(f64::from);
            let most = limits.take_while(|&most| width(group, most, SMALL) <= TEXT_WIDTH).last();
            part(group, most.unwrap_or(NARROWEST_TEXT))
        };
        Self { is_small: true, parts: groups.iter().map(widened).collect() }
    }
}
