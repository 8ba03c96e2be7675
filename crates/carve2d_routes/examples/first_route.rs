//! A miner has no way to the gold, until a tunnel is dug.

use carve2d::prelude::*;
use carve2d_routes::Router;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut land: Terrain = Terrain::new(Rect::from_size([200.0, 100.0])?)?;
    land.carve(Circle::new([-40.0, 0.0], 30.0)?)?;
    land.carve(Circle::new([40.0, 0.0], 30.0)?)?;
    let miner = [-40.0, 20.0];
    let gold = [40.0, 20.0];

    let mut router = Router::new(4.0)?;
    if let Err(reason) = router.route(&land, miner, gold) {
        println!("{reason}");
    }
    land.carve(Capsule::new([-20.0, 0.0], [20.0, 0.0], 4.0)?)?;
    println!("the way is {:.1} long", router.route(&land, miner, gold)?.length());
    Ok(())
}
