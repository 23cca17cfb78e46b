//! The ways to open a world.

use crate::buffer::SceneFile;
use crate::clips::Work;
use crate::error::Error;
use crate::folder::Folder;
use crate::key::Key;
use crate::limits::Limits;
use crate::options::Options;
use crate::resolver::{ResolveError, Resolver};
use crate::world::World;
use crate::{fetch, gltf, vrml};
use omi_audio::model::BeyondMax;
use omi_audio::{Clip, ClipError, SampleRate, Storage};
use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    Custom(Arc<dyn Resolver>),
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
        Self { reach: Reach::Custom(Arc::new(resolver)), ..self }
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

    /// Which clips are kept in memory, and which are streamed from their files or buffers. Default automatic. A
    /// threshold is multiplied by the number of placed sources that play a clip, since each would decode it anew.
    pub fn storage(mut self, storage: Storage) -> Self {
        self.options.storage = storage;
        self
    }

    /// Decodes each streamed clip once through while loading, so that the world's warnings cover all of it, as they
    /// do for a clip in memory.
    pub fn examine_streams(mut self) -> Self {
        self.options.examines_streams = true;
        self
    }

    /// Reads the scene's geometry, and [switches occlusion on](World::set_occlusion). What cannot be read gives a
    /// warning and hides nothing. By default no geometry is read.
    pub fn occlusion(mut self) -> Self {
        self.options.reads_geometry = true;
        self
    }

    /// Picks the sequence of waits between repeats, and of random clips. Default 0, so every run is the same.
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

    /// Which of a glTF file's scenes to open, by index or name. By default, the one that the file names.
    pub fn scene(mut self, key: impl Into<Key>) -> Self {
        self.options.scene = Some(key.into());
        self
    }

    /// Offers each clip to `decoder` before the built-in [formats](omi_audio::Format). It is given the bytes and
    /// the declared media type, and returns `None` for what is not its own.
    pub fn decoder(
        mut self,
        decoder: impl Fn(&[u8], Option<&str>) -> Option<Result<Clip, ClipError>> + Send + Sync + 'static,
    ) -> Self {
        self.options.decoder = Some(Arc::new(decoder));
        self
    }

    /// Returns a world before its clips have loaded. Other threads fetch them, decode them and convert them for
    /// an engine at `rate`, and each sound starts on the update that finds its clip there. A VRML97 world's time
    /// begins when all have come.
    pub fn in_background(mut self, rate: SampleRate) -> Self {
        self.options.background = Some(rate);
        self
    }

    /// Opens a file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<World, Error> {
        let file = File::open(&path)?;
        let folder = path.as_ref().parent().filter(|folder| !folder.as_os_str().is_empty());
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
        self.load(SceneFile::OnDisk(file), &name, self.resolver_in(Some(folder.unwrap_or(Path::new("."))))?)
    }

    /// Opens a scene at an `http` or `https` URL. Unless there is a resolver, its references reach only that
    /// origin. No redirect may leave it.
    #[cfg(feature = "http")]
    pub fn open_url(&self, url: &str) -> Result<World, Error> {
        let (web, bytes) = crate::web::Web::open_scene(url, self.options.limits).map_err(Error::Download)?;
        let name = web.scene_name();
        let resolver =
            if let Reach::Custom(resolver) = &self.reach { Arc::clone(resolver) } else { Arc::new(web) };
        self.load(in_memory(bytes), &name, resolver)
    }

    /// Opens a scene in memory. To load in the background, it copies the bytes.
    pub fn load_bytes(&self, bytes: &[u8]) -> Result<World, Error> {
        let (name, resolver) = ("(bytes)", self.resolver_in(None)?);
        match self.options.background {
            Some(_) => self.load(in_memory(bytes.to_vec()), name, resolver),
            None => self.read(in_memory(bytes), name, resolver).map(finish),
        }
    }

    fn resolver_in(&self, folder: Option<&Path>) -> Result<Arc<dyn Resolver>, Error> {
        Ok(match (&self.reach, folder) {
            (Reach::Custom(resolver), _) => Arc::clone(resolver),
            (Reach::OwnFolder, Some(folder)) => Arc::new(Folder::open(folder)?),
            (Reach::OwnFolder, None) => Arc::new(|_: &str| Err(ResolveError::NoBase)),
            (Reach::Root(root), folder) => Arc::new(within(root, folder.unwrap_or(root))?),
        })
    }

    fn load(
        &self,
        scene: SceneFile<'static>,
        name: &str,
        resolver: Arc<dyn Resolver>,
    ) -> Result<World, Error> {
        let (world, work) = self.read(scene, name, resolver)?;
        if self.options.background.is_none() {
            return Ok(finish((world, work)));
        }
        work.run_in_background();
        Ok(world)
    }

    fn read<'a>(
        &self,
        mut scene: SceneFile<'a>,
        name: &str,
        resolver: Arc<dyn Resolver>,
    ) -> Result<(World, Work<'a>), Error> {
        if !vrml97::is_vrml(&fetch::read_range(scene.resource(), 0..1024)?) {
            return gltf::load(scene, resolver, &self.options);
        }
        match &self.options.scene {
            Some(key) => Err(Error::NoSuchScene { key: key.clone(), count: 0 }),
            None => vrml::load(scene.resource(), name, resolver, &self.options),
        }
    }
}

fn in_memory<'a>(bytes: impl AsRef<[u8]> + Send + 'a) -> SceneFile<'a> {
    SceneFile::InMemory(Box::new(Cursor::new(bytes)))
}

fn finish((mut world, work): (World, Work<'_>)) -> World {
    work.run();
    world.wait_for_clips();
    world
}

fn within(root: &Path, folder: &Path) -> Result<Folder, Error> {
    let root = root.canonicalize().map_err(Error::Root)?;
    let base = folder.canonicalize()?.strip_prefix(&root).map_err(|_| Error::OutsideRoot)?.into();
    Folder::within(&root, base).map_err(Error::Root)
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").field("limits", &self.options.limits).finish_non_exhaustive()
    }
}
