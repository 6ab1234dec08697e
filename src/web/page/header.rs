use leptos::prelude::*;

use super::state::Workbench;
use crate::web::protocol::Models;

#[component]
pub fn Header(bench: Workbench) -> impl IntoView {
    let status = move || match bench.models.get() {
        Models::Starting => view! { <span>"Getting ready…"</span> <progress aria-label="Download" /> }.into_any(),
        Models::Downloading { done, total } => {
            let label =
                format!("Downloading the question writer: {} of {} MB", done / 1_000_000, total.div_ceil(1_000_000));
            view! { <span>{label}</span> <progress aria-label="Download" value=done max=total /> }.into_any()
        }
        Models::CheckingGpu => view! { <span>"Checking the graphics card…"</span> }.into_any(),
        Models::Ready { on_gpu } => {
            view! { <span class="ready">{if on_gpu { "Running on: GPU" } else { "Running on: CPU" }}</span> }.into_any()
        }
        Models::Failed => view! { <span>"Not ready"</span> }.into_any(),
    };
    view! {
        <header class="masthead">
            <h1>"Askwright"</h1>
            <p class="promise">"Questions from any reading. Nothing leaves this device."</p>
            <div class="status">{status}</div>
        </header>
    }
}
