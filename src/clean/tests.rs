use fastrand::Rng;

use super::{plain_text as cleaned, *};

fn phrases<'a>(cleaned: &'a Cleaned, spans: &[Span]) -> Vec<&'a str> {
    spans.iter().map(|span| span.of(&cleaned.text)).collect()
}

#[test]
fn ligatures_and_broken_words_are_mended() {
    for (typed, expected) in [
        (
            "The \u{fb01}rst \u{fb02}ood closed the o\u{fb03}ce in 1931.",
            "The first flood closed the office in 1931.",
        ),
        (
            "Water leaves by evapo-\nration, a well-\nknown process in the\nsalt pans of \
             Mer\u{ad}row.",
            "Water leaves by evaporation, a well-known process in the salt pans of Merrow.",
        ),
        (
            "Both pre-\nand post-war Anglo-\nSaxon sheds had some-\nthing in\u{ad}\nside.",
            "Both pre- and post-war Anglo-Saxon sheds had something inside.",
        ),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(cleaned(&typed.replace('\n', line_end)).text, expected);
        }
    }
}

#[test]
fn clean_text_stays_as_it_is() {
    for text in [
        include_str!("../../www/samples/history.txt"),
        "🌱 Zoë’s pump moves 40\u{a0}litres.",
        "1604",
        "这座桥建于1890年。",
    ] {
        let cleaned = cleaned(text);
        assert_eq!((cleaned.text.as_str(), cleaned.skipped.len()), (text.trim(), 0));
    }
}

#[test]
fn headings_and_lists_stand_apart_and_the_furniture_goes() {
    let cleaned = cleaned(
        "4.2 Soils\nKey terms\n• loam\n• silt\nLoam holds water well in spring.[12]\nFigure \
         3\nPage 71\n1. Why does clay crack?",
    );
    assert_eq!(
        cleaned.text,
        "4.2 Soils\n\nKey terms\n\n• loam\n• silt\n\nLoam holds water well in spring.\n\n1. Why \
         does clay crack?"
    );
    assert_eq!(phrases(&cleaned, &cleaned.key_terms), ["Loam"]);
}

#[test]
fn bullets_that_were_copied_ahead_of_their_items_find_them() {
    assert_eq!(
        cleaned("•\n•\n\nRed\u{a0}clay\nFine silt\n\nLoam is best.").text,
        "• Red clay\n• Fine silt\n\nLoam is best."
    );
}

#[test]
fn a_sentence_runs_on_past_a_running_head_and_knows_its_pages() {
    let body = "the river carried salt to the sea and\n".repeat(9);
    let pages = (71..74).map(|number| format!("Soils of Tarn {number}\n\n{body}"));
    let cleaned = cleaned(&pages.collect::<Vec<_>>().join("\u{c}"));
    assert_eq!(cleaned.text, body.repeat(3).trim().replace('\n', " "));
    let quiz = crate::quiz::Quiz::from(cleaned);
    assert_eq!(
        [0, body.len() + 1, 3 * body.len() - 2].map(|at| quiz.page_at(at)),
        [Some(1), Some(2), Some(3)]
    );
}

#[test]
fn objectives_and_exercises_are_skipped_but_prose_under_a_like_heading_is_not() {
    let objectives = "Learning Objectives\n\nBy the end of this section, you will be able \
        to:\n\n• Describe loam\n• Soil types";
    let exercises =
        "Review Questions\n\n1. Clay cracks in summer. Explain why.\n\n2. Sand drains quickly.";
    let prose = "Problems\n\nThe farms of Tarn had three.\n\n• Floods came each May.";
    let cleaned = cleaned(&format!(
        "{objectives}\n\nLoam holds water.\n\n{exercises}\n\nSilt is fine.\n\n{prose}"
    ));
    assert_eq!(phrases(&cleaned, &cleaned.skipped), [objectives, exercises]);
}

#[test]
fn no_text_leaves_a_span_outside_the_reading() {
    let pieces = [
        "\n",
        "\n\n",
        "\u{c}",
        "-\n",
        "\u{ad}",
        "é",
        "• ",
        "1. ",
        "[1]",
        "²",
        " ",
        "\t",
        "Key terms",
        "Keywords: ",
        "Exercises",
        "loam is here",
        "Page 3",
        "?",
        "İ",
        "7",
    ];
    let mut random = Rng::with_seed(1);
    let mut checked = 0;
    for _ in 0..1000 {
        let text: String =
            (0..random.usize(..30)).map(|_| random.choice(pieces).unwrap()).collect();
        let Cleaned { text: reading, skipped, pages, key_terms } = cleaned(&text);
        let spans = skipped.into_iter().chain(key_terms).chain(pages.into_iter().map(|it| it.span));
        for span in spans {
            assert!(span.is_in(&reading), "{text:?}");
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn each_entry_of_a_typed_glossary_stays_apart_however_long() {
    let entries = [
        "Loam: a rich soil of sand, silt and clay in about equal parts, which holds water well",
        "Water table: the level below which the ground is soaked through",
        "Humus: what is left of dead plants",
    ];
    assert_eq!(cleaned(&entries.join("\n")).text, entries.join("\n\n"));
}
