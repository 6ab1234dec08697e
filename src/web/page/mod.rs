//! The page. It links no model, so it is usable at once.

mod connection;
mod explanation;
mod header;
mod questions;
mod reading;
mod state;

use leptos::prelude::*;

use self::{connection::Connection, header::Header, questions::QuestionsPane, reading::ReadingPane, state::Workbench};

pub fn run_page() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let bench = Workbench::default();
    let connection = Connection::open(bench);
    view! {
        <Header bench />
        <main>
            <ReadingPane bench connection />
            <QuestionsPane bench connection />
        </main>
    }
}
