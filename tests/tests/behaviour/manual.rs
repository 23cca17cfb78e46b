//! The manual, apart from its code, which runs as doctests.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(&path)).unwrap_or_else(|error| panic!("{:?}: {error}", path.as_ref()))
}

/// From the root.
fn pages() -> Vec<String> {
    let names = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md")).collect()
}

/// As GitHub makes them from headings.
fn anchors(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    })
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(["README.md".into(), "CHANGELOG.md".into()]) {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { root().join(&page) } else { root().join(&page).with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !anchors(&read(target)).any(|known| known == anchor)
            {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn every_page_is_in_the_readme_and_has_its_code_compiled() {
    let (readme, doctests) = (read("README.md"), read("tests/src/lib.rs"));
    assert!(pages().len() > 20);
    for page in pages() {
        assert!(readme.contains(&format!("]({page})")), "{page} is not in the README");
        assert!(doctests.contains(&page) || !read(&page).contains("```rust"), "{page} is not compiled");
    }
}

/// Debug builds are fast enough to play only with these, and users must copy them.
#[test]
fn the_readme_gives_the_profile_that_this_workspace_builds_with() {
    let readme = read("README.md");
    let profile = &readme[readme.find("[profile").unwrap()..];
    let profile = profile.split("```").next().unwrap();
    assert!(profile.contains("opt-level = 3") && read("Cargo.toml").contains(profile));
}
