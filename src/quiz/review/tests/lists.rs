//! These tests add, move and remove questions.

use crate::{
    quiz::{Question, Quiz, testing},
    text::Span,
};

fn answers(questions: &[Question]) -> Vec<&str> {
    questions.iter().map(|question| question.answer.as_str()).collect()
}

#[test]
fn new_questions_never_replace_what_the_teacher_touched() {
    let mut quiz = testing::quiz();
    let ids: Vec<u32> = quiz.questions.iter().map(|question| question.id).collect();
    quiz.edit(ids[1], |question| question.question = "Mine?".into());
    quiz.remove(ids[0]);
    quiz.make_way(|question| !question.kept);
    assert_eq!(quiz.offer(testing::asking("What did Belmor open?", "a mill"), 0), ids[1]);
    quiz.offer(testing::asking("Who?", "Ilsa Varn"), 0);
    quiz.offer(testing::asking("What?", "the guild"), 2);
    assert_eq!(answers(&quiz.questions), ["Ilsa Varn", "a mill", "the guild"]);
    assert_eq!(
        (quiz.questions[1].question.as_str(), quiz.dropped[0].of(&quiz.reading)),
        ("Mine?", "1604")
    );
}

#[test]
fn questions_move_and_spares_come_in() {
    let mut quiz = testing::quiz();
    for answer in ["1604", "1822", "salt"] {
        quiz.offer_spare(testing::asking("?", answer));
    }
    quiz.bring_in(quiz.spares[0].id);
    let own = quiz.add_own();
    quiz.shift(own, 1);
    quiz.shift(own, -1);
    assert_eq!(answers(&quiz.questions), ["1604", "a mill", "1822", "", "Tarn"]);
    quiz.edit(own, |question| question.points = 0.1);
    assert_eq!(quiz.points(), 4.1);
    assert!(answers(&quiz.spares) == ["salt"] && !quiz.is_blank() && Quiz::default().is_blank());
}

#[test]
fn moving_a_question_changes_nothing_but_its_place() {
    let mut quiz = testing::quiz();
    let moved = quiz.questions[0].clone();
    quiz.shift(moved.id, 2);
    assert_eq!(quiz.questions[2], moved);
    assert!(!moved.kept);
}

#[test]
fn an_untitled_quiz_is_named_by_its_opening() {
    let names = [Quiz::default(), Quiz::new("\nGuilds\nText.".into()), testing::quiz()]
        .map(|quiz| quiz.name());
    assert_eq!(names, ["Quiz", "Guilds", "Ilsa Varn founded the guild in…"]);
}

#[test]
fn skipped_passages_join_and_clear() {
    let mut quiz = testing::quiz();
    quiz.offer_spare(testing::asking("?", "Ilsa"));
    for (start, end) in [(40, 50), (0, 10), (5, 20)] {
        quiz.set_skipped(Span::new(start, end), true);
    }
    assert_eq!(
        (&quiz.skipped[..], quiz.spares.len()),
        (&[Span::new(0, 20), Span::new(40, 50)][..], 0)
    );
    quiz.set_skipped(Span::new(1, 2), false);
    assert_eq!(quiz.skipped, [Span::new(40, 50)]);
}
