//! Picks things by name, and says what there is to pick from.

use crate::error::{Cause, ErrorKind};
use std::collections::HashSet;

/// A drawing can have thousands of ids.
const MOST_LISTED: usize = 60;

/// Whether something with these names is wanted. With no list, everything is.
pub fn is_picked(wanted: Option<&[String]>, names: &[impl AsRef<str>]) -> bool {
    wanted.is_none_or(|wanted| {
        wanted.iter().any(|asked| names.iter().any(|name| name.as_ref() == asked))
    })
}

/// Checks that each wanted name is there.
pub fn check(what: &str, wanted: Option<&[String]>, present: &[String]) -> Result<(), Cause> {
    match wanted.into_iter().flatten().find(|name| !present.contains(name)) {
        Some(name) => Err(unknown(what, name, present)),
        None => Ok(()),
    }
}

pub fn unknown(what: &str, name: &str, present: &[String]) -> Cause {
    let message = format!("there is no {what} named {name:?}; the file has {}", list(present));
    Cause::new(ErrorKind::Options, message)
}

/// The file leaves a choice to the game.
pub fn undecided(what: &str, option: &str, present: &[String]) -> Cause {
    let choices = list(present);
    let message = format!("the file does not say {what}; give `Options::{option}` from {choices}");
    Cause::new(ErrorKind::Options, message)
}

fn list(names: &[String]) -> String {
    let quoted: Vec<_> = names.iter().take(MOST_LISTED).map(|name| format!("{name:?}")).collect();
    match names.len() - quoted.len() {
        0 if names.is_empty() => "none".to_owned(),
        0 => quoted.join(", "),
        more => format!("{} and {more} more", quoted.join(", ")),
    }
}

/// The names in their first order, without blanks or repeats.
pub fn distinct(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    let mut seen = HashSet::new();
    let names = names.into_iter().map(Into::into);
    names.filter(|name: &String| !name.is_empty() && seen.insert(name.clone())).collect()
}
