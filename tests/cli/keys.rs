//! No key is wrong, whichever of a question's wordings and options the teacher goes on to choose.

use serde::Deserialize;

use crate::{
    documents::{pdf, set},
    scratch::{Outcome, Scratch},
};

#[derive(Debug, Default, Deserialize)]
struct Quiz {
    questions: Vec<Question>,
    notices: Vec<String>,
}

#[derive(Debug, Deserialize)]
struct Question {
    #[serde(flatten)]
    shown: Wording,
    sentence: String,
    distractors: Vec<String>,
    accepted: Vec<String>,
    #[serde(default)]
    other_distractors: Vec<String>,
    #[serde(default)]
    other_wordings: Vec<Wording>,
}

#[derive(Debug, Deserialize)]
struct Wording {
    kind: String,
    question: String,
    answer: String,
}

impl Question {
    fn wordings(&self, kind: &'static str) -> impl Iterator<Item = &Wording> {
        [&self.shown]
            .into_iter()
            .chain(&self.other_wordings)
            .filter(move |wording| wording.kind == kind)
    }

    fn options(&self) -> Vec<String> {
        self.distractors
            .iter()
            .chain(&self.other_distractors)
            .map(|option| option.to_lowercase())
            .collect()
    }
}

impl Quiz {
    fn claims(&self, key: &str) -> Vec<&str> {
        let all = self.questions.iter().flat_map(|question| question.wordings("true-false"));
        let mut claims = Vec::from_iter(
            all.filter(|claim| claim.answer == key).map(|claim| claim.question.as_str()),
        );
        claims.sort_unstable();
        claims.dedup();
        claims
    }

    /// Returns the false claims that do more than deny their sentence.
    fn swaps(&self) -> Vec<&str> {
        self.claims("False").into_iter().filter(|claim| !claim.contains(" not ")).collect()
    }
}

/// A reading that gives no question fails, and its message stands for the notices.
fn generate(file: &str, contents: &[u8], flags: &[&str]) -> Quiz {
    let scratch = Scratch::new();
    scratch.write(file, contents);
    let outcome = Outcome::of(
        scratch.command(&format!("generate {file} --device cpu --format json")).args(flags),
    );
    match outcome.code {
        Some(1) => Quiz { notices: vec![outcome.stderr], ..Quiz::default() },
        _ => serde_json::from_str(&outcome.succeeded().stdout).unwrap(),
    }
}

fn made(text: &str, kind: &str) -> Quiz {
    generate("reading.txt", text.as_bytes(), &["--kinds", kind])
}

/// Returns one question for each of `answers`, from a reading with a paragraph for each of
/// `sentences`.
fn asked(sentences: &[&str], answers: &[&str]) -> Vec<Question> {
    let flags = Vec::from_iter(answers.iter().flat_map(|answer| ["--answer", answer]));
    let questions = generate("reading.txt", sentences.join("\n\n").as_bytes(), &flags).questions;
    assert_eq!(questions.len(), answers.len(), "{questions:?}");
    questions
}

#[test]
fn a_bounded_number_is_false_only_on_its_other_side() {
    for (text, contradiction) in [
        (
            "Mount Kenya is more than 5,000 metres high.",
            "Mount Kenya is less than 5,000 metres high.",
        ),
        (
            "An adult elephant weighs at least 3,000 kilograms.",
            "An adult elephant weighs less than 3,000 kilograms.",
        ),
        ("The Second World War ended after 1940.", "The Second World War ended before 1940."),
        (
            "Fewer than 500 right whales remain in the Atlantic.",
            "More than 500 right whales remain in the Atlantic.",
        ),
    ] {
        let quiz = made(text, "true-false");
        assert_eq!([quiz.claims("True"), quiz.swaps()], [[text], [contradiction]]);
    }
}

#[test]
fn a_bounded_number_has_no_wrong_options_and_no_false_claim_with_another_number() {
    let cases = [
        ("Mount Kenya is more than 5,000 metres high.", "5,000 metres"),
        ("Fewer than 500 right whales remain in the Atlantic.", "Fewer than 500"),
        ("The ferry carries up to 300 passengers.", "300"),
        ("The mill has been closed since 1952.", "1952"),
        ("The siege lasted between 20 and 30 days.", "between 20 and 30 days"),
        ("Voters must be 18 or older.", "18"),
        ("The lake is under 12 metres deep.", "12 metres"),
    ];
    let digits = |text: &str| text.replace(|letter: char| !letter.is_ascii_digit(), "");
    for question in asked(&cases.map(|case| case.0), &cases.map(|case| case.1)) {
        assert!(question.options().is_empty(), "{question:?}");
        let claims =
            Vec::from_iter(question.wordings("true-false").map(|claim| digits(&claim.question)));
        assert!(
            !claims.is_empty() && claims.iter().all(|it| *it == digits(&question.sentence)),
            "{question:?}"
        );
    }
}

#[test]
fn a_key_or_its_question_keeps_the_qualifier() {
    for (text, qualifier, number) in [
        ("The Second World War ended after 1940.", "after", "1940"),
        ("The Great Pyramid was built before 2000 BC.", "before", "2000"),
        ("Ilsa Varn owned at least 40 looms.", "at least", "40"),
    ] {
        let mut questions = made(text, "short-answer").questions;
        assert!(!questions.is_empty(), "{text}");
        questions.extend(asked(&[text], &[number]));
        for wording in
            questions.iter().flat_map(|it| [&it.shown].into_iter().chain(&it.other_wordings))
        {
            let shown = format!("{} {}", wording.question, wording.answer).to_lowercase();
            assert!(
                wording.answer == "False" || !shown.contains(number) || shown.contains(qualifier),
                "{shown}"
            );
        }
    }
}

#[test]
fn a_swapped_term_that_may_be_true_is_never_keyed_false() {
    for (text, contradictions) in [
        (
            "Energy is an issue in the city. Waste is an issue too. Congestion in the city is terrible.",
            &[][..],
        ),
        ("Copper conducts electricity. Silver conducts electricity. Gold is a metal.", &[]),
        ("Whales are not fish. Penguins swim in the ocean.", &["Whales are fish."]),
        ("Spain traded with Portugal. France imported wine and wool.", &[]),
    ] {
        let quiz = made(text, "true-false");
        assert!(!quiz.claims("True").is_empty() && !quiz.claims("False").is_empty(), "{text}");
        assert!(quiz.swaps().iter().all(|claim| contradictions.contains(claim)), "{quiz:?}");
        let is_plain_denial =
            |claim: &&str| text.contains(claim.split(' ').next().unwrap()) && !text.contains(claim);
        assert!(quiz.claims("False").iter().all(is_plain_denial), "{quiz:?}");
    }
}

#[test]
fn one_member_of_a_class_rules_out_no_other() {
    let sentences =
        ["Gold is a metal.", "Mammals such as the otter can swim.", "Whales are not fish."];
    for question in asked(&sentences, &["Gold", "the otter", "Whales"]) {
        assert!(question.options().is_empty(), "{question:?}");
    }
}

#[test]
fn a_question_keeps_its_denial_or_is_not_asked() {
    let cases = [
        ("It is not true that Columbus discovered Australia in 1492.", "Columbus", "not"),
        ("Historians deny that Nero burned Rome.", "Nero", "den"),
        ("The Senate did not ratify the Treaty of Versailles in 1919.", "The Senate", "not"),
        ("Neither Spain nor Sweden fought in World War I.", "World War I", "neither"),
        ("Napoleon failed to conquer Russia in 1812.", "Napoleon", "fail"),
        ("Ada Varn never visited Belmor.", "Belmor", "never"),
    ];
    let chosen = made(&cases.map(|case| case.0).join("\n\n"), "short-answer").questions;
    assert!(!chosen.is_empty());
    let mut wordings_seen = 0;
    for question in
        chosen.iter().chain(&asked(&cases.map(|case| case.0), &cases.map(|case| case.1)))
    {
        let denial = cases.iter().find(|case| case.0 == question.sentence).unwrap().2;
        for wording in question.wordings("short-answer") {
            let shown = format!("{} {}", wording.question, wording.answer).to_lowercase();
            assert!([denial, "not", "n't"].iter().any(|word| shown.contains(word)), "{shown}");
            wordings_seen += 1;
        }
    }
    assert!(wordings_seen >= cases.len(), "{wordings_seen}");
}

#[test]
fn a_myth_or_an_exercise_is_skipped_with_a_notice() {
    for (text, untrue, cause) in [
        ("Myth: Humans use only 10 percent of their brains.", "10 percent", "false"),
        (
            "The Great Wall of China is visible from the Moon. That claim is false.",
            "Great Wall",
            "false",
        ),
        (
            "Ptolemy taught a mistaken model. The Sun orbits the Earth once a day. Copernicus later proved this model wrong.",
            "Sun orbits",
            "false",
        ),
        ("True or false?\n\n1. The human heart has six chambers.", "six chambers", "exercise"),
        (
            "1. Why do we have seasons?\n\nA) Summer happens when the Earth is closest to the Sun.\n\nB) The axis of the Earth is tilted.",
            "Earth",
            "exercise",
        ),
    ] {
        // The sound sentence shows that the rest was passed over, and that the run did not just
        // fail.
        let text = format!("Ilsa Varn founded the guild in 1604.\n\n{text}");
        let quiz = made(&text, "true-false,short-answer,multiple-choice,fill-in");
        assert!(!quiz.questions.is_empty(), "{quiz:?}");
        assert!(
            quiz.questions.iter().all(|question| !question.sentence.contains(untrue)),
            "{quiz:?}"
        );
        assert!(
            quiz.notices.iter().any(|notice| notice.contains(cause) && notice.contains(untrue)),
            "{quiz:?}"
        );
    }
    let question =
        &asked(&["Myth: Humans use only 10 percent of their brains."], &["10 percent"])[0];
    assert!(
        question.wordings("true-false").next().is_none() && question.options().is_empty(),
        "{question:?}"
    );
}

#[test]
fn pages_that_start_after_the_heading_of_their_exercises_are_skipped_too() {
    let page = |lines: &[(&str, u32, &str)]| {
        (0..)
            .zip(lines)
            .map(|(at, (font, size, text))| set(72, 700 - 40 * at, font, *size, text))
            .collect::<String>()
    };
    let book = pdf(&[
        page(&[
            ("R", 12, "Ilsa Varn founded the guild in 1604."),
            ("B", 16, "Exercises"),
            ("R", 12, "1. Explain why it fell."),
        ]),
        page(&[
            ("R", 12, "2. Oren Pike owns nine kilns in Belmor."),
            ("R", 12, "3. The town of Tarn has forty mills."),
        ]),
    ]);
    let quiz = generate("book.pdf", &book, &["--pages", "2"]);
    assert!(quiz.questions.is_empty() && quiz.notices.concat().contains("exercises"), "{quiz:?}");
}

#[test]
fn no_wrong_option_is_another_name_for_the_key() {
    let twain = "Samuel Clemens grew up in Missouri. He took the pen name Mark Twain in 1863. Mark Twain wrote Tom Sawyer. \
                 His friend William Howells edited a magazine.";
    let augustus =
        "Octavian later took the name Augustus. Augustus became the first emperor of Rome.";
    let matrices = "A Hermitian matrix is a square matrix that equals its own conjugate transpose. Hermitian matrices are \
                    named after Charles Hermite. Hermitian matrices have real eigenvalues. The determinant is a real number.";
    for (text, names) in [
        (twain, ["clemens", "twain"]),
        (augustus, ["octavian", "augustus"]),
        (matrices, ["hermitian matri"; 2]),
    ] {
        let questions = made(text, "multiple-choice").questions;
        assert!(!questions.is_empty(), "{text}");
        for question in questions {
            let all = [question.options(), vec![question.shown.answer.to_lowercase()]].concat();
            let named = all.iter().filter(|option| names.iter().any(|name| option.contains(name)));
            assert!(named.count() <= 1, "{all:?}");
        }
    }
    let options = asked(&[twain], &["Samuel Clemens"])[0].options();
    assert!(
        options.contains(&"william howells".into()) && !options.contains(&"mark twain".into()),
        "{options:?}"
    );
}

#[test]
fn no_wrong_option_is_the_key_in_other_words() {
    let sentences = [
        "Lizards bask to raise their body temperature. Feathers trap body heat. Whales store thick blubber.",
        "Oren Pike won the debate in Belmor. The senator then left. Ilsa Varn lost the vote.",
    ];
    let options = Vec::from_iter(
        asked(&sentences, &["body temperature", "Oren Pike"]).iter().flat_map(Question::options),
    );
    assert!(options.contains(&"ilsa varn".into()), "{options:?}");
    assert!(
        !options.iter().any(|option| option.contains("body heat") || option.contains("senator")),
        "{options:?}"
    );
}

#[test]
fn only_forms_that_mean_the_key_are_accepted() {
    let sentences = [
        "The bill was written by Robert Wagner (NY) in 1935.",
        "Theodore Roosevelt built the Panama Canal. Franklin Roosevelt created the New Deal.",
        "Mao Zedong founded the republic in 1949.",
        "Cells store their genes in deoxyribonucleic acid (DNA).",
    ];
    let answers = [
        "Robert Wagner",
        "Theodore Roosevelt",
        "Franklin Roosevelt",
        "Mao Zedong",
        "deoxyribonucleic acid",
    ];
    let accepted =
        Vec::from_iter(asked(&sentences, &answers).into_iter().map(|question| question.accepted));
    assert_eq!(accepted, [&["Wagner"][..], &[], &[], &["Mao"], &["DNA"]]);
}

#[test]
fn a_gap_takes_a_whole_number() {
    for (text, number) in [
        ("A virus is about 10⁻⁷ metres wide.", "10⁻⁷"),
        ("One mole has 6.02 × 10²³ atoms.", "6.02 × 10²³"),
    ] {
        let questions = made(text, "fill-in").questions;
        assert!(!questions.is_empty(), "{text}");
        for Wording { question, answer, .. } in questions.iter().map(|it| &it.shown) {
            assert!(question.contains(number) || answer.contains(number), "{question} {answer}");
        }
    }
}

#[test]
fn a_thing_is_asked_for_with_what() {
    let sentences =
        ["The Articles created an alliance of states.", "The storm destroyed the harbour in 1822."];
    for question in asked(&sentences, &["The Articles", "The storm"]) {
        assert!(question.shown.question.starts_with("What "), "{question:?}");
        assert_eq!(question.shown.kind, "short-answer");
        assert!(
            question.wordings("short-answer").all(|it| !it.question.starts_with("Who")),
            "{question:?}"
        );
    }
}

#[test]
fn plain_english_is_asked_about_and_a_foreign_sentence_is_quoted() {
    for text in ["A squid has ten limbs.", "An axolotl has six feathery gills."] {
        let quiz = made(text, "short-answer");
        assert!(
            !quiz.questions.is_empty() && !quiz.notices.concat().contains("language"),
            "{quiz:?}"
        );
    }
    let text = "Ilsa Varn founded the guild in 1604. Oren Pike built a kiln in 1790. Los vecinos llevaban allí el trigo cada otoño.";
    assert!(made(text, "short-answer").notices[0].contains("“Los vecinos llevaban"));
}

#[test]
fn a_glossarys_capital_stays_out_of_the_question() {
    let sentences = [
        "Router: A device that forwards packets between networks.",
        "Osmosis: Movement of water through a membrane.",
    ];
    for question in asked(&sentences, &["Router", "Osmosis"]) {
        let wordings =
            Vec::from_iter(question.wordings("short-answer").map(|it| &it.question[1..]));
        assert!(
            !wordings.is_empty() && wordings.iter().all(|it| !it.contains(char::is_uppercase)),
            "{wordings:?}"
        );
    }
}
