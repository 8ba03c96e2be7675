//! The table, played by itself and by made-up keys.

use super::*;
use macroquad::math::vec2;
use macroquad::rand::RandGenerator;

fn frame() -> Input {
    Input { time: 1.0 / 60.0, ..Input::default() }
}

fn hold(game: &mut Pinball, input: Input, frames: usize) {
    (0..frames).for_each(|_| game.update(&input).unwrap());
}

/// A game without the autopilot, with the ball put somewhere.
fn with_ball(position: Vec2, velocity: Vec2) -> Pinball {
    let mut game: Pinball = Pinball { autopilot: None, ..Pinball::new().unwrap() };
    game.ball.position = position;
    game.ball.velocity = velocity;
    game.table.teleport(game.ball.id, Pose::at(position).unwrap()).unwrap();
    game
}

fn assert_ball_is_free(game: &Pinball) {
    let position: Vec2 = game.ball.position;
    let velocity: Vec2 = game.ball.velocity;
    assert!(table::cabinet().unwrap().contains(position), "it has left, at {position}");
    for (id, part) in game.table.iter() {
        if game.table.layers_of(id) == Some(SOLIDS) && part.kind != Kind::Gate {
            let gap: f32 =
                game.table.contact_between(id, game.ball.id, 0.0).map_or(0.0, |it| it.distance);
            assert!(gap > -0.01, "{gap} from a {:?} at {position}, going {velocity}", part.kind);
        }
    }
}

#[test]
fn it_plays_by_itself_at_any_frame_rate_and_never_stalls() {
    let mut best: u32 = 0;
    for rate in [20, 60, 144] {
        let mut game: Pinball = Pinball::new().unwrap();
        for period in 0..20 {
            let mut highest: f32 = f32::MIN;
            for _ in 0..15 * rate {
                game.update(&Input { time: 1.0 / rate as f32, ..frame() }).unwrap();
                assert_ball_is_free(&game);
                highest = highest.max(game.ball.position.y);
            }
            assert!(highest > 0.0, "at {} in period {period} at {rate} Hz", game.ball.position);
        }
        assert!(game.balls_lost < 30, "{} are lost at {rate} Hz", game.balls_lost);
        best = best.max(game.best);
    }
    // Play is chaotic, so whether one run lights all the rollovers is down to chance.
    assert!(best > BONUS, "{best}");
}

#[test]
fn mashing_the_keys_never_presses_the_ball_into_anything() {
    let mut game: Pinball = Pinball::new().unwrap();
    let random: RandGenerator = RandGenerator::new();
    let mut input: Input = frame();
    for _ in 0..40_000 {
        input.flippers = input.flippers.map(|is_held| is_held ^ (random.gen_range(0, 8) == 0));
        input.jump ^= random.gen_range(0, 30) == 0;
        game.update(&Input { time: random.gen_range(0.001, 0.05), ..input }).unwrap();
        assert_ball_is_free(&game);
    }
    assert!(game.balls_lost > 10);
}

#[test]
fn a_key_takes_over_and_the_plunger_launches_on_release() {
    let mut game: Pinball = Pinball::new().unwrap();
    hold(&mut game, frame(), 1);
    assert!(game.plays_itself());
    hold(&mut game, Input { jump: true, ..frame() }, 120);
    assert!(!game.plays_itself() && game.ball.awaits_launch());
    hold(&mut game, frame(), 66);
    assert!(game.ball.position.x < 0.0 && game.ball.position.y > 100.0, "{}", game.ball.position);
}

#[test]
fn each_flipper_shoots_the_ball_up_and_stops_at_its_stop() {
    for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
        let mut game: Pinball = with_ball(vec2(side * 45.0, -258.0), Vec2::ZERO);
        hold(&mut game, Input { flippers: [index == 0, index == 1], ..frame() }, 8);
        assert!(game.ball.velocity.y > 500.0, "{}", game.ball.velocity);
        assert!((game.flippers[index].lift(&game.table) - flipper::UP).abs() < 1e-4);
        assert!(game.flippers[1 - index].lift(&game.table) < 0.0);
    }
}

#[test]
fn a_raised_flipper_cradles_the_ball_and_a_lowered_one_loses_it() {
    let mut game: Pinball = with_ball(vec2(-100.0, -226.0), Vec2::ZERO);
    let raised: Input = Input { flippers: [true, false], ..frame() };
    hold(&mut game, raised, 300);
    let cradled: Vec2 = game.ball.position;
    hold(&mut game, raised, 300);
    assert!(
        game.ball.position.distance(cradled) < 0.1 && cradled.distance(vec2(-78.0, -243.0)) < 5.0,
        "{cradled}"
    );
    hold(&mut game, frame(), 180);
    assert!(game.ball.awaits_launch() && game.balls_lost == 1);
    assert!(game.rollovers().all(|part| !part.is_lit));
}

#[test]
fn a_rollover_lights_when_the_ball_crosses_it_within_one_step() {
    let mut game: Pinball = with_ball(vec2(0.0, 275.0), vec2(0.0, -7000.0));
    hold(&mut game, Input { time: 0.0, ..frame() }, 1);
    hold(&mut game, Input { time: LONGEST_STEP, ..frame() }, 1);
    assert!(game.ball.position.y < 210.0);
    assert_eq!(game.rollovers().filter(|part| part.is_lit).count(), 1);
}

#[test]
fn the_gate_keeps_the_ball_out_of_the_lane() {
    let mut game: Pinball = with_ball(vec2(226.0, 150.0), Vec2::ZERO);
    hold(&mut game, frame(), 50);
    assert!(game.ball.position.x < table::HALF_WIDTH, "{}", game.ball.position);
}
