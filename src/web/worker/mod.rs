//! The model worker: loads the models, and writes questions or trains while the page stays free.
//!
//! One loop owns the models, and takes tasks from a queue one at a time. What waits for the network
//! or for a GPU on trial goes on beside it, and puts a task in the queue when it needs the models.

mod download;
mod faults;
mod gpu;

use std::{ops::ControlFlow, path::PathBuf};

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{MessageChannel, MessageEvent, RequestCache};

use self::download::Site;
use super::protocol::{self, GeneratorChoice, ModelStatus, Reply, Request, post, scope};
use crate::{
    ask::{ModelSet, Placed},
    author::write_quiz,
    error::{Error, Result},
    job::{
        DeviceChoice, Event,
        messages::{Job, JobId, Report},
        queue::Queue,
    },
    models::{
        BoxFuture,
        checker::Checker,
        index::{BETTER, Index, Role},
    },
    quiz::Question,
    speed,
    teaching::{adapter::Adapter, tuning::TuningJob},
    train::tuning,
};

enum Task {
    Request(Box<Request>),
    Errand(Errand),
}

/// An errand is work on the models, for something that goes on beside the loop.
type Errand = Box<dyn for<'a> FnOnce(&'a mut ModelSet) -> BoxFuture<'a, ()>>;
type Inbox = Queue<Task>;

unsafe extern "C" {
    fn __wasm_call_ctors();
}

pub fn run_model_worker() {
    // Unless a module runs its constructors itself, the linker runs them all at every call from
    // JavaScript. SAFETY: this is the first thing that the worker does, and it does it once.
    unsafe { __wasm_call_ctors() };
    faults::report_to_page();
    let inbox = Inbox::default();
    spawn_local(serve(inbox.clone()));
    let on_message =
        Closure::<dyn Fn(MessageEvent)>::new(move |message| match protocol::decode(&message) {
            Ok(request) => inbox.push(Task::Request(request)),
            Err(fault) => post(&Reply::Failed(fault)),
        });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post(&Reply::Listening);
}

async fn serve(inbox: Inbox) {
    let mut models = None;
    loop {
        let outcome = match inbox.next().await {
            Task::Request(request) => answer(*request, &mut models, &inbox).await,
            Task::Errand(errand) => {
                errand(models.as_mut().expect("errands begin when the models have loaded")).await;
                Ok(())
            }
        };
        match outcome {
            Ok(()) => {}
            Err(fault @ Error::Gpu(_)) => post(&Reply::GpuFailed(fault.to_string())),
            Err(fault) => post(&Reply::Failed(fault.to_string())),
        }
    }
}

async fn answer(request: Request, loaded: &mut Option<ModelSet>, inbox: &Inbox) -> Result<()> {
    match (request, loaded.as_mut()) {
        (Request::Start { device, bypass_cache, generator, makes_quizzes }, _) => {
            let index = download::index().await?;
            let models = loaded.insert(load_generators(&index, generator, bypass_cache).await?);
            if let Some(folder) = index.folders(Role::Checker).next().filter(|_| makes_quizzes) {
                bring_checker(models, folder.into(), inbox).await;
            }
            let in_background = makes_quizzes && device == DeviceChoice::Auto;
            if in_background {
                post(&Reply::Models(ModelStatus::Ready { on_gpu: false }));
            }
            spawn_local(choose_device(device, in_background, inbox.clone()));
        }
        (_, None) => return Err(Error::NotReady),
        (Request::Write(job), Some(models)) => write(models, job, inbox).await?,
        (Request::Explain(id, question), Some(models)) => explain(models, id, &question).await?,
        // Its job has ended by now, having seen it in the queue or not.
        (Request::Cancel(_), _) => {}
        (Request::Adapt(adapter), Some(models)) => {
            adapt(models, adapter.map(|adapter| *adapter)).await?
        }
        (Request::Tune(job), Some(models)) => tune(models, &job).await?,
        (Request::Bench(device), Some(models)) => bench(models, device).await?,
    }
    Ok(())
}

/// Has the loop do `work` in its turn. Jobs wait meanwhile, so `work` should not wait for a GPU
/// or the network.
async fn between_jobs<T: 'static>(
    inbox: &Inbox,
    work: impl AsyncFnOnce(&mut ModelSet) -> T + 'static,
) -> T {
    let results = Queue::default();
    let sender = results.clone();
    let errand: Errand =
        Box::new(move |models| Box::pin(async move { sender.push(work(models).await) }));
    inbox.push(Task::Errand(errand));
    results.next().await
}

/// Loads the tagger and the chosen generators, but not the checker.
async fn load_generators(
    index: &Index,
    choice: GeneratorChoice,
    bypass_cache: bool,
) -> Result<ModelSet> {
    let mut chosen = match choice {
        GeneratorChoice::Standard => index.clone(),
        GeneratorChoice::Better => index
            .choosing(BETTER)
            .ok_or(Error::file(download::INDEX, "this site has no larger model"))?,
    };
    chosen.models.retain(|entry| entry.role != Role::Checker);
    // A file's name holds its hash, so a cached copy is never out of date.
    let cache = if bypass_cache { RequestCache::Reload } else { RequestCache::ForceCache };
    let report = |done, total| post(&Reply::Models(ModelStatus::Downloading { done, total }));
    let models = ModelSet::load(&chosen, Site::store(cache, report)).await?;
    let standard = index.folders(Role::Generator).next().and_then(|it| models.generator_id(it));
    post(&Reply::Base(standard.expect("every choice loads the standard generator")));
    Ok(models)
}

/// Loads the checker at once if the browser has it. Only a first visit goes on without it while it
/// is downloaded.
async fn bring_checker(models: &mut ModelSet, folder: PathBuf, inbox: &Inbox) {
    let open = async move |cache| Placed::open(Site::store(cache, |_, _| {}), &folder).await;
    if let Ok(checker) = open(RequestCache::OnlyIfCached).await {
        return add_checker(models, Ok(checker));
    }
    let inbox = inbox.clone();
    spawn_local(async move {
        let checker = open(RequestCache::Reload).await;
        between_jobs(&inbox, async move |models| add_checker(models, checker)).await;
    });
}

/// Takes in the checker, or tells the page why there is none.
fn add_checker(models: &mut ModelSet, checker: Result<Placed<Checker>>) {
    let added = checker.map(|checker| models.add_checker(checker));
    post(&Reply::Checker(added.map_err(|fault| fault.to_string())));
}

async fn choose_device(choice: DeviceChoice, in_background: bool, inbox: Inbox) {
    let on_gpu = gpu::take_over(choice, in_background, &inbox).await.unwrap_or_else(|fault| {
        post(&Reply::Event(Event::MovedToCpu(fault.to_string())));
        false
    });
    post(&if in_background {
        Reply::DeviceChosen { on_gpu }
    } else {
        Reply::Models(ModelStatus::Ready { on_gpu })
    });
}

/// Goes on without an adapter if this one is refused.
async fn adapt(models: &mut ModelSet, adapter: Option<Adapter>) -> Result<()> {
    let is_removal = adapter.is_none();
    match models.adapt(adapter).await {
        Err(refusal) if !is_removal => {
            post(&Reply::AdapterRefused(refusal.to_string()));
            models.adapt(None).await
        }
        outcome => outcome,
    }
}

/// Fine-tunes to the end. The page stops it by ending the worker.
async fn tune(models: &ModelSet, job: &TuningJob) -> Result<()> {
    let listen = async |progress| {
        hear_messages().await;
        post(&Reply::Tuning(progress));
    };
    post(&Reply::Tuned(tuning::tune(models, job, listen).await?));
    Ok(())
}

async fn bench(models: &ModelSet, choice: DeviceChoice) -> Result<()> {
    let why = if choice == DeviceChoice::Cpu {
        "The page’s address asks for the CPU"
    } else {
        "This browser offers no graphics card"
    };
    let gpu = gpu::open(choice).await?.ok_or(format!("{why}, so only the CPU was measured."));
    faults::rely_on_gpu()?;
    post(&Reply::Benched(speed::compare(models, gpu).await?));
    Ok(())
}

async fn explain(models: &ModelSet, id: JobId, question: &Question) -> Result<()> {
    let explanation = match models.explain(question).await {
        // The fault is the question's, so the worker is still of use.
        Err(Error::AnswerNotInSentence) => None,
        other => other?,
    };
    post(&Reply::Job(id, Report::Explained(explanation)));
    Ok(())
}

async fn write(models: &mut ModelSet, Job { id, text, order }: Job, inbox: &Inbox) -> Result<()> {
    let is_its_cancel = |task: &Task| match task {
        Task::Request(request) => {
            matches!(**request, Request::Cancel(cancelled) if cancelled == id)
        }
        Task::Errand(_) => false,
    };
    let listen = async |event| {
        // A GPU's late report of a fault must get ahead of the question that it spoiled.
        hear_messages().await;
        post(&Reply::Job(id, Report::Event(Box::new(event))));
        if inbox.holds(is_its_cancel) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    write_quiz(models, &text, &order, listen).await?;
    post(&Reply::Job(id, Report::Finished));
    Ok(())
}

/// Yields to the event loop, which an `await` on the CPU never reaches. A message does, and unlike
/// a timer is not slowed in a hidden tab.
async fn hear_messages() {
    let channel = MessageChannel::new().expect("workers have message channels");
    let delivered = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        JsFuture::from(delivered).await.ok();
    }
    channel.port1().close();
}
