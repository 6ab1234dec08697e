//! Drawing a model's outputs at random, for learning from a reward.

use fastrand::Rng;

use super::beam::{END, START, StepModel, next_distributions};
use crate::error::Result;

/// Draws `width` outputs for each row, whose generator is in `randoms`. The first `greedy` of them
/// take the likeliest word at each step. An output holds its `END`, unless it was cut at
/// `max_words`.
pub async fn sample(
    decoder: &mut impl StepModel,
    randoms: &mut [Rng],
    width: usize,
    greedy: usize,
    max_words: usize,
) -> Result<Vec<Vec<Vec<usize>>>> {
    let mut outputs = vec![vec![Vec::new(); width]; randoms.len()];
    let mut open: Vec<usize> = (0..randoms.len()).collect();
    decoder.reorder(&open, open.iter().flat_map(|&row| vec![row; width]).collect());
    let is_open = |words: &Vec<usize>| words.last() != Some(&END) && words.len() < max_words;
    while !open.is_empty() {
        let previous = open
            .iter()
            .flat_map(|&row| &outputs[row])
            .map(|words| words.last().copied().unwrap_or(START));
        let (probabilities, classes) =
            next_distributions(decoder, &previous.collect::<Vec<_>>()).await?;
        for (&row, probabilities) in open.iter().zip(probabilities.chunks_exact(width * classes)) {
            for (at, (words, probabilities)) in
                outputs[row].iter_mut().zip(probabilities.chunks_exact(classes)).enumerate()
            {
                if is_open(words) {
                    words.push(if at < greedy {
                        likeliest(probabilities)
                    } else {
                        draw(probabilities, &mut randoms[row])
                    });
                }
            }
        }
        let kept: Vec<usize> =
            (0..open.len()).filter(|&place| outputs[open[place]].iter().any(is_open)).collect();
        open = kept.iter().map(|&place| open[place]).collect();
        if !open.is_empty() {
            decoder.reorder(
                &kept,
                kept.iter().flat_map(|place| place * width..(place + 1) * width).collect(),
            );
        }
    }
    Ok(outputs)
}

fn likeliest(probabilities: &[f32]) -> usize {
    (END..probabilities.len())
        .max_by(|&one, &other| probabilities[one].total_cmp(&probabilities[other]))
        .unwrap_or(END)
}

fn draw(probabilities: &[f32], random: &mut Rng) -> usize {
    let mut left = random.f32();
    let is_reached = |probability: &f32| {
        left -= probability;
        left < 0.0
    };
    // Rounding can leave the sum short of 1.
    probabilities.iter().position(is_reached).unwrap_or(END)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::beam::tests::Toy;

    #[test]
    fn outputs_follow_their_own_prefix_and_come_as_often_as_they_are_likely() {
        // Row 1 writes 4 or 5, then the word after it, and ends. Row 0 never ends.
        let language = |seed, prefix: &[usize]| {
            let mut probabilities = vec![0.0; 7];
            match (seed, prefix) {
                (0, _) => probabilities[6] = 1.0,
                (_, []) => probabilities[4..6].copy_from_slice(&[0.2, 0.8]),
                (_, &[first]) => probabilities[first + 1] = 1.0,
                _ => probabilities[END] = 1.0,
            }
            probabilities
        };
        let mut toy = Toy::new([1, 0], language);
        let mut randoms = [1, 2].map(Rng::with_seed);
        let outputs = pollster::block_on(sample(&mut toy, &mut randoms, 500, 20, 5)).unwrap();
        assert!(outputs[0][..20].iter().all(|output| *output == [5, 6, END]));
        let count =
            |words: [usize; 3]| outputs[0].iter().filter(|output| **output == words).count();
        assert!((75..125).contains(&count([4, 5, END])));
        assert_eq!(count([4, 5, END]) + count([5, 6, END]), 500);
        assert!(outputs[1].iter().all(|output| *output == [6; 5]));
    }
}
