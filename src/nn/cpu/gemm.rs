//! Matrix multiplication with the right-hand side packed ahead of time.
//!
//! A recurrence multiplies a few rows by the same large weight at every step. The GEMM crates pack that
//! weight anew in each call, which then costs as much as the arithmetic.

use pulp::{Arch, Simd, WithSimd};

/// Depth of a block: a tile of the left side then stays in the first-level cache.
const MAX_DEPTH: usize = 320;
/// Rows of a block: the packed left side then stays in the second-level cache.
const MAX_ROWS: usize = 128;
/// Vectors across a tile. Wasm has no fused multiply-add, so it needs registers for the products.
const VECTORS: usize = if cfg!(target_arch = "wasm32") { 2 } else { 3 };
const FLOATS_PER_CACHE_LINE: usize = 16;

/// A strided view of a matrix.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    row_stride: usize,
    column_stride: usize,
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self::strided(values, [values.len() / columns, columns], columns)
    }

    pub fn strided(values: &'a [f32], [rows, columns]: [usize; 2], row_stride: usize) -> Self {
        Self { values, rows, columns, row_stride, column_stride: 1 }
    }

    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            row_stride: self.column_stride,
            column_stride: self.row_stride,
            ..self
        }
    }

    /// Writes the rows from `first_row` on, `width` columns from `first_column`, over the zeros in `strip`.
    #[inline(always)]
    fn copy_strip(self, first_row: usize, first_column: usize, width: usize, strip: &mut [f32]) {
        let columns = width.min(self.columns - first_column);
        let corner = &self.values[first_row * self.row_stride + first_column * self.column_stride..];
        if self.row_stride > 1 {
            for (line, row) in strip.chunks_exact_mut(width).zip(corner.chunks(self.row_stride)) {
                if columns == width {
                    line.copy_from_slice(&row[..width]);
                } else {
                    line[..columns].copy_from_slice(&row[..columns]);
                }
            }
        } else {
            for column in 0..columns {
                for (line, &value) in strip.chunks_exact_mut(width).zip(&corner[column * self.column_stride..]) {
                    line[column] = value;
                }
            }
        }
    }
}

/// A right-hand side, laid out in the order in which tiles read it: by block of depth, then by panel of columns.
pub struct Packed {
    buffer: Vec<f32>,
    /// Where the first cache line of `buffer` begins.
    start: usize,
    depth: usize,
    columns: usize,
}

impl Packed {
    pub fn new(matrix: Matrix) -> Self {
        Arch::new().dispatch(Pack(matrix))
    }

    /// Each block's first row and depth.
    fn blocks(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (depth, block) = (self.depth, self.depth.div_ceil(self.depth.div_ceil(MAX_DEPTH)));
        (0..depth).step_by(block).map(move |first| (first, block.min(depth - first)))
    }
}

struct Pack<'a>(Matrix<'a>);

impl WithSimd for Pack<'_> {
    type Output = Packed;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Packed {
        let (Self(matrix), width) = (self, VECTORS * S::F32_LANES);
        let padded = matrix.columns.next_multiple_of(width);
        let buffer = vec![0.0f32; matrix.rows * padded + FLOATS_PER_CACHE_LINE];
        let start = buffer.as_ptr().align_offset(4 * FLOATS_PER_CACHE_LINE).min(FLOATS_PER_CACHE_LINE);
        let mut packed = Packed { buffer, start, depth: matrix.rows, columns: matrix.columns };
        for (first, depth) in packed.blocks() {
            let block = &mut packed.buffer[start + first * padded..][..depth * padded];
            for (panel, strip) in block.chunks_exact_mut(depth * width).enumerate() {
                matrix.copy_strip(first, panel * width, width, strip);
            }
        }
        packed
    }
}

/// `total += left · right`, where the rows of `total` lie `stride` apart.
pub fn add_product(total: &mut [f32], stride: usize, left: Matrix, right: &Packed) {
    assert_eq!(left.columns, right.depth);
    Arch::new().dispatch(Product { total, stride, left, right });
}

pub fn product(left: Matrix, right: &Packed) -> Vec<f32> {
    let mut total = vec![0.0; left.rows * right.columns];
    add_product(&mut total, right.columns, left, right);
    total
}

/// The gradient [outputs, inputs] of a weight, from its layer's inputs and its outputs' gradient.
pub fn weight_gradient(output_gradient: Matrix, input: Matrix) -> Vec<f32> {
    product(output_gradient.transposed(), &Packed::new(input))
}

struct Product<'a> {
    total: &'a mut [f32],
    stride: usize,
    left: Matrix<'a>,
    right: &'a Packed,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Wasm reports 32 registers, but most machines that run it have 16.
        if S::REGISTER_COUNT >= 32 && !cfg!(target_arch = "wasm32") {
            self.run::<S, 8>(simd)
        } else {
            self.run::<S, 4>(simd)
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn run<S: Simd, const ROWS: usize>(self, simd: S) {
        let Self { total, stride, left, right } = self;
        let width = VECTORS * S::F32_LANES;
        let padded = right.columns.next_multiple_of(width);
        let mut strips = Vec::new();
        for (first, depth) in right.blocks() {
            let block = &right.buffer[right.start + first * padded..][..depth * padded];
            for top in (0..left.rows).step_by(MAX_ROWS) {
                strips.clear();
                strips.resize(MAX_ROWS.min(left.rows - top).next_multiple_of(ROWS) * depth, 0.0);
                for (tile, strip) in strips.chunks_exact_mut(depth * ROWS).enumerate() {
                    left.transposed().copy_strip(first, top + tile * ROWS, ROWS, strip);
                }
                for (panel, weights) in block.chunks_exact(depth * width).enumerate() {
                    let columns = width.min(right.columns - panel * width);
                    for (tile, strip) in strips.chunks_exact(depth * ROWS).enumerate() {
                        // The first tiles fetch the next panel, which otherwise arrives too late from memory.
                        let ahead =
                            weights.as_ptr_range().end.wrapping_add(tile.min(VECTORS) * depth * FLOATS_PER_CACHE_LINE);
                        // The sums are added to these lines, which arrive while they are computed.
                        let corner = total.as_ptr().wrapping_add((top + tile * ROWS) * stride + panel * width);
                        for line in 0..ROWS * (VECTORS + 1) {
                            prefetch(corner.wrapping_add(line % ROWS * stride + line / ROWS * S::F32_LANES));
                        }
                        let sums = multiply_tile::<S, ROWS>(simd, strip, weights, ahead);
                        for (row, sums) in (top + tile * ROWS..left.rows).zip(&sums) {
                            add(simd, &mut total[row * stride + panel * width..][..columns], sums);
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, total: &mut [f32], sums: &[S::f32s; VECTORS]) {
    let (whole, rest) = S::as_mut_simd_f32s(total);
    for (total, &sum) in whole.iter_mut().zip(sums) {
        *total = simd.add_f32s(*total, sum);
    }
    if !rest.is_empty() {
        simd.partial_store_f32s(rest, simd.add_f32s(simd.partial_load_f32s(rest), sums[whole.len()]));
    }
}

#[inline(always)]
fn multiply_tile<S: Simd, const ROWS: usize>(
    simd: S,
    left: &[f32],
    right: &[f32],
    ahead: *const f32,
) -> [[S::f32s; VECTORS]; ROWS] {
    let mut sums = [[simd.splat_f32s(0.0); VECTORS]; ROWS];
    let (left, right) = (left.as_chunks::<ROWS>().0, S::as_simd_f32s(right).0.as_chunks::<VECTORS>().0);
    for (step, (left, right)) in left.iter().zip(right).enumerate() {
        prefetch(ahead.wrapping_add(step * FLOATS_PER_CACHE_LINE));
        for row in 0..ROWS {
            let factor = simd.splat_f32s(left[row]);
            for vector in 0..VECTORS {
                sums[row][vector] = if cfg!(target_arch = "wasm32") {
                    simd.add_f32s(simd.mul_f32s(factor, right[vector]), sums[row][vector])
                } else {
                    simd.mul_add_e_f32s(factor, right[vector], sums[row][vector])
                };
            }
        }
    }
    sums
}

#[inline(always)]
fn prefetch(_address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, whatever the address, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}
