//! A layer that is built from stored matrices gives, on each device, what their floats give on the
//! CPU.

use super::*;
use crate::nn::{
    device,
    dropout::Dropout,
    linear::{Linear, project, project_onto},
    lookup::Lookup,
    lstm::BiLstm,
    tensors::{embed, padded},
    testing::{assert_close, devices, random, values},
};

/// Rows have unlike sizes, so that a wrong scale shows.
fn numbers(shape @ [_, columns]: [usize; 2], seed: u64) -> Vec<f32> {
    let sized = |(at, value): (usize, f32)| value / (1 + at / columns % 4) as f32;
    values(random(shape, seed)).into_iter().enumerate().map(sized).collect()
}

fn in_floats(shape: [usize; 2], seed: u64) -> StoredMatrix {
    StoredMatrix::of_floats(numbers(shape, seed), shape)
}

fn in_8_bits(shape: [usize; 2], seed: u64) -> StoredMatrix {
    Int8Matrix::quantise(&numbers(shape, seed), shape[1]).into()
}

fn adapted(shape @ [outputs, inputs]: [usize; 2], seed: u64) -> StoredMatrix {
    let change = LowRank { up: numbers([outputs, 3], 7), down: numbers([inputs, 3], 8), rank: 3 };
    in_8_bits(shape, seed).with_low_rank(change)
}

const FORMS: [fn([usize; 2], u64) -> StoredMatrix; 3] = [in_floats, in_8_bits, adapted];

#[track_caller]
fn assert_same_as_floats(
    matrices: &[(&str, StoredMatrix)],
    run: impl Fn(&mut dyn WeightSource, &Device) -> Tensor<3>,
) {
    let matrices = matrices.iter().map(|(name, matrix)| (name.to_string(), matrix.clone()));
    let stored = StoredWeights { matrices: matrices.collect(), device: device::cpu() };
    let expected = values(run(&mut &stored.clone().into_tensors(), &device::cpu()));
    for device in devices() {
        let stored = StoredWeights { device: device.clone(), ..stored.clone() };
        assert_close(&values(run(&mut &stored, &device)), &expected, 2e-4);
    }
}

#[test]
fn products_of_sizes_on_both_sides_of_a_tile_and_of_a_word_of_bytes() {
    for form in FORMS {
        for [rows, inputs, outputs] in [[1, 1, 1], [3, 7, 5], [16, 16, 64], [35, 22, 131]] {
            let matrices = [("w", form([outputs, inputs], 1))];
            assert_same_as_floats(&matrices, |source, device| {
                let weight = source.weight("w", [outputs, inputs], Init::Zeros).unwrap();
                let input = random([2, rows, inputs], 2).to_device(device);
                project_onto(project(input.clone() * 0.5, &weight), input, &weight)
            });
        }
    }
}

#[test]
fn a_layer_of_an_input_of_joined_parts_or_of_a_maxout() {
    for form in FORMS {
        let matrices = [("l.weight", form([70, 37], 1)), ("l.bias", in_floats([1, 70], 2))];
        assert_same_as_floats(&matrices, |source, device| {
            let layer = Linear::new(source, "l", 37, 70).unwrap();
            let input = |steps, width| random([7, steps, width], 3).to_device(device);
            let outputs = vec![
                layer.forward(input(5, 37)),
                layer.of_joined(vec![input(1, 18), input(5, 3), input(5, 16)]),
                layer.of_maxout(input(5, 74), 0.25, &mut Dropout::off(), 0.5),
            ];
            Tensor::cat(outputs, 2)
        });
    }
}

#[test]
fn an_lstm_in_both_directions() {
    for form in FORMS {
        let matrices = [
            ("e.rightward.input.weight", form([28, 5], 1)),
            ("e.rightward.input.bias", in_floats([1, 28], 2)),
            ("e.rightward.recurrent", form([28, 7], 3)),
            ("e.leftward.input.weight", form([28, 5], 4)),
            ("e.leftward.input.bias", in_floats([1, 28], 5)),
            ("e.leftward.recurrent", form([28, 7], 6)),
        ];
        assert_same_as_floats(&matrices, |source, device| {
            let lstm = BiLstm::new(source, "e", 5, 14).unwrap();
            lstm.forward(random([3, 5, 5], 9).to_device(device), &[5, 1, 3])
        });
    }
}

#[test]
fn rows_of_two_tables_in_any_two_forms() {
    for [first, second] in FORMS.into_iter().flat_map(|first| FORMS.map(|second| [first, second])) {
        let matrices = [("a", first([5, 7], 1)), ("b", second([4, 7], 2))];
        assert_same_as_floats(&matrices, |source, device| {
            let tables = [("a", 5), ("b", 4)]
                .map(|(name, rows)| source.table(name, [rows, 7], Init::Zeros).unwrap());
            Lookup::new(&tables, [8, 0, 4, 5]).get([[8, 0, 5], [4, 4, 0]])
                + embed(&tables[1], padded([[3, 0, 1], [2, 2, 3]], device))
        });

        let tables = matrices.map(|(_, matrix)| matrix);
        let gathered = StoredMatrix::gather(&tables, &[8, 0]);
        let is_int8 = |matrix: &StoredMatrix| matrix.as_int8().is_some();
        assert_eq!(is_int8(&gathered), tables.iter().all(is_int8));
        let [first, second] = tables.map(StoredMatrix::into_floats);
        assert_eq!(gathered.into_floats(), [&second[21..], &first[..7]].concat());
    }
}

#[test]
fn a_layer_keeps_no_file_on_the_heap_and_copies_no_table_from_the_program() {
    static BUILT_IN: [u8; 20] = [1; 20];
    let matrix_in = |file: &SharedBytes| {
        StoredMatrix::from(Int8Matrix::new(file.share(&file[8..]), vec![0.5; 3]))
    };
    let downloaded = SharedBytes::new(BUILT_IN.to_vec());
    let _weight = matrix_in(&downloaded).to_weight(&device::cpu());
    let _table = matrix_in(&downloaded).to_table(&device::cpu());
    assert_eq!(Arc::strong_count(&downloaded.file), 1);

    let table = matrix_in(&SharedBytes::new(&BUILT_IN[..])).to_table(&device::cpu());
    let Table::Int8OnCpu(table) = table else { panic!("the table left 8 bits") };
    assert!(std::ptr::eq(&*table.integers, &BUILT_IN[8..]));
}
