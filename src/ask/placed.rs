//! One model and its device.
//!
//! A GPU can fail at any call, and a teacher should lose nothing but time when it does. So work on
//! a model goes through [`Placed::run`], which does it again on the CPU. The models that share a
//! GPU share its fault too, and none goes back to a GPU that has failed another.

use std::{
    ops::Deref,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use burn::tensor::Device;

use super::{as_gpu_fault, self_test::Placeable};
use crate::{
    error::{Error, Result},
    models::{
        bundle::{Bundle, Manifest},
        store::Store,
    },
    nn::device::cpu,
    teaching::adapter::Adapter,
};

/// All that it takes to load a model again, without its bundle's bytes.
#[derive(Clone)]
pub(super) struct ModelSource {
    store: Arc<dyn Store>,
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub adapter: Option<Arc<Adapter>>,
}

impl ModelSource {
    /// Reads only the manifest.
    pub async fn open(store: &Arc<dyn Store>, folder: &Path) -> Result<Self> {
        let manifest = store.manifest(folder).await?;
        Ok(Self { store: store.clone(), folder: folder.into(), manifest, adapter: None })
    }

    pub async fn read_again(&self) -> Result<Bundle> {
        self.store.read_again(&self.folder, &self.manifest).await
    }

    /// Loads the model again, with its adapter, on `device`.
    pub async fn reload<M: Placeable>(&self, device: &Device) -> Result<Box<M>> {
        let changes = self.adapter.as_ref().map(|adapter| &adapter.changes);
        M::from_bundle(&self.read_again().await?, changes, device)
    }
}

/// A GPU that has passed its trial.
pub(super) struct Gpu {
    pub device: Device,
    /// The first fault of any model on it ends its use.
    pub fault: OnceLock<String>,
}

struct OnGpu<M> {
    model: Box<M>,
    gpu: Arc<Gpu>,
}

/// A loaded model, on the CPU or on a GPU. It dereferences to the model, for its settings and
/// vocabulary. Only work that is done through [`Self::run`] survives a fault of the GPU.
pub struct Placed<M> {
    pub(super) source: ModelSource,
    /// This is empty while a GPU does the work. At least one of the two copies exists.
    on_cpu: OnceLock<Box<M>>,
    on_gpu: Option<OnGpu<M>>,
}

impl<M: Placeable> Placed<M> {
    /// Loads the model in `folder` on the CPU.
    #[cfg(any(feature = "model-worker", test))]
    pub async fn open(store: Arc<dyn Store>, folder: &Path) -> Result<Self> {
        Self::load(ModelSource::open(&store, folder).await?).await
    }

    pub(super) async fn load(source: ModelSource) -> Result<Self> {
        let bundle = source.store.read(&source.folder, &source.manifest).await?;
        let model = M::from_bundle(&bundle, None, &cpu())?;
        Ok(Self { source, on_cpu: model.into(), on_gpu: None })
    }

    /// Does `work` with the model. If its GPU fails, the CPU does this work and all that follows.
    pub async fn run<T>(&self, work: impl AsyncFn(&M) -> Result<T>) -> Result<T> {
        if let Some(OnGpu { model, gpu }) = self.working_gpu() {
            match work(model).await {
                Ok(result) => return Ok(result),
                Err(fault) => gpu.fault.get_or_init(|| as_gpu_fault(fault).to_string()),
            };
        }
        let model = match self.on_cpu.get() {
            Some(model) => model,
            None => {
                let reloaded = self.source.reload(&cpu()).await?;
                self.on_cpu.get_or_init(|| reloaded)
            }
        };
        work(model).await.map_err(|fault| Error::file(self.source.folder.display(), fault))
    }

    /// Returns the device that the next work will be done on.
    pub(super) fn device(&self) -> Device {
        self.working_gpu().map_or_else(cpu, |on_gpu| on_gpu.gpu.device.clone())
    }

    fn working_gpu(&self) -> Option<&OnGpu<M>> {
        self.on_gpu.as_ref().filter(|on_gpu| on_gpu.gpu.fault.get().is_none())
    }

    /// Works with `model`, which is on `gpu`, and frees the CPU's copy.
    pub(super) fn move_to(&mut self, gpu: Arc<Gpu>, model: Box<M>) {
        self.on_gpu = Some(OnGpu { model, gpu });
        self.on_cpu = OnceLock::new();
    }

    /// Frees the copy on a failed GPU, once the CPU has one.
    pub(super) fn free_failed_gpu(&mut self) {
        if self.on_cpu.get().is_some() {
            self.on_gpu = None;
        }
    }

    /// Loads the model with another adapter, or with none. A failure changes nothing.
    pub(super) async fn adapt(&mut self, adapter: Option<Arc<Adapter>>) -> Result<()> {
        if adapter == self.source.adapter {
            return Ok(());
        }
        let source = ModelSource { adapter, ..self.source.clone() };
        let model = source.reload(&self.device()).await?;
        match self.working_gpu() {
            Some(on_gpu) => self.move_to(on_gpu.gpu.clone(), model),
            None => {
                self.on_cpu = model.into();
                self.on_gpu = None;
            }
        }
        self.source = source;
        Ok(())
    }
}

impl<M> Deref for Placed<M> {
    type Target = M;

    fn deref(&self) -> &M {
        let on_gpu = self.on_gpu.as_ref().map(|on_gpu| &on_gpu.model);
        self.on_cpu.get().or(on_gpu).expect("a model is on some device")
    }
}
