//! The frame loop: from the mouse and the keys to the model, and from the model to the screen.

use crate::draw::{self, Painter};
use crate::model::{Camera, Frame, Input, Mode, Playground};
use macroquad::prelude::*;
use std::error::Error;
use std::io::{self, Write};

const MODE_KEYS: [KeyCode; Mode::ALL.len()] = [
    KeyCode::Key1,
    KeyCode::Key2,
    KeyCode::Key3,
    KeyCode::Key4,
    KeyCode::Key5,
    KeyCode::Key6,
    KeyCode::Key7,
];
/// Radians a second.
const TURN_SPEED: f32 = 1.2;
const ZOOM_STEP: f32 = 1.15;
const SCROLL_LINES: isize = 6;
/// How near the pointer must be to take hold of something, in pixels.
const REACH: f32 = 12.0;
/// A slower frame slows the game down, so that one stall does not make the next frame costlier.
const LONGEST_FRAME: f32 = 0.05;

pub async fn run(mut playground: Playground) {
    let mut painter = Painter::new(Camera::framing(playground.frame(), draw::view_size()));
    let mut notice = String::new();
    let mut scroll = 0;
    let mut last_pointer = Vec2::from(mouse_position());
    while !is_key_pressed(KeyCode::Escape) {
        let pointer = Vec2::from(mouse_position());
        steer(&mut painter.camera, &mut scroll, pointer, pointer - last_pointer);
        last_pointer = pointer;
        if let Err(error) = step(&mut playground, &mut painter.camera, pointer, &mut notice) {
            notice = format!("Error: {error}");
        }
        draw::everything(&painter, &playground, &notice, &mut scroll);
        next_frame().await;
    }
}

fn step(
    playground: &mut Playground,
    camera: &mut Camera,
    pointer: Vec2,
    notice: &mut String,
) -> Result<(), Box<dyn Error>> {
    for (key, mode) in MODE_KEYS.into_iter().zip(Mode::ALL) {
        if is_key_pressed(key) {
            let before: Frame = playground.frame();
            playground.mode = mode;
            if playground.frame() != before {
                *camera = Camera::framing(playground.frame(), draw::view_size());
            }
            notice.clear();
        }
    }
    if is_key_pressed(KeyCode::R) {
        playground.reset()?;
        *camera = Camera::framing(playground.frame(), draw::view_size());
        notice.clear();
    }
    // Printed before the update, so that an edit which fails every frame cannot prevent it.
    if is_key_pressed(KeyCode::P) {
        writeln!(io::stdout(), "{}", playground.request()?)?;
        *notice = "Printed a request line for `query --f32` on standard output.".to_owned();
    }
    Ok(playground.update(&input(camera, pointer))?)
}

/// Pans and zooms the view, or scrolls the panel.
fn steer(camera: &mut Camera, scroll: &mut usize, pointer: Vec2, motion: Vec2) {
    camera.size = draw::view_size();
    if is_mouse_button_down(MouseButton::Middle) || is_key_down(KeyCode::LeftShift) {
        camera.pan(motion);
    }
    // Platforms disagree about the size of a notch.
    let (_, wheel) = mouse_wheel();
    if wheel == 0.0 {
        return;
    }
    if pointer.x < camera.size.x {
        camera.zoom(pointer, ZOOM_STEP.powf(wheel.signum()));
    } else {
        *scroll = scroll.saturating_add_signed(-SCROLL_LINES * wheel.signum() as isize);
    }
}

fn input(camera: &Camera, pointer: Vec2) -> Input {
    use KeyCode::{A, C, D, E, Left, LeftBracket, Q, Right, RightBracket, Space, Tab, Up, W};
    let held = |keys: &[KeyCode]| f32::from(keys.iter().any(|&key| is_key_down(key)));
    let in_view = pointer.x < camera.size.x;
    let time = get_frame_time().min(LONGEST_FRAME);
    Input {
        time,
        cursor: camera.to_world(pointer),
        reach: REACH / camera.scale,
        press: in_view && is_mouse_button_pressed(MouseButton::Left),
        primary: in_view && is_mouse_button_down(MouseButton::Left),
        secondary: in_view && is_mouse_button_down(MouseButton::Right),
        turn: (held(&[Q]) - held(&[E])) * TURN_SPEED * time,
        grow: (held(&[RightBracket]) - held(&[LeftBracket])) * time,
        walk: held(&[D, Right]) - held(&[A, Left]),
        jump: held(&[W, Up, Space]) > 0.0,
        flippers: [held(&[A, Left]) > 0.0, held(&[D, Right]) > 0.0],
        cycle: is_key_pressed(Tab),
        toggle: is_key_pressed(C),
    }
}
