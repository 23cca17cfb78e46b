//! `walk`, in a real window on a display of its own.

use crate::run::{command, folder_with, text};
use omi_audio_tests::files::{block, scene};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const WIDTH: usize = 1280;

/// Ends its process when a test does, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24"]);
        let (mut server, mut number) =
            (Running(server.stdout(Stdio::piped()).spawn().unwrap()), String::new());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { name: format!(":{}", number.trim()), _server: server }
    }

    fn input(&self, actions: &str) {
        assert!(
            Command::new("xdotool")
                .args(actions.split(' '))
                .env("DISPLAY", &self.name)
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits until the screen passes a test, which is given a function from a place to its colour.
    #[track_caller]
    fn shows(&self, what: &str, test: impl Fn(&dyn Fn(usize, usize) -> [u8; 3]) -> bool) {
        let began = Instant::now();
        loop {
            let grab =
                format!("-f x11grab -draw_mouse 0 -i {} -frames:v 1 -pix_fmt rgb24 -f rawvideo -", self.name);
            let pixels = Command::new("ffmpeg").args(grab.split(' ')).output().unwrap().stdout;
            if test(&|x, y| pixels.as_chunks().0[y * WIDTH + x]) {
                return;
            }
            assert!(began.elapsed() < Duration::from_secs(30), "the window never showed that {what}");
        }
    }

    #[track_caller]
    fn meters(&self, what: &str, expected: [bool; 2]) {
        self.shows(what, |colour| [825, 1068].map(|x| colour(x, 18) == [110, 220, 150]) == expected);
    }
}

#[test]
fn with_no_display_it_points_to_play() {
    let mut walk = command(Path::new("."), &["walk"]);
    let output = walk
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1) && text(&output.stderr).contains("no display; `omi-audio play`"),
        "{output:?}"
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and ffmpeg"]
fn keys_the_mouse_and_a_changed_file_change_what_is_heard() {
    // The sound waits 2 m ahead, and is heard for 4 m.
    let mut scene = scene(json!({"uri": "half.wav"}));
    block(&mut scene)["sources"][0]["autoplay"] = false.into();
    block(&mut scene)["emitters"][0]["positional"] = json!({"distanceModel": "linear", "maxDistance": 4});
    scene["nodes"][0]["translation"] = json!([0, 0, -2]);
    let (folder, display) = (folder_with(&scene), Display::new());
    let mut walk = command(folder.path(), &["walk", "scene.gltf"]);
    // An empty configuration has no sound card, whatever the machine has.
    walk.env("DISPLAY", &display.name).env_remove("WAYLAND_DISPLAY").env("ALSA_CONFIG_PATH", "/dev/null");
    let _window = Running(walk.stdout(Stdio::null()).spawn().unwrap());

    let marker = [94, 224, 255];
    let in_middle = |colour: &dyn Fn(usize, usize) -> [u8; 3]| (340..400).any(|x| colour(x, 295) == marker);
    display.shows("the emitter is ahead", in_middle);
    display.input("mousemove 372 295 search --name scene.gltf windowfocus --sync");
    display.meters("nothing plays", [false; 2]);
    display.input("key space");
    display.meters("the one-shot is heard", [true; 2]);
    display.meters("it is over", [false; 2]);
    display.input("click 1");
    display.meters("the click started the source", [true; 2]);
    display.shows("the field is lit", |colour| colour(1012, 330)[0] > 120);

    display.input("mousemove 264 598 click 1");
    display.meters("it is muted", [false; 2]);
    display.input("click 1");
    display.meters("it is back", [true; 2]);
    display.input("mousemove 258 140 click 1");
    display.meters("its bus is muted", [false; 2]);
    display.input("click 1");
    display.meters("its bus is back", [true; 2]);
    display.input("keydown s");
    display.meters("the listener has walked out of range", [false; 2]);
    display.input("keyup s key r");
    display.meters("the listener is back at the start", [true; 2]);
    display.input("mousemove 200 230 mousedown 1 sleep 0.3 mousemove 220 230 sleep 0.3 mousemove 400 230 sleep 0.3 mouseup 1");
    display.shows("the drag turned the listener to the right", |colour| {
        (0..300).any(|x| colour(x, 295) == marker)
    });
    display.input("key r");
    display.shows("the emitter is ahead again", in_middle);

    (block(&mut scene)["sources"][0]["autoplay"], scene["nodes"][0]["translation"]) =
        (true.into(), json!([2, 0, 0]));
    std::fs::write(folder.path().join("scene.gltf"), scene.to_string()).unwrap();
    display.meters("the file was reloaded, with the sound on the right", [false, true]);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_room_opens_and_says_where_it_was_left() {
    let (display, mut walk) =
        (Display::new(), command(Path::new("."), &["walk", "--seconds", "1", "--at", "1,2,3"]));
    let output = walk
        .env("DISPLAY", &display.name)
        .env_remove("WAYLAND_DISPLAY")
        .env("ALSA_CONFIG_PATH", "/dev/null")
        .output()
        .unwrap();
    assert_eq!(text(&output.stdout), "Left at --at 1,2,3 --forward 0,0,-1\n", "{output:?}");
}
