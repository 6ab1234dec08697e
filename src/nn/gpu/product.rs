//! The one matrix multiplication. Burn's own may use subgroups, and compiles anew for many shapes.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Shape,
};

use super::{
    buffer::{Buffer, Steps, StepsLaunch},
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
    /// Matrices, rows and columns.
    sizes: [usize; 3],
    steps: [usize; 3],
}

impl<'a> Matrix<'a> {
    /// All dimensions but the last make its rows.
    pub fn whole(buffer: &'a Buffer) -> Self {
        Self {
            buffer,
            sizes: [1, buffer.len() / buffer.width(), buffer.width()],
            steps: [0, buffer.width(), 1],
        }
    }

    pub fn batch(buffer: &'a Buffer) -> Self {
        let sizes @ [_, rows, columns] = buffer.dims();
        Self { buffer, sizes, steps: [rows * columns, columns, 1] }
    }

    pub fn transposed(mut self) -> Self {
        self.sizes.swap(1, 2);
        self.steps.swap(1, 2);
        self
    }

    fn steps(self) -> StepsLaunch {
        StepsLaunch::new(self.steps[0], self.steps[1], self.steps[2])
    }
}

/// How a product reads its left matrix, which spares the dispatches that would prepare it.
#[derive(Clone, Copy)]
pub struct LeftOperand<'a> {
    /// At most two more parts, whose columns follow its own.
    pub beside: &'a [Buffer],
    /// How often each of its own rows stands there.
    pub repeats: usize,
    /// Whether to take the larger of each column of its first half and its partner in the second.
    pub is_maxout: bool,
    pub scale: f32,
}

impl LeftOperand<'_> {
    pub const PLAIN: Self = Self { beside: &[], repeats: 1, is_maxout: false, scale: 1.0 };
}

/// `left` × `right` + `addend`.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub left: Matrix<'a>,
    pub operand: LeftOperand<'a>,
    pub right: Matrix<'a>,
    /// If `right` is 8-bit integers, each of its columns has a scale.
    pub right_scales: Option<&'a Buffer>,
    /// One row, or all.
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
            Matrix { buffer: &weight.words, sizes: [1, inputs, outputs], steps: [0, 1, inputs] };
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
            left.steps(),
            right.steps(),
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

#[derive(CubeLaunch, CubeType)]
struct Parts {
    first_end: usize,
    second_end: usize,
    repeats: usize,
    /// How far on a column's partner is, or 0 without maxout.
    partner: usize,
}

#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    terms: usize,
    columns: usize,
    addends: usize,
}

/// The numbers of four lines from `first`, which are `step` apart. Lines past the `last` repeat it,
/// and are never kept.
#[cube]
fn quad(
    values: &[f32],
    start: usize,
    step: usize,
    first: usize,
    last: usize,
    repeats: usize,
) -> Quad {
    let mut numbers = Quad::new(0.0f32);
    #[unroll]
    for line in 0..4usize {
        numbers.insert(line, values[start + min(first + line, last) / repeats * step]);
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
    left_steps: Steps,
    right_steps: Steps,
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
    let left_runs_along = left_steps.column == 1;
    let right_runs_along = right_steps.row == 1;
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
            let start = batch * left_steps.batch + term * left_steps.column;
            fetched = quad(first, start, left_steps.row, row, last, parts.repeats);
            if parts.partner > 0 {
                fetched = max(
                    fetched,
                    quad(first, start + parts.partner, left_steps.row, row, last, 1usize),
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
        let start = batch * right_steps.batch
            + min(block * TERMS + right_term, sizes.terms - 1) * right_steps.row;
        #[unroll]
        for half in 0..COLUMN_QUADS / ROW_QUADS {
            let place = half * ROW_QUADS + right_quad;
            let mut numbers = Quad::new(0.0f32);
            #[unroll]
            for line in 0..4usize {
                let column = min(edge + 4 * place + line, sizes.columns - 1);
                numbers.insert(line, right.unscaled(start + column * right_steps.column));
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
