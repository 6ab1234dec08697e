//! This module runs the real binary, with the shipped models, in scratch folders.
#![cfg(all(feature = "cli", feature = "bundled-models"))]

mod bench;
mod choosing;
mod damage;
mod data;
mod documents;
mod evaluate;
mod export;
mod fetch;
mod finetune;
mod generate;
mod hard_inputs;
mod help;
mod keys;
mod mishaps;
mod prepare;
mod quality;
mod read;
mod scratch;
mod settings;
mod siriqg;
mod site;
mod stored;
mod train;
