//! `askwright data` gets training data ready.

pub mod download;
mod fetch;
mod prepare;
mod split;

use clap::Subcommand;

use self::{fetch::Fetch, prepare::Prepare, split::Split};
use super::bundles::BuiltIn;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Data {
    /// Download a data set's official files, or go on with a download that broke off
    Fetch(Fetch),
    /// Cut a data set as a paper does, into SQuAD-format files
    Split(Split),
    /// Tag a data file once, for `train hybrid` to read on any machine
    Prepare(Prepare),
}

pub fn run(command: &Data, built_in: BuiltIn) -> Result<()> {
    match command {
        Data::Fetch(arguments) => fetch::run(arguments),
        Data::Split(arguments) => split::run(arguments),
        Data::Prepare(arguments) => prepare::run(arguments, built_in),
    }
}
