//! Checks that a kernel's stages are well typed, and fit the declarations of its primitives.

use super::{Buffer, Outcome, Role, require};
use crate::DType;
use crate::kernel::{Kernel, Source, Stage, Step, Value};
use crate::op::Body;
use crate::primitive::{Elements, Read, Tile};

pub(super) fn check(kernel: &Kernel, buffers: &[Buffer]) -> Outcome {
    for phase in &kernel.phases {
        let mut given: Vec<Elements> = Vec::new();
        for step in &phase.steps {
            check_stage(kernel, &step.prologue, &given, buffers)?;
            check_operands(kernel, step, buffers)?;
            given = step.results().collect();
        }
        check_stage(kernel, &phase.epilogue, &given, buffers)?;
    }
    Ok(())
}

fn check_operands(kernel: &Kernel, step: &Step, buffers: &[Buffer]) -> Outcome {
    let Stage { program, .. } = &step.prologue;
    let computed = |&value: &Value| {
        Elements::new(program.instructions[value].dtype, step.prologue.element_count())
    };
    let mut results = program.results.iter().map(computed);
    let held = |number: usize, role: Role| {
        let Buffer { extent, len, .. } =
            buffers.get(number).filter(|buffer| buffer.role == role)?;
        (*extent == (0..*len as isize)).then(|| Elements::new(kernel.buffers[number], *len))
    };
    for primitive in &step.primitives {
        let declaration = primitive.declare();
        for operand in &declaration.operands {
            let found = match operand.read {
                Read::Fused => results.next(),
                Read::Whole(number) => held(number, Role::Read),
                Read::Uniform(number) => {
                    kernel.scalars.get(number).map(|&dtype| Elements::new(dtype, 1))
                }
            };
            require!(
                found == Some(operand.elements),
                "`{primitive}` gets {found:?} for {operand:?}"
            );
        }
        for state in &declaration.states {
            let found = held(state.buffer, Role::Output);
            require!(found == Some(state.elements), "`{primitive}` gets {found:?} for {state:?}");
        }
        let may_store = matches!(declaration.tile, Tile::Fold(_));
        require!(may_store || program.stores.is_empty(), "the prologue of `{primitive}` stores");
    }
    require!(results.next().is_none(), "a prologue has a result that nothing reads");
    Ok(())
}

/// `given` describes the results of the previous step.
fn check_stage(kernel: &Kernel, stage: &Stage, given: &[Elements], buffers: &[Buffer]) -> Outcome {
    let (program, count) = (&stage.program, stage.element_count());
    require!(
        count > 0 && given.iter().all(|given| given.len == count),
        "a stage has shape {:?}",
        stage.shape
    );
    require!(
        stage.accesses.iter().all(|access| access.strides.len() == stage.shape.len()),
        "an access has another rank"
    );
    let type_of = |value: Value| program.instructions[value].dtype;
    let is_index =
        |value: Option<Value>| value.is_none_or(|value| type_of(value) == program.index_type);
    let has = |buffer: usize, dtype: DType, roles: &[Role]| {
        buffers.get(buffer).is_some_and(|own| roles.contains(&own.role) && own.dtype == dtype)
    };
    for (value, instruction) in program.instructions.iter().enumerate() {
        let (dtype, operands) = (instruction.dtype, instruction.source.operands());
        require!(
            operands.iter().all(|&operand| operand < value),
            "v{value} comes before an operand"
        );
        let is_typed = match instruction.source {
            Source::Scalar(number) => kernel.scalars.get(number) == Some(&dtype),
            Source::Index(access) => access < stage.accesses.len() && dtype == program.index_type,
            Source::Load { buffer, access, displacement } => {
                access < stage.accesses.len()
                    && has(buffer, dtype, &[Role::Read, Role::Local])
                    && is_index(displacement)
            }
            Source::Primitive(number) => {
                given.get(number).is_some_and(|given| given.dtype == dtype)
            }
            Source::Cast(source) => is_cast(type_of(source), dtype),
            Source::Check { operands, report } => {
                operands.map(type_of) == [DType::U64; 2] && has(report, dtype, &[Role::None])
            }
            Source::Apply { op, on, .. } => {
                let is_native =
                    op.arm(on).is_some_and(|arm| matches!(arm.body, Body::Native { .. }));
                let declared = op.row().operands.iter().map(|(_, role)| role.of(on));
                let fits = declared.eq(operands.iter().map(|&operand| type_of(operand)));
                is_native && fits && on != DType::F16 && op.row().result.of(on) == dtype
            }
        };
        require!(is_typed, "v{value} is mistyped");
    }
    for store in &program.stores {
        let is_typed = store.access < stage.accesses.len()
            && has(store.buffer, type_of(store.value), &[Role::Output, Role::Target, Role::Local])
            && is_index(store.displacement)
            && store.condition.is_none_or(|condition| type_of(condition) == DType::Bool);
        require!(is_typed, "the store to buffer{} is mistyped", store.buffer);
    }
    Ok(())
}

fn is_cast(from: DType, to: DType) -> bool {
    let is_half = from == DType::F16 || to == DType::F16;
    from != to
        && !from.is_complex()
        && !to.is_complex()
        && (!is_half || from == DType::F32 || to == DType::F32)
}
