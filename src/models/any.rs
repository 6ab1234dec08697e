//! Loading whichever kind of generator a bundle holds. A new kind is added here, and only here.

use burn::tensor::Device;

use super::{
    Architecture,
    bundle::{Bundle, MANIFEST},
    generator::{Generator, Needs},
    hybrid::{Adaptable, HybridConfig, PointerGenerator},
    siriqg::{SiriConfig, SiriQg},
};
use crate::{
    error::{Error, Result},
    quiz::Origin,
    teaching::adapter::Changes,
};

/// A generator of any kind.
pub type AnyGenerator = Box<dyn Generator>;

const KINDS: [&str; 2] = [HybridConfig::NAME, SiriConfig::NAME];

/// Loads the generator in `bundle`, with an adapter's `changes` if its kind takes them.
pub fn load_generator(
    bundle: &Bundle,
    changes: Option<&Changes>,
    device: &Device,
) -> Result<AnyGenerator> {
    let kind = bundle.manifest.model.as_str();
    let refuse = |fault| Err(Error::file(format!("{}/{MANIFEST}", bundle.folder), fault));
    match (kind, changes) {
        (HybridConfig::NAME, _) => {
            let model = Adaptable::load(bundle, device)?.adapted(changes)?.build().map(Box::new)?;
            Ok(Box::new(PointerGenerator {
                model,
                origin: Origin::Hybrid,
                needs: Needs::default(),
            }))
        }
        (SiriConfig::NAME, None) => {
            let model = SiriQg::load(bundle, device).map(Box::new)?;
            let needs = Needs { parse: true, neighbours: model.design.config.neighbours };
            Ok(Box::new(PointerGenerator { model, origin: Origin::Siriqg, needs }))
        }
        (SiriConfig::NAME, Some(_)) => refuse(format!("a {kind} model takes no adapter")),
        _ => refuse(format!(
            "this is a {kind} model, but a generator is needed: {}",
            KINDS.join(" or ")
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{models::testing::tiny_hybrid, nn::device::cpu};

    #[test]
    fn a_bundle_of_an_unknown_kind_is_refused_even_with_a_hybrids_weights() {
        let mut bundle = tiny_hybrid(1);
        assert!(load_generator(&bundle, None, &cpu()).unwrap().origin() == Origin::Hybrid);
        bundle.manifest.model = "t5".into();
        let error = load_generator(&bundle, None, &cpu()).err().unwrap().to_string();
        assert!(error.contains("this is a t5 model, but a generator is needed"), "{error}");
    }
}
