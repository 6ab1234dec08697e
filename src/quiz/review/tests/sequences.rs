//! Whatever a teacher does, in whatever order, the last wording, key and options are what the
//! students get.
//!
//! [`Model`] is what the teacher would remember. It is built from what was typed and from what the
//! card showed when the machine had a choice, never from the question's records.

use fastrand::Rng;

use super::*;
use crate::{
    export::{Format, plain_text, student_json},
    quiz::{
        handout::{Layout, Version},
        review::history::{History, Step},
    },
};

const SEEDS: u64 = 150;
const STEPS: usize = 24;
const KINDS: [Kind; 5] =
    [Kind::ShortAnswer, Kind::MultipleChoice, Kind::FillIn, Kind::TrueFalse, Kind::Open];
const FORMATS: [Format; 15] = [
    Format::Text,
    Format::Json,
    Format::Html,
    Format::Docx,
    Format::MoodleXml,
    Format::Gift,
    Format::Qti,
    Format::GoogleForms,
    Format::MicrosoftForms,
    Format::Kahoot,
    Format::Wayground,
    Format::Blooket,
    Format::Anki,
    Format::Quizlet,
    Format::Csv,
];

#[derive(Clone, Debug, Default)]
struct Model {
    kind: Kind,
    key: String,
    /// `typed` is the wording that was typed last, unless another was picked since.
    typed: Option<Typed>,
    /// `options` holds the wrong options, once the teacher has seen some.
    options: Option<Vec<String>>,
    /// `accepted` holds each accepted answer, with the key that it was given for.
    accepted: Vec<(String, String)>,
    points: f32,
    /// `town` is the town that the reading names, and the one that it named when the teacher last
    /// looked.
    town: String,
    seen_town: String,
    /// `vouched_towns` holds each town that the card named when the teacher vouched for it.
    vouched_towns: Vec<String>,
}

#[derive(Clone, Debug)]
struct Typed {
    /// `mark` is a word that no other text has.
    mark: String,
    text: String,
    /// `verdict` is the True or False of a claim.
    verdict: Option<&'static str>,
    /// `key` is the key at the time.
    key: String,
}

impl Model {
    fn variants(&self) -> Vec<&str> {
        let counting =
            self.accepted.iter().filter(|(_, key)| *key == self.key && self.kind.is_typed());
        counting.map(|(answer, _)| answer.as_str()).collect()
    }

    fn wrong_options(&self) -> Vec<&str> {
        let options = self.options.iter().flatten().filter(|_| self.kind == Kind::MultipleChoice);
        options.map(String::as_str).filter(|option| !option.is_empty()).collect()
    }

    /// Returns the text that the card must have, where the teacher's words settle it to the letter.
    fn wording(&self) -> Option<String> {
        let typed = self.typed.as_ref()?;
        match (typed.verdict, self.kind == Kind::TrueFalse) {
            (None, false) => Some(typed.text.clone()),
            (None, true) => Some(typed.text.replace("___", &self.key)),
            (Some(_), true) if typed.key == self.key => Some(typed.text.clone()),
            _ => None,
        }
    }
}

struct Session {
    random: Rng,
    quiz: Quiz,
    history: History<Quiz>,
    model: Model,
    past: Vec<Model>,
    future: Vec<Model>,
    /// `serial` is the number in the last word that was made up.
    serial: usize,
    log: Vec<String>,
}

impl Session {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut question = drafted();
        // The machine does not always supply every wording.
        question.other_wordings.retain(|_| random.u8(..5) > 0);
        let model = Model {
            key: KEY.into(),
            accepted: vec![("$7 million".into(), KEY.into())],
            points: 1.0,
            town: "Albany".into(),
            seen_town: "Albany".into(),
            ..Model::default()
        };
        let quiz = quiz_of(question);
        Self {
            random,
            quiz,
            history: History::default(),
            model,
            past: vec![],
            future: vec![],
            serial: 100,
            log: vec![],
        }
    }

    fn card(&self) -> &Question {
        &self.quiz.questions[0]
    }

    fn word(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}", self.serial)
    }

    fn begin(&mut self, what: String) {
        self.log.push(what);
        self.history.record(Step { name: "a step", subject: None }, &self.quiz);
        self.past.push(self.model.clone());
        self.future.clear();
    }

    fn edit(&mut self, what: String, change: impl FnOnce(&mut Question)) {
        self.begin(what);
        self.quiz.edit(7, change);
    }

    /// Notes a look, which an edit may be too.
    fn note_look(&mut self) {
        if !self.card().outdated && self.model.seen_town != self.model.town {
            let towns = ["Albany", "Utica", "Troy"]
                .into_iter()
                .filter(|town| self.card().question.contains(town));
            self.model.vouched_towns = towns.map(String::from).collect();
            self.model.seen_town = self.model.town.clone();
        }
    }

    fn step(&mut self) {
        let is_choice = self.model.kind == Kind::MultipleChoice;
        match self.random.u8(..16) {
            0 | 1 => self.reword(),
            2 if self.model.kind != Kind::TrueFalse => self.retype_key(),
            3 if self.model.kind.is_typed() => self.accept_more(),
            2..=6 => self.change_kind(),
            7 => self.pick_wording(),
            8..=10 if is_choice => self.change_options(),
            8 => {
                let points = f32::from(self.random.u8(1..9));
                self.edit(format!("points {points}"), |question| question.points = points);
                self.model.points = points;
            }
            9 | 11 => self.correct_reading(),
            10 | 12 if self.card().outdated => {
                self.edit("confirm".into(), Question::confirm);
                assert!(!self.card().outdated);
                self.note_look();
            }
            10 | 12 | 13 => self.travel(true),
            14 => self.travel(false),
            _ => {
                self.log.push("reload".into());
                let reloaded = Quiz::parse("quiz", &self.quiz.to_json()).unwrap();
                assert_eq!(reloaded, self.quiz);
                self.quiz = reloaded;
            }
        }
    }

    fn reword(&mut self) {
        let mark = self.word("mark");
        let key = self.model.key.clone();
        let (text, verdict) = match (self.model.kind == Kind::TrueFalse, self.random.bool()) {
            (true, true) => (format!("The {mark} canal cost {key}."), Some(TRUE)),
            (true, false) => (format!("The {mark} canal cost nothing."), Some(FALSE)),
            (false, true) => (format!("The {mark} canal cost ___."), None),
            (false, false) => (format!("What did the {mark} canal cost?"), None),
        };
        self.edit(format!("type {text}"), |question| {
            keystrokes("", &text)
                .into_iter()
                .step_by(7)
                .for_each(|typed| question.set_wording(typed));
            question.set_wording(text.clone());
            verdict.into_iter().for_each(|verdict| question.set_answer(verdict.into()));
        });
        self.model.typed = Some(Typed { mark, text, verdict, key });
        self.note_look();
    }

    fn retype_key(&mut self) {
        let is_option = self.model.options.iter().flatten().any(|option| option == KEY);
        let key =
            if self.random.u8(..4) == 0 && !is_option { KEY.into() } else { self.word("sum") };
        self.edit(format!("key {key}"), |question| type_answer(question, &key));
        self.model.key = key;
        self.note_look();
    }

    fn accept_more(&mut self) {
        let ending = self.word("or");
        let answer = format!("{} {ending}", self.model.key);
        let answers = [self.card().accepted.clone(), vec![answer.clone()]].concat();
        self.edit(format!("accept {answer}"), |question| question.set_accepted(answers));
        self.model.accepted.push((answer, self.model.key.clone()));
    }

    fn change_kind(&mut self) {
        let kind = self.random.choice(KINDS).unwrap();
        self.edit(format!("kind {kind:?}"), |question| question.change_kind(kind));
        self.model.kind = kind;
        if kind == Kind::MultipleChoice && self.model.wrong_options().is_empty() {
            self.model.options = Some(self.card().distractors.clone());
        }
    }

    fn pick_wording(&mut self) {
        let wordings = self.card().offered_wordings();
        let Some(at) = self.random.choice(0..wordings.len()) else { return };
        self.edit(format!("pick {}", wordings[at].question), |question| question.pick_wording(at));
        assert_eq!(self.card().question, wordings[at].question);
        self.model.typed = None;
    }

    fn change_options(&mut self) {
        let mut options = self.model.options.clone().unwrap();
        let at = self.random.usize(..options.len());
        match self.random.u8(..5) {
            0 | 1 if !options[at].is_empty() => {
                self.edit(format!("make right {}", options[at]), |question| {
                    question.make_right(at)
                });
                let former = std::mem::replace(&mut self.model.key, options.remove(at));
                // The texts keep their letters, so the old key takes no fixed place among the wrong
                // ones.
                let place =
                    self.card().distractors.iter().position(|option| *option == former).unwrap();
                options.insert(place, former);
                self.note_look();
            }
            2 if options.len() < 5 => {
                self.edit("add an option".into(), Question::add_distractor);
                options.extend(self.card().distractors.last().cloned());
            }
            3 => {
                self.edit(format!("swap {at}"), |question| question.swap_distractor(at));
                options[at] = self.card().distractors[at].clone();
            }
            _ => {
                options[at] = self.word("option");
                self.edit(format!("option {}", options[at]), |question| {
                    question.distractors[at] = options[at].clone()
                });
            }
        }
        self.model.options = Some(options);
    }

    fn correct_reading(&mut self) {
        let town = self.random.choice(["Albany", "Utica", "Troy"]).unwrap();
        self.begin(format!("reading {town}"));
        self.quiz.set_reading(READING.replace("Albany", town));
        self.model.town = town.into();
    }

    fn travel(&mut self, is_back: bool) {
        self.log.push(if is_back { "undo" } else { "redo" }.into());
        let (step, from, to) = match is_back {
            true => (self.history.undo(&mut self.quiz), &mut self.past, &mut self.future),
            false => (self.history.redo(&mut self.quiz), &mut self.future, &mut self.past),
        };
        assert_eq!(step.is_some(), !from.is_empty());
        if let Some(model) = from.pop() {
            to.push(std::mem::replace(&mut self.model, model));
        }
    }

    /// Holds `question`, as some handout or export takes it, to the model.
    fn check(&self, question: &Question, version: usize) {
        let model = &self.model;
        assert_eq!(
            (question.kind, question.phrase(), question.points),
            (model.kind, &*model.key, model.points)
        );
        assert_eq!(question.outdated, model.town != model.seen_town);
        assert_eq!(sorted(question.variants()), sorted(model.variants()));
        if let Some(typed) = &model.typed {
            assert!(question.question.contains(&typed.mark));
        }
        if let Some(wording) = model.wording() {
            assert_eq!(question.question, wording);
        }
        let options = question.options(version);
        let texts = |is_right| {
            sorted(options.iter().filter(|it| it.is_right == is_right).map(|it| it.text).collect())
        };
        match model.kind {
            Kind::TrueFalse => self.check_claim(question),
            Kind::MultipleChoice => {
                assert_eq!(texts(true), [&model.key]);

                assert!(
                    texts(false)
                        .iter()
                        .all(|it| *it != model.key && model.wrong_options().contains(it))
                );
            }
            _ => assert_eq!((question.key(version), options.len()), (model.key.clone(), 0)),
        }
    }

    /// A claim that is not flagged is keyed True exactly if it has the teacher's key and the
    /// reading's town.
    fn check_claim(&self, question: &Question) {
        let model = &self.model;
        let text = &question.question;
        let towns = Vec::from_iter(
            ["Albany", "Utica", "Troy"].into_iter().filter(|town| text.contains(town)),
        );
        let is_vouched_for =
            towns.iter().any(|town| model.vouched_towns.iter().any(|other| other == town));
        if question.flaw().is_none() && !is_vouched_for {
            let is_true = text.contains(&model.key) && towns.iter().all(|town| *town == model.town);
            assert_eq!(question.answer, if is_true { TRUE } else { FALSE });
            assert!(text.ends_with('.') && !text.contains("__"));
        }
    }

    fn check_handouts(&self) {
        let versions =
            Version::all(&self.quiz, Layout { versions: 2, word_bank: true, ..Layout::default() });
        assert_eq!(versions.len(), 2);
        for version in versions {
            self.check(version.questions[0], version.number);
            assert_eq!(
                version.word_bank(),
                self.model.kind.is_typed().then(|| vec![&*self.model.key])
            );
        }
        if self.model.kind == Kind::MultipleChoice {
            assert_eq!(Some(&self.card().distractors), self.model.options.as_ref());
        }
    }

    /// Returns the formats that took the question.
    fn check_exports(&self) -> Vec<Format> {
        let card = self.card();
        let text = plain_text(&self.quiz);
        assert!(
            text.contains(&card.question) && text.contains(&format!("nswer: {}\n", card.key(0))),
            "{text}"
        );
        let page: serde_json::Value = serde_json::from_str(&student_json(&self.quiz)).unwrap();
        let asked = &page["questions"][0];
        assert!(asked["question"] == card.question && asked["answer"] == card.answer, "{asked}");
        if self.model.kind != Kind::Open && self.model.key != KEY {
            assert_eq!(asked["sentence"], "");
        }

        let taking =
            FORMATS.into_iter().filter_map(|format| Some((format, format.fit(&self.quiz).ok()?)));
        let checked = taking.map(|(format, fitted)| {
            let question = &fitted.quiz.questions[0];
            self.check(question, 0);
            #[cfg(feature = "files")]
            self.check_file(format, question);
            format
        });
        checked.collect()
    }

    /// A file has each text of `fitted`, and none that the teacher has replaced.
    #[cfg(feature = "files")]
    fn check_file(&self, format: Format, fitted: &Question) {
        use std::io::{Cursor, read_to_string};

        let bytes = format.write(&self.quiz, Layout::default()).unwrap();
        let file = match zip::ZipArchive::new(Cursor::new(&bytes)) {
            Ok(mut parts) => (0..parts.len())
                .map(|at| read_to_string(parts.by_index(at).unwrap()).unwrap())
                .collect(),
            Err(_) => String::from_utf8(bytes.clone()).unwrap(),
        };
        if format == Format::Json {
            return assert_eq!(Quiz::parse("quiz", &file).unwrap(), self.quiz);
        }
        let mut wanted = Vec::from_iter(fitted.question.split('_').map(str::trim));
        if fitted.kind == Kind::MultipleChoice {
            wanted.extend(fitted.options(0).iter().map(|option| option.text));
        } else if fitted.kind.is_typed() && format != Format::MicrosoftForms {
            wanted.push(&self.model.key);
        }
        for text in &wanted {
            assert!(file.contains(text), "{format:?} lacks {text}: {file}");
        }
        let allowed =
            [&*wanted.concat(), &self.model.key, &self.model.variants().concat()].concat();
        for word in (101..=self.serial)
            .flat_map(|serial| ["mark", "sum", "or", "option"].map(|it| format!("{it}{serial}")))
        {
            assert!(
                allowed.contains(&word) || !file.contains(&word),
                "{format:?} has {word}: {file}"
            );
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}\n{:#?}\n{}", self.log.join("\n"), self.model, self.quiz.to_json());
        }
    }
}

fn sorted(mut texts: Vec<&str>) -> Vec<&str> {
    texts.sort_unstable();
    texts
}

#[test]
fn the_teachers_last_wording_key_and_options_are_what_every_handout_and_export_holds() {
    let mut exported = Vec::new();
    let mut steps_with_wrong_options = 0;
    for seed in 0..SEEDS {
        let mut session = Session::new(seed);
        for _ in 0..STEPS {
            session.step();
            session.check_handouts();
            let question = &session.quiz.questions[0];
            steps_with_wrong_options +=
                usize::from(question.kind == Kind::MultipleChoice && question.options(0).len() > 1);
            if session.random.usize(..STEPS) == 0 {
                exported.extend(session.check_exports());
            }
        }
    }
    assert!(steps_with_wrong_options >= 50, "{steps_with_wrong_options}");
    for format in FORMATS {
        assert!(
            exported.iter().filter(|it| **it == format).count() >= 10,
            "{format:?} was hardly tried"
        );
    }
}
