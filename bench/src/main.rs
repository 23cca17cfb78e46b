//! `compare <peer>[:<variant>] <workload> <voices>` prints one JSON line. `../run` drives it.

mod measure;
mod peer;
mod quality;
mod workload;

use std::process::ExitCode;
use workload::Scene;

const USAGE: &str =
    "usage: compare <peer>[:<variant>] <moving|pitched|binaural|churn|graph|quality> <voices>";

fn line(args: &[String]) -> Result<String, String> {
    let [peer, workload, voices] = args else { return Err(USAGE.into()) };
    let voices: usize = voices.parse().map_err(|_| USAGE)?;
    let (version, fields) = if workload == "quality" {
        if voices != 1 {
            return Err("quality is measured on 1 voice".into());
        }
        quality::report(|scene| peer::run(peer, scene))?
    } else {
        let scene = Scene::named(workload, voices)?;
        let trace =
            if workload == "graph" { peer::run_graph(peer, &scene) } else { peer::run(peer, &scene) }?;
        let fields = measure::report(&trace, &scene)?;
        (trace.version, fields)
    };
    Ok(format!(
        r#"{{"peer":{peer:?},"version":{version:?},"workload":{workload:?},"voices":{voices},{fields}}}"#
    ))
}

fn main() -> ExitCode {
    match line(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(line) => {
            println!("{line}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("compare: {error}");
            ExitCode::FAILURE
        }
    }
}
