//! The ways to open a world.

use crate::error::Error;
use crate::folder::Folder;
use crate::limits::Limits;
use crate::options::Options;
use crate::resolver::{ResolveError, Resolver, Resource};
use crate::world::World;
use crate::{fetch, gltf, vrml};
use omi_audio::model::BeyondMax;
use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};

impl World {
    /// Opens a `.gltf`, `.glb`, `.wrl`, `.wrz` or `.wrl.gz` file, told apart by content. Its references reach
    /// only its own folder. [`Loader`] has the options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Loader::new().open(path)
    }

    /// Opens a scene in memory. Its audio must be inside it, unless a [`Loader`] is given a root or a resolver.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Loader::new().load_bytes(bytes)
    }
}

/// Opens worlds, with options.
///
/// ```no_run
/// use omi_audio::model::BeyondMax;
/// use scene_loader::Loader;
///
/// let world = Loader::new().root("assets").beyond_max(BeyondMax::Silence).open("assets/levels/cave.gltf")?;
/// # Ok::<(), scene_loader::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Loader {
    reach: Reach,
    options: Options,
}

#[derive(Default)]
enum Reach {
    #[default]
    OwnFolder,
    Root(PathBuf),
    Custom(Box<dyn Resolver>),
}

impl Loader {
    /// With the defaults of [`World::open`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets references reach all of `folder`, which must hold the scene; one that starts with `/` starts
    /// there. A scene from bytes is taken to lie in it. Replaces a resolver.
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { reach: Reach::Root(folder.into()), ..self }
    }

    /// Hands every reference to `resolver`, which alone decides what may be reached. Replaces a root.
    pub fn resolver(self, resolver: impl Resolver + 'static) -> Self {
        Self { reach: Reach::Custom(Box::new(resolver)), ..self }
    }

    /// What happens past an emitter's `maxDistance`. By default, what the file's specification says.
    pub fn beyond_max(mut self, rule: BeyondMax) -> Self {
        self.options.beyond_max = Some(rule);
        self
    }

    /// How much a file may ask for.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.options.limits = limits;
        self
    }

    /// Picks the sequence of waits between repeats. Default 0, so every run is the same.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// When a VRML97 world's first update is, in seconds since 1970. By default that is the present on a
    /// device, and otherwise 1,800,000,000, so that renders repeat. A number that is not finite is ignored.
    pub fn epoch(mut self, seconds: f64) -> Self {
        self.options.epoch = Some(seconds).filter(|seconds| seconds.is_finite());
        self
    }

    /// Opens a file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<World, Error> {
        let mut file = File::open(&path)?;
        let folder = path.as_ref().parent().filter(|folder| !folder.as_os_str().is_empty());
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
        self.load(&mut file, &name, Some(folder.unwrap_or(Path::new("."))))
    }

    /// Opens a scene in memory.
    pub fn load_bytes(&self, bytes: &[u8]) -> Result<World, Error> {
        self.load(&mut Cursor::new(bytes), "(bytes)", None)
    }

    fn load(&self, scene: &mut dyn Resource, name: &str, folder: Option<&Path>) -> Result<World, Error> {
        let resolver: &dyn Resolver = match (&self.reach, folder) {
            (Reach::Custom(resolver), _) => &**resolver,
            (Reach::OwnFolder, Some(folder)) => &Folder::open(folder)?,
            (Reach::OwnFolder, None) => &|_: &str| Err(ResolveError::NoBase),
            (Reach::Root(root), folder) => &within(root, folder.unwrap_or(root))?,
        };
        if vrml97::is_vrml(&fetch::read_range(scene, 0..1024)?) {
            vrml::load(scene, name, resolver, &self.options)
        } else {
            gltf::load(scene, resolver, &self.options)
        }
    }
}

fn within(root: &Path, folder: &Path) -> Result<Folder, Error> {
    let root = root.canonicalize().map_err(Error::Root)?;
    let base = folder.canonicalize()?.strip_prefix(&root).map_err(|_| Error::OutsideRoot)?.into();
    Folder::within(&root, base).map_err(Error::Root)
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").field("options", &self.options).finish_non_exhaustive()
    }
}
