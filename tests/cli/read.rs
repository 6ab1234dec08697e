use fastrand::Rng;
use lopdf::{Object, dictionary};
use serde_json::Value;

use crate::{
    documents::{HEADING, PARAGRAPHS, PICTURE, docx, in_every_format, pdf, set, zip},
    scratch::{Outcome, Scratch},
};

fn run_on(name: &str, bytes: impl AsRef<[u8]>, arguments: &str) -> Outcome {
    let scratch = Scratch::new();
    scratch.write(name, bytes);
    scratch.run(&arguments.replace("FILE", name))
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    run_on(name, bytes, "read FILE")
}

#[test]
fn every_format_with_any_line_ends_gives_the_same_text() {
    let [first, second] = PARAGRAPHS.map(|lines| lines.join(" "));
    for line_end in ["\n", "\r\n", "\r"] {
        for (name, bytes) in in_every_format(&mut |text| text.replace('\n', line_end).into()) {
            let is_spoken = name.ends_with("srt") || name.ends_with("vtt");
            let expected = if is_spoken {
                format!("{first} {second}\n")
            } else {
                format!("{HEADING}\n\n{first}\n\n{second}\n")
            };
            assert_eq!(read(name, bytes).succeeded().stdout, expected, "{name} with {line_end:?}");
        }
    }
}

#[test]
fn every_format_gives_the_same_questions() {
    let files = in_every_format(&mut String::into_bytes).into_iter();
    // Subtitles have no heading, and a sentence's worth depends on that.
    let (spoken, written): (Vec<_>, Vec<_>) =
        files.partition(|(name, _)| name.ends_with("srt") || name.ends_with("vtt"));
    for files in [spoken, written] {
        let quizzes = Vec::from_iter(files.into_iter().map(|(name, bytes)| {
            run_on(name, bytes, "generate FILE --count 3 --device cpu").succeeded().stdout
        }));
        assert!(quizzes.len() >= 2 && quizzes[0].contains("\n3. "), "{quizzes:#?}");
        assert!(quizzes.iter().all(|quiz| *quiz == quizzes[0]), "{quizzes:#?}");
    }
}

/// Returns three pages in two columns, under a running head.
fn textbook() -> Vec<u8> {
    let page = |number: u32| {
        let column = |x: u32, side: &str| {
            let line = |row: u32| {
                set(
                    x,
                    700 - 14 * row,
                    "R",
                    11,
                    &format!("the {side} barge took salt on day {number}{row:02} and then"),
                )
            };
            (0..20).map(line).collect::<String>()
        };
        let head = set(72, 750, "R", 9, &format!("Rivers of Tarn {}", 70 + number))
            + &set(300, 40, "R", 9, &number.to_string());
        head + &column(60, "left")
            + &column(330, "last")
            + &set(60, 380, "R", 9, "Figure 2. A barge.")
            + &set(60, 90, "R", 8, "1 Some say wool.")
    };
    pdf(&[1, 2, 3].map(page))
}

#[test]
fn a_pdf_is_read_column_by_column_without_its_furniture() {
    let column = |page: u32, side: &'static str| {
        (0..20).map(move |row| format!("the {side} barge took salt on day {page}{row:02} and then"))
    };
    let prose = |pages: &[u32]| {
        pages
            .iter()
            .flat_map(|&page| column(page, "left").chain(column(page, "last")))
            .collect::<Vec<_>>()
            .join(" ")
            + "\n"
    };
    assert_eq!(read("a.pdf", textbook()).succeeded().stdout, prose(&[1, 2, 3]));
    assert_eq!(run_on("a.pdf", textbook(), "read FILE --pages 2").succeeded().stdout, prose(&[2]));
    run_on("a.pdf", textbook(), "read FILE --pages 2-4").failed(1, &["no page 4", "has 3"]);
}

#[test]
fn a_scanned_page_is_named_and_questions_know_their_pages() {
    let file =
        pdf(&[PICTURE.into(), set(72, 700, "R", 12, "Ilsa Varn founded the guild in 1604.")]);
    let outcome =
        run_on("a.pdf", file, "generate FILE --answer 1604 --device cpu --format json").succeeded();
    assert!(
        outcome.stderr.contains("Page 1 is a scan") && outcome.stderr.contains("OCR"),
        "{}",
        outcome.stderr
    );
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap()["questions"][0]["page"], 2);
    read("a.pdf", pdf(&[PICTURE.into(), PICTURE.into()]))
        .failed(1, &["a.pdf", "pages 1–2", "scan", "OCR"]);
}

#[test]
fn a_scan_is_read_once_ocr_has_laid_text_over_it() {
    let lines = [700, 686]
        .into_iter()
        .zip(PARAGRAPHS[0])
        .map(|(y, line)| set(72, y, "R", 12, line).replace("BT", "BT 3 Tr"));
    let outcome =
        read("a.pdf", pdf(&[PICTURE.to_string() + &lines.collect::<String>()])).succeeded();
    assert_eq!((outcome.stdout.trim(), &*outcome.stderr), (&*PARAGRAPHS[0].join(" "), ""));
}

#[test]
fn a_locked_pdf_needs_its_password() {
    let file = include_bytes!("../fixtures/locked.pdf");
    read("a.pdf", file).failed(1, &["locked", "--password"]);
    run_on("a.pdf", file, "read FILE --password pepper").failed(1, &["not its password"]);
    assert_eq!(
        run_on("a.pdf", file, "read FILE --password salt").succeeded().stdout,
        "Ilsa Varn founded the guild in 1604.\n"
    );
}

#[test]
fn word_keeps_powers_and_bold_terms_but_not_deleted_text() {
    let run = |style: &str, text: &str| {
        format!(r#"<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#)
    };
    let deleted = "<w:del><w:r><w:delText>never </w:delText></w:r></w:del>";
    let runs = [
        run("", "A bed of "),
        run("<w:b/>", "loam"),
        deleted.into(),
        run("<w:strike/>", " once"),
        run("", " covers 10"),
        run(r#"<w:vertAlign w:val="superscript"/>"#, "2"),
        run("", " m."),
    ];
    let outcome =
        read("a.docx", docx(&format!("<w:p>{}</w:p>", runs.concat()), &mut String::into_bytes))
            .succeeded();
    assert_eq!(
        (&*outcome.stdout, &*outcome.stderr),
        ("A bed of loam covers 10² m.\n", "Key terms: loam\n")
    );
}

#[test]
fn a_web_page_loses_its_menus_and_keeps_its_lists_and_tables() {
    let page = r##"<!doctype html><nav><a href="/">Home</a></nav><div class="sidebar"><a href="/a">Shop</a> <a href="/b">Log in</a></div>
        <article><h1>Soils</h1><p>Loam holds water well, and gives off CO<sub>2</sub> as it warms.<sup><a href="#1">1</a></sup></p>
        <figure><figcaption>A pit</figcaption></figure><ul><li>clay<li>silt</ul><table><tr><th>Sand<td>40%</table></article>"##;
    let expected = "Soils\n\nLoam holds water well, and gives off CO₂ as it warms.\n\n• clay\n• silt\n\nSand | 40%\n";
    assert_eq!(read("saved", page).succeeded().stdout, expected);
}

#[test]
fn chapters_are_listed_and_chosen() {
    let book = "# Soils\n## Loam\nIt holds water.\n### Uses\nIt grows rye.\n## Clay\nIt cracks.\n";
    assert_eq!(
        run_on("a.md", book, "read FILE --contents").succeeded().stdout,
        "1\tLoam\n2\tClay\n"
    );
    assert_eq!(
        run_on("a.md", book, "read FILE --chapters 1").succeeded().stdout,
        "Loam\n\nIt holds water.\n\nUses\n\nIt grows rye.\n"
    );
    run_on("a.md", book, "read FILE --chapters 3").failed(1, &["no chapter 3"]);
    run_on("a.md", book, "read FILE --pages 1").failed(1, &["only a PDF"]);
}

#[test]
fn a_pdfs_chapters_are_its_bookmarks_unless_they_run_in_a_circle() {
    for (is_circle, expected) in
        [(false, "Pages: 3\n1\tSalt (pages 1-1)\n2\tWool (pages 2-3)\n"), (true, "Pages: 3\n")]
    {
        let mut book = lopdf::Document::load_mem(&textbook()).unwrap();
        let mut file = Vec::new();
        let pages = book.get_pages();
        let first = book.new_object_id();
        let mark = |title: &str, page: u32, next: Object| {
            dictionary! { "Title" => Object::string_literal(title), "Dest" => vec![pages[&page].into(), "Fit".into()], "Next" => next }
        };
        let second =
            book.add_object(mark("Wool", 2, if is_circle { first.into() } else { Object::Null }));
        book.set_object(first, mark("Salt", 1, second.into()));
        book.catalog_mut().unwrap().set("Outlines", dictionary! { "First" => first });
        book.save_to(&mut file).unwrap();
        assert_eq!(run_on("a.pdf", file, "read FILE --contents").succeeded().stdout, expected);
    }
}

#[test]
fn only_a_textbooks_prose_is_asked_about() {
    let page = "4.2 Soils\nKey terms\n• loam\n• silt\nLoam holds water well.[12]\nFigure 3\nPage 71\n1. Why does clay crack?";
    for text in
        [page, &format!("{page}\n\nExercises\n1. Oren Pike built a kiln in 1790. Explain why.")]
    {
        let questions = crate::scratch::quiz(text, &[], Some(5)).questions;
        assert!(
            !questions.is_empty()
                && questions.iter().all(|it| it.sentence == "Loam holds water well."),
            "{questions:?}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    read("photo.txt", b"\x89PNG\r\n\x1a\n").failed(1, &["photo.txt", "picture"]);
    read("a.docx", "Not found").failed(1, &["a.docx", "damaged"]);
    read("a.pdf", &textbook()[..40]).failed(1, &["a.pdf", "damaged"]);
    read("a.pages", zip(&[("Index/Document.iwa", b"\0")]))
        .failed(1, &["a.pages", "Save it as PDF"]);
    read("a.txt", b"\x93Salt\x94").failed(1, &["UTF-8"]);
    read("a.docx", docx("<w:p/>", &mut String::into_bytes)).failed(1, &["no text"]);
}

#[test]
fn what_is_past_a_limit_is_refused_with_the_limit() {
    read("a.html", "<div>".repeat(100_000)).failed(1, &["256 deep"]);
    read("a.md", ">".repeat(5000) + " Salt.").failed(1, &["256 deep"]);
    read("a.docx", docx(&("<w:p>".repeat(5000) + &"</w:p>".repeat(5000)), &mut String::into_bytes))
        .failed(1, &["limit", "256"]);
    read("a.docx", zip(&[("word/document.xml", &vec![b' '; 100_000_001])]))
        .failed(1, &["unpacked", "100 MB"]);
    let mut swollen = lopdf::Document::load_mem(&textbook()).unwrap();
    swollen.add_object(lopdf::Stream::new(lopdf::Dictionary::new(), vec![b' '; 40_000_001]));
    let mut file = Vec::new();
    swollen.compress();
    swollen.save_to(&mut file).unwrap();
    read("a.pdf", file).failed(1, &["unpacked", "40 MB"]);
    read("a.pdf", pdf(&vec![String::new(); 1001])).failed(1, &["1000 pages", "Choose"]);
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("a.pdf")).unwrap().set_len(300_000_001).unwrap();
    scratch.run("read a.pdf").failed(1, &["300 MB"]);
}

#[test]
fn a_cut_or_altered_file_is_read_or_refused() {
    let mut random = Rng::with_seed(8);
    let mut damaged = |mut bytes: Vec<u8>| {
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len();
            let part = start..end.min(start + random.usize(..40));
            match random.u8(..4) {
                0 => bytes.truncate(start),
                1 => drop(bytes.drain(part)),
                2 => drop(bytes.splice(start..start, Vec::from(&bytes[part]))),
                _ => bytes[part].iter_mut().take(2).for_each(|byte| *byte = random.u8(..)),
            }
        }
        bytes
    };
    for _ in 0..15 {
        // A zip's checksum stops most damage before it reaches the parser, so its parts are damaged
        // too.
        let inside = in_every_format(&mut |text| damaged(text.into()));
        let outside = in_every_format(&mut String::into_bytes)
            .into_iter()
            .map(|(name, bytes)| (name, damaged(bytes)));
        for (name, bytes) in inside.into_iter().chain(outside) {
            let Outcome { code, stderr, .. } = read(name, bytes);
            let has_given_up = stderr.contains("took over") || stderr.contains("may be damaged");
            assert!(matches!(code, Some(0 | 1)) && !has_given_up, "{name}: {code:?} {stderr}");
        }
    }
}
