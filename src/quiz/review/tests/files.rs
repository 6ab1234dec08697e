//! This module tests files that were edited by hand, and files of the first release.

use serde_json::{Value, json};

use super::*;
use crate::versioned;

/// Returns `question` after a trip through a file in which `changes` were made.
fn edited(question: Question, changes: Value) -> Question {
    let mut file = versioned::to_value(&quiz_of(question));
    file["questions"][0].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let quiz = Quiz::parse("quiz", &file.to_string()).unwrap();
    assert_eq!(Quiz::parse("quiz", &quiz.to_json()).unwrap(), quiz);
    quiz.questions[0].clone()
}

#[test]
fn an_answer_that_was_changed_by_hand_loses_only_the_machines_variants() {
    // The first has no note of the machine's part, as in a file of the first release.
    for question in [drafted(), drafted_as(Kind::FillIn)] {
        let changes =
            json!({"answer": "$9 million", "accepted": ["$7 million", "nine million", "a lot"]});
        let mut question = edited(question, changes);
        assert_eq!((question.variants(), question.flaw()), (vec!["nine million", "a lot"], None));
        question.change_kind(Kind::TrueFalse);
        assert_eq!(shown(&question), ("The finished canal cost Albany $9 million.", TRUE));
    }
}

#[test]
fn a_variant_that_the_first_release_left_behind_stops_counting_and_can_be_taken_back() {
    let mut question = edited(drafted(), json!({"answer": "$9 million", "kept": true}));
    assert_eq!(
        (question.variants(), question.lapsed_answers()),
        (vec![], vec!["$7 million".to_owned()])
    );
    question.accept_lapsed_answers();
    assert_eq!(edited(question, json!({})).variants(), ["$7 million"]);
}

#[test]
fn a_question_that_was_typed_whole_keeps_all_that_it_accepts() {
    let typed = json!({"question": "Who?", "answer": "Mark Twain", "accepted": ["Twain", "Clemens"], "distractors": ["Poe"]});
    let mut question = Quiz::parse("quiz", &json!({"questions": [typed]}).to_string())
        .unwrap()
        .questions
        .remove(0);
    assert_eq!(question.variants(), ["Twain", "Clemens"]);
    question.change_kind(Kind::MultipleChoice);
    assert_eq!(question.distractors, ["Poe"]);
}

#[test]
fn a_wording_that_was_typed_in_a_file_or_in_the_first_release_is_the_teachers() {
    let wording = "The canal came to ___.";
    let by_hand = edited(drafted_as(Kind::FillIn), json!({"question": wording}));
    let released =
        edited(drafted_as(Kind::FillIn), json!({"question": wording, "kept": true, "draft": null}));
    for mut question in [by_hand, released] {
        question.change_kind(Kind::MultipleChoice);
        assert_eq!(shown(&question), (wording, KEY));
    }
}

#[test]
fn the_stored_sample_opens_unchanged_and_changes_kind_with_its_key() {
    let text = include_str!("../../../../tests/stored/1/quiz.json");
    let quiz = Quiz::parse("quiz", text).unwrap();
    assert_eq!(versioned::to_value(&quiz), serde_json::from_str::<Value>(text).unwrap());
    let keys = ["canal", "1817", "the Hudson River", "October 1825"];
    assert_eq!(quiz.questions.len(), keys.len());
    for (stored, key) in quiz.questions.iter().zip(keys) {
        // A stored question may be `kept` although its wording is the machine's.
        let mut question = Question { kept: true, ..stored.clone() };
        for kind in Kind::MADE.into_iter().chain([stored.kind]) {
            question.change_kind(kind);
            assert_eq!((question.phrase(), question.flaw(), &question.carried), (key, None, &None));
        }
        assert_eq!((shown(&question), &question.distractors), (shown(stored), &stored.distractors));
    }
}
