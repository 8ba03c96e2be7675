//! Two players whose inputs reach each other late, and a third who only joins from saved states.

use crate::common::Rng;
use crate::game::{Game, Input, Snapshot};
use std::collections::VecDeque;

const FRAMES: usize = 100_000;
const MOST_DELAY: usize = 8;

struct Peer {
    game: Game,
    player: usize,
    /// The other player's inputs are known for the frames before this.
    heard: usize,
    /// For each frame from there on, the game at its start and the guess that it was played with.
    past: VecDeque<(Snapshot, Input)>,
    rollbacks: usize,
}

impl Peer {
    /// Learns of the other's inputs before a frame, and plays up to `now`.
    fn play(&mut self, inputs: &[[Input; 2]], heard: usize, now: usize) {
        let other = 1 - self.player;
        let heard = heard.max(self.heard);
        let guess = |frame: usize| inputs[frame.min(heard.saturating_sub(1))][other];
        if let Some(wrong) =
            (self.heard..).zip(&self.past).position(|(frame, it)| it.1 != guess(frame))
        {
            self.game.restore(&self.past[wrong].0);
            self.past.truncate(wrong);
            self.rollbacks += 1;
        }
        for (frame, mut both) in
            inputs[..now].iter().copied().enumerate().skip(self.game.rest.frame)
        {
            both[other] = guess(frame);
            self.past.push_back((self.game.snapshot(), both[other]));
            self.game.step(both);
        }
        self.past.drain(..heard - self.heard);
        self.heard = heard;
    }
}

fn inputs(rng: &mut Rng) -> Vec<[Input; 2]> {
    let mut held = [Input::default(); 2];
    let press = |_| {
        for input in &mut held {
            if rng.chance(0.04) {
                let run = rng.pick(&[-90.0, 0.0, 90.0]);
                *input = Input {
                    run,
                    jumps: rng.chance(0.3),
                    digs: rng.chance(0.2),
                    drops: rng.chance(0.1),
                };
            }
        }
        held
    };
    (0..FRAMES).map(press).collect()
}

fn bytes(game: &Game) -> Vec<u8> {
    postcard::to_allocvec(game).unwrap()
}

#[test]
fn games_that_roll_back_or_join_late_end_with_the_same_bits() {
    let mut rng = Rng(16);
    let inputs = inputs(&mut rng);
    let mut peers = [0, 1].map(|player| Peer {
        game: Game::new(),
        player,
        heard: 0,
        past: VecDeque::new(),
        rollbacks: 0,
    });
    let mut guest = Game::new();
    for now in 1..=FRAMES {
        let is_settled = now % 250 == 0;
        for peer in &mut peers {
            let delay = if is_settled { 0 } else { rng.below(MOST_DELAY) + 1 };
            peer.play(&inputs, now.saturating_sub(delay), now);
        }
        guest.step(inputs[now - 1]);
        if is_settled {
            for peer in &peers {
                assert_eq!(peer.game.scene.checksum(), guest.scene.checksum(), "frame {now}");
                assert!(bytes(&peer.game) == bytes(&guest), "frame {now}");
            }
            guest = postcard::from_bytes(&bytes(&peers[0].game)).unwrap();
        }
    }
    let tally = guest.rest.tally;
    let rollbacks = peers.map(|peer| peer.rollbacks);
    println!("{tally:?}, {rollbacks:?} rollbacks");
    assert!(rollbacks.iter().all(|&it| it > 1000), "{rollbacks:?}");
    assert!(tally.rides.min(tally.digs).min(tally.touches) > 500 && tally.shoves > 20, "{tally:?}");
}
