//! `askwright data`: gets training data ready.

pub mod download;
mod fetch;
mod prepare;
mod split;

use super::{args::Data, bundles::BuiltIn};
use crate::error::Result;

pub fn run(command: &Data, built_in: BuiltIn) -> Result<()> {
    match command {
        Data::Fetch(arguments) => fetch::run(arguments),
        Data::Split(arguments) => split::run(arguments),
        Data::Prepare(arguments) => prepare::run(arguments, built_in),
    }
}
