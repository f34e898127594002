//! A stage as a struct that skeletons call with a span: see `span.cuh`.

use std::fmt::{self, Formatter};

use vsip_core::DType;
use vsip_core::kernel::{Source, Store, Value};

use super::functions::Function;
use super::list;
use crate::blueprint::{Field, Layout, StageForm};

/// Writes the struct `name`, to which the anchor hands values of the `given` types.
pub fn write(f: &mut Formatter<'_>, name: &str, form: &StageForm, given: &[DType]) -> fmt::Result {
    writeln!(f, "\nstruct alignas(16) {name} {{")?;
    for &field in &form.fields {
        writeln!(f, "    {};", declaration(field, form.rank))?;
    }
    let results = form.program.results.iter().map(|&value| form.program.instructions[value].dtype);
    writeln!(f, "\n    struct Given {{{}}};", members("anchor", given.iter().copied()))?;
    writeln!(f, "    struct Results {{{}}};\n", members("result", results))?;
    write_call(f, form)?;
    writeln!(f, "}};")
}

fn declaration(field: Field, rank: usize) -> String {
    match field {
        Field::Buffer { number, dtype, written: false } => format!("const {dtype}* data{number}"),
        Field::Buffer { number, dtype, written: true } => format!("{dtype}* data{number}"),
        Field::Scalar { slot, dtype } => format!("{dtype} scalar{slot}"),
        Field::Shape => format!("Divisor shape[{rank}]"),
        Field::Strides(set) => format!("Index strides{set}[{rank}]"),
        Field::Offset { access } => format!("Index offset{access}"),
    }
}

fn members(prefix: &str, types: impl Iterator<Item = DType>) -> String {
    let text: String =
        types.enumerate().map(|(k, dtype)| format!(" {dtype} {prefix}{k};")).collect();
    if text.is_empty() { text } else { text + " " }
}

fn write_call(f: &mut Formatter<'_>, form: &StageForm) -> fmt::Result {
    let program = &form.program;
    writeln!(f, "    template <typename Span, int LANES = Span::LANES>")?;
    writeln!(
        f,
        "    __forceinline__ auto operator()(const Span& span, Lanes<Given, LANES> given = {{}}) const {{"
    )?;
    for (value, instruction) in program.instructions.iter().enumerate() {
        if let Source::Load { buffer, access, displacement: None } = instruction.source {
            let layout = layout(form, access);
            writeln!(f, "        const auto loaded{value} = span.load(data{buffer}, {layout});")?;
        }
    }
    let (whole, by_lane): (Vec<&Store>, Vec<_>) =
        program.stores.iter().partition(|s| s.condition.is_none() && s.displacement.is_none());
    for (k, store) in whole.iter().enumerate() {
        writeln!(
            f,
            "        Lanes<{}, LANES> stored{k};",
            program.instructions[store.value].dtype
        )?;
    }
    writeln!(f, "        Lanes<Results, LANES> results = {{}};")?;

    writeln!(f, "        UNROLL for (int lane = 0; lane < LANES; ++lane) {{")?;
    for (value, instruction) in program.instructions.iter().enumerate() {
        let (dtype, expression) = (instruction.dtype, expression(form, value));
        writeln!(f, "            const {dtype} v{value} = {expression};")?;
    }
    for (k, store) in whole.iter().enumerate() {
        writeln!(f, "            stored{k}[lane] = v{};", store.value)?;
    }
    for Store { buffer, access, value, displacement, condition } in by_lane {
        let plus = displacement.map_or(String::new(), |value| format!(" + v{value}"));
        let also = condition.map_or(String::new(), |value| format!(" && v{value}"));
        let place = index(form, *access);
        writeln!(
            f,
            "            if (span.has(lane){also}) data{buffer}[{place}{plus}] = v{value};"
        )?;
    }
    if !program.results.is_empty() {
        writeln!(f, "            results[lane] = {{{}}};", values(&program.results))?;
    }
    writeln!(f, "        }}")?;

    for (k, store) in whole.iter().enumerate() {
        let layout = layout(form, store.access);
        writeln!(f, "        span.store(data{}, {layout}, stored{k});", store.buffer)?;
    }
    writeln!(f, "        return results;\n    }}")
}

fn expression(form: &StageForm, value: Value) -> String {
    let instruction = &form.program.instructions[value];
    match instruction.source {
        Source::Scalar(slot) => format!("scalar{slot}"),
        Source::Index(access) => index(form, access),
        Source::Load { buffer, access, displacement: Some(displacement) } => {
            format!("data{buffer}[{} + v{displacement}]", index(form, access))
        }
        Source::Load { .. } => format!("loaded{value}[lane]"),
        Source::Anchor(output) => format!("given[lane].anchor{output}"),
        Source::Cast(operand) => format!("cast<{}>(v{operand})", instruction.dtype),
        Source::Apply { op, on, ref operands } => {
            format!("{}({})", Function(op, on), values(operands))
        }
    }
}

/// The value of an access in the current lane.
fn index(form: &StageForm, access: usize) -> String {
    format!("{}(span.at(lane))", layout(form, access))
}

/// The layout object of an access.
fn layout(form: &StageForm, access: usize) -> String {
    let rank = form.rank;
    match form.layouts[access] {
        Layout::Fixed => format!("Fixed{{offset{access}}}"),
        Layout::Dense => format!("Dense{{offset{access}}}"),
        Layout::Rows(set) => format!("Rows<{rank}>{{{{offset{access}, shape, strides{set}}}}}"),
        Layout::Strided(set) => format!("Strided<{rank}>{{offset{access}, shape, strides{set}}}"),
    }
}

fn values(values: &[Value]) -> String {
    list(values.iter().map(|value| format!("v{value}")))
}
