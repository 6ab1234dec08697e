//! The one matrix multiplication. Burn's own may use subgroups, and compiles anew for many shapes.
//!
//! A workgroup makes one tile of the result. Its threads fetch a few terms of both sides into
//! workgroup memory, wait for each other, and then each adds their products to its own four-by-four
//! part. So a number is read from its buffer once for each tile, and not once for each product. An
//! 8-bit weight becomes floats as it is fetched, and its scales multiply the finished sums.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Shape,
};

use super::{
    buffer::{Buffer, Strides, StridesLaunch},
    weight::{GpuMatrix, MatrixArg, MatrixArgLaunch},
};

/// A workgroup makes a tile of 32 rows and 64 columns, 16 terms at a time. Each thread makes four
/// by four of it.
const ROW_QUADS: usize = 8;
const COLUMN_QUADS: usize = 16;
const TERMS: usize = 16;
const THREADS: usize = ROW_QUADS * COLUMN_QUADS;

type Quad = Vector<f32, Const<4>>;

/// A view of a buffer as one matrix, or as a batch of them.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    buffer: &'a Buffer,
    /// The sizes are the numbers of matrices, of rows and of columns.
    sizes: [usize; 3],
    strides: [usize; 3],
}

impl<'a> Matrix<'a> {
    /// Views `buffer` as one matrix, whose rows are all its dimensions but the last.
    pub fn whole(buffer: &'a Buffer) -> Self {
        Self {
            buffer,
            sizes: [1, buffer.len() / buffer.width(), buffer.width()],
            strides: [0, buffer.width(), 1],
        }
    }

    pub fn batch(buffer: &'a Buffer) -> Self {
        let sizes @ [_, rows, columns] = buffer.dims();
        Self { buffer, sizes, strides: [rows * columns, columns, 1] }
    }

    pub fn transposed(mut self) -> Self {
        self.sizes.swap(1, 2);
        self.strides.swap(1, 2);
        self
    }

    fn strides(self) -> StridesLaunch {
        StridesLaunch::new(self.strides[0], self.strides[1], self.strides[2])
    }
}

/// How a product reads its left matrix, which spares the dispatches that would prepare it.
#[derive(Clone, Copy)]
pub struct LeftOperand<'a> {
    /// The columns of at most two more parts follow the matrix's own.
    pub beside: &'a [Buffer],
    /// Each of the matrix's own rows is repeated this many times.
    pub repeats: usize,
    /// If set, the larger of each column of the first half and its partner in the second is taken.
    pub is_maxout: bool,
    pub scale: f32,
}

impl LeftOperand<'_> {
    pub const PLAIN: Self = Self { beside: &[], repeats: 1, is_maxout: false, scale: 1.0 };
}

/// A description of `left` × `right` + `addend`.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub left: Matrix<'a>,
    pub operand: LeftOperand<'a>,
    pub right: Matrix<'a>,
    /// If `right` is 8-bit integers, each of its columns has a scale.
    pub right_scales: Option<&'a Buffer>,
    /// The addend is one row for all, or every row.
    pub addend: Option<&'a Buffer>,
}

impl<'a> Product<'a> {
    pub fn of(left: Matrix<'a>, right: Matrix<'a>) -> Self {
        Self { left, operand: LeftOperand::PLAIN, right, right_scales: None, addend: None }
    }

    /// Describes `left` times the transpose of `weight` [outputs, inputs].
    pub fn with_weight(left: Matrix<'a>, weight: &'a GpuMatrix) -> Self {
        let [outputs, inputs] = weight.dims();
        let right =
            Matrix { buffer: &weight.words, sizes: [1, inputs, outputs], strides: [0, 1, inputs] };
        Self { right_scales: weight.scales.as_ref(), ..Self::of(left, right) }
    }

    /// Runs the product, and gives its result the `shape`.
    pub fn into_buffer(self, shape: impl Into<Shape>) -> Buffer {
        let Self { left, operand, right, right_scales, addend } = self;
        let LeftOperand { beside, repeats, is_maxout, scale } = operand;
        let [batches, rows, own] = left.sizes;
        let [_, terms, columns] = right.sizes;
        let rows = rows * repeats;
        let output = left.buffer.blank(shape);
        let own = if is_maxout { own / 2 } else { own };
        assert_eq!(own + beside.iter().map(Buffer::width).sum::<usize>(), terms);
        assert_eq!(output.len(), batches * rows * columns);
        let tiles = |size: usize, quads: usize| size.div_ceil(4 * quads) as u32;
        // A binding that has no use still needs a buffer.
        let or_any = |buffer: Option<&Buffer>| buffer.unwrap_or(right.buffer).arg();
        multiply::launch(
            output.client(),
            CubeCount::new_3d(tiles(columns, COLUMN_QUADS), tiles(rows, ROW_QUADS), batches as u32),
            CubeDim::new_1d(THREADS as u32),
            left.buffer.arg(),
            or_any(beside.first()),
            or_any(beside.get(1)),
            MatrixArgLaunch::new(
                right.buffer.arg(),
                or_any(right_scales),
                right_scales.is_some().into(),
            ),
            or_any(addend),
            output.arg(),
            left.strides(),
            right.strides(),
            PartsLaunch::new(
                own,
                own + beside.first().map_or(0, Buffer::width),
                repeats,
                own * usize::from(is_maxout),
            ),
            SizesLaunch::new(rows, terms, columns, addend.map_or(0, Buffer::len)),
            scale,
        );
        output
    }
}

/// The shape of a [`LeftOperand`], inside the kernel.
#[derive(CubeLaunch, CubeType)]
struct Parts {
    first_end: usize,
    second_end: usize,
    repeats: usize,
    /// The distance from a column to its partner is 0 without maxout.
    partner: usize,
}

#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    terms: usize,
    columns: usize,
    addends: usize,
}

/// Fetches the numbers of four lines from `first`, which are `stride` apart. Lines past the `last`
/// repeat it, and are never kept.
#[cube]
fn quad(
    values: &[f32],
    start: usize,
    stride: usize,
    first: usize,
    last: usize,
    repeats: usize,
) -> Quad {
    let mut numbers = Quad::new(0.0f32);
    #[unroll]
    for line in 0..4usize {
        numbers.insert(line, values[start + min(first + line, last) / repeats * stride]);
    }
    numbers
}

#[cube(launch)]
fn multiply(
    first: &[f32],
    second: &[f32],
    third: &[f32],
    right: MatrixArg,
    addend: &[f32],
    output: &mut [f32],
    left_strides: Strides,
    right_strides: Strides,
    parts: Parts,
    sizes: Sizes,
    scale: f32,
) {
    // One more in each line keeps neighbouring terms in different memory banks.
    let mut left_tile = Shared::<[Quad]>::new_slice(TERMS * (ROW_QUADS + 1));
    let mut right_tile = Shared::<[Quad]>::new_slice(TERMS * (COLUMN_QUADS + 1));
    let thread = UNIT_POS as usize;
    let batch = CUBE_POS_Z as usize;
    let top = CUBE_POS_Y as usize * 4 * ROW_QUADS;
    let edge = CUBE_POS_X as usize * 4 * COLUMN_QUADS;
    let row_quad = thread / COLUMN_QUADS;
    let column_quad = thread % COLUMN_QUADS;
    // Neighbouring threads fetch neighbouring numbers, whichever way a matrix lies.
    let left_runs_along = left_strides.column == 1;
    let right_runs_along = right_strides.row == 1;
    let left_term = select(left_runs_along, thread % TERMS, thread / ROW_QUADS);
    let left_quad = select(left_runs_along, thread / TERMS, thread % ROW_QUADS);
    let right_term = select(right_runs_along, thread % TERMS, thread / ROW_QUADS);
    let right_quad = select(right_runs_along, thread / TERMS, thread % ROW_QUADS);

    let mut sums = Array::<Quad>::new(4usize);
    #[unroll]
    for line in 0..4usize {
        sums[line] = Quad::new(0.0f32);
    }
    for block in 0..sizes.terms.div_ceil(TERMS) {
        let term = block * TERMS + left_term;
        let row = top + 4 * left_quad;
        let last = sizes.rows - 1;
        let mut fetched = Quad::new(0.0f32);
        if term < parts.first_end {
            let start = batch * left_strides.batch + term * left_strides.column;
            fetched = quad(first, start, left_strides.row, row, last, parts.repeats);
            if parts.partner > 0 {
                fetched = max(
                    fetched,
                    quad(first, start + parts.partner, left_strides.row, row, last, 1usize),
                );
            }
        } else if term < parts.second_end {
            fetched = quad(
                second,
                term - parts.first_end,
                parts.second_end - parts.first_end,
                row,
                last,
                1usize,
            );
        } else if term < sizes.terms {
            fetched = quad(
                third,
                term - parts.second_end,
                sizes.terms - parts.second_end,
                row,
                last,
                1usize,
            );
        }
        left_tile[left_term * (ROW_QUADS + 1) + left_quad] = fetched;

        // Past the last term the left tile is zero, so any finite number will do here.
        let start = batch * right_strides.batch
            + min(block * TERMS + right_term, sizes.terms - 1) * right_strides.row;
        #[unroll]
        for half in 0..COLUMN_QUADS / ROW_QUADS {
            let place = half * ROW_QUADS + right_quad;
            let mut numbers = Quad::new(0.0f32);
            #[unroll]
            for line in 0..4usize {
                let column = min(edge + 4 * place + line, sizes.columns - 1);
                numbers.insert(line, right.unscaled(start + column * right_strides.column));
            }
            right_tile[right_term * (COLUMN_QUADS + 1) + place] = numbers;
        }
        sync_cube();

        if top + 4 * row_quad < sizes.rows {
            for term in 0..TERMS {
                let down = left_tile[term * (ROW_QUADS + 1) + row_quad];
                let across = right_tile[term * (COLUMN_QUADS + 1) + column_quad];
                #[unroll]
                for line in 0..4usize {
                    sums[line] += Quad::new(down.extract(line)) * across;
                }
            }
        }
        sync_cube();
    }

    #[unroll]
    for line in 0..4usize {
        #[unroll]
        for place in 0..4usize {
            let row = top + 4 * row_quad + line;
            let column = edge + 4 * column_quad + place;
            if row < sizes.rows && column < sizes.columns {
                let at = (batch * sizes.rows + row) * sizes.columns + column;
                let mut value = right.scaled(scale * sums[line].extract(place), column);
                if sizes.addends > 0 {
                    value += addend[at % sizes.addends];
                }
                output[at] = value;
            }
        }
    }
}
