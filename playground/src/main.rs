//! A window for looking at what carve2d answers. `docs/playground.md` lists the modes and keys.
//!
//! `model` holds all the logic and needs no window. `draw` shows it, and `window` feeds it input.

mod draw;
mod model;
mod window;

use macroquad::Window;
use macroquad::window::Conf;
use model::{Playground, Stage};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

const USAGE: &str = "usage: playground [FILE], where FILE is a shape, a level or a request in JSON";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let opened = match arguments.as_slice() {
        [] => Playground::new(None).map_err(|error| error.to_string()),
        [flag] if flag == "-h" || flag == "--help" => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        [path] => open(Path::new(path)).map_err(|error| format!("{}: {error}", path.display())),
        _ => Err(USAGE.to_owned()),
    };
    match opened {
        Ok(playground) => {
            let conf = Conf {
                window_title: "carve2d playground".to_owned(),
                window_width: 1280,
                window_height: 720,
                sample_count: 4,
                ..Conf::default()
            };
            Window::from_config(conf, window::run(playground));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn open(path: &Path) -> Result<Playground, Box<dyn std::error::Error>> {
    let stage = Stage::parse(&std::fs::read_to_string(path)?)?;
    Ok(Playground::new(Some(stage))?)
}
