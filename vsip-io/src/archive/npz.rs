//! An array in NumPy's .npz, which is a zip archive of .npy files.

use std::path::Path;

use vsip::Result;

use super::Member;
use super::variables::{self, Variable};
use crate::fields::Fields;
use crate::layout::Layout;
use crate::npy::header;
use crate::source::Source;
use crate::{Format, Options, in_file};

pub(super) fn open(members: &[Member], options: &Options) -> Result<(Source<'static>, Layout)> {
    let (mut variables, mut unsupported) = (Vec::new(), None);
    for member in members {
        let Some(name) = member.stem(".npy") else { continue };
        let blame = |error| in_file(Some(Path::new(&name.escape_debug().to_string())), error);
        match variable(name, member).map_err(blame) {
            Ok(variable) => variables.push(variable),
            // Notes are often saved beside the samples, as strings or objects.
            Err(error)
                if header::is_unsupported(&error) && options.select.as_deref() != Some(name) =>
            {
                unsupported = Some(error);
            }
            Err(error) => return Err(error),
        }
    }
    if let Some(error) = unsupported.filter(|_| variables.iter().all(|it| it.len <= 1)) {
        return Err(error);
    }
    let open = |member: &&Member| {
        let mut source = member.open()?;
        let layout = Layout { format: Format::Npz, ..header::read(&mut source)? };
        member.packed.check_array(&layout)?;
        Ok((source, layout))
    };
    let chosen = variables::choose(&variables, options, open)?;
    let (source, mut layout) = open(&chosen.place)?;
    variables::describe(&variables, chosen, options, &mut layout)?;
    Ok((source, layout))
}

fn variable<'a>(name: &str, member: &'a Member) -> Result<Variable<&'a Member>> {
    let mut source = member.open()?;
    let Layout { info, packing, .. } = header::read(&mut source)?;
    let (len, dtype) = (info.frames.unwrap_or(0) * info.frame_len(), info.sample_type);
    let value = match len {
        1 if !dtype.is_complex() => Some(
            Fields::read(&mut source, dtype.size(), packing.is_big_endian, "its value")?
                .real(0, dtype),
        ),
        _ => None,
    };
    Ok(Variable { name: name.to_owned(), len, value, place: member })
}
