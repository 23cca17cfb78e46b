//! A GLB's binary chunk (glTF 2.0, section 4.4), on the way in and on the way out.

use super::files::Files;
use super::outcome::AttachError;
use super::tree::{array, index, items, push, remove};
use serde_json::{Value, json};

/// The chunk of the output, which must be the first buffer.
pub struct Chunk(Vec<u8>);

impl Chunk {
    /// Takes in the first buffer if it can be read whole, and else goes before it.
    pub fn new(json: &mut Value, old_chunk: Option<Vec<u8>>, files: &Files) -> Result<Self, AttachError> {
        let first = &json["buffers"][0];
        let bytes = first["uri"].as_str().map_or(old_chunk, |uri| files.read(uri));
        let length = index(&first["byteLength"])
            .filter(|&length| bytes.as_ref().is_some_and(|bytes| length <= bytes.len()));
        if let Some((mut bytes, length)) = bytes.zip(length) {
            remove(&mut json["buffers"][0], "uri");
            // A view may reach past a length that an exporter got wrong.
            let ends = items(&json["bufferViews"]).iter().filter(|view| index(&view["buffer"]) == Some(0));
            let ends = ends.map(|view| {
                ["byteOffset", "byteLength"]
                    .iter()
                    .filter_map(|key| index(&view[key]))
                    .fold(0, usize::saturating_add)
            });
            bytes.truncate(ends.fold(length, usize::max));
            return Ok(Self(bytes));
        }
        array(json, "buffers")?.insert(0, json!({}));
        for view in array(json, "bufferViews")? {
            shift_buffer(view);
            // Meshopt's extensions name a second buffer.
            view.get_mut("extensions")
                .and_then(Value::as_object_mut)
                .into_iter()
                .flat_map(|all| all.values_mut())
                .for_each(shift_buffer);
        }
        Ok(Self(Vec::new()))
    }

    /// Returns the index of a new buffer view.
    pub fn append(&mut self, json: &mut Value, bytes: &[u8]) -> Result<usize, AttachError> {
        let offset = self.0.len().next_multiple_of(4);
        self.0.resize(offset, 0);
        self.0.extend(bytes);
        json["buffers"][0]["byteLength"] = self.0.len().into();
        push(json, "bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    pub fn into_glb(self, json: &Value, other_chunks: &[u8]) -> Result<Vec<u8>, AttachError> {
        let word =
            |number: usize| u32::try_from(number).map(u32::to_le_bytes).map_err(|_| AttachError::TooLarge);
        let mut file = [*b"glTF", word(2)?, word(0)?].concat();
        for (kind, data, padding) in [(b"JSON", json.to_string().into_bytes(), b' '), (b"BIN\0", self.0, 0)] {
            file.extend([word(data.len().next_multiple_of(4))?, *kind].as_flattened());
            file.extend(data);
            file.resize(file.len().next_multiple_of(4), padding);
        }
        file.extend(other_chunks);
        let length = word(file.len())?;
        file[8..12].copy_from_slice(&length);
        Ok(file)
    }
}

fn shift_buffer(holder: &mut Value) {
    if let Some(buffer) = index(&holder["buffer"]) {
        holder["buffer"] = buffer.saturating_add(1).into();
    }
}

/// Makes the input's chunk a file beside the output.
pub fn move_out(json: &mut Value, old_chunk: Option<Vec<u8>>, files: &mut Files) {
    if let (Some(bytes), Some(Value::Object(first))) = (old_chunk, json.pointer_mut("/buffers/0"))
        && first.get("uri").is_none_or(Value::is_null)
    {
        first.insert("uri".into(), files.add_buffer(bytes).into());
    }
}
