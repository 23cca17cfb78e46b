//! Times the core, the bridge and the loader on small and large inputs. `cargo bench` prints a table;
//! `cargo bench --bench interfaces WORD` only the rows that contain the word.

mod bridge;
mod core;
mod gltf;
mod probe;
mod timing;
mod vrml;

fn main() {
    let rows = [core::ROWS, bridge::ROWS, gltf::ROWS, probe::ROWS, vrml::ROWS].concat();
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("| Case | Cost |\n|---|--:|");
    for (name, measure) in rows.into_iter().filter(|(name, _)| name.contains(&word)) {
        println!("| {name} | {} |", measure());
    }
}
