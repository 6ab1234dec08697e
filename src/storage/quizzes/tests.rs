use super::*;
use crate::storage::{
    DAY,
    testing::{Disk, quiz, titles},
};

fn edited(title: &str) -> Event {
    Event::Edited { quiz: quiz(title).into(), now: 0.0 }
}

fn deleting(key: &str) -> Event {
    Event::Delete { key: key.into(), now: 0.0 }
}

/// Returns a disk with one quiz, and its key.
fn disk_with(title: &str) -> (Disk, String) {
    let mut disk = Disk::default();
    let mut tab = disk.quiz_tab("first", 0.0);
    disk.run_quizzes(&mut tab, edited(title));
    (disk, tab.open_key().into())
}

fn tab_on(disk: &mut Disk, name: &str, key: &str) -> QuizStore {
    let mut tab = disk.quiz_tab(name, 0.0);
    let revision = tab.record(key).unwrap().revision.clone();
    tab.step(Event::Opened { key: key.into(), revision });
    tab
}

fn catch_up(disk: &Disk, tab: &mut QuizStore, is_changing: bool) -> Vec<Command> {
    let key = tab.open_key().to_string();
    tab.step(Event::Read { entry: disk.entries().remove(&key), key, is_changing })
}

#[test]
fn a_quiz_is_saved_only_once_storage_has_its_last_change() {
    let mut disk = Disk { is_full: true, ..Disk::default() };
    let mut tab = QuizStore::new("tab".into());
    assert_eq!(tab.step(Event::Edited { quiz: Box::default(), now: 0.0 }), []);
    assert_eq!(tab.status(true), Status::Saving);
    let commands = tab.step(edited("One"));
    assert_eq!(tab.step(edited("Two")), [Command::NoteChange]);
    assert_eq!(tab.status(false), Status::Saving);
    disk.finish_quizzes(&mut tab, commands);
    assert_eq!(
        (tab.status(false), tab.fault(), tab.unsaved().count()),
        (Status::NotSaved, Some(Fault::Full), 1)
    );
    assert_eq!((titles(&tab.entries()), tab.is_listed()), (vec!["Two".into()], false));
    disk.is_full = false;
    disk.run_quizzes(&mut tab, Event::Retry);
    assert_eq!(
        (tab.status(false), tab.fault(), titles(&disk.entries())),
        (Status::Saved, None, vec!["Two".into()])
    );
}

#[test]
fn a_copy_a_deletion_and_its_undoing_are_confirmed_only_after_their_writes() {
    let (mut disk, key) = disk_with("Tarn");
    let mut tab = disk.quiz_tab("tab", 0.0);
    for (event, receipt) in [
        (
            Event::Duplicate { key: key.clone(), now: 1.0 },
            Receipt::Duplicated { title: "Tarn (copy)".into() },
        ),
        (
            Event::Duplicate { key: key.clone(), now: 2.0 },
            Receipt::Duplicated { title: "Tarn (copy 2)".into() },
        ),
        (deleting(&key), Receipt::Deleted { key: key.clone() }),
        (Event::BringBack(key.clone()), Receipt::BroughtBack { name: "Tarn".into() }),
    ] {
        disk.is_full = true;
        assert_eq!(disk.run_quizzes(&mut tab, event), []);
        disk.is_full = false;
        assert_eq!(disk.run_quizzes(&mut tab, Event::Retry), [Command::Confirm(receipt)]);
    }
    disk.run_quizzes(&mut tab, Event::Rename { key, title: "Salt".into(), now: 3.0 });
    assert_eq!(titles(&disk.entries()), ["Salt", "Tarn (copy 2)", "Tarn (copy)"]);
    tab.step(Event::Unlisted);
    assert!(tab.entries().is_empty());
}

#[test]
fn a_deleted_quiz_comes_back_after_a_reload_for_thirty_days() {
    for (days, expected) in [(0.0, 1), (29.9, 1), (30.1, 0)] {
        let (mut disk, key) = disk_with("Tarn");
        let mut tab = disk.quiz_tab("tab", 0.0);
        disk.run_quizzes(&mut tab, deleting(&key));
        assert_eq!(
            (disk.run_quizzes(&mut tab, deleting(&key)), titles(&disk.entries()).len()),
            (vec![], 0)
        );
        let mut later = disk.quiz_tab("later", days * DAY);
        disk.run_quizzes(&mut later, Event::BringBack(key));
        let back = Vec::from_iter(
            disk.entries().values().filter_map(Entry::live).map(|it| it.quiz.clone()),
        );
        assert_eq!((back, disk.texts.len()), (vec![quiz("Tarn"); expected], expected));
    }
}

#[test]
fn erasing_makes_room_on_a_full_disk_and_takes_only_what_was_deleted() {
    let (mut disk, key) = disk_with("Tarn");
    let mut tab = disk.quiz_tab("tab", 0.0);
    disk.is_full = true;
    disk.run_quizzes(&mut tab, Event::Erase(key.clone()));
    disk.run_quizzes(&mut tab, deleting(&key));
    assert_eq!(titles(&disk.entries()), ["Tarn"]);
    assert_eq!(disk.run_quizzes(&mut tab, Event::Erase(key)), []);
    assert_eq!((disk.texts.len(), tab.fault()), (0, None));
}

#[test]
fn a_tab_neither_deletes_nor_erases_what_it_has_not_seen() {
    let (mut disk, key) = disk_with("Tarn");
    let mut stale = disk.quiz_tab("stale", 0.0);
    let mut other = tab_on(&mut disk, "other", &key);
    disk.run_quizzes(&mut other, edited("Newer"));
    let conflict = Command::ReportConflict { name: "Tarn".into(), was_deleting: true };
    assert_eq!(disk.run_quizzes(&mut stale, deleting(&key)), [conflict]);

    disk.run_quizzes(&mut other, deleting(&key));
    let mut stale = disk.quiz_tab("stale again", 0.0);
    disk.run_quizzes(&mut other, Event::BringBack(key.clone()));
    disk.run_quizzes(&mut stale, Event::Erase(key));
    assert_eq!(titles(&disk.entries()), ["Newer"]);
}

#[test]
fn a_quiz_deleted_in_another_tab_says_so_until_it_is_saved_again_or_left() {
    let next_steps = [edited("Mine"), Event::Began];
    for ((is_erased, is_changing), next) in
        [(false, true), (true, false)].into_iter().zip(next_steps)
    {
        let (mut disk, key) = disk_with("Tarn");
        let mut tab = tab_on(&mut disk, "tab", &key);
        let mut other = disk.quiz_tab("other", 0.0);
        disk.run_quizzes(&mut other, deleting(&key));
        if is_erased {
            disk.run_quizzes(&mut other, Event::Erase(key));
        }
        assert_eq!(
            (catch_up(&disk, &mut tab, is_changing), tab.status(false)),
            (vec![], Status::Deleted)
        );
        assert_eq!(disk.run_quizzes(&mut tab, next), []);
        assert_eq!((catch_up(&disk, &mut tab, false), tab.status(false)), (vec![], Status::Saved));
        assert_eq!(titles(&disk.entries()), if is_erased { vec![] } else { vec!["Mine"] });
    }
}

#[test]
fn a_tab_follows_another_unless_it_has_changes_which_then_become_a_copy() {
    let (mut disk, key) = disk_with("Tarn");
    let mut one = tab_on(&mut disk, "one", &key);
    let mut two = tab_on(&mut disk, "two", &key);
    disk.run_quizzes(&mut one, edited("First"));
    assert!(
        matches!(&catch_up(&disk, &mut two, false)[..], [Command::Follow(it)] if it.quiz.title == "First")
    );
    disk.run_quizzes(&mut one, edited("Second"));
    assert_eq!(catch_up(&disk, &mut two, true), []);
    let conflict = Command::ReportConflict { name: "Mine".into(), was_deleting: false };
    assert_eq!(
        disk.run_quizzes(&mut two, edited("Mine")),
        [Command::Retitle("Mine (copy)".into()), conflict]
    );
    assert_eq!(disk.run_quizzes(&mut two, edited("Mine (copy)")), []);
    assert_eq!(titles(&disk.entries()), ["Mine (copy)", "Second"]);
}

#[test]
fn what_two_closing_tabs_left_of_one_quiz_is_both_kept_once() {
    let (mut disk, key) = disk_with("Tarn");
    let left = ["One", "Two"].map(|title| {
        let mut tab = tab_on(&mut disk, title, &key);
        tab.step(edited(title));
        let json = serde_json::to_string(tab.unsaved().next().unwrap()).unwrap();
        serde_json::from_str::<Change>(&json).unwrap()
    });
    for visit in ["next", "after that"] {
        disk.run_quizzes(&mut QuizStore::new(visit.into()), Event::Rescued(left.to_vec()));
        assert_eq!(titles(&disk.entries()), ["One", "Two"]);
    }
}

#[test]
fn a_record_that_cannot_be_read_is_never_overwritten() {
    let (mut disk, key) = disk_with("Tarn");
    let mut tab = tab_on(&mut disk, "tab", &key);
    disk.texts.insert(key.clone(), r#"{"version": 9}"#.into());
    disk.run_quizzes(&mut tab, edited("Mine"));
    assert!(
        matches!(&disk.entries()[&key], Entry::Unreadable { fault, .. } if fault.contains("version 9"))
    );
    assert_eq!(titles(&disk.entries()), ["Mine"]);
}

/// Two tabs type, open, delete and bring back, on a disk that fills and empties, and neither hears
/// the other.
#[test]
fn the_last_typing_of_every_sitting_is_kept_or_was_seen_by_whoever_replaced_it() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut disk, _) = disk_with("start");
        let mut tabs = ["a", "b"].map(|name| disk.quiz_tab(name, 0.0));
        let mut pending = [Vec::new(), Vec::new()];
        // Each typing adds a word to the text that its tab has, so a text that went on from another
        // holds all of it.
        let mut texts = [String::new(), String::new()];
        let mut typed = Vec::new();
        for turn in 0..40 {
            let at = random.usize(..2);
            let tab = &mut tabs[at];
            let key = random.choice(tab.entries().into_keys().collect::<Vec<_>>()).unwrap();
            let event = match random.u8(..9) {
                0 => {
                    let record = tab.record(&key).unwrap();
                    texts[at] = record.quiz.title.clone();
                    Event::Opened { key, revision: record.revision.clone() }
                }
                1 if key != tab.open_key() => deleting(&key),
                2 => Event::BringBack(key),
                3 => Event::Listed { entries: disk.entries(), now: 0.0 },
                4 => {
                    disk.is_full ^= true;
                    Event::Retry
                }
                _ => {
                    texts[at] += &format!(" {turn}.");
                    typed.push(texts[at].clone());
                    edited(&texts[at])
                }
            };
            pending[at].extend(tab.step(event));
            if random.bool() {
                finish(&mut disk, tab, std::mem::take(&mut pending[at]), &texts[at]);
            }
        }
        disk.is_full = false;
        for ((tab, pending), text) in tabs.iter_mut().zip(pending).zip(&texts) {
            finish(&mut disk, tab, pending, text);
            let commands = tab.step(Event::Retry);
            finish(&mut disk, tab, commands, text);
            assert_eq!(tab.status(false), Status::Saved, "seed {seed}");
        }
        let kept = Vec::from_iter(
            disk.entries().values().filter_map(Entry::record).map(|it| it.quiz.title.clone()),
        );
        assert!(typed.len() > 5);
        for text in typed {
            assert!(
                kept.iter().any(|kept| kept.starts_with(&text)),
                "seed {seed}: {text} is not in {kept:?}"
            );
        }
    }
}

/// Carries out the commands and, as the page does, saves the workbench's `text` again when it has
/// become a copy.
fn finish(disk: &mut Disk, tab: &mut QuizStore, commands: Vec<Command>, text: &str) {
    if disk
        .finish_quizzes(tab, commands)
        .iter()
        .any(|command| matches!(command, Command::Retitle(_)))
    {
        let commands = tab.step(edited(text));
        finish(disk, tab, commands, text);
    }
}
