//! Writes the CUDA C++ for a blueprint. Element types have the same names there as here.

mod folds;
mod functions;
mod stage;

use std::fmt::{self, Display, Formatter};

use vsip_core::DType;

use crate::blueprint::{Blueprint, TemplateArgument};
use functions::Functions;

/// The name by which the driver knows the kernel that runs a skeleton's `entry`.
pub fn kernel_name(entry: &str) -> String {
    format!("vsip_{entry}")
}

/// A whole translation unit.
impl Display for Blueprint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let functions = Functions::needed_by(self);
        let index = if self.index_type == DType::I32 { "int" } else { "long long" };
        writeln!(f, "using Index = {index};")?;
        writeln!(f, "constexpr int THREADS = {};\n", self.skeleton.threads)?;
        for header in functions.headers().chain([self.skeleton.header]) {
            writeln!(f, "#include \"{header}\"")?;
        }
        write!(f, "{functions}")?;
        if let Some(input) = &self.input {
            stage::write(f, "Input", input, &[])?;
        }
        stage::write(f, "Output", &self.output, &self.skeleton.given)?;
        for argument in &self.skeleton.arguments {
            if let TemplateArgument::Folds(reducers) = argument {
                folds::write(f, reducers)?;
            }
        }
        write_parameters(f, self)?;
        self.skeleton.entries.iter().try_for_each(|entry| write_kernel(f, self, entry))
    }
}

impl Display for TemplateArgument {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Type(dtype) => dtype.fmt(f),
            Self::Folds(_) => f.write_str("Folds"),
        }
    }
}

fn write_parameters(f: &mut Formatter<'_>, blueprint: &Blueprint) -> fmt::Result {
    writeln!(f, "\nstruct Parameters {{\n    Geometry geometry;")?;
    if blueprint.input.is_some() {
        writeln!(f, "    Input input;")?;
    }
    writeln!(f, "    Output output;\n}};")?;
    writeln!(f, "static_assert(sizeof(Parameters) == {});", blueprint.parameter_bytes)
}

fn write_kernel(f: &mut Formatter<'_>, blueprint: &Blueprint, entry: &str) -> fmt::Result {
    let (parameter, member) = if blueprint.spills_parameters() {
        ("const Parameters* __restrict__ p", "p->")
    } else {
        ("const __grid_constant__ Parameters p", "p.")
    };
    let arguments = list(&blueprint.skeleton.arguments);
    let members = ["geometry"].into_iter().chain(blueprint.input.as_ref().map(|_| "input"));
    let members = list(members.chain(["output"]).map(|name| format!("{member}{name}")));
    writeln!(f, "\nextern \"C\" __global__ __launch_bounds__(THREADS)")?;
    writeln!(f, "void {}({parameter}) {{", kernel_name(entry))?;
    writeln!(f, "    {entry}<{arguments}>({members});\n}}")
}

/// The items with commas between them.
fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
