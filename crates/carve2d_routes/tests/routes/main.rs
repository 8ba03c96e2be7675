//! Routes, fields and ropes, against answers worked out by hand and against each other.

mod worlds;

mod edits;
mod fields;
mod no_route;
mod ropes;
mod shortest;
