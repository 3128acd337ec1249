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

/// One of the package's WebAssembly modules.
struct Module {
    /// The import that loads it.
    entry: &'static str,
    /// The crate's features.
    features: &'static str,
    /// Where `build/package.js` looks for it, under `npm/src`.
    folder: &'static str,
    /// The script that holds it, which is what a browser downloads.
    script: &'static str,
    /// The most that this script may weigh. It is a little above what it weighs, so that growth is noticed.
    most_gzipped_bytes: usize,
}

const MODULES: [Module; 2] = [
    Module {
        entry: "agent-descriptor",
        features: "full",
        folder: "generated",
        script: "esm/index.js",
        most_gzipped_bytes: 2_550_000,
    },
    Module {
        entry: "agent-descriptor/verify",
        features: "",
        folder: "generated/verify",
        script: "esm/verify.js",
        most_gzipped_bytes: 1_450_000,
    },
];

/// What a build leaves behind.
pub(crate) struct Built {
    pub(crate) tarball: PathBuf,
    /// The folder of the page.
    pub(crate) playground: PathBuf,
    /// Each import, with the gzipped size of its script.
    weights: Vec<(&'static str, usize)>,
    /// The sources, beside what was generated for them.
    pub(crate) sources: Package,
}

/// Writes the tarball and `playground/` to `out`.
pub(crate) fn build(out: &Path) -> anyhow::Result<()> {
    Built::new(out)?.print_weights();
    Ok(())
}

impl Built {
    pub(crate) fn new(out: &Path) -> anyhow::Result<Self> {
        let sources = Package::install(&root().join("crates/wasm"), "wasm/npm")?;
        for module in &MODULES {
            bind(&compile(module.features)?, &sources.dir().join("npm/src").join(module.folder))?;
        }

        let package = sources.dir().join("node_modules/agent-descriptor");
        folders::empty(&package)?;
        fs::copy(root().join("LICENSE"), package.join("LICENSE"))?;
        fs::write(package.join("THIRD-PARTY-NOTICES.txt"), notices::of(CRATE, wasm::TARGET)?)?;
        let playground = out.join("playground");
        folders::empty(&playground)?;
        let mut script = sources.node();
        script.args(["build/main.js", VERSION]).arg(root().join("schemas")).arg(&playground);
        command::run(&mut script)?;
        let weights = MODULES
            .iter()
            .map(|module| {
                Ok((module.entry, module.weigh(&fs::read(package.join(module.script))?)?))
            })
            .collect::<anyhow::Result<_>>()?;

        let mut pack = Command::new("npm");
        pack.current_dir(&package).args(["pack", "--silent", "--pack-destination"]).arg(out);
        let tarball = out.join(command::run(&mut pack)?.trim());
        Ok(Self { tarball, playground, weights, sources })
    }

    pub(crate) fn print_weights(&self) {
        for (entry, bytes) in &self.weights {
            println!("  `{entry}` is {} KB gzipped", bytes.div_ceil(1000));
        }
    }
}

/// Returns the path of the module.
fn compile(features: &str) -> anyhow::Result<PathBuf> {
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
    cargo.args(["--no-default-features", "--features", features]);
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

impl Module {
    /// The script's gzipped size, if it is within the limit.
    fn weigh(&self, mut script: &[u8]) -> anyhow::Result<usize> {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        io::copy(&mut script, &mut gzip)?;
        let (size, most) = (gzip.finish()?.len(), self.most_gzipped_bytes);
        ensure!(size <= most, "`{}` is {size} bytes gzipped, and may be {most}", self.entry);
        Ok(size)
    }
}

#[cfg(test)]
mod tests {
    use agent_descriptor_checker::json::Digest;

    use super::*;

    #[test]
    fn a_module_is_weighed_once_it_is_gzipped() {
        let module = Module { most_gzipped_bytes: 3000, ..MODULES[0] };
        assert!(module.weigh(&vec![0; 100_000]).unwrap() < 1000);
        // Each digest holds 32 bytes that cannot be compressed.
        let noise: String = (0..100).map(|number| Digest::of(&[number]).to_hex()).collect();
        let error = module.weigh(noise.as_bytes()).unwrap_err().to_string();
        assert!(error.contains("may be 3000"), "{error}");
    }
}
