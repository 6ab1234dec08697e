//! The innermost step of a product, for each kind of number and each instruction set.

use pulp::{Arch, Simd};

pub const IS_WASM: bool = cfg!(target_arch = "wasm32");

/// Gives the number of vectors across a tile. Wasm reports 32 registers, but most machines that run
/// it have 16.
pub const fn vectors_across<S: Simd>() -> usize {
    if S::REGISTER_COUNT >= 32 && !IS_WASM { 4 } else { 2 }
}

/// The rows of a tile. Wasm has no fused multiply-add, so it needs registers for the products.
pub const TILE_HEIGHT: usize = if IS_WASM { 4 } else { 6 };

/// Tells whether `arch` gains from pairs. NEON multiplies 16-bit integers no faster than floats.
pub fn has_integer_pairs(arch: Arch) -> bool {
    cfg!(any(target_arch = "x86_64", target_arch = "wasm32")) && !matches!(arch, Arch::Scalar)
}

/// How words are multiplied and summed. Vectors of words are typed as floats, whatever they hold.
pub trait Arithmetic<S: Simd>: Copy {
    /// How many terms a word holds.
    const PER_WORD: usize;

    /// Makes a vector of words from 8-bit integers, of which there are `PER_WORD` for each lane.
    fn widen(self, simd: S, integers: &[i8]) -> S::f32s;

    fn multiply_add(self, simd: S, left: S::f32s, right: S::f32s, sum: S::f32s) -> S::f32s;

    fn to_floats(self, sum: S::f32s) -> S::f32s;
}

/// The arithmetic of 32-bit floats, which every machine has.
#[derive(Clone, Copy)]
pub struct Floats;

impl<S: Simd> Arithmetic<S> for Floats {
    const PER_WORD: usize = 1;

    #[inline(always)]
    fn widen(self, simd: S, integers: &[i8]) -> S::f32s {
        let mut vector = [simd.splat_f32s(0.0)];
        for (lane, &integer) in
            bytemuck::cast_slice_mut::<_, f32>(&mut vector).iter_mut().zip(integers)
        {
            *lane = f32::from(integer);
        }
        vector[0]
    }

    #[inline(always)]
    fn multiply_add(self, simd: S, left: S::f32s, right: S::f32s, sum: S::f32s) -> S::f32s {
        if IS_WASM {
            simd.add_f32s(simd.mul_f32s(left, right), sum)
        } else {
            simd.mul_add_e_f32s(left, right, sum)
        }
    }

    #[inline(always)]
    fn to_floats(self, sum: S::f32s) -> S::f32s {
        sum
    }
}

/// Pairs of 16-bit integers, summed in 32 bits. It holds the proof that the machine has the
/// instructions.
#[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
#[derive(Clone, Copy)]
pub struct Pairs<S>(pub S);

#[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
#[inline(always)]
fn array<const N: usize>(integers: &[i8]) -> [i8; N] {
    integers.try_into().expect("two integers for each lane")
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::{asm, x86_64::__m512i};

    use pulp::{
        cast, f32x8, f32x16,
        x86::{V3, V4},
    };

    use super::{Arithmetic, Pairs, array};

    impl Arithmetic<V3> for Pairs<V3> {
        const PER_WORD: usize = 2;

        #[inline(always)]
        fn widen(self, V3 { avx2, .. }: V3, integers: &[i8]) -> f32x8 {
            cast(avx2._mm256_cvtepi8_epi16(cast(array::<16>(integers))))
        }

        #[inline(always)]
        fn multiply_add(self, V3 { avx2, .. }: V3, left: f32x8, right: f32x8, sum: f32x8) -> f32x8 {
            cast(avx2._mm256_add_epi32(cast(sum), avx2._mm256_madd_epi16(cast(left), cast(right))))
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x8) -> f32x8 {
            cast(self.0.avx._mm256_cvtepi32_ps(cast(sum)))
        }
    }

    impl Arithmetic<V4> for Pairs<V4> {
        const PER_WORD: usize = 2;

        #[inline(always)]
        fn widen(self, V4 { avx512bw, .. }: V4, integers: &[i8]) -> f32x16 {
            cast(avx512bw._mm512_cvtepi8_epi16(cast(array::<32>(integers))))
        }

        #[inline(always)]
        fn multiply_add(
            self,
            V4 { avx512f, avx512bw, .. }: V4,
            left: f32x16,
            right: f32x16,
            sum: f32x16,
        ) -> f32x16 {
            cast(
                avx512f._mm512_add_epi32(
                    cast(sum),
                    avx512bw._mm512_madd_epi16(cast(left), cast(right)),
                ),
            )
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x16) -> f32x16 {
            cast(self.0.avx512f._mm512_cvtepi32_ps(cast(sum)))
        }
    }

    /// The arithmetic of [`Pairs`], in the one instruction that VNNI has for it.
    #[derive(Clone, Copy)]
    pub struct Vnni(Pairs<V4>);

    impl Vnni {
        pub fn detect(simd: V4) -> Option<Self> {
            is_x86_feature_detected!("avx512vnni").then_some(Self(Pairs(simd)))
        }
    }

    impl Arithmetic<V4> for Vnni {
        const PER_WORD: usize = 2;

        #[inline(always)]
        fn widen(self, simd: V4, integers: &[i8]) -> f32x16 {
            self.0.widen(simd, integers)
        }

        #[inline(always)]
        fn multiply_add(self, _: V4, left: f32x16, right: f32x16, sum: f32x16) -> f32x16 {
            // SAFETY: only `detect` makes a `Vnni`.
            cast(unsafe { add_pair_products(cast(sum), cast(left), cast(right)) })
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x16) -> f32x16 {
            self.0.to_floats(sum)
        }
    }

    /// Runs VNNI's one instruction, which the machine must have. It is assembly, so that it inlines
    /// into code that is compiled for plain AVX-512.
    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn add_pair_products(mut sum: __m512i, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: the instruction touches only these registers.
        unsafe {
            asm!(
                "vpdpwssd {}, {}, {}", inout(zmm_reg) sum, in(zmm_reg) left, in(zmm_reg) right,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sum
    }
}

#[cfg(target_arch = "wasm32")]
mod wasm {
    use std::arch::wasm32::{
        f32x4_convert_i32x4, i16x8_extend_low_i8x16, i32x4_add, i32x4_dot_i16x8, u64x2,
    };

    use pulp::{cast, f32x4, wasm::Simd128};

    use super::{Arithmetic, Pairs, array};

    impl Arithmetic<Simd128> for Pairs<Simd128> {
        const PER_WORD: usize = 2;

        #[inline(always)]
        fn widen(self, _: Simd128, integers: &[i8]) -> f32x4 {
            cast(i16x8_extend_low_i8x16(u64x2(cast(array::<8>(integers)), 0)))
        }

        #[inline(always)]
        fn multiply_add(self, _: Simd128, left: f32x4, right: f32x4, sum: f32x4) -> f32x4 {
            cast(i32x4_add(cast(sum), i32x4_dot_i16x8(cast(left), cast(right))))
        }

        #[inline(always)]
        fn to_floats(self, sum: f32x4) -> f32x4 {
            cast(f32x4_convert_i32x4(cast(sum)))
        }
    }
}
