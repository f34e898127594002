//! A recording in a SigMF archive.

use std::path::Path;

use vsip::Result;

use super::{Member, choose, last_part};
use crate::layout::Layout;
use crate::sigmf::{self, Metadata};
use crate::source::Source;
use crate::{Format, Options, in_file};

pub(super) fn open(members: &[Member], options: &Options) -> Result<(Source<'static>, Layout)> {
    let (stems, metas): (Vec<&str>, Vec<&Member>) =
        members.iter().filter_map(|member| Some((member.stem(".sigmf-meta")?, member))).unzip();
    let index = choose(&stems, options.select.as_deref(), '/', "recordings")?;
    let (stem, meta) = (stems[index], metas[index]);
    let open = || {
        let metadata = Metadata::read_from(meta.open()?, meta.len)?;
        let data_name = match metadata.dataset()? {
            Some(name) => stem[..stem.len() - last_part(stem, '/').len()].to_owned() + name,
            None => format!("{stem}.sigmf-data"),
        };
        let Some(data) = members.iter().find(|member| member.name == data_name) else {
            fail!(Io, "its samples, {data_name:?}, are not in the archive")
        };
        let mut source = data.open()?;
        let layout = sigmf::read(&mut source, &metadata)?;
        Ok((
            source,
            Layout { format: Format::SigmfArchive, member: Some(stem.to_owned()), ..layout },
        ))
    };
    open().map_err(|error| in_file(Some(Path::new(&meta.name.escape_debug().to_string())), error))
}
