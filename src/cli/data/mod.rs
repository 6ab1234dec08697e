//! `askwright data`: gets training data ready.

mod prepare;

use super::{args::Data, bundles::BuiltIn};
use crate::error::Result;

pub fn run(command: &Data, built_in: BuiltIn) -> Result<()> {
    match command {
        Data::Prepare(arguments) => prepare::run(arguments, built_in),
    }
}
