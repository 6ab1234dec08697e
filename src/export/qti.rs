//! This module writes QTI 1.2, in the dialect that Canvas imports.

use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{FileResult, wording::as_html_in_xml};
use crate::quiz::{Kind, Question, Quiz, versions::hash};

pub fn write(quiz: &Quiz) -> FileResult {
    // Canvas overwrites what it has imported under the same identifier, so only the same quiz may
    // have it.
    let id = format!("askwright_{:08x}", hash(quiz.to_json().bytes()));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, xml) in [
        ("imsmanifest.xml".into(), manifest(&id)),
        (format!("{id}/{id}.xml"), assessment(quiz, &id)),
        (format!("{id}/assessment_meta.xml"), settings(quiz, &id)),
    ] {
        archive.start_file(path, SimpleFileOptions::default())?;
        write!(archive, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{xml}\n")?;
    }
    Ok(archive.finish()?.into_inner())
}

fn manifest(id: &str) -> String {
    format!(
        r#"<manifest identifier="{id}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
  <metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
  <organizations/>
  <resources>
    <resource identifier="{id}" type="imsqti_xmlv1p2">
      <file href="{id}/{id}.xml"/>
      <dependency identifierref="{id}_meta"/>
    </resource>
    <resource identifier="{id}_meta" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{id}/assessment_meta.xml">
      <file href="{id}/assessment_meta.xml"/>
    </resource>
  </resources>
</manifest>"#
    )
}

fn settings(quiz: &Quiz, id: &str) -> String {
    let title = escape(quiz.heading());
    let description = as_html_in_xml(&quiz.instructions);
    let points = quiz.points();
    format!(
        r#"<quiz identifier="{id}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{title}</title>
  <description>{description}</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{points}</points_possible>
  <shuffle_answers>false</shuffle_answers>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>"#
    )
}

fn assessment(quiz: &Quiz, id: &str) -> String {
    let title = escape(quiz.heading());
    let items: String =
        (1..).zip(&quiz.questions).map(|(number, question)| item(question, number, id)).collect();
    format!(
        r#"<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{id}" title="{title}">
    <section ident="root_section">{items}
    </section>
  </assessment>
</questestinterop>"#
    )
}

fn item(question: &Question, number: usize, quiz_id: &str) -> String {
    let kind = match question.kind {
        Kind::MultipleChoice => "multiple_choice_question",
        Kind::TrueFalse => "true_false_question",
        Kind::ShortAnswer | Kind::FillIn => "short_answer_question",
        Kind::Open => "essay_question",
    };
    let field = |label: &str, entry: &str| {
        format!(
            "<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
        )
    };
    let fields =
        field("question_type", kind) + &field("points_possible", &question.points.to_string());
    let stem = html(&question.question);
    let (response, marking) = response_and_marking(question, number);
    let afterword = Some(question.afterword()).filter(|text| !text.is_empty());
    let showing = afterword.as_ref().map_or("", |_| {
        r#"<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>"#
    });
    let feedback = afterword.map_or(String::new(), |text| {
        format!(
            r#"<itemfeedback ident="general_fb"><flow_mat>{}</flow_mat></itemfeedback>"#,
            html(&text)
        )
    });
    format!(
        r#"
      <item ident="{quiz_id}_{number}" title="Question {number}">
        <itemmetadata><qtimetadata>{fields}</qtimetadata></itemmetadata>
        <presentation>{stem}{response}</presentation>
        <resprocessing>
          <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
          {showing}{marking}
        </resprocessing>{feedback}
      </item>"#
    )
}

fn response_and_marking(question: &Question, number: usize) -> (String, String) {
    let right_if = |responses: Vec<String>| {
        let tests = responses
            .iter()
            .map(|it| format!(r#"<varequal respident="response1">{}</varequal>"#, escape(it)));
        format!(
            r#"<respcondition continue="No"><conditionvar>{}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>"#,
            tests.collect::<String>()
        )
    };
    let Some(right) = question.right_place() else {
        let response = r#"<response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>"#;
        let by_hand =
            r#"<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>"#;
        return (
            response.into(),
            if question.kind == Kind::Open {
                by_hand.into()
            } else {
                right_if(question.typed_answers())
            },
        );
    };
    let option_id = |place: usize| format!("{number}{place:03}");
    let labels = question.options(0).into_iter().enumerate().map(|(place, option)| {
        format!(
            r#"<response_label ident="{}">{}</response_label>"#,
            option_id(place),
            option_material(option.text)
        )
    });
    let labels: String = labels.collect();
    let response = format!(
        r#"<response_lid ident="response1" rcardinality="Single"><render_choice>{labels}</render_choice></response_lid>"#
    );
    (response, right_if(vec![option_id(right)]))
}

/// New Quizzes may take even a plain option for HTML, so only one that reads the same either way is
/// written plain. Classic Quizzes shows both forms rightly, but drops the entities from the plain
/// copy that it keeps of HTML.
fn option_material(text: &str) -> String {
    if text.contains(['<', '&']) {
        return html(text);
    }
    format!(r#"<material><mattext texttype="text/plain">{}</mattext></material>"#, escape(text))
}

fn html(text: &str) -> String {
    format!(
        r#"<material><mattext texttype="text/html">&lt;p&gt;{}&lt;/p&gt;</mattext></material>"#,
        as_html_in_xml(text)
    )
}
