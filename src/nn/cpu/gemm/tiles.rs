//! The loops of a product: blocks that fit the caches, and tiles that fit the registers.

use std::hint::black_box;

use pulp::{Simd, WithSimd};

use super::{
    Matrix, Packed,
    arithmetic::{self, Arithmetic, Floats, IS_WASM, TILE_HEIGHT, vectors_across},
    packed::WORDS_PER_CACHE_LINE,
    stage::{MAX_ROWS, STRIDE, Stage, fit_scales},
};

/// `total += left · right`, where the rows of `total` lie `stride` apart.
pub fn add_product(total: &mut [f32], stride: usize, left: Matrix, right: &Packed) {
    assert_eq!(left.columns(), right.depth);
    let product = Product { total, stride, left, right };
    match right.arch {
        #[cfg(target_arch = "x86_64")]
        pulp::Arch::V4(simd) if right.left_limit.is_some() => {
            match arithmetic::x86::Vnni::detect(simd) {
                Some(vnni) => product.run(simd, vnni),
                None => product.run(simd, arithmetic::Pairs(simd)),
            }
        }
        #[cfg(target_arch = "x86_64")]
        pulp::Arch::V3(simd) if right.left_limit.is_some() => {
            product.run(simd, arithmetic::Pairs(simd))
        }
        #[cfg(target_arch = "wasm32")]
        pulp::Arch::Simd128(simd) if right.left_limit.is_some() => {
            product.run(simd, arithmetic::Pairs(simd))
        }
        arch => arch.dispatch(product),
    }
}

pub(super) struct Product<'a> {
    pub total: &'a mut [f32],
    pub stride: usize,
    pub left: Matrix<'a>,
    pub right: &'a Packed,
}

impl WithSimd for Product<'_> {
    type Output = ();

    fn with_simd<S: Simd>(self, simd: S) {
        self.run(simd, Floats);
    }
}

impl Product<'_> {
    pub fn run<S: Simd>(self, simd: S, arithmetic: impl Arithmetic<S>) {
        simd.vectorize(
            #[inline(always)]
            || match (vectors_across::<S>(), self.left.is_transposed) {
                (4, false) => self.by_blocks::<S, 4, false>(simd, arithmetic),
                (4, true) => self.by_blocks::<S, 4, true>(simd, arithmetic),
                (_, false) => self.by_blocks::<S, 2, false>(simd, arithmetic),
                (_, true) => self.by_blocks::<S, 2, true>(simd, arithmetic),
            },
        );
    }

    #[inline(always)]
    fn by_blocks<S: Simd, const VECTORS: usize, const TRANSPOSED: bool>(
        self,
        simd: S,
        arithmetic: impl Arithmetic<S>,
    ) {
        let Self { total, stride, left, right } = self;
        let width = VECTORS * S::F32_LANES;
        let padded = right.columns.next_multiple_of(width);
        let mut stage = Stage::new(left, TILE_HEIGHT);
        let mut words = right.words();
        for (index, (depths, depth)) in right.blocks().enumerate() {
            let panels = words.split_off(..depth * padded).expect("words for every block");
            for top in (0..left.rows()).step_by(MAX_ROWS) {
                let rows = MAX_ROWS.min(left.rows() - top);
                let block = left.part(top..top + rows, depths.clone());
                if let Some(limit) = right.left_limit {
                    fit_scales(block, limit, &mut stage.scales);
                    stage.quantise(block);
                } else {
                    stage.copy(block);
                }
                for (column, panel) in (0..).step_by(width).zip(panels.chunks_exact(depth * width))
                {
                    for (number, row) in (0..rows).step_by(TILE_HEIGHT).enumerate() {
                        let tile = Tile::<VECTORS, TRANSPOSED> {
                            left: &stage.words[if TRANSPOSED { row } else { row * STRIDE }..],
                            right: panel,
                            ahead: (number < VECTORS).then_some(number),
                            scales: right.left_limit.map(|_| {
                                (
                                    &stage.scales[row..],
                                    &right.scales[index * padded + column..][..width],
                                )
                            }),
                            total: &mut total[(top + row) * stride + column..],
                            stride,
                            shape: [TILE_HEIGHT.min(rows - row), width.min(right.columns - column)],
                        };
                        match rows - row {
                            ..=2 => tile.add::<S, 2>(simd, arithmetic),
                            3..=4 => tile.add::<S, 4>(simd, arithmetic),
                            _ => tile.add::<S, TILE_HEIGHT>(simd, arithmetic),
                        }
                    }
                }
            }
        }
    }
}

struct Tile<'a, const VECTORS: usize, const TRANSPOSED: bool> {
    /// Staged, from the tile's first row.
    left: &'a [f32],
    right: &'a [f32],
    /// The first tiles each fetch a part of the next panel, which otherwise arrives too late from
    /// memory.
    ahead: Option<usize>,
    /// Of the rows and of the columns, if the numbers are integers.
    scales: Option<(&'a [f32], &'a [f32])>,
    /// From the tile's corner.
    total: &'a mut [f32],
    stride: usize,
    /// The rows and columns that lie within the product.
    shape: [usize; 2],
}

impl<const VECTORS: usize, const TRANSPOSED: bool> Tile<'_, VECTORS, TRANSPOSED> {
    #[inline(always)]
    fn add<S: Simd, const ROWS: usize>(self, simd: S, arithmetic: impl Arithmetic<S>) {
        // The sums are added to these lines, which arrive while they are computed.
        for line in 0..ROWS * VECTORS {
            prefetch(
                self.total
                    .as_ptr()
                    .wrapping_add(line / VECTORS * self.stride + line % VECTORS * S::F32_LANES),
            );
        }
        let sums = self.multiply::<S, ROWS>(simd, arithmetic);
        for (row, mut sums) in sums.into_iter().enumerate().take(self.shape[0]) {
            if let Some((rows, columns)) = self.scales {
                for (sum, &column) in sums.iter_mut().zip(S::as_simd_f32s(columns).0) {
                    *sum = simd.mul_f32s(
                        arithmetic.to_floats(*sum),
                        simd.mul_f32s(simd.splat_f32s(rows[row]), column),
                    );
                }
            }
            let total = &mut self.total[row * self.stride..][..self.shape[1]];
            if let Ok(whole) = <&mut [S::f32s; VECTORS]>::try_from(S::as_mut_simd_f32s(total).0) {
                for (total, sum) in whole.iter_mut().zip(sums) {
                    *total = simd.add_f32s(*total, sum);
                }
            } else {
                for (total, sum) in total.iter_mut().zip(bytemuck::cast_slice::<_, f32>(&{ sums }))
                {
                    *total += sum;
                }
            }
        }
    }

    #[inline(always)]
    fn multiply<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        arithmetic: impl Arithmetic<S>,
    ) -> [[S::f32s; VECTORS]; ROWS] {
        let right = S::as_simd_f32s(self.right).0.as_chunks::<VECTORS>().0;
        let (row_step, depth_step) = if TRANSPOSED { (1, STRIDE) } else { (STRIDE, 1) };
        assert!((ROWS - 1) * row_step + (right.len() - 1) * depth_step < self.left.len());
        let part = self
            .ahead
            .map_or(0, |part| self.right.len() + part * right.len() * WORDS_PER_CACHE_LINE);
        let mut ahead = self.right.as_ptr().wrapping_add(part);

        // In wasm, the loads get free offsets only from pointers whose strides the compiler cannot
        // see.
        let all_bits = if IS_WASM { black_box(usize::MAX) } else { usize::MAX };
        let mut left = self.left.as_ptr();
        let mut right = right.as_ptr_range();
        let mut sums = [[simd.splat_f32s(0.0); VECTORS]; ROWS];
        while right.start < right.end {
            prefetch(ahead);
            for (row, sums) in sums.iter_mut().enumerate() {
                // SAFETY: the right pointer is in its range, and the left one's largest index is
                // asserted above.
                let (left, right) =
                    unsafe { (simd.splat_f32s(*left.add(row * row_step)), *right.start) };
                for (sum, right) in sums.iter_mut().zip(right) {
                    *sum = arithmetic.multiply_add(simd, left, right, *sum);
                }
            }
            left = left.wrapping_add(depth_step).map_addr(|address| address & all_bits);
            right.start = right.start.wrapping_add(1).map_addr(|address| address & all_bits);
            ahead = ahead.wrapping_add(WORDS_PER_CACHE_LINE);
        }
        sums
    }
}

#[inline(always)]
fn prefetch(_address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, whatever the address, and every x86-64 has
    // it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}
