//! The beam step. Each row has a workgroup, which picks its next beams and adds them to a history.
//! Only the history is ever read back, and a row's results and its end are worked out from that.

use burn::{
    cubecl::{self, prelude::*},
    tensor::{Device, Int, Tensor},
};

use super::buffer::{Buffer, group_each};
use crate::{
    error::Result,
    nn::{
        beam::BeamSearch,
        tensors::{MASKED_LOGIT, floats, padded, read},
    },
};

const THREADS: usize = 128;

/// What a step leaves in the history for each beam.
#[derive(Clone, Copy)]
pub struct Record {
    /// The new beam extends the old one at this place in the row.
    pub parent: usize,
    pub token: usize,
    /// The new beam's score is `MASKED_LOGIT` if it is dead.
    pub score: f32,
    /// The old beam in this place ends here with this probability.
    pub ending: f32,
    /// This is the sum of that old beam's probabilities, which shows whether the GPU has run.
    pub total: f32,
}

const PARENT: usize = 0;
const TOKEN: usize = 1;
const SCORE: usize = 2;
const ENDING: usize = 3;
const TOTAL: usize = 4;
const FIELDS: usize = 5;

/// What one row may not write, and what it is paid to write.
pub struct Rules<'a> {
    pub forbidden: &'a [usize],
    /// Each pair is a token, and how often it must have been used before to earn the bonus.
    pub quotable: Vec<[usize; 2]>,
}

/// The state of a search on the GPU.
pub struct Beams {
    search: BeamSearch,
    /// The history is [B, steps, width, FIELDS].
    history: Buffer,
    /// A row has the number of its forbidden tokens and of its quotable pairs, then those tokens,
    /// those pairs, and the banned ids.
    rules: Buffer,
    /// The last S outputs are read as these input ids [B, S].
    copied_tokens: Buffer,
    /// This is S, or 0 for a model that does not copy.
    copies: usize,
    steps: usize,
}

impl Beams {
    pub fn new(
        search: BeamSearch,
        rules: &[Rules],
        copied_tokens: Option<Tensor<2, Int>>,
        device: &Device,
    ) -> Self {
        let shape = [rules.len(), search.max_tokens + 1, search.width, FIELDS];
        let banned = Vec::from_iter(search.banned_ids());
        let flat = |Rules { forbidden, quotable }: &Rules| {
            [&[forbidden.len(), quotable.len()], *forbidden, quotable.as_flattened(), &banned]
                .concat()
        };
        Self {
            search,
            // With zeros, a step that the GPU has not run shows in its totals.
            history: Buffer::of(floats(vec![0.0; shape.iter().product()], shape, device)),
            rules: Buffer::of_ids(padded(rules.iter().map(flat), device)),
            copies: copied_tokens.as_ref().map_or(0, |ids| ids.dims()[1]),
            // A kernel cannot be given an empty buffer.
            copied_tokens: Buffer::of_ids(copied_tokens.unwrap_or_else(|| padded([[0]], device))),
            steps: 0,
        }
    }

    /// Picks the next beams by their `probabilities` [B, T, V]. Returns their input ids, and their
    /// parents among the B × T, both [B, width].
    pub fn advance(&mut self, probabilities: Tensor<3>) -> [Tensor<2, Int>; 2] {
        let probabilities = Buffer::of(probabilities).into_own();
        let search = self.search;
        let [rows, beams, outputs] = probabilities.dims();
        let [tokens, parents] = [(); 2].map(|()| self.rules.blank_ids([rows, search.width]));
        let bans = search.bans;
        let max_steps = search.max_tokens + 1;
        let (grid, group) = group_each(rows, THREADS);
        advance::launch(
            tokens.client(),
            grid,
            group,
            probabilities.arg(),
            self.rules.arg(),
            self.copied_tokens.arg(),
            self.history.arg(),
            tokens.arg(),
            parents.arg(),
            SizesLaunch::new(rows, beams, outputs, self.rules.width(), self.copies),
            StepSettingsLaunch::new(
                self.steps,
                max_steps,
                search.width,
                search.end_id,
                search.banned_ids().count(),
                usize::from(bans.immediate_repeats),
                if bans.repeated_bigrams { bans.exempt_prefix } else { max_steps },
            ),
            search.quoting_bonus.exp(),
        );
        self.steps += 1;
        [tokens, parents].map(Buffer::into_ids)
    }

    /// Waits for each row's records so far, in the order of their steps and beams.
    pub async fn history(&self) -> Result<Vec<Vec<Record>>> {
        let all = read::<4>(self.history.clone().into_tensor()).await?;
        let [_, max_steps, width, _] = self.history.dims();
        let record = |fields: &[f32; FIELDS]| Record {
            parent: fields[PARENT] as usize,
            token: fields[TOKEN] as usize,
            score: fields[SCORE],
            ending: fields[ENDING],
            total: fields[TOTAL],
        };
        let rows = all.as_chunks().0.chunks(max_steps * width);
        Ok(rows.map(|row| row[..self.steps * width].iter().map(record).collect()).collect())
    }
}

#[derive(CubeLaunch, CubeType)]
struct Sizes {
    rows: usize,
    beams: usize,
    outputs: usize,
    rules: usize,
    copied_tokens: usize,
}

#[derive(CubeLaunch, CubeType)]
struct StepSettings {
    /// The step is also how many tokens each beam has.
    step: usize,
    max_steps: usize,
    width: usize,
    end_id: usize,
    /// So many banned ids end each row's rules.
    banned_ids: usize,
    /// This is 1 or 0, since a kernel's arguments are numbers.
    bans_immediate_repeats: usize,
    /// If bigrams may repeat, the exempt prefix is longer than any beam.
    exempt_prefix: usize,
}

#[cube]
impl StepSettings {
    /// Returns where this row's record of a `beam` at a `step` begins.
    fn record(&self, step: usize, beam: usize) -> usize {
        ((CUBE_POS * self.max_steps + step) * self.width + beam) * FIELDS
    }
}

/// Says whether this thread looks after the `token`. No other reads or writes its probability.
#[cube]
fn is_own(token: usize) -> bool {
    token % THREADS == UNIT_POS as usize
}

#[cube]
fn zero_if_own(probabilities: &mut [f32], first: usize, token: usize) {
    if is_own(token) {
        probabilities[first + token] = 0.0;
    }
}

/// Zeroes those of this thread's tokens that are banned, would make a banned repeat or would
/// complete the forbidden phrase, in one walk back along the `beam`.
#[cube]
fn ban(
    probabilities: &mut [f32],
    first: usize,
    history: &[f32],
    rules: &[i32],
    own_rules: usize,
    search: &StepSettings,
    beam: usize,
) {
    let forbidden = rules[own_rules] as usize;
    let mut completes = forbidden > 0 && forbidden <= search.step + 1;
    let mut ancestor = beam;
    let mut last = 0usize;
    let mut later = 0usize;
    for back in 0..search.step {
        let record = search.record(search.step - 1 - back, ancestor);
        let token = history[record + TOKEN] as usize;
        if back == 0 {
            last = token;
            if search.bans_immediate_repeats == 1 {
                zero_if_own(probabilities, first, token);
            }
        } else if token == last && search.step - 1 - back >= search.exempt_prefix {
            zero_if_own(probabilities, first, later);
        }
        if back + 1 < forbidden {
            completes = completes && token == rules[own_rules + forbidden - back] as usize;
        }
        later = token;
        ancestor = history[record + PARENT] as usize;
    }
    if completes {
        zero_if_own(probabilities, first, rules[own_rules + 1 + forbidden] as usize);
    }
    let banned = own_rules + 2 + forbidden + 2 * rules[own_rules + 1] as usize;
    for at in 0..search.banned_ids {
        zero_if_own(probabilities, first, rules[banned + at] as usize);
    }
}

/// Counts how often the `beam` has written `token`.
#[cube]
fn count_uses(history: &[f32], search: &StepSettings, beam: usize, token: usize) -> usize {
    let mut ancestor = beam;
    let mut count = 0usize;
    for back in 0..search.step {
        let record = search.record(search.step - 1 - back, ancestor);
        count += select(history[record + TOKEN] as usize == token, 1usize, 0usize);
        ancestor = history[record + PARENT] as usize;
    }
    count
}

/// Takes one step in three passes: it sums each beam's probabilities, applies the bonus and the
/// bans, and then picks the new beams one at a time. After each pick only the winning thread looks
/// for another offer, so the whole step reads the probabilities little more than twice.
#[cube(launch)]
fn advance(
    probabilities: &mut [f32],
    rules: &[i32],
    copied_tokens: &[i32],
    history: &mut [f32],
    tokens: &mut [i32],
    parents: &mut [i32],
    sizes: Sizes,
    search: StepSettings,
    quoting_factor: f32,
) {
    let row = CUBE_POS;
    let thread = UNIT_POS as usize;
    if row >= sizes.rows {
        terminate!();
    }
    // Each thread looks after every THREADS-th token of each beam, and offers the best of them.
    let mut scores = Shared::<[f32]>::new_slice(THREADS);
    let mut offers = Shared::<[usize]>::new_slice(THREADS);
    let mut winner = Shared::<[usize]>::new_slice(1usize);
    let start = row * sizes.beams * sizes.outputs;

    for beam in 0..sizes.beams {
        let first = start + beam * sizes.outputs;
        let mut part = 0.0f32;
        for token in range_stepped(thread, sizes.outputs, THREADS) {
            part += probabilities[first + token];
        }
        scores[thread] = part;
        sync_cube();
        if thread == 0 {
            let mut total = 0.0f32;
            for other in 0..THREADS {
                total += scores[other];
            }
            history[search.record(search.step, beam) + TOTAL] = total;
        }
        sync_cube();
    }

    for beam in 0..sizes.beams {
        let first = start + beam * sizes.outputs;
        let own_rules = row * sizes.rules;
        if is_own(search.end_id) {
            history[search.record(search.step, beam) + ENDING] =
                probabilities[first + search.end_id];
        }
        for quotable in 0..rules[own_rules + 1] as usize {
            let rule = own_rules + 2 + rules[own_rules] as usize + 2 * quotable;
            let token = rules[rule] as usize;
            if is_own(token) {
                let is_due =
                    count_uses(&*history, &search, beam, token) == rules[rule + 1] as usize;
                probabilities[first + token] *= select(is_due, quoting_factor, 1.0);
            }
        }
        ban(probabilities, first, &*history, rules, own_rules, &search, beam);
    }

    for rank in 0..search.width {
        if rank == 0 || winner[0] == thread {
            // A thread with nothing left to offer names a token that is not its own.
            if rank > 0 && scores[thread] > MASKED_LOGIT {
                probabilities[start + offers[thread]] = 0.0;
            }
            let mut best = f32::new(MASKED_LOGIT);
            let mut offer = 0usize;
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
                if search.step > 0 {
                    so_far = history[search.record(search.step - 1, beam) + SCORE];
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
                    || (scores[other] == scores[best] && offers[other] < offers[best])
                {
                    best = other;
                }
            }
            let parent = offers[best] / sizes.outputs;
            let token = offers[best] % sizes.outputs;
            let record = search.record(search.step, rank);
            let written = sizes.outputs - sizes.copied_tokens;
            history[record + PARENT] = parent as f32;
            history[record + TOKEN] = token as f32;
            history[record + SCORE] = scores[best];
            parents[row * search.width + rank] = (row * sizes.beams + parent) as i32;
            let mut input = token as i32;
            if token >= written {
                input = copied_tokens[row * sizes.copied_tokens + token - written];
            }
            tokens[row * search.width + rank] = input;
            winner[0] = best;
        }
        sync_cube();
    }
}
