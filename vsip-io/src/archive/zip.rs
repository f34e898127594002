//! Lists a zip archive.

use std::io::BufReader;

use vsip::{Error, ErrorKind, Result};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::{Codec, Member, Packed, check_member};
use crate::span::Span;

pub(super) fn list(span: &Span) -> Result<Vec<Member>> {
    let damaged = |error: ZipError| {
        Error::new(ErrorKind::Io, format!("its zip directory is damaged or cut short: {error}"))
    };
    let mut archive = ZipArchive::new(BufReader::new(span.clone())).map_err(damaged)?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        check_member(index, file.name().len())?;
        let codec = match file.compression() {
            _ if file.encrypted() => fail!(Io, "it is an encrypted zip archive: unpack it"),
            CompressionMethod::STORE => Codec::None,
            CompressionMethod::DEFLATE => Codec::Deflate,
            _ => fail!(Io, "it is a zip archive with compression other than deflate: unpack it"),
        };
        let span = span.part(file.data_start().unwrap_or(u64::MAX), file.compressed_size());
        members.push(Member {
            name: file.name().to_owned(),
            packed: Packed { span, codec },
            start: 0,
            len: file.size(),
            crc: Some(file.crc32()),
        });
    }
    Ok(members)
}
