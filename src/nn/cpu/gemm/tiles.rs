//! The loops of a product: blocks that fit the caches, and tiles that fit the registers.
//!
//! This is the scheme of Goto and van de Geijn (2008). A block of the left side is staged in the
//! cache, and meets the right side one panel of columns at a time. A tile is a few rows of that
//! meeting, whose sums stay in registers through the whole depth of the block.

use pulp::{Simd, WithSimd};

use super::{
    Matrix, Packed,
    arithmetic::{self, Arithmetic, Floats, TILE_HEIGHT, vectors_across},
    packed::{AlignedWords, Block, CACHE_LINE_BYTES, Panels},
    panel::{Panel, Stepper, Widening, Words},
    stage::{MAX_ROWS, STRIDE, Stage, fit_scales},
};

/// Does `total += left · right`, where the rows of `total` lie `stride` apart. If `right` is in 8
/// bits, `left` must not be transposed.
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
    pub fn run<S: Simd, A: Arithmetic<S>>(self, simd: S, arithmetic: A) {
        simd.vectorize(
            #[inline(always)]
            || match (vectors_across::<S>(), self.left.is_transposed) {
                (4, false) => self.by_blocks::<S, A, 4, false>(simd, arithmetic),
                (4, true) => self.by_blocks::<S, A, 4, true>(simd, arithmetic),
                (_, false) => self.by_blocks::<S, A, 2, false>(simd, arithmetic),
                (_, true) => self.by_blocks::<S, A, 2, true>(simd, arithmetic),
            },
        );
    }

    #[inline(always)]
    fn by_blocks<S: Simd, A: Arithmetic<S>, const VECTORS: usize, const TRANSPOSED: bool>(
        self,
        simd: S,
        arithmetic: A,
    ) {
        let Self { total, stride, left, right } = self;
        let width = VECTORS * S::F32_LANES;
        let padded = right.columns.next_multiple_of(width);
        let mut stage = Stage::new(left, TILE_HEIGHT);
        let (bytes, bytes_per_word, widened_depth): (&[i8], _, _) = match &right.panels {
            Panels::Words(packed) => (bytemuck::cast_slice(packed.words()), size_of::<f32>(), 0),
            Panels::Bytes(bytes) => {
                assert!(!TRANSPOSED, "only training transposes the left side");
                (bytes, A::PER_WORD, right.blocks().next().map_or(0, |largest| largest.words))
            }
        };
        let is_int8 = widened_depth > 0 && !TRANSPOSED;
        let mut widened = AlignedWords::zeros(widened_depth * width);
        let mut unread = bytes;
        for (index, Block { terms, words: depth }) in right.blocks().enumerate() {
            let panel_bytes = depth * width * bytes_per_word;
            let panels = unread.split_off(..depth * padded * bytes_per_word).expect("every block");
            for top in (0..left.rows()).step_by(MAX_ROWS) {
                let rows = MAX_ROWS.min(left.rows() - top);
                let block = left.part(top..top + rows, terms.clone());
                if let Some(limit) = right.left_limit {
                    fit_scales(block, limit, &mut stage.scales);
                    stage.quantise(block);
                } else {
                    stage.copy(block);
                }
                for (column, panel) in (0..).step_by(width).zip(panels.chunks_exact(panel_bytes)) {
                    let first_scale = index * padded + column;
                    let column_scales = right.scales.get(first_scale..first_scale + width);
                    let fetching_tiles = (VECTORS * bytes_per_word).div_ceil(size_of::<f32>());
                    for (number, row) in (0..rows).step_by(TILE_HEIGHT).enumerate() {
                        let ahead = if number < fetching_tiles {
                            panel.as_ptr_range().end.wrapping_add(number * depth * CACHE_LINE_BYTES)
                        } else {
                            panel.as_ptr()
                        };
                        let tile = Tile::<VECTORS, TRANSPOSED> {
                            left: &stage.words[if TRANSPOSED { row } else { row * STRIDE }..],
                            ahead,
                            row_scales: &stage.scales[row..],
                            column_scales,
                            total: &mut total[(top + row) * stride + column..],
                            stride,
                            shape: [TILE_HEIGHT.min(rows - row), width.min(right.columns - column)],
                        };
                        if is_int8 && number == 0 {
                            let widened = &mut widened.words_mut()[..depth * width];
                            tile.add(simd, arithmetic, Widening::new(arithmetic, panel, widened));
                        } else {
                            let words = if is_int8 {
                                &widened.words()[..depth * width]
                            } else {
                                bytemuck::cast_slice(panel)
                            };
                            tile.add(simd, arithmetic, Words::new(words));
                        }
                    }
                }
            }
        }
    }
}

/// A few rows of the left side, and the place where their product with a panel is added.
struct Tile<'a, const VECTORS: usize, const TRANSPOSED: bool> {
    /// The staged words, from the tile's first row.
    left: &'a [f32],
    /// Where the tile begins to prefetch. The first tiles each fetch a part of the next panel,
    /// which otherwise arrives too late from memory.
    ahead: *const i8,
    row_scales: &'a [f32],
    /// A panel of floats has no scales.
    column_scales: Option<&'a [f32]>,
    /// The sums, from the tile's corner.
    total: &'a mut [f32],
    stride: usize,
    /// The rows and columns that lie within the product.
    shape: [usize; 2],
}

impl<const VECTORS: usize, const TRANSPOSED: bool> Tile<'_, VECTORS, TRANSPOSED> {
    /// Adds the product with `panel`, by the smallest loop that has enough rows.
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, arithmetic: impl Arithmetic<S>, panel: impl Panel<S, VECTORS>) {
        match self.shape[0] {
            ..=2 => self.add_rows::<S, 2>(simd, arithmetic, panel),
            3..=4 => self.add_rows::<S, 4>(simd, arithmetic, panel),
            _ => self.add_rows::<S, TILE_HEIGHT>(simd, arithmetic, panel),
        }
    }

    #[inline(always)]
    fn add_rows<S: Simd, const ROWS: usize>(
        self,
        simd: S,
        arithmetic: impl Arithmetic<S>,
        panel: impl Panel<S, VECTORS>,
    ) {
        // The sums are added to these lines, which arrive while they are computed.
        for line in 0..ROWS * VECTORS {
            prefetch(
                self.total
                    .as_ptr()
                    .wrapping_add(line / VECTORS * self.stride + line % VECTORS * S::F32_LANES),
            );
        }
        let sums = self.multiply::<S, ROWS>(simd, arithmetic, panel);
        for (row, mut sums) in sums.into_iter().enumerate().take(self.shape[0]) {
            if let Some(columns) = self.column_scales {
                for (sum, &column) in sums.iter_mut().zip(S::as_simd_f32s(columns).0) {
                    *sum = simd.mul_f32s(
                        arithmetic.to_floats(*sum),
                        simd.mul_f32s(simd.splat_f32s(self.row_scales[row]), column),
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
        mut panel: impl Panel<S, VECTORS>,
    ) -> [[S::f32s; VECTORS]; ROWS] {
        let (row_step, depth_step) = if TRANSPOSED { (1, STRIDE) } else { (STRIDE, 1) };
        assert!((ROWS - 1) * row_step + (panel.depth() - 1) * depth_step < self.left.len());
        let stepper = Stepper::new();
        let mut ahead = self.ahead;
        let mut left = self.left.as_ptr();
        let mut sums = [[simd.splat_f32s(0.0); VECTORS]; ROWS];
        while let Some(line) = panel.next_line(simd, stepper) {
            prefetch(ahead);
            for (row, sums) in sums.iter_mut().enumerate() {
                // SAFETY: the largest index is asserted above.
                let left = simd.splat_f32s(unsafe { *left.add(row * row_step) });
                for (sum, right) in sums.iter_mut().zip(line) {
                    *sum = arithmetic.multiply_add(simd, left, right, *sum);
                }
            }
            left = stepper.advance(left, depth_step);
            ahead = ahead.wrapping_add(CACHE_LINE_BYTES);
        }
        sums
    }
}

#[inline(always)]
fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, whatever the address, and every x86-64 has
    // it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}
