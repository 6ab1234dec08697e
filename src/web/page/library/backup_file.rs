//! This module writes the backup file that is kept up to date, in browsers that have the File
//! System Access API.

use std::time::Duration;

use js_sys::{Array, Date, JSON, Reflect};
use leptos::{prelude::*, task::spawn_local};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::BroadcastChannel;

use super::{Library, backup::today};
use crate::{
    quiz::file::MAX_FILE_BYTES,
    storage::{
        Edits,
        backup::Backup,
        backup_file::{BackupFile, Command, Event, Obstacle},
    },
    web::page::{browser::read_text, database::Database},
};

const HANDLES: Database = Database { name: "askwright-backup", store: "files" };
const HANDLE_KEY: &str = "chosen";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type FileHandle;
    type FileStream;

    #[wasm_bindgen(catch, js_name = showSaveFilePicker)]
    async fn show_save_file_picker(options: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = showOpenFilePicker)]
    async fn show_open_file_picker(options: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, getter)]
    fn name(this: &FileHandle) -> Option<String>;
    #[wasm_bindgen(method, catch, js_name = queryPermission)]
    async fn query_permission(this: &FileHandle, options: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = requestPermission)]
    async fn request_permission(this: &FileHandle, options: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = getFile)]
    async fn get_file(this: &FileHandle) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = createWritable)]
    async fn create_writable(this: &FileHandle) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn write(this: &FileStream, text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn close(this: &FileStream) -> Result<JsValue, JsValue>;
}

#[derive(Clone, Copy)]
pub struct KeptFile {
    pub state: RwSignal<BackupFile>,
    handle: StoredValue<Option<FileHandle>, LocalStorage>,
    /// `tabs` tells the other tabs that the file has been chosen, allowed or given up.
    tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

#[derive(Clone, Copy)]
pub enum Picker {
    /// The browser empties the file that is picked, before the page can look at it.
    NewFile,
    ExistingFile,
}

impl KeptFile {
    pub fn new() -> Self {
        let tabs = StoredValue::new_local(BroadcastChannel::new(HANDLES.name).ok());
        Self { state: RwSignal::default(), handle: StoredValue::new_local(None), tabs }
    }

    pub fn is_supported() -> bool {
        Reflect::get(&window(), &"showSaveFilePicker".into())
            .is_ok_and(|picker| picker.is_function())
    }

    fn announce(self) {
        self.tabs.read_value().as_ref().map(|tabs| tabs.post_message(&JsValue::NULL));
    }
}

impl Library {
    pub(super) fn resume_backup_file(self) {
        if !KeptFile::is_supported() {
            return;
        }
        let load = move || {
            spawn_local(async move {
                if let Ok(handle) = HANDLES.get(HANDLE_KEY).await {
                    self.use_file(handle.map(JsCast::unchecked_into));
                }
            })
        };
        if let Some(tabs) = &*self.file.tabs.read_value() {
            tabs.set_onmessage(Some(
                Closure::<dyn Fn()>::new(load).into_js_value().unchecked_ref(),
            ));
        }
        load();
    }

    pub(super) async fn choose_backup_file(self, picker: Picker) {
        // No earlier backup has this name, so none is emptied by a hurried press of Enter.
        let now = Date::new_0();
        let name = format!(
            "askwright-backup-from-{}-{:02}{:02}.json",
            today(),
            now.get_hours(),
            now.get_minutes()
        );
        let types =
            json!([{"description": "Askwright backup", "accept": {"application/json": [".json"]}}]);
        let options = to_js(json!({"suggestedName": name, "types": types}));
        let picked = match picker {
            Picker::NewFile => show_save_file_picker(&options).await,
            Picker::ExistingFile => {
                show_open_file_picker(&options).await.map(|handles| Array::from(&handles).get(0))
            }
        };
        let handle: FileHandle = match picked {
            Ok(handle) => handle.unchecked_into(),
            Err(error)
                if Reflect::get(&error, &"name".into()).is_ok_and(|name| name == "AbortError") =>
            {
                return;
            }
            Err(_) => {
                return self
                    .workbench
                    .tell("The browser would not open a file. Use “Back up everything” instead.");
            }
        };
        handle.request_permission(&to_write()).await.ok();
        // This is how a teacher comes back to a browser that has lost everything.
        if self.store.read_untracked().entries().is_empty()
            && let Ok(Some(backup)) = read_backup(&handle).await
        {
            self.restore(backup).await;
        }
        self.use_file(Some(handle.clone()));
        match HANDLES.put(HANDLE_KEY, &handle).await {
            Ok(()) => self.file.announce(),
            Err(fault) => self.warning.set(Some(format!(
                "The backup file is kept up to date only until you close this tab, because {}.",
                fault.cause()
            ))),
        }
    }

    /// Asks for permission again, and writes. It must follow a click, or the browser does not ask.
    pub(super) async fn continue_backup_file(self) {
        if let Some(handle) = self.file.handle.get_value() {
            handle.request_permission(&to_write()).await.ok();
            self.step_file(Event::WriteNow);
        }
    }

    /// Stops updating the file, which stays as it is.
    pub(super) async fn give_up_backup_file(self) {
        self.use_file(None);
        if HANDLES.write(&Edits::from([(HANDLE_KEY.into(), None)])).await.is_ok() {
            self.file.announce();
        }
    }

    fn use_file(self, handle: Option<FileHandle>) {
        let name = handle.as_ref().map(|handle| handle.name().unwrap_or_default());
        self.file.handle.set_value(handle);
        self.step_file(Event::Chosen(name));
    }

    pub(super) fn step_file(self, event: Event) {
        let commands = self.file.state.write().step(event);
        for command in commands {
            match command {
                Command::SetTimer(delay) => {
                    set_timeout(
                        move || self.step_file(Event::TimerRang),
                        Duration::from_millis(delay as u64),
                    );
                }
                Command::Write => spawn_local(async move {
                    let began = Date::now();
                    let result = self.write_file().await;
                    self.step_file(Event::Written(result.map(|()| Date::now() - began)));
                }),
                Command::NoteBackup => self.persistence.note_backup(),
            }
        }
    }

    async fn write_file(self) -> Result<(), Obstacle> {
        let handle = self.file.handle.get_value().ok_or(Obstacle::Unwritable)?;
        if handle.query_permission(&to_write()).await.is_ok_and(|state| state != "granted") {
            return Err(Obstacle::NeedsPermission);
        }
        // The file is read before storage, so that what another tab has just put into it is not
        // taken for lost.
        let replaced = read_backup(&handle).await?;
        let (mut backup, is_whole) = self.gather().await;
        if !is_whole {
            return Err(Obstacle::StorageUnreadable);
        }
        replaced.into_iter().for_each(|replaced| backup.absorb(replaced, Date::now()));
        // The browser writes beside the file, and replaces it only on closing.
        let written = async {
            let stream: FileStream = handle.create_writable().await?.unchecked_into();
            stream.write(&backup.to_json()).await?;
            stream.close().await
        };
        written.await.map(drop).or(Err(Obstacle::Unwritable))
    }
}

/// Reads the file's backup. An empty file has none.
async fn read_backup(handle: &FileHandle) -> Result<Option<Backup>, Obstacle> {
    let file: web_sys::File =
        handle.get_file().await.or(Err(Obstacle::Unwritable))?.unchecked_into();
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(Obstacle::NotABackup);
    }
    match read_text(&file).await.ok_or(Obstacle::Unwritable)?.trim() {
        "" => Ok(None),
        json => Backup::parse("", json).map(Some).or(Err(Obstacle::NotABackup)),
    }
}

fn to_write() -> JsValue {
    to_js(json!({"mode": "readwrite"}))
}

fn to_js(value: serde_json::Value) -> JsValue {
    JSON::parse(&value.to_string()).expect("plain data")
}
