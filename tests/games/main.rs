//! Small games, written as a game would write them, each in another kind of vector. They pin what
//! a game need not type: no conversion on the way in, no annotation and no epsilon.

mod artillery;
mod breakout;
mod laser;
mod platformer;
mod tanks;

type Outcome = Result<(), Box<dyn std::error::Error>>;
