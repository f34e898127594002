//! Works out what a file is, and opens it.

use std::io::Read;
use std::path::Path;

use vsip::Result;

use crate::layout::Layout;
use crate::raw::Datatype;
use crate::sigmf::{self, Metadata};
use crate::source::Source;
use crate::{Format, Reader, extension, in_file, npy, wav};

/// What a file does not say for itself, or says wrongly.
///
/// ```
/// use vsip_io::{Options, Reader, raw::Datatype};
/// let mut options = Options::default();
/// (options.raw, options.sample_rate) = (Some(Datatype::CU8), Some(2e6));
/// let reader = Reader::new_with(&[0_u8, 255][..], &options)?;
/// assert!(reader.info().is_complex());
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Takes every byte as samples of this type.
    pub raw: Option<Datatype>,
    /// Takes the bytes as the samples that this describes, unless `raw` is set.
    pub sigmf: Option<Metadata>,
    /// Takes neighbouring real channels as I and Q, as in the WAV files of software radios.
    pub iq: bool,
    /// Frames a second, in place of the file's.
    pub sample_rate: Option<f64>,
    /// The centre frequency in hertz, in place of the file's.
    pub centre_frequency: Option<f64>,
}

impl Reader<'static> {
    /// Opens a file or a named pipe. Its format comes from its first bytes, or else from a SigMF file beside
    /// it, or else from an extension such as `.cu8`. Either file of a SigMF recording may be named.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Options::default())
    }

    /// [`open`](Self::open), with options.
    pub fn open_with(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let is_described = options.raw.is_some() || options.sigmf.is_some();
        let is_sigmf = Format::of_path(path) == Some(Format::Sigmf) && !is_described;
        if !is_sigmf && extension(path) != "sigmf-meta" {
            return Self::open_as(path, |source| detect(source, Some(path), options));
        }
        let meta_path = sigmf::meta_path(path);
        let blame = |error| in_file(Some(&meta_path), error);
        let metadata = Metadata::read(&meta_path)?;
        let data_path = sigmf::data_path(&meta_path, &metadata).map_err(blame)?;
        if metadata.is_metadata_only() && !data_path.exists() {
            fail!(
                Io,
                "{}: core:metadata_only says that the recording has no samples",
                meta_path.display()
            );
        }
        if options.raw.is_none() {
            metadata.check().map_err(blame)?;
        }
        let options = Options { sigmf: Some(metadata), ..options.clone() };
        let data_path = if path == meta_path { &data_path } else { path };
        Self::open_as(data_path, |source| detect(source, None, &options))
    }

    pub(crate) fn open_as(
        path: &Path,
        read_header: impl FnOnce(&mut Source<'static>) -> Result<Layout>,
    ) -> Result<Self> {
        let open = || {
            let mut source = Source::open(path)?;
            let layout = read_header(&mut source)?;
            Self::assemble(source, layout, Some(path.to_owned()))
        };
        open().map_err(|error| in_file(Some(path), error))
    }
}

impl<'a> Reader<'a> {
    /// Reads .npy or WAV from anything, such as standard input. It never seeks.
    pub fn new(input: impl Read + Send + 'a) -> Result<Self> {
        Self::new_with(input, &Options::default())
    }

    /// [`new`](Self::new), with options, which raw and SigMF samples need.
    pub fn new_with(input: impl Read + Send + 'a, options: &Options) -> Result<Self> {
        let mut source = Source::new(input, None);
        let layout = detect(&mut source, None, options)?;
        Self::assemble(source, layout, None)
    }
}

fn detect(source: &mut Source<'_>, path: Option<&Path>, options: &Options) -> Result<Layout> {
    let mut layout = match (options.raw, &options.sigmf) {
        (Some(datatype), _) => datatype.layout(),
        (None, Some(metadata)) => described(source, metadata)?,
        (None, None) => recognise(source, path)?,
    };
    let info = &mut layout.info;
    info.is_paired |= options.iq && !info.is_complex();
    info.sample_rate = options.sample_rate.or(info.sample_rate);
    info.centre_frequency = options.centre_frequency.or(info.centre_frequency);
    info.check()?;
    Ok(layout)
}

fn described(source: &mut Source<'_>, metadata: &Metadata) -> Result<Layout> {
    source.drop_last(metadata.trailing_bytes()?)?;
    let mut layout = metadata.layout()?;
    layout.info.metadata = Some(metadata.clone());
    Ok(layout)
}

fn recognise(source: &mut Source<'_>, path: Option<&Path>) -> Result<Layout> {
    let start = source.peek(12)?.to_vec();
    if start.starts_with(npy::header::MAGIC) {
        return npy::header::read(source);
    }
    if wav::parse::MAGICS.iter().any(|magic| start.starts_with(magic)) {
        return wav::parse::read(source);
    }
    if let Some(metadata) = path.map(metadata_beside).transpose()?.flatten() {
        return described(source, &metadata);
    }
    let unsupported = match (path.and_then(Format::of_path), &start[..]) {
        (Some(Format::Raw(datatype)), _) => return Ok(datatype.layout()),
        (_, []) => fail!(Io, "it is empty"),
        (_, [b'P', b'K', 3, 4, ..]) => "zip and .npz archives are not supported: unpack it",
        (_, [0x1F, 0x8B, 8, ..]) => "gzip is not supported: unpack it",
        (_, [b'f', b'L', b'a', b'C', ..]) => "FLAC is not supported: convert it to WAV",
        (_, [b'O', b'g', b'g', b'S', ..]) => "Ogg is not supported: convert it to WAV",
        (_, [b'I', b'D', b'3', ..]) => "MP3 is not supported: convert it to WAV",
        (_, [b'Y', b'U', b'V', b'4', ..]) => "it is a y4m clip, not a recording of samples",
        (Some(format), _) => fail!(Io, "it does not start as a {format} file does"),
        _ if path.is_some_and(|path| extension(path) == "sigmf") => {
            "SigMF archives are not supported: unpack it with tar"
        }
        _ => "it is not .npy, WAV or SigMF: if it is raw samples, give their format, such as cu8",
    };
    fail!(Io, "{unsupported}")
}

/// The SigMF metadata with the same stem as `path`, if it names that as its dataset.
fn metadata_beside(path: &Path) -> Result<Option<Metadata>> {
    let meta_path = sigmf::meta_path(path);
    if !meta_path.is_file() {
        return Ok(None);
    }
    let metadata = Metadata::read(&meta_path)?;
    Ok((sigmf::data_path(&meta_path, &metadata)? == path).then_some(metadata))
}
