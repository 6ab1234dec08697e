use super::*;
use crate::storage::{
    DAY,
    models::{self, Receipt as ModelReceipt},
    quizzes::{Command, Event, QuizStore, Receipt},
    testing::{Disk, adapter, examples, quiz, titles},
};

/// A `Browser` is a browser with one tab.
struct Browser {
    quiz_disk: Disk,
    model_disk: Disk,
    quizzes: QuizStore,
    models: ModelStore,
    ids_made: u32,
}

impl Browser {
    fn new(name: &str) -> Self {
        let mut quiz_disk = Disk::default();
        let mut model_disk = Disk::default();
        Self {
            quizzes: quiz_disk.quiz_tab(name, 0.0),
            models: model_disk.model_tab(0.0),
            quiz_disk,
            model_disk,
            ids_made: 0,
        }
    }

    /// Returns a browser with the quizzes Belmor and Tarn, which is open, a model and three
    /// examples.
    fn in_use() -> Self {
        let mut browser = Self::new("used");
        browser.type_title("Belmor", 1.0);
        browser.on_quizzes(Event::Began);
        browser.type_title("Tarn", 2.0);
        browser.on_models(models::Event::Keep { adapter: adapter("Mine"), receipt: None });
        browser.on_models(models::Event::Import {
            source: "a.csv".into(),
            examples: examples(3),
            now: 0.0,
        });
        browser.on_models(models::Event::SetRun(Some(Default::default())));
        browser
    }

    fn on_quizzes(&mut self, event: Event) -> Vec<Command> {
        self.quiz_disk.run_quizzes(&mut self.quizzes, event)
    }

    fn on_models(&mut self, event: models::Event) -> Vec<models::Command> {
        self.model_disk.run_models(&mut self.models, event)
    }

    fn type_title(&mut self, title: &str, now: f64) {
        self.on_quizzes(Event::Edited { quiz: quiz(title).into(), now });
    }

    fn delete_open_quiz_and_model(&mut self) {
        self.on_quizzes(Event::Delete { key: self.quizzes.open_key().into(), now: 0.0 });
        self.on_models(models::Event::DeleteModel { adapter: adapter("Mine"), now: 0.0 });
    }

    fn backup(&self) -> Backup {
        Backup::new(Value::Null, self.quizzes.entries(), &self.models)
    }

    /// Returns what it makes of a backup file that holds `json`.
    fn updated(&self, json: &str, now: f64) -> String {
        let mut backup = self.backup();
        backup.absorb(Backup::parse("file", json).unwrap(), now);
        backup.to_json()
    }

    /// Returns the quizzes added and known, the models and the examples, if the teacher is told of
    /// them.
    fn restore(&mut self, json: &str) -> Option<[usize; 4]> {
        let new_id = || {
            self.ids_made += 1;
            format!("new-{}", self.ids_made)
        };
        let plan = Backup::parse("file", json).unwrap().plan(
            &self.quizzes.entries(),
            &self.models,
            0.0,
            new_id,
        );
        self.on_models(models::Event::Restore(plan.batch));
        let commands =
            self.on_quizzes(Event::Restore { writes: plan.writes, restoration: plan.restoration });
        let Command::Confirm(Receipt::Restored(it)) = commands.into_iter().next()? else {
            return None;
        };
        let receipt = ModelReceipt::Notice("Restored".into());
        let is_told =
            !self.on_models(models::Event::Await { keys: it.model_keys, receipt }).is_empty();
        is_told.then_some([it.quizzes, it.known, it.models, it.examples])
    }

    fn titles(&self) -> Vec<String> {
        titles(&self.quiz_disk.entries())
    }
}

#[test]
fn a_backup_is_called_restored_only_when_both_stores_have_all_of_it() {
    let json = Browser::in_use().backup().to_json();
    for (are_quizzes_full, are_models_full) in [(true, false), (false, true), (true, true)] {
        let mut browser = Browser::new("full");
        browser.quiz_disk.is_full = are_quizzes_full;
        browser.model_disk.is_full = are_models_full;
        assert_eq!([browser.restore(&json), browser.restore(&json)], [None, None]);
        assert_eq!(titles(&browser.quizzes.entries()), ["Belmor", "Tarn"]);
    }
    let mut browser = Browser::new("empty");
    assert_eq!(
        [browser.restore(&json), browser.restore(&json)],
        [Some([2, 0, 1, 3]), Some([0, 2, 0, 0])]
    );
    assert_eq!((browser.backup().to_json(), browser.model_disk.texts.len()), (json, 4));
}

#[test]
fn each_restored_version_has_a_title_of_its_own_and_comes_once() {
    let mut browser = Browser::in_use();
    let backups = [1.0, 2.0, 3.0].map(|points| {
        let mut version = quiz("Tarn");
        version.questions[0].points = points;
        browser.on_quizzes(Event::Edited { quiz: version.into(), now: 3.0 });
        browser.backup().to_json()
    });
    let added = [0, 1, 2, 0, 1].map(|at| browser.restore(&backups[at]).unwrap()[0]);
    assert_eq!(added, [1, 1, 0, 0, 0]);
    assert_eq!(browser.titles(), ["Belmor", "Tarn", "Tarn (restored 2)", "Tarn (restored)"]);

    let mut printed = browser.quizzes.record(browser.quizzes.open_key()).unwrap().quiz.clone();
    printed.handed_out = true;
    browser.on_quizzes(Event::Edited { quiz: printed.into(), now: 4.0 });
    assert_eq!(browser.restore(&backups[2]), Some([0, 2, 0, 0]));
}

#[test]
fn restoring_brings_back_what_was_deleted_since_and_a_download_has_nothing_deleted() {
    let mut browser = Browser::in_use();
    let json = browser.backup().to_json();
    browser.delete_open_quiz_and_model();
    let download = browser.backup().without_deleted().to_json();
    assert!(
        download.contains("Belmor\"")
            && !download.contains("\"Tarn\",\"questions")
            && !download.contains("Mine")
    );
    assert_eq!(browser.restore(&json), Some([1, 1, 1, 0]));
    assert_eq!(
        (browser.titles(), browser.quiz_disk.texts.len()),
        (vec!["Belmor".into(), "Tarn".into()], 2)
    );
}

#[test]
fn a_browser_that_has_lost_its_storage_takes_nothing_out_of_the_backup_file() {
    let file = Browser::in_use().backup().to_json();
    let mut wiped = Browser::new("wiped");
    wiped.type_title("New", 9.0);
    let file = wiped.updated(&wiped.updated(&file, 400.0 * DAY), 800.0 * DAY);
    let mut third = Browser::new("third");
    assert_eq!(third.restore(&file), Some([3, 0, 1, 3]));
    assert_eq!(third.titles(), ["Belmor", "New", "Tarn"]);
}

#[test]
fn the_backup_file_follows_edits_but_keeps_a_later_or_sounder_version_than_the_browsers() {
    let mut browser = Browser::in_use();
    let first = browser.backup().to_json();
    let mut behind = Browser::new("behind");
    behind.restore(&first);
    browser.type_title("Tarn again", 5.0);
    let second = browser.updated(&first, 0.0);
    let titles_in = |json: &str| titles(&Backup::parse("file", json).unwrap().quizzes);
    assert_eq!(titles_in(&second), ["Belmor", "Tarn again"]);
    assert_eq!(
        titles_in(&behind.updated(&behind.updated(&second, 0.0), 0.0)),
        ["Belmor", "Tarn", "Tarn again"]
    );

    for disk in [&mut browser.quiz_disk, &mut browser.model_disk] {
        disk.texts.values_mut().for_each(|text| text.truncate(20));
    }
    browser.quizzes = browser.quiz_disk.quiz_tab("damaged", 0.0);
    browser.models = browser.model_disk.model_tab(0.0);
    let mut third = Browser::new("third");
    assert_eq!(third.restore(&browser.updated(&second, 0.0)), Some([4, 0, 1, 3]));
    assert_eq!(third.titles(), ["Belmor", "Tarn again"]);
}

#[test]
fn what_the_teacher_deleted_stays_in_the_backup_file_as_deleted_for_thirty_days() {
    let mut browser = Browser::in_use();
    let file = browser.backup().to_json();
    browser.delete_open_quiz_and_model();
    let file = browser.updated(&file, DAY);
    let mut other = Browser::new("other");
    assert_eq!(other.restore(&file), Some([1, 0, 0, 3]));
    assert_eq!((other.quiz_disk.texts.len(), other.models.deletions().len()), (2, 1));

    browser.quizzes = browser.quiz_disk.quiz_tab("later", 31.0 * DAY);
    browser.models = browser.model_disk.model_tab(31.0 * DAY);
    let Backup { quizzes, my_model, .. } =
        Backup::parse("file", &browser.updated(&file, 31.0 * DAY)).unwrap();
    assert_eq!((quizzes.len(), my_model.len()), (1, 3));
}

#[test]
fn only_a_backup_of_a_known_version_is_taken_for_one() {
    assert!(
        Backup::is_claimed_by(r#"{"quizzes": {}}"#)
            && !Backup::is_claimed_by(&quiz("Tarn").to_json())
    );
    for json in [
        r#"{"version": 2, "quizzes": {}}"#,
        r#"{"version": 1, "quizzes": {"#,
        &quiz("Tarn").to_json(),
        "Notes",
    ] {
        assert!(Backup::parse("file", json).is_err(), "{json}");
    }
}

#[test]
fn the_stored_samples_open_whole() {
    let sample = |path: &str| std::fs::read_to_string(format!("tests/stored/{path}")).unwrap();
    let mut browser = Browser::new("first");
    assert_eq!(browser.restore(&sample("1/backup.json")), Some([1, 0, 1, 1]));
    assert_eq!(browser.titles(), ["The canal"]);

    let mut browser = Browser::new("second");
    assert_eq!(browser.restore(&sample("2/backup.json")), Some([1, 0, 0, 0]));
    for key in browser.quizzes.entries().into_keys() {
        browser.on_quizzes(Event::BringBack(key));
    }
    for (key, _) in browser.models.deletions() {
        browser.on_models(models::Event::BringBack(key));
    }
    assert_eq!(browser.titles(), ["Belmor", "Tarn"]);
    let kinds = browser
        .model_disk
        .model_tab(0.0)
        .records()
        .map(|(_, record)| record.clone())
        .collect::<Vec<_>>();
    assert!(matches!(kinds[..], [ModelRecord::Adapter(_), ModelRecord::Example(_)]));
}
