//! [`Frame::shape`] for 64-bit words, with no branch, so that it runs on several sets at once.
//!
//! Once `stride` is a constant all the loops unroll, and the compiler turns what is left into
//! vector instructions. That is why every number here is a `u64`.

use std::hint::select_unpredictable;

use super::frame::Frame;
use super::shape::Shape;
use crate::grid::transposed;

/// For each stride up to 8 and each step, the rows whose number has that bit set.
const ODD_ROWS: [[u64; 6]; 9] = {
    let (mut masks, mut index) = ([[0; 6]; 9], 6 * 64);
    while index < 9 * 6 * 64 {
        let (stride, step, cell) = (index / (6 * 64), index / 64 % 6, index % 64);
        masks[stride][step] |= ((cell / stride) as u64 >> step & 1) << cell;
        index += 1;
    }
    masks
};

/// Packs rows of `stride` into rows of `width`: first pairs of rows close up, then pairs of pairs.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "a range is sure to unroll")]
fn pack(mut cells: u64, stride: u64, width: u64, rows: u64) -> u64 {
    for step in 0..rows.next_power_of_two().ilog2() as usize {
        let odd = ODD_ROWS[stride as usize][step];
        cells = cells & !odd | (cells & odd) >> ((stride.wrapping_sub(width) << step) % 64);
    }
    cells
}

/// Turns the columns of the first `stride` rows, which are all that there may be, into bytes.
#[inline(always)]
fn transpose(mut cells: u64, stride: u64) -> u64 {
    // The reverse of `pack`: blocks of rows move apart, until each row is a byte.
    for step in (0..stride.next_power_of_two().ilog2()).rev() {
        let mut odd = 0;
        for row in 0..stride {
            let within = row % (2 << step);
            odd |=
                ((row >> step & 1) * ((1 << stride) - 1)) << ((row - within) * 8 + within * stride);
        }
        cells = cells & !odd | (cells & odd) << ((8 - stride) << step);
    }
    transposed(cells)
}

/// The two arguments of [`unpack`], for a set that is not empty, in rows of at most 8.
#[inline(always)]
pub fn shape(stride: u64, cells: u64) -> (u64, u64) {
    let frame = Frame::<u64>::new(stride as u32);
    let last = |cells: u64| 63 - u64::from((cells | 1).leading_zeros());
    let first = |cells: u64| last(cells & cells.wrapping_neg());
    // Exact: the error is under 64 / 1024, and a cell is at least 1 / 8 short of the next row.
    let row = |cell: u64| (cell * 1024u64.div_ceil(stride)) >> 10;

    let columns = frame.fold_rows(cells) & ((1 << stride) - 1);
    let (left, top) = (first(columns), row(first(cells)));
    let (width, height) = (last(columns) + 1 - left, row(last(cells)) + 1 - top);
    let cells = cells >> ((top * stride + left) % 64);
    let spare = 64u64.wrapping_sub(width % 256 * (height % 256)) % 64;
    let turn = |image: u64| image.reverse_bits() >> spare;
    let least = |one: u64, other: u64| one.min(turn(one)).min(other).min(turn(other));

    let image = pack(cells, stride, width, 64 / stride);
    let mirrored = frame.mirror(cells) >> (stride.wrapping_sub(width) % 64);
    let upright = least(image, pack(mirrored, stride, width, 64 / stride));

    // This is nonsense for a set that is taller than wide, and is then not chosen.
    let lying = transpose(cells, stride);
    let flipped = lying.swap_bytes() >> (8u64.wrapping_sub(width).wrapping_mul(8) % 64);
    let lying = least(pack(lying, 8, height, stride), pack(flipped, 8, height, stride));

    let upright = select_unpredictable(width <= height, upright, !0);
    let lying = select_unpredictable(width >= height, lying, !0);
    let is_centred = u64::from(image == turn(image));
    (upright.min(lying), width.min(height) | width.max(height) << 8 | is_centred << 16)
}

#[inline(always)]
pub fn unpack(cells: u64, sides: u64) -> Shape<u64> {
    Shape { cells, width: sides as u8, height: (sides >> 8) as u8, is_centred: sides >> 16 != 0 }
}
