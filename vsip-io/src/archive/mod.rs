//! Files that hold other files or several arrays, of which one is the recording.

mod member;
mod npz;
mod sigmf;
mod tar;
pub(crate) mod variables;
mod zip;

use std::io::Read;

use vsip::Result;

pub(crate) use member::{Codec, Member, Packed};

use crate::Options;
use crate::layout::Layout;
use crate::source::Source;

/// The most files or variables in one.
pub(crate) const MAX_MEMBERS: usize = 65_536;
/// The longest name of any of them.
pub(crate) const MAX_NAME_BYTES: usize = 1024;
/// Enough compressed bytes to give the first block of a tar file.
const SNIFFED_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Zip,
    Tar(Codec),
}

impl Kind {
    pub fn of(source: &mut Source<'_>) -> Result<Option<Self>> {
        let codec = match source.peek(tar::BLOCK_BYTES)? {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Ok(Some(Self::Zip)),
            [0x1F, 0x8B, 8, ..] => Codec::Gzip,
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Codec::Xz,
            start => return Ok(tar::starts(start).then_some(Self::Tar(Codec::None))),
        };
        let mut start = Vec::new();
        let decoder = codec.decoder(source.peek(SNIFFED_BYTES)?);
        decoder.take(tar::BLOCK_BYTES as u64).read_to_end(&mut start)?;
        Ok(tar::starts(&start).then_some(Self::Tar(codec)))
    }
}

/// Leaves `source` with the samples of the recording in it.
pub(crate) fn read(source: &mut Source<'_>, kind: Kind, options: &Options) -> Result<Layout> {
    let span = source.take_rest().into_span()?;
    let mut members = match kind {
        Kind::Zip => zip::list(&span)?,
        Kind::Tar(codec) => tar::list(&Packed { span, codec })?,
    };
    // macOS adds one of these for each file, to hold its attributes.
    members.retain(|member| !last_part(&member.name, '/').starts_with("._"));
    let has = |extension| members.iter().any(|member| member.stem(extension).is_some());
    let layout;
    (*source, layout) = match kind {
        _ if has(".sigmf-meta") => sigmf::open(&members, options)?,
        Kind::Zip if has(".npy") => npz::open(&members, options)?,
        Kind::Zip => fail!(Io, "it is a zip archive with no .npy or .sigmf-meta file: unpack it"),
        Kind::Tar(_) => fail!(Io, "it is a tar archive with no .sigmf-meta file: unpack it"),
    };
    Ok(layout)
}

pub(crate) fn check_member(index: usize, name_len: usize) -> Result<()> {
    if index >= MAX_MEMBERS {
        fail!(Io, "it holds more than {MAX_MEMBERS} files or variables, which is the limit");
    }
    if name_len > MAX_NAME_BYTES {
        fail!(Io, "a name in it has {name_len} bytes, and the limit is {MAX_NAME_BYTES}");
    }
    Ok(())
}

fn last_part(name: &str, separator: char) -> &str {
    name.rsplit(separator).next().unwrap_or(name)
}

/// The index of the one of `names` that is `wanted`, in whole or by its last part, or else of the only one.
fn choose(names: &[&str], wanted: Option<&str>, separator: char, what: &str) -> Result<usize> {
    const MAX_LISTED: usize = 12;
    if let Some(index) = names.iter().position(|&name| Some(name) == wanted) {
        return Ok(index);
    }
    let is_wanted =
        |&index: &usize| wanted.is_none_or(|it| it == last_part(names[index], separator));
    if let [index] = Vec::from_iter((0..names.len()).filter(is_wanted))[..] {
        return Ok(index);
    }
    let mut list = Vec::from_iter(names.iter().take(MAX_LISTED).map(|name| format!("{name:?}")));
    list.extend((names.len() > MAX_LISTED).then(|| "and others".to_owned()));
    let (count, list) = (names.len(), list.join(", "));
    match wanted {
        _ if names.is_empty() => fail!(Io, "it holds no {what}"),
        Some(name) => fail!(InvalidArgument, "{name:?} does not name one of its {what}: {list}"),
        None => fail!(InvalidArgument, "it holds {count} {what} ({list}): select one"),
    }
}
