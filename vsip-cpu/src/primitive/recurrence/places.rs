//! Where the variables of a body lie while some lanes run.
//!
//! Lanes are the last axis of each, so element `e` of lane `l` is number `e * width + l`. With one lane
//! that is the plain layout. Captured arrays and reports have no lanes.

use vsip_core::kernel::{Body, Role};

/// A step finds its memory in a table of addresses, which changes from step to step. These entries come
/// first, and each input, output, captured array and report has one after them.
pub const STATE: usize = 0;
pub const NEXT: usize = 1;
/// Parameters, locals, and the variables that move the cursor.
pub const FIXED: usize = 2;
/// Values that are no variable.
pub const REGISTERS: usize = 3;

/// The alignment of a variable.
const ALIGNMENT: usize = 16;

/// An entry of the table, and the bytes after that address if there is one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub base: usize,
    pub offset: isize,
}

impl Place {
    pub fn plus(self, bytes: isize) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    /// The address for `width` lanes.
    ///
    /// # Safety
    /// `table` has the entry.
    #[inline(always)]
    pub unsafe fn address(self, table: *const *mut u8, width: usize) -> *mut u8 {
        // SAFETY: the caller promises the entry.
        unsafe { *table.add(self.base) }.wrapping_offset(self.offset * width as isize)
    }
}

#[derive(Clone)]
pub struct Places {
    pub variables: Vec<Place>,
    /// The bytes of one lane in the state, and so in the next state.
    pub state_bytes: usize,
    pub fixed_bytes: usize,
    pub table_len: usize,
}

impl Places {
    pub fn of(body: &Body) -> Self {
        let (mut state_bytes, mut fixed_bytes, mut table_len) = (0, 0, REGISTERS + 1);
        let mut variables: Vec<Place> = Vec::new();
        for variable in &body.variables {
            let bytes = variable.elements.len * variable.elements.dtype.size();
            let append = |base: usize, end: &mut usize| {
                let offset = *end as isize;
                *end += bytes.next_multiple_of(ALIGNMENT);
                Place { base, offset }
            };
            variables.push(match variable.role {
                Role::State => append(STATE, &mut state_bytes),
                Role::Next(state) => Place { base: NEXT, ..variables[state] },
                Role::Parameter | Role::Local | Role::Emit | Role::Advance => {
                    append(FIXED, &mut fixed_bytes)
                }
                Role::Input | Role::Output | Role::Captured(_) | Role::Report(_) => {
                    table_len += 1;
                    Place { base: table_len - 1, offset: 0 }
                }
            });
        }
        Self { variables, state_bytes, fixed_bytes, table_len }
    }
}
