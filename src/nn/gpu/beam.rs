//! The beam step. Each row has a workgroup, which picks its next beams and adds them to a history.
//! Only the history is ever read back, and a row's results and its end are worked out from that.

use burn::{
    cubecl::{self, prelude::*},
    tensor::{Int, Tensor},
};

use super::buffer::{Buffer, group_each};
use crate::{
    error::Result,
    nn::{
        beam::{END, Search, UNKNOWN},
        tensors::{MASKED_LOGIT, floats, padded, read},
    },
};

const THREADS: usize = 128;

/// What a step leaves in the history for each beam.
#[derive(Clone, Copy)]
pub struct Record {
    /// Of the new beam: its parent's place in the row, its word, and its score, which is
    /// `MASKED_LOGIT` if it is dead.
    pub parent: usize,
    pub word: usize,
    pub score: f32,
    /// Of the old beam in this place: the probability that it ends here, and the sum of all its
    /// probabilities.
    pub ending: f32,
    pub total: f32,
}

const PARENT: usize = 0;
const WORD: usize = 1;
const SCORE: usize = 2;
const ENDING: usize = 3;
const TOTAL: usize = 4;
const FIELDS: usize = 5;

/// What one row may not write, and what it is paid to write.
pub struct Rules<'a> {
    pub forbidden: &'a [usize],
    /// Each word, with how often it must have been used before.
    pub quotable: Vec<[usize; 2]>,
}

pub struct Beams {
    search: Search,
    /// [B, steps, width, FIELDS]
    history: Buffer,
    /// For each row: how many words are forbidden and how many quotable, and then those.
    rules: Buffer,
    /// [B, S]: the input ids that the last S outputs are read as.
    copied_words: Buffer,
    steps: usize,
}

impl Beams {
    pub fn new(search: Search, rules: &[Rules], copied_words: Tensor<2, Int>) -> Self {
        let shape = [rules.len(), search.max_words + 1, search.width, FIELDS];
        let device = copied_words.device();
        let flat = |Rules { forbidden, quotable }: &Rules| {
            [&[forbidden.len(), quotable.len()], *forbidden, quotable.as_flattened()].concat()
        };
        Self {
            search,
            // With zeros, a step that the GPU has not run shows in its totals.
            history: Buffer::of(floats(vec![0.0; shape.iter().product()], shape, &device)),
            rules: Buffer::of_ids(padded(rules.iter().map(flat), &device)),
            copied_words: Buffer::of_ids(copied_words),
            steps: 0,
        }
    }

    /// From the beams' `probabilities` [B, T, V] to the new beams' input ids and their parents
    /// among the B × T.
    pub fn advance(&mut self, probabilities: Tensor<3>) -> [Tensor<2, Int>; 2] {
        let probabilities = Buffer::of(probabilities).into_own();
        let search = self.search;
        let [rows, beams, outputs] = probabilities.dims();
        let [words, parents] = [(); 2].map(|()| self.rules.blank_ids([rows, search.width]));
        let (grid, group) = group_each(rows, THREADS);
        advance::launch(
            words.client(),
            grid,
            group,
            probabilities.arg(),
            self.rules.arg(),
            self.copied_words.arg(),
            self.history.arg(),
            words.arg(),
            parents.arg(),
            SizesLaunch::new(rows, beams, outputs, self.rules.width(), self.copied_words.width()),
            CourseLaunch::new(self.steps, search.max_words + 1, search.width, search.opening),
            search.quoting_bonus.exp(),
        );
        self.steps += 1;
        [words, parents].map(Buffer::into_ids)
    }

    /// Waits for each row's records so far, in the order of their steps and beams.
    pub async fn history(&self) -> Result<Vec<Vec<Record>>> {
        let all = read::<4>(self.history.clone().into_tensor()).await?;
        let [_, most_steps, width, _] = self.history.dims();
        let record = |fields: &[f32; FIELDS]| Record {
            parent: fields[PARENT] as usize,
            word: fields[WORD] as usize,
            score: fields[SCORE],
            ending: fields[ENDING],
            total: fields[TOTAL],
        };
        let rows = all.as_chunks().0.chunks(most_steps * width);
        Ok(rows.map(|row| row[..self.steps * width].iter().map(record).collect()).collect())
    }
}

#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    beams: usize,
    outputs: usize,
    rules: usize,
    copied_words: usize,
}

#[derive(CubeLaunch, CubeType)]
struct Course {
    /// Also how many words each beam has.
    step: usize,
    most_steps: usize,
    width: usize,
    opening: usize,
}

#[cube]
impl Course {
    /// Where this row's record of a `beam` at a `step` begins.
    fn record(&self, step: usize, beam: usize) -> usize {
        ((CUBE_POS * self.most_steps + step) * self.width + beam) * FIELDS
    }
}

/// Whether this thread looks after the `word`. No other reads or writes its probability.
#[cube]
fn is_own(word: usize) -> bool {
    word % THREADS == UNIT_POS as usize
}

#[cube]
fn zero_if_own(probabilities: &mut [f32], first: usize, word: usize) {
    if is_own(word) {
        probabilities[first + word] = 0.0;
    }
}

/// Of this thread's words, zeroes those that would stutter, repeat a pair or complete the forbidden
/// phrase, in one walk back along the `beam`.
#[cube]
fn ban(
    probabilities: &mut [f32],
    first: usize,
    history: &[f32],
    rules: &[i32],
    own_rules: usize,
    course: &Course,
    beam: usize,
) {
    let forbidden = rules[own_rules] as usize;
    let mut completes = forbidden > 0 && forbidden <= course.step + 1;
    let mut ancestor = beam;
    let mut last = 0usize;
    let mut later = 0usize;
    for back in 0..course.step {
        let record = course.record(course.step - 1 - back, ancestor);
        let word = history[record + WORD] as usize;
        if back == 0 {
            last = word;
            zero_if_own(probabilities, first, word);
        } else if word == last && course.step - 1 - back >= course.opening {
            zero_if_own(probabilities, first, later);
        }
        if back + 1 < forbidden {
            completes = completes && word == rules[own_rules + forbidden - back] as usize;
        }
        later = word;
        ancestor = history[record + PARENT] as usize;
    }
    if completes {
        zero_if_own(probabilities, first, rules[own_rules + 1 + forbidden] as usize);
    }
    for symbol in 0..END + 1 {
        zero_if_own(probabilities, first, symbol);
    }
}

#[cube]
fn uses(history: &[f32], course: &Course, beam: usize, word: usize) -> usize {
    let mut ancestor = beam;
    let mut count = 0usize;
    for back in 0..course.step {
        let record = course.record(course.step - 1 - back, ancestor);
        count += select(history[record + WORD] as usize == word, 1usize, 0usize);
        ancestor = history[record + PARENT] as usize;
    }
    count
}

#[cube(launch)]
fn advance(
    probabilities: &mut [f32],
    rules: &[i32],
    copied_words: &[i32],
    history: &mut [f32],
    words: &mut [i32],
    parents: &mut [i32],
    sizes: Sizes,
    course: Course,
    favour: f32,
) {
    let row = CUBE_POS;
    let thread = UNIT_POS as usize;
    if row >= sizes.rows {
        terminate!();
    }
    // Each thread looks after every THREADS-th word of each beam, and offers the best of them.
    let mut scores = Shared::<[f32]>::new_slice(THREADS);
    let mut offers = Shared::<[usize]>::new_slice(THREADS);
    let mut winner = Shared::<[usize]>::new_slice(1usize);
    let start = row * sizes.beams * sizes.outputs;

    for beam in 0..sizes.beams {
        let first = start + beam * sizes.outputs;
        let mut part = 0.0f32;
        for word in range_stepped(thread, sizes.outputs, THREADS) {
            part += probabilities[first + word];
        }
        scores[thread] = part;
        sync_cube();
        if thread == 0 {
            let mut total = 0.0f32;
            for other in 0..THREADS {
                total += scores[other];
            }
            history[course.record(course.step, beam) + TOTAL] = total;
        }
        sync_cube();
    }

    for beam in 0..sizes.beams {
        let first = start + beam * sizes.outputs;
        let own_rules = row * sizes.rules;
        if is_own(END.runtime()) {
            history[course.record(course.step, beam) + ENDING] = probabilities[first + END];
        }
        for quotable in 0..rules[own_rules + 1] as usize {
            let rule = own_rules + 2 + rules[own_rules] as usize + 2 * quotable;
            let word = rules[rule] as usize;
            if is_own(word) {
                let is_due = uses(&*history, &course, beam, word) == rules[rule + 1] as usize;
                probabilities[first + word] *= select(is_due, favour, 1.0);
            }
        }
        ban(probabilities, first, &*history, rules, own_rules, &course, beam);
    }

    for rank in 0..course.width {
        if rank == 0 || winner[0] == thread {
            // A thread with nothing left to offer names a word that is not its own.
            if rank > 0 && scores[thread] > MASKED_LOGIT {
                probabilities[start + offers[thread]] = 0.0;
            }
            let mut best = f32::new(MASKED_LOGIT);
            let mut offer = UNKNOWN.runtime();
            for beam in 0..sizes.beams {
                let mut likeliest = 0.0f32;
                let mut place = 0usize;
                for at in range_stepped(
                    beam * sizes.outputs + thread,
                    (beam + 1) * sizes.outputs,
                    THREADS,
                ) {
                    if probabilities[start + at] > likeliest {
                        likeliest = probabilities[start + at];
                        place = at;
                    }
                }
                let mut so_far = 0.0f32;
                if course.step > 0 {
                    so_far = history[course.record(course.step - 1, beam) + SCORE];
                }
                if likeliest > 0.0 && so_far > MASKED_LOGIT && so_far + likeliest.ln() > best {
                    best = so_far + likeliest.ln();
                    offer = place;
                }
            }
            scores[thread] = best;
            offers[thread] = offer;
        }
        sync_cube();
        if thread == 0 {
            let mut best = 0usize;
            for other in 1..THREADS {
                if scores[other] > scores[best]
                    || scores[other] == scores[best] && offers[other] < offers[best]
                {
                    best = other;
                }
            }
            let parent = offers[best] / sizes.outputs;
            let word = offers[best] % sizes.outputs;
            let record = course.record(course.step, rank);
            let written = sizes.outputs - sizes.copied_words;
            history[record + PARENT] = parent as f32;
            history[record + WORD] = word as f32;
            history[record + SCORE] = scores[best];
            parents[row * course.width + rank] = (row * sizes.beams + parent) as i32;
            let mut input = word as i32;
            if word >= written {
                input = copied_words[row * sizes.copied_words + word - written];
            }
            words[row * course.width + rank] = input;
            winner[0] = best;
        }
        sync_cube();
    }
}
