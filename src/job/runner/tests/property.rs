//! The runner's rules must hold whatever a teacher does, and whenever the worker's messages arrive.

use fastrand::Rng;

use super::*;

struct Trial {
    page: Page,
    random: Rng,
    /// `is_frozen` says whether the teacher has cancelled or handed out, and asked for nothing
    /// since.
    is_frozen: bool,
    explanations_asked: usize,
    questions_added: usize,
    messages_while_frozen: usize,
}

impl Trial {
    fn any_word(&mut self) -> Option<Span> {
        let reading = Reading::new(self.page.quiz.reading.clone());
        self.random.choice(reading.tokens()).copied()
    }

    fn any_place(&mut self) -> Option<usize> {
        self.random.choice(0..self.page.quiz.questions.len())
    }

    /// Does something at random. Returns `None` if the quiz lacks what the action needs.
    fn act(&mut self) -> Option<()> {
        match self.random.usize(..20) {
            0..4 => {
                let about = RunKind::About(self.any_word()?);
                let run_kind =
                    self.random.choice([RunKind::Fresh, RunKind::Fresh, RunKind::More, about])?;
                self.page.ask(run_kind, self.random.usize(1..6), self.random.choice(Kind::MADE)?);
                self.is_frozen = false;
            }
            4 => {
                self.page.runner.progress()?;
                self.page.stop(Stop::Cancelled);
                self.is_frozen = true;
            }
            5 => {
                self.any_place()?;
                self.page.hand_out();
                self.is_frozen = true;
            }
            6 | 7 => {
                let passage = self.any_word()?;
                self.page.change(|quiz| quiz.set_skipped(passage, true));
            }
            8 | 9 => {
                let word = self.any_word()?;
                let mut text = self.page.quiz.reading.clone();
                text.replace_range(
                    word.start..word.end,
                    self.random.choice(["", "né", "not quite so much"])?,
                );
                self.page.change(|quiz| quiz.change_reading(text));
            }
            10 => {
                let text = self.random.choice([GUILD, METALS, ""])?;
                self.page.change(|quiz| quiz.change_reading(text.into()));
            }
            11 => self.page.show(Quiz::new(self.random.choice([GUILD, METALS])?.into())),
            12 => {
                let place = self.any_place()?;
                self.page.reword(place);
            }
            13 => {
                let place = self.any_place()?;
                self.page.change(|quiz| quiz.remove(quiz.questions[place].id));
            }
            14 | 15 => {
                let was_handed_out = self.page.quiz.handed_out;
                self.page.go(self.random.choice([
                    Direction::Undo,
                    Direction::Undo,
                    Direction::Redo,
                ])?);
                assert_eq!(self.page.quiz.handed_out, was_handed_out);
            }
            16 => self.page.bring_checker(),
            17 => {
                let place = self.any_place()?;
                self.explanations_asked += 1;
                self.page.step(Input::Explain(Box::new(self.page.quiz.questions[place].clone())));
            }
            18 => {
                let generator =
                    self.random.choice([GeneratorChoice::Standard, GeneratorChoice::Better])?;
                let adapter = self.random.bool().then(|| "mine".into());
                self.page.step(Input::Chose(ModelChoice { generator, adapter, is_known: true }));
            }
            _ => {
                let fault = self.random.choice([Reply::Failed, Reply::GpuFailed])?("broken".into());
                self.page.worker.as_mut()?.replies.push_front(fault);
            }
        }
        Some(())
    }

    /// Delivers a message, if there is one, and checks what it did to the quiz.
    fn deliver(&mut self) -> bool {
        let before = self.page.quiz.clone();
        if !self.page.deliver() {
            return false;
        }
        let after = &self.page.quiz;
        if self.is_frozen {
            assert_eq!(*after, before);
            self.messages_while_frozen += 1;
        }
        assert_eq!((&after.reading, &after.skipped), (&before.reading, &before.skipped));
        assert!(
            before.questions.iter().filter(|it| it.kept).all(|it| after.questions.contains(it))
        );
        let is_new = |new: &&Question| {
            let is_same = |old: &Question| old.source == new.source && old.question == new.question;
            !before.questions.iter().chain(&before.spares).any(is_same)
        };
        for new in after.questions.iter().chain(&after.spares).filter(is_new) {
            let source = new.source.unwrap();
            assert_eq!(source.sentence.of(&after.reading), new.sentence);
            assert!(new.kind == Kind::TrueFalse || source.answer.of(&after.reading) == new.answer);
            assert!(new.kept || !after.skips(source.sentence));
            self.questions_added += 1;
        }
        true
    }
}

#[test]
fn results_reach_only_their_own_reading_and_every_run_ends() {
    let mut questions_added = 0;
    let mut messages_while_frozen = 0;
    for seed in 0..300 {
        let mut trial = Trial {
            page: Page::open(Quiz::new(GUILD.into())),
            random: Rng::with_seed(seed),
            is_frozen: false,
            explanations_asked: 0,
            questions_added: 0,
            messages_while_frozen: 0,
        };
        for _ in 0..40 {
            trial.act();
            for _ in 0..trial.random.usize(..5) {
                trial.deliver();
            }
        }
        assert!((0..1000).any(|_| !trial.deliver()), "seed {seed}");
        assert_eq!(trial.page.runner.progress(), None, "seed {seed}");
        assert_eq!(trial.page.explanations, trial.explanations_asked, "seed {seed}");
        questions_added += trial.questions_added;
        messages_while_frozen += trial.messages_while_frozen;
    }
    assert!(
        questions_added > 2000 && messages_while_frozen > 500,
        "{questions_added} {messages_while_frozen}"
    );
}
