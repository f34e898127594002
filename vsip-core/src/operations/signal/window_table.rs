//! The list of window functions.

/// Declares an enum of all the windows, so that each front end's has the same variants and docs. It can have a
/// method that gives the [`WindowFunction`].
#[doc(hidden)]
#[macro_export]
macro_rules! window_enum {
    ($(#[$meta:meta])* pub enum $name:ident; $($visibility:vis fn $convert:ident;)?) => {
        $crate::window_enum! { @table [$(#[$meta])*] $name [$($visibility fn $convert)?]
            /// All ones.
            Rectangular,
            /// A raised cosine that reaches 0.
            Hann,
            /// A raised cosine that ends at 0.08.
            Hamming,
            /// Three cosine terms: 0.42, 0.5 and 0.08.
            Blackman,
            /// Kaiser's window with this β, from 0 (rectangular) to 700.
            Kaiser(beta: f64),
            /// Dolph-Chebyshev, with every side lobe this many decibels down, from 1 to 300. At most 65,536 long.
            Chebyshev(decibels: f64),
            /// Four cosine terms, with side lobes 92 dB down.
            BlackmanHarris,
            /// Nuttall's four cosine terms, with side lobes 98 dB down.
            Nuttall,
            /// Five cosine terms, whose main lobe is flat enough to read a tone's amplitude between bins.
            FlatTop,
            /// A raised cosine with this constant term, from 0 to 1. Hann's is 0.5, and Hamming's 0.54.
            GeneralHamming(constant: f64),
            /// A sum of 1 to 64 cosines about the middle, with these weights. The first is the constant.
            GeneralCosine(weights: &'static [f64]),
            /// A triangle that reaches 0.
            Bartlett,
            /// A triangle that stops short of 0.
            Triangular,
            /// A blend of Bartlett's and Hann's.
            BartlettHann,
            /// A cubic B-spline.
            Parzen,
            /// The convolution of two half periods of a cosine.
            Bohman,
            /// Half a period of a cosine, also called the sine window.
            Cosine,
            /// The main lobe of a sinc.
            Lanczos,
            /// Flat, but for cosine tapers over this share of it, from 0 (rectangular) to 1 (Hann).
            Tukey(share: f64),
            /// A Gaussian with this standard deviation, in samples.
            Gaussian(deviation: f64),
            /// `exp(-|n / deviation|^(2 power) / 2)`, at `n` samples from the middle.
            GeneralGaussian {
                /// Above 0. A Gaussian's is 1.
                power: f64,
                /// In samples, and above 0.
                deviation: f64
            },
            /// `exp(-|n - centre| / decay)`.
            Exponential {
                /// The index of the peak, or `None` for the middle. Only a periodic window may have another.
                centre: Option<f64>,
                /// In samples, and above 0.
                decay: f64
            },
            /// Derived from Kaiser's with this β, for the MDCT. It is only symmetric, and of an even length.
            KaiserBesselDerived(beta: f64),
            /// Taylor's window, which is 1 in the middle.
            Taylor {
                /// n̄, from 1 to 64: one more than the nearly level side lobes on each side.
                lobes: usize,
                /// How many decibels down they are, from 1 to 300.
                attenuation: f64
            },
            /// The first Slepian sequence for this product NW of length and half bandwidth, which is below half
            /// the length. Its peak is about 1. At most 2^20 long.
            Dpss(half_bandwidth: f64),
        }
    };
    (@table [$($meta:tt)*] $name:ident [$($convert:tt)*] $(
        $(#[$doc:meta])* $variant:ident $(($value:ident: $type:ty))?
        $({ $($(#[$field_doc:meta])* $field:ident: $field_type:ty),+ })?,
    )+) => {
        $($meta)*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $name {
            $($(#[$doc])* $variant $(($type))? $({ $($(#[$field_doc])* $field: $field_type),+ })?,)+
        }
        $crate::window_enum!(@convert $name [$($convert)*] $($variant [$(($value))? $({ $($field),+ })?])+);
    };
    (@convert $name:ident [] $($variants:tt)+) => {};
    (@convert $name:ident [$visibility:vis fn $convert:ident] $($variant:ident [$($fields:tt)*])+) => {
        impl $name {
            $visibility fn $convert(self) -> $crate::operations::signal::WindowFunction {
                use $crate::operations::signal::WindowFunction;
                match self {
                    $(Self::$variant $($fields)* => WindowFunction::$variant $($fields)*,)+
                }
            }
        }
    };
}
