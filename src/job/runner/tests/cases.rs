use super::*;

/// Returns a quiz of three questions that were made before the checker came.
fn unchecked() -> Page {
    let mut page = Page::ready(GUILD);
    page.make(3);
    page.settle();
    assert_eq!(page.wordings(), ["Unchecked?"; 3]);
    page
}

fn with_checker(mut page: Page) -> Page {
    page.settle();
    page.bring_checker();
    page.settle();
    assert!(page.runner.has_checker());
    page
}

#[test]
fn untouched_questions_are_remade_in_the_kinds_that_were_asked_for() {
    let mut page = unchecked();
    page.ask(RunKind::More, 3, Kind::FillIn);
    page.settle();
    page.reword(1);
    let page = with_checker(page);
    let kinds = Vec::from_iter(page.quiz.questions.iter().map(|question| question.kind));
    assert_eq!(kinds, [vec![Kind::ShortAnswer; 3], vec![Kind::FillIn; 5]].concat());
    assert_eq!(page.wordings(), [vec!["Checked?", "Mine?"], vec!["Checked?"; 6]].concat());
}

#[test]
fn a_moved_question_is_not_kept_and_is_not_remade_unasked() {
    for is_remaking in [false, true] {
        let mut page = unchecked();
        if is_remaking {
            page.bring_checker();
            assert!(page.deliver() && page.runner.progress().is_some());
        }
        page.change(|quiz| quiz.shift(quiz.questions[2].id, -2));
        let page = with_checker(page);
        assert_eq!(page.wordings(), ["Unchecked?", "Checked?", "Checked?"]);
        assert_eq!(page.answers(), ["salt", "1604", "1822"]);
        assert!(!page.quiz.questions[0].kept);
    }
}

#[test]
fn they_are_remade_on_a_later_visit_too() {
    let page = with_checker(unchecked().reloaded());
    assert_eq!(page.wordings(), ["Checked?"; 3]);
    assert_eq!(page.said, ["Made 3 checked questions."]);
}

#[test]
fn what_was_handed_out_is_not_remade_even_after_undo_or_a_reload() {
    let mut page = unchecked();
    page.reword(0);
    page.hand_out();
    page.go(Direction::Undo);
    let handed_out = page.quiz.clone();
    assert!(handed_out.handed_out);
    assert_eq!(with_checker(page.reloaded()).quiz, handed_out);
    assert_eq!(with_checker(page).quiz, handed_out);
}

#[test]
fn a_run_that_is_going_when_the_quiz_is_handed_out_changes_nothing() {
    for (is_remake, delivered) in [(false, 0), (false, 1), (true, 1), (true, 3)] {
        let mut page = unchecked();
        match is_remake {
            true => page.bring_checker(),
            false => page.ask(RunKind::Fresh, 5, Kind::FillIn),
        }
        (0..delivered).for_each(|_| assert!(page.deliver()));
        assert!(page.runner.progress().is_some());
        page.hand_out();
        let handed_out = page.quiz.clone();
        assert_eq!(with_checker(page).quiz, handed_out);
    }
}

#[test]
fn after_cancel_or_undo_nothing_is_remade_until_the_teacher_asks() {
    let mut cancelled = Page::ready(GUILD);
    cancelled.make(5);
    (0..3).for_each(|_| assert!(cancelled.deliver()));
    cancelled.stop(Stop::Cancelled);
    let mut undone = with_checker(unchecked());
    undone.go(Direction::Undo);
    for page in [cancelled, undone] {
        let mut page = with_checker(page);
        assert_eq!(page.wordings(), ["Unchecked?"; 3]);
        page.quiz.ask_for_checker();
        page.step(Input::QuizChanged);
        page.settle();
        assert_eq!(page.wordings(), ["Checked?"; 3]);
    }
}

#[test]
fn unchecked_questions_are_not_remade_from_another_reading() {
    let mut page = unchecked();
    page.change(|quiz| quiz.change_reading(METALS.into()));
    assert_eq!(with_checker(page).wordings(), ["Unchecked?"; 3]);
}

#[test]
fn a_cancelled_jobs_results_do_not_reach_the_next_run() {
    let mut page = Page::ready(GUILD);
    page.make(5);
    page.stop(Stop::Cancelled);
    page.ask(RunKind::Fresh, 2, Kind::FillIn);
    page.settle();
    assert_eq!(
        Vec::from_iter(page.quiz.questions.iter().map(|question| question.kind)),
        [Kind::FillIn; 2]
    );
}

#[test]
fn a_report_with_another_jobs_id_is_dropped() {
    let mut page = unchecked();
    let stale = Box::new(Event::Question(page.quiz.spares[0].clone()));
    page.ask(RunKind::Fresh, 2, Kind::FillIn);
    page.hear(Reply::Job(JobId(1), Report::Event(stale)));
    page.hear(Reply::Job(JobId(1), Report::Finished));
    assert_eq!(
        (page.answers().len(), page.runner.progress()),
        (3, Some(RunProgress { made: 0, wanted: 2 }))
    );
    page.settle();
    assert_eq!(page.answers(), ["1604", "1822"]);
}

#[test]
fn a_skip_counts_whenever_it_is_made_and_the_number_is_made_up() {
    // The worker needs two messages to be ready, and the third is the first question.
    for delivered in 0..4 {
        let mut page = Page::open(Quiz::new(GUILD.into()));
        page.make(3);
        (0..delivered).for_each(|_| assert!(page.deliver()));
        page.skip("opened a mill");
        page.skip("Otters");
        page.settle();
        assert_eq!(page.answers(), ["1604", "salt", "Orvale"]);
        assert!(
            !page.quiz.spares.is_empty()
                && page.quiz.spares.iter().all(|spare| spare.answer != "weir")
        );
        assert_eq!(page.said, ["Made 3 questions."]);
    }
}

#[test]
fn a_sentence_that_is_corrected_meanwhile_is_asked_about_as_it_now_stands() {
    let mut page = Page::ready(GUILD);
    page.make(3);
    page.change(|quiz| quiz.change_reading(format!("É! {}", GUILD.replace("1822", "1833"))));
    page.settle();
    assert_eq!(page.answers(), ["1604", "1833", "salt"]);
    assert_eq!(page.quiz.questions[1].answer, "1833");
}

#[test]
fn another_text_gets_none_of_a_runs_questions() {
    let replace: [fn(&mut Page); 3] = [
        |page| page.show(Quiz::new(METALS.into())),
        |page| page.change(|quiz| quiz.take_reading(Quiz::new(METALS.into()))),
        |page| page.change(|quiz| quiz.change_reading(METALS.into())),
    ];
    for (replace, delivered) in replace.into_iter().flat_map(|replace| [(replace, 0), (replace, 2)])
    {
        let mut page = Page::open(Quiz::new(GUILD.into()));
        page.make(3);
        (0..delivered).for_each(|_| assert!(page.deliver()));
        replace(&mut page);
        assert_eq!(page.runner.progress(), None);
        page.settle();
        assert_eq!(page.quiz, Quiz::new(METALS.into()));
    }
}

#[test]
fn a_phrase_that_has_a_question_is_said_to_have_one() {
    let mut page = unchecked();
    page.ask(RunKind::About(page.span("1822")), 3, Kind::ShortAnswer);
    page.settle();
    assert_eq!(page.said.last().unwrap(), "That phrase has a question already.");
    assert_eq!((page.answers().len(), page.pointed_at), (3, Some(page.quiz.questions[1].id)));
}

#[test]
fn a_phrase_in_a_skipped_passage_is_asked_about_unless_the_skip_came_later() {
    let mut page = Page::ready(GUILD);
    page.skip("Tarn exports salt.");
    page.ask(RunKind::About(page.span("Tarn")), 3, Kind::ShortAnswer);
    page.settle();
    page.ask(RunKind::About(page.span("Belmor")), 3, Kind::ShortAnswer);
    page.skip("Belmor opened");
    page.settle();
    assert_eq!(page.answers(), ["Tarn"]);
}

#[test]
fn undo_during_a_run_takes_back_the_typing_and_leaves_the_questions() {
    let mut page = Page::ready(GUILD);
    page.make(4);
    page.deliver();
    page.reword(0);
    page.deliver();
    page.go(Direction::Undo);
    assert_eq!(page.wordings(), ["Unchecked?"; 2]);
    page.settle();
    page.go(Direction::Redo);
    assert_eq!(page.wordings(), ["Mine?", "Unchecked?", "Unchecked?", "Unchecked?"]);
    page.go(Direction::Undo);
    page.go(Direction::Undo);
    assert_eq!(page.quiz, Quiz::new(GUILD.into()));
}

#[test]
fn after_a_gpu_fails_the_run_starts_over_and_keeps_the_teachers_words() {
    let mut page = Page::ready(GUILD);
    page.make(4);
    (0..2).for_each(|_| assert!(page.deliver()));
    page.reword(1);
    page.hear(Reply::GpuFailed("lost".into()));
    assert_eq!(page.wordings(), ["Mine?"]);
    page.settle();
    assert_eq!(page.answers(), ["1604", "1822", "salt", "Orvale"]);
}

#[test]
fn a_failed_worker_ends_the_run_and_is_replaced_only_when_it_is_needed() {
    let mut page = unchecked();
    page.make(4);
    page.hear(Reply::Failed("No memory".into()));
    assert!(page.worker.is_none() && page.runner.models() == ModelStatus::Failed);
    assert_eq!((page.runner.progress(), page.answers().len()), (None, 3));
    page.make(4);
    page.settle();
    assert_eq!(page.answers().len(), 4);
}

#[test]
fn key_terms_that_are_skipped_or_asked_about_get_no_question() {
    let mut page = unchecked();
    page.quiz.key_terms = ["1604", "ferry", "Otters"].map(|term| page.span(term)).into();
    page.skip("Otters nest");
    page.ask(RunKind::KeyTerms, 3, Kind::ShortAnswer);
    page.settle();
    assert_eq!(page.answers(), ["1604", "1822", "salt", "ferry"]);
}
