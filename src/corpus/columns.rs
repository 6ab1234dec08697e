//! This module reads JSON that is one object of columns, as MS MARCO v2.1 and pandas have it:
//! `{"answers": {"0": …, "1": …}, "passages": {…}}`.
//!
//! A row is whole only at the file's end, so each column that is needed waits in a temporary file.

use std::{
    fmt,
    fs::File,
    io::{self, BufReader, BufWriter, Read, Seek},
};

use serde::de::{DeserializeSeed, Deserializer, Error as _, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use super::{
    json,
    record::{self, Field, Record},
};
use crate::error::{Error, Result};

pub fn read(file: &str, text: impl Read, mut take: impl FnMut(Record)) -> Result<()> {
    let invalid = |fault| json::error(file, "JSON columns", fault);
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(text));
    let spooled = json.deserialize_map(Table).map_err(invalid)?;
    json.end().map_err(invalid)?;

    let (names, spools): (Vec<String>, Vec<File>) = spooled.into_iter().unzip();
    let cells_of = |spool| {
        serde_json::Deserializer::from_reader(BufReader::new(spool)).into_iter::<(String, Value)>()
    };
    let mut columns: Vec<_> = spools.into_iter().map(cells_of).collect();
    loop {
        let cells: Vec<_> = columns
            .iter_mut()
            .filter_map(Iterator::next)
            .collect::<Result<_, _>>()
            .map_err(invalid)?;
        let Some((row, _)) = cells.first() else { return Ok(()) };
        if cells.len() < names.len() || cells.iter().any(|(other, _)| other != row) {
            return Err(Error::file(
                file,
                format!("the columns do not list the same rows, from row \"{row}\" on"),
            ));
        }
        take(names.iter().zip(cells).map(|(name, (_, cell))| (name, cell)).collect());
    }
}

struct Table;

impl<'de> Visitor<'de> for Table {
    type Value = Vec<(String, File)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object of columns")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Self::Value, A::Error> {
        let mut columns = Vec::new();
        while let Some(name) = table.next_key::<String>()? {
            match record::field(&name) {
                Some(field) => columns.push((name, table.next_value_seed(Column(field))?)),
                None => drop(table.next_value::<IgnoredAny>()?),
            }
        }
        Ok(columns)
    }
}

struct Column(Field);

impl<'de> DeserializeSeed<'de> for Column {
    type Value = File;

    fn deserialize<D: Deserializer<'de>>(self, column: D) -> Result<File, D::Error> {
        column.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Column {
    type Value = File;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object of numbered rows")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut column: A) -> Result<File, A::Error> {
        let no_room = |fault: io::Error| {
            let folder = std::env::temp_dir();
            A::Error::custom(format!(
                "a temporary file cannot be written in {} ({fault})",
                folder.display()
            ))
        };
        let mut spool = BufWriter::new(tempfile::tempfile().map_err(no_room)?);
        while let Some((row, mut cell)) = column.next_entry::<String, Value>()? {
            if let (Field::Passages, Value::Array(results)) = (self.0, &mut cell) {
                results.retain(record::is_selected);
            }
            serde_json::to_writer(&mut spool, &(row, cell))
                .map_err(|fault| no_room(fault.into()))?;
        }
        spool.rewind().map_err(no_room)?;
        Ok(spool.into_parts().0)
    }
}
