use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;

pub const FOUNDERS: &str = include_str!("../fixtures/founders.json");
pub const TRAIN_TINY: &str = "train hybrid --train founders.json --dev founders.json --preset tiny --cache cache --device cpu";

/// A `Scratch` is a folder that holds `founders.json`, in which the binary runs.
pub struct Scratch(tempfile::TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("founders.json", FOUNDERS);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        serde_json::Deserializer::from_slice(&self.read(name))
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_askwright"));
        command.current_dir(self.0.path()).args(arguments.split(' ')).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    /// Asserts that the command exited with `code`, gave no result, and named every one of
    /// `causes`.
    #[track_caller]
    pub fn failed(self, code: i32, causes: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (Some(code), ""), "{}", self.stderr);
        assert!(
            causes.iter().all(|cause| self.stderr.contains(cause)),
            "{causes:?} not in {}",
            self.stderr
        );
    }
}

#[derive(serde::Deserialize)]
pub struct Quiz {
    pub questions: Vec<Question>,
    pub notices: Vec<String>,
}

#[derive(Debug, serde::Deserialize)]
pub struct Question {
    pub question: String,
    pub answer: String,
    pub sentence: String,
    pub source: Value,
}

/// Returns the shipped model's quiz for `answers`, filled up to `count`. The command must fail if
/// it has no question.
pub fn quiz(text: &str, answers: &[&str], count: Option<usize>) -> Quiz {
    let scratch = Scratch::new();
    scratch.write("reading.txt", text);
    let mut command = scratch.command("generate reading.txt --device cpu --format json");
    command
        .args(answers.iter().flat_map(|answer| ["--answer", answer]))
        .args(count.map(|count| format!("--count={count}")));
    let Outcome { code, stdout, stderr } = Outcome::of(&mut command);
    let quiz: Quiz = serde_json::from_str(&stdout).expect(&stderr);
    assert_eq!(code, Some(quiz.questions.is_empty().into()), "{stderr}");
    quiz
}
