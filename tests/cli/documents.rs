//! This module defines small documents of each format, made for the tests.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

pub const HEADING: &str = "How the guild of Tarn began";
pub const PARAGRAPHS: [&[&str]; 2] = [
    &["Ilsa Varn founded the guild in 1604, when", "the river still carried salt to Dunmere."],
    &["Oren Pike built a kiln in 1790. The town", "of Belmor opened a mill in 1822."],
];

pub fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Returns a line of a PDF. The font `B` is bold.
pub fn set(x: u32, y: u32, font: &str, size: u32, text: &str) -> String {
    format!("BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n")
}

pub const PICTURE: &str = "q 600 0 0 780 0 0 cm /Scan Do Q\n";

/// Builds a PDF from each page's drawing commands.
pub fn pdf(pages: &[String]) -> Vec<u8> {
    let stream = |keys: &str, data: &str| {
        format!("<< {keys} /Length {} >>\nstream\n{data}\nendstream", data.len())
    };
    let font = |name: &str| {
        format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>")
    };
    let kids: Vec<String> =
        (0..pages.len()).map(|index| format!("{} 0 R", 6 + 2 * index)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Count {} /Kids [{}] >>", pages.len(), kids.join(" ")),
        font("Helvetica"),
        font("Helvetica-Bold"),
        stream(
            "/Type /XObject /Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8",
            "x",
        ),
    ];
    for page in pages {
        let resources = "<< /Font << /R 3 0 R /B 4 0 R >> /XObject << /Scan 5 0 R >> >>";
        let contents = objects.len() + 2;
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources {resources} /Contents {contents} 0 R >>"
        ));
        objects.push(stream("", page));
    }
    let mut file = String::from("%PDF-1.4\n");
    let mut table = String::from("0000000000 65535 f \n");
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let size = objects.len() + 1;
    let start = file.len();
    format!("{file}xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n").into()
}

pub fn docx(body: &str, change: &mut dyn FnMut(String) -> Vec<u8>) -> Vec<u8> {
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    zip(&[(
        "word/document.xml",
        &change(format!(
            r#"<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>"#
        )),
    )])
}

/// Returns the heading and the paragraphs in every format, by file name. `change` gets each one's
/// main text.
pub fn in_every_format(change: &mut dyn FnMut(String) -> Vec<u8>) -> Vec<(&'static str, Vec<u8>)> {
    let each = |before: &str, wrap: &str, after: &str| {
        PARAGRAPHS.map(|lines| format!("{before}{}{after}", lines.join(wrap))).concat()
    };
    let with_heading =
        |before: &str, after: &str| format!("{before}{HEADING}{after}{}", each(before, " ", after));
    let html = format!(
        r#"<html xmlns="http://www.w3.org/1999/xhtml"><body><h1>{HEADING}</h1>{}</body></html>"#,
        each("<p>", "\n", "</p>")
    );
    let cues = |mark: char| {
        let cue = |(number, line)| {
            format!(
                "{number}\n00:00:0{number}{mark}000 --> 00:00:0{number}{mark}900\n<i>{line}</i>\n\n"
            )
        };
        (1..).zip(PARAGRAPHS.concat()).map(cue).collect::<String>()
    };
    let lines = [700, 686, 660, 646]
        .into_iter()
        .zip(PARAGRAPHS.concat())
        .map(|(y, line)| set(72, y, "R", 12, line));
    let page = set(72, 730, "B", 16, HEADING) + &lines.collect::<String>();
    let (open, office) =
        ("urn:oasis:names:tc:opendocument:xmlns", "http://schemas.openxmlformats.org");
    let odt = format!(
        r#"<o:document-content xmlns:o="{open}:office:1.0" xmlns:text="{open}:text:1.0"><o:body><o:text>{}</o:text></o:body></o:document-content>"#,
        with_heading("<text:p>", "</text:p>")
    );
    let spaces = format!(
        r#"xmlns:p="{office}/presentationml/2006/main" xmlns:a="{office}/drawingml/2006/main" xmlns:r="{office}/officeDocument/2006/relationships""#
    );
    let slide = format!(
        "<p:sld {spaces}><p:cSld><p:spTree><p:sp><p:txBody>{}</p:txBody></p:sp></p:spTree></p:cSld></p:sld>",
        with_heading("<a:p><a:r><a:t>", "</a:t></a:r></a:p>")
    );
    let deck = format!(
        r#"<p:presentation {spaces}><p:sldIdLst><p:sldId id="256" r:id="a"/></p:sldIdLst></p:presentation>"#
    );
    let links = format!(
        r#"<Relationships xmlns="{office}/package/2006/relationships"><Relationship Id="a" Type="{office}/officeDocument/2006/relationships/slide" Target="slide.xml"/></Relationships>"#
    );
    let book =
        br#"<package><manifest><item id="a" href="a.xhtml"/></manifest><spine><itemref idref="a"/></spine></package>"#;
    let container =
        br#"<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>"#;
    vec![
        ("a.txt", change(format!("{HEADING}\n{}", each("\n", "\n", "\n")))),
        ("a.md", change(format!("# {HEADING}\n{}", each("\n", "\n", "\n")))),
        ("a.HTML", change(html.clone())),
        ("a.pdf", pdf(&[String::from_utf8_lossy(&change(page)).into()])),
        ("a.docx", docx(&with_heading("<w:p><w:r><w:t>", "</w:t></w:r></w:p>"), change)),
        (
            "a.odt",
            zip(&[
                ("mimetype", b"application/vnd.oasis.opendocument.text"),
                ("content.xml", &change(odt)),
            ]),
        ),
        (
            "a.pptx",
            zip(&[
                ("ppt/presentation.xml", deck.as_bytes()),
                ("ppt/_rels/presentation.xml.rels", links.as_bytes()),
                ("ppt/slide.xml", &change(slide)),
            ]),
        ),
        (
            "a.epub",
            zip(&[
                ("mimetype", b"application/epub+zip"),
                ("META-INF/container.xml", container),
                ("book.opf", book),
                ("a.xhtml", &change(html)),
            ]),
        ),
        ("a.srt", change(cues(','))),
        ("a.vtt", change(format!("WEBVTT\n\n{}", cues('.')))),
    ]
}
