//! This module is the page. It links no model, so it is usable at once.

mod browser;
mod connection;
mod controls;
mod database;
mod files;
mod header;
mod library;
mod making;
mod my_model;
mod preferences;
mod print;
mod questions;
mod reading;
mod route;
mod speed;
mod state;
mod trying;
mod undoing;
mod workers;

use leptos::prelude::*;

use self::{
    connection::Connection,
    header::{Header, Toast},
    library::{Library, LibraryView, StorageAlerts},
    making::Maker,
    my_model::{MyModel, MyModelView, Training},
    print::PrintView,
    questions::QuestionsPane,
    reading::ReadingPane,
    route::Route,
    state::Workbench,
    trying::TryView,
};

pub fn run_page() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let workbench = Workbench::new();
    let my_model = MyModel::open(workbench);
    let library = Library::open(workbench, my_model);
    let connection = Connection::open(workbench, my_model);
    let training = Training::open(my_model);
    let maker = Maker { workbench, library, connection, my_model };
    files::prefetch();
    route::follow_address(workbench);
    undoing::listen(workbench);
    let route = Memo::new(move |_| workbench.route.get());
    view! {
        <Header workbench library />
        <main>
            <StorageAlerts library />
            // Only hidden, so that the teacher comes back to the same place.
            <div class="workbench" hidden=move || route.get() != Route::Review>
                <ReadingPane maker />
                <QuestionsPane maker />
            </div>
            {move || match route.get() {
                Route::Review => ().into_any(),
                Route::Library => view! { <LibraryView library /> }.into_any(),
                Route::MyModel => view! { <MyModelView training library /> }.into_any(),
                Route::Print => view! { <PrintView workbench /> }.into_any(),
                Route::Try => view! { <TryView workbench /> }.into_any(),
            }}
            <Toast workbench />
        </main>
    }
}
