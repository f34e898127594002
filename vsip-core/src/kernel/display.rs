//! Kernels as `explain` shows them.

use std::fmt;

use super::{
    Anchor, Bicubic, Correlation, Fft, Find, Histogram, Iir, Kernel, Layer, Resample, Scan, Search,
    Sort, Source, Split, Stage, Store,
};

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.anchor)?;
        if let Some(input) = &self.input {
            write!(f, "  input {input}")?;
        }
        if let Anchor::Fft(Fft { then: Some(then), .. }) = &self.anchor {
            write!(f, "  between {}", then.0)?;
        }
        write!(f, "  output {}", self.output)
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Map => write!(f, "map"),
            Self::Reduce(Split { outer, len, inner }, reducers) => {
                let folds: Vec<String> =
                    reducers.iter().map(|r| format!("{:?} of {}", r.fold, r.dtype)).collect();
                let folds = folds.join(", ").to_lowercase();
                write!(f, "reduce the middle of [{outer}, {len}, {inner}]: {folds}")
            }
            Self::Fir(fir) => write!(
                f,
                "fir of {} {} taps over [{}, {}], decimating by {}",
                fir.tap_count, fir.tap_type, fir.channels, fir.len, fir.decimation
            ),
            Self::OverlapSave(save) => write!(
                f,
                "{}, by {}ffts of {}",
                Self::Fir(save.fir),
                if save.guard.is_some() { "guarded " } else { "" },
                save.frame_len
            ),
            Self::Resample(Resample { channels, len, up, down, depth, tap_type, .. }) => write!(
                f,
                "resample [{channels}, {len}] by {up}/{down}, with {depth} {tap_type} taps a branch"
            ),
            Self::Iir(Iir { channels, len, sections, .. }) => {
                write!(f, "iir of {sections} sections over [{channels}, {len}]")
            }
            Self::Correlation(Correlation { batch, rows, columns, tap_type, .. }) => write!(
                f,
                "correlate [{batch}, {}, {}] with {} x {} {tap_type} taps",
                rows.len, columns.len, rows.taps, columns.taps
            ),
            Self::Search(Search { rows, columns, keeps_best, .. }) => write!(
                f,
                "{} [{}, {}] blocks of {} x {} over {} x {} shifts",
                if *keeps_best { "best matches of" } else { "differences of" },
                rows.blocks,
                columns.blocks,
                rows.side,
                columns.side,
                rows.shifts,
                columns.shifts
            ),
            Self::Bicubic(Bicubic { batch, height, width, count, sample_type, .. }) => {
                write!(
                    f,
                    "bicubic of {sample_type} [{batch}, {height}, {width}] at {count} positions"
                )
            }
            Self::Layer(Layer { batch, height, width, channels, pools, dtype, .. }) => write!(
                f,
                "{}layer over [{batch}, {height}, {width}]: {} upsampled and {} other {dtype} channels to {}",
                if *pools { "pooled " } else { "" },
                channels.coarse,
                channels.fine,
                channels.outputs
            ),
            Self::Scan(Scan { split: Split { outer, len, inner }, dtype }) => {
                write!(f, "running {dtype} sums along the middle of [{outer}, {len}, {inner}]")
            }
            Self::Histogram(Histogram { rows, len, bins, dtype }) => {
                write!(f, "histogram of {dtype} [{rows}, {len}] in {bins} bins")
            }
            Self::Sort(Sort { rows, len, dtype, gives_places, .. }) => {
                write!(f, "{}sort {dtype} [{rows}, {len}]", if *gives_places { "arg" } else { "" })
            }
            Self::Find(Find { len, count }) => write!(f, "find {count} places of {len}"),
            Self::Fft(Fft { split: Split { outer, len, inner }, dtype, first, then }) => {
                write!(f, "{dtype} fft along the middle of [{outer}, {len}, {inner}]: {first:?}")?;
                then.iter().try_for_each(|then| write!(f, ", then {:?}", then.1))
            }
            Self::Scatter(scatter) => {
                write!(f, "scatter {} places into buffer{}", scatter.count, scatter.target)
            }
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = |access: usize| {
            let access = &self.accesses[access];
            format!("{} + {:?}", access.offset, access.strides)
        };
        writeln!(f, "over {:?}", self.shape)?;
        for (value, instruction) in self.program.instructions.iter().enumerate() {
            let operands: Vec<String> =
                instruction.source.operands().iter().map(|value| format!("v{value}")).collect();
            let operands = operands.join(", ");
            write!(f, "    v{value}: {} = ", instruction.dtype)?;
            match instruction.source {
                Source::Scalar(slot) => writeln!(f, "scalar{slot}"),
                Source::Index(access) => writeln!(f, "index({})", at(access)),
                Source::Load { buffer, access, displacement } => {
                    let plus = if displacement.is_some() { " + " } else { "" };
                    writeln!(f, "buffer{buffer}({}{plus}{operands})", at(access))
                }
                Source::Anchor(output) => writeln!(f, "anchor{output}"),
                Source::Cast(_) => writeln!(f, "cast({operands})"),
                Source::Check { report, .. } => {
                    writeln!(f, "check({operands}) into buffer{report}")
                }
                Source::Apply { op, .. } => writeln!(f, "{}({operands})", op.row().name),
            }?;
        }
        for &Store { buffer, access, value, displacement, condition } in &self.program.stores {
            let after =
                |word, value: Option<_>| value.map_or(String::new(), |v| format!(" {word} v{v}"));
            let (plus, guard) = (after("+", displacement), after("if", condition));
            writeln!(f, "    buffer{buffer}({}{plus}) = v{value}{guard}", at(access))?;
        }
        self.program.results.iter().try_for_each(|value| writeln!(f, "    yield v{value}"))
    }
}
