//! This module shows the loss curve.

use leptos::prelude::*;

use crate::teaching::tuning::Curve;

const WIDTH: f32 = 600.0;
const HEIGHT: f32 = 130.0;

#[component]
pub fn CurveView(curve: Curve) -> impl IntoView {
    let training: Vec<(usize, f32)> = (1..).zip(curve.training.iter().copied()).collect();
    let losses = || training.iter().chain(&curve.held_out).map(|&(_, loss)| loss);
    let lowest = 0.9 * losses().fold(f32::MAX, f32::min);
    let highest = 1.05 * losses().fold(f32::EPSILON, f32::max);
    let place = |&(step, loss): &(usize, f32)| {
        [
            WIDTH * step as f32 / curve.most_steps.max(1) as f32,
            HEIGHT * (highest - loss) / (highest - lowest),
        ]
    };
    let line = |points: &[(usize, f32)]| {
        points.iter().map(place).map(|[x, y]| format!("{x:.1},{y:.1} ")).collect::<String>()
    };
    let (&(_, first), best) = curve.held_out.first().zip(curve.held_out.get(curve.best()))?;
    let summary = format!("Loss on held-out examples: {first:.2} at first, {:.2} at best", best.1);
    let [x, y] = place(best);
    Some(view! {
        <figure class="curve">
            <svg viewBox=format!("-6 -6 {} {}", WIDTH + 12.0, HEIGHT + 12.0) role="img" aria-label="Loss curve">
                <path class="axes" d=format!("M0 0V{HEIGHT}H{WIDTH}") />
                <polyline class="taught" points=line(&training) />
                <polyline class="held-out" points=line(&curve.held_out) />
                <circle cx=x cy=y r="4" />
            </svg>
            <figcaption>
                <span class="held-out">{summary}</span>
                <span class="taught">"On the examples it learns from"</span>
                <span>"Lower is closer to your wording."</span>
            </figcaption>
        </figure>
    })
}
