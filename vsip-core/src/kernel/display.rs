//! Kernels as `explain` shows them.

use std::fmt;

use super::{Kernel, Phase, Source, Stage, Step, Store, Window};

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let titles: Vec<String> = self.phases.iter().map(Phase::title).collect();
        writeln!(f, "{}", titles.join("; then "))?;
        if let Some(tiling) = &self.tiling {
            writeln!(f, "  in {} tiles", tiling.tiles)?;
            for (number, local) in (self.buffers.len()..).zip(&tiling.locals) {
                writeln!(f, "    buffer{number} is local: {} {} a tile", local.len, local.dtype)?;
            }
            for Window { rows, rate, halo } in tiling.segments.iter().flat_map(|all| &all.windows) {
                writeln!(
                    f,
                    "    a phase has {rows} rows, {rate} a period, with a halo of {halo:?}"
                )?;
            }
        }
        self.phases.iter().try_for_each(|Phase { steps, epilogue }| {
            steps.iter().try_for_each(|step| write!(f, "  prologue {}", step.prologue))?;
            write!(f, "  epilogue {epilogue}")
        })
    }
}

impl Phase {
    fn title(&self) -> String {
        let title = |step: &Step| {
            step.primitives.iter().map(ToString::to_string).collect::<Vec<_>>().join(", and ")
        };
        let titles: Vec<String> = self.steps.iter().map(title).collect();
        if titles.is_empty() { "map".into() } else { titles.join(", then ") }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = |access: usize| {
            let access = &self.accesses[access];
            format!("{} + {:?}", access.offset, access.strides)
        };
        writeln!(f, "over {:?}", self.shape)?;
        for (value, instruction) in self.program.instructions.iter().enumerate() {
            let operands: Vec<String> =
                instruction.source.operands().iter().map(|value| format!("v{value}")).collect();
            let operands = operands.join(", ");
            write!(f, "    v{value}: {} = ", instruction.dtype)?;
            match instruction.source {
                Source::Scalar(slot) => writeln!(f, "scalar{slot}"),
                Source::Index(access) => writeln!(f, "index({})", at(access)),
                Source::Load { buffer, access, displacement } => {
                    let plus = if displacement.is_some() { " + " } else { "" };
                    writeln!(f, "buffer{buffer}({}{plus}{operands})", at(access))
                }
                Source::Primitive(number) => writeln!(f, "primitive{number}"),
                Source::Cast(_) => writeln!(f, "cast({operands})"),
                Source::Check { report, .. } => {
                    writeln!(f, "check({operands}) into buffer{report}")
                }
                Source::Apply { op, .. } => writeln!(f, "{}({operands})", op.row().name),
            }?;
        }
        for &Store { buffer, access, value, displacement, condition } in &self.program.stores {
            let after =
                |word, value: Option<_>| value.map_or(String::new(), |v| format!(" {word} v{v}"));
            let (plus, guard) = (after("+", displacement), after("if", condition));
            writeln!(f, "    buffer{buffer}({}{plus}) = v{value}{guard}", at(access))?;
        }
        self.program.results.iter().try_for_each(|value| writeln!(f, "    yield v{value}"))
    }
}
