//! `bindgen MODULE FOLDER` writes `binding.js`, its types and `binding_bg.wasm` to FOLDER.

use std::env;

use anyhow::bail;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: bindgen MODULE FOLDER") };
    Bindgen::new()
        .input_path(module)
        .out_name("binding")
        .web(true)?
        .typescript(true)
        // The package hands over the compiled module, so nothing is fetched.
        .omit_default_module_path(true)
        // The package starts a fresh instance after a trap.
        .reset_state_function(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
