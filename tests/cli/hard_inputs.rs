//! This module tests inputs of the kinds that break question generators.

use crate::scratch::{Question, Scratch, quiz};

#[track_caller]
fn assert_well_written(Question { question, .. }: &Question) {
    assert!(question.starts_with(char::is_uppercase) && question.ends_with('?'), "{question}");
    for fault in [" ?", " ,", " 's", " n't", "  ", "<pad>", "-lrb-"] {
        assert!(!question.contains(fault), "{question}");
    }
    let words: Vec<String> =
        question.split(' ').map(|word| word.trim_matches(['?', ',']).to_lowercase()).collect();
    let pairs: Vec<_> = words.windows(2).collect();
    assert!(
        pairs
            .iter()
            .enumerate()
            .all(|(at, pair)| pair[0] != pair[1] && !pairs[..at].contains(pair)),
        "{question}"
    );
}

fn answers(questions: &[Question]) -> Vec<&str> {
    questions
        .iter()
        .inspect(|question| assert_well_written(question))
        .map(|question| question.answer.as_str())
        .collect()
}

#[test]
fn typed_answers_keep_the_spelling_of_the_source_and_a_missing_one_gets_a_notice() {
    let text = "The Orvale co-op didn't pay $1,250.50 for the miller's cart.";
    let quiz = quiz(text, &["$1,250.50", "the miller's cart", "orvale", "tractor"], None);
    assert_eq!(answers(&quiz.questions), ["$1,250.50", "the miller's cart", "Orvale"]);
    assert!(matches!(&quiz.notices[..], [notice] if notice.contains("tractor")));
}

#[test]
fn every_character_survives() {
    let text = "🌱 Zoë’s “Aqualift™” pump moves 40\u{a0}litres at 5\u{a0}°C.";
    let questions = quiz(text, &["40 litres"], None).questions;
    assert_eq!(
        (answers(&questions), questions[0].sentence.as_str()),
        (vec!["40\u{a0}litres"], text)
    );
}

#[test]
fn a_typed_answer_is_never_the_inside_of_a_word() {
    let questions =
        quiz("Belmor imports salt from Tarnside, while Tarn exports salt.", &["Tarn"], None)
            .questions;
    assert_eq!(questions[0].source["answer"]["start"], 41);
}

#[test]
fn an_endless_sentence_is_cut_to_a_window() {
    let text = "the barge carried wool and ".repeat(200) + "it reached Dunmere in 1822.";
    let questions = quiz(&text, &["1822"], Some(3)).questions;
    assert!(answers(&questions).contains(&"1822"));
    assert!(questions.iter().all(|question| question.sentence.split(' ').count() <= 100));
}

#[test]
fn rare_words_are_copied_with_their_capitals() {
    let questions =
        quiz("Quorvexine binds to the Zyltharp receptor in 9 seconds.", &["9 seconds"], None)
            .questions;
    assert_well_written(&questions[0]);
    assert!(
        ["Quorvexine", "Zyltharp"].iter().any(|word| questions[0].question.contains(word)),
        "{questions:?}"
    );
    assert!(
        !questions[0].question.contains(['<', '>'])
            && !questions[0].question.contains("quorvexine")
    );
}

#[test]
fn typed_look_alikes_of_symbols_are_plain_text() {
    let text = "Type <unk> or </s> to end the game.";
    let questions = quiz(text, &["<unk>", "</s>", "the game"], None).questions;
    assert_eq!(answers(&questions), ["<unk>", "</s>", "the game"]);
    assert!(questions.iter().all(|question| question.sentence == text));
}

#[test]
fn a_repetitive_sentence_gives_no_loop() {
    let questions =
        quiz("Red clay, red sand and red stone line the red road to Redholt.", &["Redholt"], None)
            .questions;
    assert_eq!(answers(&questions), ["Redholt"]);
}

#[test]
fn abbreviations_and_decimals_do_not_end_sentences() {
    let sentences = [
        "Dr. R. Amsel weighed grains, e.g. rye, at 3.5 kg in St. Ode.",
        "She left the U.S. in 1902.",
    ];
    let questions = quiz(&sentences.join(" "), &["3.5 kg", "1902"], None).questions;
    assert_eq!(answers(&questions), ["3.5 kg", "1902"]);
    assert_eq!(questions.iter().map(|question| &question.sentence).collect::<Vec<_>>(), sentences);
}

#[test]
fn no_text_gets_a_request_for_text_and_the_old_quiz_is_kept() {
    let scratch = Scratch::new();
    scratch.write("quiz.json", "the old quiz");
    for text in ["", "  \u{200b} \n", "?!..."] {
        scratch.write("reading.txt", text);
        scratch.run("generate reading.txt --output quiz.json").failed(1, &["no text"]);
    }
    assert_eq!(scratch.read("quiz.json"), b"the old quiz");
}
