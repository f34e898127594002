//! Generates a prologue or an epilogue, as a struct that skeletons call with a span. See
//! `span.cuh`.

use std::fmt::{self, Formatter};

use vsip_core::DType;
use vsip_core::kernel::{Instruction, Source, Store, Value};
use vsip_core::op::Op;

use super::functions::Function;
use super::list;
use crate::kernel_key::{AccessLayout, Field, LocalLayout, StageForm, StrideSet};

/// Writes the struct `name`, which receives values of the `given` types from the previous
/// primitive.
pub fn write(f: &mut Formatter<'_>, name: &str, form: &StageForm, given: &[DType]) -> fmt::Result {
    writeln!(f, "\nstruct alignas(16) {name} {{")?;
    for &field in &form.fields {
        writeln!(f, "    {};", declaration(field, form.rank))?;
    }
    let results = form.program.results.iter().map(|&value| form.program.instructions[value].dtype);
    writeln!(f, "\n    struct Given {{{}}};", members("primitive", given.iter().copied()))?;
    writeln!(f, "    struct Results {{{}}};\n", members("result", results))?;
    write_call(f, form)?;
    writeln!(f, "}};")
}

fn declaration(field: Field, rank: usize) -> String {
    match field {
        Field::Buffer { number, dtype, written: false } => format!("const {dtype}* data{number}"),
        Field::Buffer { number, dtype, written: true } => format!("{dtype}* data{number}"),
        Field::Local { number, dtype, layout: LocalLayout { offset, len, period, gap } } => {
            format!("using Data{number} = Local<{dtype}, {offset}, {len}, {period}, {gap}>")
        }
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
    let mut from_memory = Vec::new();
    for (value, instruction) in program.instructions.iter().enumerate() {
        if let Source::Load { buffer, access, displacement: None } = instruction.source {
            let (data, layout) = (data(form, buffer), layout(form, access));
            writeln!(f, "        const auto loaded{value} = span.load({data}, {layout});")?;
            from_memory.extend((!form.is_local(buffer)).then(|| format!("loaded{value}")));
        }
    }
    // A gather waits lane by lane in any case.
    let gathers = |step: &Instruction| matches!(step.source, Source::Load { displacement: Some(_), buffer, .. } if !form.is_local(buffer));
    let steps = || program.instructions.iter();
    if !from_memory.is_empty() && steps().any(may_branch) && !steps().any(gathers) {
        writeln!(f, "        keep_ahead({});", list(from_memory))?;
    }
    for (k, store) in program.stores.iter().enumerate() {
        let holder = if is_guarded(store) { "GuardedStore" } else { "Lanes" };
        let dtype = program.instructions[store.value].dtype;
        writeln!(f, "        {holder}<{dtype}, LANES> stored{k};")?;
    }
    let checks = (0..).zip(&program.instructions).filter_map(|(value, step)| match step.source {
        Source::Check { report, ref operands } => Some((value, uncast(form, operands[0]), report)),
        _ => None,
    });
    let checks: Vec<(Value, Value, usize)> = checks.collect();
    for &(value, checked, _) in &checks {
        writeln!(f, "        Check<{}> check{value};", program.instructions[checked].dtype)?;
    }
    writeln!(f, "        Lanes<Results, LANES> results = {{}};")?;

    writeln!(f, "        UNROLL for (int lane = 0; lane < LANES; ++lane) {{")?;
    for (value, instruction) in program.instructions.iter().enumerate() {
        let (dtype, expression) = (instruction.dtype, expression(form, value));
        writeln!(f, "            const {dtype} v{value} = {expression};")?;
    }
    for (k, store) in program.stores.iter().enumerate() {
        let Store { buffer, access, value, displacement, condition } = *store;
        if is_guarded(store) {
            let also = condition.map_or(String::new(), |value| format!(" && v{value}"));
            let index = buffer_index(form, buffer, access, displacement);
            let lane = format!("span.has(lane){also}, Index({index}), v{value}");
            writeln!(f, "            stored{k}.lanes[lane] = {{{lane}}};")?;
        } else {
            writeln!(f, "            stored{k}[lane] = v{value};")?;
        }
    }
    if !program.results.is_empty() {
        writeln!(f, "            results[lane] = {{{}}};", values(&program.results))?;
    }
    writeln!(f, "        }}")?;

    for (k, store) in program.stores.iter().enumerate() {
        let (data, layout) = (data(form, store.buffer), layout(form, store.access));
        if is_guarded(store) {
            writeln!(f, "        stored{k}.write({data});")?;
        } else {
            writeln!(f, "        span.store({data}, {layout}, stored{k});")?;
        }
    }
    for (value, _, report) in &checks {
        writeln!(f, "        check{value}.write(data{report});")?;
    }
    writeln!(f, "        return results;\n    }}")
}

/// From a division up, operations have a slow path for rare operands.
fn may_branch(instruction: &Instruction) -> bool {
    matches!(instruction.source, Source::Apply { op, .. } if op.row().cost >= Op::Div.row().cost)
}

fn is_guarded(store: &Store) -> bool {
    store.condition.is_some() || store.displacement.is_some()
}

fn expression(form: &StageForm, value: Value) -> String {
    let instruction = &form.program.instructions[value];
    match instruction.source {
        Source::Scalar(slot) => format!("scalar{slot}"),
        Source::Index(access) => element_offset(form, access, None),
        Source::Load { buffer, access, displacement: Some(by) } => {
            let element = match form.is_local(buffer) {
                true => format!(
                    "{}[{}]",
                    data(form, buffer),
                    buffer_index(form, buffer, access, Some(by))
                ),
                // The first sum is often the same in all lanes.
                false => format!("(data{buffer} + {})[v{by}]", element_offset(form, access, None)),
            };
            // A missing lane may find anything in a local, so an index made from one is not safe.
            if may_depend_on_local(form, by) {
                format!("span.has(lane) ? {element} : {}{{}}", instruction.dtype)
            } else {
                element
            }
        }
        Source::Load { .. } => format!("loaded{value}[lane]"),
        Source::Primitive(output) => format!("given[lane].primitive{output}"),
        Source::Cast(operand) => format!("cast<{}>(v{operand})", instruction.dtype),
        Source::Check { ref operands, .. } => {
            format!(
                "check{value}({}, span.has(lane))",
                values(&[uncast(form, operands[0]), operands[1]])
            )
        }
        Source::Apply { op, on, ref operands } => {
            format!("{}({})", Function(op, on), values(operands))
        }
    }
}

/// The integer of which `value` is a cast, or else `value`.
fn uncast(form: &StageForm, value: Value) -> Value {
    let instructions = &form.program.instructions;
    match instructions[value].source {
        Source::Cast(operand) if instructions[operand].dtype.is_integer() => operand,
        _ => value,
    }
}

/// Whether a local is loaded by `value` or before it.
fn may_depend_on_local(form: &StageForm, value: Value) -> bool {
    let earlier = &form.program.instructions[..=value];
    earlier
        .iter()
        .any(|step| matches!(step.source, Source::Load { buffer, .. } if form.is_local(buffer)))
}

/// A buffer's pointer, or the object that stands for a local.
fn data(form: &StageForm, buffer: usize) -> String {
    if form.is_local(buffer) { format!("Data{buffer}()") } else { format!("data{buffer}") }
}

/// What [`data`] is indexed by in the current lane.
fn buffer_index(
    form: &StageForm,
    buffer: usize,
    access: usize,
    displacement: Option<Value>,
) -> String {
    let offset = element_offset(form, access, displacement);
    if form.is_local(buffer) {
        format!("span.in_slot(Data{buffer}(), lane, {offset})")
    } else {
        offset
    }
}

/// The value of an access in the current lane, plus any displacement.
fn element_offset(form: &StageForm, access: usize, displacement: Option<Value>) -> String {
    let plus = displacement.map_or(String::new(), |value| format!(" + v{value}"));
    format!("span.offset_of({}, lane){plus}", layout(form, access))
}

/// The layout object of an access.
fn layout(form: &StageForm, access: usize) -> String {
    let rank = form.rank;
    match form.layouts[access] {
        AccessLayout::Fixed => format!("Fixed{{offset{access}}}"),
        AccessLayout::Dense => format!("Dense{{offset{access}}}"),
        AccessLayout::Rows(StrideSet { number: set, zeros }) => {
            format!("Rows<{rank}, {zeros:#b}>{{{{offset{access}, shape, strides{set}}}}}")
        }
        AccessLayout::Strided(StrideSet { number: set, zeros }) => {
            format!("Strided<{rank}, {zeros:#b}>{{offset{access}, shape, strides{set}}}")
        }
    }
}

fn values(values: &[Value]) -> String {
    list(values.iter().map(|value| format!("v{value}")))
}
