//! No touch or impact is dropped, and all come in the order of their times.

use crate::harness::*;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_carve2d::carve2d::{Response, Terrain};
use bevy_carve2d::{Velocity, prelude::*};

#[test]
fn a_coin_that_stands_on_the_floor_is_not_collected_by_the_floor() {
    let mut game = Game::new();
    game.spawn_floor();
    let coin = game.spawn((Collider::circle(6.0), Sensor, at(80.0, 6.0)));
    game.entity(coin).observe(|touch: On<TouchBegan>, mut commands: Commands| {
        commands.entity(touch.entity).despawn();
    });
    game.run(2);
    assert!(game.0.world().get_entity(coin).is_ok(), "it is gone, with nobody near");
}

#[test]
fn a_bullet_touches_hurt_boxes_in_the_order_that_it_reaches_them() {
    for xs in [[12.0, 32.0], [32.0, 12.0]] {
        let mut game = Game::new();
        let boxes = xs.map(|x| (game.spawn((Sensor, Collider::circle(6.0), at(x, 0.0))), x));
        game.spawn((Projectile::new(vec2(2400.0, 0.0)), Collider::circle(1.0)));
        game.run(1);
        let x_of = |it: &(Entity, Entity)| boxes.iter().find(|b| b.0 == it.0).unwrap().1;
        let order: Vec<f32> = game.seen().began.iter().map(x_of).collect();
        assert_eq!(order, [12.0, 32.0], "they were spawned as {xs:?}");
    }
}

#[test]
fn a_bullet_that_is_despawned_at_a_wall_has_touched_the_hurt_box_before_it() {
    let hits = |gap: f32| {
        let hits = |&start: &i32| {
            let mut game = Game::new();
            game.spawn((Sensor, Collider::circle(4.0), at(100.0, 0.0)));
            game.spawn((Collider::rectangle(20.0, 100.0), at(114.0 + gap, 0.0)));
            game.0.add_observer(|it: On<Impact>, mut commands: Commands| {
                commands.entity(it.entity).despawn();
            });
            let shot = Projectile::new(vec2(1200.0, 0.0));
            game.spawn((shot, Collider::circle(1.0), at(start as f32, 0.0)));
            game.run(8);
            !game.seen().began.is_empty()
        };
        (0..19).filter(hits).count()
    };
    assert_eq!(hits(40.0), 19);
    assert_eq!(hits(2.0), 19, "of 19 shots through its middle");
}

#[test]
fn a_pooled_projectile_strikes_again_at_close_range() {
    let mut game = Game::new();
    game.spawn((Collider::circle(8.0), at(20.0, 0.0)));
    let bullet = game.spawn((Projectile::new(Vec2::ZERO), Collider::circle(1.0), Disabled));
    game.entity(bullet).observe(|it: On<Impact>, mut commands: Commands| {
        commands.entity(it.entity).insert(Disabled);
    });
    for _ in 0..5 {
        game.entity(bullet).remove::<Disabled>().insert(at(0.0, 0.0));
        game.get_mut::<Projectile>(bullet).velocity = vec2(1200.0, 0.0);
        game.run(30);
    }
    assert_eq!(game.seen().impacts.len(), 5, "five shots");
}

#[test]
fn a_pooled_sensor_that_is_used_again_before_the_next_step_touches_again() {
    let mut game = Game::new();
    game.spawn((Collider::circle(8.0), at(5.0, 0.0)));
    let spark = game.spawn((Sensor, Collider::circle(2.0), Disabled));
    game.entity(spark).observe(|it: On<TouchBegan>, mut commands: Commands| {
        commands.entity(it.entity).insert(Disabled);
    });
    for _ in 0..5 {
        game.entity(spark).remove::<Disabled>().insert((at(0.0, 0.0), Teleport));
        game.run(1);
    }
    assert_eq!(game.seen().began.len(), 5, "five uses");
}

#[test]
fn a_piercing_shot_reports_both_walls_of_one_terrain() {
    let impacts = |speed: f32| {
        let mut game = Game::new();
        let walls = block([40.0, -50.0], [48.0, 50.0]) | block([64.0, -50.0], [72.0, 50.0]);
        game.spawn(Collider::from(Terrain::new(walls).unwrap()));
        let shot = Projectile::new(vec2(speed, 0.0)).response(Response::Pass);
        game.spawn((shot, Collider::circle(1.0)));
        game.run(64);
        game.seen().impacts.len()
    };
    assert_eq!(impacts(200.0), 2);
    assert_eq!(impacts(900.0), 2);
}

#[test]
fn a_character_that_dashes_into_a_bullet_is_struck() {
    let missed = |dash: f32| {
        let misses = |&start: &i32| {
            let mut game = Game::new();
            let hero = game.spawn((Character::top_down(), Collider::circle(6.0), at(0.0, 0.0)));
            game.get_mut::<Character>(hero).velocity.x = dash;
            let shot = Projectile::new(vec2(-200.0, 0.0));
            game.spawn((shot, Collider::circle(1.0), at(100.0 + start as f32 + 0.3, 0.0)));
            game.run(30);
            game.seen().impacts.is_empty()
        };
        (0..27).filter(misses).count()
    };
    assert_eq!(missed(300.0), 0);
    assert_eq!(missed(1500.0), 0, "of 27 shots, head on");
}

#[test]
fn a_spent_bullet_hurts_only_the_first_enemy_and_both_hear_of_it() {
    #[derive(Component)]
    struct Hurt(Vec2);
    let mut game = Game::new();
    let enemies = [32.0, 12.0].map(|x| {
        let enemy = game.spawn((Collider::circle(6.0), at(x, 0.0)));
        game.entity(enemy).observe(|touch: On<TouchBegan>, mut commands: Commands| {
            commands.entity(touch.entity).insert(Hurt(touch.position));
        });
        enemy
    });
    let shot = game.spawn((Collider::circle(1.0), Sensor, Velocity(vec2(2400.0, 0.0))));
    game.entity(shot).observe(|touch: On<TouchBegan>, mut commands: Commands| {
        commands.entity(touch.entity).despawn();
    });
    game.run(3);
    assert!(!game.entity(enemies[0]).contains::<Hurt>());
    assert_near(game.get::<Hurt>(enemies[1]).0, vec2(6.0, 0.0));
}

#[test]
fn a_ricochet_reports_every_bounce_and_every_crossing_in_order() {
    #[derive(Resource, Default)]
    struct Story(String);
    let mut game = Game::with(|app| {
        app.init_resource::<Story>();
        app.add_observer(|_: On<Impact>, mut story: ResMut<Story>| story.0.push('|'));
        app.add_observer(|_: On<Struck>, mut story: ResMut<Story>| story.0.push('!'));
        app.add_observer(|_: On<TouchBegan>, mut story: ResMut<Story>| story.0.push('('));
        app.add_observer(|_: On<TouchEnded>, mut story: ResMut<Story>| story.0.push(')'));
    });
    game.spawn(Collider::from(
        block([-20.0, -50.0], [-11.0, 50.0]) | block([11.0, -50.0], [20.0, 50.0]),
    ));
    game.spawn((Sensor, Collider::rectangle(2.0, 50.0)));
    // Five times across in each step.
    let shot = Projectile::new(vec2(100.0 / STEP, 0.0)).response(Response::Bounce(1.0));
    game.spawn((shot, Collider::circle(1.0), at(-5.0, 0.0)));
    game.run(20);
    assert_eq!(game.world().resource::<Story>().0, "()|!".repeat(100));
}

#[test]
fn a_piercing_shot_reports_each_wall_at_any_speed() {
    for speed in [100.0, 700.0, 1500.0, 2900.0, 9000.0, 1e5] {
        for start in 0..8 {
            let mut game = Game::new();
            let walls = [40.0, 56.0, 72.0, 150.0].map(|x| block([x, -50.0], [x + 8.0, 50.0]));
            game.spawn(Collider::from(
                Terrain::new(bevy_carve2d::carve2d::Shape::union(walls)).unwrap(),
            ));
            let shot = Projectile::new(vec2(speed, 0.0)).response(Response::Pass);
            game.spawn((shot, Collider::circle(1.5), at(start as f32 * 1.3, 0.0)));
            game.run(110);
            assert_eq!(game.seen().impacts.len(), 4, "at {speed} from {start}");
        }
    }
}

#[test]
fn a_dashing_character_and_a_shot_touch_only_if_they_are_there_together() {
    for (shot_y, touches) in [(-50.0, 1), (-90.0, 0), (-10.0, 0)] {
        let mut game = Game::new();
        let hero = game.spawn((Character::top_down(), Collider::circle(4.0), at(-50.0, 0.0)));
        game.character(hero).velocity.x = 100.0 / STEP;
        game.spawn((
            Collider::circle(1.0),
            Sensor,
            Velocity(vec2(0.0, 100.0 / STEP)),
            at(0.0, shot_y),
        ));
        game.run(3);
        assert_eq!(game.seen().began.len(), touches, "from {shot_y}");
    }
}

#[test]
fn still_things_touch_once_one_moves_against_the_other() {
    let mut game = Game::new();
    let root = game.spawn(at(0.0, 0.0));
    let zone = game.spawn((Sensor, Collider::circle(50.0), ChildOf(root)));
    let guard = game.spawn((Collider::circle(5.0), at(9.3, 0.0), ChildOf(root)));
    game.animate(root, |root| {
        root.translation.x += 7.1;
        root.rotate_z(0.03);
    });
    game.run(200);
    assert_eq!(game.seen().began, []);
    game.get_mut::<Transform>(guard).translation.x += 1.0;
    game.run(2);
    assert_eq!(game.seen().began, [(zone, guard)]);
}

#[test]
fn a_list_of_touches_changes_only_with_them() {
    let mut game = Game::new();
    let zone = game.spawn((Sensor, Touching::default(), Collider::circle(10.0)));
    let ball = game.spawn((Collider::circle(1.0), Velocity(vec2(64.0, 0.0)), at(-15.5, 0.0)));
    let mut lists = Vec::new();
    let mut last_change = None;
    for _ in 0..40 {
        game.run(1);
        let list = game.0.world().entity(zone).get_ref::<Touching>().unwrap();
        if last_change.replace(list.last_changed()) != Some(list.last_changed()) {
            lists.push(list.to_vec());
        }
    }
    assert_eq!(lists, [vec![], vec![ball], vec![]]);
}

#[test]
fn all_layers_are_told_apart() {
    for (own, other) in [(0, 1), (25, 26), (26, 27), (30, 31), (31, 31), (5, 5)] {
        let mut game = Game::new();
        let layers = |layer: u32| CollisionLayers::new(1 << layer, 1 << layer);
        game.spawn((Collider::circle(5.0), Sensor, layers(other), at(20.0, 0.0)));
        game.spawn((Collider::circle(5.0), layers(other), at(50.0, 0.0)));
        game.spawn((Projectile::new(vec2(640.0, 0.0)), Collider::circle(1.0), layers(own)));
        game.run(10);
        let count = usize::from(own == other);
        assert_eq!([game.seen().began.len(), game.seen().impacts.len()], [count; 2]);
        let filter = SpatialFilter::default().layers(1 << own);
        let ray = Ray::new(vec2(53.0, 50.0), Vec2::NEG_Y);
        assert_eq!(game.ask(move |query| query.cast(ray, &filter)).is_some(), own == other);
    }
}

#[test]
fn a_moving_floor_does_not_collect_a_coin_that_is_put_in_its_level() {
    let mut game = Game::new();
    let root = game.spawn(at(0.0, 0.0));
    game.spawn((Collider::rectangle(400.0, 20.0), at(0.0, -10.0), ChildOf(root)));
    game.animate(root, |root| root.translation.x += 1.0);
    game.run(5);
    game.spawn((Collider::circle(6.0), Sensor, at(0.0, 5.0), ChildOf(root)));
    game.run(5);
    assert_eq!(game.seen().began, []);
}

#[test]
fn a_list_of_touches_never_has_what_an_observer_has_despawned() {
    let mut game = Game::new();
    let zone = game.spawn((Collider::circle(50.0), Sensor, Touching::default()));
    let shot = game.spawn((Projectile::new(vec2(64.0, 0.0)), Collider::circle(1.0)));
    game.spawn((Collider::rectangle(2.0, 20.0), at(10.0, 0.0)));
    game.0.add_observer(|impact: On<Impact>, mut commands: Commands| {
        commands.entity(impact.entity).despawn()
    });
    for _ in 0..20 {
        game.run(1);
        assert_eq!(
            game.get::<Touching>(zone).contains(&shot),
            game.0.world().get_entity(shot).is_ok()
        );
    }
}
