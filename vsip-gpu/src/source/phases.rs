//! The struct that runs the phases of a kernel in turn: see `tiled.cuh`.

use std::fmt::{self, Formatter};

use super::list;
use crate::kernel_key::{Call, Phases, Skeleton};

/// `parameters` has the type and the name of each geometry that a phase's skeleton has, and then of each stage.
pub fn write(
    f: &mut Formatter<'_>,
    phases: &Phases,
    parameters: &[(String, String)],
) -> fmt::Result {
    let declarations = list(parameters.iter().map(|(of, name)| format!("const {of}& {name}")));
    let skeletons = phases.calls.iter().flat_map(|call| &call.skeleton).count();
    let (mut geometries, all_stages) = (parameters.iter(), &parameters[skeletons..]);
    writeln!(f, "\nstruct Phases {{\n    template <typename AnyTiles>")?;
    writeln!(f, "    __forceinline__ static void run(const AnyTiles& tiles, {declarations}) {{")?;
    for (number, call) in phases.calls.iter().enumerate() {
        let Call { entry, offset, slots, arguments, stages, skeleton } = call;
        if number > 0 {
            writeln!(f, "        synchronize_phases();")?;
        }
        let stages = list(all_stages[stages.clone()].iter().map(|(_, name)| name));
        let tiles = format!("tiles.template of_phase<{number}, {slots}>()");
        write!(f, "        {entry}<{offset}, {}>({tiles}, {stages}", list(arguments))?;
        if let Some(Skeleton { entries: [.., entry], arguments, .. }) = skeleton {
            let (_, geometry) = geometries.next().expect("each skeleton has one");
            writeln!(f, ", [&](const auto&... rest) {{")?;
            write!(
                f,
                "            {entry}<{}>({geometry}, rest...);\n        }}",
                list(arguments)
            )?;
        }
        writeln!(f, ");")?;
    }
    writeln!(f, "    }}\n}};")
}
