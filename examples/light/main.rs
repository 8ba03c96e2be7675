//! Traces light through CSG solids into a PNG. `docs/light.md` describes the scene files and the
//! method.
//!
//! ```sh
//! cargo run --release --example light
//! cargo run --release --example light -- examples/gallery/prism.json
//! ```

mod color;
mod file;
mod film;
mod level;
mod material;
mod picture;
mod render;
mod sampler;
mod source;
mod stage;
#[cfg(test)]
mod tests;
mod trace;

use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use render::Settings;
use std::path::{Path, PathBuf};
use std::{fs, process::ExitCode, thread};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const BUILT_IN: &str = include_str!("../gallery/operators.json");

/// Traces light through CSG solids into a PNG.
#[derive(Debug, Parser)]
struct Options {
    /// A scene file such as examples/gallery/prism.json, or a level file [default: the operators]
    scene: Option<PathBuf>,
    /// The PNG to write
    #[arg(short, long, default_value = "light.png")]
    output: PathBuf,
    /// Pixels along the longer side, 8 to 4096
    #[arg(long, default_value_t = 960, value_parser = value_parser!(u32).range(8..=4096))]
    size: u32,
    /// Rays sent out for each pixel, 1 to 4096 [default: as the scene says, or 4]
    #[arg(long, value_parser = value_parser!(u32).range(1..=4096))]
    samples: Option<u32>,
    /// The same seed gives the same picture on any number of threads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most threads to use, 1 to 1024 [default: all cores]
    #[arg(long, value_parser = value_parser!(u32).range(1..=1024))]
    threads: Option<u32>,
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    // File names and keys may hold line breaks and terminal codes.
    eprintln!("error: {}", error.to_string().replace(char::is_control, " "));
    ExitCode::FAILURE
}

fn run(options: &Options) -> Fallible<()> {
    let &Options { ref scene, ref output, size, samples, seed, threads } = options;
    let stage = match scene {
        Some(path) => about(path, || file::parse(&fs::read_to_string(path)?))?,
        None => file::parse(BUILT_IN)?,
    };
    about(output, || check_output(output, scene.as_deref()))?;

    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.map_or(cores, |threads| threads as usize);
    let samples = samples.unwrap_or(stage.samples);
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    let progress = ProgressBar::no_length().with_style(style);
    let light = render::render(&stage, &Settings { size, samples, seed, threads }, &progress);
    progress.finish_and_clear();

    let png = picture::png(&stage, &light)?;
    about(output, || Ok(fs::write(output, png)?))?;
    println!("wrote {} ({} x {})", output.display(), light.lens.width, light.lens.height);
    Ok(())
}

/// Finds the usual mistakes before the render, not after it.
fn check_output(output: &Path, scene: Option<&Path>) -> Fallible<()> {
    let is_output = |path: &Path| path.canonicalize().ok() == output.canonicalize().ok();
    if output.is_dir() {
        Err("the output is a folder".into())
    } else if output.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) {
        Err("the output's folder does not exist".into())
    } else if output.exists() && scene.is_some_and(is_output) {
        Err("the output would replace the scene file".into())
    } else {
        Ok(())
    }
}

/// Names the file in any error.
fn about<T>(path: &Path, work: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    work().map_err(|error| format!("{}: {error}", path.display()).into())
}
