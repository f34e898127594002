//! Clips in other formats than y4m. ffmpeg makes the inputs, and says what the outputs hold.

mod failures;
mod pictures;
mod streams;
mod timing;

use std::process::Command;

use serde_json::Value;

use crate::shell::Shell;

/// Gives the frames that it takes.
const COPY: &str = "deblock --strength 0";
const PICTURE: &str = "-f lavfi -i testsrc2=size=96x64:rate=25:duration=1";
const SOUND: &str = "-f lavfi -i sine=duration=1:sample_rate=48000";
const LOSSLESS: &str = "--encode '-c:v ffv1'";

impl Shell {
    fn tool(&self, program: &str, line: &str) -> Vec<u8> {
        let mut command = Command::new(program);
        command.args(["-v", "error"]).args(shell_words::split(line).unwrap());
        let output = command.current_dir(self.path(".")).output().expect("ffmpeg is installed");
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    pub fn ffmpeg(&self, line: &str) -> Vec<u8> {
        self.tool("ffmpeg", &format!("-nostdin -y {line}"))
    }

    fn probe(&self, line: &str) -> Value {
        serde_json::from_slice(&self.tool("ffprobe", &format!("-of json {line}"))).unwrap()
    }

    /// These facts of each stream, as a line.
    fn streams(&self, name: &str, pointers: &str) -> Vec<String> {
        let report = self.probe(&format!("-show_streams {name}"));
        report["streams"].as_array().unwrap().iter().map(|it| facts(it, pointers)).collect()
    }

    /// The times of a stream's decoded frames, in seconds.
    fn times(&self, name: &str, stream: &str) -> Vec<f64> {
        let report = self.probe(&format!("-select_streams {stream} -show_frames {name}"));
        let time = |frame: &Value| facts(frame, "best_effort_timestamp_time").parse().unwrap();
        report["frames"].as_array().unwrap().iter().map(time).collect()
    }

    /// All the frames, upright.
    fn pixels(&self, name: &str, format: &str) -> Vec<u8> {
        let exactly = "-sws_flags accurate_rnd+full_chroma_int -vf setpts=N/25/TB -r 25";
        self.ffmpeg(&format!("-i {name} -map 0:V:0 {exactly} -pix_fmt {format} -f rawvideo -"))
    }
}

fn facts(object: &Value, pointers: &str) -> String {
    let fact = |pointer| match object.pointer(&format!("/{pointer}"))? {
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    pointers.split(' ').filter_map(fact).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn psnr(left: &[u8], right: &[u8]) -> f64 {
    assert!(left.len() == right.len() && !left.is_empty(), "{} {}", left.len(), right.len());
    let squares = left.iter().zip(right).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2));
    10.0 * (255.0 * 255.0 * left.len() as f64 / squares.sum::<f64>()).log10()
}
