//! The workloads, with their targets and what each peer is known to get wrong.

mod batches;
mod budgets;
mod churned;
mod contest;
mod crowd;
mod itself;
mod materials;
mod moving;
mod outlines;
mod pairs;
mod route_levels;
mod routes;
mod scenes;
mod solids;
mod terrain;

use crate::workloads::{ground::Ground, level::Level, scenes::Field, swarm::Swarm};
use contest::{Contest, Outcome, Rival};
use std::path::Path;

/// A name, and what sets the workload up, checks it and times it.
pub type Workload = (&'static str, fn() -> Outcome);

pub const AGAINST_PEERS: &[Workload] = &[
    ("ray-circle", solids::circle),
    ("ray-box", solids::rect),
    ("ray-segment", solids::segment),
    ("ray-capsule", solids::capsule),
    ("ray-octagon", solids::octagon),
    ("ray-scene-100", || scenes::field_rays(&Field::even(100), scenes::FAR_SIZES)),
    ("ray-scene-10000", || scenes::field_rays(&Field::even(10_000), scenes::GAME_SIZES)),
    ("ray-scene-1000000", || scenes::field_rays(&Field::even(1_000_000), scenes::FAR_SIZES)),
    ("ray-inserted-100000", || scenes::inserted_rays(&Field::even(100_000))),
    ("ray-clustered", || scenes::field_rays(&Field::clustered(), scenes::CLUSTERS)),
    ("ray-map12", || on_map12(scenes::level_rays)),
    ("ray-batch-10000", batches::scattered),
    ("ray-fan-10000", batches::fans),
    ("ray-churned", churned::rays),
    ("move-10000", moving::frames),
    ("pairs-5000", || pairs::frames(&Swarm::mixed(5_000, 0), [4.0, 2.5])),
    ("pairs-50000", || pairs::frames(&Swarm::mixed(50_000, 0), [4.0, 2.0])),
    ("pairs-fast", || pairs::frames(&Swarm::fast(5_000), [4.0, 1.5])),
    ("pairs-static", || pairs::frames(&Swarm::mixed(5_000, 10_000), [3.0, 2.0])),
    ("pairs-churn", || pairs::frames(&Swarm::churning(5_000), [3.0, 1.0])),
    ("crowd-10000", crowd::frames),
    ("sweep-circle-10000", scenes::circle_sweeps),
    ("sweep-box-10000", scenes::box_sweeps),
    ("nearest-10000", scenes::nearest),
    ("carve-dig-10000", || terrain::carves(&Ground::dug(10_000))),
    ("carve-scatter-10000", || terrain::carves(&Ground::scattered(10_000))),
    ("ray-terrain-10000", terrain::rays),
    ("fill-map12", || on_map12(outlines::fill)),
    ("union-circles-10000", || outlines::union(10_000)),
    ("offset-map12", || on_map12(outlines::offset)),
    ("route-map12", || route_levels::on_map12(|level| routes::warm(level, 3.0))),
    ("route-craters", || route_levels::on_craters(|level| routes::warm(level, 5.0))),
    ("route-after-carve", || route_levels::on_craters(routes::after_carve)),
    ("route-cold", || route_levels::on_map12(routes::cold)),
];

pub const AGAINST_ITSELF: &[Workload] = &[
    ("ray-csg-4", itself::tree_rays),
    ("ray-union-10000", itself::union_rays),
    ("carve-growth", itself::carve_growth),
    ("veins-dig", || materials::carves(&Ground::dug(10_000))),
    ("veins-scatter", || materials::carves(&Ground::scattered(10_000))),
    ("veins-ray", materials::rays),
    ("tiles-500000", materials::polygon_tiles),
    ("visibility-map12", || on_map12(itself::visibility)),
    ("ray-threads", itself::threads),
    ("nearest-rare", budgets::rare_layer),
    ("touches-hero", budgets::hero),
    ("pairs-bullets", budgets::bullets),
    ("separate-idle", budgets::idle_crowd),
    ("separate-pile", budgets::pile),
    ("route-tails-map12", || route_levels::on_map12(routes::tails)),
    ("route-tails-craters", || route_levels::on_craters(routes::tails)),
    ("route-growth", routes::growth),
    ("memory", itself::memory),
];

const PARRY: Rival = Rival::named("parry");
const PARRY_TUNED: Rival = Rival::named("parry-tuned");
const BOX2D: Rival = Rival::named("box2d");
const GRID: Rival = Rival::named("grid");
const CAVALIER: Rival = Rival::named("cavalier");
const I_OVERLAY: Rival = Rival::named("i_overlay");

fn on_map12(contest: fn(&Level) -> Outcome) -> Outcome {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    Level::map12(&checkout)?.map_or(Ok(Vec::new()), |level| contest(&level))
}
