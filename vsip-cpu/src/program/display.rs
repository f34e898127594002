//! Programs as `explain` shows them.

use std::fmt;

use super::{Action, Location, Program, Slot, Step};

impl Program {
    fn describe(&self, location: Location) -> String {
        format!("buffer{}({})", location.buffer, self.walks[location.walk])
    }

    fn write_step(&self, f: &mut fmt::Formatter<'_>, step: &Step) -> fmt::Result {
        let names = |slots: &[Slot]| {
            slots.iter().map(|slot| format!("v{slot}")).collect::<Vec<_>>().join(", ")
        };
        let value = match &step.action {
            Action::Store { location, .. } => {
                return writeln!(f, "    {} = v{}", self.describe(*location), step.slot);
            }
            Action::Collect { location, .. } => {
                return writeln!(
                    f,
                    "    {} = v{} through a panel",
                    self.describe(*location),
                    step.slot
                );
            }
            Action::Scatter { location, displacement, condition, .. } => {
                let by = displacement.map_or(String::new(), |by| format!(" displaced by v{by}"));
                let when = condition.map_or(String::new(), |when| format!(" if v{when}"));
                return writeln!(f, "    {}{by} = v{}{when}", self.describe(*location), step.slot);
            }
            Action::Scalar(number) => format!("scalar{number}"),
            Action::Primitive(output) => format!("primitive{output}"),
            Action::Index { walk, affine: Some([start, step]), .. } => {
                format!("v{start} + v{step} * index({})", self.walks[*walk])
            }
            Action::Index { walk, .. } => format!("index({})", self.walks[*walk]),
            Action::Load { location, .. } => self.describe(*location),
            Action::Transpose { location, .. } => {
                format!("{} through a panel", self.describe(*location))
            }
            Action::Gather { location, displacement, .. } => {
                format!("{} displaced by v{displacement}", self.describe(*location))
            }
            Action::Check { operands, .. } => format!("check({})", names(operands)),
            Action::Chain(chain) => chain.to_string(),
            Action::Compute { name, operands, .. } => format!("{name}({})", names(operands)),
        };
        let stored = step.store.map(|location| self.describe(location));
        let register = step.register.map(|offset| format!("frame+{offset}"));
        let homes: Vec<String> = stored.into_iter().chain(register).collect();
        let arrow = if homes.is_empty() { "" } else { " -> " };
        writeln!(f, "    v{}: {} = {value}{arrow}{}", step.slot, step.dtype, homes.join(" or "))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.uniforms.is_empty() {
            writeln!(f, "  once:")?;
        }
        self.uniforms.iter().chain(&self.fills).try_for_each(|step| self.write_step(f, step))?;
        let pieces = if self.partitioner.is_some() { ", in loop partitions" } else { "" };
        writeln!(f, "  for each strip of up to {}{pieces}:", self.strip_len)?;
        self.steps.iter().try_for_each(|step| self.write_step(f, step))?;
        self.results.iter().try_for_each(|slot| writeln!(f, "    yield v{slot}"))
    }
}
