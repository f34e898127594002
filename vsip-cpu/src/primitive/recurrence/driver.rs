//! Takes a group of lanes along a block, a chunk of samples at a time: reads the chunk, calls the step for
//! each window of it, and writes the outputs.

use std::ptr;

use smallvec::SmallVec;
use vsip_core::backend::Arguments;
use vsip_core::kernel::{Role, Stage};
use vsip_core::primitive::{Elements, LoopBuffers, Recurrence};

use super::pace::Progress;
use super::places::{FIXED, NEXT, Places, REGISTERS, STATE};
use crate::LINE;
use crate::level::Level;
use crate::primitive::stages::{StageRunner, Stages};
use crate::primitive::transposer::Transposer;

/// The bytes of a chunk's inputs and outputs for one lane, and for all the lanes of a group.
const LANE_CHUNK_BYTES: usize = 16 << 10;
const CHUNK_BYTES: usize = 128 << 10;

pub struct Driver {
    pub recurrence: Recurrence,
    places: Places,
    pub stages: Stages,
    buffers: LoopBuffers,
    inputs: Vec<Port>,
    outputs: Vec<Port>,
    level: Level,
}

/// An input or an output.
struct Port {
    /// Its entry in the table.
    base: usize,
    /// Of an element.
    size: usize,
    /// The elements of one step.
    len: usize,
    transposer: Transposer,
}

/// The offsets of the parts of a thread's memory.
pub struct Frame {
    width: usize,
    /// The steps of a chunk.
    steps: usize,
    /// For each entry of the table that has memory here.
    bases: Vec<(usize, usize)>,
    /// For each input, where its rows wait to be transposed. The outputs use the same memory.
    rows: Vec<usize>,
    pub bytes: usize,
}

impl Driver {
    pub fn new(
        recurrence: &Recurrence,
        places: Places,
        prologue: &Stage,
        epilogue: &Stage,
        level: Level,
    ) -> Self {
        let body = &*recurrence.body;
        let port = |variable: usize, Elements { dtype, len }| Port {
            base: places.variables[variable].base,
            size: dtype.size(),
            len,
            transposer: Transposer::new(dtype.size(), level),
        };
        let first = |role: Role| body.all(role).next();
        let input_type = first(Role::Input).expect("there is an input").1.dtype;
        let result_type = recurrence.streams().next().expect("there is a result").dtype;
        Self {
            recurrence: recurrence.clone(),
            stages: Stages::new((prologue, input_type), (epilogue, result_type), level),
            buffers: LoopBuffers::of(body),
            inputs: body
                .all(Role::Input)
                .map(|(n, own)| port(n, Elements { len: body.pitch, ..own }))
                .collect(),
            outputs: body.all(Role::Output).map(|(n, own)| port(n, own)).collect(),
            places,
            level,
        }
    }

    fn port_bytes(&self) -> usize {
        self.inputs.iter().chain(&self.outputs).map(|port| port.size * port.len).sum()
    }

    /// The elements of one step of one lane that are transposed one by one, if lanes run side by side.
    #[cfg(feature = "jit")]
    pub fn transposed_elements(&self) -> usize {
        let ports =
            self.inputs.iter().chain(&self.outputs).filter(|_| !self.recurrence.is_interleaved);
        ports.filter(|port| port.size < 4).map(|port| port.len).sum()
    }

    /// The bytes that one step of one lane touches.
    pub fn step_bytes(&self) -> usize {
        self.port_bytes() + 2 * self.places.state_bytes + self.places.fixed_bytes
    }

    /// Lays out the memory for `width` lanes, each with this many bytes of registers.
    pub fn frame(&self, width: usize, register_bytes: usize) -> Frame {
        let window = self.recurrence.body.window();
        let fitting = LANE_CHUNK_BYTES.min(CHUNK_BYTES / width) / self.port_bytes();
        // Neighbouring chunks both read a window, so a chunk is no shorter than one.
        let steps = fitting.max(window).min(self.recurrence.samples);
        let mut bytes = 0;
        let mut reserve = |lane_bytes: usize| {
            let start = bytes;
            bytes += (lane_bytes * width).next_multiple_of(LINE);
            start
        };
        let Places { state_bytes, fixed_bytes, .. } = self.places;
        let inputs =
            self.inputs.iter().map(|port| (port.base, (steps + window - 1) * port.len * port.size));
        let outputs = self.outputs.iter().map(|port| (port.base, steps * port.len * port.size));
        let own = [
            (STATE, state_bytes),
            (NEXT, state_bytes),
            (FIXED, fixed_bytes),
            (REGISTERS, register_bytes),
        ];
        let parts = own.into_iter().chain(inputs.clone()).chain(outputs.clone());
        let bases = parts.map(|(base, bytes)| (base, reserve(bytes))).collect();
        let widest_output = outputs.map(|output| output.1).max().unwrap_or(0);
        let rows =
            inputs.filter(|_| width > 1).map(|input| reserve(input.1.max(widest_output))).collect();
        Frame { width, steps, bases, rows, bytes }
    }

    /// # Safety
    /// The arguments are as `Launcher::launch` requires, and `memory` has the frame's bytes.
    pub unsafe fn open<'a>(
        &'a self,
        arguments: &'a Arguments<'a>,
        frame: &'a Frame,
        memory: *mut u8,
    ) -> Runner<'a> {
        let mut starts: SmallVec<[*mut u8; 16]> =
            smallvec::smallvec![ptr::null_mut(); self.places.table_len];
        frame.bases.iter().for_each(|&(base, offset)| starts[base] = memory.wrapping_add(offset));
        for (place, buffer) in self.places.variables.iter().zip(&self.buffers.variables) {
            if let Some(buffer) = buffer.filter(|_| place.base > REGISTERS) {
                starts[place.base] = arguments.buffers[buffer] as *mut u8;
            }
        }
        // SAFETY: the caller's promise is the function's.
        let stages = unsafe { self.stages.open(arguments) };
        Runner {
            driver: self,
            frame,
            arguments,
            memory,
            stages,
            table: starts.clone(),
            starts,
            first: 0,
            lanes: 0,
        }
    }
}

/// One thread's loop.
pub struct Runner<'a> {
    driver: &'a Driver,
    frame: &'a Frame,
    arguments: &'a Arguments<'a>,
    memory: *mut u8,
    stages: StageRunner<'a>,
    table: SmallVec<[*mut u8; 16]>,
    /// The table at the start of a chunk.
    starts: SmallVec<[*mut u8; 16]>,
    /// The lanes of the group.
    first: usize,
    lanes: usize,
}

impl Runner<'_> {
    /// Fetches the state and the parameters of a group, and gives the table.
    ///
    /// # Safety
    /// The lanes exist, fit the frame, and are no other thread's.
    pub unsafe fn load(&mut self, first: usize, lanes: usize) -> *const *mut u8 {
        (self.first, self.lanes) = (first, lanes);
        let body = &self.driver.recurrence.body;
        for (variable, own) in body.all(Role::State).chain(body.all(Role::Parameter)) {
            let (here, there) = self.both_sides(variable, variable, own);
            // SAFETY: both sides have the variable for these lanes.
            unsafe {
                Transposer::new(own.dtype.size(), self.driver.level).run(
                    here,
                    there,
                    [lanes, own.len],
                )
            };
        }
        self.table.as_ptr()
    }

    /// The rows of a variable in the frame, and those of this group in the buffer of `stored`.
    fn both_sides(
        &self,
        variable: usize,
        stored: usize,
        own: Elements,
    ) -> ((*mut u8, usize), (*mut u8, usize)) {
        let buffer = self.driver.buffers.variables[stored].expect("the state has buffers");
        let there = self.arguments.buffers[buffer] + self.first * own.len * own.dtype.size();
        // SAFETY: the table has every variable's entry.
        let here = unsafe {
            self.driver.places.variables[variable].address(self.table.as_ptr(), self.frame.width)
        };
        ((here, self.frame.width), (there as *mut u8, own.len))
    }

    /// Runs the group that was loaded to the end of the block, and stores all that it leaves.
    ///
    /// # Safety
    /// `steps` is as [`Pace::repeat`](super::pace::Pace::repeat) for those lanes, given the table and the samples.
    pub unsafe fn run(&mut self, mut steps: impl FnMut(*mut *mut u8, usize) -> Progress) {
        let Driver { recurrence, buffers, .. } = self.driver;
        let cursor_in =
            |buffer: usize| (self.arguments.buffers[buffer] as *mut i64).wrapping_add(self.first);
        let cursors = buffers.cursors.map(|buffers| buffers.map(cursor_in));
        // SAFETY: a chunk has the window of each step that starts in it, and room for as many outputs. A
        // step advances by at least the minimum, so a lane gives no more outputs than its capacity.
        unsafe {
            let (mut cursor, mut count) = (cursors.map_or(0, |[first, _]| *first as usize), 0);
            while cursor < recurrence.samples {
                let span = self.frame.steps.min(recurrence.samples - cursor);
                self.table[REGISTERS..].copy_from_slice(&self.starts[REGISTERS..]);
                self.read(cursor, span + recurrence.body.window() - 1);
                let Progress { moved, emitted } = steps(self.table.as_mut_ptr(), span);
                self.write(count, emitted);
                (cursor, count) = (cursor + moved, count + emitted);
            }
            cursors.into_iter().for_each(|[_, last]| *last = (cursor - recurrence.samples) as i64);
            self.finish(count);
        }
    }

    /// Whether `len` elements of each lane lie otherwise in a chunk than in a buffer.
    fn must_transpose(&self, len: usize) -> bool {
        self.frame.width > 1 && len > 1 && !self.driver.recurrence.is_interleaved
    }

    /// Fills the chunk with `samples` of each lane, from sample `start`.
    unsafe fn read(&mut self, start: usize, samples: usize) {
        let (Driver { recurrence, inputs, .. }, width) = (self.driver, self.frame.width);
        let pitch = recurrence.body.pitch;
        let is_direct = !self.must_transpose(samples * pitch);
        let target = |number: usize| match is_direct {
            true => self.starts[inputs[number].base],
            false => self.memory.wrapping_add(self.frame.rows[number]),
        };
        let targets: SmallVec<[*mut u8; 4]> = (0..inputs.len()).map(target).collect();
        // SAFETY: the runs lie within the inputs and within the chunk, as do the rows.
        unsafe {
            for (flat, offset, len) in
                self.runs(recurrence.input_len(), start * pitch, samples * pitch)
            {
                let ports = targets.iter().zip(inputs);
                let each: SmallVec<[_; 4]> =
                    ports.map(|(to, port)| (to.add(offset * port.size), port.size)).collect();
                self.stages.reader.read_each(flat, len, &each);
            }
            for (&rows, port) in targets.iter().zip(inputs).filter(|_| !is_direct) {
                let len = samples * pitch;
                port.transposer.run(
                    (self.starts[port.base], width),
                    (rows, len),
                    [self.lanes, len],
                );
            }
        }
    }

    /// Writes the first `steps` outputs of the chunk, as those from number `start` on.
    unsafe fn write(&mut self, start: usize, steps: usize) {
        let (Driver { recurrence, outputs, .. }, width) = (self.driver, self.frame.width);
        for (stream, port) in outputs.iter().enumerate().filter(|_| steps > 0) {
            let (mut source, len) = (self.starts[port.base], steps * port.len);
            // SAFETY: the rows have room for any output, and the runs lie within this group's part of it.
            unsafe {
                if self.must_transpose(len) {
                    let rows = self.memory.add(self.frame.rows[0]);
                    port.transposer.run((rows, len), (source, width), [len, self.lanes]);
                    source = rows;
                }
                for (flat, offset, len) in
                    self.runs(recurrence.capacity() * port.len, start * port.len, len)
                {
                    self.put(stream, flat, len, source.add(offset * port.size), port.size);
                }
            }
        }
    }

    /// Cuts elements `start..start + len` of the `total` in each of the group's lanes into runs of flat
    /// indices. Each has its first index, its offset in the rows or in the interleaved chunk, and its length.
    fn runs(
        &self,
        total: usize,
        start: usize,
        len: usize,
    ) -> impl Iterator<Item = (usize, usize, usize)> + use<> {
        let Recurrence { lanes, is_interleaved, .. } = self.driver.recurrence;
        let (count, run, first, pitches) = match is_interleaved {
            true => (len, self.lanes, start * lanes + self.first, [lanes, self.frame.width]),
            false => (self.lanes, len, self.first * total + start, [total, len]),
        };
        let (count, run) = if pitches == [run; 2] { (1, count * run) } else { (count, run) };
        (0..count).map(move |k| (first + k * pitches[0], k * pitches[1], run))
    }

    /// # Safety
    /// `source` has `len` elements of the stream, which this thread alone writes, from index `flat` on.
    unsafe fn put(
        &mut self,
        stream: usize,
        flat: usize,
        len: usize,
        source: *const u8,
        size: usize,
    ) {
        let buffer = stream.checked_sub(1).map(|further| self.driver.buffers.streams[further]);
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            match buffer.map(|buffer| self.arguments.buffers[buffer] as *mut u8) {
                None => self.stages.write(flat, len, source),
                Some(first) => ptr::copy_nonoverlapping(source, first.add(flat * size), len * size),
            }
        }
    }

    /// Stores the zeros after `count` outputs, the counts and the state.
    unsafe fn finish(&mut self, count: usize) {
        let Driver { recurrence, outputs, level, .. } = self.driver;
        let (capacity, steps) = (recurrence.capacity(), self.frame.steps);
        // SAFETY: only a lone lane can fall short, and its chunk holds `steps` outputs. Both sides of a copy
        // of the state have it for these lanes.
        unsafe {
            if count < capacity && !outputs.is_empty() {
                outputs.iter().for_each(|port| {
                    self.starts[port.base].write_bytes(0, steps * port.len * port.size)
                });
                (count..capacity)
                    .step_by(steps)
                    .for_each(|start| self.write(start, steps.min(capacity - start)));
            }
            let counted = if recurrence.body.has_counts() { self.lanes } else { 0 };
            for lane in self.first..self.first + counted {
                self.put(
                    outputs.len(),
                    lane,
                    1,
                    ptr::from_ref(&(count as u64)).cast(),
                    size_of::<u64>(),
                );
            }
            for (next, variable) in recurrence.body.variables.iter().enumerate() {
                let (&Role::Next(state), own) = (&variable.role, variable.elements) else {
                    continue;
                };
                let (here, there) = self.both_sides(state, next, own);
                Transposer::new(own.dtype.size(), *level).run(there, here, [own.len, self.lanes]);
            }
        }
    }
}
