//! A function for each row of the operation table that a kernel uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use vsip_core::DType;
use vsip_core::kernel::{Program, Source};
use vsip_core::op::{Body, Bound, Op};
use vsip_core::primitive::{Reduce, Reducer};

use super::{folds, list};
use crate::kernel_key::{Field, KernelKey, LoopBody, TemplateArgument};

/// What the table's CUDA text may call beyond the built-in functions, and the header of each.
const HELPERS: [(&str, &str); 6] = [
    ("float_maximum", "extremes.cuh"),
    ("float_minimum", "extremes.cuh"),
    ("magnitude", "magnitude.cuh"),
    ("philox", "philox.cuh"),
    ("saturating_", "saturate.cuh"),
    ("sine", "sine.cuh"),
];
/// The helpers that are short, except in `f64`. They call out for any rare arguments that take long.
const SHORT_HELPERS: [&str; 3] = ["magnitude", "philox", "sine"];

/// A row of the table for one type. It displays as the name of its function.
#[derive(Clone, Copy)]
pub struct Function(pub Op, pub DType);

impl Function {
    fn body(self) -> &'static str {
        match self.0.arm(self.1).map(|arm| arm.body) {
            Some(Body::Native { cuda }) => cuda,
            _ => unreachable!("programs hold only native rows, and {self} is not one"),
        }
    }

    fn is_approximate(self) -> bool {
        self.0.arm(self.1).is_some_and(|arm| arm.bound != Bound::Exact)
    }

    /// Whether it expands into a routine of the maths library.
    fn is_long(self) -> bool {
        let is_short = SHORT_HELPERS.iter().any(|name| self.body().contains(name));
        self.0.row().cost > 10 && !(is_short && self.1 != DType::F64)
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.0.row().name, self.1)
    }
}

/// What a kernel's stages call. It displays as the functions' definitions.
#[derive(Default)]
pub struct Functions {
    by_name: BTreeMap<String, Function>,
    headers: BTreeSet<&'static str>,
    inlines_routines: bool,
}

impl Functions {
    pub fn needed_by(kernel_key: &KernelKey) -> Self {
        let inlines_routines =
            kernel_key.skeleton.tuning.is_some_and(|tuning| tuning.inlines_routines);
        let mut functions = Self { inlines_routines, ..Self::default() };
        for (stage, _) in &kernel_key.stages {
            if stage.fields.contains(&Field::Shape) {
                functions.headers.insert("strided.cuh");
            }
            if stage.fields.iter().any(|field| matches!(field, Field::Local { .. })) {
                functions.headers.insert("local.cuh");
            }
            functions.add_program(&stage.program);
        }
        for argument in kernel_key.skeleton.all_arguments() {
            match argument {
                TemplateArgument::Folds(reducers) => functions.add_folds(reducers),
                TemplateArgument::Body(LoopBody { body, .. }) => {
                    body.stages().for_each(|stage| functions.add_program(&stage.program));
                    let steps = body.passes.iter().flat_map(|pass| &pass.kernel.phases[0].steps);
                    steps.for_each(|step| functions.add_folds(&Reduce::reducers(step)));
                }
                _ => {}
            }
        }
        functions
    }

    pub fn headers(&self) -> impl Iterator<Item = &'static str> {
        self.headers.iter().copied()
    }

    fn add_program(&mut self, program: &Program) {
        for instruction in &program.instructions {
            match instruction.source {
                Source::Apply { op, on, .. } => self.add(Function(op, on)),
                Source::Cast(_) => self.headers.extend(["cast.cuh"]),
                Source::Check { .. } => self.headers.extend(["check.cuh"]),
                _ => {}
            }
        }
    }

    fn add_folds(&mut self, reducers: &[Reducer]) {
        let combining = reducers.iter().filter_map(|&reducer| folds::combining(reducer));
        combining.for_each(|function| self.add(function));
    }

    fn add(&mut self, function: Function) {
        let called = HELPERS.iter().filter(|(name, _)| function.body().contains(name));
        self.headers.extend(called.map(|(_, header)| header));
        if function.is_approximate() {
            self.headers.insert("opaque.cuh");
        }
        self.by_name.insert(function.to_string(), function);
    }
}

impl Display for Functions {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for &function in self.by_name.values() {
            let (Function(op, on), body) = (function, function.body());
            // Inlining a long function in each lane usually costs far more compile time than the
            // call costs run time.
            let is_called = function.is_long() && !self.inlines_routines;
            let linkage = if is_called { "__noinline__" } else { "inline" };
            let operands = op.row().operands.iter();
            let operands = list(operands.map(|(name, role)| format!("{} {name}", role.of(on))));
            writeln!(f, "\n{linkage} {} {function}({operands}) {{", op.row().result.of(on))?;
            let unsigned = if on.size() == 8 { DType::U64 } else { DType::U32 };
            for (alias, dtype) in [("T", on), ("U", unsigned)] {
                if body.split(|c: char| !c.is_alphanumeric()).any(|word| word == alias) {
                    writeln!(f, "    using {alias} = {dtype};")?;
                }
            }
            if function.is_approximate() {
                for (name, _) in op.row().operands {
                    writeln!(f, "    {name} = opaque({name});")?;
                }
            }
            writeln!(f, "    return {body};\n}}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::HELPERS;
    use crate::cuda::nvrtc::Compiler;

    /// Any operation can fuse into any skeleton, so their headers must share no definition.
    #[test]
    #[ignore = "needs NVRTC"]
    fn the_helpers_compile_beside_every_header() {
        let compiler = Compiler::find(90, None).unwrap();
        let prelude = "#include \"types.cuh\"\nusing Index = u32;\nconstexpr int THREADS = 256, PHASES = 2, CLUSTER = 2;\n";
        for header in vsip_kernels::HEADERS {
            let helpers = HELPERS.iter().map(|&(_, helper)| helper);
            let lines = helpers.chain([header.name]).map(|name| format!("#include \"{name}\"\n"));
            if let Err(error) = compiler.compile(&(prelude.to_owned() + &lines.collect::<String>()))
            {
                panic!("{}: {error}", header.name);
            }
        }
    }
}
