//! The mixed distribution of the next word, with its three softmaxes. Each beam has a workgroup.

use burn::{
    cubecl::{self, prelude::*},
    tensor::Tensor,
};

use super::buffer::{Buffer, group_each};
use crate::nn::{mixture::Mixture, tensors::MASKED_LOGIT};

const THREADS: usize = 64;

/// Runs [`Mixture::distribution`].
pub fn mixture(Mixture { switch, logits, copied, favoured }: Mixture) -> Tensor<3> {
    let [switch, logits, attention] = [switch, logits, copied.probabilities].map(Buffer::of);
    let [rows, steps, classes] = logits.dims();
    let words = attention.width();
    // A binding that has no use still needs a buffer.
    let (first, few) = favoured.map_or((0, None), |few| (few.first, Some(Buffer::of(few.logits))));
    let output = logits.blank([rows, steps, classes + words]);
    let (grid, group) = group_each(rows * steps, THREADS);
    mix::launch(
        output.client(),
        grid,
        group,
        switch.arg(),
        logits.arg(),
        attention.arg(),
        Buffer::of_ids(copied.ids).arg(),
        few.as_ref().unwrap_or(&logits).arg(),
        output.arg(),
        SizesLaunch::new(
            rows,
            steps,
            switch.width(),
            classes,
            words,
            first,
            few.as_ref().map_or(0, Buffer::width),
        ),
    );
    output.into_tensor()
}

#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    steps: usize,
    modes: usize,
    classes: usize,
    words: usize,
    first_favoured: usize,
    favoured: usize,
}

/// Computes the log of the sum of the exponentials of every `step`th of `values[start..end]`.
#[cube]
fn log_sum_exp(values: &[f32], start: usize, end: usize, step: usize) -> f32 {
    let mut largest = f32::new(MASKED_LOGIT);
    for at in range_stepped(start, end, step) {
        largest = max(largest, values[at]);
    }
    let mut total = 0.0f32;
    for at in range_stepped(start, end, step) {
        total += (values[at] - largest).exp();
    }
    largest + max(total, 1.0).ln()
}

#[cube(launch)]
fn mix(
    switch: &[f32],
    logits: &[f32],
    attention: &[f32],
    ids: &[i32],
    favoured: &[f32],
    output: &mut [f32],
    sizes: Sizes,
) {
    let beam = CUBE_POS;
    let thread = UNIT_POS as usize;
    if beam >= sizes.rows * sizes.steps {
        terminate!();
    }
    let mut log_sums = Shared::<[f32]>::new_slice(THREADS);
    log_sums[thread] =
        log_sum_exp(logits, beam * sizes.classes + thread, (beam + 1) * sizes.classes, THREADS);
    sync_cube();
    let of_logits = log_sum_exp(&log_sums, 0usize, THREADS, 1usize);
    let of_favoured =
        log_sum_exp(favoured, beam * sizes.favoured, (beam + 1) * sizes.favoured, 1usize);
    let modes = beam * sizes.modes;
    let of_switch = log_sum_exp(switch, modes, modes + sizes.modes, 1usize);

    let first = beam * (sizes.classes + sizes.words);
    for id in range_stepped(thread, sizes.classes + sizes.words, THREADS) {
        let mut probability = 0.0f32;
        if id < sizes.classes {
            probability =
                (switch[modes] - of_switch + logits[beam * sizes.classes + id] - of_logits).exp();
        }
        if id >= sizes.first_favoured && id < sizes.first_favoured + sizes.favoured {
            let logit = favoured[beam * sizes.favoured + id - sizes.first_favoured];
            probability += (switch[modes + 2] - of_switch + logit - of_favoured).exp();
        }
        output[first + id] = probability;
    }
    // The thread that wrote a word adds what is copied to it.
    let share = (switch[modes + 1] - of_switch).exp();
    for word in 0..sizes.words {
        let id = ids[beam / sizes.steps * sizes.words + word] as usize;
        if id % THREADS == thread {
            output[first + id] += share * attention[beam * sizes.words + word];
        }
    }
}
