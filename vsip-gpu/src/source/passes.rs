//! The passes of a Fourier transform as a struct: see `stockham.cuh`.

use std::fmt::{self, Formatter};

use vsip_core::{Complex, DType};

use super::list;
use crate::primitive::Passes;

pub fn name(Passes { dtype, radices, is_real }: &Passes) -> String {
    let radices: String = radices.iter().map(|radix| format!("_{radix}")).collect();
    format!("{}Passes_{dtype}{radices}", if *is_real { "Real" } else { "" })
}

/// The twiddles are about as large as the code, so they are simply part of its module.
pub fn write(f: &mut Formatter<'_>, passes: &Passes) -> fmt::Result {
    let (dtype, radices, twiddles) = (passes.dtype, &passes.radices, passes.twiddles());
    let name = name(passes);
    let literal = |z: &Complex<f64>| match dtype {
        DType::C32 => format!("{{{:?}f, {:?}f}}", z.re as f32, z.im as f32),
        _ => format!("{{{:?}, {:?}}}", z.re, z.im),
    };
    writeln!(f, "\n__device__ const {dtype} {name}_TWIDDLES[{}] = {{", twiddles.len().max(1))?;
    for row in twiddles.chunks(4) {
        writeln!(f, "    {},", list(row.iter().map(literal)))?;
    }
    writeln!(f, "}};\n\nstruct {name} {{\n    using Real = {};", dtype.real())?;
    writeln!(
        f,
        "    static constexpr int LEN = {}, COUNT = {};\n",
        passes.line_len(),
        radices.len()
    )?;
    writeln!(f, "    static constexpr int radix(int pass) {{")?;
    writeln!(f, "        constexpr int RADICES[] = {{{}}};", list(radices))?;
    writeln!(f, "        return RADICES[pass];\n    }}\n")?;
    writeln!(f, "    static const {dtype}* twiddles() {{ return {name}_TWIDDLES; }}\n}};")
}
