//! Generates the body of a loop, and the `Geometry` that holds its buffers. See `recurrence.cuh`.

use std::fmt::{self, Formatter};

use vsip_core::DType;
use vsip_core::kernel::{Body, Role};
use vsip_core::primitive::LoopBuffers;

use super::body_passes;
use crate::kernel_key::LoopBody;

pub fn write(f: &mut Formatter<'_>, own: &LoopBody) -> fmt::Result {
    let LoopBody { body, batch, .. } = own;
    let buffers = LoopBuffers::of(body);
    write_geometry(f, body, &buffers)?;
    writeln!(f, "\nstruct Body {{")?;
    let (window, pitch, outputs) = (body.window(), body.pitch, body.all(Role::Output).count());
    writeln!(
        f,
        "    static constexpr int WINDOW = {window}, PITCH = {pitch}, OUTPUTS = {outputs}, BATCH = {batch};"
    )?;
    let (has_cursor, has_counts) = (body.cursor.is_some(), body.has_counts());
    writeln!(f, "    static constexpr bool HAS_CURSOR = {has_cursor}, HAS_COUNTS = {has_counts};")?;
    write_frame(f, own)?;
    write_controls(f, body)?;
    write_visitors(f, body)?;
    writeln!(
        f,
        "\n    static __forceinline__ void step(Frame& frame, const Geometry& geometry, int slot) {{"
    )?;
    body.passes.iter().try_for_each(|pass| body_passes::write(f, own, pass))?;
    writeln!(f, "    }}\n}};")
}

/// A team's room has the inputs, and then the other variables.
fn write_frame(f: &mut Formatter<'_>, own: &LoopBody) -> fmt::Result {
    let in_frame = own.body.variables.iter().enumerate().filter(|(_, it)| !it.role.is_shared());
    let (inputs, others): (Vec<_>, Vec<_>) = in_frame.partition(|(_, it)| it.role == Role::Input);
    writeln!(f, "    static constexpr int FRAME_BYTES = {};", own.frame_bytes(|_, _| true))?;
    writeln!(f, "\n    struct Inputs {{")?;
    for (number, it) in inputs {
        writeln!(
            f,
            "        alignas(16) {} variable{number}[{}];",
            it.elements.dtype,
            own.room(it)
        )?;
    }
    writeln!(f, "    }};\n\n    struct Frame {{\n        Inputs& inputs;")?;
    for (number, it) in &others {
        writeln!(f, "        {} (&variable{number})[{}];", it.elements.dtype, own.room(it))?;
    }
    writeln!(f, "    }};\n\n    template <typename Use>")?;
    writeln!(f, "    static __forceinline__ void with_frame(char* room, Use use) {{")?;
    writeln!(f, "        Variable<{}, Inputs, 0> inputs;", own.team)?;
    let mut places = String::new();
    for &(number, it) in &others {
        let home = own.home(number);
        let offset = own.frame_bytes(|other, it| other < home || it.role == Role::Input);
        let (team, dtype, len) = (own.team, it.elements.dtype, own.room(it));
        writeln!(f, "        Variable<{team}, {dtype}[{len}], {offset}> variable{number};")?;
        places += &format!(", variable{number}.in(room)");
    }
    writeln!(f, "        use(Frame{{inputs.in(room){places}}});\n    }}\n")
}

/// The pointers are in the order of the buffer arguments.
fn write_geometry(f: &mut Formatter<'_>, body: &Body, buffers: &LoopBuffers) -> fmt::Result {
    writeln!(f, "\nstruct alignas(16) Geometry : LoopSizes {{")?;
    for (number, own) in
        body.variables.iter().enumerate().filter(|&(n, _)| buffers.variables[n].is_some())
    {
        let constness =
            if matches!(own.role, Role::Next(_) | Role::Report(_)) { "" } else { "const " };
        writeln!(f, "    {constness}{}* variable{number};", own.elements.dtype)?;
    }
    if buffers.cursors.is_some() {
        writeln!(f, "    const i64* first_cursors;\n    i64* last_cursors;")?;
    }
    let types = body.all(Role::Output).map(|(_, own)| own.dtype).chain([DType::U64]);
    for (stream, dtype) in types.enumerate().skip(1).take(buffers.streams.len()) {
        writeln!(f, "    {dtype}* stream{stream};")?;
    }
    writeln!(f, "}};")
}

/// A stream's pointer. The first has none, since it goes through the epilogue.
fn stream(number: usize) -> String {
    if number == 0 { "nullptr".into() } else { format!("geometry.stream{number}") }
}

fn write_controls(f: &mut Formatter<'_>, body: &Body) -> fmt::Result {
    for (head, role, default) in
        [("bool emits", Role::Emit, "true"), ("i64 advance", Role::Advance, "1")]
    {
        let value =
            body.all(role).next().map_or(default.into(), |(n, _)| format!("frame.variable{n}[0]"));
        writeln!(f, "    static __forceinline__ {head}(const Frame& frame) {{ return {value}; }}")?;
    }
    if body.has_counts() {
        let counts = stream(body.all(Role::Output).count());
        writeln!(
            f,
            "    static __forceinline__ auto counts(const Geometry& geometry) {{ return {counts}; }}"
        )?;
    }
    writeln!(f, "\n    template <typename Results>")?;
    writeln!(
        f,
        "    static __forceinline__ void set_inputs(Inputs& inputs, int k, const Results& results) {{"
    )?;
    for (input, (number, _)) in body.all(Role::Input).enumerate() {
        writeln!(f, "        inputs.variable{number}[k] = results.result{input};")?;
    }
    writeln!(f, "    }}")
}

/// Each calls a function with the variables of some role, and their buffers.
fn write_visitors(f: &mut Formatter<'_>, body: &Body) -> fmt::Result {
    let firsts = body.all(Role::State).chain(body.all(Role::Parameter));
    let firsts = firsts.map(|(n, _)| format!("frame.variable{n}, geometry.variable{n}"));
    let nexts = body.variables.iter().enumerate().filter_map(|(next, own)| match own.role {
        Role::Next(state) => {
            Some(format!("frame.variable{state}, frame.variable{next}, geometry.variable{next}"))
        }
        _ => None,
    });
    let outputs = body
        .all(Role::Output)
        .enumerate()
        .map(|(k, (n, _))| format!("{}, frame.variable{n}", stream(k)));
    let visitors: [(_, Vec<String>); 3] =
        [("first", firsts.collect()), ("next", nexts.collect()), ("output", outputs.collect())];
    for (name, calls) in visitors {
        writeln!(f, "\n    template <typename Visit>")?;
        writeln!(
            f,
            "    static __forceinline__ void each_{name}(Frame& frame, const Geometry& geometry, Visit visit) {{"
        )?;
        calls.iter().try_for_each(|arguments| writeln!(f, "        visit({arguments});"))?;
        writeln!(f, "    }}")?;
    }
    Ok(())
}
