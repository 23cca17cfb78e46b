//! What a wall does to a sound, with the host's own ray test or its own amount.

use approx::assert_abs_diff_eq;
use omi_audio::model::Positional;
use omi_audio::{Engine, Offline, Parameter, Play, Ray, Synth, Walls, Warning};
use omi_audio_tests::signal::{HZ, click_dbfs, constant, db, ear, fit, halves, joined, settled, sine_clip};
use scene_loader::{Probe, Slice, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// The part of the plane z = −2 at whose X `is_solid`.
fn screen(is_solid: impl Fn(f32) -> bool + Send + Sync + 'static) -> Walls {
    Walls::new(move |Ray { from, to, carrier, .. }| {
        let share = (-2.0 - from[2]) / (to[2] - from[2]);
        let length = (to[0] - from[0]).hypot(to[1] - from[1]).hypot(to[2] - from[2]);
        let is_hit = (0.0..=1.0).contains(&share) && is_solid(from[0] + share * (to[0] - from[0]));
        (is_hit && carrier != Some(7)).then_some(share * length)
    })
}

/// In decibels, of a tone 4 m ahead beside one in the open.
fn loss(hz: u32, how: Play, prepare: impl FnOnce(&mut Offline)) -> f64 {
    let mut engine = Engine::offline();
    prepare(&mut engine);
    engine.play(sine_clip(hz), how);
    -db(fit(&ear(&engine.render(4800), 0)[480..], hz.into(), HZ).amplitude / (0.125 * 0.5f64.sqrt()))
}

fn ahead() -> Play {
    Play::at([0.0, 0.0, -4.0])
}

#[test]
fn a_wall_lowers_the_level_and_the_treble_more() {
    let [bass, treble] =
        [100, 4000].map(|hz| loss(hz, ahead(), |engine| engine.set_walls(Some(screen(|_| true)))));
    assert_abs_diff_eq!(bass, 8.0, epsilon = 0.1);
    // Two real poles that are 3 dB down at 1 kHz each lie at 1554 Hz.
    assert_abs_diff_eq!(treble, 8.0 + db(1.0 + (4000.0 / 1554f64).powi(2)), epsilon = 0.3);
}

#[test]
fn a_hosts_amount_lowers_level_and_treble_steadily_and_wins_over_the_walls() {
    let losses = Vec::from_iter((0..=10u8).map(|tenths| {
        let how = ahead().occlusion(f32::from(tenths) / 10.0);
        [100, 4000].map(|hz| loss(hz, how.clone(), |engine| engine.set_walls(Some(screen(|_| true)))))
    }));
    assert_abs_diff_eq!(losses[0][..], [0.0; 2], epsilon = 1e-3);
    assert!(
        losses
            .array_windows()
            .all(|[[bass, treble], [more, most]]| more > bass && most - more > treble - bass)
    );
}

#[test]
fn no_change_of_the_amount_clicks() {
    let (mut engine, mut rng) = (Engine::offline(), fastrand::Rng::with_seed(1));
    let sound = engine.play(sine_clip(200), Play::ears(1.0, 1.0).looping(true));
    let parts = Vec::from_iter((0..100).map(|_| {
        engine
            .set_occlusion(sound, rng.choice([None, Some(0.0), Some(1.0), Some(rng.clone().f32())]).unwrap());
        engine.render(rng.usize(100..3000))
    }));
    assert!(click_dbfs(&ear(&joined(&parts), 0)[480..]) < -60.0);
    engine.set_occlusion(sound, 1.5);
    engine.play(sine_clip(200), Play::global().occlusion(f32::NAN));
    assert_eq!(engine.take_warnings(), [Warning::Refused(Parameter::Occlusion)]);
}

#[test]
fn the_shadow_deepens_with_the_way_round_an_edge_or_through_a_door() {
    let (edge, door) = (screen(|x| x > 0.0), screen(|x| !(-0.7..0.0).contains(&x)));
    for step in -5..30i8 {
        let x = f32::from(step) * 0.05;
        for walls in [&edge, &door] {
            let occlusion = walls.occlusion([x, 0.0, 0.0], [x, 0.0, -4.0], None);
            assert_abs_diff_eq!(occlusion, (x / 0.9).clamp(0.0, 1.0), epsilon = 0.02);
        }
    }
}

#[test]
fn a_door_seen_from_the_side_casts_no_stripes() {
    // From 20 m away at 78°, a door of 0.9 m looks 0.19 m wide.
    let (door, source) = (screen(|x| x.abs() > 0.45), [-19.6, 0.0, -6.16]);
    let across = Vec::from_iter(
        (0..300u16).map(|cm| door.occlusion([9.8, 0.0, -1.4 + f32::from(cm) / 100.0], source, None)),
    );
    assert!(across.contains(&0.0) && across[0] > 0.9 && across[299] > 0.9);
    assert!(across.array_windows().all(|[last, next]| (next - last).abs() < 0.05), "{across:?}");
}

#[test]
fn a_sound_that_hangs_on_a_sheet_is_hidden_from_behind() {
    let occlusion = |z| screen(|_| true).occlusion([0.0, 0.0, z], [0.0, 0.0, -1.99], None);
    assert_eq!([occlusion(0.0), occlusion(-5.0)], [0.0, 1.0]);
}

#[test]
fn a_sound_starts_in_its_shadow_and_leaves_it_gradually() {
    let mut engine = Engine::offline();
    engine.set_walls(Some(screen(|_| true)));
    let sound = engine.play(constant(1.0, 100), ahead().looping(true));
    let (open, hidden) = (0.25 * 0.5f32.sqrt(), 0.25 * 0.5f32.sqrt() * 10f32.powf(-0.4));
    assert!(engine.render(4800).iter().all(|&sample| sample <= hidden * 1.0001));
    engine.set_walls(None);
    engine.update();
    let out = ear(&engine.render(9600), 0);
    assert!(out.is_sorted_by(|a, b| *a <= b + 1e-6) && out[3600] < 0.8 * open);
    assert_abs_diff_eq!(out[9599], open, epsilon = 1e-6);
    assert_eq!(engine.occlusion(sound), Some(0.0));
}

#[test]
fn walls_hide_neither_a_global_sound_nor_one_that_they_carry() {
    for (how, expected) in [(Play::global(), 0.5), (ahead().carrier(7), 0.125 * 0.5f32.sqrt())] {
        let mut engine = Engine::offline();
        engine.set_listener([0.0, 0.0, 0.0]);
        engine.set_walls(Some(screen(|_| true)));
        let sound = engine.play(constant(0.5, 2000), how);
        engine.set_position(sound, [0.0, 0.0, -4.0]);
        assert_abs_diff_eq!(settled(&mut engine)[0], expected, epsilon = 1e-6);
    }
}

#[test]
fn an_update_keeps_to_its_rays_and_every_sound_has_its_turn() {
    let ((mut engine, mut mixer), rays) = (halves(256), Arc::new(AtomicU32::new(0)));
    let (counter, thickness) = (Arc::clone(&rays), Arc::new(AtomicU32::new(1)));
    let is_there = Arc::clone(&thickness);
    engine.set_walls(Some(Walls::new(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        (is_there.load(Ordering::Relaxed) > 0).then_some(0.5)
    })));
    let sounds = Vec::from_iter((0..256).map(|_| engine.play(constant(0.01, 99), ahead().looping(true))));
    for update in 0..40 {
        if update == 20 {
            assert!(sounds.iter().all(|&sound| engine.occlusion(sound) == Some(1.0)));
            thickness.store(0, Ordering::Relaxed);
        }
        engine.update();
        assert!(rays.swap(0, Ordering::Relaxed) < if update == 0 { 800 } else { 530 });
        mixer.render(&mut [[0.0; 2]; 480]);
    }
    assert!(sounds.iter().all(|&sound| engine.occlusion(sound) == Some(0.0)));
}

#[test]
fn a_map_has_the_level_that_a_probe_hears_on_both_sides_of_a_wall() {
    for clip in [Synth::tone(3000.0).clip(), Synth::noise().clip()] {
        let mut world = World::default()
            .with_loop("Tone", clip, Positional::default(), [0.0; 3])
            .with_wall([20.0, 20.0, 0.2], [0.0, 0.0, -2.0]);
        world.set_occlusion(true);
        let slice = Slice { centre: [0.0; 3], width: 10.0 };
        let map = Probe::new(&world).map_over(slice, 64);
        for row in [5, 58] {
            let heard = Probe::new(&world).at(slice.place(row, 20, 64)).listen(1.0);
            assert_abs_diff_eq!(map.dbfs[[row, 20]], heard.rms_dbfs(), epsilon = 0.2);
        }
        assert!(map.dbfs[[58, 20]] - map.dbfs[[5, 20]] > 15.0);
    }
}
