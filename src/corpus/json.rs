//! This module reads JSON a value at a time, so that a file need not fit in memory.

use std::{
    fmt,
    io::{BufReader, Read},
    marker::PhantomData,
};

use serde::de::{
    DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer,
};
use serde_json::Value;

use crate::error::Error;

/// Gives `take` each object of JSON lines, or of an array.
pub fn each_object<T: DeserializeOwned>(
    text: impl Read,
    mut take: impl FnMut(T),
) -> serde_json::Result<()> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(text));
    // `end` passes over white space, and finds a syntax fault if anything else is left.
    while let Err(fault) = json.end() {
        if fault.is_io() {
            return Err(fault);
        }
        json.deserialize_any(Objects(&mut take, PhantomData))?;
    }
    Ok(())
}

struct Objects<F, T>(F, PhantomData<T>);

impl<'de, T: DeserializeOwned, F: FnMut(T)> Visitor<'de> for Objects<F, T> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<(), A::Error> {
        T::deserialize(MapAccessDeserializer::new(object)).map(self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<(), A::Error> {
        while let Some(object) = array.next_element()? {
            self.0(object);
        }
        Ok(())
    }
}

/// Words a parser's `fault` for the user. `format` is what the file should have been.
pub fn error(file: &str, format: &str, fault: serde_json::Error) -> Error {
    if fault.is_io() {
        Error::file(file, std::io::Error::from(fault))
    } else {
        Error::file(file, format!("not valid {format}: {fault}"))
    }
}

/// Returns a string's text, or a number's. Anything else has none.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}
