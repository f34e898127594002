//! The rows of a table of whole numbers, whatever its encoding, its delimiter and the order of its columns.

use std::io::{self, BufRead, BufReader, Read, Take};
use std::ops::RangeInclusive;

use csv::{ByteRecord, ReaderBuilder};
use encoding_rs_io::DecodeReaderBytesBuilder;
use vsip::Result;

use super::numbers::Numbers;
use super::within;

const MAX_ROWS: u64 = 1 << 28;
/// In bytes, to within the reader's buffer. The header must also end within as many of the file's start.
const LONGEST_ROW: u64 = 1 << 20;
/// The header is among the first so many lines, after any title or `sep=` line.
const MAX_LEADING_ROWS: u64 = 64;
const DELIMITERS: [u8; 4] = *b",;\t|";

/// The columns that a kind of table has.
type Names = &'static [&'static str];

/// The cells of one row in the columns that were asked for.
pub struct Row<'a> {
    /// Its line, from 1.
    pub number: u32,
    pub names: Names,
    /// `None` for an empty one.
    cells: &'a [Option<i64>],
}

impl Row<'_> {
    pub fn is_empty(&self, column: usize) -> bool {
        self.cells[column].is_none()
    }

    /// A cell that must lie in `range`, all of which fits a `T`.
    pub fn get<T: TryFrom<i64>>(&self, column: usize, range: RangeInclusive<i64>) -> Result<T> {
        let (name, (low, high)) = (self.names[column], (range.start(), range.end()));
        let Some(value) = self.cells[column] else { fail!(InvalidArgument, "{name} is empty") };
        match T::try_from(value) {
            Ok(narrowed) if range.contains(&value) => Ok(narrowed),
            _ => fail!(InvalidArgument, "{name} must be from {low} to {high}, not {value}"),
        }
    }
}

/// Calls `visit` for each row that has anything in the columns of the first of `headers` that the table has, and gives that
/// header. It adds the row's number to any error.
pub fn for_each_row(
    input: impl Read,
    headers: &[Names],
    mut visit: impl FnMut(&Row<'_>) -> Result<()>,
) -> Result<Names> {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    // With an end to the last line too, a row's number is the count of the lines that have been read.
    let lines = LineFeeds { text, follows_return: false }.chain(&b"\n"[..]);
    let mut lines = BufReader::new(lines).take(LONGEST_ROW);
    let Header { number: header_number, delimiter, names, places, width } =
        find_header(&mut lines, headers)?;

    let (mut reader, mut record) = (records(delimiter, lines), ByteRecord::new());
    let (mut columns, mut cells) =
        (vec![Numbers::new(delimiter); names.len()], vec![None; names.len()]);
    loop {
        reader.get_mut().set_limit(LONGEST_ROW);
        let has_row = reader.read_byte_record(&mut record).map_err(io::Error::from)?;
        let number = header_number + reader.position().line() - 1;
        if reader.get_ref().limit() == 0 {
            fail!(InvalidArgument, "row {} is longer than 1 MiB, or has an open quote", number + 1);
        }
        if !has_row {
            return Ok(names);
        }
        if number > MAX_ROWS {
            fail!(InvalidArgument, "it has more than {MAX_ROWS} rows: split it");
        }
        let mut read = || {
            for (column, cell) in cells.iter_mut().enumerate() {
                let bytes = record.get(places[column]).unwrap_or_default();
                *cell = parse(bytes, names[column], &mut columns[column])?;
            }
            if cells.iter().all(Option::is_none) {
                return Ok(());
            }
            if places.iter().any(|&place| place >= record.len()) {
                fail!(InvalidArgument, "it has fewer cells than the header");
            }
            // As when a number holds the delimiter, and moves the cells after it.
            if record.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
                fail!(InvalidArgument, "it has more cells than the header");
            }
            visit(&Row { number: number as u32, names, cells: &cells })
        };
        read().map_err(|error| within(format_args!("row {number}"), &error))?;
    }
}

fn parse(cell: &[u8], name: &str, numbers: &mut Numbers) -> Result<Option<i64>> {
    match bare(&String::from_utf8_lossy(cell)) {
        "" => Ok(None),
        text => match numbers.parse(text) {
            Ok(value) => Ok(Some(value)),
            Err(fault) => {
                let start: String = text.chars().take(24).collect();
                fail!(InvalidArgument, "{name} is {start:?}, which {fault}")
            }
        },
    }
}

/// A cell without its spaces, and without the quotes that the reader leaves if they follow a space.
fn bare(cell: &str) -> &str {
    cell.trim_matches(|letter: char| letter.is_whitespace() || letter == '"')
}

fn records<R: Read>(delimiter: u8, input: R) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

struct Header {
    number: u64,
    delimiter: u8,
    names: Names,
    /// Of those columns.
    places: Vec<usize>,
    width: usize,
}

/// Reads up to the end of the first line that has all of one of `headers`, with any delimiter.
fn find_header(lines: &mut Take<impl BufRead>, headers: &[Names]) -> Result<Header> {
    // Of the header that a line has come nearest to: how many columns it had, and those that it lacked.
    let mut nearest = (0, Vec::new());
    for (number, line) in (1..=MAX_LEADING_ROWS).zip(lines.split(b'\n')) {
        let line = line?;
        for delimiter in DELIMITERS {
            let Some(Ok(cells)) = records(delimiter, &line[..]).into_byte_records().next() else {
                continue;
            };
            let titles: Vec<String> = cells.iter().map(simplified).collect();
            let places_of = |name: &str| -> Vec<usize> {
                let name = simplified(name.as_bytes());
                (0..titles.len()).filter(|&place| titles[place] == name).collect()
            };
            for &names in headers {
                let missing: Vec<&str> =
                    names.iter().copied().filter(|name| places_of(name).is_empty()).collect();
                if missing.is_empty() {
                    if let Some(name) = names.iter().find(|name| places_of(name).len() > 1) {
                        fail!(InvalidArgument, "row {number}: two columns are called {name}");
                    }
                    let places = names.iter().map(|name| places_of(name)[0]).collect();
                    return Ok(Header { number, delimiter, names, places, width: titles.len() });
                }
                let found = names.len() - missing.len();
                if found > nearest.0 && found >= missing.len() {
                    nearest = (found, missing);
                }
            }
        }
    }
    if nearest.0 > 0 {
        fail!(InvalidArgument, "its header lacks the columns {}", nearest.1.join(", "));
    }
    let headers: Vec<String> = headers.iter().map(|names| names.join(",")).collect();
    fail!(InvalidArgument, "it is not CSV with the header {}", headers.join(" or "))
}

/// A title's letters and digits, in lower case.
fn simplified(title: &[u8]) -> String {
    let text = String::from_utf8_lossy(title).to_lowercase();
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// Text whose lines all end in a line feed alone, as that is what the CSV reader counts.
struct LineFeeds<R> {
    text: R,
    follows_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            let (len, mut kept) = (self.text.read(bytes)?, 0);
            for place in 0..len {
                let byte = bytes[place];
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(byte != b'\n' || !self.follows_return);
                self.follows_return = byte == b'\r';
            }
            if kept > 0 || len == 0 {
                return Ok(kept);
            }
        }
    }
}
