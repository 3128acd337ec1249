//! The npm package and the playground. crates/wasm/README.md has the layout of their source.

use std::{
    env,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use agent_descriptor::catalog::VERSION;
use anyhow::ensure;
use flate2::{Compression, write::GzEncoder};

use super::notices;
use crate::{
    interop::{command, folders, npm::Package, wasm},
    root,
};

const CRATE: &str = "agent-descriptor-wasm";

/// The most that the WebAssembly module may weigh once it is gzipped. It is a little above what
/// the module weighs, so that growth is noticed.
const MOST_GZIPPED_BYTES: usize = 2_800_000;

/// What a build leaves behind.
pub(crate) struct Built {
    pub(crate) tarball: PathBuf,
    /// The folder of the page.
    pub(crate) playground: PathBuf,
    pub(crate) gzipped_module_bytes: usize,
    /// The sources, beside what was generated for them.
    pub(crate) sources: Package,
}

/// Writes the tarball and `playground/` to `out`.
pub(crate) fn build(out: &Path) -> anyhow::Result<()> {
    let Built { gzipped_module_bytes, .. } = Built::new(out)?;
    println!("  the WebAssembly module is {} KB gzipped", gzipped_module_bytes.div_ceil(1000));
    Ok(())
}

impl Built {
    pub(crate) fn new(out: &Path) -> anyhow::Result<Self> {
        let sources = Package::install(&root().join("crates/wasm"), "wasm/npm")?;
        let generated = sources.dir().join("npm/src/generated");
        bind(&compile()?, &generated)?;
        let gzipped_module_bytes = weigh(&fs::read(generated.join("binding_bg.wasm"))?)?;

        let package = sources.dir().join("node_modules/agent-descriptor");
        folders::empty(&package)?;
        fs::copy(root().join("LICENSE"), package.join("LICENSE"))?;
        fs::write(package.join("THIRD-PARTY-NOTICES.txt"), notices::of(CRATE, wasm::TARGET)?)?;
        let playground = out.join("playground");
        folders::empty(&playground)?;
        let mut script = sources.node();
        script.args(["build/main.js", VERSION]).arg(root().join("schemas")).arg(&playground);
        command::run(&mut script)?;

        let mut pack = Command::new("npm");
        pack.current_dir(&package).args(["pack", "--silent", "--pack-destination"]).arg(out);
        let tarball = out.join(command::run(&mut pack)?.trim());
        Ok(Self { tarball, playground, gzipped_module_bytes, sources })
    }
}

/// Returns the path of the module.
fn compile() -> anyhow::Result<PathBuf> {
    // Every runtime that the package supports has SIMD.
    let mut flags = OsString::from("-Ctarget-feature=+simd128");
    // The module holds the paths of its sources, which should not name the builder's folders.
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(env::home_dir);
    if let Some(home) = home {
        flags.push("\x1f--remap-path-prefix=");
        flags.push(home);
        flags.push("=cargo");
    }
    let mut cargo = wasm::cargo("rustc")?;
    cargo.args(["--package", CRATE, "--profile=wasm", "--crate-type=cdylib"]);
    command::run(cargo.env("CARGO_ENCODED_RUSTFLAGS", flags))?;
    Ok(wasm::build_folder().join(wasm::TARGET).join("wasm/agent_descriptor_wasm.wasm"))
}

/// Writes the JavaScript that calls `module` to `folder`, beside the module as that script needs it.
fn bind(module: &Path, folder: &Path) -> anyhow::Result<()> {
    let mut cargo = crate::cargo();
    cargo.args(["run", "--quiet", "--locked", "--manifest-path=xtask/bindgen/Cargo.toml"]);
    cargo.arg("--target-dir").arg(folders::target("wasm/bindgen"));
    command::run(cargo.arg("--").arg(module).arg(folder)).map(drop)
}

/// The module's gzipped size, if it is within the limit.
fn weigh(mut module: &[u8]) -> anyhow::Result<usize> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    io::copy(&mut module, &mut gzip)?;
    let size = gzip.finish()?.len();
    ensure!(
        size <= MOST_GZIPPED_BYTES,
        "the WebAssembly module is {size} bytes gzipped, and may be {MOST_GZIPPED_BYTES}"
    );
    Ok(size)
}

#[cfg(test)]
mod tests {
    use agent_descriptor_checker::json::Digest;

    use super::*;

    #[test]
    fn a_module_is_weighed_once_it_is_gzipped() {
        assert!(weigh(&vec![0; 3_000_000]).unwrap() < 10_000);
        // Each digest holds 32 bytes that cannot be compressed.
        let noise: String = (0..MOST_GZIPPED_BYTES / 30)
            .map(|number| Digest::of(&number.to_le_bytes()).to_hex())
            .collect();
        let error = weigh(noise.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(&format!("may be {MOST_GZIPPED_BYTES}")), "{error}");
    }
}
