//! A product's right-hand side, laid out in the order in which tiles read it.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};
use serde::{Deserialize, Serialize};

use super::{
    Matrix,
    arithmetic::{has_integer_pairs, vectors_across},
    stage::{MAX_DEPTH, MAX_ROWS, NEGLIGIBLE, STRIDE, Stage, fit_scales},
};
use crate::nn::cpu::simd;

pub const CACHE_LINE_BYTES: usize = 64;
const MAX_8_BIT: f32 = 127.0;
const MAX_12_BIT: f32 = 2047.0;
const MAX_16_BIT: f32 = 32_767.0;

/// How training multiplies two matrices of floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// Both sides stay 32-bit floats.
    #[default]
    Full,
    /// Both sides are rounded to 12-bit integers, which errs about as much as half-precision floats
    /// do.
    Mixed,
}

/// A packed matrix [depth, columns]. It is ordered by block of depth, then by panel of columns,
/// then by word of depth.
pub struct Packed {
    pub(super) arch: Arch,
    pub(super) depth: usize,
    pub(super) columns: usize,
    /// If the product is made in pairs of integers, the left side is rounded to at most this.
    pub(super) left_limit: Option<f32>,
    /// The scales of the columns, by block and then by column. A matrix of floats has none.
    pub(super) scales: Vec<f32>,
    pub(super) panels: Panels,
}

/// The numbers of a packed matrix.
pub(super) enum Panels {
    /// Each word is a float or a pair of 16-bit integers, ready to be multiplied.
    Words(AlignedWords),
    /// Each byte is an 8-bit integer, which stands for a float or for one of a pair.
    Bytes(Vec<i8>),
}

/// Words that begin at a cache line, so that no vector lies across two lines.
pub(super) struct AlignedWords {
    buffer: Vec<f32>,
    start: usize,
}

impl AlignedWords {
    fn with_capacity(words: usize) -> Self {
        const SLACK: usize = CACHE_LINE_BYTES / size_of::<f32>();
        let mut buffer = Vec::<f32>::with_capacity(words + SLACK);
        let start = buffer.as_ptr().align_offset(CACHE_LINE_BYTES).min(SLACK);
        buffer.resize(start, 0.0);
        Self { buffer, start }
    }

    pub fn zeros(words: usize) -> Self {
        let mut aligned = Self::with_capacity(words);
        aligned.buffer.resize(aligned.start + words, 0.0);
        aligned
    }

    pub fn words(&self) -> &[f32] {
        &self.buffer[self.start..]
    }

    pub fn words_mut(&mut self) -> &mut [f32] {
        &mut self.buffer[self.start..]
    }
}

/// Some of the terms that a product sums over, few enough to stay in the cache.
pub(super) struct Block {
    pub terms: Range<usize>,
    /// How many words those terms make.
    pub words: usize,
}

/// Cuts `depth` terms into blocks of nearly one size.
fn blocks(depth: usize, has_pairs: bool) -> impl Iterator<Item = Block> {
    let per_word = if has_pairs { 2 } else { 1 };
    let size = depth.div_ceil(depth.div_ceil(MAX_DEPTH * per_word));
    (0..depth).step_by(size).map(move |first| {
        let terms = first..depth.min(first + size);
        Block { words: terms.len().div_ceil(per_word), terms }
    })
}

impl Packed {
    pub fn new(matrix: Matrix, precision: Precision) -> Self {
        Self::for_arch(simd::chosen(), matrix, precision)
    }

    pub(super) fn for_arch(arch: Arch, matrix: Matrix, precision: Precision) -> Self {
        let has_pairs = precision == Precision::Mixed && has_integer_pairs(arch);
        arch.dispatch(Pack { arch, by_column: matrix.transposed(), has_pairs })
    }

    /// Packs the transpose of an 8-bit weight [outputs, inputs], whose rows have the given
    /// `scales`.
    pub fn of_int8(integers: &[i8], scales: &[f32]) -> Self {
        let arch = simd::chosen();
        Self::of_int8_for_arch(arch, has_integer_pairs(arch), integers, scales)
    }

    pub(super) fn of_int8_for_arch(
        arch: Arch,
        has_pairs: bool,
        integers: &[i8],
        row_scales: &[f32],
    ) -> Self {
        let columns = row_scales.len();
        let depth = integers.len() / columns;
        let width = arch.dispatch(PanelWidth);
        let padded = columns.next_multiple_of(width);
        let per_word = if has_pairs { 2 } else { 1 };
        let words: usize = blocks(depth, has_pairs).map(|block| block.words).sum();
        let mut bytes = vec![0; words * padded * per_word];
        let mut scales = Vec::new();
        let mut unfilled = &mut bytes[..];
        for block in blocks(depth, has_pairs) {
            let size = block.words * width * per_word;
            for rows in integers.chunks(width * depth) {
                let panel = unfilled.split_off_mut(..size).expect("room for every panel");
                let rows = rows.chunks_exact(depth).map(|row| &row[block.terms.clone()]);
                if has_pairs {
                    interleave::<2>(panel, rows, width);
                } else {
                    interleave::<1>(panel, rows, width);
                }
            }
            let is_tiny = |scale: f32| scale.abs() * MAX_8_BIT < NEGLIGIBLE;
            scales.extend(row_scales.iter().map(|&scale| if is_tiny(scale) { 0.0 } else { scale }));
            scales.resize(scales.len() + padded - columns, 0.0);
        }
        let left_limit = has_pairs.then_some(MAX_16_BIT);
        Self { arch, depth, columns, left_limit, scales, panels: Panels::Bytes(bytes) }
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> + use<> {
        blocks(self.depth, self.left_limit.is_some())
    }
}

/// Makes each of `rows` a column of `panel`, which is `width` words of `PER_WORD` terms across.
fn interleave<'a, const PER_WORD: usize>(
    panel: &mut [i8],
    rows: impl Iterator<Item = &'a [i8]>,
    width: usize,
) {
    let (panel, _) = panel.as_chunks_mut::<PER_WORD>();
    for (column, row) in rows.enumerate() {
        let (words, odd_term) = row.as_chunks::<PER_WORD>();
        for (line, word) in panel.chunks_exact_mut(width).zip(words) {
            line[column] = *word;
        }
        if let [term] = odd_term {
            panel[words.len() * width + column][0] = *term;
        }
    }
}

/// Asks an instruction set how many columns its panels have.
struct PanelWidth;

impl WithSimd for PanelWidth {
    type Output = usize;

    fn with_simd<S: Simd>(self, _: S) -> usize {
        vectors_across::<S>() * S::F32_LANES
    }
}

/// Packs a matrix of floats, with the wide instructions.
struct Pack<'a> {
    arch: Arch,
    /// The right-hand side, transposed.
    by_column: Matrix<'a>,
    /// Whether to round it to pairs of 12-bit integers.
    has_pairs: bool,
}

impl WithSimd for Pack<'_> {
    type Output = Packed;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Packed {
        let Self { arch, by_column, has_pairs } = self;
        let width = vectors_across::<S>() * S::F32_LANES;
        let depth = by_column.columns();
        let columns = by_column.rows();
        let words: usize = blocks(depth, has_pairs).map(|block| block.words).sum();
        let mut packed = AlignedWords::with_capacity(words * columns.next_multiple_of(width));
        let mut scales = Vec::new();
        let mut stage = Stage::new(by_column, width);
        for Block { terms, words } in blocks(depth, has_pairs) {
            for first in (0..columns).step_by(MAX_ROWS) {
                let count = MAX_ROWS.min(columns - first);
                let part = by_column.part(first..first + count, terms.clone());
                if has_pairs {
                    fit_scales(part, MAX_12_BIT, &mut stage.scales);
                    stage.quantise(part);
                    scales.extend_from_slice(&stage.scales[..count.next_multiple_of(width)]);
                } else {
                    stage.copy(part);
                }
                for column in (0..count).step_by(width) {
                    for word in 0..words {
                        if part.is_transposed {
                            let staged = &stage.words[word * STRIDE + column..][..width];
                            packed.buffer.extend_from_slice(staged);
                        } else {
                            let staged = &stage.words[column * STRIDE + word..][..width * STRIDE];
                            packed.buffer.extend((0..width).map(|column| staged[column * STRIDE]));
                        }
                    }
                }
            }
        }
        let left_limit = has_pairs.then_some(MAX_12_BIT);
        Packed { arch, depth, columns, left_limit, scales, panels: Panels::Words(packed) }
    }
}
