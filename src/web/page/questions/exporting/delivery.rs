//! This module has the file worker write a quiz, and gives the teacher the file or its text.

use js_sys::ArrayBuffer;
use leptos::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::{
    export::{Destination, Format},
    quiz::{Quiz, handout::Layout},
    web::{
        page::{
            browser::{copy_promised, download},
            files,
            state::Workbench,
        },
        protocol::{FileReply, FileRequest},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum DeliveryMethod {
    Download,
    Copy,
}

/// An `ExportInput` is all that a file is made from, as it was at the click.
#[derive(Clone)]
pub struct ExportInput {
    quiz: Quiz,
    layout: Layout,
    destination: &'static Destination,
}

impl ExportInput {
    pub fn of(workbench: Workbench, destination: &'static Destination) -> Self {
        Self {
            quiz: workbench.quiz.get_untracked(),
            layout: workbench.preferences.read_untracked().layout,
            destination,
        }
    }

    pub fn is_current(&self, workbench: Workbench) -> bool {
        let has_layout = self.destination.format == Format::Docx;
        *workbench.quiz.read() == self.quiz
            && (!has_layout || workbench.preferences.read().layout == self.layout)
    }

    /// Gives what to tell the teacher. A copy begins before this returns, so that it begins inside
    /// the click.
    pub fn deliver(
        self,
        way: DeliveryMethod,
    ) -> impl Future<Output = Result<&'static str, String>> {
        let copying = (way == DeliveryMethod::Copy).then(|| self.clone().copy());
        async move {
            match copying {
                Some(copying) => copying.await,
                None => self.download().await,
            }
        }
    }

    async fn download(self) -> Result<&'static str, String> {
        let name = format!("{} {}", self.quiz.name(), self.destination.suffix());
        download(&name, self.destination.extension, self.write().await?);
        Ok("Downloaded.")
    }

    fn copy(self) -> impl Future<Output = Result<&'static str, String>> {
        let text = future_to_promise(async move {
            Ok(String::from_utf8_lossy(&self.write().await?).as_ref().into())
        });
        let copied = copy_promised(text.clone());
        async move {
            JsFuture::from(text).await.map_err(|fault| fault.as_string().unwrap_or_default())?;
            let refusal = "The browser refused to copy. Download the file, and copy its text.";
            copied.await.then_some("Copied.").ok_or(refusal.into())
        }
    }

    async fn write(self) -> Result<Vec<u8>, String> {
        let name = self.quiz.name();
        let Self { quiz, layout, destination } = self;
        let request =
            FileRequest::Export { quiz: Box::new(quiz), format: destination.format, layout };
        let reply = files::ask(&name, &request, ArrayBuffer::new(0), drop).await?;
        let FileReply::Exported(file) = reply else { unreachable!("the reply to an export") };
        Ok(hex::decode(file).expect("the worker's own digits"))
    }
}
