//! Colliders follow their entities.

use crate::harness::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_carve2d::{carve2d::Geometry, prelude::*};
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_collider_follows_ancestors_that_turn_stretch_and_mirror() {
    let mut game = Game::new();
    let root = game.spawn(at(30.0, -20.0));
    let arm = game.spawn((at(40.0, 0.0).with_scale(vec3(-1.0, 2.0, 1.0)), ChildOf(root)));
    let corners = [vec2(0.0, 0.0), vec2(12.0, 0.0), vec2(0.0, 6.0)];
    let shape = Collider::from(Triangle2d { vertices: corners });
    let hand = game.spawn((shape, at(5.0, 9.0), ChildOf(arm)));
    game.animate(root, |root| {
        root.rotate_z(0.07);
        root.scale.x += 0.01;
    });
    game.animate(hand, |hand| hand.rotate_z(-0.11));
    for _ in 0..150 {
        game.run(1);
        let drawn = *game.get::<GlobalTransform>(hand);
        let world = |point: Vec2| drawn.transform_point(point.extend(0.0)).xy();
        let middle = world(vec2(4.0, 2.0));
        for side in [vec2(6.0, 0.0), vec2(6.0, 3.0), vec2(0.0, 3.0)] {
            let exit = game.cast(middle, world(side) - middle).unwrap();
            assert_near(exit.position, world(side));
        }
    }
}

#[test]
fn uneven_scale_makes_a_circle_an_ellipse() {
    let mut game = Game::new();
    game.spawn((Collider::circle(10.0), Transform::from_scale(vec3(3.0, 1.0, 1.0))));
    game.run(1);
    assert_close(game.height_at(18.0).unwrap(), 8.0);
    assert_eq!(game.height_at(30.1), None);
}

#[test]
fn primitives_have_the_areas_and_bounds_that_bevy_gives_them() {
    use bevy::math::bounding::Bounded2d;
    fn check(primitive: impl Into<Collider> + Measured2d + Bounded2d) {
        let area = primitive.area();
        let aabb = primitive.aabb_2d(Isometry2d::IDENTITY);
        let boundary = primitive.into().shape().unwrap().boundary().unwrap();
        assert_close(boundary.area() / area, 1.0);
        let bounds = boundary.islands()[0].bounds();
        assert_near(vec2(bounds.min().x, bounds.min().y), aabb.min);
        assert_near(vec2(bounds.max().x, bounds.max().y), aabb.max);
    }
    check(Circle::new(3.0));
    check(Rectangle::new(3.0, 5.0));
    check(Ellipse::new(3.0, 5.0));
    check(Annulus::new(3.0, 5.0));
    check(Capsule2d::new(3.0, 5.0));
    check(CircularSector::new(3.0, 1.0));
    check(CircularSegment::new(3.0, 1.0));
    check(Triangle2d::default());
    check(Rhombus::new(3.0, 5.0));
    check(RegularPolygon::new(3.0, 5));
    assert!(Collider::from(Plane2d::default()).shape().unwrap().contains([7.0, -1.0]));
}

#[test]
fn a_collider_leaves_at_once_with_its_entity_or_its_component() {
    let ways: [fn(&mut Game, Entity, Entity); 5] = [
        |game, _, child| game.despawn(child),
        |game, parent, _| game.despawn(parent),
        |game, _, child| game.remove::<Collider>(child),
        |game, _, child| game.remove::<Transform>(child),
        |game, _, child| game.insert(child, Disabled),
    ];
    for leave in ways {
        let mut game = Game::new();
        let parent = game.spawn(at(0.0, 0.0));
        let child = game.spawn((Collider::circle(5.0), ChildOf(parent)));
        game.run(1);
        assert_eq!(game.entities_at(Vec2::ZERO), [child]);
        leave(&mut game, parent, child);
        assert_eq!(game.entities_at(Vec2::ZERO), []);
        game.run(2);
        assert_eq!(game.entities_at(Vec2::ZERO), []);
    }
}

#[test]
fn changes_in_frames_without_a_step_are_not_lost() {
    let mut game = Game::new();
    let parent = game.spawn(at(100.0, 0.0));
    let ball = game.spawn((Collider::circle(5.0), ChildOf(parent), Sensor, Disabled));
    game.run(1);
    game.set_frame_time(STEP / 16.0);
    game.remove::<(ChildOf, Sensor, Disabled)>(ball);
    game.run(17);
    assert_eq!(game.entities_at(Vec2::ZERO), [ball]);
}

#[test]
fn a_new_parent_or_a_new_shape_takes_effect() {
    let mut game = Game::new();
    let parent = game.spawn(at(100.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    let plank = game.spawn(Collider::rectangle(40.0, 2.0));
    game.run(1);
    game.insert(plank, ChildOf(parent));
    game.run(1);
    assert_close(game.height_at(100.0).unwrap(), 20.0);
    game.insert(plank, Collider::circle(7.0));
    game.run(1);
    assert_close(game.height_at(100.0).unwrap(), 7.0);
}

#[test]
fn colliders_from_startup_are_there_for_the_first_frame() {
    let mut game = Game::with(|app| {
        app.add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(Collider::circle(5.0))
        });
    });
    assert_eq!(game.height_at(0.0), Some(5.0));
}

#[test]
fn only_what_has_changed_is_looked_at() {
    let mut game = Game::new();
    let [still, moving] = [0.0, 50.0].map(|x| game.spawn((Collider::circle(5.0), at(x, 0.0))));
    game.animate(moving, |it| it.translation.y += 1.0);
    game.run(2);
    let mut transform = game.world().get_mut::<Transform>(still).unwrap();
    transform.bypass_change_detection().translation.y = 99.0;
    game.run(8);
    assert_eq!([game.height_at(0.0), game.height_at(50.0)], [Some(5.0), Some(15.0)]);
}

#[test]
fn a_disabling_component_of_the_games_own_takes_a_collider_out() {
    #[derive(Component, Clone)]
    struct Dormant;
    let mut game = Game::with(|app| app.world_mut().register_disabling_component::<Dormant>());
    let [early, late] = [0.0, 50.0].map(|x| game.spawn((Collider::circle(4.0), at(x, 0.0))));
    game.entity(early).insert(Dormant);
    game.run(2);
    game.entity(early).remove::<Dormant>();
    game.entity(late).insert(Dormant);
    game.run(2);
    let solid = game.ask(move |query| [early, late].map(|it| query.bounds(it).is_some()));
    assert_eq!(solid, [true, false], "[woken, put to sleep]");
}

#[test]
fn a_disabled_collider_meets_nothing_while_its_entity_goes_on() {
    let mut game = Game::new();
    let floor = game.spawn_floor();
    let hero = game.spawn_hero(0.0, 8.0);
    game.run(2);
    game.insert(hero, ColliderDisabled);
    assert_eq!(game.height_at(0.0), Some(0.0));
    game.run(40);
    assert!(game.position(hero).y < -100.0);
    game.remove::<ColliderDisabled>(hero);
    game.insert(hero, at(0.0, 20.0));
    game.run(5);
    assert_eq!(game.get::<Character>(hero).ground().unwrap().entity, floor);
}

#[test]
fn queries_see_a_new_collider_after_a_sync_or_while_paused() {
    let mut game = Game::new();
    let first = game.spawn(Collider::circle(5.0));
    game.world().commands().sync_colliders();
    game.world().flush();
    assert_eq!(game.entities_at(Vec2::ZERO), [first]);
    game.world().resource_mut::<Time<Virtual>>().pause();
    let second = game.spawn((Collider::circle(5.0), at(50.0, 0.0)));
    game.run(1);
    assert_eq!(game.entities_at(vec2(50.0, 0.0)), [second]);
}
