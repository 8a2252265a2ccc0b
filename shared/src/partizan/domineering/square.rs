//! Sets of cells that fit in 8 rows of 8, in one word. Row r is byte r.

use crate::grid::transposed;
use crate::partizan::Side;

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// The cells next to any of these.
#[inline]
fn neighbours(cells: u64) -> u64 {
    cells << 8 | cells >> 8 | (cells & !LAST_COLUMN) << 1 | (cells & !FIRST_COLUMN) >> 1
}

/// The dominoes that a side can place.
#[inline]
pub fn dominoes(cells: u64, side: Side) -> impl Iterator<Item = u64> {
    let (mut starts, shape) = match side {
        Side::Left => (cells & cells >> 8, 0x101),
        Side::Right => (cells & cells >> 1 & !LAST_COLUMN, 0b11),
    };
    std::iter::from_fn(move || {
        let start = starts & starts.wrapping_neg();
        starts ^= start;
        (start != 0).then_some(start * shape)
    })
}

/// The connected regions, without lone cells.
#[inline]
pub fn regions(cells: u64) -> impl Iterator<Item = u64> {
    let mut rest = cells & neighbours(cells);
    std::iter::from_fn(move || {
        if rest == 0 {
            return None;
        }
        let grow = |region: u64| (region | neighbours(region)) & rest;
        let mut region = grow(grow(rest & rest.wrapping_neg()));
        // Several steps to a test, because the test is a branch that cannot be predicted.
        loop {
            let most = grow(grow(grow(region)));
            region = grow(most);
            if region == most || region == rest {
                rest ^= region;
                return Some(region);
            }
        }
    })
}

/// The least of a shape's four mirror images in the corner. `gap` counts the empty rows below.
#[inline]
fn least_image(cells: u64, turned: u64, gap: u32) -> u64 {
    let flipped = |cells: u64| cells.swap_bytes() >> (8 * gap);
    cells.min(turned).min(flipped(cells).min(flipped(turned)))
}

/// One name for a region and all its images, and whether the named one is its negative.
#[inline]
pub fn name(region: u64) -> (u64, bool) {
    let columns = region | region >> 32;
    let columns = columns | columns >> 16;
    let columns = (columns | columns >> 8) as u8;
    let (above, left) = (region.trailing_zeros() / 8, columns.trailing_zeros());
    let (below, right) = (region.leading_zeros() / 8, columns.leading_zeros());
    let upright = region >> (8 * above + left);
    let turned = region.reverse_bits() >> (8 * below + right);
    let plain = least_image(upright, turned, above + below);
    let negated = least_image(transposed(upright), transposed(turned), left + right);
    (plain.min(negated), negated < plain)
}
