//! Copies a block of a matrix to where the cache holds it, as floats or as pairs of integers.
//!
//! A block's columns are the depth that a product sums over. Integers have a scale for each row of
//! a block.

use super::Matrix;

/// The most words of depth in a block. Any more, and a sum of integers could overflow.
pub const MAX_DEPTH: usize = 256;
/// The most rows in a block: a multiple of every tile's height and width.
pub const MAX_ROWS: usize = 192;
/// Words from one staged line to the next. A power of two would put all lines in the same few sets
/// of the cache.
pub const STRIDE: usize = MAX_DEPTH + 16;

/// A row whose numbers are all below this counts as zero. Two smaller scales would multiply to a
/// slow subnormal number.
pub const NEGLIGIBLE: f32 = 1e-14;

/// A block's words, with its lines running the same way as its matrix's.
pub struct Stage {
    pub words: Vec<f32>,
    /// Each row has a scale, which stays 1 while the words are floats.
    pub scales: [f32; MAX_ROWS],
}

impl Stage {
    /// Makes room for any block of `matrix`, with its rows rounded up to a multiple of `tile`.
    pub fn new(matrix: Matrix, tile: usize) -> Self {
        let rows = matrix.rows().next_multiple_of(tile).min(MAX_ROWS);
        let lines = if matrix.is_transposed { matrix.columns().min(MAX_DEPTH) } else { rows };
        Self { words: vec![0.0; (lines + 1) * STRIDE], scales: [1.0; MAX_ROWS] }
    }

    #[inline(always)]
    pub fn copy(&mut self, block: Matrix) {
        for (staged, line) in self.words.chunks_exact_mut(STRIDE).zip(block.lines()) {
            staged[..line.len()].copy_from_slice(line);
        }
    }

    /// Rounds `block`, in units of `self.scales`, to two integers a word.
    #[inline(always)]
    pub fn quantise(&mut self, block: Matrix) {
        let factor = |scale: f32| if scale == 0.0 { 0.0 } else { scale.recip() };
        let staged = self.words.chunks_exact_mut(STRIDE);
        if block.is_transposed {
            let factors = self.scales.map(factor);
            let mut lines = block.lines();
            for staged in staged.take(block.columns().div_ceil(2)) {
                let [low, high] =
                    [lines.next(), lines.next()].map(|line| line.unwrap_or(&[0.0; MAX_ROWS]));
                for (((word, low), high), factor) in
                    staged.iter_mut().zip(low).zip(high).zip(&factors)
                {
                    *word = f32::from_bits(
                        (rounded(low * factor) & 0xffff) | (rounded(high * factor) << 16),
                    );
                }
            }
        } else {
            for ((staged, line), &scale) in staged.zip(block.lines()).zip(&self.scales) {
                let halves = bytemuck::cast_slice_mut::<f32, u16>(staged);
                let factor = factor(scale);
                for (half, value) in halves.iter_mut().zip(line) {
                    *half = rounded(value * factor) as u16;
                }
                halves[line.len()] = 0;
            }
        }
    }
}

/// Finds the scales that make the largest number of each row `limit`. A NaN in a row becomes its
/// scale.
#[inline(always)]
pub fn fit_scales(matrix: Matrix, limit: f32, scales: &mut [f32]) {
    // Without their signs, floats order as their bits do, and NaN comes last.
    let size = |value: &f32| value.abs().to_bits() as i32;
    let sizes = bytemuck::cast_slice_mut::<f32, i32>(&mut scales[..matrix.rows()]);
    sizes.fill(0);
    for (index, line) in matrix.lines().enumerate() {
        if matrix.is_transposed {
            for (largest, value) in sizes.iter_mut().zip(line) {
                *largest = size(value).max(*largest);
            }
        } else {
            for value in line {
                sizes[index] = size(value).max(sizes[index]);
            }
        }
    }
    for scale in &mut scales[..matrix.rows()] {
        *scale = if *scale < NEGLIGIBLE { 0.0 } else { *scale / limit };
    }
}

/// Adding 1.5 · 2²³ rounds to a whole number, and leaves its two's complement in the low bits.
#[inline(always)]
fn rounded(value: f32) -> u32 {
    (value + 12_582_912.0).to_bits()
}
