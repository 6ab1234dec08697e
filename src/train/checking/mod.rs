//! Teaching the checker to answer and to judge, both in one pass.

pub mod drills;
mod mistakes;

use burn::tensor::{Tensor, activation::log_sigmoid};
use rayon::prelude::*;

use self::drills::{Drill, Key};
use super::Task;
use crate::{
    error::Result,
    metrics::ranking::area_under_curve,
    models::{
        Design, Scores,
        checker::{Checker, CheckerConfig, CheckerInput, Logits, Prediction, overlap},
    },
    nn::{
        dropout::Dropout,
        softmax::log_probability,
        tensors::{floats, padded},
    },
};

/// Where there are verdicts, an epoch has one of people's questions for each so many of them.
const VERDICTS_PER_QUESTION: usize = 2;
/// Of each edge's loss. A verdict's has 1.
const EDGE_WEIGHT: f32 = 0.5;

/// People's questions, and generated ones with verdicts.
#[derive(Default)]
pub struct Drills {
    pub asked: Vec<Drill>,
    pub judged: Vec<Drill>,
}

struct Lesson {
    input: CheckerInput,
    edges: Option<[usize; 2]>,
    verdicts: [Option<bool>; 2],
}

pub struct CheckingTask {
    design: Design<CheckerConfig>,
    /// The judged ones come first.
    lessons: Vec<Lesson>,
    judged: usize,
    dev: Drills,
}

impl CheckingTask {
    pub fn new(
        design: Design<CheckerConfig>,
        Drills { asked, judged }: Drills,
        dev: Drills,
    ) -> Self {
        let lesson = |drill: Drill| {
            let input = design.input(&drill.question, &drill.text);
            let edges = match &drill.key {
                Key::At(words) => input.edges(words),
                Key::Absent => Some([0, 0]),
                Key::Unknown => None,
            };
            Lesson { input, edges, verdicts: [Some(drill.is_sound), drill.is_useful] }
        };
        Self {
            judged: judged.len(),
            lessons: judged.into_par_iter().chain(asked).map(lesson).collect(),
            design,
            dev,
        }
    }

    async fn findings<'a>(
        &self,
        model: &Checker,
        drills: &'a [Drill],
    ) -> Result<Vec<(&'a Drill, Prediction)>> {
        let exams = Vec::from_iter(
            drills.iter().map(|drill| self.design.input(&drill.question, &drill.text)),
        );
        Ok(drills.iter().zip(model.examine(&exams).await?).collect())
    }
}

impl Task for CheckingTask {
    type Architecture = CheckerConfig;
    const TYPICAL_WORDS: f32 = 1.0;

    fn design(&self) -> &Design<CheckerConfig> {
        &self.design
    }

    fn epoch(&self, number: usize) -> Vec<usize> {
        let asked = self.lessons.len() - self.judged;
        let wanted =
            if self.judged == 0 { asked } else { asked.min(self.judged / VERDICTS_PER_QUESTION) };
        // Evenly spread, and other ones each time.
        let turn = (0..wanted).map(|index| self.judged + (index * asked / wanted + number) % asked);
        (0..self.judged).chain(turn).collect()
    }

    fn size(&self, example: usize) -> [usize; 2] {
        [self.lessons[example].input.len(), 0]
    }

    fn loss(
        &self,
        model: &Checker,
        examples: &[usize],
        dropout: &mut Dropout,
    ) -> (Tensor<1>, usize) {
        let lessons = Vec::from_iter(examples.iter().map(|&index| &self.lessons[index]));
        let Logits { edges, verdicts } =
            model.logits(&Vec::from_iter(lessons.iter().map(|it| &it.input)), dropout);
        let device = edges.device();
        let table = |row: fn(&Lesson) -> [f32; 2]| {
            floats(
                lessons.iter().flat_map(|lesson| row(lesson)).collect(),
                [lessons.len(), 2],
                &device,
            )
        };
        let found = log_probability(
            edges,
            padded(lessons.iter().map(|it| it.edges.unwrap_or_default()), &device),
        ) * table(|lesson| [EDGE_WEIGHT * f32::from(lesson.edges.is_some()); 2]);
        let signs = table(|lesson| {
            lesson.verdicts.map(|verdict| if verdict == Some(true) { 1.0 } else { -1.0 })
        });
        let judged = log_sigmoid(verdicts * signs)
            * table(|lesson| lesson.verdicts.map(|it| it.is_some().into()));
        ((found + judged).sum().neg(), examples.len())
    }

    async fn score(&self, model: &Checker) -> Result<(f64, Scores)> {
        let asked = self.findings(model, &self.dev.asked).await?;
        let judged = self.findings(model, &self.dev.judged).await?;
        let overlaps: Vec<f32> =
            Vec::from_iter(asked.iter().filter_map(|(drill, finding)| match &drill.key {
                Key::At(key) if drill.is_sound => {
                    Some(finding.answer().map_or(0.0, |(found, _)| {
                        overlap(&drill.text[found], &drill.text[key.clone()])
                    }))
                }
                _ => None,
            }));
        let soundness = |all: &[(&Drill, Prediction)]| {
            area_under_curve(all.iter().map(|(it, found)| (found.sound, it.is_sound)))
        };
        let usable = judged
            .iter()
            .map(|(drill, found)| (found.sound * found.useful, drill.is_useful == Some(true)));
        let measures = [
            ("f1", Some(f64::from(overlaps.iter().sum::<f32>()) / overlaps.len().max(1) as f64)),
            ("spoiled_auc", soundness(&asked)),
            ("flawed_auc", soundness(&judged)),
            ("usable_auc", area_under_curve(usable)),
        ];
        let scores: Scores = measures
            .into_iter()
            .filter_map(|(name, it)| Some((name.into(), 100.0 * it?)))
            .collect();
        Ok((scores.values().sum::<f64>() / scores.len() as f64, scores))
    }
}
