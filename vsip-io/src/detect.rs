//! Works out what a file is, and opens it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use vsip::Result;

use crate::layout::Layout;
use crate::names::Name;
use crate::raw::Datatype;
use crate::sigmf::{self, Metadata};
use crate::source::Source;
use crate::{
    Format, Origin, Reader, Warning, archive, au, blue, extension, flac, in_file, mat, npy,
    refusal, sdriq, wav,
};

/// Enough for every signature, of which tar's lies furthest in.
const START_BYTES: usize = 512;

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
    /// Takes channels as real, though the file or its name pairs them as I and Q.
    pub real: bool,
    /// The variable of a .npz or .mat file, or the recording of a SigMF archive, if it has several.
    pub select: Option<String>,
    /// Frames a second, in place of the file's.
    pub sample_rate: Option<f64>,
    /// The centre frequency in hertz, in place of the file's. It holds throughout, even if the file is retuned.
    pub centre_frequency: Option<f64>,
}

impl Reader<'static> {
    /// Opens a file or a named pipe. Its format comes from its first bytes, or else from a SigMF file beside
    /// it, or else from its name, as with `.cu8`. Either file of a SigMF recording may be named.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Options::default())
    }

    /// [`open`](Self::open), with options.
    pub fn open_with(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::open_through(path, options, |pipe| pipe)
    }

    /// [`open_with`](Self::open_with), where a named pipe or a device is read through what `wrap` makes of it.
    /// That can end a live stream on a signal, for example.
    pub fn open_through<R: Read + Send + 'static>(
        path: impl AsRef<Path>,
        options: &Options,
        wrap: impl FnOnce(File) -> R,
    ) -> Result<Self> {
        let is_described = options.raw.is_some() || options.sigmf.is_some();
        let header = blue::header_beside(path.as_ref()).filter(|_| !is_described);
        let path = header.as_deref().unwrap_or(path.as_ref());
        let is_sigmf = Format::of_path(path) == Some(Format::Sigmf) && !is_described;
        if !is_sigmf && extension(path) != "sigmf-meta" {
            return Self::open_source(path, wrap, |source| detect(source, Some(path), options));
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
        let other_paths = vec![meta_path.clone()];
        Self::open_source(data_path, wrap, |source| {
            Ok(Layout { other_paths, ..detect(source, None, &options)? })
        })
    }

    pub(crate) fn open_as(
        path: &Path,
        read_header: impl FnOnce(&mut Source<'static>) -> Result<Layout>,
    ) -> Result<Self> {
        Self::open_source(path, |pipe| pipe, read_header)
    }

    fn open_source<R: Read + Send + 'static>(
        path: &Path,
        wrap: impl FnOnce(File) -> R,
        read_header: impl FnOnce(&mut Source<'static>) -> Result<Layout>,
    ) -> Result<Self> {
        let open = || {
            let mut source = Source::open_through(path, wrap)?;
            let layout = read_header(&mut source)?;
            Self::assemble(source, layout, Some(path.to_owned()))
        };
        open().map_err(|error| in_file(Some(path), error))
    }
}

impl<'a> Reader<'a> {
    /// Reads any format that has a header from anything, such as standard input. It never seeks, so an archive
    /// waits in a temporary file.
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
        (Some(datatype), _) => datatype.layout(Origin::Options),
        (None, Some(metadata)) => sigmf::read(source, metadata)?,
        (None, None) => recognise(source, path, options)?,
    };
    if let (Some(name), None) = (&options.select, &layout.member) {
        fail!(
            InvalidArgument,
            "{name:?} cannot be selected, as {} holds only one recording",
            layout.format
        );
    }
    // Other formats have room for these facts, or may hold something that was only made from a recording.
    let is_named = layout.format.is_sound() || matches!(layout.format, Format::Raw(_));
    let mut name = path
        .filter(|_| is_named)
        .map(|path| Name::of(path, layout.info.sample_rate))
        .unwrap_or_default();
    let is_stereo = layout.info.frame_len() == 2 && !layout.info.is_paired;
    let is_iq = match (options.iq, options.real) {
        (true, true) => fail!(InvalidArgument, "samples cannot be taken as both IQ and real"),
        (false, false) => name.is_iq.take().filter(|&(is_iq, _)| {
            if is_iq { layout.format.is_sound() && is_stereo } else { layout.may_be_audio }
        }),
        (is_iq, _) => Some((is_iq, Origin::Options)),
    };
    if let Some((is_iq, origin)) = is_iq {
        pair(&mut layout, is_iq, origin)?;
    }
    name.complete(&mut layout, options);
    if let Some(rate) = options.sample_rate {
        layout.set_sample_rate(rate, Origin::Options);
    }
    if let Some(centre) = options.centre_frequency {
        layout.set_centre_frequency(centre, Origin::Options);
        layout.info.metadata.iter_mut().for_each(|metadata| metadata.replace_retunings(centre));
        layout.warnings.retain(|warning| !matches!(warning, Warning::Retuned { .. }));
    }
    layout.info.check()?;
    Ok(layout)
}

/// Takes neighbouring channels as I and Q, or as real.
fn pair(layout: &mut Layout, is_iq: bool, origin: Origin) -> Result<()> {
    let info = &mut layout.info;
    if is_iq == info.is_complex() {
        return Ok(());
    }
    if info.sample_type.is_complex() {
        fail!(InvalidArgument, "it holds {:#}, which cannot be taken as real", info.sample_type);
    }
    (info.is_paired, layout.origins.iq) = (is_iq, origin);
    if !is_iq {
        // That was the middle of a band with two sides.
        info.centre_frequency = None;
    }
    Ok(())
}

fn recognise(source: &mut Source<'_>, path: Option<&Path>, options: &Options) -> Result<Layout> {
    let start = source.peek(12)?;
    if start.starts_with(npy::header::MAGIC) {
        return npy::header::read(source);
    }
    if wav::parse::MAGICS.iter().any(|magic| start.starts_with(magic)) {
        return wav::parse::read(source);
    }
    if let Some(path) = path {
        if let Some(metadata) = metadata_beside(path)? {
            let other_paths = vec![sigmf::meta_path(path)];
            return Ok(Layout { other_paths, ..sigmf::read(source, &metadata)? });
        }
        // Raw samples could start with any of the shorter signatures below.
        if let Some((datatype, origin)) = Name::of(path, None).datatype {
            return Ok(datatype.layout(origin));
        }
    }
    let start = source.peek(START_BYTES)?.to_vec();
    match &start[..] {
        start if start.starts_with(wav::wave64::MAGIC) => wav::wave64::read(source),
        start if start.starts_with(au::MAGIC) => au::read(source),
        start if blue::starts(start) => blue::read(source, path),
        start if sdriq::starts(start) => sdriq::read(source),
        start if flac::starts(start) => flac::read(source),
        start if mat::starts(start) => mat::read(source, options),
        start => match archive::Kind::of(source)? {
            Some(kind) => archive::read(source, kind, options),
            None => Err(refusal::explain(start, path)),
        },
    }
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
