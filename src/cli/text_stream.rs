//! This module reads a file's text as UTF-8, unpacked and decoded a part at a time.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{CoderResult, Decoder, UTF_8};
use flate2::bufread::MultiGzDecoder;

use crate::corpus::NOT_TEXT;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BUFFER_BYTES: usize = 1 << 16;

pub struct TextStream {
    bytes: Box<dyn BufRead>,
    is_gzipped: bool,
    /// The decoder is `None` after the last part.
    decoder: Option<Decoder>,
    part: String,
    used: usize,
}

/// Returns the bytes of `source`, and whether they were gzipped.
pub fn unpacked(source: impl Read + 'static) -> io::Result<(Box<dyn BufRead>, bool)> {
    let mut source = BufReader::with_capacity(BUFFER_BYTES, source);
    Ok(match source.fill_buf()?.starts_with(&GZIP_MAGIC) {
        true => {
            (Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(source))), true)
        }
        false => (Box::new(source), false),
    })
}

impl TextStream {
    pub fn new(source: impl Read + 'static) -> io::Result<Self> {
        let (bytes, is_gzipped) = unpacked(source)?;
        let part = String::with_capacity(BUFFER_BYTES);
        Ok(Self { bytes, is_gzipped, decoder: Some(UTF_8.new_decoder()), part, used: 0 })
    }
}

impl BufRead for TextStream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.used == self.part.len()
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = self.bytes.fill_buf().map_err(|fault| match self.is_gzipped {
                true => {
                    io::Error::other(format!("the gzip data is damaged or cut short ({fault})"))
                }
                false => fault,
            })?;
            let is_last = bytes.is_empty();
            self.part.clear();
            self.used = 0;
            let (result, read, is_malformed) =
                decoder.decode_to_string(bytes, &mut self.part, is_last);
            self.bytes.consume(read);
            if is_last && result == CoderResult::InputEmpty {
                self.decoder = None;
            }
            if is_malformed || self.part.contains('\0') {
                return Err(io::Error::other(NOT_TEXT));
            }
        }
        Ok(&self.part.as_bytes()[self.used..])
    }

    fn consume(&mut self, count: usize) {
        self.used += count;
    }
}

impl Read for TextStream {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    fn text_of(bytes: Vec<u8>) -> io::Result<String> {
        io::read_to_string(TextStream::new(Cursor::new(bytes))?)
    }

    #[test]
    fn characters_survive_the_seams_between_parts() {
        let text = "é中🌱 ".repeat(BUFFER_BYTES / 2);
        let marked = format!("\u{feff}{text}");
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(text.as_bytes()).unwrap();
        let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [marked.into_bytes(), utf16, packer.finish().unwrap()] {
            assert!(text_of(bytes).unwrap() == text);
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        for bytes in [&b"caf\xe9 noir"[..], b"cut \xc3", b"a\0b\0"] {
            assert_eq!(text_of(bytes.to_vec()).unwrap_err().to_string(), NOT_TEXT);
        }
    }
}
