//! This module draws `curves.svg`, a run's loss and dev scores, from its log.

use std::{error::Error, ops::Range};

use plotters::{coord::Shift, prelude::*};
use serde_json::Value;

type Curve<'a> = (&'a str, Vec<(f64, f64)>);

const SIZE: (u32, u32) = (1000, 400);
const MAX_POINTS: usize = 500;
/// These are Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
/// These scores are a generator's, the classifier's, then the tagger's. A run has only some.
const DEV_SCORES: [&str; 7] = ["bleu4", "reward", "accuracy", "pos", "uas", "las", "entity_f1"];

pub fn draw(lines: &[Value]) -> String {
    let curve = |name, pointer: &str| {
        let points = lines
            .iter()
            .filter_map(|line| Some((line["step"].as_f64()?, line.pointer(pointer)?.as_f64()?)));
        (name, thinned(points.collect()))
    };
    let mut dev: Vec<Curve> = DEV_SCORES.map(|name| curve(name, &format!("/dev/{name}"))).into();
    dev.retain(|(_, points)| !points.is_empty());
    let steps = lines.last().and_then(|line| line["step"].as_f64()).unwrap_or(1.0);

    let mut svg = String::new();
    let mut fill = || -> Result<(), Box<dyn Error>> {
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let (left, right) = page.split_horizontally(SIZE.0 / 2);
        panel(&left, "Training loss for each word", steps, &[curve("loss", "/loss")])?;
        panel(&right, "Score on dev", steps, &dev)?;
        Ok(page.present()?)
    };
    fill().expect("drawing into a string");
    svg
}

/// Returns the means of neighbours, so that a long run's picture stays small.
fn thinned(points: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    let mean = |group: &[(f64, f64)]| {
        let (steps, values) =
            group.iter().fold((0.0, 0.0), |total, point| (total.0 + point.0, total.1 + point.1));
        (steps / group.len() as f64, values / group.len() as f64)
    };
    points.chunks(points.len().div_ceil(MAX_POINTS).max(1)).map(mean).collect()
}

fn value_range(curves: &[Curve]) -> Range<f64> {
    let values = || curves.iter().flat_map(|(_, points)| points).map(|point| point.1);
    let least = values().reduce(f64::min).unwrap_or(0.0);
    let most = values().reduce(f64::max).unwrap_or(1.0);
    let margin = 0.08 * (most - least) + 0.01 * most.abs().max(1.0);
    least - margin..most + margin
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    title: &str,
    steps: f64,
    curves: &[Curve],
) -> Result<(), Box<dyn Error>> {
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(52)
        .build_cartesian_2d(0.0..1.02 * steps, value_range(curves))?;
    chart
        .configure_mesh()
        .x_desc("Step")
        .x_labels(6)
        .x_label_formatter(&|step| format!("{step:.0}"))
        .label_style(("sans-serif", 15))
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .draw()?;
    for ((name, points), colour) in curves.iter().zip(COLOURS) {
        let line = LineSeries::new(points.clone(), colour.filled().stroke_width(2));
        let key = move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2));
        chart
            .draw_series(line.point_size(if points.len() < 40 { 3 } else { 0 }))?
            .label(*name)
            .legend(key);
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend.position(SeriesLabelPosition::MiddleRight).label_font(("sans-serif", 15)).draw()?)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_run_of_any_length_gets_a_small_picture_of_the_scores_that_it_has() {
        for steps in [1, 100_000] {
            let mut lines: Vec<_> =
                (1..=steps).map(|step| json!({"step": step, "loss": 9.0 / step as f64})).collect();
            assert!(!draw(&lines).contains("bleu4"));
            lines.push(json!({"step": steps, "dev": {"bleu4": 0.0}}));
            let svg = draw(&lines);
            assert!(
                svg.contains("bleu4")
                    && !svg.contains("uas")
                    && svg.ends_with("</svg>\n")
                    && svg.len() < 50_000
            );
        }
    }
}
