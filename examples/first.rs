//! The README's first example: a solid, a ray, a ball and a crater.

use carve2d::prelude::*;

fn main() -> Result<(), carve2d::Error> {
    let moon: Shape = Circle::new([0.0, 0.0], 2.0)? - Circle::new([1.0, 0.0], 1.5)?;
    for span in moon.spans(Ray::new([-5.0, 0.0], [1.0, 0.0])) {
        println!("the ray crosses {} units of moon", span.length());
    }

    let mut land: Terrain = Terrain::new(Rect::from_corners([-50.0, -20.0], [50.0, 0.0])?)?;
    land.carve(Circle::new([0.0, 0.0], 5.0)?)?;

    let ball = Mover::from(Circle::from_radius(1.0)?);
    let moved = land.bounce(&ball, [0.0, 6.0], [0.0, -12.0], 1.0, 1.0);
    println!("the ball bounces out of the crater to y = {}", moved.position.y);
    Ok(())
}
