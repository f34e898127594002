//! The subcommands.

mod compensate;
mod contrast;
mod convert;
mod deblock;
mod denoise;
mod enhance;
mod filter;
mod info;
mod motion;
mod psd;
mod skin_tone;
mod spectrogram;
mod stabilize;
mod train;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the devices and CUDA libraries, or describe a recording or a clip
    Info(info::Arguments),
    /// Write a recording's samples in another format, in their stored type
    Convert(convert::Arguments),
    /// Filter and resample a recording, or draw the response
    Filter(filter::Arguments),
    /// Draw power against time and frequency, or write it as .npy
    Spectrogram(spectrogram::Arguments),
    /// Draw Welch's power spectral density, or write it as .npy
    Psd(psd::Arguments),
    /// Predict H.264 pictures from reference frames and a table of motion
    Compensate(compensate::Arguments),
    /// Write where each block of each frame of a clip was in the frame before, as CSV
    Motion(motion::Arguments),
    /// Take the camera's shake out of a clip
    #[command(alias = "stabilise")]
    Stabilize(stabilize::Arguments),
    /// Remove the blocks and the mosquito noise of compression from a clip
    Deblock(deblock::Arguments),
    /// Give the hazy scenes of a clip their range back
    Contrast(contrast::Arguments),
    /// Turn skin back in the scenes of a clip where its hue is plainly off
    SkinTone(skin_tone::Arguments),
    /// Deblock, stabilise, and correct the contrast of a clip, in one pass
    Enhance(enhance::Arguments),
    /// Clean a path-traced image, or a sequence of them
    Denoise(denoise::Arguments),
    /// Learn the weights of a denoiser from a folder of renders
    Train(train::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Info(arguments) => info::run(&arguments),
            Self::Convert(arguments) => convert::run(&arguments),
            Self::Filter(arguments) => filter::run(&arguments),
            Self::Spectrogram(arguments) => spectrogram::run(&arguments),
            Self::Psd(arguments) => psd::run(&arguments),
            Self::Compensate(arguments) => compensate::run(&arguments),
            Self::Motion(arguments) => motion::run(&arguments),
            Self::Stabilize(arguments) => stabilize::run(&arguments),
            Self::Deblock(arguments) => deblock::run(&arguments),
            Self::Contrast(arguments) => contrast::run(&arguments),
            Self::SkinTone(arguments) => skin_tone::run(&arguments),
            Self::Enhance(arguments) => enhance::run(arguments),
            Self::Denoise(arguments) => denoise::run(&arguments),
            Self::Train(arguments) => train::run(&arguments),
        }
    }
}
