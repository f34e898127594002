//! Generates a pass of a loop's body, as calls of `team.cuh`. Its sizes and its scalars are constants, so
//! the compiler can keep the variables of a small step in registers.

use std::fmt::{self, Formatter};

use vsip_core::kernel::{Pass, Role, Source, Stage, Value, Variable};
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Reduce, Reducer, Tile};
use vsip_core::{Complex, DType, Literal, f16, match_class};

use super::folds::combining;
use super::functions::Function;
use super::list;
use crate::kernel_key::LoopBody;

pub fn write(f: &mut Formatter<'_>, own: &LoopBody, pass: &Pass) -> fmt::Result {
    let team = own.team;
    let phase = &pass.kernel.phases[0];
    let statements = |stage| Statements { own, pass, stage };
    let (Some(step), Some(Tile::Fold(Split { outer, len, inner }))) =
        (phase.steps.first(), phase.tile())
    else {
        return write_map(f, &statements(&phase.epilogue));
    };
    let reducers = Reduce::reducers(step);
    let numbered = || reducers.iter().enumerate();
    let fields: String = numbered().map(|(k, own)| format!(" {} total{k};", own.dtype)).collect();
    let terms = list(step.prologue.program.results.iter().map(|value| format!("v{value}")));
    let joined = list(numbered().map(|(k, &own)| {
        format!("{}(x.total{k}, y.total{k})", combining(own).expect("a pass has only plain folds"))
    }));
    let totalling = match reducers[..] {
        [Reducer { fold: Fold::Min, dtype: DType::F32 }] => "LeastF32",
        [Reducer { fold: Fold::Max, dtype: DType::F32 }] => "GreatestF32",
        _ => "Any",
    };
    writeln!(f, "        {{\n        struct Totals {{{fields} }};")?;
    writeln!(
        f,
        "        fold<{team}, {outer}, {len}, {inner}, Totalling::{totalling}>([&](int flat) {{"
    )?;
    statements(&step.prologue).write_with_stores(f)?;
    writeln!(f, "            return Totals{{{terms}}};")?;
    writeln!(f, "        }}, [](Totals x, Totals y) {{\n            return Totals{{{joined}}};")?;
    writeln!(f, "        }}, [&](int flat, Totals given) {{")?;
    statements(&phase.epilogue).write_with_stores(f)?;
    writeln!(f, "        }});\n        meet<{team}>();\n        }}")
}

fn write_map(f: &mut Formatter<'_>, statements: &Statements<'_>) -> fmt::Result {
    let Statements { own, pass, stage } = *statements;
    let (team, count, holds) = (own.team, stage.element_count(), own.holds_results(pass));
    let stored = stage.stores().enumerate();
    let fields: String = stored.map(|(k, (.., dtype))| format!(" {dtype} result{k};")).collect();
    let results = list(stage.program.stores.iter().map(|store| format!("v{}", store.value)));
    writeln!(f, "        {{\n        struct Results {{{fields} }};")?;
    writeln!(f, "        map<{team}, {count}, {holds}>([&](int flat) {{")?;
    writeln!(f, "{statements}            return Results{{{results}}};")?;
    writeln!(f, "        }}, [&](int flat, Results given) {{")?;
    statements.write_stores(f, |number, _| format!("given.result{number}"))?;
    writeln!(f, "        }});\n        meet<{team}>();\n        }}")
}

/// The values of a stage at the index `flat`.
struct Statements<'a> {
    own: &'a LoopBody,
    pass: &'a Pass,
    stage: &'a Stage,
}

impl fmt::Display for Statements<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let program = &self.stage.program;
        for (value, instruction) in program.instructions.iter().enumerate() {
            let operands =
                list(instruction.source.operands().iter().map(|value| format!("v{value}")));
            let expression = match instruction.source {
                Source::Scalar(number) => constant(self.pass.scalars[number]),
                Source::Index(access) => self.index(access, 0),
                Source::Load { buffer, access, displacement } => {
                    let (array, index) =
                        (self.array(buffer), self.position(buffer, access, displacement));
                    match self.variable(buffer).role {
                        Role::Captured(_) => format!("captured({array}, {index})"),
                        _ => format!("{array}[{index}]"),
                    }
                }
                Source::Primitive(number) => format!("given.total{number}"),
                Source::Cast(_) => format!("cast<{}>({operands})", instruction.dtype),
                Source::Check { report, .. } => {
                    format!("checked({operands}, {})", self.array(report))
                }
                Source::Apply { op, on, .. } => format!("{}({operands})", Function(op, on)),
            };
            writeln!(f, "            const {} v{value} = {expression};", instruction.dtype)?;
        }
        Ok(())
    }
}

impl Statements<'_> {
    fn write_with_stores(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")?;
        self.write_stores(f, |_, value| format!("v{value}"))
    }

    /// `name` is given the number of a store, and its value.
    fn write_stores(
        &self,
        f: &mut Formatter<'_>,
        name: impl Fn(usize, Value) -> String,
    ) -> fmt::Result {
        self.stage.program.stores.iter().enumerate().try_for_each(|(number, store)| {
            let (array, index) =
                (self.array(store.buffer), self.position(store.buffer, store.access, None));
            writeln!(f, "            {array}[{index}] = {};", name(number, store.value))
        })
    }

    fn variable(&self, buffer: usize) -> &Variable {
        &self.own.body.variables[self.pass.buffers[buffer].0]
    }

    fn array(&self, buffer: usize) -> String {
        let owner = match &self.variable(buffer).role {
            role if role.is_shared() => "geometry",
            Role::Input => "frame.inputs",
            _ => "frame",
        };
        format!("{owner}.variable{}", self.pass.buffers[buffer].0)
    }

    fn position(&self, buffer: usize, access: usize, displacement: Option<Value>) -> String {
        let mut index = self.index(access, self.pass.buffers[buffer].1);
        index.extend(displacement.map(|value| format!(" + v{value}")));
        let spacing = self.own.slot_spacing(self.variable(buffer));
        index.extend((spacing > 0).then(|| format!(" + slot * {spacing}")));
        index
    }

    fn index(&self, access: usize, first: isize) -> String {
        let (access, mut inner) = (&self.stage.accesses[access], self.stage.element_count());
        let suffix = if self.stage.program.index_type == DType::I64 { "ll" } else { "" };
        let mut text = format!("{}{suffix}", first + access.offset);
        for (&len, &stride) in self.stage.shape.iter().zip(&access.strides) {
            inner /= len;
            if stride != 0 && len > 1 {
                let is_outermost = inner * len == self.stage.element_count();
                let wrap = if is_outermost { String::new() } else { format!(" % {len}") };
                text += &format!(" + int(u32(flat) / {inner}{wrap}) * {stride}{suffix}");
            }
        }
        text
    }
}

/// An expression with exactly the bits of `literal`.
fn constant(literal: Literal) -> String {
    let dtype = literal.dtype();
    let pair = |parts: [Literal; 2]| format!("{dtype}{{{}}}", list(parts.map(constant)));
    match dtype {
        DType::Bool => literal.get::<bool>().to_string(),
        DType::F16 => format!("f16{{{:#x}}}", literal.get::<f16>().to_bits()),
        DType::F32 => match literal.get::<f32>() {
            x if x.is_normal() || x == 0.0 => format!("{x:e}f"),
            x => format!("bit_cast<f32>({:#x}u)", x.to_bits()),
        },
        DType::F64 => match literal.get::<f64>() {
            x if x.is_normal() || x == 0.0 => format!("{x:e}"),
            x => format!("bit_cast<f64>({:#x}ull)", x.to_bits()),
        },
        DType::C32 => pair(parts::<f32>(literal.get())),
        DType::C64 => pair(parts::<f64>(literal.get())),
        _ => {
            let value = match_class!(int, dtype, T => i128::from(literal.get::<T>()))
                .expect("the rest are integers");
            let sign = if value < 0 { "-" } else { "" };
            format!("{dtype}({sign}{}ull)", value.abs())
        }
    }
}

fn parts<F: vsip_core::Element>(Complex { re, im }: Complex<F>) -> [Literal; 2] {
    [re, im].map(Literal::new)
}
