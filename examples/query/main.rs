//! Answers geometry queries given as JSON: one request a line on standard input, and one reply a
//! line on standard output. `docs/formats.md` lists the requests.
//!
//! ```sh
//! echo '{"shape": {"circle": {"center": [0, 0], "radius": 1}}, "queries": [{"nearest": [3, 4]}]}' |
//!     cargo run --example query
//! ```

mod answer;
mod request;
mod routes;
mod subject;

use carve2d::Scalar;
use clap::Parser;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use std::io::{self, BufRead, Write};
use std::process::ExitCode;

/// A scalar that JSON can hold.
trait Number: Scalar + Serialize + DeserializeOwned {}
impl Number for f32 {}
impl Number for f64 {}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Answers geometry queries: one JSON request a line on standard input, one reply a line.
#[derive(Parser)]
struct Options {
    /// Compute in f32, not f64
    #[arg(long)]
    f32: bool,
    /// Build each shape as a terrain, by fills and carves
    #[arg(long)]
    terrain: bool,
}

fn main() -> ExitCode {
    match serve(&Options::parse()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn serve(options: &Options) -> io::Result<()> {
    let reply = if options.f32 { request::reply::<f32> } else { request::reply::<f64> };
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !line.is_empty() {
            writeln!(
                output,
                "{}",
                reply(line, options.terrain)
                    .unwrap_or_else(|error| json!({"error": error.to_string()}))
            )?;
        }
    }
    Ok(())
}
