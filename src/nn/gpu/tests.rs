//! Each operation gives on the GPU what it gives on the CPU, whose kernels are held to the plain
//! forms.

use burn::tensor::Tensor;

use super::{Beams, Rules};
use crate::nn::{
    attention::{Attention, KeyValues},
    beam::{BeamSearch, END},
    cpu::{self, AdamStep},
    dropout::Dropout,
    linear::{Linear, matmul, project, project_onto, tanh},
    lookup::Lookup,
    lstm::{self, Direction},
    recurrence::Recurrence,
    tensors::{Lengths, floats, join, padded},
    testing::{assert_close, assert_same_on_gpu, gpu, random, values},
};

fn matrix(tensor: &Tensor<3>) -> Tensor<2> {
    tensor.clone().squeeze_dim(0)
}

fn layer(x: &[Tensor<3>]) -> Linear {
    Linear { weight: matrix(&x[0]).into(), bias: matrix(&x[1]) }
}

#[test]
fn layers_of_sizes_on_both_sides_of_a_tile() {
    for [rows, inputs, outputs] in [[1, 1, 1], [3, 7, 5], [16, 16, 64], [9, 70, 50], [35, 20, 131]]
    {
        let weight = [1, outputs, inputs];
        let input = [2, rows, inputs];
        assert_same_on_gpu(&[weight, [1, 1, outputs], input], |x| layer(x).forward(x[2].clone()));
        assert_same_on_gpu(&[weight, input], |x| project(x[1].clone(), &matrix(&x[0])));
        assert_same_on_gpu(&[weight, input, [2, rows, outputs]], |x| {
            project_onto(x[2].clone(), x[1].clone(), &matrix(&x[0]).into())
        });
    }
}

#[test]
fn a_layer_of_joined_parts_or_of_a_maxout() {
    let [weight, bias] = [[1, 70, 37], [1, 1, 70]];
    assert_same_on_gpu(&[weight, bias, [7, 1, 18], [7, 5, 3], [7, 5, 16]], |x| {
        layer(x).of_joined(x[2..].into())
    });
    assert_same_on_gpu(&[weight, bias, [7, 5, 18], [7, 5, 19]], |x| {
        layer(x).of_joined(x[2..].into())
    });
    assert_same_on_gpu(&[weight, bias, [7, 5, 74]], |x| {
        layer(x).of_maxout(x[2].clone(), 0.25, &mut Dropout::off(), 0.5)
    });
}

#[test]
fn a_batch_of_products_of_views() {
    assert_same_on_gpu(&[[3, 33, 21], [3, 67, 19]], |x| {
        matmul(x[0].clone().narrow(2, 1, 19), x[1].clone().transpose())
    });
}

#[test]
fn picked_and_joined_rows() {
    assert_same_on_gpu(&[[1, 5, 7], [1, 4, 7], [2, 3, 2]], |x| {
        let lookup = Lookup::new(&[matrix(&x[0]), matrix(&x[1])], [8, 0, 4, 5]);
        join(vec![x[2].clone(), lookup.get([[8, 0, 5], [4, 4, 0]]), x[2].clone()])
    });
}

#[test]
fn the_cell_even_when_saturated_or_half_unused() {
    for scale in [1.0, 300.0] {
        let cell = |x: &[Tensor<3>]| lstm::cell(x[0].clone() * scale, x[1].clone());
        let shapes = [[2, 3, 4 * 21], [2, 3, 21]];
        assert_same_on_gpu(&shapes, |x| join(<[_; 2]>::from(cell(x)).into()));
        assert_same_on_gpu(&shapes, |x| cell(x).0);
    }
}

#[test]
fn a_sequence_with_fewer_or_more_units_than_threads() {
    use Direction::{Leftward, Rightward};
    for (units, direction) in
        [(19, Rightward), (19, Leftward), (256, Rightward), (260, Leftward), (514, Rightward)]
    {
        assert_same_on_gpu(&[[3, 5, 4 * units], [1, 4 * units, units]], |x| {
            let run = if cpu::holds(&x[0]) { cpu::lstm_sequence } else { super::lstm_sequence };
            run(x[0].clone(), matrix(&x[1]) * 0.2, &[5, 1, 3], direction)
        });
    }
}

#[test]
fn a_beam_step_bans_favours_and_picks_words_that_one_thread_or_several_look_after() {
    const OUTPUTS: usize = 400;
    let Some(gpu) = gpu() else { return };
    // 5, 133 and 261 are 128 apart, as a thread's words are.
    let likely = [(END, 0.3), (300, 0.25), (133, 0.2), (5, 0.12), (261, 0.08), (390, 0.05)];
    let mut row = vec![0.0; OUTPUTS];
    likely.into_iter().for_each(|(word, probability)| row[word] = probability);
    let search = BeamSearch { width: 4, quoting_bonus: 2.0_f32.ln(), ..BeamSearch::default() };
    let rules = [Rules { forbidden: &[300], quotable: vec![[390, 0]] }];
    let mut beams = Beams::new(search, &rules, Some(padded([vec![0]], &gpu)), &gpu);
    beams.advance(floats(row.clone(), [1, 1, OUTPUTS], &gpu));
    beams.advance(floats(row.repeat(4), [1, 4, OUTPUTS], &gpu));

    let history = pollster::block_on(beams.history()).unwrap().remove(0);
    let (first, second) = history.split_at(4);
    assert_eq!(Vec::from_iter(first.iter().map(|record| record.token)), [133, 5, 390, 261]);
    assert_close(&[first[0].ending, first[0].total], &[0.3, 1.0], 1e-5);
    // No word follows itself, so the best pairs are 133 with 5 and with 390, each in both orders.
    let mut pairs =
        Vec::from_iter(second.iter().map(|record| [first[record.parent].token, record.token]));
    pairs.sort();
    assert_eq!(pairs, [[5, 133], [133, 5], [133, 390], [390, 133]]);
}

fn attention(x: &[Tensor<3>], coverage: Option<&Tensor<3>>) -> Attention {
    Attention {
        key: layer(x),
        query: matrix(&x[0]).into(),
        score: matrix(&x[1]),
        coverage: coverage.map(matrix),
    }
}

#[test]
fn attention_from_several_steps_over_more_words_than_units() {
    assert_same_on_gpu(&[[1, 7, 6], [1, 1, 7], [3, 9, 7], [3, 9, 6], [3, 4, 6]], |x| {
        let key_values = KeyValues {
            keys: &x[2],
            values: &x[3],
            lengths: &Lengths::new(vec![9, 1, 4], &x[0].device()),
        };
        let attended = attention(x, None).forward(x[4].clone(), key_values, None);
        join(vec![attended.weights, attended.context])
    });
}

#[test]
fn the_decoder_s_loop_with_and_without_coverage() {
    let shapes = [
        [1, 7, 18],
        [1, 1, 7],
        [3, 5, 7],
        [3, 5, 18],
        [3, 4, 72],
        [3, 1, 18],
        [1, 72, 36],
        [1, 1, 7],
    ];
    for shapes in [&shapes[..7], &shapes] {
        assert_same_on_gpu(shapes, |x| {
            let key_values = KeyValues {
                keys: &x[2],
                values: &x[3],
                lengths: &Lengths::new(vec![5, 2, 4], &x[0].device()),
            };
            let recurrence = Recurrence {
                recurrent: &matrix(&x[6]).into(),
                attention: &attention(x, x.get(7)),
                key_values,
            };
            let (states, attended) = recurrence.unroll(x[4].clone(), x[5].clone());
            join(vec![states, attended.context, attended.weights])
        });
    }
}

#[test]
fn tanh_and_dropout() {
    assert_same_on_gpu(&[[3, 5, 41]], |x| tanh(x[0].clone() * 9.0));
    assert_same_on_gpu(&[[3, 5, 41]], |x| Dropout::seeded(3).apply(x[0].clone(), 0.4));
}

#[test]
fn the_optimiser_s_passes_which_leave_a_shared_weight_alone() {
    let Some(gpu) = gpu() else { return };
    let matrices = [1, 2, 3, 4, 5, 6, 7].map(|seed| random([200, 13 * seed], seed as u64));
    let expected: f32 =
        matrices.iter().flat_map(|matrix| values(cpu::sum_of_squares(matrix.clone()))).sum();
    assert_close(
        &values(super::sum_of_squares(&matrices.map(|matrix| matrix.to_device(&gpu)))),
        &[expected],
        1e-5,
    );

    let state = [random([200, 190], 1), random([200, 190], 2), random([200, 190], 3).abs()];
    let step = AdamStep { betas: [0.9, 0.98], rate: 0.1, epsilon: 1e-3, kept: 0.9 };
    let gradient = random([200, 190], 4);
    let scale = |device| floats(vec![0.5], [1, 1], device);
    let shared = state.clone().map(|matrix| matrix.to_device(&gpu));
    let found = super::adam(shared.clone(), gradient.clone().to_device(&gpu), scale(&gpu), step);
    for (found, expected) in found.into_iter().zip(cpu::adam(
        state.clone(),
        gradient.clone(),
        scale(&gradient.device()),
        step,
    )) {
        assert_close(&values(found), &values(expected), 1e-5);
    }
    assert_eq!(shared.map(values), state.map(values));
}
