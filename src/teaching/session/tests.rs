use super::*;
use crate::{
    storage::testing::{adapter, evaluation, examples},
    teaching::tuning::Snapshot,
};

fn claim(at: f64) -> Claim {
    Claim { at, tab: "tab".into() }
}

fn curve(steps: usize) -> Curve {
    Curve { training: vec![1.0; steps], held_out: Vec::new(), most_steps: 10 }
}

fn running() -> Session {
    let mut session = Session::default();
    let commands = session.step(Event::Begin {
        name: "Mine".into(),
        examples: examples(10),
        claim: claim(1.0),
    });
    assert!(matches!(commands[0], Command::SetRun(Some(_))));
    session
}

fn checked(steps: usize, now: f64) -> Event {
    let snapshot =
        Snapshot { setting: String::new(), curve: curve(steps), matrices: String::new() };
    Event::Worker(WorkerReport::Progress { progress: TuningProgress::Checked(snapshot), now })
}

/// Gives `event` to the tab `at`, and every message to the other tab. Returns each tab's remaining
/// commands.
fn run(tabs: &mut [Session; 2], at: usize, event: Event) -> [Vec<Command>; 2] {
    let mut events = std::collections::VecDeque::from([(at, event)]);
    let mut others = [Vec::new(), Vec::new()];
    while let Some((at, event)) = events.pop_front() {
        for command in tabs[at].step(event) {
            match command {
                Command::Post(message) => events.push_back((1 - at, Event::Heard(message))),
                other => others[at].push(other),
            }
        }
    }
    others
}

/// Returns two tabs, of which the first trains, and the second has been opened since.
fn watched() -> [Session; 2] {
    let mut tabs = [running(), Session::default()];
    tabs[0].step(checked(4, 0.0));
    assert_eq!(run(&mut tabs, 1, Event::PageOpened)[1], [Command::SetTimer]);
    assert_eq!(
        tabs[1].phase,
        Phase::Elsewhere { steps: Some(Steps { done: 4, most: 10 }), silence: 0 }
    );
    tabs
}

#[test]
fn training_is_done_and_its_model_chosen_only_once_that_is_stored() {
    let mut session = running();
    let model = adapter("Mine");
    let commands = session
        .step(Event::Worker(WorkerReport::Ended(Outcome::Better(Box::new((*model).clone())))));
    assert_eq!(commands, [Command::StopWorker, Command::EndRun(Some(model.clone()))]);
    let another = Event::Begin { name: "Next".into(), examples: examples(10), claim: claim(2.0) };
    for event in
        [another, Event::Pause, Event::Cancel, Event::Heard(Message::Cancel), checked(9, 0.0)]
    {
        assert_eq!((session.step(event), &session.conclusion), (vec![], &None));
    }
    let done = [
        Command::Choose(model.id()),
        Command::Tell("Training is done. New questions will use your wording."),
    ];
    assert!(session.step(Event::Stored).ends_with(&done));
    assert_eq!(
        session.conclusion,
        Some(Conclusion { name: Some("Mine".into()), evaluation: evaluation() })
    );
    assert_eq!(session.step(Event::Stored), []);
}

#[test]
fn no_model_is_chosen_that_is_no_better_or_was_discarded() {
    let better = Outcome::Better(Box::new((*adapter("Mine")).clone()));
    let no_better = Command::Tell("Training is done, but the model did not improve.");
    for (outcome, end, progress) in [
        (Outcome::NoBetter(evaluation()), Event::Stored, vec![no_better]),
        (better, Event::Discarded, vec![]),
    ] {
        let mut session = running();
        session.step(Event::Worker(WorkerReport::Ended(outcome)));
        let mut commands = session.step(end);
        commands.retain(|command| matches!(command, Command::Choose(_) | Command::Tell(_)));
        assert_eq!((commands, session.phase), (progress, Phase::Idle));
    }
}

#[test]
fn a_lost_gpu_or_a_failure_goes_on_from_the_last_snapshot() {
    let mut session = running();
    let Command::SetRun(Some(stored)) = session.step(checked(2, 0.0)).remove(0) else {
        panic!("no snapshot")
    };
    session.step(Event::Worker(WorkerReport::Progress {
        progress: TuningProgress::Stepped(curve(4)),
        now: 6_000.0,
    }));
    assert_eq!(session.seconds_left, Some(18.0));
    assert_eq!(
        session.step(Event::Worker(WorkerReport::GpuFailed("lost".into()))),
        [Command::StartWorker { avoids_gpu: true }]
    );
    assert_eq!(
        session.step(Event::Worker(WorkerReport::Ready { on_gpu: false })),
        [Command::Tune(stored.clone())]
    );
    session.step(Event::Worker(WorkerReport::MovedToCpu("wrong".into())));
    let commands = session.step(Event::Worker(WorkerReport::Failed("No memory".into())));
    assert!(commands.contains(&Command::StopWorker) && !commands.contains(&Command::SetRun(None)));
    assert!(session.error.as_ref().unwrap().contains("No memory"));
    session.step(Event::Resume { job: stored, claim: claim(2.0) });
    assert_eq!((session.error, session.curve, session.on_gpu), (None, Some(curve(2)), false));
}

#[test]
fn too_few_examples_start_nothing() {
    let mut session = Session::default();
    assert_eq!(
        session.step(Event::Begin {
            name: "Mine".into(),
            examples: examples(9),
            claim: claim(1.0)
        }),
        []
    );
    assert!(session.error.unwrap().contains("at least 10"));
}

#[test]
fn a_second_tab_pauses_and_cancels_the_first_but_starts_no_run_beside_it() {
    for (event, drops_run) in [(Event::Pause, false), (Event::Cancel, true)] {
        let mut tabs = watched();
        assert_eq!(tabs[1].step(Event::Resume { job: Arc::default(), claim: claim(2.0) }), []);
        let [first, _] = run(&mut tabs, 1, event);
        assert!(
            first.contains(&Command::StopWorker)
                && first.contains(&Command::GoOnAfterReload(false))
        );
        assert_eq!(first.contains(&Command::SetRun(None)), drops_run);
        assert_eq!((&tabs[0].phase, &tabs[1].phase), (&Phase::Idle, &Phase::Idle));
        assert_eq!(tabs[0].step(checked(5, 0.0)), []);
    }
}

#[test]
fn training_counts_as_paused_only_when_its_tab_has_gone() {
    let mut tabs = watched();
    for _ in 0..20 {
        assert_eq!(run(&mut tabs, 1, Event::TimerRang)[1], [Command::SetTimer]);
    }
    run(&mut tabs, 0, Event::PageLeft);
    assert_eq!(tabs[1].phase, Phase::Idle);

    let [_, mut orphan] = watched();
    let questions = std::iter::repeat_with(|| orphan.step(Event::TimerRang))
        .take_while(|it| !it.is_empty())
        .count();
    assert_eq!((questions, orphan.phase), (MAX_SILENCE as usize, Phase::Idle));
}

#[test]
fn of_two_tabs_that_start_only_the_later_goes_on() {
    for (at, trains) in [(0.5, 0), (2.0, 1)] {
        let mut tabs = [running(), Session::default()];
        let commands = run(&mut tabs, 1, Event::Resume { job: Arc::default(), claim: claim(at) });
        assert!(
            matches!(tabs[trains].phase, Phase::Here(_))
                && matches!(tabs[1 - trains].phase, Phase::Elsewhere { .. })
        );
        assert!(commands[1 - trains].contains(&Command::StopWorker));
    }
}
