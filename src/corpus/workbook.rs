//! This module reads XLSX. Each sheet becomes CSV, so that one reader finds headers and rows.

use std::{collections::BTreeMap, io::Cursor};

use calamine::{Data, Reader, Xlsx, XlsxError};

use crate::{
    error::{Error, Result},
    teaching::MAX_FILE_BYTES,
};

const ZIP: &[u8] = b"PK\x03\x04";
/// An XLS starts with these bytes, and so does an XLSX that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const MAX_COLUMNS: u32 = 256;
const MAX_ROWS: u32 = 1 << 20;

/// `Cells` are keyed by row, then column, from 0. They are sparse, since one stray cell can make a
/// sheet vast.
type Cells = BTreeMap<u32, BTreeMap<u32, String>>;

pub fn begins(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Returns the name and the CSV of each sheet that is not empty.
pub fn sheets(file: &str, bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let unreadable = |fault: XlsxError| {
        let advice = "Save it as an Excel workbook (.xlsx) without a password, or as CSV";
        Error::file(file, format!("this cannot be read as XLSX ({fault}). {advice}"))
    };
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    let mut room = MAX_FILE_BYTES;
    for name in workbook.sheet_names() {
        match cells(&mut workbook, &name, &mut room) {
            Ok(Some(cells)) if cells.is_empty() => {}
            Ok(Some(cells)) => sheets.push((name, to_csv(&cells))),
            Ok(None) => return Err(Error::too_large(format!("{file}, unpacked"), MAX_FILE_BYTES)),
            Err(XlsxError::NotAWorksheet(_)) => {}
            Err(fault) => return Err(unreadable(fault)),
        }
    }
    Ok(sheets)
}

/// Returns a sheet's cells, or `None` if their text needs more bytes than there is `room` for.
fn cells(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    room: &mut usize,
) -> Result<Option<Cells>, XlsxError> {
    let mut put = |cells: &mut Cells, (row, column): (u32, u32), text: String| {
        *room = room.checked_sub(text.len())?;
        if row < MAX_ROWS && column < MAX_COLUMNS && !text.is_empty() {
            cells.entry(row).or_default().insert(column, text);
        }
        Some(())
    };
    let mut cells = Cells::new();
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    while let Some(cell) = reader.next_cell()? {
        if put(&mut cells, cell.get_position(), Data::from(cell.get_value().clone()).to_string())
            .is_none()
        {
            return Ok(None);
        }
    }
    drop(reader);
    // A text that is merged down several rows belongs to each.
    for merged in workbook.merge_cells_by_sheet_name(sheet)? {
        let (top, column) = merged.start;
        let (bottom, _) = merged.end;
        let Some(text) = cells.get(&top).and_then(|row| row.get(&column)).cloned() else {
            continue;
        };
        let rows: Vec<u32> =
            cells.range(top..).map(|(&row, _)| row).take_while(|&row| row <= bottom).collect();
        if rows
            .into_iter()
            .skip(1)
            .try_for_each(|row| put(&mut cells, (row, column), text.clone()))
            .is_none()
        {
            return Ok(None);
        }
    }
    Ok(Some(cells))
}

/// Returns CSV in which each row keeps its number, as a line.
fn to_csv(cells: &Cells) -> String {
    let mut csv = String::new();
    let mut line = 0;
    for (&row, cells) in cells {
        csv += &"\n".repeat((row - line) as usize);
        let mut place = 0;
        for (&column, text) in cells {
            csv += &format!(
                "{}\"{}\"",
                ",".repeat((column - place) as usize),
                text.replace('"', "\"\"")
            );
            place = column;
        }
        line = row;
    }
    csv
}
