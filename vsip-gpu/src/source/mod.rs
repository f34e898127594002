//! Generates the CUDA C++ for a kernel key. Element types have the same names in CUDA as in Rust.

mod body;
mod body_passes;
mod folds;
mod functions;
mod passes;
mod phases;
mod stage;

use std::fmt::{self, Display, Formatter};

use vsip_core::DType;

use crate::kernel_key::{KernelKey, TemplateArgument};
use functions::Functions;

/// The name by which the driver knows the kernel that runs a skeleton's `entry`.
pub fn kernel_name(entry: &str) -> String {
    format!("vsip_{entry}")
}

/// A whole translation unit.
impl Display for KernelKey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let functions = Functions::needed_by(self);
        let index = if self.index_type == DType::I32 { "int" } else { "long long" };
        writeln!(f, "using Index = {index};")?;
        if functions.headers().any(|header| header == "local.cuh") {
            let phases = self.skeleton.phases().map_or(0, |phases| phases.calls.len());
            writeln!(f, "constexpr int PHASES = {phases}, CLUSTER = {};", self.skeleton.cluster())?;
        }
        writeln!(f, "constexpr int THREADS = {};\n", self.skeleton.threads)?;
        let skeletons = self.skeleton.with_those_of_phases();
        for header in functions.headers().chain(skeletons.map(|skeleton| skeleton.header)) {
            writeln!(f, "#include \"{header}\"")?;
        }
        write!(f, "{functions}")?;
        for ((form, given), name) in self.stages.iter().zip(stage_names(self)) {
            stage::write(f, &name, form, given)?;
        }
        let mut written = Vec::new();
        for argument in self.skeleton.all_arguments() {
            match argument {
                _ if written.contains(&argument) => {}
                TemplateArgument::Folds(reducers) => folds::write(f, reducers)?,
                TemplateArgument::Passes(passes) => passes::write(f, passes)?,
                TemplateArgument::Body(own) => body::write(f, own)?,
                TemplateArgument::Phases(phases) => {
                    phases::write(f, phases, &members(self).skip(1).collect::<Vec<_>>())?;
                }
                _ => {}
            }
            written.push(argument);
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
            Self::Folds(reducers) => folds::name(reducers).fmt(f),
            Self::Kind(transform) => write!(f, "Transform::{transform:?}"),
            Self::Passes(passes) => passes::name(passes).fmt(f),
            Self::Course(course) => write!(f, "Course::{course:?}"),
            Self::Phases(_) => f.write_str("Phases"),
            Self::Body(_) => f.write_str("Body"),
        }
    }
}

/// The struct of each stage.
fn stage_names(kernel_key: &KernelKey) -> impl Iterator<Item = String> {
    kernel_key.stages.iter().enumerate().map(
        |(number, (form, _))| match &form.program.results[..] {
            _ if number + 1 == kernel_key.stages.len() => "Epilogue".to_owned(),
            [] => format!("Epilogue{number}"),
            _ => format!("Prologue{number}"),
        },
    )
}

/// The type and the name of each member of `Parameters`: the geometries, and then the stages.
fn members(kernel_key: &KernelKey) -> impl Iterator<Item = (String, String)> {
    let geometries = kernel_key.geometries.iter().enumerate();
    let geometries = geometries.map(|(number, &name)| (name.into(), format!("geometry{number}")));
    geometries.chain(stage_names(kernel_key).map(|name| (name.clone(), name.to_lowercase())))
}

fn write_parameters(f: &mut Formatter<'_>, kernel_key: &KernelKey) -> fmt::Result {
    writeln!(f, "\nstruct Parameters {{")?;
    members(kernel_key).try_for_each(|(of, name)| writeln!(f, "    {of} {name};"))?;
    writeln!(f, "}};")?;
    writeln!(f, "static_assert(sizeof(Parameters) == {});", kernel_key.parameter_bytes)
}

fn write_kernel(f: &mut Formatter<'_>, kernel_key: &KernelKey, entry: &str) -> fmt::Result {
    let (parameter, member) = if kernel_key.spills_parameters() {
        ("const Parameters* __restrict__ p", "p->")
    } else {
        ("const __grid_constant__ Parameters p", "p.")
    };
    let arguments = list(&kernel_key.skeleton.arguments);
    let members = list(members(kernel_key).map(|(_, name)| format!("{member}{name}")));
    let blocks = kernel_key.skeleton.tuning.map(|tuning| tuning.resident_blocks.to_string());
    let bounds = list(["THREADS"].into_iter().chain(blocks.as_deref()));
    let cluster = if kernel_key.skeleton.cluster() > 1 { " __cluster_dims__(CLUSTER)" } else { "" };
    writeln!(f, "\nextern \"C\" __global__ __launch_bounds__({bounds}){cluster}")?;
    writeln!(f, "void {}({parameter}) {{", kernel_name(entry))?;
    writeln!(f, "    {entry}<{arguments}>({members});\n}}")
}

/// The items with commas between them.
fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
