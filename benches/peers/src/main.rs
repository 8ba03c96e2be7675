//! Times carve2d beside other libraries, after checking that their answers agree.

mod agreement;
mod contests;
mod heap;
mod peers;
mod race;
mod report;
#[path = "../../workloads/mod.rs"]
mod workloads;

use contests::{AGAINST_ITSELF, AGAINST_PEERS};
use std::io::{self, Write};
use std::{env, error::Error, process::ExitCode};

const USAGE: &str = "usage: peers [--csv] [FILTER]";
const HELP: &str =
    "Runs each workload whose name contains FILTER, or one of its parts between commas.

  --csv  Print `workload,ours_ns,peer,peer_ns`, one line for each peer, and leave out the
         workloads that compare carve2d with itself.

Workloads:";

fn main() -> ExitCode {
    match run(&mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("peers: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let mut csv = false;
    let mut filter = None;
    for argument in env::args_os().skip(1) {
        match argument.to_string_lossy().as_ref() {
            "--csv" => csv = true,
            "-h" | "--help" => return Ok(help(out)?),
            word if !word.starts_with('-') && filter.is_none() => filter = Some(word.to_owned()),
            word => return Err(format!("unexpected argument {word:?}; {USAGE}").into()),
        }
    }
    let filter = filter.unwrap_or_default();
    let chosen: Vec<_> = (AGAINST_PEERS.iter().chain(if csv { &[] } else { AGAINST_ITSELF }))
        .filter(|(name, _)| filter.split(',').any(|part| name.contains(part)))
        .collect();
    if chosen.is_empty() {
        let kind = if csv { "workload with a peer" } else { "workload" };
        return Err(format!("no {kind} has {filter:?} in its name; --help lists them").into());
    }
    check_build()?;

    writeln!(out, "{}", if csv { report::CSV_HEADER.into() } else { report::table_header() })?;
    for (name, contest) in chosen {
        for row in contest().map_err(|cause| format!("{name}: {cause}"))? {
            writeln!(out, "{}", if csv { row.csv(name) } else { row.table(name) })?;
        }
    }
    Ok(())
}

fn help(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{USAGE}\n\n{HELP}")?;
    AGAINST_PEERS.iter().chain(AGAINST_ITSELF).try_for_each(|(name, _)| writeln!(out, "  {name}"))
}

/// Refuses a build that would slow a peer.
fn check_build() -> Result<(), String> {
    let flags = env!("BOX2D_FLAGS");
    // Of flags that contradict each other, the last one counts.
    let last = |part: &str| flags.split(' ').rfind(|flag| flag.contains(part));
    if cfg!(debug_assertions) {
        return Err("the times of a debug build mean nothing; pass --release".into());
    }
    if last("-O") != Some("-O3") || last("NDEBUG") != Some("-DNDEBUG") {
        return Err(format!(
            "Box2D needs -O3 -DNDEBUG, but was built with {flags:?}; run cargo in benches/peers"
        ));
    }
    if !flags.contains("-flto") || flags.contains("-fno-lto") {
        eprintln!("peers: Box2D was built without link-time optimisation, which may slow it");
    }
    Ok(())
}
