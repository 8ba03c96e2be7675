//! One workload: carve2d against its rivals, whose answers are checked as they enter.

use crate::race::{PASSES, Runner, each, race};
use crate::report::{Row, Target};
use std::fmt::Debug;

/// The rows of a workload, or why it could not be run.
pub type Outcome = Result<Vec<Row>, String>;

/// What carve2d is timed against.
#[derive(Clone, Copy)]
pub struct Rival {
    name: &'static str,
    target: Target,
    /// The share of its answers that its known errors may spoil.
    errors: f64,
}

impl Rival {
    pub const fn named(name: &'static str) -> Self {
        Self { name, target: Target::None, errors: 0.0 }
    }

    pub const fn name(self) -> &'static str {
        self.name
    }

    /// carve2d should be this many times as fast.
    pub const fn beaten_by(self, ratio: f64) -> Self {
        Self { target: Target::Faster(ratio), ..self }
    }

    /// carve2d should take at most this many times as long.
    pub const fn trailed_by(self, ratio: f64) -> Self {
        Self { target: Target::Within(ratio), ..self }
    }

    /// Known errors may spoil this share of its answers.
    pub const fn erring(self, errors: f64) -> Self {
        Self { errors, ..self }
    }
}

struct Entry<'a> {
    rival: Rival,
    runner: Runner<'a>,
    differences: usize,
}

pub struct Contest<'a, Q, A> {
    queries: &'a [Q],
    answers: Vec<A>,
    ours: Runner<'a>,
    entries: Vec<Entry<'a>>,
    passes: usize,
}

impl<'a, Q: Debug, A: Debug> Contest<'a, Q, A> {
    /// A contest that times the queries themselves.
    pub fn of_queries(queries: &'a [Q], ours: impl Fn(&Q) -> A + 'a) -> Self {
        Self::of_edits(queries, queries.iter().map(&ours).collect(), each(queries, ours))
    }

    /// A contest that times edits, which the answers to some queries then check.
    pub fn of_edits(queries: &'a [Q], answers: Vec<A>, ours: Runner<'a>) -> Self {
        Self { queries, answers, ours, entries: Vec::new(), passes: PASSES }
    }

    pub fn passes(self, passes: usize) -> Self {
        Self { passes, ..self }
    }

    /// Enters a rival at the queries. One that enters in several set-ups counts with its fastest.
    pub fn query<B: Debug>(
        &mut self,
        rival: Rival,
        agree: impl Fn(&Q, &A, &B) -> bool,
        theirs: impl Fn(&Q) -> B + 'a,
    ) -> Result<(), String> {
        let answers = self.queries.iter().map(&theirs).collect();
        self.edit(rival, agree, answers, each(self.queries, theirs))
    }

    /// Enters a rival at the edits.
    pub fn edit<B: Debug>(
        &mut self,
        rival: Rival,
        agree: impl Fn(&Q, &A, &B) -> bool,
        answers: Vec<B>,
        runner: Runner<'a>,
    ) -> Result<(), String> {
        let count = self.queries.len();
        let differing: Vec<_> = (0..count)
            .filter(|&index| !agree(&self.queries[index], &self.answers[index], &answers[index]))
            .collect();
        let differences = differing.len();
        let allowed = (rival.errors * count as f64) as usize;
        if differences > allowed {
            let first = differing[0];
            return Err(format!(
                "{} differs on {differences} of {count} answers, and {allowed} are allowed; \
                 for {:?} it gives {:?}, and carve2d {:?}",
                rival.name, self.queries[first], answers[first], self.answers[first]
            ));
        }
        self.entries.push(Entry { rival, runner, differences });
        Ok(())
    }

    pub fn run(self) -> Outcome {
        let rivals = self.entries.iter().map(|entry| &entry.runner);
        let times = race(&[&self.ours].into_iter().chain(rivals).collect::<Vec<_>>(), self.passes);
        let mut results: Vec<_> = self.entries.iter().zip(&times[1..]).collect();
        results.sort_by(|a, b| a.0.rival.name.cmp(b.0.rival.name).then(a.1.total_cmp(b.1)));
        results.dedup_by_key(|(entry, _)| entry.rival.name);
        let row = |(entry, &theirs): (&Entry<'_>, &f64)| Row::Time {
            ours: times[0],
            rival: entry.rival.name.into(),
            theirs,
            target: entry.rival.target,
            note: format!("{} of {} answers differ", entry.differences, self.queries.len()),
        };
        Ok(results.into_iter().map(row).collect())
    }
}
