//! A product's right-hand side, laid out in the order in which tiles read it.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};
use serde::{Deserialize, Serialize};

use super::{
    Matrix,
    arithmetic::{has_integer_pairs, vectors_across},
    stage::{MAX_DEPTH, MAX_ROWS, STRIDE, Stage, fit_scales, rounded},
};
use crate::nn::cpu::simd::{self, vectorised};

pub const WORDS_PER_CACHE_LINE: usize = 16;
const EIGHT_BITS: f32 = 127.0;
const TWELVE_BITS: f32 = 2047.0;
const SIXTEEN_BITS: f32 = 32_767.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// Floats; or 16-bit integers on the left, if the right is a weight that was stored in 8 bits.
    #[default]
    Full,
    /// Both sides are rounded to 12-bit integers, which errs about as much as half-precision floats
    /// do.
    Mixed,
}

/// By block of depth, then by panel of columns, then by word of depth.
pub struct Packed {
    pub(super) arch: Arch,
    pub(super) depth: usize,
    pub(super) columns: usize,
    /// If the numbers are integers, the largest that the left side may have.
    pub(super) left_limit: Option<f32>,
    /// Of integers: by block, then by column.
    pub(super) scales: Vec<f32>,
    buffer: Vec<f32>,
    /// Where the first cache line of `buffer` begins.
    start: usize,
}

impl Packed {
    pub fn new(matrix: Matrix, precision: Precision) -> Self {
        Self::for_arch(simd::chosen(), matrix, precision)
    }

    pub(super) fn for_arch(arch: Arch, matrix: Matrix, precision: Precision) -> Self {
        let by_column = matrix.transposed();
        let numbers = match precision {
            _ if !has_integer_pairs(arch) => Numbers::Floats,
            Precision::Mixed => Numbers::TwelveBits,
            Precision::Full => {
                eight_bit_scales(by_column).map_or(Numbers::Floats, Numbers::EightBits)
            }
        };
        arch.dispatch(Pack { arch, by_column, numbers })
    }

    pub(super) fn words(&self) -> &[f32] {
        &self.buffer[self.start..]
    }

    /// Each block's rows, and how many words of depth they make.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (Range<usize>, usize)> + use<> {
        let depth = self.depth;
        let per_word = if self.left_limit.is_some() { 2 } else { 1 };
        let size = depth.div_ceil(depth.div_ceil(MAX_DEPTH * per_word));
        let block = move |first: usize| first..depth.min(first + size);
        (0..depth)
            .step_by(size)
            .map(move |first| (block(first), block(first).len().div_ceil(per_word)))
    }
}

enum Numbers {
    Floats,
    /// With each column's scale.
    EightBits(Vec<f32>),
    TwelveBits,
}

/// Each row's scale, if every number is a whole multiple of it, as a bundle's weights are.
fn eight_bit_scales(matrix: Matrix) -> Option<Vec<f32>> {
    let scale_of = |row: &[f32]| {
        vectorised!({
            let mut scale = [0.0];
            let mut is_whole = true;
            fit_scales(Matrix::new(row, row.len()), EIGHT_BITS, &mut scale);
            for value in row {
                is_whole &= (value - f32::from(rounded(value / scale[0]) as i16) * scale[0]).abs()
                    <= 1e-4 * scale[0];
            }
            is_whole.then_some(scale[0])
        })
    };
    if matrix.is_transposed { None } else { matrix.lines().map(scale_of).collect() }
}

struct Pack<'a> {
    arch: Arch,
    /// The right-hand side, transposed.
    by_column: Matrix<'a>,
    numbers: Numbers,
}

impl WithSimd for Pack<'_> {
    type Output = Packed;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Packed {
        let Self { arch, by_column, numbers } = self;
        let width = vectors_across::<S>() * S::F32_LANES;
        let left_limit = match numbers {
            Numbers::Floats => None,
            Numbers::EightBits(_) => Some(SIXTEEN_BITS),
            Numbers::TwelveBits => Some(TWELVE_BITS),
        };
        let depth = by_column.columns();
        let columns = by_column.rows();
        let mut packed = Packed {
            arch,
            depth,
            columns,
            left_limit,
            scales: Vec::new(),
            buffer: Vec::new(),
            start: 0,
        };
        let words: usize = packed.blocks().map(|(_, words)| words).sum();
        packed.buffer.reserve_exact(words * columns.next_multiple_of(width) + WORDS_PER_CACHE_LINE);
        packed.start =
            packed.buffer.as_ptr().align_offset(4 * WORDS_PER_CACHE_LINE).min(WORDS_PER_CACHE_LINE);
        packed.buffer.resize(packed.start, 0.0);

        let mut stage = Stage::new(by_column, width);
        for (depths, words) in packed.blocks() {
            for first in (0..columns).step_by(MAX_ROWS) {
                let count = MAX_ROWS.min(columns - first);
                let block = by_column.part(first..first + count, depths.clone());
                match &numbers {
                    Numbers::Floats => stage.copy(block),
                    Numbers::EightBits(scales) => {
                        stage.scales[..count].copy_from_slice(&scales[first..][..count])
                    }
                    Numbers::TwelveBits => fit_scales(block, TWELVE_BITS, &mut stage.scales),
                }
                if left_limit.is_some() {
                    stage.quantise(block);
                    packed.scales.extend_from_slice(&stage.scales[..count.next_multiple_of(width)]);
                }
                for column in (0..count).step_by(width) {
                    for word in 0..words {
                        if block.is_transposed {
                            packed
                                .buffer
                                .extend_from_slice(&stage.words[word * STRIDE + column..][..width]);
                        } else {
                            let staged = &stage.words[column * STRIDE + word..][..width * STRIDE];
                            packed.buffer.extend((0..width).map(|column| staged[column * STRIDE]));
                        }
                    }
                }
            }
        }
        packed
    }
}
