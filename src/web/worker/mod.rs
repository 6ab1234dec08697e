//! The model worker: loads the models, and writes questions or trains while the page stays free.
//!
//! One loop owns the models, and takes tasks from a queue one at a time. What waits for the network
//! or for a GPU on trial goes on beside it, and puts a task in the queue when it needs the models.

mod download;
mod faults;
mod gpu;

use std::{ops::ControlFlow, pin::Pin};

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{MessageChannel, MessageEvent, RequestCache};

use super::protocol::{
    self, GeneratorChoice, Job, JobId, ModelStatus, Reply, Report, Request, post, scope,
};
use crate::{
    ask::ModelSet,
    author::write_quiz,
    error::{Error, Result},
    job::{DeviceChoice, Event, queue::Queue},
    models::{bundle::Bundle, checker::Checker, index::Index},
    nn::device,
    quiz::Question,
    speed,
    teaching::{adapter::Adapter, tuning::TuningJob},
    train::tuning,
};

enum Task {
    Request(Box<Request>),
    Errand(Errand),
}

/// Work on the models, for something that goes on beside the loop.
type Errand = Box<dyn for<'a> FnOnce(&'a mut ModelSet) -> Pin<Box<dyn Future<Output = ()> + 'a>>>;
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

async fn answer(request: Request, models: &mut Option<ModelSet>, inbox: &Inbox) -> Result<()> {
    match (request, models.as_mut()) {
        (Request::Start { device, bypass_cache, generator, makes_quizzes }, _) => {
            let index = download::index().await?;
            let asker = models.insert(load_writers(&index, generator, bypass_cache).await?);
            if makes_quizzes {
                bring_checker(asker, index, inbox).await;
            }
            let in_background = makes_quizzes && device == DeviceChoice::Auto;
            if in_background {
                post(&Reply::Models(ModelStatus::Ready { on_gpu: false }));
            }
            spawn_local(choose_device(device, in_background, inbox.clone()));
        }
        (_, None) => return Err(Error::NotReady),
        (Request::Write(job), Some(asker)) => write(asker, job, inbox).await?,
        (Request::Explain(id, question), Some(asker)) => explain(asker, id, &question).await?,
        // Its job has ended by now, having seen it in the queue or not.
        (Request::Cancel(_), _) => {}
        (Request::Adapt(adapter), Some(asker)) => adapt(asker, adapter.map(|adapter| *adapter))?,
        (Request::Tune(lesson), Some(asker)) => tune(asker, &lesson).await?,
        (Request::Bench(device), Some(asker)) => bench(asker, device).await?,
    }
    Ok(())
}

/// Has the loop do `work` in its turn. Jobs wait meanwhile, so `work` should not wait for anything
/// itself.
async fn between_jobs<T: 'static>(
    inbox: &Inbox,
    work: impl AsyncFnOnce(&mut ModelSet) -> T + 'static,
) -> T {
    let results = Queue::default();
    let sender = results.clone();
    let errand: Errand =
        Box::new(move |asker| Box::pin(async move { sender.push(work(asker).await) }));
    inbox.push(Task::Errand(errand));
    results.next().await
}

async fn load_writers(
    index: &Index,
    generator: GeneratorChoice,
    bypass_cache: bool,
) -> Result<ModelSet> {
    // A file's name holds its hash, so a cached copy is never out of date.
    let cache = if bypass_cache { RequestCache::Reload } else { RequestCache::ForceCache };
    let report = |done, total| post(&Reply::Models(ModelStatus::Downloading { done, total }));
    let mut bundles = download::writers(index, generator, cache, report).await?;
    let tagger = bundles.remove(0);
    let standard_id = bundles[0].id();
    let mut asker = ModelSet::new(&tagger, bundles.pop().expect("a generator"))?;
    bundles.into_iter().try_for_each(|rival| asker.add_rival(&tagger, rival))?;
    post(&Reply::Base(standard_id));
    Ok(asker)
}

/// Loads the checker at once if the browser has it. Only a first visit goes on without it while it
/// is downloaded.
async fn bring_checker(asker: &mut ModelSet, index: Index, inbox: &Inbox) {
    let cached = download::checker(&index, RequestCache::OnlyIfCached).await;
    if cached.and_then(|bundle| load_checker(asker, bundle)).is_ok() {
        return;
    }
    let inbox = inbox.clone();
    spawn_local(async move {
        let bundle = download::checker(&index, RequestCache::Reload).await;
        if let Err(fault) =
            between_jobs(&inbox, async move |asker| load_checker(asker, bundle?)).await
        {
            post(&Reply::Checker(Err(fault.to_string())));
        }
    });
}

/// A site may have none.
fn load_checker(asker: &mut ModelSet, bundle: Option<Bundle>) -> Result<()> {
    if let Some(bundle) = bundle {
        asker.checker = Some(Checker::load(&bundle, &device::cpu())?);
        post(&Reply::Checker(Ok(())));
    }
    Ok(())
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

fn adapt(asker: &mut ModelSet, adapter: Option<Adapter>) -> Result<()> {
    asker.adapt(adapter).or_else(|refusal| {
        post(&Reply::AdapterRefused(refusal.to_string()));
        asker.adapt(None)
    })
}

/// The page stops it by ending the worker.
async fn tune(asker: &ModelSet, lesson: &TuningJob) -> Result<()> {
    let listen = async |news| {
        hear_messages().await;
        post(&Reply::Tuning(news));
    };
    post(&Reply::Tuned(tuning::tune(asker, lesson, listen).await?));
    Ok(())
}

async fn bench(asker: &ModelSet, choice: DeviceChoice) -> Result<()> {
    let why = if choice == DeviceChoice::Cpu {
        "The page’s address asks for the CPU"
    } else {
        "This browser offers no graphics card"
    };
    let gpu = gpu::open(choice).await?.ok_or(format!("{why}, so only the CPU was measured."));
    faults::rely_on_gpu()?;
    post(&Reply::Benched(speed::compare(asker, gpu).await?));
    Ok(())
}

async fn explain(asker: &ModelSet, id: JobId, question: &Question) -> Result<()> {
    let explanation = match asker.explain(question).await {
        // The fault is the question's, so the worker is still of use.
        Err(Error::AnswerNotInSentence) => None,
        other => Some(other?),
    };
    post(&Reply::Job(id, Report::Explained(explanation)));
    Ok(())
}

async fn write(asker: &mut ModelSet, Job { id, text, order }: Job, inbox: &Inbox) -> Result<()> {
    let is_its_cancel = |task: &Task| match task {
        Task::Request(request) => {
            matches!(**request, Request::Cancel(cancelled) if cancelled == id)
        }
        Task::Errand(_) => false,
    };
    let listen = async |event| {
        // First, so that a GPU's late report of a fault gets ahead of the question that it spoiled.
        hear_messages().await;
        post(&Reply::Job(id, Report::Event(Box::new(event))));
        if inbox.holds(is_its_cancel) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    write_quiz(asker, &text, &order, listen).await?;
    post(&Reply::Job(id, Report::Finished));
    Ok(())
}

/// On the CPU an `await` never reaches the event loop. A message does, and unlike a timer is not
/// slowed in a hidden tab.
async fn hear_messages() {
    let channel = MessageChannel::new().expect("workers have message channels");
    let delivered = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        JsFuture::from(delivered).await.ok();
    }
    channel.port1().close();
}
