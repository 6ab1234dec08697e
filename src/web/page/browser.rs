//! This module holds the few things that the page asks of the browser itself.

use std::time::Duration;

use js_sys::{Array, Date, Function, Object, Promise, Reflect, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{
    Blob, BlobPropertyBag, Element, File, FileReader, HtmlAnchorElement, HtmlElement,
    ScrollIntoViewOptions, ScrollLogicalPosition, Storage, Url,
};

const MAX_NAME_LETTERS: usize = 60;

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

/// Runs after the views have caught up with the changes made so far.
pub fn after_render(action: impl FnOnce() + 'static) {
    spawn_local(async { action() });
}

pub fn focus_soon(id: impl Into<String>) {
    let id = id.into();
    after_render(move || drop(element(&id).map(|element| element.focus())));
}

pub fn has_focus(element: &Element) -> bool {
    document().active_element().as_ref() == Some(element)
}

pub fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Scrolls only the pane that holds the element. On a phone, the page must stay where the teacher
/// is working.
pub fn reveal_in_pane(id: &str) {
    let Some((element, pane)) =
        element(id).and_then(|it| it.closest(".scroller").ok()?.map(|pane| (it, pane)))
    else {
        return;
    };
    let inner = element.get_bounding_client_rect();
    let outer = pane.get_bounding_client_rect();
    if inner.top() < outer.top() || inner.bottom() > outer.bottom() {
        let margin = (outer.height() - inner.height()).max(0.0) / 2.0;
        pane.scroll_by_with_x_and_y(0.0, inner.top() - outer.top() - margin);
    }
}

/// Copies `text`, and returns whether it could. Browsers offer a clipboard only to pages on HTTPS
/// or localhost.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    clipboard.is_object() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

#[wasm_bindgen]
extern "C" {
    type ClipboardItem;

    #[wasm_bindgen(constructor, catch)]
    fn new(contents: &Object) -> Result<ClipboardItem, JsValue>;
}

/// Copies the string that `text` will give. Safari allows a copy only inside the click, so this
/// must be called there.
pub fn copy_promised(text: Promise) -> impl Future<Output = bool> {
    let writing = start_copying(text.clone()).map(JsFuture::from);
    async move {
        if let Some(writing) = writing
            && writing.await.is_ok()
        {
            return true;
        }
        // The browsers that take no promise still allow a copy shortly after the click.
        match JsFuture::from(text).await.ok().and_then(|text| text.as_string()) {
            Some(text) => copy(&text).await,
            None => false,
        }
    }
}

fn start_copying(text: Promise) -> Option<Promise> {
    const PLAIN: &str = "text/plain";
    let clipboard =
        Some(window().navigator().clipboard()).filter(|clipboard| clipboard.is_object())?;
    let blob = future_to_promise(async move {
        let options = BlobPropertyBag::new();
        options.set_type(PLAIN);
        Ok(Blob::new_with_str_sequence_and_options(
            &Array::of1(&JsFuture::from(text).await?),
            &options,
        )?
        .into())
    });
    // The caller hears of a failure from `text`, so this copy of it is not to be reported as
    // unhandled.
    drop(JsFuture::from(blob.clone()));
    let contents = Object::new();
    Reflect::set(&contents, &PLAIN.into(), &blob).ok()?;
    let item = ClipboardItem::new(&contents).ok()?;
    Some(clipboard.write(&Array::of1(&item)))
}

pub fn download(name: &str, extension: &str, bytes: impl AsRef<[u8]>) {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_NAME_LETTERS).collect();
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes.as_ref())))
        .expect("a blob can hold bytes");
    let address = Url::create_object_url_with_blob(&blob).expect("a blob has an address");
    let link: HtmlAnchorElement =
        document().create_element("a").expect("a known tag").unchecked_into();
    link.set_href(&address);
    link.set_download(&format!("{}.{extension}", if name.is_empty() { "quiz" } else { &name }));
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&address)), Duration::from_secs(60));
}

pub async fn read_text(file: &File) -> Option<String> {
    let reader = FileReader::new().ok()?;
    let ended = Promise::new(&mut |resolve: Function, _| reader.set_onloadend(Some(&resolve)));
    reader.read_as_text(file).ok()?;
    JsFuture::from(ended).await.ok()?;
    reader.result().ok()?.as_string()
}

/// Returns `localStorage`, or `None` where the browser refuses it.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn new_id() -> String {
    format!("{:x}-{:x}", Date::now() as u64, (js_sys::Math::random() * 2f64.powi(48)) as u64)
}

/// Returns a moment, given in milliseconds since 1970, as the teacher's language writes it.
pub fn date_and_time(moment: f64) -> String {
    let options = Object::new();
    for (key, style) in [("dateStyle", "medium"), ("timeStyle", "short")] {
        Reflect::set(&options, &key.into(), &style.into()).ok();
    }
    Date::new(&moment.into()).to_locale_string("default", &options).into()
}
