//! Finding a scene or an animation.

/// Which of a glTF file's scenes or animations is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// The one at this index.
    Index(usize),
    /// The first with this name. If none has it and it is a number, the one at that index.
    Name(String),
}

impl Key {
    pub(crate) fn find<'a>(
        &self,
        mut names: impl ExactSizeIterator<Item = Option<&'a str>>,
    ) -> Option<usize> {
        let count = names.len();
        match self {
            Self::Index(index) => Some(*index),
            Self::Name(name) => names.position(|other| other == Some(name)).or_else(|| name.parse().ok()),
        }
        .filter(|&index| index < count)
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Index(index) => write!(f, "{index}"),
            Self::Name(name) => write!(f, "{name:?}"),
        }
    }
}
