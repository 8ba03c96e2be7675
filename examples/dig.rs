//! Shells a landscape, and writes what is left as an SVG with true arcs.
//!
//! ```sh
//! cargo run --release --example dig
//! ```

use carve2d::{Edge, Error, Loop, prelude::*};
use clap::{Parser, value_parser};
use glam::Vec2;
use std::{fs, path::PathBuf, process::ExitCode};

// The world is in SVG's units, so y points down.
const WIDTH: f32 = 960.0;
const HEIGHT: f32 = 440.0;
const GRAVITY: Vec2 = Vec2::new(0.0, 200.0);
const TIME_STEP: f32 = 1.0 / 30.0;

/// Islands with less area than this are removed.
const CRUMB_AREA: f32 = 1000.0;

const GRASS: Tag = Tag(1);
const SCORCHED: Tag = Tag(2);
const ROCK: Tag = Tag(3);
const COLORS: [(Tag, &str); 3] = [(ROCK, "#8b93a8"), (GRASS, "#7ed957"), (SCORCHED, "#ff7a33")];

/// Shells a landscape, and writes what is left as an SVG with true arcs.
#[derive(Parser)]
struct Options {
    /// The SVG to write
    #[arg(short, long, default_value = "dig.svg")]
    output: PathBuf,
    /// How many shells to fire, up to 100000
    #[arg(long, default_value_t = 24, value_parser = value_parser!(u32).range(..=100_000))]
    shells: u32,
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run(Options { output, shells }: &Options) -> Result<(), Box<dyn std::error::Error>> {
    let mut land = landscape()?;
    let flights =
        (0..*shells).map(|shell| fire(&mut land, shell)).collect::<Result<Vec<_>, _>>()?;
    let crumbs = remove_crumbs(&mut land)?;

    let last_flights = &flights[flights.len().saturating_sub(6)..];
    let name = output.display();
    fs::write(output, svg(&land, last_flights)).map_err(|error| format!("{name}: {error}"))?;
    let edges = land.edge_count();
    println!("wrote {name} (shells: {shells}, crumbs removed: {crumbs}, edges left: {edges})");
    Ok(())
}

/// Round hills, a stone arch and a cave.
fn landscape() -> Result<Terrain, Error> {
    let disc = |x, y, radius| Circle::new([x, y], radius);
    let hills = Rect::from_corners([-40.0, 290.0], [WIDTH + 40.0, HEIGHT + 200.0])?
        | disc(60.0, 400.0, 190.0)?
        | disc(300.0, 370.0, 150.0)?
        | disc(520.0, 330.0, 190.0)?
        | disc(850.0, 430.0, 230.0)?;
    let mut land = Terrain::new(hills.tagged(GRASS))?;
    let arch = disc(715.0, 250.0, 125.0)? - disc(715.0, 250.0, 111.0)?;
    land.fill((arch - hills).tagged(ROCK))?;
    for (x, y, radius) in
        [(470.0, 345.0, 30.0), (510.0, 325.0, 42.0), (555.0, 350.0, 36.0), (515.0, 365.0, 30.0)]
    {
        land.carve(disc(x, y, radius)?.tagged(ROCK))?;
    }
    Ok(land)
}

/// Flies one shell, digs its crater if it lands, and returns its path.
fn fire(land: &mut Terrain, shell: u32) -> Result<Vec<Vec2>, Error> {
    // Multiples of an irrational number spread evenly between 0 and 1.
    let vary = |step: f64| (f64::from(shell) * step.sqrt()).fract() as f32;
    let (gun, aim) = [(15.0, 130.0), (945.0, -120.0), (15.0, 285.0)][shell as usize % 3];
    let mut position = Vec2::new(gun, 200.0);
    let mut velocity = Vec2::new(aim + 70.0 * (vary(2.0) - 0.5), -215.0 - 40.0 * vary(3.0));

    let mut path = vec![position];
    while position.y < HEIGHT {
        velocity += GRAVITY * TIME_STEP;
        let next = position + velocity * TIME_STEP;
        if let Some(hit) = land.cast(Ray::between(position, next).stop_inside()) {
            land.carve(Circle::new(hit.position, 12.0 + 18.0 * vary(5.0))?.tagged(SCORCHED))?;
            path.push(hit.position.to());
            break;
        }
        position = next;
        path.push(position);
    }
    Ok(path)
}

fn remove_crumbs(land: &mut Terrain) -> Result<usize, Error> {
    let mut crumbs = land.islands();
    crumbs.retain(|island| island.area() < CRUMB_AREA);
    for crumb in &crumbs {
        land.remove_island(crumb)?;
    }
    Ok(crumbs.len())
}

fn svg(land: &Terrain, flights: &[Vec<Vec2>]) -> String {
    let boundary = land.boundary();
    let edges = || boundary.loops().flat_map(Loop::edges);
    let ground: String = boundary.loops().map(|it| path(it.edges()) + "Z").collect();
    let rims = COLORS.map(|(tag, color)| {
        let rim = path(edges().filter(|edge| edge.tag() == tag));
        format!(r#"<path d="{rim}" stroke="{color}"/>"#)
    });
    let trails = flights.iter().map(|flight| {
        let points: String =
            flight.iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect();
        format!(r#"<polyline points="{points}"/>"#)
    });
    let (rims, trails) = (rims.join("\n"), trails.collect::<Vec<_>>().join("\n"));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}">
<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#0d1330"/><stop offset="1" stop-color="#4a4a86"/></linearGradient>
<rect width="100%" height="100%" fill="url(#sky)"/>
<g fill="none" stroke="#ffe2b0" stroke-opacity="0.55" stroke-dasharray="2 5">
{trails}
</g>
<path d="{ground}" fill="#241a1c"/>
<g fill="none" stroke-width="3" stroke-linecap="round" stroke-linejoin="round">
{rims}
</g>
</svg>
"##
    )
}

/// SVG path data for edges, which lifts the pen wherever one does not follow the last.
fn path<'a>(edges: impl IntoIterator<Item = &'a Edge>) -> String {
    let (mut data, mut pen) = (String::new(), None);
    for edge in edges {
        let (start, end) = (edge.start(), edge.end());
        if pen.replace(end) != Some(start) {
            data += &format!("M{} {}", start.x, start.y);
        }
        let Some(arc) = edge.arc() else {
            data += &format!("L{} {}", end.x, end.y);
            continue;
        };
        // SVG finds an arc from its ends, which fails for a whole circle, so draw two halves.
        let middle = arc.center + (start - arc.center).turned(0.5 * arc.angle);
        let (radius, way) = (arc.radius, u8::from(arc.angle > 0.0));
        for point in [middle, end] {
            data += &format!("A{radius} {radius} 0 0 {way} {} {}", point.x, point.y);
        }
    }
    data
}

#[test]
fn shells_leave_scorched_arcs_and_no_crumbs() -> Result<(), Error> {
    let mut land = landscape()?;
    let whole = land.boundary().area();
    let flights = (0..200).map(|shell| fire(&mut land, shell)).collect::<Result<Vec<_>, _>>()?;
    assert!(remove_crumbs(&mut land)? > 0);
    assert!(land.islands().iter().all(|island| island.area() >= CRUMB_AREA));
    let boundary = land.boundary();
    assert!(boundary.area() < whole);

    // Each arc is drawn in two halves, once in the ground and once in a rim.
    let arcs = boundary.edges().filter(|edge| edge.arc().is_some()).count();
    assert!(boundary.edges().any(|edge| edge.tag() == SCORCHED && edge.arc().is_some()));
    assert_eq!(svg(&land, &flights).matches('A').count(), 4 * arcs);
    Ok(())
}
