//! Boards with their values: rectangles in a table by rows and columns, and other boards as drawings.

use std::collections::{BTreeMap, BTreeSet};

use gamesweep_census::plot::{INK, Tile};

use super::canvas::*;
use crate::presentation::output::value_for_people;

/// The widest value, in characters, that a tile shows.
const LABEL_CHARACTERS: usize = 14;
const DRAWINGS: usize = 64;
const DRAWINGS_ABREAST: usize = 8;
const TILE_HEIGHT: f64 = 34.0;
const TABLE_LEFT: f64 = LEFT + 44.0;
const DRAWING_SIDE: f64 = 88.0;
const DRAWING_PITCH: f64 = (RIGHT - LEFT) / DRAWINGS_ABREAST as f64;

fn size(tile: &Tile) -> Option<(u32, u32)> {
    let (rows, columns) = tile.board.split_once('x')?;
    Some((rows.parse().ok()?, columns.parse().ok()?))
}

fn name(tile: &Tile) -> String {
    format!("{}: {}", tile.board, tile.value)
}

pub fn draw(canvas: &mut Canvas, mut tiles: Vec<Tile>) {
    tiles.iter_mut().for_each(|it| it.value = value_for_people(&it.value, LABEL_CHARACTERS));
    let rectangles: BTreeMap<_, _> = tiles.iter().filter_map(|it| Some((size(it)?, it))).collect();
    let columns = BTreeSet::from_iter(rectangles.keys().map(|&(_, columns)| columns));
    let columns = Vec::from_iter(columns);
    let least = rectangles.values().map(|it| PLAIN.width(&it.value) + 12.0).fold(26.0, f64::max);
    // A table that is too wide goes on below.
    let room = (((RIGHT - TABLE_LEFT) / least) as usize).max(1);
    let abreast = columns.len().div_ceil(columns.len().div_ceil(room).max(1)).max(1);
    let width = ((RIGHT - TABLE_LEFT) / abreast as f64).min(least.max(64.0));
    columns.chunks(abreast).for_each(|columns| table(canvas, &rectangles, columns, width));

    let others: Vec<_> = tiles.iter().filter(|tile| size(tile).is_none()).collect();
    for line in others[..others.len().min(DRAWINGS)].chunks(DRAWINGS_ABREAST) {
        for (place, tile) in (0..).zip(line) {
            let centre = LEFT + (f64::from(place) + 0.5) * DRAWING_PITCH;
            canvas.group(&name(tile), |canvas| drawing(canvas, tile, centre));
        }
        canvas.top += DRAWING_SIDE + 44.0;
    }
    canvas.top += 6.0;
    if others.len() > DRAWINGS {
        let all = others.len();
        canvas.warning(&format!("Only {DRAWINGS} of the {all} boards with taken cells are drawn."));
    }
}

fn table(canvas: &mut Canvas, tiles: &BTreeMap<(u32, u32), &Tile>, columns: &[u32], width: f64) {
    let in_view = tiles.keys().filter(|(_, column)| columns.contains(column));
    let rows = BTreeSet::from_iter(in_view.map(|&(row, _)| row));
    let left = |place: usize| TABLE_LEFT + place as f64 * width;
    let (top, height) = (canvas.top + 56.0, rows.len() as f64 * TILE_HEIGHT);
    canvas.text([(left(0) + left(columns.len())) / 2.0, top - 30.0], SMALL.centred(), "columns");
    canvas.upright([LEFT + 6.0, top + height / 2.0], SMALL, "rows");
    for (place, column) in columns.iter().enumerate() {
        canvas.text(
            [left(place) + width / 2.0, top - 11.0],
            SMALL.centred().bold(),
            &column.to_string(),
        );
    }
    for (line, row) in rows.into_iter().enumerate() {
        let y = top + line as f64 * TILE_HEIGHT;
        let (middle, size) = (y + TILE_HEIGHT / 2.0, [width - 2.0, TILE_HEIGHT - 2.0]);
        canvas.text([TABLE_LEFT - 8.0, middle], SMALL.flush_right().bold(), &row.to_string());
        for (place, &column) in columns.iter().enumerate() {
            let Some(tile) = tiles.get(&(row, column)) else { continue };
            canvas.group(&name(tile), |canvas| {
                canvas.rectangle([left(place) + 1.0, y + 1.0], size, tile.colour, TINT);
                canvas.text([left(place) + width / 2.0, middle], PLAIN.centred(), &tile.value);
            });
        }
    }
    canvas.top = top + height;
}

fn drawing(canvas: &mut Canvas, tile: &Tile, centre: f64) {
    let rows: Vec<&str> = tile.board.split('|').collect();
    let (height, width) = (rows.len() as f64, rows[0].len().max(1) as f64);
    let side = (DRAWING_SIDE / height.max(width)).min(20.0);
    let bottom = canvas.top + 20.0 + DRAWING_SIDE;
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells.chars()) {
            let x = centre + (f64::from(column) - width / 2.0) * side;
            let y = bottom + (f64::from(row) - height) * side;
            let (colour, opacity) = if cell == '.' { (tile.colour, TINT) } else { (INK, 1.0) };
            canvas.rectangle([x, y], [0.92 * side; 2], colour, opacity);
        }
    }
    canvas.text([centre, bottom + 14.0], PLAIN.centred(), &tile.value);
}
