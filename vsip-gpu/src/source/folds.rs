//! The struct that runs all of a reduction's folds side by side.

use std::fmt::{self, Formatter};

use vsip_core::primitive::Reducer;

use super::functions::Function;
use super::list;

/// The row of the table that `reducer` folds with, if it is that simple.
pub fn combining(reducer: Reducer) -> Option<Function> {
    Some(Function(reducer.op()?, reducer.dtype))
}

pub fn name(reducers: &[Reducer]) -> String {
    let part = |Reducer { fold, dtype }: &Reducer| format!("_{fold:?}_{dtype}");
    format!("Folds{}", reducers.iter().map(part).collect::<String>())
}

pub fn write(f: &mut Formatter<'_>, reducers: &[Reducer]) -> fmt::Result {
    let name = name(reducers);
    writeln!(f, "\nstruct {name} {{")?;
    for (k, &reducer) in reducers.iter().enumerate() {
        let function = combining(reducer).map_or(String::new(), |function| format!(", {function}"));
        // The templates in `folds.cuh` are named after the variants.
        let prefix = if reducer.is_scaled() { "Scaled" } else { "" };
        writeln!(f, "    {prefix}{:?}<{}{function}> fold{k};", reducer.fold, reducer.dtype)?;
    }
    writeln!(f, "\n    template <typename Results>")?;
    writeln!(f, "    __forceinline__ void add(const Results& element, Index index) {{")?;
    for k in 0..reducers.len() {
        writeln!(f, "        fold{k}.add(element.result{k}, index);")?;
    }
    writeln!(f, "    }}\n\n    __forceinline__ void merge(const {name}& other) {{")?;
    for k in 0..reducers.len() {
        writeln!(f, "        fold{k}.merge(other.fold{k});")?;
    }
    let results = list((0..reducers.len()).map(|k| format!("fold{k}.result()")));
    writeln!(f, "    }}\n\n    template <typename Given>")?;
    writeln!(f, "    Given results() const {{ return {{{results}}}; }}\n}};")
}
