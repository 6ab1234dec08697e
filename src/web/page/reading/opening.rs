//! This module opens a document as the reading: by picker, drop or paste, with its password and its
//! pages or chapters.

use js_sys::Function;
use leptos::{ev, html, prelude::*, task::spawn_local};
use web_sys::{DataTransfer, File};

use super::READING_BOX;
use crate::{
    clean::Cleaned,
    job::{
        opening::{Contents, MAX_DOCUMENT_BYTES, OpenOptions, Opened},
        runner::{Stop, is_same_reading},
    },
    quiz::Quiz,
    web::{
        page::{
            browser::focus_soon,
            controls::{Icon, IconButton, Select, counted},
            files,
            making::Maker,
            route::{QUESTIONS_HEADING, Route},
        },
        protocol::{FileReply, FileRequest},
    },
};

const PAGES_BOX: &str = "pages";
const PASSWORD_BOX: &str = "password";

/// A `Shown` is what is shown of the last file.
#[derive(Clone, Default, PartialEq)]
struct Shown {
    name: String,
    is_busy: bool,
    is_locked: bool,
    contents: Contents,
    /// `needs_choice` says whether no part of it has been taken yet.
    needs_choice: bool,
    notices: Vec<String>,
    error: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Opener {
    maker: Maker,
    shown: RwSignal<Option<Shown>>,
    /// The password is kept only here, and only as long as the file is.
    file: StoredValue<Option<(File, OpenOptions)>, LocalStorage>,
    /// `taken` is what the file gave last, before the teacher changed any of it.
    taken: StoredValue<Option<Quiz>>,
    /// `quiz_serial` is the [`quiz_serial`](crate::web::page::state::Workbench::quiz_serial) of the
    /// quiz that the file was opened for.
    quiz_serial: StoredValue<usize>,
    /// `turn` counts requests, so that the reply to an earlier one is not taken.
    turn: StoredValue<usize>,
    give_up: StoredValue<Option<Function>, LocalStorage>,
}

impl Opener {
    /// Starts listening for files. The listeners last as long as the page.
    pub fn new(maker: Maker) -> Self {
        let opener = Self {
            maker,
            shown: RwSignal::default(),
            file: StoredValue::new_local(None),
            taken: StoredValue::default(),
            quiz_serial: StoredValue::default(),
            turn: StoredValue::default(),
            give_up: StoredValue::new_local(None),
        };
        Effect::new(move || {
            if maker.workbench.quiz_serial.get() != opener.quiz_serial.get_value() {
                opener.close();
            }
        });
        let has_files = |data: Option<DataTransfer>| {
            data.is_some_and(|data| data.types().includes(&"Files".into(), 0))
        };
        window_event_listener(ev::dragover, move |event| {
            if has_files(event.data_transfer()) {
                event.prevent_default();
            }
        });
        window_event_listener(ev::drop, move |event| {
            opener.take_from(event.data_transfer(), &event)
        });
        // Word puts a picture of what is copied beside its text.
        let has_no_text =
            |data: &DataTransfer| data.get_data("text/html").unwrap_or_default().is_empty();
        window_event_listener(ev::paste, move |event| {
            opener.take_from(event.clipboard_data().filter(has_no_text), &event)
        });
        opener
    }

    fn take_from(self, data: Option<DataTransfer>, event: &ev::Event) {
        let Some(files) = data.and_then(|data| data.files()).filter(|files| files.length() > 0)
        else {
            return;
        };
        // Or the browser would leave the page to show the file.
        event.prevent_default();
        match files.get(0).filter(|_| self.maker.workbench.route.get_untracked() == Route::Review) {
            Some(file) if files.length() == 1 => self.open(file),
            Some(_) => self.maker.workbench.tell("Give one file at a time."),
            None => self.maker.workbench.tell("Go back to the quiz to open a reading."),
        }
    }

    pub fn open(self, file: File) {
        self.close();
        self.quiz_serial.set_value(self.maker.workbench.quiz_serial.get_untracked());
        let name = file.name();
        let error = name
            .to_lowercase()
            .ends_with(".json")
            .then(|| format!("{name}: a quiz file opens in “My quizzes”."));
        self.file.set_value(
            error
                .is_none()
                .then(|| (file, OpenOptions { asks_first: true, ..OpenOptions::default() })),
        );
        self.shown.set(Some(Shown { name, error, ..Shown::default() }));
        self.read(|_| {});
    }

    /// Puts the file away if `typed`, which is about to become the reading, has nothing to do with
    /// it.
    pub fn close_for(self, typed: &str) {
        if self.shown.read_untracked().is_none() || typed.trim().is_empty() {
            return;
        }
        let quiz = self.maker.workbench.quiz.read_untracked();
        let is_same =
            is_same_reading(&self.taken.read_value().as_ref().unwrap_or(&*quiz).reading, typed);
        if !is_same {
            self.close();
        }
    }

    fn close(self) {
        self.stop();
        self.taken.set_value(None);
        self.file.set_value(None);
        self.shown.set(None);
    }

    fn stop(self) {
        *self.turn.write_value() += 1;
        self.give_up.write_value().take().map(|give_up| give_up.call0(&give_up));
    }

    fn show(self, change: impl FnOnce(&mut Shown)) {
        self.shown.write().as_mut().map(change);
    }

    fn read(self, change: impl FnOnce(&mut OpenOptions)) {
        if let Some((_, open_options)) = &mut *self.file.write_value() {
            change(open_options);
        }
        let Some((file, open_options)) = self.file.get_value() else { return };
        self.stop();
        self.show(|shown| {
            shown.is_busy = true;
            shown.error = None;
        });
        let turn = self.turn.get_value();
        let name = file.name();
        let is_wanted = move || self.turn.get_value() == turn;
        let on_start = move |give_up: Function| match is_wanted() {
            true => self.give_up.set_value(Some(give_up)),
            false => drop(give_up.call0(&give_up)),
        };
        spawn_local(async move {
            let reply = async {
                let bytes = files::bytes_of(&name, &file, MAX_DOCUMENT_BYTES).await?;
                files::ask(
                    &name,
                    &FileRequest::Open { name: name.clone(), open_options },
                    bytes,
                    on_start,
                )
                .await
            };
            let reply = reply.await;
            if is_wanted() {
                self.hear(reply);
            }
        });
    }

    fn hear(self, reply: Result<FileReply, String>) {
        self.show(|shown| shown.is_busy = false);
        match reply {
            Ok(FileReply::Opened(Opened { contents, reading, notices })) => {
                let needs_choice = reading.is_none();
                self.show(|shown| {
                    *shown = Shown {
                        name: shown.name.clone(),
                        contents,
                        needs_choice,
                        notices,
                        ..Shown::default()
                    }
                });
                reading.map_or_else(|| focus_soon(PAGES_BOX), |reading| self.take(reading));
            }
            Ok(FileReply::Locked(refusal)) => {
                self.show(|shown| {
                    shown.is_locked = true;
                    shown.error = Some(format!("{refusal} Type its password."));
                });
                focus_soon(PASSWORD_BOX);
            }
            other => self.show(|shown| shown.error = other.err()),
        }
    }

    fn take(self, reading: Cleaned) {
        let workbench = self.maker.workbench;
        let opened = Quiz::from(reading);
        let has_work = workbench
            .quiz
            .read_untracked()
            .has_work_on_its_reading(self.taken.read_value().as_ref());
        self.taken.set_value(Some(opened.clone()));
        if has_work {
            self.maker.begin_quiz(opened);
            self.quiz_serial.set_value(workbench.quiz_serial.get_untracked());
        } else {
            workbench.error.set(None);
            workbench.stop.set(Some(Stop::OtherReading));
            workbench.change("opening the file", |quiz| quiz.take_reading(opened));
        }
        // A list of chapters is gone through by arrow keys, which must not lose it.
        if document().active_element().is_none_or(|element| element.tag_name() != "SELECT") {
            focus_soon(QUESTIONS_HEADING);
        }
    }
}

#[component]
pub fn FileBar(opener: Opener) -> impl IntoView {
    let shown = opener.shown;
    let part =
        move |pick: fn(&Shown) -> bool| Memo::new(move |_| shown.read().as_ref().is_some_and(pick));
    let is_open = part(|_| true);
    let is_busy = part(|it| it.is_busy);
    let is_locked = part(|it| it.is_locked);
    let text = move |pick: fn(&Shown) -> Option<String>| {
        Memo::new(move |_| shown.read().as_ref().and_then(pick))
    };
    let name = text(|it| Some(it.name.clone()));
    let error = text(|it| it.error.clone());
    let advice = text(|it| match it.needs_choice {
        true => Some("This is a long file. Choose the part that your class has read.".into()),
        false => Some(it.notices.join(" ")).filter(|notices| !notices.is_empty()),
    });
    let contents =
        Memo::new(move |_| shown.read().as_ref().map(|it| it.contents.clone()).unwrap_or_default());
    let close = move || {
        opener.close();
        focus_soon(READING_BOX);
    };
    view! {
        <Show when=move || is_open.get()>
            <div class="file-bar">
                <b>{move || name.get()}</b>
                {move || view! { <Parts opener contents=contents.get() /> }}
                <Show when=move || is_locked.get()><Password opener /></Show>
                <Show when=move || is_busy.get()><progress aria-label="Opening the file" /></Show>
                <IconButton icon=Icon::Cross label="Put the file away" press=close />
            </div>
        </Show>
        {move || error.get().map(|error| view! { <p class="notice error" role="alert">{error}</p> })}
        <div role="status">{move || advice.get().map(|advice| view! { <p class="notice warning">{advice}</p> })}</div>
    }
}

#[component]
fn Parts(opener: Opener, contents: Contents) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let chapter = RwSignal::new(0);
    let choose = move |pages: Option<String>, chapters: Option<String>| {
        opener.read(|open_options| {
            open_options.pages = pages;
            open_options.chapters = chapters;
            open_options.asks_first = false;
        });
    };
    let use_pages = move |event: ev::SubmitEvent| {
        event.prevent_default();
        chapter.set(0);
        choose(
            input.get_untracked().map(|input| input.value()).filter(|list| !list.trim().is_empty()),
            None,
        );
    };
    let pages = contents.pages.filter(|&count| count > 1).map(|count| {
        view! {
            <form on:submit=use_pages>
                <input id=PAGES_BOX node_ref=input type="text" aria-label="Pages" placeholder=format!("1-{count}") title=format!("Such as 3-7, 12. It has {}.", counted(count, "page")) />
                <button>"Use these pages"</button>
            </form>
        }
    });
    let titles = contents.chapters.iter().map(|chapter| chapter.title.chars().take(80).collect());
    let titles: Vec<String> = ["All chapters".into()].into_iter().chain(titles).collect();
    let use_chapter = move |at: usize| {
        chapter.set(at);
        let range = at.checked_sub(1).and_then(|index| contents.chapters[index].pages);
        input.get_untracked().inspect(|input| {
            input.set_value(&range.map_or(String::new(), |(first, last)| format!("{first}-{last}")))
        });
        choose(None, (at > 0).then(|| at.to_string()));
    };
    let chapters = (titles.len() > 1).then(
        || view! { <Select label="Chapter" options=titles chosen=chapter choose=use_chapter /> },
    );
    (chapters, pages)
}

#[component]
fn Password(opener: Opener) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let unlock = move |event: ev::SubmitEvent| {
        event.prevent_default();
        opener.read(|open_options| {
            open_options.password = input.get_untracked().map(|input| input.value())
        });
    };
    view! {
        <form on:submit=unlock>
            <input id=PASSWORD_BOX node_ref=input type="password" aria-label="Password" placeholder="Password" autocomplete="off" />
            <button>"Unlock"</button>
        </form>
    }
}
