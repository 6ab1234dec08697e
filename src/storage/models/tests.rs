use super::*;
use crate::storage::{
    DAY,
    testing::{Disk, adapter, examples},
};

fn keep(name: &str) -> Event {
    Event::Keep { adapter: adapter(name), receipt: None }
}

fn import(count: usize) -> Event {
    Event::Import { source: "mine.csv".into(), examples: examples(count), now: 0.0 }
}

fn kinds(disk: &Disk) -> Vec<&str> {
    disk.texts.keys().map(|key| key.split('/').next().unwrap()).collect()
}

#[test]
fn a_run_goes_only_when_its_model_is_stored() {
    let mut disk = Disk::default();
    let mut tab = disk.model_tab(0.0);
    disk.run_models(&mut tab, Event::SetRun(Some(Arc::default())));
    disk.is_full = true;
    assert_eq!(disk.run_models(&mut tab, Event::EndRun(Some(adapter("Mine")))), []);
    let mut renamed = Adapter::clone(&adapter("Mine"));
    renamed.name = "Year 7".into();
    assert_eq!(
        disk.run_models(&mut tab, Event::Keep { adapter: renamed.into(), receipt: None }),
        []
    );
    assert_eq!(
        (kinds(&disk), tab.fault(), tab.unsaved().count()),
        (vec!["run"], Some(Fault::Full), 1)
    );
    assert!(matches!(disk.model_tab(0.0).record(RUN), Some(Record::Run(_))));
    disk.is_full = false;
    assert_eq!(disk.run_models(&mut tab, Event::Retry), [Command::Confirm(Receipt::RunEnded)]);
    assert_eq!((kinds(&disk), tab.fault()), (vec!["adapter"], None));
    assert!(disk.texts.values().all(|text| text.contains("Year 7")));
}

#[test]
fn a_model_that_is_deleted_before_it_was_stored_is_never_called_stored() {
    let mut disk = Disk { is_full: true, ..Disk::default() };
    let mut tab = disk.model_tab(0.0);
    disk.run_models(&mut tab, Event::EndRun(Some(adapter("Mine"))));
    let deleting = Event::DeleteModel { adapter: adapter("Mine"), now: 0.0 };
    assert_eq!(disk.run_models(&mut tab, deleting), [Command::Withdraw(Receipt::RunEnded)]);
    let (key, _) = tab.deletions().remove(0);
    assert_eq!(
        disk.run_models(&mut tab, Event::Erase(key.clone())),
        [Command::Withdraw(Receipt::Deleted { key })]
    );
    assert_eq!((tab.fault(), tab.records().count()), (None, 0));
}

#[test]
fn files_are_confirmed_only_once_stored_even_if_given_twice() {
    let mut disk = Disk { is_full: true, ..Disk::default() };
    let mut tab = disk.model_tab(0.0);
    let chosen = || Receipt::Chosen { id: adapter("Hers").id(), notice: "Chosen.".into() };
    for event in
        [import(3), import(3), Event::Keep { adapter: adapter("Hers"), receipt: Some(chosen()) }]
    {
        assert_eq!(disk.run_models(&mut tab, event), []);
    }
    assert_eq!(tab.examples(&[]).len(), 3);
    disk.is_full = false;
    let imported = |added, known| {
        Command::Confirm(Receipt::Imported { source: "mine.csv".into(), added, known })
    };
    assert_eq!(
        disk.run_models(&mut tab, Event::Retry),
        [imported(3, 0), imported(0, 3), Command::Confirm(chosen())]
    );
    assert_eq!(disk.run_models(&mut tab, import(5)), [imported(2, 3)]);
}

#[test]
fn models_and_examples_come_back_after_a_reload_for_thirty_days() {
    let in_quiz =
        [Listed { example: examples(9).remove(8), source: "Tarn".into(), is_in_quiz: true }];
    for (days, come_back) in [(0.0, true), (29.9, true), (30.1, false)] {
        let mut disk = Disk::default();
        let mut tab = disk.model_tab(0.0);
        [keep("Mine"), import(3)]
            .into_iter()
            .for_each(|event| drop(disk.run_models(&mut tab, event)));
        let before = disk.texts.clone();
        let all = tab.examples(&in_quiz);
        disk.run_models(&mut tab, Event::DeleteModel { adapter: adapter("Mine"), now: 0.0 });
        disk.run_models(&mut tab, Event::RemoveExamples { examples: all[3..].to_vec(), now: 1.0 });
        disk.run_models(&mut tab, Event::RemoveExamples { examples: all[..3].to_vec(), now: 2.0 });
        assert_eq!(
            (kinds(&disk), tab.examples(&in_quiz)),
            (vec!["deleted", "deleted", "deleted", "removed"], vec![])
        );

        let mut later = disk.model_tab(days * DAY);
        let counts = Vec::from_iter(later.deletions().into_iter().map(|(key, deleted)| {
            let confirmed = [Command::Confirm(Receipt::BroughtBack(deleted.clone()))];
            assert_eq!(disk.run_models(&mut later, Event::BringBack(key)), confirmed);
            deleted.count
        }));
        if come_back {
            assert_eq!(
                (counts, &disk.texts, later.examples(&in_quiz)),
                (vec![3, 1, 1], &before, all)
            );
        } else {
            assert_eq!((counts, kinds(&disk)), (vec![], vec!["removed"]));
        }
    }
}

#[test]
fn a_deletion_that_could_not_be_stored_leaves_the_model_and_erasing_still_works() {
    let mut disk = Disk::default();
    let mut tab = disk.model_tab(0.0);
    disk.run_models(&mut tab, keep("Mine"));
    disk.is_full = true;
    assert_eq!(
        disk.run_models(&mut tab, Event::DeleteModel { adapter: adapter("Mine"), now: 0.0 }),
        []
    );
    disk.run_models(&mut tab, Event::Erase(adapter_key(&adapter("Mine").id())));
    assert_eq!(kinds(&disk), ["adapter"]);
    let (key, _) = tab.deletions().remove(0);
    disk.run_models(&mut tab, Event::Erase(key));
    assert_eq!((disk.texts.len(), tab.fault()), (0, None));
}

#[test]
fn what_was_added_again_is_no_longer_offered_back_and_a_failed_read_forgets_nothing() {
    let mut disk = Disk::default();
    assert!(!ModelStore::default().is_read());
    let mut tab = disk.model_tab(0.0);
    for event in
        [keep("Mine"), Event::DeleteModel { adapter: adapter("Mine"), now: 0.0 }, keep("Mine")]
    {
        disk.run_models(&mut tab, event);
    }
    disk.run_models(&mut tab, Event::Read { texts: None, now: 0.0 });
    assert_eq!((tab.deletions(), tab.records().count()), (vec![], 2));
}
