//! Fitting columns to the page: by smaller type, then by wrapping, and then in several parts.

/// Of `\documentclass[a4paper]{article}`, in points.
const TEXT_WIDTH: f64 = 345.0;
const SIZES: [Size; 3] = [
    Size { command: "", scale: 1.0, gap: 10.0 },
    Size { command: "\\footnotesize", scale: 0.86, gap: 8.0 },
    Size { command: "\\scriptsize", scale: 0.81, gap: 6.0 },
];
/// Text is not wrapped to less than this.
const NARROWEST_TEXT: f64 = 110.0;

#[derive(Clone, Copy)]
pub struct Size {
    pub command: &'static str,
    /// The width of its type, against that of 10 points.
    scale: f64,
    /// Between two columns.
    pub gap: f64,
}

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
    pub size: Size,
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
        let width = |places: &[usize], most: f64, Size { scale, gap, .. }| {
            let widths = places.iter().map(|&place| scale * columns[place].width(most) + gap);
            widths.sum::<f64>() - gap
        };
        let part = |places: &[usize], most| {
            Vec::from_iter(places.iter().map(|&it| (it, columns[it].width(most))))
        };
        let all = Vec::from_iter(0..columns.len());
        if let Some(size) =
            SIZES.into_iter().find(|&size| width(&all, f64::MAX, size) <= TEXT_WIDTH)
        {
            return Self { size, parts: vec![part(&all, f64::MAX)] };
        }
        let size = SIZES[1];
        let is_narrow =
            |&count: &usize| width(&all[..count], NARROWEST_TEXT, size) <= 0.6 * TEXT_WIDTH;
        let keys = (0..=keys.min(all.len())).rfind(is_narrow).unwrap_or(0);
        let (mut groups, mut group) = (Vec::new(), all[..keys].to_vec());
        for &place in &all[keys..] {
            let longer = [&group[..], &[place]].concat();
            if group.len() > keys && width(&longer, NARROWEST_TEXT, size) > TEXT_WIDTH {
                groups.push(std::mem::replace(&mut group, all[..keys].to_vec()));
            }
            group.push(place);
        }
        groups.push(group);
        let widened = |group: &Vec<usize>| {
            let limits = (NARROWEST_TEXT as u32..=(TEXT_WIDTH / size.scale) as u32).map(f64::from);
            let most = limits.take_while(|&most| width(group, most, size) <= TEXT_WIDTH).last();
            part(group, most.unwrap_or(NARROWEST_TEXT))
        };
        Self { size, parts: groups.iter().map(widened).collect() }
    }
}
