//! Boards of square cells, on which Cram and Domineering are played.

mod board;

pub use board::{Board, MAX_CELLS, MAX_COMPONENTS, Sum};

/// Exchanges the rows and columns of a square of 8, in which row r is byte r.
#[inline(always)]
pub(crate) fn transposed(mut cells: u64) -> u64 {
    // Swaps the off-diagonal corners of blocks of 2, 4 and 8 (Hacker's Delight, 7-3).
    for (mask, distance) in
        [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0x0000_0000_f0f0_f0f0, 28)]
    {
        let swapped = (cells ^ cells >> distance) & mask;
        cells ^= swapped ^ swapped << distance;
    }
    cells
}
