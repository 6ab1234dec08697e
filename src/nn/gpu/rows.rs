//! Picking rows, setting them side by side, and summing them.

use burn::{
    cubecl::{self, prelude::*},
    tensor::{Int, Shape, Tensor},
};

use super::{
    buffer::{Buffer, thread_each},
    weight::{GpuMatrix, MatrixArg},
};
use crate::nn::lookup::Table;

/// Gathers the rows [B, T, width] for `ids` [B, T], which run on from one of at most two `tables`
/// to the next.
pub fn look_up(tables: &[Table], ids: Tensor<2, Int>) -> Tensor<3> {
    assert!(tables.len() <= 2);
    let [first, last] = [0, tables.len() - 1].map(|at| GpuMatrix::of_table(&tables[at]));
    let ids = Buffer::of_ids(ids);
    let [rows, steps] = ids.dims();
    let [first_rows, width] = first.dims();
    let output = ids.blank([rows, steps, width]);
    let (grid, group) = thread_each(output.len());
    pick::launch(
        output.client(),
        grid,
        group,
        first.arg(),
        last.arg(),
        ids.arg(),
        output.arg(),
        first_rows,
        width,
        output.len(),
    );
    output.into_tensor()
}

#[cube(launch)]
fn pick(
    first: MatrixArg,
    last: MatrixArg,
    ids: &[i32],
    output: &mut [f32],
    first_rows: usize,
    width: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let id = ids[ABSOLUTE_POS / width] as usize;
        let column = ABSOLUTE_POS % width;
        if id < first_rows {
            output[ABSOLUTE_POS] = first.get(id, column, width);
        } else {
            output[ABSOLUTE_POS] = last.get(id - first_rows, column, width);
        }
    }
}

/// Sets two `parts` [B, T, *] side by side. With `picked` [B, U], it takes only those of the B × T
/// rows.
pub fn join(parts: [Tensor<3>; 2], picked: Option<Tensor<2, Int>>) -> Tensor<3> {
    let [left, right] = parts.map(Buffer::of);
    let picked = picked.map(Buffer::of_ids);
    let [rows, steps, _] = left.dims();
    let output = left.blank([
        rows,
        picked.as_ref().map_or(steps, Buffer::width),
        left.width() + right.width(),
    ]);
    let (grid, group) = thread_each(output.len());
    set_beside::launch(
        output.client(),
        grid,
        group,
        left.arg(),
        right.arg(),
        picked.as_ref().unwrap_or(&left).arg(),
        output.arg(),
        picked.is_some().into(),
        left.width(),
        right.width(),
        output.len(),
    );
    output.into_tensor()
}

#[cube(launch)]
fn set_beside(
    left: &[f32],
    right: &[f32],
    picked: &[i32],
    output: &mut [f32],
    picks: usize,
    left_width: usize,
    right_width: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let column = ABSOLUTE_POS % (left_width + right_width);
        let mut row = ABSOLUTE_POS / (left_width + right_width);
        if picks == 1 {
            row = picked[row] as usize;
        }
        if column < left_width {
            output[ABSOLUTE_POS] = left[row * left_width + column];
        } else {
            output[ABSOLUTE_POS] = right[row * right_width + column - left_width];
        }
    }
}

/// Sums all rows, and gives the result the `shape`.
pub fn column_sums(values: &Buffer, shape: Shape) -> Buffer {
    let sums = values.blank(shape);
    let (grid, group) = thread_each(values.width());
    add_rows::launch(
        values.client(),
        grid,
        group,
        values.arg(),
        sums.arg(),
        values.width(),
        values.len(),
    );
    sums
}

#[cube(launch)]
fn add_rows(values: &[f32], sums: &mut [f32], width: usize, count: usize) {
    if ABSOLUTE_POS < width {
        let mut sum = 0.0f32;
        for at in range_stepped(ABSOLUTE_POS, count, width) {
            sum += values[at];
        }
        sums[ABSOLUTE_POS] = sum;
    }
}
