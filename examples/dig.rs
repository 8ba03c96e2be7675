//! Shells a landscape of strata, ore and bedrock, drops what comes loose, and writes an SVG with true arcs.
//!
//! ```sh
//! cargo run --release --example dig
//! ```

use carve2d::{Edge, Error, Path, prelude::*};
use clap::{Parser, value_parser};
use glam::Vec2;
use std::{fs, path::PathBuf, process::ExitCode};

// The world is in SVG's units, so y points down.
const WIDTH: f32 = 960.0;
const HEIGHT: f32 = 440.0;
const GRAVITY: Vec2 = Vec2::new(0.0, 200.0);
const TIME_STEP: f32 = 1.0 / 30.0;

const SOIL: Tag = Tag(1);
const CLAY: Tag = Tag(2);
const ROCK: Tag = Tag(3);
const ORE: Tag = Tag(4);
const BEDROCK: Tag = Tag(5);
const COLORS: [(Tag, &str); 5] = [
    (SOIL, "#5d4433"),
    (CLAY, "#96593a"),
    (ROCK, "#687086"),
    (ORE, "#f2c14e"),
    (BEDROCK, "#1c1f2b"),
];
/// Not a material, but a mark on the surfaces that a shell bares.
const SCORCHED: Tag = Tag(6);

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
    let battle = Battle::fought(*shells)?;
    let name = output.display();
    fs::write(output, battle.svg()?).map_err(|error| format!("{name}: {error}"))?;
    let falls = battle.fallen.len();
    println!("wrote {name} (shells: {shells}, ore dug: {:.0}, pieces fallen: {falls})", battle.ore);
    Ok(())
}

/// Round hills in three strata, with a vein of ore, two stacks, a cave and a floor of bedrock.
fn landscape() -> Result<Terrain, Error> {
    let disc = |x, y, radius| Circle::new([x, y], radius);
    let hills = Rect::from_corners([-40.0, 290.0], [WIDTH + 40.0, HEIGHT + 200.0])?
        | disc(60.0, 400.0, 190.0)?
        | disc(300.0, 370.0, 150.0)?
        | disc(520.0, 330.0, 150.0)?
        | disc(850.0, 430.0, 230.0)?;
    let mut land = Terrain::new(hills.tagged(SOIL))?;
    land.paint(hills.offset(-22.0)?.tagged(CLAY))?;
    land.paint(hills.offset(-55.0)?.tagged(ROCK))?;
    for (x, top) in [(195.0, 110.0), (690.0, 90.0)] {
        land.fill_empty(Capsule::new([x, top], [x, 300.0], 8.0)?.tagged(ROCK))?;
        land.fill(Capsule::new([x - 30.0, top], [x + 30.0, top], 20.0)?.tagged(ROCK))?;
        land.paint(disc(x + 14.0, top, 10.0)?.tagged(ORE))?;
    }
    let vein = Path::start([250.0, 260.0]).cubic_to([330.0, 400.0], [420.0, 200.0], [560.0, 225.0]);
    land.paint(vein.stroke(14.0)?.tagged(ORE))?;
    land.paint(Capsule::new([760.0, 340.0], [880.0, 270.0], 9.0)?.tagged(ORE))?;
    let floor = HalfPlane::new([0.0, 400.0], [0.0, -1.0])? | disc(400.0, 420.0, 70.0)?;
    land.paint(floor.tagged(BEDROCK))?;
    land.carve(disc(530.0, 335.0, 36.0)? | disc(575.0, 350.0, 30.0)?)?;
    Ok(land)
}

struct Battle {
    land: Terrain,
    /// The path of each shell.
    flights: Vec<Vec<Vec2>>,
    /// Each piece that has fallen, where it came loose.
    fallen: Vec<Shape>,
    /// The area of ore that has been dug.
    ore: f32,
}

impl Battle {
    fn fought(shells: u32) -> Result<Self, Error> {
        let mut battle =
            Self { land: landscape()?, flights: Vec::new(), fallen: Vec::new(), ore: 0.0 };
        for shell in 0..shells {
            battle.fire(shell)?;
        }
        Ok(battle)
    }

    fn fire(&mut self, shell: u32) -> Result<(), Error> {
        // Multiples of an irrational number spread evenly between 0 and 1.
        let vary = |step: f64| (f64::from(shell) * step.sqrt()).fract() as f32;
        let (gun, aim) = [(15.0, 130.0), (945.0, -120.0), (15.0, 285.0)][shell as usize % 3];
        let mut position = Vec2::new(gun, 200.0);
        let mut velocity = Vec2::new(aim + 70.0 * (vary(2.0) - 0.5), -215.0 - 40.0 * vary(3.0));

        let mut path = vec![position];
        while position.y < HEIGHT {
            velocity += GRAVITY * TIME_STEP;
            let next = position + velocity * TIME_STEP;
            if let Some(hit) = self.land.cast(Ray::between(position, next).stop_inside()) {
                self.blast(Circle::new(hit.position, 12.0 + 18.0 * vary(5.0))?)?;
                path.push(hit.position.to());
                break;
            }
            position = next;
            path.push(position);
        }
        self.flights.push(path);
        Ok(())
    }

    /// Digs all but bedrock, and drops each piece that bedrock no longer holds.
    fn blast(&mut self, crater: Circle) -> Result<(), Error> {
        let dug = self.land.carve_if(crater.tagged(SCORCHED), |tag| tag != BEDROCK)?;
        self.ore += dug.area_of(ORE);
        let islands = self.land.unsupported(&dug, [BEDROCK]);
        for island in &islands {
            self.land.remove_island(island)?;
        }
        for piece in islands.iter().map(Shape::from) {
            if let Some(hit) = self.land.sweep(piece.path([0.0, 0.0], [0.0, HEIGHT])) {
                self.land.fill_empty(piece.moved([0.0, hit.distance])?)?;
            }
            self.fallen.push(piece);
        }
        Ok(())
    }

    fn svg(&self) -> Result<String, Error> {
        let mut drawing = String::new();
        for flight in self.flights.iter().rev().take(6) {
            let points: String =
                flight.iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect();
            drawing += &format!("<polyline class='trail' points='{points}'/>\n");
        }
        if let Some(piece) = self.fallen.first() {
            drawing += &format!("<path class='ghost' d='{}'/>\n", outline(piece)?);
        }
        for (tag, color) in COLORS {
            let area = outline(&self.land.shape_of(tag))?;
            drawing += &format!("<path d='{area}' fill='{color}' stroke='{color}'/>\n");
        }
        let boundary = self.land.boundary();
        let scorched = path(boundary.edges().filter(|edge| edge.tag() == SCORCHED));
        Ok(format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}">
<style>.trail, .ghost {{ fill: none; stroke: #ffe2b0; stroke-opacity: 0.55 }} .trail {{ stroke-dasharray: 2 5 }}</style>
<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#0d1330"/><stop offset="1" stop-color="#4a4a86"/></linearGradient>
<rect width="100%" height="100%" fill="url(#sky)"/>
{drawing}<path d="{scorched}" fill="none" stroke="#ff7a33" stroke-width="2" stroke-linecap="round"/>
</svg>
"##
        ))
    }
}

fn outline(shape: &Shape) -> Result<String, Error> {
    Ok(shape.boundary()?.loops().map(|ring| path(ring.edges()) + "Z").collect())
}

/// SVG path data for edges, which lifts the pen wherever one does not follow the last.
fn path<'a>(edges: impl IntoIterator<Item = &'a Edge>) -> String {
    let mut data = String::new();
    let mut pen = None;
    for edge in edges {
        let start = edge.start();
        let end = edge.end();
        if pen.replace(end) != Some(start) {
            data += &format!("M{} {}", start.x, start.y);
        }
        let Some(arc) = edge.arc() else {
            data += &format!("L{} {}", end.x, end.y);
            continue;
        };
        // SVG finds an arc from its ends, which fails for a whole circle, so draw two halves.
        let middle = arc.center + (start - arc.center).turned(0.5 * arc.angle);
        let radius = arc.radius;
        let way = u8::from(arc.angle > 0.0);
        for point in [middle, end] {
            data += &format!("A{radius} {radius} 0 0 {way} {} {}", point.x, point.y);
        }
    }
    data
}

#[test]
fn shells_dig_ore_drop_pieces_and_spare_the_bedrock() -> Result<(), Error> {
    let area = |land: &Terrain, tag| land.shape_of(tag).boundary().map(|it| it.area());
    let before = landscape()?;
    let battle = Battle::fought(400)?;
    assert!(battle.ore > 1000.0 && battle.fallen.len() > 2);
    assert!((area(&before, ORE)? - area(&battle.land, ORE)? - battle.ore).abs() < 0.5);
    assert!((area(&before, BEDROCK)? - area(&battle.land, BEDROCK)?).abs() < 0.5);

    let boundary = battle.land.boundary();
    assert!(boundary.edges().any(|edge| edge.tag() == SCORCHED && edge.arc().is_some()));
    assert!(battle.svg()?.matches('A').count() > boundary.edges().count());
    Ok(())
}
