//! Formats that go by several media types.

/// The usual name of the format whose `type/subtype` is `essence`.
pub(crate) fn usual_name(essence: &str) -> &str {
    match essence {
        "application/javascript" => "text/javascript",
        "application/jsonl" | "application/jsonlines" | "application/ndjson" => {
            "application/x-ndjson"
        }
        "application/x-gzip" => "application/gzip",
        "application/x-parquet" => "application/vnd.apache.parquet",
        "application/x-yaml" | "text/x-yaml" | "text/yaml" => "application/yaml",
        "application/x-zip-compressed" => "application/zip",
        "audio/mp3" => "audio/mpeg",
        "audio/wave" | "audio/x-wav" => "audio/wav",
        "audio/x-m4a" => "audio/mp4",
        "image/jpg" => "image/jpeg",
        "text/x-markdown" => "text/markdown",
        "text/x-patch" => "text/x-diff",
        "text/xml" => "application/xml",
        usual => usual,
    }
}
