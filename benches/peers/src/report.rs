//! Results as a table, or as CSV.

pub const CSV_HEADER: &str = "workload,ours_ns,peer,peer_ns";

#[derive(Clone, Copy)]
pub enum Target {
    None,
    /// At least this many times as fast as the rival.
    Faster(f64),
    /// At most this many times the rival's time.
    Within(f64),
}

pub enum Row {
    Time {
        ours: f64,
        rival: String,
        theirs: f64,
        target: Target,
        note: String,
    },
    /// A time that is to stay under a limit.
    Budget {
        ours: f64,
        limit: f64,
        note: &'static str,
    },
    /// A figure that has no target.
    Note {
        figure: String,
        note: &'static str,
    },
    Memory {
        bytes: f64,
        each: String,
        limit: f64,
    },
}

pub fn table_header() -> String {
    line(["workload", "carve2d", "against", "", "ratio", "target", ""])
}

fn line([workload, ours, rival, theirs, ratio, target, note]: [&str; 7]) -> String {
    let measured = format!("{workload:<20}{ours:>10}  {rival:<20}{theirs:>10}");
    format!("{measured}  {ratio:<17}{target:<16}{note}").trim_end().into()
}

pub fn duration(nanoseconds: f64) -> String {
    match nanoseconds {
        ..2e3 => format!("{nanoseconds:.1} ns"),
        _ => format!("{:.2} µs", nanoseconds / 1e3),
    }
}

fn verdict(target: String, is_met: bool) -> String {
    format!("{target:<9}{}", if is_met { "met" } else { "SHORT" })
}

impl Row {
    pub fn csv(&self, workload: &str) -> String {
        match self {
            Self::Time { ours, rival, theirs, .. } => {
                format!("{workload},{ours:.1},{rival},{theirs:.1}")
            }
            _ => unreachable!("only a time is measured against a peer"),
        }
    }

    pub fn table(&self, workload: &str) -> String {
        match self {
            Self::Time { ours, rival, theirs, target, note } => {
                let speed = theirs / ours;
                let cost = ours / theirs;
                let ratio = match target {
                    Target::Within(_) => format!("{cost:.2}× the time"),
                    _ => format!("{speed:.2}× as fast"),
                };
                let target = match *target {
                    Target::None => String::new(),
                    Target::Faster(least) => verdict(format!("≥ {least}×"), speed >= least),
                    Target::Within(most) => verdict(format!("≤ {most}×"), cost <= most),
                };
                line([workload, &duration(*ours), rival, &duration(*theirs), &ratio, &target, note])
            }
            Self::Budget { ours, limit, note } => {
                let target = verdict(format!("< {} µs ", limit / 1e3), ours < limit);
                line([workload, &duration(*ours), "", "", "", &target, note])
            }
            Self::Note { figure, note } => line([workload, figure, "", "", "", "", note]),
            Self::Memory { bytes, each, limit } => {
                let target = verdict(format!("≤ {limit} B"), bytes <= limit);
                line([workload, &format!("{bytes:.1} B"), "", "", "", &target, each])
            }
        }
    }
}
