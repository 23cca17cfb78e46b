//! A world's walls: when an engine has them, and that they have no cracks.

use omi_audio::{Pose, Walls};
use omi_audio_tests::files::corpus;
use omi_audio_tests::worlds::{Animated, Run, half_scene, load, warnings};
use scene_loader::{Loader, World};
use serde_json::json;
use std::path::PathBuf;

fn switched_on(mut world: World) -> Run {
    world.set_occlusion(true);
    Run::begun(world)
}

/// Between the emitter and the listener of a [`Run`].
fn screened() -> World {
    load(&half_scene()).with_wall([0.1, 8.0, 8.0], [-0.5, 0.0, 0.0])
}

#[test]
fn a_wall_lowers_a_sound_only_while_occlusion_is_on() {
    let mut run = Run::new(screened());
    let open = run.until(0.5);
    assert!(open > 0.1 && !run.world.has_occlusion() && run.engine.walls().is_none());
    run.world.set_occlusion(true);
    assert!(run.until(1.0) < 0.5 * open);
    run.world.set_occlusion(false);
    approx::assert_relative_eq!(run.until(1.5), open, max_relative = 1e-3);
}

#[test]
fn a_world_with_occlusion_off_leaves_the_applications_walls_alone() {
    let mut run = switched_on(screened());
    run.world.set_occlusion(false);
    run.until(0.1);
    assert!(run.engine.walls().is_none());
    run.engine.set_walls(Some(Walls::new(|_| Some(0.0))));
    run.until(0.2);
    assert!(run.covers(50.0, 50.0));
}

#[test]
fn a_dropped_worlds_walls_hide_nothing() {
    let mut run = switched_on(screened());
    assert!(run.covers(-0.5, 0.0));
    run.world = World::default();
    assert!(!run.covers(-0.5, 0.0));
}

#[test]
fn a_wall_has_the_size_and_the_pose_that_it_was_given() {
    let pose = Pose::at([10.0, 0.0, 0.0]).facing([1.0, 0.0, 0.0]);
    let run = switched_on(World::default().with_wall([1.0, 2.0, 6.0], pose));
    assert!(run.covers(12.99, 0.99) && run.covers(7.01, -0.99));
    assert!(!run.covers(13.01, 0.0) && !run.covers(10.0, 1.01));
    assert!(!run.blocks([10.0, 0.0, 5.0], [10.0, 0.0, 0.55]));
}

#[test]
fn a_flat_wall_hides_from_both_sides_and_a_senseless_one_hides_nothing() {
    let run = switched_on(World::default().with_wall([2.0, 2.0, 0.0], [0.0; 3]));
    assert!(run.covers(0.0, 0.0) && run.blocks([0.5, 0.5, -3.0], [0.0, 0.0, 3.0]) && !run.covers(1.01, 0.0));
    for size in [[0.0; 3], [2.0, 0.0, 0.0], [f32::NAN, 1.0, 1.0], [f32::INFINITY; 3], [1e30; 3]] {
        let run =
            switched_on(World::default().with_wall(size, [0.0; 3]).with_wall([1.0; 3], [5.0, 0.0, 0.0]));
        assert!(!run.covers(0.0, 0.0) && run.covers(5.0, 0.0), "{size:?}");
        run.blocks([-3e38; 3], [3e38; 3]);
    }
}

#[test]
fn no_ray_leaves_a_closed_mesh_through_an_edge_or_a_corner() {
    let mut rng = fastrand::Rng::with_seed(1);
    for centre in [0.0, 700.3] {
        let mut file = Animated::new(half_scene());
        let mesh = file.cube(10);
        file.top_node(json!({"mesh": mesh, "scale": [5, 5, 5], "translation": [centre, 0, 0]}));
        let run = file.with_walls();
        for side in (0..6).cycle().take(3000) {
            // Every corner, and the middle of every edge and diagonal, is on a grid of a quarter of a metre.
            let mut aim =
                [5.0 * (side / 3) as f32 - 2.5, rng.i8(-9..10) as f32 / 4.0, rng.i8(-9..10) as f32 / 4.0];
            let mut from = if rng.bool() { [0.0, aim[1], aim[2]] } else { [(); 3].map(|()| rng.f32() - 0.5) };
            aim.rotate_right(side % 3);
            from.rotate_right(side % 3);
            let mut to = [0, 1, 2].map(|axis| 2.0 * aim[axis] - from[axis]);
            (from[0], to[0]) = (from[0] + centre, to[0] + centre);
            assert!(run.blocks(from, to), "{from:?} {to:?}");
        }
    }
}

#[test]
fn no_ray_passes_between_walls_that_meet() {
    let add = |world: World, at: u8| world.with_wall([0.7, 3.0, 0.0], [0.7 * f32::from(at), 0.0, 0.0]);
    let run = switched_on((0..50).fold(World::default(), add));
    for seam in (0..49).map(|at| 0.7 * at as f32 + 0.35) {
        assert!(run.covers(seam, 0.0) && run.blocks([seam - 1.0, 1.0, 2.0], [seam + 1.0, -1.0, -2.0]));
    }
}

#[test]
fn a_floor_does_not_hide_what_lies_on_it() {
    let mut file = Animated::new(half_scene());
    let (mesh, half) = (file.square(), 0.5_f32.sqrt());
    file.top_node(json!({"mesh": mesh, "scale": [30, 30, 30], "rotation": [-half, 0, 0, half]}));
    let run = file.with_walls();
    for (sin, cos) in (0..100).map(|angle| (angle as f32).sin_cos()) {
        assert!([0.0, 1.6].iter().all(|&height| !run.hides_emitter([9.0 * sin, height, 9.0 * cos])));
    }
    assert!(run.blocks([3.0, 1.0, 0.0], [0.0, -1.0, 0.0]));
}

#[test]
fn heaps_and_rows_of_equal_triangles_still_make_walls() {
    let mut file = Animated::new(half_scene());
    let heap = file.mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[0, 1, 2, 0, 0, 1].repeat(50_000));
    let posts = Vec::from_iter((0..50_000).map(|at| [(at / 2) as f32, (at % 2) as f32 + 5.0, 0.0]));
    let posts = file.floats(&posts);
    let row = file.primitive(json!({"attributes": {"POSITION": posts}, "mode": 5}));
    file.top_node(json!({"mesh": row}));
    (0..2000).for_each(|_| _ = file.top_node(json!({"mesh": heap})));
    let run = file.with_walls();
    assert!(run.covers(0.4, 0.4) && !run.covers(0.6, 0.6) && run.covers(20_000.0, 5.5));
}

#[test]
#[ignore = "needs the corpus"]
fn published_worlds_open_with_their_geometry_and_keep_their_sounds() {
    let (mut paths, mut count): (Vec<PathBuf>, _) = (vec![corpus("gltf"), corpus("vrml97")], 0);
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let is_scene =
            path.extension().is_some_and(|end| ["gltf", "glb", "wrl", "wrz"].iter().any(|it| end == *it));
        let loader = || Loader::new().root(corpus(""));
        let Some(plain) = is_scene.then(|| loader().open(&path).ok()).flatten() else { continue };
        let mut run = Run::new(loader().occlusion().open(&path).unwrap());
        run.until(0.1);
        assert_eq!(run.world.emitters().len(), plain.emitters().len(), "{path:?}");
        assert!(warnings(&run.world).len() <= warnings(&plain).len() + 5, "{path:?}");
        count += 1;
    }
    assert!(count >= 42);
}
