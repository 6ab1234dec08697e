//! Strided and transposed views of a slice, so that a product needs no copy of its operands.

use std::ops::Range;

/// A view of a matrix that is stored as lines of numbers: its rows or, when transposed, its
/// columns.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    /// The shape is the number of lines, and the length of each.
    shape: [usize; 2],
    stride: usize,
    pub(super) is_transposed: bool,
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self::strided(values, [values.len() / columns, columns], columns)
    }

    pub fn strided(values: &'a [f32], shape: [usize; 2], stride: usize) -> Self {
        Self { values, shape, stride, is_transposed: false }
    }

    pub fn transposed(self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self }
    }

    pub(super) fn rows(self) -> usize {
        self.shape[usize::from(self.is_transposed)]
    }

    pub(super) fn columns(self) -> usize {
        self.transposed().rows()
    }

    pub(super) fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let (lines, places) = if self.is_transposed { (columns, rows) } else { (rows, columns) };
        let values = &self.values[lines.start * self.stride + places.start..];
        Self { values, shape: [lines.len(), places.len()], ..self }
    }

    #[inline(always)]
    pub(super) fn lines(self) -> impl Iterator<Item = &'a [f32]> {
        self.values.chunks(self.stride).take(self.shape[0]).map(move |line| &line[..self.shape[1]])
    }
}
