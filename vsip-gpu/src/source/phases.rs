//! The struct that runs the phases of a kernel in turn: see `tiled.cuh`.

use std::fmt::{self, Formatter};

use super::list;
use crate::kernel_key::{Call, Phases};

/// `names` are those of all the kernel's stages.
pub fn write(f: &mut Formatter<'_>, phases: &Phases, names: &[String]) -> fmt::Result {
    let parameters =
        list(names.iter().map(|name| format!("const {name}& {}", name.to_lowercase())));
    writeln!(f, "\nstruct Phases {{\n    template <typename AnyTiles>")?;
    writeln!(f, "    __forceinline__ static void run(const AnyTiles& tiles, {parameters}) {{")?;
    for (number, Call { entry, offset, slots, arguments, stages }) in
        phases.calls.iter().enumerate()
    {
        if number > 0 {
            writeln!(f, "        synchronize_phases();")?;
        }
        let stages = list(names[stages.clone()].iter().map(|name| name.to_lowercase()));
        let tiles = format!("tiles.template of_phase<{number}, {slots}>()");
        writeln!(f, "        {entry}<{offset}, {}>({tiles}, {stages});", list(arguments))?;
    }
    writeln!(f, "    }}\n}};")
}
